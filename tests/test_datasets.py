import pytest
from pytest import approx

from olslab import datasets, fit


@pytest.mark.parametrize(
    ("name", "x", "y", "n", "intercept", "slope"),
    [  # as R's lm finds them
        ("hubble", "distance", "velocity", 24, -40.78364909586065, 454.15844092262853),
        ("engel", "income", "food", 235, 147.47538852370582, 0.48517842367692326),
        ("penguins", "flipper_length", "body_mass", 342, -5780.831358077071, 49.685566406100115),
    ],
)
def test_the_data_give_the_known_lines(name, x, y, n, intercept, slope):
    line = fit(x, y, data=getattr(datasets, name)(), missing="drop")
    assert (line.n, line.intercept, line.slope) == approx((n, intercept, slope), rel=1e-12)


def test_anscombes_sets_share_a_line():
    lines = [fit("x", "y", data=part) for _, part in datasets.anscombe().groupby("set")]
    assert [(round(v.intercept, 2), round(v.slope, 3)) for v in lines] == [(3, 0.5)] * 4
    assert lines[0].intercept == approx(3.000090909090909, rel=1e-12)


def test_co2_matches_its_source():
    from statsmodels.datasets import co2

    source, table = co2.load_pandas().data.dropna(), datasets.co2()
    assert table["date"].tolist() == source.index.tolist()
    assert table["co2"].tolist() == source["co2"].tolist()


@pytest.mark.parametrize("name", ["hand_sized", "hubble", "penguins", "engel", "co2", "anscombe"])
def test_each_table_is_fresh_and_credited(name):
    load = getattr(datasets, name)
    table = load()
    assert table.attrs["credit"]
    assert set(table.attrs["units"]) <= set(table)
    table.attrs["units"]["new"] = "m"
    table["new"] = 1
    assert "new" not in {*load(), *load().attrs["units"]}


def test_an_unknown_name_lists_the_known():
    with pytest.raises(ValueError, match="hubble"):
        datasets.path("../hubbel")
