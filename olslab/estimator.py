"""The least-squares line: `fit`, and every statistic that follows from it."""

from dataclasses import dataclass
from math import copysign, hypot, inf, isfinite, isnan, nan, sqrt
from typing import Any

import numpy as np

from olslab.inputs import complete_rows, matched, new_values
from olslab.solver.solved import Solved, copy_and_solve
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
    if not isinstance(intercept, (bool, np.bool_)):
        raise TypeError(f"intercept must be True or False, not {intercept!r}.")
    intercept = bool(intercept)
    x, y = matched(x, y, data)
    rows = len(x.values)

    # NaN and infinity show up in the sums, so clean data are never searched for them.
    solution = copy_and_solve(x, y, intercept) if x.gaps is None and y.gaps is None else None
    if solution is None:
        x, y = complete_rows(x, y, drop=missing == "drop")
        solution = copy_and_solve(x, y, intercept)
    n = len(x.values)
    if solution is None:
        left = f" left after dropping {rows - n} with a missing value" if n < rows else ""
        raise ValueError(f"A line needs at least two points, but got {n}{left}.")
    if solution.sxx == 0:
        raise ValueError(
            f"{x.name} does not vary (it is always {x.values[0]}), "
            "so the data cannot choose a slope."
        )

    line = Fit(x, y, solution, intercept, rows - n)
    slope = line.slope
    if not isfinite(slope) or (slope == 0 and line._slope != 0):
        raise ValueError("The slope is beyond the range of a float. Change the units of x or y.")
    return line


@dataclass(frozen=True, repr=False, eq=False)
class Fit(Solved):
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

    # The line. The solver's sums are in scaled units, in which squares cannot overflow.

    @property
    def slope(self) -> float:
        """β̂₁ = Sxy / Sxx."""
        return self._slope * self._x_scale / self._y_scale

    @property
    def intercept(self) -> float:
        """β̂₀ = ȳ − β̂₁x̄. For dates, x = 0 is 1970-01-01."""
        return self._solution.intercept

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
