"""What a `Fit` stands on: its own copy of the data, and the way back from the solver's units."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import nan, sqrt
from typing import Any

import numpy as np

from olslab.inputs import Column, ticks_per_day
from olslab.solver import Solution, solve
from olslab.solver.floats import differences, empty, fits_floats
from olslab.solver.trial import BLOCK, NO_COPIES


def copy_and_solve(x: Column, y: Column, intercept: bool) -> Solution | None:
    """Solve, and leave the columns with arrays that the caller cannot change."""
    n = len(x.values)
    if n < 2:
        return None
    if n <= BLOCK:
        x.values, y.values = _quick_copy(x.values), _quick_copy(y.values)
        return solve(x.numbers, y.values, intercept, NO_COPIES)

    x_copy, y_copy = _room_for_copies(x, y)
    solution = solve(x.numbers, y.values, intercept, (x_copy, y_copy))
    for variable, copy in (x, x_copy), (y, y_copy):
        if solution and copy is not None:
            variable.values = copy.view(variable.values.dtype)
    return solution


def _room_for_copies(*columns: Column) -> list[np.ndarray | None]:
    """Return an array for each borrowed column, all in one allocation.

    The allocator keeps one freed block for the next fit. Two it would hand back to the system,
    and fetching fresh pages takes several times as long as the fit itself.
    """
    sizes = [column.values.nbytes * column.borrowed for column in columns]
    starts = [0, *accumulate(size + -size % 64 for size in sizes)]
    memory = empty(starts[-1], np.uint8)
    return [
        memory[start : start + size].view(column.numbers.dtype) if size else None
        for column, start, size in zip(columns, starts, sizes, strict=False)
    ]


def _quick_copy(values: np.ndarray) -> np.ndarray:
    """Copy a short array, as floats if they can hold it, which saves converting at each pass."""
    return values.astype(float) if fits_floats(values) else values.copy()


@dataclass(frozen=True, repr=False, eq=False)
class Solved:
    """The points and their solution. `Fit` adds the statistics."""

    _x: Column
    _y: Column
    _solution: Solution
    has_intercept: bool
    dropped: int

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


def _public(values: np.ndarray) -> np.ndarray:
    """Return read-only floats, unless the values are times or integers too large for floats."""
    if fits_floats(values) or values.dtype.hasobject:
        values = values.astype(float, copy=False)
    values.flags.writeable = False
    return values.view()


def _mean(values: np.ndarray, origin: Any, scale: float) -> Fraction:
    return Fraction(origin) + Fraction(differences(values, origin, scale)[0].mean() / scale)
