"""Proves or refutes identities and equation steps, for every n at once."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sympy import Expr

from olslab.symbolic import notation as N
from olslab.symbolic.errors import Undecided, Unreadable
from olslab.symbolic.facts import Facts
from olslab.symbolic.givens import Givens, Pairs, differences, system
from olslab.symbolic.moments import WithExpectations
from olslab.symbolic.printing import shown
from olslab.symbolic.ratios import OutOfUnknowns
from olslab.symbolic.reading import Line
from olslab.symbolic.verdict import Verdict
from olslab.symbolic.walking import Budget
from olslab.symbolic.witness import Search

NO_ANSWER = "the prover found neither a proof nor a counterexample"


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


@dataclass(frozen=True)
class Setting:
    """What is given and assumed, and how much work a verdict may take."""

    givens: Givens
    assuming: frozenset[N.Assumption]
    proof_steps: int = 40_000
    search_steps: int = 25_000  # 0 where only a proof is of interest

    @classmethod
    def of(
        cls, given: Iterable[Any] = (), assuming: Collection[N.Assumption] = N.ALL_ASSUMPTIONS
    ) -> "Setting":
        return cls(Givens.of(given), frozenset(assuming))

    def also(self, zero: Sequence[Expr] = (), nonzero: Sequence[Expr] = ()) -> "Setting":
        """This setting with more that is known to be zero or nonzero."""
        old = self.givens
        return replace(
            self, givens=Givens(old.definitions, (*old.zero, *zero), (*old.nonzero, *nonzero))
        )

    def identity(self, left: Expr, right: Expr) -> Verdict:
        """Whether two expressions are equal."""
        pairs: Pairs = []
        try:
            pairs = self.givens.pairs([(left, right)])
            verdict = self._least_assumed(pairs, lambda facts: _equal(facts, pairs))
        except Undecided as why:
            verdict = Verdict("undecided", reason=str(why))
        if pairs and not verdict and (witness := self._search().find(pairs)):
            verdict = Verdict("refuted", witness=witness)
        return replace(verdict, claim=(left, right))

    def step(self, old: Sequence[Line], new: Sequence[Line]) -> Verdict:
        """Whether each system of equations implies the other, wherever the old one is defined."""
        try:
            before, after = self.givens.pairs(old), self.givens.pairs(new)
        except Undecided as why:
            return Verdict("undecided", reason=str(why))
        try:
            verdict = self._least_assumed(
                [*before, *after], lambda facts: _equivalent(facts, before, after)
            )
        except Undecided as why:
            verdict = Verdict("undecided", reason=str(why))
        if not verdict:
            verdict = self._refuted(before, after, verdict)
        return replace(verdict, claim=new[0] if len(new) == 1 else ())

    def _search(self, *zero: Expr) -> Search:
        return Search(self.also(zero).givens, self.assuming, self.search_steps)

    def _least_assumed(self, pairs: Pairs, attempt: Callable[[Facts], Verdict]) -> Verdict:
        """Try a proof; if it is about expected values, see which assumptions it can do without."""
        needed = self.assuming
        verdict = self._attempt(attempt, needed)
        sides = [*self.givens.zero, *(side for pair in pairs for side in pair)]
        if not verdict or not any(side.has(*N.MOMENTS) for side in sides):
            return verdict
        for assumption in N.ALL_ASSUMPTIONS:
            with suppress(Undecided):
                if assumption in needed and self._attempt(attempt, needed - {assumption}):
                    needed -= {assumption}
        return replace(verdict, assumptions=needed)

    def _attempt(
        self, attempt: Callable[[Facts], Verdict], assuming: frozenset[N.Assumption]
    ) -> Verdict:
        budget = Budget(self.proof_steps)
        for size in (16, 40, 100):
            with suppress(OutOfUnknowns):
                form = WithExpectations(self.givens.definitions, size, budget, assuming)
                return attempt(Facts(form, self.givens, Budget(self.proof_steps)))
        raise Undecided("it has too many different sums")

    def _refuted(self, old: Pairs, new: Pairs, attempt: Verdict) -> Verdict:
        """Seek a witness against a step, in the direction that `_equivalent` left open."""
        if attempt.weaker:
            witness = self._search(*differences(new)).find(old)
        else:
            witness = self._search(*differences(old)).find(new, undefined=True)
            if not witness and attempt.conditions:  # try where a doubtful divisor is 0
                search = self._search(attempt.conditions[0], *differences(old))
                witness = search.find(new, undefined=True)
        if witness:
            return Verdict("refuted", witness=witness, weaker=attempt.weaker)
        return Verdict("undecided", reason=attempt.reason)


def _equal(facts: Facts, pairs: Pairs) -> Verdict:
    if not all(map(facts.imply, facts.numerators(differences(pairs)))):
        return Verdict("undecided", reason=NO_ANSWER)
    return Verdict("proved", conditions=facts.conditions())


def _equivalent(facts: Facts, old: Pairs, new: Pairs) -> Verdict:
    """A proof, or how far one got: the divisors in doubt, or that only one direction holds."""
    before = facts.numerators(differences(old))
    conditions = facts.conditions()
    facts.nonzero += facts.form.divisors
    standing = facts.conditions()
    after = facts.numerators(differences(new))
    doubtful = facts.doubtful(before)
    facts.nonzero += [] if doubtful else facts.form.divisors
    if doubtful or facts.conditions() != standing or not all(facts.imply(p, before) for p in after):
        return Verdict("undecided", conditions=tuple(doubtful), reason=NO_ANSWER)
    if not all(facts.imply(poly, after) for poly in before):
        return Verdict("undecided", weaker=True, reason=NO_ANSWER)
    return Verdict("proved", conditions=conditions)
