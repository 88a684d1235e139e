"""Bring an answer to the names of its question: any pair of coefficients is the question's pair."""

from typing import Any

from olslab.exercises.forms import names_in
from olslab.symbolic import Statement, Unreadable, trees
from olslab.symbolic import notation as N
from olslab.symbolic.syntax import (
    BEST,
    TRIAL,
    TRUE,
    Choices,
    Doubt,
    Option,
    Pair,
    as_unicode,
    of_trial_line,
    pairs_in,
    renamed,
    suggestion,
    with_losses,
)

# These mean something only in a question that brings them in.
UNDEFINED = {N.a, N.c, N.m, N.t, N.lam, N.b2, N.d, N.w, N.z}


def in_names_of(question: Statement, lines: list[Statement], choices: Choices) -> list[Statement]:
    """The lines of an answer, in the names that the question uses.

    Raises
    ------
    Unreadable
        If a line has a name that means nothing in this question.
    """
    own = names_in(question.sides)
    known = own | (N.LATEX.keys() - UNDEFINED)
    spellings = {name.name for name in known}
    found = []
    for number, line in enumerate(with_losses(lines, choices), start=1):
        if line.left in (N.i, N.j):
            raise Unreadable("An index stands on its own. Was a sum pasted over several lines?")
        line = _in_our_pair(question, own, line, choices)
        for name in sorted({name.name for name in names_in(line.sides)} - spellings):
            advice = "Keep to the symbols that it uses."
            if len(name) > 2:
                advice = suggestion(name, known)
            error = Unreadable(f"“{name}” has no meaning in this question. {advice}")
            raise error.on_line(number, len(lines))
        found.append(line)
    return found


def _in_our_pair(
    question: Statement, own: set[Any], line: Statement, choices: Choices
) -> Statement:
    ours = [pair for pair in (TRIAL, BEST, TRUE) if own & set(pair)]
    defined_here = (own & UNDEFINED) - {N.b2}
    theirs = dict(pairs_in([line], choices, ignoring=defined_here | {N.w[1]}))
    targets = {}
    for pair, usual in theirs.items():
        options = _meanings(pair, usual, ours, question.has(N.eps, *N.MOMENTS))
        options = [o for o in options if o.value not in theirs or _can_mix(pair, o.value, line)]
        if pair not in ours and options:
            targets[pair] = choices.pick(("pair", pair), options)
    (line,) = renamed([line], targets, choices)
    if line.has(N.R2) and N.r in own and N.R2 not in own:
        choices.note("R² is taken as r².")
        line = line.map(lambda side: trees.replaced(side, N.R2, N.r**2))
    # Before there is a best line, ŷᵢ and eᵢ are the trial line's.
    fitted = (N.yhat, N.e, N.SSE, N.yhat_vec, N.e_vec)
    if ours == [TRIAL] and line.has(*fitted) and not question.has(*fitted):
        names = ", ".join(as_unicode(name) for name in (N.yhat[N.i], N.e[N.i]))
        as_trial = Option(True, f"{names} and SSE are taken to be those of the line b₀ + b₁x.")
        if choices.pick("trial line", [as_trial, Option(False)]):
            (line,) = of_trial_line([line])
    return line


def _can_mix(pair: Pair, target: Pair, line: Statement) -> bool:
    """Whether two pairs in a line can be one, as in β₀ + b₁x, with no two names merged."""
    if pair.second is None:  # a stray letter need not be a coefficient at all
        return pair == target
    news = [new for old, new in zip(pair, target, strict=True) if old is not None and line.has(old)]
    return not any(new not in pair and line.has(new) for new in news)


def _meanings(pair: Pair, usual: Pair, ours: list[Pair], is_random: bool) -> list[Option]:
    """Which of the course's pairs another may stand for."""
    if not is_random:
        return [Option(target) for target in sorted(ours, key=lambda p: p != usual) or [BEST]]
    # Where the estimates vary, they and the true coefficients are two things, and both are in play.
    if usual != TRIAL or pair in ours:
        return [Option(usual)]
    return [Option(BEST), Option(TRUE, doubt=Doubt.ASK if BEST in ours else Doubt.PLAIN)]
