"""What a given means, and that nothing is proved from what cannot hold."""

from dataclasses import replace

import pytest
import sympy

from olslab import symbolic as S
from olslab.exercises import Expression
from olslab.symbolic.prover import Setting
from olslab.symbolic.syntax import statement
from tests.symbolic.prover.test_textbook import judged

NORMAL = ["n b0 + b1 sum(x) = sum(y)", "b0 sum(x) + b1 sum(x^2) = sum(x y)"]
ELIMINATED = "b1 (n sum(x^2) - (sum(x))^2) = n sum(x y) - sum(x) sum(y)"


@pytest.mark.parametrize(
    "given",
    [
        "Sxx = 0",
        "Sxx = -1",
        "n = 1",
        "n = 5/2",
        "n < 2",
        "sigma = 0",
        "sigma = -2",
        "SSE = -1",
        "sum(y_i^2) = -1",
        "sum((y_i - b0 - b1 x_i)^2) < 0",
        "sum(x_i^2) = 0",
        "a = 1; a = 2",
        "xbar = 0; xbar ≠ 0",
        "a > 1; a < 0",
        "x_i = 3",
        "x_i = xbar",
        "r = 2",
        "R2 > 1",
        "Sxx = 1; Syy = 1; Sxy = 5",
        "w_i > 0; sum(w_i) = 0",
        "Var(eps_i) = -1",
        "Cov(eps_i, eps_j) = 2 sigma^2",
        "E(eps_i) = 1; E(eps_i) = 2",
        "a^2 = -1",
        "Var(beta1hat) = -1",
        "sum(e_i) = 1",
        "a = 0; c = 1/a",
        "n = 2; SSE = 1",
        "x_i^2 = x_i; xbar = 2",
        "a = sqrt(-1)",
        "w_i = 1; w_i = 2",
    ],
)
def test_givens_that_cannot_hold_are_refused(given):
    with pytest.raises(ValueError, match="cannot hold"):
        judged("1 = 2", *given.split("; "))


def test_a_refusal_names_the_given():
    with pytest.raises(ValueError, match="SSE = -1"):
        S.prove(1, 2, given=["xbar = 0", "SSE = -1"])


def test_more_facts_that_cannot_hold_prove_nothing_and_do_not_raise():
    assert Setting.of().also([S.Sxx]).identity(S.xbar, S.ybar).status == "undecided"


@pytest.mark.parametrize(
    ("claim", "given", "reason"),
    [
        ("xbar/xbar = 1", ["xbar = 0"], "xbar ≠ 0, which cannot hold"),
        ("sqrt(-1)^2 = -1", [], "cannot hold"),
        ("sqrt(-Sxx)^2 = -Sxx", [], "cannot hold"),
        ("log(0) = log(0)", [], "always 0"),
        ("sqrt(a - 1) sqrt(-a) = sqrt(-a) sqrt(a - 1)", [], "cannot hold"),
        ("x_3 = x_3", ["n = 2"], "cannot hold"),
        ("xbar b1/xbar = 1 => b1 = 1", ["xbar = 0"], "cannot hold"),
        ("sum_i(sum_j((x_i - x_j)/(x_i - x_j))) = n^2", [], "no data set was found"),
        ("sqrt(r^2 - 2)^2 = r^2 - 2", [], "no data set was found"),
    ],
)
def test_conditions_that_cannot_hold_prove_nothing(claim, given, reason):
    verdict = judged(claim, *given)
    assert verdict.status == "undecided"
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("xbar/xbar = 1", "xbar ≠ 0"),
        ("sigmahat^2 = SSE/(n - 2)", "n > 2"),
        ("sum((x_i/sqrt(w_i))^2) = sum(x_i^2/w_i)", "w_i > 0"),
        ("sum(x_i/x_i) = n", "x_j < 0"),
        ("sqrt(a - 1)^2 = a - 1", "a >= 3"),
    ],
)
def test_a_given_settles_a_condition(claim, given):
    assert judged(claim).conditions
    verdict = judged(claim, given)
    assert (verdict.status, verdict.conditions) == ("proved", ())


