"""Parts of an answer that may be the whole of what its writer offers for marking.

Students go on after their result, with a check or a remark, and work out other things before it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from olslab.exercises.scripts import Script
from olslab.symbolic.syntax import Row, count_words

LAST_ROWS = 4  # that may be a remark
CHECKING = re.compile(r"(?i)\b(?:check\w*|test\w*|verif\w+)\b")
AFTER = "What follows your result is taken as a remark, and is not checked."
BEFORE = "The lines about other quantities are not checked."


@dataclass(frozen=True)
class Excerpt:
    """Some rows of an answer. If it `is_sure`, the others cannot be meant to change the result."""

    script: Script
    note: str
    is_sure: bool = True


def before_remarks(answer: Script) -> list[Excerpt]:
    """The answer down to each late row that is a check, a comparison or a sentence."""
    found = []
    for place in range(1, len(answer.parts))[-LAST_ROWS:]:
        above, row = answer.parts[place - 1 : place + 1]
        if not (isinstance(above, Row) and isinstance(row, Row)) or row.continues:
            continue
        words = above.sides[-1].gap_to(row.sides[0]) + row.sides[0].text
        is_sure = row.lead == "if" or row.has_inequality or bool(CHECKING.search(words))
        if is_sure or count_words(words) > 1:
            found.append(Excerpt(replace(answer, parts=answer.parts[:place]), AFTER, is_sure))
    return sorted(found, key=lambda excerpt: not excerpt.is_sure)


def last_statement(answer: Script) -> Iterator[Excerpt]:
    """The chain that ends an answer, if it and each chain above have names, and these differ."""
    rows = [part for part in answer.parts if isinstance(part, Row)]
    starts = [place for place, row in enumerate(rows) if not row.continues]
    if len(rows) < len(answer.parts) or len(starts) < 2 or rows[starts[-1]].is_reason:
        return
    names = [rows[place].sides[0].text for place in starts]
    have_values = all(len(rows[place].sides) > 1 for place in starts)
    if have_values and names[-1] not in names[:-1]:
        yield Excerpt(replace(answer, parts=answer.parts[starts[-1] :]), BEFORE)
