"""What students write around their algebra: the question again, checks and margin notes."""

import pytest

from olslab.exercises import Equation, Expression, Form, Steps, bank

START = "-2 sum(x (y - 25 - b1 x)) = 0"
SPLIT = "sum(x y) - 25 sum(x) - b1 sum(x^2) = 0"
SOLVED = "b1 = (sum(x y) - 25 sum(x))/sum(x^2)"
SLOPE = Steps(
    "slope",
    "",
    start=START,
    answer=[SPLIT, SOLVED],
    form=Form(solved_for="b1"),
    checkpoints=[("b₁ outside the sums", Form(outside="b1", needs="b1"))],
)
WEIGHTED = Equation("weighted", "", answer="b0 = Σw(y - 3x)/Σw", given=["w_i > 0"])
SPREAD = Expression("spread", "", answer="sigma^2/Σx²")
BIAS = Expression("bias", "Find the bias.", answer="beta0 Σx/Σx²")
TOTAL = Steps(
    "total",
    "",
    start="Σ(x + 5)(y - 1)",
    answer=["Σ(xy - x + 5y - 5)", "Σxy - Σx + 5Σy - 5n", "Sxy + n x̄ ȳ - n x̄ + 5n ȳ - 5n"],
    form=Form(sums="none"),
)
SQUARE = bank.find("square-a-bracket")

