"""A column of text -> the numbers, dates or words that it spells."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd


def _in_any_case(words: str) -> set[str]:
    cases = (str, str.lower, str.upper, str.title, str.capitalize)
    return {case(word) for word in words.split() for case in cases}


_NEVER_WORDS = {""} | _in_any_case("NA N/A #N/A <NA> NaN NaT NULL")
# These mark a gap among numbers, but among words they may mean what they say.
MISSING = _NEVER_WORDS | _in_any_case("none missing n.a. #NA #NV - -- – — . ?")

_SPACERS = " \u00a0\u202f\u2009'’"  # all are used between thousands
_SYMBOLS = "$€£¥%"


def _number(mark: str, spacer: str) -> str:
    whole = rf"(?:\d++|[1-9]\d{{0,2}}(?:[{spacer}{_SPACERS}]\d{{3}})+)"
    digits = rf"(?:{whole}(?:[{mark}]\d*+)?|[{mark}]\d++)(?:e[-+−]?\d++)?"
    size = rf"(?:[{_SYMBOLS}]\s?-?)?(?:{digits}|inf|infinity)(?:\s?[{_SYMBOLS}])?"
    plain = rf"-?\d++(?:[{mark}]\d++)?"  # the usual case, first for speed
    return rf"{plain}|[-+−–]?{size}|\({size}\)"  # accountants put a loss in brackets


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Match whole cells, alone or in a column that is joined by newlines."""
    source = source.replace(r"\s", "[ \u00a0\u202f]")  # any space but the newline
    return re.compile(f"^(?:{source})$", re.IGNORECASE | re.MULTILINE | re.ASCII)


_NUMBERS = {".": _number(".", ","), ",": _number(",", ".")}
_NUMBER = f"{_NUMBERS['.']}|{_NUMBERS[',']}"
_EITHER_WAY = _pattern(r"[^\d\n]*[1-9]\d{0,2}[.,]\d{3}[^\d\n]*")  # such as 1,234

_TIME = r"(?:(?:T|,?\s+)\d\d?:\d\d[\d:.]*(?:\s?[ap]m)?(?:\s?(?:Z|UTC|[-+]\d\d:?(?:\d\d)?))?)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s)?"
_YEAR_LAST = _pattern(rf"(\d\d?)[-/.]\s?(\d\d?)[-/.]\s?(\d{{4}}|\d\d)({_TIME})")
_SHORT_YEAR = _pattern(rf"(?:\d\d?[-/.]\s?\d\d?[-/.]\s?|{_DAY}[- ]{_MONTH}[- ])(\d\d){_TIME}")
_ZONED = re.compile(r":\d\d[^-+zu\n]*+[-+zu].*", re.IGNORECASE)
_DATE_FORMS = [
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"\d\d?[-/.]\s?\d\d?[-/.]\s?(?:\d{4}|\d\d)",
    rf"{_WEEKDAY}{_DAY}[- ]{_MONTH},?[- ](?:\d{{4}}|\d\d)",
    rf"{_WEEKDAY}{_MONTH}\s{_DAY},?\s\d{{4}}",
]
_MONTH_FORMS = [r"\d{4}-(?:0[1-9]|1[012])", r"\d\d?/\d{4}", rf"{_MONTH}[- ]\d{{4}}"]
_DATE = f"(?:{'|'.join(_DATE_FORMS)}){_TIME}|{'|'.join(_MONTH_FORMS)}"
VALUE = _pattern(f"{_NUMBER}|{_DATE}")


@dataclass(frozen=True)
class Cells:
    """A column of the file, sorted into values, gaps and other words."""

    name: str
    text: np.ndarray
    lines: Sequence[int]
    kind: str  # "number", "date" or "word"
    is_value: np.ndarray
    is_gap: np.ndarray
    values: str  # the values, a line each: one search of this is far quicker than one for each

    def quote(self, cell: str) -> str:
        """Say where a cell is, for a message."""
        return f"{cell!r} (column {self.name!r}, line {self.lines[list(self.text).index(cell)]})"


