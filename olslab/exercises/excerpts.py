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
    """The answer down to each late row that is a special case, a comparison or a sentence."""
    rows = [part for part in answer.parts if isinstance(part, Row)]
    if len(rows) < len(answer.parts):
        return []
    found = []
    for place in range(1, len(rows))[-LAST_ROWS:]:
        above, row = rows[place - 1 : place + 1]
        words = above.sides[-1].gap_to(row.sides[0]) + row.sides[0].text
        is_wordy = count_words(words) > 1 or bool(CHECKING.search(words))
        if not row.continues and (is_wordy or row.lead == "if" or row.has_inequality):
            script = replace(answer, parts=answer.parts[:place])
            found.append(Excerpt(script, AFTER, _leaves_the_result(rows[place:])))
    return found


def _leaves_the_result(remarks: list[Row]) -> bool:
    """Whether some rows are a special case, as "if w = 1, …" is, or else only comparisons.

    Any other equation, as in "Σw > 0, so b₀ = …", may be the result that the student hands in.
    """
    is_a_case = remarks[0].lead == "if" and remarks[0].relations == ("", "=")
    return is_a_case or all(row.has_inequality for row in remarks)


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
