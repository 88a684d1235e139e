"""Between SymPy's trees and the search's own terms."""

from fractions import Fraction
from math import prod

import sympy
from sympy import Expr, Indexed, S, Sum

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.moves.terms import NONE, Atom, Poly, Sides, Term, call
from olslab.symbolic.statements import Statement
from olslab.symbolic.syntax import as_unicode

MAX_PLACES = 6  # after a decimal point
CALLS = {function.__name__: function for function in (*N.MOMENTS, N.TrialSSE, sympy.log)}


def line_of(statement: Statement) -> Sides:
    """A statement's sides. Of a = b = c, the two ends are kept."""
    if statement.is_expression:
        return (Poly(term_of(statement.left)),)
    ends = [side for chain in statement.chains for side in (chain.left, chain.right)]
    return tuple(Poly(term_of(side)) for side in ends)


def term_of(expr: Expr) -> Term:
    """What the moves cannot look into, such as a matrix, is taken for a name."""
    if expr.is_Rational:
        return Term(expr.p if expr.q == 1 else Fraction(expr.p, expr.q))
    if expr.is_Add and not trees.is_matrix(expr):
        first, *rest = map(term_of, expr.args)
        # A bracket in front is not printed, so it counts only as the p of a book's (p) + (q).
        is_one_of_two = len(rest) == 1 and rest[0].is_bracket
        front = [first] if is_one_of_two else first.unbracketed()
        return Poly(*front, *rest).term
    if expr.is_Mul and not trees.is_matrix(expr):
        return prod(map(term_of, expr.args), start=Term(1))
    if expr.is_Pow and expr.exp.is_Rational and expr.exp.q <= 2:
        return Poly(term_of(expr.base)) ** term_of(expr.exp).number
    if isinstance(expr, Indexed) and len(expr.indices) == 1 and expr.indices[0].is_Atom:
        return Term(1, (Atom("name", index=str(expr.indices[0]), source=expr.base), 1))
    if isinstance(expr, Sum) and expr.limits[-1][1:] == (1, N.n):
        body = trees.summed(expr.function, *expr.limits[:-1]) if expr.limits[1:] else expr.function
        return call("sum", term_of(body), index=str(expr.variables[-1]))
    if isinstance(expr, sympy.Derivative) and not trees.is_matrix(expr.variables[0]):
        term = term_of(expr.expr)
        for variable in expr.variables:
            term = call("diff", term, term_of(variable))
        return term
    if type(expr) in CALLS.values() and not any(map(trees.is_matrix, expr.args)):
        return call(type(expr).__name__, *map(term_of, expr.args))
    atom = Atom("name", source=expr)
    atom.indices = frozenset(map(str, trees.free_indices(expr)))
    return Term(1, (atom, 1))


def statement_of(line: Sides, decimals: bool = False) -> Statement:
    """A line as a statement. With `decimals`, 9/5 is written 1.8."""
    taken = NONE.union(*(side.indices for side in line))
    sides = [_written(side, taken, decimals) for side in line]
    if len(sides) == 1:
        return Statement.of(*sides)
    return Statement.together(map(Statement.of, sides[::2], sides[1::2]))


def spoken(term: Term) -> str:
    """A term as it is written in a reason, such as "−2 x̄"."""
    return as_unicode(_written(Poly(term), NONE, decimals=False)).replace("-", "−")


def _written(poly: Poly, taken: frozenset[str], decimals: bool) -> Expr:
    """A sum takes an index that is not already `taken` around it."""

    def of_atom(atom: Atom) -> Expr:
        if atom.kind == "sum":
            index = next(letter for letter in atom.index + "jklmpqrstuv" if letter not in taken)
            body = _written(atom.parts[0].renamed(atom.index, index), taken | {index}, decimals)
            return trees.total(body, N.index_named(index))
        if atom.index:
            at = S(int(atom.index)) if atom.index.isdigit() else N.index_named(atom.index)
            return atom.source[at]
        parts = [_written(part, taken, decimals) for part in atom.parts]
        if atom.kind in ("name", "bracket"):
            return parts[0] if parts else atom.source
        return CALLS.get(atom.kind, sympy.Derivative)(*parts, evaluate=False)

    def above_the_bar(number: Expr, term: Term) -> list[Expr]:
        factors = [] if number == 1 else [number]
        for atom, power in term.factors:
            if power >= 1:
                factors.append(sympy.Pow(of_atom(atom), int(power), evaluate=power < 2))
        roots = [of_atom(atom) for atom, power in term.factors if power > 0 and power % 1]
        return [*factors, sympy.sqrt(trees.multiply(roots), evaluate=False)] if roots else factors

    terms = []
    for term in poly.terms:
        top, bottom = S(abs(term.number.numerator)), S(term.number.denominator)
        if decimals and 10**MAX_PLACES % bottom == 0:
            top, bottom = trees.Decimal(top / bottom), S.One
        factors = above_the_bar(top, term) or [S.One]
        if below := above_the_bar(bottom, term**-1):
            factors.append(trees.invert(trees.multiply(below)))
        size = trees.multiply(factors)
        terms.append(trees.negate(size) if term.number < 0 else size)
    return trees.add(terms or [S.Zero])