# Each answer is right as it stands, and wrong once the first text after it becomes the second.
ANSWERS = {
    "the loss first": (
        SLOPE,
        f"L = sum((y - 25 - b1 x)^2)\ndL/db1 = -2 sum(x (y - 25 - b1 x))\n{SPLIT}\n{SOLVED}",
        ("25 - b1 x)^2", "26 - b1 x)^2"),
    ),
    "a prime for the derivative": (
        SLOPE,
        f"L'(b1) = -2 sum(x (y - 25 - b1 x))\nL'(b1) = 0\n{SPLIT}\n{SOLVED}",
        ("-2 sum(x (y", "-2 sum((y"),
    ),
    "the known intercept by name": (
        SLOPE,
        f"b0 = 25\nsum(x (y - b0 - b1 x)) = 0\nΣxy - b0 Σx - b1 Σx² = 0\n{SOLVED}",
        ("b0 = 25", "b0 = 26"),
    ),
    "a second derivative afterwards": (
        SLOPE,
        f"{START}\n{SPLIT}\n{SOLVED}\nd^2L/db1^2 = 2 sum(x^2) > 0 so it is a minimum",
        ("(sum(x y) - 25", "(sum(x y) + 25"),
    ),
    "notes in the margin": (
        SLOPE,
        f"{START}   | :(-2)\n{SPLIT}   | + b1 sum(x^2)\n{SOLVED}",
        ("- b1 sum(x^2)", "+ b1 sum(x^2)"),
    ),
    "an equation in brackets as a reason": (
        SLOPE,
        f"{START}\n{SPLIT} (sum(25 x) = 25 sum(x), x x = x^2)\n{SOLVED}",
        ("- b1 sum(x^2)", "+ b1 sum(x^2)"),
    ),
    "a bracket kept whole": (
        SLOPE,
        f"{START}\nsum(x (y - 25)) = b1 sum(x^2)\nb1 = sum(x (y - 25))/sum(x^2)",
        ("= b1 sum(x^2)", "= b1 sum(x)"),
    ),
    "a special case": (WEIGHTED, "b0 = Σw(y - 3x)/Σw\nIf w_i = 1 then b0 = ȳ - 3x̄", ("/Σw", "/n")),
    "a check": (WEIGHTED, "b0 = Σw(y - 3x)/Σw\nCheck: if all w_i = 1, b0 = ȳ - 3x̄", ("/Σw", "/n")),
    "an = sign in words": (
        SPREAD,
        "σ² Σx²/(Σx²)²\nThis simplifies to σ²/Σx², which is σ²/(Sxx + n x̄²)",
        ("Sxx + n x̄²", "Sxx"),
    ),
    "a new equation in words": (
        WEIGHTED,
        "b0 = Σw(y - 3x)/Σw which simplifies to b0 = Σwy/Σw - 3Σwx/Σw",
        ("3Σwx/Σw", "3x̄"),
    ),
    "a sentence afterwards": (SPREAD, "σ²/Σx². No theorem forbids that.", ("/Σx²", "/Σx")),
    "a comparison": (SPREAD, "sigma^2/Σx² < sigma^2/Sxx", ("/Σx²", "/Σx")),
    "another quantity first": (
        BIAS,
        "E(beta1tilde) = beta1 + beta0 Σx/Σx²\nBias = beta0 Σx/Σx²",
        ("Bias = beta0", "Bias = beta1"),
    ),
    "a line too long for the page": (
        TOTAL,
        "Σ(xy - x + 5y - 5)\n= Σxy - Σx + 5Σy - 5n\n= Sxy + n x̄ ȳ\n    - n x̄ + 5n ȳ - 5n",
        ("- n x̄ +", "- x̄ +"),
    ),
    "the same in LaTeX": (
        TOTAL,
        r"&= \sum (xy - x + 5y - 5) \\ &= \sum xy - \sum x + 5 \sum y - 5n \\"
        "\n"
        r"&= S_{xy} + n\bar x\bar y \\"
        "\n"
        r"&\quad - n\bar x + 5n\bar y - 5n",
        (r"- n\bar x +", r"- \bar x +"),
    ),
    "one term worked out alone": (
        SQUARE,
        "(x_i - 3)^2 = x_i^2 - 6x_i + 9\nsum(x_i^2) - 6 sum(x_i) + 9n",
        ("+ 9n", "+ 9"),
    ),
    "the same, for each i": (
        SQUARE,
        "For each i, (x_i - 3)^2 = x_i^2 - 6x_i + 9\nsum(x_i^2) - 6 sum(x_i) + 9n",
        ("6x_i + 9", "6x_i - 9"),
    ),
    "the top worked out alone, over two lines": (
        bank.find("slope-of-residuals"),
        "Top: Σ(x - x̄)(y - b0 - b1 x) = Σ(x - x̄)y - b0 Σ(x - x̄) - b1 Σ(x - x̄)x\n"
        "= Sxy - 0 - b1 Sxx\n(Sxy - b1 Sxx)/Sxx = Sxy/Sxx - b1 = β̂₁ - b1",
        ("- 0 - b1", "- b0 - b1"),
    ),
    "top and bottom, each in several steps": (
        bank.find("slope-in-disguise"),
        "nΣxy - Σx Σy = nΣxy - n² x̄ ȳ = n Sxy\nnΣx² - (Σx)² = nΣx² - n² x̄² = n Sxx\nSxy/Sxx",
        ("nΣx² - n² x̄²", "nΣx² - n x̄²"),
    ),
    "the estimate worked out before its mean": (
        bank.find("omitted-variable-bias"),
        "β̂₁ = Σkᵢ(β₀ + β₁xᵢ + β₂zᵢ + εᵢ)\n= β₀Σkᵢ + β₁Σkᵢxᵢ + β₂Σkᵢzᵢ + Σkᵢεᵢ\n"
        "= β₁ + β₂Σkᵢzᵢ + Σkᵢεᵢ\nE[β̂₁] = β₁ + β₂Σkᵢzᵢ",
        ("β₂Σkᵢzᵢ + Σkᵢεᵢ\nE", "β₂Σkᵢzᵢ\nE"),
    ),
    "side facts that are 0, as the result is": (
        bank.find("residuals-times-fitted"),
        "From before, Σe = 0 and Σxe = 0.\nΣŷe = Σ(b0 + b1 x)e\n= b0 Σe + b1 Σxe\n= 0",
        ("Σxe = 0", "Σye = 0"),
    ),
    "a derivative that ends in = 0 on a later line": (
        SLOPE,
        f"dL/db1 = -2 Σx(y - 25 - b1 x)\n= -2 Σxy + 50 Σx + 2 b1 Σx²\n= 0\n{SPLIT}\n{SOLVED}",
        ("+ 50 Σx", "+ 25 Σx"),
    ),
    "a derivative over two lines, set to 0 afterwards": (
        SLOPE,
        f"dL/db1 = -2 Σx(y - 25 - b1 x)\n= -2 Σxy + 50 Σx + 2 b1 Σx²\n{SPLIT}\n{SOLVED}",
        ("+ 50 Σx", "+ 25 Σx"),
    ),
    "= for so": (SLOPE, f"{START}\n= {SPLIT}\n= {SOLVED}", ("- b1 sum(x^2)", "+ b1 sum(x^2)")),
    "other reasons in brackets": (
        SLOPE,
        f"{START} (L is smooth)\n{SPLIT} [Σ25x = 25Σx]\n{SOLVED} (Σx² > 0)",
        ("- b1 sum(x^2)", "+ b1 sum(x^2)"),
    ),
    "a capital for the shifted data": (
        SLOPE,
        f"Y_i = y_i - 25\nΣx(Y - b1 x) = 0\nsum(x_i Y_i) = b1 sum(x_i^2)\n{SOLVED}",
        ("y_i - 25", "y_i + 25"),
    ),
    "the course's names for other sums": (
        SLOPE,
        "Sxx = Σx², Sxy = Σxy\nSxy - 25 Σx - b1 Sxx = 0\nb1 = (Sxy - 25 Σx)/Sxx",
        ("Sxx = Σx²", "Sxx = (Σx)²"),
    ),
    "weighted means": (WEIGHTED, "b0 = ȳ - 3x̄, where x̄ = Σwx/Σw and ȳ = Σwy/Σw", ("x/Σw", "x/n")),
    "a name with a number": (
        bank.find("mean-of-the-ones"),
        "Let n_1 = Σx\nΣxy - b0 Σx - b1 Σx² = 0\nΣxy - b0 n_1 - b1 n_1 = 0\nb0 + b1 = Σxy/n_1",
        ("n_1 = Σx", "n_1 = Σy"),
    ),
    "a test with its condition first": (
        WEIGHTED,
        "b0 = Σw(y - 3x)/Σw\nwith w_i = 1: b0 = ȳ - 3x̄",
        ("/Σw", "/n"),
    ),
    "a test with its condition last": (
        WEIGHTED,
        "b0 = Σw(y - 3x)/Σw\nb0 = ȳ - 3x̄ when w_i = 1",
        ("/Σw", "/n"),
    ),
    "a bound on a line of its own": (
        bank.find("rival-variance"),
        "σ²Σ(k² + 2kd + d²)\n= σ²(Σk² + 2Σkd + Σd²)\n= σ²(1/Sxx + Σd²)\n≥ σ²/Sxx",
        ("1/Sxx + Σd²", "1/Sxx - Σd²"),
    ),
    "side facts about a name of one's own": (
        bank.find("slope-of-residuals"),
        "let d_i = x_i - xbar\nΣd = 0, Σdy = Sxy, Σdx = Sxx\n(Σdy - b0 Σd - b1 Σdx)/Sxx\n"
        "= (Sxy - 0 - b1 Sxx)/Sxx\n= Sxy/Sxx - b1 = beta1hat - b1",
        ("Σd = 0", "Σd = n"),
    ),
    "names with accents": (
        bank.find("open-the-square"),
        r"Write \tilde x_i = x_i - \bar x and \tilde y_i = y_i - \bar y."
        "\n"
        r"\sum \tilde y_i^2 + b_1^2 \sum \tilde x_i^2 - 2 b_1 \sum \tilde x_i \tilde y_i"
        "\n= Syy + b1^2 Sxx - 2 b1 Sxy",
        (r"x_i - \bar x", r"x_i + \bar x"),
    ),
    "a letter for the question's number": (
        WEIGHTED,
        "b0 = Σw(y - λx)/Σw where λ = 3",
        ("λ = 3", "λ = 2"),
    ),
    "a result after its reason": (
        SLOPE,
        f"{SPLIT}\nSince Σx² > 0, {SOLVED}",
        ("b1 = (sum(x y) -", "b1 = (sum(x y) +"),
    ),
    "the start again, before the result": (
        bank.find("slope-on-average"),
        "E[Σky] = Σk E[y] = β₀Σk + β₁Σkx\nΣk = 0\n∴ E[β̂₁] = β₁",
        ("E[β̂₁] = β₁", "E[β̂₁] = β₀"),
    ),
    "the other coefficient afterwards": (
        Equation("ridge", "", answer="b1 = Sxy/(Sxx + 3)"),
        "b1 = Sxy/(Sxx + 3)\nb0 = ȳ - b1 x̄",
        ("ȳ - b1", "ȳ + b1"),
    ),
    "a sentence that starts with a list of names": (
        SQUARE,
        "Σ(x² - 6x + 9)\nn, xbar and beta1hat are all constants\n= Σx² - 6Σx + 9n",
        ("+ 9n", "+ 9"),
    ),
}


