"""Ask about a label that names another quantity, as "Var(b0) = …" does before the slope's variance.

The value after such a label may be right, so the answer is not wrong. Nor may it pass in silence.
"""

import re
from typing import TYPE_CHECKING, Any

from sympy import Derivative, Expr, Indexed, Symbol

from olslab.exercises.reading.arranging import is_label
from olslab.exercises.reading.naming import in_names_of
from olslab.exercises.reading.own_names import SUMMARIES
from olslab.exercises.reading.scripts import Script, WrittenLine
from olslab.symbolic import Statement, Unreadable, formula
from olslab.symbolic import notation as N
from olslab.symbolic.syntax import Choices, Row

if TYPE_CHECKING:
    from olslab.exercises.algebra import Algebra

FITTED = (N.beta0hat, N.beta1hat, N.yhat, N.yhat0, N.e, N.h, N.SSE, N.SSreg, N.sigmahat, N.r, N.R2)
# The words for what students confuse with an expected value, and with a variance.
LOOKALIKES = {
    N.E: r"bias|var(?:iance)?",
    N.Var: r"s\.?[de]\.?|std|standard (?:error|deviation)|bias",
}
SIGN_LOST = "Your derivative is minus the right one. Setting it to 0 hides that, so check its sign."


def check_label(question: "Algebra", first: WrittenLine, last: Statement, choices: Choices) -> None:
    """Raise `Unreadable` if the last line has the right value, under another quantity's name."""
    goal = question.goal
    if last.is_expression and len(first.sides) > 1 and is_label(first.sides[0]):
        try:
            written = [Statement.of(first.sides[0])]
            (label,) = in_names_of(question.posed, written, choices.unsaid())
        except Unreadable:  # it is a name of the student's own
            return
        claim, mended = label, last
    elif question.form.solved_for and len(last.sides) == 2 and last.left.is_Symbol:
        label = Statement.of(last.left)
        claim, mended = last, Statement.of(goal.left, last.right)
    else:
        return
    if label.left == goal.left or not question.matches(goal, mended):
        return
    verdict = question.compare(goal, claim)
    if verdict.status != "refuted" or verdict.weaker:
        return
    # In an equation the name is a part of the claim, so it may be a slip that has its own sentence.
    if not (question.slip_in(claim) if goal.is_equation else _is_borrowed(question, label)):
        raise misnamed(f"`{formula(label, rich=False)}`")


def check_word(question: "Algebra", answer: Script) -> None:
    """Raise `Unreadable` if an expected value is called the bias, or a variance the SD."""
    row = answer.parts[0]
    if not isinstance(row, Row) or row.continues or len(row.sides) < 2:
        return
    label = row.sides[0].text
    for start in question.opening:
        words = LOOKALIKES.get(start.left.func)
        if words and re.fullmatch(rf"(?i)(?:{words})\s*(?:\([\w ]*\))?", label):
            raise misnamed(f"`{label}`")


def check_sign(question: "Algebra", written: list[WrittenLine], choices: Choices) -> None:
    """Note a derivative that has lost its minus sign, which setting it to 0 would hide."""
    starts = [start for start in question.opening if start.is_equation and start.right == 0]
    for label, *values in (line.sides for line in written):
        if starts and label.is_Derivative and values and values[0] != 0:
            own = choices.unsaid()
            (opposite,) = in_names_of(question.posed, [Statement.of(-values[0])], own)
            if question.matches(Statement.of(starts[0].left), opposite):
                choices.note(SIGN_LOST)


def misnamed(label: str) -> Unreadable:
    """The question to a student whose label is not what was asked for."""
    return Unreadable(
        f"You have called your answer {label}, but the question asks for something else. "
        "Is the name a slip? If so, change it."
    )


def _is_borrowed(question: "Algebra", label: Statement) -> bool:
    """Whether a label may be the course's name for the like of what is asked.

    A student fairly calls a rival slope b₁, and the loss of a flat line SSE. No name is free for
    that in a question about the fitted line, or where the answer has a name of its own.
    """
    for start in question.opening:
        asked = _operations(start.left)
        if asked and not _operations(label.left) <= asked:
            return False
        if start.left.is_Derivative and label.left in (N.SSE, start.left.expr):
            return False  # the loss is not its own derivative
        if start.has(*FITTED):  # but ŷ or e, with no index, may be those of a new point
            return label.has(Indexed) and not start.has(Indexed)
    names = FITTED + SUMMARIES if label.left in SUMMARIES else FITTED
    named = (Statement.of(name) for name in names if isinstance(name, Symbol))
    return not any(question.matches(question.goal, name) for name in named)


def _operations(expr: Expr) -> set[Any]:
    """Which of E, Var and Cov an expression takes, and what it differentiates by."""
    variables = {variable for slope in expr.atoms(Derivative) for variable in slope.variables}
    return variables | {moment.func for moment in expr.atoms(*N.MOMENTS)}
