"""Lesson 3's formulas, arranged so that rounding costs no digits.

Least squares is linear in y. So take any trial line, fit a line to its *residuals* with
``slope = sxy / sxx``, and add the two: the sum is the least-squares line. Rounding errors are then
the size of the residuals' last digit, not the data's. That is the whole method:

1. Get a trial line from a sample of the points.
2. Work out its residuals without rounding, and sum them (`_totals`).
3. Correct the line (`_correction`). In the rare case that the trial was far off, go back to 2.

Lines here are in working coordinates, ``(value - origin) * scale``. For most data the origin is
0 and the scale is 1.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import frexp, fsum, inf, isfinite, ldexp, sqrt
from typing import Any

import numpy as np

from olslab.floats import Exact, differences, empty, head_and_tail

BLOCK = 10_000  # points at a time: they stay in the cache, and BLAS starts no threads for them
_ONES = empty(BLOCK, float)  # a dot product with ones is the quickest sum
_ONES[:] = 1
_MAX_PASSES = 4

Copies = tuple[np.ndarray | None, np.ndarray | None]
_NO_COPIES = (None, None)


@dataclass(slots=True)
class Line:
    """The line ``(b0 + b0_rest) + (b1 + b1_rest) * x`` in working coordinates.

    `b0` and `b1` have so few bits that ``b0 + b1 * x`` is exact for an x that is rounded to 24.
    """

    x_scale: float
    y_scale: float
    x_origin: Exact = 0
    y_origin: Exact = 0
    b0: float = 0.0
    b1: float = 0.0
    b0_rest: float = 0.0
    b1_rest: float = 0.0
    centre: float = 0.0  # near x̄: the sums are taken about it
    x_size: float = 1.0  # powers of two, about as large as a typical x and y
    y_size: float = 1.0

    def residuals(
        self, x: np.ndarray, y: np.ndarray, copies: Copies = _NO_COPIES
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield ``x - centre`` and the residuals for each block. The next block overwrites them."""
        step = self.x_size * 2.0**-24
        whole = x.dtype.kind in "iu" and step <= self.x_scale  # so no x needs rounding
        # Adding `large` rounds to a multiple of `step`. NumPy takes arrays quicker than floats.
        large, b0, b1 = np.array(1.5 * 2.0**52 * step), np.array(self.b0), np.array(self.b1)
        blocks = _blocks(x, y, copies) if len(x) > BLOCK else [(x, y, (None,) * 4)]
        for xs, ys, space in blocks:
            xs, x_tail = differences(xs, self.x_origin, self.x_scale, space[0])
            ys, y_tail = differences(ys, self.y_origin, self.y_scale, space[1])
            if whole:
                e, fine = np.multiply(xs, b1, space[2]), x_tail
            else:
                e = np.add(xs, large, space[2])
                e -= large
                fine = np.subtract(xs, e, space[3])
                if x_tail is not None:
                    fine += x_tail
                e *= b1
            e += b0
            np.subtract(ys, e, e)  # the large parts cancel here, and nothing has rounded yet
            if fine is not None:
                fine *= b1
                e -= fine
            if y_tail is not None:
                e += y_tail
            if self.b0_rest or self.b1_rest:
                e -= self.b0_rest + self.b1_rest * xs
            yield np.subtract(xs, self.centre, space[3]) if self.centre else xs, e

    def height(self, x: Any, x_tail: Any) -> Any:
        """Return y in the data's own units, at a working x that may lie far outside the data."""
        spread = x * (2.0**26 + 1)
        coarse = spread - (spread - x)  # Veltkamp's split: the leading 27 bits
        origin, origin_tail = head_and_tail(self.y_origin)
        small = self.b1 * (x - coarse + x_tail) + self.b1_rest * x + self.b0_rest
        large = origin * self.y_scale + self.b1 * coarse + self.b0
        return (large + (small + origin_tail * self.y_scale)) / self.y_scale

    def shorten(self, b0: float, b1: float, x_size: float, scatter: float) -> None:
        """Become the nearest line to ``b0 + b1 * x`` whose coefficients have few bits."""
        self.x_size = ldexp(1.0, frexp(x_size)[1])
        self.y_size = ldexp(1.0, frexp(abs(b0) + abs(b1) * x_size + scatter)[1])
        b1_step = self.y_size / self.x_size * 2.0**-24
        b0_step = self.y_size * 2.0**-48
        self.b0 = round(b0 / b0_step) * b0_step
        self.b1 = round(b1 / b1_step) * b1_step

    def recentre(self, xbar: float, sxx: float, scatter: float, n: int) -> None:
        """Stay the same line, but get ready for another pass with what the last one found."""
        slope, reach = self.b1 + self.b1_rest, sqrt(sxx)  # no x is further than this from x̄
        self.centre += xbar
        x_shift, y_shift = self.x_origin * self.x_scale, self.y_origin * self.y_scale
        if abs(x_shift) < 16 * reach / sqrt(n):
            self.x_origin, self.centre = 0, self.centre + x_shift  # not far from 0 after all
            self.b0_rest -= slope * x_shift
        if abs(y_shift) < 16 * abs(slope) * reach / sqrt(n):
            self.y_origin, self.b0_rest = 0, self.b0_rest + y_shift
        b0, b1 = self.b0, self.b1
        # Products stay exact up to 32 times x_size.
        self.shorten(
            b0 + self.b0_rest, slope, abs(self.centre) + reach / sqrt(min(n, 256)), scatter
        )
        self.b0_rest += b0 - self.b0
        self.b1_rest += b1 - self.b1