@pytest.mark.parametrize("case", ANSWERS)
def test_the_answer_is_found_and_a_slip_in_it_is_not_hidden(case):
    question, answer, (right, wrong) = ANSWERS[case]
    judgement = question.judge(answer)
    assert (judgement.status, judgement.doubtful) == ("correct", False)
    assert question.judge(answer.replace(right, wrong, 1)).status != "correct"


def test_a_remark_that_is_passed_over_is_named():
    question, answer, _ = ANSWERS["a check"]
    assert any("taken as a remark" in note for note in question.judge(answer).notes)


def test_a_result_that_is_then_changed_is_not_taken_for_the_answer():
    assert BIAS.judge("Bias = beta0 Σx/Σx²\nBias = beta0").status != "correct"


def test_a_name_that_the_question_uses_cannot_be_given_another_meaning():
    question = Expression("spread", "", answer="sigma^2/Sxx")
    assert question.judge("Sxx = Σx²\nsigma^2/Sxx").status != "correct"
    assert SPREAD.judge("Sxx = Σx²\nsigma^2/Sxx").status == "correct"


@pytest.mark.parametrize(
    "sequel",
    [
        "b0 = ȳ - 3x̄",
        "w_i = 1\nb0 = ȳ - 3x̄",
        "b0 = Σ(y - 3x) for i = 1, …, n",
        "w_i > 0 so we can cancel\nb0 = Σ(y - 3x)",
        "Σw > 0\nb0 = Σ(y - 3x)",
        "since Σw ≠ 0, b0 = Σ(y - 3x)",
        "if w_i ≠ 0, b0 = Σ(y - 3x)",
        "checking this shows a slip, so b0 = Σ(y - 3x)",
        "If Σw = n then b0 = Σ(y - 3x)",
        "If w_i = 1, b0 = ȳ - 3x̄\nAnswer: b0 = ȳ - 3x̄",
        "so b0 = Σ(y - 3x) > 0",
        "Compare the plain line: b0 = ȳ - 3x̄",
    ],
)
def test_a_condition_or_a_check_hides_no_new_result(sequel):
    judgement = WEIGHTED.judge(f"b0 = Σw(y - 3x)/Σw\n{sequel}")
    assert judgement.status == "unreadable" or (
        judgement.doubtful and judgement.status != "correct"
    )


