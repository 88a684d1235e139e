"""The look that all the figures share. It is set axes by axes, never in matplotlib's rcParams."""

from collections.abc import Sequence
from typing import Any

import matplotlib.dates as mdates
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap

from olslab.plots.page import Panels, describe, own_text

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN = "#0072B2", "#D55E00", "#009E73"
ORANGE, PURPLE, SKY = "#E69F00", "#CC79A7", "#56B4E9"
INK, GREY = "#26303B", "#6B7480"
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY)

MOST_DOTS = 3000
MOST_MARKS = 400
TRUTH: dict[str, Any] = {"c": INK, "ls": "--", "lw": 1.5, "zorder": 4, "gid": "truth"}
GUIDE: dict[str, Any] = {"c": GREY, "ls": "--", "lw": 1, "zorder": 2}


def panels(columns: int = 1, rows: int = 1, *, share: bool = True) -> Panels:
    """Make a figure in the course's style, and return its axes in reading order.

    Parameters
    ----------
    columns, rows : int
    share : bool
        Give every panel the same limits, so that they can be compared by eye.

    Examples
    --------
    >>> left, right = panels(2)
    """
    size = (6.4, 4.0) if columns == rows == 1 else (min(3.4 + 2.5 * columns, 9.4), 0.5 + 2.9 * rows)
    figure = plt.figure(figsize=size, layout="constrained", facecolor="white")
    figure.get_layout_engine().set(w_pad=0.1, h_pad=0.1)  # type: ignore[union-attr, call-arg]
    axes = Panels(figure.subplots(rows, columns, sharex=share, sharey=share, squeeze=False).flat)
    for ax in axes:
        ax.set_facecolor("white")
        ax.set_prop_cycle(color=COLOURS)
        ax.set_axisbelow(True)
        ax.grid(color="#EDEFF2", linewidth=0.7)
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[:].set_color("#A9B0B9")
        ax.tick_params(color="#A9B0B9", labelcolor=GREY, labelsize=9)
        ax.tick_params(labelleft=True, labelbottom=True)
        ax.locator_params(steps=[1, 2, 5, 10])
    return describe(axes, "")


def axes_for(ax: Sequence[Axes] | None, columns: int, rows: int, share: bool) -> Panels:
    axes = panels(columns, rows, share=share) if ax is None else Panels(np.ravel(np.array(ax)))
    if len(axes) != columns * rows:
        raise ValueError(f"This figure needs {columns * rows} axes, but ax has {len(axes)}.")
    return axes


def start(ax: Axes | None, x_label: str, y_label: str, x: np.ndarray | None = None) -> Axes:
    """Return labelled axes, with a calendar along the bottom if x holds dates."""
    ax = panels()[0] if ax is None else ax
    if x is not None and x.dtype.kind == "M":
        ax.xaxis.set_major_locator(locator := mdates.AutoDateLocator(maxticks=8, minticks=3))
        ax.xaxis.set_major_formatter(mdates.ConciseDateFormatter(locator))
    ax.set_xlabel(x_label, color=INK, parse_math=False)
    ax.set_ylabel(y_label, color=INK, parse_math=False)
    return ax


