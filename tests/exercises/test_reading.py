"""Answers as students really type them: no right one is called wrong, and no wrong one passes."""

import pytest

from olslab.exercises import Equation, Expression, Form, Steps, bank

ORIGIN = Equation(
    "origin", "", start="Σx(y - b1 x) = 0", answer="b1 = Σxy/Σx²", form=Form(solved_for="b1")
)
FLAT = Expression("flat", "", answer="Syy + n (ybar - c)^2", form=Form(sums="none"))
SPREAD = Expression("spread", "", start="Var(Σxy/Σx²)", answer="sigma^2/Σx²")
VARIANCE = Equation("ml", "", answer="sigma^2 = SSE/n", form=Form(solved_for="sigma^2"))
WEIGHTED = Equation("weighted", "", answer="b0 = Σw(y - 3x)/Σw", given=["w_i > 0"])
OWN = {question.id: question for question in (ORIGIN, FLAT, SPREAD, VARIANCE, WEIGHTED)}


def judge(name, answer):
    return (OWN.get(name) or bank.find(name)).judge(answer)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("origin", "β₁ = Σx(i)y(i) / Σx(i)²"),
        ("origin", "b1 = 2Σxy/2Σx²"),
        ("origin", "b1 Σx² = Σxy\nb1 = (Σxy/n) / (Σx²/n)\n= Σxy/Σx²"),
        ("origin", r"\hat\beta = \frac{\sum X_iY_i}{\sum X^2_i}"),
        ("origin", "slope = Σxy/Σx², as required"),
        ("origin", "dL/db1 = -2Σx(y - b1 x)\ndL/db1 = 0\nb1 = Σxy/Σx²"),
        ("flat", "SSE = SST + N(ȳ − c)²"),
        ("spread", "Var(b1) = σ²/Σx²"),
        ("ml", "sigma^2 = SSE/n"),
        ("d-sse-b0", "Answer: ∂Q/∂α = −2Σ(y − α − βx)   (by the chain rule)"),
        ("d-sse-b1", "-2 sum(y_i - b0 - b1 x_i) x_i"),
        ("residual-sum", "n(\bar{y} - c - m\bar{x})"),
        ("x-transpose-y", "(Σy, Σxy)"),
        ("x-transpose-y", r"\begin{pmatrix} \sum y_i \\ \sum x_i y_i \end{pmatrix}"),
        ("add-the-squares", "1+16+36 = 53"),
        ("downhill", "b0 = 4/3 ≈ 1.3"),
        ("surer-interval", "6.66 x 10^2 km/s per Mpc"),
        ("slope-in-grams", "about 42.3 grams"),
        ("line-from-sums", r"3\frac{1}{2}"),
        ("rule-or-slip", "The answer is (C), because sums split."),
        ("square-in-a-sum", "line 4: the 2 is lost"),
        ("square-in-a-sum", "line four"),
        ("square-in-a-sum", "From line 3 to line 4"),
        ("square-in-a-sum", "3 -> 4"),
        ("square-in-a-sum", "between lines 3 and 4"),
        ("rule-or-slip", "I would say c"),
        ("rule-or-slip", "c (not a)"),
        ("sxx-shortcut", r"\sum x_i^2 - n \bar x^2 \text{ where } \bar x = \frac1n\sum x_i"),
        ("sxx-shortcut", "sum(x.^2) minus n xbar^2"),
        ("price-of-height", "Σd² - 2cΣd + nc²\nΣd² - 2c·0 + nc² where Σd = 0\nΣd² + nc²"),
        ("d-sse-b0", "-2 sum(y - beta0 - b1 x)"),
        ("d-sse-b0", "-2 sum(y - b1 - b2 x)"),
        ("d-sse-b1", "-2Σxe"),
        ("flat-line", "n b0 = Σy\nso we put b0 = ȳ"),
        ("three-rules", "3Σx - Σy + 2n   (2 is added n times)"),
        ("sigma-from-r", "(1 - R^2) SST/(n - 2)"),
        ("likeliest-variance", "-n/σ + RSS/σ³ = 0\n" r"\hat\sigma^2_{MLE} = RSS/n"),
        ("f-is-t-squared", "b1^2 Sxx / MSE\nSSR / MSE\nSSR / (SSE/(n-2)) = F"),
        ("downhill", "1,33"),
        ("x-transpose-y", "c(sum(y), sum(x*y))"),
        ("d-sse-b0", "S = Σ(y−b0−b1x)²\n∂S/∂b0 = −2Σ(y−b0−b1x)"),
        ("covariance-of-estimates", r"- $\sigma^2 \bar{x}/S_{xx}$"),
        ("flat", "ȳ and c are constants\nSyy + n(ȳ - c)²    collect\n(a quadratic in c)"),
        ("weighted", r"b_0 = \bar{y}_w - 3 xbar_w"),
        ("add-the-deviations", "Σx - n x̄ = n x̄ - n x̄ = zero"),
        ("add-the-squares", r"1 + 16 + 36 = \mathbf{53}"),
        ("residual-sum", "The sum of the residuals is n(ȳ − b₀ − b₁x̄)."),
        ("origin", "Use (p-q)^2 = p^2 - 2pq + q^2\ni) b1 Σx² = Σxy\nii) b1 = Σxy/Σx²"),
        ("downhill", "It comes down to this: 8/6 = 1.33 (2 d.p.), so we move 1 right"),
        ("add-the-squares", "The squares are 1, 16 and 36, so the total is 53."),
        ("mean-in-fahrenheit", "(1,8·Σx + 32n)/n = 1,8·Σx/n + 32 = 1,8·x̄ + 32"),
        ("origin", "divide by -2\nb1 Σx² = Σxy\nsolve\nb1 = Σxy/Σx²\nThis is the slope we want."),
        ("origin", "Σx = n x̄\nΣy = n ȳ\nΣ1 = n\nb1 Σx² = Σxy\nb1 = Σxy/Σx²"),
        ("origin", "Let u_i = x_i y_i\nb1 = Σu_i/Σx²"),
        ("flat", "(a - b)² = a² - 2ab + b²\nLHS = Syy + n(ȳ - c)² = RHS"),
        ("flat", r"$Syy + n(\bar y - c)^2$, which is least at $\bar y$"),
        ("ratio-slope-bias", "E[ȳ/x̄] = β₀/x̄ + β₁ ≠ β₁"),
        ("ratio-slope-bias", "β₁ + β₀/x̄, so it is biased unless β₀ = 0"),
        ("add-the-deviations", "**Step 1.** $Σx - Σx̄$\n**Step 2.** $n x̄ - n x̄$\nthe total is 0"),
        ("add-the-deviations", "Σx - n x̄\nwe know Σx = n x̄\nn x̄ - n x̄ = 0"),
        ("price-of-height", "Σd² - 2cΣd + nc²\nSince Σd = 0, we get Σd² + nc²"),
        ("sxx-shortcut", "Σx² - 2x̄Σx + n x̄²   (FOIL)\nSo the sum is Σx² - n x̄²"),
        ("sxx-shortcut", "From question 4, Σx² - 2x̄Σx + n x̄² = Σx² - n x̄²"),
        ("sxx-shortcut", "Σx² - 2n x̄² + n x̄²   add and subtract x̄\nΣx² - n x̄²"),
        ("sxx-shortcut", "Σx² - n x̄²\nThis can be written as Σx² - x̄ n x̄"),
        ("solve-for-intercept", "n b0 = Σy - b1 Σx\nb0 = ȳ - b1 x̄, where ȳ = Σy/n and x̄ = Σx/n"),
        ("matrix-normal-equations", "X'(y - Xb) = 0\n" r"X'y - X'Xb = \mathbf{0}"),
    ],
)
def test_right(name, answer):
    assert judge(name, answer).status == "correct"


