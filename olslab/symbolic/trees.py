"""Build and take apart SymPy expressions without letting SymPy rearrange them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sympy import (
    Add,
    Basic,
    Expr,
    ImmutableMatrix,
    Indexed,
    MatAdd,
    MatMul,
    MatrixSymbol,
    Mul,
    Pow,
    Product,
    Rational,
    S,
    Sum,
    Symbol,
    Tuple,
)

from olslab.symbolic.notation import index_named, n

# The index of an x that is typed without one, inside a sum and outside, until a sum claims it.
BARE, LONE = index_named("?"), index_named("!")
UNWRITTEN = {BARE, LONE}


class Decimal(Rational):
    """An exact number that remembers being written with a decimal point."""

    def __new__(cls, value: Any) -> Any:
        exact = Rational(value)
        if exact.is_Integer:
            return exact
        number = Expr.__new__(cls)
        number.p, number.q = exact.p, exact.q
        return number

    def __neg__(self) -> Any:
        return Decimal(Rational(-self.p, self.q))


def name_of(symbol: Basic) -> str:
    return f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else symbol.name


def is_matrix(expr: Basic) -> bool:
    return bool(getattr(expr, "is_Matrix", False))


def is_total(expr: Basic) -> bool:
    """Whether this is a sum over one index from 1 to n."""
    return isinstance(expr, Sum) and [limit[1:] for limit in expr.limits] == [(1, n)]


def is_negative(term: Basic) -> bool:
    """Whether a term is written with a minus sign in front."""
    return is_negative(term.args[0]) if term.is_Mul else bool(term.is_Rational and term.p < 0)


def add(terms: Sequence[Expr]) -> Expr:
    if len(terms) == 1:
        return terms[0]
    if not any(map(is_matrix, terms)):
        return Add(*terms, evaluate=False)
    # A number may be added to a 1 × 1 matrix such as yᵀy.
    return MatAdd(*(term if is_matrix(term) else ImmutableMatrix([term]) for term in terms))


def multiply(factors: Sequence[Expr]) -> Expr:
    if len(factors) == 1:
        return factors[0]
    return MatMul(*factors) if any(map(is_matrix, factors)) else Mul(*factors, evaluate=False)


def negate(expr: Expr) -> Expr:
    return -expr if expr.is_Rational and expr.p > 0 else multiply([S.NegativeOne, expr])


def subtract(left: Expr, right: Expr) -> Expr:
    return add([left, negate(right)])


def invert(expr: Expr) -> Expr:
    return Pow(expr, -1, evaluate=False)


def summed(term: Expr, *limits: Iterable[Expr], kind: Any = Sum) -> Sum:
    """A sum or, with `kind`, a `Product`."""
    # Sum's own constructor multiplies the term by 1, which evaluates it.
    result = Expr.__new__(kind, term, *(Tuple(*limit) for limit in limits))
    result.is_commutative = True
    return result


def total(term: Expr, index: Symbol) -> Sum:
    return summed(term, (index, 1, n))


def mean(term: Expr, index: Symbol) -> Expr:
    return multiply([invert(n), total(term, index)])


def rebuilt(expr: Basic, args: Sequence[Basic]) -> Basic:
    """The same kind of node as `expr`, on other arguments."""
    if all(new is old for new, old in zip(args, expr.args, strict=True)):
        return expr
    if isinstance(expr, Sum | Product):
        return summed(*args, kind=type(expr))
    if not is_matrix(expr) and (expr.is_Add or expr.is_Mul or expr.is_Pow or expr.is_Function):
        return expr.func(*args, evaluate=False)
    return expr.func(*args, evaluate=False) if expr.is_Relational else expr.func(*args)


def replaced(expr: Basic, old: Basic, new: Basic) -> Basic:
    return new if expr == old else rebuilt(expr, [replaced(arg, old, new) for arg in expr.args])


def substituted(expr: Basic, meanings: Mapping[Any, Any]) -> Basic:
    """`replaced` for several parts at once."""
    if expr in meanings:
        return meanings[expr]
    if isinstance(expr, Indexed | MatrixSymbol):
        return expr
    return rebuilt(expr, [substituted(arg, meanings) for arg in expr.args])


def leaves(expr: Basic) -> Iterator[Basic]:
    """The constants, entries and matrices that are named in an expression."""
    if isinstance(expr, Symbol | Indexed | MatrixSymbol):
        yield expr
    else:
        for arg in expr.args:
            yield from leaves(arg)


def divisors(*exprs: Basic) -> list[Expr]:
    """All that some expressions divide by."""
    powers = Tuple(*exprs).atoms(Pow)
    return sorted((power.base for power in powers if power.exp.is_negative), key=str)


def free_indices(expr: Basic) -> set[Symbol]:
    """The indices that no sum inside `expr` binds."""
    if isinstance(expr, Symbol):
        return {expr} if expr.is_integer and expr != n else set()
    parts = expr.indices if isinstance(expr, Indexed) else expr.args
    found = set().union(*map(free_indices, parts))
    return found - set(expr.variables) if isinstance(expr, Sum | Product) else found
