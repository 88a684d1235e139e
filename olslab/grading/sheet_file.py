"""The marking sheet as a file: an Excel workbook, with a page of the student's work for each row.

Every cell is stored as text. A spreadsheet then runs no answer as a formula, and does not make a
number of an ID or a date of a mark, whatever its locale.
"""

import html
import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Alignment, Font, PatternFill

from olslab.grading.course import save
from olslab.grading.marking import NotebookCell
from olslab.grading.pictures import MOST_PICTURES, NOT_SHOWN, as_jpeg

SHEET_BYTES = 20 * 2**20
WIDTHS = {
    "question": 18, "student": 16, "group": 8, "answer": 80, "points": 9, "out of": 8,
    "comment": 35, "why": 35, "rubric or key": 90, "work": 8, "row key": 30,
}  # fmt: skip
_INSTRUCTIONS = """\
On the Marks tab, fill in points and, if you like, a comment. Leave a row empty to mark it later.
Rows with the same group number hold the same answer. Each needs its own points.
The link under "work" opens the whole answer, its pictures and the rest of the student's work.
To reuse a comment, write it on the Comments tab beside a code such as zero. Then type #zero.
You may sort, filter or delete whole rows. Keep the row key, and save the file as .xlsx."""
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_PLAINER = {
    r"\\displaystyle ?|\\(left|right|big[lr])\b|\$|^\|[ |:-]*\n": "",
    r"^\| \{?(.*?)\}? \| \{(.*)\} \| (.*?) ?\|$": r"\1 \2    \3",  # a row of a derivation
    r"\\bar\{(\w)\}": "\\1\N{COMBINING MACRON}",
    r"\\sum_\{i=1\}\^\{n\}": "Σ",
    r"\{?\\Leftrightarrow\}?": "⇔",
    r"&(nbsp|emsp);": " ",
    r"(?<=[_^])\{(\w)\}": r"\1",
    r"\n\n+": "\n",
}
_PAGE = """<!doctype html><meta charset="utf-8"><title>Work to mark</title>
<meta http-equiv="Content-Security-Policy" content="script-src 'none'">
<style>body {max-width: 60em; margin: auto} pre {white-space: pre-wrap} img {max-width: 100%}
</style>"""


@dataclass(frozen=True)
class FilledRow:
    """One row that a marker has filled in. `codes` are the reusable comments of its workbook."""

    path: Path
    number: int
    student: str
    key: str
    points: str
    comment: str
    codes: dict[str, str]


def plainer(markdown: str) -> str:
    r"""A key or a verdict with less of its LaTeX, which a spreadsheet cannot typeset.

    >>> plainer(r"$\displaystyle \sum_{i=1}^{n} x_{i}^{2}$")
    'Σ x_i^2'
    >>> plainer(r"| ${=}$ | ${n \bigl(\bar{x} - 1\bigr)}$ | ✓ a sum is n means |")
    '= n (x̄ - 1)    ✓ a sum is n means'
    """
    for pattern, replacement in _PLAINER.items():
        markdown = re.sub(pattern, replacement, markdown, flags=re.MULTILINE)
    return markdown


def write_sheet(
    path: Path, rows: list[dict[str, str]], codes: dict[str, str], questions: list[str]
) -> None:
    """Write a workbook. Each row gives its text under the titles in `WIDTHS`."""
    book = Workbook()
    book.remove(book.active)
    table = [[row[title] for title in WIDTHS] for row in rows]
    marks = _add_tab(book, "Marks", WIDTHS, table)
    # Sorting leaves the heights where they are, so every row has room for the longest answer.
    longest = max(_height(row["answer"], WIDTHS["answer"]) for row in rows)
    marks.freeze_panes, marks.auto_filter.ref = "C2", marks.dimensions
    for row, cells in zip(rows, marks.iter_rows(min_row=2), strict=True):
        cell = dict(zip(WIDTHS, cells, strict=True))
        size = marks.row_dimensions[cell["work"].row]
        size.height = max(size.height, longest)
        cell["work"].hyperlink, cell["work"].font = row["link"], Font(color="0000C0", u="single")
        cell["points"].fill = cell["comment"].fill = PatternFill("solid", fgColor="FFF8DC")
    spare_rows = [("", "")] * 100
    _add_tab(book, "Comments", {"code": 14, "comment": 100}, [*codes.items(), *spare_rows])
    notes = [[text] for text in [*_INSTRUCTIONS.splitlines(), *questions]]
    _add_tab(book, "Read me", {"How to mark, and the questions": 120}, notes)
    book.save(path)


