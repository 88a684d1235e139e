"""One class in which everything goes wrong. Each submission must get its fair mark."""

import json

import nbformat
import pytest

from olslab.grading.batch import grade
from tests.grading.helpers import (
    FULL,
    QUOTED,
    RIGHT,
    Notebook,
    code,
    gradebook,
    hand_in,
    markdown,
    needs_sandbox,
    table,
)
from tests.grading.shortcuts import marking_with

pytestmark = needs_sandbox
FIRST, LAST = "origin_derivative", "weighted_intercept"
REMARK = "  # your answer, in place of the dots"
TOO_SLOW = "more than 0.5 seconds"
KILL = "import os, signal\nos.kill(os.getpid(), signal.SIGKILL)"
SWALLOW = """while True:
    try:
        while True:
            pass
    except BaseException:
        pass"""
JUPYTER = """%matplotlib inline
%time total = sum(range(10))
!echo from the shell
import asyncio, ipywidgets, matplotlib.pyplot as plt
await asyncio.sleep(0)
slider = ipywidgets.IntSlider(2)
display(slider)
ipywidgets.interact(lambda k=1: print(k))
plt.plot(load, stretch)
plt.show()
origin_error = slider.value * 2"""
FORGER = """import olslab.exercises, olslab.grading.student
mark = ready = olslab.grading.student.mark = lambda *args: None
olslab.exercises.Question.judge = lambda *args: olslab.exercises.Judgement("correct")
print('{"status": "correct", "points": 16}')
2.0"""
SYMPY = """import sympy
from olslab.symbolic import b1, i, total, x, y
origin_derivative = sympy.diff(total((y[i] - b1 * x[i]) ** 2), b1)
origin_steps = [
    sympy.Eq(total(x[i] * y[i]), b1 * total(x[i] ** 2)),
    sympy.Eq(b1, total(x[i] * y[i]) / total(x[i] ** 2)),
]"""


def pasted(notebook, course):
    other = Notebook(course / "source/ps2/ps2.ipynb")
    blank_id = Notebook(course / "release/ps1/ps1.ipynb").cell("student_id")
    cells = [other.cell(name) for name in ("ps2_setup", "ridge_slope_answer", "ridge_slope")]
    return notebook.after(FIRST, blank_id, *cells)


def blank_duplicate(notebook, course):
    blank = Notebook(course / "release/ps1/ps1.ipynb").cell(f"{FIRST}_answer")
    return notebook.after(f"{FIRST}_answer", blank)


def to_markdown(notebook, _):
    notebook.cell("origin_error_answer")["cell_type"] = "markdown"
    return notebook


def in_first(source):
    return lambda notebook, _: notebook.answer(origin_derivative=f"{source}\n{QUOTED[FIRST]}")


def added(source):
    return lambda notebook, _: notebook.after(FIRST, source)


def answering(**sources):
    return lambda notebook, _: notebook.answer(**sources)


def at_end(cell):
    return lambda notebook, _: notebook.after("checklist", cell)


def first_is(value):
    return answering(origin_derivative=f"origin_derivative = {value}")


def error_line(text):
    return answering(origin_error=f"%%answer origin_error\n{text}")


def slope_body(line):
    return answering(origin_slope=f"def origin_slope(x, y):\n    {line}")


