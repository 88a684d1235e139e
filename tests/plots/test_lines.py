from decimal import Decimal

import matplotlib.dates as mdates
import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose

from olslab import datasets, fit, plots
from olslab.summary import describe
from tests.plots.artists import B0, B1, SSE, X, Y, curve, drawn, one, points, sticks

PLAIN = str.maketrans("−", "-", ",")


def test_scatter_has_the_data_and_its_units():
    hubble = datasets.hubble()
    ax = plots.scatter("distance", "velocity", data=hubble)
    assert_allclose(points(ax), [hubble.distance, hubble.velocity])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("distance (Mpc)", "velocity (km/s)")
    assert "24 points: velocity (km/s), from −220 to 1,090" in plots.alt_text(ax)


def test_groups_stay_with_their_rows_when_rows_are_dropped():
    birds = datasets.penguins()
    ax = plots.scatter("bill_length", "bill_depth", data=birds, groups="species", missing="drop")
    assert len(drawn(ax, "points")) == 3
    for dots in drawn(ax, "points"):
        rows = birds.loc[birds.species == dots.get_label(), ["bill_length", "bill_depth"]]
        assert_allclose(dots.get_offsets(), rows.dropna())


def test_trial_line_joins_each_point_to_the_line():
    ax = plots.trial_line(list(X), list(Y), sympy.Rational(5, 2), sympy.Rational(17, 20))
    x, y = curve(ax, "line")
    assert_allclose(y, 2.5 + 0.85 * x)
    assert_allclose(sticks(ax), [X, 2.5 + 0.85 * X, Y])
    assert "ŷ = 2.5 + 0.85x has 0 of them above it and 8 below" in plots.alt_text(ax)


@pytest.mark.parametrize("b1", [sympy.Symbol("b1"), ..., np.nan])
def test_a_slope_that_is_no_number_is_named(b1):
    with pytest.raises((TypeError, ValueError), match="b0 and b1 must be"):
        plots.trial_line(X, Y, 1, b1)


@pytest.mark.parametrize("change", ["none", "limits", "size", "neighbour"])
def test_squares_are_square_on_screen(change):
    hubble = datasets.hubble()
    ax, other = plots.panels(2)
    plots.squares(hubble.distance, hubble.velocity, 10, 400, ax=ax)
    if change == "limits":
        ax.set_xlim(-3, 5)
    elif change == "size":
        ax.figure.set_size_inches(12, 3)
    elif change == "neighbour":
        plots.squares(hubble.distance, hubble.velocity, 3000, -900, ax=other)
    ax.figure.draw_without_rendering()
    corners = np.array([path.vertices[:4] for path in one(ax, "squares").get_paths()])
    sides = np.ptp([ax.transData.transform(square) for square in corners], axis=1)
    assert_allclose(sides[:, 0], sides[:, 1], atol=1e-6)
    assert_allclose(corners[:, 0], hubble[["distance", "velocity"]])
    assert_allclose(corners[:, 3, 1], 10 + 400 * hubble.distance)


def test_squares_report_the_sse():
    assert "the SSE is 4.94" in plots.alt_text(plots.squares(X, Y, 2.5, 0.85))


def test_fitted_line_with_residuals_and_extension():
    ax = plots.fitted_line(fit(X, Y), residuals=True, over=(0, 20))
    assert_allclose(curve(ax, "line"), [[1, 8], [B0 + B1, B0 + 8 * B1]])
    assert_allclose(curve(ax, "extension"), [[0, 20], [B0, B0 + 20 * B1]])
    assert_allclose(sticks(ax), [X, B0 + B1 * X, Y])


def test_a_falling_line_is_named_with_its_sign():
    assert one(plots.fitted_line(fit(X, -Y)), "line").get_label() == "ŷ = −1.5464 − 0.89524x"


