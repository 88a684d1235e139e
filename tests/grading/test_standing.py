"""When a mark is final: the rule's table of cases."""

from dataclasses import replace

import pytest

from olslab.grading.marking import Item, Mark
from olslab.grading.records import Record
from olslab.grading.standing import Score, hand_mark_doubt, regraded, standing, with_earlier_verdict

ITEMS = [Item("first", 2, False, 0, 1, "a"), Item("q", 4, False, 2, 3, "b")]
RIGHT, WRONG, BLANK = Mark("correct", 4, ""), Mark("wrong", 0, ""), Mark("blank", 0, "")
ESSAY = Mark("written", None, "")
PDF, TWO_FILES = {"other_files": ["a.pdf"]}, {"doubt": "two files"}


def stand(mark, score=None, first_flagged=False, same_id=(), **facts):
    marks = {"first": Mark("correct", 2, ""), "q": mark}
    record = replace(Record("jo", "jo", "jo.ipynb", key="k", student_id="s", marks=marks), **facts)
    scores = {"first": Score(2, flagged=first_flagged), "q": score or Score(mark.points)}
    return standing(record, scores, ITEMS, "k", same_id)


@pytest.mark.parametrize(
    ("mark", "facts", "total"),
    [
        (RIGHT, {}, 6),
        (WRONG, {}, 2),
        (RIGHT, {"pictures": {"q": "digest"}}, 6),
        (BLANK, {}, 2),
        (with_earlier_verdict(WRONG, WRONG), {}, 2),
        (Mark("wrong-form", 0, ""), {}, 2),
        (replace(RIGHT, doubts=["set twice"]), PDF, 6),
        (ESSAY, {"score": Score(None, 3.5)}, 5.5),
        (ESSAY, {"score": Score(None, 4, extra=1)}, 7),
        (Mark("failed", 0, "", ["it failed"]), {"score": Score(0, 0)}, 2),
        (ESSAY, {"score": Score(None, 3), "stale": {"q": "changed"}}, 5),
        (RIGHT, TWO_FILES | {"held": "two files"}, 6),
    ],
)
def test_final(mark, facts, total):
    row = stand(mark, **facts)
    assert (row.status, row.total) == ("graded", total)


@pytest.mark.parametrize(
    ("mark", "facts", "reason"),
    [
        (ESSAY, {}, "q: unmarked"),
        (Mark("undecided", None, ""), {}, "q: undecided"),
        (Mark("undecided", 4, "", ["a step may be too long"]), {}, "q: a step may be too long"),
        (WRONG, {"pictures": {"q": "digest"}}, "a picture came with it"),
        (Mark("unreadable", 0, ""), {}, "q: unreadable"),
        (Mark("failed", 0, ""), {}, "q: failed"),
        (Mark("missing", None, ""), {}, "q: missing"),
        (Mark("some new verdict", 0, ""), {}, "q: some new verdict"),
        (replace(WRONG, doubts=["set twice"]), {}, "q: set twice"),
        (Mark("wrong-form", 0, "", ["not sure"]), {}, "q: not sure"),
        (replace(BLANK, doubts=["text elsewhere"]), {}, "q: text elsewhere"),
        (with_earlier_verdict(RIGHT, WRONG), {}, "judged right before"),
        (with_earlier_verdict(with_earlier_verdict(RIGHT, WRONG), WRONG), {}, "right before"),
        (BLANK, PDF, "another file"),
        (WRONG, PDF, "a.pdf"),
        (ESSAY, {"score": Score(None, 4.5)}, "above its 4 points"),
        (ESSAY, {"score": Score(None, 3, flagged=True), "stale": {"q": "changed"}}, "q: changed"),
        (RIGHT, TWO_FILES, "two files"),
        (RIGHT, TWO_FILES | {"held": "two files", "first_flagged": True}, "two files"),
        (RIGHT, TWO_FILES | {"held": "another doubt"}, "two files"),
        (RIGHT, {"student_id": ""}, "no student ID"),
        (RIGHT, {"same_id": ["al"]}, "same student ID as al"),
        (RIGHT, {"key": "old"}, "earlier key"),
        (RIGHT, {"pending": True}, "grading stopped"),
    ],
)
def test_waits_for_a_person(mark, facts, reason):
    row = stand(mark, **facts)
    assert (row.status, row.total) == ("needs-review", None)
    assert reason in "; ".join(row.notes)


@pytest.mark.parametrize("facts", [{"problem": "damaged"}, {"marks": {}}])
def test_not_graded(facts):
    row = stand(RIGHT, **facts)
    assert (row.status, row.total, row.auto_points) == ("not-graded", None, None)


@pytest.mark.parametrize(
    ("was", "now", "new_file", "doubted"),
    [
        (ESSAY, ESSAY, True, False),
        (ESSAY, replace(ESSAY, digest="other"), True, True),
        (ESSAY, replace(ESSAY, digest="other"), False, False),
        (WRONG, RIGHT, False, True),
        (RIGHT, RIGHT, True, False),
        (replace(ESSAY, out_of=4), replace(ESSAY, out_of=3), False, True),
        (ESSAY, replace(ESSAY, out_of=4), False, False),
    ],
)
def test_when_a_hand_mark_needs_a_second_look(was, now, new_file, doubted):
    assert bool(hand_mark_doubt(was, now, 1, new_file)) == doubted


@pytest.mark.parametrize(
    ("before", "after", "doubt"),
    [
        (RIGHT, BLANK, "it replaced a notebook that also answered q"),
        (RIGHT, WRONG, ""),
        (BLANK, BLANK, ""),
    ],
)
def test_a_later_file_does_not_wipe_an_answer_unseen(before, after, doubt):
    old, new = (
        Record("jo", "jo", "jo.ipynb", checksum=file, marks={"first": RIGHT, "q": mark})
        for file, mark in [("old", before), ("new", after)]
    )
    assert regraded(old, new, {})[0].doubt == doubt
