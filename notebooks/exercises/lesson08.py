"""Lesson 8: how sure we are."""

from typing import Any

import numpy as np

import olslab
from olslab.exercises import (
    Choice,
    Expression,
    FindError,
    Form,
    Function,
    Number,
    Slip,
    Steps,
    Written,
    samples,
)

SLOPE, SE, SIGMA = 454.16, 75.237, 232.91  # of Hubble's galaxies


def margin(x: np.ndarray, y: np.ndarray, x_new: float, t_star: float) -> float:
    line = olslab.fit(x, y)
    return t_star * line.sigma * np.sqrt(1 + 1 / line.n + (x_new - line.xbar) ** 2 / line.sxx)


def _line_part(x: Any, x_new: float) -> float:
    """The variance of the fitted line's height at `x_new`, in units of σ²."""
    return 1 / len(x) + (x_new - np.mean(x)) ** 2 / (len(x) * np.var(x))


def _new_points(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    return [
        (x, y, round(x.max() + rng.uniform(0.5, 2), 1), round(rng.uniform(2, 3), 2))
        for x, y in samples(rng, least=3)
    ]


QUESTIONS = [
    Number(
        "surer-interval",
        "Find the upper end of a 99% interval for Hubble's slope.",
        answer=SLOPE + 2.8188 * SE,
        also=["454 + 2.82 * 75.2", 666],
        tolerance=1,
        unit="km/s per Mpc",
        hints=[
            "The estimate and its standard error stay as they were. Only t* changes.",
            "A 99% interval leaves 0.5% in each tail, so take the t* with 0.995 to its left.",
        ],
        slips=[
            Slip("one-tail", SLOPE + 2.5083 * SE, "Share the 1% between two tails: use 0.995."),
            Slip(
                "normal-multiplier",
                SLOPE + 2.5758 * SE,
                "2.58 is for a known σ. We estimated it, so use t with 22 degrees of freedom.",
            ),
            Slip("same-level", SLOPE + 2.0739 * SE, "That is the 95% interval. Find a new t*."),
            Slip("margin-only", 2.8188 * SE, "That is the margin. Add it to the estimate."),
            Slip("lower-end", SLOPE - 2.8188 * SE, "That is the lower end. Add the margin."),
            Slip(
                "seedlings-df",
                SLOPE + 3.7074 * SE,
                "6 degrees of freedom were for eight seedlings. There are 24 galaxies.",
            ),
        ],
        solution=r"With 22 degrees of freedom $t^* = 2.819$, and $454.2 + 2.819 \times 75.2 = 666$."
        " To be surer, we must say less.",
    ),
    Choice(
        "meaning-of-95",
        "One crop gives a 95% interval for the slope of 1.1 to 2.5 cm per g. What is it that "
        "happens 95% of the time?",
        answer="b",
        options=[
            (
                "A new crop's fitted slope lands between 1.1 and 2.5.",
                "New slopes scatter about the true slope, not about this crop's. If this crop was "
                "unlucky, far fewer than 95% of them land there.",
            ),
            (
                "An interval made in this way contains the true slope.",
                "The 95% is the method's success rate. This one interval either hit or missed.",
            ),
            (
                "The true slope lies between 1.1 and 2.5, and the rest of the time it does not.",
                "The true slope never moves: it is the dashed line. It is the intervals that vary.",
            ),
            (
                "A seedling gains between 1.1 and 2.5 cm for each gram.",
                "The interval is for the slope of the true line. Single seedlings add their own "
                "luck, however well we know that line.",
            ),
        ],
        hints=["In the picture, what changes from crop to crop, and what stays put?"],
    ),
    Number(
        "t-for-500",
        "Hubble himself settled on a round 500 km/s per Mpc. Calculate $T$ for the claim "
        r"$\beta_1 = 500$, with its sign.",
        answer=(SLOPE - 500) / SE,
        also=["(454 - 500) / 75", -0.61],
        tolerance=0.01,
        hints=["How far is the estimate from the claim?", "Measure that gap in standard errors."],
        slips=[
            Slip("against-zero", SLOPE / SE, "That tests a slope of 0. Subtract the claim first."),
            Slip("not-divided", SLOPE - 500, "Now divide that gap by the standard error."),
            Slip(
                "over-sigma",
                (SLOPE - 500) / SIGMA,
                "σ̂ is the scatter of the points. Divide by the slope's standard error, σ̂/√Sxx.",
            ),
        ],
        solution="$(454.2 - 500)/75.2 = -0.61$. A miss of less than one standard error is entirely "
        "ordinary, so the data do not speak against 500. They do not prove it either.",
    ),
    Steps(
        "variance-of-the-height",
        r"Supply the missing lines, and end in terms of $\sigma$, $n$, $x_0$, $\bar{x}$ and "
        "$S_{xx}$. Type $x_0$ as `x0`.",
        start="Var(yhat0)",
        form=Form(using="sigma x0 xbar Sxx"),
        missing=[3, 4],
        working=[
            ("Var(ybar + (x0 - xbar) beta1hat)", "the line passes through the means"),
            ("Var(ybar) + Var((x0 - xbar) beta1hat)", "uncorrelated, so variances add"),
            ("Var(ybar) + (x0 - xbar)^2 Var(beta1hat)", "take the constant outside"),
            ("sigma^2 / n + (x0 - xbar)^2 sigma^2 / Sxx", "both variances are in lesson 7"),
        ],
        also=[
            "Var(ȳ) + (x₀ − x̄)² Var(β̂₁)\nσ²(1/n + (x₀ − x̄)²/Sxx)",
            "sigma^2/n + Var((x0 - xbar) beta1hat)\nsigma^2/n + sigma^2 (xbar - x0)^2 / S_xx",
        ],
        hints=[
            "x₀ − x̄ is a constant. How does a constant factor come out of a variance?",
            "From lesson 7, Var(ȳ) is σ²/n and Var(β̂₁) is σ²/Sxx.",
        ],
        slips=[
            Slip(
                "not-squared",
                "Var(ybar) + (x0 - xbar) Var(beta1hat)",
                "A factor comes out of a variance squared.",
            ),
            Slip(
                "mean-as-one-point",
                "sigma^2 + (x0 - xbar)^2 sigma^2 / Sxx",
                "σ² is the variance of one yᵢ. The mean of n of them varies less.",
            ),
        ],
    ),
    Expression(
        "variance-of-a-rise",
        "The line predicts that going from $x_0$ to $x_0 + a$ raises $y$ by the difference of its "
        r"two heights. Find the variance of that predicted rise, in terms of $a$, $\sigma$ and "
        "$S_{xx}$.",
        start="Var((beta0hat + beta1hat (x0 + a)) - (beta0hat + beta1hat x0))",
        answer="a^2 sigma^2 / Sxx",
        also=["(aσ)²/Σ(xᵢ − x̄)²", "sigma^2 a^2 sum(k_i^2)"],
        hints=[
            "Subtract the two heights before you take the variance. What cancels?",
            "The rise is a times β̂₁, and a is a constant.",
        ],
        slips=[
            Slip("not-squared", "a sigma^2 / Sxx", "A factor comes out of a variance squared."),
            Slip(
                "height-kept",
                "sigma^2 (1/n + a^2 / Sxx)",
                "The 1/n is doubt about the line's height. Both ends share it, so it cancels.",
            ),
            Slip("sd", "a sigma / sqrt(Sxx)", "That is the SD. The variance is its square."),
            Slip("slope-only", "sigma^2 / Sxx", "That is for a step of 1. This step is a."),
            Slip(
                "variances-added",
                "sigma^2 (2/n + ((x0 + a - xbar)^2 + (x0 - xbar)^2) / Sxx)",
                "Both heights come from one line, so they are correlated and their variances do "
                "not simply add. Subtract the heights first.",
            ),
            Slip(
                "variances-subtracted",
                "sigma^2 ((x0 + a - xbar)^2 - (x0 - xbar)^2) / Sxx",
                "Variances do not subtract. Subtract the heights first, then take the variance.",
            ),
        ],
        working=[
            ("Var(a beta1hat)", "the rest cancels"),
            ("a^2 Var(beta1hat)", "a comes out squared"),
            ("a^2 sigma^2 / Sxx", "from lesson 7"),
        ],
        solution="It does not depend on $x_0$: an error in the line's height cancels in a rise.",
    ),
    FindError(
        "prediction-variance-error",
        "Someone predicts at the centre of the data, where the line's height is $\\bar{y}$, and "
        "works out the variance of the miss. Which line is the first to go wrong?",
        lines=[
            "Var(beta0 + beta1 xbar + eps_0 - ybar)",
            "Var(eps_0 - ybar)",
            "Var(eps_0) + Var(-ybar)",
            "Var(eps_0) - Var(ybar)",
            "sigma^2 - sigma^2 / n",
        ],
        answer=4,
        also=["line 4", "4"],
        hints=[
            "Can a prediction be steadier than the new point's own error?",
            "How does the factor −1 come out of a variance?",
        ],
        solution=r"The factor $-1$ comes out squared, giving $\sigma^2 + \sigma^2/n$.",
    ),
    Steps(
        "variance-of-the-miss",
        r"Now predict at any $x_0$. You found that $\mathrm{Var}(\hat{y}_0) = \sigma^2 "
        r"(1/n + (x_0 - \bar{x})^2/S_{xx})$. Bring $\mathrm{Var}(y_0 - \hat{y}_0)$, a line at a "
        "time, to the same symbols. Type it as `Var(y0 - yhat0)`.",
        start="Var(y0 - yhat0)",
        form=Form(using="sigma x0 xbar Sxx"),
        working=[
            ("Var(y0) + Var(yhat0) - 2 Cov(y0, yhat0)", "the rule for sums, with a factor −1"),
            ("Var(y0) + Var(yhat0)", "the line is made from the old points alone"),
            ("sigma^2 + sigma^2 (1/n + (x0 - xbar)^2 / Sxx)", "put in the variances"),
            ("sigma^2 (1 + 1/n + (x0 - xbar)^2 / Sxx)", "take σ² outside"),
        ],
        also=[
            "Var(ε₀ − ŷ₀)\nVar(ε₀) + Var(ŷ₀)\nσ² + σ²/n + σ²(x₀ − x̄)²/Sxx",
            "Var(Y_0) + Var(yhat0)\nsigma^2 + Var(yhat0)\nsigma^2 (1 + 1/N + (x0 - xbar)^2 / SSxx)",
        ],
        hints=[
            "Use the rule for the variance of a sum. The second term has the factor −1.",
            "The line was fitted before the new point was seen. What is their covariance?",
        ],
        slips=[
            Slip(
                "variances-subtracted",
                "Var(y0) - Var(yhat0)",
                "The factor −1 comes out squared, so the variances add.",
            ),
            Slip(
                "new-point-constant",
                "Var(yhat0)",
                "y₀ is no constant: it has an error of its own, with variance σ².",
            ),
        ],
    ),
    Function(
        "code-prediction-margin",
        "Write a function that returns the margin (half the width) of the interval in which one "
        "new observation at `x_new` should fall. Use the multiplier `t_star` that it is given. "
        "Start with `line = olslab.fit(x, y)`, and work from `line.n`, `line.xbar`, `line.sxx` and "
        "`line.sigma`.",
        answer=margin,
        also=[
            lambda x, y, x_new, t: t * olslab.fit(x, y).sigma * (1 + _line_part(x, x_new)) ** 0.5,
            lambda x, y, x_new, t: (
                t * np.sqrt(olslab.fit(x, y).sse / (len(x) - 2) * (_line_part(x, x_new) + 1))
            ),
        ],
        data=_new_points,
        hints=[
            "A margin is t* times a standard error, and that is the root of an estimated variance.",
            "Take the variance of a new point's miss, and put σ̂ in place of σ.",
        ],
        slips=[
            Slip(
                "mean-interval",
                lambda x, y, x_new, t: t * olslab.fit(x, y).sigma * np.sqrt(_line_part(x, x_new)),
                "That is the margin for the mean. A new point brings its own error too, which adds "
                "1 under the root.",
            ),
            Slip(
                "line-taken-as-true",
                lambda x, y, x_new, t: t * olslab.fit(x, y).sigma,
                "That allows for the new point's error, but the fitted line is uncertain too.",
            ),
            Slip(
                "sds-added",
                lambda x, y, x_new, t: (
                    t * olslab.fit(x, y).sigma * (1 + np.sqrt(_line_part(x, x_new)))
                ),
                "Variances add, but standard deviations do not. The 1 goes under the root.",
            ),
            Slip(
                "no-root",
                lambda x, y, x_new, t: t * olslab.fit(x, y).sigma * (1 + _line_part(x, x_new)),
                "The bracket belongs to a variance. Take its square root.",
            ),
            Slip(
                "own-multiplier",
                lambda x, y, x_new, t: np.ptp(olslab.fit(x, y).prediction_interval(x_new)) / 2,
                "That is right for 95% only. Use t_star, so that it works at any level.",
            ),
            Slip(
                "whole-width",
                lambda x, y, x_new, t: 2 * margin(x, y, x_new, t),
                "That is the whole width. The margin is half of it.",
            ),
            Slip(
                "no-multiplier",
                lambda x, y, x_new, t: margin(x, y, x_new, 1),
                "That is the standard error. Multiply it by t*.",
            ),
        ],
    ),
    Written(
        "why-hubble-missed",
        "The 95% interval from Hubble's data runs from 298 to 610, nowhere near 70. Was he just "
        "among the unlucky 5%? Would the bootstrap have saved him, or more galaxies measured in "
        "the same way?",
        answer="No. The miss is about five standard errors, far too much for ordinary luck. An "
        "interval measures only how the slope varies from sample to sample, supposing that the "
        "model and the measurements are right. Distances that are all too small make every "
        "sample's slope too steep, and leave no trace in the scatter about the line. More such "
        "galaxies would give a narrower interval about the same wrong value, and the bootstrap "
        "only redraws the same wrong distances.",
        rubric=[
            "says that an interval covers the luck of the sample only",
            "names the shared error in the distances as the cause",
            "says that neither more data nor resampling removes such an error",
        ],
    ),
]
