"""Rows of an answer that give a name a meaning, as "Let uᵢ = xᵢ − x̄" does, and are no steps."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from olslab.symbolic import Statement, trees
from olslab.symbolic import notation as N
from olslab.symbolic.syntax import Choices, Option, Row, read_side

if TYPE_CHECKING:
    from olslab.exercises.algebra import Algebra

SUMMARIES = (N.xbar, N.ybar, N.Sxx, N.Sxy, N.Syy, N.sx, N.sy)
INDEX = r"(?:_?i|_\{i\}|ᵢ)?"
LETTER = re.compile(rf"([A-Za-z]){INDEX}")
WRITTEN_OUT = Option(True, "A name that you define is written out.")
REDEFINED = Option(True, "A name that you define has your meaning, and not that of the course.")


def is_a_definition(row: Row, choices: Choices, question: "Algebra | None") -> bool:
    """Whether a row gives a name a value that the other rows use."""
    if len(row.sides) != 2 or row.continues or row.has_inequality:
        return False
    name, meaning = (side.text for side in row.sides)
    if not re.search(r"[^\W\d]", meaning):  # c = 0 would hide a slip
        return question is not None and _is_a_known_value(row, question, choices)
    letter = LETTER.fullmatch(name)
    if letter and letter[1] not in "nxyNXY":
        use = rf"(?<![A-Za-ce-z\\_]){letter[1]}(?![a-hj-z]|{INDEX}\s*=)"
        options = [Option(False), WRITTEN_OUT]
        is_new = row.lead in ("given", "and") or letter[1].isupper()  # c may be the unknown
        usual_first = options[::-1] if is_new else options
        return bool(re.search(use, choices.context)) and choices.pick("definitions", usual_first)
    if not (_capital(row) or (question and _is_a_free_name(row, question, choices))):
        return False
    return choices.pick("redefinitions", [Option(False), REDEFINED])


def define(row: Row, choices: Choices) -> list[Statement]:
    """Take note of a definition. What is returned is still to be written out in the lines."""
    name, meaning = (read_side(side, choices) for side in row.sides)
    if capital := _capital(row):  # once it is read, Yᵢ can no longer be told from yᵢ
        choices.defined |= {capital: meaning, f"{capital}i": meaning}
        return []
    if trees.is_matrix(meaning):
        choices.defined[str(name)] = meaning
    return [Statement.of(name, meaning)]


def _capital(row: Row) -> str:
    """The X or the Y that a row makes from the small letter, as "Yᵢ = yᵢ − 3" does."""
    name = re.fullmatch(rf"([XY]){INDEX}", row.sides[0].text)
    return name[1] if name and name[1].lower() in row.sides[1].text else ""


def _is_a_free_name(row: Row, question: "Algebra", choices: Choices) -> bool:
    """Whether the left side is such as Sxx or n₁, and the question itself has no use for it."""
    with suppress(ValueError):
        name = read_side(row.sides[0], choices.unsaid())
        is_new = name.is_Symbol and name not in N.LATEX and row.lead == "given"
        return (is_new or name in SUMMARIES) and not question.posed.has(name)
    return False


def _is_a_known_value(row: Row, question: "Algebra", choices: Choices) -> bool:
    """Whether a row is such as "b₀ = 25", in a question that has a number in the place of b₀."""
    if not re.fullmatch(r"[-−]?[\d.]+", row.sides[1].text):
        return False
    with suppress(ValueError):
        name = read_side(row.sides[0], choices.unsaid())
        is_fitted = question.posed.has(N.b0, N.b1)
        return is_fitted and name in (N.b0, N.b1) and not question.posed.has(name)
    return False
