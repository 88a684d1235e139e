"""A step of an argument as it reads, and the remark that is made on it."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from sympy import Derivative, Indexed, IndexedBase, S, Sum, Symbol

from olslab.symbolic import notation as N
from olslab.symbolic.errors import Unreadable
from olslab.symbolic.proofreading.figures import has_figures
from olslab.symbolic.proofreading.links import Link
from olslab.symbolic.prover import Verdict
from olslab.symbolic.statements import Statement
from olslab.symbolic.syntax import name_in

Status = Literal["proved", "refuted", "undecided", "unreadable"]

CENTRES = {N.xbar, N.ybar, N.total(N.x[N.i]), N.total(N.y[N.i])}


@dataclass(frozen=True)
class Remark:
    """One line of the result. What is taken as given has no status."""

    line: Statement | Unreadable
    status: Status | None = None
    verdict: Verdict | None = None
    notes: tuple[str, ...] = ()
    continues: bool = False

    @classmethod
    def of(cls, line: Statement, verdict: Verdict, *notes: str) -> "Remark":
        return cls(line, verdict.status, verdict, (*verdict.notes, *notes))

    def after_a_side_fact(self, is_sure: bool) -> "Remark":
        if is_sure:
            return replace(self, notes=("This goes on from before the side fact.", *self.notes))
        reason = "it follows from an earlier chain, but not from the line just above it"
        return Remark(self.line, "undecided", Verdict("undecided", reason=reason))


@dataclass(frozen=True)
class ReadLink:
    """A link as it reads, with the unknowns on each side: its coefficients and free constants."""

    link: Link
    line: Statement
    left: set[Any]
    right: set[Any]
    after_derivative: bool

    @property
    def is_equation(self) -> bool:
        """Whether it may be a condition on its unknowns, and not a claim about all their values."""
        if not self.line.is_equation or not self.left | self.right or self.line.has(*N.MOMENTS):
            return False
        if S.Zero in self.line.sides:
            return True
        opens_row = self.link.first == 0 and self.left != self.right
        return (len(self.link.row.sides) == 2 or opens_row) and not self.line.has(Derivative)

    @property
    def is_a_line(self) -> bool:
        """Whether it gives a line's height at no point in particular, as y = a + bx does."""
        has_coefficients = bool(self.right) or has_figures(self.line.right)
        has_index = re.search(r"[_\[iᵢ]", self.link.row.sides[self.link.first].text)
        return name_in(self.line.left) in (N.y, N.yhat) and has_coefficients and not has_index

    @property
    def gives_an_estimate(self) -> bool:
        """Whether it is solved for a coefficient with a hat."""
        left = self.line.left
        return isinstance(left, Symbol) and "hat" in left.name and not self.right

    @property
    def is_constraint(self) -> bool:
        """Whether it is a condition on a sequence that is otherwise free, as Σdᵢxᵢ = 0 is."""
        is_whole = len(self.link.row.sides) == 2 and self.line.right.is_number
        are_sequences = all(isinstance(name, IndexedBase) for name in self.left)
        return is_whole and isinstance(self.line.left, Sum) and bool(self.left) and are_sequences

    @property
    def is_said_to_be_given(self) -> bool:
        return self.link.row.lead == "given" and self.link.first == 0

    @property
    def is_assumption(self) -> bool:
        """Whether it states the model, or something about the errors or the design."""
        left, right = self.line.sides
        about_errors = isinstance(left, N.MOMENTS) and all(
            isinstance(arg, Indexed) and arg.base == N.eps for arg in left.args
        )
        is_centring = left in CENTRES and right == 0 and len(self.link.row.sides) == 2
        is_model = name_in(left) == N.y and right.has(N.eps)
        return is_model or about_errors or is_centring or self.is_constraint

    @property
    def is_a_case(self) -> bool:
        """Whether it names a case, as "if Sxx = 0" and "∂S/∂a = ∂S/∂b = 0" do."""
        left, right = self.line.sides
        if left.is_Derivative and right.is_Derivative:
            return self.link.row.sides[-1].text == "0"
        return self.link.row.lead == "if" and right.is_number
