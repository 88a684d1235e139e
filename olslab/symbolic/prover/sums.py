"""Sums from 1 to n in normal form.

Each sequence is written as its mean plus a deviation, xᵢ = x̄ + uᵢ. A summand is expanded in
the deviations; then Σ1 = n, Σuᵢ = 0, and any other Σuᵢᵃvᵢᵇ becomes one unknown. What is known
to hold at every point, such as xᵢ² = xᵢ or xᵢ·(1/xᵢ) = 1, first lowers the powers in it.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import sympy

from olslab.symbolic import notation as N
from olslab.symbolic.errors import Undecided
from olslab.symbolic.prover.interpreter import COVARIANCE
from olslab.symbolic.prover.polynomials import Poly, Ratio, Unknowns, slots_in
from olslab.symbolic.prover.signs import Signs
from olslab.symbolic.prover.unknowns import (
    ANY_POINT,
    NEW_POINT,
    Index,
    Kind,
    Product,
    Unknown,
    contents,
    renamed,
    sum_of,
    summand,
)

MAX_POWER_OF_INDEX = 24


@cache
def _sum_of_powers(power: int) -> sympy.Poly:
    """1ᵏ + 2ᵏ + … + nᵏ, as a polynomial in n."""
    return sympy.Poly(sympy.summation(N.i**power, (N.i, 1, N.n)), N.n)


class Sums:
    def __init__(self, unknowns: Unknowns, signs: Signs, apart: set[frozenset[Index]]) -> None:
        self.unknowns, self.signs, self.n = unknowns, signs, unknowns.ratio(signs.n)
        self.apart = apart | {frozenset({Index(1), Index(N.n)})}
        self.vanishing: list[Poly] = []  # at ANY_POINT
        self.depth = 0

    @contextmanager
    def opened(self) -> Iterator[Index]:
        """An index that no sum around this one uses."""
        self.depth += 1
        try:
            yield Index(depth=self.depth)
        finally:
            self.depth -= 1

    def position(self, index: Index) -> Ratio:
        if index == NEW_POINT:
            raise Undecided("the model that is given does not cover a new point")
        if isinstance(index.label, int):
            return self.unknowns.number(index.label)
        if index == Index(N.n):
            return self.n
        return self.unknowns[Unknown(Kind.POSITION, at=frozenset({index}))]

    def delta(self, first: Index, second: Index) -> Ratio:
        pair = frozenset({first, second})
        numbered = all(isinstance(index.label, int) for index in pair)
        if first == second or numbered or NEW_POINT in pair or pair in self.apart:
            return self.unknowns.number(int(first == second))
        return self.unknowns[Unknown(Kind.DELTA, at=pair)]

    def covariance(self, first: Index, second: Index) -> Ratio:
        if first == second:
            return self.unknowns.number(0)
        return self.unknowns[Unknown(Kind.COVARIANCE, COVARIANCE.name, frozenset({first, second}))]

    def moved(self, poly: Poly, old: Index, new: Index) -> Poly:
        """The polynomial with one index for another."""
        unknowns = self.unknowns
        result = unknowns.ring.zero
        for factors, rest in unknowns.split(poly, unknowns.mentioning[old]).items():
            parts = (self._moved(unknown, old, new) ** power for unknown, power in factors)
            result += (unknowns.ratio(rest) * unknowns.product(parts)).top
        return result

    def _moved(self, unknown: Unknown, old: Index, new: Index) -> Ratio:
        if unknown.kind == Kind.POSITION:
            return self.position(new)
        if unknown.kind in (Kind.DELTA, Kind.COVARIANCE):
            (other,) = unknown.at - {old}
            return (self.delta if unknown.kind == Kind.DELTA else self.covariance)(other, new)
        if new in contents(unknown):
            raise Undecided("it has two indices inside one root, logarithm or divisor")
        return self.unknowns[renamed(unknown, old, new)]

    def on_diagonal(self, poly: Poly) -> Poly:
        """The polynomial with each δᵢⱼ f(j) written as δᵢⱼ f(i)."""
        for slot, unknown in enumerate(list(self.unknowns.listed)):
            if unknown.kind == Kind.DELTA and poly.degree(slot) > 0:
                kept, dropped = sorted(unknown.at, key=repr)
                apart = poly.coeff_wrt(slot, 0)
                poly = apart + self.moved(poly - apart, dropped, kept) * poly.ring.gens[slot]
        return poly

    def summed(self, value: Ratio, index: Index) -> Ratio:
        unknowns = self.unknowns
        top, bottom = value.top, Counter[Poly]()
        for divisor in value.bottom.elements():
            if not slots_in(divisor) & unknowns.mentioning[index]:
                bottom[divisor] += 1
                continue
            for factor in Counter(unknowns.factored(unknowns.ratio(divisor))[1]).elements():
                if not slots_in(factor) & unknowns.mentioning[index]:
                    bottom[factor] += 1
                    continue
                # What does not divide out is a sequence of its own, 1/factor.
                whole, rest = top.div(factor)
                inverse = Unknown(Kind.INVERSE, inside=unknowns.terms(factor))
                top = whole + rest * unknowns[inverse].top
        groups = unknowns.split(top, unknowns.mentioning[index]).items()
        total = unknowns.total(
            unknowns.ratio(rest) * self._sum(part, index) for part, rest in groups
        )
        return unknowns.ratio(total.top, total.bottom + bottom)

    def _sum(self, factors: Product, index: Index) -> Ratio:
        """The sum over `index` of a product of unknowns that all depend on it."""
        unknowns = self.unknowns
        kinds = [unknown.kind for unknown, power in factors for _ in range(power)]
        if not kinds:
            return self.n
        if kinds == [Kind.DEVIATION]:
            return unknowns.number(0)
        if set(kinds) == {Kind.POSITION} and len(kinds) <= MAX_POWER_OF_INDEX:
            terms = _sum_of_powers(len(kinds)).terms()
            return unknowns.total(unknowns.number(c.p, c.q) * self.n**k for (k,), c in terms)
        ordered = sorted((unknown for unknown, _ in factors), key=unknowns.slot)
        for unknown in ordered:
            if unknown.kind == Kind.DELTA:
                (other,) = unknown.at - {index}
                return unknowns.ratio(self.moved(unknowns.monomial(factors), index, other))
        for zero in self._vanishing_at(index, ordered):  # take away a multiple, to lower a power
            terms = unknowns.split(zero, unknowns.mentioning[index])
            leading = max(terms, key=self._height)
            quotient, rest = unknowns.monomial(factors).div(unknowns.monomial(leading))
            if leading and not rest and self.signs.nonzero(terms[leading]):
                multiple = unknowns.ratio(quotient * zero) * unknowns.ratio(terms[leading]) ** -1
                return self.summed(unknowns.ratio(unknowns.monomial(factors)) - multiple, index)
        swapped = self._in_other_order(factors, index)
        return unknowns[swapped if swapped in unknowns.slots else sum_of(factors, index)]

    def _in_other_order(self, factors: Product, index: Index) -> Unknown | None:
        """Σᵢ fᵢ Σⱼ gⱼ cᵢⱼ as Σⱼ gⱼ Σᵢ fᵢ cᵢⱼ, so that both can be one unknown."""
        sums = {unknown: power for unknown, power in factors if unknown.kind == Kind.SUM}
        if list(sums.values()) != [1]:
            return None
        (inner_sum,) = sums
        with self.opened() as other:
            inner = summand(inner_sum, other)
        joint = frozenset(factor for factor in inner if index in contents(factor))
        new_inner_sum = sum_of(factors - {(inner_sum, 1)} | joint, index)
        return sum_of(inner - joint | {(new_inner_sum, 1)}, other)

    def _vanishing_at(self, index: Index, present: list[Unknown]) -> Iterator[Poly]:
        for unknown in present:
            if unknown.kind == Kind.INVERSE:
                yield self.unknowns[unknown].top * self.unknowns.poly(unknown.inside) - 1
        for poly in self.vanishing:
            yield self.moved(poly, ANY_POINT, index)

    def _height(self, factors: Product) -> tuple[int, list[tuple[Kind, bool, str]]]:
        """Higher terms are rewritten by lower ones, and other sequences by x."""
        ranks = [(u.kind, u.name != "x", u.name) for u, power in factors for _ in range(power)]
        return len(ranks), sorted(ranks, reverse=True)