@dataclass(slots=True)
class Solution:
    """The least-squares line, with its sums in working coordinates."""

    line: Line
    xbar: float  # measured from the line's centre
    sxx: float
    sse: float
    intercept: float  # in the data's own units


@np.errstate(all="ignore")
def solve(x: np.ndarray, y: np.ndarray, intercept: bool, copies: Copies) -> Solution | None:
    """Fit the line, or return None if a value is NaN or infinite.

    x and y are copied to `copies`, where given, a block at a time while they are in the cache.
    Where x does not vary, the solution's `sxx` is 0.
    """
    solution = _refine(x, y, intercept, Line(1.0, 1.0), copies, safe=1e120)
    if solution is None:  # the squares overflowed or vanished, or a value is not finite
        x_scale, y_scale = _scale(x, intercept), _scale(y, intercept)
        if x_scale and y_scale:
            solution = _refine(x, y, intercept, Line(x_scale, y_scale), copies, safe=inf)
    return solution


def _refine(
    x: np.ndarray, y: np.ndarray, intercept: bool, line: Line, copies: Copies, safe: float
) -> Solution | None:
    """Improve `line` until it is the best. Give up if Sxx or Syy is outside 1/safe to safe."""
    n = len(x)
    if not _start(x, y, intercept, line, safe):
        return None
    for passes in range(1, _MAX_PASSES + 1):
        totals = _totals(x, y, line, copies)
        _, _, sum_xx, _, sum_ee = totals
        xbar, ebar, sxx, step, sse = _correction(totals, n, intercept)
        line.b0_rest += ebar - step * (line.centre + xbar)
        line.b1_rest += step
        slope = line.b1 + line.b1_rest
        explained = slope * slope * sxx
        if not (1 / safe <= sxx < safe and 1 / safe <= sse + explained < safe):
            return None
        origin, tail = head_and_tail(line.x_origin)
        zero = -origin * line.x_scale
        solution = Solution(line, xbar, sxx, sse, line.height(zero, -tail * line.x_scale))

        # The residuals are right to about 2⁻⁷⁶ of y. Any smaller, and the points are on the line.
        resolution = n * (line.y_size * 2.0**-73) ** 2
        if sum_ee <= resolution or not sxx:
            break
        # The correction is right to 16 digits, which will do unless it dwarfs what it corrects.
        # Each of these is a sum of squares of y: divided by σ², the last two are t².
        correction, smallest = sum_ee - sse, explained
        if intercept:
            height, distance = solution.intercept * line.y_scale, line.centre + xbar - zero
            smallest = min(smallest, height * height / (1 / n + distance * distance / sxx))
        harmless = correction * sum_xx / sxx <= max(16 * sse / n, 128**2 * smallest)
        # If the sample missed some far points, their residuals may have been rounded.
        missed = passes == 1 and sum_xx > n * line.x_size**2 and explained > 1e4 * sse
        close = harmless and correction <= 16 * sse and sum_xx <= 16 * sxx
        if (close and not missed) or passes == _MAX_PASSES:
            break
        line.recentre(xbar, sxx, sqrt(sse / n), n)
        copies = _NO_COPIES

    if sse <= resolution or n == 1 + intercept:
        solution.sse = 0.0
        if intercept and line.b1_rest:
            solution.intercept = _intercept_through_ends(x, y)
    return solution