@pytest.mark.parametrize(
    ("name", "answer", "cause"),
    [
        ("origin", "b1 = 2 Σxy / 2 Σx²", "can be read as"),
        ("residual-sum", "n (ybar - bo - b1 xbar)", "Did you mean b0?"),
        ("residual-sum", "n (y - b0 - b1 x)", "needs an index"),
        ("sxx-shortcut", "xx - n xbar^2", "“xx” is not a name"),
        ("sxx-shortcut", "Σx² - n xbarr^2", "“xbarr” is not a name"),
        ("two-gentoos", "2.05 cm", "in mm"),
        ("one-residual", "0.35 below the line", "number alone"),
        ("downhill", "1,333", "with a point"),
        ("sigma-from-r", "(1 - r^2) Syy / n-2", "Write the one that you mean"),
        ("origin", "b1 = Σxy/Σx²\nno wait, it is the other way up", "“wait”"),
        ("origin", "b1 = Σxy/Σx² (or maybe the median?)", "in doubt"),
        ("sxx-shortcut", "Σx² − nx̄² or Σx² − x̄², one of those", "in doubt"),
        ("new-units-for-y", "m β̂₁, and then add c to it", "“then add”"),
        ("add-the-squares", "53 if you square first, or 121 if you add first", "in doubt"),
        ("residual-sum", "n(ȳ − b₀ − b₁x̄) without the n", "“without”"),
        ("x-transpose-y", "Σy Σxy", "Write a column"),
        ("line-from-sums", "The intercept is 1.5 and the slope is 3.5", "one number"),
        ("sxx-shortcut", "minus\nΣx² - n x̄²", "Line 1"),
        ("weighted", "b0 = ybar_1 - 3 xbar", "a part of the data"),
        ("slope-in-disguise", "nΣx² − n²x̄² = nSxx\nxbra", "“xbra”"),
        ("two-gentoos", "2.05 mm shallower", "number alone"),
        ("origin", "b1 = Σxy/Σx²\nmaybe Σx²/Σxy", "“maybe”"),
        ("flat", "Syy + n (ybar - c)^2\nall divided by n - 2", "is not a name"),
        ("downhill", "1.33 or 2", "one number"),
        ("downhill", "6b0 = 1.33", "a multiple"),
        ("rule-or-slip", "c or b", "one option"),
        ("square-in-a-sum", "line 4 is fine, line 5 is wrong", "one line"),
        ("square-in-a-sum", "not line 4", "one line"),
        ("square-in-a-sum", "3 to 4", "one line"),
        ("square-in-a-sum", "from line 2 to line 4", "one line"),
        ("rule-or-slip", "c, no wait, d", "one option"),
        ("line-from-sums", "b0 = 3.5, b1 = 1.5", "several results"),
        ("solve-for-intercept", "b0 + b1 xbar = ybar\nxbarr b0 = ybar - b1 xbar", "“xbarr”"),
        ("line-from-sums", "b0 > 3.5", "no inequality"),
        ("d-sse-b1", "-2 sum(x1 (y1 - b0 - b1 x1))", "x_i is each entry"),
    ],
)
def test_a_refusal_names_the_cause(name, answer, cause):
    judgement = judge(name, answer)
    assert judgement.status == "unreadable"
    assert cause in judgement.message


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("origin", "β₁ = Σx²/Σxy"),
        ("d-sse-b0", "-2 sum(y_i - beta0hat - beta1hat x_i) + b0 - b0"),
        ("d-sse-b0", "2 sum(y_i - a - b x_i)"),
        ("ratio-slope-bias", "beta1hat + beta0hat/xbar"),
        ("three-rules", "3Σx_i - y_i + 2"),
        ("d-sse-b0", "-2 sum(y_i - m(x_i))"),
        ("add-the-deviations", "Σx - n x̄\nΣx = x̄\nn x̄ - n x̄ = 0"),
    ],
)
def test_no_reading_saves_a_wrong_answer(name, answer):
    assert judge(name, answer).status == "wrong"


