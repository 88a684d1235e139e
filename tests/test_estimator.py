import pickle
import subprocess
import sys
from fractions import Fraction
from math import inf, isnan

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx

from olslab import datasets, fit

Y = np.array([1, 3, 2, 5])


def test_the_hand_sized_data_give_the_fractions_of_the_lessons():
    line = fit("x", "y", data=datasets.hand_sized())
    assert (line.n, line.df, line.xbar, line.sxx) == (8, 6, 4.5, 42)
    found = [line.ybar, line.sxy, line.slope, line.intercept, line.sse]
    assert found == approx([223 / 40, 188 / 5, 94 / 105, 433 / 280, 1487 / 4200], rel=1e-14)
    assert line.syy == approx(np.var(line.y) * 8, rel=1e-14)


def test_unix_timestamps():
    assert fit(1_700_000_000 + np.array([0, 60, 120, 180]), Y).slope == approx(11 / 600, rel=1e-15)


def test_a_huge_x_keeps_its_intercept():
    line = fit(np.array([1, 2, 3, 4]) * 1e15, Y + 10)
    assert line.intercept == approx(10, rel=1e-15)
    assert line.slope == approx(1.1e-15, rel=1e-15, abs=0)
    assert line.r_squared == approx(121 / 175, rel=1e-15)


@pytest.mark.parametrize("level", [0.1, 0.0, 1e300, 10**18 + 1])
def test_constant_y_has_slope_zero_and_no_r_squared(level):
    line = fit([1, 2, 4], [level] * 3)
    assert (line.slope, line.intercept, line.sigma) == (0, float(level), 0)
    assert np.isnan([line.r_squared, line.slope_p, *line.cooks_distance]).all()
    assert "y does not vary" in str(line.summary())


def test_two_points_give_a_line_but_no_inference():
    line = fit([1, 3], [2, 7])
    assert (line.intercept, line.slope) == (-0.5, 2.5)
    undefined = [line.sigma, line.slope_se, line.intercept_se, line.slope_p]
    assert np.isnan([*undefined, *line.slope_interval(), *line.prediction_interval(2)]).all()
    assert "no degrees of freedom" in str(line.summary())


def test_points_on_a_falling_line_leave_no_doubt():
    line = fit([1, 2, 3], [-2, -4, -6])
    assert (line.slope_t, line.slope_p, line.slope_interval()) == (-inf, 0, (-2, -2))
    assert isnan(line.intercept_t)
    assert "Every residual is 0" in str(line.summary())


@pytest.mark.filterwarnings("error")
def test_a_point_with_leverage_one_has_no_cooks_distance():
    line = fit("x", "y", data=datasets.anscombe().query("set == 'IV'"))
    alone = line.x == 19
    assert line.leverage[alone] == 1
    assert (np.isnan(line.cooks_distance) == alone).all()
    assert (np.isnan(line.standardised_residuals) == alone).all()
    assert "leverage is 1" in str(line.summary())


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("distant", [1e3, 1e9, 1e18, 9.96921e36])
def test_a_very_distant_point_still_has_a_standardised_residual(distant, intercept):
    x, y = np.array([1, 2, 3, 4, Fraction(distant)]), np.array([*Y.tolist(), 0], object)
    d, v = (x - x.mean(), y - Fraction(y.sum(), 5)) if intercept else (x, y)
    e = v - d * (d @ v) / (d @ d)
    h = Fraction(intercept, 5) + d[-1] ** 2 / (d @ d)
    square = e[-1] ** 2 / (1 - h) / (e @ e / (4 - intercept))
    line = fit(x.astype(float), y.astype(float), intercept=intercept)
    assert line.standardised_residuals[-1] == approx(-(float(square) ** 0.5), rel=1e-11)
    assert line.cooks_distance[-1] == approx(square * h / (1 - h) / (1 + intercept), rel=1e-11)


def test_long_integers_keep_their_digits_beside_a_float():
    assert fit([2**60 + 1, 2**60 + 3, 2.0**60], [1, 2, 4]).slope == approx(-0.5, rel=1e-14)


@pytest.mark.filterwarnings("error")
def test_a_list_of_half_precision_floats():
    assert fit(list(np.float16([1, 2, 3, 4])), Y).slope == approx(1.1, rel=1e-14)
    assert "leverage is 1" not in str(fit([1, 2, 3, 4, 1e9], [*Y, 0]).summary())


