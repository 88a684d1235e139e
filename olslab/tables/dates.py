"""Read dates. Each is rewritten with its year first, so that pandas has nothing to guess."""

import re
from collections.abc import Iterable

import pandas as pd

from olslab.tables.cells import BEFORE_YEAR, TIME, ParsedColumn, Style

_SHORT_YEAR = re.compile(rf"(?i)^({BEFORE_YEAR})(\d\d)(?={TIME}$)")
_YEAR_LAST = re.compile(r"(?m)^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d\b)")
_NO_SUCH_MONTH = r"\d{4}\D(?:1[3-9]|[2-9]\d)"


def read_dates(cells: pd.Series, shape: pd.Series, style: Style) -> ParsedColumn:
    """Read cells that all spell dates. `shape` has each cell with its digits made alike."""
    if style.date_format:
        times = _in_format(cells, style.date_format)
        if times.count() > len(cells) / 2:  # or else the format was meant for another column
            return ParsedColumn(times)

    # Of several doubts, the last one found is asked.
    shapes, text, doubt = shape.unique(), cells, ""
    orders: set[bool] = set()
    if any(map(_SHORT_YEAR.match, shapes)):
        text, doubt = _with_centuries(cells)
    if any(re.match(r"\d\d?[-/.] ?\d\d?[-/.]", s) for s in shapes):
        starts = {cell[:12] for cell in text.to_numpy()}
        orders = _orders(starts, style)
        if len(orders) != 1 and any(first != second for first, second in _days_and_months(starts)):
            doubt = "and the day or the month may be first. Pass dayfirst=True or dayfirst=False."
        year_first = r"\3-\2-\1" if any(orders) else r"\3-\1-\2"
        text = text.str.replace(_YEAR_LAST, year_first, regex=True)
    zoned = {bool(re.search(r"(?i):\d\d.*[-+zu]", s)) for s in shapes}
    if len(zoned) > 1:
        doubt = "but only some dates have a time zone. Give them all one in the file."
    text = text.mask(text.str.match(_NO_SUCH_MONTH))  # pandas would take it for the day
    times = pd.to_datetime(text, format="mixed", errors="coerce", utc=any(zoned))

    if style.dayfirst is None:
        doubt = _year_doubt(cells, times, orders) or doubt
    doubt = _month_doubt(cells) or doubt
    if not doubt:
        return ParsedColumn(times)
    return ParsedColumn(times, doubt=f"{cells.iloc[0]!r} on line {cells.index[0]}, {doubt}")


def _in_format(cells: pd.Series, date_format: str) -> pd.Series:
    if date_format == "%Y":  # the first year of a season such as 2008-09
        cells = cells.str.replace(r"-\d\d$", "", regex=True)
    return pd.to_datetime(cells, format=date_format, errors="coerce")


def _with_centuries(cells: pd.Series) -> tuple[pd.Series, str]:
    """Return the dates with four digits to each year, and a question if one could be either."""
    unclear = []

    def in_full(date: re.Match[str]) -> str:
        start, year = date.groups()
        if 40 <= int(year) < 69:
            unclear.append(year)
        century = "19" if int(year) >= 69 else "20"
        return start + century + year

    text = cells.str.replace(_SHORT_YEAR, in_full, regex=True)
    if not unclear:
        return text, ""
    return text, f"and a year may be 19{unclear[0]} or 20{unclear[0]}. Save them with four digits."


def _days_and_months(cells: Iterable[str]) -> list[tuple[int, int]]:
    """Return the first two numbers of each date whose year is last."""
    return [(int(first), int(second)) for first, second, _ in _YEAR_LAST.findall("\n".join(cells))]


def _orders(cells: Iterable[str], style: Style) -> set[bool]:
    """Return the values of `dayfirst` that the caller, this column or else the others call for."""
    if style.dayfirst is not None:
        return {style.dayfirst}
    for evidence in (cells, style.sample):
        pairs = _days_and_months(evidence)
        if orders := {first > 12 for first, second in pairs if max(first, second) > 12}:
            return orders
    return set()


def _year_doubt(cells: pd.Series, times: pd.Series, orders: set[bool]) -> str:
    """Ask about dates such as 24/01/05, unless they lie far closer with the year last."""
    first = cells.iloc[0]
    short = re.match(r"\d\d(\D)\d\d?\1\d\d?\b", first)
    if not short:
        return ""
    clock = ["", " %H", " %H:%M", " %H:%M:%S"][min(len(re.findall("[ :]", first)), 3)]
    year_first = short[1].join(["%y", "%m", "%d"]) + clock
    other = _in_format(cells, year_first)
    is_likely = other.notna().all() and other.max() - other.min() < 2 * (times.max() - times.min())
    if not is_likely:
        return ""
    year_last = " or ".join(f"dayfirst={order}" for order in orders or (True, False))
    return (
        f'whose year may be first or last. If first, pass date_format="{year_first}"; '
        f"if last, {year_last}"
    )


def _month_doubt(cells: pd.Series) -> str:
    """Ask about Jan-23, which may be a day, and about 2008-09, which may be a season."""
    if named := re.fullmatch(r"[A-Za-z]+(\.?[- ])\d\d", cells.iloc[0]):
        month = "%b" if cells.str.len().nunique() == 1 else "%B"
        year = f"{named[1]}%y"
        return f'which may end in a day or a year. If a year, pass date_format="{month}{year}".'
    if all(map(_is_season, cells)):
        return 'which may be a season: pass date_format="%Y". For months, date_format="%Y-%m".'
    return ""


def _is_season(cell: str) -> bool:
    years = re.fullmatch(r"(\d{4})-(\d\d)", cell)
    return years is not None and (int(years[1]) + 1) % 100 == int(years[2])
