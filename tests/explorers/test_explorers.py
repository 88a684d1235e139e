"""Move the sliders in a browser, and compare what is drawn and said with statsmodels."""

import itertools
import re
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from olslab import datasets, explorers, fit, plots
from olslab.formatting import typeset
from tests.browser.lab import browser_page, needs_browser
from tests.plots.artists import SSE, X, Y

sampling = cache(explorers.sampling)


@pytest.fixture(scope="module")
def page():
    with browser_page() as page:
        yield page


@pytest.fixture
def show(page):
    errors = []

    def show(explorer):
        page.set_content(f"<div>{explorer.outputs['text/html']}</div>")

    def record(error):
        errors.append(error)

    page.on("pageerror", record)
    yield show
    page.remove_listener("pageerror", record)
    assert errors == []


@pytest.fixture
def no_still(monkeypatch):
    """Leave the still picture undrawn, in a test that sees only what takes its place."""
    monkeypatch.setattr(plots, "take_picture", lambda still: {"text/html": "<img>"})
    yield
    plt.close("all")


def move(page, *values):
    for slider, value in zip(page.get_by_role("slider").all(), values, strict=True):
        slider.fill(str(value))
    return page.get_by_role("status").inner_text()


def figures(sentence):
    plain = sentence.replace("−", "-").replace(",", "")
    return [float(text) for text in re.findall(r"-?\d+\.?\d*", plain)]


def marks(page, selector, *names):
    script = "(nodes, names) => nodes.map(node => names.map(name => +node.getAttribute(name)))"
    return np.array(page.locator(selector).evaluate_all(script, list(names))).T


def drawn_line(page, selector, x, y):
    """Return the line's intercept and slope, taking the scales from the drawn points."""
    cx, cy = marks(page, "circle", "cx", "cy")
    x1, x2, y1, y2 = marks(page, selector, "x1", "x2", "y1", "y2")[:, 0]
    across, up = np.poly1d(np.polyfit(cx, x, 1)), np.poly1d(np.polyfit(cy, y, 1))
    assert across[1] > 0 > up[1]  # pixels count down the screen
    return np.polyfit(across([x1, x2]), up([y1, y2]), 1)[::-1]


@needs_browser
def test_squares_follow_the_sliders(page, show, no_still):
    show(explorers.squares(X, Y))
    assert_allclose(figures(move(page, 2.5, 0.85)), [4.94, SSE, 4.94 / SSE], rtol=5e-3)
    assert_allclose(drawn_line(page, ".trial", X, Y), [2.5, 0.85])
    width, height, top = marks(page, "rect", "width", "height", "y")
    cy = marks(page, "circle", "cy")[0]
    assert_allclose(width, height)
    assert_allclose(height, (2.5 + 0.85 * X - Y) * np.ptp(cy) / np.ptp(Y))
    assert_allclose(top + height, cy)  # this line is above every point
    assert "within 2%" in move(page, 1.55, 0.9)


@needs_browser
def test_the_moved_point_agrees_with_statsmodels(page, show, no_still):
    show(explorers.leverage(X, Y))
    x, y = np.r_[X, 14], np.r_[Y, 3]
    peer = sm.OLS(y, sm.add_constant(x)).fit()
    h, cook = peer.get_influence().hat_matrix_diag, peer.get_influence().cooks_distance[0]
    expected = [h[-1], h.mean(), cook[-1], 94 / 105, peer.params[1]]
    assert_allclose(figures(move(page, 14, 3)), expected, rtol=5e-3)
    assert_allclose(drawn_line(page, ".refit", x, y), peer.params)


@needs_browser
@pytest.mark.parametrize(("n", "sigma", "spread"), [(3, 3, 1), (10, 1.5, 6), (100, 0.1, 10)])
def test_simulated_slopes_spread_as_theory_says(page, show, n, sigma, spread):
    show(sampling())
    sxx, sd, _, mean, seen = figures(move(page, n, sigma, spread))
    assert sxx == pytest.approx(n * np.linspace(0, spread, n).var(), rel=5e-3)
    assert sd == pytest.approx(sigma / np.sqrt(sxx), rel=1e-2)
    assert seen == pytest.approx(sd, rel=0.08)
    assert mean == pytest.approx(0.5, abs=0.1 * sd + 1e-3)
    assert page.locator("circle").count() == n


@needs_browser
@pytest.mark.parametrize(
    "make",
    [
        lambda: explorers.squares("distance", "velocity", data=datasets.hubble()),
        lambda: explorers.squares([1, 2], [0, 0]),
        lambda: explorers.leverage([1, 2], [3, 3]),
        sampling,
    ],
)
def test_keys_take_every_slider_to_both_ends_and_nothing_breaks(page, show, make):
    show(make())
    sliders, pictures = page.get_by_role("slider").all(), set()
    assert all(slider.get_attribute("aria-label") for slider in sliders)
    before = [None] * len(sliders)
    for keys in itertools.product(["Home", "End"], repeat=len(sliders)):
        for slider, key, last in zip(sliders, keys, before, strict=True):
            if key != last:
                slider.press(key)
        before = keys
        pictures.add(page.get_by_role("img").inner_html())
    assert len(pictures) == 2 ** len(sliders)
    assert not re.search("NaN|Infinity", "".join(pictures))


@needs_browser
def test_a_column_name_stays_text(page, show):
    name = "</script><b>$x$"
    show(explorers.squares(pd.Series(X, name=name), Y))
    assert name in page.locator("svg text").all_text_contents()
    assert page.locator("b").count() == 0


def test_the_same_call_gives_the_same_output():
    assert explorers.leverage(X, Y).outputs == explorers.leverage(X, Y).outputs


def test_what_an_explorer_cannot_show_is_refused():
    with pytest.raises(TypeError, match="numbers as x"):
        explorers.squares("date", "co2", data=datasets.co2())
    with pytest.raises(ValueError, match="up to 2,000 points"):
        explorers.leverage(range(2001), range(2001))
    with pytest.raises(ValueError, match="x is too far from 0"):
        explorers.squares(X + 1e12, Y)
    with pytest.raises(ValueError, match="point's x and y must be finite"):
        explorers.leverage(X, Y, point=(1, float("nan")))


@needs_browser
@pytest.mark.parametrize("scale", [1e-6, 0.01, 1, 77, 4000, 1e7])
def test_an_explorer_writes_the_sse_as_the_table_does(page, show, no_still, scale):
    show(explorers.squares(X, scale * Y))
    written = page.get_by_role("status").inner_text().split("possible is ")[1].split(". ")[0]
    assert written == typeset(SSE * scale**2, digits=5)
    assert written.replace(",", "").replace("−", "-") in repr(fit(X, scale * Y)).split()


@needs_browser
def test_long_labels_and_ticks_stay_inside_the_drawing(page, show, no_still):
    name = "Total household income before tax and transfers in the year of the survey (dollars)"
    show(explorers.squares(pd.Series(1e6 * X, name=name), pd.Series(1e7 * Y, name=name)))
    frame = page.get_by_role("img").bounding_box()
    boxes = page.locator("svg text").evaluate_all(
        "texts => texts.map(text => text.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 4
    for box in boxes:
        assert frame["x"] <= box["x"] <= frame["x"] + frame["width"] - box["width"] / 2
        assert frame["y"] <= box["y"] <= frame["y"] + frame["height"] - box["height"]
    for one, other in itertools.combinations(boxes, 2):
        sides = [("x", "width"), ("y", "height")]
        assert any(
            one[start] + one[size] <= other[start] or other[start] + other[size] <= one[start]
            for start, size in sides
        )
