"""Derivations whose lines are all true, but whose reasoning is not sound. A model wrote them."""

import pytest

from olslab.exercises import Form, Steps, bank

HEIGHT = "Σd² + n c²"
MISS = "Var(y0) + Var(yhat0); σ² + σ²(1/n + (x0 - x̄)²/Sxx)"
SPLIT = "Σ(y - ȳ)²; Σ((ŷ - ȳ) + e)²"
RIVAL = "σ²/Sxx + σ²Σd²"
CHANGED, LEFT_OUT = "changes the sign or the factor", "without its middle term"
SWAPPED, TERM_BY_TERM = "puts something else in the place", "term by term"

# The lines with @ for one of them; that line as it should be; its lucky twin; what is said of it.
TWINS = [
    ("price-of-height", f"@; {HEIGHT}", "Σ(d² - 2cd + c²)", "Σ(d² + 2cd + c²)", CHANGED),
    ("price-of-height", f"@; {HEIGHT}", "Σd² - 2cΣd + nc²", "Σd² - cΣd + nc²", CHANGED),
    ("price-of-height", f"@; {HEIGHT}", "Σ(d² - 2cd + c²)", "Σ(d² + c²)", LEFT_OUT),
    (
        "price-of-height",
        f"Σ(d² - 2cd + c²); @; {HEIGHT}",
        "Σd² - 2cΣd + nc²",
        "Σd² - 2ncΣd + nc²",
        SWAPPED,
    ),
    ("add-the-deviations", "@; n x̄ - n x̄; 0", "Σx - Σx̄", "Σx̄ - Σx", CHANGED),
    ("add-the-deviations", "Σx - Σx̄; @; 0", "n x̄ - n x̄", "x̄ - x̄", SWAPPED),
    (
        "perpendicular-predictor",
        "Σxy - b0 Σx - b1 Σx² @ b2 Σxz = 0; Σxy - b0 Σx - b1 Σx² = 0",
        "-",
        "+",
        CHANGED,
    ),
    ("variance-of-the-miss", f"Var(y0) + Var(yhat0) @ 2 Cov(y0, yhat0); {MISS}", "-", "+", CHANGED),
    (
        "rival-variance",
        f"@; σ²Σk² + σ²Σd²; {RIVAL}",
        "σ²Σ(k² + 2kd + d²)",
        "σ²Σ(k² + d²)",
        LEFT_OUT,
    ),
    (
        "split-the-variation",
        f"{SPLIT}; Σ(ŷ - ȳ)² + 2Σ(ŷ - ȳ)e + Σe²; SSreg + @ + SSE; SSreg + SSE",
        "2Σeŷ - 2ȳΣe",
        "2 sum(ŷ - ȳ) sum(e)",
        SWAPPED,
    ),
    (
        "variance-of-a-residual",
        "Var(y_i - yhat_i); @; σ² - σ² h_i; σ²(1 - h_i)",
        "Var(y_i) + Var(yhat_i) - 2 Cov(y_i, yhat_i)",
        "Var(y_i) - Var(yhat_i)",
        TERM_BY_TERM,
    ),
    (
        "score-of-a-flat-line",
        "1 - @/Σy²; n ȳ²/Σy²; n ȳ²/(Syy + n ȳ²)",
        "(Σy² - n ȳ²)",
        "sum(y² - ȳ²)",
        TERM_BY_TERM,
    ),
]


def judge(name, lines):
    return bank.find(name).judge(lines.split("; "))


@pytest.mark.parametrize(("name", "lines", "sound", "lucky", "words"), TWINS)
def test_a_slip_that_leaves_a_line_true_is_named_and_held(name, lines, sound, lucky, words):
    judgement = judge(name, lines.replace("@", sound))
    assert (judgement.status, judgement.doubtful) == ("correct", False)

    judgement = judge(name, lines.replace("@", lucky))
    number = lines[: lines.index("@")].count("; ") + 1
    assert (judgement.status, judgement.doubtful) == ("wrong-form", True)
    assert judgement.message.startswith(f"Line {number} ")
    assert words in judgement.message
    assert judgement.marks[number - 1] == "✓ true, but perhaps by luck"


def test_a_gap_is_not_filled_by_luck():
    question = Steps(
        "gap",
        "",
        start="Σ(d - c)²",
        given=["Σd = 0"],
        working=[("Σd² - 2cΣd + nc²", "open the square"), (HEIGHT, "the dᵢ add up to 0")],
        missing=[1],
    )
    assert question.judge("Σ(d² - 2cd + c²)").status == "correct"
    assert CHANGED in question.judge("Σ(d² + 2cd + c²)").message


def test_a_zero_may_be_struck_out_although_its_terms_stand_elsewhere_too():
    question = Steps("twice", "", start="Σ(x - x̄)(x - 2x̄)", answer=["Sxx"], form=Form(sums="none"))
    assert question.judge(["Σ((x - x̄)² - x̄(x - x̄))", "Σ(x - x̄)²", "Sxx"]).status == "correct"


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("slope-on-average", "E(Σky); E(beta1hat); beta1"),
        (
            "intercept-on-average",
            "E(ȳ) - x̄ E(β̂₁); E(β̂₀ + β̂₁x̄) - x̄ β₁; E(β̂₀) + β₁x̄ - β₁x̄; β₀",
        ),
        ("f-is-t-squared", "F; SSreg/(SSE/(n - 2))"),
    ],
)
def test_assuming_the_result_earns_nothing(name, lines):
    judgement = judge(name, lines)
    assert judgement.status == "wrong-form"
    assert "a step is missing" in judgement.message


def test_a_first_line_that_the_next_goes_on_from_is_no_side_fact():
    rest = "\n= σ²Σk²\n= σ²/Sxx"
    assert bank.find("slope-variance").judge("Var(β̂₁) = Var(Σky)" + rest).status == "correct"
    assert bank.find("slope-variance").judge("E(β̂₁) = E(Σky)" + rest).status != "correct"
