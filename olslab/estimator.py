"""The least-squares line: `fit`, and every statistic that follows from it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from math import copysign, hypot, inf, isnan, nan, sqrt
from typing import Any

import numpy as np

from olslab import solver
from olslab.inputs import Column, complete_rows, copies, is_single, matched, new_values
from olslab.summary import Summary, describe, infer

HIGH_LEVERAGE = 0.99  # Above this, a point's 1 − h and its residual are found from the others.


def fit(
    x: Any, y: Any, *, data: Any = None, intercept: bool = True, missing: str = "raise"
) -> "Fit":
    """Fit the least-squares line of y on x.

    `x` and `y` hold one value for each point, or name columns of `data`, a DataFrame or dict.
    If x holds dates or durations, the slope is per day. `intercept=False` holds the line to the
    origin. A missing value is an error, unless `missing="drop"` leaves its row out. Data that
    define no line raise a ValueError or TypeError that names the cause.

    >>> line = fit([1, 2, 3, 4], [1, 3, 2, 5])
    >>> line.slope, round(line.r_squared, 3)
    (1.1, 0.691)
    >>> line.predict(10)
    11.0
    """
    if not isinstance(intercept, (bool, np.bool_)):
        raise TypeError(f"intercept must be True or False, not {intercept!r}.")
    x, y = matched(x, y, data, missing)
    x.values, y.values = copies(x.values, y.values)
    n = rows = len(x.values)

    # The solver notices NaN and infinity, so clean data are never searched for them.
    seems_clean = rows >= 2 and x.gaps is None and y.gaps is None
    solution = solver.solve(x.numbers, y.values, intercept) if seems_clean else None
    if solution is None:
        x, y = complete_rows(x, y, missing)
        n = len(x.values)
        if n < 2:
            left = f" left after dropping {rows - n} with a missing value" if n < rows else ""
            raise ValueError(f"A line needs at least two points, but got {n}{left}.")
        solution = solver.solve(x.numbers, y.values, intercept)
    if solution is None:
        cause = f"{x.name} does not vary (it is always {x.values[0]})"
        raise ValueError(f"{cause}, so the data cannot choose a slope.")

    day = "day" if x.values.dtype.kind in "mM" else None
    ticks = _ticks_per_day(x.values.dtype) if day else 1
    line = Fit(
        n=n,
        dropped=rows - n,
        has_intercept=bool(intercept),
        x_name=x.name,
        y_name=y.name,
        x_label=x.label,
        y_label=y.label,
        x_unit=day,
        _x=x,
        _y=y,
        _sums=solution,
        _x_scale=solution.line.across.scale * ticks,
        _y_scale=solution.line.up.scale,
    )
    if solution.sxy and not 0 < abs(line.slope) < inf:
        raise ValueError("The slope is beyond the range of a float. Change the units of x or y.")
    return line


@dataclass(frozen=True, repr=False, eq=False)
class Fit:
    """A fitted line, as `fit` returns it. What is undefined is NaN, and `summary` says why.

    Without an intercept, `sxx`, `sxy`, `syy` and `r_squared` are taken about 0, not the means.

    >>> line = fit([1, 2, 3, 4], [3, 5, 4, 7])
    >>> line.sxy, line.sxx, line.slope, line.intercept
    (5.5, 5.0, 1.1, 2.0)
    >>> line.residuals.round(1), line.leverage.round(1)
    (array([-0.1,  0.8, -1.3,  0.6]), array([0.7, 0.3, 0.3, 0.7]))
    """

    n: int  # the number of points used
    dropped: int  # the number of rows left out for a missing value
    has_intercept: bool
    x_name: str  # the name of x's column, or "x"
    y_name: str
    x_label: str  # the name with its unit, for an axis
    y_label: str
    x_unit: str | None  # "day" if x holds dates or durations, which are counted in days
    _x: Column
    _y: Column
    _sums: solver.Solution
    _x_scale: float  # Both scales are 1, unless x holds dates or the squares would overflow.
    _y_scale: float

    # The line

    @property
    def slope(self) -> float:
        """β̂₁ = Sxy / Sxx."""
        slope = self._sums.sxy / self._sums.sxx
        return float(slope) * self._x_scale / self._y_scale

    @property
    def intercept(self) -> float:
        """β̂₀ = ȳ − β̂₁x̄, the line's height at x = 0. For dates, x = 0 is 1970-01-01."""
        return self._sums.intercept

    @property
    def sxx(self) -> float:
        """Σ(xᵢ − x̄)²."""
        return self._sums.sxx / self._x_scale / self._x_scale

    @property
    def sxy(self) -> float:
        """Σ(xᵢ − x̄)(yᵢ − ȳ)."""
        return self._sums.sxy / self._x_scale / self._y_scale

    @property
    def syy(self) -> float:
        """Σ(yᵢ − ȳ)², which is what the line explains plus the SSE."""
        return self._explained / self._y_scale / self._y_scale + self.sse

    @property
    def sse(self) -> float:
        """Σeᵢ², the least that any line achieves."""
        return self._sums.sse / self._y_scale / self._y_scale

    @property
    def r_squared(self) -> float:
        """The share of Syy that the line accounts for."""
        syy = self._explained + self._sums.sse
        return self._explained / syy if syy else nan

    @property
    def fitted(self) -> np.ndarray:
        """ŷᵢ for each point."""
        return solver.height_at(self._sums.line, *self._measured(self._x))

    @property
    def residuals(self) -> np.ndarray:
        """eᵢ = yᵢ − ŷᵢ for each point."""
        if self._sums.sse == 0:
            return np.zeros(self.n)
        _, e = solver.residuals(self._x.numbers, self._y.values, self._sums.line, split=True)
        return e / self._y_scale

    def predict(self, x_new: Any) -> Any:
        """Return the line's height at one x or at many. A missing x gives NaN.

        A line fitted to dates takes dates, also written as "2030-01-31".

        >>> fit([1, 2, 3], [3, 5, 7]).predict([0, 10])
        array([ 1., 21.])
        """
        heights = solver.height_at(self._sums.line, *self._measured(new_values(x_new, self._x)))
        return heights.item() if is_single(x_new) else heights

    # How sure we are

    @property
    def df(self) -> int:
        """The degrees of freedom: n − 2, or n − 1 without an intercept."""
        return self.n - 2 if self.has_intercept else self.n - 1

    @property
    def sigma(self) -> float:
        """σ̂ = √(SSE / df), the typical size of an error."""
        return sqrt(self._sums.sse / self.df) / self._y_scale if self.df else nan

    @property
    def slope_se(self) -> float:
        """The slope's standard error, σ̂ / √Sxx."""
        return self.sigma / sqrt(self._sums.sxx) * self._x_scale

    @property
    def intercept_se(self) -> float:
        """The intercept's standard error, σ̂ √(1/n + x̄²/Sxx)."""
        if not self.has_intercept:
            return nan
        return self.sigma * hypot(1 / sqrt(self.n), self._distance(self._sums.line.across.zero))

    @property
    def slope_t(self) -> float:
        """The slope over its standard error."""
        return self._t(self.slope, self.slope_se)

    @property
    def intercept_t(self) -> float:
        """The intercept over its standard error."""
        return self._t(self.intercept, self.intercept_se)

    @property
    def slope_p(self) -> float:
        """The two-sided p-value for a true slope of 0."""
        return self._p(self.slope_t)

    @property
    def intercept_p(self) -> float:
        """The two-sided p-value for a true intercept of 0."""
        return self._p(self.intercept_t)

    def slope_interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return the low and high ends of the slope's confidence interval.

        >>> np.round(fit([1, 2, 3, 4], [3, 5, 4, 7]).slope_interval(), 2)
        array([-1.14,  3.34])
        """
        return self._interval(self.slope, self.slope_se, level)

    def intercept_interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return the low and high ends of the intercept's confidence interval.

        >>> np.round(fit([1, 2, 3, 4], [3, 5, 4, 7]).intercept_interval(level=0.5), 2)
        array([0.84, 3.16])
        """
        return self._interval(self.intercept, self.intercept_se, level)

    def mean_interval(self, x_new: Any, level: float = 0.95) -> tuple[Any, Any]:
        """Return the confidence interval for the true line's height at `x_new`.

        >>> np.round(fit([1, 2, 3, 4], [3, 5, 4, 7]).mean_interval(2.5), 2)
        array([2.25, 7.25])
        """
        return self._band(x_new, level, own_error=0)

    def prediction_interval(self, x_new: Any, level: float = 0.95) -> tuple[Any, Any]:
        """Return the interval for the y of one new point at `x_new`.

        >>> np.round(fit([1, 2, 3, 4], [3, 5, 4, 7]).prediction_interval(2.5), 2)
        array([-0.84, 10.34])
        """
        return self._band(x_new, level, own_error=1)

    # Diagnostics

    @property
    def leverage(self) -> np.ndarray:
        """hᵢ = 1/n + (xᵢ − x̄)²/Sxx: how far each point's own y sets its fitted value."""
        return self._leverage_and_rest()[0]

    @property
    def standardised_residuals(self) -> np.ndarray:
        """eᵢ / (σ̂ √(1 − hᵢ)): each residual over its own standard error."""
        h, rest = self._leverage_and_rest()
        e, se = self.residuals, self.sigma * np.sqrt(rest)
        for row in np.flatnonzero(h > HIGH_LEVERAGE):
            # Its residual may be lost in rounding, but Σ(xᵢ − c)eᵢ = 0 gives it from the others.
            x, _ = self._measured(self._x)
            d = x - np.delete(x, row).mean() if self.has_intercept else x
            e[row] = -(np.delete(d, row) @ np.delete(e, row)) / d[row]
        return e / np.where(se > 0, se, nan)

    @property
    def cooks_distance(self) -> np.ndarray:
        """How far the fitted values move when each point is left out."""
        h, rest = self._leverage_and_rest()
        return self.standardised_residuals**2 * h / rest / (self.n - self.df)

    # The data

    @cached_property
    def x(self) -> np.ndarray:
        """The x of each point used, read-only."""
        return _read_only(self._x.values)

    @cached_property
    def y(self) -> np.ndarray:
        """The y of each point used, read-only."""
        return _read_only(self._y.values)

    @cached_property
    def xbar(self) -> Any:
        """The mean of x: a date or duration if x holds those."""
        mean, dtype = _mean(self._x.numbers, self._sums.line.across), self._x.values.dtype
        if not self.x_unit:
            return float(mean)
        fine = np.promote_types(dtype, f"{dtype.kind}8[us]")
        return np.int64(round(mean * _ticks_per_day(fine) / _ticks_per_day(dtype))).view(fine)

    @cached_property
    def ybar(self) -> float:
        """The mean of y."""
        return float(_mean(self._y.values, self._sums.line.up))

    @property
    def slope_unit(self) -> str | None:
        """The slope's unit, such as "km/s per Mpc", as far as it is known."""
        rise, run = self._y.unit, self.x_unit or self._x.unit
        return f"{rise or ''} per {run}".strip() if run else None

    # Display

    def summary(self, level: float = 0.95) -> Summary:
        """Return the table of standard errors, tests and intervals, to show or to print.

        >>> fit([1, 2, 3, 4], [3, 5, 4, 7]).summary().rows[2]
        ['x', '1.1', '0.51962', '2.117', '0.168', '-1.1357 to 3.3357']
        """
        return infer(self, level)

    def __repr__(self) -> str:
        return repr(describe(self))

    def _repr_html_(self) -> str:
        return describe(self)._repr_html_()

    def _t(self, estimate: float, se: float) -> float:
        if se == 0:  # the points lie on the line
            return copysign(inf, estimate) if estimate and not isnan(self.r_squared) else nan
        return estimate / se

    def _p(self, t: float) -> float:
        from scipy.special import stdtr  # imported late, so that a plain fit needs only NumPy

        return float(2 * stdtr(self.df, -abs(t)))

    def _interval(self, centre: Any, se: Any, level: float) -> tuple[Any, Any]:
        from scipy.special import stdtrit

        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, as 0.95 does, but it is {level}.")
        margin = -float(stdtrit(self.df, (1 - level) / 2)) * se
        return centre - margin, centre + margin

    def _band(self, x_new: Any, level: float, own_error: int) -> tuple[Any, Any]:
        x, tail = self._measured(new_values(x_new, self._x))
        at_mean = sqrt(own_error + self._least_leverage)
        se = self.sigma * np.hypot(at_mean, self._distance(x))
        low, high = self._interval(solver.height_at(self._sums.line, x, tail), se, level)
        return (low.item(), high.item()) if is_single(x_new) else (low, high)

    @property
    def _least_leverage(self) -> float:
        """That of a point at x̄ or, without an intercept, at 0."""
        return 1 / self.n if self.has_intercept else 0.0

    # In the solver's units

    @property
    def _explained(self) -> float:
        return float(self._sums.sxy / self._sums.sxx * self._sums.sxy)

    def _measured(self, x: Column) -> tuple[np.ndarray, Any]:
        axis = self._sums.line.across
        if self.x_unit and x.values.dtype.kind in "mM":  # New dates may tick at another rate.
            rate = _ticks_per_day(x.values.dtype) / _ticks_per_day(self._x.values.dtype)
            axis = replace(axis, origin=Fraction(axis.origin) * rate, scale=axis.scale / rate)
        heads, tails = solver.measure(x.numbers, axis)
        return np.where(x.missing(), nan, heads), 0.0 if tails is None else tails

    def _distance(self, x: Any) -> Any:
        """Return (x − x̄) / √Sxx for a measured x."""
        return (x - self._sums.line.centre - self._sums.xbar) / sqrt(self._sums.sxx)

    def _leverage_and_rest(self) -> tuple[np.ndarray, np.ndarray]:
        """Return h and 1 − h. Near h = 1 subtraction would lose the digits of 1 − h."""
        x, _ = self._measured(self._x)
        h = self._least_leverage + self._distance(x) ** 2
        rest = 1 - h
        for row in np.flatnonzero(h > HIGH_LEVERAGE):  # two at most, as the leverages sum to 2
            others = np.delete(x, row)
            if self.has_intercept:
                others_sxx = len(others) ** 2 / self.n * np.var(others - others[0])
            else:
                others_sxx = others @ others
            rest[row] = others_sxx / self._sums.sxx
            h[row] = 1 - rest[row]
        return h, rest


def _read_only(values: np.ndarray) -> np.ndarray:
    """Return read-only floats, unless the values are times or integers too long for floats."""
    if values.dtype.kind not in "mM" and not solver.too_long(values):
        values = values.astype(float, copy=False)
    values.flags.writeable = False
    return values.view()


def _mean(values: np.ndarray, axis: solver.Axis) -> Fraction:
    return Fraction(axis.origin) + Fraction(solver.measure(values, axis)[0].mean() / axis.scale)


@cache
def _ticks_per_day(dtype: np.dtype) -> Fraction:
    unit, count = np.datetime_data(dtype)
    return Fraction(int(np.timedelta64(1, "D") // np.array(1, f"m8[{unit}]")), count)
