"""The judge on answers beyond the bank's own: each kind's edges, and what the student reads."""

from fractions import Fraction

import numpy as np
import pytest
import sympy

import olslab
from olslab.exercises import (
    Blank,
    Choice,
    Equation,
    Expression,
    FindError,
    Form,
    Function,
    Number,
    Steps,
    Written,
    session,
)
from olslab.exercises.kinds import calls
from olslab.symbolic import SSE, b0, b1, i, total, x, y

SIZE, INDEX = sympy.symbols("n k")
OWN_X, OWN_Y = sympy.IndexedBase("x"), sympy.IndexedBase("y")


@pytest.fixture(autouse=True)
def fresh_kernel(monkeypatch):
    monkeypatch.setattr(session, "record", session.Progress())


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (total((y[i] - b0 - b1 * x[i]) ** 2).diff(b1), "correct"),
        (
            2 * sympy.Sum(OWN_X[INDEX] * (b0 + b1 * OWN_X[INDEX] - OWN_Y[INDEX]), (INDEX, 1, SIZE)),
            "correct",
        ),
        ("∂SSE/∂b₁ = −2Σxᵢ(yᵢ − b₀ − b₁xᵢ)", "correct"),
        ("-2 Σ x_i (y_i - β̂₀ - β̂₁ x_i)", "correct"),
        ("-2 sum(x_i (y_i - yhat_i))", "correct"),
        ("-2 sum(x_j e_j)", "correct"),
        ("2 sum(x_i e_i)", "wrong"),
        ("dL/db1 = -2 sum(x_i (y_i - b0 - b1 x_i))", "correct"),
        ("-4 * 0.5 sum(x_j y_j - b0 x_j - b1 x_j^2)", "correct"),
        (sympy.Derivative(SSE(b0, b1), b1), "wrong-form"),
        ("diff(sum((y - b0 - b1 x)^2), b1)", "wrong-form"),
        ("sum((y_i - b0 - b1 x_i)^2)", "wrong-form"),
        ("-2 sum(x_i (y_i - b0 - b1 x_i)) = 0", "wrong-form"),
        ("-2 sum(x_i (y_i - b0 + b1 x_i))", "wrong"),
        ("b1 = -2 sum(x_i (y_i - b0 - b1 x_i))", "wrong-form"),
        ("-2 sum(dx (y - b0 - b1 x))", "unreadable"),
        (0, "wrong"),
        ("-2 sum(x_i (y_i - b0 - m x_i))", "unreadable"),
        (sympy.Symbol("slope"), "unreadable"),
        (True, "unreadable"),
        (len, "unreadable"),
        ("[b0, b1]", "unreadable"),
        ("-2 sum(x_i (y_i - b0 - b1 x_i)) + E(eps_1^4) - sigma^4", "undecided"),
    ],
)
def test_answers_to_one_expression(answer, status):
    assert olslab.check("d-sse-b1", answer).status == status


def test_a_wrong_answer_gets_the_smallest_data_set_and_both_values():
    judgement = olslab.check("d-sse-b0", "-2 sum(y_i - b0)")
    witness = judgement.witness
    assert witness.n == 2
    assert f"yours is {witness.right} but the right value is {witness.left}" in judgement.text()
    assert "right when x̄ = 0" in judgement.message
    assert r"Read as: $\displaystyle -2 \sum_{i=1}^{n} (y_{i} - b_0)$" in judgement.markdown()


def test_typed_text_is_never_run(tmp_path):
    target = tmp_path / "made"
    assert olslab.check("d-sse-b0", f"open({str(target)!r}, 'w')").status == "unreadable"
    assert not target.exists()


def test_a_students_text_stays_inside_its_code_block():
    page = olslab.check("d-sse-b0", "b0 ``` [b](x) $x$ *b* !").markdown()
    assert "[b]" not in page.split("````")[0]
    assert page.endswith("````")


def test_a_list_is_a_column():
    assert olslab.check("x-transpose-y", ["sum(y_i)", total(x[i] * y[i])]).status == "correct"


def test_equations():
    slope = Equation(
        "slope",
        "",
        start="sum(x (y - b0 - b1 x)) = 0",
        given=["b0 = ybar - b1 xbar"],
        answer="b1 = Sxy/Sxx",
        form=Form(solved_for="b1", without="b0"),
    )
    expected = {
        "Sxy/Sxx = b1": "correct",
        "β̂₁ = Σ(x − x̄)y / Sxx": "correct",
        "Sxy/Sxx": "correct",
        "b1 = r sy/sx": "correct",
        "b1 Sxx = Sxy": "wrong-form",
        "b1 = (ybar - b0)/xbar": "wrong",
        "b1 = b1": "wrong",
    }
    assert {answer: slope.judge(answer).status for answer in expected} == expected
    assert "says too little" in slope.judge("xbar b1 = xbar Sxy/Sxx").message


def test_two_equations_at_once():
    both = Equation("both", "", answer=["b0 = ybar - b1 xbar", "b1 Sxx = Sxy"])
    assert both.judge("sum(y - b0 - b1 x) = 0 and sum(x (y - b0 - b1 x)) = 0").status == "correct"
    assert both.judge("b1 = Sxy/Sxx, b0 = ybar - b1 xbar").status == "correct"
    assert both.judge("b1 Sxx = Sxy").status == "wrong"


