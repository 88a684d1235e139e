"""The form that a question asks for. Whether a line is true is a separate matter."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import sympy
from sympy import Basic, Expr, Indexed, IndexedBase, MatrixSymbol, Mul, Sum, Symbol

from olslab.symbolic import Statement, listed, trees
from olslab.symbolic import notation as N
from olslab.symbolic.syntax import as_text, expression


@dataclass(frozen=True, kw_only=True)
class Form:
    """Rules for how an answer is to be written. Names are symbols or text such as "xbar x_i".

    Attributes
    ----------
    using
        The only names allowed, besides n.
    without, needs
        Names that must not, or must, appear.
    solved_for
        What is to stand alone on one side, such as "b1" or "sigma^2".
    sums
        "none"; "one"; "several"; "split", for sums that each hold only a product such as xᵢyᵢ; or
        "uncentred", for sums in which no mean meets a data value.
    outside
        Names that must not stand inside a sum.
    expanded
        No bracket is left to multiply out.
    at_most
        A name, how many times it may be written, and the advice for a line that has it more often.

    Examples
    --------
    >>> from olslab.symbolic.syntax import statement
    >>> Form(sums="none").complaint(statement("Σx / n"))
    'Write it without a sum.'
    """

    using: Any = None
    without: Any = ()
    needs: Any = ()
    solved_for: Any = None
    sums: Literal["none", "one", "several", "split", "uncentred"] | None = None
    outside: Any = ()
    expanded: bool = False
    at_most: tuple[Any, int, str] | None = None

    def complaint(self, line: Statement) -> str:
        """What is still to be done to a line; empty if it is in this form."""
        sides = line.sides
        present = names_in(sides)
        banned = present & _names(self.without)
        if self.using is not None:
            banned |= present - _names(self.using) - _names(self.solved_for or ()) - {N.n}
        nodes = [node for side in sides for node in sympy.preorder_traversal(side)]
        sums = [node for node in nodes if isinstance(node, Sum)]
        for subject in _parts(self.solved_for or ()):
            if not any(_solves(chain.sides, subject) for chain in line.chains):
                return f"Get {as_text(subject)} alone on one side, and keep it out of the other."
        if self.sums == "none" and sums:
            return "Write it without a sum."
        if self.sums == "one" and len(sums) != 1:
            return "Write it with exactly one sum."
        if self.sums == "several" and len(sums) < 2:
            return "Split it into several sums."
        if self.sums and self.sums != "none" and not sums:
            return "Write it in terms of sums, such as Σxᵢ."
        if self.sums == "split" and not all(map(_is_split, sums)):
            return "Write it with a separate sum for each term, and constants outside the sums."
        if self.sums == "uncentred" and not all(map(_is_uncentred, sums)):
            return "Write it with sums of the raw data, such as Σxᵢ², and take the means outside."
        if inside := names_in(sums) & _names(self.outside):
            return f"Take {_spelt(inside)} outside the sums."
        if banned:
            return f"Write it without {_spelt(banned)}."
        if missing := _names(self.needs) - present:
            return f"Write it in terms of {_spelt(missing)}."
        if self.expanded and any(map(_has_brackets, sides)):
            return "Multiply out the brackets."
        if self.at_most:
            name, times, advice = self.at_most
            if sum(map(nodes.count, _names(name))) > times:
                return advice
        return ""


def names_in(exprs: Iterable[Basic]) -> set[Any]:
    """The constants, sequences and matrices that are named, but no indices."""
    found: set[Any] = set()
    for expr in exprs:
        if isinstance(expr, Indexed | IndexedBase | MatrixSymbol | Symbol):
            if not expr.is_integer or expr == N.n:
                found.add(getattr(expr, "base", expr))
        else:
            found |= names_in(expr.args)
    return found


def _parts(names: Any) -> list[Expr]:
    names = names.split() if isinstance(names, str) else names
    names = names if isinstance(names, Sequence) else [names]
    return [expression(name) if isinstance(name, str) else name for name in names]


def _names(names: Any) -> set[Any]:
    return names_in(_parts(names))


def _spelt(names: Iterable[Any]) -> str:
    spelt = (f"{name.name}_i" if isinstance(name, IndexedBase) else name.name for name in names)
    return listed(sorted(spelt))


def _solves(sides: Sequence[Expr], subject: Expr) -> bool:
    ends = (sides[0], sides[-1])
    return any(
        tidied(one) == tidied(subject) and not other.has(*names_in([subject]))
        for one, other in (ends, ends[::-1])
    )


def _is_split(total: Sum) -> bool:
    term = tidied(total.function)
    return all(isinstance(f.base if f.is_Pow else f, Indexed) for f in Mul.make_args(term))


def _is_uncentred(total: Sum) -> bool:
    terms = sympy.Add.make_args(tidied(total.function))
    return not any(term.has(Indexed) and term.has(N.xbar, N.ybar, Sum) for term in terms)


def _has_brackets(expr: Basic) -> bool:
    if expr.is_Pow and expr.exp.is_Rational and (expr.exp < 0 or expr.exp.q > 1):
        return False
    inside = (expr.is_Mul or expr.is_Pow or isinstance(expr, sympy.Transpose)) and any(
        arg.is_Add for arg in expr.args
    )
    return inside or any(map(_has_brackets, expr.args))


@lru_cache(maxsize=4096)  # each line is compared with every line of the model
def tidied(expr: Basic) -> Basic:
    """An expression as SymPy would sort it, so that the order of writing no longer shows."""
    args = [tidied(arg) for arg in expr.args]
    if isinstance(expr, Sum) and len(expr.limits) == 1 and trees.free_indices(expr) <= {N.j}:
        return trees.replaced(trees.summed(*args), expr.variables[0], N.i)
    plain = (expr.is_Add or expr.is_Mul) and not trees.is_matrix(expr)
    return expr.func(*args) if plain else trees.rebuilt(expr, args)


def same_but_for_sides(one: Sequence[Expr], other: Sequence[Expr]) -> bool:
    """Whether two equations have the same terms, some perhaps moved across the = sign."""
    if len(one) != 2 or len(other) != 2 or any(map(trees.is_matrix, [*one, *other])):
        return False
    first, second = (tidied(trees.subtract(*sides)) for sides in (one, other))
    return first in (second, -second)


def same_writing(one: Statement, other: Statement) -> bool:
    """Whether two lines differ only in the order of their terms, factors or sides."""
    first, second = (
        {frozenset(map(tidied, chain.sides)) for chain in line.chains} for line in (one, other)
    )
    return first == second
