"""Fill in one column of a gradebook from Canvas, Moodle or elsewhere, and nothing else."""

import csv
import io
import json
import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from olslab.grading.lms.submissions import Sender

SHEET_BYTES = 50 * 2**20
_CANVAS_ALIASES = ("sisuserid", "sisloginid")
# "No", as Moodle writes it under "Grade can be changed" in its commonest languages.
_NO = "no nein non nee não nej nei ei nie ne nem nu hayır нет ні όχι לא لا いいえ 否 아니오"
_CANVAS_COLUMN = re.compile(r"(.*)\(\d+\)")
_PARTICIPANT = re.compile(r"[^\d\s][^\d]*(\d+)")
_NUMBER = re.compile(r"\d+([.,]\d+)?([eE]\+?\d\d?)?")


@dataclass(frozen=True, eq=False)
class StudentRow:
    """One student's row. `groups` holds the cells that may name a Moodle group."""

    cells: list[str]
    id: str
    names: list[str]
    aliases: set[str]
    groups: set[str]
    locked: bool = False


@dataclass(frozen=True)
class MarksColumn:
    """The column that takes the marks, with its maximum as it is written."""

    system: Literal["Canvas", "Moodle", "other"]
    entries: list[StudentRow]
    place: int
    title: str
    maximum: str
    decimal_comma: bool = False


@dataclass(frozen=True)
class Sheet:
    """A gradebook's cells, where its marks go, and how it was saved."""

    rows: list[list[str]]
    column: MarksColumn
    delimiter: str
    newline: str
    encoding: str

    @classmethod
    def read(
        cls, content: bytes, name: str, title: str | None = None, id_title: str | None = None
    ) -> "Sheet":
        """Read a Canvas or Moodle sheet for the set `name`, or any with the column `id_title`."""
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise ValueError("That is a workbook. Save it as CSV, which is what the upload takes.")
        # Bytes that are not UTF-8 pass through unchanged.
        encoding = json.detect_encoding(content)
        text = content.decode(encoding, "surrogateescape")
        for delimiter in ",;\t|":
            try:
                rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
            except csv.Error:
                continue
            if id_title:
                column = _other(rows, title or name, id_title, delimiter)
            else:
                column = _canvas(rows, title or name) or _moodle(rows, title)
            if column:
                return cls(rows, column, delimiter, "\r\n" if "\r\n" in text else "\n", encoding)
        if id_title:
            raise ValueError(f"The sheet has no column {id_title}. It starts: {text[:200]!r}")
        raise ValueError(
            "That is neither a Canvas gradebook (with columns Student and ID) nor a Moodle "
            "grading worksheet (with identifiers such as Participant 123, and a maximum grade). "
            "For any other gradebook, name its columns with --id-column and --column."
        )

    def find(self, sender: Sender) -> list[StudentRow]:
        """A student's row, or the rows of a Moodle group. A `LookupError` says why not."""
        entries, system = self.column.entries, self.column.system
        if sender.system == "anonymous Canvas":
            raise LookupError("Canvas's gradebook has no anonymous IDs; enter it in SpeedGrader")
        if sender.system not in ("folder", system) and system != "other":
            raise LookupError(f"the file came from {sender.system}, and the sheet from {system}")
        if sender.system == "Moodle":
            group = _plain(sender.name)
            members = [entry for entry in entries if group in entry.groups]
            if members:
                return members
        wanted = sender.lms_id.casefold()
        found = [entry for entry in entries if entry.id == wanted]
        if sender.system == "folder" and not found:
            alias = wanted.lstrip("0") if system == "other" else wanted
            found = [entry for entry in entries if alias and alias in entry.aliases]
        if len(found) != 1:
            raise LookupError(f"the sheet has {len(found) or 'no'} rows for it")
        # Here the number in the file's name may be a group's, so the name must agree as well.
        unsure = sender.ambiguous or sender.system == "Moodle"
        if unsure and not _is_named(found[0], sender.name):
            raise LookupError(f"row {wanted} has another name, so this may be a group's work")
        return found

    def score(self, entry: StudentRow) -> str:
        """What the column holds for a student, or "" if it holds nothing."""
        cell = _at(entry.cells, self.column.place)
        return "" if cell == "-" else cell

    def fill(self, entry: StudentRow, mark: str) -> None:
        """Enter a mark, with the sheet's own decimal sign."""
        place = self.column.place
        entry.cells.extend([""] * (place + 1 - len(entry.cells)))
        comma = self.column.decimal_comma or "," in self.column.maximum
        entry.cells[place] = mark.replace(".", ",") if comma else mark

    def to_bytes(self) -> bytes:
        """The file, saved as it came."""
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline).writerows(self.rows)
        return text.getvalue().encode(self.encoding, "surrogateescape")


