"""What a proof may take for granted: definitions, a model of the errors, and other facts."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import sympy
from sympy import Basic, Expr, Indexed, S, Symbol

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import Undecided
from olslab.symbolic.prover.interpreter import (
    CENTRE,
    COVARIANCE,
    ERROR_MEAN,
    ERROR_SIZE,
    LINE,
    VARIANCE,
)
from olslab.symbolic.prover.matrices import Flattener, names_in, reindexed, shape, spare_indices
from olslab.symbolic.statements import Chain, Relation, Statement
from olslab.symbolic.syntax import as_text

OPERATORS: dict[Relation, str] = {"=": "==", "≠": "!=", "≤": "<=", "≥": ">=", "<": "<", ">": ">"}
OPPOSITE: dict[Relation, Relation] = {"=": "≠", "≠": "=", "≤": ">", ">": "≤", "≥": "<", "<": "≥"}
FLIPPED: dict[Relation, Relation] = {"≤": "≥", "<": ">"}
MODEL = {N.MEAN_ZERO: ERROR_MEAN, N.EQUAL_VARIANCE: VARIANCE, N.UNCORRELATED: COVARIANCE}
USUAL = {ERROR_MEAN: S.Zero, VARIANCE: N.sigma**2, COVARIANCE: S.Zero}
TRUE_LINE = N.beta0 + N.beta1 * N.x[N.i]
FREE = {LINE: TRUE_LINE, CENTRE: LINE[N.i] + ERROR_MEAN[N.i], VARIANCE: ERROR_SIZE[N.i] ** 2}
NEVER_DEFINED = {N.y, N.y0, N.x0, N.beta0, N.beta1}
MOST_SIZES = 14  # that are listed for n, on each side of a bound


@dataclass(frozen=True)
class Comparison:
    """Two plain expressions, without matrices or derivatives, and a relation between them."""

    left: Expr
    right: Expr = S.Zero
    relation: Relation = "="
    source: "Comparison | None" = field(default=None, compare=False)  # as the user wrote it

    @classmethod
    def of(cls, relation: Basic) -> "Comparison":
        (sign,) = (sign for sign, operator in OPERATORS.items() if operator == relation.rel_op)
        return cls(relation.lhs, relation.rhs, sign)

    @property
    def ordered(self) -> tuple[Expr, Expr]:
        """The sides; for an inequality, the larger first."""
        return (self.right, self.left) if self.relation in "≤<" else (self.left, self.right)

    @property
    def forward(self) -> Relation:
        """The relation between the sides in that order."""
        return FLIPPED.get(self.relation, self.relation)

    @cached_property
    def difference(self) -> Expr:
        first, second = self.ordered
        return first if second is S.Zero else trees.subtract(first, second)

    @cached_property
    def indices(self) -> list[Symbol]:
        """As a given, it holds at every value of these. i ≠ j and xᵢ ≠ xⱼ are about one pair."""
        free = sorted(trees.free_indices(self.difference), key=str)
        one_pair = len(free) > 1 and self.relation in "≠<>"
        return free if self.difference.has(Indexed) and not one_pair else []

    def as_sympy(self) -> Basic:
        return sympy.Rel(self.left, self.right, OPERATORS[self.relation], evaluate=False)

    def summed(self) -> list["Comparison"]:
        """What follows for sums, if this holds at every value of its one index."""
        (index,) = self.indices
        weights = {"=": [S.One, N.x[index]], "≠": []}.get(self.relation, [S.One])
        sums = (trees.total(trees.multiply([weight, self.difference]), index) for weight in weights)
        return [Comparison(total, S.Zero, self.forward) for total in sums]

    def opposite(self) -> "Comparison":
        return Comparison(self.left, self.right, OPPOSITE[self.relation])

    def __str__(self) -> str:
        if self.source:
            return str(self.source)
        return f"{as_text(self.left)} {self.relation} {as_text(self.right)}"


SPREAD = Comparison(N.Sxx, S.Zero, ">")


@dataclass(frozen=True)
class Givens:
    """The course's definitions and a user's `given`, sorted by kind."""

    definitions: dict[Expr, Expr]
    model: dict[Expr, Expr] = field(default_factory=dict)
    facts: tuple[Comparison, ...] = ()

    @classmethod
    def of(cls, given: Statement) -> "Givens":
        """Take equations as definitions or as the model where they can be; the rest are facts."""
        givens = cls(dict(N.DEFINITIONS))
        chains = [chain for chain in given.chains if not givens._define(chain)]
        meanings = givens.definitions
        for name in meanings.keys() - N.DEFINITIONS.keys():
            meanings[name] = Flattener(meanings).scalar(meanings[name])
        facts = givens.entries(Statement(tuple(chains)))
        facts = [rest for fact in facts for rest in givens._beyond_the_model(fact)]
        if N.x in givens.definitions:
            facts.append(SPREAD)
        if VARIANCE in givens.model:
            rule = Comparison(N.Var(N.eps[N.i]), S.Zero, "≥")
            facts.append(replace(rule, left=givens.model[VARIANCE], source=rule))
        return givens.also(facts)

    def _define(self, chain: Chain) -> bool:
        """Add the definition that this equation makes of a constant or a sequence, if any."""
        left, right = chain.left, chain.right
        if chain.relation != "=" or len(chain.sides) != 2 or shape(right) != (1, 1):
            return False
        letters = trees.free_indices(left)
        name = left.base if isinstance(left, Indexed) and set(left.indices) == letters else left
        if not isinstance(name, Symbol | sympy.IndexedBase) or name.is_nonnegative:
            return False
        used = set(names_in(right, self.definitions))
        if name in {*self.definitions, *NEVER_DEFINED, *used} or errors_in(right):
            return False
        if len(letters) > 1 or not trees.free_indices(right) <= letters or name.is_integer:
            return False
        if name == N.x and (N.y in used or right.has(N.TrialSSE, *N.MOMENTS)):
            return False
        self.definitions[name] = _at_i_and_j(right, list(letters))
        return True

    def _beyond_the_model(self, fact: Comparison) -> list[Comparison]:
        """Add what a given says of the errors to the model, and return what else it says."""
        if fact.relation != "=":
            return [fact]
        left, right = (fact.right, fact.left) if fact.right.has(*N.MOMENTS) else fact.ordered
        is_a_deviation = left.is_Pow and left.exp == S.Half and isinstance(left.base, N.Var)
        if is_a_deviation and self._models(Comparison(left.base, right**2)):
            return [Comparison(right, S.Zero, "≥", fact.source)]
        if pair := _correlated_errors(left):
            first, second = (VARIANCE[error.indices] for error in pair)
            if self._models(Comparison(N.Cov(*pair), right * sympy.sqrt(first * second))):
                return [Comparison(side, S.One, "≤", fact.source) for side in (right, -right)]
        return [] if self._models(fact) else [fact]

    def _models(self, fact: Comparison) -> bool:
        """Add what this equation says of every error's mean, variance or covariances, if so."""
        left, right = (fact.right, fact.left) if errors_in(fact.right) else fact.ordered
        errors = errors_in(left)
        # In yᵢ = … + εᵢ, the other terms are the true line.
        if isinstance(left, Indexed) and left.base == N.y and N.eps[left.indices] in right.args:
            rest = list(right.args)
            rest.remove(N.eps[left.indices])
            errors, right = [left] if right.is_Add else [], trees.add(rest)
        letters = list(dict.fromkeys(error.indices[0] for error in errors))
        if not letters or set(letters) != trees.free_indices(sympy.Tuple(left, right)):
            return False
        if {N.y, N.y0, N.E} & set(names_in(right, self.definitions)):
            return False
        value = _at_i_and_j(right, letters)
        first = _mean_at(errors[0], N.i)
        second = _mean_at(errors[-1], N.j if len(letters) > 1 else N.i)
        if isinstance(left, Indexed):
            part = LINE
        elif len(errors) == 1:
            part, value = ERROR_MEAN, trees.subtract(value, first - ERROR_MEAN[N.i])
        else:
            part = VARIANCE if len(letters) == 1 else COVARIANCE
            value = trees.subtract(value, first * second) if isinstance(left, N.E) else value
        if part in self.model:
            return False
        self.model[part] = value
        if part == LINE:
            self.definitions[N.eps] = trees.subtract(N.y[N.i], value)
        is_a_matrix = fact.source is not None and shape(fact.source.left) != (1, 1)
        if part == COVARIANCE and (is_a_matrix or value.has(sympy.KroneckerDelta)):  # i = j too
            self.model.setdefault(VARIANCE, reindexed(value, {N.j: N.i}))
        return True

    def also(self, facts: Iterable[Comparison]) -> "Givens":
        return replace(self, facts=(*self.facts, *facts))

    def meanings(self, assuming: Collection[N.Assumption]) -> dict[Expr, Expr]:
        """The definitions and the model. A part that is neither given nor assumed is free."""
        assumed = {MODEL[assumption]: USUAL[MODEL[assumption]] for assumption in assuming}
        return self.definitions | FREE | assumed | self.model

    def covariance_bounds(self, assuming: Collection[N.Assumption]) -> list[Comparison]:
        """A common covariance that is given cannot exceed the common variance in size."""
        variance = self.meanings(assuming)[VARIANCE]
        covariance = self.model.get(COVARIANCE, S.Zero)
        if covariance == 0 or trees.free_indices(sympy.Tuple(variance, covariance)):
            return []
        rule = Comparison(abs(N.Cov(N.eps[N.i], N.eps[N.j])), N.Var(N.eps[N.i]), "≤")
        return [Comparison(side, variance, "≤", rule) for side in (covariance, -covariance)]

    @property
    def nonzero(self) -> tuple[Expr, ...]:
        return tuple(fact.difference for fact in self.facts if fact.relation in "≠<>")

    @cached_property
    def constants(self) -> list[Expr]:
        """Those that the user defined."""
        return [name for name in self.definitions if name.is_Symbol and name not in N.DEFINITIONS]

    @cached_property
    def random_names(self) -> frozenset[str]:
        """The defined names that depend on the errors."""
        return frozenset(name.name for name in self.definitions if self.depends_on_y(name))

    @cached_property
    def bounds_on_y(self) -> list[Comparison]:
        """The inequalities that depend on the errors, and so must hold however those fall."""
        bounds = [fact for fact in self.facts if fact.relation not in "=≠"]
        return [bound for bound in bounds if self.depends_on_y(bound.difference)]

    def depends_on_y(self, expr: Basic) -> bool:
        return not {N.y, N.y0}.isdisjoint(names_in(expr, self.definitions))

    @cached_property
    def signs(self) -> dict[Expr, bool]:
        """Each name that is given as not negative, with whether it is positive."""
        found: dict[Expr, bool] = {}
        for fact in self.facts:
            larger, smaller = fact.ordered
            name = larger.base if isinstance(larger, Indexed) and fact.indices else larger
            if fact.relation not in "=≠" and smaller.is_Rational and smaller >= 0:
                found[name] = found.get(name) or fact.relation in "<>" or bool(smaller > 0)
        return found

    @cached_property
    def fixed_indices(self) -> frozenset[Symbol]:
        """The letters that stand for particular points, as in i ≠ j."""
        particular = [fact.difference for fact in self.facts if not fact.indices]
        return frozenset().union(*map(trees.free_indices, particular))

    @cached_property
    def apart(self) -> list[tuple[Expr, Expr]]:
        """The pairs of indices that are given as different."""
        pairs = [(fact.left, fact.right) for fact in self.facts if fact.relation in "≠<>"]
        return [pair for pair in pairs if all(side.is_Symbol and side.is_integer for side in pair)]

    @cached_property
    def sizes(self) -> list[int]:
        """The first values of n that the givens about n alone allow. Empty if there is none."""
        facts = [fact for fact in self.facts if fact.difference.free_symbols == {N.n}]
        facts = [fact for fact in facts if fact.difference.is_polynomial(N.n)]
        polys = [sympy.Poly(fact.difference, N.n) for fact in facts]
        if not all(poly.domain.is_QQ or poly.domain.is_ZZ for poly in polys):
            facts, polys = [], []
        bounds = [math.floor(low) for poly in polys for (low, _), _ in poly.intervals(eps=S.Half)]
        sizes = sorted({max(2, start + k) for start in (2, *bounds) for k in range(MOST_SIZES)})
        for fact, poly in zip(facts, polys, strict=True):
            operator = OPERATORS[fact.forward]
            sizes = [size for size in sizes if sympy.Rel(poly.eval(size), 0, operator)]
        return sizes

    def term_by_term(self, claim: Comparison) -> Comparison | None:
        """The same inequality between the terms of two sums, at any one point."""
        sums = [self.definitions.get(side, side) for side in claim.ordered]
        if claim.relation in "=≠" or not all(map(trees.is_total, sums)):
            return None
        point = spare_indices(self.fixed_indices | trees.free_indices(claim.difference))[0]
        larger, smaller = (reindexed(each.function, {each.variables[0]: point}) for each in sums)
        return Comparison(larger, smaller, claim.forward)

    def entries(self, line: Statement, model: Basic | None = None) -> list[Comparison]:
        """The plain comparisons that a line makes. An expression stands for "expression = 0"."""
        flattener = Flattener(self.definitions, self.fixed_indices, model)
        return [
            Comparison(*pair, chain.relation, Comparison(*ends, chain.relation))
            for chain in line.chains
            for ends in pairwise(chain.sides if len(chain.sides) > 1 else (chain.left, S.Zero))
            for pair in flattener.paired_entries(*ends, only_numbers=chain.relation != "=")
        ]

    def claims(self, line: Statement) -> list[Comparison]:
        """The entries of a line that is to be judged."""
        zero = [fact.difference for fact in self.facts if fact.relation == "="]
        fixes_y = any(map(self.depends_on_y, zero))
        if fixes_y and N.E in names_in(sympy.Tuple(*line.sides), self.definitions):
            raise Undecided("an expected value cannot be taken given an equation in y")
        if LINE in self.model and line.has(N.eps0):
            raise Undecided("the model that is given does not cover a new point")
        about_y = [each for each in zero if N.E in names_in(each, self.definitions)]
        return self.entries(line, sympy.Tuple(TRUE_LINE, N.sigma, *self.model.values(), *about_y))


