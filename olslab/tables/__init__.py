"""A user's CSV or TSV file -> a table. What could be read in two ways is an error, not a guess."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, Any

import pandas as pd
from bs4 import UnicodeDammit

from olslab.tables import spellings
from olslab.tables.spellings import MISSING, VALUE

MAX_BYTES = 100_000_000
_SAMPLE = 200  # the separator and the header are found from this many rows
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average)\W*", re.IGNORECASE)
_UNIT = re.compile(r"\(.+\)|\[.+\]|-?")

Row = tuple[str, ...]
Rows = dict[int, Row]  # the cells of each row that has any, by its line in the file


def read_table(
    file: str | PathLike[str] | IO[Any],
    *,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    header: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    missing: Iterable[Any] = (),
) -> pd.DataFrame:
    """Open a CSV or TSV file as a spreadsheet or a person saved it.

    The file usually settles every option by itself. Where it does not, the error names the one
    to pass. A stray word among numbers is kept, and `fit` reports it if that column is used.

    Parameters
    ----------
    file : path or open file
    decimal : {".", ","}, optional
        The decimal mark, which decides what 1,234 means.
    dayfirst : bool, optional
        Whether 01/02/2024 is the first of February.
    header : int, optional
        The line that holds the columns' names, counting from 1, or 0 if none does.
    separator : str, optional
        The character between cells.
    encoding : str, optional
        Needed for encodings other than UTF-8, UTF-16 and Windows-1252.
    missing : list, optional
        More ways in which the file marks a missing value, such as ``[-999, "lost"]``.

    Examples
    --------
    >>> read_table(io.StringIO("My rods\\n\\nlength; mass\\n1,5;20\\n2,5;n/a\\n"))
       length  mass
    0     1.5  20.0
    1     2.5   NaN
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if separator is not None and len(separator) != 1:
        raise ValueError(f"separator must be one character, not {separator!r}.")
    if isinstance(header, bool):
        raise ValueError("header must be the number of a line, or 0 if there is none.")
    text = _text(file, encoding)
    separator = separator or _separator(text)
    rows = dict(_rows(text, separator, strict=True))
    if not rows:
        raise ValueError("The file is empty.")
    units = _take_units(rows)
    names, body = _names_and_body(rows, _header(rows) if header is None else header)

    marks = [missing] if isinstance(missing, str | int | float) else missing
    gaps = [str(mark).removesuffix(".0") for mark in marks]
    gaps += [mark.replace(".", ",") for mark in gaps]
    lines = list(body)
    columns = [
        spellings.sort_cells(name, [r[i] if i < len(r) else "" for r in body.values()], lines, gaps)
        for i, name in enumerate(names)
    ]
    table = _convert(columns, decimal, dayfirst, separator)
    table.attrs["units"] |= {
        name: unit[1:-1] for name, unit in zip(names, units, strict=False) if unit[1:-1].strip("-")
    }
    return table


def _take_units(rows: Rows) -> Row:
    """Remove and return a row like "(s), [m/s], -" from between the names and the data."""
    for line, row in islice(rows.items(), _SAMPLE):
        above = rows.get(line - 1, ())
        is_units = all(_UNIT.fullmatch(cell) for cell in row) and len(row) == len(above)
        if is_units and not any(map(VALUE.match, above + row)):
            return rows.pop(line)
    return ()


def _convert(
    columns: list[spellings.Cells], decimal: str | None, dayfirst: bool | None, separator: str
) -> pd.DataFrame:
    """Read each column by its own evidence or, where it has none, by that of the others."""
    marks = [spellings.decimal_marks(column) for column in columns]
    orders = [spellings.day_orders(column) for column in columns]
    table = {}
    units: dict[str, str] = {}
    for column, own_marks, own_orders in zip(columns, marks, orders, strict=True):
        if column.kind == "number":
            if decimal and own_marks == {".", ","} - {decimal}:
                raise ValueError(f"Column {column.name!r} does not fit decimal={decimal!r}.")
            # Where commas separate the cells, 1.234 is not a thousand and more.
            usual = {"."} if separator in ", " and "," not in column.values else set()
            chosen = own_marks or ({decimal} if decimal else set().union(*marks) or usual)
            table[column.name], unit = spellings.read_numbers(column, chosen)
            units |= {column.name: unit} if unit else {}
        elif column.kind == "date":
            told = dayfirst is not None
            order = {bool(dayfirst)} if told else own_orders or set().union(*orders)
            table[column.name] = spellings.read_dates(column, order, told)
        else:
            table[column.name] = spellings.read_words(column)
    result = pd.DataFrame(table)
    result = result.drop(columns=[c.name for c in columns if _is_padding(c)])
    result.attrs["units"] = units
    return result


def _is_padding(column: spellings.Cells) -> bool:
    return bool(re.fullmatch(r"column \d+", column.name)) and not column.text.any()


def _text(file: Any, encoding: str | None) -> str:
    if hasattr(file, "read"):
        raw = file.read(MAX_BYTES + 1)
    else:
        with Path(file).expanduser().open("rb") as stream:
            raw = stream.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise ValueError(f"The file is over {MAX_BYTES / 1e6:g} MB. Use pandas.read_csv for it.")
    if encoding and isinstance(raw, bytes):
        raw = raw.decode(encoding)
    text = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise ValueError(
            "The file is not plain text. Save a workbook as CSV; for text in an unusual "
            'encoding, name it, as in encoding="utf-16-le".'
        )
    return text.lstrip("\ufeff").rstrip("\x1a")