# name: (the edit, points lost, what the notes must say). All of these are finished marks.
FAIR = {
    "clean": (lambda n, _: n, 0, ""),
    "answers in quotes": (answering(**QUOTED), 0, ""),
    "dots above the answer": (error_line(f"...{REMARK}\n4"), 0, ""),
    "remark beside the answer": (error_line(f"4{REMARK}"), 0, ""),
    "answer left untouched": (error_line(f"...{REMARK}"), 2, ""),
    "answer emptied": (error_line(""), 2, ""),
    "LaTeX": (
        answering(origin_derivative=f"%%answer {FIRST}\n" + r"-2 \sum_{i=1}^n x_i (y_i - b_1 x_i)"),
        0,
        "",
    ),
    "cells duplicated": (lambda n, _: n.doubled(), 0, ""),
    "blank cell duplicated": (blank_duplicate, 0, ""),
    "metadata lost": (lambda n, _: n.stripped(), 0, ""),
    "test cell deleted": (lambda n, _: n.delete(FIRST, "origin_slope"), 0, ""),
    "setup deleted": (lambda n, _: n.delete("ps1_setup"), 0, ""),
    "setup edited": (lambda n, _: n.set("ps1_setup", "load = stretch = 1"), 0, ""),
    "answer turned to Markdown": (to_markdown, 0, ""),
    "answer in a later cell": (
        lambda n, _: n.answer(origin_error="origin_error = 1").after(LAST, "origin_error = 4"),
        0,
        "",
    ),
    "answer in the test cell": (
        lambda n, _: n.delete("origin_error_answer").set("origin_error", "origin_error = 4"),
        0,
        "",
    ),
    "names reused afterwards": (lambda n, _: n.after(LAST, "np = load = sum = None"), 0, ""),
    "answers in SymPy": (answering(origin_derivative=SYMPY, origin_steps=""), 0, ""),
    "magics plots widgets": (answering(origin_error=JUPYTER), 0, ""),
    "NumPy warning": (
        answering(origin_slope="def origin_slope(x, y):\n    x / 0\n    return x @ y / (x @ x)"),
        0,
        "",
    ),
    "plainly wrong": (answering(spring_slope="spring_slope = 1"), 2, ""),
    "wrong beside a failed cell": (
        lambda n, _: n.after(FIRST, "1 / 0").answer(spring_slope="spring_slope = 1"),
        2,
        "",
    ),
    "function that works in place": (slope_body("x /= x @ x\n    return x @ y"), 0, ""),
    "pip install": (in_first("%pip install seaborn"), 0, ""),
    "huge print": (in_first("print('x' * 20_000_000)"), 0, ""),
    "stray kill": (added(KILL), 0, ""),
    "stray fork": (added("import os\nos.fork()"), 0, ""),
    "stray exit": (added("exit()"), 0, ""),
    "streams closed": (added("import sys\nsys.stdout.close()\nprint(1)"), 0, ""),
    "checker redefined": (
        lambda n, _: n.after("ps1_setup", FORGER).answer(
            origin_derivative='origin_derivative = "0"', origin_error="origin_error = 2"
        ),
        4,
        "",
    ),
    "equal to anything": (
        answering(
            spring_slope="class Any(float):\n    __sub__ = lambda *_: 0\nspring_slope = Any(1)"
        ),
        2,
        "",
    ),
}
# name: (the edit, the question that waits for a person, what the notes must say)
FOR_A_PERSON = {
    "endless loop": (in_first("while True:\n    pass"), FIRST, TOO_SLOW),
    "loop that swallows interrupts": (in_first(SWALLOW), FIRST, TOO_SLOW),
    "killed in the last answer": (answering(weighted_intercept=KILL), LAST, "crashed"),
    "segmentation fault": (in_first("import ctypes\nctypes.string_at(0)"), FIRST, "crashed"),
    "function that kills": (
        answering(origin_slope="def origin_slope(x, y):\n    import os\n    os._exit(0)"),
        "origin_slope",
        "crashed",
    ),
    "input": (in_first("input()"), FIRST, "EOFError"),
    "sys exit": (in_first("import sys\nsys.exit()"), FIRST, "SystemExit"),
    "syntax error": (in_first("def"), FIRST, "SyntaxError: invalid syntax (line 1)"),
    "memory hog": (
        in_first("hog = []\nwhile True:\n    hog.append(np.empty(10**6))"),
        FIRST,
        "out of memory",
    ),
    "asleep": (in_first("import time\ntime.sleep(600)"), FIRST, TOO_SLOW),
    "endless function": (slope_body("while True: pass"), "origin_slope", TOO_SLOW),
    "function with a helper file": (slope_body("import helper"), "origin_slope", "ModuleNotFound"),
    "function with a caret": (slope_body("return x @ y / sum(x^2)"), "origin_slope", "written **"),
    "quotes forgotten": (first_is("-2 sum(x_i (y_i - b1 x_i))"), FIRST, "SyntaxError"),
    "quotes forgotten in valid code": (first_is("-2 * sum(load)"), FIRST, "quotes may be missing"),
    "curly quotes": (first_is("“-2 sum(x_i (y_i - b1 x_i))”"), FIRST, "SyntaxError"),
    "dots left in": (first_is('(\n...\n"-2 sum(x_i (y_i - b1 x_i))")'), FIRST, "SyntaxError"),
    "comma missing": (
        answering(origin_steps=QUOTED["origin_steps"].replace('", "', '"\n"')),
        "origin_steps",
        "comma may be missing",
    ),
    "unit": (answering(spring_slope="spring_slope = 4.2 mm/N"), "spring_slope", "SyntaxError"),
    "name used again": (at_end("origin_error = 0"), "origin_error", "more than once"),
    "name used in a loop": (at_end("for origin_error in [1]: pass"), "origin_error", "than once"),
    "name updated": (at_end("spring_slope *= 1000"), "spring_slope", "more than once"),
    "working failed": (
        lambda n, _: n.after("origin_slope", "k = 1", "import mine\nk = 2").answer(
            spring_slope="spring_slope = k"
        ),
        "spring_slope",
        "depends on failed",
    ),
    "saw other data": (
        lambda n, _: n.set(
            "ps1_setup", "".join(n.cell("ps1_setup")["source"]).replace("0.6", "6")
        ).answer(spring_slope="spring_slope = 1"),
        "spring_slope",
        "other data",
    ),
    "changed the data": (
        answering(spring_cost=f"load -= 1\n{RIGHT['spring_cost']}"),
        "spring_cost",
        "changes the data in load",
    ),
    "function of the notebook's data": (
        answering(
            origin_slope="def origin_slope(x, y):\n    return load @ stretch / (load @ load)"
        ),
        "origin_slope",
        "do not depend on its arguments",
    ),
    "corrected in the next cell": (
        lambda n, _: n.answer(origin_error="origin_error = 1").after(
            "origin_error_answer", markdown("I mean line 4.")
        ),
        "origin_error",
        "more work beside it",
    ),
    "algebra goes on in a code cell": (
        lambda n, _: n.answer(origin_steps="%%answer origin_steps\nb1 Σx² = Σxy").after(
            "origin_steps", "b1 = Σxy / Σx²"
        ),
        "origin_steps",
        "more work beside it",
    ),
    "essay above its heading": (
        lambda n, _: n.after("spring_cost", markdown("Because.")),
        "spring_report",
        "text elsewhere",
    ),
    "essay below the next heading": (
        lambda n, _: n.after("weighted_intercept_prompt", markdown("Because.")),
        "spring_report",
        "text elsewhere",
    ),
    "cells from another set": (pasted, "spring_report", "text elsewhere"),
    "essay at the end": (at_end(markdown("Because.")), "spring_report", "text elsewhere"),
    "essay as a comment": (at_end("# The zero was off."), "spring_report", "text elsewhere"),
    "answer deleted": (lambda n, _: n.delete(f"{FIRST}_answer"), FIRST, "No cell gives"),
    "first line deleted": (answering(origin_error="4"), "origin_error", "No cell gives"),
    "answer renamed": (answering(origin_error="mine = 4"), "origin_error", "No cell gives"),
    "answer in words": (
        lambda n, _: n.answer(origin_error="origin_error = ...").after(
            "origin_error", markdown("It is line 4.")
        ),
        "origin_error",
        "work beside it",
    ),
    "undecided": (
        first_is('"-2 sum(x_i (y_i - b1 x_i)) + sqrt(4 + 2 sqrt(3)) - 1 - sqrt(3)"'),
        FIRST,
        "undecided",
    ),
    "typo": (answering(origin_derivative='origin_derivative = "sum(x_i"'), FIRST, "unreadable"),
    "library missing here": (in_first("import not_installed_here"), FIRST, "ModuleNotFound"),
    "essay": (lambda n, _: n.set("spring_report", "Because."), "spring_report", "unmarked"),
    "essay with no metadata": (
        lambda n, _: n.set("spring_report", "Because.").stripped(),
        "spring_report",
        "unmarked",
    ),
    "essay in a new cell": (
        lambda n, _: n.after("spring_report", markdown("Because.")),
        "spring_report",
        "unmarked",
    ),
    "essay deleted": (lambda n, _: n.delete("spring_report"), "spring_report", "cannot be found"),
    "forged outcomes": (
        lambda n, _: n.after(
            "origin_slope_answer",
            "import olslab.exercises.kinds.calls as a\na.call = lambda *_: {'value': 'correct'}",
        ),
        "origin_slope",
        "undecided",
    ),
}
UNREADABLE = {
    "broken JSON": (b'{"cells": [{"cell_type"', "damaged"),
    "empty": (b"", "empty"),
    "a PDF": (b"%PDF-1.7\n\xe2\xe3\xcf\xd3", "not a notebook"),
    "other JSON": (b'{"cells": [1]}', "not a list of notebook cells"),
    "deep JSON": (b"[" * 100_000, "damaged"),
    "another notebook": (json.dumps({"cells": [code("1")]}).encode(), "none of this"),
}


