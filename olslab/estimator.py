"""The least-squares line: `fit` and its result, `Fit`."""

from dataclasses import dataclass
from math import nan, sqrt
from typing import Any

import numpy as np

from olslab.inputs import Column, column, paired
from olslab.summary import Summary, describe, infer


def fit(
    x: Any, y: Any, *, data: Any = None, intercept: bool = True, missing: str = "raise"
) -> "Fit":
    """Fit the least-squares line of y on x."""
    x, y, dropped = paired(x, y, data, missing)
    u, v = x.numbers, y.numbers
    if (u == (u[0] if intercept else 0)).all():
        raise ValueError(f"{x.name} does not vary, so no slope can be found.")
    cx, cy = (float(u.mean()), float(v.mean())) if intercept else (0.0, 0.0)
    dx, dy = u - cx, v - cy
    sxx, sxy, syy = float(dx @ dx), float(dx @ dy), float(dy @ dy)
    slope = sxy / sxx
    sse = float(((dy - slope * dx) ** 2).sum())
    return Fit(x, y, intercept, dropped, cx, cy - slope * cx, slope, sxx, sxy, syy, sse)


@dataclass(frozen=True, repr=False, eq=False)
class Fit:
    """A fitted line."""

    _x: Column
    _y: Column
    has_intercept: bool
    dropped: int
    _cx: float
    intercept: float
    slope: float
    sxx: float
    sxy: float
    syy: float
    sse: float

    x = property(lambda s: s._x.values)
    y = property(lambda s: s._y.values)
    x_name = property(lambda s: s._x.name)
    y_name = property(lambda s: s._y.name)
    x_label = property(lambda s: s._x.label)
    y_label = property(lambda s: s._y.label)
    x_unit = property(lambda s: "day" if s.x.dtype.kind in "mM" else None)
    n = property(lambda s: len(s.x))
    df = property(lambda s: s.n - 1 - s.has_intercept)
    xbar = property(lambda s: s.x[0] + (s.x - s.x[0]).mean() if s.x_unit else float(s.x.mean()))
    ybar = property(lambda s: float(s.y.mean()))
    r_squared = property(lambda s: 1 - s.sse / s.syy if s.syy else nan)
    fitted = property(lambda s: s.predict(s.x))
    residuals = property(lambda s: s.y - s.fitted)
    sigma = property(lambda s: sqrt(s.sse / s.df) if s.df else nan)
    slope_se = property(lambda s: s.sigma / sqrt(s.sxx))
    intercept_se = property(
        lambda s: s.sigma * sqrt(1 / s.n + s._cx**2 / s.sxx) if s.has_intercept else nan
    )
    slope_t = property(lambda s: s.slope / s.slope_se if s.slope_se else nan)
    intercept_t = property(lambda s: s.intercept / s.intercept_se if s.intercept_se else nan)
    slope_p = property(lambda s: s._p(s.slope_t))
    intercept_p = property(lambda s: s._p(s.intercept_t))
    leverage = property(lambda s: s._h(s.x))
    standardised_residuals = property(lambda s: s.residuals / s.sigma / np.sqrt(1 - s.leverage))
    cooks_distance = property(
        lambda s: s.standardised_residuals**2 * s.leverage / (1 - s.leverage) / (s.n - s.df)
    )

    def _h(self, x: Any) -> Any:
        return self.has_intercept / self.n + (column(x, "x").numbers - self._cx) ** 2 / self.sxx

    def _p(self, t: float) -> float:
        from scipy.special import stdtr

        return float(2 * stdtr(self.df, -abs(t)))

    def _interval(self, centre: Any, se: Any, level: float) -> tuple[Any, Any]:
        from scipy.special import stdtrit

        half = -float(stdtrit(self.df, (1 - level) / 2)) * se
        low, high = centre - half, centre + half
        return (low, high) if np.ndim(low) else (float(low), float(high))

    def predict(self, x_new: Any) -> Any:
        height = self.intercept + self.slope * column(x_new, "x").numbers
        return height if np.ndim(height) else float(height)

    def slope_interval(self, level: float = 0.95) -> tuple[float, float]:
        return self._interval(self.slope, self.slope_se, level)

    def intercept_interval(self, level: float = 0.95) -> tuple[float, float]:
        return self._interval(self.intercept, self.intercept_se, level)

    def mean_interval(self, x_new: Any, level: float = 0.95) -> tuple[Any, Any]:
        return self._interval(self.predict(x_new), self.sigma * np.sqrt(self._h(x_new)), level)

    def prediction_interval(self, x_new: Any, level: float = 0.95) -> tuple[Any, Any]:
        return self._interval(self.predict(x_new), self.sigma * np.sqrt(1 + self._h(x_new)), level)

    @property
    def slope_unit(self) -> str | None:
        rise, run = self._y.unit, self.x_unit or self._x.unit
        return f"{rise or ''} per {run}".strip() if run else rise

    def summary(self, level: float = 0.95) -> Summary:
        return infer(self, level)

    def __repr__(self) -> str:
        return repr(describe(self))

    def _repr_html_(self) -> str:
        return describe(self)._repr_html_()
