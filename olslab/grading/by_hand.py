"""Marking by question: hand out what needs a person as spreadsheets, and enter what comes back."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from olslab.grading import intake, report
from olslab.grading.course import Folders, digest, save
from olslab.grading.gradebook import Book, open_graded
from olslab.grading.lms import as_number
from olslab.grading.marking import Item, NotebookCell
from olslab.grading.records import Record, number
from olslab.grading.sheet_file import FilledRow, plainer, read_sheet, write_page, write_sheet
from olslab.grading.standing import UNMARKED, Score, question_doubt

SHEET_FORMAT = "v1"  # starts each row's key
_LEDGER = ("sheets.json", "entered", "codes")  # what each sheet has entered, and the comment codes
_SHOWN = 1500  # characters of an answer that fit in a row of a spreadsheet
_CODE = re.compile(r"(?<![\w/&])#([^\W\d_](?:[\w-]*\w)?)")


@dataclass(frozen=True)
class Answer:
    """One student's answer to one question, as the course has it now.

    `hold` is a doubt about the whole notebook, which points for its first question settle.
    """

    id: str
    record: Record
    item: Item
    score: Score
    comment: str
    hold: str

    @property
    def state(self) -> str:
        """Changes with anything that a marker's points were given for."""
        record, mark = self.record, self.record.marks[self.item.name]
        held = (self.hold, record.checksum) if self.hold else None
        pictures = record.pictures.get(self.item.name)
        return digest(mark.digest, mark.status, mark.points, self.item.points, pictures, held)

    @property
    def key(self) -> str:
        """Says whose row it is, and what the answer, its points and its comment were."""
        marked = [digest(number(self.score.manual)), digest(self.comment)]
        return "-".join([SHEET_FORMAT, self.id, self.state, *marked])

    @property
    def reason(self) -> str:
        """Why it needs a person, or "" if it does not."""
        reasons = [question_doubt(self.record, self.item, self.score)]
        if self.hold and self.score.flagged:
            reasons.append(f"the whole notebook is held ({self.hold}); points here let it go")
        return "; ".join(filter(None, reasons))


def _answers(book: Book) -> Iterator[Answer]:
    items, code = book.assignment.items, book.folders.class_code()
    for row in book.standings():
        if row.status == "not-graded":
            continue
        record, comments = row.record, book.comments(row.record.student)
        for item in items:
            comment = comments.get(item.answer_cell, "").strip()
            hold = (record.held or "") if item == items[0] else ""
            name = digest(code, record.student, item.name)
            yield Answer(name, record, item, row.scores[item.name], comment, hold)


def hand_out(
    root: Path, name: str, markers: str = "", question: str | None = None, every: bool = False
) -> str:
    """Write a new folder under `marking/` for each of the `markers`, named with commas between."""
    people = re.findall(r"[\w-]+", markers) or [""]
    with open_graded(root, name) as book:
        folders, assignment = book.folders, book.assignment
        answers = [a for a in _answers(book) if every or a.reason]
        items = [item for item in assignment.items if question in (None, item.name)]
        if not items:
            names = ", ".join(item.name for item in assignment.items)
            raise ValueError(f"{name} has no question {question}. It has: {names}.")
        groups = []
        for item in items:
            groups += _alike(folders, [a for a in answers if a.item == item])
        # Each marker gets a run of rows, so that a question is shared among as few as can be.
        shares: dict[str, list[tuple[int, Answer]]] = defaultdict(list)
        total, done = sum(map(len, groups)), 0
        for count, group in enumerate(groups, start=1):
            person = people[int((done + len(group) / 2) * len(people) / total)]
            shares[person] += [(count, answer) for answer in group]
            done += len(group)
        lines = [_write(folders, person, share) for person, share in shares.items()]
    if lines:
        lines.append(f"When the points are in, run `olslab enter {name} SHEET`.")
    else:
        lines.append("No answer is waiting for a person.")
    unread = sum(bool(record.problem) for record in book.records.values())
    if unread:
        lines.append(f"Not graded, so on no sheet: {unread}. grades/{name}.csv says why.")
    return "\n".join(lines)


def _work(folders: Folders, answer: Answer) -> tuple[list[NotebookCell], list[NotebookCell]]:
    """The student's cells that belong to an answer, and their other cells."""
    work, item = intake.recall(folders, answer.record).work, answer.item
    cells, near = [p.cell for p in work.own], work.shown_with(item)
    own = [cell for cell in cells if cell in near or cell.sets(item.name)]
    return own, [cell for cell in cells if cell not in own]


