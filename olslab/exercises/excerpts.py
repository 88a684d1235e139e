"""Parts of an answer that may be the whole of what its writer offers for marking.

Students go on after their result, with a check or a remark, and work out other things before it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from olslab.exercises.scripts import Script
from olslab.symbolic.syntax import Row, count_words

LAST_ROWS = 4  # that may be a remark
INTRODUCTION = re.compile(r"(?i)\b(?:check|test|verif|compar)|[a-z].*:")
SUPPOSING = re.compile(r"(?i)\b(?:if|when|for)\b")
SPECIAL_CASE = re.compile(r"[\w\\{}\[\]]+ = [\d.]+")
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
    """The answer down to each late row that is a special case, a comparison or a sentence."""
    rows = _rows(answer)
    for place in range(1, len(rows))[-LAST_ROWS:]:
        above, row = rows[place - 1 : place + 1]
        words = above.sides[-1].gap_to(row.sides[0]) + row.sides[0].text
        is_wordy = count_words(words) > 1 or bool(INTRODUCTION.search(words))
        is_supposed = bool(SUPPOSING.search(words))
        if not row.continues and (is_wordy or is_supposed or row.has_inequality):
            remarks = rows[place:]
            is_a_case = is_supposed and _is_a_special_case(remarks)
            is_sure = is_a_case or all(map(_only_compares, remarks))
            yield Excerpt(replace(answer, parts=answer.parts[:place]), AFTER, is_sure)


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


def _is_a_special_case(remarks: list[Row]) -> bool:
    """Whether some rows are one line such as "if w = 1, …". With more, "if" may mean "since"."""
    first, last = remarks[0], remarks[-1]
    condition = " = ".join(side.text for side in first.sides)
    is_one_line = "\n" not in first.sides[0].gap_to(last.sides[-1])
    return is_one_line and not first.has_inequality and bool(SPECIAL_CASE.fullmatch(condition))


def _only_compares(row: Row) -> bool:
    """Whether a row is an inequality that cannot hold a new result, as "b₁ = … > 0" could."""
    has_a_value = "=" in row.relations and not SECOND_DERIVATIVE.search(row.sides[0].text)
    return row.has_inequality and not has_a_value
