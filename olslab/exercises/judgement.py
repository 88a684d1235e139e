"""What the judge says of an answer, and how that reads."""

from dataclasses import dataclass
from typing import Literal

from olslab.symbolic import Displayable, Statement, code_block, formula, paragraphs
from olslab.symbolic.prover import Witness

Status = Literal["correct", "wrong", "wrong-form", "blank", "unreadable", "undecided"]

MOST = 0.9  # the greatest share of an answer that is not correct

HEADINGS = {
    "correct": "✓ Correct.",
    "wrong": "✗ Not right yet.",
    "wrong-form": "△ Not in the form asked for.",
    "blank": "Not answered yet.",
    "unreadable": "? Could not read this.",
    "undecided": "○ Not judged.",
}
FINAL_HEADINGS = HEADINGS | {"wrong": "✗ Not right."}


@dataclass(frozen=True, repr=False)
class Judgement(Displayable):
    """The verdict on one answer. It never holds the model answer.

    Attributes
    ----------
    status
        "correct", "wrong", "wrong-form", "blank", "unreadable" or "undecided".
    message
        Why, in plain sentences.
    understood
        The answer as it was read, a line at a time.
    slip
        The name of the known slip that the answer makes, if any.
    witness
        The data set on which a wrong line of algebra fails.
    quote
        The student's own text or error message. It is shown as code, never as markup.
    doubtful
        The judge is not sure of its grounds: for refusing the answer, or for accepting the
        working, as when it cannot break a step into moves. A problem set holds it for a person.
    notes
        Each reading that was chosen, such as "β₁ is taken as b₁."
    marks
        For a derivation, the tick or cross beside each line of `understood`, with its reason.
    share, account
        How much of the question is done, from 0 to 1, and a sentence on how that arose. It is 1
        only for a correct answer.
    reached
        For a derivation, the line from which the student should go on.
    final
        The message for work that has been handed in, where `message` invites another try.
    """

    status: Status
    message: str = ""
    understood: tuple[Statement, ...] = ()
    slip: str | None = None
    witness: Witness | None = None
    quote: str = ""
    doubtful: bool = False
    notes: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    share: float = 0
    account: str = ""
    reached: Statement | None = None
    final: str = ""

    def __post_init__(self) -> None:
        if self.status == "correct":
            object.__setattr__(self, "share", 1.0)
        elif self.share >= 1:  # a correct judgement was copied with another status
            object.__setattr__(self, "share", MOST)

    def render(self, rich: bool) -> str:
        return self._page(HEADINGS[self.status], self.message, rich)

    def handed_in(self) -> str:
        """The verdict in Markdown, worded for work that cannot be changed any more."""
        return self._page(FINAL_HEADINGS[self.status], self.final or self.message, rich=True)

    def _page(self, heading: str, message: str, rich: bool) -> str:
        if rich:
            heading = f"*{heading}*" if self.status == "blank" else f"**{heading}**"
        parts = [f"{heading} {message}".strip()]
        lines = [formula(line, rich=rich, display=True) for line in self.understood]
        if self.marks:
            gap = " &emsp; " if rich else "    "
            marked = [line + gap + mark for line, mark in zip(lines, self.marks, strict=False)]
            parts += [numbered(marked, rich), self.account]
        elif len(lines) == 1:
            parts.append(f"Read as: {lines[0]}")
        elif lines:
            parts += ["Read as:", numbered(lines, rich)]
        parts.append(" ".join(self.notes))
        if self.quote:
            parts.append(code_block(self.quote) if rich else self.quote)
        return paragraphs(parts, rich)


def left_to_do(state: str, complaint: str) -> Judgement:
    """The verdict on algebra that is true as far as it goes."""
    final = f"{state} This was left to do: {complaint}"
    return Judgement("wrong-form", f"{state} {complaint}", final=final)


def numbered(lines: list[str], rich: bool) -> str:
    return paragraphs((f"{k}. {line}" for k, line in enumerate(lines, start=1)), rich)
