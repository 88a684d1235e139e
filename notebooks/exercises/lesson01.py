"""Lesson 1: which line is best."""

import numpy as np

from olslab.exercises import (
    Case,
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


def sse(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> float:
    residuals = y - (b0 + b1 * x)
    return (residuals**2).sum()


def points_and_lines(rng: np.random.Generator) -> list[Case]:
    # An intercept in halves keeps the numbers short, yet never passes through a whole point.
    return [(x, y, rng.integers(1, 4) + 0.5, float(rng.integers(2, 5))) for x, y in samples(rng)]


QUESTIONS = [
    Number(
        "one-residual",
        r"The seventh point is $(7, 8.1)$. What is its residual from the line "
        r"$\hat{y} = 2.5 + 0.85x$?",
        answer=8.1 - (2.5 + 0.85 * 7),
        also=["8.1 - 8.45", "-7/20"],
        tolerance=0.01,
        hints=["First find the height of the line at x = 7.", "Take that height away from 8.1."],
        slips=[
            Slip(
                "residual-sign",
                (2.5 + 0.85 * 7) - 8.1,
                "A residual is observed minus predicted, y − ŷ, so a point below the line has a "
                "negative one.",
            ),
            Slip(
                "prediction",
                2.5 + 0.85 * 7,
                "That is the prediction ŷ. The residual is the gap from there to the point.",
            ),
            Slip(
                "lost-bracket",
                8.1 - 2.5 + 0.85 * 7,
                "Take away the whole prediction: 8.1 − (2.5 + 0.85 × 7), with its bracket.",
            ),
        ],
        solution=r"The line predicts $2.5 + 0.85 \times 7 = 8.45$, so the residual is "
        "$8.1 - 8.45 = -0.35$. The point is 0.35 below the line.",
    ),
    Choice(
        "catch-the-line",
        "Look at those seven residuals, and at yours. What do they say about the handout's line?",
        options=[
            (
                "It could be the best: no line passes through all eight points.",
                "Every line misses, true. But look at the signs: do these misses fall on both "
                "sides?",
            ),
            (
                "It cannot be the best: raising it a little would shrink every miss.",
                "A negative residual means y is less than ŷ. Is the point then above the line or "
                "below it?",
            ),
            (
                "It cannot be the best: lowering it a little would shrink every miss.",
                "Every residual is negative, so the line runs above all eight points.",
            ),
            (
                "Nothing yet: first we must agree on how to score a line.",
                "Often we must. But if one move shrinks every miss at once, any sensible score "
                "improves. Is there such a move here?",
            ),
        ],
        answer="c",
        hints=["What do all eight have in common?", "Sketch one point with a negative residual."],
    ),
    Expression(
        "residual-sum",
        r"Use the rules of lesson 0 to write the sum of the residuals, "
        r"$\sum \big(y_i - (b_0 + b_1 x_i)\big)$, with the means $\bar{x}$ and $\bar{y}$ and no "
        "sum.",
        start="sum(y_i - (b0 + b1 x_i))",
        answer="n (ybar - b0 - b1 xbar)",
        also=["nȳ − nb₀ − nb₁x̄", "-n*(b_0 + b_1*x_bar - y_bar)"],
        form=Form(sums="none", using="b0 b1 xbar ybar"),
        hints=[
            "Remove the inner bracket, then split the sum in three.",
            "b₀ and b₁ are constants: they are the same for every point.",
            "Σyᵢ is n·ȳ and Σxᵢ is n·x̄.",
        ],
        slips=[
            Slip(
                "residual-sign",
                "n (b0 + b1 xbar - ybar)",
                "Every sign is reversed. A residual is observed minus predicted: yᵢ comes first.",
            ),
            Slip(
                "lost-bracket",
                "n (ybar - b0 + b1 xbar)",
                "The minus in front of the bracket applies to b₁xᵢ as well as to b₀.",
            ),
            Slip(
                "constant-once",
                "n ybar - b0 - n b1 xbar",
                "Σb₀ adds b₀ once for each point, so it is n·b₀.",
            ),
            Slip(
                "mean-for-sum",
                "ybar - b0 - b1 xbar",
                "That is the mean of the residuals. Their sum is n times as much.",
            ),
            Slip(
                "sum-is-mean",
                "ybar - n b0 - b1 xbar",
                "Σyᵢ is not ȳ but n·ȳ, and Σxᵢ is n·x̄.",
            ),
        ],
        working=[
            ("sum(y_i - b0 - b1 x_i)", "remove the bracket"),
            ("sum(y_i) - sum(b0) - sum(b1 x_i)", "split the sum"),
            ("sum(y_i) - n b0 - b1 sum(x_i)", "b₀ and b₁ are constants"),
            ("n ybar - n b0 - n b1 xbar", "a total is n times the mean"),
            ("n (ybar - b0 - b1 xbar)", "take out the factor n"),
        ],
    ),
    Steps(
        "through-the-means",
        r"The line through the point of means with slope $b_1$ is "
        r"$\hat{y} = \bar{y} + b_1 (x - \bar{x})$. Show, a line at a time, that its score "
        r"${\sum \big(y_i - \bar{y} - b_1 (x_i - \bar{x})\big)}$ is 0 whatever the slope.",
        start="sum(y_i - ybar - b1 (x_i - xbar))",
        form=Form(sums="none", using="", without="n"),
        also=[
            ["Σ(yᵢ − ȳ) − b₁Σ(xᵢ − x̄)", "0 − b₁·0", "0"],
            "sum(y - ybar - b1 x + b1 xbar)\nsum(y) - sum(ybar) - sum(b1 x) + sum(b1 xbar)\n"
            "sum(y) - n ybar - b1 sum(x) + n b1 xbar\nn ybar - n ybar - n b1 xbar + n b1 xbar\n0",
        ],
        hints=[
            "Split the sum in two, keeping yᵢ − ȳ together and xᵢ − x̄ together.",
            "Take b₁ outside. What did the deviations from a mean add up to in lesson 0?",
        ],
        slips=[
            Slip(
                "lost-bracket",
                "sum(y_i - ybar - b1 x_i - b1 xbar)",
                "−b₁ multiplies both terms in the bracket, so the second becomes +b₁x̄.",
            ),
            Slip(
                "constant-once",
                "sum(y_i) - ybar - b1 sum(x_i) + b1 xbar",
                "ȳ and b₁x̄ are inside the sum, so each is counted n times.",
            ),
        ],
        working=[
            ("sum(y_i - ybar) - sum(b1 (x_i - xbar))", "split the sum"),
            ("sum(y_i - ybar) - b1 sum(x_i - xbar)", "take b₁ outside"),
            ("0", "deviations from a mean add up to 0"),
        ],
    ),
    Choice(
        "absolute-or-squared",
        "On some other data, line A has the residuals $1, -1, 1, -1$ and line B has "
        "$0, 0, 0, -3$. Which line has the smaller total loss?",
        options=[
            (
                "A, by either loss.",
                "Add up the sizes of the misses for each line. Three of B's cost nothing.",
            ),
            (
                "B, by either loss.",
                "B hits three points, but what does its one miss cost once it is squared?",
            ),
            (
                "A by absolute loss, B by squared loss.",
                "Squaring leaves a miss of 1 as it is and magnifies a large one. Which line has "
                "the large one?",
            ),
            (
                "B by absolute loss, A by squared loss.",
                "Absolute loss: 4 for A, 3 for B. Squared loss: 4 for A, 9 for B. Which line is "
                "best depends on the loss that you choose.",
            ),
        ],
        answer="d",
        hints=[
            "Work out four totals: each loss for each line.",
            "A residual of −3 has the absolute loss 3 and the squared loss 9.",
        ],
    ),
    Function(
        "code-sse",
        "Finish the function `sse`, so that it returns the SSE of the line with intercept `b0` "
        "and slope `b1`. The data `x` and `y` arrive as NumPy arrays.",
        answer=sse,
        data=points_and_lines,
        also=[
            lambda x, y, b0, b1: sum((b0 + b1 * u - v) ** 2 for u, v in zip(x, y, strict=True)),
            lambda x, y, b0, b1: np.linalg.norm(y - b0 - b1 * x) ** 2,
        ],
        hints=[
            "b0 + b1 * x is the array of all the predictions.",
            "Take that from y to get the residuals. In Python a square is **2.",
            "Square first, then add up with .sum().",
        ],
        slips=[
            Slip(
                "square-of-sum",
                lambda x, y, b0, b1: (y - b0 - b1 * x).sum() ** 2,
                "You add and then square, so the misses still cancel. Square each one first.",
            ),
            Slip(
                "lost-bracket",
                lambda x, y, b0, b1: ((y - b0 + b1 * x) ** 2).sum(),
                "Take away the whole prediction: y − (b0 + b1·x), with its bracket.",
            ),
            Slip(
                "not-added",
                lambda x, y, b0, b1: (y - b0 - b1 * x) ** 2,
                "Those are the separate squares. Add them up to one number.",
            ),
            Slip(
                "mean-square",
                lambda x, y, b0, b1: ((y - b0 - b1 * x) ** 2).mean(),
                "That is the mean of the squares. The SSE is their sum.",
            ),
            Slip(
                "not-squared",
                lambda x, y, b0, b1: (y - b0 - b1 * x).sum(),
                "That is the plain sum of the residuals. Square each one first, with **2.",
            ),
            Slip(
                "swapped",
                lambda x, y, b0, b1: sse(x, y, b1, b0),
                "b0 and b1 have changed places. It is the slope, b1, that multiplies x.",
            ),
        ],
    ),
    Number(
        "slope-by-slider",
        "Move the sliders until the note under the picture says that you are within 2% of the "
        "best possible SSE. What is your slope $b_1$?",
        answer=37.6 / 42,  # Sxy / Sxx for the hand-sized points
        also=[0.89, "0.9"],
        tolerance=0.02,
        hints=[
            "Move b₀ until the SSE stops falling, then b₁, then b₀ again.",
            "If neither slider helps by itself, raise b₁ a notch and then lower b₀ to make up "
            "for it.",
        ],
        slips=[
            Slip(
                "handout-slope",
                0.85,
                "That is about the handout's slope. A slightly steeper line can do better.",
            ),
            Slip("intercept", 1.55, "That looks like your intercept b₀. Give b₁."),
        ],
        solution="For example, $b_0 = 1.55$ and $b_1 = 0.89$ give an SSE of 0.358.",
    ),
    Written(
        "why-a-valley",
        "The rings are not circles: they form a long valley that runs from upper left to lower "
        "right. What do the lines along its floor have in common? Why did that make the sliders "
        "hard to use one at a time?",
        answer="They all pass through, or close to, the point of means. Every $x$ here is "
        "positive, so a steeper slope lifts the line at every point, and a lower intercept brings "
        "it back: the two changes nearly cancel, and the SSE grows slowly. Moving one slider alone "
        "shifts the line off the middle of the data, which is up the side of the valley. To get "
        "along the floor you must move both, in opposite directions.",
        rubric=[
            "says that the lines pass through the middle of the data",
            "says that a steeper slope is offset by a lower intercept",
            "says that one slider alone moves up the side of the valley",
        ],
    ),
]
