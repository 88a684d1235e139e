"""Lines with matrices, derivatives or products, reduced to plain sums that the prover can walk."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product
from typing import Any

import sympy
from sympy import Basic, Derivative, Dummy, Expr, Indexed, MatrixSymbol, S, Symbol, Tuple

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import Undecided

MAX_SIZE = 4  # of a dimension other than n
MAX_COST = 1500  # entries looked up for one entry of a line
MAX_ORDER, MAX_NODES = 4, 600  # of a derivative, and in what is differentiated once
NUMBER = (1, 1)  # the shape of a number
CAPITAL = re.compile(r"[A-Z](?:hat|tilde)?(?:_\d+)?")
NOT_PLAIN = (sympy.MatrixExpr, Derivative, N.TrialSSE, sympy.Product)


class ShapeMismatch(ValueError):
    """The shapes of the matrices in a line do not fit."""


class _Mean(N.E):
    """An expected value whose derivative is the expected value of the derivative."""

    def _eval_derivative(self, variable: Symbol) -> Expr:
        return _Mean(self.args[0].diff(variable))


def has_matrix(expr: Basic) -> bool:
    return trees.is_matrix(expr) or any(map(has_matrix, expr.args))


def shape(expr: Expr) -> tuple[Any, ...]:
    """SymPy takes E, Var and Cov of a vector for numbers, so shapes are worked out here."""
    if not has_matrix(expr):
        return NUMBER
    if isinstance(expr, Derivative):
        return max(shape(expr.variables[0]), shape(expr.expr), key=lambda size: size != NUMBER)
    if isinstance(expr, N.Var | N.Cov):
        if (shape(expr.args[0])[1], shape(expr.args[-1])[1]) != (1, 1):
            raise ShapeMismatch("A variance or covariance is taken of numbers or of columns.")
        return shape(expr.args[0])[0], shape(expr.args[-1])[0]
    if isinstance(expr, N.E | sympy.Add):
        if len({shape(term) for term in expr.args}) > 1:
            raise ShapeMismatch("Matrices of different shapes are added.")
        return shape(expr.args[0])
    if isinstance(expr, sympy.Mul):
        sizes = [size for size in map(shape, expr.args) if size != NUMBER] or [NUMBER]
        for (_, columns), (rows, _) in pairwise(sizes):
            if columns != rows:
                raise ShapeMismatch(f"A matrix of {columns} columns meets one of {rows} rows.")
        (rows, _), (_, columns) = sizes[0], sizes[-1]
        return rows, columns
    if isinstance(expr, sympy.Transpose):
        return shape(expr.arg)[::-1]
    if isinstance(expr, sympy.MatrixBase) and expr.shape == NUMBER:
        return shape(expr[0])
    return expr.shape if trees.is_matrix(expr) else NUMBER


def names_in(expr: Basic, definitions: Mapping[Expr, Expr]) -> Iterator[Basic]:
    """The names in an expression and in their definitions. E stands for any moment."""
    if isinstance(expr, Symbol | sympy.IndexedBase):
        yield expr
        if expr in definitions:
            yield from names_in(definitions[expr], definitions)
        return
    parts = N.MATRICES.get(expr, ()) if isinstance(expr, MatrixSymbol) else expr.args
    inside = [name for part in parts for name in names_in(S(part), definitions)]
    if isinstance(expr, N.TrialSSE):
        inside += [N.x, N.y]
    if isinstance(expr, N.MOMENTS):
        inside = [N.E, N.sigma, N.x, *(name for name in inside if name not in (N.y, N.y0))]
    yield from inside


def reindexed(expr: Basic, changes: Mapping[Expr, Expr]) -> Basic:
    """The expression with other free indices, which no sum inside it can capture."""
    if isinstance(expr, sympy.Sum):
        changes = {**changes, **{index: _new_index() for index in expr.variables}}
    if expr in changes:
        return changes[expr]
    return trees.rebuilt(expr, [reindexed(arg, changes) for arg in expr.args])


def spare_indices(taken: set[Symbol] | frozenset[Symbol]) -> list[Symbol]:
    return [index for index in map(N.index_named, "ijklmopqrstuvwxyz") if index not in taken]


@dataclass(frozen=True)
class Flattener:
    definitions: Mapping[Expr, Expr]
    taken: frozenset[Symbol] = frozenset()  # indices that may not stand for every row
    model: Basic | None = None  # all that is said of how y is distributed, once that is known

    def _refuse_unknown_matrices(self, sides: Basic) -> None:
        """Beside a matrix, a capital letter may be another. Taken as a number, it would commute."""
        for name in sorted(sides.atoms(Symbol), key=str):
            if CAPITAL.fullmatch(name.name) and name not in self.definitions:
                raise Undecided(
                    f"{name} may be a matrix with unknown entries, which the prover does not "
                    f"cover. If it is a number, use a small letter; or else define {name}"
                )

    def paired_entries(
        self, left: Expr, right: Expr, only_numbers: bool
    ) -> list[tuple[Expr, Expr]]:
        """The entries of two sides, pair by pair. Row i stands for all n rows; 0 has any shape."""
        if not (has_matrix(left) or has_matrix(right)):
            return [(self.scalar(left), self.scalar(right))]
        self._refuse_unknown_matrices(Tuple(left, right))
        shapes = {shape(side) for side in (left, right) if side is not S.Zero}
        if len(shapes) > 1:
            sizes = [" × ".join(map(str, shape(side))) for side in (left, right)]
            raise ShapeMismatch(f"One side is {sizes[0]} and the other is {sizes[1]}.")
        if only_numbers and shapes != {NUMBER}:
            raise Undecided("only numbers can be compared with ≠, ≤ or ≥")
        if _cost(left) + _cost(right) > MAX_COST:
            raise Undecided("it has too many matrices to multiply out")
        rows, columns = shapes.pop()
        spare = spare_indices(self.taken | trees.free_indices(Tuple(left, right)))
        places = product(_places(rows, spare[0]), _places(columns, spare[1]))
        return [(self.entry(left, *at), self.entry(right, *at)) for at in places]

    def entry(self, expr: Expr, row: Any, column: Any) -> Expr:
        if not has_matrix(expr):
            return self.scalar(expr)
        if isinstance(expr, Derivative) and trees.is_matrix(expr.variables[0]):
            if shape(expr.expr) != NUMBER or expr.derivative_count != 1:
                raise Undecided("the prover differentiates only numbers by vectors")
            variable = self.entry(expr.variables[0], row, column)
            return self.derivative(self.scalar(expr.expr), [variable])
        if isinstance(expr, Derivative):
            return self.derivative(self.entry(expr.expr, row, column), expr.variables)
        if isinstance(expr, N.E):
            return N.E(self.entry(expr.args[0], row, column))
        if isinstance(expr, N.Var | N.Cov):
            return N.Cov(self.entry(expr.args[0], row, 0), self.entry(expr.args[-1], column, 0))
        if isinstance(expr, sympy.MatrixBase):
            alone = expr.shape == NUMBER
            return self.entry(expr[0], row, column) if alone else self.scalar(expr[row, column])
        if isinstance(expr, sympy.ZeroMatrix | sympy.OneMatrix):
            return S.One if isinstance(expr, sympy.OneMatrix) else S.Zero
        if isinstance(expr, MatrixSymbol):
            return _named_entry(expr, row, column)
        if isinstance(expr, sympy.Identity):
            return sympy.KroneckerDelta(row, column)
        if isinstance(expr, sympy.Transpose):
            return self.entry(expr.arg, column, row)
        if isinstance(expr, sympy.Trace):
            rows, columns = shape(expr.arg)
            if rows != columns:
                raise ShapeMismatch("Only a square matrix has a trace.")
            return _across(rows, lambda at: self.entry(expr.arg, at, at))
        shape(expr)  # which checks that the parts fit
        if isinstance(expr, sympy.Add):
            return trees.add([self.entry(term, row, column) for term in expr.args])
        if isinstance(expr, sympy.Mul):
            numbers = [self.scalar(factor) for factor in expr.args if shape(factor) == NUMBER]
            matrices = [factor for factor in expr.args if shape(factor) != NUMBER]
            return trees.multiply(numbers + self.product_entry(matrices, row, column))
        if isinstance(expr, sympy.Inverse) and expr.rows in (1, 2, 3):
            blank, formula = _inverse_entry(expr.rows, row, column)
            places = product(range(blank.rows), repeat=2)
            entries = {blank[at]: self.entry(expr.arg, *at) for at in places}
            return trees.substituted(formula, entries)
        if isinstance(expr, sympy.MatPow) and expr.exp == 2:
            return self.entry(sympy.MatMul(expr.base, expr.base), row, column)
        if trees.is_matrix(expr):
            raise Undecided("the prover does not cover this matrix expression")
        return self.on_numbers(expr)

    def product_entry(self, matrices: list[Expr], row: Any, column: Any) -> list[Expr]:
        """The factors of one entry of a product."""
        if len(matrices) < 2:
            return [self.entry(matrix, row, column) for matrix in matrices]
        first, *rest = matrices

        def term(at: Any) -> Expr:
            return trees.multiply(
                [self.entry(first, row, at), *self.product_entry(rest, at, column)]
            )

        return [_across(shape(first)[1], term)]

    def scalar(self, expr: Basic) -> Expr:
        """A number, with its matrices, SSE(b₀, b₁), products and derivatives written out."""
        if not (trees.is_matrix(expr) or expr.has(*NOT_PLAIN)):
            return expr
        if shape(expr) != NUMBER:
            raise Undecided("it has a matrix where a number belongs")
        return self.entry(expr, 0, 0) if has_matrix(expr) else self.on_numbers(expr)

    def on_numbers(self, expr: Basic) -> Expr:
        if isinstance(expr, Derivative):
            if expr.count(Derivative) + expr.derivative_count > MAX_ORDER:
                raise Undecided("it is too large to differentiate")
            return self.derivative(self.scalar(expr.expr), expr.variables)
        args = [self.scalar(arg) for arg in expr.args]
        if isinstance(expr, N.TrialSSE):
            index = _new_index()
            line = trees.add([args[0], trees.multiply([args[1], N.x[index]])])
            square = sympy.Pow(trees.subtract(N.y[index], line), 2, evaluate=False)
            return trees.total(square, index)
        if isinstance(expr, sympy.Product):  # of positive factors, as in a likelihood
            logarithm = trees.summed(sympy.log(args[0], evaluate=False), *args[1:])
            return sympy.exp(logarithm, evaluate=False)
        return trees.rebuilt(expr, args)

    def derivative(self, expr: Expr, variables: Any) -> Expr:
        free = all(isinstance(v, Symbol) and not v.is_integer for v in variables)
        if not free or N.DEFINITIONS.keys() & variables:
            raise Undecided("the prover differentiates only by a free constant such as b0 or b1")
        expr = self.unhidden(expr, set(variables))
        if sum(1 for _ in sympy.preorder_traversal(expr)) > MAX_NODES // len(variables) ** 2:
            raise Undecided("it is too large to differentiate")
        slope = sympy.diff(expr, *variables)
        if expr.has(sympy.log):  # 1/t is the derivative of log t only where log t has a value
            slope = trees.add([slope, trees.multiply([S.Zero, expr])])
        return slope.replace(_Mean, N.E)

    def unhidden(self, expr: Basic, variables: set[Symbol]) -> Basic:
        """Open each name that hides a variable. What is given of b₀ comes after the derivative."""
        if isinstance(expr, N.MOMENTS):
            return self.as_means(expr, variables)
        name = expr.base if isinstance(expr, Indexed) else expr
        if not isinstance(expr, Symbol | Indexed):
            return trees.rebuilt(expr, [self.unhidden(arg, variables) for arg in expr.args])
        hides = {N.E, *variables} & set(names_in(name, self.definitions))
        if not hides or name in (N.b0, N.b1, N.b2, *variables):
            return expr
        changes = {N.i: expr.indices[0]} if isinstance(expr, Indexed) else {}
        return self.unhidden(reindexed(self.scalar(self.definitions[name]), changes), variables)

    def as_means(self, moment: Expr, variables: set[Symbol]) -> Expr:
        """A moment that can be differentiated inside, since y does not depend on the variables."""
        is_at_x0 = N.x0 in variables and N.y0 in names_in(Tuple(*moment.args), self.definitions)
        spoken_for = {*self.definitions, *names_in(self.model or Tuple(), self.definitions)}
        if self.model is None or is_at_x0 or variables & spoken_for:
            raise Undecided("it differentiates an expected value by a constant of the model")
        u, v = (self.unhidden(moment.args[place], variables) for place in (0, -1))
        return _Mean(u) if isinstance(moment, N.E) else _Mean(u * v) - _Mean(u) * _Mean(v)


@cache
def _inverse_entry(size: int, row: int, column: int) -> tuple[sympy.Matrix, Expr]:
    """A square matrix of symbols, and one entry of its inverse by Cramer's rule."""
    blank = sympy.Matrix(size, size, lambda *_: Dummy())
    return blank, trees.multiply([blank.adjugate()[row, column], trees.invert(blank.det())])


