"""Notice the words with which a student takes an answer back, or goes on to another.

Words are passed over unread, so the answer that is left may not be the one that was meant.
"""

import re

from olslab.symbolic.syntax import WORD, Row, Side, count_words, without_comments

RETRACTION = re.compile(
    r"(?i)\b(?:maybe|perhaps|possibly|hm+|wait|sorry|oops|(?:not |un)sure|actually,? no"
    r"|i meant?|thought|(?:edit|correction)(?=:))\b"
)
# After a result, these put it in doubt too.
HEDGE = re.compile(
    rf"{RETRACTION.pattern}|\b(?:or|but|either|except|without|however|instead|actually|whichever"
    r"|wrong|don't think|other way|one of th[eo]se|leaving|answer is (?:positive|negative)"
    r"|then (?:add|subtract|multiply|divide|square|halve|double)"
    r"|which (?:is|(?:cancels|simplifies|reduces) to) zero(?! (?:at|when|if|for|only)\b))\b"
)
# Words that announce a result, up to its first sign: "so b₁ = …" but not "so b₁ is unbiased".
CONCLUSION = re.compile(
    r"\b(?i:so|thus|hence|therefore|means|becomes|gives|giving|leaves|get|must be|take as"
    r"|(?:answer|it) is|answer of|(?:reduces|simplifies) to)[\s,:$]++(?:that |about |just )?+"
    rf"(?:{WORD}\s*=\s*|(?!{WORD}|[A-Za-z] {WORD}|\S+ (?:is|are|has)\b)(?=[\w\\(−-]))"
)


def refuse_a_hedge(answer: list[Row]) -> None:
    """Ask which is meant, if the words after an answer's last equation put it in doubt."""
    in_algebra = [row for row in answer if not count_words(row.sides[-1].text)] or answer[:1]
    last = in_algebra[-1].sides[-1]
    if found := HEDGE.search(without_comments(last.source), last.start):
        message = f"“{found[0]}” leaves your answer in doubt. Give only the one that you mean."
        raise last.error(message, found.start() - last.start)


def after(side: Side) -> str:
    """All that is written after a side, but for comments."""
    return without_comments(side.source)[side.start + len(side.text) :]


def refuse_a_sequel(last: Side) -> None:
    """Ask for the result that is meant, if the words after the last algebra lead to another."""
    if found := CONCLUSION.search(after(last)):
        message = "this seems to give a new result. Put it on a line of its own, or # before it."
        raise last.error(message, len(last.text) + found.start())
