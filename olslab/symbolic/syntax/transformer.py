"""What each rule of the grammar means: the expression that it builds, in the order typed."""

import re
from dataclasses import replace
from typing import Any

import sympy
from lark import Token, Transformer, v_args
from sympy import Expr, Indexed, Pow, S, Sum

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import ReadingError
from olslab.symbolic.syntax.choices import Choices, Doubt, Option
from olslab.symbolic.syntax.lexer import ONLY_IN_A_SUM, Limits
from olslab.symbolic.syntax.printer import as_text
from olslab.symbolic.syntax.products import FUNCTIONS, Part, derivative, is_sign, product, sum_of

N_LESS_1 = trees.subtract(N.n, S.One)
OUTSIDE = (
    "A term with an index stands outside the sum, since Σ reaches only to the next + or −. "
    "If it belongs inside, put brackets round all that is summed."
)


@v_args(inline=True)
class Builder(Transformer):
    def __init__(self, text: str, choices: Choices) -> None:
        super().__init__()
        self.text, self.choices = text, choices

    def start(self, *parts: Any) -> Expr:
        return self._list(parts, 0, "").expr

    def terms(self, *items: Any) -> Part:
        if len(items) == 1:
            return items[0]
        signs, parts = [Token("SIGN", "+"), *items[1::2]], list(items[::2])
        terms: list[Expr] = []
        for sign, part in reversed(_without_dots(signs, parts)):
            term = part.expr
            if part.written == "Σ":
                term, terms = self._stretched(term, terms)
            terms.insert(0, trees.negate(term) if sign == "-" else term)
        return Part(trees.add(terms), parts[0].place)

    def _stretched(self, term: Expr, later: list[Expr]) -> tuple[Expr, list[Expr]]:
        """In Σxᵢ² − xᵢx̄ the sum ends at the minus sign, but its writer may not have known."""
        total = term
        while total.is_Mul:
            total = total.args[-1]
        if not isinstance(total, Sum):
            return term, later
        indices = {total.variables[0], *trees.UNWRITTEN}
        stray = [k + 1 for k, other in enumerate(later) if trees.free_indices(other) & indices]
        if not stray:
            return term, later
        note = "The sum is taken to cover the terms after it, though it has no brackets."
        ends = dict.fromkeys([stray[-1], len(later)])
        options = [Option(0, OUTSIDE), *(Option(end, note, Doubt.STRETCH) for end in ends)]
        end = self.choices.pick("stretch", options)
        wider = sum_of(trees.add([total.function, *later[:end]]), Limits(*total.limits[0]))
        return trees.replaced(term, total, wider), later[end:]

    def factors(self, *groups: Any) -> Part:
        items = sympy.flatten(groups, cls=list)
        first = items[0]
        if len(items) == 1 and isinstance(first, Part):
            return first
        place = first.place if isinstance(first, Part) else first.start_pos
        has_sigma = any(is_sign(item, "SIGMA") for item in items)
        return Part(product(items, self.text, self.choices), place, "Σ" if has_sigma else "")

    def signed(self, *items: Any) -> list[Any]:
        return list(items)

    implied = signed

    def exponent(self, *items: Any) -> Expr:
        return product(list(items), self.text, self.choices)

    def power(self, base: Part, exponent: Expr) -> Part:
        if base.written == "sum()" and base.value.function.is_Add:
            inside = Option(True, "The power is taken to be inside the sum.")
            outside = Option(False, "The power is taken to be of the whole sum.")
            if self.choices.pick(("sum(…)^2", base.value), [inside, outside], lasting=True):
                term = Pow(base.value.function, exponent, evaluate=False)
                return replace(base, value=trees.summed(term, *base.value.limits))
        is_a_mean = isinstance(base.value, N.E) and self.text[base.place] not in "([{"
        if is_a_mean and base.value.args[0].is_Add and exponent == 2:
            inside = Option(True, "E(…)² is taken as the expected value of the square.")
            if self.choices.pick("E(…)^2", [Option(False), inside], lasting=True):
                return Part(N.E(Pow(base.value.args[0], exponent, evaluate=False)), base.place)
        # Braces do not show in print, so {20σ}^2 looks like 20σ².
        in_braces = self.text[base.place] == "{" and base.expr.is_Mul
        on_last = Option(True, "The power is taken to be on the last factor in the braces.")
        if in_braces and self.choices.pick("{…}^2", [Option(False), on_last]):
            *others, last = base.expr.args
            return Part(trees.multiply([*others, Pow(last, exponent, evaluate=False)]), base.place)
        if not trees.is_matrix(base.expr):
            return Part(Pow(base.expr, exponent, evaluate=False), base.place)
        if exponent == 2:
            return Part(trees.multiply([base.expr, base.expr]), base.place)
        if exponent == -1:
            return Part(sympy.Inverse(base.expr), base.place)
        raise ReadingError("a matrix takes the powers -1 and 2 only.", base.place)

    def transpose(self, base: Part, mark: Any) -> Part:
        if base.written == "[" and base.expr.cols == 1:
            return base  # a column, written as a transposed row to save space
        # SymPy takes the moment of a vector for a number, so the transpose goes inside it.
        if isinstance(base.expr, N.E) and trees.is_matrix(base.expr.args[0]):
            return Part(N.E(sympy.Transpose(base.expr.args[0])), base.place)
        if not trees.is_matrix(base.expr):
            raise ReadingError("only a matrix or a vector can be transposed.", mark.start_pos)
        return Part(sympy.Transpose(base.expr), base.place)

    def method(self, base: Part, name: Token) -> Part:
        return Part(FUNCTIONS[name.value](base.expr), base.place)

    def leaf(self, token: Any) -> Part:
        return Part(token.value, token.start_pos, "number" if token.type == "NUMBER" else "")

    def group(self, opening: Any, *rest: Any) -> Part:
        *items, closing = rest
        if opening.value + closing.value not in ("()", "[]", "{}"):
            raise ReadingError(
                "this bracket is not of the kind that was opened.", closing.start_pos
            )
        if len(items) > 1:
            return self._list(items, opening.start_pos, opening.value)
        inner = items[0]
        if opening.value == inner.written == "[":
            return Part((inner.value,), opening.start_pos, "[")
        return inner if isinstance(inner.value, tuple) else Part(inner.value, opening.start_pos)

    def _list(self, items: Any, place: int, bracket: str) -> Part:
        """Entries between commas. Semicolons end the rows of a matrix."""
        if len(items) == 1:
            return items[0]
        may_be_decimal = bracket != "[" and not re.search(r"[A-Za-z,]\s*$", self.text[:place])
        rows: list[list[Any]] = [[]]
        for item in items:
            if isinstance(item, Part):
                rows[-1].append(item.value)
            elif item.value == ";":
                rows.append([])
            elif may_be_decimal and re.match(r"\d,\d", self.text[item.start_pos - 1 :]):
                message = "a comma does not belong here. Write decimals with a point, as in 0.5."
                raise ReadingError(message, item.start_pos)
        if len(rows) == 1:
            return Part(tuple(rows[0]), place, "[")
        return Part(tuple(tuple(row) for row in rows if row), place, "rows")

    def call(self, name: Any, argument: Part) -> Part:
        if name.value == "Matrix":
            return argument
        has_commas = argument.written == "[" and self.text[argument.place] != "["
        several = (has_commas or name.value == "Cov") and isinstance(argument.value, tuple)
        values = argument.value if several else (argument.expr,)
        try:
            if name.value == "diff":
                return Part(derivative(values[0], list(values[1:]), self.choices), name.start_pos)
            if name.value in ("E", "Var", "Cov"):
                return Part(self._moment(name.value, values), name.start_pos)
            functions = {**FUNCTIONS, "SD": self._deviation, "SE": self._standard_error}
            functions |= {"SE²": self._estimated_variance, "Cor": self._correlation}
            return Part(functions[name.value](*values), name.start_pos)
        except (TypeError, ValueError, IndexError) as error:
            message = f"{name.value} cannot take what is in its brackets."
            if re.search(r"\d,\d", self.text):
                message += " Write a number with no commas in it."
            raise ReadingError(message, name.start_pos) from error

    def _deviation(self, value: Expr) -> Expr:
        return FUNCTIONS["sqrt"](self._moment("Var", [value]))

    def _standard_error(self, estimate: Expr) -> Expr:
        spread = FUNCTIONS["sqrt"](N.Var(estimate))
        estimated = trees.multiply([N.sigmahat, trees.invert(N.sigma), spread])
        note = "SE is taken as the standard deviation, with σ̂ in place of σ."
        return self.choices.pick("SE", [Option(estimated, note), Option(spread)])

    def _estimated_variance(self, estimate: Expr) -> Expr:
        return Pow(self._standard_error(estimate), 2, evaluate=False)

    def _correlation(self, first: Expr, second: Expr) -> Expr:
        spreads = trees.multiply([self._moment("Var", [each]) for each in (first, second)])
        scale = trees.invert(FUNCTIONS["sqrt"](spreads))
        return trees.multiply([self._moment("Cov", [first, second]), scale])

    def _moment(self, name: str, values: Any) -> Expr:
        """E, Var or Cov. Of a whole column, as in Cov(x, y), they are the sample's own."""
        if name == "Cov" and len(values) == 1:
            name = "Var"
        whole = sympy.Tuple(*values)
        if not whole.has(trees.LONE):
            return FUNCTIONS[name](*values)
        # At one point x is fixed, so Var(X + Y) = Var(X) + Var(Y) would be true by default.
        are_random = all(value.has(N.y, N.e, N.yhat) for value in values)
        doubt = Doubt.PLAIN if are_random or whole.has(N.eps) else Doubt.CLASH
        options = [
            Option(N_LESS_1, f"{name} of a whole column is taken over the sample, with n − 1."),
            Option(N.n, f"{name} of a whole column is taken over the sample, with n."),
            Option(None, f"{name} is taken at the point i.", doubt),
        ]
        if whole.has(N.eps):
            options.reverse()
        divisor = self.choices.pick("sample moments", options)
        if divisor is None:
            return FUNCTIONS[name](*(trees.replaced(value, trees.LONE, N.i) for value in values))
        if name == "E":
            return FUNCTIONS["mean"](*values)
        first, second = (trees.subtract(v, FUNCTIONS["mean"](v)) for v in (values[0], values[-1]))
        term = Pow(first, 2, evaluate=False) if first == second else trees.multiply([first, second])
        return trees.multiply([sum_of(term, Limits()), trees.invert(divisor)])

    def called_sum(self, word: Any, argument: Part) -> Part:
        match argument.value:
            case (Expr() as term, sympy.Symbol(is_integer=True) as index):
                return Part(sum_of(term, replace(word.value, index=index)), word.start_pos)
            case (Expr() as term, (sympy.Symbol() | sympy.Indexed() as index, low, high)):
                # On its own, a letter such as m or k was taken for a constant or a sequence.
                named = N.index_named(getattr(index, "base", index).name)
                term = trees.replaced(term, index, named)
                limits = Limits(named, low, high, kind=word.value.kind)
                return Part(sum_of(term, limits), word.start_pos)
        total = sum_of(argument.expr, word.value)
        return Part(total, word.start_pos, "sum()" if isinstance(total, Sum) else "")

    def fraction(self, top: Part, bottom: Part) -> Part:
        line = Token("TIMES", "/", start_pos=bottom.place)
        quotient = product([replace(top, written=""), line, bottom], self.text, self.choices)
        return Part(quotient, top.place - 1, "fraction")

    def absolute(self, inner: Part) -> Part:
        return Part(FUNCTIONS["abs"](inner.expr), inner.place)


def _without_dots(signs: list[Token], parts: list[Part]) -> list[tuple[str, Part]]:
    """Each term after its sign, with a run such as x₁² + x₂² + … + xₙ² as one sum."""
    terms: list[tuple[str, Part]] = []
    for token, part in zip(signs, parts, strict=True):
        sign = token[0]
        if token.endswith("…"):
            entries = [entry for entry in part.expr.atoms(Indexed) if entry.indices == (N.n,)]
            general = trees.substituted(part.expr, {entry: entry.base[N.i] for entry in entries})
            # As text, since c₁ was read as a constant and cₙ as an entry.
            written = [(own, as_text(term.expr)) for own, term in terms]
            at = (trees.replaced(general, N.i, S(k)) for k in range(1, len(terms) + 1))
            run = [(sign, as_text(term)) for term in at]
            count = next((k for k in range(1, len(run) + 1) if written[-k:] == run[:k]), 0)
            if not (entries and count):
                raise ReadingError(ONLY_IN_A_SUM, token.start_pos or 0)
            _, first = terms[-count]
            part = Part(sum_of(general, Limits(N.i)), first.place)
            del terms[-count:]
        terms.append((sign, part))
    return terms
