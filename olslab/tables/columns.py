"""Tell whether a column holds numbers, dates or words, and which of its cells are gaps."""

import re
from dataclasses import replace

import pandas as pd

from olslab.tables.cells import DATE, EMPTY, GAP, VALUE, ParsedColumn, Style
from olslab.tables.dates import read_dates
from olslab.tables.numbers import read_numbers

GLIMPSE = 200  # the cells, spread over a column, that decide its kind
_NINES = re.compile(r"-9{2,}(\.9+)?|-9\.99+|9{3,5}(\.9+)?")  # such as -99.99
_ABOUT_GAPS = re.compile(r"(?i)\b(missing|gaps|a gap|no.?data|not (avail|meas|rec)|n/?a\b)|fillval")
# In a note about gaps, a code is a negative number, or one (not a year) said to mean something.
_BEFORE_A_CODE = r"(?:[=:]|\b(?:as|by|coded?|values?))[\s\"']*(?!(?:19|20)\d\d\b)"
_AT_A_CODE = r"(?<![\w.])(?=-|[\d.]+ ?(?:=|mean|mark|denot|indicat))"
_CODE = re.compile(rf"(?:{_BEFORE_A_CODE}|{_AT_A_CODE})(-?\d+(?:\.\d+)?)")


def gap_codes(notes: list[str]) -> list[str]:
    """Return the numbers that a file's notes say stand for a gap, as "# missing = -1" does."""
    about_gaps = "\n".join(filter(_ABOUT_GAPS.search, notes))
    return _CODE.findall(about_gaps.replace(",", "."))


def read_column(cells: pd.Series, style: Style) -> ParsedColumn:
    """Read numbers or dates if half of the cells are such, and otherwise words."""
    is_text = cells.dtype == object  # pandas has already read a column of plain numbers
    column = _from_text(cells, style) if is_text else ParsedColumn(cells.dropna())
    if column.values.dtype.kind in "Mb" or column.values.empty:
        return column
    is_missing = column.values.isin(pd.to_numeric(style.missing, errors="coerce"))
    values = column.values[~is_missing]
    if doubt := _code_doubt(values, style):
        return replace(column, doubt=doubt)
    return replace(column, values=values)


def _from_text(cells: pd.Series, style: Style) -> ParsedColumn:
    cells = cells[cells.notna() & ~cells.isin(EMPTY + style.missing)]
    glimpse = [cell for cell in cells.iloc[:: len(cells) // GLIMPSE + 1] if not GAP.fullmatch(cell)]
    values = list(filter(VALUE.fullmatch, glimpse))
    if not values or len(values) < len(glimpse) / 2:
        return ParsedColumn(cells.iloc[:0].astype(float), words=cells)
    are_dates = len(list(filter(DATE.fullmatch, values))) > len(values) / 2

    # With 2 to 9 written as 1, a million cells have a few shapes, and only those are examined.
    shapes = "\n".join(cells.tolist()).translate(str.maketrans("23456789", "11111111"))
    shape = pd.Series(shapes.split("\n"), cells.index, dtype="category")
    valid = filter(VALUE.fullmatch, shape.unique())
    is_value = shape.isin([s for s in valid if bool(DATE.fullmatch(s)) == are_dates])
    read = read_dates if are_dates else read_numbers
    column = read(cells[is_value], shape[is_value], style)
    found = column.values.dropna()
    rest = cells.drop(found.index)
    return replace(column, values=found, words=rest[~rest.str.fullmatch(GAP)])


def _code_doubt(values: pd.Series, style: Style) -> str:
    """Ask about a number that the file gives for a gap, or one of nines far from the rest."""
    codes = list(style.codes)
    for end in (values.min(), values.max()):
        written = f"{end:.15g}"
        if _NINES.fullmatch(written) and (values[values != end] / end < 0.5).all():
            codes.append(written)
    for code in codes:
        lines = values.index[values == float(code)].tolist()
        if lines and lines[0] not in style.keep:
            return (
                f"{code} on line {lines[0]}, which may mark a gap. "
                f"Pass missing={[*style.missing, code]}, or else keep={[*style.keep, lines[0]]}."
            )
    return ""


def as_series(column: ParsedColumn, cells: pd.Series) -> pd.Series:
    """Put the values among the gaps. What is in doubt stays as written, for `fit` to report."""
    if column.doubt:
        return cells.dropna().astype(str).reindex(cells.index)
    values = column.values.reindex(cells.index)
    fits_a_float = values.dtype.kind == "i" and not values.abs().gt(2**53).any()
    if values.dtype.kind == "f" or fits_a_float:
        values = pd.Series(values.to_numpy(), cells.index)
    is_word = cells.index.isin(column.words.index)
    if is_word.any():
        return values.astype(object).mask(is_word, cells).infer_objects()
    return values