def finish(ax: Axes, alt: str, title: str | None = None) -> Axes:
    """Add to the alt text, and set the title and legend above the axes, where they hide no data."""
    labels, rows = ax.get_legend_handles_labels()[1], 0
    if labels:
        room = ax.get_position().width * ax.figure.figure.get_figwidth()  # in inches
        widths = [0.5 + 0.06 * len(label) for label in labels]
        columns = len(labels) if sum(widths) < 1.1 * room else max(1, int(room / max(widths)))
        legend = ax.legend(
            loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, frameon=False, fontsize=9,
            labelcolor=INK, borderaxespad=0.5, borderpad=0, columnspacing=1.4, handlelength=1.7,
        )  # fmt: skip
        for text in legend.get_texts():
            text.set_parse_math(False)
        rows = -(-len(labels) // columns)
    vars(ax)["olslab_rows"] = rows
    if title:
        ax.set_title(title, loc="left")
        title += "" if title[-1] in ".?!" else "."
    # Our titles stand level with each other, clear of the tallest legend.
    ours = [panel for panel in ax.figure.axes if "olslab_rows" in vars(panel)]
    pad = 9 + 14 * max(vars(panel)["olslab_rows"] for panel in ours)
    for panel in ours:
        heading = panel.get_title("left")
        panel.set_title(heading, loc="left", size=11, color=INK, pad=pad, parse_math=False)
    return describe(ax, " ".join(filter(None, [title, own_text(ax), alt])))


def position(values: Any) -> np.ndarray:
    """Return the coordinates of numbers, dates or durations (in days) along an axis."""
    values = np.asarray(values)
    if values.dtype.kind == "M":
        return mdates.date2num(values)
    return values / np.timedelta64(1, "D") if values.dtype.kind == "m" else values.astype(float)


def dots(ax: Axes, x: np.ndarray, y: np.ndarray, colour: str = INK, **style: Any) -> None:
    """Draw points. A crowd gets one dot for each small patch that it occupies, shaded by count.

    Unlike a random sample, this never loses an outlier.
    """
    style |= {"gid": "points", "zorder": 3 if len(x) <= 600 else 1.5}
    if len(x) <= MOST_DOTS:
        size, alpha = (38, 1) if len(x) <= 60 else (14, 0.7) if len(x) <= 600 else (4, 0.5)
        ax.scatter(x, y, size, colour, alpha=alpha, ec="white", lw=0.6 * (alpha == 1), **style)
        return
    patch = bin_of(x, 200) * 130 + bin_of(y, 130)
    counts = np.bincount(patch)
    member = np.zeros(len(counts), int)
    member[patch] = np.arange(len(x))
    filled = np.flatnonzero(counts)
    crowding = np.round(9 * np.log(counts[filled]) / np.log(max(counts.max(), 10)))
    shades = LinearSegmentedColormap.from_list("", [colour, "#B4BCC7"])
    for level in np.unique(crowding):  # matplotlib is far quicker with one colour at a time
        shown = member[filled[crowding == level]]
        ax.scatter(x[shown], y[shown], 11, color=shades(level / 9), lw=0, **style)
        style.pop("label", None)


def bin_of(values: np.ndarray, bins: int) -> np.ndarray:
    return ((values - values.min()) / (np.ptp(values) or 1) * (bins - 0.001)).astype(int)


def some(values: np.ndarray) -> np.ndarray:
    """Return the indices of as many values as can be told apart, the extremes among them."""
    if len(values) <= MOST_MARKS:
        return np.arange(len(values))
    even = np.linspace(0, len(values) - 1, MOST_MARKS).astype(int)
    return np.union1d(even, [values.argmin(), values.argmax()])


def sticks(ax: Axes, x: np.ndarray, low: Any, high: Any, colour: str, **style: Any) -> None:
    """Draw a vertical segment from `low` to `high` at each x."""
    ends = np.stack(np.broadcast_arrays(x, low, x, high), axis=1)[some(high - low)]
    style.setdefault("lw", 1.6 if len(x) <= 60 else 0.7)
    style.setdefault("gid", "sticks")
    ax.add_collection(LineCollection(list(ends.reshape(-1, 2, 2)), color=colour, **style))
    ax.autoscale_view()


def number(value: float, scale: float = 0.0) -> str:
    """Write three digits or so, the same on every machine. Noise far below `scale` is 0."""
    value = 0.0 if abs(value) <= 1e-11 * abs(scale) < np.inf else float(f"{value:.10g}")
    digits = 4 if value == float(f"{value:.4g}") else 3  # a typed 5.575 stays as typed
    text = f"{value:,.0f}" if 999.5 <= abs(value) < 1e9 else f"{value:.{digits}g}"
    return text.replace("-", "−")


def span(values: np.ndarray) -> str:
    """Write the range of some numbers or dates in words."""
    ends = np.array([values.min(), values.max()])
    if values.dtype.kind == "M":
        low, high = np.datetime_as_string(ends, "D")
    else:
        ends = position(ends)
        low, high = (number(end, np.ptp(ends)) for end in ends)
    if low == high and ends[0] != ends[1]:  # the difference is in later digits
        low, high = (str(end) if ends.dtype.kind == "M" else f"{end:.12g}" for end in ends)
    return f"from {low} to {high}"


def equation(b0: float, b1: float, scale: float = 0.0) -> str:
    return f"{number(b0, scale)} {'−' if b1 < 0 else '+'} {number(abs(b1))}x"
