"""Rows of an answer that are true, or that repeat the question, and so are no steps of it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING

from sympy import Derivative, S

from olslab.exercises.forms import same_writing
from olslab.exercises.reading.naming import in_names_of
from olslab.exercises.reading.own_names import OwnNames
from olslab.symbolic import Statement, proofread
from olslab.symbolic import notation as N
from olslab.symbolic.syntax import WORD, Choices, Option, Row, opened, read_side

if TYPE_CHECKING:
    from olslab.exercises.algebra import Algebra

# A name of the student's own for the answer, as in "bias = …" and "beta1hat_new = …".
OWN_LABEL = re.compile(
    r"(?!.*(?:sum|[Σ∑]))[^-+]*(?:[A-Za-z]{4}|\^\{?(?:\*|\\prime)|['′*]|/\s*[d∂])[^-+]*|[A-Za-z]+"
)
NAME_OF_A_LOSS = re.compile(r"(?:[A-Z]+|[Ll]oss|[Cc]ost|f)\s*(?:\([^-+]*\))?")
EITHER = [Option(False), Option(True)]
FACT_PASSED = "A true side fact is passed over."


def aside_at(
    parts: Sequence[Row | Statement],
    place: int,
    choices: Choices,
    question: "Algebra | None",
    own: OwnNames,
) -> list[Row]:
    """The rows from this one on that only give a reason, as "where x̄ = Σx/n" does, if any."""
    row = parts[place]
    if not isinstance(row, Row) or row.continues or len(parts) == 1:
        return []
    below = [part for part in parts[place + 1 :] if isinstance(part, Row)]
    chain = [row, *takewhile(lambda part: part.continues, below)]

    def is_true(rows: list[Row]) -> bool:
        if question is None:
            return False
        if place + len(rows) == len(parts) and not _gives_another_name(row, question, choices):
            return False  # the last row is the result
        # All such rows are tried together first, since there may be too many to try each.
        is_tried = choices.pick("asides", EITHER) or choices.pick(("aside", place), EITHER)
        if is_tried and is_a_side_fact(Row.joined(rows), question, choices, own):
            choices.note(FACT_PASSED)
            return True
        return False

    if len(chain) > 1 and is_true(chain):
        return chain
    if len(row.sides) == 1:
        may_be_words = row.opens_a_sentence and place < len(parts) - 1
        return [row] if may_be_words and choices.pick(("aside", place), EITHER) else []
    if _is_a_clause(row) or _adds_a_definition(parts[place - 1], row):
        return [row] if choices.pick(("clause", place), EITHER[::-1]) else []
    if place == 0 and not row.is_reason and len(chain) > 1:
        return []  # the chain has no other line to go on from
    return [row] if is_true([row]) else []


def _gives_another_name(row: Row, question: "Algebra", choices: Choices) -> bool:
    """Whether a row is such as "b₀ = …", where neither the start nor the answer has b₀."""
    with suppress(ValueError):
        own = choices.unsaid()
        (left,) = in_names_of(question.posed, [Statement.of(read_side(row.sides[0], own))], own)
        asked = Statement.together([question.goal, *question.opening])
        return left.left in (N.b0, N.b1) and not asked.has(left.left)
    return False


def _is_a_clause(row: Row) -> bool:
    """Whether a row is one equation after a word such as "where" or "since"."""
    is_one_equation = len(row.sides) == 2 and "," not in row.sides[1].text
    before = row.sides[0].source[: row.sides[0].start]
    is_concluded = re.search(rf"{WORD},[ $]*\Z", before[-40:])  # "since they cancel, b₀ = …"
    return row.lead in ("given", "since", "if") and is_one_equation and not is_concluded


def _adds_a_definition(above: Row | Statement, row: Row) -> bool:
    """Whether a row is the second of "where ȳ = … and x̄ = …"."""
    if not (isinstance(above, Row) and above.lead == "given" and row.lead == "and"):
        return False
    return len(row.sides) == 2 and above.sides[-1].gap_to(row.sides[0]).strip(" $,") == "and"


def is_a_side_fact(row: Row, question: "Algebra", choices: Choices, own: OwnNames) -> bool:
    """Whether an equation is true by itself, and is about something else than the answer."""
    texts = [side.text for side in row.sides]
    if len(texts) > 2 and OWN_LABEL.fullmatch(texts[0]):
        del texts[0]
    with suppress(ValueError):  # it cannot be read, or its matrices do not fit
        if not is_true_by_itself(" = ".join(texts), question, own.as_typed):
            return False
        if question.goal.is_equation:
            return True
        if question.goal.left == 0:  # as many a side fact is too
            subject = Statement.of(read_side(row.sides[0], choices.unsaid()))
            return not any(same_writing(subject, start) for start in question.opening)
        value = Statement.of(read_side(row.sides[-1], choices.unsaid()))
        return not question.matches(question.goal, opened(value, own.definitions))
    return False


@lru_cache(maxsize=256)  # each reading of an answer asks again
def is_true_by_itself(equation: str, question: "Algebra", definitions: tuple[str, ...]) -> bool:
    return set(proofread(equation, [*question.given, *definitions]).statuses) == {"proved"}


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
