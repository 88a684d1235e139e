"""The search for a counterexample: a tiny data set on which two sides differ."""

import math
import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, product
from typing import Any, NamedTuple

from sympy import Expr, Rational
from sympy.core.assumptions import check_assumptions

from olslab.symbolic import notation as N
from olslab.symbolic.errors import Undecided
from olslab.symbolic.prover.exact_values import (
    Datum,
    DividesByZero,
    Evaluator,
    Sample,
    Unusable,
    compared,
    exact_root,
)
from olslab.symbolic.prover.givens import Comparison, Givens
from olslab.symbolic.prover.interpreter import COVARIANCE, ERROR_MEAN, VARIANCE, Budget, Scope
from olslab.symbolic.statements import Relation

# Smallest first. Some false lines hold up to n = 3; a second round looks for rarer cases.
SIZES = [2] * 6 + [3] * 6 + [4] * 3 + [5, 5, 6, 7] + [2, 3, 2, 3, 4] * 10 + [8, 9, 12]
FRIENDLY, SIMPLEST = 3, 9  # how many of those have no negative numbers, and are too simple to vary
GENTLY = 0.6  # how often a given is met by changing something other than x
MAX_POINTS, MAX_DENOMINATOR = 100, 100_000
MARGINS = [Fraction(1), Fraction(1, 2), Fraction(1, 10), Fraction(0)]  # to meet an inequality by
PRINTED = {"b0": "b₀", "b1": "b₁", "beta0": "β₀", "beta1": "β₁", "x0": "x₀", "y0": "y₀"}
PRINTED |= {"b2": "b₂", "sigma": "σ", "mu": "μ", "lam": "λ", "rho": "ρ"}


@dataclass(frozen=True)
class Witness:
    """A data set, and the two sides' values on it.

    A value is a `Fraction`, a float if it is irrational, or None if it divides by zero.
    """

    n: int
    values: Mapping[str, Fraction | tuple[Fraction, ...]]
    left: Fraction | float | None
    right: Fraction | float | None
    errors: str = ""

    def __str__(self) -> str:
        parts = [f"n = {self.n}"]
        for key, value in self.values.items():
            shown = (
                f"({', '.join(map(amount, value))})" if isinstance(value, tuple) else amount(value)
            )
            parts.append(f"{PRINTED.get(key, key)} = {shown}")
        return ", ".join(parts) + self.errors


def amount(value: Fraction | float | None) -> str:
    """One side's value, in words where it has none."""
    if value is None:
        return "undefined (a division by 0)"
    return str(value) if isinstance(value, Fraction) else f"about {value:.6g}"


class Target(NamedTuple):
    """An expression that is to take a value, by a change in one of the numbers that it uses."""

    expr: Expr
    scope: Scope
    value: Fraction
    exactly: bool
    key: Datum
    uses: Collection[Datum]


