"""A free line has no question to settle its names, so each ordinary reading is tried."""

import pytest

from olslab.symbolic import Unreadable, explain, proofread, prove, prove_step


@pytest.mark.parametrize(
    ("left", "right", "note"),
    [
        ("s_{xy}/s_x^2", "beta1hat", "sxy is taken as Sxy / (n − 1)"),
        ("sxy/sxx", "beta1hat", "sxy is taken as Sxy."),
        ("Var(b_1)", "sigma^2/Sxx", "b₁ is taken as β̂₁"),
        ("Var(b_0 + eps_i)", "sigma^2", "taken as fixed numbers"),
        (r"E(\hat\alpha)", r"\alpha", "α is taken as β₀"),
        ("SSR", "sum(e_i^2)", "SSR is taken as SSE"),
        ("SSR", "beta1hat Sxy", "SSR is taken as SSreg"),
        ("ESS + RSS", "TSS", "ESS is taken as SSreg"),
        ("sum((e+1)^2)", "sum(e^2+2e+1)", "taken as eᵢ"),
        ("2Σxy/2Σx²", "Σxy/Σx²", "below the line"),
        ("sum(x_i - xbar)^2", "0", "of the whole sum"),
        ("b", "Sxy/Sxx", "b is taken as β̂₁"),
        (
            r"\frac{\partial S}{\partial a}",
            "-2 sum(y - a - b x)",
            "S is taken as the sum of squares",
        ),
        (r"\frac{\partial RSS}{\partial\hat\beta_0}", r"-2\sum e_i", "taken as unknowns"),
        ("\frac{S_{xy}}{S_{xx}}", "beta1hat", 'r"…"'),
        ("sum(y_i - beta0hat - beta1hat x_i)", "sum(yhat_i - y_i)", "would not show a wrong sign"),
    ],
)
def test_a_true_reading_is_proved_and_named(left, right, note):
    verdict = prove(left, right)
    assert verdict.status == "proved"
    assert note in verdict.text()


@pytest.mark.parametrize(
    "claim",
    [
        "s_{xy} = (n-1) r s_x s_y",
        "sum(x_i)^2 = sum(x_i^2)",
        "sum(y_i - b0 - b1 x_i) = 0",
        "Σx_i - xbar = 0",
        "SSR = Syy",
        "Var(b1) = sigma^2",
        "sum(eps_i) = 0",
        r"\partial SSE / \partial \hat\beta_0 = 2 \sum e_i",
        "r^2 <= 1/2",
    ],
)
def test_no_reading_saves_a_false_line(claim):
    assert prove(claim).status == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        "diff(c SSE, c) = SSE",
        r"r_{xy}^2 \leq 1",
        r"\sum_{i \neq j} x_i x_j + \sum x_i^2 = (n xbar)^2",
        "sum_{i != j} x_i x_j = (n xbar)^2 - sum(x^2)",
        "e'e/(n - 2) (X'X)^-1 = sigmahat^2 (X'X)^-1",
        "r = Sxy / (sx sy (n - 1))",
        "Sxy = r (sx sy (n - 1))",
        "theta n = n (theta + 0)",
        r"\ln \prod_{i=1}^n \frac{1}{\sigma} e^{-x_i^2} = -n \ln \sigma - \sum x_i^2",
        "(X'X)^-1 X'X = I",
        "trace(I_n) - trace(I_2) = n - 2",
        "trace(I - H) = n - 2",
        "sum_j(hij x_j) = x_i",
        r"\mathbb{E}[\hat{\boldsymbol\beta} \mid X] = \boldsymbol\beta",
        r"X^\top X = \begin{bmatrix} n & \sum x_i \\ \sum x_i & \sum x_i^2 \end{bmatrix}",
        r"\frac{\partial^2 SSE}{\partial b_0 \partial b_1} = 2 \sum x_i",
        r"\frac{d}{d\sigma^2} \ln \sigma^2 = 1/\sigma^2",
    ],
)
def test_one_claim(claim):
    assert prove(claim).status == "proved"


def test_a_sum_without_its_brackets_is_neither_proved_nor_refuted():
    verdict = prove(r"\sum x_i^2 - x_i \bar{x}", "Sxx")
    assert verdict.status == "undecided"
    assert "outside the sum" in verdict.text()


def test_one_line_settles_a_name_in_the_other():
    assert prove_step("X b = 0", "b = 0").status != "refuted"
    assert prove_step("b = (X'X)^-1 X'y", "X'X b = X'y").status == "proved"


def test_a_given_says_which_estimator_is_meant():
    assert prove("E(b1) = beta1", given=["b1 = Sxy/(Sxx + lam)"]).status == "refuted"


def test_a_claim_needs_a_relation():
    with pytest.raises(Unreadable, match="one claim"):
        prove("Sxx")


