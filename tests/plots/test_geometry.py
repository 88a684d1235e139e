import numpy as np
import pytest
from numpy.testing import assert_allclose

from olslab import fit, plots
from tests.plots.artists import B0, B1, SSE, X, Y, curve, drawn, one


@pytest.mark.parametrize("x", [X, -X, np.full(8, 2.0)], ids=["rising", "falling", "constant"])
def test_each_contour_has_the_sse_that_it_claims(x):
    rings = one(plots.bowl(x, Y), "contours")
    assert len(rings.levels) >= 4
    for level, path in zip(rings.levels, rings.get_paths(), strict=True):
        b0, b1 = path.vertices.T[:, :, None]
        assert_allclose(((Y - b0 - b1 * x) ** 2).sum(axis=1), level, rtol=0.02)


def test_the_normal_equations_cross_at_the_minimum():
    ax = plots.bowl(X, Y, equations=True)
    assert_allclose(curve(ax, "minimum"), [[B0], [B1]])
    for gid, weights in [("equation-b0", 1), ("equation-b1", X)]:
        b0, b1 = curve(ax, gid)[:, :, None]
        assert_allclose((weights * (Y - b0 - b1 * X)).sum(axis=1), 0, atol=1e-10)
        assert b0.min() < B0 < b0.max()
    assert "b₀ = 1.5464 and b₁ = 0.89524, where the SSE is 0.35405" in plots.alt_text(ax)


def test_the_bowl_names_the_least_sse_of_integers_too_long_for_floats():
    ax = plots.bowl([2**60 + step for step in (0, 100, 200, 300)], [1, 2, 3, 4.5])
    assert "where the SSE is 0.075" in plots.alt_text(ax)


def test_trials_are_marked_inside_the_picture():
    ax = plots.bowl(X, Y, trials={"published": (2.5, 0.85), "wild": (-20, 7)})
    assert [dot.get_xydata().tolist() for dot in drawn(ax, "trial")] == [[[2.5, 0.85]], [[-20, 7]]]
    assert ax.viewLim.contains(-20, 7)
    assert "published: 4.94" in [text.get_text() for text in ax.texts]


def test_constant_x_marks_no_minimum():
    ax = plots.bowl([2, 2, 2], [1, 2, 4], equations=True)
    assert not drawn(ax, "minimum")
    assert "no single lowest point" in plots.alt_text(ax)


def test_the_projection_is_to_scale():
    ax = plots.projection(fit(X, Y))
    y, fitted, e = (one(ax, gid) for gid in ("y", "fitted", "residual"))
    assert_allclose(e.xyann, fitted.xy)
    assert_allclose(e.xy, y.xy)
    assert_allclose(np.subtract(e.xy, e.xyann), [0, np.sqrt(SSE / (Y @ Y))], atol=1e-12)
    assert "lengths of y, ŷ and e are 16.8, 16.8 and 0.595" in plots.alt_text(ax)


def test_the_drawn_fit_is_the_drawn_columns_combined():
    ax = plots.projection(fit(X, Y))
    ones, x, fitted = (np.array(one(ax, gid).xy) for gid in ("1", "x", "fitted"))
    weights = np.linalg.solve(np.column_stack([ones, x]), fitted)
    assert weights[1] / weights[0] == pytest.approx(B1 * np.sqrt(X @ X) / (B0 * np.sqrt(8)))
