"""Whatever a user hands over as a line of algebra, brought to the course's symbols and limits."""

import numbers
import re
from fractions import Fraction
from typing import Any

import sympy
from sympy import Basic, Dummy, Expr, Idx, Indexed, IndexedBase, MatrixSymbol, Rational, Sum, Symbol
from sympy.core.relational import Relational

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import Unreadable
from olslab.symbolic.ordering import textbook
from olslab.symbolic.statements import Chain, Relation, Statement
from olslab.symbolic.syntax.choices import Choices
from olslab.symbolic.syntax.names import OWN_NAMES
from olslab.symbolic.syntax.parser import parse
from olslab.symbolic.syntax.splitting import MAX_TEXT, relation_of, rows
from olslab.symbolic.syntax.written import Side

MAX_NODES = 3000
MAX_DEPTH = 60
MAX_EXPONENT = 20
MAX_DEGREE = 120  # of the whole line, so that powers of powers are bounded too
MAX_DIGITS = 40


def statement(value: Any, choices: Choices | None = None, *, written: bool = False) -> Statement:
    """A line, or a list of equations, as it is to be shown: text as typed, SymPy in textbook order.

    Without `choices`, text is read in the usual way. With `written`, the SymPy expressions were
    built while its evaluation was off.

    Raises
    ------
    Unreadable
        With the cause and, for text, the place.

    Examples
    --------
    >>> statement(Symbol("n") * Symbol("b_0")) == statement("n b0")
    True
    """
    if isinstance(value, Statement):
        return value
    choices = choices or Choices(context_of(value))
    if isinstance(value, list | tuple):
        return Statement.together(statement(part, choices, written=written) for part in value)
    if isinstance(value, str):
        return _typed(value, choices)
    if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
        raise Unreadable(
            f"This is just {bool(value)}: Python or SymPy compared the two sides on the spot. "
            'Put the equation in quotes, as in "n xbar = sum(x_i)".'
        )
    sides = [value]
    relation: Relation = "="
    if isinstance(value, Relational):
        sides, relation = value.args, relation_of(value.rel_op)
    adopted = (textbook(_adopted(_as_sympy(side)), written) for side in sides)
    return Statement.of(*adopted, relation=relation)


def expression(value: Any, choices: Choices | None = None) -> Expr:
    """Like `statement`, where only an expression will do."""
    line = statement(value, choices)
    if not line.is_expression:
        raise Unreadable("An expression was expected here, without an = sign.")
    return line.left


def read_side(side: Side, choices: Choices) -> Expr:
    """One side of a typed row."""
    return choices.remembered(_read_side, side)


def _read_side(side: Side, choices: Choices) -> Expr:
    try:
        return _adopted(parse(side, choices))
    except NotImplementedError:  # SymPy's refusal of a function of a matrix among matrices
        raise side.error("a matrix stands where a number belongs.", 0) from None


def context_of(*values: Any) -> str:
    """All the text among some lines, which are to be read together."""
    texts = [context_of(*v) if isinstance(v, list | tuple) else v for v in values]
    return "\n".join(text[:MAX_TEXT] for text in texts if isinstance(text, str))


def _typed(text: str, choices: Choices) -> Statement:
    chains: list[Chain] = []
    for row in rows(text):
        sides = tuple(read_side(side, choices) for side in row.sides)
        relations: set[Any] = {"=" if sign == "≈" else sign for sign in row.relations[1:]}
        if row.continues and chains:
            above = chains.pop()
            relations |= {above.relation, "=" if row.relations[0] == "≈" else row.relations[0]}
            sides = above.sides + sides
        if len(relations) > 1:
            raise Unreadable("Give one kind of relation to a line: =, ≤ or ≥.")
        if len(sides) == 1 and isinstance(sides[0], sympy.Eq):
            sides = sides[0].args
        chains.append(Chain(sides, *relations))
    if not chains:
        raise Unreadable("There is no algebra here to read.", text[:200])
    return Statement(tuple(chains))


def _as_sympy(value: Any) -> Expr:
    if isinstance(value, sympy.MatrixBase):
        return value.as_immutable()
    if isinstance(value, Expr):
        return value
    if isinstance(value, numbers.Rational):
        return Rational(value.numerator, value.denominator)
    if isinstance(value, numbers.Real):
        return sympy.Float(float(value))
    raise Unreadable('Give a SymPy expression, or a line in quotes such as "n xbar".')