def _at_i_and_j(expr: Expr, letters: list[Symbol]) -> Expr:
    changes = {old: new for old, new in zip(letters, (N.i, N.j), strict=False) if old != new}
    return reindexed(expr, changes) if changes else expr


def _mean_at(entry: Indexed, index: Symbol) -> Expr:
    """The mean of y or of ε, whichever this is an entry of."""
    return ERROR_MEAN[index] + (LINE[index] if entry.base == N.y else 0)


def _correlated_errors(expr: Expr) -> list[Indexed]:
    """The two entries of ε or y of which this is the correlation, if it is one."""
    for covariance in expr.atoms(N.Cov):
        u, v = covariance.args
        if expr.is_Mul and sympy.Mul(*expr.args) == covariance / sympy.sqrt(N.Var(u) * N.Var(v)):
            return errors_in(covariance) if u != v else []
    return []


def errors_in(moment: Expr) -> list[Indexed]:
    """The one or two entries of ε or y of which this is the mean, variance or covariance."""
    if not isinstance(moment, N.MOMENTS):
        return []
    parts = list(moment.args) * (2 if isinstance(moment, N.Var) else 1)
    if isinstance(moment, N.E):
        squared = parts[0].is_Pow and parts[0].exp == 2
        parts = [parts[0].base] * 2 if squared else list(sympy.Mul.make_args(parts[0]))
    plain = all(isinstance(part, Indexed) and part.base in (N.y, N.eps) for part in parts)
    return parts if plain and len(parts) <= 2 else []
