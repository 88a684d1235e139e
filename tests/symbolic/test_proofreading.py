import pytest

from olslab import proofread
from olslab.symbolic import Unreadable

LETTERS = {"proved": "p", "refuted": "r", "undecided": "o", "unreadable": "u"}

CHAIN, FACT = "Σ(x-x̄)(y-ȳ) = Σ(x-x̄)y - ȳΣ(x-x̄)", "Σ(x-x̄) = 0"

TEXTS = {
    "plain lines": ("Sxx\nsum((x_i - xbar)^2)\nsum(x_i^2) - xbar^2\nΣx² − (Σx)²/n²", "prp"),
    "leading signs": ("Σ(x − x̄)\n= Σx − nx̄\n= 0\nΣ1\n= n", "ppp"),
    "align": (
        r"""\begin{align}
        S_{xy} &= \sum_{i=1}^n (x_i - \bar x)(y_i - \bar y) \label{a} \\
          &\overset{(1)}{=} \sum x_i y_i - \bar y \sum x_i \nonumber \\
          &\quad - \bar x \sum y_i + n \bar x \bar y && \text{multiply out} \\[2pt]
          &= \sum x_i y_i + n \bar x \bar y \; .
        \end{align}""",
        "ppr",
    ),
    "past a bad line": ("Sxx\n= sum((x_i - xbra)^2)\n= sum(x_i^2) - n xbar^2\n= Syy", "upr"),
    "equations": ("-2Σ(y - b0 - b1 x) = 0\nΣy - n b0 - b1 Σx = 0\nb0 = ȳ - b1 x̄", "pp"),
    "a slip is not carried on": (
        "Σ(y - b0 - b1 x) = 0\nΣy - b0 - b1 Σx = 0\nb0 = Σy - b1 Σx",
        "rp",
    ),
    "other letters": ("Σ(y - a - bx) = 0 ⇒ na = Σy - bΣx ⇒ a = ȳ + b x̄", "pr"),
    "no intercept": ("Σx(y - b1 x) = 0\nΣxy = b1 Σx²\nb1 = Σx²/Σxy", "pr"),
    "a divisor": ("Σw_i(y_i - b0) = 0\nb0 = Σw_i y_i / Σw_i", "p"),
    "two weighted equations": (
        "Σw(y - b0 - b1 x) = 0\nΣw x(y - b0 - b1 x) = 0\nΣwxy = b0 Σwx + b1 Σwx²",
        "p",
    ),
    "an estimator of its own": ("β̂₁ = Σxy/Σx²\nVar(β̂₁) = σ²/Σx² = σ²/Sxx", "pr"),
    "separate": ("Σe_i = 0\nΣx_i e_i = 0\nΣy_i e_i = 0\nΣh_i = 2", "pprp"),
    "a faulty identity": ("Σ(y_i - b0) = Σy_i - b0", "r"),
    "elimination": (
        "n b0 + b1 Σx = Σy and b0 Σx + b1 Σx² = Σxy\nso b1 (nΣx² - (Σx)²) = nΣxy - ΣxΣy",
        "ppp",
    ),
    "a definition": ("Let c_i = (x_i - xbar)/Sxx\nΣc_i y_i = Sxy/Sxx\nΣc_j^2 = 1/Sxx^2", "pr"),
    "defined afterwards": (
        r"\sum c_i x_i = 1, \quad \text{where } c_i = (x_i - \bar x)/S_{xx}",
        "p",
    ),
    "our letter, defined anew": ("k_i = x_i/Σx_j^2\nΣk_i x_i = 1", "p"),
    "a wrong sign at the fitted line": ("dS/db0 = Σ2(y - b0 - b1 x)(-1) = 2Σ(y - b0 - b1 x)", "pr"),
    "and with hats": (
        r"\frac{\partial SSE}{\partial\hat\beta_0} = 2\sum(y_i - \hat\beta_0 - \hat\beta_1 x_i)",
        "r",
    ),
    "a book's estimates": ("Var(b1) = Σk_i^2 Var(Y_i) = σ²/Sxx", "pp"),
    "a chatbot": (
        """### Step 1: Differentiate
        We minimise the loss, so we need its slope in $b_0$:
        \\[ L(b_0, b_1) = \\frac{1}{2} \\sum (y_i - b_0 - b_1 x_i)^2 \\]
        **Step 2.** Setting the derivative to zero gives
        \\[ \\frac{\\partial L}{\\partial b_0} = -\\sum (y_i - b_0 - b_1 x_i) = 0 \\]
        Therefore, the intercept is $b_0 = \\bar{y} + b_1 \\bar{x}$.""",
        "pr",
    ),
    "an inequality": (r"R^2 = r^2 \le 1", "pp"),
    "SSR is one thing": ("SSR = Σ(ŷ - ȳ)²\nR² = 1 - SSR/SST", "pr"),
    "and so is a sum": ("sum(x_i y_i) = sum(x_i) y_i = n xbar y_i", "pr"),
    "errors are not residuals": ("β̂₁ = Σk_i(β₀ + β₁x_i + u_i) = β₁ + Σx_i u_i/Sxx", "pr"),
    "a slip after where": ("b1 = Sxy/Sxx, where Sxy = Σxy - x̄ ȳ", "pr"),
    "a variance over n": ("s_x^2 = (1/n) Σ(x - x̄)²\ns_x^2 = mean(x^2) - x̄²", "p"),
    "figures": ("Sxx = 55 - 5*3^2 = 11\nr = Sxy/sqrt(Sxx Syy) = 0.87", "rp"),
    "a solution is no figure": ("6 b0 = 8\nb0 = 0.8", "r"),
    "two points": ("Cov(y_i, y_j) = 0 for i ≠ j", "p"),
    "plain sentences": ("Since Σx = x̄, we get\nThe key identity is Σe = 0, as required.", "rp"),
    "a numbered equation": ("Σy = na + bΣx\nFrom (1), a = ȳ + b x̄", "r"),
    "a condition": ("If x̄ = 0, then Sxx = Σx²", "p"),
    "a result in a sentence": (r"This simplifies to $S_{xx} = \sum x_i^2 - \bar x^2$.", "r"),
    "a loss in a sentence": ("We now minimise Q = Σ(y − bx)².\ndQ/db = −2Σx(y − bx)", "p"),
    "a norm": (r"\|y - X\hat\beta\|_2^2 = SSE = \lVert y\rVert^2", "pr"),
    "moments of a vector": ("E(y'y) = trace(Var(y)) + E(y)'E(y) = trace(Var(y))", "pr"),
    "β with no α": ("E(Σxy/Σx²) = β = E(ȳ)", "pr"),
    "a line as a function": ("S = Σ(y_i - f(x_i))²\ndS/dc = -2Σ(y_i - f(x_i)) = 0\nS = Σe", "rpr"),
    "the height at the mean": ("ŷ = b₀ + b₁x̄ = b₀ + b₁Σx", "r"),
    "plain letters for the true line": (r"E(\hat b_1) = b_1; E(\hat b_0) = b_0 + b_1", "pr"),
    "a condition for no bias": ("β̃₁ = Σc_i y_i\nE(β̃₁) = β₁\nΣc_i = 0\nE(β̃₁) = β₀Σc_i x_i", "or"),
    "w for the slope": ("dL/dw = -2Σx(y - w x) = -2Σxy + 2wΣx²", "op"),
    "labels": (
        "**Derivative w.r.t. $b_0$:**\n"
        r"$$\begin{alignat} {2} \beta_0: \sum e_i = 0 \text{ ...(Equation 1)} \end{alignat}$$",
        "p",
    ),
    "the method as a script": (r"\beta_1^{OLS} = S_{xY}/S_{xx} = \hat\beta_{0}^{ML}", "pr"),
    "a system in figures": ("36 = 9a + 72b\n282 = 72a + 588b\n12b = -6 ⇒ b = 2", "opr"),
    "a slip in figures": ("36 = 9a + 72b ⇒ 4 = a + 9b", "r"),
    "a line in figures": ("ŷ = 0.82 + 0.79x\nVar(10 b1) = 100 * 0.5^2 = 25", "p"),
    "doubled for Markdown": (r"\\[ Var(\bar y) = \frac1n\\, s\_{y|x}^2 \sigma^2/MSE \\]", "p"),
    "formulas in a sentence": ("Put $$y_i$$ in place of $$b_2$$, so $$Σe = 1$$", "r"),
    "a figure worked out in rows": ("SE(b0) = 0.0165 sqrt(0.6)\nSE(b0) = 0.0128", "p"),
    "the residuals of another model": ("β̂₁ = Σxy/Σx²\ne_i = y_i - β̂₁x_i", "o"),
    "a condition on x": (r"E b_1 = \beta_1; Var(\bar y \mid X = x) = \sigma^2", "pr"),
    "the mean of any sequence": (r"\sum (v_i - \bar v) = 0", "p"),
    "the t statistic": ("t² = β̂₁²/(MSE/Sxx) = β̂₁² Sxx/MSE", "p"),
    "a hat on the solution": (r"\sum x(y - ax) = 0 \iff \mathbf{\hat a = \sum xy/\sum x^2}", "p"),
    "a number in square brackets": (r"Var(\hat\beta_1) = \sigma^2/S_{xx} \quad [2.57]", "p"),
    "an = sign in a sentence": ("The third term = 0, and so $SST = SSE + SSreg$.", "p"),
    "an estimate as a subscript": (
        r"\sigma^2_{\hat\beta_1} = \sigma^2/S_{xx}; s_{b_1}^2 = MSE/S_{xx}; s^2_{\bar y} = MSE",
        "ppr",
    ),
    "σ² as a function": ("σ²(b0 + b1 x_h) = σ²(ȳ) + σ²(b1 (x_h - x̄))\nσ²(b1) = σ²", "pr"),
    "counting from 0": (r"\sum_{i=0}^{n-1} x_i = n \bar x = \sum_{i=0}^n y_i", "pr"),
    "a verb first": ("Setting Σe = 1 gives the first equation", "r"),
    "our weights, defined below": ("Σxy/Σx² = Σk_i y_i\nk_i = x_i/Σx_j²", "p"),
    "the line at the mean": ("y(x̄) = b0 + b1 x̄ = b0", "pr"),
    "a false conclusion": ("Σ(x - x̄) = 0\nso x_i = x̄", "pr"),
    "a result that is announced": ("$$Sxy = Σ(x-x̄)y$$\nThis simplifies to:\n$$Σxy + nx̄ȳ$$", "pr"),
    "a slip in collecting": ("(1 - b0 - b1) + (2 + b0 - 2 b1) = 3 - 4 b1", "r"),
    "a slip in moving a figure": ("6 b0 + 12 b1 - 14 = 0\n6 b0 + 12 b1 = -14", "r"),
    "no rounding": ("8 - 1.5*3 = 3.6\n1/3 = 0.30\n1/3 = 0.3", "rrp"),
    "a count from 0": (r"\sum_{i=0}^n 1 = n", "r"),
    "a matrix of its own": ("Let A = X'X\nA^-1 A b = b = A b", "pr"),
    "m for the slope": ("b = ȳ - m x̄\nΣxy - mΣx² - (ȳ - m x̄)Σx = 0", "pp"),
    "both derivatives at once": ("∂S/∂a = ∂S/∂b = 0\nΣy = na + bΣx", "p"),
    "an estimator that is solved for": ("Σx(y - βx) = 0\nβ̂ = Σxy/Σx²\nVar(β̂) = σ²/Σx²", "pp"),
    "a remark with algebra in it": (
        r"Var(\bar y) = \sigma^2/n \quad \text{(因为 $y_i$ 独立)}",
        "p",
    ),
    "σ̂ by likelihood": ("The likelihood is largest at\nσ̂² = SSE/n = (n - 2) MSE/n", "pp"),
    "T points": (r"\sum_{t=1}^T x_t = T \bar x = T^2" + "\t(1.5)", "pr"),
    "a hat on a function": (r"\hat\beta_1 = \widehat{\text{Cov}}(x, y)/\widehat{Var}(x)", "p"),
    "a for the slope": ("∂S/∂b = 2Σ(ax + b - y)\n∂S/∂a = 2Σ(ax + b - y)", "pr"),
    "a point on the line": ("β̂₀ = ȳ - β̂₁x̄\nŷ = β̂₀ + β̂₁x̄ = ȳ", "pp"),
    "a raised index": (r"\sum (x^i - \bar x) y^i = S_{xy} = S_{xx}", "pr"),
    "a scanned page": (r"S S _ {T} = R S S + S S _ {R}", "p"),
    "a line after its slope": ("b1 = Sxy/Sxx\ny = b1 x + (ȳ - b1 x̄)\ny = ȳ + b1 (x + x̄)", "pr"),
    "a premise that cannot be read": ("Given x_i = step_no\nx̄ = (n - 1)/2\nΣ1 = n", "uop"),
    "a double sum": (r"\sum_{i,j} (x_i - x_j)^2 = 2n S_{xx} = \sum_{i,j=1}^n x_i x_j", "pr"),
    "a sum ends with its own index": (r"\sum_j x_j y_j/\sum_j x_j^2 x_i = x_i Σxy/Σx²", "p"),
    "both indices of i ≠ j": (r"\sum_{i \neq j} x_i x_j = n^2 x̄^2 - Σx^2", "p"),
    "a trace": (r"\operatorname{tr}(H) = 2", "p"),
    "a variance with braces": (r"\sigma^2\{b_1\} = \sigma^2/S_{xx}", "p"),
    "lettered parts": ("(a) Σ(x − x̄)x = Sxx\n(b) Σ(y − ȳ)x = Syy", "pr"),
    "what is done": ("nb0 = Σy - b1Σx\nDividing both sides by -2n gives b0 = ȳ + b1 x̄", "r"),
    "a case set aside": ("If $S_{xx} = 0$ there is no slope.\nΣx² = Sxx", "r"),
    "no indices": ("The model is y = β0 + β1 x + ε.\nE(β̂0) = E(ȳ) + x̄ E(β̂1)", "pr"),
    "the hat matrix's entries": (r"\hat y_i = \sum_j h_{ij} y_j", "p"),
    "a side fact": (f"{CHAIN}\n{FACT}\n= Σ(x-x̄)y", "ppp"),
    "a slip after a side fact": (f"{CHAIN}\nbut {FACT}\n= Σ(x-x̄)y + ȳ", "ppr"),
    "a false side fact": (f"{CHAIN}\nbut Σ(x-x̄) = n\n= Σ(x-x̄)y", "prp"),
    "a side fact in two lines": (f"{CHAIN}\nbut Σ(x-x̄) = Σx - nx̄\n= 0\n= Σ(x-x̄)y", "pppp"),
    "a slip in a side fact": ("b1 = Sxy/Sxx\nwhere Sxy = Σ(x-x̄)(y-ȳ)\n= Σxy + nx̄ȳ", "ppr"),
    "two conditions in a chain": (
        "E(Σw_i y_i) = β0 Σw_i + β1 Σw_i x_i\nbut Σw_i = 0 and Σw_i x_i = 1\n= β1",
        "pp",
    ),
    "the wrong chain's result": ("Sxx = Σ(x-x̄)²\nSxy = Σ(x-x̄)(y-ȳ)\n= Σx² - nx̄²", "ppo"),
    "conditions on weights": ("Σd_i = 0 and Σd_i x_i = 0\nΣ(k+d)² = Σk² + Σd² = Σk²", "pr"),
    "weights that are never defined": ("β̂₁ = Σw_i y_i\nΣw_i(x_i - x̄) = Σw_i x_i", "oo"),
    "a loss that may have no intercept": ("dS/db1 = -2Σx(y - b1 x)", "o"),
    "a slip in a weighted equation": ("Σw(y - b0) = 0\nΣwy - b0 = 0", "r"),
    "a figure that cannot be": ("Σ(x - x̄)² = 40\nΣ(x - x̄) = 5", "r"),
    "a slip with any weights": ("Σw_i(x_i - c) = Σw_i x_i - c", "r"),
    "defined below": ("Var(β̂₀) = Var(Σd_i y_i)\nd_i = 1/n - x̄ k_i\nΣd_i = 2", "pr"),
    "defined by a later name": (
        "β̃₁ = Σc_i y_i\nc_i = k_i + d_i\nVar(β̃₁) = σ²Σ(k_i + d_i)²",
        "p",
    ),
    "a star beside a hat": (r"\beta_1^* = y_1/x_1; Var(\hat\beta_1) = \sigma^2/Sxx", "p"),
    "a solution is no definition": ("Σ(x - c) = 0\nc = n x̄", "r"),
    "deviations": ("x_i = X_i - X̄\nβ̂₁ = Σx_i Y_i/Σx_i²\nVar(β̂₁) = σ²/ΣX_i²", "ppr"),
    "a model with no intercept": ("y = βx + ε\nΣxy/Σx² = β + Σxε/Σx²", "p"),
    "m x + c": ("y = mx + c\nm = Sxy/Sxx\nc = ȳ + m x̄", "pr"),
    "a x + b": ("y = ax + b\na = Sxy/Sxx\nb = ȳ - a x̄", "pp"),
    "m points": ("Sxx = Σx² - m x̄² = Σx² - x̄²/m", "pr"),
    "names of its own": ("SCT = Σy² - nȳ²\nQ_e = Σe²\nSCT - Q_e = SSreg\nSCT = Q_e", "pr"),
    "any capitals": ("SS_T = SS_e + SS_{Reg}", "p"),
    "the next point": (r"\hat y_{n+1} = \bar y + \hat\beta_1 (x_{n+1} - \bar x)", "p"),
    "a spread": (r"\hat\beta_1 = r\, sd(y)/sd(x) = \sigma_{xy}/\sigma_x^2", "pp"),
    "a subscript on ∂": (r"\partial_{b_0} SSE = 2\sum(y_i - b_0 - b_1 x_i)", "r"),
    "a worked example": (r"\bar x = \frac1n \sum x_i = \frac{1}{30} 200 = 6.67", "pp"),
    "rounding": ("b1 = Sxy/Sxx = 6.449/6.354 = 1.017\nSSE/(n - 2) = 1.1/3 = 0.47", "por"),
    "fewer names are no figures": ("Sxx + Sxx + Sxy - Sxy = 3 Sxx", "r"),
    "another language": (
        "Отсюда $\\sum_{i=1}^n e_i$ 为零，即\n$$\\sum e_i = 0$$\natau<br/>\n$$\\sum x_i e_i = 1$$",
        "pr",
    ),
    "a formula after an equation": (r"$$S_{xx} = \sum (x_i - \bar x)^2$$ $$\sum y_i^2$$", "p"),
    "what is minimised": (r"$$\min_{a, b} \sum (y_i - a - b x_i)^2$$ $$\sum e_i = 0$$", "p"),
    "marks and remarks": (
        r"""\sum e_i = 0 \cdots (*) \\ \sum x_i e_i = 0 \qquad (\pm \bar x) \\
        Var(\bar y) = \sigma^2/n, \quad Cov(\bar y, \hat\beta_1) = 0 \text{ by } (1)""",
        "pppp",
    ),
    "a sentence with a definition": (r"Write \(a_i = k_i\) so \(a_i^2 = k_i\).", "r"),
    "a program's comments": ("# Sxx = sum(x_i^2) - n xbar^2\n#     = sum(x_i^2)", "pr"),
    "a drawn fraction": ("b1 = ------\n      Sxx", "u"),
    "beyond the prover": ("E(eps_i^4) = sigma^4", "o"),
}