def _adopted(expr: Expr) -> Expr:
    nodes, level = 0, [expr]
    indices = set()
    for _ in range(MAX_DEPTH):
        nodes += len(level)
        if nodes > MAX_NODES:
            raise Unreadable(f"A line may have {MAX_NODES} parts at most.")
        for node in level:
            if isinstance(node, Indexed | Sum):
                places = node.variables if isinstance(node, Sum) else node.indices
                indices |= {index.name for index in places if isinstance(index, Symbol | Idx)}
        level = [arg for node in level for arg in node.args]
    if level:
        raise Unreadable(f"A line may nest {MAX_DEPTH} operations deep at most.")
    return _adopt(expr, indices)[0]


def _adopt(expr: Basic, indices: set[str]) -> tuple[Any, float]:
    """The expression in our symbols, and a bound on its degree."""
    if isinstance(expr, Symbol | Idx):
        return _symbol(expr, indices), 1
    if expr.is_Number or expr is sympy.zoo:
        return _number(expr), 1
    if isinstance(expr, Indexed):
        name = _checked(expr.base.name)
        own = OWN_NAMES.get(re.sub("(var)?epsilon", "eps", name.replace("_", "")))
        base = own if isinstance(own, IndexedBase) else expr.base
        return base[tuple(_adopt(index, indices)[0] for index in expr.indices)], 1
    if isinstance(expr, IndexedBase):
        name = _checked(expr.name)
        raise Unreadable(f"{name} needs an index here. Did you mean {name}[i]?")
    if isinstance(expr, MatrixSymbol):
        shape = [_adopt(size, indices)[0] for size in expr.shape]
        return MatrixSymbol(_checked(expr.name), *shape), 1
    _checked(type(expr).__name__)
    parts = [_adopt(arg, indices) for arg in expr.args]
    args, degrees = [part[0] for part in parts], [part[1] for part in parts]
    degree = sum(degrees) if expr.is_Mul else max(degrees, default=1)
    if expr.is_Pow and not args[1].free_symbols:
        args[1] = _exponent(args[1])
        degree = degrees[0] * max(abs(args[1].p), 1)
    if degree > MAX_DEGREE:
        raise Unreadable(f"The powers in a line may multiply up to {MAX_DEGREE} at most.")
    if isinstance(expr, sympy.ImmutableMatrix):
        return sympy.ImmutableMatrix(*args[:2], list(args[2])), degree
    return trees.rebuilt(expr, args), degree


def _exponent(expr: Expr) -> Rational:
    arithmetic = Rational | sympy.Add | sympy.Mul | sympy.Pow
    is_plain = all(isinstance(node, arithmetic) for node in sympy.preorder_traversal(expr))
    value = expr.doit() if is_plain else expr
    value = Rational(value.p, value.q) if value.is_Rational else value
    if not value.is_Rational or max(abs(value.p), value.q) > MAX_EXPONENT:
        raise Unreadable(f"An exponent must be a whole number or fraction, {MAX_EXPONENT} at most.")
    return value


def _number(number: Expr) -> Rational:
    if not number.is_finite:
        raise Unreadable("This holds an infinite or undefined number. Was something divided by 0?")
    too_long = Unreadable(f"A number may have {MAX_DIGITS} digits at most.")
    if number.is_Float:
        if not (number.is_zero or 10**-MAX_DIGITS < abs(number) < 10**MAX_DIGITS):
            raise too_long
        # Python has already turned 1/3 into 0.333…; any other means its first 15 digits.
        simple = Fraction(float(number)).limit_denominator(1000)
        decimal = trees.Decimal(f"{float(number):.15g}")
        is_fraction = float(simple) == float(number) and simple != decimal
        number = Rational(simple) if is_fraction else decimal
    if max(abs(number.p), number.q) > 10**MAX_DIGITS:
        raise too_long
    return number


def _symbol(symbol: Symbol | Idx, indices: set[str]) -> Expr:
    """A user's own `Symbol("b_0")` means what the same name means when it is typed."""
    if isinstance(symbol, Dummy):
        _checked(symbol.name)
        return symbol
    if symbol.name in indices:
        return N.index_named(_checked(symbol.name))
    if symbol in N.LATEX:
        return symbol
    if symbol.name in ("x", "y"):
        raise Unreadable(f"{symbol} needs an index here. Did you mean {symbol}[i]?")
    try:
        named = parse(Side(symbol.name, symbol.name, 0), Choices())
    except Unreadable:
        named = symbol
    if isinstance(named, Indexed) or (named in (N.i, N.j, *N.LATEX) and isinstance(named, Symbol)):
        return named
    _checked(symbol.name)
    return symbol


def _checked(name: str) -> str:
    # Names go into LaTeX and Markdown, where they must stay names.
    if not re.fullmatch(r"_?[^\W\d_]\w{0,30}", name):
        raise Unreadable("A symbol's name may hold only letters, digits and underscores.")
    return name
