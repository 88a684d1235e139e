"""One = sign of a text, and the senses in which it can be true."""

import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from sympy import Expr, S, Sum, Tuple, sqrt

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.claims import decided, holds, setting_of
from olslab.symbolic.errors import Unreadable
from olslab.symbolic.fixed_letters import OnlyIfFixed
from olslab.symbolic.prover import Setting, Verdict
from olslab.symbolic.statements import Statement
from olslab.symbolic.syntax import (
    Choices,
    Doubt,
    Option,
    Reading,
    Row,
    as_free_lines,
    at_fitted_line,
    for_any_line,
    has_residuals,
    has_true_errors,
    name_in,
    opened,
    read_side,
    readings,
    with_losses,
)

LIKELIHOOD = re.compile(r"(?i:likel)|\bMLE?\b|\\ell|\bln|\blog|MSE")
View = Callable[[Sequence[Statement], Choices], list[Statement]]


@dataclass(frozen=True)
class Link:
    """Two sides of a row, by their places in it, and the sign before the second."""

    row: Row
    first: int
    second: int

    def read(self, choices: Choices) -> Statement:
        sides = (read_side(self.row.sides[k], choices) for k in (self.first, self.second))
        sign: Any = self.row.relations[self.second]
        return Statement.of(*sides, relation="=" if sign in ("≈", "") else sign)