class WitnessSearch:
    """Looks among the data sets of which the givens are true."""

    def __init__(self, givens: Givens, assuming: Collection[N.Assumption], steps: int) -> None:
        self.givens, self.assuming, self.meanings = givens, assuming, givens.meanings(assuming)
        self.budget, self.chance = Budget(steps), random.Random(0)

    def find(self, claims: Sequence[Comparison], undefined: bool = False) -> Witness | None:
        """A witness that some claim is false or, with `undefined`, that it divides by zero."""
        for on in self.examples():
            with suppress(Unusable, Undecided):
                for claim in claims:
                    left, right = _value(on, claim.left), _value(on, claim.right)
                    if left is None or right is None:
                        fails = undefined
                    else:
                        fails = _truth(left, right, claim.relation) is False
                    if fails and _admissible(on) and self.errors_keep_the_bounds(on):
                        return self.witness(on, left, right)
        return None

    def meets(self, claims: Sequence[Comparison]) -> bool:
        """Whether a data set is found on which the givens hold and the claims have values."""
        for on in self.examples():
            with suppress(Unusable, Undecided):
                for claim in claims:
                    on.of(claim.difference, {})
                if _admissible(on):
                    return True
        return False

    def examples(self, varied: bool = False) -> Iterator[Evaluator]:
        """Data sets that meet the givens, until the budget is spent: the simplest, or `varied`."""
        allowed = [size for size in self.givens.sizes if size <= MAX_POINTS]
        if not allowed:
            return
        with suppress(Undecided):
            for attempt, rank in enumerate(SIZES):
                if varied and attempt < SIMPLEST:
                    continue
                size = allowed[min(rank - 2, len(allowed) - 1)]
                with suppress(Unusable):
                    sample = Sample(size, {}, _drawing(size, attempt, self.chance))
                    for solved in self.solved(self.targets(sample), sample):
                        on = Evaluator(self.meanings, self.budget, solved)
                        with suppress(Unusable):
                            if self.givens_hold(on):
                                yield on
                self.budget.spend()

    def givens_hold(self, on: Evaluator) -> bool:
        for name in self.givens.constants:
            on.of(name, {})
        return _all_hold(self.givens.facts, on) and _admissible(on)

    def errors_keep_the_bounds(self, on: Evaluator) -> bool:
        """Whether a given such as yᵢ > 0 holds in every outcome of the witness's coin tosses."""
        bounds = self.givens.bounds_on_y
        if not (bounds and on.tossed):
            return True
        return all(_all_hold(bounds, outcome) for _, outcome in on.outcomes(max(on.tossed)))

    def targets(self, sample: Sample) -> list[Target]:
        """How to bend a random data set until it meets the givens, one number for each."""
        targets: list[Target] = []
        for fact, scope in _cases(self.givens.facts, sample.n):
            trial = Evaluator(self.meanings, self.budget, sample)
            left, right = trial.of(fact.left, scope), trial.of(fact.right, scope)
            if fact.relation != "=" and _truth(left, right, fact.relation):
                continue
            taken = {target.key for target in targets}
            taken |= {key for key, name in trial.used.items() if name.is_integer}
            keys = [key for key in trial.used if key not in taken]
            # A reader follows more easily if b₁ comes out as a fraction than if x does.
            gentle = [key for key in keys if not key.at] or [key for key in keys if key.name != "x"]
            if keys:
                key = self.chance.choice(
                    gentle if gentle and self.chance.random() < GENTLY else keys
                )
                exactly = fact.relation == "="
                value = Fraction(0) if exactly else self.chance.choice(MARGINS)
                targets.append(Target(fact.difference, scope, value, exactly, key, trial.used))
        return targets

    def solved(self, targets: list[Target], sample: Sample) -> Iterator[Sample]:
        """The sample bent to meet the last target, with the earlier ones met again at each try."""
        if not targets:
            yield sample
            return
        *earlier, last = targets
        if earlier and not any(last.key in target.uses for target in earlier):
            for point in self.solved(earlier, sample):
                yield from self.solved([last], point)
            return

        def moved(step: Fraction | int) -> Iterator[Sample]:
            values = sample.values | {last.key: sample.values[last.key] + step}
            return self.solved(earlier, replace(sample, values=values))

        # Take the equation for a quadratic in its unknown. What comes of that is checked later.
        heights: list[Any] = []
        for step in range(3):
            for point in islice(moved(step), 1):
                height = Evaluator(self.meanings, self.budget, point).of(last.expr, last.scope)
                heights.append(height - last.value if isinstance(height, Fraction) else None)
            if heights == [0]:
                break
        for root in _roots(heights, or_vertex=not last.exactly):
            yield from moved(root)

    def witness(self, on: Evaluator, left: Any, right: Any) -> Witness:
        size, drawn = on.sample.n, on.sample.values
        values: dict[str, Any] = {}
        if N.x in self.givens.definitions:
            values["x"] = tuple(_plain(on.of(N.x[at], {})) for at in range(1, size + 1))
        for key in sorted(on.used, key=lambda key: (not key.at, key.name not in "xy", key)):
            # An entry that neither side looks at can be anything.
            last = max(size, *(other.at for other in on.used if other.name == key.name))
            entries = (drawn.get(Datum(key.name, at), Fraction(at)) for at in range(1, last + 1))
            label = f"{key.name}_i" if key.at and Datum(key.name) in on.used else key.name
            values[label.strip("()")] = tuple(entries) if key.at else drawn[key]
        values |= {name.name: _plain(on.of(name, {})) for name in self.givens.constants}
        errors = f", and errors {self.errors(on)}" if on.tossed else ""
        return Witness(size, values, _plain(left), _plain(right), errors)

    def errors(self, on: Evaluator) -> str:
        if self.givens.model.keys() & {VARIANCE, COVARIANCE}:
            rows = (", ".join(map(str, row)) for row in on.covariances(max(on.tossed)))
            return f"with the covariance matrix [{', '.join(f'[{row}]' for row in rows)}]"
        centre = "" if N.MEAN_ZERO in self.assuming else "μᵢ "
        centre = "E(εᵢ) " if ERROR_MEAN in self.givens.model else centre
        size = "σ" if N.EQUAL_VARIANCE in self.assuming else "sᵢ"
        apart = N.UNCORRELATED in self.assuming
        return f"{centre}± {size}, {'each by its own' if apart else 'all by one'} coin toss"


