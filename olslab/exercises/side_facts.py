"""Rows of an answer that are true, or that repeat the question, and so are no steps of it."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from sympy import Derivative, S

from olslab.exercises.naming import in_names_of
from olslab.symbolic import Statement, proofread
from olslab.symbolic import notation as N
from olslab.symbolic.syntax import Choices, Row, read_side

if TYPE_CHECKING:
    from olslab.exercises.algebra import Algebra

# A name of the student's own for the answer, as in "bias = …" and "beta1hat_new = …".
OWN_LABEL = re.compile(
    r"(?!.*(?:sum|[Σ∑]))[^-+]*(?:[A-Za-z]{4}|\^\{?(?:\*|\\prime)|['′*]|/\s*[d∂])[^-+]*|[A-Za-z]+"
)
NAME_OF_A_LOSS = re.compile(r"(?:[A-Z]+|[Ll]oss|[Cc]ost|f)\s*(?:\([^-+]*\))?")


def is_a_side_fact(row: Row, question: "Algebra", choices: Choices) -> bool:
    """Whether an equation is true by itself, and is about something else than the answer."""
    texts = [side.text for side in row.sides]
    if len(texts) > 2 and OWN_LABEL.fullmatch(texts[0]):
        del texts[0]
    with suppress(ValueError):  # it cannot be read, or its matrices do not fit
        if not _is_true_by_itself(" = ".join(texts), question):
            return False
        if question.goal.is_equation:
            return True
        value = Statement.of(read_side(row.sides[-1], choices.unsaid()))
        return not question.matches(question.goal, value)
    return False


@lru_cache(maxsize=256)  # each reading of an answer asks again
def _is_true_by_itself(equation: str, question: "Algebra") -> bool:
    return set(proofread(equation, question.given).statuses) == {"proved"}


def restates_the_loss(row: Row, question: "Algebra", choices: Choices) -> bool:
    """Whether a row gives the loss, as "L = Σ(…)²" does, whose derivative the start sets to 0."""
    is_named = len(row.sides) > 1 and NAME_OF_A_LOSS.fullmatch(row.sides[0].text)
    if not (is_named or row.continues) or not any(line.is_equation for line in question.opening):
        return False
    with suppress(ValueError):
        own = choices.unsaid()
        last = Statement.of(read_side(row.sides[-1], own))
        (loss,) = in_names_of(question.posed, [last], own)
        slopes = [Derivative(loss.left, b) for b in (N.b0, N.b1) if loss.has(b)]
        return any(question.matches(question.opening[0], Statement.of(d, S.Zero)) for d in slopes)
    return False


def gives_a_known_value(row: Row, question: "Algebra", choices: Choices) -> bool:
    """Whether a row is such as "b₀ = 25", in a question that has a number in the place of b₀."""
    if len(row.sides) != 2 or not re.fullmatch(r"[-−]?[\d.]+", row.sides[1].text):
        return False
    with suppress(ValueError):
        name = read_side(row.sides[0], choices.unsaid())
        is_fitted = question.posed.has(N.b0, N.b1)
        return is_fitted and name in (N.b0, N.b1) and not question.posed.has(name)
    return False
