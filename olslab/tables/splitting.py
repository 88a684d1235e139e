"""Find a file's separator, and split its text into cells."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from olslab.tables.cells import EMPTY, GAP, VALUE

Rows = dict[int, list[str]]  # the cells of each row, by its line in the file
COMMENT = re.compile(r"#+(\s|$)|%+(?! [\w ]+[,;\t]-?\d)(\s|$)|[-=_+|:\s]{2,}$")  # not "% fat,1"
_LONE_QUOTE = re.compile('"(?<=[,;\t\n]")(?=[,;\t\n])')
_STRAY_SPACES = re.compile(r'(?<=") +(?=[,;\t])| +$')


class _Merit(NamedTuple):
    digits_in_values: int
    rows_with_values: int
    rows_split: int


def find_separator(text: str) -> str:
    """Choose the separator that makes sense of the most digits, and then splits the most rows."""
    lines = [line for line in text[:100_000].splitlines() if line.strip()]
    lines = [line for line in lines if not COMMENT.match(line)][:60]
    words = " ".join(lines[1:]).split()
    is_one_column = all(VALUE.fullmatch(word) or GAP.fullmatch(word) for word in words)

    def merit(separator: str) -> _Merit:
        if is_one_column and separator in (",", " ") and separator not in "".join(lines[:1]):
            return _Merit(0, 0, 0)  # it is part of a number, as in 1,5 or 1 000
        rows = [row for row in csv.reader(lines, delimiter=separator) if len(row) > 1]
        values = ["".join(filter(VALUE.fullmatch, map(str.strip, row))) for row in rows]
        return _Merit(len(re.findall(r"\d", "".join(values))), sum(map(bool, values)), len(rows))

    best = max("\t;|,", key=merit)
    return " " if merit(" ").rows_with_values > 2 * merit(best).rows_with_values else best


def mended(text: str, separator: str) -> str:
    """Return the text without the two things that would run its cells together."""
    if text.count('"') == len(_LONE_QUOTE.findall(text)):  # each is a ditto mark
        text = text.replace('"', "〃")
    if separator == " ":  # stars for a value too wide to print may touch the value before
        text = re.sub(r"\t|(?<=\d)(?=\*\*\*)", " ", text)
    return text


def split_rows(text: str, separator: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and the cells of each row."""
    lines = (_STRAY_SPACES.sub("", line[0]) for line in re.finditer(".*\n", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            if any("\n" in cell and cell[0] == separator for cell in row):
                raise csv.Error("it may be a ditto mark")
            yield line, [cell.strip() for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"Line {line} has a quotation mark out of place ({error}).") from None


def split_table(text: str, separator: str, body: Rows, mark: str | None) -> pd.DataFrame:
    """Return the cells from the body's first line on, with plain numbers already converted.

    Without a decimal `mark`, only whole numbers count as plain.
    """
    start, width = min(body), max(map(len, body.values()))
    content = text.encode().split(b"\n", start - 1)[-1]
    # NA is kept where an empty cell means more: an empty row, or a short one between spaces.
    gaps = {place: [""] if place == 0 or separator == " " else EMPTY for place in range(width)}

    def read(columns: int) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(content),
            names=range(columns),
            sep=r"\s+" if separator == " " else separator,
            decimal=mark or "\1",  # pandas needs some character
            na_values=gaps,
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            dtype_backend="numpy_nullable",
        )

    try:
        cells = read(width).set_axis(pd.RangeIndex(start, start + content.count(b"\n")))
    except ValueError:  # a cell runs over several lines, a late row is long, or a quote is astray
        rows = split_rows(text, separator, strict=True)
        widths = {line: len(row) for line, row in rows if line >= start}
        cells = read(max(widths.values())).set_axis(list(widths))
    for place in cells.select_dtypes(exclude=["number", "boolean"]):
        texts = cells[place].to_numpy(object, na_value="")
        tidy = [str(cell).strip().replace("\n", " ") or None for cell in texts]
        cells[place] = pd.Series(tidy, cells.index, dtype=object)
    return cells
