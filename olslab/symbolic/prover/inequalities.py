"""Shows that a value is never negative, by writing it with squares and positive factors.

Three moves are tried, the fewest first: factor; complete a square; take away a multiple of
something that is known not to be negative, such as a given, a residual sum of squares, or
t − 1 − log t.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise, permutations

import sympy
from sympy import Expr, S

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import Undecided
from olslab.symbolic.prover.exact_values import Evaluator, Unusable, approximately
from olslab.symbolic.prover.implication import Facts
from olslab.symbolic.prover.matrices import reindexed, spare_indices
from olslab.symbolic.prover.polynomials import Poly, Ratio, slots_in
from olslab.symbolic.prover.signs import Sign
from olslab.symbolic.prover.unknowns import Kind, Unknown, contents
from olslab.symbolic.prover.writing import Writer, letter

MOST_MOVES, MOVES_IN_A_DIVISOR = 5, 2


@dataclass(frozen=True)
class Signed:
    """An expression whose sign can be seen, and its value."""

    expr: Expr
    sign: Sign
    value: Ratio

    def __mul__(self, other: "Signed") -> "Signed":
        return Signed(self.expr * other.expr, min(self.sign, other.sign), self.value * other.value)


class Squares:
    """The search for one value. Example data sets only cut short the moves that cannot succeed."""

    def __init__(
        self, facts: Facts, value: Ratio, claim: Expr, examples: Callable[[], list[Evaluator]]
    ) -> None:
        self.facts, self.form, self.unknowns = facts, facts.form, facts.unknowns
        self.claim, self.examples = claim, examples
        self.known = facts.about(value.top, *value.bottom)
        zero = [each.value.top for each in self.known if each.fact.relation == "="]
        self.solutions = facts.eliminated(zero)[0]
        self.writer = Writer(facts.form, self.solutions)
        self.original, self.value = value, facts.solved(value, self.solutions)
        nonzero = [each.value.top for each in self.known if each.fact.relation in "≠<>"]
        logged = sorted((each.args[0] for each in claim.atoms(sympy.log)), key=str)
        self.logged = [u for u in logged if not trees.free_indices(u)]  # positive, where defined
        nonzero += [self.form.of(u).top for u in self.logged]
        divisors = [
            facts.solved(self.unknowns.ratio(poly), self.solutions)
            for poly in (*nonzero, *self.form.divisors, *value.bottom)
        ]
        self.nonzero = {f for each in divisors if each.top for f in self.unknowns.factored(each)[1]}
        self.sampled: dict[tuple[int, int], float] = {}

    def find(self) -> Signed | None:
        if self.form.signs.maybe_imaginary:
            return None
        attempts = (self.shown(self.value, moves) for moves in range(MOST_MOVES + 1))
        return next(filter(None, attempts), None)

    def shown(self, value: Ratio, moves: int) -> Signed | None:
        """The value as a part, by factoring and at most so many other moves."""
        if not value.top:
            return Signed(S.Zero, Sign.NOT_NEGATIVE, value)
        if moves and self.seen_negative(value):
            return None
        one = self.unknowns.number(1)
        number, powers = self.unknowns.factored(value)
        plain, above, below = Signed(S.One, Sign.POSITIVE, one), one, one
        for factor, power in powers.items():
            nonzero = factor in self.nonzero or self.form.signs.nonzero(factor)
            if power < 0 and not nonzero:
                return None
            part = self.plain_power(factor, power, nonzero)
            if part:
                plain *= part
            elif power > 0:
                above *= self.unknowns.ratio(factor) ** power
            else:
                below *= self.unknowns.ratio(factor) ** -power
        if below.top != 1:
            part = self.shown(below, MOVES_IN_A_DIVISOR) or self.shown(-below, MOVES_IN_A_DIVISOR)
            if part is None:
                return None
            plain *= Signed(1 / part.expr, Sign.POSITIVE, part.value.inverse())
        number /= plain.value.top.LC
        if above.top == 1:
            expr = sympy.QQ.to_sympy(number) * plain.expr
            return Signed(expr, plain.sign, value) if number > 0 else None
        above *= self.unknowns.number(number.numerator, number.denominator)
        return self.in_two(above, plain, value, moves - 1) if moves else None

    def in_two(self, above: Ratio, plain: Signed, value: Ratio, moves: int) -> Signed | None:
        """The value, which is `above` times `plain`, as a multiple of some part plus the rest."""
        for multiple, part in self.moves(above.top):
            rest = (above - multiple * part.value) * plain.value
            if self.seen_negative(rest):
                continue
            first = self.shown(multiple * plain.value, moves)
            if first and (second := self.shown(rest, moves)):
                first *= part
                return Signed(first.expr + second.expr, max(first.sign, second.sign), value)
        return None

    def plain_power(self, factor: Poly, power: int, nonzero: bool) -> Signed | None:
        """This power of a multiple of the factor, if its sign can be seen."""
        whole = factor.clear_denoms()[1]
        for poly in (whole, -whole):
            if power % 2 == 0 or self.form.signs.of(poly):
                expr = self.writer.terms(self.unknowns.terms(poly))
                sign = Sign.POSITIVE if nonzero else Sign.NOT_NEGATIVE
                return Signed(expr**power, sign, self.unknowns.ratio(poly) ** power)
        return None

    def moves(self, poly: Poly) -> Iterator[tuple[Ratio, Signed]]:
        """Multiples of parts that take away the highest power of some unknown."""
        ratio, listed = self.unknowns.ratio, self.unknowns.listed
        slots = sorted(slots_in(poly), key=lambda at: (at == 0, listed[at].kind, listed[at].name))
        for part in self.parts:  # one that divides the whole
            quotient, rest = poly.div(part.value.top)
            if not rest:
                yield ratio(quotient * self.unknowns.denominator(part.value)), part
        for slot in slots:  # a u² + b u is a (u + b/2a)², less something without u
            if poly.degree(slot) == 2 and poly.coeff_wrt(slot, 1):
                a, b = ratio(poly.coeff_wrt(slot, 2)), ratio(poly.coeff_wrt(slot, 1))
                if self.shown(a.inverse(), 0):
                    shift = b * (a + a).inverse()
                    expr = self.writer.unknown(listed[slot]) + self.writer.ratio(shift)
                    value = (self.unknowns[listed[slot]] + shift) ** 2
                    yield a, Signed(expr**2, Sign.NOT_NEGATIVE, value)
        for part in self.parts:  # as in one step of a long division
            top, below = part.value.top, self.unknowns.denominator(part.value)
            for slot in reversed(slots):
                ours, its = poly.degree(slot), top.degree(slot)
                if 0 < its <= ours:
                    lead = poly.coeff_wrt(slot, ours) * poly.ring.gens[slot] ** (ours - its)
                    yield ratio(lead * below) * ratio(top.coeff_wrt(slot, its)).inverse(), part

    @cached_property
    def parts(self) -> list[Signed]:
        """What is known not to be negative, but does not show it in normal form."""
        found = []
        for fact, value, index in self.known:
            if fact.relation not in "=≠":
                expr = reindexed(fact.difference, {fact.indices[0]: letter(index)} if index else {})
                sign = Sign.POSITIVE if fact.relation in "<>" else Sign.NOT_NEGATIVE
                found.append(Signed(expr, sign, value))
        for unknown in [self.unknowns.listed[slot] for slot in self.solutions]:
            sign = self.form.signs.of_unknown(unknown)
            if sign:
                found.append(Signed(self.writer.unknown(unknown), sign, self.unknowns[unknown]))
        for expr, equal in self.sums_of_squares():
            with suppress(Undecided), self.form.aside() as adds_conditions:
                value = self.form.of(equal)
                if not adds_conditions() and (equal is not expr or self.form.sign(expr, {})):
                    found.append(Signed(expr, Sign.NOT_NEGATIVE, value))
        found += self.tangents()
        values = (self.facts.solved(part.value, self.solutions).cancelled() for part in found)
        solved = [replace(part, value=value) for part, value in zip(found, values, strict=True)]
        return [part for part in solved if not self.form.signs.of_ratio(part.value)]

    def tangents(self) -> Iterator[Signed]:
        """t − 1 − log t, where t is a ratio of the numbers whose logarithms the claim takes."""
        logs = {u: sympy.log(u, evaluate=False) for u in self.logged}
        logs |= {u**2: 2 * logs[u] for u in logs if u.is_Symbol} | {S.One: S.Zero}
        for u, v in permutations(logs, 2):
            with self.form.aside():
                value = self.form.of(u / v - 1 - logs[u] + logs[v])
            yield Signed(u / v - 1 - sympy.log(u / v, evaluate=False), Sign.NOT_NEGATIVE, value)

    def sums_of_squares(self) -> Iterator[tuple[Expr, Expr]]:
        """Those of each vector's residuals, and Lagrange's identity for each pair of vectors.

        Each comes as it is shown, and in a form that is quicker to work out.
        """
        polys = [self.original.top, *self.original.bottom, *(each.value.top for each in self.known)]
        present = [self.unknowns.listed[slot] for slot in sorted(slots_in(*polys))]
        names = contents(tuple(present))
        points = [letter(index) for index in self.form.indices if index.label and index in names]
        p, q = spare_indices(set(points) | trees.free_indices(self.claim))[:2]
        bases = [base for base in self.form.sequences(names) if base != N.x]
        if N.y in bases:
            yield N.SSE, N.SSE
        for total in sorted(self.claim.atoms(sympy.Sum), key=str):
            yield total, total
        x, u = N.x[p], N.x[p] - N.xbar
        raw = [v for v in dict.fromkeys(self.vectors(bases, points, present, p)) if v != x]
        centred = [v - self.fit(v, S.One, p) for v in raw]
        residuals = [c - self.fit(v, u, p) for v, c in zip(raw, centred, strict=True)]
        residuals = [N.e[p] if v == N.y[p] else r for v, r in zip(raw, residuals, strict=True)]
        for v in (*residuals, *(v - self.fit(v, x, p) for v in raw), *centred):
            total = trees.total(v**2, p)
            yield total, total
        for family in ([u, *centred], residuals, [x, *raw]):
            yield from _lagrange(family, S.One, p, q)
        for base in filter(self.form.declared, (*bases, N.x)):  # what has a sign may be a weight
            family = [x, *raw, S.One, 1 / base[p], u / base[p]]
            family += [v / base[p] for v in raw if not v.has(base)]
            yield from _lagrange(family, base[p], p, q)

    def vectors(
        self, bases: list[Expr], points: list[Expr], present: list[Unknown], p: Expr
    ) -> Iterator[Expr]:
        """The entry at p of each vector that the value is about."""
        yield from (base[p] for base in bases)
        yield from (sympy.KroneckerDelta(p, at) for at in points)
        for unknown in present:  # Σ 1/xᵢ² holds the vector 1/xᵢ
            if unknown.kind == Kind.SUM and all(power % 2 == 0 for _, power in unknown.factors):
                half = self.writer.product(frozenset((f, k // 2) for f, k in unknown.factors))
                if not half.is_Add:
                    yield reindexed(half, {N.i: p})
        for a, b in pairwise(points):
            yield sympy.KroneckerDelta(p, a) - sympy.KroneckerDelta(p, b)

    def fit(self, vector: Expr, along: Expr, index: Expr) -> Expr:
        """The projection of a vector on another, as simple as the givens make it."""
        with self.form.aside():
            slope = self.form.of(
                trees.multiply(
                    [trees.total(vector * along, index), trees.invert(trees.total(along**2, index))]
                )
            )
        return self.writer.ratio(self.facts.solved(slope, self.solutions)) * along

    def seen_negative(self, value: Ratio) -> bool:
        for place in range(len(self.examples())):
            with suppress(Unusable, Undecided, OverflowError):
                odd = [factor for factor, power in value.bottom.items() if power % 2]
                if math.prod(self.sign_on(place, poly) for poly in (value.top, *odd)) < 0:
                    return True
        return False

    def sign_on(self, place: int, poly: Poly) -> int:
        """The sign on one example: 1, −1, or 0 where rounding leaves it in doubt."""
        self.form.budget.spend(1 + len(poly) // 4)
        for slot in slots_in(poly):
            if (place, slot) not in self.sampled:
                expr = self.writer.unknown(self.unknowns.listed[slot])
                self.sampled[place, slot] = approximately(self.examples()[place].of(expr, {}))
        terms = [
            float(number)
            * math.prod(self.sampled[place, s] ** k for s, k in enumerate(powers) if k)
            for powers, number in poly.items()
        ]
        clear = abs(sum(terms)) > 1e-9 * sum(map(abs, terms))
        return int(math.copysign(1, sum(terms))) if clear else 0


def _lagrange(vectors: list[Expr], weight: Expr, p: Expr, q: Expr) -> Iterator[tuple[Expr, Expr]]:
    """ΣΣ w_p w_q (u_p v_q − u_q v_p)² and its equal, 2 Σwu² Σwv² − 2 (Σwuv)², for each pair."""
    at_q = {v: reindexed(v, {p: q}) for v in (*vectors, weight)}
    for u, v in combinations(vectors, 2):
        shown = trees.total(
            trees.total(weight * at_q[weight] * (u * at_q[v] - at_q[u] * v) ** 2, q), p
        )
        uu, vv, uv = (
            trees.total(trees.multiply([weight, *pair]), p) for pair in ((u, u), (v, v), (u, v))
        )
        gram = trees.subtract(trees.multiply([uu, vv]), trees.multiply([uv, uv]))
        yield shown, trees.multiply([S(2), gram])