def test_a_witness_meets_the_givens():
    witness = judged("sum(w_i x_i) >= a", "n > 4", "w_i > 0", "a < -10").witness
    assert witness.n > 4
    assert min(witness.values["w"]) > 0
    assert witness.values["a"] < -10


def test_a_witness_tells_a_sequence_from_the_constant_of_its_name():
    values = judged("Var(eps_1) = sigma^2", "Var(eps_i) = sigma_i^2").witness.values
    assert values["sigma_i"][0] ** 2 != values["sigma"] ** 2


def test_sympy_relations_are_givens():
    assert not S.prove("sqrt(b0^2)/b1", "b0/b1", given=[S.b0 >= 0, sympy.Lt(S.b1, 0)]).conditions
    assert S.prove("sqrt(b0^2)", "b0", given=[S.b0 >= 0])


def test_a_given_replaces_only_the_assumption_that_it_concerns():
    assert Setting.of(["E(eps_i) = a"]).assuming == {S.EQUAL_VARIANCE, S.UNCORRELATED}
    assert Setting.of(["Var(y_1) = 2 sigma^2"]).assuming == {S.MEAN_ZERO, S.UNCORRELATED}
    assert Setting.of(["Cov(eps_1, eps_2) = a"]).assuming == {S.MEAN_ZERO, S.EQUAL_VARIANCE}
    assert len(Setting.of(["E(sum(w_i y_i)) = beta1", "E(beta1hat) = beta1"]).assuming) == 3


@pytest.mark.parametrize(
    ("given", "replaced"),
    [
        ("Var(sqrt(w_i) eps_i) = sigma^2", S.EQUAL_VARIANCE),
        ("Var(c y_1) = sigma^2", S.EQUAL_VARIANCE),
        ("Var(eps_i) <= sigma^2", S.EQUAL_VARIANCE),
        ("E(eps_i) >= 0", S.MEAN_ZERO),
        ("Cov(eps_i, eps_j) >= 0", S.UNCORRELATED),
        ("Cov(eps_i, eps_j) > 0", S.UNCORRELATED),
    ],
)
def test_a_weight_or_a_bound_on_each_error_replaces_its_assumption(given, replaced):
    assert Setting.of([given]).assuming == Setting.of().assuming - {replaced}


def test_a_bound_on_the_variances_gives_only_a_bound_on_the_slopes():
    assert judged("Var(beta1hat) <= sigma^2/Sxx", "Var(eps_i) <= sigma^2")
    assert judged("Var(beta1hat) = sigma^2/Sxx", "Var(eps_i) <= sigma^2").status == "refuted"


def test_the_factors_of_a_product_are_not_assumed_to_be_positive():
    assert judged("xbar^n >= 0").status == "refuted"
    assert "x_i is not known to be" in judged("prod(x_i) >= 0").reason
    assert judged("prod(x_i) >= 0", "x_i > 0")
    assert judged("ln(prod(w_i)) = sum(ln(w_i))").conditions
    step = S.prove_step("b1^n = 0", "b1 = 5")
    assert (step.status, step.weaker) == ("refuted", False)
    with pytest.raises(ValueError, match="A given cannot be used"):
        judged("xbar = 0", "prod(x_i) = 0")


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        ("Var(ybar) = sigma^2 (1 + (n - 1) rho)/n", "Cor(eps_i, eps_j) = rho", "proved"),
        ("Var(eps_i) = sigma^2", "Cor(eps_i, eps_j) = rho", "proved"),
        ("Var(ybar) = sigma^2/n", "Cor(eps_i, eps_j) = rho", "refuted"),
        ("Var(y0) = 4", "SD(eps_i) = 2", "proved"),
        ("Var(y0) = 2", "SD(eps_i) = 2", "refuted"),
        ("Var(eps_i) = sigma^2 h_i", "Var(ε) = sigma^2 H", "proved"),
        ("Var(eps_i) = sigma^2", "Var(ε) = sigma^2 X X'", "refuted"),
        ("Var(y_i) = sigma^2", "y_i = beta0 + beta1 x_i + eps_i + eps_i", "undecided"),
    ],
)
def test_other_ways_to_give_a_model_of_the_errors(claim, given, status):
    assert S.prove(claim, given=[given]).status == status