@pytest.mark.parametrize(
    "answer",
    ["@ (all over n)", r"@ \text{ times } 2", "@ all divided by n", "double @", "@   /n", "@ // n"],
)
def test_words_that_change_the_value_are_no_comment(answer):
    assert judge("sxx-shortcut", answer.replace("@", "Σx² − n x̄²")).status != "correct"


def test_the_echo_names_the_reading():
    assert "β₁ is taken as b₁." in judge("origin", "β₁ = Σxy/Σx²").text()


def test_a_right_result_after_a_false_line_is_left_to_a_marker():
    judgement = judge("flat", "Syy + (ybar - c)^2 = Syy + n (ybar - c)^2")
    assert (judgement.status, judgement.doubtful) == ("wrong-form", True)


def test_the_lines_above_an_unreadable_one_are_judged():
    steps = Steps("zero", "", start="Σ(x - xbar)", answer=["Σx - n xbar", "0"], form=Form(using=()))
    true, false = (
        steps.judge(f"{line}\nn xbra - n xbar\n0") for line in ("Σx - n xbar", "Σx - xbar")
    )
    assert true.status == "unreadable"
    assert "Line 2. At character 3" in true.message
    assert (false.status, false.doubtful) == ("wrong", True)
    assert "Line 1" in false.message
    assert "Did you mean xbar?" in false.message


