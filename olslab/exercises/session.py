"""What a student calls in a lesson, and the record of what this kernel has seen solved."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from olslab.exercises import bank
from olslab.exercises.algebra import Algebra
from olslab.exercises.judgement import Judgement
from olslab.exercises.kinds import Written
from olslab.exercises.question import Question
from olslab.exercises.tutor import way_on
from olslab.symbolic import Displayable, formula


@dataclass(frozen=True)
class Attempt:
    """An answer as the student gave it, and the verdict on it."""

    answer: Any
    judgement: Judgement


@dataclass(frozen=True)
class Progress:
    """What a student has done in this kernel, by the name of the exercise."""

    latest: dict[str, Attempt] = field(default_factory=dict)
    solved: set[str] = field(default_factory=set)
    hints_given: Counter[str] = field(default_factory=Counter)

    def add(self, name: str, attempt: Attempt) -> None:
        """Note an attempt. An exercise that is solved stays so, whatever is tried later."""
        self.latest[name] = attempt
        if attempt.judgement.status == "correct":
            self.solved.add(name)


record = Progress()


@dataclass(frozen=True, repr=False)
class Note(Displayable):
    """Text for the student to read."""

    content: Callable[[bool], str]

    def render(self, rich: bool) -> str:
        return self.content(rich)


def check(question: str | Question, answer: Any = ...) -> Judgement:
    """Judge your answer to an exercise.

    Parameters
    ----------
    question
        The exercise's name, or a problem from `olslab.practice`.
    answer
        A line of algebra in quotes or in SymPy, a list of lines, a number, a function or a
        letter, as the exercise asks. Leave it as ``...`` until you have one.

    Examples
    --------
    >>> check("d-sse-b1", "-2 sum(x_i (y_i - b0 - b1 x_i))").status
    'correct'
    """
    exercise = bank.find(question)
    judgement = exercise.judge(answer)
    record.add(exercise.id, Attempt(answer, judgement))
    return judgement


def answer_in_cell(name: str, lines: str, variables: dict[str, Any]) -> Any:
    """What `%%answer NAME` does: check that exercise, or the question in the variable NAME.

    In a problem set there is neither, and the answer is kept in that variable.
    """
    if not name:
        return Note(lambda rich: "Put the exercise's name after %%answer, and your lines below it.")
    if name.isidentifier() and not bank.in_a_lesson(name):
        if isinstance(variables.get(name), Question):
            return check(variables[name], lines.strip())
        variables[name] = lines.strip()
        return Note(lambda rich: f"Your answer is kept as `{name}`.")
    return check(name, lines.strip())


def hint(question: str | Question) -> Note:
    """One more hint for an exercise each time that you ask.

    After an attempt at a line of algebra or a derivation, the hints go on from your last true line:
    first the name of the next move, then its result.

    Examples
    --------
    >>> "Hint" in hint("bend-in-b1").text()
    True
    """
    exercise = bank.find(question)
    name, attempt = exercise.id, record.latest.get(exercise.id)
    if attempt and isinstance(exercise, Algebra) and (way := way_on(exercise, attempt.judgement)):
        place = f"{name} from {formula(way.line, rich=False)}"
        record.hints_given[place] += 1
        return Note(partial(way.hints, record.hints_given[place]))
    hints = exercise.hints
    record.hints_given[name] += 1
    given = hints[: record.hints_given[name]]
    lines = [f"Hint {number} of {len(hints)}: {text}" for number, text in enumerate(given, start=1)]
    if len(given) < len(hints):
        lines.append("Run this again for the next hint.")
    else:
        lines.append(f'There are no more hints. `olslab.solution("{name}")` shows the solution.')
    return Note(lambda rich: "\n\n".join(lines))


def solution(question: str | Question) -> Note:
    """The worked solution of an exercise.

    Examples
    --------
    >>> "Each step is proved" in solution("sxx-shortcut").text()
    True
    """
    return Note(bank.find(question).worked)


def progress(lesson: int) -> Note:
    """Which exercises of a lesson you have solved since its kernel started.

    Examples
    --------
    >>> "exercises solved" in progress(1).text()
    True
    """
    names = [q.id for q in bank.lesson(lesson) if not (isinstance(q, Written) or q.example)]
    solved = record.solved.intersection(names)
    tally = f"Lesson {lesson}: {len(solved)} of {len(names)} exercises solved"
    if record.latest.keys() >= set(names):
        lines = [f"{tally}.", ""]
    else:
        lines = [
            f"{tally} since Python was last started.",
            "A tick from before a restart is not counted until its cell has run again. "
            "To count them all, choose Run ▸ Run All Cells.",
            "",
        ]
    lines += map(_standing, names)
    return Note(lambda rich: ("  \n" if rich else "\n").join(lines))


def _standing(name: str) -> str:
    if name in record.solved:
        return f"✓ `{name}`"
    if name not in record.latest:
        return f"○ `{name}`, not run since the start"
    if record.latest[name].judgement.status == "blank":
        return f"○ `{name}`"
    return f"○ `{name}`, tried"
