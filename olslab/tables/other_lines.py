"""Find the lines of a table that are not data: comments, notes, summaries and other tables.

A set of lines is an array with a truth value for each line.
"""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from olslab.tables.cells import ParsedColumn
from olslab.tables.totals import LONGEST_FOOT, computed_rows

_SUMMARY = (
    r"(?:sub|grand )?totals?|sums?|summe|gesamt|mittelwert|moyenne|promedio|means?|averages?|avg"
    r"|m[eé]dian[ae]?|overall|world|st(?:andar)?d?\W*(?:dev|err)\w*|variance|m(?:in|ax)imum|iqr"
    r"|points possible"
)
_STATISTIC = r"^(?:s\.?[de]|sem|std|var|min|max|n|count|range|mode|all)\W*$"  # Max may be a name


def other_lines(
    columns: list[ParsedColumn], lines: pd.Index, names: list[str], skip: list[int], keep: list[int]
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


def _from_the_first(lines: np.ndarray) -> np.ndarray:
    """Return the first of these lines and every line below it."""
    return np.logical_or.accumulate(lines)


def _at_the_end(lines: np.ndarray) -> np.ndarray:
    """Return those of these lines that make an unbroken run to the end of the table."""
    return np.logical_and.accumulate(lines[::-1])[::-1]


def _just_above(lines: np.ndarray) -> np.ndarray:
    return np.append(lines[1:], False)


def _just_below(lines: np.ndarray) -> np.ndarray:
    return np.append(False, lines[:-1])


class _Table:
    """What each line seems to be. A line's labels are the words before its first value."""

    def __init__(
        self, columns: list[ParsedColumn], lines: pd.Index, names: list[str], keep: list[int]
    ) -> None:
        self.columns = [each for each in columns if len(each.values) or len(each.words)] or columns
        self.lines = lines
        self.not_kept = ~lines.isin(keep)
        self.after_empty_row = np.diff(lines, prepend=lines[0]) > 1
        # For each column, the lines in which it has a value, and those in which it has a word.
        self.valued = np.array([np.isin(lines, column.values.index) for column in self.columns])
        self.worded = np.array([np.isin(lines, column.words.index) for column in self.columns])

        labels, no_value_yet = [], np.ones(len(lines), bool)
        for column, valued, worded in zip(self.columns, self.valued, self.worded, strict=True):
            labels.append(column.words[no_value_yet[worded]])
            no_value_yet &= ~valued
        self.labels = pd.concat(labels)
        counts = self.labels.value_counts()
        self.counts = counts.filter(regex=r"\W|^\D*$")  # codes such as A17 need no search

        self.valueless = no_value_yet & self.not_kept & self.valued.any()
        self.comment = self.labelled(r"^#+(\s|$)|^%+$", most=len(lines))
        self.comment |= self.valueless & self.labelled("^[#%]|^[-=_+|]{2,}$")
        self.repeats_names = self.valueless & lines.isin(self.labels.index[self.labels.isin(names)])
        self.summary = self.labelled(rf"\b(?:{_SUMMARY})\b")
        self.plain_summary = self.labelled(rf"^(?:{_SUMMARY})\W*$", most=1)
        # A label such as Max that is on more rows than the summaries are names a group.
        self.statistic = self.labelled(_STATISTIC, most=max(self.summary.sum(), 1))

    def labelled(self, pattern: str, most: float | None = None) -> np.ndarray:
        """Return the lines with such a label, if it is on `most` lines or fewer (or else half)."""
        rare = self.counts.index[self.counts <= (most or len(self.lines) / 2)]
        matching = list(filter(re.compile(pattern, re.IGNORECASE).search, rare))
        return self.lines.isin(self.labels.index[self.labels.isin(matching)]) & self.not_kept

    @cached_property
    def note(self) -> np.ndarray:
        """The lines of prose, credits, and words that stand apart from the table."""
        words_for_values = self.worded[self.valued.any(axis=1)].sum(axis=0)
        prose = ~self.valued[0] & self.not_kept & (words_for_values > self.valued.sum(axis=0))
        apart = self.after_empty_row | self.labelled(":")
        phrase = self.labelled(r"\s")
        if phrase.sum() == 1:
            apart |= phrase
        notes = prose | self.labelled(r"^(source|note)s?:") | (self.valueless & apart)
        return notes & ~self.labelled(r"^\d[\d\s.,;]*$")  # which is a row that was mistyped

    @cached_property
    def foot(self) -> np.ndarray:
        """The lines below the last one that is plainly data."""
        unusual = self.comment | self.valueless | self.note | self.summary | self.statistic
        return _at_the_end(unusual)

    @cached_property
    def not_data(self) -> np.ndarray:
        """The comments, the repeated names, and the totals and notes at the foot."""
        totals = _from_the_first(self.foot & self.plain_summary)
        footnotes = _from_the_first(self.foot & self.note) & (self.note | self.valueless)
        return self.comment | self.repeats_names | totals | footnotes

    def ask_about_a_second_table(self, skip: list[int]) -> None:
        """Raise an error at a title between rows, or where the first column starts again."""
        lines, starts_with_values = self.lines, self.valued[0].any()
        first = self.columns[0].values if starts_with_values else self.columns[0].words
        restart = lines.isin(first.index[first.isin(first.iloc[:1])]) & ~np.isin(lines - 1, skip)

        heading = self.valueless & self.worded.any(axis=0) & ~self.foot & ~self.comment
        if first.is_monotonic_increasing:  # the names are only repeated on each page
            heading &= ~self.repeats_names
        # A heading such as "Site B" stands after an empty row, or above names or a new start.
        above_restart = _just_above(restart) & (self.repeats_names | starts_with_values)
        title = heading & (self.after_empty_row | _just_above(self.repeats_names) | above_restart)
        # Without a title, x goes back to its first value after an empty row.
        untitled = self.after_empty_row & self.valued[0] & restart & ~_just_below(restart)

        if seams := sorted([*lines[title], *lines[untitled] - 1]):
            rest = range(seams[0], lines[-1] + 1)
            first_alone = f"[{', '.join(map(str, skip))}, *{rest}]" if skip else rest
            raise ValueError(
                f"Another table seems to start at line {seams[0]}. Pass skip={first_alone} to read "
                f"the first alone, or skip={sorted({*skip, *seams, *lines[heading]})} to join them."
            )

    def doubtful(self) -> np.ndarray:
        """Return the lines that may be a summary or more names, and may as well be data."""
        numbers = [each.values for each in self.columns if each.values.dtype.kind in "iuf"]
        numbers = [column.reindex(self.lines).astype(float) for column in numbers if len(column)]
        values = np.array(numbers).reshape(-1, len(self.lines)).T
        values[self.not_data | self.summary] = np.nan
        unnamed = ~self.valued[0] & ~self.worded[0]
        doubtful = self.summary | computed_rows(values, marked=unnamed | self.statistic)

        # The names may go on in a row of years, as in ",2019,2020".
        is_year = (values[:2] > 1800) & (values[:2] < 2100)
        if is_year[0].sum() > 1 and (unnamed[0] or not is_year[-1].any()):
            doubtful[0] = True
        beside_a_summary = (self.summary & ~self.not_data).any()  # Max beside Mean is no person
        doubtful |= self.statistic & (self.foot | beside_a_summary)
        # What follows a last "Mean" is more statistics, in whatever language.
        is_late = np.arange(len(values)) >= max(len(values) - LONGEST_FOOT, len(values) / 2)
        doubtful |= _from_the_first(self.plain_summary & is_late)
        # "Error" below the trials' numbers would not stop a fit of two other columns.
        if self.valued[0].any() and len(numbers) > 2:
            has_label = self.labelled(r"^[^\W\d]") & self.valued.any(axis=0)
            doubtful |= has_label & _at_the_end(has_label | self.foot)
        return doubtful & ~self.not_data & self.not_kept
