"""The question that asks which line of a derivation is false."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from olslab.exercises.judgement import Judgement, numbered
from olslab.exercises.kinds.numeric import read_quantity
from olslab.exercises.question import COMMENT, Question
from olslab.exercises.reading import RETRACTION
from olslab.symbolic import Unreadable, formula
from olslab.symbolic.prover import Setting, Verdict
from olslab.symbolic.syntax import statement

NUMBER = r"\d+(?:\.\d+)?"
BEFORE_A_REASON = (
    r"(?<=\w)\s*(?:[:,;(\n]|\.\s| - |because|since|does(?: not|n['’]t) follow)(?=\D*[a-z]{3})"
)
CLEARED = r"(?:fine|ok|okay|correct|right|true|valid|follows|the start)\b"
# Beside the number, these words may make it that of a sound line, or of a neighbour.
SAYS_OTHERWISE = (
    rf"^\W*not\b|\b(?:is {CLEARED}|fine|ok|follows)\b"
    r"|\b(?:after|next|following|below|last|none|all|or|to)\b"
)
# In the reason, these clear the line or blame another.
TURNS_ELSEWHERE = rf"^\W*(?:this is )?{CLEARED}\W*$|\b(?:next|following|last) (?:line|step|one)\b"
# The step from one line to another, as in "from line 3 to 4". A bare "3 to 4" may be a range.
STEP = re.compile(
    r"(?:between lines (\d) and|(?:from|line) (\d) to|\b(\d) ?(?:[-=]>|[→⇒])) ?(?:line )?(\d)\b"
)
ONE_LINE = "Give the number of one line, such as 2."
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
CARDINALS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
IN_WORDS = dict(zip([*ORDINALS, *CARDINALS], "123456789" * 2, strict=True))
NUMERAL = "|".join([NUMBER, *IN_WORDS])
# A numeral that counts lines, and not terms or brackets: "line two", "the second step", or alone.
PLACE = re.compile(
    rf"\b(?:line|step|row) ({NUMERAL})\b|\b({'|'.join(ORDINALS)}) (?:line|step|row|one)\b"
    rf"|^\W*(?:the )?({NUMERAL})\W*$"
)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class FindError(Question):
    """Answered by the number of the one line that does not follow from the line before.

    Attributes
    ----------
    lines
        The derivation with its planted error: all expressions or all equations.
    given
        As in `prove`.

    Examples
    --------
    >>> FindError("lost-n", "Which?", lines=["Σ(2 b0)", "2 Σb0", "2 b0"], answer=3).judge(3).status
    'correct'
    """

    lines: Sequence[Any]
    given: Sequence[Any] = ()

    @cached_property
    def flaw(self) -> Verdict:
        setting = Setting.of(self.given)
        verdicts = [setting.follows(*pair) for pair in pairwise(map(statement, self.lines))]
        bad = [number for number, verdict in enumerate(verdicts, start=2) if not verdict]
        if bad != [self.answer] or verdicts[self.answer - 2].status != "refuted":
            raise ValueError(
                f"{self.id}: line {self.answer} must be the one false step; unproved: {bad}."
            )
        return verdicts[self.answer - 2]

    def check_key(self) -> None:
        _ = self.flaw

    def render(self, rich: bool) -> str:
        entries = [statement(line) for line in self.lines]
        lines = [formula(line, rich=rich, display=True) for line in entries]
        if not entries[0].is_equation:
            lines[1:] = [line.replace(" ", " = ", 1) if rich else f"= {line}" for line in lines[1:]]
        return f"{self.prompt}\n\n{numbered(lines, rich)}"

    @staticmethod
    def _read(answer: Any) -> int:
        number = read_quantity(_line_named(answer) if isinstance(answer, str) else answer).value
        if not number.is_integer():
            raise Unreadable(ONE_LINE)
        return int(number)

    def _judge(self, answer: int) -> Judgement:
        if not 1 <= answer <= len(self.lines):
            raise Unreadable(f"The lines are numbered 1 to {len(self.lines)}.")
        if answer == self.answer:
            found = f"Line {answer} is the one: it fails with {self.flaw.witness}."
            return Judgement("correct", f"{found} {self.solution}".strip())
        for slip in self.slips:
            if slip.answer == answer:
                return Judgement("wrong", slip.message, slip=slip.name)
        if answer == 1:
            return Judgement("wrong", "Line 1 is only where the derivation starts.")
        return Judgement(
            "wrong", f"Line {answer} does follow from line {answer - 1}: that step is proved."
        )

    def _model(self, rich: bool) -> str:
        return f"The false step is the one to line {self.answer}.\n\n{self.flaw.render(rich)}"


def _line_named(text: str) -> str:
    """The number in an answer such as "Line 3, since a sign is lost", before any reason."""
    text = STEP.sub(_end_of_step, COMMENT.sub("", text).lower())
    head, *reasons = re.split(BEFORE_A_REASON, text)
    found = re.findall(NUMBER, head) or _places(head) or _places("".join(reasons[:1]))
    if len(found) != 1 or re.search(SAYS_OTHERWISE, head) or RETRACTION.search(text):
        raise Unreadable(ONE_LINE)
    if any(re.search(TURNS_ELSEWHERE, reason) for reason in reasons):
        raise Unreadable(ONE_LINE)
    return found[0]


def _end_of_step(step: re.Match[str]) -> str:
    start, end = filter(None, step.groups())
    return end if int(start) + 1 == int(end) else step[0]


def _places(text: str) -> list[str]:
    numerals = map("".join, PLACE.findall(text))
    return [IN_WORDS.get(numeral, numeral) for numeral in numerals]
