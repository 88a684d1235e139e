"""Rows of an answer that give a name a meaning, as "Let uᵢ = xᵢ − x̄" does, and are no steps."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from olslab.exercises.reading.naming import UNDEFINED
from olslab.symbolic import Statement, trees
from olslab.symbolic import notation as N
from olslab.symbolic.syntax import Choices, Option, Row, name_in, read_side

if TYPE_CHECKING:
    from olslab.exercises.algebra import Algebra

SUMMARIES = (N.xbar, N.ybar, N.Sxx, N.Sxy, N.Syy, N.sx, N.sy)
INDEX = r"(?:_?i|_\{i\}|ᵢ)?"
LETTER = re.compile(rf"([A-Za-z]){INDEX}")
WRITTEN_OUT = Option(True, "A name that you define is written out.")
REDEFINED = Option(True, "A name that you define has your meaning, and not that of the course.")


@dataclass
class OwnNames:
    """The rows of an answer that define a name, and the definitions that are to be written out."""

    rows: list[Row] = field(default_factory=list)
    definitions: list[Statement] = field(default_factory=list)

    def add(self, row: Row, choices: Choices) -> None:
        name, meaning = (read_side(side, choices) for side in row.sides)
        self.rows.append(row)
        if capital := _capital(row):  # once it is read, Yᵢ can no longer be told from yᵢ
            choices.defined |= {capital: meaning, f"{capital}i": meaning}
            return
        if trees.is_matrix(meaning):
            choices.defined[str(name)] = meaning
        self.definitions.append(Statement.of(name, meaning))

    @property
    def as_typed(self) -> tuple[str, ...]:
        return tuple(" = ".join(side.text for side in row.sides) for row in self.rows)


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
        if re.search(use, choices.context):
            return choices.pick("definitions", usual_first)
    if question and _is_a_new_name(row, question, choices):
        return choices.pick("definitions", [WRITTEN_OUT, Option(False)])
    if not (_capital(row) or (question and _is_a_free_name(row, question, choices))):
        return False
    return choices.pick("redefinitions", [Option(False), REDEFINED])


def _capital(row: Row) -> str:
    """The X or the Y that a row makes from the small letter, as "Yᵢ = yᵢ − 3" does."""
    name = re.fullmatch(rf"([XY]){INDEX}", row.sides[0].text)
    return name[1] if name and name[1].lower() in row.sides[1].text else ""


def _is_a_new_name(row: Row, question: "Algebra", choices: Choices) -> bool:
    """Whether a row after "let" or "and" brings in a name that the course lacks, such as n₁."""
    if row.lead not in ("given", "and"):
        return False
    with suppress(ValueError):
        left = read_side(row.sides[0], choices.unsaid())
        is_a_name = left.is_Symbol or left.is_Indexed
        return is_a_name and name_in(left) not in N.LATEX and not question.posed.has(left)
    return False


def _is_a_free_name(row: Row, question: "Algebra", choices: Choices) -> bool:
    """Whether the left side is such as Sxx, and the question itself has no use for it."""
    with suppress(ValueError):
        name = read_side(row.sides[0], choices.unsaid())
        return name in SUMMARIES and not question.posed.has(name)
    return False


def _is_a_known_value(row: Row, question: "Algebra", choices: Choices) -> bool:
    """Whether a row is such as "b₀ = 25" or "λ = 3", where the question has a number instead."""
    if not re.fullmatch(r"[-−]?[\d.]+", row.sides[1].text):
        return False
    with suppress(ValueError):
        name = read_side(row.sides[0], choices.unsaid())
        is_a_coefficient = name in (N.b0, N.b1) and question.posed.has(N.b0, N.b1)
        is_a_constant = name in UNDEFINED and float(row.sides[1].text.replace("−", "-")) != 0
        return (is_a_coefficient or is_a_constant) and not question.posed.has(name)
    return False
