"""Lesson 7: what another sample would give."""

from math import sqrt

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


def estimate_sigma(x: np.ndarray, y: np.ndarray) -> float:
    return np.sqrt(olslab.fit(x, y).sse / (len(x) - 2))


QUESTIONS = [
    Expression(
        "variance-of-a-mix",
        r"Write $\mathrm{Var}(7 + 4\varepsilon_1 - 2\varepsilon_2)$ in terms of $\sigma$, under "
        "the three assumptions.",
        start="Var(7 + 4 eps_1 - 2 eps_2)",
        answer="20 sigma^2",
        also=["16σ² + 4σ²", "(4^2 + (-2)^2) * sigma**2"],
        hints=[
            "Adding 7 moves every value by the same amount, so the spread does not change.",
            "The errors are uncorrelated, so Var(4ε₁) and Var(−2ε₂) simply add.",
            "A constant factor comes out of a variance squared, and Var(ε₁) = Var(ε₂) = σ².",
        ],
        slips=[
            Slip(
                "variances-subtracted",
                "12 sigma^2",
                "Subtracting noise makes more noise, not less: the factor −2 comes out as (−2)².",
            ),
            Slip("not-squared", "2 sigma^2", "A factor comes out of a variance squared."),
            Slip("sizes-added", "6 sigma^2", "Square the factors 4 and −2 before you add them."),
            Slip("constant-kept", "7 + 20 sigma^2", "The 7 never varies, so it adds no variance."),
            Slip("greenhouse-only", "80", "That is right for σ = 2. Keep σ as a symbol."),
            Slip("lost-square", "20 sigma", "An error's variance is σ². σ is its SD."),
        ],
        working=[
            ("Var(4 eps_1 - 2 eps_2)", "a shift changes no spread"),
            ("Var(4 eps_1) + Var(-2 eps_2)", "variances add"),
            ("16 Var(eps_1) + 4 Var(eps_2)", "factors come out squared"),
            ("20 sigma^2", "each variance is σ²"),
        ],
    ),
    Steps(
        "weights-times-x",
        r"The third fact is $\sum k_i x_i = 1$. Write the two missing lines of its proof.",
        start="sum(k_i x_i)",
        form=Form(using=(), sums="none"),
        working=[
            ("sum((x_i - xbar) x_i) / Sxx", "write out kᵢ"),
            ("(sum(x_i^2) - xbar sum(x_i)) / Sxx", "multiply out; split the sum"),
            ("(sum(x_i^2) - n xbar^2) / Sxx", "a total is n times the mean"),
            ("1", "the top is the short cut for Sxx"),
        ],
        missing=[2, 3],
        also=[
            ["(Σxᵢ² − x̄Σxᵢ)/Sxx", "(Σxᵢ² − x̄ · n x̄)/Sxx"],
            [
                r"\frac{1}{S_{xx}} \left(\sum x_i^2 - \sum \bar{x} x_i\right)",
                r"\frac{1}{S_{xx}} \left(\sum x_i^2 - n \bar{x}^2\right)",
            ],
        ],
        hints=[
            "Multiply the bracket by xᵢ, and split the sum in two.",
            "Take x̄ outside the second sum, then put n x̄ in the place of Σxᵢ.",
        ],
        slips=[
            Slip("lost-sxx", "sum((x_i - xbar) x_i)", "Each kᵢ has Sxx below the line."),
            Slip(
                "lost-factor",
                "(sum(x_i^2) - n xbar) / Sxx",
                "xᵢ multiplies both terms in the bracket, x̄ as well.",
            ),
        ],
    ),
    Steps(
        "slope-on-average",
        r"Work out $\mathrm{E}[\hat\beta_1]$, a line at a time, until no sum is left. Begin with "
        "`E(sum(k_i y_i))`, and type the true coefficients as `beta0` and `beta1`.",
        start="E(beta1hat)",
        form=Form(using="beta0 beta1", sums="none"),
        working=[
            ("E(sum(k_i y_i))", "the slope is a weighted sum"),
            ("sum(k_i E(y_i))", "expected values add; kᵢ is a constant"),
            ("sum(k_i (beta0 + beta1 x_i))", "the model; luck averages to 0"),
            ("beta0 sum(k_i) + beta1 sum(k_i x_i)", "split the sum"),
            ("beta1", "the sums are 0 and 1"),
        ],
        also=[
            ["E[Σkᵢyᵢ]", "β₀Σkᵢ + β₁Σkᵢxᵢ", "β₁"],
            [
                r"E[\sum k_i (\beta_0 + \beta_1 x_i + \varepsilon_i)]",
                r"E[\beta_0 \sum k_i + \beta_1 \sum k_i x_i + \sum k_i \varepsilon_i]",
                r"\beta_1 + \sum k_i E[\varepsilon_i]",
                r"\beta_1",
            ],
        ],
        hints=[
            "Follow the working for any weights, with kᵢ in the place of wᵢ.",
            "Two sums are left, Σkᵢ and Σkᵢxᵢ. You know both.",
        ],
        slips=[
            Slip("weights-add-to-one", "beta0 + beta1", "The kᵢ add up to 0, not 1."),
            Slip(
                "still-random",
                "sum(k_i y_i)",
                "That still changes from crop to crop. Each yᵢ has to become its average, E[yᵢ].",
            ),
        ],
    ),
    Expression(
        "ratio-slope-bias",
        r"A friend estimates the slope by $\bar{y}/\bar{x}$, the mean height over the mean dose. "
        r"Find $\mathrm{E}[\bar{y}/\bar{x}]$ in terms of $\beta_0$, $\beta_1$ and the $x$ values, "
        "to see whether that is unbiased.",
        start="E(ybar / xbar)",
        answer="beta1 + beta0 / xbar",
        also=["(β₀ + β₁x̄)/x̄", "n beta_0 / sum(x_i) + beta_1"],
        hints=[
            "The doses are fixed, so 1/x̄ is a constant and comes out of E.",
            "You have just seen E[ȳ].",
        ],
        slips=[
            Slip(
                "assumed-unbiased",
                "beta1",
                "That holds only if the true line goes through the origin. E[ȳ] has a β₀ in it.",
            ),
            Slip(
                "still-random",
                "ybar / xbar",
                "That still changes from crop to crop. An expected value is a constant: it holds "
                "the true β₀ and β₁, with no hats and no y.",
            ),
            Slip("not-divided", "beta0 + beta1 xbar", "That is E[ȳ]. Now divide by x̄."),
            Slip("half-divided", "beta0 + beta1", "Divide both terms of E[ȳ] by x̄."),
        ],
        working=[
            ("E(ybar) / xbar", "x̄ is a constant"),
            ("(beta0 + beta1 xbar) / xbar", "the mean of ȳ"),
            ("beta1 + beta0 / xbar", "divide each term"),
        ],
        solution=r"It is biased by $\beta_0/\bar{x}$. For the seedlings it averages 3.72, not 1.5.",
    ),
    Steps(
        "intercept-on-average",
        "Use your result for the slope to show that the intercept is unbiased: go from "
        r"$\mathrm{E}[\hat\beta_0]$ to $\beta_0$.",
        start="E(beta0hat)",
        form=Form(using="beta0", sums="none"),
        working=[
            ("E(ybar - beta1hat xbar)", "from lesson 3"),
            ("E(ybar) - xbar E(beta1hat)", "x̄ is a constant"),
            ("beta0 + beta1 xbar - beta1 xbar", "the averages of ȳ and of the slope"),
            ("beta0", "cancel"),
        ],
        also=[
            ["E[ȳ] − x̄E[β̂₁]", "E[ȳ] − x̄β₁", "β₀ + β₁x̄ − β₁x̄", "β₀"],
            [
                r"E[\bar{y}] - \beta_1 \bar{x}",
                r"(\beta_0 + \beta_1 \bar{x}) - \beta_1 \bar{x}",
                r"\beta_0",
            ],
        ],
        hints=[
            "Write β̂₀ as ȳ − β̂₁x̄. Expected values add, and x̄ is a constant.",
            "Put in E[ȳ] = β₀ + β₁x̄ and E[β̂₁] = β₁.",
        ],
        slips=[
            Slip(
                "still-random",
                "ybar - beta1 xbar",
                "ȳ is random too, since it is made of the heights. Its average is β₀ + β₁x̄.",
            ),
            Slip("lost-slope", "beta0 - beta1 xbar", "E[ȳ] is β₀ + β₁x̄, not β₀ alone."),
        ],
    ),
    Steps(
        "slope-variance",
        r"Bring $\mathrm{Var}(\hat\beta_1)$, a line at a time, to an expression in just $\sigma$ "
        "and $S_{xx}$. Begin by writing the slope as a weighted sum.",
        start="Var(beta1hat)",
        form=Form(using="sigma Sxx", sums="none"),
        working=[
            ("Var(sum(k_i y_i))", "the slope is a weighted sum"),
            ("sum(k_i^2 Var(y_i))", "variances add; kᵢ comes out squared"),
            ("sigma^2 sum(k_i^2)", "each variance is σ²"),
            ("sigma^2 / Sxx", "the kᵢ² add up to 1/Sxx"),
        ],
        also=[
            ["Var(Σkᵢyᵢ)", "σ²Σkᵢ²", "σ²/Sxx"],
            [
                r"Var(\sum k_i \varepsilon_i)",
                r"\sum k_i^2 Var(\varepsilon_i)",
                r"\sigma^2 \sum \frac{(x_i - \bar{x})^2}{S_{xx}^2}",
                r"\frac{\sigma^2}{S_{xx}}",
            ],
        ],
        hints=[
            "Follow the working for any weights, with kᵢ in the place of wᵢ.",
            "One of the three facts about the weights gives Σkᵢ².",
        ],
        slips=[
            Slip(
                "not-squared",
                "sigma^2 sum(k_i)",
                "A weight comes out of a variance squared. The sum is Σkᵢ², not Σkᵢ or (Σkᵢ)².",
            ),
            Slip("lost-square", "sigma / Sxx", "An error's variance is σ². σ is its SD."),
            Slip("squared-twice", "sigma^2 / Sxx^2", "Σkᵢ² is Sxx/Sxx², so one Sxx cancels."),
        ],
    ),
    Number(
        "doses-at-the-ends",
        "Another gardener also has eight seedlings, but gives four of them 1 g and the other four "
        r"8 g. With $\sigma = 2$ cm, what is the standard deviation of that gardener's slope?",
        answer=2 / sqrt(98),
        also=["2/sqrt(98)", 0.2],
        tolerance=0.005,
        unit="cm per g",
        hints=[
            "The mean dose is still 4.5 g. How far is each dose from it?",
            "Sxx adds up eight squared distances. The standard deviation is σ/√Sxx.",
        ],
        slips=[
            Slip("variance", 4 / 98, "That is the variance. Take its square root."),
            Slip("old-doses", 2 / sqrt(42), "That is for doses 1 to 8. Work out the new Sxx."),
            Slip("two-points", 2 / sqrt(24.5), "Sxx has a term for each of the eight seedlings."),
            Slip("no-root", 2 / 98, "The root of σ²/Sxx is σ/√Sxx: take the root of both."),
        ],
        solution=r"Every dose is 3.5 g from the mean, so $S_{xx} = 8 \times 3.5^2 = 98$ and "
        r"$\sigma/\sqrt{S_{xx}} = 0.202$. That beats 0.309 at no extra cost, but with only two "
        "doses the gardener could never notice a curve.",
    ),
    Expression(
        "covariance-of-estimates",
        "The rule for variances has a twin for two sets of weights: "
        r"$\mathrm{Cov}(\sum w_i y_i, \sum d_i y_i) = \sigma^2 \sum w_i d_i$. Use it to write "
        r"$\mathrm{Cov}(\hat\beta_0, \hat\beta_1)$ in terms of $\sigma$, $\bar{x}$ and $S_{xx}$.",
        start="Cov(beta0hat, beta1hat)",
        answer="-sigma^2 xbar / Sxx",
        also=["−x̄σ²/Σ(xᵢ − x̄)²", "sigma^2 (0 - xbar (1/S_xx))"],
        form=Form(without="k_i"),
        hints=[
            "The intercept's weights are 1/n − x̄kᵢ, and the slope's are kᵢ.",
            "Multiply them and split the sum. You know Σkᵢ and Σkᵢ².",
        ],
        slips=[
            Slip("lost-minus", "sigma^2 xbar / Sxx", "The intercept's weights have −x̄kᵢ in them."),
            Slip(
                "uncorrelated",
                "0",
                "The errors are uncorrelated, but both estimates are made from the same errors. "
                "Multiply their weights and add up.",
            ),
            Slip("lost-sigma", "-xbar / Sxx", "That is the sum of the products. Multiply by σ²."),
            Slip(
                "weights-add-to-one",
                "sigma^2 (1/n - xbar / Sxx)",
                "The slope's weights add up to 0, not 1, so Σkᵢ/n vanishes.",
            ),
        ],
        working=[
            ("sigma^2 sum((1/n - xbar k_i) k_i)", "the twin rule"),
            ("sigma^2 (sum(k_i) / n - xbar sum(k_i^2))", "split the sum"),
            ("-sigma^2 xbar / Sxx", "the facts about kᵢ"),
        ],
        solution=r"It is negative when $\bar{x} > 0$. The line pivots about the data's centre, "
        "so a slope that is too steep tends to come with an intercept that is too low.",
    ),
    Function(
        "code-sigma",
        r"Write a function that takes two arrays and returns $\hat\sigma$. You may take the SSE "
        "from `olslab.fit(x, y).sse`. For $n$ use `len(x)`, since `n` here is a symbol.",
        answer=estimate_sigma,
        also=[
            lambda x, y: olslab.fit(x, y).sigma,
            lambda x, y: np.std(olslab.fit(x, y).residuals, ddof=2),
        ],
        data=lambda rng: samples(rng, least=3),
        hints=[
            "First find σ̂². How many degrees of freedom does a line leave?",
            "Divide the SSE by len(x) - 2, in brackets, then use np.sqrt.",
        ],
        slips=[
            Slip(
                "over-n",
                lambda x, y: np.std(olslab.fit(x, y).residuals),
                "Dividing by n comes out too small, because the line was chosen to hug these very "
                "points. E[SSE] holds only n − 2 lots of σ².",
            ),
            Slip(
                "over-n-minus-one",
                lambda x, y: np.std(olslab.fit(x, y).residuals, ddof=1),
                "n − 1 is right when only a mean has been fitted. A line fits two numbers.",
            ),
            Slip(
                "no-root",
                lambda x, y: estimate_sigma(x, y) ** 2,
                "That is σ̂², the estimated variance. Take its square root.",
            ),
        ],
    ),
    Steps(
        "rival-variance",
        r"The rival's variance is $\sigma^2 \sum (k_i + d_i)^2$. Given that $\sum k_i d_i = 0$, "
        r"bring it, a line at a time, to an expression in just $\sigma$, $S_{xx}$ and the $d_i$. "
        "Then ask yourself whether it can be less than ours.",
        start="sigma^2 sum((k_i + d_i)^2)",
        given=["sum(k_i d_i) = 0"],
        form=Form(using="sigma Sxx d_i"),
        working=[
            ("sigma^2 sum(k_i^2 + 2 k_i d_i + d_i^2)", "open the square"),
            ("sigma^2 (sum(k_i^2) + 2 sum(k_i d_i) + sum(d_i^2))", "split the sum"),
            ("sigma^2 (sum(k_i^2) + sum(d_i^2))", "the middle term is 0"),
            ("sigma^2 / Sxx + sigma^2 sum(d_i^2)", "the kᵢ² add up to 1/Sxx"),
        ],
        also=[
            ["σ²(Σkᵢ² + 2Σkᵢdᵢ + Σdᵢ²)", "σ²(1/Sxx + Σdᵢ²)"],
            [
                r"\sigma^2 \sum (k_i^2 + 2 k_i d_i + d_i^2)",
                r"\sigma^2 \sum k_i^2 + 2\sigma^2 \sum k_i d_i + \sigma^2 \sum d_i^2",
                r"\frac{\sigma^2}{S_{xx}} + \sigma^2 \sum d_i^2",
            ],
        ],
        hints=[
            "Open the square and split the sum in three.",
            "The middle sum is given, and the first is one of the three facts about the kᵢ.",
        ],
        slips=[
            Slip(
                "lost-sigma",
                "sigma^2 / Sxx + sum(d_i^2)",
                "σ² multiplies every sum, the last as well.",
            ),
            Slip(
                "square-of-sum",
                "sigma^2 sum(d_i^2)",
                "Σkᵢ is 0, but Σkᵢ² is not: it squares first and then adds.",
            ),
        ],
    ),
    Choice(
        "skewed-errors",
        "In another greenhouse the errors are lopsided: most seedlings fall a little short, and a "
        "few shoot up. They still have mean zero, equal variance and no correlation. What is lost?",
        answer="d",
        options=[
            (
                "The slope is no longer unbiased.",
                "That proof used only mean zero. The few large errors balance the many small ones.",
            ),
            (
                r"The slope's variance is no longer $\sigma^2/S_{xx}$.",
                "That proof used equal variance and no correlation, and both still hold.",
            ),
            (
                "Some other unbiased weighted sum now has a smaller variance.",
                "Gauss–Markov used the three assumptions and nothing about the errors' shape.",
            ),
            (
                "None of these.",
                "No proof in this lesson used the errors' shape. Only exact t results need it.",
            ),
        ],
        hints=["Look at the assumptions listed under each proof. Is a bell shape among them?"],
    ),
    Written(
        "errors-and-residuals",
        "A friend says: “The residuals are the errors, so their mean square is the natural "
        r"estimate of $\sigma^2$.” Explain what is wrong, and in which direction. What happens "
        "with just two points?",
        answer="Errors are measured from the true line, which we never see; residuals are measured "
        "from the fitted one. The fitted line has the smallest SSE of all lines, the true one "
        "included, so the squared residuals add up to no more than the squared errors. On average "
        r"they fall short by $2\sigma^2$, one $\sigma^2$ for each fitted number, so SSE/$n$ is too "
        "small and we divide by $n - 2$. With two points the line goes through both: the residuals "
        r"are 0 however large the errors were, and tell us nothing about $\sigma$.",
        rubric=[
            "tells the true line from the fitted line",
            "says that fitting makes the residuals too small, so the divisor is n − 2",
            "says that two points leave nothing from which to estimate σ",
        ],
    ),
]
