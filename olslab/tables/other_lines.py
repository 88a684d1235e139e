"""Find the lines of a table that are not data: comments, notes, summaries and other tables.

Each array of truth values here has an entry for each line.
"""

import re

import numpy as np
import pandas as pd

from olslab.tables.cells import Column
from olslab.tables.totals import computed_rows

_SUMMARY = (
    r"(?:sub|grand )?totals?|sums?|summe|gesamt|mittelwert|moyenne|means?|averages?|avg"
    r"|median|overall|world|st(?:andar)?d?\W*(?:dev|err)\w*|variance|m(?:in|ax)imum|iqr"
)
_STATISTIC = r"^(?:s\.?[de]|sem|std|var|min|max|n|count|range|mode|all)\W*$"  # Max may be a name


def other_lines(
    columns: list[Column], lines: pd.Index, names: list[str], skip: list[int], keep: list[int]
) -> list[int]:
    """Return the lines that surely are not data, and ask about any that may not be."""
    table = _Table(columns, lines, names, keep)
    table.ask_about_a_second_table(skip)
    if asked := lines[table.doubtful()].tolist():
        raise ValueError(
            f"Lines {asked} may hold totals, means or more names. Pass skip={skip + asked} to "
            f"leave them out, or keep={keep + asked} to fit them."
        )
    return lines[table.not_data].tolist()


class _Table:
    """What each line seems to be. A line's labels are the words before its first value."""

    def __init__(
        self, columns: list[Column], lines: pd.Index, names: list[str], keep: list[int]
    ) -> None:
        self.columns = [each for each in columns if len(each.values) or len(each.words)] or columns
        self.lines = lines
        self.undecided = ~lines.isin(keep)
        self.after_empty_row = np.diff(lines, prepend=lines[0]) > 1

        # These three have a row for each column.
        self.valued = np.array([np.isin(lines, column.values.index) for column in self.columns])
        self.worded = np.array([np.isin(lines, column.words.index) for column in self.columns])
        before_values = np.logical_and.accumulate(~self.valued)

        each_column = zip(self.columns, before_values, self.worded, strict=True)
        self.labels = pd.concat([each.words[early[worded]] for each, early, worded in each_column])
        counts = self.labels.value_counts()
        self.counts = counts.filter(regex=r"\W|^\D*$")  # codes such as A17 need no search

        self.bare = before_values[-1] & self.undecided & self.valued.any()  # it has no value
        self.comment = self.labelled(r"^#+(\s|$)|^%+$", most=len(lines))
        self.comment |= self.bare & self.labelled("^[#%]|^[-=_+|]{2,}$")
        self.repeats_names = self.bare & lines.isin(self.labels.index[self.labels.isin(names)])
        self.summary = self.labelled(rf"\b(?:{_SUMMARY})\b")
        # A label such as Max that is on more rows than the summaries are names a group.
        self.statistic = self.labelled(_STATISTIC, most=max(self.summary.sum(), 1))

        note = self._notes()
        unusual = self.comment | self.bare | note | self.summary | self.statistic
        self.foot = np.logical_and.accumulate(unusual[::-1])[::-1]
        plain_total = self.labelled(rf"^(?:{_SUMMARY})\W*$", most=1)
        from_total_on = np.logical_or.accumulate(self.foot & plain_total)
        footnote = np.logical_or.accumulate(self.foot & note) & (note | self.bare)
        self.not_data = self.comment | self.repeats_names | from_total_on | footnote

    def labelled(self, pattern: str, most: float | None = None) -> np.ndarray:
        """Flag the lines with such a label, if it is on `most` lines or fewer: by default, half."""
        rare = self.counts.index[self.counts <= (most or len(self.lines) / 2)]
        matching = list(filter(re.compile(pattern, re.IGNORECASE).search, rare))
        return self.lines.isin(self.labels.index[self.labels.isin(matching)]) & self.undecided

    def _notes(self) -> np.ndarray:
        """Flag the lines of prose, credits, and words that stand apart from the table."""
        words_for_values = self.worded[self.valued.any(axis=1)].sum(axis=0)
        prose = ~self.valued[0] & self.undecided & (words_for_values > self.valued.sum(axis=0))
        apart = self.after_empty_row | self.labelled(":")
        phrase = self.labelled(r"\s")
        if phrase.sum() == 1:
            apart |= phrase
        return prose | self.labelled(r"^(source|note)s?:") | (self.bare & apart)

    def ask_about_a_second_table(self, skip: list[int]) -> None:
        """Raise an error at a title between rows, or where the first column starts again."""
        lines, starts_with_values = self.lines, self.valued[0].any()
        first = self.columns[0].values if starts_with_values else self.columns[0].words
        starts_again = lines.isin(first.index[first.isin(first.iloc[:1])])
        starts_again &= ~np.isin(lines - 1, skip)

        title = self.bare & self.worded.any(axis=0) & ~self.foot & ~self.comment
        if first.is_monotonic_increasing:  # the names are only repeated on each page
            title &= ~self.repeats_names
        before_start = np.roll(starts_again, -1) & (self.repeats_names | starts_with_values)
        before_names = np.roll(self.repeats_names, -1)
        titled = title & (self.after_empty_row | before_names | before_start)
        untitled = self.after_empty_row & starts_again & self.valued[0] & ~np.roll(starts_again, 1)

        if seams := sorted([*lines[titled], *lines[untitled] - 1]):
            rest, between = range(seams[0], lines[-1] + 1), sorted({*skip, *seams, *lines[title]})
            raise ValueError(
                f"Another table seems to start at line {seams[0]}. Pass skip={rest} to read the "
                f"first alone, or skip={between} to join them."
            )

    def doubtful(self) -> np.ndarray:
        """Flag the lines that may be a summary or more names, and may as well be data."""
        numbers = [each.values for each in self.columns if each.values.dtype.kind in "iuf"]
        numbers = [column.reindex(self.lines).astype(float) for column in numbers if len(column)]
        values = np.array(numbers).reshape(-1, len(self.lines)).T
        values[self.not_data | self.summary] = np.nan

        unnamed = ~self.valued[0] & ~self.worded[0]
        doubtful = self.summary | computed_rows(values, marked=unnamed | self.statistic)
        values[doubtful] = np.nan
        years = (abs(values[:2] - 1950) < 150).sum(axis=1)  # in each of the first two rows
        if years[0] > 1 and (unnamed[0] or not years[-1]):  # more names, as in ",2019,2020"
            doubtful[0] = True
        beside_a_summary = (self.summary & ~self.not_data).any()  # Max beside Mean is no person
        doubtful |= self.statistic & (self.foot | beside_a_summary)
        return doubtful & ~self.not_data & self.undecided
