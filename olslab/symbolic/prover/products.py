"""Products over i, and powers such as xⁿ, which the prover takes by way of their logarithms.

That needs positive factors. A line with a logarithm or a real power has no value without a like
condition, so its proof may name one. Any other line has a value whatever the signs are.
"""

from collections.abc import Iterable

from sympy import Expr, Pow, Product, Tuple, log

from olslab.symbolic.syntax import as_text


def factors_of_any_sign(sides: Iterable[Expr]) -> list[Expr]:
    """Those that a proof would take to be positive, though the line does not need them to be."""
    parts = Tuple(*sides).atoms(Pow, Product, log)
    powers = [part for part in parts if part.is_Pow and not part.exp.is_Rational]
    if any(isinstance(part, log) for part in parts) or not all(p.exp.is_integer for p in powers):
        return []
    factors = [part.function for part in parts if isinstance(part, Product)]
    return sorted([*factors, *(power.base for power in powers)], key=str)


def not_covered(factor: Expr) -> str:
    return (
        "the prover covers a product of n factors only if they are positive, and "
        f"{as_text(factor)} is not known to be"
    )
