"""Find the line that names the columns, among the titles and comments at the head of a file."""

import re
from collections import Counter
from collections.abc import Iterable

from olslab.tables.cells import GAP, VALUE
from olslab.tables.splitting import COMMENT, Rows

_UNITS_OR_RULE = re.compile(r"[(\[-].*[)\]-]")
_NAME_WITH_UNIT = re.compile(r"\S*[^\s,](?: [(\[].*?[)\]])?")


class Head:
    """The first rows of a file, and the columns in which each has a value or anything at all."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.lines = [line for line, row in rows.items() if not COMMENT.match("\t".join(row))]
        self.filled: dict[int, set[int]] = {}
        self.valued: dict[int, set[int]] = {}
        for line in self.lines:
            cells = {at: cell for at, cell in enumerate(rows[line]) if not GAP.fullmatch(cell)}
            self.filled[line] = set(cells)
            self.valued[line] = {at for at, cell in cells.items() if VALUE.fullmatch(cell)}
        self.numeric = _usual(self.valued.values())  # the columns that mostly hold values
        in_table = [line for line in self.lines if self.valued[line] & self.numeric]
        self.columns = _usual(self.filled[line] for line in in_table or self.lines)

    def span(self, line: int) -> int:
        """Count the table's columns that a line fills. R leaves the first name empty."""
        return len(self.columns & (self.filled[line] | {0}))

    def is_wide(self, line: int) -> bool:
        """Tell whether a line spans the table, or most of it with no empty row below."""
        spans_most = self.span(line) > len(self.columns) / 2 and line + 1 in self.rows
        return spans_most or self.span(line) == len(self.columns)

    def is_wordy(self, line: int) -> bool:
        """Tell whether a line has only words where the others have values."""
        return bool(self.filled[line] & self.numeric) and not self.valued[line] & self.numeric

    def is_data(self, line: int) -> bool:
        """Tell whether a line has values, and no word where the others have values."""
        words = self.filled[line] - self.valued[line]
        return bool(self.valued[line]) and words.isdisjoint(self.numeric)

    def find_header(self, text: str) -> int:
        """Return the line of names, or ask which it is."""
        end = max(self.rows, default=0) + 1
        fullest = max(filter(self.is_data, self.lines), key=self.span, default=end)
        wide = list(filter(self.is_wide, self.lines))
        above = [line for line in wide if self.is_wordy(line) and line < fullest]
        candidates = self._likeliest(above if self.numeric else wide[:1])
        candidates = candidates or self._comments_with_names(fullest, text)
        if len(candidates) != 1:
            unsure = sorted({*self.lines[:1], *wide[:1]}) or [1]
            options = " or ".join(f"header={line}" for line in candidates or unsure)
            raise ValueError(f"The line of names is unclear. Pass {options}, or header=0 for none.")
        return candidates[0]

    def _likeliest(self, lines: list[int]) -> list[int]:
        """Return the last of the widest lines, and one just above it that is as likely."""
        lines = [line for line in lines if not _UNITS_OR_RULE.fullmatch("".join(self.rows[line]))]
        if not lines:
            return []
        widest = max(map(self.span, lines))
        best = [line for line in lines if self.span(line) == widest]
        last, length = best[-1], len(self.rows[best[-1]])
        return [line for line in best if line >= last - 1 and len(self.rows[line]) <= length]

    def _comments_with_names(self, data: int, text: str) -> list[int]:
        """Return the last comment above the data, and the one before if names may start there."""
        above = {line: "".join(row) for line, row in self.rows.items() if line < data}
        comments = [line for line in above if re.match(r"[#%].*\w", above[line])]
        if not comments or len(self.rows[comments[-1]]) < 2:
            return []
        last = comments[-1]
        before = text.split("\n", last)[last - 2] if last > 1 else ""
        is_in_columns = re.search(r"\w {3,}\w", before)
        names_each_column = len(self.rows[last]) == len(self.columns) + 1  # the # is a cell too
        return [last - 1, last] if is_in_columns and names_each_column else [last]

    def first_data(self, header: int) -> int:
        """Return the first line of data below the names. Without names, `header` is 0."""
        if header == 0 or header in self.rows:
            for line in self.lines:
                has_figures = any(re.match(r"\d\d", cell) for cell in self.rows[line])
                is_units = self.is_wordy(line) and not (header and has_figures)
                if line > header and not is_units and (header or self.is_wide(line)):
                    return line
        raise ValueError(f"The file has no names on line {header}, or no rows of data below it.")


def _usual(rows: Iterable[set[int]]) -> set[int]:
    """Return the columns that are in at least half as many rows as the commonest is."""
    counts = Counter(column for row in rows for column in row)
    return {column for column in counts if counts[column] >= max(counts.values()) / 2}


def name_columns(header: list[str] | None, body: Rows, separator: str) -> list[str]:
    """Give each column a name of its own. Between spaces, a name may end in a bracketed unit."""
    ((width, _),) = Counter(map(len, body.values())).most_common(1)
    if header and separator == " ":
        header = _NAME_WITH_UNIT.findall(" ".join(header).lstrip("#% "))
    if header and separator.isspace() and len(header) == width - 1 and _has_row_names(body):
        header = ["", *header]
    if header and separator == " " and len(header) != width:
        raise ValueError(f"The names do not fit {width} columns. Pass header=0 to number them.")
    first, *others = header or [""] * width
    names: list[str] = []
    for number, cell in enumerate([first.removeprefix("# "), *others], start=1):
        name = " ".join(cell.split()) or f"column {number}"
        names.append(f"{name} (column {number})" if name in names else name)
    return names


def _has_row_names(body: Rows) -> bool:
    """Tell whether the first column counts or names the rows, to which R gives no heading."""
    first = [row[0] for row in body.values()]
    counts = first == [str(number) for number in range(1, len(first) + 1)]
    return counts or not any(map(VALUE.fullmatch, first))