def test_the_errors_of_a_witness_keep_a_given_bound():
    assert judged("E(y_i) > 0", "y_i > 0").status != "refuted"
    assert judged("Var(eps_i) <= 1", "abs(eps_i) <= 1").status != "refuted"
    assert judged("Var(beta1hat) = sigma^2/n", "Syy > 0").status == "refuted"


def test_no_inequality_is_proved_from_an_impossible_variance():
    model = "Var(eps_i) = sigma^2 x_i"
    assert not S.prove("Var(y0) < 0", given=[model, "x0 = -1"])
    assert S.prove("Var(y0) > 0", given=[model, "x0 = 1"])


def test_a_derivative_has_a_value_only_where_its_logarithm_has():
    assert judged("diff(ln(a), a) > 0").status != "refuted"
    assert not judged("diff(ln(a), a) = 1/a", "a < 0")
    assert judged("diff(ln(a), a) = 1/a", "a > 0")


def test_the_hat_matrix_needs_no_other_matrix_beside_it():
    assert S.prove("H^2 = H")
    assert S.prove("Var(yhat) = sigma^2 H")
    assert "H is taken as a number." in S.prove("H/H = 1", given=["H = n + 1"]).notes
    with pytest.raises(S.Unreadable, match="cannot divide by a matrix"):
        S.prove("H/H = 1")


def test_any_unused_name_can_be_defined():
    total = sympy.Symbol("Q")
    given = [sympy.Eq(total, S.total((S.y[S.i] - S.b0 - S.b1 * S.x[S.i]) ** 2))]
    assert S.prove(sympy.Derivative(total, S.b0), "-2 sum(y_i - b0 - b1 x_i)", given=given)
    assert "Q" in S.prove(total, "SSE", given=given).witness.values


def test_an_elimination_follows_one_way():
    verdict = S.prove_step(NORMAL, ELIMINATED)
    assert (verdict.status, verdict.weaker) == ("refuted", True)
    assert "Follows, one way" in verdict.text()
    assert "Refuted" not in verdict.text()


def test_implication_has_one_direction():
    normal, eliminated = S.Statement.together(map(statement, NORMAL)), statement(ELIMINATED)
    assert Setting.of().implies(normal, eliminated)
    back = Setting.of().implies(eliminated, normal)
    assert (back.status, back.weaker) == ("refuted", False)
    assert back.witness.left != back.witness.right


def test_notes_follow_the_outcome():
    verdict = replace(S.prove("xbar", "xbar"), notes=("It was read as a mean.",))
    assert verdict.text().endswith("for any n.\nIt was read as a mean.")


def test_no_witness_is_sought_without_steps_for_it():
    setting = replace(Setting.of(), search_steps=0)
    assert setting.holds(statement("r^2 <= 1/2")).status == "undecided"
    assert setting.holds(statement("r^2 <= 1"))


def test_a_question_with_another_mean_accepts_only_its_key():
    question = Expression(
        "bias", "", start="E(beta0hat)", answer="beta0 + a", given=["E(eps_i) = a"]
    )
    assert question.judge("a + beta0").status == "correct"
    for wrong in ("beta0", "beta0 + 17 a"):
        assert question.judge(wrong).witness


def test_a_question_whose_givens_cannot_hold_fails_its_check():
    question = Expression("flat", "", start="sum(x_i)", answer="n xbar", given=["Sxx = 0"])
    with pytest.raises(ValueError, match="cannot hold"):
        question.check_key()
