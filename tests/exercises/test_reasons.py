"""Equations that are given as reasons, beside lines that are all true."""

import pytest

from olslab.exercises import bank

WEIGHTS = "Σk(β₀ + β₁x)\n= β₀Σk + β₁Σkx\n= β₁"
SPLIT = "Σ(e + (ŷ - ȳ))²\n= SSE + 2Σe(ŷ - ȳ) + SSreg\n{}\n= SSE + SSreg"
INTERCEPT = "Σy - n b0 - b1 Σx = 0\nn b0 = n ȳ - n b1 x̄\nb0 = ȳ - b1 x̄"


@pytest.mark.parametrize(
    ("name", "answer", "true", "false"),
    [
        ("slope-on-average", WEIGHTS + "  (using Σk = 0 and {})", "Σkx = 1", "Σkx = 0"),
        ("slope-on-average", WEIGHTS + "  ({})", "Σk = 0", "Σk = 1"),
        ("slope-on-average", WEIGHTS + ", where k_i = (x_i - x̄)/{}", "Sxx", "n"),
        ("slope-on-average", WEIGHTS + " because {}", "Σk = 0", "E(β̂₁) = β₁"),
        ("split-the-variation", SPLIT.format("Since {}"), "Σe(ŷ - ȳ) = 0", "Syy = SSreg + SSE"),
        ("solve-for-intercept", INTERCEPT + "  (as {})", "ȳ = b0 + b1 x̄", "ȳ = b0"),
        (
            "sxx-shortcut",
            r"\sum x_i^2 - n\bar x^2 \quad \text{{(since }} \sum x_i = {}\text{{)}}",
            r"n \bar x",
            r"\bar x",
        ),
    ],
)
def test_a_false_or_circular_reason_raises_a_doubt(name, answer, true, false):
    sound, unsound = (bank.find(name).judge(answer.format(reason)) for reason in (true, false))
    assert (sound.status, sound.doubtful) == ("correct", False)
    assert (unsound.status, unsound.doubtful) == ("correct", True)
    assert "Your reason" in unsound.message


@pytest.mark.parametrize("remark", ["(also if σ = 1)", "(as p = q)", "# since Σk = 1"])
def test_a_condition_a_comment_and_other_names_are_not_checked(remark):
    judgement = bank.find("slope-on-average").judge(f"{WEIGHTS}  {remark}")
    assert (judgement.status, judgement.doubtful) == ("correct", False)
