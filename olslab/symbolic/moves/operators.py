"""The rules for derivatives, expected values, variances and covariances."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations

from olslab.symbolic import notation as N
from olslab.symbolic.moves.algebra import collected, positive_first
from olslab.symbolic.moves.move import LIGHT, Move, Source, on_each
from olslab.symbolic.moves.terms import Atom, Exact, Poly, Term, call
from olslab.symbolic.moves.translation import term_of
from olslab.symbolic.ordering import textbook

MOMENTS = {"E", "Var", "Cov"}
OLD_POINT, NEW_POINT = {"y", "eps"}, {"y0", "eps0"}
RESIDUAL = Poly(term_of(textbook(N.y[N.i] - N.b0 - N.b1 * N.x[N.i])))


def _linear(poly: Poly, varies: Callable[..., object], operator: Callable[[Term], Term]) -> Term:
    """Take a linear operator past constant factors, and into brackets and sums."""
    terms: list[Term] = []
    for constant, varying in (term.split(varies) for term in poly.terms):
        atom = varying.atom
        if atom and atom.kind in ("sum", "bracket"):
            value = call(atom.kind, _linear(atom.parts[0], varies, operator), index=atom.index)
        else:
            value = operator(varying)
        terms += (constant * value).unbracketed()
    return Poly(*terms).term


def _derivative(poly: Poly, variable: Poly) -> Term:
    """The product rule and the chain rule. The derivative of a sum is left for a later line."""
    terms: list[Term] = []
    for term in poly.terms:
        for atom, power in term.factors:
            if variable.key not in atom.uses:
                continue
            if atom.kind in ("bracket", "log"):
                inner = _derivative(atom.parts[0], variable)
                if atom.kind == "log":
                    inner *= atom.parts[0] ** -1
            else:
                inner = call("diff", Term(1, (atom, 1)), variable) if atom.parts else Term(1)
            terms += (term * Term(power, (atom, -1)) * inner).unbracketed()
    return Poly(*terms).term


def _term_by_term(derivative: Atom) -> Term | None:
    body, variable = derivative.parts

    def operator(term: Term) -> Term:
        is_plain = all(part.key == variable.key for atom, _ in term.factors for part in atom.parts)
        return _derivative(Poly(term), variable) if is_plain else call("diff", term, variable)

    return _linear(body, lambda atom, _: variable.key in atom.uses, operator)


def _chain_rule(derivative: Atom) -> Term | None:
    body, variable = derivative.parts
    kinds = {atom.kind for atom in body.atoms if variable.key in atom.uses}
    is_a_sum = any(term.atom and term.atom.kind == "sum" for term in body.terms)
    return _derivative(body, variable) if kinds - {"name"} and not is_a_sum else None


def _trial_sse(loss: Atom) -> Term:
    values = {"b0": loss.parts[0].term, "b1": loss.parts[1].term}
    return call("sum", RESIDUAL.with_atoms(lambda atom: values.get(atom.key)) ** 2, index="i")


@dataclass(frozen=True)
class Moments:
    """The rules for E, Var and Cov, where these names are `random` and all others are constants."""

    random: frozenset[str]

    def quantities(self, poly: Poly) -> list[Atom]:
        """The names and sums that depend on the errors. An expected value does not."""
        found = []
        for atom in poly.atoms:
            if atom.kind not in MOMENTS and atom.uses & self.random:
                inside = [each for part in atom.parts for each in self.quantities(part)]
                is_whole = atom.kind == "name" or (atom.kind == "sum" and inside)
                found += [atom] if is_whole else inside
        return found

    def varies(self, atom: Atom, power: Exact) -> bool:
        return bool(self.quantities(Poly(Term(1, (atom, power)))))

    def expected(self, mean: Atom) -> Term:
        return _linear(mean.parts[0], self.varies, lambda u: call("E", u) if u.factors else u)

    def pieces(self, poly: Poly) -> list[tuple[Term, Term]]:
        """Each random quantity in a polynomial, after its constant factor."""
        parts = [term.split(self.varies) for term in poly.terms]
        pieces = []
        for key, quantity in {
            varying.key: varying for _, varying in parts if varying.factors
        }.items():
            factor = Poly(*[constant for constant, varying in parts if varying.key == key])
            pieces.append((positive_first(collected(factor)).term, quantity))
        return pieces

    def variance(self, variance: Atom, several: bool) -> Term | None:
        pieces = self.pieces(variance.parts[0])
        if any(not a.number or (several and u.unbracketed() != (u,)) for a, u in pieces):
            return None
        terms = [a**2 * call("Var", u) for a, u in pieces]
        terms += [Term(2) * a * b * call("Cov", u, v) for (a, u), (b, v) in combinations(pieces, 2)]
        return Poly(*terms).term if several == (len(pieces) > 1) else None

    def shifted(self, variance: Atom) -> Term:
        varying = [term for term in variance.parts[0].terms if self.quantities(Poly(term))]
        return call("Var", Poly(*varying))

    def bilinear(self, covariance: Atom) -> Term:
        first, second = map(self.pieces, covariance.parts)
        return Poly(*[a * b * call("Cov", u, v) for a, u in first for b, v in second]).term

    def point(self, poly: Poly) -> str | None:
        """The index of the one point on whose error a quantity depends, if there is just one."""
        indices = {atom.index if atom.uses <= OLD_POINT else None for atom in self.quantities(poly)}
        return indices.pop() if len(indices) == 1 else None

    def summand(self, poly: Poly) -> Poly | None:
        """The term of a sum over i, if each term depends on its own point alone."""
        whole = poly.term
        if (
            whole.number != 1
            or not whole.atom
            or (whole.atom.kind, whole.atom.index) != ("sum", "i")
        ):
            return None
        summand = whole.atom.parts[0]
        return summand if self.point(summand) == "i" else None

    def point_by_point(self, moment: Atom) -> Term | None:
        """A variance or covariance, without the covariances between different points."""
        one, other = moment.parts[0], moment.parts[-1]
        first, second = self.summand(one), self.summand(other)
        if first and second:
            return call("sum", call("Cov", first, second), index="i")
        for single, summand in ((one, second), (other, first)):
            if summand and (index := self.point(single)):
                return call("Cov", single, summand.renamed("i", index))
        points = {self.point(one), self.point(other)}
        are_two_points = len(points) == 2 and all(p and (p.isdigit() or p == "n") for p in points)
        is_new = [
            {atom.key in NEW_POINT for atom in self.quantities(side)} for side in (one, other)
        ]
        are_new_and_old = is_new in ([{True}, {False}], [{False}, {True}])
        return Term(0) if are_two_points or are_new_and_old else None


def _expected_product(mean: Atom, powers: list[int]) -> Term | None:
    """E(uv) is Cov(u, v) + E(u) E(v), where u and v may be the same."""
    term = mean.parts[0].term
    if term.number != 1 or [power for _, power in term.factors] != powers:
        return None
    atoms = [Term(1, (atom, 1)) for atom, _ in term.factors]
    u, v = atoms[0], atoms[-1]
    return Poly(call("Cov", u, v), call("E", u) * call("E", v)).term


def _rule(words: str, effort: float = 1) -> Move:
    """A rule that reads oddly from right to left."""
    return Move(words, effort=effort, awkward_back=0.5)


@lru_cache(maxsize=16)
def sources(random: frozenset[str], uncorrelated: bool) -> list[Source]:
    """The moves that hold where these defined names are random, and with errors as stated."""
    moments = Moments(random | OLD_POINT | NEW_POINT)
    scaled, added = (partial(moments.variance, several=several) for several in (False, True))
    without_covariances = [
        on_each("Var", _rule("uncorrelated, so variances add"), moments.point_by_point),
        on_each("Cov", _rule("different points are uncorrelated"), moments.point_by_point),
    ]
    return [
        on_each("TrialSSE", Move("write out the SSE", "that sum is the SSE", LIGHT), _trial_sse),
        on_each("diff", _rule("differentiate term by term", LIGHT), _term_by_term),
        on_each("diff", _rule("the chain rule"), _chain_rule),
        on_each("E", _rule("E passes through sums and constants"), moments.expected),
        on_each("Var", _rule("a constant adds no variance", LIGHT), moments.shifted),
        on_each("Var", _rule("a constant comes out squared", LIGHT), scaled),
        on_each("Cov", _rule("Cov passes through sums and constants"), moments.bilinear),
        *(without_covariances if uncorrelated else []),
        on_each("Var", _rule("the variance of a sum"), added),
        on_each("E", _rule("the mean of a square"), partial(_expected_product, powers=[2])),
        on_each("E", _rule("the mean of a product"), partial(_expected_product, powers=[1, 1])),
    ]
