"""Find the steps that are true by luck: they make a slip that happens to change nothing.

Where Σdᵢ = 0, the prover finds Σ(dᵢ − c)² equal to Σ(dᵢ² + 2cdᵢ + c²), and to Σ(dᵢ² + c²) too.
So both lines are multiplied out, by rules that use no fact about the data, and then compared.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from sympy import Expr, S

from olslab.symbolic.moves import algebra, operators
from olslab.symbolic.moves.guide import Step
from olslab.symbolic.moves.move import Source
from olslab.symbolic.moves.terms import Atom, Exact, Poly, Sides, Term, call
from olslab.symbolic.moves.translation import line_of, statement_of
from olslab.symbolic.prover import Setting
from olslab.symbolic.statements import Statement

MAX_MOVES = 30  # in multiplying out one line
SUM_RULES = [algebra.constants_outside, algebra.n_times, algebra.split_sum]


@dataclass(frozen=True)
class Luck:
    """The slip that a step seems to make, and the part of a line on which it falls."""

    slip: Literal["term by term", "changed", "left out", "swapped"]
    part: Expr


def luck_in(old: Statement, new: Statement, step: Step | None, setting: Setting) -> Luck | None:
    """The harmless slip between two lines that are proved equal, if there is one."""
    before, after = _as_one_side(line_of(old)), _as_one_side(line_of(new))
    if _separate_terms(after) <= _separate_terms(before):
        return None  # terms are only struck out
    if before.everywhere(_with_differences_split).key == after.key:
        return Luck("term by term", _written(before))
    opened = _multiplied_out(after, setting)
    if changed := _changed_zero(_multiplied_out(before, setting), opened, setting):
        return Luck("changed", _written(changed))

    parts = [Poly(term) for term in before.terms]
    for square in filter(_has_a_square, parts):
        whole = _multiplied_out(square, setting)
        if _kinds(whole) & _kinds(opened) and (lost := _lost_zero(whole, opened, setting)):
            return Luck("left out", _written(lost))
    if step and step.adds_zero:
        for part in (*parts, before):
            if lost := _lost_zero(_multiplied_out(part, setting), opened, setting):
                return Luck("swapped", _written(lost))
    return None


def _changed_zero(old: Poly, new: Poly, setting: Setting) -> Poly | None:
    """The terms of `new` that had another number in `old`, if that change by itself is 0."""
    old, new = algebra.collected(old), algebra.collected(new)
    same = {term.key for term in old.terms}
    changed = {term.like for term in new.terms if term.key not in same} & _kinds(old)
    is_harmless = changed and _is_zero(_only(old, changed) - _only(new, changed), setting)
    return _only(new, changed) if is_harmless else None


def _lost_zero(old: Poly, new: Poly, setting: Setting) -> Poly | None:
    """The terms of `old` that have no like in `new`, if they add up to 0."""
    lost = _only(algebra.collected(old), _kinds(old) - _kinds(new))
    return lost if lost.terms and _is_zero(lost, setting) else None


def _as_one_side(line: Sides) -> Poly:
    return line[0] if len(line) == 1 else line[0] - line[1]


def _with_differences_split(poly: Poly) -> Poly:
    """The false rule by which (p − q)² is p² − q², and Var(p − q) is Var(p) − Var(q)."""
    terms: list[Term] = []
    for term in poly.terms:
        rest, part = term.split(_is_of_a_difference)
        if len(part.factors) != 1:
            terms.append(term)
            continue
        ((atom, _),) = part.factors
        q, p = sorted(atom.parts[0].terms, key=lambda each: each.number)
        split = (call("Var", p), -call("Var", -q)) if atom.kind == "Var" else (p**2, -(q**2))
        terms += (rest * Poly(*split).term).unbracketed()
    return Poly(*terms)


def _is_of_a_difference(atom: Atom, power: Exact) -> bool:
    if (atom.kind, power) not in (("bracket", 2), ("Var", 1)):
        return False
    return sorted(term.number > 0 for term in atom.parts[0].terms) == [False, True]


@lru_cache(maxsize=512)  # each line ends one step and begins the next
def _multiplied_out(poly: Poly, setting: Setting) -> Poly:
    """With every bracket open and every sum split. Like terms stay apart."""
    moments = operators.sources(setting.givens.random_names, uncorrelated=False)
    return _rewritten(poly, [*moments, *SUM_RULES, algebra.multiply_out])


@lru_cache(maxsize=512)
def _separate_terms(poly: Poly) -> set[str]:
    return {term.key for term in _rewritten(poly, SUM_RULES).terms}


def _rewritten(poly: Poly, sources: list[Source]) -> Poly:
    """What is left once none of these moves can be made any more."""
    line: Sides = (poly,)
    for _ in range(MAX_MOVES):
        options = (new for source in sources for _, new in source(line))
        if not (new := next(options, None)):
            break
        line = new
    return line[0]


def _kinds(poly: Poly) -> set[str]:
    """The terms without their numbers."""
    return {term.like for term in poly.terms}


def _only(poly: Poly, kinds: set[str]) -> Poly:
    return Poly(*(term for term in poly.terms if term.like in kinds))


def _has_a_square(poly: Poly) -> bool:
    factors = [factor for term in poly.terms for factor in term.factors]
    if any(atom.kind == "bracket" and power == 2 for atom, power in factors):
        return True
    return any(_has_a_square(part) for atom in poly.atoms for part in atom.parts)


def _written(poly: Poly) -> Expr:
    return statement_of((poly,)).left


def _is_zero(poly: Poly, setting: Setting) -> bool:
    return setting.proves(Statement.of(_written(poly), S.Zero))
