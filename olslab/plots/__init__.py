"""The course's still figures.

Each function draws on `ax`, or on a new figure, and returns the axes. In a notebook the figure
appears once, with alt text made from the data.

>>> alt_text(scatter([1, 2, 3], [2, 4, 5]))
'Scatter plot of 3 points: y, from 2 to 5, against x, from 1 to 3.'
"""

from olslab.plots.checks import anscombe, diagnostics, qq_plot, residual_plot
from olslab.plots.colours import BLUE, COLOURS, GREEN, GREY, INK, ORANGE, PURPLE, SKY, VERMILION
from olslab.plots.contours import bowl
from olslab.plots.lines import fitted_line, scatter, squares, trial_line, variation
from olslab.plots.page import alt_text, describe, take_picture
from olslab.plots.sampling import bands, intervals, refits, sampling_distribution
from olslab.plots.style import panels
from olslab.plots.vectors import projection

__all__ = [
    "BLUE", "COLOURS", "GREEN", "GREY", "INK", "ORANGE", "PURPLE", "SKY", "VERMILION",
    "alt_text", "anscombe", "bands", "bowl", "describe", "diagnostics", "fitted_line", "intervals",
    "panels", "projection", "qq_plot", "refits", "residual_plot", "sampling_distribution",
    "scatter", "squares", "take_picture", "trial_line", "variation",
]  # fmt: skip
