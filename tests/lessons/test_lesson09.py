"""What lesson 9 says of its simulations and its data."""

import re

import numpy as np
import pytest

import olslab
from tests.lessons.running import variables


@pytest.fixture(scope="module")
def lesson():
    return variables(9)


@pytest.fixture
def cost(lesson, capsys):
    """Run the lesson's `cost` on one kind of error, and return what the student reads."""

    def run(errors):
        capsys.readouterr()
        lesson["cost"](lesson[errors])
        printed = capsys.readouterr().out
        slope = float(re.search(r"([\d.]+) mm", printed)[1])
        return slope, *map(float, re.findall(r"([\d.]+)%", printed))

    return run


def test_healthy_errors_keep_both_promises(cost):
    slope, caught, below, above = cost("healthy")
    assert slope == 2
    assert [caught, below, above] == pytest.approx([95, 2.5, 2.5], abs=1)


def test_a_bend_widens_the_slopes_interval_and_biases_the_forecast(cost):
    slope, caught, below, above = cost("bent")
    assert (slope, below) == (2, 0)
    assert caught >= 99
    assert above == pytest.approx(33, abs=3)


def test_drift_leaves_the_slope_unbiased_and_ruins_its_interval(cost):
    slope, caught, _, _ = cost("drifting")
    assert slope == 2
    assert caught == pytest.approx(33, abs=4)


def test_a_funnel_hurts_the_forecast_more_than_the_slope(cost):
    slope, caught, below, above = cost("fanning")
    assert slope == 2
    assert 91 <= caught < 95
    assert below + above == pytest.approx(25, abs=3)


def test_lopsided_errors_spare_the_slope_and_miss_on_one_side(cost):
    slope, caught, below, above = cost("lopsided")
    assert slope == 2
    assert caught == pytest.approx(95, abs=1)
    assert above > 20 * below


@pytest.mark.parametrize("errors", ["healthy", "drifting", "lopsided"])
def test_mean_and_variance_are_unchanged_on_every_day(lesson, errors):
    rng = np.random.default_rng(0)
    draws = np.array([lesson[errors](rng) for _ in range(4000)])
    assert draws.mean(axis=0) == pytest.approx(0, abs=0.15)
    assert draws.std(axis=0) == pytest.approx(2, abs=0.15)


def test_the_bent_plant_speeds_up_as_stated(lesson):
    bent, healthy = (lesson[name](np.random.default_rng(0)) for name in ("bent", "healthy"))
    growth = 2 + np.diff(bent - healthy)
    assert growth[[0, -1]].round(1).tolist() == [1.2, 2.8]


def test_the_richest_household_steers_the_line(lesson):
    engel, richest = lesson["engel"], lesson["richest"]
    assert engel.cooks_distance.argmax() == richest
    refitted = np.sum(lesson["moves"] ** 2) / (2 * engel.sigma**2)
    assert refitted == pytest.approx(engel.cooks_distance[richest])
    assert (round(lesson["others"].slope, 2), round(engel.slope, 2)) == (0.55, 0.49)


def test_engels_intervals_are_too_wide_for_the_poor_and_too_narrow_for_the_rich(lesson):
    engel = lesson["engel"]
    low, high = engel.prediction_interval(engel.x)
    inside = ((low < engel.y) & (engel.y < high))[np.argsort(engel.x)]
    assert inside[:100].all()
    assert inside[-25:].mean() < 0.85


def test_carbon_dioxide_outruns_its_interval(lesson):
    _, high = lesson["early"].prediction_interval(lesson["last"].date)
    assert 12 < lesson["last"].co2 - high < 13
    assert abs(lesson["early"].residuals).max() < 5


def test_every_species_reverses_the_pooled_slope(lesson):
    species = lesson["penguins"].groupby("species")
    slopes = [olslab.fit("bill_length", "bill_depth", data=birds).slope for _, birds in species]
    assert lesson["pooled"].slope < 0 < min(slopes)