@pytest.mark.parametrize(("text", "expected"), TEXTS.values(), ids=TEXTS)
def test_each_step_gets_its_status(text, expected):
    result = proofread(text)
    assert "".join(LETTERS[status] for status in result.statuses) == expected, result


@pytest.mark.parametrize(
    "wording",
    [
        *("but {}", "where {}", "as {}", "by {}", "∵ {}", r"\text{{since }} {}", "NB: {}"),
        *("({})", "[∵ {}]", "(recall that {})", "Since {}, we have", "But we know that {}, so"),
    ],
)
def test_a_chain_goes_on_after_a_side_fact(wording):
    result = proofread(f"{CHAIN}\n{wording.format(FACT)}\n= Σ(x-x̄)y")
    assert result.statuses == ["proved"] * 3, result


def test_what_is_given_is_no_step():
    text = "Var(Σc_i y_i) = σ² Σc_i² = σ²/Sxx"
    assert proofread(text, given="c_i = (x_i - xbar)/Sxx").statuses == ["proved", "proved"]
    assert proofread(text).statuses == ["proved", "undecided"]
    assert proofread("E(Σw_i y_i) = beta1", given=["Σw_i = 0", "Σw_i x_i = 1"]).statuses == [
        "proved"
    ]


def test_the_page_shows_the_counterexample_and_the_place():
    page = proofread("Σx² = (Σx)²\n= <b>n</b> $x").markdown()
    assert "With n = 2, x = (2, 3), the left side is 13" in page
    assert "<b>" not in "".join(page.split("```")[::2])


