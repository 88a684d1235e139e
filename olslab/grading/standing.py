"""When a mark is final. Nothing here reads or writes a file.

A mark below full is final only when the work was read, ran, and is wrong on every ordinary
reading of it. Anything else waits for a person.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from olslab.grading.marking import Item, Mark
from olslab.grading.records import ANSWER_CHANGED, Record, number

UNMARKED = "unmarked"
REVERSED = "the same answer was judged right before, with the same key"
_CERTAIN = ("wrong", "wrong-form", "blank")


@dataclass(frozen=True)
class Score:
    """One question's entry in the gradebook. Formgrader clears `flagged` when a person saves it."""

    auto: float | None
    manual: float | None = None
    extra: float = 0
    flagged: bool = False


@dataclass(frozen=True)
class Standing:
    """Where one student stands. A question's points are None while it waits for a person."""

    record: Record
    status: Literal["graded", "needs-review", "not-graded"]
    notes: list[str]
    points: dict[str, float | None]
    scores: dict[str, Score]
    auto_points: float | None = None

    @property
    def total(self) -> float | None:
        """The final mark, if there is one."""
        return sum(filter(None, self.points.values())) if self.status == "graded" else None


def standing(
    record: Record,
    scores: dict[str, Score],
    items: Sequence[Item],
    key: str,
    same_id: Sequence[str] = (),
) -> Standing:
    """Decide a student's points and status.

    `key` is the digest of today's key, and `same_id` names the others who gave this student's ID.
    """
    if record.problem or not scores or set(record.marks) != set(scores):
        problem = record.problem or "it is not in the gradebook; grade it again"
        return Standing(record, "not-graded", [f"{record.path}: {problem}"], {}, {})

    # Formgrader has no box for a whole notebook, so doubts about it flag its first question.
    doubts = notebook_doubts(record, shared_id=bool(same_id))
    waiting, notes = False, []
    if doubts:
        waiting = doubts != record.held or scores[items[0].name].flagged
        notes.append(doubts.replace("another submission", ", ".join(same_id[:3])))
    if record.other_files and "other files" not in doubts:
        notes.append(f"also handed in: {', '.join(record.other_files)}")
    if not _is_answered(record):
        notes.append("nothing is answered")
    if record.key != key:
        waiting = True
        notes.append("marked with an earlier key, so run `olslab grade` again")
    if record.pending:
        waiting = True
        notes.append("grading stopped before this student's latest file, so grade that file again")

    points: dict[str, float | None] = {}
    for item in items:
        score = scores[item.name]
        reason = question_doubt(record, item, score)
        if reason:
            waiting = True
            notes.append(f"{item.name}: {reason}")
        earned = score.auto if score.manual is None else score.manual
        points[item.name] = None if reason or earned is None else earned + score.extra
    auto = sum(scores[item.name].auto or 0 for item in items if not item.written)
    return Standing(record, "needs-review" if waiting else "graded", notes, points, scores, auto)


def question_doubt(record: Record, item: Item, score: Score) -> str:
    """Why one question waits for a person, or "" if its points are settled."""
    mark = record.marks[item.name]
    if score.manual is not None:
        if score.manual > item.points:
            return f"the hand mark of {score.manual:g} is above its {item.points:g} points"
        return record.stale.get(item.name, "") if score.flagged else ""
    if mark.status == "written":
        return UNMARKED
    if mark.status != "correct" and mark.doubts:
        return "; ".join(doubt.rstrip(".") for doubt in mark.doubts)
    if mark.status == "blank" and record.other_files:
        return "it is blank, but may be answered in another file"
    if mark.status != "correct" and item.name in record.pictures:
        return "it is not right as typed, but a picture came with it"
    if mark.status not in ("correct", *_CERTAIN):
        return mark.status
    return UNMARKED if score.auto is None else ""


