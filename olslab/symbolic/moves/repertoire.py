"""The moves that are open to one derivation, and the order in which to try them."""

from dataclasses import replace
from functools import lru_cache

from sympy import Expr, IndexedBase, KroneckerDelta

from olslab.symbolic import notation as N
from olslab.symbolic.moves import algebra, equations, operators
from olslab.symbolic.moves.move import LIGHT, Move, Options, Repertoire, Source
from olslab.symbolic.moves.results import ADDING_ZERO, Identity, Result, table
from olslab.symbolic.moves.terms import Poly, Sides, Term
from olslab.symbolic.moves.translation import statement_of, term_of
from olslab.symbolic.ordering import textbook
from olslab.symbolic.prover import Setting
from olslab.symbolic.statements import Statement

POSITIVE = {"n", "Sxx", "sx", "sigma", "lam"}
PLAIN = {N.Sxx, N.Sxy, N.Syy, N.xbar, N.ybar, N.eps, N.eps0}  # the routine leaves these closed
OF_THE_MODEL = {*operators.MOMENTS, "eps", "eps0"}
GIVEN = Move("use what is given")
GIVEN_AS_ZERO = replace(GIVEN, awkward_back=ADDING_ZERO)
NO_COVARIANCE = Statement.of(
    N.Cov(N.eps[N.i], N.eps[N.j]), KroneckerDelta(N.i, N.j) * N.Var(N.eps[N.i])
)


def repertoires(setting: Setting, start: Sides, end: Sides, given: list[Sides]) -> list[Repertoire]:
    """The basic rules alone, and then every move but the result that is asked for."""
    terms = [term for side in (*start, *end) for term in side.terms]
    nonzero = POSITIVE | {term_of(each).like for each in setting.givens.nonzero}
    nonzero |= {atom.key for term in terms for atom, power in term.factors if power < 0}
    rows = table() if setting.has_usual_errors else _true_rows(setting)
    uncorrelated = N.UNCORRELATED in setting.assuming or setting.proves(NO_COVARIANCE)
    sides = [equations.take_from_both, equations.scale(nonzero), equations.eliminate]
    rules: list[Source] = [
        *rows["model"],
        *operators.sources(setting.givens.random_names, uncorrelated),
        algebra.constants_outside,
        algebra.n_times,
        *rows["names"],
        algebra.split_deviations,
        *rows["totals"],
        algebra.multiply_out,
    ]
    basic = Repertoire([algebra.collect, *rules, *sides], [algebra.split_sum, *algebra.PART_SPLITS])

    facts = [Identity(*fact) for fact in given if len(fact) == 2 and fact[0].atoms]
    known = [row for row in rows["results"][: _place_of_the_question(start, end)] if row.identities]
    meanings = reversed(setting.givens.definitions.items())
    routine: list[Source] = [
        algebra.collect,
        Result(GIVEN, [fact for fact in facts if fact.new.terms]),
        Result(GIVEN_AS_ZERO, [fact for fact in facts if not fact.new.terms]),
        *(row for row in known if not _lengthens(row.identities[0])),
        *rules,
        _as_weighted_sums,
        *(row for row in known if _lengthens(row.identities[0])),
        *(_written_out(name, meaning) for name, meaning in meanings if name not in PLAIN),
        *sides,
        algebra.factor_brackets,
        algebra.one_denominator,
    ]
    others: list[Source] = [
        algebra.split_sum,
        *(row.reversed() for row in known if _gathers(row.identities[0])),
        *rows["residuals"],
        *rows["rewritings"],
        algebra.signed_split,
        algebra.factor_summands,
        algebra.complete_bracket,
        algebra.complete_line,
    ]
    return [basic, Repertoire(routine, others)]


@lru_cache(maxsize=16)
def _true_rows(setting: Setting) -> dict[str, list[Result]]:
    """The table, less the identities that this model of the errors does not bear out."""

    def holds(identity: Identity) -> bool:
        sides = identity.old, identity.new
        if not any(side.uses & OF_THE_MODEL for side in sides):
            return True
        return setting.proves(statement_of(sides))

    return {
        name: [Result(row.move, list(filter(holds, row.identities))) for row in rows]
        for name, rows in table().items()
    }


def _as_weighted_sums(line: Sides) -> Options:
    if line[0].uses & operators.MOMENTS and not line[0].uses & {"beta0hat", "yhat", "e"}:
        yield from (option for row in table()["weighted-sums"] for option in row(line))


@lru_cache(maxsize=256)
def _written_out(name: Expr, meaning: Expr) -> Result:
    entry = name[N.i] if isinstance(name, IndexedBase) else name
    move = Move("write out {}", "the definition of {}", LIGHT, f"write out {name}")
    return Result(move, [Identity(Poly(term_of(entry)), Poly(term_of(textbook(meaning))))])


def _gathers(identity: Identity) -> bool:
    return len(identity.old.terms) > 1 or identity.new.key in ("beta0hat", "beta1hat")


def _lengthens(identity: Identity) -> bool:
    is_longer = len(identity.new.terms) > len(identity.old.terms)
    return is_longer and not identity.old.uses & operators.MOMENTS


def _place_of_the_question(start: Sides, end: Sides) -> int | None:
    """Which of the course's results is being asked for, if any."""
    if len(start) > 1:  # no result is an equation
        return None
    starts = [start, *(line for row in table()["disguises"] for _, line in row(start))]
    ends = {line[0].key for line in (*starts, end)}
    asked = {_gist(Identity(line[0], end[0])) for line in starts}
    for place, row in enumerate(table()["results"]):
        for identity in row.identities:
            is_end = identity.old.key in ends and identity.old.uses & operators.MOMENTS
            if is_end or _gist(identity) in asked:
                return place
    return None


@lru_cache(maxsize=256)
def _gist(identity: Identity) -> str:
    """A text that identities share if they differ only in names, arrangement and powers of n."""
    line: Sides = (identity.old - identity.new,)
    sources: list[Source] = [*table()["residuals"], *table()["names"], *table()["totals"]]
    for source in (*sources, algebra.multiply_out, algebra.collect):
        line = next((new for _, new in source(line)), line)
    common = algebra.common_factor(line[0].terms or [Term(1)])
    scale = common.split(lambda atom, _: atom.key != "n")[0]
    return equations.balance((line[0] * scale**-1, Poly()))
