"""Notice a row that holds the sums, the means or other statistics of the rows around it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

LONGEST_GROUP = 1000  # of the rows that a subtotal covers
LONGEST_FOOT = 8  # of the rows of statistics below a table
NEAR, NO_CHANCE = 0.05, 0.005  # two distances from a statistic, in standard deviations
STATISTICS = ["sum", "mean", "median", "std", "min", "max"]


@np.errstate(all="ignore")
def computed_rows(values: np.ndarray, marked: np.ndarray) -> np.ndarray:
    """Flag such rows. One that is not `marked`, by its label, must agree in two columns."""
    spread = pd.DataFrame(values[:LONGEST_GROUP]).std().to_numpy()
    subtotals = _Numbers(values, marked, spread).subtotals()
    others = np.where(subtotals[:, None], np.nan, values) if subtotals.any() else values
    return subtotals | _Numbers(others, marked, spread).at_the_ends()


@dataclass(frozen=True)
class _Numbers:
    values: np.ndarray
    marked: np.ndarray
    spread: np.ndarray  # of each column

    def agree(self, rows: slice, *statistics: np.ndarray, within: float = NEAR) -> np.ndarray:
        """Flag the rows in which most cells hold one of these statistics, as rounded."""
        cells = self.values[rows]
        decimals = sum(cells.round(places) != cells for places in range(9))
        tolerance = np.minimum(0.501 * 0.1**decimals, within * self.spread)
        is_close = np.any([abs(cells - each) < tolerance for each in statistics], axis=0)
        # A gap, a 0 and a column that never varies show nothing either way.
        is_telling = (abs(cells) > 0) & (self.spread > 0)
        agreeing = (is_close & is_telling).sum(axis=1)
        needed = np.where(self.marked[rows], 1, 2)
        return (agreeing > is_telling.sum(axis=1) / 2) & (agreeing >= needed)

    def subtotals(self) -> np.ndarray:
        """Flag each row that holds the sums of the rows since the last such row."""
        found, start = np.zeros(len(self.values), bool), 0
        while start < len(self.values):
            group = slice(start, start + LONGEST_GROUP)
            cells = np.nan_to_num(self.values[group])
            rows_above = np.cumsum(cells.any(axis=1)) - 1
            has_enough = rows_above >= np.where(self.marked[group], 2, 3)  # 1 + 2 = 3 is common
            totals = np.flatnonzero(self.agree(group, cells.cumsum(axis=0) - cells) & has_enough)
            if not len(totals):
                break
            found[start + totals[0]] = True
            start += totals[0] + 1
        return found

    def at_the_ends(self) -> np.ndarray:
        """Flag a first row of sums or means, and last rows that are all statistics of the rest."""
        values, n = self.values, len(self.values)
        found = np.zeros(n, bool)
        sums, counts = np.nansum(values, axis=0), np.isfinite(values).sum(axis=0)
        if n > 3:
            found[0] = self.agree(slice(1), sums - values[0], sums / counts)[0]
        for row in range(max(n - LONGEST_FOOT, 3), n):
            foot = values[row:]
            total, count = sums - np.nansum(foot, axis=0), counts - np.isfinite(foot).sum(axis=0)
            first = slice(row, row + 1)
            has_fractions = (values[row] % 1 > 0).any()  # whole numbers often agree by chance
            if has_fractions and self.agree(first, total / count, within=NO_CHANCE)[0]:
                found[row:] = True  # the rows below a mean may be any statistics
            elif self.marked[row] or self.agree(first, total, total / count)[0]:
                statistics = pd.DataFrame(values[:row]).agg(STATISTICS).to_numpy()
                agreeing = self.agree(slice(row, n), *statistics)
                if (agreeing | self.marked[row:] | np.isnan(foot).all(axis=1)).all():
                    found[row:] |= agreeing
        return found
