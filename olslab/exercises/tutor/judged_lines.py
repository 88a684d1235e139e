"""One line of a student's derivation as the tutor has judged it, and what is said of that line."""

from dataclasses import dataclass
from typing import Literal

from olslab.exercises.judgement import Judgement
from olslab.symbolic import Statement, formula
from olslab.symbolic.moves import SHORT, Luck, Step
from olslab.symbolic.prover import Verdict

SEVERAL = "true, by several moves at once"
# What each kind of lucky step does, and what to do about it.
LUCK = {
    "term by term": (
        "takes the square or the variance of a difference term by term. That is no rule, although "
        "it happens to give the right value here.",
        "Open it in full, with its middle term.",
    ),
    "changed": (
        "changes the sign or the factor of a term, which becomes `{}`. The line is true only "
        "because that term is 0.",
        "Check that step.",
    ),
    "left out": (
        "opens a square without its middle term, `{}`. The line is true only because that term "
        "is 0.",
        "Write it down before you drop it.",
    ),
    "swapped": (
        "puts something else in the place of `{}`. The line is true because both are 0, but no "
        "rule seems to lead from the one to the other.",
        "Check that step, or show a line between.",
    ),
}


@dataclass(frozen=True)
class JudgedLine:
    """One of the student's lines, with the line that it was judged from.

    A line is "true" if it says what the start says. It is "carried" if it is false, but follows
    rightly from the false line before it.
    """

    number: int
    line: Statement
    source: Statement
    kind: Literal["true", "carried", "false"]
    verdict: Verdict
    step: Step | None = None
    is_over: bool = False  # its step passes over a false line
    luck: Luck | None = None

    @property
    def is_padding(self) -> bool:
        return self.step is not None and self.step.adds_zero


def mark(entry: JudgedLine, is_leap: bool = False) -> str:
    """The tick or cross beside a line, with the move where a few moves explain it."""
    if entry.kind == "false":
        is_open = entry.verdict.status == "undecided"
        return "○ could not be checked" if is_open else "✗ does not follow"
    if entry.kind == "carried":
        return f"(✓) follows from line {entry.number - 1}, which is wrong"
    if entry.luck:
        return "✓ true, but perhaps by luck"
    if is_leap:
        return "✓ true, but too long a step"
    if entry.step is None:
        return "✓ proved"
    if entry.line == entry.source:
        return "✓ the same line again"
    return f"✓ {entry.step.reason if entry.step.effort <= SHORT else SEVERAL}"


def true_by_luck(number: int, luck: Luck) -> Judgement:
    """The verdict on a step that may hide a slip. The student may have known that it is safe."""
    state, advice = LUCK[luck.slip]
    state = f"Line {number} {state}".format(formula(Statement.of(luck.part), rich=False))
    return Judgement("wrong-form", f"{state} {advice}", doubtful=True, final=state)
