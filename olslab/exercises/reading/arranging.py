"""Arrange the written lines of an answer as a chain of equations, or of expressions."""

from dataclasses import replace

from sympy import Derivative, Expr, Indexed, S, Sum, Symbol

from olslab.exercises.forms import names_in
from olslab.exercises.reading.scripts import WrittenLine
from olslab.symbolic import Statement
from olslab.symbolic import notation as N


def is_label(side: Expr) -> bool:
    """Whether a left side only names the answer, as in "dS/db0 = …" and "Var(b1) = …"."""
    names = names_in([side]) - {N.n}
    is_own = bool(names) and not names & N.LATEX.keys()
    is_rival = any("tilde" in str(name) for name in names)  # as in E(β̃₁) − β₁
    return (
        is_own
        or is_rival
        or (isinstance(side, (Symbol, Indexed, Derivative, *N.MOMENTS)) and side != N.n)
    )


def as_equations(lines: list[WrittenLine], start: Statement | None = None) -> list[Statement]:
    """Each line as an equation of two sides. In "a = b = c" and "= c", a equals c.

    "dL/db1 = 0" is the question's `start`, whatever the student calls its loss.
    """
    found: list[Statement] = []
    for line in _whole_chains(lines):
        sides = line.sides
        is_a_slope = start and len(sides) > 1 and sides[0].is_Derivative and not sides[0].has(Sum)
        if is_a_slope and S.Zero not in sides:  # it is worked out, and will be set to 0 next
            sides = (*sides, S.Zero)
        if len(sides) > 2 and isinstance(sides[0], Derivative):  # dS/db0 = … = 0
            sides = sides[1:]
        elif start and is_a_slope:
            sides = start.sides
        subject, *values = sides
        if len(values) > 1 and values[-1] == 0:
            equations = [Statement.of(side, values[-1]) for side in sides[:-1]]
        else:
            equations = [Statement.of(subject, value) for value in values]
        equations = equations or [Statement.of(subject)]
        if line.joined and found and found[-1].is_equation:
            equations[0] = Statement.together([found.pop(), equations[0]])
        found += equations
    return found


def _whole_chains(lines: list[WrittenLine]) -> list[WrittenLine]:
    """The lines, with each that starts with an = sign joined to the one above."""
    chains: list[WrittenLine] = []
    for line in lines:
        if line.continues and chains:
            chains[-1] = replace(chains[-1], sides=chains[-1].sides + line.sides)
        else:
            chains.append(line)
    return chains


def as_expressions(lines: list[WrittenLine], start: Statement | None = None) -> list[Statement]:
    """Each side as a line of its own, without the labels before them.

    The question's `start` is such a label where it comes back, as in "so E(β̂₁) = β₁".
    """
    found: list[Expr] = []
    openings: list[Expr] = []
    for line in lines:
        first, *rest = line.sides
        is_opening = bool(rest) and not line.continues
        is_repeated = first in openings or found[-1:] == [first]
        is_named = is_repeated or (Statement.of(first) == start if found else is_label(first))
        found += rest if is_opening and is_named else line.sides
        if rest and rest[-1].is_Symbol and rest[-1] not in N.LATEX and found[1:]:
            found.pop()  # a name after the result, as in "… = F"
        if is_opening:
            openings.append(first)
    return [Statement.of(side) for side in found]
