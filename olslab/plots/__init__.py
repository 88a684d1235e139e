"""The course's still figures.

Each function draws on `ax`, or on a new figure, and returns the axes. In a notebook the figure
appears once, with alt text made from the data.
"""

from olslab.plots.checks import anscombe, diagnostics, qq_plot, residual_plot
from olslab.plots.geometry import bowl, projection
from olslab.plots.lines import fitted_line, scatter, squares, trial_line, variation
from olslab.plots.page import alt_text, describe
from olslab.plots.sampling import bands, intervals, refits, sampling_distribution
from olslab.plots.style import (
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    SKY,
    VERMILION,
    panels,
)

__all__ = [
    "BLUE", "COLOURS", "GREEN", "GREY", "INK", "ORANGE", "PURPLE", "SKY", "VERMILION",
    "alt_text", "anscombe", "bands", "bowl", "describe", "diagnostics", "fitted_line", "intervals",
    "panels", "projection", "qq_plot", "refits", "residual_plot", "sampling_distribution",
    "scatter", "squares", "trial_line", "variation",
]  # fmt: skip
