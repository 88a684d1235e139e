"""The second pass: cut a text into rows, and each row into the sides between its = signs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

from olslab.symbolic.errors import Unreadable
from olslab.symbolic.syntax.phrases import (
    BECAUSE,
    COMMENT,
    CONDITION,
    ENDING,
    EQUALS,
    GAP,
    NO_CLAIM,
    OPENING,
    OPERATION,
    RECALLING,
    RELATION,
    RUNS_ON,
    SCAN,
    SIGNS,
)
from olslab.symbolic.syntax.wrapping import DEFINING, LINE, WORD, blank, repaired, unwrapped
from olslab.symbolic.syntax.written import Lead, Row, Side

MAX_TEXT, MAX_LINES, MAX_LINE = 20_000, 600, 2_000


def rows(text: str) -> list[Row]:
    """The statements in a text.

    Examples
    --------
    >>> [[side.text for side in row.sides] for row in rows("So $a = b$,  # a remark\\n= c.")]
    [['a', 'b'], ['c']]
    """
    if len(text) > MAX_TEXT:
        raise Unreadable(f"A text may have {MAX_TEXT:,} characters at most.")
    lines = text.split("\n")
    if len(lines) > MAX_LINES or max(map(len, lines)) > MAX_LINE:
        raise Unreadable(f"A text may have {MAX_LINES} lines at most, of {MAX_LINE:,} characters.")
    source = repaired(text)
    algebra = RUNS_ON.sub(lambda found: blank(found[0]), unwrapped(source))
    algebra = EQUALS.sub(lambda found: " =".ljust(len(found[0])), algebra)
    if "\n" in source.strip():  # on its own, "(2) n" is a product
        numbering = re.compile(r"^[ \t]*\((?:\d{1,2}|[a-f])\)[ \t]+(?=[^\s+*/^])", re.MULTILINE)
        algebra = numbering.sub(lambda found: blank(found[0]), algebra)
    found: list[Row] = []
    pending: Lead = ""  # an arrow may stand on a line of its own
    for line in LINE.finditer(algebra):
        for row in _statements(Side(line[0], source, line.start())):
            if row.sides:
                found.append(replace(row, lead=row.lead or pending))
            pending = "" if row.sides else row.lead
    return found


def _statements(line: Side) -> Iterator[Row]:
    line = _unbracketed(line)
    text = line.text
    signs: list[re.Match[str]] = []
    lead, start = _opening(text, 0, "")
    place = start
    end, depth = len(text), 0
    while found := SCAN.search(text, place):
        place, kind = found.end(), found.lastgroup
        is_remark = kind == "comment" and not OPERATION.match(text, found.start())
        is_remark |= kind == "to_both_sides" and bool(signs)
        if is_remark and depth == 0 and _is_whole(text[start : found.start()]):
            end = found.start()
            break
        if kind in ("comment", "to_both_sides"):
            place = found.start() + 1
            kind = "open" if found[0][0] in "([" else None
        if kind == "open":
            depth += 1
        elif kind == "close":
            depth = max(depth - 1, 0)
        elif kind == "relation" and depth == 0:
            signs.append(found)
        elif kind in ("arrow", "word", "pause") and depth == 0:
            if kind == "pause" and not (signs and _starts_a_statement(text, signs[-1], found)):
                continue
            if found[0] == "and" and _joins_words(text[start : found.start()], text[place:]):
                continue
            yield _row(line, start, found.start(), signs, lead)
            lead, start = _opening(text, place, _lead(found, lead))
            place, signs = start, []
    yield _row(line, start, end, signs, lead)


def _joins_words(before: str, after: str) -> bool:
    """Whether "and" stands inside a remark, as in "divide by 2 and multiply out"."""
    are_words = re.search(WORD, before) and re.match(rf" +{WORD}", after)
    return bool(are_words) and not re.search(RELATION, after)


def _is_whole(algebra: str) -> bool:
    """Whether a row could end here."""
    algebra = ENDING.sub("", algebra)
    return bool(algebra) and algebra[-1] not in "=+-*/^"


def _unbracketed(line: Side) -> Side:
    """An equation that stands alone in brackets is a reason, as if it came after "because"."""
    found = re.fullmatch(rf"({GAP}*)[(\[](.*=.*)[)\]]({GAP}|\.)*", line.text)
    if not found:
        return line
    depths = accumulate(1 if sign in "([" else -1 for sign in found[2] if sign in "([)]")
    if min(depths, default=0) < 0:  # the first bracket is closed sooner
        return line
    return replace(line, text=f"{found[1]}∵{found[2]}")


def _opening(text: str, place: int, lead: Lead) -> tuple[Lead, int]:
    """What the words at the start of a statement say of it, and where its algebra starts."""
    start = _after_opening(text, place)
    if CONDITION.search(text, place, start):
        lead = "if"
    elif not lead and RECALLING.search(text, place, start):
        lead = "but"
    while because := BECAUSE.match(text, start):
        lead = "if" if re.search("(?i)if|when", because[0]) else "since"
        start = _after_opening(text, because.end())
    return lead, start


def _after_opening(text: str, place: int) -> int:
    return next(OPENING.finditer(text, place)).end()


def _starts_a_statement(text: str, sign: re.Match[str], pause: re.Match[str]) -> bool:
    """Whether a comma or a wide space stands between two whole equations."""
    following = text[_after_opening(text, pause.end()) :]
    following = re.sub(r"(?<=[(\[])([^,=]*),", r"\1 ", following, count=1)  # as in Cov(a, b)
    whole = rf"[^,;=]*?[^\s,;=&][^,;=]*?(?:{RELATION}|{NO_CLAIM.pattern})"
    is_comment = re.compile(rf"{GAP}*(?:{COMMENT})").match(text, pause.end())
    if is_comment or re.match(r"[-+]\s", following):
        return False
    has_right_side = ENDING.sub("", text[sign.end() : pause.start()])
    return bool(has_right_side and re.match(whole, following))


def _lead(joint: re.Match[str], before: Lead) -> Lead:
    if re.search(rf"\b{DEFINING}\b", joint[0]):
        return "given"
    if joint["pause"] and before == "since":  # as in "Since n ≠ 0, b₀ = …"
        return "so"
    return "and" if joint["pause"] or re.search(r"\band\b", joint[0]) else "so"


def _row(line: Side, start: int, end: int, signs: list[re.Match[str]], lead: Lead) -> Row:
    """The row between two places. It has no sides if it is empty, words or no claim."""
    starts = [start, *(sign.end() for sign in signs)]
    ends = [*(sign.start() for sign in signs), end]
    relations = ["", *(relation_of(sign[0]) for sign in signs)]
    sides = []
    for first, last in zip(starts, ends, strict=True):
        text = ENDING.sub("", line.text[first:last].replace("&", " "))
        if last == end and re.search("['‘]", line.text[:start]):
            text = text.rstrip("'’")
        indent = len(text) - len(text.lstrip())
        sides.append(Side(text[indent:], line.source, line.start + first + indent))
    if not sides[0].text:
        sides, relations = sides[1:], relations[1:]
    is_words = re.fullmatch(rf"[a-zA-Z ']*{WORD}[a-zA-Z ,.!:']*", line.text[start:end])
    ends_a_sentence = re.search(WORD, line.text[:start]) and line.text.rstrip().endswith(".")
    is_prose = is_words and (lead or ends_a_sentence or end < len(line.text))
    is_empty = not any(re.search(r"\w", side.text) for side in sides)
    if is_prose or is_empty or NO_CLAIM.search(line.text[start:end]):
        return Row((), (), lead)
    return Row(tuple(sides), tuple(relations), lead)


def relation_of(sign: str) -> Any:
    return next(name for name, pattern in SIGNS.items() if re.fullmatch(pattern, sign))
