"""Parts of an answer that may be the whole of what its writer offers for marking.

Students go on after their result, with a check or a remark, and work out other things before it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from olslab.exercises.reading.scripts import Script
from olslab.exercises.reading.second_thoughts import after
from olslab.symbolic.syntax import Row

LAST_ROWS = 4  # that may be a remark
SPECIAL_CASE = re.compile(
    r"(?i)\b(?:if|when|for|with)\b[a-z $]*? \$?(?![ij]\b)[\w\\{}\[\]]+ ?= ?[\d.]+(?! ?[-+*/^(])"
)
SECOND_DERIVATIVE = re.compile(r"(?:[d∂]|\\partial)\s*(?:\^\{?2|[2²])|''|second derivative")
AFTER = "What follows your result is taken as a remark, and is not checked."
BEFORE = "The lines about other quantities are not checked."


@dataclass(frozen=True)
class Excerpt:
    """Some rows of an answer. If it `is_sure`, the others cannot be meant to change the result."""

    script: Script
    note: str
    is_sure: bool


def before_remarks(answer: Script) -> Iterator[Excerpt]:
    """The answer down to each late row that starts a new statement or a comparison."""
    rows = _rows(answer)
    for place in range(1, len(rows))[-LAST_ROWS:]:
        above, remarks = rows[place - 1], rows[place:]
        if not remarks[0].continues or remarks[0].has_inequality:
            is_sure = _is_a_special_case(above, remarks) or all(map(_only_compares, remarks))
            yield Excerpt(replace(answer, parts=answer.parts[:place]), AFTER, is_sure)


def before_last_values(answer: Script) -> Iterator[Excerpt]:
    """The answer without the last few sides of its last chain, as with "… = 3.85" left off."""
    rows = _rows(answer)
    for _ in range(LAST_ROWS):
        if not rows or len(rows[-1].sides) + rows[-1].continues < 2:
            return
        last = rows.pop()
        if len(last.sides) > 1:
            rows.append(Row(last.sides[:-1], last.relations[:-1], last.lead))
        if rows:
            yield Excerpt(replace(answer, parts=tuple(rows)), AFTER, is_sure=False)


def before_another_quantity(answer: Script) -> Iterator[Excerpt]:
    """The answer without its last chain, if that has a name of its own."""
    names = _names(answer)
    if len(names) > 1:
        place, name = names.popitem()
        if name not in names.values():
            yield Excerpt(replace(answer, parts=answer.parts[:place]), AFTER, is_sure=False)


def last_statement(answer: Script, prompt: str) -> Iterator[Excerpt]:
    """The chain that ends an answer, if it alone has a name from the prompt, such as "bias"."""
    asked = []
    names = _names(answer)
    for place, name in names.items():
        word = re.match(r"\\?(?:\w+\{)?([a-z]{3})", name)
        if word and re.search(rf"(?i)(?<![\\\w]){word[1]}", prompt):
            asked.append(place)
    if len(names) > 1 and asked == [max(names)]:
        yield Excerpt(replace(answer, parts=answer.parts[asked[0] :]), BEFORE, is_sure=True)


def _rows(answer: Script) -> list[Row]:
    """The rows of an answer that is all text."""
    rows = [part for part in answer.parts if isinstance(part, Row)]
    return rows if len(rows) == len(answer.parts) else []


def _names(answer: Script) -> dict[int, str]:
    """The left side of each chain, by the row at which it starts, if every chain has one."""
    starts = {place: row for place, row in enumerate(_rows(answer)) if not row.continues}
    if any(len(row.sides) < 2 for row in starts.values()):
        return {}
    return {place: row.sides[0].text.lower() for place, row in starts.items()}


def _is_a_special_case(above: Row, remarks: list[Row]) -> bool:
    """Whether some rows are one line such as "if w = 1, …". With more, "if" may mean "since"."""
    is_one_line = "\n" not in remarks[0].sides[0].gap_to(remarks[-1].sides[-1])
    return is_one_line and bool(SPECIAL_CASE.search(after(above.sides[-1])))


def _only_compares(row: Row) -> bool:
    """Whether a row is an inequality that cannot hold a new result, as "b₁ = … > 0" could."""
    has_a_value = "=" in row.relations and not SECOND_DERIVATIVE.search(row.sides[0].text)
    return row.has_inequality and not has_a_value
