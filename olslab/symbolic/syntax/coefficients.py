"""The letters that books give the intercept and the slope, and how one pair is read as another."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from sympy import Derivative, Expr, Indexed, Symbol, Tuple

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.ordering import textbook
from olslab.symbolic.statements import Statement
from olslab.symbolic.syntax.choices import Choices, Option
from olslab.symbolic.syntax.names import LOSSES
from olslab.symbolic.syntax.printer import as_unicode
from olslab.symbolic.syntax.typography import HAT


class Pair(NamedTuple):
    """An intercept and a slope; for the course's pairs, also a second slope and the vector."""

    intercept: Any
    slope: Any
    second: Any = None
    vector: Any = None


def _named(name: str) -> Symbol:
    return Symbol(name, real=True)


def _pairs(spellings: str) -> list[Pair]:
    return [Pair(*map(_named, pair.split())) for pair in spellings.split(",")]


TRIAL = Pair(N.b0, N.b1, N.b2, N.b_vec)
BEST = Pair(N.beta0hat, N.beta1hat, _named("betahat_2"), N.betahat_vec)
TRUE = Pair(N.beta0, N.beta1, _named("beta_2"), N.beta_vec)

# Each family holds the pairs that share a letter, with the course's pair that they usually mean.
FAMILIES: list[tuple[list[Pair], Pair]] = [
    *(([own, Pair(own.slope, own.second)], own) for own in (TRIAL, BEST, TRUE)),
    (_pairs("a b, b a, c m, b m, b w"), TRIAL),
    (_pairs("a_0 a_1"), TRIAL),
    (_pairs("B_0 B_1"), TRIAL),
    (_pairs("theta_0 theta_1"), TRIAL),
    ([Pair(_named("w_0"), N.w[1])], TRIAL),
    (_pairs("alpha beta, beta alpha"), TRUE),
    (_pairs("alphahat betahat, betahat alphahat"), BEST),
    (_pairs("ahat bhat, bhat ahat, chat mhat, bhat mhat"), BEST),
    (_pairs("thetahat_0 thetahat_1"), BEST),
    (_pairs("Bhat_0 Bhat_1"), BEST),
]


def pair_of(name: Expr, context: str) -> Pair | None:
    """The pair that a coefficient belongs to. The letters in the text settle which b is meant."""
    letters = set(re.findall(r"(?<![A-Za-z\\])d?n?([a-z])(?![a-w\d₀₁]|_\W?\d)", context))
    pairs = [pair for family, _ in FAMILIES for pair in family if name in pair]
    if name in (N.a, N.c, N.m):  # on its own, each is just a constant
        pairs = [pair for pair in pairs if {str(pair.intercept), str(pair.slope)} <= letters]

    def likelihood(pair: Pair) -> tuple[int, bool]:
        return len(letters & set(map(str, pair))), _multiplies_x(pair.slope, context)

    return max(pairs, key=likelihood, default=None)


def pairs_in(
    lines: Sequence[Statement], choices: Choices, ignoring: Collection[Any] = ()
) -> Iterator[tuple[Pair, Pair]]:
    """Each pair that the lines use, with the course's pair that it usually means."""
    present = {name for line in lines for side in line.sides for name in trees.leaves(side)}
    present -= set(ignoring)
    for number, (family, usual) in enumerate(FAMILIES):
        counts = [len(present & set(pair)) for pair in family]
        if not any(counts):
            continue
        likely = [pair for pair, count in zip(family, counts, strict=True) if count == max(counts)]
        likely.sort(key=lambda pair: not _multiplies_x(pair.slope, choices.context))
        if family[0] == usual and _counts_from_one(choices.context) and counts[1]:
            yield choices.pick("from one", [Option(pair) for pair in reversed(family)]), usual
        else:
            options = map(Option, likely if max(counts) > 1 else likely[:1])
            yield choices.pick(("family", number), list(options)), usual


def _multiplies_x(name: Any, context: str) -> bool:
    """Whether a text shows this letter as a slope, as y = ax + b does a."""
    times_x = r" ?[*·]? ?(?:\\(?:bar|overline|sum|cdot)\W*|Σ)?[xX]"
    return bool(re.search(rf"(?<![A-Za-z\\]){re.escape(str(name))}{times_x}", context))


def _counts_from_one(context: str) -> bool:
    """Whether a text calls its intercept β₁ and its slope β₂."""
    subscripts = re.findall(r"(?:beta|β|\bb)(?:hat|\W){0,2}_?\{?([02₀₂])", context)
    return bool(subscripts) and set(subscripts) <= {"2", "₂"} and not re.search(r"\bz", context)


def renamed(
    lines: Sequence[Statement], targets: dict[Pair, Pair], choices: Choices
) -> list[Statement]:
    """The lines with each pair read as its target, and a note of each name that changed."""
    names = {}
    for pair, target in targets.items():
        for old, new in zip(pair, target, strict=True):
            if old is not None and old != new and any(line.has(old) for line in lines):
                names[old] = new
                choices.note(f"{as_unicode(old)} is taken as {as_unicode(new)}.")
    return _substituted(lines, names)


