"""Lesson 3's formulas, arranged so that rounding costs no digits.

Least squares is linear in y. So take any trial line, fit a line to its *residuals* with
``slope = sxy / sxx``, and add the two: the sum is the least-squares line. Rounding errors are then
the size of the residuals' last digit, not the data's. That is the whole method:

1. Get a trial line from a sample of the points.
2. Work out its residuals without rounding (`Line.residuals`), and sum them (`_totals`).
3. Correct the line (`_correction`). In the rare case that the trial was far off, go back to 2.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import frexp, fsum, inf, isfinite, ldexp, sqrt

import numpy as np

from olslab.solver.floats import Exact, differences, empty, head_and_tail
from olslab.solver.trial import BLOCK, NO_COPIES, Copies, Line

_ONES = empty(BLOCK, float)  # a dot product with ones is the quickest sum
_ONES[:] = 1
_MAX_PASSES = 4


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
        # The correction is right to 16 digits, which will do unless it dwarfs both the
        # coefficient and that coefficient's standard error.
        margin, variance = 128**2 * sxx / sum_xx, sse / n
        harmless = step * step * sxx <= max(16 * variance, margin * explained)
        if intercept and harmless:
            height, distance = solution.intercept * line.y_scale, line.centre + xbar - zero
            moved = abs(ebar) + abs(step * distance)
            variance *= 1 / n + distance * distance / sxx
            harmless = moved * moved <= max(16 * variance, margin * height * height)
        # If the sample missed some far points, their residuals may have been rounded.
        missed = passes == 1 and sum_xx > n * line.x_size**2 and explained > 1e4 * sse
        if not line.split:  # the sample may have misled us about that too
            missed = missed or line.needs_split(line.centre + xbar, sqrt(sxx / n), sqrt(sse / n))
        close = harmless and sum_ee <= 16 * sse and sum_xx <= 16 * sxx
        if (close and not missed) or passes == _MAX_PASSES:
            break
        line.recentre(xbar, sxx, sqrt(sse / n), n)
        copies, line.split = NO_COPIES, True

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
    if stride > 1 and slope * slope * sxx * n < 16 * sse:
        # Under four standard errors, the slope is likely noise. Start from a level line, with
        # round means so that whole-number data give exact sums.
        slope, xbar, ybar = 0.0, _rounded(xbar, x_spread, 10), _rounded(ybar, y_spread, 10)
    # Centring costs a sweep over long data, and gains little if x̄ is already near 0.
    line.centre = 0.0 if long and slope and abs(xbar) <= 2 * x_spread else xbar
    line.shorten(ybar - slope * xbar, slope, abs(xbar) + x_spread, sqrt(sse / n))
    line.split = not long or line.needs_split(xbar, x_spread, sqrt(sse / n))
    return True


def _rounded(value: float, size: float, bits: int) -> float:
    """Round to a multiple of the power of two that is `bits` bits below `size`."""
    step = ldexp(1.0, frexp(size)[1] - bits)
    return round(value / step) * step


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
    blocks, pairwise = [], not line.b1  # a slope near 0 lies in the sums' last digits
    for dx, e in line.residuals(x, y, copies, line.split):
        if len(e) > BLOCK:
            blocks.append(_sums(dx[BLOCK:], e[BLOCK:], pairwise))
            dx, e = dx[:BLOCK], e[:BLOCK]
        sums = _sums(dx, e, pairwise)
        if len(e) == len(x) or not sums[2] + sums[4] < 1e300:  # done, or no use going on
            return sums
        blocks.append(sums)
    return [fsum(column) for column in zip(*blocks, strict=True)]


def _sums(x: np.ndarray, y: np.ndarray, pairwise: bool = False) -> Sequence[float]:
    """Return Σx, Σy, Σx², Σxy and Σy². Adding in pairs is slower, but rounds less."""
    if pairwise:
        sum_x, sum_y, sum_xx, sum_xy = map(np.add.reduce, (x, y, x * x, x * y))
    else:
        ones = _ONES[: len(x)] if len(x) <= BLOCK else np.ones(len(x))
        sum_x, sum_y, sum_xx, sum_xy = x.dot(ones), y.dot(ones), x.dot(x), x.dot(y)
    return float(sum_x), float(sum_y), float(sum_xx), float(sum_xy), float(y.dot(y))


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
