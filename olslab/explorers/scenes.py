"""The three explorers, and the page that carries them.

An explorer is one piece of HTML: a still picture, and a script that swaps it for sliders and a
drawing. Where scripts do not run (GitHub, an untrusted notebook) the picture stays. The browser
does the drawing, so the sliders need no kernel and never wait for one.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from olslab import plots
from olslab.estimator import Fit, fit
from olslab.formatting import DIGITS, estimates, slope_of, typeset
from olslab.inputs import coefficients, two_numbers

MOST_POINTS = 2000


@dataclass(frozen=True, repr=False)
class Explorer:
    """A figure with sliders. Make it a cell's last value to see it."""

    outputs: dict[str, str]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self.outputs


def squares(x: Any, y: Any, b0: Any = None, b1: Any = 0, *, data: Any = None) -> Explorer:
    """Move b₀ and b₁, and watch the squares and the SSE against the best possible.

    `x`, `y` and `data` are as for `olslab.fit`. The sliders start at `b0` and `b1`, or else at the
    flat line through ȳ.

    >>> explorer = squares([1, 2, 3], [2, 4, 5])
    """
    line, u, v = _points(x, y, data)
    b0, b1 = coefficients(line.ybar if b0 is None else b0, b1)
    # Lopsided ranges, so that the middle of a slider does not give the answer away.
    steep = v.std() / u.std() or 1.0
    slopes = np.array([line.slope - 1.3 * steep, line.slope + 0.8 * steep, b1])
    intercepts = line.ybar - slopes[:2] * u.mean()
    intercepts = np.r_[intercepts - steep * u.std(), intercepts + 1.5 * steep * u.std(), b0]
    sliders = [_slider("intercept b₀", intercepts, b0), _slider("slope b₁", slopes, b1)]
    b0, b1 = (slider["value"] for slider in sliders)
    panel = _panel(_room(u, 0.15), _room(np.r_[v, b0 + b1 * u], 0.2), line.x_label, line.y_label)
    panel["title"] = "Make the total area of the squares as small as you can"
    still = plots.squares(x, y, b0, b1, data=data)
    _, _, best = estimates(line)
    return _explorer("squares", still, sliders, [panel], x=u, y=v, best=best)


def sampling(beta0: float = 2.0, beta1: float = 0.5) -> Explorer:
    """Move n, σ and the spread of x, and watch the slope's sampling distribution.

    The true line is y = beta0 + beta1·x, the errors are normal, and x is evenly spaced about 5.

    >>> explorer = sampling()
    """
    beta0, beta1 = coefficients(beta0, beta1)
    n, sigma, spread = 10, 1.5, 6
    sliders = [
        {"label": "points n", "min": 3, "max": 100, "step": 1, "value": n},
        {"label": "noise σ", "min": 0.1, "max": 3, "step": 0.1, "value": sigma},
        {"label": "spread of x", "min": 1, "max": 10, "step": 0.5, "value": spread},
    ]
    heights = beta0 + beta1 * np.array([0, 10])
    panels = [
        _panel([-0.3, 10.3], [heights.min() - 5, heights.max() + 5], "x", "y"),
        _panel([beta1 - 1.2, beta1 + 1.2], [0, 1.1], "estimated slope", ""),
    ]
    panels[0]["title"] = "A sample, 40 fits, the truth (dashed)"
    panels[1]["title"] = "1,000 slopes, and theory's curve"
    x = 5 + spread * np.linspace(-0.5, 0.5, n)
    samples = beta0 + beta1 * x + np.random.default_rng(0).normal(0, sigma, (1000, n))
    fits = [fit(x, y) for y in samples]
    intercepts, slopes = np.array([(line.intercept, line.slope) for line in fits]).T
    left, right = plots.panels(2, share=False)
    plots.refits([0, 10], intercepts[:40], slopes[:40], truth=(beta0, beta1), ax=left)
    plots.sampling_distribution(slopes, truth=beta1, sd=sigma / np.sqrt(fits[0].sxx), ax=right)
    return _explorer("sampling", left, sliders, panels, truth=[beta0, beta1])


