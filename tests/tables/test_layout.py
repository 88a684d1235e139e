"""Which lines are names, which are data, and which are neither. All the figures are invented."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from olslab import fit
from tests.tables.helpers import answered, contents, offers, question, read, read_quietly

NAMED = "A,1,5\nB,2,11\nC,4,15\nD,7,22\n"
BARE = "1,5\n2,11\n4,15\n7,22\n"
X, Y = [1, 2, 4, 7], [5, 11, 15, 22]


def points(table):
    return table["x"].tolist(), table["y"].tolist()


@pytest.mark.parametrize(
    "text",
    [
        "# Pond survey\n#\n# x   y\n  1   5\n  2  11\n  4  15\n  7  22\n",
        "x y\n-------\n1 5\n2 11\n4 15\n7 22\n",
        "# pond, north, deep\nx,y\n" + BARE,
        "x,y\n1,5\n# a new probe, at last\n2,11\n#mended\n4,15\n7,22\n",
        "% pond, north\nx,y\n1,5\n% a new probe, at last\n2,11\n%mended\n4,15\n7,22\n",
        "% Pond survey\n% x, y\n" + BARE.replace(",", " "),
        "r,x,y\n% fat,1,5\n% salt,2,11\n#3,4,15\nD,7,22\n",
        "A survey of the pond\nx y\n" + BARE.replace(",", " "),
        "x,y\n,-\n" + BARE,
        "x|y\n---|---\n" + BARE.replace(",", "|"),
        "r,x,y\nA,1,5\n\nA,2,11\n--,4,15\n\nA,7,22\n",
        "year,x,y\n2007,1,5\n\n2007,2,11\n2008,4,15\n2008,7,22\n",
        "| x | y |\n|--:|:-:|\n" + "".join(f"| {x} | {y} |\n" for x, y in zip(X, Y, strict=True)),
        '"x" "y"\n"1" 1 5\n"2" 2 11\n"3" 4 15\n"4" 7 22\n',
        "x\ty\n" + NAMED.replace(",", "\t"),
        "Date:,2024-01-05\nx,y\n" + BARE,
        ",,\n,x,y\n,1,5\n,2,11\n,4,15\n,7,22\n,Total,53\n",
        'site,x,y\nA,1,5\n",2,11\n",4,15\nB,7,22\n',
        'x,y,note\n1,5,"two\nlines"\n2,11,6" nail\n4,15,\n7,22,mean of three\n',
        "r,x,y\n" + NAMED + "Total,14,53\nMean,3.5,13.25\nSD,2.65,7.14\n",
        "r,x,y\n" + NAMED + "\nAverage:,3.5,13.25\nn,4,4\nSource: Table 3, page 4, 2019\n",
        "r,x,y\n" + NAMED + "Measured twice\n",
        "r,x,y\n" + NAMED + ",,\nData from a database,,\nLast updated in May,,\n",
        "r,x,y\nMax,1,5\nSD,2,11\nC,4,15\nD,7,22\n",
        "r,x,y\n" + "".join(f'"People, total",{x},{y}\n' for x, y in zip(X, Y, strict=True)),
        "x,y,rating\n1,5,Good\n2,11,Poor\n4,15,Good\n7,22,Average\n",
    ],
)
def test_these_need_no_question(text):
    assert points(read_quietly(text)) == (X, Y)


@pytest.mark.parametrize(
    ("text", "lines", "copies"),
    [
        ("r,x,y\n" + NAMED + ",14,53\n", [6], 1),
        ("r,x,y\n" + NAMED + ",2.65,7.14\n", [6], 1),
        ("r,x,y\n" + NAMED + "Class total,14,53\n", [6], 1),
        ("r,x,y\n" + NAMED + "SD,2.65,7.14\n", [6], 1),
        ("r,x,y\n" + NAMED + "Promedio,3.5,13.25\nDesviación,2.65,7.14\n", [6, 7], 1),
        ("r,x,y\nTotal,14,53\n" + NAMED, [2], 1),
        ("r,x,y\nMean,3.5,13.25\nSD,2.65,7.14\n" + NAMED, [2, 3], 1),
        ("r,x,y\n" + 2 * (NAMED + "Subtotal,14,53\n") + "Total,28,106\n", [6, 11], 2),
        ("r,x,y\n" + 2 * (NAMED + "North,14,53\n"), [6, 11], 2),
        ("x,y\n" + BARE + "14,53\n", [6], 1),
        ("x,y\n" + BARE + ",53\n", [6], 1),
        ("x,y\n14,53\n" + BARE, [2], 1),
        ("x,y\n" + BARE + "3.5,13.3\n2.65,7.14\n", [6, 7], 1),
        ("x,y\n" + 2 * (BARE + "14,53\n") + "28,106\n", [6, 11, 12], 2),
        ("x,y\n" + 500 * BARE + "7000,26500\n", [2002], 500),
        ("r,x,y\nPromedio,3.5,13.25\n" + NAMED, [2], 1),
        ("r,x,y\nN,1,5\nN,2,11\n,3,16\nS,4,15\nS,7,22\n,11,37\n", [4, 7], 1),
        ("r,x,y\n,2019,2020\n" + NAMED, [2], 1),
        ("x,y,\n" + BARE + "3.5,13.25,average\n1.32,3.57,error\n", [6, 7], 1),
        ("r,x,y\n" + NAMED + "Moyenne,3.5,13.25\nÉcart-type,2.6,7\n", [6, 7], 1),
        ("r,x,y\nPoints Possible,10,30\n" + NAMED, [2], 1),
        ("trial,x,y\n1,1,5\n2,2,11\n3,4,15\n4,7,22\nUncertainty,0.5,1\n", [6], 1),
    ],
    ids=range(22),
)
def test_a_summary_is_never_fitted_wherever_it_stands(text, lines, copies):
    assert points(answered(text, f"skip={lines}")) == (X * copies, Y * copies)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("r,x,y\nMean Creek,3,3\n" + NAMED, 2),
        ("r,x,y\n" + NAMED + "Mean Creek,3,3\n", 6),
        ("r,x,y\n" + NAMED + "Max,3,3\nTotal,17,56\n", 6),
        ("x,y\n" + BARE + "14,53\n", 6),
    ],
)
def test_data_that_look_like_a_summary_are_not_dropped(text, line):
    assert len(answered(text, f"keep=[{line}]")) == 5


def test_a_last_row_that_was_left_out_can_be_kept():
    assert len(read("r,x,y\n" + NAMED + "Total,3,3\n", keep=[6])) == 5


@pytest.mark.parametrize("n", [3, 4, 5, 9])
def test_a_textbooks_straight_line_is_no_summary(n):
    assert len(read("x,y\n" + "".join(f"{k},{2 * k}\n" for k in range(1, n + 1)))) == n


def test_ordinary_data_are_seldom_questioned_and_never_lost():
    rng, asked = np.random.default_rng(0), 0
    for _ in range(100):
        x = rng.normal(50, 10, rng.integers(4, 30)).round(rng.integers(2))
        text = pd.DataFrame({"x": x, "y": (x + rng.normal(0, 9, len(x))).round()}).to_csv(
            index=False
        )
        try:
            assert read(text)["x"].tolist() == x.tolist()
        except ValueError:
            asked += 1
    assert asked <= 2


@pytest.mark.parametrize(
    ("between", "first", "both"),
    [
        ("\nx,y\n", "skip=range(7, 12)", "skip=[7]"),
        ("x,y\n", "skip=range(6, 11)", "skip=[6]"),
        ("\nSite B\nx,y\n", "skip=range(7, 13)", "skip=[7, 8]"),
        ("\na,b\n", "skip=range(7, 12)", "skip=[7]"),
        ("Site B,\n", "skip=range(6, 11)", "skip=[6]"),
        ("\n", "skip=range(6, 11)", "skip=[6]"),
    ],
)
def test_two_tables_are_not_merged_unasked(between, first, both):
    text = "x,y\n" + BARE + between + BARE
    assert points(answered(text, first)) == (X, Y)
    assert points(answered(text, both)) == (2 * X, 2 * Y)


def test_rows_without_measurements_stay_and_start_no_table():
    assert len(read("r,x,y\nA,,\nA,1,5\nB,,\nA,2,11\nNA,NA,NA\nB,4,15\n")) == 6
    assert len(read("x,y\nNA,NA\n1,5\n2,11\nNA,NA\n")) == 4


def test_an_offer_includes_the_lines_already_skipped():
    text = "r,x,y\nE,9,9\n" + NAMED + "Class total,14,53\n"
    assert points(answered(text, "skip=[2, 7]", skip=[2])) == (X, Y)


def test_the_first_of_two_tables_is_read_without_the_lines_already_skipped():
    text = "x,y\n9,9\n" + BARE + "\nRun 2\n" + BARE
    assert points(answered(text, "skip=[2, *range(8, 13)]", skip=[2])) == (X, Y)


def test_a_row_with_figures_in_it_is_never_taken_for_units_or_a_note():
    assert "line 2" in question("x,y\n10[a],50[b]\n" + BARE, header=1)
    assert contents(read("x,y\n" + BARE + "9 30\n"))["x"] == [*X, "9 30"]


def test_values_that_uneven_tabs_have_shifted_are_not_taken_for_gaps():
    assert "Line 4 has a value just before y" in question("x\t\ty\n1\t\t5\n2\t\t11\n4\t15\n")


def test_a_first_column_of_measurements_is_not_taken_for_names_of_rows():
    assert "skip" not in question("x\ty\n3\t1\t5\n8\t2\t11\n9\t4\t15\n")


def test_a_row_of_units_without_brackets():
    table = answered("x,y\ns,m/s\n" + BARE, "header=1")
    assert points(table) == (X, Y)
    assert table.attrs["units"] == {"x": "s", "y": "m/s"}


def test_names_with_units_between_spaces():
    table = read("Load (N)  Stretch (mm)\n1  4.1\n2  8.3\n")
    assert contents(table) == {"Load (N)": [1, 2], "Stretch (mm)": [4.1, 8.3]}


@pytest.mark.parametrize("text", ["x y z\n1 5 0\n3 0\n2 11 0\n", "x,y\n1,5\n3,0,5\n2,11\n"])
def test_a_row_of_the_wrong_length_is_not_shifted(text):
    assert points(answered(text, "skip=[3]")) == ([1, 2], [5, 11])


def test_stars_that_touch_a_value_are_a_gap():
    assert contents(read("x y z\n1 12***** \n2 13 5\n"))["z"] == [None, 5]


def test_ditto_marks_among_quoted_cells_swallow_no_row():
    assert "Line 3" in question('s,x,y\n"A, B",1,5\n",2,11\n",4,15\nB,7,22\n')


def test_lines_are_counted_through_cells_that_run_over():
    table = read('Title\n\nx,note\n1,"a\nb"\n\n2,c\n')
    assert table.attrs["lines"] == (4, 7)


def test_a_note_with_many_commas_below_a_long_table():
    text = "x,y\n" + "".join(f"{k},{k % 7}\n" for k in range(600)) + "\nAnn, Bo, Cy and Di\n"
    assert len(read_quietly(text)) == 600


TERMS = """\
# ------
# USE OF THESE DATA
#
# Call Ann (555 010 2030; ann@example.org), from 1 May, 2015.
# The "mean", in ppm
#
"""


def test_a_yearly_file_laid_out_as_noaas():
    rows = "".join(f"  {1990 + k}   {350 + 1.5 * k:.2f}     0.12\n" for k in range(9))
    table = read(TERMS + "# year     mean      unc\n" + rows)
    assert fit("year", "mean", data=table).slope == approx(1.5)


@pytest.mark.parametrize("below", ["date     level", "date     level     in mm"])
def test_a_monthly_file_laid_out_as_noaas(below):
    rows = "".join(f"2001  {k}  {2001 + k / 8:.3f}  {300 + k}.50\n" for k in range(1, 7))
    text = f"{TERMS}#      decimal   monthly   rain\n#       {below}\n" + rows
    text = text.replace("303.50", "-99.99")
    table = answered(text, "header=0")
    assert offers(table.attrs["doubts"]["column 4"])[0] == "missing=['-99.99']"
    table = read(text, header=0, missing=["-99.99"])
    assert fit("column 3", "column 4", data=table, missing="drop").slope == approx(8)


def test_a_text_file_laid_out_as_nasas():
    names = "Year   Jan  Feb  Mar  Apr    J-D D-N  Year\n"
    rows = [
        f"{1950 + k}   {k - 3}   {k * k}    4  -17     {3 * k} ***  {1950 + k}\n" for k in range(9)
    ]
    text = (
        "   POND Index in 0.01 degrees   base period: 1951-1980\n\n"
        "      Notes: 1950 DJF = Dec 1949 - Feb 1950 ;  ***** = missing\n\n"
        f"                      AnnMean\n{names}{''.join(rows[:5])}\n{names}{''.join(rows[5:])}"
        f"{names}\nDivide by 100 to get degrees.\nMultiply that by 1.8(=9/5) for others.\n\n"
        "Example      --      Table Value :      40\n"
        "                change :    0.40 deg-C  or  0.72 deg-F"
    )
    line = fit("Year", "J-D", data=read_quietly(text))
    assert (line.n, line.slope) == (9, approx(3))


def test_a_csv_file_laid_out_as_nasas():
    table = read("Pond: Global Means\nYear,Jan,J-D\n2001,-.19,***\n2002,.11,-.10\n2003,.16,.05\n")
    assert contents(table) == {
        "Year": [2001, 2002, 2003],
        "Jan": [-0.19, 0.11, 0.16],
        "J-D": [None, -0.1, 0.05],
    }


def test_a_file_laid_out_as_the_world_banks():
    rows = [("Aland", "", ""), ("World", 90, 400), *zip("BCDE", X, Y, strict=True)]
    text = (
        '\ufeff"Data Source","Invented",\r\n\r\n"Last Updated Date","2020-01-25",\r\n\r\n'
        '"Country Name","Country Code","Indicator Name","1960","1961","1962",\r\n'
    ) + "".join(f'"{land}","XYZ","Herons, total","{a}","{b}","",\r\n' for land, a, b in rows)
    assert "header=5" in offers(question(text))
    table = answered(text, "skip=[7]", header=5)
    assert contents(table)["1961"] == [None, *Y]