@dataclass
class Text:
    """A text with the names that it defines and the facts that it assumes."""

    words: str
    definitions: list[Link] = field(default_factory=list)
    facts: list[Link] = field(default_factory=list)
    settled: dict[Hashable, int] = field(default_factory=dict)  # readings that a step needed
    matrices: dict[str, Any] = field(default_factory=dict)  # the letters defined as such
    _shown: dict[Link, Statement | Unreadable] = field(default_factory=dict)

    def shown(self, link: Link) -> Statement | Unreadable:
        """A link in its usual reading, or why it has none."""
        if link not in self._shown:
            try:
                self._shown[link] = self._usual(link).value
            except Unreadable as error:
                self._shown[link] = error
        return self._shown[link]

    def _read(self, link: Link, choices: Choices) -> Statement:
        choices.defined = self.matrices
        return link.read(choices)

    def _usual(self, link: Link) -> Reading[Statement]:
        return next(readings(partial(self._read, link), self.words, self.settled))

    def keep_to(self, link: Link) -> None:
        """Read the rest of the text in the way that this link is shown."""
        self.settled |= self._usual(link).picks

    def define(self, link: Link) -> None:
        if link not in self.definitions:
            self.definitions.append(link)
            self.keep_to(link)
            line = self.shown(link)
            if isinstance(line, Statement) and trees.is_matrix(line.right):
                self.matrices[str(line.left)] = line.right
                self._shown = {link: line}

    def _meanings(self) -> list[Statement]:
        return [line for line in map(self.shown, self.definitions) if isinstance(line, Statement)]

    def defined_names(self) -> set[Any]:
        return {name_in(line.left) for line in self._meanings()}

    def written_out(self, side: Expr) -> Expr:
        """A side without the names that the text defines."""
        return opened(Statement.of(side), self._meanings()).left

    def as_written(self, link: Link) -> Verdict:
        """Whether a link is true with its names as the course has them."""
        return self._verdict([link], as_free_lines, holds)

    def for_any_line(self, link: Link) -> Verdict:
        """Whether a link is true whatever the intercept and the slope are."""
        return self._verdict([link], _as_unknowns, holds)

    def in_other_names(self, link: Link) -> Verdict:
        """Whether a link is true if its letters mean what they do in some other book."""
        return self._verdict([link], _otherwise, holds, only_proof=True)

    def needs_a_clash(self, link: Link) -> bool:
        """Whether a link is true only with a meaning that the text itself speaks against."""
        verdict = self._verdict([link], _otherwise, holds, only_proof=True, allowing=Doubt.CLASH)
        return bool(verdict) and not self.in_other_names(link)

    def estimates_the_variance(self, link: Link) -> bool:
        """Whether a link's right side is the SSE over n, n − 1 or n − 2."""
        return bool(self._verdict([link], at_fitted_line, _sse_over_a_count, only_proof=True))

    def is_true(self, link: Link) -> bool:
        """Whether a link is true by itself, with anyone's names."""
        with suppress(ValueError):  # it cannot be read, or its matrices do not fit
            return bool(self.as_written(link) or self.in_other_names(link))
        return False

    def is_constant(self, link: Link) -> bool:
        """Whether the left side is 0, 1 or 2 for any data, as Σeᵢ, Σkᵢxᵢ and Σhᵢ are."""
        return bool(self._verdict([link], as_free_lines, _constant, only_proof=True))

    def but_for_unknowns(self, link: Link) -> Verdict:
        """Whether the sides agree when each unknown is 0, as those of a faulty identity do."""
        return self._verdict([link], _as_unknowns, _without_unknowns, only_proof=True)

    def but_for_divisor(self, link: Link) -> Verdict:
        """Whether a link defines a spread as some books do, over n or n − 1."""
        return self._verdict([link], as_free_lines, _rescaled, only_proof=True)

    def equivalent(self, old: Link, new: Link) -> Verdict:
        return self._verdict([old, new], _as_unknowns, _equivalent)

    def times_x(self, old: Link, new: Link) -> Verdict:
        """Whether one normal equation is the other with a factor xᵢ in each sum."""
        return self._verdict([old, new], _as_unknowns, _times_x, only_proof=True)

    def implied(self, known: list[Link], new: Link, is_random: bool) -> Verdict:
        view = as_free_lines if is_random else _as_unknowns
        return self._verdict([*known, new], view, _implied, only_proof=True)

    def _verdict(
        self,
        links: list[Link],
        view: View,
        test: Callable[..., Verdict],
        only_proof: bool = False,
        allowing: Doubt = Doubt.STRETCH,
    ) -> Verdict:
        tried: list[Choices] = []

        def read(choices: Choices) -> list[Statement]:
            tried.append(choices)
            lines = [self._read(link, choices) for link in (*links, *self.facts)]
            meanings = [self._read(link, choices) for link in self.definitions]
            return view([opened(line, meanings) for line in lines], choices)

        def attempt(lines: Sequence[Statement], quick: bool) -> Verdict:
            setting = setting_of(lines[len(links) :], N.ALL_ASSUMPTIONS, quick or only_proof)
            return test(setting, *lines[: len(links)])

        def is_true(choices: Choices) -> bool:
            with suppress(ValueError, OnlyIfFixed):
                return bool(attempt(read(choices), True))
            return False

        verdict = decided(readings(read, self.words, self.settled), attempt, allowing)
        if verdict and test is holds and allowing < Doubt.CLASH:
            self._settle(tried[-1], is_true)
        return verdict

    def _settle(self, proved: Choices, is_true: Callable[[Choices], bool]) -> None:
        """Keep to each meaning without which a step would be false, so that SSR is one thing."""
        for key in proved.lasting - self.settled.keys():
            pick = proved.wanted.get(key, 0)
            others = [{**proved.wanted, key: k} for k in range(proved.offered[key]) if k != pick]
            if not any(is_true(Choices(self.words, each)) for each in others):
                self.settled[key] = pick
                self._shown.clear()


def _as_unknowns(lines: Sequence[Statement], choices: Choices) -> list[Statement]:
    # Solving for a gives â. They are one unknown.
    names = {str(leaf): leaf for leaf in trees.leaves(Tuple(*Statement.together(lines).sides))}
    hats = {names[name + "hat"]: plain for name, plain in names.items() if name + "hat" in names}
    hats = {hatted: plain for hatted, plain in hats.items() if hatted not in N.LATEX}
    lines = [line.map(partial(trees.substituted, meanings=hats)) for line in lines]
    lines = for_any_line(with_losses(lines, choices), choices)
    return [line.map(lambda side: trees.replaced(side, N.sigmahat, N.sigma)) for line in lines]


