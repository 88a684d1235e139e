"""A statement as it was written: a row of sides, each still text with its place."""

import re
from dataclasses import dataclass
from typing import Literal

from olslab.symbolic.errors import Unreadable
from olslab.symbolic.syntax.phrases import OPERATIVE
from olslab.symbolic.syntax.wrapping import WORD, count_words

Lead = Literal["", "so", "and", "given", "since", "if", "but"]

SENTENCE = re.compile(
    rf"\(?(?:(?:a|I|[Ww]e|sum|total|mean) )?{WORD}(?:$|,? [^-+*/^\s])|\S{{1,3}} (?:is|are) "
    rf"|\S+ (?:is|are) {WORD}"
)
FIRST_WORDS = re.compile(rf"[A-Za-z ]+ is |(?:(?:{WORD}|I|a(?= {WORD}))[\s,:']+)+(?![-+*/^]\s)")
LAST_WORDS = re.compile(
    rf"(?<!\s)(?:\s++[(\[][^(\[]*{WORD}[^(\[]*|\s++(?:[-–—,]\s*+)?{WORD}\s+{WORD}.*"
    rf"|(?:\s*+,|\s\s)\s*+{WORD}(?:\s.*)?)$"
)


@dataclass(frozen=True)
class Side:
    """The text of one expression, and where it starts in the text that it was cut from."""

    text: str
    source: str
    start: int

    def part(self, start: int, end: int) -> "Side":
        return Side(self.text[start:end], self.source, self.start + start)

    def gap_to(self, later: "Side") -> str:
        """What is written between this side and a later one."""
        return self.source[self.start + len(self.text) : later.start]

    def without_words(self) -> "Side":
        """This side without the words before it, and a remark after it."""
        before = FIRST_WORDS.match(self.text)
        start = before.end() if before else 0
        after = LAST_WORDS.search(self.text, start)
        algebra = self.part(start, after.start() if after else len(self.text))
        words = self.text.replace(algebra.text, " ")
        # In brackets, "(all over n)" changes the value but "(c is added n times)" does not.
        changes_meaning = re.match(rf"(?:[^(\[]*\b|\s*[(\[](?:all )?){OPERATIVE}", words)
        return self if changes_meaning or not algebra.text else algebra

    def error(self, message: str, place: int) -> Unreadable:
        """An error that shows the line on which this side stands, marked at `place`."""
        place += self.start
        line_start = self.source.rfind("\n", 0, place) + 1
        line = self.source[line_start:].partition("\n")[0]
        return Unreadable(message, line, place - line_start)


@dataclass(frozen=True)
class Row:
    """One statement as it was written.

    Attributes
    ----------
    relations
        The sign before each side. The first is empty, unless the row goes on from the one
        above, as "= n x̄" does.
    lead
        What the words or the arrow before the row say of it.
    """

    sides: tuple[Side, ...]
    relations: tuple[str, ...]
    lead: Lead = ""

    @classmethod
    def joined(cls, chain: list["Row"]) -> "Row":
        """A row and those that go on from it, as one."""
        sides = tuple(side for row in chain for side in row.sides)
        return cls(sides, tuple(sign for row in chain for sign in row.relations), chain[0].lead)

    @property
    def continues(self) -> bool:
        return bool(self.relations[0])

    @property
    def has_inequality(self) -> bool:
        return not set(self.relations) <= {"", "=", "≈"}

    @property
    def is_sentence(self) -> bool:
        """Whether it is a remark in words, as "expand" and "divide both sides by 2n" are."""
        return not self.continues and bool(SENTENCE.match(self.sides[0].text))

    @property
    def opens_a_sentence(self) -> bool:
        """Whether it only has names that start a remark, as in "y₀ and ŷ₀ are independent"."""
        side = self.sides[0]
        rest_of_line = side.source[side.start :].partition("\n")[0]
        are_names = re.fullmatch(r".{1,4}|[^\s,]+(?:, [^\s,]+)+", side.text)
        return len(self.sides) == 1 and bool(are_names) and count_words(rest_of_line) > 1

    @property
    def may_amend(self) -> bool:
        """Whether its words may change what stands above it, as "all times n" does."""
        return len(self.sides) > 1 or bool(re.search(rf"\b{OPERATIVE}", self.sides[0].text))

    @property
    def leads_on(self) -> bool:
        """Whether its last word changes what stands below it, as "minus" does."""
        return bool(re.search(rf"\b{OPERATIVE}$", self.sides[-1].text))

    @property
    def is_reason(self) -> bool:
        """Whether the words before it set it beside the line above, as "since" and "where" do."""
        return self.lead not in ("", "so")
