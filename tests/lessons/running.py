"""Run a lesson's own cells, so that a test can hold what its prose says of the results."""

from functools import cache
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@cache
def variables(number: int) -> dict:
    """Return the names that lesson `number` has defined once its last cell has run.

    The cells run once, as plain Python, and every test gets the same dict: leave it unchanged.
    """
    (path,) = NOTEBOOKS.glob(f"{number:02}_*.ipynb")
    names = {"__name__": "__main__", "display": print}
    plt.switch_backend("agg")
    try:
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "code":
                exec(compile(cell.source, f"<{path.name}, {cell.id}>", "exec"), names)
    finally:
        plt.close("all")
    return names