@pytest.mark.parametrize("sign", ["≠", "<=", ">"])
def test_a_bound_on_the_answer_is_not_the_answer(sign):
    assert SPREAD.judge(f"sigma^2/Σx² {sign} Var(b1)").status == "unreadable"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (WEIGHTED, "b0 = Σw(y - 3x)/Σw   | w cancels, b0 = ȳ - 3x̄"),
        (BIAS, "Bias = 0\nE(beta1tilde) = beta0 Σx/Σx²"),
        (BIAS, "E(beta1tilde) = beta1\nSpread = beta0 Σx/Σx²"),
    ],
)
def test_a_wrong_result_is_not_taken_for_a_note_or_for_working(question, answer):
    assert question.judge(answer).status != "correct"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (SPREAD, "Var(beta1tilde) = σ²/Σx²\nVar(beta1hat) = σ²/Sxx"),
        (BIAS, "Bias = beta0 Σx/Σx²\nE(beta1tilde) = beta1 + beta0 Σx/Σx²"),
        (TOTAL, "Σ(xy - x + 5y - 5)\nΣxy - Σx + 5Σy - 5n\nSxy + n x̄ ȳ\n-n x̄ + 5n ȳ - 5n"),
    ],
)
def test_a_right_result_in_an_unclear_place_is_asked_about(question, answer):
    judgement = question.judge(answer)
    assert judgement.status == "unreadable" or judgement.doubtful


def test_a_sign_that_is_lost_before_the_derivative_is_set_to_zero_is_pointed_out():
    judgement = SLOPE.judge(["dL/db1 = 2 sum(x (y - 25 - b1 x))", SPLIT, SOLVED])
    assert judgement.doubtful and "check its sign" in judgement.text()


@pytest.mark.parametrize(
    "lines",
    [
        [START, SOLVED, "b1 = Σx(y - 25)/Σx²", "b1 = (Σxy - 25 n x̄)/Σx²"],
        ["b1 = Σx(y - 25)/Σx²", SOLVED],
    ],
)
def test_the_result_written_in_several_ways_is_no_derivation(lines):
    judgement = SLOPE.judge(lines)
    assert (judgement.status, judgement.share) == ("wrong-form", 0)


def test_the_result_with_its_divisor_multiplied_across_is_left_to_a_marker():
    assert SLOPE.judge(["b1 Σx² = Σxy - 25 Σx", SOLVED]).doubtful


def test_a_slip_is_followed_through_a_division_by_what_may_be_zero():
    lines = [START, "Σxy - 25 Σx - b1 (Σx)² = 0", "b1 = (Σxy - 25 Σx)/(Σx)²"]
    assert [mark.split()[0] for mark in SLOPE.judge(lines).marks] == ["✓", "✗", "(✓)"]


def test_a_form_can_ask_for_a_name_outside_the_sums():
    question = Expression("out", "", answer="c Σx²", form=Form(outside="c"))
    assert question.judge("c Σx²").status == "correct"
    assert "Take c outside the sums" in question.judge("Σ(c x²)").message


@pytest.mark.parametrize(
    ("ending", "is_right"),
    [
        (r"\hat\sigma^2_{ML} = SSE/n" + "\nNote that E(σ̂²_ML) is below the true variance.", True),
        (r"\hat\sigma^2 = MSE", False),
    ],
)
def test_the_likeliest_variance_under_its_other_names(ending, is_right):
    lines = ["-n/sigma + SSE/sigma^3 = 0", "n sigma^2 = SSE", ending]
    assert (bank.find("likeliest-variance").judge(lines).status == "correct") == is_right
