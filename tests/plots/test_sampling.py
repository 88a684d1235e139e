import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

from olslab import fit, plots
from tests.plots.artists import X, Y, curve, drawn, one, sticks


def test_refits_draws_each_line_and_the_truth():
    ax = plots.refits([4, 0, 10], [1, 3], [0.6, -0.1], truth=(2, 0.5))
    assert_allclose(one(ax, "refits").get_segments(), [[[0, 1], [10, 7]], [[0, 3], [10, 2]]])
    assert_allclose(curve(ax, "truth"), [[0, 10], [2, 7]])


def test_two_estimators_share_bins_under_the_theory_curve():
    rng = np.random.default_rng(0)
    slopes = {"narrow": rng.normal(0.5, 0.1, 900), "wide": rng.normal(0.5, 0.3, 900)}
    ax = plots.sampling_distribution(slopes, truth=0.5, sd=0.1)
    edges = drawn(ax, "histogram")[0].get_data().edges
    for steps, values in zip(drawn(ax, "histogram"), slopes.values(), strict=True):
        counts = steps.get_data().values * np.diff(edges) * 900
        assert_allclose(counts, np.histogram(values, edges)[0])
    x, density = curve(ax, "theory")
    assert_allclose(density, stats.norm.pdf(x, 0.5, 0.1))
    assert_allclose(curve(ax, "truth")[0], 0.5)


def test_estimates_without_noise_still_draw():
    ax = plots.sampling_distribution([0.5, 0.5 + 1e-16, 0.5])
    assert "mean 0.5 and standard deviation 0." in plots.alt_text(ax)


@pytest.mark.parametrize(("gid", "observation"), [("mean", False), ("new", True)])
def test_bands_agree_with_statsmodels(gid, observation):
    ax = plots.bands(fit(X, Y), level=0.9, over=(-2, 12))
    x, y = one(ax, gid).get_paths()[0].vertices.T
    peer = sm.OLS(Y, sm.add_constant(X)).fit().get_prediction(sm.add_constant(x))
    low, high = peer.conf_int(obs=observation, alpha=0.1).T
    assert (np.isclose(y, low) | np.isclose(y, high)).all()
    assert min(np.isclose(y, low).sum(), np.isclose(y, high).sum()) > 100
    assert (x.min(), x.max()) == (-2, 12)


def test_dashes_edge_the_band_for_a_new_point():
    line = fit(X, Y)
    low, high = (edge for edge in plots.bands(line).lines if edge.get_linestyle() == "--")
    assert_allclose([low.get_ydata(), high.get_ydata()], line.prediction_interval(low.get_xdata()))


def test_intervals_that_miss_on_either_side_are_picked_out():
    ax = plots.intervals([0.3, 0.6, 0.1, 0.5], [0.7, 0.9, 0.4, 0.8], 0.5)
    assert_allclose(sticks(ax, "hit"), [[1, 4], [0.3, 0.5], [0.7, 0.8]])
    assert_allclose(sticks(ax, "miss"), [[2, 3], [0.6, 0.1], [0.9, 0.4]])
    assert "2 contain the true value, 0.5, and 2 miss" in plots.alt_text(ax)


def test_intervals_may_all_hit():
    assert "0 miss" in plots.alt_text(plots.intervals([0, 0], [1, 1], 0.5))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.intervals([1, 1], [0, 0], 0.5), "swapped"),
        (lambda: plots.refits(X, [1, 2], [1, 2, 3]), "differ in length"),
        (lambda: plots.sampling_distribution([1, np.nan]), "missing"),
        (lambda: plots.sampling_distribution([1, 2], sd=1), "truth="),
    ],
)
def test_bad_results_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