VARIANCE_STEPS = "Var(Σk y)\n= Σk² Var(y)\n= σ² Σk²\n= σ²/Sxx"
SLOPE_STEPS = "b1 Σx² - n b1 x̄² = Σxy - n x̄ ȳ\nb1 Sxx = Sxy\n@ = Sxy/Sxx"


@pytest.mark.parametrize(
    ("name", "answer", "right", "mistaken"),
    [
        ("slope-variance", f"@ = {VARIANCE_STEPS}", "Var(b1)", "Var(b0)"),
        ("slope-variance", f"@ = {VARIANCE_STEPS}", "variance", "E(β̂₁)"),
        ("covariance-of-estimates", "@ = -σ² x̄/Sxx", "Cov(b1, b0)", "Var(b1)"),
        ("variance-of-a-rise", "@ = a² σ²/Sxx", "Var(ŷ)", "Var(b1)"),
        ("variance-of-a-rise", "@ = a² σ²/Sxx", "SD^2", "SD"),
        ("variance-of-a-rise", "@ = a² σ²/Sxx", "variance", "se(rise)"),
        ("ratio-slope-bias", "@ = beta1 + beta0/xbar", "mean", "Bias"),
        ("spread", "@ = σ²/Σx²", "Var(b1)", "E(b1)"),
        ("d-sse-b0", "@ = -2Σ(y - b0 - b1 x)", "dL/db0", "dL/db1"),
        ("d-sse-b0", "@ = -2Σ(y - b0 - b1 x)", "dSSE/db0", "SSE"),
        ("sxx-shortcut", "@ = Σx² - n x̄²", "Sxx", "Sxy"),
        ("solve-for-slope", SLOPE_STEPS, "β̂₁", "b0"),
        ("origin", "@ = Σxy/Σx²", "slope", "b0"),
        ("flat-line", "@ = ȳ", "c", "b1"),
        ("line-from-sums", "@ = 3.5", "β̂₀", "b1"),
        ("line-from-sums", "@ = 3.5", "intercept", "slope"),
        ("line-from-sums", "@ = 3.5", "ȳ - b1 x̄ = 8 - 4.5", r"$\hat{\beta}_{1}$"),
        ("downhill", "b1 = 0.5\n@ = 4/3", "b0", "b1"),
        ("downhill", "b1 = 0.5, @ = 4/3", "b0", "β₁"),
    ],
)
def test_a_label_that_names_another_quantity_is_asked_about(name, answer, right, mistaken):
    assert judge(name, answer.replace("@", right)).status == "correct"
    judgement = judge(name, answer.replace("@", mistaken))
    assert judgement.status == "unreadable"
    assert "Is the name a slip?" in judgement.message


@pytest.mark.parametrize(
    ("answer", "label"), [("Syy", "SSE"), ("ybar", "b0"), ("m beta1hat", "b1"), ("m xbar", "ybar")]
)
def test_a_name_may_be_borrowed_for_another_line_or_other_data(answer, label):
    assert Expression("own", "", answer=answer).judge(f"{label} = {answer}").status == "correct"


