"""Least squares in the space of all data, where the fit is a projection.

A point of the plane that 1 and x span is a complex number, real along 1 and imaginary along x − x̄.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from olslab import estimator
from olslab.estimator import Fit
from olslab.formatting import typeset
from olslab.plots.colours import BLUE, GREY, INK, VERMILION
from olslab.plots.lines import residuals_of
from olslab.plots.marks import position
from olslab.plots.style import Alt, label_axes, one_panel

ANGLE = 0.1  # at which ŷ is drawn in the plane, in radians


@one_panel
def projection(ax: Axes, fit: Fit | None = None) -> Alt:
    """Draw the vector y, its projection ŷ on the plane of 1 and x, and the residual between them.

    Given a fit, y, ŷ and e are to scale, so a close fit has a short e. The default is three points
    chosen to show the angles well. The arrows 1 and x show directions only.

    >>> ax = projection()
    """
    line = fit or estimator.fit([-1, 0, 2], [1.7, -0.3, 4.1])
    values = position(line.x)
    spread = _size(values - values.mean())
    x = complex(values.mean(), spread)
    fitted = complex(line.fitted.mean(), line.slope * spread)
    residual = _size(residuals_of(line))
    length = np.hypot(abs(fitted), residual)

    # Turn the plane until ŷ lies at its angle, and scale everything so that y has length 1.
    turn = np.exp(1j * (ANGLE - np.angle(fitted)))
    scale = length or 1.0
    directions = {"1": turn} if line.has_intercept else {}
    directions["x"] = turn * x / abs(x)
    label_axes(ax, "", "")
    ax.set_axis_off()
    ax.set_aspect("equal")
    _plane(ax, directions)
    _triangle(ax, fitted * turn / scale, residual / scale)
    ax.margins(0.02)

    place = "right below its tip" if line.has_intercept else "along x"
    yield "The vector y rises out of the plane that holds the vectors 1 and x."
    yield f"The fitted vector ŷ lies in the plane, {place},"
    yield "and the residual e joins their tips at a right angle to ŷ."
    if fit:
        sizes = np.sqrt(line.n) * np.array([length, abs(fitted), residual])
        of_y, of_fitted, of_e = (typeset(size, scale) for size in sizes)
        yield f"The lengths of y, ŷ and e are {of_y}, {of_fitted} and {of_e}."


def _size(vector: np.ndarray) -> float:
    """The root mean square, which `hypot` finds without overflow."""
    return np.hypot.reduce(vector) / np.sqrt(len(vector))


def _seen(point: complex, height: float = 0.0) -> np.ndarray:
    """Where on the page a point lies that is at some height above the plane."""
    return np.array([point.real + 0.45 * point.imag, 0.42 * point.imag + height])


def _plane(ax: Axes, directions: dict[str, complex]) -> None:
    for name, direction in directions.items():
        beside = 0.55 * direction + 0.07j * np.sign(direction.imag - ANGLE)
        _arrow(ax, name, _seen(0), _seen(0.48 * direction), GREY)
        _name(ax, name, _seen(beside), GREY)
    back = min(-0.12, *(0.6 * direction.real for direction in directions.values()))
    corners = [back - 0.62j, 1.3 - 0.62j, 1.3 + 0.62j, back + 0.62j]
    outline = np.array([_seen(corner) for corner in corners])
    ax.fill(*outline.T, fc="#E3F1FA", ec="#9CCBEA", zorder=0)
    if "1" in directions:
        note = "every b₀1 + b₁x lies in this plane"
        ax.annotate(note, tuple(_seen(1.26 - 0.56j)), ha="right", size=9, color=GREY)


def _triangle(ax: Axes, foot: complex, height: float) -> None:
    """Draw y, ŷ and e, and mark the right angle at the foot of e."""
    origin, base, top = _seen(0), _seen(foot), _seen(foot, height)
    _arrow(ax, "fitted", origin, base, BLUE)
    _name(ax, "ŷ", base + np.array([0.03, -0.06]), BLUE)
    _arrow(ax, "y", origin, top, INK)
    _name(ax, "y", 0.72 * top + np.array([-0.04, 0.06]), INK)
    _arrow(ax, "residual", base, top, VERMILION)
    _name(ax, "e = y − ŷ", (base + top) / 2 + np.array([0.17, 0.04]), VERMILION)

    side = min(0.06, height / 2, abs(foot) / 2)
    inward = foot - side * np.exp(1j * ANGLE)
    corner = np.array([_seen(inward), _seen(inward, side), _seen(foot, side)])
    ax.plot(*corner.T, c=INK, lw=1)
    ax.update_datalim([top + 0.05])


def _arrow(ax: Axes, name: str, tail: Any, head: Any, colour: str) -> None:
    style = {"arrowstyle": "-|>", "lw": 2, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 16}
    ax.annotate("", head, tail, arrowprops={**style, "color": colour}, gid=name)


def _name(ax: Axes, text: str, place: Any, colour: str) -> None:
    ax.annotate(text, place, color=colour, size=13, va="center", ha="center")