@pytest.mark.parametrize("intercept", [True, False])
def test_inference_agrees_with_statsmodels(intercept):
    table = datasets.engel()
    line = fit("income", "food", data=table, intercept=intercept)
    design = sm.add_constant if intercept else lambda x: x[:, None]
    peer = sm.OLS(line.y, design(line.x)).fit()
    terms = ["intercept", "slope"] if intercept else ["slope"]
    x_new = np.array([0.0, 700, 9000])
    bands, influence = peer.get_prediction(design(x_new)), peer.get_influence()
    pairs = [
        ([getattr(line, term) for term in terms], peer.params),
        ([getattr(line, f"{term}_se") for term in terms], peer.bse),
        ([getattr(line, f"{term}_t") for term in terms], peer.tvalues),
        ([getattr(line, f"{term}_p") for term in terms], peer.pvalues),
        ([getattr(line, f"{term}_interval")(0.9) for term in terms], peer.conf_int(0.1)),
        ([line.r_squared, line.sse, line.sigma**2], [peer.rsquared, peer.ssr, peer.scale]),
        (line.fitted, peer.fittedvalues),
        (line.residuals, peer.resid),
        (line.mean_interval(x_new, 0.99), bands.conf_int(alpha=0.01).T),
        (line.prediction_interval(x_new), bands.conf_int(obs=True).T),
        (line.leverage, influence.hat_matrix_diag),
        (line.standardised_residuals, influence.resid_studentized_internal),
        (line.cooks_distance, influence.cooks_distance[0]),
    ]
    for ours, theirs in pairs:
        np.testing.assert_allclose(ours, theirs, rtol=1e-9)


def test_one_x_gives_plain_floats():
    line = fit([1, 2, 3, 4], Y)
    assert {type(v) for v in (line.predict(2), *line.mean_interval(np.float32(2)))} == {float}
    assert line.predict([2]).shape == (1,)
    assert line.predict([]).shape == (0,)


@pytest.mark.parametrize("level", [95, 0, 1, float("nan")])
def test_a_level_is_a_proportion(level):
    with pytest.raises(ValueError, match="between 0 and 1"):
        fit([1, 2, 3, 4], Y).slope_interval(level)


def test_a_fit_can_be_pickled():
    line = fit("date", "co2", data=datasets.co2())
    assert (pickle.loads(pickle.dumps(line)).residuals == line.residuals).all()


def test_a_first_fit_loads_no_other_library():
    code = (
        "import numpy, olslab, sys; repr(olslab.fit([1, 2.5, 3e170], [1, 3, 2]));"
        "line = olslab.fit(numpy.arange(4.0), (1, 3, 2, 5)); line.predict(2), line.leverage;"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"pandas", "scipy", "sympy", "matplotlib", "statsmodels", "sklearn"} & set(loaded)


def test_a_line_held_to_the_origin_has_no_error_of_the_intercept_and_its_own_leverage():
    line = fit([1, 2, 1000], [1, 3, 2], intercept=False)
    assert isnan(line.intercept_se)
    assert 1 - line.leverage[-1] == approx(5 / 1_000_005)


def test_constant_y_has_no_test_of_the_intercept():
    assert isnan(fit([1, 2, 4], [5, 5, 5]).intercept_t)


def test_points_on_a_line_with_no_round_slope_have_residuals_of_exactly_zero():
    k = np.arange(1, 200) ** 3
    assert not fit(7.0 * k, 3.0 * k + 1).residuals.any()


def test_integers_too_long_for_floats_are_kept_and_predicted_from_whole():
    x = [0, 10**18 + 1, 2 * 10**18 + 2]
    line = fit(x, [-(10**18 + 1), 0, 10**18 + 1])
    assert line.x.tolist() == x
    assert line.predict(10**18 + 4) == approx(3)


def test_a_missing_date_is_only_missing_to_a_line_fitted_to_numbers():
    assert np.isnan(fit([1, 2, 3, 4], Y).predict(np.array(["NaT"], "datetime64[D]"))).all()


def test_clean_data_are_not_searched_for_gaps(monkeypatch):
    monkeypatch.delattr("olslab.estimator.complete_rows")
    assert fit([1, 2, 3, 4], Y).slope == approx(1.1)