STEPS = Steps(
    "centred",
    "",
    start="sum(x_i - xbar)",
    answer=["sum(x_i) - n xbar", "0"],
    form=Form(using=()),
    checkpoints=[("the sum split", Form(sums="split"))],
)


@pytest.mark.parametrize(
    ("answer", "status", "says"),
    [
        ("Σ(x − x̄) = Σx − nx̄ = nx̄ − nx̄ = 0", "correct", "proved"),
        ("= sum(x) - n xbar\n\n= 0", "correct", "proved"),
        (["sum(x) - n xbar", ..., 0], "correct", "proved"),
        (["sum(x) - sum(xbar)", "sum(x) - xbar", "0"], "wrong", "Line 2 is the first"),
        (["0"], "wrong-form", "show a line with the sum split"),
        (["sum(x_i - xbar)", "0", "0"], "wrong-form", "a step is missing"),
        (["sum(x) - n xbar"], "wrong-form", "not the end"),
        (["sum(x) - n xbar", "n xbra"], "unreadable", "Line 2. At character 3"),
        (["0"] * 26, "unreadable", "25 lines"),
    ],
)
def test_derivations(answer, status, says):
    judgement = STEPS.judge(answer)
    assert judgement.status == status
    assert says in judgement.message


@pytest.mark.parametrize(
    "question",
    [
        Expression("bad", "", start="sum(b0)", answer="b0"),
        FindError("bad", "", lines=["sum(b0)", "n b0", "b0"], answer=2),
        Choice("bad", "", options=[("yes", "")], answer="b"),
    ],
)
def test_a_broken_key_is_the_authors_error(question):
    with pytest.raises(ValueError, match="bad: "):
        question.judge(...)


@pytest.mark.parametrize(
    ("status", "answers"),
    [
        (
            "correct",
            [
                0.9,
                "0.89",
                "94/105",
                Fraction(9, 10),
                np.array([0.9]),
                np.float32(0.9),
                sympy.sqrt(0.81),
                "9e-1",
                "0,9",
            ],
        ),
        ("wrong", [0.88, -0.9, 0, "1e-300"]),
        (
            "unreadable",
            [
                "1,900",
                "0.9 km",
                "90%",
                "b1",
                "1/0",
                float("nan"),
                10**400,
                True,
                [1, 2],
                np.ones(2),
            ],
        ),
    ],
)
def test_numbers(status, answers):
    question = Number("slope", "", answer=0.9, tolerance=0.01)
    assert [question.judge(answer).status for answer in answers] == [status] * len(answers)


def test_a_unit_is_named_as_the_trouble():
    assert "no unit" in Number("k", "", answer=4.52, tolerance=0.01).judge("4.52 mm/N").message


def mean_of_y(x, y):
    return y.mean()


MEAN = Function("mean", "", answer=mean_of_y)


def test_a_function_may_change_its_arguments():
    def sorts_and_clears(x, y):
        result = sum(sorted(y)) / len(y)
        y[:] = 0
        return result

    assert MEAN.judge(sorts_and_clears).status == "correct"


def test_a_function_that_is_right_only_on_easy_data():
    judgement = MEAN.judge(lambda x, y: y.mean() if x.mean() else 0)
    assert judgement.status == "wrong"
    assert "gives 0 but should give" in judgement.message


def test_a_function_gets_its_own_error():
    def typo(x, y):
        return y.maen()

    text = MEAN.judge(typo).text()
    assert "return y.maen()\nAttributeError" in text
    assert "olslab" not in text


def test_unfinished_functions():
    def stub(x, y): ...

    def forgetful(x, y):
        y.mean()

    assert {MEAN.judge(f).status for f in (stub, lambda x, y: ..., lambda x, y: ... / 2)} == {
        "blank"
    }
    assert "return statement" in MEAN.judge(forgetful).quote
    assert "not the numbers" in MEAN.judge(lambda x, y: "3").quote
    assert MEAN.judge(3.5).status == "unreadable"


def test_an_endless_loop_is_given_up(monkeypatch):
    def endless(x, y):
        while True:
            pass

    monkeypatch.setattr(calls, "SECONDS", 0.1)
    assert "still running" in MEAN.judge(endless).quote


def test_choices_and_words():
    choice = Choice("c", "", options=[("no", "Because."), ("yes", "Quite.")], answer="b")
    assert [choice.judge(a).status for a in ("B", "(b)", "a", "c", 2)] == [
        "correct",
        "correct",
        "wrong",
        "unreadable",
        "unreadable",
    ]
    assert Written("w", "", answer="Model.").judge("Mine.").status == "undecided"
    with pytest.raises(Blank):
        Written.read(" ")


def test_hints_come_one_at_a_time():
    first, second = olslab.hint("d-sse-b0"), olslab.hint("d-sse-b0")
    assert "Hint 1 of 3" in first.text()
    assert "Hint 2" not in first.text()
    assert "Hint 2 of 3" in second.text()


def test_an_unknown_name_suggests_the_nearest():
    with pytest.raises(ValueError, match='Did you mean "d-sse-b1"'):
        olslab.check("dsse_b1", "0")


def test_whoever_finds_the_error_reads_why_it_is_one():
    question = FindError("n", "", lines=["Σb0", "b0"], answer=2, solution="It is added n times.")
    assert question.judge(2).message.endswith("It is added n times.")
    assert "n times" not in question.judge(1).message
