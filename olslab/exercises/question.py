"""What every kind of question has in common."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

from olslab.exercises.judgement import Judgement
from olslab.symbolic import Displayable, Unreadable

# A comment fills a line or ends one, but "#4" and "line # 4" are answers.
COMMENT = re.compile(r"^[ \t]*#(?!\d).*|[ \t]*#(?! ?\d).*", re.MULTILINE)
LEFT_DOTS = re.compile(r"\A\s*(\.\.\.|…)(?=\s)")  # which the answer was meant to replace


class Blank(Unreadable):
    """No answer has been given."""

    def __init__(self) -> None:
        super().__init__("There is no answer yet.")


class Slip(NamedTuple):
    """A known wrong answer, and the sentence that a student who gives it should read.

    `share` is the part of the points that it earns, in a problem set that gives partial credit.
    """

    name: str
    answer: Any
    message: str
    share: float = 0


def is_blank(answer: Any) -> bool:
    """Whether an answer is as the exercise left it: dots, comments or nothing at all."""
    if isinstance(answer, list | tuple):
        return all(not isinstance(part, list | tuple) and is_blank(part) for part in answer)
    if isinstance(answer, str):
        return not COMMENT.sub("", answer).strip(" .…\t\r\n")
    return answer is None or answer is ...


@dataclass(frozen=True, repr=False, eq=False)
class Question(Displayable):
    """A question. Shown as a page, it is what the student is asked.

    Attributes
    ----------
    id
        A name such as "d-sse-b1".
    prompt
        The question, in Markdown.
    answer
        The model answer.
    also
        Other right answers, for the tests to try.
    hints, slips
        In plain sentences. Hints are given in order.
    solution
        The worked solution in words, in Markdown.
    example
        Whether the lesson shows it already answered, so that the tally leaves it out.
    builds_on
        An earlier question of a problem set, whose mistake may be carried into this one.
    """

    id: str
    prompt: str
    _: KW_ONLY
    answer: Any
    also: Sequence[Any] = ()
    hints: Sequence[str] = ()
    slips: Sequence[Slip] = ()
    solution: str = ""
    example: bool = False
    builds_on: str = ""

    @classmethod
    def read(cls, answer: Any) -> Any:
        """The answer as this kind of question understands it. This needs no key.

        Raises
        ------
        Unreadable
            Or its subclass `Blank`.
        """
        if is_blank(answer):
            raise Blank
        return cls._read(LEFT_DOTS.sub("", answer) if isinstance(answer, str) else answer)

    @classmethod
    def echo(cls, answer: Any) -> str:
        """How an answer is read, in Markdown. It raises what `read` does."""
        return str(cls.read(answer))

    def judge(self, answer: Any) -> Judgement:
        """Judge an answer, without showing or recording anything."""
        self.check_key()
        try:
            return self._judge(self.read(answer))
        except Blank:
            return Judgement("blank")
        except Unreadable as error:
            return Judgement("unreadable", error.message, quote=error.excerpt)

    def check_key(self) -> None:
        """Raise `ValueError` if the declaration contradicts itself: no student is to blame."""

    def render(self, rich: bool) -> str:
        return self.prompt

    def worked(self, rich: bool) -> str:
        """The solution."""
        return "\n\n".join(filter(None, [self._model(rich), self.solution]))

    @staticmethod
    def _read(answer: Any) -> Any:
        raise NotImplementedError

    def _judge(self, answer: Any) -> Judgement:
        raise NotImplementedError

    def _model(self, rich: bool) -> str:
        raise NotImplementedError
