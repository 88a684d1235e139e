"""The tutor: the move at each line, work that must be shown, hints, and partial credit."""

from dataclasses import replace

import pytest

import olslab
from olslab.exercises import Equation, Expression, Form, Steps, bank, session
from tests.exercises.routes import routes

WORKING = [
    ("sum((x_i - xbar)^2)", "the definition"),
    ("sum(x_i^2 - 2 xbar x_i + xbar^2)", "open the square"),
    ("sum(x_i^2) - sum(2 xbar x_i) + sum(xbar^2)", "split the sum"),
    ("sum(x_i^2) - 2 xbar sum(x_i) + n xbar^2", "x̄ is a constant"),
    ("sum(x_i^2) - 2 n xbar^2 + n xbar^2", "a total is n times the mean"),
    ("sum(x_i^2) - n xbar^2", "collect like terms"),
]
LINES = [line for line, _ in WORKING]
SHORT_CUT = {"start": "Sxx", "form": Form(sums="uncentred"), "hints": ["A fixed hint."]}
SLOPE = Steps(
    "slope",
    "",
    start="-2 sum(x_i (y_i - b1 x_i)) = 0",
    answer=["b1 = sum(x_i y_i)/sum(x_i^2)"],
    form=Form(solved_for="b1"),
    hints=["A fixed hint."],
)
SLOPE_LINES = [
    "sum(x_i (y_i - b1 x_i)) = 0",
    "sum(x_i y_i - b1 x_i^2) = 0",
    "sum(x_i y_i) - b1 sum(x_i^2) = 0",
    "b1 sum(x_i^2) = sum(x_i y_i)",
    "b1 = sum(x_i y_i)/sum(x_i^2)",
]
MATRICES = Steps(
    "matrices",
    "",
    start="X^T (y - X b) = 0",
    working=[("X^T y - X^T X b = 0", "multiply out"), ("X^T X b = X^T y", "move terms across")],
    form=Form(expanded=True),
    hints=["A fixed hint."],
)


@pytest.fixture
def ask(monkeypatch):
    """Put a question in the lessons' bank, in a kernel that has seen no answer."""

    def asked(question):
        monkeypatch.setattr(session, "record", session.Progress())
        monkeypatch.setattr(bank, "find", lambda name: question)
        return question.id

    return asked


@pytest.mark.parametrize(("question", "lines", "is_honest"), routes(), ids=str)
def test_honest_routes_pass_and_padding_earns_nothing(question, lines, is_honest):
    judgement = question.judge(lines)
    if is_honest:
        assert (judgement.status, judgement.share, judgement.doubtful) == ("correct", 1, False)
    else:
        assert (judgement.status, judgement.share) == ("wrong-form", 0)


def test_the_move_stands_beside_each_line():
    assert SLOPE.judge(SLOPE_LINES).marks == (
        "✓ divide by −2",
        "✓ multiply out",
        "✓ split the sum; take constants outside",
        "✓ move terms across",
        "✓ divide by Σ(xᵢ²)",
    )


def test_a_long_step_is_asked_to_be_shown_and_held():
    judgement = Steps("s", "", working=WORKING, **SHORT_CUT).judge([LINES[0], LINES[-1]])
    assert "show how you get from line 1 to line 2" in judgement.message
    assert (judgement.status, judgement.doubtful) == ("wrong-form", True)
    assert 0 < judgement.share < 0.2


def test_a_bare_answer_is_refused_without_doubt():
    judgement = SLOPE.judge(SLOPE_LINES[-1:])
    assert (judgement.status, judgement.doubtful, judgement.share) == ("wrong-form", False, 0)


def test_a_checkpoint_advises_but_refuses_no_honest_route():
    checkpoints = [("the bracket multiplied out inside one sum", Form(sums="one", expanded=True))]
    question = Steps(
        "s", "", start=SLOPE.start, answer=SLOPE.answer, form=SLOPE.form, checkpoints=checkpoints
    )
    assert question.judge([SLOPE_LINES[0], *SLOPE_LINES[2:]]).status == "correct"
    assert "a line with the bracket multiplied out" in question.judge(SLOPE_LINES[-1:]).message


def test_a_derivation_that_meets_its_checkpoints_passes_however_long_its_steps():
    checkpoints = [("a separate sum for each term", Form(sums="split"))]
    question = replace(SLOPE, checkpoints=checkpoints)
    assert question.judge(SLOPE_LINES[-2:]).status == "correct"
    assert SLOPE.judge(SLOPE_LINES[-2:]).doubtful
    padded = question.judge(["b1 sum(x^2) + sum(y) = sum(x y) + sum(y)", SLOPE_LINES[-1]])
    assert (padded.status, padded.doubtful) == ("wrong-form", True)


