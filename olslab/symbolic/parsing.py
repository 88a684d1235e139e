"""A typed line to SymPy expressions, in the order typed. The text is never evaluated."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import sympy
from lark import Lark, Token, Transformer, UnexpectedToken, v_args
from lark.lexer import Lexer
from sympy import Expr, ImmutableMatrix, Pow, S
from sympy.matrices.exceptions import MatrixError

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import Unreadable
from olslab.symbolic.spelling import BARE, Word, words

MAX_LENGTH = 600
MAX_BRACKETS = 12
COMMA = "a comma does not belong here. Write decimals with a point, as in 0.5."

GRAMMAR = """
start: terms (_EQUALS terms)*
terms: factors (SIGN factors)*
factors: signed (TIMES signed | implied)*
signed: (SIGN | SIGMA)* power
implied: SIGMA (SIGN | SIGMA)* power | power
?power: postfix | postfix _POWER exponent
exponent: SIGN? power
?postfix: atom | postfix TRANSPOSE -> transpose
?atom: NUMBER -> leaf | NAME -> leaf | group | FUNCTION atom -> call | SUM group -> called_sum
     | _FRAC group group -> fraction | _BAR terms _END_BAR -> absolute
group: OPEN terms (_COMMA terms)* CLOSE
%declare SIGN TIMES SIGMA SUM NUMBER NAME FUNCTION TRANSPOSE OPEN CLOSE
%declare _EQUALS _POWER _COMMA _FRAC _BAR _END_BAR
"""


class _Words(Lexer):
    def __init__(self, _: Any) -> None:
        pass

    def lex(self, tokens: list[Word]) -> Iterator[Token]:  # type: ignore[override]
        for word in tokens:
            yield Token(word.kind, word.value, start_pos=word.place)


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer=_Words)


class _Mistake(Exception):
    """A message and its place, on the way out of the tree."""


class _Piece:
    """A part of the line: a value (a tuple for "a, b"), its place, and how it was written."""

    def __init__(self, value: Any, place: int | None, written: str = "") -> None:
        self.value, self.place, self.written = value, place, written

    @property
    def expr(self) -> Expr:
        if isinstance(self.value, tuple):
            if self.written != "[":
                raise _Mistake(COMMA, self.place)
            return ImmutableMatrix(self.value)
        return self.value


def _sum_of(term: Expr, limits: tuple[Expr, ...] | None) -> Expr:
    named = sorted(trees.free_indices(term) - {BARE}, key=str)
    limits = limits or (named[-1] if named else N.i, S.One, N.n)
    return trees.summed(trees.replaced(term, BARE, limits[0]), limits)


def _product(items: list[Any]) -> Expr:
    """Multiply out a list of factors and Σ signs.

    As in print, a Σ reaches to the last factor that still carries an index, so that
    Σx Σy is a product of two sums and Σ(x − x̄)(y − ȳ) is one sum.
    """
    factors: list[Expr] = []
    for item in reversed(items):
        if not isinstance(item, Token):
            factors.insert(0, item)
        elif item.type == "SIGMA":
            reach = max((k for k, f in enumerate(factors) if trees.free_indices(f)), default=0)
            factors[: reach + 1] = [_sum_of(trees.multiply(factors[: reach + 1]), item.value)]
        elif item.type == "TIMES" and item.value == "/":
            factors[0] = trees.invert(factors[0])
        elif item.type == "SIGN" and item.value == "-":
            factors[0] = trees.negate(factors[0])
    return trees.multiply(factors)


def _mean(term: Expr) -> Expr:
    if isinstance(term, sympy.Indexed) and term.base in (N.x, N.y) and trees.free_indices(term):
        return N.xbar if term.base == N.x else N.ybar
    return trees.multiply([trees.invert(N.n), _sum_of(term, None)])


CALLS: dict[str, Any] = {
    "sqrt": lambda u: Pow(u, S.Half, evaluate=False),
    "abs": lambda u: sympy.Abs(u, evaluate=False),
    "mean": _mean,
    "log": lambda u: sympy.log(u, evaluate=False),
    "exp": lambda u: sympy.exp(u, evaluate=False),
    "diff": lambda u, v: sympy.Derivative(u, v),
    "eq": lambda u, v: sympy.Eq(u, v, evaluate=False),
    "inv": lambda u: sympy.Inverse(u),
    "kroneckerdelta": lambda u, v: sympy.KroneckerDelta(u, v, evaluate=False),
    "e": N.E,
    "var": N.Var,
    "cov": N.Cov,
}


@v_args(inline=True)
class _Builder(Transformer):
    def _call_userfunc(self, tree: Any, new_children: Any = None) -> Any:
        # Lark would wrap a mistake of ours in an error of its own.
        return getattr(self, tree.data)(*new_children)

    def start(self, *sides: _Piece) -> tuple[Expr, ...]:
        return tuple(side.expr for side in sides)

    def terms(self, first: _Piece, *rest: Any) -> _Piece:
        if not rest:
            return first
        terms = [first.expr]
        for sign, piece in zip(rest[::2], rest[1::2], strict=True):
            terms.append(trees.negate(piece.expr) if sign.value == "-" else piece.expr)
        return _Piece(trees.add(terms), first.place)

    def factors(self, *parts: Any) -> _Piece:
        items = [item for part in parts for item in (part if isinstance(part, list) else [part])]
        if len(items) == 1:
            return items[0]
        merged: list[Any] = []
        for item in items:
            last = merged[-1] if merged else None
            if isinstance(last, _Piece) and isinstance(item, _Piece):
                if last.value == N.SSE and isinstance(item.value, tuple):
                    merged[-1] = self.call(Token("", "SSE", last.place), item)
                    continue
                if item.written == "number":
                    raise _Mistake("put * or ^ before this number.", item.place)
            merged.append(item)
        pieces = [item for item in merged if isinstance(item, _Piece)]
        closed = [k for k, piece in enumerate(pieces) if piece.written == "sum"]
        if closed and not any(isinstance(item, Token) and item.type == "SIGMA" for item in merged):
            index = pieces[closed[0]].value.variables[0]
            for piece in pieces[closed[0] :]:
                if {index, BARE} & trees.free_indices(piece.expr):
                    advice = "Move it inside the brackets of sum(…), or in front of the sum."
                    raise _Mistake(f"is this factor part of the sum? {advice}", piece.place)
        product = _product([item.expr if isinstance(item, _Piece) else item for item in merged])
        return _Piece(product, pieces[0].place)

    def signed(self, *items: Any) -> list[Any]:
        return list(items)

    implied = signed

    def exponent(self, *items: Any) -> Expr:
        return _product([*items[:-1], items[-1].expr])

    def power(self, base: _Piece, exponent: Expr) -> _Piece:
        if base.written == "sum" and base.value.function.is_Add:
            advice = "Write sum((…)^2) for a sum of squares, or (sum(…))^2 for a squared sum."
            raise _Mistake(f"this power can be read in two ways. {advice}", base.place)
        if not trees.is_matrix(base.expr):
            return _Piece(Pow(base.expr, exponent, evaluate=False), base.place)
        if exponent not in (-1, 2):
            raise _Mistake("a matrix takes the powers -1 and 2 only.", base.place)
        square = exponent == 2
        return _Piece(
            trees.multiply([base.expr] * 2) if square else sympy.Inverse(base.expr), base.place
        )

    def transpose(self, base: _Piece, mark: Token) -> _Piece:
        if not trees.is_matrix(base.expr):
            raise _Mistake("only a matrix or a vector can be transposed.", mark.start_pos)
        return _Piece(sympy.Transpose(base.expr), base.place)

    def leaf(self, token: Token) -> _Piece:
        return _Piece(token.value, token.start_pos, token.type.lower())

    def group(self, opening: Token, *rest: Any) -> _Piece:
        *pieces, closing = rest
        if opening.value + closing.value not in "() [] {}":
            raise _Mistake("this bracket is not of the kind that was opened.", closing.start_pos)
        if len(pieces) > 1:
            return _Piece(tuple(piece.value for piece in pieces), opening.start_pos, opening.value)
        inner = pieces[0]
        return inner if isinstance(inner.value, tuple) else _Piece(inner.value, opening.start_pos)

    def call(self, name: Token, argument: _Piece) -> _Piece:
        if name.value == "Matrix":
            return argument
        values = argument.value if isinstance(argument.value, tuple) else (argument.value,)
        try:
            return _Piece(CALLS.get(name.value.lower(), N.SSE)(*values), name.start_pos)
        except (TypeError, ValueError) as error:
            message = f"{name.value} cannot take what is in its brackets."
            raise _Mistake(message, name.start_pos) from error

    def called_sum(self, word: Token, argument: _Piece) -> _Piece:
        match argument.value:
            case (Expr() as term, (sympy.Symbol() | sympy.Indexed() as index, low, high)):
                # On its own, a letter such as m or k was taken for a constant or a sequence.
                named = N.index_named(getattr(index, "base", index).name)
                term = trees.replaced(term, index, named)
                return _Piece(_sum_of(term, (named, low, high)), word.start_pos)
        return _Piece(_sum_of(argument.expr, word.value), word.start_pos, "sum")

    def fraction(self, top: _Piece, bottom: _Piece) -> _Piece:
        return _Piece(trees.multiply([top.expr, trees.invert(bottom.expr)]), top.place)

    def absolute(self, inner: _Piece) -> _Piece:
        return _Piece(CALLS["abs"](inner.expr), inner.place)


def _check_brackets(tokens: list[Word], text: str) -> None:
    opened: list[Word] = []
    for word in tokens:
        if word.kind in ("OPEN", "_BAR"):
            opened.append(word)
        elif word.kind in ("CLOSE", "_END_BAR"):
            if not opened:
                raise Unreadable(
                    "this bracket closes nothing. Remove it or open it.", text, word.place
                )
            opened.pop()
        if len(opened) > MAX_BRACKETS:
            raise Unreadable(f"brackets may nest {MAX_BRACKETS} deep at most.", text, word.place)
    if opened:
        raise Unreadable("this bracket is never closed. Add its partner.", text, opened[-1].place)


def parse(text: str) -> tuple[Expr, ...]:
    """The sides of a typed line: one for an expression, more where it has "=".

    Examples
    --------
    >>> parse("n xbar = Σxᵢ")
    (n*xbar, Sum(x[i], (i, 1, n)))
    """
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"A line may have {MAX_LENGTH} characters at most; this has {len(text)}.")
    tokens = list(words(text))
    _check_brackets(tokens, text)
    try:
        sides = _Builder().transform(_parser().parse(tokens))
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise Unreadable(
                "the line stops too soon. Add the last term.", text, len(text)
            ) from None
        comma = error.token.type == "_COMMA"
        message = COMMA if comma else "this sign does not fit here. Is a term missing before it?"
        raise Unreadable(message, text, error.token.start_pos) from None
    except _Mistake as mistake:
        raise Unreadable(mistake.args[0], text, mistake.args[1]) from None
    except RecursionError:
        raise Unreadable("The line is nested too deeply.") from None
    except (MatrixError, TypeError, ValueError, AttributeError):
        raise Unreadable(
            "The shapes of these matrices or lists do not fit together.", text
        ) from None
    if any(BARE in trees.free_indices(side) for side in sides):
        word = next(w for w in reversed(tokens) if w.kind == "NAME" and w.value.has(BARE))
        name = word.value.base
        raise Unreadable(f"{name} needs an index here. Did you mean {name}_i?", text, word.place)
    return sides