def test_a_wrong_value_is_wrong_under_any_label():
    assert judge("sxx-shortcut", "Sxy = Σx² - x̄²").status == "wrong"
    assert judge("origin", "b0 = Σx²/Σxy").status == "wrong"


def test_a_wrong_answer_among_words_is_left_in_doubt():
    wordy = judge(
        "ratio-slope-bias", r"It has a certain mean $\beta_1$ and more. The bias is $\beta_0$."
    )
    assert (wordy.status, wordy.doubtful) == ("wrong", True)
    assert not judge("ratio-slope-bias", "so the answer is beta0").doubtful


@pytest.mark.parametrize(
    "answer",
    [
        r"It's $\beta_1 + \frac{\beta_0}{\bar{x}}$. The bias is $\beta_0/\bar{x}$.",
        "beta1 + beta0/xbar\nso the bias is\nbeta0/xbar",
    ],
)
def test_a_remark_after_the_right_result_is_not_taken_for_the_answer(answer):
    judgement = judge("ratio-slope-bias", answer)
    assert (judgement.status, judgement.doubtful) == ("wrong-form", True)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("ratio-slope-bias", "beta1 + beta0/xbar\n= beta0/xbar"),
        ("ratio-slope-bias", "beta1 + beta0/xbar = 2 + 3/4 ≈ 2.75"),
    ],
)
def test_a_chain_that_goes_on_from_the_right_result_is_left_to_a_marker(name, answer):
    judgement = judge(name, answer)
    assert (judgement.status, judgement.doubtful) == ("wrong-form", True)
    assert judge(name, answer.replace("+", "-", 1)).status == "wrong"


@pytest.mark.parametrize("answer", ["the step from 3 to the next", "the line below 3"])
def test_a_line_that_is_named_by_its_neighbour_is_asked_about(answer):
    assert judge("square-in-a-sum", answer).status == "unreadable"


@pytest.mark.parametrize(
    "answer",
    ["all four steps are allowed", "fourth from last", "the last line, as the 4 is lost"],
)
def test_a_number_that_counts_something_else_names_no_line(answer):
    assert judge("square-in-a-sum", answer).status == "unreadable"


def test_readings_that_share_a_line_do_not_share_its_error():
    lines = "Σx² - n xbra²\nΣx² - n x̄²"
    first, again = (judge("sxx-shortcut", lines).message for _ in range(2))
    assert first == again and first.count("Line 1") == 1


@pytest.mark.parametrize("answer", ["m beta1hat + c where c = 0", "Let c = 0\nm beta1hat + c"])
def test_a_value_for_a_letter_hides_no_slip(answer):
    assert judge("new-units-for-y", answer).status != "correct"


def test_a_letter_that_needs_an_index_can_be_defined_without_a_crash():
    assert judge("sxx-shortcut", "Let z = xbar^2\nΣx² - z").status in ("wrong", "unreadable")


def test_a_definition_is_written_out():
    lines = "A = (X'X)^-1 X'\nVar(Ay) = A Var(y) A'\n= σ² A A'\n= σ² (X'X)^-1"
    assert judge("variance-of-the-coefficients", lines).status == "correct"
    assert judge("variance-of-the-coefficients", lines + " X'X").status == "wrong"
    assert "“xbra”" in judge("variance-of-the-coefficients", "A = X'\nA * xbra").message
    assert judge("sxx-shortcut", "S = Σx² - x̄²\nS = Σx² - x̄ x̄").status == "wrong"


def test_an_and_inside_a_remark_joins_no_equations():
    answer = "Σx(y - b1 x) = 0\nMultiply by 2 and split the sum\n2Σxy = 2 b1 Σx²\nb1 = Σxy/Σx²"
    assert [len(line.chains) for line in judge("origin", answer).understood] == [1, 1, 1]


def test_the_model_may_be_averaged_in_one_step():
    lines = ["E[ȳ - β̂₁x̄]", r"E[β₀ + β₁x̄ + \bar\varepsilon - β̂₁x̄]", "β₀ + β₁x̄ - x̄E[β̂₁]", "β₀"]
    assert judge("intercept-on-average", lines).status == "correct"