def test_dates_are_on_a_calendar():
    days = np.datetime64("2020-01-01") + np.arange(8)
    ax = plots.fitted_line(fit(days, Y), over=("2019-12-31", "2020-01-10"))
    ends = mdates.date2num(np.array(["2019-12-31", "2020-01-10"], "datetime64[D]"))
    assert_allclose(curve(ax, "extension"), [ends, [B0, B0 + 10 * B1]])
    assert isinstance(ax.xaxis.get_major_formatter(), mdates.ConciseDateFormatter)
    assert "from 2020-01-01 to 2020-01-08" in plots.alt_text(ax)


def test_variation_splits_the_total():
    total, explained, left_over = plots.variation(fit(X, Y))
    mean, fitted = np.full(8, 223 / 40), B0 + B1 * X
    assert_allclose(sticks(total), [X, mean, Y])
    assert_allclose(sticks(explained), [X, mean, fitted])
    assert_allclose(sticks(left_over), [X, fitted, Y])
    assert left_over.get_title("left") == f"+ Left over: {SSE:.2f}"
    assert total.get_ylim() == left_over.get_ylim()


def test_variation_adds_up_without_an_intercept_too():
    parts = [sticks(ax) for ax in plots.variation(fit(X, Y, intercept=False))]
    total, explained, left_over = (np.sum((high - low) ** 2) for _, low, high in parts)
    assert total == pytest.approx(explained + left_over)


def test_a_crowd_is_thinned_but_keeps_its_outlier():
    x, noise = np.random.default_rng(0).normal(size=(2, 200_000))
    y = x + noise
    x[12_345], y[12_345] = 0.5, 9
    ax = plots.fitted_line(fit(x, y), residuals=True)
    assert points(ax).shape[1] < 20_000
    assert [0.5, 9] in points(ax).T.tolist()
    assert len(sticks(ax)[2]) < 500
    assert 9 in sticks(ax)[2]


@pytest.mark.parametrize("start", [0, 1959, -40_000, 1_700_000_000])
@pytest.mark.parametrize("scale", [1, 1e-7, 1e12])
def test_the_legend_gives_the_drawn_line_in_the_digits_of_the_table(start, scale):
    x, y = start + X, (Y + 315) * scale
    line = fit(x, y)
    for ax in plots.fitted_line(line), plots.trial_line(x, y, line.intercept, line.slope):
        written = one(ax, "line").get_label().replace("−", "-").removeprefix("ŷ = ")[:-1]
        intercept, _, slope = written.split()
        across, up = curve(ax, "line")
        assert_allclose(float(intercept) + float(slope) * across, up, rtol=0, atol=np.ptp(y) / 1000)
        assert f"= {written} × x" in repr(line)
        assert [["intercept", intercept], ["slope", slope]] == describe(line).rows[2:4]
    assert f"slope {slope}." in plots.alt_text(plots.fitted_line(line)).translate(PLAIN)


@pytest.mark.parametrize("scale", [1e-9, 0.01, 1, 70, 1e7])
def test_the_titles_of_variation_add_up_as_written(scale):
    for y in np.random.default_rng(3).normal(X, 2, (4, 8)) * scale:
        titles = [ax.get_title("left") for ax in plots.variation(fit(X, y))]
        texts = [title.split(": ")[1].replace(",", "").replace("−", "-") for title in titles]
        total, explained, left_over = map(Decimal, texts)
        assert total == explained + left_over
        assert float(total) == pytest.approx(8 * y.var(), rel=1e-3, abs=0)


def test_scatter_names_a_mistyped_option_or_group():
    with pytest.raises(ValueError, match=r'"raise" or "drop", not .dorp'):
        plots.scatter(X, Y, missing="dorp")
    with pytest.raises(ValueError, match="Did you mean 'species'"):
        plots.scatter("year", "year", data=datasets.penguins(), groups="specis")


def test_groups_stay_with_their_rows_when_one_is_masked():
    y = np.ma.masked_equal([1, -999, 3, 4], -999)
    ax = plots.scatter([1, 2, 3, 4], y, groups=list("abab"), missing="drop")
    assert [dots.get_offsets()[:, 0].tolist() for dots in drawn(ax, "points")] == [[1, 3], [4]]