def as_number(cell: str) -> float | None:
    """The number in a cell, with either decimal sign, or None."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def _is_named(entry: StudentRow, name: str) -> bool:
    """Whether a row shares a word with a file's name, or spells it as Canvas runs it together."""

    def spellings(text: str) -> set[str]:
        text = unicodedata.normalize("NFC", text).casefold()
        if re.search("[a-z]", text):  # the sheet's accents may be in an unknown encoding
            text = re.sub(r"[^\x00-\x7f]", "", text)
        words = re.findall(r"[^\W\d_]+", text)
        return {"".join(words), *(word for word in words if len(word) > 2)} - {""}

    return any(spellings(name) & spellings(cell) for cell in entry.names)


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().strip('"')


def _at(row: list[str], place: int) -> str:
    return _tidy(row[place]) if place < len(row) else ""


def _plain(title: str) -> str:
    """A title without the differences that do not matter: Problem Set 1 is ps1."""
    return re.sub(r"[\W_]", "", title.casefold()).replace("problemset", "ps")


def _id(cell: str) -> str:
    return re.sub(r"[.,]0+$", "", cell.casefold())  # a spreadsheet may have made 71 into 71.0


def _pick(titles: dict[int, str], wanted: str, option: str = "--column") -> int:
    def spellings(title: str) -> set[str]:
        short = _CANVAS_COLUMN.sub(r"\1", title)
        return {_plain(title), _plain(short), _plain(short.split(":")[0])}

    places = [place for place, title in titles.items() if title == wanted]
    places = places or [at for at, title in titles.items() if _plain(wanted) in spellings(title)]
    if len(places) != 1:
        listed = "; ".join(titles.values()) or "none, so create the assignment and export again"
        raise ValueError(f"Name the column for {wanted} with {option}. The sheet has: {listed}.")
    return places[0]


def _other(rows: list[list[str]], title: str, id_title: str, delimiter: str) -> MarksColumn | None:
    table = [list(map(_tidy, row)) for row in rows]
    headers = (row for row in table if len(row) > 1 and _plain(id_title) in map(_plain, row))
    header = next(headers, None)
    if not header:
        return None
    titles, start = dict(enumerate(header)), table.index(header) + 1
    ids, place = _pick(titles, id_title, "--id-column"), _pick(titles, title)
    if ids == place:
        raise ValueError("--id-column and --column name the same column.")
    entries, maximum = [], ""
    for row, cells in zip(rows[start:], table[start:], strict=True):
        student = _id(_at(row, ids))
        if "pointspossible" in map(_plain, cells):
            maximum = _at(row, place)
        elif student:  # a spreadsheet may have dropped its leading zeros
            entries.append(StudentRow(row, student, cells, {student.lstrip("0")}, groups=set()))
    # Marks take the decimal sign of the sheet's numbers. Semicolons alone suggest a comma.
    numbers = "".join(cell for cells in table[start:] for cell in cells if _NUMBER.fullmatch(cell))
    commas, points = numbers.count(","), numbers.count(".")
    comma = delimiter == ";" if commas == points else commas > points
    return MarksColumn("other", entries, place, header[place], maximum, comma)