def _otherwise(lines: Sequence[Statement], choices: Choices) -> list[Statement]:
    """Books use one letter for the trial line and the best, and for residuals and errors."""
    whole = Statement.together(lines)
    swaps = [Option({})]
    is_true_model = whole.has(N.beta0, N.beta1) and re.search("hat|\u0302", choices.context)
    if whole.has(N.eps) and not is_true_model:
        doubt = Doubt.CLASH if has_true_errors(choices.context) else Doubt.PLAIN
        swaps.append(Option({N.eps: N.e}, "εᵢ is taken as the residual eᵢ.", doubt))
    if whole.has(N.e, N.e_vec):
        doubt = Doubt.CLASH if has_residuals(choices.context) else Doubt.PLAIN
        swaps.append(
            Option({N.e: N.eps, N.e_vec: N.eps_vec}, "eᵢ is taken as the error εᵢ.", doubt)
        )
    if whole.has(N.sigmahat) and LIKELIHOOD.search(choices.context):
        likeliest = {N.sigmahat: sqrt(N.SSE / N.n)}
        swaps.append(Option(likeliest, "σ̂² is taken as the likeliest variance, SSE/n."))
    for old, new in choices.pick("errors", swaps).items():
        lines = [line.map(partial(trees.replaced, old=old, new=new)) for line in lines]
    if whole.has(*N.MOMENTS) and trees.free_indices(Tuple(*lines[0].sides)) >= {N.i, N.j}:
        choices.note("i and j are taken to be different points.")
        lines = [*lines, Statement.of(N.i, N.j, relation="≠")]
    has_slope_only = any(str(leaf) == "beta" for leaf in trees.leaves(Tuple(*whole.sides)))
    if has_slope_only and whole.has(*N.MOMENTS) and not re.search("alpha|α", choices.context):
        choices.note("The true line is taken to pass through the origin.")
        lines = [*lines, Statement.of(N.beta0, S.Zero)]
    as_trial = Option(True, "ŷᵢ, eᵢ and SSE are taken to be those of the trial line.")
    may_be_trial = whole.has(N.e, N.eps, N.yhat, N.SSE) and not whole.has(*N.MOMENTS)
    if may_be_trial and choices.pick("line", [as_trial, Option(False)]):
        return for_any_line(lines, choices)
    return at_fitted_line(lines, choices)


def _without_unknowns(setting: Setting, line: Statement) -> Verdict:
    leaves = set(trees.leaves(Tuple(*line.sides)))
    free = [u for u in leaves if u.is_Symbol and u not in N.DEFINITIONS and not u.is_positive]
    return setting.also(sorted(free, key=str)).holds(line)


def _constant(setting: Setting, line: Statement) -> Verdict:
    return max((setting.identity(line.left, S(value)) for value in range(3)), key=bool)


def _rescaled(setting: Setting, line: Statement) -> Verdict:
    scales = [1 / N.n, 1 / (N.n - 1), (N.n - 1) / N.n]
    return max((setting.identity(scale * line.left, line.right) for scale in scales), key=bool)


def _sse_over_a_count(setting: Setting, line: Statement) -> Verdict:
    return max((setting.identity(line.right, N.SSE / (N.n - k)) for k in range(3)), key=bool)


def _equivalent(setting: Setting, old: Statement, new: Statement) -> Verdict:
    """Like `Setting.step`, but a book may divide by what is seldom 0, if we say so."""
    verdict = setting.step(old, new)
    if verdict or verdict.weaker or not trees.divisors(*new.sides):
        return verdict
    allowed = setting.also(nonzero=trees.divisors(*new.sides)).for_proofs().step(old, new)
    note = "The step divides by something that can be 0, and holds only where it is not."
    return replace(allowed, notes=(note,)) if allowed else verdict


def _times_x(setting: Setting, old: Statement, new: Statement) -> Verdict:
    weighted = {}
    for total in Tuple(*old.sides).atoms(Sum):
        term = trees.multiply([N.x[total.variables[0]], total.function])
        weighted[total] = trees.summed(term, *total.limits)
    return setting.step(old.map(lambda side: trees.substituted(side, weighted)), new)


def _implied(setting: Setting, *lines: Statement) -> Verdict:
    *known, new = lines
    return setting.also(nonzero=trees.divisors(*new.sides)).implies(Statement.together(known), new)
