"""Hints that go on from the last true line of a student's attempt."""

from collections.abc import Sequence
from dataclasses import dataclass

from olslab.exercises.algebra import Algebra
from olslab.exercises.judgement import Judgement
from olslab.exercises.tutor.tutor import Tutor
from olslab.symbolic import Statement, formula
from olslab.symbolic.moves import Move, Step
from olslab.symbolic.syntax import statement


@dataclass(frozen=True)
class Way:
    """A true line, and the steps from it to the answer."""

    line: Statement
    is_start: bool
    steps: list[Step]

    def hints(self, count: int, rich: bool) -> str:
        """The first `count` hints. They name a move and give its result by turns."""
        hints = []
        for step in self.steps:
            hints.append(f"The next move: {step.reason}.")
            hints.append(f"That gives {formula(step.line, rich=rich, display=True)}.")
        place = "the start" if self.is_start else "this line"
        parts = [f"Go on from {place}, {formula(self.line, rich=rich, display=True)}."]
        parts += hints[:count]
        ends_on_a_move = count % 2 == 1
        if count < len(hints) and ends_on_a_move:
            parts.append("Try it, or run this again to see its result.")
        elif count < len(hints):
            parts.append("Go on from there, or run this again for the move after it.")
        return "\n\n".join(parts)


def way_on(question: Algebra, judgement: Judgement) -> Way | None:
    """The way from an attempt to the answer; None without a start, an attempt or a route."""
    if not question.opening or judgement.status in ("blank", "correct"):
        return None
    start = question.opening[0]
    line = judgement.reached or _last_true(question, judgement.understood)
    steps = _rest_of_working(question, line) or question.guide.route(line)
    if not steps or not steps[0].moves:
        return None
    return Way(line, line == start, steps)


def _last_true(question: Algebra, lines: Sequence[Statement]) -> Statement:
    start = question.opening[0]
    for line in reversed(lines):
        if line.is_equation == start.is_equation and question.matches(start, line):
            return line
    return start


def _rest_of_working(question: Algebra, line: Statement) -> list[Step]:
    """From a line of the author's own working, the best way on is the rest of it."""
    working = [Step(statement(each), (Move(reason),)) for each, reason in question.working]
    for place, each in enumerate([*question.opening, *(step.line for step in working)]):
        if Tutor(question).is_same(line, each):
            return working[place:]
    return []
