"""The record of what is solved, and the tally that reads it."""

from dataclasses import replace

import pytest

import olslab
from olslab.exercises import Written, bank, session

NAMES = [question.id for question in bank.lesson(2) if not isinstance(question, Written)]


@pytest.fixture(autouse=True)
def restart(monkeypatch):
    monkeypatch.setattr(session, "record", session.Progress())


def test_after_a_restart_the_tally_says_what_it_has_not_counted():
    olslab.check("downhill", "4/3")
    tally = olslab.progress(2).text()
    assert f"1 of {len(NAMES)} exercises solved since Python was last started." in tally
    assert "Run All Cells" in tally
    assert tally.count("not run since the start") == len(NAMES) - 1


def test_once_every_exercise_has_run_the_tally_is_plain():
    for name in NAMES:
        olslab.check(name, ...)
    olslab.check(NAMES[0], "5")
    heading, _, *rows = olslab.progress(2).text().splitlines()
    assert heading == f"Lesson 2: 0 of {len(NAMES)} exercises solved."
    assert rows == [f"○ `{NAMES[0]}`, tried", *(f"○ `{name}`" for name in NAMES[1:])]


@pytest.mark.parametrize("later", [5, ..., "(("])
def test_a_solved_exercise_stays_solved_and_its_latest_answer_is_kept(later):
    olslab.check("downhill", "4/3")
    judgement = olslab.check("downhill", later)
    assert judgement.status != "correct"
    assert "✓ `downhill`" in olslab.progress(2).text()
    assert session.record.latest["downhill"] == session.Attempt(later, judgement)


def test_an_example_is_not_in_the_tally(monkeypatch):
    first, *others = bank.lesson(2)
    monkeypatch.setattr(bank, "lesson", lambda number: [replace(first, example=True), *others])
    olslab.check(first, first.answer)
    assert f"0 of {len(NAMES) - 1} exercises solved" in olslab.progress(2).text()
