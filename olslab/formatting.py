"""How numbers are written, so that the tables, the figures and the explorers agree."""

from math import ceil, inf, isnan, log10
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from olslab.estimator import Fit

DIGITS = 5  # for an SSE, and the fewest for an intercept or a slope


def number(value: float, digits: int = DIGITS, separator: str = "") -> str:
    """Round a number for reading, in a form that Python reads back."""
    if isnan(value):
        return "undefined"
    # The last digits differ between machines, so they must not decide a tie. Adding 0.0 mends -0.0.
    value = float(f"{value:.{digits + 7}g}") + 0.0
    if 10**digits - 0.5 <= abs(value) < 1e9:
        return f"{value:{separator}.0f}"
    return f"{value:{separator}.{digits}g}"


def digits_for(t: float) -> int:
    """Count the digits that show a value to within its standard error, if it is t times that."""
    if not 1 < abs(t) < inf:
        return DIGITS
    return min(max(DIGITS, 1 + ceil(log10(abs(t)))), 13)


def typeset(value: float, scale: float = 0.0, digits: int = 3) -> str:
    """Write a number for a figure, with commas and a minus sign. Noise far below `scale` is 0."""
    if abs(value) <= 1e-11 * abs(scale) < inf:
        value = 0.0
    if digits == 3 and number(value, 4) == number(value, 10):  # A typed 5.575 stays as typed.
        digits = 4
    return number(value, digits, separator=",").replace("-", "−")


def line_digits(intercept: float, y: np.ndarray) -> int:
    """Count the digits of b₀ and b₁ that place a line within a thousandth of y's range."""
    low, high = float(y.min()), float(y.max())
    largest = max(abs(intercept), abs(low - intercept), abs(high - intercept))
    ratio = largest / (high - low) if high > low else 1.0
    return max(DIGITS, 4 + ceil(log10(min(ratio, 1e12))))


def formula(intercept: float | None, slope: float, y: np.ndarray) -> str:
    """Write a line up to its x."""
    digits = line_digits(intercept or 0.0, y)
    if intercept is None:
        return number(slope, digits)
    return f"{number(intercept, digits)} {'-' if slope < 0 else '+'} {number(abs(slope), digits)}"


def is_perfect(line: "Fit") -> bool:
    """Tell whether the residuals are no more than the rounding of the data."""
    y = line.y.astype(float, copy=False)
    noise = np.clip(2 * np.spacing(np.abs(y).max()), 1e-13 * np.ptp(y), 1e-9 * np.ptp(y))
    return not line.sigma > noise


def estimates(line: "Fit") -> tuple[float, float, float]:
    """Return the intercept, slope and SSE, with 0 for any that is only the data's rounding."""
    perfect = is_perfect(line)
    least_t = 5 if perfect else 1e-10
    tiny = abs(line.intercept) < 1e-15 * (float(line.y.max()) - float(line.y.min()))
    intercept = 0.0 if tiny or abs(line.intercept_t) < least_t else line.intercept
    slope = 0.0 if abs(line.slope_t) < least_t else line.slope
    return intercept, slope, 0.0 if perfect else line.sse


def fitted_formula(line: "Fit") -> str:
    intercept, slope, _ = estimates(line)
    return formula(intercept if line.has_intercept else None, slope, line.y)


def slope_of(line: "Fit") -> str:
    intercept, slope, _ = estimates(line)
    digits = line_digits(intercept, line.y)
    return f"{typeset(slope, digits=digits)} {line.slope_unit or ''}".strip()