def of_trial_line(lines: Sequence[Statement]) -> list[Statement]:
    """The lines with ŷᵢ, eᵢ and SSE written out for the line b₀ + b₁x."""
    meanings = {N.SSE: N.SSE(N.b0, N.b1), N.yhat_vec: N.X * N.b_vec}
    meanings[N.e_vec] = trees.subtract(N.y_vec, N.X * N.b_vec)
    for name in Tuple(*Statement.together(lines).sides).atoms(Indexed):
        if name.base in (N.yhat, N.e):
            height = N.b0 + N.b1 * N.x[name.indices]
            meanings[name] = textbook(height if name.base == N.yhat else N.y[name.indices] - height)
    return _substituted(lines, meanings)


def _substituted(lines: Sequence[Statement], meanings: dict[Any, Any]) -> list[Statement]:
    if not meanings:
        return list(lines)
    return [line.map(lambda side: trees.substituted(side, meanings)) for line in lines]


def with_losses(lines: Sequence[Statement], choices: Choices) -> list[Statement]:
    """The lines with the S of ∂S/∂b₀, which books leave unexplained, taken as the SSE."""
    meanings = {}
    for slope in Tuple(*Statement.together(lines).sides).atoms(Derivative):
        pair = pair_of(slope.variables[0], choices.context)
        if pair and slope.expr.is_Symbol and slope.expr.name in LOSSES:
            choices.note(f"{slope.expr} is taken as the sum of squares, SSE.")
            meanings[slope] = Derivative(N.SSE(pair.intercept, pair.slope), *slope.variables)
    return _substituted(lines, meanings)


def for_any_line(lines: Sequence[Statement], choices: Choices | None = None) -> list[Statement]:
    """The lines with their coefficients as unknowns, b₀ and b₁, whatever they are called."""
    choices = choices or Choices()
    pairs = dict(pairs_in(lines, choices, _constants(lines, choices.context)))
    # Beside the estimates, β₀ and β₁ are the true line, unless they are differentiated by.
    keeps_truth = set(pairs.values()) != {TRUE} and not Statement.together(lines).has(Derivative)
    targets = {pair: TRIAL for pair, usual in pairs.items() if usual != TRUE or not keeps_truth}
    return of_trial_line(renamed(lines, targets, Choices()))


def at_fitted_line(lines: Sequence[Statement], choices: Choices) -> list[Statement]:
    """The lines with their coefficients as the least-squares estimates."""
    pairs = dict(pairs_in(lines, choices, _constants(lines, choices.context)))
    is_model = any(line.has(*N.MOMENTS) for line in lines) or set(pairs.values()) != {TRUE}
    targets = {pair: TRUE if usual == TRUE and is_model else BEST for pair, usual in pairs.items()}
    is_random = any(line.has(N.eps, *N.MOMENTS) for line in lines)
    if is_random and re.search(f"hat|tilde|{HAT}", choices.context):
        # Where the estimates wear hats, the plain letters may be those of the true line.
        for pair in (pair for pair, usual in pairs.items() if usual == TRIAL):
            targets[pair] = choices.pick("plain letters", [Option(BEST), Option(TRUE)])
    return renamed(lines, targets, choices)


def as_free_lines(lines: Sequence[Statement], choices: Choices) -> list[Statement]:
    """The lines in the course's names, where there is no question to settle what they mean."""
    lines = with_losses(lines, choices)
    whole = Tuple(*Statement.together(lines).sides)
    pairs = dict(pairs_in(lines, choices, _constants(lines, choices.context)))
    for slope in whole.atoms(Derivative):
        if pairs.get(pair_of(slope.variables[0], choices.context) or TRIAL) == BEST:
            choices.note("In a derivative, the estimates are taken as unknowns, b₀ and b₁.")
            return for_any_line(lines, choices)
        if slope.has(N.e, N.yhat) or (whole.has(N.e, N.yhat) and slope.has(N.TrialSSE)):
            choices.note("ŷᵢ and eᵢ are taken to be those of the line b₀ + b₁x.")
            return for_any_line(lines, choices)
    random = Tuple(*whole.atoms(*N.MOMENTS))
    targets = {}
    for pair, usual in pairs.items():
        names = [name for name in pair if name is not None]
        if usual == BEST or (usual == TRUE and whole.has(N.eps, N.eps0, *N.MOMENTS)):
            targets[pair] = usual
        elif usual == TRIAL and random.has(*names) and BEST not in pairs.values():
            fixed = f"{as_unicode(pair.intercept)} and {as_unicode(pair.slope)} are taken as fixed"
            note = f"{fixed} numbers. The estimates, which vary, are β̂₀ and β̂₁."
            options = [Option(BEST), Option(pair, note)]
            if any(line.is_equation and line.left in names for line in lines[1:]):
                options = [Option(pair), Option(BEST)]  # what is given says which estimator it is
            targets[pair] = choices.pick("in a moment", options, lasting=True)
        elif pair.second is None and pair.slope not in N.LATEX:  # another book's letters
            targets[pair] = choices.pick("letters", [Option(pair), Option(BEST)])
    return renamed(lines, targets, choices)


def _constants(lines: Sequence[Statement], context: str) -> set[Any]:
    """The course's a, c and m, where nothing suggests that they are coefficients."""
    whole = Statement.together(lines)
    is_mx_plus_c = whole.has(N.c) and whole.has(N.m) and not whole.has(N.b1, N.beta1hat)
    has_a_slope = any(
        _multiplies_x(name, context) and pair_of(name, context) for name in (N.a, N.m)
    )
    if whole.has(_named("b")) or is_mx_plus_c or has_a_slope:
        return set()
    return {N.a, N.c, N.m} if whole.has(_named("w")) else {N.a, N.c, N.m, N.w[1]}
