"""Run one submission, carry its answers out of the sandbox, and judge them there."""

import gc
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from olslab.exercises import Number, Steps
from olslab.grading import answers
from olslab.grading.marking.assignment import Assignment, Item, Key
from olslab.grading.marking.credit import earlier_question, followed_through
from olslab.grading.marking.evidence import Evidence, Mark
from olslab.grading.marking.feedback import Json, marked_notebook, model_answer
from olslab.grading.marking.match_cells import Instruction, Work, plan
from olslab.grading.marking.running import Runner
from olslab.grading.sandbox import Launcher, take


@dataclass(frozen=True)
class Marked:
    """The ID that a notebook's data were made from, its marks, and its page with those on it."""

    student_id: str
    marks: dict[str, Mark]
    page: Json


class Marker:
    """Marks notebooks for one problem set. `private` is what the sandbox must not show."""

    def __init__(
        self, assignment: Assignment, sandboxed: bool, private: Sequence[Path], seconds: float
    ):
        # At its usual rate, the garbage collector takes a quarter of the judge's time.
        gc.set_threshold(50_000)
        self.assignment = assignment
        key = assignment.key("")
        self.common = key.questions
        for name, question in self.common.items():
            if earlier_question(question) not in ("", *self.common):
                raise ValueError(
                    f"{name} builds on {earlier_question(question)}, which is not set."
                )
            try:
                question.check_key()
            except Exception as error:
                why = str(error).removeprefix(f"{name}: ")
                raise ValueError(f"The key to {name} is at fault. {why}") from error
        self.cases = {name: answers.cases(q, key.variables) for name, q in self.common.items()}
        blank = [c.text for c in assignment.cells if c.kind == "code" and c.role != "check"]
        self.launcher = Launcher(sandboxed, private, rehearsal=blank)
        self.runner = Runner(assignment, self.launcher, self.cases, seconds)

    def close(self) -> None:
        """End the sandbox."""
        self.launcher.close()

    def mark(self, work: Work) -> Marked:
        """Run a notebook and judge its answers."""
        run = self.runner.run(plan(work))
        student_id = answers.tidy_id(run.answers.get(answers.STUDENT_ID, {}).get("value"))
        key = self.assignment.key(student_id)
        other_data = any(key.checksums[cell] != checksums for cell, checksums in run.checksums)
        evidence = Evidence(work, run, other_data, key.partial_credit, key.sizes)
        marks: dict[str, Mark] = {}
        for item in self.assignment.items:
            mark = evidence.essay(item) if item.written else self._mark(item, key, evidence, marks)
            marks[item.name] = replace(mark, out_of=item.points)
        page = marked_notebook(work, marks, run, key.posed)
        page["metadata"]["student_id"] = student_id
        return Marked(student_id, marks, page)

    def _mark(self, item: Item, key: Key, evidence: Evidence, above: dict[str, Mark]) -> Mark:
        question, taken = key.questions[item.name], evidence.run.answers
        if _same(question, self.common[item.name]):  # whose key is proved already
            question = self.common[item.name]
        if key.partial_credit:
            question = followed_through(question, key.questions, taken)
        verdict = answers.judge(question, taken.get(item.name, {}), self.cases[item.name])
        mark = evidence.answer(item, question, verdict)
        if mark.status == "correct":
            return mark
        earlier = earlier_question(question)
        is_carried = earlier in above and above[earlier].status == mark.status == "wrong"
        if is_carried and key.partial_credit and not mark.points:
            doubt = f"it may follow rightly from the wrong answer to {earlier}"
            mark = replace(mark, doubts=[*mark.doubts, doubt])
        return replace(mark, model=model_answer(self.assignment, item, key))

    def failures(self) -> list[str]:
        """How the cells that students are given fail, when the solutions are filled in."""
        source = self.assignment.source
        cells = [source[c.name] if c.role == "answer" else c for c in self.assignment.cells]
        code = [cell.text for cell in cells if cell.kind == "code"]
        run = self.runner.run([Instruction("run", text) for text in code])
        return [f"{text.splitlines()[0]}: {run.error(text)}" for text in code if run.error(text)]

    def try_key(self, student_id: str) -> None:
        """Raise `ValueError` unless this student's key can be made and passes its own questions."""
        key = self.assignment.key(student_id)
        for name, question in key.questions.items():
            if _same(question, self.common[name]):
                continue
            cases = self.cases[name]
            question.check_key()
            verdict = answers.judge(question, take({name: question.answer}, name, cases), cases)
            # The answer to a derivation may be declared as its last line alone.
            is_whole = not isinstance(question, Steps) or len(question.tutor.model) > 1
            if is_whole and not (verdict and verdict.status == "correct"):
                raise ValueError(f"{name}: its own answer fails. {verdict!r}")
            if isinstance(question, Number) and question.follows:
                earlier, compute, _ = question.follows
                if question.judge(compute(key.questions[earlier].answer)).status != "correct":
                    raise ValueError(f"{name}: its answer does not follow from that to {earlier}.")


def _same(one: Any, other: Any) -> bool:
    try:
        return all(getattr(one, part.name) == getattr(other, part.name) for part in fields(one))
    except ValueError:  # arrays
        return False
