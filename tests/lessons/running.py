"""Run lessons in this process, as a student would, so that tests can look at the results."""

import ast
import atexit
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from unittest import mock

import matplotlib.pyplot as plt
import nbformat
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output
from matplotlib.figure import Figure
from PIL import Image
from traitlets.config import Config

import olslab
from olslab.content import NOTEBOOKS, lesson_file
from olslab.exercises import bank, session
from olslab.exercises.workspace import EXERCISE
from olslab.symbolic import typed

__all__ = ["NOTEBOOKS", "code_cells", "fresh_shell", "run", "variables", "worked_through"]


class _ShowResult(DisplayHook):
    """Treats a cell's last value like anything else that the cell displays."""

    def write_output_prompt(self):
        pass

    def write_format_data(self, format_dict, md_dict=None):
        self.shell.display_pub.publish(format_dict)


def _blank_picture(figure, file, **options):
    Image.new("RGB", (1, 1)).save(file, "png")


@contextmanager
def fresh_shell():
    """Yield an IPython shell in which nothing is solved yet. Figures are made but not rendered."""
    plt.switch_backend("agg")
    main = sys.modules["__main__"]  # IPython puts its own in this one's place
    shell = InteractiveShell.instance(
        config=Config(HistoryManager={"enabled": False}), displayhook_class=_ShowResult
    )
    olslab.load_ipython_extension(shell)
    try:
        with (
            mock.patch.object(Figure, "savefig", _blank_picture),
            mock.patch.object(session, "record", session.Progress()),
        ):
            yield shell
    finally:
        InteractiveShell.clear_instance()
        atexit.unregister(shell.atexit_operations)  # it would collect garbage once for each shell
        sys.modules["__main__"] = main


def run(shell, source, cell_id=None):
    """Run one cell, and return what it printed and the plain text of each thing that it showed."""
    with capture_output() as captured:
        result = shell.run_cell(source, cell_id=cell_id)
        for number in plt.get_fignums():  # as Jupyter does, show the figures that are still open
            display(plt.figure(number))
        plt.close("all")
    assert result.success, f"{source}\n{captured.stdout}"
    return captured.stdout, [output.data["text/plain"] for output in captured.outputs]


def code_cells(number):
    cells = nbformat.read(lesson_file(number), as_version=4).cells
    return [cell for cell in cells if cell.cell_type == "code"]


def _with_model_answer(source):
    if source.startswith("%%answer"):
        name = source.split()[1]
        key = bank.find(name).answer
        lines = key if isinstance(key, list) else [key]
        typed_lines = [
            str(line) if isinstance(line, str | float) else typed(line) for line in lines
        ]
        return "\n".join([f"%%answer {name}", *typed_lines])
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "olslab.check":
            key = f"olslab.exercises.bank.find({ast.unparse(node.args[0])}).answer"
            node.args[1:] = [ast.parse(key, mode="eval").body]
    return ast.unparse(tree)


def _careless_working(cells):
    """A cell that sets every name that the lesson uses, Python's own too, to 0.5."""
    python = [cell.source for cell in cells if not cell.source.startswith("%%")]
    nodes = ast.walk(ast.parse("\n".join(python)))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    return " = ".join([*sorted(names), "0.5"])


@dataclass(frozen=True)
class WorkedLesson:
    outputs: dict  # what `run` returned for each cell, by its id
    variables: dict


@cache
def worked_through(number):
    """Run a lesson once, with the model answers, and with careless working after each of them."""
    cells, outputs = code_cells(number), {}
    with fresh_shell() as shell:
        for cell in cells:
            if EXERCISE.search(cell.source):
                outputs[cell.id] = run(shell, _with_model_answer(cell.source))
                run(shell, _careless_working(cells))
            else:
                outputs[cell.id] = run(shell, cell.source)
        workspace = shell.meta.workspace
        for name in workspace.student_names:
            del shell.user_ns[name]
        shell.user_ns.update(workspace.lesson_values)
        return WorkedLesson(outputs, shell.user_ns)


def variables(number):
    """The names that a lesson has set by its end. All tests share them: leave them unchanged."""
    return worked_through(number).variables
