"""What the prover concludes, and how that reads on the page."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sympy import Basic

from olslab.symbolic.notation import Assumption
from olslab.symbolic.ordering import textbook
from olslab.symbolic.printing import as_latex, as_text
from olslab.symbolic.witness import Witness, amount


class Page:
    """Something that shows as Markdown in a notebook and as plain text elsewhere."""

    def render(self, rich: bool) -> str:
        raise NotImplementedError

    def markdown(self) -> str:
        return self.render(rich=True)

    def text(self) -> str:
        return self.render(rich=False)

    _repr_markdown_ = markdown
    __repr__ = text


def formula(*sides: Basic, rich: bool, display: bool = False) -> str:
    """Expressions joined by "=", typeset or as text."""
    if not rich:
        return " = ".join(map(as_text, sides))
    return "$" + r"\displaystyle " * display + " = ".join(map(as_latex, sides)) + "$"


def listed(items: Iterable[Any]) -> str:
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def in_words(assumptions: Iterable[Assumption]) -> str:
    return listed([each.value for each in Assumption if each in assumptions] or ["none"])


def small_print(
    conditions: Iterable[Basic], assumptions: Iterable[Assumption] | None, rich: bool
) -> str:
    """The end of a sentence that begins "Proved for any n"."""
    provided = [formula(textbook(condition), rich=rich) for condition in conditions]
    text = f", provided that {listed(provided)}." if provided else "."
    if assumptions is None:
        return text
    return f"{text} Assumptions used about the errors: {in_words(assumptions)}."


@dataclass(frozen=True, repr=False)
class Verdict(Page):
    """The outcome of `prove` or `prove_step`.

    Attributes
    ----------
    status
        "proved", "refuted" or "undecided".
    claim
        The sides of the line that was judged.
    conditions
        What a proof needs beyond n ≥ 2 and Sxx > 0.
    assumptions
        What a proof assumed of the errors; None if the line has no expected value.
    witness
        The counterexample of a refutation.
    weaker
        For a refuted step: the new equation does follow, but the old one cannot be had back.
    reason
        Why the line is undecided.
    """

    status: str
    claim: tuple[Basic, ...] = ()
    conditions: tuple[Basic, ...] = ()
    assumptions: frozenset[Assumption] | None = None
    witness: Witness | None = None
    weaker: bool = False
    reason: str = ""

    def __bool__(self) -> bool:
        return self.status == "proved"

    def render(self, rich: bool) -> str:
        bold = "**" * rich
        if self.witness is None:
            proved = f"{bold}✓ Proved{bold} for any n" + small_print(
                self.conditions, self.assumptions, rich
            )
            outcome = proved if self else f"{bold}? Undecided:{bold} {self.reason}."
        else:
            left, right = amount(self.witness.left), amount(self.witness.right)
            values = f"the left side is {left} and the right side is {right}"
            if self.weaker:
                values = (
                    "the new equation holds and the old one does not: the step loses information"
                )
            outcome = f"{bold}✗ Refuted.{bold} With {self.witness}, {values}."
        claim = formula(*self.claim, rich=rich, display=True) if self.claim else ""
        return f"{claim}\n\n{outcome}".strip() if rich else f"{claim}\n{outcome}".strip()
