"""Lesson 10: a file of one's own, and the libraries."""

import csv
from importlib.resources import files
from statistics import linear_regression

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


def slope_interval(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    from scipy import stats

    result = stats.linregress(x, y)
    margin = stats.t.ppf(0.975, len(x) - 2) * result.stderr
    return result.slope - margin, result.slope + margin


def _within(x: np.ndarray, y: np.ndarray, multiplier: float) -> tuple[float, float]:
    line = olslab.fit(x, y)
    return line.slope - multiplier * line.slope_se, line.slope + multiplier * line.slope_se


def _t(df: int) -> float:
    from scipy import stats  # slow to import, so not before it is needed

    return stats.t.ppf(0.975, df)


def _field_notes_slope() -> float:
    """The slope for the birds of field_notes.csv, in grams per millimetre."""
    rows = csv.DictReader((files("olslab") / "data/penguins.csv").read_text("utf-8").splitlines())
    gentoos = [bird for bird in rows if bird["species"] == "Gentoo" and bird["year"] == "2009"]
    lengths = [float(bird["flipper_length"]) for bird in gentoos if bird["body_mass"]]
    masses = [float(bird["body_mass"]) for bird in gentoos if bird["body_mass"]]
    return linear_regression(lengths, masses).slope


_SLOPE = _field_notes_slope()

QUESTIONS = [
    Number(
        "slope-in-grams",
        "A journal wants flippers in millimetres and masses in grams. What is the slope then?",
        answer=_SLOPE,
        also=[42, "0.423 * 1000 / 10"],
        tolerance=0.5,
        unit="g per mm",
        hints=[
            "Read the slope from the table. It is in kilograms per centimetre.",
            "A kilogram is 1,000 g. That gain in mass is spread over 10 mm.",
        ],
        slips=[
            Slip("mass-only", 10 * _SLOPE, "That is grams per centimetre. Convert the length too."),
            Slip(
                "length-multiplied",
                100 * _SLOPE,
                "A millimetre is the smaller step, so it brings less mass: divide by 10.",
            ),
            Slip(
                "still-kilograms",
                _SLOPE / 100,
                "That is still in kilograms. Convert the mass to grams, and the length to mm.",
            ),
        ],
        solution="0.423 kg per cm is 423 g per 10 mm, or 42.3 g per mm.",
    ),
    Choice(
        "supported-sentence",
        "Four more sentences were offered for the report. Which one does the fit support?",
        options=[
            (
                "If a Gentoo's flippers grew by 1 cm, it would gain 0.42 kg.",
                "The slope compares different birds. No bird's flippers were changed, and much of "
                "the difference goes with sex.",
            ),
            (
                "Of two Gentoos whose flippers differ by 1 cm, the one with the longer flippers "
                "is, 95% of the time, 0.28 to 0.56 kg heavier.",
                "The interval is for the average difference. Single birds scatter about the line, "
                "each by some 0.3 kg, so pairs differ far more widely.",
            ),
            (
                "A chick with 12 cm flippers should weigh about 1 kg.",
                "The line does give 1 kg there, but it has seen no flipper under 20 cm. "
                "That is extrapolation.",
            ),
            (
                "The line accounts for about half of the variation in these birds' masses.",
                "That is R² = 0.48. It describes these birds, and claims no cause.",
            ),
        ],
        answer="d",
        hints=["Look for a claim of cause, an extrapolation, and an average taken for one case."],
    ),
    Function(
        "code-scipy-interval",
        "SciPy's result has no interval. Complete `slope_interval` so that it calls `linregress` "
        "and returns the two ends, `low, high`, of the slope's 95% interval. Lesson 8's "
        "`stats.t.ppf` gives the multiplier $t^*$.",
        answer=slope_interval,
        also=[
            lambda x, y: olslab.fit(x, y).slope_interval(),
            lambda x, y: list(_within(x, y, _t(len(x) - 2))),
        ],
        data=lambda rng: samples(rng, least=3),
        tolerance=1e-3,
        hints=[
            "As in lesson 8: the slope, minus and plus t* standard errors.",
            "Leave 2.5% in each tail: ask ppf for 0.975. The line uses two degrees of freedom.",
            "t* is stats.t.ppf(0.975, len(x) - 2); the standard error is linregress's stderr.",
        ],
        slips=[
            Slip(
                "one-tail",
                lambda x, y: olslab.fit(x, y).slope_interval(0.9),
                "ppf(0.95, …) leaves 5% in each tail, which makes a 90% interval.",
            ),
            Slip(
                "normal-multiplier",
                lambda x, y: _within(x, y, 1.96),
                "1.96 is for a known σ. With σ̂ in its place, the multiplier comes from t.",
            ),
            Slip(
                "n-minus-one",
                lambda x, y: _within(x, y, _t(len(x) - 1)),
                "n − 1 is for a mean. A line has two coefficients, which leaves n − 2.",
            ),
            Slip(
                "all-n",
                lambda x, y: _within(x, y, _t(len(x))),
                "Fitting the line uses up two of the n degrees of freedom.",
            ),
            Slip(
                "ends-swapped",
                lambda x, y: olslab.fit(x, y).slope_interval()[::-1],
                "The ends are right, but the low one goes first.",
            ),
        ],
    ),
    Expression(
        "sigma-from-r",
        r"Nor does SciPy report $\hat\sigma$. Write $\hat\sigma^2$ in terms of $r$, $S_{yy}$ and "
        "$n$ alone.",
        start="sigmahat^2",
        answer="(1 - r^2) Syy / (n - 2)",
        also=["(Syy − r²Syy)/(n − 2)", "S_yy (1 - r)(1 + r) / (n-2)"],
        form=Form(using="r Syy"),
        hints=[
            "σ̂² is the SSE over n − 2.",
            "From lesson 5, the line explains the share r² of Syy. The SSE is the rest.",
        ],
        slips=[
            Slip("r-unsquared", "(1 - r) Syy / (n - 2)", "The share explained is r², not r."),
            Slip(
                "explained-share",
                "r^2 Syy / (n - 2)",
                "r²·Syy is the part that the line explains. The SSE is the rest.",
            ),
            Slip("all-n", "(1 - r^2) Syy / n", "The SSE is divided by n − 2, not by n."),
            Slip(
                "n-minus-one",
                "(1 - r^2) Syy / (n - 1)",
                "n − 1 is for a mean. A line has two coefficients, which leaves n − 2.",
            ),
            Slip("sse-only", "(1 - r^2) Syy", "That is the SSE. Divide by its degrees of freedom."),
            Slip("root", "sqrt((1 - r^2) Syy / (n - 2))", "That is σ̂. Its square is wanted."),
        ],
        working=[
            ("SSE / (n - 2)", "the definition"),
            ("(1 - R2) Syy / (n - 2)", "the share left over is 1 − R²"),
            ("(1 - r^2) Syy / (n - 2)", "R² is r²"),
        ],
    ),
    Steps(
        "score-of-a-flat-line",
        r"The flat line at $\bar{y}$ ignores the flippers, yet its uncentred $R^2$ is "
        r"$1 - \sum (y_i - \bar{y})^2 / \sum y_i^2$. Bring that, a line at a time, to $n$, "
        r"$\bar{y}$ and $S_{yy}$ alone. Then ask yourself when it is near 1.",
        start="1 - sum((y_i - ybar)^2) / sum(y_i^2)",
        form=Form(using="ybar Syy", sums="none"),
        working=[
            ("1 - Syy / sum(y_i^2)", "the definition of Syy"),
            ("1 - Syy / (Syy + n ybar^2)", "the short cut for Syy"),
            ("n ybar^2 / (Syy + n ybar^2)", "put over one denominator"),
        ],
        also=[
            "1 − (Σyᵢ² − nȳ²)/Σyᵢ²\nnȳ²/Σyᵢ²\nnȳ²/(Syy + nȳ²)",
            "1 - SST / sum(Y_i^2)\n1 - SST / (SST + N ybar^2)",
        ],
        hints=[
            "The sum on top has a name.",
            "Lesson 3's short cut, Syy = Σyᵢ² − nȳ², gives the sum below.",
        ],
        slips=[
            Slip("mean-once", "1 - Syy / (Syy + ybar^2)", "The short cut has nȳ², not ȳ²."),
            Slip("both-centred", "0", "That is the usual R². The sum below is not centred."),
        ],
        solution="It is near 1 whenever the mean of $y$ is large beside its spread.",
    ),
    FindError(
        "centred-y-error",
        r"A friend says that you can do without the constant if you first subtract $\bar{y}$ from "
        "every $y$, since the intercept is then 0, and offers this proof. Line 1 is that "
        "intercept. Which line is the first to go wrong?",
        lines=[
            "sum(y_i - ybar - beta1hat x_i) / n",
            "(sum(y_i - ybar) - sum(beta1hat x_i)) / n",
            "-sum(beta1hat x_i) / n",
            "-beta1hat sum(x_i) / n",
            "-beta1hat sum(x_i - xbar) / n",
            "0",
        ],
        answer=5,
        also=["line 5", "5"],
        hints=[
            "Name the rule behind each line.",
            "The friend subtracted the mean from y. Was anything subtracted from x?",
        ],
        solution=r"Line 5 treats $x$ as if it had been centred too. It was not, so the line still "
        r"needs an intercept, $-\hat\beta_1 \bar{x}$.",
    ),
    Number(
        "swapped-arguments",
        "A cyclist wants to predict a ride's minutes from its kilometres, and runs "
        "`sm.OLS(km, sm.add_constant(minutes)).fit()`. It reports a slope of 0.20 and an $R^2$ of "
        "0.80. What is the slope of the line that the cyclist meant to fit?",
        answer=0.80 / 0.20,
        also=["0.8/0.2", 4],
        tolerance=0.05,
        unit="minutes per km",
        hints=[
            "statsmodels takes y first. Which variable did it predict?",
            "The reported slope is Sxy/Syy, and the wanted one is Sxy/Sxx. Multiply them.",
            "As in lesson 5, the product of the two slopes is r².",
        ],
        slips=[
            Slip(
                "reciprocal",
                1 / 0.20,
                "1/slope is the same line read sideways. Swapping x and y changes which misses "
                "are squared, and so gives a different line.",
            ),
            Slip("as-reported", 0.20, "That is in km per minute: statsmodels takes y first."),
            Slip("squared-again", 0.80**2 / 0.20, "0.80 is already r². Do not square it again."),
            Slip("r-unsquared", 0.80**0.5 / 0.20, "The two slopes multiply to r², not to r."),
        ],
        solution="The call fitted km on minutes. The two slopes multiply to $R^2$, so the one "
        "wanted is $0.80/0.20 = 4$ minutes per km.",
    ),
    Written(
        "write-the-report",
        "Report the fit above in three or four sentences, for someone who has not taken this "
        "course. Include the caution that you think matters most.",
        answer="For the penguins: among 43 Gentoos weighing 4.4 to 6.0 kg, birds that were 1 kg "
        "heavier had flippers that were on average 1.1 cm longer (95% interval 0.75 to 1.5 cm). "
        "A single bird typically misses the line by 0.5 cm, and no one bird steers it. The figure "
        "mixes the sexes, and males are larger in both ways, so it does not say that a bird's "
        "flippers grow when it puts on weight. One unmeasured bird was left out.",
        rubric=[
            "says what was measured, on how many cases and over what range",
            "gives the slope in its units, sensibly rounded, with an interval",
            "says what the diagnostic plots showed",
            "gives a caution that fits these data, and claims no cause from the slope alone",
        ],
    ),
]