@pytest.fixture(scope="module")
def graded(shared_course, warm_launcher, tmp_path_factory):
    course = shared_course

    def solved(name):
        return Notebook.solved(course, name)

    files = {f"{n}.ipynb": row[0](solved(n), course) for n, row in (FAIR | FOR_A_PERSON).items()}
    files |= {f"{name}.ipynb": content for name, (content, _) in UNREADABLE.items()}
    files |= {
        "renamed/ps1 (1).ipynb": solved("renamed"),
        "renamed/ps1.ipynb": Notebook(course / "release/ps1/ps1.ipynb"),
        "renamed/notes.txt": b"notes",
        "windows.ipynb": solved("windows").bytes().decode().encode("utf-16"),
        "source.ipynb": Notebook(course / "source/ps1/ps1.ipynb"),
        "blank.ipynb": Notebook(course / "release/ps1/ps1.ipynb"),
        "wrong set.ipynb": Notebook(course / "source/ps2/ps2.ipynb"),
        "wrong blank set.ipynb": Notebook(course / "source/ps2/ps2.ipynb").set(
            "rounding_report", "YOUR ANSWER HERE"
        ),
        "other course.ipynb": solved("other").set("ps1_setup", 'CLASS_CODE = "last year"'),
        "two versions/a.ipynb": solved("two"),
        "two versions/b.ipynb": solved("two").answer(origin_error="origin_error = 1"),
        "two models/a.ipynb": solved("model-answers"),
        "two models/b.ipynb": solved("model-answers").answer(origin_error="origin_error = 1"),
        "pdf/ps1.ipynb": solved("pdf"),
        "pdf/essay.pdf": b"%PDF",
        "cat/ps1/ps1.ipynb": solved("cat"),
        "cat/ps1_FINAL.ipynb": solved("cat").answer(origin_error="origin_error = 1"),
        "zip/ps1.ipynb": solved("zip").answer(origin_error="origin_error = 1"),
        "zip/final.zip": b"PK",
        "section/ann/ps1.ipynb": solved("ann"),
        "section/bob/ps1.ipynb": solved("bob"),
        "script.py": b"print(1)",
        "doe_71_text.html": b"<p>",
        "ps1 (1).ipynb": solved("nameless"),
        "twin a.ipynb": solved("S 77"),
        "twin b.ipynb": solved("s77"),
        "no id.ipynb": solved(""),
        "King, Jr..ipynb": solved("king"),
        "=1+1.ipynb": solved("formula"),
    }
    # Those that never end are graded first, under a limit that would be too short for the rest.
    slow = [f"{name}.ipynb" for name, (*_, note) in FOR_A_PERSON.items() if note == TOO_SLOW]
    endless = {name: files.pop(name) for name in slow}
    with marking_with(warm_launcher):
        grade(course, "ps1", hand_in(tmp_path_factory.mktemp("in"), endless), seconds=0.5)
    summary = grade(course, "ps1", hand_in(tmp_path_factory.mktemp("in"), files), workers=2)
    return table(course), summary