def notebook_doubts(record: Record, shared_id: bool) -> str:
    """Why a whole notebook waits for a person, or "" if it does not."""
    doubts = [record.doubt] if record.doubt else []
    if not record.student_id and _is_answered(record):
        doubts.append("no student ID")
    if record.student_id and shared_id:
        doubts.append("same student ID as another submission")
    wrong = any(mark.status in ("wrong", "wrong-form") for mark in record.marks.values())
    if wrong and record.other_files:
        doubts.append(f"other files were handed in: {', '.join(record.other_files)}")
    return "; ".join(doubts)


def same_ids(records: dict[str, Record]) -> dict[str, list[str]]:
    """For each student, up to three others whose notebooks give the same student ID."""
    owners = defaultdict(list)
    for record in records.values():
        if record.student_id and not record.problem:
            owners[record.student_id].append(record.student)
    return {
        student: [other for other in owners[record.student_id][:4] if other != student]
        for student, record in records.items()
    }


def regraded(old: Record, new: Record, scores: dict[str, Score]) -> tuple[Record, list[str]]:
    """A new record with the doubts that the one before it raises, and what has changed."""
    new_file = new.checksum != old.checksum
    marks, stale, changes = dict(new.marks), {}, []
    if not new_file and old.key == new.key and old.marks.keys() == marks.keys():
        marks = {name: with_earlier_verdict(old.marks[name], marks[name]) for name in marks}
    for name in scores.keys() & old.marks.keys():
        was, now, score = old.marks[name], marks[name], scores[name]
        doubt, kept = "", ""
        if score.manual is not None:
            doubt = hand_mark_doubt(was, now, score.manual, new_file)
            new_pictures = old.pictures.get(name) != new.pictures.get(name)
            if new_pictures and (new_file or old.photos != new.photos):
                doubt = doubt or ANSWER_CHANGED
            kept = f" (the hand mark of {score.manual:g} is kept)"
            if doubt or (score.flagged and name in old.stale):
                stale[name] = doubt or old.stale[name]
        if was.points != now.points:
            change = " -> ".join(number(mark.points) or "no mark" for mark in (was, now))
            changes.append(f"{new.student}, {name}: {change}{kept}")
        elif doubt:
            changes.append(f"{new.student}, {name}: {doubt}{kept}")
    new = replace(new, marks=marks, stale=stale, held=old.held)
    if new_file:
        new = replace(new.doubting(_replacement_doubt(old, new)), held=None)
    if not scores:  # the gradebook has no flag yet that a person could have cleared
        new = replace(new, held="")
    return new, changes


def _replacement_doubt(old: Record, new: Record) -> str:
    """Why a new file may not be meant to replace the one before it."""
    if _is_answered(old) and not _is_answered(new):
        return "this blank notebook replaced one with answers"
    if old.student_id and new.student_id not in ("", old.student_id):
        return f"it replaced a notebook with another student ID, {old.student_id}"
    blank = [name for name, mark in new.marks.items() if mark.status == "blank"]
    if lost := [name for name in blank if name in old.marks and old.marks[name].status != "blank"]:
        return f"it replaced a notebook that also answered {', '.join(lost)}"
    return ""


def hand_mark_doubt(was: Mark, now: Mark, manual: float, new_file: bool) -> str:
    """Why a hand mark needs a second look after a regrading, or "" if it still holds."""
    if new_file and (was.digest, was.status) != (now.digest, now.status):
        return ANSWER_CHANGED
    if was.out_of not in (None, now.out_of):
        return f"it was marked by hand out of {was.out_of:g}, and is now out of {now.out_of:g}"
    if now.status == "correct" and was.status != "correct" and manual != now.points:
        return "it was marked by hand, and is now judged right"
    return ""


def with_earlier_verdict(was: Mark, now: Mark) -> Mark:
    """The mark for a file and a key that have not changed. A reversal is a doubt."""
    if now.status != "correct" and (was.status == "correct" or REVERSED in was.doubts):
        return replace(now, doubts=[*now.doubts, REVERSED])
    return now


def _is_answered(record: Record) -> bool:
    return any(mark.status != "blank" for mark in record.marks.values())
