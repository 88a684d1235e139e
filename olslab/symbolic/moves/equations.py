"""Doing the same to both sides of an equation."""

from collections.abc import Callable, Collection

from olslab.symbolic.moves.algebra import collected, common_factor, positive_first
from olslab.symbolic.moves.move import LIGHT, Move, Options, Source
from olslab.symbolic.moves.results import Identity
from olslab.symbolic.moves.terms import Poly, Sides, Term
from olslab.symbolic.moves.translation import spoken

ACROSS = Move("move terms across", effort=LIGHT)
TAKE = Move("take the same from both sides", "add the same to both sides", LIGHT, awkward_back=1)


def balance(line: Sides) -> str:
    """A text that equations share if they differ only by terms moved across the = sign."""
    pairs = zip(line[::2], line[1::2], strict=True)
    return "; ".join(sorted(min((left - right).key, (right - left).key) for left, right in pairs))


def _each_equation(change: Callable[[Poly, Poly], Options]) -> Source:
    def options(line: Sides) -> Options:
        for place in range(0, len(line) - 1, 2):
            for move, sides in change(line[place], line[place + 1]):
                yield move, (*line[:place], *sides, *line[place + 2 :])

    return options


@_each_equation
def take_from_both(left: Poly, right: Poly) -> Options:
    on_the_left = {term.like for term in left.terms}
    if taken := [term for term in right.terms if term.like in on_the_left]:
        yield TAKE, (collected(left - Poly(*taken)), collected(right - Poly(*taken)))


def scale(nonzero: Collection[str]) -> Source:
    """Clear the fractions, or divide by a common factor that is known to be `nonzero`."""

    def options(left: Poly, right: Poly) -> Options:
        terms = [*left.terms, *right.terms] or [Term(1)]
        common = common_factor(terms)
        below = Term(common.number.denominator, *[(a, -p) for a, p in common.factors if p < 0])
        above = (common * below).split(lambda atom, _: atom.key not in nonzero)[0]
        if terms[0].number < 0:
            above = -above
        if below.key != "1":
            yield _scaling("multiply", "divide", below), (left * below, right * below)
        if above.key != "1":
            yield _scaling("divide", "multiply", above), (left * above**-1, right * above**-1)

    return _each_equation(options)


def _scaling(verb: str, opposite: str, factor: Term) -> Move:
    said = spoken(factor)
    return Move(f"{verb} by {said}", f"{opposite} by {said}", LIGHT, "scale both sides")


def eliminate(line: Sides) -> Options:
    """Solve one of several equations for a coefficient, or put its solution into the others."""
    if len(line) <= 2:
        return
    for place in range(0, len(line), 2):
        left, right = line[place : place + 2]
        difference = left - right
        for term in difference.terms:
            if term.like not in ("b0", "b1", "b2"):
                continue
            name = Poly(Term(1, *term.factors))
            said = spoken(name.term)
            if left.key != name.key:
                value = positive_first(collected(name - difference * Term(term.number) ** -1))
                move = Move(f"solve for {said}", ACROSS.words, LIGHT, ACROSS.words)
                yield move, (*line[:place], name, value, *line[place + 2 :])
            elif name.key not in right.uses:
                new = [side.everywhere(Identity(name, right).rewrite) for side in line]
                new[place] = left
                yield Move(f"substitute for {said}", "use the other equation"), tuple(new)
