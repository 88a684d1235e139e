"""The least-squares line: `fit`, and every statistic that follows from it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import copysign, hypot, inf, isfinite, isnan, nan, sqrt
from typing import Any

import numpy as np

from olslab.floats import differences, empty, fits_floats
from olslab.inputs import Column, complete_rows, matched, new_values, ticks_per_day
from olslab.solver import BLOCK, Solution, solve
from olslab.summary import Summary, describe, infer


def fit(
    x: Any, y: Any, *, data: Any = None, intercept: bool = True, missing: str = "raise"
) -> "Fit":
    """Fit the least-squares line of y on x.

    Parameters
    ----------
    x, y : array-like, or the names of columns of `data`
        One value for each point. x may hold dates or durations; the slope is then per day.
    data : DataFrame or dict, optional
        The table in which to look up names.
    intercept : bool
        False holds the line to the origin.
    missing : {"raise", "drop"}
        Whether a missing value is an error, or its row is left out.

    Raises
    ------
    ValueError, TypeError
        If the data define no line. The message names the cause.

    Examples
    --------
    >>> line = fit([1, 2, 3, 4], [1, 3, 2, 5])
    >>> line.slope, round(line.r_squared, 3)
    (1.1, 0.691)
    >>> line.predict(10)
    11.0
    """
    if missing not in ("raise", "drop"):
        raise ValueError(f'missing must be "raise" or "drop", not {missing!r}.')
    if not isinstance(intercept, bool | np.bool_):
        raise TypeError(f"intercept must be True or False, not {intercept!r}.")
    intercept = bool(intercept)
    x, y = matched(x, y, data)
    rows = len(x.values)

    # NaN and infinity show up in the sums, so clean data are never searched for them.
    solution = _copy_and_solve(x, y, intercept) if x.gaps is None and y.gaps is None else None
    if solution is None:
        x, y = complete_rows(x, y, drop=missing == "drop")
        solution = _copy_and_solve(x, y, intercept)
    n = len(x.values)
    if solution is None:
        left = f" left after dropping {rows - n} with a missing value" if n < rows else ""
        raise ValueError(f"A line needs at least two points, but got {n}{left}.")
    if solution.sxx == 0:
        raise ValueError(f"{x.name} does not vary (it is always {x.values[0]}), so no slope fits.")

    line = Fit(x, y, solution, intercept, rows - n)
    if not isfinite(line.slope) or (line.slope == 0) != (line._slope == 0):
        raise ValueError("The slope is beyond the range of a float. Change the units of x or y.")
    return line


def _copy_and_solve(x: Column, y: Column, intercept: bool) -> Solution | None:
    """Solve, and leave the columns with arrays that the caller cannot change."""
    if len(x.values) < 2:
        return None
    copies = _room_for_copy(x), _room_for_copy(y)
    solution = solve(x.numbers, y.numbers, intercept, copies)
    for variable, copy in zip((x, y), copies, strict=True) if solution else ():
        if copy is not None:
            variable.values = copy.view(variable.values.dtype)
    return solution


def _room_for_copy(variable: Column) -> np.ndarray | None:
    """Copy a short column now. For a long one, return an array for the solver to fill."""
    values = variable.values
    if len(values) > BLOCK:
        return empty(len(values), variable.numbers.dtype) if variable.borrowed else None
    variable.values = values.astype(float if fits_floats(values) else values.dtype)
    return None


@dataclass(frozen=True, repr=False, eq=False)
class Fit:
    """A fitted line, as `fit` returns it. What is undefined is NaN, and `summary` says why.

    Without an intercept, `sxx`, `sxy`, `syy` and `r_squared` are taken about 0, not the means.

    Examples
    --------
    >>> fit([1, 2, 3, 4], [3, 5, 4, 7])
    fitted y = 2 + 1.1 × x
    <BLANKLINE>
                value
    points, n       4
    intercept       2
    slope         1.1
    SSE           2.7
    R²         0.6914
    """

    _x: Column
    _y: Column
    _solution: Solution
    has_intercept: bool
    dropped: int

    # The data

    @cached_property
    def x(self) -> np.ndarray:
        """The x of each point used, read-only."""
        return _public(self._x.values)

    @cached_property
    def y(self) -> np.ndarray:
        """The y of each point used, read-only."""
        return _public(self._y.values)

    @property
    def n(self) -> int:
        """The number of points used."""
        return len(self._x.values)

    @property
    def x_name(self) -> str:
        """The name of x's column, or "x"."""
        return self._x.name

    @property
    def y_name(self) -> str:
        """The name of y's column, or "y"."""
        return self._y.name

    @property
    def x_label(self) -> str:
        """The name of x with its unit, for an axis."""
        return self._x.label

    @property
    def y_label(self) -> str:
        """The name of y with its unit, for an axis."""
        return self._y.label

    @property
    def x_unit(self) -> str | None:
        """The unit in which x is counted: "day" for dates or durations, and otherwise None."""
        return "day" if self._x.values.dtype.kind in "mM" else None

    @property
    def slope_unit(self) -> str | None:
        """The slope's unit, such as "km/s per Mpc", as far as it is known."""
        rise, run = self._y.unit, self.x_unit or self._x.unit
        return f"{rise or ''} per {run}".strip() if run else None

    # The line. The solver's sums are in scaled units, in which squares cannot overflow.

    @property
    def slope(self) -> float:
        """β̂₁ = Sxy / Sxx."""
        return self._slope * self._x_scale / self._y_scale

    @property
    def intercept(self) -> float:
        """β̂₀ = ȳ − β̂₁x̄. For dates, x = 0 is 1970-01-01."""
        return self._solution.intercept

    @cached_property
    def xbar(self) -> Any:
        """The mean of x: a date or duration if x holds those."""
        line, values = self._solution.line, self._x.values
        mean = _mean(self._x.numbers, line.x_origin, line.x_scale)
        if not self.x_unit:
            return float(mean)
        fine = np.promote_types(values.dtype, f"{values.dtype.kind}8[us]")
        return np.int64(round(mean * ticks_per_day(fine) / ticks_per_day(values.dtype))).view(fine)

    @cached_property
    def ybar(self) -> float:
        """The mean of y."""
        return float(_mean(self._y.values, self._solution.line.y_origin, self._y_scale))

    @property
    def sxx(self) -> float:
        """Σ(xᵢ − x̄)²."""
        return self._solution.sxx / self._x_scale / self._x_scale

    @property
    def sxy(self) -> float:
        """Σ(xᵢ − x̄)(yᵢ − ȳ)."""
        return self._slope * self._solution.sxx / self._x_scale / self._y_scale

    @property
    def syy(self) -> float:
        """Σ(yᵢ − ȳ)²."""
        return (self._explained + self._solution.sse) / self._y_scale / self._y_scale

    @property
    def sse(self) -> float:
        """Σeᵢ², the least that any line achieves."""
        return self._solution.sse / self._y_scale / self._y_scale

    @property
    def r_squared(self) -> float:
        """The share of Syy that the line accounts for."""
        syy = self._explained + self._solution.sse
        return self._explained / syy if syy else nan

    @property
    def fitted(self) -> np.ndarray:
        """ŷᵢ for each point."""
        return self._height(self._x)

    @property
    def residuals(self) -> np.ndarray:
        """eᵢ = yᵢ − ŷᵢ for each point."""
        if self._solution.sse == 0:
            return np.zeros(self.n)
        blocks = self._solution.line.residuals(self._x.numbers, self._y.values)
        return np.concatenate([e / self._y_scale for _, e in blocks])

    def predict(self, x_new: Any) -> Any:
        """Return the line's height at one x or at many. A missing x gives NaN.

        A line fitted to dates takes dates, also written as "2030-01-31".
        """
        x, single = new_values(x_new, self._x)
        return self._height(x).item() if single else self._height(x)

    # How sure we are

    @property
    def df(self) -> int:
        """The degrees of freedom: n − 2, or n − 1 without an intercept."""
        return self.n - 1 - self.has_intercept

    @property
    def sigma(self) -> float:
        """σ̂ = √(SSE / df), the typical size of an error."""
        df = self.df
        return sqrt(self._solution.sse / df) / self._y_scale if df else nan

    @property
    def slope_se(self) -> float:
        """The slope's standard error, σ̂ / √Sxx."""
        return self.sigma / sqrt(self._solution.sxx) * self._x_scale

    @property
    def intercept_se(self) -> float:
        """The intercept's standard error, σ̂ √(1/n + x̄²/Sxx)."""
        if not self.has_intercept:
            return nan
        line = self._solution.line
        return self.sigma * hypot(1 / sqrt(self.n), self._distance(-line.x_origin * line.x_scale))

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
        """Return the low and high ends of the slope's confidence interval."""
        return self._interval(self.slope, self.slope_se, level)

    def intercept_interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return the low and high ends of the intercept's confidence interval."""
        return self._interval(self.intercept, self.intercept_se, level)

    def mean_interval(self, x_new: Any, level: float = 0.95) -> tuple[Any, Any]:
        """Return the confidence interval for the true line's height at `x_new`."""
        return self._band(x_new, level, own_error=0)

    def prediction_interval(self, x_new: Any, level: float = 0.95) -> tuple[Any, Any]:
        """Return the interval for the y of one new point at `x_new`."""
        return self._band(x_new, level, own_error=1)

    # Diagnostics

    @property
    def leverage(self) -> np.ndarray:
        """hᵢ = 1/n + (xᵢ − x̄)²/Sxx: how far each point's own y sets its fitted value."""
        return self._leverage_and_rest()[0]

    @property
    def standardised_residuals(self) -> np.ndarray:
        """eᵢ / (σ̂ √(1 − hᵢ)): each residual over its own standard error."""
        se = self.sigma * np.sqrt(self._leverage_and_rest()[1])
        return self.residuals / np.where(se > 0, se, nan)

    @property
    def cooks_distance(self) -> np.ndarray:
        """How far the fitted values move when each point is left out."""
        h, rest = self._leverage_and_rest()
        return self.standardised_residuals**2 * h / rest / (self.n - self.df)

    # Display

    def summary(self, level: float = 0.95) -> Summary:
        """Return the table of standard errors, tests and intervals, to show or to print."""
        return infer(self, level)

    def __repr__(self) -> str:
        return repr(describe(self))

    def _repr_html_(self) -> str:
        return describe(self)._repr_html_()

    # The solver's working units

    @property
    def _slope(self) -> float:
        line = self._solution.line
        return line.b1 + line.b1_rest

    @property
    def _explained(self) -> float:
        return self._slope**2 * self._solution.sxx

    @property
    def _x_scale(self) -> float:
        scale, dtype = self._solution.line.x_scale, self._x.values.dtype
        return scale * float(ticks_per_day(dtype)) if dtype.kind in "mM" else scale

    @property
    def _y_scale(self) -> float:
        return self._solution.line.y_scale

    def _working(self, x: Column) -> tuple[np.ndarray, Any]:
        line = self._solution.line
        origin, scale = line.x_origin, line.x_scale
        if x.values.dtype != self._x.values.dtype and x.values.dtype.kind in "mM":
            ratio = ticks_per_day(x.values.dtype) / ticks_per_day(self._x.values.dtype)
            origin, scale = Fraction(origin) * ratio, float(scale / ratio)
        heads, tails = differences(x.numbers, origin, scale)
        return heads if x.gaps is None else np.where(x.gaps, nan, heads), tails

    def _height(self, x: Column) -> np.ndarray:
        heads, tails = self._working(x)
        return self._solution.line.height(heads, 0.0 if tails is None else tails)

    def _distance(self, x: Any) -> Any:
        """Return (x − x̄) / √Sxx for a working x."""
        solution = self._solution
        return (x - solution.line.centre - solution.xbar) / sqrt(solution.sxx)

    def _leverage_and_rest(self) -> tuple[np.ndarray, np.ndarray]:
        """Return h and 1 − h. Near h = 1 subtraction would lose the digits of 1 − h."""
        h = self.has_intercept / self.n + self._distance(self._working(self._x)[0]) ** 2
        rest = 1 - h
        for row in np.flatnonzero(h > 0.99):  # two at most, as the leverages sum to 2
            others = np.delete(self._x.numbers, row)
            origin = others.item(0) if self.has_intercept else 0
            dx, _ = differences(others, origin, self._solution.line.x_scale)
            sxx = len(dx) ** 2 / self.n * dx.var() if self.has_intercept else dx @ dx
            rest[row] = sxx / self._solution.sxx
            h[row] = 1 - rest[row]
        return h, rest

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
        x, single = new_values(x_new, self._x)
        at_mean = sqrt(own_error + self.has_intercept / self.n)
        se = self.sigma * np.hypot(at_mean, self._distance(self._working(x)[0]))
        low, high = self._interval(self._height(x), se, level)
        return (low.item(), high.item()) if single else (low, high)


def _public(values: np.ndarray) -> np.ndarray:
    """Return read-only floats, unless the values are times or integers too large for floats."""
    if fits_floats(values) or values.dtype.hasobject:
        values = values.astype(float, copy=False)
    values.flags.writeable = False
    return values.view()


def _mean(values: np.ndarray, origin: Any, scale: float) -> Fraction:
    return Fraction(origin) + Fraction(differences(values, origin, scale)[0].mean() / scale)
