"""Check the equations that a right answer gives as reasons, as in "… (since Σkᵢ = 0)".

They are no steps, so the judge passes over them. But true lines that rest on a false or a circular
reason are no derivation. The reader may have cut a reason wrongly, so it only raises a doubt.
"""

import re
from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import TYPE_CHECKING

from olslab.exercises.forms import same_writing
from olslab.exercises.reading.naming import in_names_of
from olslab.exercises.reading.own_names import OwnNames
from olslab.exercises.reading.scripts import Script
from olslab.exercises.reading.side_facts import is_true_by_itself
from olslab.symbolic import Statement, formula
from olslab.symbolic.syntax import (
    Choices,
    Row,
    opened,
    read_side,
    readings,
    repaired,
    rows,
    without_comments,
)

if TYPE_CHECKING:
    from olslab.exercises.algebra import Algebra

MAX_REASONS = 10
IN_TEXT = re.compile(r"\\(?:text\w*|mbox)\s*\{([^{}]*)\}")
BEFORE_A_REASON = re.compile(
    r"(?i)\b(?:since|because|as|using|where|(?:note|recall)(?: that)?)\b[:,]?|∵"
    r"|(?<=\s\s)[(\[](?![a-z]{2,} )"
)


def doubt_about_reasons(question: "Algebra", answer: Script, picks: dict[Hashable, int]) -> str:
    """A sentence on the first reason that is false or circular; empty if there is none.

    `picks` are those of the reading in which the answer is right, which settle its own names.
    """
    for row in _reasons(answer.context):
        own = answer.own_names(Choices(answer.context, picks), question)
        with suppress(ValueError):  # it is in words, or has names that are not the question's
            if doubt := _doubt(question, row, answer.context, own):
                return doubt
    return ""


def _reasons(text: str) -> Iterator[Row]:
    text = IN_TEXT.sub(r" \1 ", without_comments(repaired(text)))
    clauses = [_clause(text[lead.end() :]) for lead in BEFORE_A_REASON.finditer(text)]
    for clause in [clause for clause in clauses if "=" in clause][:MAX_REASONS]:
        with suppress(ValueError):
            first, *others = rows(clause)
            for row in [first, *takewhile(lambda row: row.lead == "and", others)]:
                if len(row.sides) > 1 and not (row.continues or row.has_inequality):
                    yield row


def _clause(text: str) -> str:
    """The text up to the end of its line, its bracket or its part of the sentence."""
    depth = 0
    for sign in re.finditer(r"[(\[{]|[)\]}]|(?<!\\)[,;]|\n", text):
        if sign[0] in "([{":
            depth += 1
        elif depth == 0 or sign[0] == "\n":
            return text[: sign.start()]
        elif sign[0] in ")]}":
            depth -= 1
    return text


def _doubt(question: "Algebra", row: Row, context: str, own: OwnNames) -> str:
    def as_written(choices: Choices) -> Statement:
        return Statement.of(*(read_side(side, choices) for side in row.sides))

    def as_meant(choices: Choices) -> Statement:
        line = opened(as_written(choices), own.definitions)
        return in_names_of(question.posed, [line], choices)[0]

    ways = [reading.value for reading in readings(as_meant, context)]
    shown = f"Your reason `{formula(next(readings(as_written, context)).value, rich=False)}`"
    if _is_the_claim(question, ways[0]):
        return f"{shown} is what you are asked to show."
    equations = [start for start in question.opening if start.is_equation]
    zeros = [chain.sides[0] - chain.sides[-1] for start in equations for chain in start.chains]
    setting = question.setting.also(zeros)
    if any(setting.holds(line).status != "refuted" for line in ways):
        return ""
    if is_true_by_itself(" = ".join(side.text for side in row.sides), question, own.as_typed):
        return ""  # at the fitted line, or in another book's names
    return f"{shown} is not true for all data, so check the step that uses it."


def _is_the_claim(question: "Algebra", line: Statement) -> bool:
    """Whether a reason only says that the start equals the answer."""
    if not question.opening or len(line.sides) != 2:
        return False
    left, right = (Statement.of(side) for side in line.sides)
    return same_writing(left, question.opening[0]) and same_writing(right, question.goal)
