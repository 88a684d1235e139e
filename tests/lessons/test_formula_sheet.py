"""The formula sheet refuses a false formula, and its links and synonyms are real."""

import re

import nbformat
import pytest
import statsmodels.api as sm
from pytest import approx

from olslab import datasets, fit
from tests.lessons.running import NOTEBOOKS

NOTATION, FORMULAS, _ = nbformat.read(NOTEBOOKS / "formula_sheet.ipynb", as_version=4).cells


@pytest.mark.parametrize(
    ("true", "false"),
    [("(n - 2) sigma^2", "(n - 1) sigma^2"), ("⇔ n b0 +", "⇔ b0 +"), ("= r^2", "= r")],
)
def test_a_false_formula_stops_the_sheet(true, false):
    with pytest.raises(AssertionError, match="Refuted"):
        exec(FORMULAS.source.replace(true, false), {})


def test_it_reads_as_a_sheet_and_each_row_links_to_a_lesson():
    assert FORMULAS.metadata.jupyter.source_hidden
    for row in FORMULAS.outputs[0].data["text/markdown"].splitlines()[2:]:
        number, name = re.search(r"\[(\d+)\]\((\w+\.ipynb)\) \|$", row).groups()
        assert list(NOTEBOOKS.glob(f"{int(number):02}_*.ipynb")) == [NOTEBOOKS / name]


def test_the_names_in_statsmodels_mean_what_the_sheet_says():
    nebulae = datasets.hubble()
    x, y = nebulae["distance"].to_numpy(), nebulae["velocity"].to_numpy()
    ours, theirs = fit(x, y), sm.OLS(y, sm.add_constant(x)).fit()
    meanings = {
        "exog": sm.add_constant(x),
        "endog": y,
        "params": [ours.intercept, ours.slope],
        "fittedvalues": ours.fitted,
        "resid": ours.residuals,
        "ssr": ours.sse,
        "ess": ours.syy - ours.sse,
        "centered_tss": ours.syy,
        "scale": ours.sigma**2,
        "bse": [ours.intercept_se, ours.slope_se],
        "hat_matrix_diag": ours.leverage,
    }
    column = " ".join(row.split("|")[5] for row in NOTATION.source.splitlines() if "|" in row)
    assert re.findall(r"`(\w+)`", column) == list(meanings)
    for name, value in meanings.items():
        owner = next(o for o in (theirs, theirs.model, theirs.get_influence()) if hasattr(o, name))
        assert getattr(owner, name) == approx(value), name
