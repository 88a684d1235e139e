import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

from olslab import datasets, fit, plots
from tests.plots.artists import B0, B1, X, Y, curve, drawn, points


@pytest.mark.parametrize(
    ("against", "across"), [("fitted", (B0 + B1 * X)[::-1]), ("x", X[::-1]), ("order", X)]
)
def test_residuals_are_observed_minus_fitted(against, across):
    ax = plots.residual_plot(fit(X[::-1], Y[::-1]), against=against)
    assert_allclose(points(ax), [across, (Y - B0 - B1 * X)[::-1]])


def test_a_curve_shows_in_the_local_average_and_in_the_alt_text():
    x = np.linspace(-3, 3, 200)
    ax = plots.residual_plot(fit(x, x**2 + x), against="x")
    across, average = curve(ax, "average")
    assert_allclose(average, across**2 - 3, atol=0.05)
    assert "1.33 on the left, −2.7 in the middle" in plots.alt_text(ax)


def test_diagnostics_agree_with_statsmodels():
    engel = datasets.engel()
    peer = sm.OLS(engel.food, sm.add_constant(engel.income)).fit()
    influence = peer.get_influence()
    r, h = influence.resid_studentized_internal, influence.hat_matrix_diag
    straight, normal, scale, leverage = plots.diagnostics(fit(engel.income, engel.food))
    assert_allclose(points(straight), [peer.fittedvalues, peer.resid])
    assert_allclose(points(normal), [stats.norm.ppf((np.arange(235) + 0.5) / 235), np.sort(r)])
    assert_allclose(points(scale), [peer.fittedvalues, np.sqrt(np.abs(r))])
    assert_allclose(points(leverage), [h, r])
    worst = influence.cooks_distance[0].argmax()
    assert_allclose(curve(leverage, "worst"), [[h[worst]], [r[worst]]])
    for contour, distance in zip(drawn(leverage, "cook"), [0.5, 1], strict=True):
        h, r = contour.get_xydata().T
        assert_allclose((r**2 * h / (1 - h) / 2)[~np.isnan(h)], distance)
    assert straight.get_ylabel() == "residual (francs)"


def test_a_point_of_leverage_one_is_not_lost():
    leverage = plots.diagnostics(fit([8, 8, 8, 8, 19], [1, 3, 2, 5, 9]))[3]
    assert_allclose(curve(leverage, "pinned")[0], 1)
    assert leverage.get_xlim()[1] > 1


def test_rounding_noise_is_not_drawn_as_a_pattern():
    axes = plots.diagnostics(fit(X, 1000 + 0.01 * X))
    assert not points(axes[0])[1].any()
    assert plots.alt_text(axes).count("nothing to standardise") == 3


def test_anscombe_has_four_data_sets_and_one_line():
    axes = plots.anscombe()
    assert [points(ax)[1].max() for ax in axes] == [10.84, 9.26, 12.74, 12.5]
    for ax in axes:
        assert_allclose(curve(ax, "extension"), [[2, 20], [4, 13]], atol=0.01)
