"""Proves or refutes identities and equation steps, for every n at once."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import sympy
from sympy import Basic, Expr, Indexed, S

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import Undecided, Unreadable
from olslab.symbolic.moments import WithExpectations
from olslab.symbolic.printing import shown
from olslab.symbolic.ratios import OutOfUnknowns, Poly, contradictory, slots_in
from olslab.symbolic.reading import Line, read
from olslab.symbolic.scalars import paired_entries, scalar
from olslab.symbolic.verdict import Verdict
from olslab.symbolic.walking import Budget
from olslab.symbolic.witness import Search, Witness

NO_ANSWER = "the prover found neither a proof nor a counterexample"

Pairs = Sequence[tuple[Expr, Expr]]


def prove(
    lhs: Any,
    rhs: Any,
    *,
    given: Iterable[Any] = (),
    assuming: Collection[N.Assumption] = N.ALL_ASSUMPTIONS,
) -> Verdict:
    """Decide whether two expressions are equal for every n ≥ 2 and all data with Sxx > 0.

    Parameters
    ----------
    lhs, rhs
        SymPy expressions or typed text.
    given
        Equations that may be used, and `Ne(expr, 0)` for what may be divided by. An equation
        such as ``w_i = k_i + d_i`` defines the sequence on its left.
    assuming
        What may be assumed of the errors. The verdict lists what was needed.

    Examples
    --------
    >>> prove("sum(x_i - xbar)", 0).status
    'proved'
    >>> prove("sum(x_i^2)", "(sum(x_i))^2")
    sum(x_i^2) = (sum(x_i))^2
    ✗ Refuted. With n = 2, x = (2, 3), the left side is 13 and the right side is 25.
    """
    return Setting.of(given, assuming).identity(expression(lhs), expression(rhs))


def prove_step(
    old: Any,
    new: Any,
    *,
    given: Iterable[Any] = (),
    assuming: Collection[N.Assumption] = N.ALL_ASSUMPTIONS,
) -> Verdict:
    """Decide whether two equations, or two lists of equations, say exactly the same.

    An expression stands for "expression = 0". The other arguments are those of `prove`.

    Examples
    --------
    >>> prove_step("sum(y_i - b0 - b1 x_i) = 0", "b0 = ybar - b1 xbar").status
    'proved'
    >>> prove_step("ybar - b0 - b1 xbar = 0", "b1 = (ybar - b0)/xbar").status  # x̄ may be 0
    'refuted'
    """
    return Setting.of(given, assuming).step(system(old), system(new))


def expression(value: Any) -> Expr:
    sides = shown(value)
    if len(sides) != 1:
        raise Unreadable("An expression was expected here, without an = sign.")
    return sides[0]


def system(value: Any) -> list[Line]:
    """One equation or a list of them, each as its sides."""
    lines = map(shown, value if isinstance(value, list | tuple) else [value])
    return [sides if len(sides) > 1 else (*sides, S.Zero) for sides in lines]


def _pairs(lines: Iterable[Line]) -> Pairs:
    return [
        pair
        for sides in lines
        for left, right in pairwise(sides)
        for pair in paired_entries(left, right)
    ]


def _differences(pairs: Pairs) -> list[Expr]:
    return [trees.subtract(*pair) for pair in pairs]


@dataclass(frozen=True)
class Setting:
    """What is given: definitions, equations, nonzero quantities and assumptions on the errors."""

    definitions: dict[Expr, Expr]
    zero: tuple[Expr, ...]
    nonzero: tuple[Expr, ...]
    assuming: frozenset[N.Assumption]
    proof_steps: int = 40_000
    search_steps: int = 25_000  # 0 where only a proof is of interest

    @classmethod
    def of(
        cls, given: Iterable[Any] = (), assuming: Collection[N.Assumption] = N.ALL_ASSUMPTIONS
    ) -> "Setting":
        definitions, zero, nonzero = dict(N.DEFINITIONS), [], []
        for fact in [given] if isinstance(given, str | Basic) else given:
            if isinstance(fact, sympy.Ne):
                nonzero.append(scalar(trees.subtract(*read(fact.lhs), *read(fact.rhs))))
                continue
            (sides,) = system(fact)
            name = sides[0]
            if (
                isinstance(name, Indexed)
                and trees.free_indices(name)
                and name.base not in (N.x, N.y, *definitions)
            ):
                if any(meaning.has(name.base) for meaning in (sides[1], *definitions.values())):
                    raise ValueError(f"The definition of {name} must come before any use of it.")
                if trees.free_indices(sides[1]) - {N.i} or name.indices != (N.i,):
                    raise ValueError(f"Define {name.base} by its entry at i.")
                definitions[name.base] = scalar(sides[1])
            else:
                zero += _differences(_pairs([sides]))
        return cls(definitions, tuple(zero), tuple(nonzero), frozenset(assuming))

    def identity(self, left: Expr, right: Expr) -> Verdict:
        """Whether two expressions are equal."""
        pairs: Pairs = []
        try:
            pairs = self._checked([(left, right)])
            verdict = self._least_assumed(pairs, lambda form: self._equal(form, pairs))
        except Undecided as why:
            verdict = Verdict("undecided", reason=str(why))
        if pairs and not verdict and (witness := self._search().find(pairs)):
            verdict = Verdict("refuted", witness=witness)
        return replace(verdict, claim=(left, right))

    def step(self, old: Sequence[Line], new: Sequence[Line]) -> Verdict:
        """Whether each system of equations implies the other, wherever the old one is defined."""
        try:
            before, after = self._checked(old), self._checked(new)
        except Undecided as why:
            return Verdict("undecided", reason=str(why))
        try:
            verdict = self._least_assumed(
                [*before, *after], lambda form: self._equivalent(form, before, after)
            )
        except Undecided as why:
            verdict = Verdict("undecided", reason=str(why))
        if verdict.weaker:
            witness = self._search(*_differences(after)).find(before)
        elif not verdict:
            witness = self._where_new_fails(before, after, verdict.conditions)
        if not verdict:
            unsettled = Verdict("undecided", reason=verdict.reason)
            verdict = (
                Verdict("refuted", witness=witness, weaker=verdict.weaker) if witness else unsettled
            )
        return replace(verdict, claim=new[0] if len(new) == 1 else ())

    def _checked(self, lines: Sequence[Line]) -> Pairs:
        own = [meaning for name, meaning in self.definitions.items() if name not in N.DEFINITIONS]
        for derivative in {
            d for sides in lines for side in sides for d in side.atoms(sympy.Derivative)
        }:
            if any(meaning.has(N.b0, N.b1, *derivative.variables) for meaning in own):
                raise Undecided("a given definition holds the variable of a derivative")
        return _pairs(lines)

    def _search(self, *zero: Expr) -> Search:
        equations = [*self.zero, *zero]
        return Search(self.definitions, self.assuming, equations, self.nonzero, self.search_steps)

    def _least_assumed(
        self, pairs: Pairs, attempt: Callable[[WithExpectations], Verdict]
    ) -> Verdict:
        """Try a proof; if it is about expected values, see which assumptions it can do without."""
        needed = self.assuming
        verdict = self._attempt(attempt, needed)
        sides = [*self.zero, *(side for pair in pairs for side in pair)]
        if not verdict or not any(side.has(N.E, N.Var, N.Cov) for side in sides):
            return verdict
        for assumption in N.ALL_ASSUMPTIONS:
            with suppress(Undecided):
                if assumption in needed and self._attempt(attempt, needed - {assumption}):
                    needed -= {assumption}
        return replace(verdict, assumptions=needed)

    def _attempt(
        self, attempt: Callable[[WithExpectations], Verdict], assuming: frozenset[N.Assumption]
    ) -> Verdict:
        budget = Budget(self.proof_steps)
        for size in (16, 40, 100):
            with suppress(OutOfUnknowns):
                return attempt(WithExpectations(self.definitions, size, budget, assuming))
        raise Undecided("it has too many different sums")

    def _equal(self, form: WithExpectations, pairs: Pairs) -> Verdict:
        facts = _Facts(form, self)
        if not all(facts.imply(gap) for gap in _numerators(form, _differences(pairs))):
            return Verdict("undecided", reason=NO_ANSWER)
        return Verdict("proved", conditions=facts.conditions())

    def _equivalent(self, form: WithExpectations, old: Pairs, new: Pairs) -> Verdict:
        """A proof, or how far one got: the divisors in doubt, or that only one direction holds."""
        facts = _Facts(form, self)
        before = _numerators(form, _differences(old))
        conditions, standing, roots = facts.conditions(), set(form.divisors), set(form.radicands)
        facts.nonzero += form.divisors.values()
        after = _numerators(form, _differences(new))
        added = {expr: poly for expr, poly in form.divisors.items() if expr not in standing}
        doubtful = tuple(expr for expr, poly in added.items() if not facts.exclude([*before, poly]))
        if doubtful or form.radicands != roots or not all(facts.imply(p, before) for p in after):
            return Verdict("undecided", conditions=doubtful, reason=NO_ANSWER)
        facts.nonzero += added.values()
        if not all(facts.imply(poly, after) for poly in before):
            return Verdict("undecided", weaker=True, reason=NO_ANSWER)
        return Verdict("proved", conditions=conditions)

    def _where_new_fails(self, old: Pairs, new: Pairs, doubtful: Sequence[Expr]) -> Witness | None:
        """Data that meet the old equations but not the new; at last, where a divisor is 0."""
        for zero in ([], *([divisor] for divisor in doubtful[:1])):
            if witness := self._search(*zero, *_differences(old)).find(new, undefined=True):
                return witness
        return None


def _numerators(form: WithExpectations, exprs: Iterable[Expr]) -> list[Poly]:
    return [form.of(expr).top for expr in exprs]


class _Facts:
    """What is known to be zero and nonzero, as polynomials, and what follows from it."""

    def __init__(self, form: WithExpectations, setting: Setting) -> None:
        self.form, self.budget = form, Budget(setting.proof_steps)
        self.zero = _numerators(form, setting.zero)
        self.nonzero = _numerators(form, setting.nonzero) + list(form.divisors.values())

    def imply(self, poly: Poly, also: Sequence[Poly] = ()) -> bool:
        """Whether `poly` must vanish where the known zeros and `also` do."""
        return not poly or poly in also or (any([*self.zero, *also]) and self.exclude(also, [poly]))

    def exclude(self, zero: Sequence[Poly], nonzero: Sequence[Poly] = ()) -> bool:
        """Whether these further zeros and nonzeros contradict what is known."""
        form, unknowns = self.form, self.form.unknowns
        zero = [form.roots.essential(poly) for poly in (*self.zero, *zero)]
        nonzero = [form.roots.essential(poly) for poly in (*self.nonzero, *nonzero)]
        for slot, square in reversed(form.roots.squares.items()):
            if slot in slots_in(*zero, *nonzero):
                zero.append(unknowns.ring.gens[slot] ** 2 - square)
        slots = slots_in(*zero)
        nonzero += [
            unknowns.ring.gens[slot]
            for slot in sorted(slots)
            if unknowns.keys[slot] in form.roots.positive
        ]
        return contradictory(zero, nonzero, self.budget)

    def conditions(self) -> tuple[Basic, ...]:
        """What the lines seen so far need in order to be defined, beyond what is known."""
        form = self.form
        informed = self.zero or self.nonzero
        open_ = [
            expr for expr, poly in form.divisors.items() if not (informed and self.exclude([poly]))
        ]
        distinct = {form.divisors[expr]: expr for expr in open_}
        found = [sympy.Ne(expr, 0, evaluate=False) for expr in distinct.values()]
        found += [sympy.Ge(expr, 0, evaluate=False) for expr in sorted(form.radicands, key=str)]
        if form.largest_index > 2:
            found.append(sympy.Ge(N.n, form.largest_index, evaluate=False))
        return tuple(found)
