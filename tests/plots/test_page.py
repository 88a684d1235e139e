"""What holds for every figure."""

import base64
import io
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from olslab import fit, plots
from olslab.plots.page import figure_of, take_picture
from tests.plots.artists import X, Y

FITS = {
    "dates": lambda: fit(np.datetime64("2020-01-01") + np.arange(8), Y),
    "zoned times": lambda: fit(pd.date_range("2020", periods=8, freq="h", tz="UTC"), Y),
    "durations": lambda: fit(np.arange(8).astype("timedelta64[h]"), Y),
    "nanoseconds": lambda: fit(1_700_000_000 * 10**9 + np.arange(8) * 10**9, Y),
    "no intercept": lambda: fit(X - 1, Y, intercept=False),
    "no intercept, constant x": lambda: fit([2, 2, 2], [1, 2, 4], intercept=False),
    "two points": lambda: fit([1, 2], [3, 5]),
    "constant y": lambda: fit(X, np.full(8, 0.1)),
    "zero y": lambda: fit(X, np.zeros(8)),
    "leverage 1": lambda: fit([8, 8, 8, 19], [1, 3, 2, 9]),
    "booleans": lambda: fit(X > 4, Y > 4),
    "small integers": lambda: fit(np.int8([-100, 0, 50, 100]), np.int8([-128, 9, 0, 127])),
}
OF_A_FIT = [
    lambda line: plots.fitted_line(line, residuals=True),
    lambda line: plots.residual_plot(line, against="x"),
    *(plots.variation, plots.projection, plots.bands, plots.diagnostics),
]


def draw_quickly(figure):
    """Draw the marks, and work out the ticks and their labels. Laying those out is slow."""
    figure.set_layout_engine("none")
    for ax in figure.axes:
        for axis in ax.xaxis, ax.yaxis:
            assert all(axis.get_major_formatter().format_ticks(axis.get_majorticklocs()))
            axis.set_visible(False)
    figure.draw_without_rendering()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", FITS)
def test_every_plot_takes_every_kind_of_fit(kind):
    line = FITS[kind]()
    for plot in OF_A_FIT:
        drawing = plot(line)
        text = plots.alt_text(drawing)
        assert len(text) > 30
        assert not {"nan", "inf"} & set(text.replace(".", " ").replace(",", " ").split()), text
        draw_quickly(figure_of(drawing))


def test_a_plot_returns_the_given_axes_and_touches_nothing_else():
    figure, (mine, other) = plt.subplots(1, 2)
    other.set_title("$x^2$", loc="left", size=20)
    settings = dict(plt.rcParams)
    assert plots.squares(X, Y, 1, 1, ax=mine) is mine
    assert dict(plt.rcParams) == settings
    assert plt.get_fignums() == [figure.number]
    assert not other.has_data()
    assert [text.get_size() for text in other.findobj(plt.Text) if "x^2" in text.get_text()] == [20]


def test_several_panels_take_an_array_of_axes():
    _, axes = plt.subplots(2, 2)
    assert list(plots.diagnostics(fit(X, Y), ax=axes)) == list(axes.flat)
    with pytest.raises(ValueError, match="needs 3 axes"):
        plots.variation(fit(X, Y), ax=axes)


def test_names_stay_text():
    name = r'cost $\bad{$ "<b>'
    table = pd.DataFrame({name: X, "y": Y, "kind": [name, "_b"] * 4})
    ax = plots.scatter(name, "y", data=table, groups="kind", title=name)
    page = take_picture(ax.figure)["text/html"]  # as mathtext, the name would raise here
    assert ax.get_xlabel() == name
    assert "&quot;&lt;b&gt;" in page
    assert page.count("<") == 1


def test_alt_text_names_each_panel_until_the_figure_is_described():
    left, right = plots.panels(2)
    plots.describe(left, "Up.")
    plots.describe(right, "Down.")
    assert plots.alt_text(left) == "Panel 1: Up. Panel 2: Down."
    assert plots.alt_text(plots.describe(left.figure, "Both.")) == "Both."


def test_the_stored_picture_is_small_and_white_under_a_dark_theme():
    def picture():
        return base64.b64decode(take_picture(plots.squares(X, Y, 4, 0.3))["image/png"])

    with plt.style.context("dark_background"):
        assert plt.rcParams["figure.facecolor"] == "black"
        png = picture()
    assert len(png) < 30_000
    dark, light = (np.array(Image.open(io.BytesIO(p)).convert("L"), int) for p in (png, picture()))
    assert dark[2, 2] >= 253
    assert np.abs(dark - light).max() < 30  # No text or line has turned white.


LONG = "Total household income before tax and transfers in the year of the survey (2015 dollars)"
CROWDED = {
    "five digits": 10_000 * X,
    "six digits, negative": -110_000 * X,
    "small": X / 8000,
    "dates": np.datetime64("2001-01-01") + 300 * X.astype(int),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", CROWDED)
def test_long_labels_stay_in_the_picture_and_ticks_stay_apart(kind):
    x, y = pd.Series(CROWDED[kind], name=LONG), pd.Series(11_000 * Y, name=LONG.upper()[:60])
    line = fit(x, y)
    for drawing in (
        plots.scatter(x, y, groups=[LONG, "other"] * 4, title=LONG),
        plots.bands(line, ax=plt.subplots(figsize=(4, 4), layout="constrained")[1]),
        plots.variation(line),
        plots.diagnostics(line),
    ):
        figure = figure_of(drawing)
        figure.draw_without_rendering()
        for ax in figure.axes:
            for text in filter(None, [ax.xaxis.label, ax.yaxis.label, ax.get_legend()]):
                box = text.get_window_extent()
                assert figure.bbox.padded(1).count_contains([box.min, box.max]) == 2
            boxes = [tick.get_window_extent() for tick in ax.get_xticklabels()]
            assert len(boxes) >= 2
            assert all(left.x1 + 2 < right.x0 for left, right in pairwise(boxes))


def test_the_stored_picture_keeps_the_colour_of_each_large_area():
    figure, exact = figure_of(plots.bowl(X, Y, equations=True)), io.BytesIO()
    stored = io.BytesIO(base64.b64decode(take_picture(figure)["image/png"]))
    figure.savefig(exact, format="png", dpi=160)
    ours, true = (np.asarray(Image.open(png).convert("RGB"), int) for png in (stored, exact))
    assert (abs(ours - true).max(axis=2) > 2).mean() < 0.05
