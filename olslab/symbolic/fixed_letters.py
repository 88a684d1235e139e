"""Notice a claim about moments that is true only because its letters are taken as fixed numbers.

To the prover only y is random, so Var(U − V) = Var(U) − Var(V) would be proved as 0 = 0 − 0.
"""

import re
from functools import partial

from sympy import Dummy, Expr, Indexed, Tuple

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import Undecided
from olslab.symbolic.printing import listed
from olslab.symbolic.prover import Setting
from olslab.symbolic.statements import Statement
from olslab.symbolic.syntax import as_text, name_in

RANDOM_VARIABLE = re.compile(r"(?:[A-Z]|\w+(?:hat|tilde))(?:_\d+)?")
ESTIMATES = {"b0", "b1", "b"}  # in many books; but b is a constant in Var(aU + b)


class OnlyIfFixed(Undecided):
    """The claim has been proved, but not for letters that stand for something random."""


def check_letters(setting: Setting, claim: Statement) -> None:
    """Raise `OnlyIfFixed` if a proved claim needs a letter to be fixed that may well be random."""
    if not claim.has(*N.MOMENTS) or claim.has(N.eps):  # beside ε, it is plain what is random
        return
    letters = _perhaps_random(setting, claim)
    if letters and not _holds_if_random(claim, letters):
        names = listed(map(as_text, letters))
        raise OnlyIfFixed(f"it is proved only with {names} taken as fixed, and not as random")


def _perhaps_random(setting: Setting, claim: Statement) -> list[Expr]:
    """The letters that may be why the writer takes a moment of something that we hold fixed.

    One that also stands outside the moments is plainly meant as a constant.
    """
    sides = Tuple(*claim.sides)
    moments = sides.atoms(*N.MOMENTS)
    arguments = [argument for moment in moments for argument in moment.args]
    fixed = [argument for argument in arguments if not setting.givens.depends_on_y(argument)]
    outside = trees.leaves(trees.substituted(sides, dict.fromkeys(moments, N.n)))
    known = {*map(name_in, outside), *setting.givens.definitions}
    letters = {leaf for leaf in trees.leaves(Tuple(*fixed)) if name_in(leaf) not in known}
    in_order = sorted(letters, key=str)
    if variables := [letter for letter in in_order if RANDOM_VARIABLE.fullmatch(str(letter))]:
        return variables
    if estimates := [letter for letter in in_order if str(letter) in ESTIMATES]:
        return [N.a, *estimates] if N.a in letters else estimates
    # Var(xᵢ) = 0 says that x is fixed, but Var(2xᵢ) = 2 Var(xᵢ) is meant as a rule.
    is_a_rule = fixed == arguments and all(side.has(*N.MOMENTS) for side in claim.sides)
    return [letter for letter in in_order if isinstance(letter, Indexed) and is_a_rule]


def _holds_if_random(claim: Statement, letters: list[Expr]) -> bool:
    """With nothing assumed of the errors, the entries of y are any random variables at all."""
    as_random = {letter: N.y[Dummy(integer=True, positive=True)] for letter in letters}
    return Setting.of(assuming=()).proves(claim.map(partial(trees.substituted, meanings=as_random)))