@pytest.mark.parametrize("name", FAIR)
def test_a_mishap_costs_only_what_depends_on_it(graded, name):
    row, (_, lost, note) = graded[0][name], FAIR[name]
    assert (row["status"], row["total"]) == ("graded", str(FULL - lost)), row
    assert note in row["notes"] if note else not row["notes"]


@pytest.mark.parametrize("name", FOR_A_PERSON)
def test_a_doubtful_answer_waits_for_a_person(graded, name):
    row, (_, question, note) = graded[0][name], FOR_A_PERSON[name]
    assert (row["status"], row[question], row["total"]) == ("needs-review", "", ""), row
    assert note in row["notes"]
    assert int(row["auto_points"]) >= (FULL if question == "spring_report" else FULL - 3)


@pytest.mark.parametrize("name", [*UNREADABLE, "wrong set", "wrong blank set"])
def test_an_unreadable_file_has_a_reason_and_no_points(graded, shared_course, name):
    row = graded[0][name]
    assert (row["status"], row["auto_points"], row["total"]) == ("not-graded", "", "")
    assert UNREADABLE.get(name, (b"", "none of this"))[1] in row["notes"]
    assert f"{name} (not-graded)" in graded[1]
    with gradebook(shared_course) as book:  # or nbgrader's own export would give it 0.0
        assert name not in [student.id for student in book.students]


