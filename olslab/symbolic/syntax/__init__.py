"""Text in, LaTeX out. Nothing here knows whether a line is true.

A text goes through five passes: wrapping, splitting, typography, lexer and parser.
"""

from olslab.symbolic.syntax.choices import Choices, Doubt, Option, Reading, readings
from olslab.symbolic.syntax.coefficients import (
    BEST,
    TRIAL,
    TRUE,
    Pair,
    as_free_lines,
    at_fitted_line,
    for_any_line,
    of_trial_line,
    pair_of,
    pairs_in,
    renamed,
    with_losses,
)
from olslab.symbolic.syntax.definitions import name_in, opened
from olslab.symbolic.syntax.meanings import has_residuals, has_true_errors
from olslab.symbolic.syntax.names import suggestion
from olslab.symbolic.syntax.normalise import context_of, expression, read_side, statement
from olslab.symbolic.syntax.printer import as_latex, as_text, as_unicode
from olslab.symbolic.syntax.splitting import rows
from olslab.symbolic.syntax.wrapping import WORD, count_words, repaired, without_comments
from olslab.symbolic.syntax.written import Row, Side

__all__ = [
    "BEST",
    "TRIAL",
    "TRUE",
    "WORD",
    "Choices",
    "Doubt",
    "Option",
    "Pair",
    "Reading",
    "Row",
    "Side",
    "as_free_lines",
    "as_latex",
    "as_text",
    "as_unicode",
    "at_fitted_line",
    "context_of",
    "count_words",
    "expression",
    "for_any_line",
    "has_residuals",
    "has_true_errors",
    "name_in",
    "of_trial_line",
    "opened",
    "pair_of",
    "pairs_in",
    "read_side",
    "readings",
    "renamed",
    "repaired",
    "rows",
    "statement",
    "suggestion",
    "with_losses",
    "without_comments",
]