def _start(x: np.ndarray, y: np.ndarray, intercept: bool, line: Line, safe: float) -> bool:
    """Set `line` to the fit of a sample of the points. Return False if its sums are too large."""
    long, stride = len(x) > BLOCK, min(len(x) // 512 | 1, 101)
    if stride > 1:
        x, y = x[::stride], y[::stride]
    n = len(x)
    x_first, y_first = (x.item(0), y.item(0)) if intercept else (0, 0)
    dx, _ = differences(x, x_first, line.x_scale)
    dy, _ = differences(y, y_first, line.y_scale)
    totals = _sums(dx, dy)
    if not totals[2] + totals[4] < safe:
        return False
    xbar, ybar, sxx, slope, sse = _correction(totals, n, intercept)
    x_spread, y_spread = sqrt(sxx / n), sqrt((sse + slope * slope * sxx) / n)
    line.x_origin, xbar = _origin(x_first, xbar, x_spread, line.x_scale)
    line.y_origin, ybar = _origin(y_first, ybar, y_spread, line.y_scale)
    # Centring costs a sweep over long data, and gains little if x̄ is already near 0.
    line.centre = 0.0 if long and abs(xbar) <= 2 * x_spread else xbar
    line.shorten(ybar - slope * xbar, slope, abs(xbar) + x_spread, sqrt(sse / n))
    return True


def _origin(first: Exact, mean: float, spread: float, scale: float) -> tuple[Exact, float]:
    """Choose an origin, given the mean measured from `first`. Return it, and the mean from it.

    Subtracting an origin is exact for values within a factor of two of it, and otherwise may
    round. So it moves from 0 only for data that lie far from 0.
    """
    from_zero = first * scale + mean
    if abs(from_zero) <= 16 * spread:
        return 0, from_zero
    origin = first + (mean / scale if isinstance(first, float) else round(mean / scale))
    return origin, mean - (origin - first) * scale


def _totals(x: np.ndarray, y: np.ndarray, line: Line, copies: Copies) -> Sequence[float]:
    """Return the `_sums` of the centred x and the residuals."""
    blocks = []
    for dx, e in line.residuals(x, y, copies):
        sums = _sums(dx, e)
        if len(e) == len(x) or not sums[2] + sums[4] < 1e300:  # done, or no use going on
            return sums
        blocks.append(sums)
    return [fsum(column) for column in zip(*blocks, strict=True)]


def _blocks(x: np.ndarray, y: np.ndarray, copies: Copies) -> Iterator[tuple[Any, Any, Any]]:
    """Yield each block of x and y with four scratch arrays, and fill the copies on the way."""
    n = len(x)
    space = list(empty(4 * BLOCK, float).reshape(4, BLOCK))
    x_copy, y_copy = copies
    for start in range(0, n, BLOCK):
        rows = slice(start, start + BLOCK)
        if rows.stop > n:
            space = [array[: n - start] for array in space]
        yield _block(x, x_copy, rows), _block(y, y_copy, rows), space


def _block(values: np.ndarray, copy: np.ndarray | None, rows: slice) -> np.ndarray:
    if copy is None:
        return values[rows]
    block = copy[rows]
    block[...] = values[rows]
    return block


def _sums(x: np.ndarray, y: np.ndarray) -> Sequence[float]:
    """Return Σx, Σy, Σx², Σxy and Σy²."""
    ones = _ONES[: len(x)] if len(x) <= BLOCK else np.ones(len(x))
    return float(x.dot(ones)), float(y.dot(ones)), float(x.dot(x)), float(x.dot(y)), float(y.dot(y))


def _correction(sums: Sequence[float], n: int, intercept: bool) -> tuple[float, ...]:
    """Return x̄, ȳ, Sxx, the slope and SSE. The short cuts are safe, as x̄ and ȳ are near 0."""
    sum_x, sum_y, sum_xx, sum_xy, sum_yy = sums
    xbar, ybar = (sum_x / n, sum_y / n) if intercept else (0.0, 0.0)
    sxx = sum_xx - sum_x * xbar
    sxy = sum_xy - sum_x * ybar
    syy = sum_yy - sum_y * ybar
    slope = sxy / sxx if sxx > 0 else 0.0
    return xbar, ybar, max(sxx, 0.0), slope, max(syy - slope * sxy, 0.0)


def _scale(values: np.ndarray, intercept: bool) -> float | None:
    """Return the power of two that brings the values' range near 1, or None if it is not finite."""
    low, high = values.item(values.argmin()), values.item(values.argmax())
    if not (isfinite(low) and isfinite(high)):
        return None
    size = high - low if intercept else max(-low, high)
    return ldexp(1.0, -max(frexp(min(size, 1e300))[1], -1000))


def _intercept_through_ends(x: np.ndarray, y: np.ndarray) -> float:
    """Return the exact intercept of points that lie on a line, such as 0 for y = x/3."""
    x0, y0, x1, y1 = (Fraction(v.item(i)) for i in (x.argmin(), x.argmax()) for v in (x, y))
    return float(y0 - x0 * (y1 - y0) / (x1 - x0))