def leverage(x: Any, y: Any, point: Any = None, *, data: Any = None) -> Explorer:
    """Add one point to the data and move it, watching its leverage and the line's response.

    `x`, `y` and `data` are as for `olslab.fit`. The extra point starts at `point`, an (x, y), or
    else far to the right and off the line.

    >>> explorer = leverage([1, 2, 3], [2, 4, 5], point=(6, 1))
    """
    line, u, v = _points(x, y, data)
    if point is None:
        point = u.max() + 0.7 * np.ptp(u), line.ybar
    px, py = point
    px, py = two_numbers(px, py, "The point's x and y")
    across = np.array([u.min() - 0.3 * np.ptp(u), u.max() + np.ptp(u), px])
    up = _room(np.r_[v, line.predict(across), py], 0.15)
    sliders = [_slider("the point's x", across, px, 60), _slider("the point's y", up, py, 60)]
    px, py = (slider["value"] for slider in sliders)
    xlim, ylim = (_room(np.array([slider["min"], slider["max"]]), 0.03) for slider in sliders)
    panel = _panel(xlim, ylim, line.x_label, line.y_label)
    panel["title"] = "The line with the large point (solid) and without it (dashed)"
    moved = fit(np.r_[u, px], np.r_[v, py])
    still = plots.fitted_line(moved, points=False, label="with the large point")
    still.plot(px, py, "o", c=plots.VERMILION, ms=11, zorder=5)
    plots.fitted_line(line, over=[px, *u], colour=plots.GREY, label="without it", ax=still)
    alt = f"{line.n} points and one more, at ({typeset(px)}, {typeset(py)}) with leverage "
    alt += f"{typeset(moved.leverage[-1])}. It moves the slope from {slope_of(line)} to "
    plots.describe(still, f"{alt}{slope_of(moved)}.")
    return _explorer("leverage", still, sliders, [panel], x=u, y=v)


def _points(x: Any, y: Any, data: Any) -> tuple[Fit, np.ndarray, np.ndarray]:
    line = fit(x, y, data=data)
    if line.x.dtype.kind in "mM":
        raise TypeError("An explorer needs numbers as x. Turn the dates into years or days first.")
    if line.n > MOST_POINTS:
        raise ValueError(f"An explorer takes up to {MOST_POINTS:,} points, not {line.n:,}.")
    u, v = line.x.astype(float), line.y.astype(float)
    for name, values in [(line.x_name, u), (line.y_name, v)]:
        if 0 < np.ptp(values) < 1e-6 * np.abs(values).max():
            raise ValueError(f"{name} is too far from 0 for a slider. Subtract its first value.")
    return line, u, v


def _room(values: np.ndarray, share: float) -> np.ndarray:
    margin = share * np.ptp(values) or 1.0
    return np.array([values.min() - margin, values.max() + margin])


def _panel(xlim: Any, ylim: Any, xlabel: str, ylabel: str) -> dict[str, Any]:
    return {"xlim": xlim, "ylim": ylim, "xlabel": xlabel, "ylabel": ylabel}


def _slider(label: str, reach: np.ndarray, value: float, steps: int = 150) -> dict[str, Any]:
    """Return a slider that covers `reach` in at least `steps` round steps."""
    longest = _tidy(np.ptp(reach) / steps)
    power = 10 ** np.floor(np.log10(longest))
    step = max(k * power for k in (0.5, 1, 2, 5) if k * power <= longest)
    low, high, at = _tidy(np.array([reach.min(), reach.max(), value]) / step)
    ends = {"min": np.floor(low) * step, "max": np.ceil(high) * step}
    return {"label": label, **ends, "step": step, "value": round(at) * step}


def _tidy(value: Any) -> Any:
    """Round away the last digits, which differ between machines and would fail nbval."""
    text = json.dumps(value, default=list)
    return json.loads(text, parse_float=lambda number: float(f"{float(number):.10g}") + 0.0)


def _explorer(scene: str, still: Any, sliders: list, panels: list, **numbers: Any) -> Explorer:
    names = ("INK", "GREY", "BLUE", "SKY", "ORANGE", "VERMILION")
    spec = _tidy({"sliders": sliders, "panels": panels, "digits": DIGITS, **numbers})
    spec["colours"] = {name: getattr(plots, name) for name in names}
    # The data are as given, on every machine, so they keep all their digits.
    spec |= {name: numbers[name].tolist() for name in ("x", "y") if name in numbers}
    # With "<" escaped, no column name can end the script.
    spec_text = json.dumps(spec).replace("<", "\\u003c")
    folder = Path(__file__).parent
    code = "".join((folder / f"{name}.js").read_text("utf-8") for name in ("explorer", scene))
    picture = plots.take_picture(still)
    page = (
        f'<div class="olslab-explorer mathjax_ignore tex2jax_ignore">{picture["text/html"]}'
        "<p><em>A still picture. Run the notebook to get the sliders.</em></p></div>"
        f"<script>(() => {{\n{code}"
        'const root = document.currentScript.parentElement.querySelector(".olslab-explorer");\n'
        f"explore(root, {spec_text}, scene);\n}})();</script>"
    )
    return Explorer(picture | {"text/html": page})
