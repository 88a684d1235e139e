"""The whole course in a real JupyterLab, as a student meets it."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from olslab import launch
from tests.browser.lab import PATIENCE, jupyter_lab, needs_browser

pytestmark = needs_browser
expect.set_options(timeout=PATIENCE * 1000)

# The text of the page that is neither typeset nor meant as code.
PROSE = """notebook => [...notebook.querySelectorAll('.jp-RenderedHTMLCommon, .jp-RenderedLatex')]
    .map(node => {
        const copy = node.cloneNode(true);
        copy.querySelectorAll('mjx-container, code, pre, script, style').forEach(n => n.remove());
        return copy.textContent;
    }).join('\\n')"""
CLIPPED = """notebook => [...notebook.querySelectorAll('.jp-RenderedHTMLCommon, .jp-RenderedLatex')]
    .filter(node => node.scrollWidth > node.clientWidth + 2)
    .map(node => node.textContent.slice(0, 80))"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    for lesson in launch.lessons():
        # Without its stored outputs, all that shows has just been computed.
        notebook = nbformat.read(lesson, as_version=4)
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = []
        nbformat.write(notebook, root / lesson.name)
    with jupyter_lab(root) as lab:
        yield lab


def assert_typeset(lab):
    lab.page.wait_for_function(
        f"node => !/\\$\\\\displaystyle/.test(({PROSE})(node))", arg=lab.notebook.element_handle()
    )
    assert re.findall(r".{0,30}(?:\$|\\[A-Za-z]{2}).{0,30}", lab.notebook.evaluate(PROSE)) == []
    assert lab.notebook.locator("mjx-merror, mjx-mtext[style*='red']").all_text_contents() == []
    assert lab.notebook.evaluate(CLIPPED) == []


@pytest.mark.parametrize("lesson", launch.lessons(), ids=lambda path: path.stem)
def test_a_lesson_runs_and_reads(lab, lesson):
    stored = nbformat.read(lesson, as_version=4).cells
    lab.open(lesson.name)
    lab.run_all()
    last = [cell for cell in stored if cell.cell_type == "code"][-1]
    expect(
        lab.notebook.locator(".jp-CodeCell").last.locator(".jp-OutputArea-output")
    ).to_have_count(len(last.outputs))
    assert lab.notebook.locator("[data-mime-type$='stderr']").all_inner_texts() == []
    assert_typeset(lab)

    for picture in lab.notebook.locator(".jp-OutputArea-output img").all():
        assert len(picture.get_attribute("alt") or "") > 30
    explorers = lab.notebook.locator(".jp-OutputArea-output:has(input[type=range])")
    expect(explorers).to_have_count(
        sum(len(re.findall(r"explorers\.\w+\(", c.source)) for c in stored if c.cell_type == "code")
    )
    for explorer in explorers.all():
        drawings = explorer.locator("svg")
        for slider in explorer.get_by_role("slider").all():
            before = [drawing.inner_html() for drawing in drawings.all()]
            slider.press("PageUp")
            assert [drawing.inner_html() for drawing in drawings.all()] != before
    assert lab.errors == []
    lab.close()


def test_a_wrong_answer_and_then_a_right_one(lab):
    name = "02_normal_equations.ipynb"
    sources = [cell.source for cell in nbformat.read(lab.root / name, as_version=4).cells]
    index = sources.index('olslab.check("d-sse-b1", ...)')
    lab.open(name)
    lab.run_all()
    output = lab.notebook.locator(".jp-Cell").nth(index).locator(".jp-OutputArea-output")
    for source, shown in [
        ('olslab.check("d-sse-b1", "2 sum(x_i (y_i - b0 - b1 x_i))")', "The sign is off"),
        ('olslab.check("d-sse-b1", "-2 sum(x_i y_i)")', "With n = 2"),
        ('olslab.check("d-sse-b1", "-2 sum(x_i (y_i - b0 - b1 x_i))")', "Correct"),
        ('olslab.solution("d-sse-b1")', "Each step is proved"),
    ]:
        lab.run_cell(index, source)
        expect(output).to_contain_text(shown)
        expect(output.locator("mjx-container")).to_have_count(1)
        assert_typeset(lab)
    lab.run_cell(index, 'olslab.check("d-sse-b1", "<b>$x$</b>")')
    expect(output.locator("pre")).to_contain_text("<b>$x$</b>")
    assert output.locator("b, mjx-container").count() == 0
    lab.close()
