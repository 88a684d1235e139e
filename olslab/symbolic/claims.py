"""`prove` and `prove_step`: a claim as a user gives it, read and then decided."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from sympy import Basic, Derivative, S

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import Unreadable
from olslab.symbolic.fixed_letters import OnlyIfFixed, check_letters
from olslab.symbolic.printing import formula
from olslab.symbolic.prover import Setting, Verdict
from olslab.symbolic.statements import Statement
from olslab.symbolic.syntax import (
    BEST,
    Choices,
    Doubt,
    Reading,
    as_free_lines,
    context_of,
    expression,
    for_any_line,
    readings,
    statement,
)

BOTH_ZERO = "Both sides are 0 at the fitted line, so this would not show a wrong sign."

# Decides lines that have been read. If told that only a proof matters, it seeks no witness.
Decider = Callable[[Sequence[Statement], bool], Verdict]


def prove(
    lhs: Any,
    rhs: Any = None,
    *,
    given: Iterable[Any] = (),
    assuming: Collection[N.Assumption] = N.ALL_ASSUMPTIONS,
) -> Verdict:
    """Decide whether two expressions are equal for every n ≥ 2 and all data with Sxx > 0.

    Parameters
    ----------
    lhs, rhs
        SymPy expressions or typed text. Without `rhs`, `lhs` is one claim with =, <= or >=.
    given
        Equations and inequalities that may be used. An equation such as ``w_i = k_i + d_i``
        defines the sequence on its left.
    assuming
        What may be assumed of the errors. The verdict lists what was needed.

    Examples
    --------
    >>> prove("sum(x_i - xbar)", 0).status
    'proved'
    >>> prove("sum(x_i^2) = (sum(x_i))^2")
    sum(x_i^2) = (sum(x_i))^2
    ✗ Refuted. With n = 2, x = (2, 3), the left side is 13 and the right side is 25.
    """
    facts = facts_in(given)

    def read(choices: Choices) -> list[Statement]:
        known = _define_matrices(facts, choices)
        if rhs is not None:
            claim = Statement.of(expression(lhs, choices), expression(rhs, choices))
        elif (claim := statement(lhs, choices)).is_expression:
            raise Unreadable("Give two expressions, or one claim with =, <= or >= in it.")
        return as_free_lines([claim, *(statement(fact, choices) for fact in known)], choices)

    def attempt(lines: Sequence[Statement], only_proof: bool) -> Verdict:
        claim, *known = lines
        return holds(setting_of(known, assuming, only_proof), claim)

    return decided(readings(read, context_of(lhs, rhs, facts)), attempt)


def prove_step(
    old: Any,
    new: Any,
    *,
    given: Iterable[Any] = (),
    assuming: Collection[N.Assumption] = N.ALL_ASSUMPTIONS,
) -> Verdict:
    """Decide whether two equations, or two lists of equations, say exactly the same.

    An expression stands for "expression = 0". The other arguments are those of `prove`.

    Examples
    --------
    >>> prove_step("sum(y_i - b0 - b1 x_i) = 0", "b0 = ybar - b1 xbar").status
    'proved'
    >>> prove_step("ybar - b0 - b1 xbar = 0", "b1 = (ybar - b0)/xbar").status  # x̄ may be 0
    'refuted'
    """
    facts = facts_in(given)

    def read(choices: Choices) -> list[Statement]:
        lines = read_step(old, new, facts, choices)
        if any(chain.relation != "=" for line in lines[:2] for chain in line.chains):
            raise Unreadable("A step goes from equations to equations. Use prove for ≤ and ≥.")
        return as_free_lines(lines, choices)

    def attempt(lines: Sequence[Statement], only_proof: bool) -> Verdict:
        before, after, *known = lines
        setting = setting_of(known, assuming, only_proof)
        verdict = setting.step(before, after)
        uses_estimates = before.has(BEST.intercept, BEST.slope)
        quick = setting.for_proofs()
        if verdict and uses_estimates and not quick.step(*for_any_line([before, after])):
            note = "Both hold at the fitted line, so this would not show a wrong step between them."
            return replace(verdict, notes=(*verdict.notes, note))
        return verdict

    return decided(readings(read, context_of(old, new, facts)), attempt)


def facts_in(given: Any) -> list[Any]:
    """What is given, as a list, though it may be a single fact."""
    return [given] if isinstance(given, str | Basic) else list(given)


def read_step(old: Any, new: Any, facts: list[Any], choices: Choices) -> list[Statement]:
    """The two lines of a step, and then the facts that are given."""
    values = [old, new, *_define_matrices(facts, choices)]
    return [statement(value, choices) for value in values]


def _define_matrices(facts: list[Any], choices: Choices) -> list[Any]:
    """Have the reader write out each letter that is given as a matrix. Return the other facts."""
    others = []
    for fact in facts:
        line = statement(fact, choices.unsaid())
        is_matrix = trees.is_matrix(line.right) and line.right.shape != (1, 1)
        if line.is_equation and len(line.sides) == 2 and line.left.is_Symbol and is_matrix:
            choices.defined[str(line.left)] = statement(fact, choices).right
        else:
            others.append(fact)
    return others


def setting_of(
    known: Sequence[Statement], assuming: Collection[N.Assumption], only_proof: bool
) -> Setting:
    setting = Setting.of(known, assuming)
    return setting.for_proofs() if only_proof else setting


def decided(
    ways: Iterable[Reading[list[Statement]]], attempt: Decider, allowing: Doubt = Doubt.ASK
) -> Verdict:
    """The verdict on the first reading that is true, or else on the usual one."""
    usual: Verdict | ValueError | None = None
    if_fixed: Verdict | None = None
    for reading in ways:
        if usual is None:
            usual = reading.instead_of
        try:
            verdict = attempt(reading.value, usual is not None)
        except OnlyIfFixed as why:
            open_question = Verdict("undecided", reading.value[0], reason=str(why))
            usual = open_question if usual is None else usual
            if_fixed = open_question if if_fixed is None else if_fixed
            continue
        except ValueError as error:  # such as matrices whose shapes do not fit
            usual = error if usual is None else usual
            continue
        verdict = replace(verdict, notes=(*reading.notes, *verdict.notes))
        if verdict and reading.doubt <= allowing:
            return verdict
        if verdict and isinstance(usual, Verdict) and usual.status == "refuted":
            mended = formula(reading.value[0], rich=False)
            reason = f"it is false as it stands, but true if it means `{mended}`"
            return Verdict("undecided", claim=usual.claim, reason=reason, notes=usual.notes)
        usual = verdict if usual is None else usual
    assert usual is not None
    if if_fixed is not None:
        return if_fixed
    if isinstance(usual, ValueError):
        raise usual
    return usual


def holds(setting: Setting, claim: Statement) -> Verdict:
    """`Setting.holds`, with a note if the claim is true only because both of its sides are 0.

    Raises `OnlyIfFixed`, which `decided` turns into a verdict.
    """
    verdict = setting.holds(claim)
    if verdict:
        check_letters(setting, claim)
    estimates = (BEST.intercept, BEST.slope, BEST.vector, N.e, N.yhat)
    may_be_zero = claim.is_equation and all(side.has(*estimates) for side in claim.sides)
    if not verdict or not may_be_zero or claim.has(Derivative, *N.MOMENTS):
        return verdict
    quick = setting.for_proofs()
    if quick.identity(claim.left, S.Zero) and not quick.holds(*for_any_line([claim])):
        return replace(verdict, notes=(*verdict.notes, BOTH_ZERO))
    return verdict