def _new_index() -> Symbol:
    return Dummy("k", integer=True, positive=True)


def _across(size: Any, term: Any) -> Expr:
    """The sum of a term over the rows of a matrix with this many."""
    index = _new_index()
    terms = [term(at) for at in _places(size, index)]
    return trees.total(terms[0], index) if size == N.n else trees.add(terms)


def _cost(expr: Expr) -> int:
    if isinstance(expr, MatrixSymbol | sympy.MatrixBase | sympy.Identity):
        return 1
    inside = sum(map(_cost, expr.args))
    if isinstance(expr, sympy.MatMul):
        sizes = [factor.cols for factor in expr.args[:-1] if trees.is_matrix(factor)]
        return inside * math.prod(int(size) for size in sizes if S(size).is_Integer)
    if isinstance(expr, sympy.Inverse) and S(expr.rows).is_Integer:
        return inside * int(expr.rows) ** 3
    return inside * (2 if isinstance(expr, sympy.Trace | sympy.MatPow | N.Var) else 1)


def _places(size: Any, index: Symbol) -> list[Any]:
    if size == N.n:
        return [index]
    if not (S(size).is_Integer and size <= MAX_SIZE):
        raise Undecided(f"a matrix may have n rows or columns, or up to {MAX_SIZE}")
    return list(range(size))


def _named_entry(matrix: MatrixSymbol, row: Any, column: Any) -> Expr:
    if matrix.cols == N.n:
        raise Undecided("the prover does not cover an unknown matrix with n columns")
    if matrix not in N.MATRICES:
        if matrix.rows == N.n:
            return sympy.IndexedBase(f"{matrix.name}{column}", real=True)[row]
        return Symbol(f"{matrix.name}_{row}{column}", real=True)
    if matrix.rows == N.n:
        return S(N.MATRICES[matrix][column]).xreplace({N.i: row})
    return N.MATRICES[matrix][row]
