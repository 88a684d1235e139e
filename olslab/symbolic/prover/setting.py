"""Proves or refutes claims and equation steps, for every n at once."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import islice
from typing import Any

import sympy
from sympy import Basic, Expr, Indexed, S, Sum

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import Undecided, Unreadable
from olslab.symbolic.printing import listed
from olslab.symbolic.prover.counterexamples import Witness, WitnessSearch
from olslab.symbolic.prover.expectations import WithExpectations
from olslab.symbolic.prover.givens import MODEL, SPREAD, TRUE_LINE, Comparison, Givens, errors_in
from olslab.symbolic.prover.implication import Facts
from olslab.symbolic.prover.interpreter import COVARIANCE, ERROR_SIZE, VARIANCE, Budget, Impossible
from olslab.symbolic.prover.matrices import names_in
from olslab.symbolic.prover.polynomials import OutOfUnknowns
from olslab.symbolic.prover.products import factors_of_any_sign, not_covered
from olslab.symbolic.prover.proofs import Proof
from olslab.symbolic.prover.unknowns import contents
from olslab.symbolic.prover.verdict import Verdict
from olslab.symbolic.statements import Statement
from olslab.symbolic.syntax import expression, statement

STANDING = [SPREAD, Comparison(N.SSE, S.Zero, "≥")]
EXAMPLE_STEPS = 25_000  # for data sets that meet the givens, sought even where no witness is
EXAMPLES = 8  # on which an inequality's moves are tried out
RING_SIZES = (16, 40, 100)  # a proof starts again in the next when it runs out of unknowns
NO_SUCH_ERRORS = "no errors were found that have the given variances and covariances"
Claims = Sequence[Comparison]


@dataclass(frozen=True, eq=False)
class Setting:
    """What is given and assumed, and how much work a verdict may take."""

    givens: Givens
    assuming: frozenset[N.Assumption]
    proof_steps: int = 60_000
    search_steps: int = 25_000  # 0 where only a proof is of interest

    @classmethod
    def of(
        cls, given: Iterable[Any] = (), assuming: Collection[N.Assumption] = N.ALL_ASSUMPTIONS
    ) -> "Setting":
        """The setting with these givens. Raises ValueError if they cannot hold."""
        parts = [given] if isinstance(given, str | Basic | Statement) else given
        return cls._of(Statement.together(map(_read, parts)), frozenset(assuming))

    @classmethod
    @lru_cache(maxsize=128)
    def _of(cls, given: Statement, assuming: frozenset[N.Assumption]) -> "Setting":
        try:
            givens = Givens.of(given)
        except Undecided as why:
            raise ValueError(f"A given cannot be used: {why}.") from None
        kept = {assumption for assumption in assuming if MODEL[assumption] not in givens.model}
        bare = cls(replace(givens, facts=()), frozenset(kept))
        facts = [fact for fact in givens.facts if not bare._restates(fact)]
        kept -= {assumption for fact in facts for assumption in bare._replaced_by(fact)}
        setting = cls(bare.givens.also(facts), frozenset(kept))
        if why_not := setting._beyond_products(given.sides):
            raise ValueError(f"A given cannot be used: {why_not}.")
        if COVARIANCE in givens.model:  # not every table of numbers can be the covariances
            setting = setting._with([Comparison(N.Var(N.total(N.eps[N.i])), S.Zero, "≥")])
        checked = setting._with(givens.covariance_bounds(kept))
        trivial = not (checked.givens.facts or givens.constants)
        cause = "" if trivial or checked._search(EXAMPLE_STEPS).meets([]) else checked._conflict()
        if cause:
            raise ValueError(f"What is given cannot hold: {cause}.")
        return setting

    @property
    def has_usual_errors(self) -> bool:
        """Whether all the course's assumptions about the errors hold."""
        return self.assuming == set(N.ALL_ASSUMPTIONS) and not self.givens.model

    def also(self, zero: Sequence[Expr] = (), nonzero: Sequence[Expr] = ()) -> "Setting":
        """This setting with more that is known to be zero or nonzero."""
        return self._with([*map(Comparison, zero), *(Comparison(e, S.Zero, "≠") for e in nonzero)])

    def for_proofs(self) -> "Setting":
        """This setting where only a proof is of interest, so that no witness is sought."""
        return replace(self, search_steps=0)

    @lru_cache(maxsize=1024)  # noqa: B019, since a class of students writes the same lines
    def follows(self, old: Statement, new: Statement) -> Verdict:
        """Whether a line equals the one before or, for equations, says the same."""
        if old.is_equation and new.is_equation:
            return self.step(old, new)
        if old.is_expression and new.is_expression:
            return self.identity(old.left, new.left)
        raise Unreadable("The lines must be all expressions or all equations.")

    def proves(self, claim: Statement) -> bool:
        """Whether there is a proof. No witness is sought, and its conditions are not checked."""
        try:
            return bool(self._attempt(partial(self._prove_line, claim)))
        except Undecided:
            return False

    def identity(self, left: Expr, right: Expr) -> Verdict:
        """Whether two expressions are equal."""
        return self.holds(Statement.of(left, right))

    def holds(self, claim: Statement) -> Verdict:
        """Whether an equation or an inequality is true of all data that meet the givens."""
        try:
            claims = self.givens.claims(claim)
        except Undecided as why:
            return Verdict("undecided", claim, reason=str(why))
        verdict = self._proved(claims, lambda proof: proof.claims(claims))
        if verdict:
            return replace(verdict, claim=claim)
        witness = self._search().find(claims)
        for each in claims:  # steer the search to where an inequality fails
            if not witness and each.relation != "=" and not each.indices:
                witness = self._with([each.opposite()])._search().find([each])
        if witness:
            return Verdict("refuted", claim, witness=witness)
        terms = [self.givens.term_by_term(each) or each for each in claims]
        if terms != claims:
            verdict = self._proved(terms, lambda proof: proof.claims(terms)) or verdict
        return replace(verdict, claim=claim)

    def step(self, old: Statement, new: Statement) -> Verdict:
        """Whether each system of equations implies the other, wherever the old one is defined."""
        return self._step(old, new, both_ways=True)

    def implies(self, old: Statement, new: Statement) -> Verdict:
        """Whether the new equations hold wherever the old ones do."""
        return self._step(old, new, both_ways=False)

    def _step(self, old: Statement, new: Statement, both_ways: bool) -> Verdict:
        if any(chain.relation != "=" for chain in (*old.chains, *new.chains)):
            raise Unreadable("A step goes from equations to equations.")
        claim = Statement.of(new.left, S.Zero) if new.is_expression else new
        try:
            before, after = self.givens.claims(old), self.givens.claims(new)
        except Undecided as why:
            return Verdict("undecided", claim, reason=str(why))
        old_rows, new_rows = _with_row_sums(old, before), _with_row_sums(new, after)
        verdict = self._proved([*before, *after], lambda p: p.step(old_rows, new_rows, both_ways))
        if verdict:
            return replace(verdict, claim=claim)
        if verdict.weaker:
            witness = self._against(before, after, undefined=False)
        else:
            witness = self._against(after, before, undefined=True)
            if not witness and verdict.conditions:  # try where a doubtful divisor is 0
                search = self.also(verdict.conditions[:1])._with(before)._search()
                witness = search.find(after, undefined=True)
        if witness:
            return Verdict("refuted", claim, witness=witness, weaker=verdict.weaker)
        return Verdict("undecided", claim, reason=verdict.reason)

    def _against(self, claims: Claims, true: Claims, undefined: bool) -> Witness | None:
        """A witness against the claims among the data of which some equations are true."""
        witness = self._with(true)._search().find(claims, undefined)
        if witness or not self.search_steps or self._random([*claims, *true]):
            return witness
        with suppress(Undecided):
            givens = self._attempt(lambda proof: proof.easier(self.givens, true))
            return replace(self, givens=givens)._search().find(claims, undefined)
        return None

    def _random(self, claims: Claims) -> bool:
        """Whether these or the givens hold an expected value."""
        lines = [each.difference for each in (*claims, *self.givens.facts)]
        return any(line.has(*N.MOMENTS) for line in (*lines, *self.givens.definitions.values()))

    def _with(self, facts: Iterable[Comparison]) -> "Setting":
        return replace(self, givens=self.givens.also(facts))

    def _only(self, facts: tuple[Comparison, ...]) -> "Setting":
        return replace(self, givens=replace(self.givens, facts=facts))

    def _read_givens(self) -> None:
        """Begin a proof and go no further. That raises `Impossible` if the givens plainly clash."""
        self._attempt(lambda proof: None)

    def _search(self, steps: int | None = None) -> WitnessSearch:
        return WitnessSearch(
            self.givens, self.assuming, self.search_steps if steps is None else steps
        )

    def _attempt(self, attempt: Callable[[Proof], Any]) -> Any:
        budget, meanings = Budget(self.proof_steps), self.givens.meanings(self.assuming)

        @cache
        def examples() -> list[Any]:
            return list(islice(self._search(EXAMPLE_STEPS).examples(varied=True), EXAMPLES))

        for size in RING_SIZES:
            with suppress(OutOfUnknowns):
                form = WithExpectations(self.givens, meanings, size, budget)
                return attempt(Proof(Facts(form, self.givens, Budget(self.proof_steps)), examples))
        raise Undecided("it has too many different sums")

    def _proved(self, claims: Claims, attempt: Callable[[Proof], Verdict]) -> Verdict:
        """Try a proof, and make sure that its conditions can hold."""
        written = [side for claim in claims for side in (claim.source or claim).ordered]
        if why_not := self._beyond_products(written):
            return Verdict("undecided", reason=why_not)
        try:
            verdict = self._attempt(attempt)
        except Undecided as why:
            return Verdict("undecided", reason=str(why))
        if verdict and verdict.conditions and (doubt := self._doubt(claims, verdict)):
            return Verdict("undecided", reason=doubt)
        if not verdict or not self._random(claims):
            return verdict
        if self._may_be_empty(claims):
            return Verdict("undecided", reason=NO_SUCH_ERRORS)
        if len(verdict.forms) == len(claims):  # what is shown must hold without them too
            attempt = partial(self._prove_line, Statement.together(verdict.forms))
        return replace(verdict, find_assumptions=cache(partial(self._needed_by, attempt)))

    def _may_be_empty(self, claims: Claims) -> bool:
        """Whether an inequality may have been proved from covariances that no errors can have."""
        is_modelled = self.givens.model.keys() & {VARIANCE, COVARIANCE}
        has_inequality = any(claim.relation != "=" for claim in claims)
        return (
            bool(is_modelled) and has_inequality and not self._search(EXAMPLE_STEPS).meets(claims)
        )

    def _beyond_products(self, sides: Iterable[Expr]) -> str:
        """Why the products among these cannot be taken by their logarithms. Empty if they can."""
        for factor in factors_of_any_sign(sides):
            if not self.proves(Statement.of(factor, S.Zero, relation=">")):
                return not_covered(factor)
        return ""

    def _prove_line(self, line: Statement, proof: Proof) -> Verdict:
        return proof.claims(self.givens.claims(line))

    def _needed_by(self, attempt: Callable[[Proof], Verdict]) -> frozenset[N.Assumption]:
        """The assumptions that a proof cannot do without. It is tried again without each."""
        needed = self.assuming
        for assumption in [each for each in N.ALL_ASSUMPTIONS if each in needed]:
            with suppress(Undecided):
                if replace(self, assuming=needed - {assumption})._attempt(attempt):
                    needed -= {assumption}
        return needed

    def _doubt(self, claims: Claims, verdict: Verdict) -> str:
        """Why the conditions of a proof may never hold. Empty if some data set meets them."""
        conditions = [Comparison.of(condition) for condition in verdict.conditions]
        # The search is steered to meet them; but a condition with an index may be about one point.
        plain = [condition for condition in conditions if not condition.indices]
        for steering in (plain, conditions):
            if self._with(steering)._search(EXAMPLE_STEPS).meets(claims):
                return ""
        needs = f"it is defined only if {listed(conditions)}"
        if self._with(conditions)._conflict():
            return f"{needs}, which cannot hold"
        # Divisors that the algebra leaves free pass where the givens allow no search at all.
        divisors = all(condition.relation == "≠" for condition in conditions)
        if divisors and not self._search(EXAMPLE_STEPS).meets([]):
            return ""
        return f"{needs}, and no data set was found for which that holds"

    def _conflict(self) -> str:
        """Which of the facts can be shown false, from those before it or from all the others."""
        facts = self.givens.facts
        try:
            self._only(())._read_givens()
        except Undecided as why:
            return str(why) if isinstance(why, Impossible) else ""
        trials = [(fact, facts[:k]) for k, fact in enumerate(facts)]
        trials += [(fact, facts[:k] + facts[k + 1 :]) for k, fact in enumerate(facts[:-1])]
        with suppress(Undecided):
            needed = map(Comparison.of, self._attempt(Proof.conditions))
            trials += [(fact, facts) for fact in (*needed, *STANDING)]
        for fact, others in trials:
            if self._only(others)._rules_out(fact):
                more = others or self.givens.model or self.givens.definitions != N.DEFINITIONS
                rest = "the rest of what is given" if more else "n ≥ 2, Sxx > 0 and σ > 0"
                where = " at every point" if fact.indices else ""
                return f"no real numbers meet {fact}{where} together with {rest}"
        return ""

    def _rules_out(self, fact: Comparison) -> bool:
        both = self._with([fact])
        try:
            both._read_givens()
            return not both.givens.sizes or self._attempt(lambda p: p.holds(fact.opposite()))
        except Undecided as why:
            return isinstance(why, Impossible)

    def _restates(self, fact: Comparison) -> bool:
        """Whether a given about y or a defined sequence says only what is true anyway."""
        if fact.relation != "=" and any(map(errors_in, fact.difference.atoms(*N.MOMENTS))):
            return False  # Var(εᵢ) ≤ σ² is true of the usual errors, but allows others
        name = fact.left.base if isinstance(fact.left, Indexed) and fact.indices else None
        about_y = {N.y, N.E} & set(names_in(fact.difference, self.givens.definitions))
        if name in N.DEFINITIONS or N.E in about_y or (about_y and fact.relation == "="):
            with suppress(Undecided):
                if self._attempt(lambda proof: proof.holds(fact)):
                    return True
        if name in N.DEFINITIONS and fact.relation == "=" and trees.free_indices(fact.right):
            raise ValueError(f"{name}_i already has a meaning. Choose another name, such as d_i.")
        return False

    def _replaced_by(self, fact: Comparison) -> set[N.Assumption]:
        """The assumptions that a given concerns. One about a sum with own weights concerns none."""
        replaced = set()
        ours = {N.n, N.y, N.y0, N.x0, N.E, N.sigma, N.x, *TRUE_LINE.free_symbols, *N.DEFINITIONS}
        for moment in fact.difference.atoms(*N.MOMENTS):
            names = names_in(moment, self.givens.definitions)
            is_of_a_point = moment.has(Indexed) and not moment.has(Sum)
            if len({error.indices for error in errors_in(moment)}) == 2:
                replaced.add(N.UNCORRELATED)
            elif is_of_a_point or all(name in ours or name.is_integer for name in names):
                with suppress(Undecided):
                    held = replace(self, assuming=frozenset())._names_in_value(moment)
                    parts = {N.EQUAL_VARIANCE: ERROR_SIZE, N.UNCORRELATED: COVARIANCE}
                    second = {each for each, part in parts.items() if part.name in held}
                    replaced |= second or {N.MEAN_ZERO}
        return replaced

    def _names_in_value(self, expr: Expr) -> frozenset[Any]:
        return self._attempt(lambda p: contents(p.facts.unknowns.terms(p.facts.form.of(expr).top)))


def _read(given: Any) -> Statement:
    if isinstance(given, sympy.Rel):
        relation = Comparison.of(given).relation
        return Statement.of(*map(expression, given.args), relation=relation)
    return statement(given)


def _with_row_sums(line: Statement, equations: Claims) -> list[Comparison]:
    """An equation of vectors holds in every row, so its sums with 1 and with x vanish too."""
    rows = [] if trees.free_indices(sympy.Tuple(*line.sides)) else equations
    return [*equations, *(total for row in rows if len(row.indices) == 1 for total in row.summed())]