def _alike(folders: Folders, answers: list[Answer]) -> list[list[Answer]]:
    """Groups of equal answers to one question, ordered by their slip and then by their wording."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics.pairwise import cosine_distances

    same = defaultdict(list)
    for answer in answers:
        mark = answer.record.marks[answer.item.name]
        own, other = _work(folders, answer)
        text = " ".join(" ".join(cell.prose for cell in own or other).split())
        pictures = [name for cell in own or other for name in cell.picture_digests]
        same[mark.slip or "", answer.reason, f"{text} {pictures} {mark.model}"].append(answer)
    kinds = list(same)
    if len(kinds) > 2:
        words = TfidfVectorizer(token_pattern=r"\w+|\S").fit_transform(text for *_, text in kinds)
        distances = squareform(cosine_distances(words), checks=False)
        kinds = [kinds[at] for at in leaves_list(linkage(distances, "average"))]
    return [same[kind] for kind in sorted(kinds, key=lambda kind: kind[:2])]


def _write(folders: Folders, person: str, share: list[tuple[int, Answer]]) -> str:
    """Write one marker's folder. An earlier one may hold marks, so it is never written over."""
    stem = f"{folders.name}-{person}".rstrip("-")
    paths = (folders.root / "marking" / f"{stem}-{count}" for count in itertools.count(1))
    folder = next(path for path in paths if not path.exists())
    rows, questions = [], {}
    for group, answer in share:
        item, student = answer.item, answer.record.student
        own, other = _work(folders, answer)
        link = f"work/{answer.id}.html"
        sections = {f"{student}: {item.name}": own, "The rest of this student's work": other}
        write_page(folder / link, sections, folder / "work" / "pictures")
        mark = answer.record.marks[item.name]
        model = mark.model
        if not model and mark.status != "correct":  # an essay, or a record of format 1
            model = folders.assignment.source[item.answer_cell].text
        rows.append(
            {
                "question": item.name,
                "student": student,
                "group": str(group),
                "answer": _excerpt(own),
                "points": "",
                "out of": number(item.points),
                "comment": answer.comment,
                "why": _why(answer),
                "rubric or key": plainer(model),
                "work": "open",
                "link": link,
                "row key": answer.key,
            }
        )
        above = folders.assignment.cells[: item.answered_at]
        prompts = [cell.text for cell in above if cell.kind == "markdown"]
        questions[item.name] = "\n".join([item.name, *prompts[-1:]])
    path = folder / f"{folder.name}.xlsx"
    write_sheet(path, rows, folders.ledger(*_LEDGER)["codes"], list(questions.values()))
    return f"Wrote {path} (rows: {len(rows)}; {', '.join(questions)})"


def _excerpt(cells: list[NotebookCell]) -> str:
    """As much of an answer as fits in a row, under a note of what is left out."""
    text = "\n\n".join(dict.fromkeys(cell.prose for cell in cells))
    shown = "\n".join(text[:_SHOWN].split("\n")[:20])
    if shown != text:
        shown = f"[Only the start fits here. Open the link under work.]\n{shown}"
    if pictures := sum(len(cell.pictures) for cell in cells):
        shown = f"[Pictures: {pictures}. Open the link under work.]\n{shown}"
    return shown


def _why(answer: Answer) -> str:
    """Why an answer is on the sheet, and the points that it has so far."""
    mark = answer.record.marks[answer.item.name]
    why = ["an essay" if answer.reason == UNMARKED else answer.reason]
    if not answer.item.written:
        verdict = plainer(mark.message)
        why.append(f"Automatic points: {number(mark.points) or 'none'}. {verdict:.600}")
    if answer.score.manual is not None:
        why.append(f"Marked by hand: {number(answer.score.manual)}.")
    return "\n".join(filter(None, why))


@dataclass(frozen=True)
class HandMark:
    """A row that has been understood. `new` has the points or the comment that the marker gave."""

    line: FilledRow
    new: dict[str, str]
    before: dict[str, str]  # their digests when the sheet was written


