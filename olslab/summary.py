"""How a `Fit` shows itself: an equation, a table and notes, as HTML and as text."""

from dataclasses import dataclass
from html import escape
from math import isnan
from typing import TYPE_CHECKING

import numpy as np

from olslab.formatting import digits_for, estimates, fitted_formula, is_perfect, line_digits, number

if TYPE_CHECKING:
    from olslab.estimator import Fit


@dataclass(frozen=True, repr=False)
class Summary:
    """A table under a fitted equation. Show it in a notebook, or print it."""

    equation: str
    rows: list[list[str]]  # the first row is the header
    notes: list[str]

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        table = [
            "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
            for name, *cells in self.rows
        ]
        parts = [self.equation, "\n".join(table), "\n".join(self.notes)]
        return "\n\n".join(filter(None, parts))

    def _repr_html_(self) -> str:
        header, *body = ([escape(cell) for cell in row] for row in self.rows)
        head = "".join(f'<th scope="col">{cell}</th>' for cell in header)
        rows = ""
        for name, *cells in body:
            values = "".join(f"<td>{cell}</td>" for cell in cells)
            rows += f'<tr><th scope="row" style="text-align:left">{name}</th>{values}</tr>'
        notes = "<br>".join(map(escape, self.notes))
        # No colours, so that any theme supplies its own. The classes keep MathJax from reading
        # the dollar signs in a column's name as a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><strong>{escape(self.equation)}</strong></p>"
            f'<table style="margin-left:0"><thead><tr>{head}</tr></thead>'
            f"<tbody>{rows}</tbody></table>" + (f"<p>{notes}</p>" if notes else "") + "</div>"
        )


def describe(line: "Fit") -> Summary:
    """Tabulate what the line says of the data at hand, with no inference."""
    intercept, slope, sse = estimates(line)
    digits = line_digits(intercept, line.y)
    slope_name = f"slope ({line.slope_unit})" if line.slope_unit else "slope"
    rows = [["", "value"], ["points, n", str(line.n)]]
    if line.has_intercept:
        rows.append(["intercept", number(intercept, digits)])
    rows += [[slope_name, number(slope, digits)], ["SSE", number(sse)], _r_squared(line)]
    return Summary(_equation(line), rows, _notes(line))


def infer(line: "Fit", level: float) -> Summary:
    """Tabulate each coefficient with its standard error, test and interval."""
    intercept, slope, _ = estimates(line)
    in_equation = line_digits(intercept, line.y)

    def row(name: str, term: str, value: float) -> list[str]:
        se, t, p = (getattr(line, f"{term}_{statistic}") for statistic in ("se", "t", "p"))
        low, high = getattr(line, f"{term}_interval")(level)
        digits = in_equation if is_perfect(line) else max(in_equation, digits_for(t))
        ends = f"{number(low, digits)} to {number(high, digits)}"
        interval = "undefined" if isnan(low) else ends
        p_text = "< 1e-300" if p < 1e-300 else number(p, 3)
        return [name, number(value, digits), number(se), number(round(t, 10), 4), p_text, interval]

    slope_name = f"{line.x_name} ({line.slope_unit})" if line.slope_unit else line.x_name
    rows = [["", "estimate", "std. error", "t", "p", f"{100 * level:g}% interval"]]
    if line.has_intercept:
        rows.append(row("intercept", "intercept", intercept))
    rows.append(row(slope_name, "slope", slope))
    overall = f"n = {line.n}, degrees of freedom = {line.df}, σ̂ = {number(line.sigma)}, "
    overall += " = ".join(_r_squared(line))
    return Summary(_equation(line), rows, [overall, *_notes(line), *_inference_notes(line)])


def _equation(line: "Fit") -> str:
    return f"fitted {line.y_label} = {fitted_formula(line)} × {line.x_label}"


def _r_squared(line: "Fit") -> list[str]:
    name = "R²" if line.has_intercept else "R² (uncentred)"
    return [name, number(round(line.r_squared, 20), 4)]


def _notes(line: "Fit") -> list[str]:
    notes = []
    if line.dropped:
        rows = "1 row" if line.dropped == 1 else f"{line.dropped} rows"
        notes.append(f"Dropped {rows} with a missing value.")
    if line.x_unit:
        since = " since 1970-01-01" if line.x.dtype.kind == "M" else ""
        notes.append(f"{line.x_name} is counted in days{since}.")
    if not line.has_intercept:
        notes.append("The line is held to the origin, so R² compares it with y = 0, not with ȳ.")
    if isnan(line.r_squared):
        notes.append(f"{line.y_name} does not vary, so R² is undefined.")
    return notes


def _inference_notes(line: "Fit") -> list[str]:
    if line.df == 0:
        return [
            "The line passes through both points and leaves no degrees of freedom, so σ̂, "
            "the standard errors, t, p and the intervals are undefined."
        ]
    if line.sigma == 0:
        return [
            "Every residual is 0, so t is infinite or undefined, and so p is 0 or undefined. "
            "The standardised residuals and Cook's distances are undefined."
        ]
    if np.isnan(line.standardised_residuals).any():
        return [
            "One point alone sets the slope (its leverage is 1), so its standardised residual "
            "and Cook's distance are undefined."
        ]
    return []