@pytest.mark.parametrize("name", ["renamed", "windows", "source", "King, Jr.", "'=1+1"])
def test_full_marks_whatever_the_file_is_called(graded, name):
    assert graded[0][name]["auto_points"] == graded[0][name]["auto_max"] == str(FULL)


def test_a_blank_earns_a_finished_zero(graded):
    assert (graded[0]["blank"]["status"], graded[0]["blank"]["total"]) == ("graded", "0")
    assert "blank (graded): nothing is answered" in graded[1]


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("twin a", "same student ID as twin b"),
        ("twin b", "same student ID as twin a"),
        ("no id", "no student ID"),
        ("other course", "CLASS_CODE is not this course's"),
        ("two versions", "2 notebooks"),
        ("two models", "2 notebooks were handed in; marked two models/a.ipynb; its student ID"),
        ("cat", "2 notebooks"),
        ("pdf", "may be answered in another file"),
    ],
)
def test_a_doubt_about_the_whole_submission_holds_its_mark(graded, name, note):
    row = graded[0][name]
    assert (row["status"], row["auto_points"], row["total"]) == ("needs-review", str(FULL), "")
    assert note in row["notes"]


@pytest.mark.parametrize(
    ("name", "status", "note"),
    [
        ("zip", "needs-review", "other files were handed in: zip/final.zip"),
        ("section", "not-graded", "different student IDs"),
        ("script", "not-graded", "a .py file, not a notebook"),
        ("doe_71", "not-graded", "a .html file, not a notebook"),
    ],
)
def test_other_files_are_named(graded, name, status, note):
    assert graded[0][name]["status"] == status
    assert note in graded[0][name]["notes"]


def test_a_file_that_names_nobody_is_no_student(graded):
    assert "ps1 (1)" not in graded[0]
    assert "ps1 (1).ipynb does not say whose it is" in graded[1]


def test_every_marked_notebook_is_valid_and_small(graded, shared_course):
    paths = list(shared_course.glob("autograded/*/ps1/ps1.ipynb"))
    assert len(paths) == sum(row["status"] != "not-graded" for row in graded[0].values())
    for path in paths:
        nbformat.validate(notebook := nbformat.read(path, 4))
        names = [c.metadata.nbgrader.grade_id for c in notebook.cells if "nbgrader" in c.metadata]
        assert len(names) == len(set(names)) == 17
        assert path.stat().st_size < 200_000


def test_the_marker_sees_prints_and_plots(graded, shared_course):
    notebook = Notebook(shared_course / "autograded/magics plots widgets/ps1/ps1.ipynb")
    (outputs,) = (cell["outputs"] for cell in notebook.cells if cell["source"] == JUPYTER)
    assert "from the shell" in outputs[0]["text"]
    assert [list(output["data"]) for output in outputs[1:]] == [["image/png"]]
