"""Notice a row that holds the sums, the means or other statistics of the rows around it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

LONGEST_GROUP = 1000  # of the rows that a subtotal covers
LONGEST_FOOT = 8  # of the rows of statistics below a table
STATISTICS = ["sum", "mean", "median", "std", "min", "max"]


@np.errstate(all="ignore")
def computed_rows(values: np.ndarray, marked: np.ndarray) -> np.ndarray:
    """Flag such rows. One that is not `marked`, by its label, must agree in two columns."""
    spread = pd.DataFrame(values[:LONGEST_GROUP]).std().to_numpy()
    rows = _Rows(values.copy(), marked, spread)
    found = rows.subtotals()
    rows.values[found] = np.nan
    return found | rows.at_the_ends()


@dataclass(frozen=True)
class _Rows:
    values: np.ndarray
    marked: np.ndarray
    spread: np.ndarray  # of each column

    def agree(self, rows: slice, *statistics: np.ndarray) -> np.ndarray:
        """Flag the rows in which most cells hold one of these statistics, as rounded."""
        cells = self.values[rows]
        decimals = sum(cells.round(places) != cells for places in range(9))
        tolerance = np.minimum(0.501 * 0.1**decimals, self.spread / 20)
        is_close = np.any([abs(cells - each) < tolerance for each in statistics], axis=0)
        agreeing = (is_close & (cells != 0)).sum(axis=1)
        telling = (abs(cells * self.spread) > 0).sum(axis=1)
        return (agreeing > telling / 2) & (agreeing + self.marked[rows] >= 2)

    def subtotals(self) -> np.ndarray:
        """Flag each row that holds the sums of the rows since the last such row."""
        found, start = np.zeros(len(self.values), bool), 0
        while start < len(self.values):
            group = slice(start, start + LONGEST_GROUP)
            cells = np.nan_to_num(self.values[group])
            rows_above = np.cumsum(cells.any(axis=1)) - 1
            is_telling = rows_above + self.marked[group] >= 3  # 1 + 2 = 3 is too common to ask
            totals = np.flatnonzero(self.agree(group, cells.cumsum(axis=0) - cells) & is_telling)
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
            # Unless it is marked, the foot must start with a sum or a mean.
            if self.marked[row] or self.agree(slice(row, row + 1), total, total / count)[0]:
                statistics = pd.DataFrame(values[:row]).agg(STATISTICS).to_numpy()
                agreeing = self.agree(slice(row, n), *statistics)
                if (agreeing | self.marked[row:] | np.isnan(foot).all(axis=1)).all():
                    found[row:] |= agreeing
        return found
