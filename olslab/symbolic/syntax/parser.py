"""The fifth pass: words to a SymPy expression, in the order typed. The text is never evaluated."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import lark
from lark.exceptions import VisitError
from sympy import Expr, Indexed
from sympy.matrices.exceptions import MatrixError

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import ReadingError, Unreadable
from olslab.symbolic.syntax.choices import Choices, Doubt, Option
from olslab.symbolic.syntax.lexer import Lexer, Word
from olslab.symbolic.syntax.products import GUESSED
from olslab.symbolic.syntax.transformer import Builder
from olslab.symbolic.syntax.written import Side

MAX_LENGTH = 600
MAX_BRACKETS = 12
# What SymPy raises when it is given a matrix where a number belongs, or the reverse.
MISFITS = (MatrixError, NotImplementedError, TypeError, ValueError, AttributeError)
BULLET = re.compile(r"^[ \t]*- ", re.MULTILINE)

GRAMMAR = """
start: terms (COMMA terms)*
terms: factors (SIGN factors)*
factors: signed (TIMES signed | implied)*
signed: (SIGN | SIGMA | PREFIX)* (power | PARTIAL)
implied: (SIGMA | PREFIX) (SIGN | SIGMA | PREFIX)* (power | PARTIAL) | power | PARTIAL
?power: postfix | postfix _POWER exponent
exponent: SIGN? power
?postfix: atom | postfix TRANSPOSE -> transpose | postfix METHOD -> method
?atom: NUMBER -> leaf | NAME -> leaf | group | FUNCTION group -> call | SUM group -> called_sum
     | _FRAC group group -> fraction | _BAR terms _END_BAR -> absolute
group: OPEN terms (COMMA terms)* COMMA? CLOSE
%declare SIGN TIMES SIGMA SUM NUMBER NAME FUNCTION PREFIX PARTIAL METHOD TRANSPOSE OPEN CLOSE COMMA
%declare _POWER _FRAC _BAR _END_BAR
"""


class _Words(lark.lexer.Lexer):
    def __init__(self, _: Any) -> None:
        pass

    def lex(self, words: list[Word]) -> Iterator[lark.Token]:  # type: ignore[override]
        for word in words:
            yield lark.Token(word.kind, word.value, start_pos=word.start)


@cache
def _parser() -> lark.Lark:
    return lark.Lark(GRAMMAR, parser="lalr", lexer=_Words)


def parse(side: Side, choices: Choices) -> Expr:
    """The expression that one side of a line stands for.

    Examples
    --------
    >>> parse(Side("Σxᵢ", "n xbar = Σxᵢ", 9), Choices())
    Sum(x[i], (i, 1, n))
    """
    length = len(" ".join(side.text.split()))
    if length > MAX_LENGTH:
        raise Unreadable(f"An expression may have {MAX_LENGTH} characters at most, not {length}.")
    if _is_bulleted(side, choices):
        side = side.part(1, len(side.text))
    try:
        return _parsed(side, choices)
    except Unreadable:
        # Such a reading counts only if it makes the line true.
        without = Option(True, "The words beside the algebra are passed over.")
        algebra = side.without_words()
        if algebra == side or not choices.pick("words", [Option(False), without]):
            raise
        return _parsed(algebra, choices)


def _is_bulleted(side: Side, choices: Choices) -> bool:
    """Whether the dash at the start of a line is that of a list."""
    starts_line = not side.source[: side.start].rpartition("\n")[2].strip()
    is_one_of_several = side.text.startswith("- ") and len(BULLET.findall(choices.context)) > 1
    if not (starts_line and is_one_of_several):
        return False
    options = [Option(True, "The dashes of a list are passed over."), Option(False)]
    return choices.pick("bullets", options)


def _parsed(side: Side, choices: Choices) -> Expr:
    try:
        lexer = Lexer(side.text, choices)
        words = lexer.read()
        _check_brackets(lexer)
        return _indexed(_built(words, lexer), lexer)
    except ReadingError as mistake:
        raise side.error(mistake.message, mistake.place) from None
    except RecursionError:
        raise Unreadable("The line is nested too deeply.") from None


def _built(words: list[Word], lexer: Lexer) -> Expr:
    try:
        return Builder(lexer.text, lexer.choices).transform(_parser().parse(words))
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            raise lexer.mistake("the line stops too soon. Add the last term.", -1) from None
        message = "this sign does not fit here. Is a term missing before it?"
        raise lexer.mistake(message, error.token.start_pos) from None
    except VisitError as error:
        cause = error.orig_exc
        if isinstance(cause, ReadingError):
            raise lexer.mistake(cause.message, cause.place) from None
        if isinstance(cause, MISFITS):
            raise lexer.mistake("the shapes of these matrices or lists do not fit.", 0) from None
        raise cause from None


def _check_brackets(lexer: Lexer) -> None:
    opened: list[Word] = []
    for word in lexer.words:
        if word.kind in ("OPEN", "_BAR"):
            opened.append(word)
        elif word.kind in ("CLOSE", "_END_BAR"):
            if not opened:
                message = "this bracket closes nothing. Remove it or open it."
                raise lexer.mistake(message, word.start)
            if word.kind == "CLOSE" and opened[-1].kind == "_BAR":
                message = "this | has no partner. Only E, Var and Cov take a condition, on x."
                raise lexer.mistake(message, opened[-1].start)
            opened.pop()
        if len(opened) > MAX_BRACKETS:
            raise lexer.mistake(f"brackets may nest {MAX_BRACKETS} deep at most.", word.start)
    if opened:
        raise lexer.mistake("this bracket is never closed. Add its partner.", opened[-1].start)


def _indexed(expr: Expr, lexer: Lexer) -> Expr:
    """The expression, once it is plain which index goes with each entry and each sum."""
    unclaimed = trees.free_indices(expr) & trees.UNWRITTEN
    as_entry = Option(True, "A letter without an index is taken at the point i.", Doubt.STRETCH)
    if unclaimed and not lexer.choices.pick("no index", [Option(False), as_entry], lasting=True):
        raise _needs_index(unclaimed, lexer)
    for index in unclaimed:
        expr = trees.replaced(expr, index, N.i)
    if expr.has(GUESSED) and trees.free_indices(expr):
        raise lexer.mistake("a sum here holds two indices. Say which it runs over: sum_j(…).", 0)
    return trees.replaced(expr, GUESSED, N.n)


def _needs_index(unclaimed: set[Any], lexer: Lexer) -> ReadingError:
    entries = [word for word in lexer.words if isinstance(word.value, Indexed)]
    *others, word = [word for word in entries if word.value.indices[0] in unclaimed]
    name = word.value.base
    if others and others[-1].end == word.start:
        first = others[-1].value.base
        message = f"“{first}{name}” is not a name that can be typed. For a sum, write "
        return lexer.mistake(f"{message}sum({first}_i {name}_i).", others[-1].start)
    advice = f"Write {name}_i for one point"
    if name in (N.x, N.y):
        advice += f", or {name}bar for the mean"
    return lexer.mistake(f"{name} needs an index here. {advice}.", word.start)
