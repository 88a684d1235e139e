"""The value of an expression on one small data set, exactly."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from mpmath.ctx_iv import MPIntervalContext
from sympy import Expr, IndexedBase, Rational, Symbol, pi

from olslab.symbolic import notation as N
from olslab.symbolic.errors import Undecided
from olslab.symbolic.prover.interpreter import CENTRE, COVARIANCE, VARIANCE, Budget, Scope, Walker
from olslab.symbolic.trees import name_of

MAX_BITS, MAX_EXPONENT = 2000, 100
EXACT = (int, Fraction)
NEW_POINT = -(10**100)  # no sum reaches this index

# Irrational values are held between bounds, so two values count as different only if they are.
INTERVALS = MPIntervalContext()
INTERVALS.dps = 40


class Datum(NamedTuple):
    """One number of a data set."""

    name: str
    at: int = 0  # the index of an entry; 0 for a constant


class Unusable(Exception):
    """This data set shows nothing: an index is out of range, or a value cannot be told from 0."""


class DividesByZero(Unusable):
    """The expression has no value on this data set."""


class _Irrational(Exception):
    pass


@dataclass(frozen=True)
class Sample:
    """A data set of n points whose values are drawn when they are first asked for."""

    n: int
    values: dict[Datum, Fraction]
    draw: Callable[[Datum, Expr], Fraction]


class Evaluator(Walker):
    """Works in fractions or, where a root does not come out even, in intervals."""

    new_point = NEW_POINT

    def __init__(self, definitions: Mapping[Expr, Expr], budget: Budget, sample: Sample) -> None:
        super().__init__(definitions, budget)
        self.sample = sample
        self.exact = True
        self.fixed = self  # works out what is the same in every outcome
        self.errors: tuple[Fraction, ...] = ()  # less their means, in one outcome
        self.used: dict[Datum, Expr] = {}
        self.known_outcomes: dict[int, list[tuple[Fraction, Evaluator]]] = {}
        self.tossed: set[int] = set()  # the numbers of errors in its expected values

    def of(self, expr: Expr, scope: Scope) -> Any:
        try:
            return self.value(expr, scope)
        except _Irrational:
            return self.twin(exact=False, errors=()).value(expr, scope)

    def twin(self, exact: bool, errors: tuple[Fraction, ...]) -> "Evaluator":
        twin = Evaluator(self.definitions, self.budget, self.sample)
        twin.exact, twin.errors, twin.used, twin.tossed = exact, errors, self.used, self.tossed
        twin.fixed = self.fixed if exact == self.exact else twin
        return twin

    def exactly(self, expr: Expr, scope: Scope) -> Any:
        """The value as a fraction if it is one, even where this walk is in intervals."""
        return (self if self.exact else self.twin(True, self.errors)).of(expr, scope)

    def convert(self, value: Fraction | int) -> Any:
        if self.exact:
            return value if isinstance(value, Fraction) else Fraction(value)
        self.budget.spend(3)
        return _interval(value)

    def look_up(self, name: Expr, index: int) -> Fraction:
        key = Datum(name_of(name), index)
        if key not in self.sample.values:
            self.sample.values[key] = self.sample.draw(key, name)
        self.used[key] = name
        return self.sample.values[key]

    def number(self, number: Rational) -> Any:
        return self.convert(Fraction(number.p, number.q))

    def symbol(self, symbol: Symbol) -> Any:
        if symbol is pi:
            if self.exact:
                raise _Irrational
            return +INTERVALS.pi
        if self.errors and symbol == N.y0:
            return self.entry(N.y, self.new_point)
        return self.convert(self.sample.n if symbol == N.n else self.look_up(symbol, 0))

    def whole(self, expr: Expr, scope: Scope) -> int:
        value = self.exactly(expr, scope)
        if not isinstance(value, Fraction) or value.denominator != 1:
            raise Unusable
        return int(value)

    def index(self, expr: Expr, scope: Scope) -> int:
        if expr in scope:
            return scope[expr]
        free = expr.is_Symbol and expr.is_integer and expr != N.n
        index = int(self.look_up(expr, 0)) if free else self.whole(expr, scope)
        if not 1 <= index <= self.sample.n:
            raise Unusable
        return index

    def position(self, index: int) -> Any:
        if index == NEW_POINT:
            raise Unusable
        return self.convert(index)

    def entry(self, base: IndexedBase, index: int) -> Any:
        if not (1 <= index <= self.sample.n or index == NEW_POINT):
            raise Unusable
        place = self.sample.n + 1 if index == NEW_POINT else index
        if not (self.errors and base == N.y):
            return self.convert(self.look_up(base, place))
        if place > len(self.errors):
            raise Unusable
        self.tossed.add(len(self.errors))
        return self.fixed.at(CENTRE, index) + self.convert(self.errors[place - 1])

    def delta(self, first: int, second: int) -> Any:
        return self.convert(int(first == second))

    def sum(self, term: Callable[[int], Any], low: Expr, high: Expr, scope: Scope) -> Any:
        first, last = (1, self.sample.n)
        if (low, high) != (1, N.n) or N.n in scope:
            first, last = self.whole(low, scope), self.whole(high, scope)
        if last < first - 1:
            raise Unusable
        return sum(map(term, range(first, last + 1)), self.convert(0))

    def covariances(self, count: int) -> list[list[Fraction]]:
        """Those of the errors. If nothing is said of correlation, it is perfect."""
        on = self.twin(exact=True, errors=())
        places = [*range(1, self.sample.n + 1), NEW_POINT][:count]

        def covariance(p: int, q: int) -> Any:
            if p == q:
                return on.of(VARIANCE[N.i], {N.i: p})
            if COVARIANCE in self.definitions:
                return on.of(self.definitions[COVARIANCE], {N.i: p, N.j: q})
            return exact_root(covariance(p, p) * covariance(q, q))

        rows = [[covariance(p, q) for q in places] for p in places]
        rational = all(isinstance(entry, Fraction) for row in rows for entry in row)
        if not rational or rows != [list(column) for column in zip(*rows, strict=True)]:
            raise Unusable
        return rows

    def outcomes(self, count: int) -> list[tuple[Fraction, "Evaluator"]]:
        """Errors with those covariances and their chances: one coin for each step of LDLᵀ."""
        if count in self.known_outcomes:
            return self.known_outcomes[count]
        self.budget.spend(2**count)
        rows, outcomes = self.covariances(count), [(Fraction(1), (Fraction(0),) * count)]
        for k in range(count):
            row, variance = rows[k], rows[k][k]
            if variance < 0 or (not variance and any(row)):
                raise Unusable
            if variance:
                loads = [entry / variance for entry in row]
                rows = [_plus(old, row, -load) for old, load in zip(rows, loads, strict=True)]
                high = exact_root(variance) or Fraction(1)  # the coin is fair if it can be
                chance = variance / (variance + high**2)
                coin = [(chance, high), (1 - chance, -variance / high)]
                outcomes = [(p * q, _plus(u, loads, v)) for p, u in outcomes for q, v in coin]
        self.known_outcomes[count] = [(p, self.twin(self.exact, u)) for p, u in outcomes]
        return self.known_outcomes[count]

    def expectation(self, expr: Expr, scope: Scope) -> Any:
        outcomes = self.outcomes(self.sample.n + expr.has(N.y0, N.eps0))
        return sum(self.convert(chance) * on.value(expr, scope) for chance, on in outcomes)

    def power(self, base: Expr, exponent: Expr, scope: Scope) -> Any:
        value = self.value(base, scope)
        power: Any = exponent.p if exponent.is_Integer else self.exactly(exponent, scope)
        if not isinstance(power, EXACT) or power.denominator > 2:
            return self.applied("exp", self.value(exponent, scope) * self.applied("log", value))
        bits = max(abs(value.numerator), value.denominator).bit_length() if self.exact else 64
        if bits * abs(power.numerator) > MAX_BITS * power.denominator:
            raise Undecided("its numbers are too large")
        if power.denominator == 2:
            value = self.root(value)
        if power < 0 and compared(value, 0) in ("=", None):
            raise DividesByZero if self.exact else Unusable
        self.budget.spend(bits * abs(power.numerator) // 100)
        return value**power.numerator

    def root(self, value: Any) -> Any:
        if (value if self.exact else value.a) < 0:
            raise Unusable
        self.budget.spend(3)
        if not self.exact:
            return INTERVALS.sqrt(value)
        if (root := exact_root(value)) is None:
            raise _Irrational
        return root

    def function(self, name: str, argument: Expr, scope: Scope) -> Any:
        return self.applied(name, self.value(argument, scope))

    def applied(self, name: str, value: Any) -> Any:
        if name == "Abs":
            return abs(value)
        if self.exact:
            raise _Irrational
        if (name == "log" and value.a <= 0) or (name == "exp" and abs(value).b > MAX_EXPONENT):
            raise Unusable
        self.budget.spend(10)
        return getattr(INTERVALS, name)(value)


def _plus(first: Sequence[Fraction], second: Sequence[Fraction], times: Fraction) -> Any:
    return tuple(a + times * b if b else a for a, b in zip(first, second, strict=True))


def exact_root(square: Fraction) -> Fraction | None:
    """The square root, if it is a fraction."""
    root = Fraction(math.isqrt(max(square.numerator, 0)), math.isqrt(square.denominator))
    return root if root**2 == square else None


def compared(left: Any, right: Any) -> Literal["<", "=", ">"] | None:
    """How two values are certainly related, or None if their bounds are too close to tell."""
    if isinstance(left, EXACT) and isinstance(right, EXACT):
        if left == right:
            return "="
        return "<" if left < right else ">"
    gap = _interval(left) - _interval(right)
    if 0 in gap:
        return None
    return "<" if gap < 0 else ">"


def _interval(value: Any) -> Any:
    return _between_bounds(value) if isinstance(value, EXACT) else value


@lru_cache(maxsize=1024)
def _between_bounds(value: Fraction | int) -> Any:
    return INTERVALS.mpf(value.numerator) / value.denominator


def approximately(value: Any) -> float:
    return float(value if isinstance(value, Fraction) else value.mid)


def constant(expr: Expr) -> float:
    """The value of plain arithmetic such as 94/105 or sqrt(2); NaN if it is anything else."""
    if expr.free_symbols or expr.is_Matrix:
        return math.nan
    try:
        sample = Sample(2, {}, lambda *_: Fraction(0))
        return approximately(Evaluator({}, Budget(10_000), sample).of(expr, {}))
    except (Unusable, Undecided, OverflowError):
        return math.nan
