"""Send final marks and feedback back to Canvas, Moodle or any other gradebook."""

import json
import zipfile
from collections import Counter
from pathlib import Path, PurePosixPath

from olslab.grading import report
from olslab.grading.course import Folders, save
from olslab.grading.gradebook import Book, open_graded
from olslab.grading.lms.gradebook_csv import SHEET_BYTES, Sheet, StudentRow, as_number
from olslab.grading.lms.submissions import Sender, identify
from olslab.grading.marking import Item, Json, for_student, inert
from olslab.grading.records import number
from olslab.grading.standing import Standing


def export_marks(
    root: Path,
    name: str,
    sheet: Path | None = None,
    column: str | None = None,
    rescale: bool = False,
    with_key: bool = False,
    replace: bool = False,
    id_column: str | None = None,
    typed_ids: bool = False,
    out_of: int | None = None,
) -> str:
    """Write `export/NAME/`: the feedback zip and, given a gradebook, its filled-in copy."""
    if (id_column or typed_ids or out_of) and not (sheet and id_column and column):
        raise ValueError("For another gradebook, give its CSV file, --id-column and --column.")
    with open_graded(root, name) as book:
        folders, rows = book.folders, book.standings()
        lines = [report.write_table(folders, rows), _write_feedback(book, rows, with_key)]
        if sheet:
            try:
                if sheet.stat().st_size > SHEET_BYTES:
                    raise ValueError(f"{sheet} is larger than {SHEET_BYTES >> 20} MB.")
                table = Sheet.read(sheet.read_bytes(), name, column, id_column)
                most = book.assignment.points
                scale = out_of / most if out_of else _scale(table, most, rescale)
                filled = _fill(folders, table, rows, scale, replace, typed_ids)
            except ValueError as error:
                raise ValueError("\n".join([str(error), "No sheet was written.", *lines])) from None
            path = folders.root / "export" / name / sheet.name
            save(path, table.to_bytes())
            lines += [f"Wrote {path}", *filled]
    held = [f"  {row.record.student} ({row.status})" for row in rows if row.total is None]
    if held:
        lines.append(f"\nNo mark was exported for {len(held)}; grades/{name}.csv says why:")
        lines += held if len(held) <= 20 else [*held[:15], f"  and {len(held) - 15} more"]
    return "\n".join(lines)


def _scale(sheet: Sheet, most: float, rescale: bool) -> float:
    """What a mark is multiplied by to go in the sheet."""
    out_of = as_number(sheet.column.maximum)
    if out_of is None and rescale:
        raise ValueError(f"The column {sheet.column.title} states no maximum. Give --out-of.")
    if out_of is None or out_of == most:
        return 1
    if out_of == 0 or not rescale:
        way_out = ", or add --rescale" if out_of else ""
        raise ValueError(
            f"The column {sheet.column.title} is out of {out_of:g}, the problem set out of "
            f"{most:g}. Change the assignment to {most:g} points{way_out}."
        )
    return out_of / most


def _fill(
    folders: Folders,
    sheet: Sheet,
    rows: list[Standing],
    scale: float,
    replace: bool,
    typed_ids: bool,
) -> list[str]:
    """Enter each final mark that has one certain place, and say what was not entered and why."""
    places: list[tuple[Standing, StudentRow]] = []
    refused = []
    for row in rows:
        typed = row.record.student_id
        sender = Sender(typed, typed, typed) if typed_ids else identify(row.record.path)
        try:
            places += [(row, entry) for entry in sheet.find(sender)]
        except LookupError as why:
            refused.append(f"  {row.record.student}: {why}")
    if not places:
        problem = "None of the students is in that sheet."
        if sheet.column.system == "other" and not typed_ids:
            problem += " If it has the IDs that they typed in their notebooks, add --typed-ids."
        raise ValueError("\n".join([problem, *refused[:20]]))

    ledger = folders.ledger("entered.json", "scores")  # those that olslab has entered
    claims = Counter(entry for _, entry in places)
    entered = 0
    for row, entry in places:
        if row.total is None:
            continue
        mark = round(row.total * scale, 2)
        earlier = ledger["scores"].setdefault(f"{sheet.column.title} {entry.id}", [])
        obstacle = _obstacle(entry, sheet.score(entry), [mark, *earlier], replace)
        if claims[entry] > 1:
            obstacle = "another submission belongs to the same row"
        if obstacle:
            refused.append(f"  {row.record.student} ({number(mark)}, row {entry.id}): {obstacle}")
            continue
        # A score that was there already is not ours to change later, even if it equals the mark.
        if as_number(sheet.score(entry)) != mark and mark not in earlier:
            earlier.append(mark)
        sheet.fill(entry, number(mark))
        entered += 1
    save(folders.own_file("entered.json"), ledger)

    lines = [f"Entered {entered} marks in the column {sheet.column.title}."]
    absent = len(sheet.column.entries) - len(claims)
    if absent:
        lines.append(f"Rows with no submission, left as they were: {absent}.")
    if refused:
        lines += ["\nNot entered:", *refused]
    return lines


def _obstacle(entry: StudentRow, score: str, ours: list[float], replace: bool) -> str:
    """Why a row's score must stay as it is, or "" if it may be written."""
    if score.casefold() in ("ex", "excused"):
        return f"the student is excused, so {score} is kept"
    if entry.locked:
        return "the grade is locked or overridden in Moodle"
    if score and as_number(score) not in ours and not replace:
        return (
            f"the sheet's {score} is kept, since olslab did not enter it; --replace overwrites it"
        )
    return ""


def _write_feedback(book: Book, rows: list[Standing], with_key: bool) -> str:
    path = book.folders.root / "export" / book.folders.name / "feedback.zip"
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for row in rows:
            if not row.record.pending:
                name = PurePosixPath(row.record.path).with_suffix(".ipynb")
                page = _feedback(book, row, with_key)
                archive.writestr(str(name), json.dumps(page, indent=1))
    return f"Wrote {path}"


def _outcome(row: Standing, item: Item) -> list[str]:
    """A question's points, and the judge's verdict unless a person has overruled it."""
    points, mark = row.points[item.name], row.record.marks[item.name]
    if points is None:
        return ["**Not marked yet.**"]
    earned = f"{number(points)} of {number(item.points)}"
    by_hand = row.scores[item.name].manual
    if by_hand is not None:
        earned += ", marked by hand"
    is_overruled = by_hand == item.points and mark.status != "correct"
    if mark.status == "written" or is_overruled:
        return [f"**{earned}.**"]
    return [f"**{earned}.**", inert(mark.message)]


def _feedback(book: Book, row: Standing, with_key: bool) -> Json:
    folders, assignment, record = book.folders, book.assignment, row.record
    comments = {
        cell: f"**Marker's comment:** {text}"
        for cell, text in book.comments(record.student).items()
    }
    page: Json = {"cells": []}
    remarks = {}
    if row.status == "not-graded":
        outcome = f"Your file has not been marked: {inert(record.problem)}."
    else:
        page = json.loads(folders.result(record.student, ".ipynb").read_bytes())
        total = f"{number(row.total)} of {number(assignment.points)}"
        outcome = f"**{'Your mark is not final yet' if row.total is None else total}.** "
        outcome += "The mark for each question stands under your answer."
        for item in assignment.items:
            parts = [*_outcome(row, item), comments.pop(item.answer_cell, "")]
            remarks[item.name] = "\n\n".join(filter(None, parts))
    # The comments that are left belong to no question, like the one under the student's ID.
    heading = "\n\n".join([f"# Feedback on {folders.name}", outcome, *comments.values()])
    return for_student(page, assignment, heading, remarks, with_key)
