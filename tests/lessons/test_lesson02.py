"""The numbers that lesson 2 puts into its normal equations."""

from pytest import approx
from sympy import solve

from olslab.symbolic import b0, b1
from tests.lessons.running import variables


def test_the_equations_with_numbers_cross_at_the_best_line():
    crossing = solve(variables(2)["with_numbers"], [b0, b1])
    assert (float(crossing[b0]), float(crossing[b1])) == approx((433 / 280, 94 / 105))
