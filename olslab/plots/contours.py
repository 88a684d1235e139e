"""Least squares in the plane of all lines, where the SSE is a bowl."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from olslab import estimator
from olslab.formatting import DIGITS, typeset
from olslab.inputs import coefficients, complete_rows, matched
from olslab.plots.colours import BLUE, INK, VERMILION
from olslab.plots.lines import residuals_of, sse_of
from olslab.plots.marks import position
from olslab.plots.style import Alt, label_axes, one_panel

Coefficients = tuple[float, float]
# How far each contour lies from the lowest point, as a share of the way to the highest corner.
DISTANCES = np.array([0.05, 0.11, 0.2, 0.32, 0.47, 0.65, 0.85])
SHADES = LinearSegmentedColormap.from_list("", ["#9CCBEA", "#F7FBFE"])


@dataclass(frozen=True)
class Bowl:
    """The SSE of every line through some data, and its lowest point."""

    x: np.ndarray
    y: np.ndarray
    slope: float
    sxx: float
    least: float

    @property
    def intercept(self) -> float:
        return self.y.mean() - self.slope * self.x.mean()

    @property
    def unit(self) -> float:
        """The typical size of x. With b₀ in this unit, the contours are as round as they can be."""
        return np.sqrt(self.x @ self.x / len(self.x)) or 1.0

    def height(self, b0: np.ndarray, b1: np.ndarray) -> np.ndarray:
        miss_at_the_mean = b0 - self.y.mean() + b1 * self.x.mean()
        return self.least + len(self.x) * miss_at_the_mean**2 + self.sxx * (b1 - self.slope) ** 2

    def reach(self, trials: Mapping[str, Coefficients]) -> float:
        """How far the picture goes on each side of the best slope, so that it holds the trials."""
        spread_of_x = np.sqrt(self.sxx / len(self.x)) or self.unit
        distances = [0.4 * self.y.std() / spread_of_x]
        for b0, b1 in trials.values():
            distances += [abs(b0 - self.intercept) / self.unit, abs(b1 - self.slope)]
        return 1.3 * max(distances) or 1.0


@one_panel
def bowl(
    ax: Axes, x: Any, y: Any, *, data: Any = None, trials: Any = (), equations: bool = False
) -> Alt:
    """Draw the SSE's contours over b0 and b1. With constant x the bowl is a trough.

    `trials` marks lines: a list of (b0, b1), lettered A, B, C, or a dict of them by name.
    `equations` draws the two normal equations, which cross at the minimum.

    >>> ax = bowl([1, 2, 3], [2, 4, 5], trials={"my guess": (1, 1)}, equations=True)
    """
    columns = [column.values for column in complete_rows(*matched(x, y, data))]
    x, y = map(position, columns)
    if not isinstance(trials, Mapping):
        trials = {chr(ord("A") + k): trial for k, trial in enumerate(trials)}
    trials = {name: coefficients(*trial) for name, trial in trials.items()}
    line = estimator.fit(*columns) if np.ptp(x) else None
    if line:
        shape = Bowl(x, y, line.slope, line.sxx, line.sse)
    else:
        shape = Bowl(x, y, slope=0.0, sxx=0.0, least=len(y) * y.var())
    reach = shape.reach(trials)

    _contours(ax, shape, reach)
    yield "Contours of the SSE over the intercept b₀ and the slope b₁:"
    if line:
        least = sse_of(residuals_of(line), y)
        star: dict[str, Any] = {"c": INK, "mec": "white", "ms": 15, "zorder": 5, "gid": "minimum"}
        ax.plot(shape.intercept, shape.slope, "*", **star, label=f"least SSE = {least}")
        intercept = typeset(shape.intercept, y.mean(), DIGITS)
        slope = typeset(shape.slope, reach, DIGITS)
        yield f"nested ellipses around the lowest point, b₀ = {intercept} and b₁ = {slope},"
        yield f"where the SSE is {least}."
    else:
        least = sse_of(y - y.mean(), y)
        yield f"parallel lines along a trough with no single lowest point, at SSE {least}."
    if equations:
        _normal_equations(ax, shape, reach)
        yield f"The normal equations are two lines that {'cross there' if line else 'coincide'}."
    for name, (b0, b1) in trials.items():
        sse = sse_of(y - b0 - b1 * x, y)
        is_far_right = b0 >= shape.intercept + 0.5 * shape.unit * reach
        _labelled_dot(ax, (b0, b1), f"{name}: {sse}", on_the_left=is_far_right)
        yield f"A dot marks {name}, at ({typeset(b0)}, {typeset(b1)}), SSE {sse}."


def _contours(ax: Axes, shape: Bowl, reach: float) -> None:
    steps = np.linspace(-reach, reach, 301)
    b0, b1 = np.meshgrid(shape.intercept + shape.unit * steps, shape.slope + steps)
    sse = shape.height(b0, b1)
    heights = shape.least + (sse.max() - shape.least) * DISTANCES**2
    rounded = {float(f"{height:.2g}") for height in heights}
    levels = sorted(level for level in rounded if level > shape.least)

    label_axes(ax, "intercept b₀", "slope b₁")
    ax.grid(False)
    fills = SHADES(np.linspace(0, 1, len(levels) + 1))
    ax.contourf(b0, b1, sse, [-1, *levels, 2 * sse.max()], colors=fills)
    rings = ax.contour(b0, b1, sse, levels, colors=BLUE, linewidths=0.6, alpha=0.8)
    rings.set_gid("contours")
    if spots := _label_spots(shape, levels[1:], reach):
        ax.clabel(rings, fmt=typeset, fontsize=8, manual=spots)
    ax.autoscale(False)


def _label_spots(shape: Bowl, levels: list[float], reach: float) -> list[Coefficients]:
    """Where each contour crosses a path straight up the bowl's steep side, clear of the edges."""
    lean = shape.unit if shape.x.mean() >= 0 else -shape.unit
    steepness = len(shape.x) * (lean + shape.x.mean()) ** 2 + shape.sxx
    distances = np.sqrt((np.array(levels) - shape.least) / steepness)
    return [(shape.intercept - lean * t, shape.slope - t) for t in distances if t < 0.92 * reach]


def _normal_equations(ax: Axes, shape: Bowl, reach: float) -> None:
    x, y = shape.x, shape.y
    ends = np.array([-reach, reach])
    b1 = shape.slope + ends
    b0 = (y.sum() - b1 * x.sum()) / len(x)
    ax.plot(b0, b1, c=VERMILION, lw=2, label="∂SSE/∂b₀ = 0", gid="equation-b0")
    if x.any():
        b0 = shape.intercept + shape.unit * ends
        b1 = (x @ y - b0 * x.sum()) / (x @ x)
        ax.plot(b0, b1, "--", c=INK, lw=1.8, label="∂SSE/∂b₁ = 0", gid="equation-b1")


def _labelled_dot(ax: Axes, place: Coefficients, text: str, on_the_left: bool) -> None:
    ax.plot(*place, "o", c=VERMILION, mec="white", ms=8, zorder=6, gid="trial")
    ax.annotate(
        text,
        place,
        (-9 if on_the_left else 9, 7),
        textcoords="offset points",
        ha="right" if on_the_left else "left",
        size=9,
        color=INK,
        parse_math=False,
        zorder=7,
        bbox={"boxstyle": "round,pad=0.25", "fc": "white", "ec": "none", "alpha": 0.9},
    )
