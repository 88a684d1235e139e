"""How a `Fit` shows itself: an equation, a table and notes, as HTML and as text."""

from dataclasses import dataclass
from html import escape
from math import inf, isnan, log10, nan, sqrt
from typing import TYPE_CHECKING

import numpy as np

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
        rows = "".join(
            f'<tr><th scope="row" style="text-align:left">{name}</th>'
            + "".join(f"<td>{cell}</td>" for cell in cells)
            + "</tr>"
            for name, *cells in body
        )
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
    intercept, slope = _estimates(line)
    rows = [
        ["", "value"],
        ["points, n", str(line.n)],
        *([["intercept", _number(intercept)]] if line.has_intercept else []),
        [f"slope ({line.slope_unit})" if line.slope_unit else "slope", _number(slope)],
        ["SSE", _number(0.0 if line.sse < 1e-30 * line.syy < inf else line.sse)],
        _r_squared(line),
    ]
    return Summary(_equation(line), rows, _notes(line))


def infer(line: "Fit", level: float) -> Summary:
    """Tabulate each coefficient with its standard error, test and interval."""

    def row(name: str, term: str, value: float) -> list[str]:
        se, t, p = (getattr(line, f"{term}_{statistic}") for statistic in ("se", "t", "p"))
        low, high = getattr(line, f"{term}_interval")(level)
        interval = "undefined" if isnan(low) else f"{_number(low)} to {_number(high)}"
        p_text = "< 1e-300" if p < 1e-300 else _number(p, 3)
        return [name, _number(value), _number(se), _number(round(t, 10), 4), p_text, interval]

    intercept, slope = _estimates(line)
    slope_name = f"{line.x_name} ({line.slope_unit})" if line.slope_unit else line.x_name
    rows = [
        ["", "estimate", "std. error", "t", "p", f"{100 * level:g}% interval"],
        *([row("intercept", "intercept", intercept)] if line.has_intercept else []),
        row(slope_name, "slope", slope),
    ]
    overall = (
        f"n = {line.n}, degrees of freedom = {line.df}, σ̂ = {_number(line.sigma)}, "
        + " = ".join(_r_squared(line))
    )
    return Summary(_equation(line), rows, [overall, *_notes(line), *_inference_notes(line)])


def _number(value: float, digits: int = 5) -> str:
    """Round for reading, which also keeps a stored output clear of the last digits' noise."""
    if isnan(value):
        return "undefined"
    if 10**digits <= abs(value) < 1e9:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"  # adding 0.0 turns -0.0 into 0.0


def _estimates(line: "Fit") -> tuple[float, float]:
    """Return the intercept and slope, with 0 for one that is only the data's rounding noise."""
    is_noise = abs(line.intercept_t) < 1e-10 or abs(line.intercept) < 1e-15 * _spread(line)
    intercept = 0.0 if is_noise else line.intercept
    return intercept, 0.0 if abs(line.slope_t) < 1e-10 else line.slope


def _spread(line: "Fit") -> float:
    """Return the standard deviation of y, or NaN if Syy has no usable size."""
    return sqrt(line.syy / line.n) if 1e-300 < line.syy < 1e300 else nan


def _equation(line: "Fit") -> str:
    intercept, slope = _estimates(line)
    start = _number(slope)
    if line.has_intercept:
        # An intercept that dwarfs the spread of y needs more digits, or the equation is no use.
        ratio = abs(intercept) / _spread(line)
        digits = 4 + int(log10(min(ratio, 1e11))) if ratio > 10 else 5
        sign = "-" if slope < 0 else "+"
        start = f"{_number(intercept, digits)} {sign} {_number(abs(slope), digits)}"
    return f"fitted {line.y_label} = {start} × {line.x_label}"


def _r_squared(line: "Fit") -> list[str]:
    name = "R²" if line.has_intercept else "R² (uncentred)"
    return [name, _number(round(line.r_squared, 20), 4)]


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
