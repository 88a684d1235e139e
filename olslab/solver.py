"""Lesson 3's formulas, with one departure so that rounding costs no digits.

A float keeps about 16 digits. When a line fits well, the usual sums are large numbers that nearly
cancel, and the digits that matter are lost. But least squares is linear in y. So we take a trial
line that is nearly right, fit a line to its *residuals*, and add the two. The sum is the
least-squares line, and rounding has touched only the small residuals.

Read `least_squares` first. The rest of this file finds a trial line and its residuals.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import frexp, hypot, isfinite, ldexp, remainder, sqrt, ulp
from typing import Any

import numpy as np

BLOCK = 10_000  # We take this many points at a time, so that they stay in the processor's cache.
ONES = np.ones(BLOCK)  # A dot product with ones is the quickest way to add.


@dataclass(slots=True)
class Axis:
    """The solver sees a value as (value − origin) × scale, which lies between −size and size."""

    origin: float | Fraction
    scale: float
    size: float
    zero: float  # where the data's own 0 is seen
    varies: bool


@dataclass(slots=True)
class Line:
    """The line y = height + slope × (x − centre), in round numbers, and what rounding left over."""

    across: Axis
    up: Axis
    centre: float
    height: float
    slope: float
    height_rest: float = 0.0
    slope_rest: float = 0.0

    def plus(self, intercept: float, slope: float) -> "Line":
        """Add a line with the same centre to this one."""
        rests = self.height_rest + intercept, self.slope_rest + slope
        return Line(self.across, self.up, self.centre, self.height, self.slope, *rests)


@dataclass(slots=True)
class Solution:
    """The least-squares line and its sums. Here x̄ is measured from the line's centre."""

    line: Line
    xbar: float
    sxx: float | Fraction
    sxy: float | Fraction
    sse: float
    gain: float  # how far the SSE fell from that of the trial line
    intercept: float = 0.0  # in the data's own units


def least_squares(x: Any, y: Any, trial: Line, has_intercept: bool, split: bool) -> Solution:
    """Fit a line to the residuals of a trial line, and add the two lines."""
    n = len(x)
    # The one departure from lesson 3: in these sums y stands for the trial line's
    # residuals, and x is measured from near its mean. Nothing large is left to cancel,
    # so no digits are lost.
    sum_x, sum_y, sum_xx, sum_xy, sum_yy = sums(x, y, trial, split)

    xbar = sum_x / n if has_intercept else 0.0
    ybar = sum_y / n if has_intercept else 0.0
    sxx = sum_xx - n * xbar * xbar
    sxy = sum_xy - n * xbar * ybar
    syy = sum_yy - n * ybar * ybar
    slope = sxy / sxx
    intercept = ybar - slope * xbar
    sse = max(syy - slope * sxy, 0.0)

    # Adding the trial line back changes Sxy, but not Sxx or the SSE.
    sxy += (trial.slope + trial.slope_rest) * sxx
    return Solution(trial.plus(intercept, slope), xbar, sxx, sxy, sse, gain=sum_yy - sse)


def sums(x: np.ndarray, y: np.ndarray, line: Line, split: bool) -> list[float]:
    """Return Σd, Σe, Σd², Σde and Σe², where d is x − centre and e is the line's residual."""
    if len(x) > BLOCK:
        starts = range(0, len(x), BLOCK)
        blocks = [sums(x[i : i + BLOCK], y[i : i + BLOCK], line, split) for i in starts]
        return [sum(parts) for parts in zip(*blocks, strict=True)]
    d, e = residuals(x, y, line, split)
    ones = ONES[: len(x)]
    return list(map(float, [d.dot(ones), e.dot(ones), d.dot(d), d.dot(e), e.dot(e)]))


