"""Partial credit on the shipped sets, beside the points that a fair marker would give."""

import tomllib
from functools import cache
from pathlib import Path

import pytest

from olslab.exercises import Judgement
from olslab.grading.answers import MODEL_ID
from olslab.grading.marking import Assignment, Marker, recognise
from olslab.grading.marking.evidence import Evidence
from olslab.grading.marking.notebook import NotebookCell
from olslab.grading.marking.running import Run
from tests.grading.helpers import FIXED_SET, shipped, with_answers

pytestmark = pytest.mark.usefixtures("quick")
SPLIT = "sum(x y) - 45 sum(x) - b1 sum(x^2) = 0"
SCRIPTS = tomllib.loads(Path(__file__).with_name("scripts.toml").read_text(encoding="utf-8"))


def mark_of(assignment, name, source, *below):
    """The mark for one answer, in a notebook that holds no other. Cells may stand below it."""
    marker = Marker(assignment, sandboxed=False, private=[], seconds=20)
    cells = with_answers(assignment, MODEL_ID, {name: source})
    kept = [c for c in cells if c.role == "setup" or c.name in ("student_id", f"{name}_answer")]
    after = [cell.name for cell in kept].index(f"{name}_answer") + 1
    kept[after:after] = [NotebookCell("code", text) for text in below]
    return marker.mark(recognise(assignment, kept)).marks[name]


@cache
def marked(set_name, name, title):
    script = SCRIPTS[set_name][name][title]
    source = script.get("code") or f"%%answer {name}\n{script['lines']}"
    return mark_of(shipped(set_name), name, source)


def test_the_points_agree_with_a_fair_markers():
    gaps = []
    for set_name, questions in SCRIPTS.items():
        for name, scripts in questions.items():
            for title, script in scripts.items():
                mark = marked(set_name, name, title)
                gaps.append((mark.points or 0) - script["fair"])
                print(name, title, script["fair"], mark.points, mark.doubts, sep=" | ")
                if script["fair"] == 0:
                    assert mark.points == 0, title
                if title.startswith("right"):
                    assert (mark.status, mark.points) == ("correct", mark.out_of), title
    assert len(gaps) == 40
    assert sum(abs(gap) <= 0.5 for gap in gaps) >= 37
    assert max(map(abs, gaps)) <= 1


def test_each_line_has_a_tick_or_a_cross_and_the_points_are_explained():
    mark = marked("ps1", "loss_steps", "a sign slip, carried through")
    assert mark.message.startswith("**✗ Not right.** Line 2")
    assert [mark.message.count(sign) for sign in ("; ✓", "; ✗", "; (✓)")] == [1, 1, 3]
    assert "of the way" in mark.message and f"rounded to {mark.points:g}." in mark.message
    assert 0 < mark.points < 3 and not mark.doubts


def test_a_true_answer_in_another_form_is_held_and_the_question_itself_is_not():
    lines = ["b1 = (Σ(x - x̄)(y - ȳ) + 108)/(Σ(x - x̄)² + 36)", "dL/db1 = 0"]
    held, copied = (
        mark_of(shipped("ps2"), "ridge_slope", f"%%answer ridge_slope\n{line}") for line in lines
    )
    assert any("not in the form asked for" in doubt for doubt in held.doubts)
    assert (copied.points, list(copied.doubts)) == (0, [])


def test_a_derivation_that_splits_the_sum_in_one_step_has_shown_enough():
    lines = [
        "dL/db1 = 0",
        "-2 sum(x (y - 45 - b1 x)) = 0",
        "sum(x y) - 45 sum(x) = b1 sum(x^2)",
        "b1 = (sum(x y) - 45 sum(x)) / sum(x^2)",
    ]
    verdict = shipped("ps1").key(MODEL_ID).questions["loss_steps"].judge(lines)
    assert (verdict.status, verdict.doubtful) == ("correct", False)


def test_a_classmates_derivation_earns_nothing_and_waits_for_a_person():
    mark = marked("ps1", "loss_steps", "a classmate's version")
    assert mark.points == 0 and "other numbers" in mark.doubts[0]
    assert "of the way" not in mark.message


@pytest.mark.parametrize(
    ("name", "lines", "doubt"),
    [
        ("loss_derivative", "-2 sum(x (y - b0 - b1 x))", "it uses b0"),
        ("weighted_intercept", "b0 = sum(w (y - b1 x)) / sum(w)", "it uses b1"),
        ("loss_steps", "sum(x (y - b0 - b1 x)) = 0\nb1 = sum(x (y - b0)) / sum(x^2)", "it uses b0"),
        ("loss_steps", f"{SPLIT}\nb1 = sum(x (y - 45)) / sum(x^2)\nb1 = 4.87", "then goes on"),
        ("weighted_intercept", "b0 = ybar - 36 xbar  # weighted means", "has a comment"),
    ],
)
def test_algebra_that_is_right_as_it_was_meant_waits_for_a_person(name, lines, doubt):
    assert doubt in mark_of(shipped("ps1"), name, f"%%answer {name}\n{lines}").doubts[0]


