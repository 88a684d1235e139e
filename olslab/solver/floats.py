"""Getting numbers of any type into floats without losing digits.

A float holds 53 bits, too few for a timestamp in nanoseconds. So a value is measured from a
nearby origin before it is converted, and what still does not fit is returned as a *tail*.
"""

from fractions import Fraction
from typing import Any

import numpy as np

Exact = float | int | Fraction
_FLOAT = np.dtype(float)


def empty(n: int, dtype: Any) -> np.ndarray:
    """Like `np.empty`, but a long array starts at a cache line, where arithmetic is quicker."""
    if n < 10_000 or np.dtype(dtype).hasobject:
        return np.empty(n, dtype)
    raw = np.empty(n + 64, dtype)
    skip = -raw.ctypes.data % 64 // raw.itemsize
    return raw[skip : skip + n]


def fits_floats(values: np.ndarray) -> bool:
    """Tell whether an array holds plain numbers that floats can hold exactly."""
    kind = values.dtype.kind
    if kind in "iu" and values.itemsize == 8 and values.size:
        return _within(values, 0)
    return kind in "fiu"


def _within(values: np.ndarray, origin: Exact) -> bool:
    """Tell whether integers are so near the origin that floats can hold the differences."""
    return (
        values.item(values.argmax()) - origin <= 2**53
        and origin - values.item(values.argmin()) <= 2**53
    )


def head_and_tail(number: Exact) -> tuple[float, float]:
    """Return the nearest float, and what it leaves over.

    Examples
    --------
    >>> head_and_tail(10**17 + 1)
    (1e+17, 1.0)
    """
    head = float(number)
    if isinstance(number, float):
        return head, 0.0
    return head, float(number - (int(head) if isinstance(number, int) else Fraction(head)))


def differences(
    values: np.ndarray, origin: Exact, scale: float = 1.0, out: np.ndarray | None = None
) -> tuple[np.ndarray, Any]:
    """Return ``(values - origin) * scale`` as floats, and their tails or None.

    The result may be `values` itself or be written to `out`, so treat it as read-only.

    Examples
    --------
    >>> differences(np.array([10**18 + 1, 10**18 + 2]), 10**18)[0]
    array([1., 2.])
    """
    if values.dtype is not _FLOAT:
        if values.dtype.hasobject:
            start, factor = Fraction(origin), Fraction(scale)
            pairs = np.array([head_and_tail((value - start) * factor) for value in values])
            return pairs.reshape(-1, 2)[:, 0], pairs.reshape(-1, 2)[:, 1]
        if values.dtype.kind in "iu" and values.itemsize == 8 and values.size:
            whole = round(origin) if 2**52 < abs(float(origin)) < 2**62 else 0
            if not _within(values, whole):
                return _wide_differences(values, origin, scale, out)
            if whole:
                values, origin = values.view(np.int64) - whole, origin - whole
        out = np.empty(len(values)) if out is None else out
        out[...] = values
        values = out
    if scale != 1:  # first, lest the difference overflow
        values = np.multiply(values, scale, out)
    if origin:
        head, tail = head_and_tail(origin)
        values = np.subtract(values, head * scale, out)
        if tail:
            values -= tail * scale
    return values, None


def _wide_differences(
    values: np.ndarray, origin: Exact, scale: float, out: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Subtract by halves: each half of a 64-bit integer fits a float, and cannot overflow."""
    upper_origin, lower_origin = divmod(origin, 2**32)
    upper = (values >> 32).view(np.int64).astype(float)
    lower = (values & 2**32 - 1).view(np.int64).astype(float)
    upper -= float(upper_origin)
    lower -= float(lower_origin)
    upper *= 2.0**32 * scale
    lower *= scale
    heads = np.add(upper, lower, out)
    upper -= heads
    upper += lower
    return heads, upper
