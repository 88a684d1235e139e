"""Reasons to think that an answer which was refused may be right as the student meant it."""

import re
import tokenize
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from sympy import Indexed

from olslab.exercises import Choice, Equation, Expression, FindError, Judgement, Steps
from olslab.grading.marking.notebook import NotebookCell, tokens_of
from olslab.symbolic import b0, b1, n
from olslab.symbolic.syntax import rows, statement

ALGEBRA = Expression | Equation | Steps
ONE_NAME = re.compile(r"[^\s()+*/^-]+")


def slips_of_typing(question: Any, value: Any, cells: list[NotebookCell]) -> Iterator[str]:
    """Those that leave valid Python with another meaning."""
    tokens = [token for cell in cells if cell.is_python for token in tokens_of(cell.text)]
    tokens = [token for token in tokens if token.type not in (tokenize.COMMENT, tokenize.NL)]
    if any(token.exact_type == tokenize.CIRCUMFLEX for token in tokens):
        yield "^ stands in Python code, where it is not a power"
    if isinstance(question, ALGEBRA):
        if any(one.type == other.type == tokenize.STRING for one, other in pairwise(tokens)):
            yield "a comma may be missing between two lines"
        parts = value if isinstance(value, list) else [value]
        if any(isinstance(part, int | float) for part in parts):
            yield "Python made a number of it, so quotes may be missing"


def of_words(question: Any, verdict: Judgement, value: Any) -> Iterator[str]:
    """The words beside a letter or a line's number may point to another."""
    if verdict.status != "wrong" or not isinstance(value, str):
        return
    words = re.findall(r"[a-z]+", value.lower())
    if isinstance(question, Choice) and question.answer in words:
        yield "it also has the right option's letter"
    if isinstance(question, FindError) and "step" in words:
        yield "it counts steps, and the first step leads to line 2"


def of_algebra(question: Any, verdict: Judgement, sizes: Iterable[int]) -> Iterator[str]:
    """Other ends and other meanings of the lines. `sizes` are those of the student's data."""
    if not isinstance(question, ALGEBRA) or not verdict.understood:
        return
    last, reached = verdict.understood[-1], verdict.reached
    is_true = verdict.status == "wrong-form" and not isinstance(question, Steps)
    if is_true and question.is_on_the_way(last):
        yield "it is true, but not in the form asked for"
    if reached and reached != last and not question.unfinished(reached):
        yield "it reaches the result and then goes on, perhaps with the student's own data"
    if verdict.status != "wrong" or verdict.slip:
        return
    for coefficient in (b0, b1):
        is_used = any(line.has(coefficient) for line in verdict.understood)
        if is_used and not question.posed.has(coefficient):
            yield f"as read, it uses {coefficient}, which may be a number that the question gives"
    entries = (entry for side in last.sides for entry in side.atoms(Indexed))
    if any(entry.indices[0].is_Integer and not question.posed.has(entry) for entry in entries):
        yield "as read, it uses one point of the data, where x may be a times sign"
    if last.is_equation != question.goal.is_equation or question.matches(question.goal, last):
        return
    for size in sizes:
        if question.matches(question.goal, last, n - size):
            yield f"it is right for n = {size}, which is the size of the student's data"


def of_own_names(question: Any, value: Any, others: list[NotebookCell]) -> Iterator[str]:
    """A name that the student has defined in another cell may keep that meaning here."""
    if not isinstance(question, ALGEBRA) or not isinstance(value, str):
        return
    for cell in others:
        with suppress(ValueError):  # its text is too long, or no algebra
            for name in _names_defined(cell, value):
                if not question.posed.has(statement(name).left):
                    yield f"it uses {name:.20}, which another cell defines"


def _names_defined(cell: NotebookCell, answer: str) -> list[str]:
    """The single names before an = sign in a cell, as far as the answer has them too."""
    if cell.is_python or "=" not in cell.text:
        return []
    lefts = {row.sides[0].text for row in rows(cell.text) if row.sides[1:] and not row.continues}
    names = sorted(filter(ONE_NAME.fullmatch, lefts))
    return [name for name in names if re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", answer)]