def test_a_proved_step_without_a_route_is_accepted_with_doubt():
    judgement = MATRICES.judge(["X^T X b - X^T y = 0", "X^T X b = X^T y"])
    assert (judgement.status, judgement.doubtful) == ("correct", True)
    assert MATRICES.judge(MATRICES.answer[-1:]).status == "wrong-form"


def test_the_steps_of_the_model_answer_always_pass():
    judgement = MATRICES.judge(MATRICES.answer)
    assert judgement.marks == ("✓ multiply out", "✓ move terms across")
    assert not judgement.doubtful
    terse = Steps("s", "", answer=[LINES[0], LINES[-1]], **SHORT_CUT)
    assert terse.judge(terse.answer).status == "correct"


def test_the_share_grows_with_each_true_line():
    shares = [SLOPE.judge(SLOPE_LINES[:count]).share for count in range(2, 6)]
    assert shares == sorted(set(shares))
    assert 0 < shares[0] < shares[-2] < shares[-1] == 1
    assert SLOPE.judge([SLOPE.start]).share == 0


def test_steps_that_follow_from_one_slip_still_count():
    slip = [SLOPE_LINES[0], "sum(x_i y_i + b1 x_i^2) = 0"]
    carried = ["sum(x_i y_i) + b1 sum(x_i^2) = 0", "b1 = -sum(x_i y_i)/sum(x_i^2)"]
    judgement = SLOPE.judge(slip + carried)
    assert judgement.status == "wrong"
    assert SLOPE.judge(slip).share + 0.3 < judgement.share < 0.9
    assert [mark.split()[0] for mark in judgement.marks] == ["✓", "✗", "(✓)", "(✓)"]
    assert "follow rightly from the slip" in judgement.text()


def test_a_slip_of_the_pen_costs_only_its_own_step():
    lines = [*SLOPE_LINES]
    lines[1] = "sum(x_i y_i - b1 x_i) = 0"
    judgement = SLOPE.judge(lines)
    assert [mark[0] for mark in judgement.marks] == list("✓✗✓✓✓")
    assert 0.5 < judgement.share < 0.9


@pytest.mark.parametrize(
    "lines",
    [
        ["b1 = 2", "b1 + 1 = 3", "b1 = 2"],
        ["sum(3 (x_i + b1)) = 0", "sum(3 x_i + 3 b1) = 0", "3 sum(x_i) + 3 n b1 = 0"],
    ],
)
def test_true_steps_from_an_unrelated_line_earn_nothing(lines):
    assert SLOPE.judge(lines).share == 0


def test_hints_go_on_from_the_last_true_line(ask):
    name = ask(SLOPE)
    assert "A fixed hint." in olslab.hint(name).text()
    olslab.check(name, [SLOPE_LINES[0], "sum(x_i y_i) = b1"])
    first, second = olslab.hint(name).text(), olslab.hint(name).text()
    assert "multiply out" in first
    assert SLOPE_LINES[1] not in first
    assert SLOPE_LINES[1] in second
    olslab.check(name, SLOPE_LINES[:4])
    assert "The next move: divide by Σ(xᵢ²)" in olslab.hint(name).text()


def test_after_a_leap_the_hint_starts_before_it(ask):
    name = ask(SLOPE)
    olslab.check(name, SLOPE_LINES[-1:])
    assert "Go on from the start" in olslab.hint(name).text()


@pytest.mark.parametrize(
    ("question", "answer", "move"),
    [
        (Expression("e", "", answer=LINES[-1], **SHORT_CUT), LINES[1], "split the sum"),
        (Expression("e", "", answer=LINES[-1], **SHORT_CUT), "sum(x_i^2)", "write out Sxx"),
        (
            Equation("e", "", start=SLOPE.start, answer=SLOPE_LINES[-1], form=SLOPE.form),
            SLOPE_LINES[2],
            "move terms across",
        ),
    ],
)
def test_one_line_questions_are_hinted_too(ask, question, answer, move):
    name = ask(question)
    olslab.check(name, answer)
    assert f"The next move: {move}" in olslab.hint(name).text()


def test_from_a_line_of_the_working_the_hint_is_its_next_line(ask):
    name = ask(Steps("s", "", working=WORKING, **SHORT_CUT))
    olslab.check(name, LINES[:3])
    assert "The next move: x̄ is a constant" in olslab.hint(name).text()


@pytest.mark.parametrize(
    ("added", "move"),
    [("", "complete the square"), (" + (Sxy/Sxx)^2 - (Sxy/Sxx)^2", "write as a square")],
)
def test_a_hint_does_not_undo_the_work(ask, added, move):
    start, end = "Syy - 2 b1 Sxy + b1^2 Sxx", "Syy - Sxy^2/Sxx + Sxx (b1 - beta1hat)^2"
    name = ask(Steps("square", "", start=start, answer=[end], form=Form(needs="beta1hat")))
    olslab.check(name, f"Syy + Sxx (b1^2 - 2 b1 Sxy/Sxx{added})")
    assert f"The next move: {move}" in olslab.hint(name).text()


