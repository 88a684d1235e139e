"""What the prover concludes, and how that reads on the page."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from sympy import Basic

from olslab.symbolic.notation import Assumption
from olslab.symbolic.ordering import textbook
from olslab.symbolic.printing import Displayable, bold, formula, listed, paragraphs
from olslab.symbolic.prover.counterexamples import Witness, amount
from olslab.symbolic.statements import Statement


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
class Verdict(Displayable):
    """The outcome of `prove` or `prove_step`.

    Attributes
    ----------
    status
        "proved", "refuted" or "undecided".
    claim
        The line that was judged.
    conditions
        What a proof needs beyond n ≥ 2 and Sxx > 0.
    witness
        The counterexample of a refutation.
    weaker
        For a refuted step: the new equation does follow, but the old one cannot be had back.
    reason
        Why the line is undecided.
    forms
        For a proved inequality: its difference, written with squares and positive factors.
    notes
        Plain sentences that are shown after the outcome.
    """

    status: Literal["proved", "refuted", "undecided"]
    claim: Statement | None = None
    conditions: tuple[Basic, ...] = ()
    witness: Witness | None = None
    weaker: bool = False
    reason: str = ""
    forms: tuple[Statement, ...] = ()
    notes: tuple[str, ...] = ()
    find_assumptions: Callable[[], frozenset[Assumption]] | None = field(
        default=None, compare=False
    )

    @property
    def assumptions(self) -> frozenset[Assumption] | None:
        """What a proof assumed of the errors; None if the line has no expected value."""
        return self.find_assumptions() if self.find_assumptions else None

    @property
    def divides_by_zero(self) -> bool:
        """Whether the counterexample is one on which a side has no value."""
        return self.witness is not None and None in (self.witness.left, self.witness.right)

    def __bool__(self) -> bool:
        return self.status == "proved"

    def render(self, rich: bool) -> str:
        claim = formula(self.claim, rich=rich, display=True) if self.claim else ""
        outcome, form = self.outcome(rich), ""
        if self and self.forms:
            outcome += " The proof is in squares and positive factors:"
            form = formula(Statement.together(self.forms), rich=rich, display=True)
        return paragraphs([claim, outcome, form, *self.notes], rich)

    def outcome(self, rich: bool) -> str:
        """The verdict in a sentence, without the line that it is about."""
        if self:
            ending = small_print(self.conditions, self.assumptions, rich)
            return f"{bold('✓ Proved', rich)} for any n{ending}"
        if self.witness is None:
            return f"{bold('? Undecided:', rich)} {self.reason}."
        if self.weaker:
            return (
                f"{bold('→ Follows, one way.', rich)} The step loses information: with "
                f"{self.witness}, the new equation holds and the old one does not."
            )
        left, right = amount(self.witness.left), amount(self.witness.right)
        is_arithmetic = self.claim and not any(side.free_symbols for side in self.claim.sides)
        lead = "The" if is_arithmetic and not self.witness.values else f"With {self.witness}, the"
        return (
            f"{bold('✗ Refuted.', rich)} {lead} left side is {left} and the right side is {right}."
        )