def sort_cells(name: str, cells: list[str], lines: Sequence[int], gaps: Collection[str]) -> Cells:
    """Decide what a column holds: numbers or dates if half of its cells are such."""
    text = np.array(cells, dtype=object)
    joined, series = "\n".join(cells), pd.Series(text, dtype=object)
    is_gap = series.isin({*MISSING, *gaps}).to_numpy()
    for whole in filter(_pattern(r"-?\d+").match, gaps):  # -999 may be saved as -999.00
        is_gap = is_gap | series.str.fullmatch(rf"{whole}[.,]0+").to_numpy()
    present = text[~is_gap]
    glimpse = present[:: len(present) // 1000 + 1]
    for kind, source in ("number", _NUMBER), ("date", _DATE):
        if 2 * len(_pattern(source).findall("\n".join(glimpse))) >= len(glimpse):
            others = _pattern(f"(?!(?:{source})$).+").findall(joined)
            is_value = ~is_gap & ~series.isin(set(others)).to_numpy()
            return Cells(name, text, lines, kind, is_value, is_gap, "\n".join(text[is_value]))
    is_gap = series.isin({*_NEVER_WORDS, *gaps}).to_numpy()
    return Cells(name, text, lines, "word", np.zeros(len(text), bool), is_gap, "")


def decimal_marks(column: Cells) -> set[str]:
    """Return each decimal mark without which some number of the column cannot be read."""
    if column.kind != "number" or not re.search("[.,]", column.values):
        return set()
    return {
        mark
        for mark, other in (".,", ",.")
        if _pattern(f"(?!(?:{_NUMBERS[other]})$).+").search(column.values)
    }


def day_orders(column: Cells) -> set[bool]:
    """Return True if some date must have its day first, and False if some must have it second."""
    dates = _YEAR_LAST.findall(column.values) if column.kind == "date" else []
    return {int(a) > 12 for a, b, _, _ in dates if max(int(a), int(b)) > 12}


def read_numbers(column: Cells, marks: set[str]) -> tuple[Any, str | None]:
    """Return the column, and its unit if the numbers carry a currency or per cent sign."""
    text = column.values
    if len(marks) != 1 and (doubt := _EITHER_WAY.search(text)):
        raise ValueError(
            f"{column.quote(doubt[0])} is ambiguous: the mark may set off decimals or thousands. "
            'Pass decimal="." if the file writes a half as 0.5, or decimal="," if as 0,5.'
        )
    symbols = [symbol for symbol in _SYMBOLS if symbol in text]
    if len(symbols) > 1 or ("%" in symbols and text.count("%") != column.is_value.sum()):
        raise ValueError(
            f"Only some numbers of column {column.name!r} carry the sign {symbols[0]}, so their "
            "units may differ. Give them one unit in the file."
        )

    plain = str.maketrans("−–(", "---", _SPACERS + _SYMBOLS + ")")
    styles = {".": plain | {ord(","): None}, ",": plain | {ord("."): None, ord(","): ord(".")}}
    if len(marks) == 2:  # typed by hand, some one way and some the other
        point = _pattern(_NUMBERS["."])
        cells = [c.translate(styles["." if point.match(c) else ","]) for c in text.split("\n")]
    else:
        cells = text.translate(styles["," if "," in marks else "."]).split()
    numbers = np.array(cells, dtype=float)
    if not re.search("[.eiEI]", "".join(cells)):
        small = np.abs(numbers).max(initial=0) < 2**53
        if small and column.is_value.all():
            numbers = numbers.astype(np.int64)
        elif not small:  # a float would round these
            return _with_the_rest(column, pd.Series(pd.array([int(c) for c in cells]))), None
    return _with_the_rest(column, pd.Series(numbers)), "".join(symbols) or None


def read_dates(column: Cells, orders: set[bool], told: bool) -> Any:
    """Return the column, given whether days come first and whether the caller said so."""
    for short in _SHORT_YEAR.finditer(column.values):
        if 40 <= int(short[1]) < 69:
            raise ValueError(
                f"{column.quote(short[0])} is ambiguous: the year may be 19{short[1]} or "
                f"20{short[1]}. Save the file with four-digit years."
            )
    dates = list(_YEAR_LAST.finditer(column.values))
    if not told and dates and all(len(date[1]) == len(date[3]) == 2 for date in dates):
        first, last = ({int(date[part]) for date in dates} for part in (1, 3))
        if len(first) < len(last) and max(last) <= 31:
            raise ValueError(
                f"{column.quote(dates[0][0])} is ambiguous: the year may come first or last. If "
                "last, pass dayfirst=True or dayfirst=False; if first, save it with four digits."
            )

    def year_first(date: re.Match[str]) -> str:
        a, b, year, time = date.groups()
        if len(orders) != 1 and int(a) != int(b):
            raise ValueError(
                f"{column.quote(date[0])} is ambiguous: the file does not settle whether the day "
                "or the month comes first. Pass dayfirst=True or dayfirst=False."
            )
        day, month = (a, b) if True in orders else (b, a)
        century = "" if len(year) == 4 else "19" if int(year) >= 69 else "20"
        return f"{century}{year}-{month:0>2}-{day:0>2}{time}"

    text = _YEAR_LAST.sub(year_first, column.values) if dates else column.values
    zoned = len(_ZONED.findall(text))
    if 0 < zoned < column.is_value.sum():
        raise ValueError(f"Some dates of column {column.name!r} have a time zone and some do not.")
    cells = pd.Series(text.split("\n"))
    times = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=bool(zoned))
    if times.isna().any():
        # pandas would rescue the impossible 2024-13-01 by swapping its day and month.
        cells = cells.mask(cells.str.match(r"\d{4}\D(?:1[3-9]|[2-9]\d)\D"))
        times = pd.to_datetime(cells, format="mixed", errors="coerce", utc=bool(zoned))
    return _with_the_rest(column, times)


def read_words(column: Cells) -> Any:
    """Return a column of text, or of booleans if it holds only TRUE and FALSE."""
    words = pd.Series(column.text.tolist()).mask(column.is_gap)
    if {word.lower() for word in words.dropna().unique()} <= {"true", "false"}:
        return words.str.lower().map({"true": True, "false": False}).astype("boolean")
    return words


def _with_the_rest(column: Cells, values: pd.Series) -> pd.Series:
    """Put values back among the gaps. Stray words stay as written, for `fit` to report."""
    values.index = np.flatnonzero(column.is_value)
    result = values.reindex(range(len(column.text)))
    stray = result.isna().to_numpy() & ~column.is_gap
    return result.astype(object).mask(stray, column.text) if stray.any() else result