TOTAL = "%%answer total_steps\n{}10 Sxy + 10 n xbar ybar - 10 n xbar + 90 n ybar - 90 n"
EXPANDED = "sum(10 x y - 10 x + 90 y - 90)"
RIDGE = """def ridge_line(x, y):
    d = x - x.mean()
    b1 = (d @ (y - y.mean()) + 3 * k) / (d @ d + k)
    return {}
k = 36"""
LINE = "y.mean() - b1 * x.mean(), b1"
VARIANCE = "%%answer rival_variance\nsigma^2 Sxx / (45 + Sxx)^2"
BIAS = "%%answer rival_bias\n({} xbar (beta0 - 16) - 45 beta1) / (45 + sum(x^2))"


@pytest.mark.parametrize(
    ("set_name", "name", "cells", "doubt"),
    [
        ("ps2", "total_steps", [TOTAL.format(f"# {EXPANDED}\n")], "in comments"),
        ("ps2", "total_steps", [TOTAL.format(""), f"%%proofread\n{EXPANDED}"], "more work beside"),
        ("ps2", "total_steps", [TOTAL.format(""), f"# {EXPANDED}"], "more work beside"),
        ("ps2", "ridge_line", [RIDGE.format(f"np.round([{LINE}], 3)")], "nearly right"),
        ("ps2", "ridge_line", [RIDGE.format(f"{LINE}, d @ d")], "nearly right"),
        ("ps2", "ridge_line", [RIDGE.format(LINE), "for k in 1, 2: pass"], "function uses k"),
        ("ps2", "ridge_slope", ["%%answer ridge_slope\nb1 = (Sxy + 36x3)/(Sxx + 36)"], "times"),
        ("ps2", "ridge_units", ["%%answer ridge_units\nb -> 0 so c"], "right option's letter"),
        ("ps2", "false_line", ["%%answer false_line\nthe third step"], "counts steps"),
        ("ps3", "rival_variance", [VARIANCE, "%%answer rival_bias\nSxx = Σx²\n0"], "uses Sxx"),
        ("ps3", "rival_bias", [BIAS.format(20)], "right for n = 20"),
    ],
)
def test_work_that_may_be_right_waits_for_a_person(set_name, name, cells, doubt):
    assert doubt in "; ".join(mark_of(shipped(set_name), name, *cells).doubts)


@pytest.mark.parametrize(
    ("set_name", "name", "cells"),
    [
        ("ps2", "total_steps", [TOTAL.format("# the result\n")]),
        ("ps2", "ridge_line", [RIDGE.format("y.mean(), b1"), "b1 = d = 0"]),
        ("ps2", "ridge_units", ["%%answer ridge_units\nb, as the penalty fades"]),
        ("ps3", "rival_variance", [VARIANCE, "%%answer rival_bias\nbias = 0"]),
        ("ps3", "rival_bias", [BIAS.format(19)]),
    ],
)
def test_work_that_is_plainly_wrong_does_not_wait(set_name, name, cells):
    mark = mark_of(shipped(set_name), name, *cells)
    assert (mark.points, list(mark.doubts)) == (0, [])


@pytest.mark.parametrize(("number", "is_held"), [(108, False), (5, True)])
def test_a_wrong_answer_waits_if_the_one_that_it_builds_on_is_wrong(number, is_held):
    slope = f"%%answer ridge_slope\nb1 = (Sxy + {number})/(Sxx + 36)"
    leftover = "%%answer ridge_leftover\nSxy - Sxx (Sxy + 5)/(Sxx + 36)"
    assert bool(mark_of(shipped("ps2"), "ridge_leftover", leftover, slope).doubts) == is_held


def test_an_answer_may_begin_with_the_sum_that_is_asked_for():
    line = "sum(x_i (y_i - b0 - b1 x_i)) = 36 (Sxy - 3 Sxx) / (Sxx + 36)"
    assert shipped("ps2").key(MODEL_ID).questions["ridge_leftover"].judge(line).status == "correct"


def test_a_number_follows_from_the_students_own_wrong_answer():
    mark = marked("ps1", "spring_cost", "from a wrong slope")
    assert mark.points == 2 and "follows rightly from your answer to `spring_slope`" in mark.message


def test_a_number_that_follows_from_a_rounded_right_answer_is_right():
    source = (
        "def end(n): return olslab.fit(distance[:n], duration[:n]).prediction_interval(7.3)[1]\n"
        "promised_time = end(20) + 0.04\n"
        "promise_change = end(19) - promised_time - 0.04"
    )
    assert mark_of(shipped("ps3"), "promise_change", source).status == "correct"


def test_a_set_that_does_not_ask_for_partial_credit_gives_none():
    lines = "%%answer origin_steps\nsum(x y - b1 x^2) = 0\nsum(x y) - b1 sum(x^2) = 0"
    mark = mark_of(Assignment.read(FIXED_SET, FIXED_SET), "origin_steps", lines)
    assert (mark.points, mark.doubts) == (0, []) and "of the way" not in mark.message


@pytest.mark.parametrize(("status", "points"), [("correct", 2), ("wrong-form", 1)])
def test_a_doubt_is_held_with_the_points_that_it_would_earn(status, points):
    assignment = shipped("ps1")
    work = recognise(assignment, [NotebookCell("code", "k = 1")])
    evidence = Evidence(work, Run(), other_data=False, partial_credit=True)
    mark = evidence.answer(assignment.items[0], None, Judgement(status, doubtful=True, share=0.5))
    assert mark.points == points and mark.doubts and mark.status != "correct"
