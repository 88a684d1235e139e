"""A course on least squares: the estimator, the figures and the exercise checker."""

# ruff: noqa: F401
from typing import TYPE_CHECKING

from olslab import magics
from olslab.lazy import NAMES as __all__
from olslab.lazy import attribute as __getattr__
from olslab.magics import load_ipython_extension

if TYPE_CHECKING:
    from olslab import datasets, explorers, plots
    from olslab.estimator import Fit, fit
    from olslab.exercises import check, hint, progress, solution
    from olslab.exercises.practice import practice
    from olslab.symbolic import explain, proofread
    from olslab.tables import read_table

__dir__ = __all__.copy
magics.register()
