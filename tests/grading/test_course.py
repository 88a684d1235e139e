"""Making a course and releasing a problem set."""

import json
import re

import pytest

from olslab.grading.course import Folders, create
from olslab.grading.release import release
from tests.grading.helpers import Notebook


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def class_code(root, name):
    text = (root / f"source/{name}/{name}.ipynb").read_text(encoding="utf-8")
    return re.search(r'CLASS_CODE = \\"(\w+)', text)[1]


def test_making_a_course_again_overwrites_nothing(course):
    (course / "source/ps2/ps2.ipynb").write_text("edited")
    before = files(course)
    (course / "source/ps3/ps3.ipynb").unlink()
    assert create(course).count("Wrote") == 1
    assert files(course) == before


def test_every_course_and_set_has_its_own_code(released, tmp_path):
    create(tmp_path)
    assert len({class_code(root, n) for root in (released, tmp_path) for n in ("ps1", "ps2")}) == 4


def test_the_release_has_no_trace_of_the_key_or_the_secret(released):
    text = json.dumps(Notebook(released / "release/ps1/ps1.ipynb").content)
    secret = json.loads((released / "olslab.json").read_text())["secret"]
    traces = ["SOLUTION", "HIDDEN", "mark(", "Slip(", "Rubric", "np.sum", "x_i y_i", "output_type"]
    assert [trace for trace in (*traces, secret[:16], "ruler whose") if trace in text] == []
    assert class_code(released, "ps1") in text


def test_a_wrong_key_or_an_answer_left_in_is_not_released(course):
    source = Notebook(course / "source/ps1/ps1.ipynb")
    source.answer(
        origin_error="### BEGIN SOLUTION\norigin_error = 3\n### END SOLUTION",
        spring_slope="spring_slope = 4.2\n# BEGIN SOLUTION\n# END SOLUTION",
    )
    (course / "source/ps1/ps1.ipynb").write_bytes(source.bytes())
    before = files(course)
    with pytest.raises(
        ValueError, match=r"(?s)key earns nothing on origin_error.*not blank on spr"
    ):
        release(course, "ps1")
    assert files(course) == before


@pytest.mark.parametrize(
    ("cell", "text", "cause"),
    [
        ("origin_error", "mark(Number('origin_error', '', answer=4, tolerance=0))", "hidden tests"),
        ("origin_error", "# BEGIN HIDDEN TESTS\n1 / 0\n# END HIDDEN TESTS", "ZeroDivision"),
        ("origin_error_answer", "### BEGIN SOLUTION", "no end solution"),
    ],
)
def test_a_faulty_source_is_explained(course, cell, text, cause):
    source = course / "source/ps1/ps1.ipynb"
    source.write_bytes(Notebook(source).set(cell, text).bytes())
    with pytest.raises(ValueError, match=cause):
        release(course, "ps1")


def test_a_wrong_folder_name_or_format_is_explained(course, tmp_path):
    with pytest.raises(ValueError, match="olslab course"):
        Folders.find(tmp_path, "ps1")
    with pytest.raises(ValueError, match="ps1, ps2, ps3"):
        Folders.find(course, "ps9")
    (course / "olslab.json").write_text('{"format": 2}')
    with pytest.raises(ValueError, match="format 2"):
        Folders.find(course, "ps1")