def test_the_fixed_hints_serve_where_there_is_no_route(ask):
    name = ask(MATRICES)
    olslab.check(name, "X^T (X b - y) = 0")
    assert "A fixed hint." in olslab.hint(name).text()


def test_a_solution_is_derived_where_none_is_declared():
    assert "multiply out" in SLOPE.worked(rich=False)


GAPS = Steps("gaps", "Fill the gaps.", working=WORKING, missing=[2, 4, 5], **SHORT_CUT)


def test_missing_lines_are_not_shown():
    shown = GAPS.text()
    assert [line in shown for line in LINES] == [True, False, True, False, False, True]
    assert "open the square" in shown


@pytest.mark.parametrize(
    ("lines", "status", "share"),
    [
        ([LINES[1], LINES[3], LINES[4]], "correct", 1),
        (LINES, "correct", 1),
        (
            ["sum(xbar^2 + x_i x_i - 2 x_i xbar)", "sum(x^2) - 2 xbar sum(x) + xbar^2 sum(1)"],
            "correct",
            1,
        ),
        ([LINES[1]], "wrong-form", 0.5),
        ([LINES[0], LINES[2], LINES[5]], "wrong-form", 0),
        ([f"{LINES[0]} + 1 - 1", f"{LINES[5]} + n - n"], "wrong-form", 0),
        (["sum(x_i^2 + xbar^2)", LINES[3], LINES[4]], "wrong", 0.5),
    ],
)
def test_missing_lines_are_judged_gap_by_gap(lines, status, share):
    judgement = GAPS.judge(lines)
    assert (judgement.status, judgement.share) == (status, share)


@pytest.mark.parametrize("line", ["1", "Sxx/Sxx", "2 - 1"])
def test_a_line_that_is_shown_fills_no_gap(line):
    lines = ["sum((x - xbar) x)/Sxx", "(sum(x^2) - xbar sum(x))/Sxx", "(sum(x^2) - n xbar^2)/Sxx"]
    working = [(each, "") for each in [*lines, "1"]]
    judgement = Steps("k", "", start="sum(k x)", working=working, missing=[1, 2]).judge(line)
    assert (judgement.status, judgement.share) == ("wrong-form", 0)


def test_a_sum_may_be_split_with_its_signs_inside():
    working = [("sum(7) - sum(c x)", "split the sum"), ("sum(7) - c sum(x)", "take c outside")]
    question = Steps("split", "", start="sum(7 - c x)", working=working, missing=[1])
    assert question.judge("sum(7) + sum(-c x)").status == "correct"
    assert question.judge(question.answer).marks == ("✓ split the sum", "✓ take c outside")


def test_the_last_line_may_be_the_missing_one():
    question = Steps(
        "last",
        "",
        working=WORKING[:-2] + WORKING[-1:],
        missing=[5],
        start="Sxx",
        form=Form(sums="one"),
    )
    assert question.judge(LINES[-1]).status == "correct"
    assert question.judge(LINES[3]).status == "wrong-form"


def test_the_account_counts_adjoining_lines_as_one_gap_and_is_silent_on_nothing():
    assert (
        GAPS.judge(LINES[1]).account == "The missing lines make 2 gaps, and the true lines fill 1."
    )
    assert GAPS.judge(LINES[0]).account == SLOPE.judge("b1 = 2").account == ""


def test_a_last_gap_in_the_wrong_form_is_told_so():
    lines = ["Σy - Σb0 - Σb1 x = 0", "n ȳ - n b0 - n b1 x̄ = 0"]
    assert "in terms of sums" in bank.find("first-normal-equation").judge(lines).message


def test_a_hint_does_not_repeat_a_line_that_the_question_shows(ask):
    name = ask(bank.find("first-normal-equation"))
    olslab.check(name, "Σy - Σb0 - Σb1 x")
    assert "The next move: split the sum" in olslab.hint(name).text()


def test_the_authors_own_lines_earn_a_share():
    question = bank.find("slope-on-average")
    shares = [question.judge(question.answer[:count]).share for count in (1, 2)]
    assert 0 < shares[0] < shares[1] < 0.5


def test_a_step_over_a_false_line_is_not_marked_as_too_long():
    marks = SLOPE.judge([SLOPE_LINES[0], "b1 = 2", SLOPE_LINES[-1]]).marks
    assert marks[1:] == ("✗ does not follow", "✓ true, by several moves at once")