def test_limits():
    with pytest.raises(Unreadable, match="200 steps"):
        proofread("n\n" * 300)
    assert proofread("").statuses == []


@pytest.mark.parametrize(
    ("above", "line", "status"),
    [
        (r"e_i = y_i - \hat{y}_i", r"Var(e_i) = \sigma^2", "undecided"),
        (r"y_i = \beta_0 + \beta_1 x_i + e_i", r"Var(e_i) = \sigma^2", "proved"),
        (r"E(\varepsilon_i) = 0", r"\sum \varepsilon_i = 0", "undecided"),
        (r"\sum e_i = 0", r"\sum x_i \varepsilon_i = 0", "undecided"),
        (r"\sum \varepsilon_i = 0", r"\sum x_i \varepsilon_i = 0", "proved"),
        (r"\hat e_i = y_i - \hat y_i", r"Var(e_i) = \sigma^2", "proved"),
        (r"\sum \hat u_i = 0", r"Var(\hat u_i) = \sigma^2", "undecided"),
        ("y = X beta + e", "Var(e) = sigma^2 I", "proved"),
        ("In deviation form:", "beta1hat = sum(x_i y_i) / sum(x_i^2)", "proved"),
        (r"\hat y^0 = \hat\beta_0 + \hat\beta_1 x^0", r"Var(y^0) = \sigma^2", "proved"),
        (r"E(u_i) = 0", r"Y_0 = \beta_1 + \beta_2 X_0 + u_0", "proved"),
        ("In two steps we show that e_i has a known variance.", "Var(e_i) = σ²", "proved"),
        (r"\hat\sigma^2 = SSE/n", r"E(\hat\sigma^2) = \sigma^2", "refuted"),
        (r"The likeliest: \hat\sigma^2 = SSE/n", r"E(\hat\sigma^2) = \sigma^2", "refuted"),
        (r"\hat\sigma^2 = SSE/n", r"E(\hat\sigma^2) = (n - 2) \sigma^2 / n", "proved"),
        (r"\hat\sigma^2 = SSE/n", r"E(MSE) = \sigma^2", "proved"),
        (r"\hat\sigma^2 = SSE/n", r"E(s^2) = \sigma^2", "proved"),
    ],
)
def test_a_name_keeps_the_meaning_that_the_text_has_given_it(above, line, status):
    assert proofread(f"{above}\n{line}").statuses[-1] == status


def test_a_true_variance_is_not_shown_as_the_samples():
    assert "✓ Var(y_i) = sigma^2" in proofread("Var(Y) = sigma^2").text()