@pytest.mark.parametrize(
    ("left", "right", "cause"),
    [
        ("Var(A - B)", "Var(A) - Var(B)", "A and B taken as fixed"),
        ("E(U V)", "E(U) E(V)", "U and V taken as fixed"),
        ("Var(y_i - U)", "Var(y_i) - Var(U)", "U taken as fixed"),
        ("Var(2 b1)", "2 Var(b1)", "b1 taken as fixed"),
        ("Var(b0 + b1 x0)", "Var(b0) + x0^2 Var(b1)", "b0 and b1 taken as fixed"),
        ("Var(a + b x0)", "Var(a) + x0^2 Var(b)", "a and b taken as fixed"),
        ("E(beta1tilde^2)", "E(beta1tilde)^2", "taken as fixed"),
        ("Var(2 X)", "2 Var(X)", "x_i taken as fixed"),
        ("(X^T W X)^-1 X^T W y", "(X^T X)^-1 X^T y", "W may be a matrix"),
        ("(A X)^T", "A X^T", "A may be a matrix"),
    ],
)
def test_a_slip_is_not_proved_by_taking_its_letters_as_numbers(left, right, cause):
    verdict = prove(left, right)
    assert (verdict.status, cause in verdict.reason) == ("undecided", True), verdict
    assert explain(left, right).status == "undecided"
    assert "proved" not in proofread(f"{left} = {right}").statuses


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Var(A - B) = Var(A) + Var(B) - 2 Cov(A, B)", []),
        ("Var(a U + b) = a^2 Var(U)", []),
        ("Var(K U) = K^2 Var(U)", []),
        ("Var(2 x_i) = 4 Var(x_i)", []),
        ("Var(x_i) = 0", []),
        ("Var(c) = 0", []),
        ("Var(D) = 0", ["D = n Sxx"]),
        ("(A X)^T = A X^T", ["A = 2"]),
        ("M M = M", ["M = I - H"]),
        ("M y = e", ["P = H", "M = I - P"]),
        ("A X = I", ["A = (X'X)^-1 X'"]),
        ("trace((X'X)^-1 X'X) = trace(I) = 2", []),
        ("R2 = SSE/SST = 1 - SSR/SST", []),
    ],
)
def test_the_right_rule_in_such_letters_is_proved(claim, given):
    assert prove(claim, given=given).status == "proved"


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        ("trace(I) = 2", [], "refuted"),
        ("trace(I) = trace(H)", [], "refuted"),
        ("M X = X", ["M = I - H"], "refuted"),
        ("ESS = SSR", [], "undecided"),
        ("SSR / SSE = 1", [], "undecided"),
        ("W H = H W", [], "undecided"),
    ],
)
def test_a_name_is_not_bent_to_make_a_line_true(claim, given, status):
    assert prove(claim, given=given).status == status


def test_a_determinant_among_the_conditions_is_in_the_courses_names():
    verdict = prove("(c X'X)^-1 c X'y = betahat_vec")
    assert "provided that n c^2 Sxx ≠ 0" in verdict.text()


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("Var(X + Y) = Var(X) + Var(Y)", "undecided"),
        ("Var(X + Y) = Var(X) + Var(Y) + 2 Cov(X, Y)", "proved"),
        ("E(XY) = E(X) E(Y)", "undecided"),
        (r"\sum \hat{u}_i^2 = \sum u_i^2", "undecided"),
        (r"E(\hat\sigma^2_{ML}) = \sigma^2", "refuted"),
        (r"E(\hat\sigma^2_{ML}) = (n - 2) \sigma^2 / n", "proved"),
        (r"\hat\sigma^2_{ML} = SSE / n", "proved"),
        (r"Var(y^0 - \hat{y}^0) = Var(\hat{y}^0)", "refuted"),
        (r"Var(y^0 - \hat{y}^0) = \sigma^2 + Var(\hat{y}^0)", "proved"),
        (r"Var(Y_h - \hat{Y}_h) = Var(Y_h) - Var(\hat{Y}_h)", "refuted"),
        (r"Var(Y_h - \hat{Y}_h) = Var(Y_h) + Var(\hat{Y}_h)", "proved"),
        ("Var(beta1hat) = E(beta1hat - beta1)^2", "proved"),
        ("Var(beta1hat) = (E(beta1hat - beta1))^2", "refuted"),
        ("E(beta1hat^2) = E(beta1hat)^2", "refuted"),
        ("Var(e_0) = 0", "refuted"),
        ("Var(e_0) = sigma^2 + Var(yhat0)", "proved"),
        (r"\sum_h x_h = n xbar", "proved"),
        ("sum(x^0) = n", "proved"),
    ],
)
def test_a_classic_slip_in_another_books_names_gets_no_tick(claim, status):
    assert prove(claim).status == status
