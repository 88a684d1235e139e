"""Questions without calculation: a multiple choice, and an answer in words."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

from olslab.exercises.judgement import Judgement
from olslab.exercises.question import COMMENT, Question
from olslab.exercises.reading import RETRACTION
from olslab.symbolic import Unreadable
from olslab.symbolic.syntax import repaired

# A letter, perhaps after a few words such as "the answer is", and perhaps with its reason.
LETTER = re.compile(
    r"(?:(?:i (?:think|choose|pick|would say)|it'?s|it|the|my|correct|is)\b"
    r"|(?:answer|ans|option|choice|letter)\b"
    r"|\\(?:boxed|text\w*)|[-\s:=$*\"'`“(\[{])*(?P<letter>[a-z])(?!'?\w)[$*\"'`”}]*"
    r"(?P<rest>\s*(?:[)\].:,(#—–-]|because\b|since\b|is (?:right|correct|the answer)).*)?",
    re.DOTALL,
)
ANOTHER = re.compile(
    r"^(?:\W|\b(?:or|and|maybe|no|wait|[a-z])\b)*\b[a-z]\W*$|\b(?:or|and) \([a-f]\)"
    r"|(?<![\w′'])\(?[a-f]\)? (?:is (?:right|correct)|yes)\b|answer is \(?[a-f]\b(?! \w)"
)
REJECTED = re.compile(r"\W*(?:no\W|is(?: wrong| false| not|n't)\b)")


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Choice(Question):
    """Answered by a letter.

    Attributes
    ----------
    options
        For (a), (b) and so on: the option, and the reason why it is right or wrong.

    Examples
    --------
    >>> options = [("n", "It is added n times."), ("1", "That is one term.")]
    >>> Choice("ones", "What is Σ1?", options=options, answer="a").judge("(A)").status
    'correct'
    """

    options: Sequence[tuple[str, str]]

    @property
    def lettered(self) -> dict[str, tuple[str, str]]:
        return dict(zip(ascii_lowercase, self.options, strict=False))

    def check_key(self) -> None:
        if self.answer not in self.lettered:
            raise ValueError(f"{self.id}: the answer must be the small letter of an option.")

    def render(self, rich: bool) -> str:
        options = (f"- ({letter}) {text}" for letter, (text, _) in self.lettered.items())
        return self.prompt + "\n\n" + "\n".join(options)

    @staticmethod
    def _read(answer: Any) -> str:
        text = answer if isinstance(answer, str) else getattr(answer, "name", "")
        text = unicodedata.normalize("NFKC", repaired(str(text)[:1000]))
        found = LETTER.fullmatch(COMMENT.sub("", text).strip().lower())
        rest = (found["rest"] or "") if found else ""
        if not found or ANOTHER.search(rest) or REJECTED.match(rest) or RETRACTION.search(rest):
            raise Unreadable("Give the letter of one option, such as a.")
        return found["letter"]

    @classmethod
    def echo(cls, answer: Any) -> str:
        return f"({cls.read(answer)})"

    def _judge(self, answer: str) -> Judgement:
        if answer not in self.lettered:
            raise Unreadable(f"The options run from a to {list(self.lettered)[-1]}.")
        _, reason = self.lettered[answer]
        message = f"({answer}) {reason}"
        if answer == self.answer:
            return Judgement("correct", message)
        return Judgement("wrong", message, slip=f"option {answer}")

    def _model(self, rich: bool) -> str:
        reasons = (f"- ({letter}) {reason}" for letter, (_, reason) in self.lettered.items())
        return f"The answer is ({self.answer}).\n\n" + "\n".join(reasons)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Written(Question):
    """Answered in words, which only a person can judge.

    Attributes
    ----------
    rubric
        The points that a good answer makes.

    Examples
    --------
    >>> Written("why", "Why squares?", answer="They are smooth.").judge("No signs.").status
    'undecided'
    """

    rubric: Sequence[str] = ()

    @staticmethod
    def _read(answer: Any) -> str:
        if not isinstance(answer, str):
            raise Unreadable("Give your answer as text.")
        return answer

    def _judge(self, answer: str) -> Judgement:
        return Judgement(
            "undecided", "Only a reader can judge words. Compare yours with the model answer."
        )

    def _model(self, rich: bool) -> str:
        points = "\n".join(f"- {point}" for point in self.rubric)
        return f"{self.answer}\n\nA good answer:\n\n{points}" if points else self.answer
