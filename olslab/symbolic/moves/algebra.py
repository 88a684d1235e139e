"""The moves of school algebra, and the three rules for sums."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import gcd, lcm, prod

from olslab.symbolic import notation as N
from olslab.symbolic.moves.move import LIGHT, Move, Options, on_each, throughout
from olslab.symbolic.moves.terms import Atom, Poly, Sides, Term, call
from olslab.symbolic.moves.translation import term_of

MAX_TERMS = 24  # in a product that is multiplied out
MAX_BRACKETS = 5  # in one line, that are each opened alone
MAX_PARTS = 4  # of a bracket in a sum, that are each split off alone
# How awkward it is to multiply out where a teacher would use the chain rule, or take −2 outside.
BEFORE_DERIVATIVE, WITH_NEGATIVE_FACTOR = 4.0, 1.5
XBAR, YBAR, X0, Y0 = map(term_of, (N.xbar, N.ybar, N.x0, N.y0))
CENTRES = {"x": [XBAR, X0], "y": [YBAR, Y0], "yhat": [YBAR]}
DEVIATIONS = [{"bracket", name, centre.key} for name in CENTRES for centre in CENTRES[name]]

REMOVE = Move("remove the brackets", "group the terms", LIGHT)
DIVIDE = Move("divide term by term", "put over one denominator", LIGHT)
DISTRIBUTE = Move("multiply out", "take out the common factor")
FACTOR_INSIDE = replace(DISTRIBUTE.reversed(), awkward=2, awkward_back=2)
MULTIPLY = Move("multiply out", "factorise", awkward_back=0.5)
SQUARE = Move("open the square", "write as a square", family="multiply out")
COMPLETE = Move("complete the square", SQUARE.words, family=MULTIPLY.words, awkward_back=0.5)
OPENINGS = [REMOVE, DIVIDE, DISTRIBUTE, MULTIPLY, SQUARE]
COLLECT = Move("collect like terms", "write one term as several", LIGHT, awkward_back=1)
CANCEL = Move("cancel", "add and subtract the same term", LIGHT, COLLECT.words, awkward_back=1.5)
SPLIT = Move("split the sum", "join the sums", LIGHT)
SIGNED = replace(SPLIT, awkward=0.9)  # as in Σu + Σ(−v)
SPLIT_OFF = replace(SPLIT, effort=1, family=MULTIPLY.words, awkward=1.5)
OUTSIDE = Move("take constants outside", "take constants inside", LIGHT)
N_TIMES = Move("a constant is added n times", "write n times a constant as a sum", LIGHT)


def collected(poly: Poly) -> Poly:
    alike: dict[str, Term] = {}
    for term in poly.terms:
        earlier = alike.get(term.like)
        alike[term.like] = Term(earlier.number + term.number, *term.factors) if earlier else term
    return poly if len(alike) == len(poly.terms) else Poly(*alike.values())


def collect(line: Sides) -> Options:
    new = tuple(side.everywhere(collected) for side in line)
    if new != line:
        before = {term.key for side in line for term in side.terms}
        only_lost = all(term.key in before for side in new for term in side.terms)
        yield CANCEL if only_lost else COLLECT, new


def common_factor(terms: Sequence[Term]) -> Term:
    """The highest common factor, over the lowest common denominator."""
    above = gcd(*(term.number.numerator for term in terms))
    number = Fraction(above, lcm(*(term.number.denominator for term in terms)))
    atoms = {atom.key: atom for term in terms for atom, _ in term.factors}
    powers = [{atom.key: power for atom, power in term.factors} for term in terms]
    lowest = [(atom, min(own.get(key, 0) for own in powers)) for key, atom in atoms.items()]
    return Term(number) * Term(1, *lowest)


def _in_deviations(terms: Sequence[Term]) -> list[Term]:
    """The terms, with each pair such as xᵢ − x̄ in a bracket, and then the constants in another."""
    grouped = list(terms)
    if len(terms) <= 2:
        return grouped
    for term in terms:
        constant, value = term.split(lambda atom, _: atom.indices)
        if not value.atom or "bar" in constant.like:
            continue
        for centre in CENTRES.get(value.like.partition("_")[0], ()):
            wanted = (-constant * centre).key
            partner = next((other for other in grouped if other.key == wanted), None)
            if partner and term in grouped:
                grouped[grouped.index(term)] = constant * Poly(value, -centre).term
                grouped.remove(partner)
    constants = [term for term in grouped if not term.is_indexed]
    if len(grouped) < len(terms) and len(constants) > 1:
        return [*[term for term in grouped if term not in constants], Poly(*constants).term]
    return grouped


def _opened(line: Sides, keys: Collection[str], deviations: bool = True) -> Options:
    """Multiply out the brackets with these keys. The move is named after the hardest of them."""
    made = []
    awkward = BEFORE_DERIVATIVE if any("diff" in side.uses for side in line) else 0

    def open_term(term: Term, is_alone: bool) -> Sequence[Term]:
        nonlocal awkward
        if not any(atom.key in keys for atom, _ in term.factors):
            return [term]
        rest, opening = term.split(lambda a, power: a.key in keys and power > 0 and not power % 1)
        brackets = [a.parts[0].terms for a, power in opening.factors for _ in range(int(power))]
        # A numerator is multiplied out above a bracket, unless there is nothing else to do.
        above, below = rest.split(lambda atom, power: power < 0 and atom.kind == "bracket")
        move = _opening(opening, above)
        if not brackets or prod(map(len, brackets)) > MAX_TERMS or (move is REMOVE and below.like):
            return [term]
        made.append(move)
        if is_alone and rest.number < -1:
            awkward += WITH_NEGATIVE_FACTOR
        terms = [above]
        for bracket in brackets:
            inside = _in_deviations(bracket) if deviations else bracket
            terms = [left * right for left in terms for right in inside]
        result = Poly(*terms) if move is REMOVE else collected(Poly(*terms))
        return (result.term * below).unbracketed() if below.like else result.terms

    def rule(poly: Poly) -> Poly:
        return Poly(*[new for t in poly.terms for new in open_term(t, len(poly.terms) == 1)])

    new = tuple([side.everywhere(rule, frozenset(["bracket"])) for side in line])
    if made:
        yield replace(max(made, key=OPENINGS.index), awkward=awkward), new


def _opening(brackets: Term, rest: Term) -> Move:
    if not brackets.atom:
        return SQUARE if [power for _, power in brackets.factors] == [2] else MULTIPLY
    if abs(rest.number.numerator) != 1 or any(power > 0 for _, power in rest.factors):
        return DISTRIBUTE
    return REMOVE if rest.key in ("1", "-1") else DIVIDE


def _brackets(polys: Sequence[Poly]) -> Iterator[Atom]:
    for poly in polys:
        for atom in poly.atoms:
            if atom.kind == "bracket":
                yield atom
            if "bracket" in atom.uses:
                yield from _brackets(atom.parts)


def multiply_out(line: Sides) -> Options:
    """All brackets but the deviations from a mean; all brackets; or any one of them."""
    brackets = {atom.key: atom for atom in _brackets(line)}
    if keys := [key for key, atom in brackets.items() if atom.uses not in DEVIATIONS]:
        yield from _opened(line, keys)
    if brackets:
        yield from _opened(line, brackets, deviations=False)
    if len(brackets) > 1:
        for key in list(brackets)[:MAX_BRACKETS]:
            yield from _opened(line, [key])


def _factored(bracket: Atom) -> Term:
    """A common factor times a bracket whose plainest term is positive."""
    terms = bracket.parts[0].terms or (Term(1),)
    factor = common_factor(terms)
    plainest = min(terms, key=lambda term: (not term.is_indexed, len(term.like), term.like))
    if plainest.number < 0:
        factor = -factor
    return factor * positive_first(bracket.parts[0] * factor**-1).term


def positive_first(poly: Poly) -> Poly:
    is_fine = not poly.terms or poly.terms[0].number > 0
    return poly if is_fine else Poly(*sorted(poly.terms, key=lambda term: term.number < 0))


def _over_one_denominator(poly: Poly) -> Poly:
    if len(poly.terms) < 2 or "^-" not in poly.key:
        return poly
    below = common_factor(poly.terms).split(lambda _, power: power < 0)[1]
    return Poly((poly * below**-1).term * below) if below.factors else poly


def _completed(poly: Poly) -> Poly:
    """a b² + 2 a m b is a (b + m)² − a m², where b is the slope, the intercept or a constant c."""
    name = next((each for each in ("b1", "b0", "c") if each in poly.uses), "")
    with_name = {}
    for term in poly.terms:
        factor, power = term.split(lambda atom, _: name in atom.uses)
        if power.like in with_name:
            return poly
        if power.like:
            with_name[power.like] = term, factor, power
    if poly.indices or with_name.keys() != {name, f"{name}^2"}:
        return poly
    linear, twice_am, b = with_name[name]
    quadratic, a, _ = with_name[f"{name}^2"]
    m = twice_am * (Term(2) * a) ** -1
    square = a * Poly(b, m) ** 2
    terms = [square if term is quadratic else term for term in poly.terms if term is not linear]
    return collected(Poly(*terms, -a * m**2))


def _split(total: Atom, terms: Sequence[Term], signs_inside: bool = False) -> Term | None:
    def summed(term: Term) -> Term:
        is_kept = term.number > 0 or signs_inside
        return call("sum", term, index=total.index) if is_kept else -summed(-term)

    return Poly(*map(summed, terms)).term if len(terms) > 1 else None


def _split_off(total: Atom, place: int) -> Term | None:
    """Σa(u + v + w) is Σau + Σa(v + w), where u is the term at `place` in the longest bracket."""
    whole = total.parts[0].term
    brackets = [atom for atom, power in whole.factors if atom.kind == "bracket" and power >= 1]
    longest = max(brackets, key=lambda atom: len(atom.parts[0].terms), default=None)
    if longest is None or place >= len(rest := list(longest.parts[0].terms)):
        return None
    one, factor = rest.pop(place), whole * Term(1, (longest, -1))
    others = Poly(*rest).term if rest[0].number > 0 else -(Poly() - Poly(*rest)).term
    return _split(total, [factor * one, factor * others])


def _factored_summand(total: Atom) -> Term | None:
    """Σ(−2xᵢyᵢ + 2b₀xᵢ) is Σ −2xᵢ(yᵢ − b₀)."""
    terms = total.parts[0].terms
    if len(terms) < 2 or common_factor(terms).number == 1:
        return None
    return call("sum", _factored(total), index=total.index)


def _outside(total: Atom) -> Term | None:
    constant, varying = total.parts[0].term.split(lambda atom, _: total.index in atom.indices)
    return constant * call("sum", varying, index=total.index) if varying.factors else None


def _n_times(total: Atom) -> Term | None:
    return None if total.index in total.parts[0].indices else term_of(N.n) * total.parts[0].term


split_deviations = on_each("sum", SPLIT, lambda s: _split(s, _in_deviations(s.parts[0].terms)))
split_sum = on_each("sum", SPLIT, lambda total: _split(total, total.parts[0].terms))
signed_split = on_each("sum", SIGNED, lambda s: _split(s, s.parts[0].terms, True))
constants_outside = on_each("sum", OUTSIDE, _outside)
n_times = on_each("sum", N_TIMES, _n_times)
factor_brackets = on_each("bracket", DISTRIBUTE.reversed(), _factored)
factor_summands = on_each("sum", FACTOR_INSIDE, _factored_summand)
one_denominator = throughout(DIVIDE.reversed(), _over_one_denominator)
complete_bracket = on_each("bracket", COMPLETE, lambda bracket: _completed(bracket.parts[0]).term)
complete_line = throughout(replace(COMPLETE, awkward=1), _completed)
# Students split a sum part of the way, but a worked solution has no need to.
PART_SPLITS = [on_each("sum", SPLIT_OFF, partial(_split_off, place=k)) for k in range(MAX_PARTS)]
