"""Lesson 12: groups, an omitted variable, unequal variances and the hat matrix."""

import numpy as np

import olslab
from olslab.exercises import Choice, Form, Function, Slip, Steps, Written, samples


def robust_se(x: np.ndarray, y: np.ndarray) -> float:
    line = olslab.fit(x, y)
    k = (x - line.xbar) / line.sxx
    return np.sqrt(np.sum(k**2 * line.residuals**2))


def _by_matrices(x: np.ndarray, y: np.ndarray) -> float:
    weights = np.linalg.pinv(np.column_stack([np.ones(len(x)), x - x.mean()]))
    return np.sqrt(weights @ np.diag(olslab.fit(x, y).residuals ** 2) @ weights.T)[1, 1]


QUESTIONS = [
    Steps(
        "mean-of-the-ones",
        "Now for the Gentoos. Start from the second normal equation, "
        r"$\sum x_i (y_i - b_0 - b_1 x_i) = 0$, and get $b_0 + b_1$ alone on one side, a line at a "
        "time.",
        start="sum(x_i (y_i - b0 - b1 x_i)) = 0",
        given=["x_i^2 = x_i"],
        form=Form(solved_for="b0+b1"),
        working=[
            ("sum(x_i y_i) - b0 sum(x_i) - b1 sum(x_i^2) = 0", "multiply out; split the sum"),
            ("sum(x_i y_i) - b0 sum(x_i) - b1 sum(x_i) = 0", "xᵢ² is xᵢ"),
            ("b0 + b1 = sum(x_i y_i) / sum(x_i)", "move terms across; divide"),
        ],
        also=[
            "Σxᵢyᵢ = b₀Σxᵢ + b₁Σxᵢ²\n(b₀ + b₁) Σxᵢ = Σxᵢyᵢ\nb₀ + b₁ = Σxᵢyᵢ/Σxᵢ",
            "sum(X_i Y_i - b0 X_i - b1 X_i) = 0\nsum(X_i Y_i) - b0 n xbar - b1 n xbar = 0\n"
            "b1 + b0 = sum(X_i Y_i) / (n xbar)",
        ],
        hints=[
            "0² is 0 and 1² is 1, so Σxᵢ² is Σxᵢ.",
            "Both coefficients now multiply the same sum. Take it out as a factor.",
        ],
        slips=[
            Slip(
                "all-birds",
                "b0 + b1 = sum(x_i y_i) / n",
                "Σxᵢ counts only the birds that have xᵢ = 1, so it is less than n.",
            ),
            Slip(
                "intercept-n-times",
                "sum(x_i y_i) - n b0 - b1 sum(x_i) = 0",
                "Here b₀ is multiplied by xᵢ, so its sum is b₀Σxᵢ, and not nb₀.",
            ),
            Slip("x-cancelled", "b0 + b1 = sum(y_i)", "xᵢ cannot be cancelled from inside a sum."),
        ],
        solution="It is the Gentoos' mean: their depths added up, over their number.",
    ),
    Steps(
        "omitted-variable-bias",
        r"As in lesson 7, $\hat\beta_1 = \sum k_i y_i$, with $\sum k_i = 0$ and $\sum k_i x_i = "
        r"1$. Bring `E(beta1hat)`, a line at a time, to $\beta_1$ plus one more term. Type "
        r"$\beta_2$ as `beta2`.",
        start="E(beta1hat)",
        given=["y_i = beta0 + beta1 x_i + beta2 z_i + eps_i"],
        form=Form(without="beta0 y_i"),
        working=[
            ("E(sum(k_i y_i))", "the slope is a weighted sum"),
            ("sum(k_i E(y_i))", "the weights are constants"),
            ("sum(k_i (beta0 + beta1 x_i + beta2 z_i))", "the errors have mean 0"),
            ("beta0 sum(k_i) + beta1 sum(k_i x_i) + beta2 sum(k_i z_i)", "split the sum"),
            ("beta1 + beta2 sum(k_i z_i)", "the facts about kᵢ"),
        ],
        also=[
            "Σkᵢ E[yᵢ]\nΣkᵢ(β₀ + β₁xᵢ + β₂zᵢ)\nβ₀Σkᵢ + β₁Σkᵢxᵢ + β₂Σkᵢzᵢ\nβ₁ + β₂Σkᵢzᵢ",
            "E(sum(k_i (beta0 + beta1 x_i + beta2 z_i + eps_i)))\n"
            "sum(k_i (beta0 + beta1 x_i + beta2 z_i))\n"
            "beta0 sum(k_i) + beta1 sum(k_i x_i) + beta2 sum(k_i z_i)\n"
            "beta1 + beta2 sum((x_i - xbar) z_i) / Sxx",
        ],
        hints=[
            "Take E inside the sum. The mean of yᵢ now has three terms.",
            "Split the sum into three. You know two of them.",
        ],
        slips=[
            Slip("z-forgotten", "beta1", "That is lesson 7's model. Here E(yᵢ) has β₂zᵢ too."),
            Slip(
                "z-like-x",
                "beta1 + beta2",
                "Σkᵢxᵢ is 1 because the weights are made from x. Σkᵢzᵢ can be anything.",
            ),
        ],
    ),
    Choice(
        "harmless-omission",
        "Richer soil makes seedlings taller, and a gardener leaves it out of the model. In which "
        "case is the slope of height on dose still unbiased?",
        options=[
            (
                "The larger doses went to the richer soil.",
                "Then the dose gets the credit for the soil, and the slope is too high.",
            ),
            (
                "Each dose was given once in rich soil and once in poor.",
                "The slope of soil on dose is then 0, so the soil adds nothing to the slope.",
            ),
            (
                "The larger doses went to the poorer soil.",
                "Then the dose gets the blame for the soil, and the slope is too low.",
            ),
            (
                "Any of these, if there are thousands of seedlings.",
                "More points shrink a variance. They leave a bias as it is.",
            ),
        ],
        answer="b",
        hints=["The extra term is a product of two things. When is Σkᵢzᵢ equal to 0?"],
    ),
    Steps(
        "variance-with-a-funnel",
        r"Let $\mathrm{Var}(\varepsilon_i) = \sigma_i^2$, with the errors still uncorrelated. "
        r"Bring `Var(beta1hat)`, a line at a time, to a sum in $k_i$ and $\sigma_i$, which you can "
        "type as `sigma_i`.",
        start="Var(beta1hat)",
        given=["Var(eps_i) = sigma_i^2"],
        working=[
            ("Var(sum(k_i y_i))", "the slope is a weighted sum"),
            ("sum(Var(k_i y_i))", "uncorrelated, so variances add"),
            ("sum(k_i^2 Var(y_i))", "each weight comes out squared"),
            ("sum(k_i^2 sigma_i^2)", "yᵢ varies as εᵢ does"),
        ],
        also=[
            "Var(β₁ + Σkᵢεᵢ)\nΣkᵢ² Var(εᵢ)\nΣkᵢ²σᵢ²",
            "Var(sum((x_i - xbar) y_i) / Sxx)\nsum((x_i - xbar)^2 Var(y_i)) / Sxx^2\n"
            "sum((x_i - xbar)^2 sigma_i^2) / Sxx^2",
        ],
        hints=[
            "Write the slope as Σkᵢyᵢ. The variances of uncorrelated terms add.",
            "Each point now has its own variance, so that cannot go outside the sum.",
        ],
        slips=[
            Slip("not-squared", "sum(k_i sigma_i^2)", "A weight comes out of a variance squared."),
            Slip(
                "pulled-out",
                "sigma_i^2 sum(k_i^2)",
                "σᵢ changes from point to point, so it must stay inside the sum.",
            ),
            Slip(
                "product-split",
                "sum(sigma_i^2) / Sxx",
                "A sum of products is not the product of the sums. Keep kᵢ² beside its own σᵢ².",
            ),
            Slip(
                "averaged",
                "sum(sigma_i^2) / (n Sxx)",
                "That gives every point the average variance. Each must keep its own weight.",
            ),
        ],
    ),
    Function(
        "code-robust-se",
        r"We do not know each $\sigma_i^2$, but $e_i^2$ is a rough guess at it. Put that guess in "
        "your result, and return the square root. Start with `line = olslab.fit(x, y)`, and work "
        "from `line.xbar`, `line.sxx` and `line.residuals`.",
        answer=robust_se,
        also=[
            lambda x, y: (
                np.linalg.norm((x - x.mean()) * olslab.fit(x, y).residuals) / (len(x) * x.var())
            ),
            _by_matrices,
        ],
        data=lambda rng: samples(rng, least=5),
        hints=[
            "The weights are k = (x - line.xbar) / line.sxx.",
            "Multiply each squared weight by its own squared residual, and then add.",
        ],
        slips=[
            Slip(
                "no-root", lambda x, y: robust_se(x, y) ** 2, "That is the variance. Take a root."
            ),
            Slip(
                "usual",
                lambda x, y: olslab.fit(x, y).slope_se,
                "That is the usual standard error, which has one σ̂ for all the points.",
            ),
            Slip(
                "sxx-once",
                lambda x, y: robust_se(x, y) * np.sqrt(olslab.fit(x, y).sxx),
                "Squaring kᵢ squares its divisor, Sxx, too.",
            ),
        ],
    ),
    Steps(
        "variance-of-the-coefficients",
        r"For $\hat{\boldsymbol\beta}$, the matrix $\mathbf{A}$ is `(X^T X)^-1 X^T`, and its "
        r"transpose is `X (X^T X)^-1`. Write those in place of $\mathbf{A}$ and "
        r"$\mathbf{A}^\mathsf{T}$, and bring $\mathrm{Var}(\hat{\boldsymbol\beta})$, a line at a "
        r"time, to $\sigma$ and $\mathbf{X}$ alone.",
        start="Var(betahat_vec)",
        form=Form(
            using="sigma X",
            at_most=("X", 2, "A matrix stands beside its own inverse. Cancel the two."),
        ),
        working=[
            ("Var((X^T X)^-1 X^T y)", "from lesson 6"),
            ("(X^T X)^-1 X^T Var(y_vec) X (X^T X)^-1", "the rule for a constant matrix"),
            ("sigma^2 (X^T X)^-1 X^T X (X^T X)^-1", "put in the variance of y"),
            ("sigma^2 (X^T X)^-1", "a matrix cancels its inverse"),
        ],
        also=[
            "Var((X'X)^-1 X'y)\n(X'X)^-1 X' Var(y) ((X'X)^-1 X')'\nσ²(X'X)^-1",
            "(X'X)^-1 X' Var(y) X (X'X)^-1\nsigma^2 (X'X)^-1 X' X (X'X)^-1\nsigma^2 (X'X)^-1",
            "Var(β + (XᵀX)⁻¹Xᵀε)\n(XᵀX)⁻¹Xᵀ (σ²I) X(XᵀX)⁻¹\nσ²(XᵀX)⁻¹",
        ],
        hints=[
            "Write A, then Var(y), then the transpose of A, in that order.",
            "Var(y) is σ²I. The number σ² can go to the front, and I changes nothing.",
            "XᵀX now stands beside its own inverse.",
        ],
        slips=[
            Slip("not-inverted", "sigma^2 X^T X", "Two inverses meet one XᵀX. An inverse is left."),
            Slip(
                "middle-lost",
                "sigma^2 (X^T X)^-1 (X^T X)^-1",
                "Xᵀ and X stay in the middle, and cancel one of the inverses.",
            ),
        ],
    ),
    Written(
        "robust-is-not-unbiased",
        "A study fits wages to years of schooling, for 50,000 people. Asked about the family "
        "background that it left out, the author says: “Our sample is huge, and we used robust "
        "standard errors.” Is that an answer? Which way would you expect the slope to be wrong?",
        answer="No. A large sample shrinks the slope's variance, and robust standard errors "
        "estimate that variance better, but neither touches a bias. If a well-off family raises "
        "wages (β₂ > 0) and goes with more schooling (Σkᵢzᵢ > 0), the slope is too high by their "
        "product, and the study has a narrow interval about the wrong number. It needs to measure "
        "the background and put it in the model, or find schooling that was decided by chance.",
        rubric=[
            "separates the slope's bias from its variance",
            "says that neither more data nor robust standard errors remove a bias",
            "gets the direction from the signs of both factors",
        ],
    ),
]