def enter(root: Path, name: str, sheets: list[Path], replace: bool = False) -> str:
    """Enter the points and comments of filled-in sheets. A `ValueError` lists refused rows."""
    lines = [line for path in sheets for line in read_sheet(path)]
    with open_graded(root, name) as book:
        folders = book.folders
        answers = {answer.id: answer for answer in _answers(book)}
        ledger = folders.ledger(*_LEDGER)
        entries = defaultdict(list)
        refused, changed, entered = [], [], 0
        for line in lines:
            ledger["codes"] |= line.codes
            try:
                answer, entry = _understand(line, answers)
                entries[answer.id].append(entry)
            except ValueError as why:
                refused.append(f"  {_place(line)}: {why}")
        for answer_id, own in entries.items():
            answer, ours = answers[answer_id], ledger["entered"].setdefault(answer_id, {})
            now = {"points": number(answer.score.manual), "comment": answer.comment}
            conflict = _conflict(own, now, ours, replace)
            if conflict:
                refused += [f"  {_place(entry.line)}: {conflict}" for entry in own]
                continue
            new = {part: value for entry in own for part, value in entry.new.items()}
            for entry, part in itertools.product(own, new):
                if part in entry.new and new[part] != now[part]:
                    ours[part] = [str(entry.line.path.resolve()), new[part]]
                    if now[part]:
                        changed.append(f"  {_place(entry.line)}: {now[part]} -> {new[part]}")
            if now | new != now or ("points" in new and answer.score.flagged):
                book.mark_by_hand(answer.record.student, answer.item, new)
                entered += 1
        save(folders.own_file("sheets.json"), ledger)
        waiting = sum(bool(answer.reason) for answer in _answers(book))
        said = [f"Rows entered: {entered}. Answers that still wait for a person: {waiting}."]
        said.append(report.write_table(folders, book.standings()))
    if changed:
        said += ["\nChanged:", *changed]
    if refused:
        raise ValueError("\n".join([*said, "\nRefused, and still in the sheet:", *refused]))
    return "\n".join(said)


def _place(line: FilledRow) -> str:
    return f"{line.path}, row {line.number} ({line.student})"


def _understand(line: FilledRow, answers: dict[str, Answer]) -> tuple[Answer, HandMark]:
    """Find a row's answer and read what was typed. A `ValueError` says what is wrong with it."""
    parts = line.key.casefold().split("-")
    if len(parts) != 5 or parts[0] != SHEET_FORMAT:
        raise ValueError(f"its row key is missing, damaged, or not of format {SHEET_FORMAT}")
    _, answer_id, state, old_points, old_comment = parts
    if answer_id not in answers:
        raise ValueError("it is of another set or course, or the student is no longer graded")
    answer, new = answers[answer_id], {}
    if line.student.lstrip("0") != answer.record.student.lstrip("0"):
        raise ValueError(
            f"its row key is {answer.record.student}'s; were only some columns sorted?"
        )
    if line.points:
        points, most = as_number(re.sub(r"^(?=[.,])", "0", line.points)), answer.item.points
        if points is None or points > most:
            raise ValueError(f"{line.points!r} is not a number from 0 to {most:g}")
        new["points"] = number(points)
    if line.comment and digest(line.comment) != old_comment:
        if unknown := [c for c in _CODE.findall(line.comment) if c.casefold() not in line.codes]:
            raise ValueError(f"the Comments tab has no code {unknown[0]}")
        expanded = _CODE.sub(lambda code: line.codes[code[1].casefold()], line.comment)
        new["comment"] = line.codes.get(line.comment.casefold(), expanded)
    if new and state != answer.state:
        raise ValueError("it was handed in again, or judged anew, since the sheet was written")
    return answer, HandMark(line, new, {"points": old_points, "comment": old_comment})


def _conflict(entries: list[HandMark], now: dict[str, str], ours: dict, replace: bool) -> str:
    """Why the rows for one answer would undo someone's work, or "" if they would not."""
    for part, current in now.items():
        given = [entry for entry in entries if part in entry.new]
        if len({entry.new[part] for entry in given}) > 1:
            listed = " and ".join(f"{e.new[part]!r} in {e.line.path.name}" for e in given)
            return f"the rows for this answer disagree on the {part}: {listed}"
        source, value = ours.get(part, ("", None))
        for entry in given:
            is_correction = (source, value) == (str(entry.line.path.resolve()), current)
            is_unchanged = digest(current) == entry.before[part]
            if not (replace or is_correction or is_unchanged or entry.new[part] == current):
                return (
                    f"{source if value == current else 'formgrader'} has since set the {part} to "
                    f"{current!r}, and this row says {entry.new[part]!r}; --replace overrules it"
                )
    return ""