def _cases(facts: Sequence[Comparison], size: int) -> Iterator[tuple[Comparison, Scope]]:
    """A given with a free index is to hold at every index."""
    for fact in facts:
        for at in product(range(1, size + 1), repeat=len(fact.indices)):
            yield fact, dict(zip(fact.indices, at, strict=True))


def _all_hold(facts: Sequence[Comparison], on: Evaluator) -> bool:
    return all(
        _truth(on.of(fact.left, scope), on.of(fact.right, scope), fact.relation)
        for fact, scope in _cases(facts, on.sample.n)
    )


def _value(on: Evaluator, expr: Expr) -> Any:
    try:
        return on.of(expr, {})
    except DividesByZero:
        return None


def _truth(left: Any, right: Any, relation: Relation) -> bool | None:
    """Whether two values are so related, or None if they are too close to tell."""
    found = compared(left, right)
    return None if found is None else relation in {"<": "≠<≤", "=": "=≤≥", ">": "≠>≥"}[found]


def _admissible(on: Evaluator) -> bool:
    """Whether the x values differ, and every name that is declared positive is, for instance."""
    drawn = on.sample.values
    xs = {drawn.get(Datum("x", at), Fraction(at)) for at in range(1, on.sample.n + 1)}
    return len(xs) > 1 and all(
        check_assumptions(Rational(drawn[key]), **name.assumptions0)
        for key, name in on.used.items()
        if name.assumptions0 != N.x.assumptions0
    )


def _drawing(size: int, attempt: int, chance: random.Random) -> Callable[[Datum, Expr], Fraction]:
    """Small whole numbers, at first the friendliest."""
    if attempt < FRIENDLY:
        pool, places = range(4), range(1, size + 2)
    else:
        pool, places = range(-3, 5), range(-size, size + 2)
    xs = sorted(chance.sample(places, size))

    def draw(key: Datum, name: Expr) -> Fraction:
        if key.name == "x" and key.at:
            return Fraction(xs[key.at - 1])
        if name.is_integer:
            return Fraction(chance.randint(1, size))
        return Fraction(chance.randint(1, 3) if name.is_positive else chance.choice(pool))

    return draw


def _roots(heights: list[Any], or_vertex: bool) -> list[Fraction]:
    """The rational zeros of the parabola with these heights at 0, 1 and 2."""
    if not all(isinstance(height, Fraction) for height in heights):
        return []
    if len(heights) < 3:
        return [Fraction(0)] if heights == [0] else []
    c = heights[0]
    a = (heights[2] - 2 * heights[1] + c) / 2
    b = heights[1] - a - c
    if not a:
        return [-c / b] if b else []
    root = exact_root(b * b - 4 * a * c)
    if root is None:
        return [-b / (2 * a)] if or_vertex else []
    return [(-b + root) / (2 * a), (-b - root) / (2 * a)]


def _plain(value: Any) -> Fraction | float | None:
    if value is None or isinstance(value, Fraction):
        return value
    # Bounds that agree to 40 digits around a simple fraction, as those of r² do, stand for it.
    middle = float(value.mid)
    nearest = Fraction(middle if math.isfinite(middle) else 0).limit_denominator(MAX_DENOMINATOR)
    return middle if compared(value, nearest) else nearest
