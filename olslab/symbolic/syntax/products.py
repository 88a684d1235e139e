"""A run of factors, with the signs among them that reach over several: /, Σ and ∂."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

import sympy
from lark import Token
from sympy import Expr, ImmutableMatrix, S

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import ReadingError
from olslab.symbolic.syntax.choices import Choices, Doubt, Option
from olslab.symbolic.syntax.coefficients import pair_of
from olslab.symbolic.syntax.lexer import Limits

GUESSED = sympy.Dummy("n")  # the upper limit of a sum that had several indices to choose from


@dataclass(frozen=True)
class Part:
    """A part of the line: its value (a tuple for "a, b"), its place, and how it was written."""

    value: Any
    place: int
    written: Literal["", "number", "fraction", "sum()", "Σ", "[", "rows"] = ""

    @property
    def expr(self) -> Expr:
        return ImmutableMatrix(self.value) if isinstance(self.value, tuple) else self.value


PartOrToken = Part | Token


def is_sign(item: PartOrToken, kind: str, value: Any = None) -> bool:
    return isinstance(item, Token) and item.type == kind and value in (None, item.value)


def sum_of(term: Expr, limits: Limits) -> Expr:
    """The sum of a term, over the index that is written or else over the one that it has."""
    named = sorted(trees.free_indices(term) - trees.UNWRITTEN, key=str)
    index, high = limits.index, limits.high
    if index is None:
        index = named[-1] if named else N.i
        high = GUESSED if len(named) > 1 else high
    for unwritten in trees.UNWRITTEN:
        term = trees.replaced(term, unwritten, index)
    if limits.apart is not None:
        delta = sympy.KroneckerDelta(index, limits.apart, evaluate=False)
        term = trees.multiply([trees.subtract(S.One, delta), term])
    return trees.summed(term, (index, limits.low, high), kind=limits.kind)


def derivative(expr: Expr, variables: list[Expr], choices: Choices) -> Expr:
    """A derivative. By a coefficient, SSE means the SSE of the trial line."""
    if pair := pair_of(variables[0], choices.context):
        expr = trees.replaced(expr, N.SSE, N.SSE(pair.intercept, pair.slope))
    if variables == [sympy.Pow(N.sigma, 2, evaluate=False)]:
        twice = trees.multiply([S(2), N.sigma])
        return trees.multiply([sympy.Derivative(expr, N.sigma), trees.invert(twice)])
    return sympy.Derivative(expr, *variables)


def product(items: list[PartOrToken], text: str, choices: Choices) -> Expr:
    """Multiply out a list of factors and signs, from the right."""
    for before, item in pairwise(items):
        follows_a_factor = isinstance(before, Part) and before.written != "fraction"
        if follows_a_factor and isinstance(item, Part) and item.written == "number":
            raise ReadingError("put * or ^ before this number.", item.place)
    items = _with_sums_reopened(_with_derivatives(items, text, choices), choices)
    factors: list[Expr] = []
    starts: list[int] = []  # where each factor starts; -1 if a sign stands before it
    for item in reversed(items):
        if isinstance(item, Part):
            factors.insert(0, item.expr)
            starts.insert(0, item.place)
            continue
        if not factors:
            raise ReadingError("something is missing after this sign.", item.start_pos or 0)
        reach = _reach(item, factors, starts, text, choices)
        factors[:reach] = [_applied(item, trees.multiply(factors[:reach]), choices)]
        starts[:reach] = [-1 if item.type == "TIMES" else item.start_pos or 0]
    return trees.multiply(_with_numbers_apart(factors))


def _with_numbers_apart(factors: list[Expr]) -> list[Expr]:
    """In eᵀe (XᵀX)⁻¹, the first two factors make a number, which multiplies the matrix."""
    matrices = [k for k, factor in enumerate(factors) if trees.is_matrix(factor)]
    for last, following in pairwise(matrices):
        if factors[matrices[0]].rows == factors[last].cols == 1 != factors[following].rows:
            number = sympy.Trace(trees.multiply(factors[: last + 1]))
            return [number, *factors[last + 1 :]]
    return factors


def _reach(sign: Token, factors: list[Expr], starts: list[int], text: str, choices: Choices) -> int:
    """How many of the factors after a sign it applies to."""
    side_by_side = next((k for k in range(1, len(starts)) if starts[k] < 0), len(starts))
    if sign.type == "BY" or getattr(sign.value, "kind", None) is sympy.Product:
        return len(factors)
    if sign.type == "SIGMA":
        # As in print, Σ reaches to the last factor that still carries an index, so that
        # Σx Σy is a product of two sums and Σ(x − x̄)(y − ȳ) is one sum.
        indexed = [k + 1 for k, factor in enumerate(factors) if trees.free_indices(factor)]
        own = {sign.value.index, sign.value.apart, *trees.UNWRITTEN}  # Σⱼxⱼ² xᵢ ends before the xᵢ
        indexed = [k for k in indexed if trees.free_indices(factors[k - 1]) & own] or indexed
        return max(indexed, default=1 if any(f.has(sympy.Sum) for f in factors) else len(factors))
    if is_sign(sign, "PREFIX", "log"):
        return side_by_side
    if is_sign(sign, "TIMES", "/") and side_by_side > 1:
        touching = 1
        while touching < side_by_side and not text[starts[touching] - 1].isspace():
            touching += 1
        note = "The product after / is taken to be all below the line."
        options = [Option(1)]
        if touching > 1:
            options.append(Option(touching, note))
        if side_by_side > touching:
            options.append(Option(side_by_side, note, Doubt.ASK))
        return choices.pick(("/", *factors[:2]), options)
    return 1


def _applied(sign: Token, operand: Expr, choices: Choices) -> Expr:
    value: Any = sign.value
    if sign.type == "SIGMA":
        result = sum_of(operand, value)
        if value.apart is not None and choices.pick("i ≠ j", _both_indices(choices.context)):
            result = sum_of(result, Limits(value.apart))
        return result
    if sign.type == "BY":
        return derivative(operand, value, choices)
    if sign.type == "PREFIX":
        return FUNCTIONS[value](operand)
    if value == "/":
        if trees.is_matrix(operand) and operand.shape != (1, 1):
            message = "one cannot divide by a matrix. Use its inverse, (…)^-1."
            raise ReadingError(message, sign.start_pos or 0)
        return sympy.Inverse(operand) if trees.is_matrix(operand) else trees.invert(operand)
    return trees.negate(operand) if value == "-" else operand


def _both_indices(context: str) -> list[Option]:
    """Σ over i ≠ j is a double sum, unless another Σ stands before it."""
    options = [Option(True), Option(False)]
    is_inner = re.search(r"(?:sum|Σ)[^+=]*=?[^+=]*(?:sum|Σ)[^+]{0,14}(?:≠|\\ne)", context)
    return options[::-1] if is_inner else options


def _with_derivatives(items: list[PartOrToken], text: str, choices: Choices) -> list[PartOrToken]:
    """Each ∂F/∂b as one factor, and each ∂/∂b as a sign that reaches to the end."""
    first = next((k for k, item in enumerate(items) if is_sign(item, "PARTIAL")), None)
    if first is None:
        return items
    sign: Any = items[first]
    lines = [k for k in range(first, len(items) - 1) if is_sign(items[k + 1], "PARTIAL")]
    variables: list[Expr] = []
    end = lines[0] + 1 if lines and is_sign(items[lines[0]], "TIMES", "/") else len(items)
    while len(variables) < sign.value and end + 1 < len(items) and is_sign(items[end], "PARTIAL"):
        by = getattr(items[end + 1], "expr", S.Zero)
        variables += [by.base] * 2 if sign.value == 2 and by.is_Pow else [by]
        end += 2
    if len(variables) != sign.value or any(variable.is_Number for variable in variables):
        raise ReadingError("write a derivative as dSSE/db0, or as diff(…, b0).", sign.start_pos)
    above = items[first + 1 : lines[0]]
    whole: PartOrToken = Token("BY", variables, start_pos=sign.start_pos)
    if above:
        function = product(above, text, choices)
        whole = Part(derivative(function, variables, choices), sign.start_pos)
    return [*items[:first], whole, *_with_derivatives(items[end:], text, choices)]


def _with_sums_reopened(items: list[PartOrToken], choices: Choices) -> list[PartOrToken]:
    """In sum(yᵢ − b₀) xᵢ, the xᵢ is most likely meant to be inside the sum."""
    for place, item in enumerate(items):
        if not (isinstance(item, Part) and item.written == "sum()"):
            continue
        index, low, high = item.value.limits[0]
        later = items[place + 1 :]
        stop = next((k for k, other in enumerate(later) if is_sign(other, "SIGMA")), len(later))
        parts = [other for other in later[:stop] if isinstance(other, Part)]
        if any(trees.free_indices(part.expr) & {index, *trees.UNWRITTEN} for part in parts):
            inside = Option(True, "The factor after sum(…) is taken to be inside the sum.")
            if choices.pick(("reopen", item.value), [inside, Option(False)], lasting=True):
                sign = Token("SIGMA", Limits(index, low, high), start_pos=item.place)
                term = replace(item, value=item.value.function, written="")
                return [*items[:place], sign, term, *_with_sums_reopened(later, choices)]
    return items


def _mean(term: Expr) -> Expr:
    if isinstance(term, sympy.Indexed) and term.base in (N.x, N.y) and trees.free_indices(term):
        return N.xbar if term.base == N.x else N.ybar
    return trees.multiply([trees.invert(N.n), sum_of(term, Limits())])


def _trace(matrix: Expr) -> Expr:
    if isinstance(matrix, N.Var) and trees.is_matrix(matrix.args[0]):
        # The identity tells SymPy that the variance of a vector is a matrix.
        matrix = trees.multiply([sympy.Identity(matrix.args[0].rows), matrix])
    return sympy.Trace(matrix)


FUNCTIONS: dict[str, Any] = {
    "sqrt": lambda u: sympy.Pow(u, S.Half, evaluate=False),
    "abs": lambda u: sympy.Abs(u, evaluate=False),
    "mean": _mean,
    "sum": lambda u: sum_of(u, Limits()),
    "log": lambda u: sympy.log(u, evaluate=False),
    "exp": lambda u: sympy.exp(u, evaluate=False),
    "Eq": lambda u, v: sympy.Eq(u, v, evaluate=False),
    "inv": sympy.Inverse,
    "trace": _trace,
    "KroneckerDelta": lambda u, v: sympy.KroneckerDelta(u, v, evaluate=False),
    "SSE": N.SSE,
    "E": N.E,
    "Var": N.Var,
    "Cov": N.Cov,
}