def _rows(text: str, separator: str, strict: bool) -> Iterator[tuple[int, Row]]:
    text = re.sub(f'" +(?=[{re.escape(separator)}\r\n])', '"', text) if separator != " " else text
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for row in reader:
            cells = tuple(map(str.strip, row))  # tuples of text are no work for the collector
            if reader.line_num > line:
                cells = tuple(cell.replace("\n", " ") for cell in cells)
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ValueError(f"Line {line} has a quotation mark out of place ({error}).") from None


def _separator(text: str) -> str:
    """Choose the separator that makes sense of the most digits, and then gives the evenest rows."""

    @cache
    def merit(separator: str) -> tuple[int, int]:
        rows = [cells for _, cells in islice(_rows(text[:200_000], separator, False), _SAMPLE)]
        split = [row for row in rows if len(row) > 1]
        whole = [separator.join(row) for row in rows]
        one_column = split and len(rows[0]) == 1 and separator in ", "
        if one_column and all(VALUE.match(cell) or cell in MISSING for cell in whole[1:]):
            return 0, 0  # these are decimal commas, or spaces between thousands
        values = "".join(cell for row in split for cell in row if VALUE.match(cell))
        return sum(map(str.isdigit, values)), max(Counter(map(len, split)).values(), default=0)

    best = max("\t;|,", key=merit)
    return " " if not merit(best)[0] and merit(" ")[0] else best


def _header(rows: Rows) -> int:
    """Find the line of names: the first row of words that spans the columns of values."""
    sample = dict(islice(rows.items(), _SAMPLE))
    values = {n: {i for i, c in enumerate(row) if VALUE.match(c)} for n, row in sample.items()}
    words = {
        n: {i for i, cell in enumerate(row) if cell not in MISSING} - values[n]
        for n, row in sample.items()
    }
    numeric = set().union(*values.values())
    data = [n for n in sample if values[n] and not words[n] & numeric]
    filled = Counter(i for n in data or sample for i in values[n] | words[n])
    used = {i for i, count in filled.items() if 2 * count >= max(filled.values())}
    numeric &= used
    data = [n for n in sample if values[n] & used and not words[n] & numeric]

    def span(n: int) -> int:  # pandas and R leave the first column without a name
        return len(used & (words[n] | values[n] | {0}))

    spanning = [n for n in sample if 2 * span(n) > len(used) and n not in data]
    spanning = [n for n in spanning if not values[n] and n < max(data, default=n + 1)] or [
        n for n in spanning if n < min(data, default=n + 1)
    ]
    if not spanning:
        raise ValueError(
            f"Line {min(data or sample)} looks like data, and no line above it names each column. "
            "Pass header=0 if the columns have no names, or header=N if they are on line N."
        )
    start = min((n for n in data if n > spanning[0]), default=spanning[0] + 1)
    rivals = [n for n in spanning if n < start]
    rivals = [n for n in rivals if span(n) == max(map(span, rivals))]
    rivals = [n for n in rivals if not sample[n][0].startswith("#")] or rivals[-1:]
    chosen = rivals[-1]
    doubts = rivals[:-1] + [n for n in data if n < chosen and span(n) == len(used)]
    # An empty line above the names sets a preamble apart from the table.
    if doubts and (chosen - 1 in sample or len(doubts) > len(data) / 2):
        raise ValueError(
            f"It is unclear whether the table starts on line {min(doubts)} or line {chosen}. "
            "Pass header=N, where N is the line that names the columns, or 0 if none does."
        )
    return chosen


def _names_and_body(rows: Rows, header: int) -> tuple[list[str], Rows]:
    if header and header not in rows:
        raise ValueError(f"header={header}, but line {header} of the file holds no names.")
    top = rows[header] if header else ("",) * max(map(len, rows.values()))
    body = {n: row for n, row in rows.items() if n > header and row != top}
    _drop_footer(body, len(top))
    if not body:
        raise ValueError(f"The file has no rows of data below line {header}.")
    for n, row in body.items():
        if len(row) > len(top) and any(row[len(top) :]):
            raise ValueError(
                f"Line {n} has {len(row)} cells, but line {header} names {len(top)} columns. "
                "Put quotation marks round a cell that holds the separator, or pass header= or "
                "separator= if those are wrong."
            )

    names: dict[str, None] = {}
    for i, cell in enumerate(top):
        name = " ".join(cell.removeprefix("# ").split() if i == 0 else cell.split())
        name = name or f"column {i + 1}"
        while name in names:
            name += f" (column {i + 1})"
        names[name] = None
    return list(names), body


def _drop_footer(body: Rows, width: int) -> None:
    """Remove notes and totals from below the table, and say so."""
    while width > 1 and len(body) > 1:
        line, row = next(reversed(body.items()))
        first = next(filter(None, row))
        apart = len(row) == 1 or line - 1 not in body or ":" in first
        is_note = apart and not any(row[1:]) and not VALUE.match(first)
        if first in MISSING or not (is_note or _TOTAL.fullmatch(first)):
            return
        warnings.warn(f"Left out line {line} ({first!r}), as a note or a total.", stacklevel=4)
        del body[line]
