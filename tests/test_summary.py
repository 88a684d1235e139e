import numpy as np
import pandas as pd

from olslab import datasets, fit


def test_a_fit_shows_its_equation_in_the_units_of_the_data():
    table = datasets.hubble()
    for line in fit("distance", "velocity", data=table), fit(table["distance"], table["velocity"]):
        for shown in repr(line), line._repr_html_():
            assert "fitted velocity (km/s) = -40.784 + 454.16 × distance (Mpc)" in shown
            assert "slope (km/s per Mpc)" in shown
            assert "std. error" not in shown


def test_a_falling_line_has_a_minus():
    assert "y = 4 - 1 × x" in repr(fit([1, 2, 3], [3, 2, 1]))


def test_the_summary_has_a_row_for_each_coefficient():
    summary = fit("distance", "velocity", data=datasets.hubble()).summary()
    assert summary.rows[1:] == [
        ["intercept", "-40.784", "83.439", "-0.4888", "0.63", "-213.83 to 132.26"],
        ["distance (km/s per Mpc)", "454.16", "75.237", "6.036", "4.48e-06", "298.13 to 610.19"],
    ]
    assert "<td>75.237</td>" in summary._repr_html_()
    assert "σ̂ = 232.91" in str(summary)


def test_a_narrow_interval_has_the_digits_to_show_what_it_leaves_out():
    x, noise = np.array([0, 1, 2, 4, 7, 9]), np.array([1.2, 1.9, 3.4, 3.9, 5.3, 5.8])
    _, slope, *_, interval = fit(x, x + noise * 1e-4).summary().rows[2]
    assert (slope, interval) == ("1.00005", "1.000032 to 1.000067")


def test_r_squared_is_labelled_uncentred_without_an_intercept():
    line = fit([1, 2, 3], [1, 3, 2], intercept=False)
    for shown in repr(line), str(line.summary()):
        assert "R² (uncentred)" in shown
        assert "intercept" not in shown


def test_names_stay_text():
    name = "<img src=x> $5 & $6"
    line = fit(pd.Series([1, 2, 3], name=name), pd.Series([1, 1, 1], name=name))
    for page in line._repr_html_(), line.summary()._repr_html_():
        assert "<img" not in page
        assert "&lt;img src=x&gt; $5 &amp; $6" in page


def test_rounding_noise_is_shown_as_zero():
    table = datasets.hubble()[["distance", "velocity"]]
    line = fit("distance", "velocity", data=(table - table.mean()) / table.std())
    assert line.summary().rows[1][1:4:2] == ["0", "0"]
    assert "= 0 + 0.78964 ×" in repr(line)
    assert "e-" not in repr(fit([1, 2, 3], [0.1, 0.2, 0.3]))
    x = np.linspace(-1, 1, 12)
    shown = dict(row.rsplit(maxsplit=1) for row in repr(fit(x, x**2)).splitlines()[3:])
    assert (shown["slope"].strip(), shown["R²"].strip()) == ("0", "0")


def test_the_equation_keeps_enough_digits_to_be_used():
    x = 1_700_000_000 + np.array([0, 60, 120, 180])
    _, formula = repr(fit(x, [1, 3, 2, 5])).splitlines()[0].split(" = ")
    intercept, _, slope, *_ = formula.split()
    assert abs(float(intercept) + float(slope) * x[0] - 1.1) < 0.01