def _is_canvas_header(row: list[str]) -> bool:
    titles = {_plain(_tidy(cell)) for cell in row}
    return "id" in titles and ("student" in titles or "lastname" in titles)


def _canvas(rows: list[list[str]], title: str) -> MarksColumn | None:
    start = next((at for at, row in enumerate(rows) if _is_canvas_header(row)), None)
    if start is None:
        return None
    header = list(map(_tidy, rows[start]))
    folded = list(map(_plain, header))
    titles = {at: cell for at, cell in enumerate(header) if _CANVAS_COLUMN.fullmatch(cell)}
    place, body = _pick(titles, title), rows[start + 1 :]
    maxima = [_at(row, place) for row in body if "pointspossible" in map(_plain, row)]
    aliases = [at for at, cell in enumerate(folded) if cell in _CANVAS_ALIASES]
    names = [at for at, cell in enumerate(folded) if cell in ("student", "lastname", "firstname")]
    entries = [
        StudentRow(
            cells=row,
            id=_id(_at(row, folded.index("id"))),
            names=[" ".join(_at(row, at) for at in names)],
            aliases={_id(_at(row, at)) for at in aliases},
            groups=set(),
        )
        for row in body
    ]
    entries = [entry for entry in entries if entry.id or any(entry.aliases)]
    return MarksColumn("Canvas", entries, place, header[place], maxima[0] if maxima else "")


def _moodle(rows: list[list[str]], title: str | None) -> MarksColumn | None:
    full = [row for row in rows if sum(map(bool, map(str.strip, row))) > 3]
    if len(full) < 2:
        return None
    header, titles = full[0], [_plain(cell) for cell in full[0]]

    def column(english: str, usual: int) -> int:
        """Moodle translates the headers, but keeps their order."""
        return titles.index(english) if english in titles else usual

    first = column("identifier", titles.index(next(filter(None, titles), "")))
    body = [row for row in full[1:] if _PARTICIPANT.fullmatch(_at(row, first))]
    if not body:
        return None
    maximum = column("maximumgrade", _constant_column(body, range(first + 3, len(header))))
    if maximum < 0 or "scale" in titles:
        raise ValueError(
            "That looks like a Moodle worksheet with no maximum grade. If the assignment is graded "
            "by a scale, set its grade type to Point and download the worksheet again."
        )
    place = _pick(dict(enumerate(header)), title) if title else column("grade", maximum - 1)
    changeable = column("gradecanbechanged", maximum + 1)
    if "identifier" in titles:
        groups = [at for at, cell in enumerate(titles) if cell == "group"]
    else:  # translated: any column between the name and the grade
        groups = list(range(first + 2, place))
    entries = [
        StudentRow(
            cells=row,
            id=_PARTICIPANT.sub(r"\1", _at(row, first)),
            # With anonymous marking, a file is named "Participant", like the identifier.
            names=[_at(row, column("fullname", first + 1)), _at(row, first)],
            aliases={cell.strip().casefold() for cell in row[:place] if "@" in cell},
            groups={_plain(_at(row, at)) for at in groups} - {""},
            locked=_at(row, changeable).casefold() in _NO.split(),
        )
        for row in body
    ]
    maxima = filter(_NUMBER.fullmatch, (_at(row, maximum) for row in body))
    return MarksColumn("Moodle", entries, place, header[place], next(maxima, ""))


def _constant_column(body: list[list[str]], places: range) -> int:
    """The last column that holds one number all down and follows a column of grades, or -1."""
    for place in reversed(places):
        cells = {_at(row, place) for row in body}
        grades = all(_NUMBER.fullmatch(_at(row, place - 1) or "0") for row in body)
        if grades and len(cells) == 1 and _NUMBER.fullmatch(cells.pop()):
            return place
    return -1
