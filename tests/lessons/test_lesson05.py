"""What lesson 5 says of its simulation and of Hubble's line."""

import pytest
from pytest import approx

from tests.lessons.running import variables


@pytest.fixture(scope="module")
def lesson():
    return variables(5)


def test_the_top_group_falls_half_way_back(lesson):
    first, second = (lesson[test][lesson["top"]].mean() for test in ("first", "second"))
    assert (round(first), round(second)) == (80, 70)
    assert lesson["retest"].slope == approx(0.5, abs=0.03)


def test_the_top_group_was_skilful_and_lucky(lesson):
    skill, first, second = (lesson[name][lesson["top"]] for name in ("skill", "first", "second"))
    assert skill.mean() > 65
    assert (first - skill).mean() > 5
    assert (second - skill).mean() == approx(0, abs=2)


def test_the_lowest_scorers_rise(lesson):
    low = lesson["first"] < 45
    assert lesson["first"][low].mean() + 5 < lesson["second"][low].mean() < 60


def test_the_pinned_line_fits_worse_but_reports_a_higher_r_squared(lesson):
    line, pinned = lesson["line"], lesson["pinned"]
    assert pinned.sse > line.sse
    assert (round(line.r_squared, 2), round(pinned.r_squared, 2)) == (0.62, 0.81)
