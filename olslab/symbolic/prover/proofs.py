"""The proof of a claim or of a step, in one normal form."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import sympy
from sympy import Basic, Expr, S

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import Undecided
from olslab.symbolic.prover.exact_values import Evaluator
from olslab.symbolic.prover.givens import Comparison, Givens
from olslab.symbolic.prover.implication import Facts
from olslab.symbolic.prover.inequalities import Signed, Squares
from olslab.symbolic.prover.polynomials import Poly, Ratio
from olslab.symbolic.prover.signs import Sign
from olslab.symbolic.prover.unknowns import Kind, Unknown
from olslab.symbolic.prover.verdict import Verdict
from olslab.symbolic.prover.writing import Writer, for_reading
from olslab.symbolic.statements import Statement

NO_ANSWER = "the prover found neither a proof nor a counterexample"
ONE_WAY = "the new line follows, but the prover cannot tell whether the step can be reversed"


@dataclass
class Proof:
    facts: Facts
    examples: Callable[[], list[Evaluator]]
    forms: list[Statement] = field(default_factory=list)
    settled: dict[Comparison, bool] = field(default_factory=dict)

    def claims(self, claims: Sequence[Comparison]) -> Verdict:
        if not all(map(self.holds, claims)):
            return Verdict("undecided", reason=NO_ANSWER)
        return Verdict("proved", conditions=self.conditions(), forms=tuple(self.forms))

    def holds(self, claim: Comparison) -> bool:
        form = self.facts.form
        top = form.of(claim.difference).top
        if claim.relation == "=":
            return self.facts.imply(top)
        if claim.relation == "≠":
            either = (replace(claim, relation=sign, source=None) for sign in (">", "<"))
            return self.facts.exclude([top]) or any(map(self.holds, either))
        strict = claim.relation in "<>"
        if self.written_out(claim.difference, (claim.source or claim).difference, strict):
            return True
        # If a ≥ 0 and a² ≥ b², then a ≥ b.
        larger, smaller = claim.ordered
        for a, b in ((larger, smaller), (-smaller, -larger)):
            if form.functions.arguments(Kind.ROOT) and self.shown(form.of(a), a):
                squares = trees.subtract(_squared(a), _squared(b))
                if self.written_out(squares, squares, strict):
                    return True
        return False

    def shown(self, value: Ratio, expr: Expr, strict: bool = False) -> Signed | None:
        part = Squares(self.facts, value, expr, self.examples).find()
        if part and strict and part.sign != Sign.POSITIVE and not self.facts.exclude([value.top]):
            return None
        return part

    def written_out(self, difference: Expr, as_written: Expr, strict: bool) -> bool:
        """Find the squares, and prove that what the student is shown equals the difference."""
        form = self.facts.form
        value, part = form.of(difference), None
        plain = form.sign(difference, {}) >= (Sign.POSITIVE if strict else Sign.NOT_NEGATIVE)
        with suppress(Undecided):
            part = self.shown(value, difference, strict)
        if part is None:
            return plain
        squares = for_reading(part.expr)
        with form.aside():
            equal = self.holds(Comparison(difference, squares))
        shown = Statement.of(as_written, squares)
        if equal and squares != as_written and shown not in self.forms:
            self.forms.append(shown)
        return equal

    def easier(self, givens: Givens, equations: Sequence[Comparison]) -> Givens:
        """Givens under which these equations hold, and that the search can meet more easily.

        Each equation gives way to a factor of its numerator; σ² = c becomes the definition σ = √c.
        """
        form, writer = self.facts.form, Writer(self.facts.form, {})
        facts, definitions = [], givens.definitions
        for top in self.numerators(equations):
            factor = next(iter(self.facts.may_vanish(top)), top)
            expr = writer.terms(form.unknowns.terms(factor))
            slot = form.unknowns.slots.get(Unknown(Kind.CONSTANT, N.sigma.name))
            powers = {monomial[slot] for monomial in factor} if slot else set()
            if powers == {0, 2} and N.sigma not in definitions:
                low, high = (
                    writer.ratio(form.unknowns.ratio(factor.coeff_wrt(slot, k))) for k in (0, 2)
                )
                definitions = definitions | {N.sigma: sympy.sqrt(-low / high)}
                facts.append(Comparison(N.sigma, S.Zero, ">"))
            else:
                facts.append(Comparison(expr))
        facts += map(Comparison.of, self.conditions())
        return replace(givens, definitions=definitions).also(facts)

    def step(
        self, old: Sequence[Comparison], new: Sequence[Comparison], both_ways: bool
    ) -> Verdict:
        """A proof, or how far one got: the divisors in doubt, or that only one direction holds."""
        facts, divisors = self.facts, self.facts.form.divisors
        before = self.numerators(old)
        conditions = self.conditions()
        facts.nonzero += divisors
        standing = self.conditions()
        after = self.numerators(new)
        doubtful = facts.doubtful(before)
        if doubtful:
            return Verdict("undecided", conditions=tuple(doubtful), reason=NO_ANSWER)
        facts.nonzero += divisors
        if self.conditions() != standing or not self.follow(after, before):
            return Verdict("undecided", reason=NO_ANSWER)
        if both_ways and not self.follow(before, after):
            return Verdict("undecided", weaker=True, reason=ONE_WAY)
        return Verdict("proved", conditions=conditions)

    def numerators(self, equations: Sequence[Comparison]) -> list[Poly]:
        return [self.facts.form.of(equation.difference).top for equation in equations]

    def follow(self, polys: Sequence[Poly], zero: Sequence[Poly]) -> bool:
        return all(self.facts.imply(poly, zero) for poly in polys)

    def conditions(self) -> tuple[Basic, ...]:
        """What the lines seen so far need in order to be defined, beyond what is known."""
        form = self.facts.form
        found = [Comparison(self.legible(expr), S.Zero, "≠") for expr in self.facts.doubtful()]
        for bound in sorted(form.bounds, key=str):
            if bound not in self.settled:
                part = self.shown(form.bounds[bound], bound.left, strict=bound.relation == ">")
                self.settled[bound] = part is not None
            if not self.settled[bound]:
                found.append(bound)
        largest = max((at.label for at in form.indices if isinstance(at.label, int)), default=0)
        if largest > form.signs.least_n:
            found.append(Comparison(N.n, S(largest), "≥"))
        return tuple(condition.as_sympy() for condition in found)

    def legible(self, divisor: Expr) -> Expr:
        """A divisor as it was written or, if it is the prover's own determinant, in plain names."""
        form = self.facts.form
        if any(index.is_Dummy for total in divisor.atoms(sympy.Sum) for index in total.variables):
            with suppress(Undecided):
                return for_reading(Writer(form, {}).ratio(form.of(divisor)))
        return divisor


def _squared(expr: Expr) -> Expr:
    base = -expr if trees.is_negative(expr) else expr
    return sympy.Pow(base, 2, evaluate=bool(base.is_Number))
