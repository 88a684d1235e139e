"""`read_table`: from a file to a DataFrame, with notes of what was decided."""

import builtins
import re
import warnings
from itertools import islice, zip_longest
from pathlib import Path
from typing import IO, Any

import pandas as pd
from bs4 import UnicodeDammit
from pandas.api.types import is_list_like

from olslab.tables import splitting
from olslab.tables.cells import ParsedColumn, Style
from olslab.tables.columns import as_series, gap_codes, read_column
from olslab.tables.header import Head, name_columns
from olslab.tables.numbers import decimal_marks
from olslab.tables.other_lines import other_lines

MAX_BYTES = 100_000_000
HEAD = 400  # the rows from which the layout is found


class _Lines(tuple[int, ...]):
    def __deepcopy__(self, memo: object) -> "_Lines":
        return self  # pandas copies attrs at every step


def read_table(
    file: str | Path | IO[Any],
    *,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    date_format: str | None = None,
    header: int | None = None,
    skip: Any = (),
    keep: Any = (),
    separator: str | None = None,
    encoding: str | None = None,
    missing: Any = (),
) -> pd.DataFrame:
    r"""Open a CSV or TSV file as it was saved. Where it is ambiguous, the error says what to pass.

    Lines count from 1. `header` is the line of names (0 for none), `skip` lists lines to leave
    out, `keep` lists lines that are data after all, and `missing` lists codes such as -999.

    >>> from io import StringIO
    >>> read_table(StringIO("My rods\n\nlength; mass\n1,5;20\n2,5;n/a\n")).to_dict("list")
    {'length': [1.5, 2.5], 'mass': [20.0, nan]}
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    skip, keep, missing = _as_list(skip), _as_list(keep), list(map(str, _as_list(missing)))
    text = _text(file, encoding)
    separator = separator or splitting.find_separator(text)
    text = splitting.mended(text, separator)

    first_rows = islice(splitting.split_rows(text, separator), HEAD + (header or 0))
    rows = {line: row for line, row in first_rows if any(row) and line not in skip}
    head = Head(rows)
    header = head.find_header(text) if header is None else header
    start = head.first_data(header)
    body = {line: row for line, row in rows.items() if line >= start}
    names = name_columns(rows.get(header), body, separator)

    sample = list({cell for row in body.values() for cell in "\n".join(row).split("\n")})
    marks = decimal_marks(sample) or _usual_mark(body, separator)
    notes = [row for line, row in rows.items() if line < start or row[0].startswith(("#", "%"))]
    codes = gap_codes([" ".join(row) for row in notes])
    style = Style(decimal, dayfirst, date_format, missing, keep, sample, marks, codes)

    only_mark = min(marks) if len(marks) == 1 else None
    cells = splitting.split_table(text, separator, body, decimal or only_mark)
    cells = cells.reindex(columns=range(max(len(names), cells.shape[1])))
    cells = cells.drop(skip, errors="ignore").dropna(how="all")
    columns = [read_column(cells[place], style) for place in cells]
    if left_out := other_lines(columns, cells.index, names, skip, keep):
        cells = cells.drop(left_out)
        columns = [read_column(cells[place], style) for place in cells]
    _check_lengths(cells, len(names), separator, skip)
    if header:
        _check_places(columns, names)

    has_units = 0 < header < start - 1
    table = _table(cells, columns, names, rows.get(header + 1, []) if has_units else [])
    table.attrs["missing"] = missing
    _tell(header, start, len(table), left_out)
    return table


def _as_list(value: Any) -> list[Any]:
    return list(value) if is_list_like(value) else [value]


def _usual_mark(body: splitting.Rows, separator: str) -> set[str]:
    """Between commas or spaces, 1.234 has a decimal point, unless it follows 850 in its column."""
    if separator not in (",", " "):
        return set()
    for column in zip_longest(*body.values(), fillvalue=""):
        cells = " ".join(column)
        has_hundreds = any(re.fullmatch(r"[1-9]\d\d", cell) for cell in column)
        has_thousands = any(re.fullmatch(r"[1-9]\d?\.\d\d\d", cell) for cell in column)
        if re.search(r"\d,\d", cells) or (has_hundreds and has_thousands):
            return set()
    return {"."}


def _check_lengths(cells: pd.DataFrame, width: int, separator: str, skip: list[int]) -> None:
    """Refuse a row that is too long, and between spaces one that is too short."""
    is_odd = cells.loc[:, width:].notna().any(axis=1)
    if separator == " ":
        is_odd |= cells[width - 1].isna()
    if odd := cells.index[is_odd].tolist():
        advice = "" if is_odd.all() else f", or leave such lines out with skip={skip + odd}"
        count = cells.loc[odd[0]].count()
        raise ValueError(f"Line {odd[0]} has {count} cells for {width} names. Mend it{advice}.")


def _check_places(columns: list[ParsedColumn], names: list[str]) -> None:
    """Refuse values that have slipped into a column with no name, as uneven tabs make them."""
    for place in range(1, len(names) - 1):
        own, right = columns[place].values.index, columns[place + 1].values.index
        is_unnamed = names[place] == f"column {place + 1}"
        fills_the_gaps = len(own) and len(right) and own.intersection(right).empty
        if is_unnamed and fills_the_gaps:
            raise ValueError(
                f"Line {own[0]} has a value just before {names[place + 1]}, in a column with no "
                "name. Give each line the same number of separators."
            )


def _table(
    cells: pd.DataFrame, columns: list[ParsedColumn], names: list[str], row_of_units: list[str]
) -> pd.DataFrame:
    """Gather the columns that have a name or a cell, with their units, doubts and lines."""
    series, units, doubts = {}, {}, {}
    for place, (name, column) in enumerate(zip(names, columns, strict=False)):
        if name == f"column {place + 1}" and not cells[place].count():
            continue
        series[name] = as_series(column, cells[place])
        below = row_of_units[place].strip("#()[]-= ") if place < len(row_of_units) else ""
        if column.unit or below:
            units[name] = column.unit or below
        if column.doubt:
            doubts[name] = f"{name} holds {column.doubt}"
    clear = [column for column in columns if len(column.values) and not column.doubt]
    if doubts and len(clear) < 2:  # no line could be fitted without the others
        raise ValueError(" ".join(doubts.values()))
    table = pd.DataFrame(series, copy=False)
    table.attrs = {"units": units, "doubts": doubts, "lines": _Lines(cells.index.tolist())}
    return table.reset_index(drop=True)


def _tell(header: int, start: int, count: int, left_out: list[int]) -> None:
    """In a notebook, say what was decided. Elsewhere, warn only of lines that were left out."""
    note = f" Left out line {', '.join(map(str, left_out))} (not data)." if left_out else ""
    if hasattr(builtins, "get_ipython"):
        named = f"The names are on line {header}." if header else "The columns are numbered."
        print(f"{named} Read {count} rows, leaving out all above line {start}.{note}")
    elif note:
        warnings.warn(f"{note.strip()} Pass keep= with any line that is data.", stacklevel=3)


def _text(file: Any, encoding: str | None) -> str:
    if not hasattr(file, "read"):
        with Path(file).expanduser().open("rb") as stream:
            return _text(stream, encoding)
    raw = file.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise ValueError(f"The file is over {MAX_BYTES / 1e6:g} MB. Use pandas.read_csv for it.")
    data: Any = raw.decode(encoding) if encoding and isinstance(raw, bytes) else raw
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if not text or "\0" in text or not re.search(r"\w", text):
        raise ValueError("The file is empty or not text. Save a workbook as CSV, or pass encoding=")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a \n") + "\n"
