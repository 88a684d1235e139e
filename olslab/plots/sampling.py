"""How far the line could be from the truth. The simulations are the caller's."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba

from olslab.estimator import Fit
from olslab.formatting import formula, slope_of, typeset
from olslab.inputs import coefficients, column
from olslab.plots.colours import BLUE, COLOURS, INK, ORANGE, TRUTH, VERMILION
from olslab.plots.lines import draw_fit, draw_points, equation, grid
from olslab.plots.marks import position, span, sticks
from olslab.plots.style import Alt, label_axes, one_panel


@one_panel
def refits(ax: Axes, x: Any, intercepts: Any, slopes: Any, *, truth: Any = None) -> Alt:
    """Draw the first 200 fitted lines across the range of x, and the true line `truth` = (β₀, β₁).

    >>> ax = refits([0, 10], [1.9, 2.3, 1.7], [0.52, 0.44, 0.55], truth=(2, 0.5))
    """
    across = column(x, "x")
    b0, b1 = _results(intercepts=intercepts, slopes=slopes)
    ends = np.array([position(across.values).min(), position(across.values).max()])
    label_axes(ax, across.label, ax.get_ylabel() or "y", across.values)
    lines = [np.column_stack([ends, a + b * ends]) for a, b in zip(b0[:200], b1[:200], strict=True)]
    alpha = np.clip(1.5 / np.sqrt(len(lines)), 0.06, 0.7)
    ax.add_collection(LineCollection(lines, color=BLUE, lw=0.9, alpha=alpha, gid="refits"))
    ax.plot([], [], c=BLUE, lw=1, label=f"{len(lines):,} fitted lines")
    yield f"{len(lines)} fitted lines, one for each sample, with slopes {span(b1[:200])}."
    if truth is not None:
        beta0, beta1 = coefficients(*truth)
        ax.plot(ends, beta0 + beta1 * ends, **TRUTH, label="true line")
        name = equation(formula(beta0, beta1, beta0 + beta1 * ends), left_side="y")
        yield f"The true line, {name}, is dashed."


@one_panel
def sampling_distribution(
    ax: Axes, estimates: Any, *, truth: Any = None, sd: Any = None, label: str = "estimated slope"
) -> Alt:
    """Draw a histogram of simulated estimates.

    A dict of estimates by name compares estimators on the same bins. `truth` is drawn dashed, and
    `sd` adds theory's curve: the normal density about `truth` with that standard deviation.

    >>> ax = sampling_distribution([0.4, 0.5, 0.5, 0.6], truth=0.5, sd=0.08)
    """
    named = estimates if isinstance(estimates, Mapping) else {"simulated": estimates}
    named = {name: _results(estimates=values)[0] for name, values in named.items()}
    if sd is not None and (truth is None or not float(sd) > 0):
        raise ValueError("The theory curve needs truth=, its centre, and a positive sd=.")
    pooled = np.concatenate(list(named.values()))
    bins = int(np.clip(np.sqrt(len(pooled)), 8, 30 + 15 * len(named)))
    margin = 0 if np.ptp(pooled) > 1e-12 * np.abs(pooled).max() else 0.5  # if they never vary
    edges = np.linspace(pooled.min() - margin, pooled.max() + margin, bins + 1)
    label_axes(ax, label, "density")
    yield f"Histogram of the {label}."
    for k, (name, values) in enumerate(named.items()):
        colour = COLOURS[k % len(COLOURS)]
        spread = typeset(values.std(ddof=1), values.mean())
        heights = np.histogram(values, edges, density=True)[0]
        ax.stairs(
            heights,
            edges,
            fill=True,
            fc=to_rgba(colour, 0.12 if k else 0.3),
            ec=colour,
            lw=1.2,
            ls="--" if k % 2 else "-",
            label=f"{name}: SD {spread}",
            gid="histogram",
        )
        mean = typeset(values.mean(), values.std())
        yield f"{len(values):,} values ({name}) have mean {mean} and standard deviation {spread}."
    if truth is not None:
        ax.axvline(float(truth), **TRUTH, label="true value")
        yield f"A dashed line marks the true value, {typeset(float(truth))}."
    if sd is not None:
        z, sd = np.linspace(-4, 4, 200), float(sd)
        density = np.exp(-(z**2) / 2) / (sd * np.sqrt(2 * np.pi))
        name = f"theory: SD {typeset(sd)}"
        ax.plot(float(truth) + sd * z, density, c=INK, lw=1.8, label=name, gid="theory")
        yield f"A normal curve with standard deviation {typeset(sd)} lies over it."


@one_panel
def bands(ax: Axes, fit: Fit, *, level: float = 0.95, over: Any = None) -> Alt:
    """Draw the intervals for the mean and for a new point, across the data or `over` = (low, high).

    >>> from olslab import fit
    >>> ax = bands(fit([1, 2, 3, 4], [2, 4, 5, 8]), over=(0, 6))
    """
    x = grid(fit, over, 101)
    mean, new = fit.mean_interval(x, level), fit.prediction_interval(x, level)
    yield draw_points(ax, fit)
    u, percent = position(x), f"{100 * level:g}%"
    draw_fit(ax, fit, over, c=BLUE, lw=2, label="fitted line")
    yield f"The fitted line has slope {slope_of(fit)}."
    if not fit.df:
        yield "Two points leave nothing from which to estimate a band."
        return
    ax.fill_between(u, *new, fc=to_rgba(ORANGE, 0.13), lw=0, gid="new")
    name = f"{percent} for the mean"
    ax.fill_between(u, *mean, fc="#A5D2EE", alpha=0.85, lw=0, zorder=2, gid="mean", label=name)
    lower, _ = ax.plot(u, new[0], u, new[1], c=ORANGE, ls="--", lw=1.4)
    lower.set_label(f"{percent} for a new point")
    ax.margins(x=0.02)
    narrow, wide = (typeset(np.min(b[1] - b[0]) / 2, np.ptp(fit.y)) for b in (mean, new))
    yield f"At their narrowest, the {percent} band for the mean reaches {narrow} either side of it,"
    yield f"and the band for a new point {wide}."


@one_panel
def intervals(ax: Axes, lows: Any, highs: Any, truth: float, *, label: str = "slope") -> Alt:
    """Draw the first 100 intervals, and pick out those that miss `truth`.

    >>> ax = intervals([0.3, 0.6, 0.4], [0.7, 0.9, 0.8], truth=0.5)
    """
    low, high = _results(lows=lows, highs=highs)
    if (low > high).any():
        raise ValueError("Some of the lows are above their highs. Are the two swapped?")
    truth, total = float(truth), len(low)
    low, high = low[:100], high[:100]
    hit, sample = (low <= truth) & (truth <= high), np.arange(1, len(low) + 1)
    label_axes(ax, "sample" if total <= 100 else f"sample (the first 100 of {total:,})", label)
    kinds = [("hit", hit, BLUE, 1, "o", 2.5), ("miss", ~hit, VERMILION, 2.2, "D", 5)]
    for name, which, colour, width, marker, size in kinds:
        sticks(ax, sample[which], low[which], high[which], colour, lw=width, gid=name)
        middles = (low + high)[which] / 2
        ax.plot(sample[which], middles, marker, c=colour, ms=size, label=f"{which.sum()} {name}")
    ax.axhline(truth, **TRUTH, label="true value")
    ax.locator_params("x", integer=True)
    ax.margins(x=0.02)
    yield f"{len(low)} intervals for the {label}, side by side:"
    yield f"{hit.sum()} contain the true value, {typeset(truth)}, and {(~hit).sum()} miss it."


def _results(**given: Any) -> list[np.ndarray]:
    """Return the results of a simulation as finite arrays of one length."""
    arrays = [np.asarray(values, float).ravel() for values in given.values()]
    for name, values in zip(given, arrays, strict=True):
        if len(values) < 2 or not np.isfinite(values).all():
            raise ValueError(f"{name} must be two or more numbers, none missing or infinite.")
        if len(values) != len(arrays[0]):
            raise ValueError(f"{' and '.join(given)} differ in length.")
    return arrays
