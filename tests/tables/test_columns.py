"""Cells that could be read in two ways, and the forms that spreadsheets give to values."""

import pandas as pd
import pytest

from olslab import fit
from tests.tables.helpers import answered, contents, offers, question, read, read_quietly


def column(*cells):
    return "x;y\n" + "".join(f"{cell};{k * k}\n" for k, cell in enumerate(cells))


def dates(*days):
    return [pd.Timestamp(day) for day in days]


DOUBTS = [
    (["1,250", "2,375", "3.5"], 'decimal=","', [1.25, 2.375, 3.5]),
    (["1,250", "2,375", "3.5"], 'decimal="."', [1250, 2375, 3.5]),
    (["10,2", "-99,99", "16"], "missing=['-99.99']", [10.2, None, 16]),
    (["10", "9999", "16"], "missing=['9999']", [10, None, 16]),
    (["10", "9999", "16"], "keep=[3]", [10, 9999, 16]),
    (["01/02/2024", "03/02/2024"], "dayfirst=True", dates("2024-02-01", "2024-02-03")),
    (["01/02/2024", "03/02/2024"], "dayfirst=False", dates("2024-01-02", "2024-03-02")),
    (["23/12/01", "24/01/01"], 'date_format="%y/%m/%d"', dates("2023-12-01", "2024-01-01")),
    (["23/12/01", "24/01/01"], "dayfirst=True", dates("2001-12-23", "2001-01-24")),
    (["24/2/3", "24/2/13"], 'date_format="%y/%m/%d"', dates("2024-02-03", "2024-02-13")),
    (
        ["24-01-05 10:30", "24-01-06 11:00"],
        'date_format="%y-%m-%d %H:%M"',
        dates("2024-01-05 10:30", "2024-01-06 11:00"),
    ),
    (["Jan-23", "Feb-23"], 'date_format="%b-%y"', dates("2023-01-01", "2023-02-01")),
    (["May 23", "June 23"], 'date_format="%B %y"', dates("2023-05-01", "2023-06-01")),
    (["2008-09", "2012-13"], 'date_format="%Y"', dates("2008-01-01", "2012-01-01")),
    (["2008-09", "2009-10"], 'date_format="%Y-%m"', dates("2008-09-01", "2009-10-01")),
]


@pytest.mark.parametrize(("cells", "argument", "expected"), DOUBTS)
def test_each_argument_offered_gives_the_right_column(cells, argument, expected):
    assert contents(answered(column(*cells), argument))["x"] == expected


@pytest.mark.parametrize(("cells", "argument", "_"), DOUBTS)
def test_a_doubt_stops_only_a_fit_that_uses_its_column(cells, argument, _):
    table = read("a;b;c\n" + "".join(f"{cell};{k};{2 * k}\n" for k, cell in enumerate(cells)))
    assert fit("b", "c", data=table).slope == 2
    with pytest.raises(ValueError, match=r"on line \d") as error:
        fit("a", "c", data=table, missing="drop")
    assert argument in offers(error.value)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234E+03", "2,468E+03"], [1234, 2468]),
        (["1,250.5", "3,000"], [1250.5, 3000]),
        (["12,50,000.00", "-2.25"], [1_250_000, -2.25]),
        (["1\u202f250\u202f000,00\u00a0€", "-2,25\u00a0€"], [1_250_000, -2.25]),
        (["1'250'000.00", "(2)"], [1_250_000, -2]),
        (["-$5", "$-6", "($7)"], [-5, -6, -7]),
        (["850", "999", "1200"], [850, 999, 1200]),
        (["02-Jan-70", "02-Jan-39"], dates("1970-01-02", "2039-01-02")),
        (["2008-09", "2008-10"], dates("2008-09-01", "2008-10-01")),
        (["13.02.24", "18.02.24"], dates("2024-02-13", "2024-02-18")),
    ],
)
def test_forms_that_have_one_reading(cells, expected):
    assert contents(read(column(*cells)))["x"] == expected


@pytest.mark.parametrize("gap", ["..", ":", "***", "#DIV/0!", "#WERT!", "#NAME?", "Err:502", "#NV"])
def test_a_spreadsheets_error_or_a_row_of_dots_is_a_gap(gap):
    assert contents(read(column("1", gap, "7")))["x"] == [1, None, 7]


def test_a_point_between_commas_is_asked_about_where_hundreds_lead_up_to_it():
    text = "x,y\n850,1\n1.200,2\n1.475,4\n"
    assert contents(answered(text, 'decimal=","'))["x"] == [850, 1200, 1475]
    assert contents(read(text.replace("850", "1")))["x"] == [1, 1.2, 1.475]


def test_the_gaps_that_a_fit_offers_add_up():
    table = read(column(1, "lost", 2, "spilt", 3, 4), missing=["lost"])
    with pytest.raises(TypeError, match=r"missing=\['lost', 'spilt'\]"):
        fit("x", "y", data=table, missing="drop")
    with pytest.raises(TypeError, match="write numbers like"):
        fit("x", "y", data=read(column("1 ± 2", "3 ± 2", "4 ± 1")))


def test_an_impossible_order_is_not_offered():
    assert "dayfirst=False" not in question(column("23/12/01", "24/01/01"))


def test_a_unit_after_every_number_is_the_columns():
    table = read(column("61 kg", "62,5kg"))
    assert contents(table)["x"] == [61, 62.5]
    assert table.attrs["units"] == {"x": "kg"}


@pytest.mark.parametrize("other", ["620 g", "62"])
def test_mixed_units_are_refused(other):
    assert "not on line 3" in question(column("61 kg", other))


def test_the_count_under_a_column_of_percentages_raises_no_doubt():
    table = read_quietly("r,x,y\nA,1,5%\nB,2,7%\nMean,1.5,6%\nn,2,2\n")
    assert contents(table)["y"] == [5, 7]


@pytest.mark.parametrize(
    ("late", "expected"), [("1,5", 1.5), ("1.234,5", 1234.5), ("-", None), ("oops", "oops")]
)
def test_a_cell_far_below_the_first_rows_is_read_as_they_are(late, expected):
    assert contents(read(column(*range(1000), late)))["x"][-1] == expected


def test_an_ambiguous_cell_far_below_the_first_rows_is_asked_about():
    assert "'1.234' on line 1002" in question(column(*range(1000), "1.234"))


@pytest.mark.parametrize(
    ("above", "code", "below"),
    [
        ("# missing values are coded -888\n", "-888", ""),
        ("# missing = -1\n", "-1", ""),
        ("% 0 means no data\n", "0", ""),
        ("Pond survey (gaps are written as 77)\n\n", "77", ""),
        ("Missing value;-7,5\n\n", "-7,5", ""),
        ("", "-1", "# -1: not measured\n"),
    ],
)
def test_a_code_that_the_file_names_is_not_fitted(above, code, below):
    text = above + "x;y\n" + f"1,5;10\n2,5;{code}\n3,5;14\n4,5;19\n" + below
    table = answered(text, f"missing={[code.replace(',', '.')]}")
    assert contents(table)["y"] == [10, None, 14, 19]


@pytest.mark.parametrize(
    "note", ["# 2 values are missing", "# gaps in 2001-2004", "# missing = -1", "# offset = -3"]
)
def test_other_numbers_in_a_note_raise_no_doubt(note):
    assert contents(read(f"{note}\nx,y\n2001,2\n2002,-3\n2004,7\n"))["y"] == [2, -3, 7]
