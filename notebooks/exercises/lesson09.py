"""Lesson 9: when the line misleads."""

import csv
from importlib.resources import files
from statistics import linear_regression

import numpy as np

import olslab
from olslab.exercises import (
    Choice,
    Expression,
    Form,
    Function,
    Number,
    Slip,
    Steps,
    Written,
    samples,
)


def cooks_distances(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    line = olslab.fit(x, y)
    leverage = 1 / len(x) + (x - x.mean()) ** 2 / line.sxx
    return line.residuals**2 / (2 * line.sigma**2) * leverage / (1 - leverage) ** 2


def _by_refitting(x: np.ndarray, y: np.ndarray) -> list[float]:
    line = olslab.fit(x, y)
    others = [olslab.fit(np.delete(x, i), np.delete(y, i)) for i in range(len(x))]
    return [np.sum((line.fitted - o.predict(x)) ** 2) / (2 * line.sigma**2) for o in others]


def _gentoo_slope() -> float:
    rows = csv.DictReader((files("olslab") / "data/penguins.csv").read_text("utf-8").splitlines())
    birds = [bird for bird in rows if bird["species"] == "Gentoo" and bird["bill_length"]]
    lengths = [float(bird["bill_length"]) for bird in birds]
    depths = [float(bird["bill_depth"]) for bird in birds]
    return linear_regression(lengths, depths).slope


QUESTIONS = [
    Choice(
        "read-engel-residuals",
        "Going by the plainest pattern in these residuals, what should you expect of a 95% "
        "prediction interval for one household's spending on food?",
        options=[
            (
                "It is about right at every income, because the residuals average 0.",
                "Residuals always average 0 (lesson 5), so that says nothing. Look at the spread.",
            ),
            (
                "It is too narrow for the poor and too wide for the rich.",
                "The interval uses one σ̂ for everyone. At which end is the real spread smaller?",
            ),
            (
                "It is too wide for the poor and too narrow for the rich.",
                "The residuals fan out, since the rich have more choice in what they spend. "
                "One σ̂ for everyone is too large on the left and too small on the right.",
            ),
            (
                "It is too narrow at every income, because the errors are correlated.",
                "Correlation shows as long runs in the order of collection. This plot is against "
                "the fitted values, and what changes across it is the spread.",
            ),
        ],
        answer="c",
        hints=[
            "Which of the four faults of the bean plant does the picture resemble?",
            "Compare the spread on the left with that on the right. σ̂ is an average of both.",
        ],
    ),
    Number(
        "typo-residual",
        r"The hand-sized data have $x = 1, \dots, 8$, so $\bar{x} = 4.5$ and $S_{xx} = 42$. "
        "Someone types the last $y$ as 18.5 instead of 8.5, and fits the line again. By how much "
        "does that point's residual go up?",
        answer=10 * (1 - 1 / 8 - (8 - 4.5) ** 2 / 42),
        also=["35/6", 5.83],
        tolerance=0.05,
        hints=[
            "The residual is y − ŷ, and both of them go up.",
            "Work out the leverage at x = 8. The fitted value goes up by 10 times that.",
        ],
        slips=[
            Slip("line-stays", 10, "That holds only if the line stays put. It follows the point."),
            Slip(
                "fitted-rise",
                10 * (1 / 8 + 3.5**2 / 42),
                "That is how far the fitted value rises. The residual gets the rest of the 10.",
            ),
            Slip(
                "leverage-only",
                1 / 8 + 3.5**2 / 42,
                "That is the leverage: the share of the extra 10 by which the line follows.",
            ),
            Slip(
                "no-lift",
                10 * (1 - 3.5**2 / 42),
                "The leverage has a term 1/n too: the whole line rises with ȳ.",
            ),
            Slip(
                "no-tilt",
                10 * (1 - 1 / 8),
                "The line tilts as well as rising: the leverage has a second term.",
            ),
        ],
        solution=r"$h_8 = 1/8 + 3.5^2/42 = 5/12$, so the fitted value rises by $4.17$ and the "
        "residual by only $10 - 4.17 = 5.83$. The line hides two fifths of the mistake.",
    ),
    Steps(
        "leverages-add-up",
        r"Start from $\sum h_i$ and bring it, a line at a time, to a plain number.",
        start="sum(h_i)",
        form=Form(using="", without="n", sums="none"),
        also=[
            ["Σ(1/n) + Σ((xᵢ − x̄)²)/Sxx", "1 + 1", "2"],
            "sum(1/n + k_i (x_i - xbar))\n1 + sum(k_i (x_i - xbar))\n2",
        ],
        hints=[
            "Put in the formula for hᵢ, and split the sum.",
            "1/n is added n times, and 1/Sxx can go outside its sum.",
            "What is left in the second sum has a name.",
        ],
        slips=[
            Slip(
                "constant-once",
                "1/n + sum((x_i - xbar)^2) / Sxx",
                "The term 1/n is added once for each point, which makes 1.",
            ),
            Slip(
                "squares-vanish",
                "1",
                "Each of the two sums comes to 1. The deviations xᵢ − x̄ add up to 0, "
                "but their squares add up to Sxx.",
            ),
        ],
        working=[
            ("sum(1/n + (x_i - xbar)^2 / Sxx)", "the formula for hᵢ"),
            ("sum(1/n) + sum((x_i - xbar)^2) / Sxx", "split; take Sxx outside"),
            ("1 + sum((x_i - xbar)^2) / Sxx", "1/n is added n times"),
            ("1 + 1", "that sum is Sxx"),
            ("2", "add"),
        ],
    ),
    Steps(
        "variance-of-a-residual",
        r"Lesson 8's variance of the line's height, at $x_0 = x_i$, says that "
        r"$\mathrm{Var}(\hat{y}_i)$ is $\sigma^2 h_i$ as well. Bring $\mathrm{Var}(e_i)$, a line "
        r"at a time, to $\sigma$ and $h_i$ alone.",
        start="Var(e_i)",
        form=Form(using="sigma h_i"),
        working=[
            ("Var(y_i - yhat_i)", "the residual"),
            ("Var(y_i) - 2 Cov(y_i, yhat_i) + Var(yhat_i)", "the rule for sums, with a factor −1"),
            ("sigma^2 - 2 sigma^2 h_i + sigma^2 h_i", "put in all three"),
            ("sigma^2 (1 - h_i)", "collect"),
        ],
        also=[
            "Var(yᵢ) + Var(ŷᵢ) − 2Cov(yᵢ, ŷᵢ)\nσ² + σ²hᵢ − 2σ²hᵢ\nσ² − σ²hᵢ",
            "Var(Y_i - Yhat_i)\nVar(Y_i) + Var(Yhat_i) - 2 Cov(Yhat_i, Y_i)\n(1 - h_i) sigma^2",
        ],
        hints=[
            "Write eᵢ as yᵢ − ŷᵢ, and use the rule for the variance of a sum.",
            "This point helped to make the line, so the covariance is not 0. It is just above.",
        ],
        slips=[
            Slip(
                "as-a-new-point",
                "Var(y_i) + Var(yhat_i)",
                "That holds for a new point. This one helped to make the line, so keep the "
                "covariance of yᵢ and ŷᵢ.",
            ),
            Slip(
                "residual-as-error",
                "sigma^2",
                "That comes to σ², the variance of the error. The covariance is taken away twice.",
            ),
        ],
    ),
    Function(
        "code-cooks-distance",
        "Complete `cooks_distances` so that it returns an array with every point's $D_i$. `x` and "
        "`y` are NumPy arrays. Start with `line = olslab.fit(x, y)`, and work from "
        "`line.residuals`, `line.sigma` and the formula for $h_i$.",
        answer=cooks_distances,
        also=[_by_refitting, lambda x, y: olslab.fit(x, y).cooks_distance],
        data=lambda rng: samples(rng, least=5),
        hints=[
            "The leverages are 1 / len(x) + (x - x.mean()) ** 2 / line.sxx, or line.leverage.",
            "Arithmetic on arrays works on every point at once, so you need no loop.",
            "line.sigma is σ̂, and needs squaring. Put brackets round 2σ̂².",
        ],
        slips=[
            Slip(
                "unsquared-bracket",
                lambda x, y: cooks_distances(x, y) * (1 - olslab.fit(x, y).leverage),
                "The bracket 1 − hᵢ is squared.",
            ),
            Slip(
                "lost-two",
                lambda x, y: 2 * cooks_distances(x, y),
                "Yours are twice too large. Divide by 2, the number of coefficients.",
            ),
            Slip(
                "unsquared-sigma",
                lambda x, y: cooks_distances(x, y) * olslab.fit(x, y).sigma,
                "line.sigma is σ̂, and the formula has σ̂².",
            ),
            Slip(
                "times-sigma",
                lambda x, y: cooks_distances(x, y) * olslab.fit(x, y).sigma ** 4,
                "Python reads a / 2 * b as (a / 2) * b. Put brackets round 2σ̂².",
            ),
        ],
    ),
    Expression(
        "residual-variances-add-up",
        r"Use what you know of the leverages to write $\sum \mathrm{Var}(e_i)$ in terms of $n$ and "
        r"$\sigma$ alone, with no sum. (You have seen the answer before.)",
        start="sum(Var(e_i))",
        answer="(n - 2) sigma^2",
        also=["nσ² − 2σ²", "n sigma**2 (1 - 2/n)"],
        form=Form(using="sigma", sums="none"),
        hints=["Add up σ²(1 − hᵢ) over all n points.", "Σ1 = n, and you know Σhᵢ."],
        slips=[
            Slip(
                "errors-not-residuals",
                "n sigma^2",
                "That is the total for the errors. Each residual has the factor 1 − hᵢ.",
            ),
            Slip("one-leverage", "(n - 1) sigma^2", "The leverages add up to 2, not to 1."),
            Slip("constant-once", "-sigma^2", "The 1 in 1 − hᵢ is added n times."),
            Slip("lost-square", "(n - 2) sigma", "A variance has σ², not σ."),
        ],
        working=[
            ("sum(sigma^2 (1 - h_i))", "the variance of a residual"),
            ("sigma^2 (n - sum(h_i))", "take σ² outside and split the sum"),
            ("sigma^2 (n - 2)", "the leverages add up to 2"),
        ],
        solution="This is lesson 7's expected SSE again. The 2 in $n - 2$ is the total leverage.",
    ),
    Number(
        "two-gentoos",
        "One Gentoo's bill is 10 mm longer than another's. How much deeper do you expect it to be? "
        "(If shallower, give a negative number.)",
        answer=10 * _gentoo_slope(),
        also=[2.05, "10 * 0.205"],
        tolerance=0.1,
        unit="mm",
        hints=[
            "Both birds are Gentoos. Which of the four lines compares such birds?",
            "A slope is the difference in depth for 1 mm of length.",
        ],
        slips=[
            Slip(
                "pooled",
                -0.85,
                "That is the line for all the birds, which mostly compares one species with "
                "another. These two are of the same species.",
            ),
            Slip("pooled-per-millimetre", -0.085, "Use the Gentoos' own slope, and 10 mm of it."),
            Slip("adelie", 1.79, "That is the Adelies' slope. These two birds are Gentoos."),
            Slip("per-millimetre", 0.205, "That is for 1 mm of length. These differ by 10 mm."),
        ],
        solution="Both are Gentoos, so use the Gentoo slope: 10 mm × 0.205 = 2.05 mm deeper. "
        "The line for all the birds gets even the sign wrong.",
    ),
    Written(
        "slope-is-not-cause",
        "A clinic plots how far its patients can walk, a month after a knee operation, against "
        "their hours of physiotherapy. The slope is −40 metres for each hour, with a narrow "
        "interval, and all four diagnostic panels look healthy. The manager wants to cut the "
        "physiotherapy. What would you say, and what would settle the matter?",
        answer="The slope says that patients who had more physiotherapy walked less far. It does "
        "not say what the physiotherapy did to them. Those with the worst knees are given the most "
        "hours, and would have walked less anyway, so it could help every patient and the slope "
        "still be negative. Neither the interval nor the panels can rule out a variable that is "
        "not in the data. Comparing patients whose knees were equally bad would help. Offering "
        "extra hours by lottery would settle it, since then only chance decides who gets them.",
        rubric=[
            "separates comparing patients from changing a patient's hours",
            "names something that could drive both, such as the state of the knee",
            "says that a narrow interval and healthy panels do not rule that out",
            "proposes letting chance decide the hours, or at least comparing like with like",
        ],
    ),
]
