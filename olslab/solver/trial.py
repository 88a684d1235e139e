"""A trial line whose residuals can be worked out without rounding.

It is in working coordinates, ``(value - origin) * scale``. For most data the origin is 0 and the
scale is 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import frexp, hypot, ldexp, sqrt
from typing import Any

import numpy as np

from olslab.solver.floats import Exact, differences, empty, head_and_tail

BLOCK = 10_000  # points at a time: they stay in the cache, and BLAS starts no threads for them
_TINY = 1e-150  # keeps the rounding steps from underflowing to 0

Copies = tuple[np.ndarray | None, np.ndarray | None]
NO_COPIES = (None, None)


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
    split: bool = True  # whether the next sums need x split into a coarse and a fine part

    def residuals(
        self, x: np.ndarray, y: np.ndarray, copies: Copies = NO_COPIES, split: bool = True
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield ``x - centre`` and the residuals for each block. The next block overwrites them."""
        step = self.x_size * 2.0**-24
        split = split and not (x.dtype.kind in "iu" and step <= self.x_scale)  # x is coarse already
        # Adding `large` rounds to a multiple of `step`. NumPy takes arrays quicker than floats.
        large, b0, b1 = np.array(1.5 * 2.0**52 * step), np.array(self.b0), np.array(self.b1)
        blocks = _blocks(x, y, copies) if len(x) > BLOCK else [(x, y, (None,) * 4)]
        for xs, ys, space in blocks:
            xs, x_tail = differences(xs, self.x_origin, self.x_scale, space[0])
            ys, y_tail = differences(ys, self.y_origin, self.y_scale, space[1])
            if self.b1:
                coarse, fine = xs, x_tail
                if split:
                    coarse = np.add(xs, large, space[2])
                    coarse -= large
                    fine = np.subtract(xs, coarse, space[3])
                    if x_tail is not None:
                        fine += x_tail
                e = np.multiply(coarse, b1, space[2])
                e += b0
                np.subtract(ys, e, e)  # the large parts cancel here, and nothing has rounded yet
                if fine is not None:
                    fine *= b1
                    e -= fine
            else:
                e = np.subtract(ys, b0, space[2])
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

    def needs_split(self, xbar: float, spread: float, scatter: float) -> bool:
        """Tell whether rounding ``b0 + b1 * x`` could reach the 13th digit of a result.

        `xbar` and `spread` are the mean and standard deviation of the working x.
        """
        zero = -float(self.x_origin) * self.x_scale
        intercept = self.height(zero, 0.0) * self.y_scale
        rounded = abs(self.b0) + abs(self.b1) * hypot(xbar, spread)
        return not rounded < 256 * min(
            scatter,
            abs(self.b1) * spread,
            abs(intercept) * spread / hypot(spread, xbar - zero, _TINY),
        )

    def shorten(self, b0: float, b1: float, x_size: float, scatter: float) -> None:
        """Become the nearest line to ``b0 + b1 * x`` whose coefficients have few bits."""
        self.x_size = ldexp(1.0, frexp(x_size + _TINY)[1])
        self.y_size = ldexp(1.0, frexp(abs(b0) + abs(b1) * x_size + scatter + _TINY)[1])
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


def _blocks(x: np.ndarray, y: np.ndarray, copies: Copies) -> Iterator[tuple[Any, Any, Any]]:
    """Yield each block of x and y with four scratch arrays, and fill the copies on the way."""
    n = len(x)
    # Double blocks are quicker, but only large data can spare the scratch memory.
    size = 2 * BLOCK if x.nbytes + y.nbytes > 3e6 else BLOCK
    space = list(empty(4 * size, float).reshape(4, size))
    x_copy, y_copy = copies
    for start in range(0, n, size):
        rows = slice(start, start + size)
        if rows.stop > n:
            space = [array[: n - start] for array in space]
        yield _block(x, x_copy, rows), _block(y, y_copy, rows), space


def _block(values: np.ndarray, copy: np.ndarray | None, rows: slice) -> np.ndarray:
    if copy is None:
        return values[rows]
    block = copy[rows]
    block[...] = values[rows]
    return block