def _add_tab(book: Workbook, name: str, widths: dict[str, int], rows: Sequence[Sequence]) -> Any:
    tab, wrapped = book.create_sheet(name), Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate([list(widths), *rows], start=1):
        for place, text in enumerate(row, start=1):
            cell = tab.cell(number, place, _NOT_XML.sub(" ", text) or None)
            cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
        if any(row):
            tab.row_dimensions[number].height = max(map(_height, row, widths.values()))
    for title in tab[1]:
        title.font = Font(bold=True)
        tab.column_dimensions[title.column_letter].width = widths[title.value]
    return tab


def _height(text: str, width: int) -> int:
    """The points that wrapped text needs, up to Excel's limit. LibreOffice does not fit rows."""
    lines = sum(len(textwrap.wrap(line, width)) or 1 for line in text[:5000].split("\n"))
    return min(15 * lines + 5, 409)


def write_page(path: Path, sections: dict[str, list[NotebookCell]], pictures: Path) -> None:
    """Write a student's cells as a page. Their pictures go in the folder `pictures` beside it."""
    parts, count = [_PAGE], 0
    for heading, cells in sections.items():
        parts.append(f"<h2>{html.escape(heading)}</h2>")
        for cell in cells:
            parts.append(f"<pre>{html.escape(cell.prose)}</pre>")
            for picture, name in zip(cell.pictures, cell.picture_digests, strict=True):
                count += 1
                file = pictures / f"{name}.jpg"
                if count <= MOST_PICTURES and not file.exists() and (jpeg := as_jpeg(picture)):
                    save(file, jpeg)
                image = f'<img alt="The student\'s picture" src="{pictures.name}/{file.name}">'
                parts.append(f"<p>{image if file.exists() else NOT_SHOWN}</p>")
    save(path, "\n".join(parts))


def read_sheet(path: Path) -> list[FilledRow]:
    """The rows of a workbook that hold points or a comment, on whichever tab they are."""
    if path.stat().st_size > SHEET_BYTES:
        raise ValueError(f"{path} is larger than {SHEET_BYTES >> 20} MB.")
    try:
        with path.open("rb") as file:
            tabs = []
            for tab in load_workbook(file, read_only=True, data_only=True):
                tab.reset_dimensions()  # some programs state the size wrongly
                tabs.append([[_text(value) for value in row] for row in tab.values])
    except Exception:  # a file of another kind fails in many ways
        raise ValueError(
            f"{path} is not an Excel workbook. Open the marking sheet and save it as .xlsx."
        ) from None
    codes: dict[str, str] = {}
    for _, (code, comment) in _rows(path, tabs, ["code", "comment"]):
        code = code.lstrip("#").casefold()
        if code and comment and codes.setdefault(code, comment) != comment:
            raise ValueError(f"{path} gives the code {code} to two comments. Rename one.")
    rows = list(_rows(path, tabs, ["student", "row key", "points", "comment"]))
    if not rows:
        raise ValueError(f"{path} has no rows under student, row key, points and comment.")
    return [
        FilledRow(path, number, student, key, points, comment, codes)
        for number, (student, key, points, comment) in rows
        if points or comment
    ]


def _rows(path: Path, tabs: list[list[list[str]]], wanted: list[str]) -> Iterator[tuple[int, list]]:
    """The number of each row that lies under the `wanted` titles, and its cells under them."""
    for tab in tabs:
        places: list[int] = []
        for number, row in enumerate(tab, start=1):
            titles = [" ".join(cell.casefold().replace("_", " ").split()) for cell in row]
            if set(wanted) <= set(titles):
                if twice := [title for title in wanted if titles.count(title) > 1]:
                    raise ValueError(f"{path} has two columns titled {twice[0]}. Rename one.")
                places = [titles.index(title) for title in wanted]
            elif places:
                yield number, [row[place] if place < len(row) else "" for place in places]


def _text(value: object) -> str:
    text = "" if value is None else str(value).replace("_x000D_", "")  # Excel's carriage return
    return unicodedata.normalize("NFC", text).strip()
