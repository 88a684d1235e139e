"""Words that take an answer back, or go on to another, earn neither a tick nor a cross."""

import pytest

from olslab.exercises import Choice, Equation, FindError, Form, Number

SOLVED = "b0 = Σw(y - 3x)/Σw"
WEIGHTED = Equation("w", "", answer=SOLVED, given=["w_i > 0"], form=Form(solved_for="b0"))
CHANGE = Number("change", "What is the change?", answer=-2.8, tolerance=0.01, unit="min")
PICK = Choice("pick", "", options=[("up", ""), ("level", ""), ("down", "")], answer="c")
SPOT = FindError("spot", "", lines=["Σ(x + 1)", "Σx + Σ1", "Σx + 1", "1 + Σx"], answer=3)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (WEIGHTED, f"{SOLVED}, which must be 0 by the normal equations"),
        (WEIGHTED, f"{SOLVED}, which means b0 = ȳ - 3x̄"),
        (WEIGHTED, f"{SOLVED}\nSince the weights cancel, b0 = ȳ - 3x̄"),
        (WEIGHTED, f"{SOLVED}, which is zero because residuals add up to nothing"),
        (WEIGHTED, f"{SOLVED}\nwhich cancels to zero"),
        (WEIGHTED, f"{SOLVED}, and then the weights cancel leaving the ordinary mean"),
        (WEIGHTED, f"{SOLVED} since w > 0, so b0 = ȳ - 3x̄"),
        (WEIGHTED, f"{SOLVED}\nCancelling the w leaves Σ(y - 3x)"),
        (WEIGHTED, f"b0 = Σw(y + 3x)/Σw, sorry, sign slip, {SOLVED}"),
        (WEIGHTED, f"{SOLVED}\nSo the intercept of the line is Σw(y + 3x)/Σw"),
        (WEIGHTED, f"{SOLVED}\nSo the best value is 0"),
        (WEIGHTED, f"{SOLVED}\nIn other words ȳ - 3x̄"),
        (WEIGHTED, f"{SOLVED}\nThis can be written as ȳ - 3x̄"),
        (WEIGHTED, f"{SOLVED}\nwhich is also ȳ - 3x̄"),
        (WEIGHTED, f"{SOLVED}\nSo it equals 3 xbar"),
        (CHANGE, "-2.8 for the mean, and for the promise it is -3.4"),
        (CHANGE, "35.5 - 38.3 = -2.8\nAdding the intercept gives 18.2"),
        (CHANGE, "35.5 from the new line - 38.3 from the old = -2.8"),
        (CHANGE, "decrease = 38.3 - 35.5 = 2.8 min"),
        (PICK, "c. Actually no, so the answer is a"),
        (PICK, "(c) is wrong because nothing falls"),
        (PICK, "(b) cannot be, so (c) is right"),
        (PICK, "(a) no, (b) no, (c) yes"),
        (PICK, "b. Edit: I meant c, as it falls"),
        (SPOT, "I first thought 2, but that follows. It's 3."),
        (SPOT, "3, no wait, line 2"),
        (SPOT, "Line 3 is true"),
        (SPOT, "Line 2: correct. Line 3: the n is lost."),
        (SPOT, "From line 2, the next line loses n"),
    ],
    ids=lambda value: getattr(value, "id", value),
)
def test_the_student_is_asked(question, answer):
    judgement = question.judge(answer)
    assert judgement.status == "unreadable" or judgement.doubtful


@pytest.mark.parametrize(
    ("question", "answer", "status"),
    [
        (WEIGHTED, f"b0 Σw = Σw(y - 3x), which means {SOLVED}", "correct"),
        (WEIGHTED, f"{SOLVED} since Σw > 0, so b0 is a weighted mean", "correct"),
        (CHANGE, "35.51 - 38.31 = -2.8, which gives -2.80 as the change", "correct"),
        (CHANGE, "38.3 - 35.5 = 2.8", "wrong"),
        (PICK, "c, because it falls and is no longer level", "correct"),
        (PICK, "c, since the correction for the mean grows", "correct"),
        (SPOT, "Line 3: the right side should have n", "correct"),
    ],
    ids=lambda value: getattr(value, "id", value),
)
def test_words_that_leave_no_doubt(question, answer, status):
    assert question.judge(answer).status == status