def residuals(x: np.ndarray, y: np.ndarray, line: Line, split: bool) -> tuple[Any, Any]:
    """Return x − centre and the residuals, which with `split` are right to their last digit."""
    x, x_tail = measure(x, line.across)
    y, y_tail = measure(y, line.up)
    d = x - line.centre
    if split:
        # Split x into a coarse part of 26 binary digits and a fine part. The slope has 25, so the
        # line's height at the coarse part fits in a float's 53, and y minus that height is exact.
        large = line.across.size * 1.5 * 2**26
        coarse = x + large  # This sum has no room for the fine part.
        coarse -= large
        fine = x - coarse if x_tail is None else x - coarse + x_tail
        coarse *= line.slope
        coarse += line.height - line.slope * line.centre
        e = y - coarse if y_tail is None else y - coarse + y_tail
        e -= np.multiply(fine, line.slope, out=fine)
    else:
        e = y - line.height
        if line.slope:
            e -= line.slope * d
    if line.height_rest or line.slope_rest:
        e -= line.height_rest + line.slope_rest * d
    return d, e


def solve(x: np.ndarray, y: np.ndarray, has_intercept: bool) -> Solution | None:
    """Find the least-squares line. Return None if x does not vary or a value is not finite."""
    if len(x) <= BLOCK:
        return solve_from(x, y, x, y, has_intercept, has_extremes=True)
    # A sample of the points gives the trial line. Awkward data need the extreme points in it.
    with np.errstate(all="ignore"):
        best = solve_from(x, y, x[::61].copy(), y[::61].copy(), has_intercept, has_extremes=False)
    if best is None:
        rows = np.append(np.arange(0, len(x), 61), [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
        best = solve_from(x, y, x[rows], y[rows], has_intercept, has_extremes=True)
    return best


def solve_from(
    x: Any, y: Any, some_x: Any, some_y: Any, has_intercept: bool, has_extremes: bool
) -> Solution | None:
    """Make a rough fit to some of the points, and use it as the trial line for them all."""
    across, up = axis_for(some_x, has_intercept), axis_for(some_y, has_intercept)
    if across is None or up is None or not across.varies:
        return None
    best = least_squares(some_x, some_y, Line(across, up, 0.0, 0.0, 0.0), has_intercept, False)
    for n in len(some_x), len(x):
        trial, split = next_trial(best, n, has_intercept)
        if split and not has_extremes:  # The split needs to know how large x can be.
            return None
        best = least_squares(x, y, trial, has_intercept, split)
        if not isfinite(best.gain):
            return None
        # The correction has about 15 digits. We go round again if it dwarfs the slope or the
        # standard errors, unless it touched only the trial line's last digits.
        harmless = min(best.sse * min(1, 1000 / len(x)), 1e4 * best.sxy / best.sxx * best.sxy)
        last_digits = len(x) * (reach(trial.height, trial.slope, across) * 2**-48) ** 2
        if best.gain <= harmless + last_digits:
            break
    best.intercept = height_at(best.line, across.zero)
    if best.sse <= last_digits * 2**-48:  # too small even for the split: the points are on the line
        make_exact(best, some_x, some_y, has_intercept)
    return best


def make_exact(best: Solution, x: np.ndarray, y: np.ndarray, has_intercept: bool) -> None:
    """Use fractions, so that points on y = 3x have slope 3, and on y = x/3 have intercept 0."""
    best.sse, best.sxx = 0.0, Fraction(best.sxx)
    best.sxy = Fraction(best.line.slope + best.line.slope_rest) * best.sxx
    if has_intercept and best.line.slope_rest:
        x0, x1, y0, y1 = (Fraction(v.item(i)) for v in (x, y) for i in (x.argmin(), x.argmax()))
        best.intercept = float(y0 - x0 * (y1 - y0) / (x1 - x0))


def next_trial(best: Solution, n: int, has_intercept: bool) -> tuple[Line, bool]:
    """Round a fitted line, and tell whether its residuals need x to be split."""
    line, across, up = best.line, best.line.across, best.line.up
    scatter = sqrt(max(best.sse - 1e-13 * best.gain, 0.0) / n)  # less what may be only rounding
    slope, spread = float(best.sxy / best.sxx), sqrt(best.sxx / n)
    centre = rounded(line.centre + best.xbar, across.size * 2**-16)
    height = line.height + line.height_rest + slope * (centre - line.centre)
    if abs(slope) * spread * sqrt(n) < 3 * scatter:  # Within 3 standard errors, 0 is a good trial.
        slope = 0.0

    # Without the split, a residual is rounded in the 16th digit of slope × spread. That spares the
    # 13th digit of σ̂ and of the intercept, unless one of them is hundreds of times smaller.
    zero = across.zero - centre
    intercept = height + slope * zero - up.zero
    smallest = min(scatter, abs(intercept) * spread / hypot(spread, zero))
    split = abs(slope) * spread >= 256 * (smallest if has_intercept else scatter)

    # Digits far below the scatter are no use. Without them, whole-number data give exact sums.
    size = reach(height, slope, across)
    step = max(scatter * 2**-10, size * 2**-52)
    height, slope = rounded(height, step), rounded(slope, step / across.size)
    short = rounded(slope, size / across.size * 2**-26)
    return Line(across, up, centre, height, short, 0.0, slope - short), split


def reach(height: float, slope: float, across: Axis) -> float:
    """Return the size of the numbers that arise in working out a line's height."""
    return abs(height) + 2 * abs(slope) * across.size


def rounded(value: float, step: float) -> float:
    """Round to a multiple of the first power of two above `step`."""
    return value - remainder(value, ldexp(1.0, frexp(step)[1]))


def axis_for(values: np.ndarray, has_intercept: bool) -> Axis | None:
    """Choose an origin and a scale that round nothing. Return None if a value is not finite."""
    low, high, origin = values.item(values.argmin()), values.item(values.argmax()), 0.0
    if not (isfinite(low) and isfinite(high)):
        return None
    if has_intercept and 16 * (high - low) < abs(low):  # far from 0, as timestamps are
        origin = float(low) if high - low > ulp(low) else low
    size, power = frexp(max(abs(low - origin), abs(high - origin)))
    shift = max(power, -1000) if abs(power) > 150 else 0  # or squares could overflow or vanish
    return Axis(origin, 2.0**-shift, 2.0 ** (power - shift), -ldexp(origin, -shift), size != 0)


def measure(values: np.ndarray, axis: Axis) -> tuple[np.ndarray, Any]:
    """Return (values − origin) × scale as floats, and any tails that the floats cannot hold."""
    origin, scale = float(axis.origin), axis.scale
    if values.dtype.hasobject or origin != axis.origin:
        start, factor = Fraction(axis.origin), Fraction(scale)
        exact = [(Fraction(value) - start) * factor for value in values.tolist()]
        return np.array(exact, float), np.array([v - Fraction(float(v)) for v in exact], float)
    if too_long(values):
        last = values & 2047  # Without these 11 binary digits, a float holds the other 53.
        first, last = (values - last).astype(float) - origin, last.astype(float)
        heads = first + last
        return heads * scale, (first - heads + last) * scale
    values = np.asarray(values, float)
    if origin:
        values = values - origin
    return (values if scale == 1 else values * scale), None


def too_long(values: np.ndarray) -> bool:
    """Tell whether these are integers with more digits than a float has."""
    if values.dtype.kind not in "iu" or not len(values):
        return False
    return max(-values.item(values.argmin()), values.item(values.argmax())) > 2**53


def height_at(line: Line, x: Any, x_tail: Any = 0.0) -> Any:
    """Return the line's height in the data's own units, at a measured x that may lie far off."""
    large = x * (2**26 + 1)
    coarse = large - (large - x)  # the first 27 binary digits of x, so that the product is exact
    exact = (line.slope * coarse - line.up.zero) + (line.height - line.slope * line.centre)
    rest = line.height_rest + line.slope_rest * (x - line.centre)
    return (exact + (line.slope * (x - coarse + x_tail) + rest)) / line.up.scale
