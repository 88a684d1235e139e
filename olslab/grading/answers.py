"""An answer on its way from a student's variable, as plain data, to the judge."""

import numbers
import zlib
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import sympy

from olslab.exercises import Function, Judgement, Question, Unreadable
from olslab.exercises.calls import call_each
from olslab.symbolic import typed

LONGEST = 20_000  # characters of a typed answer that leave the sandbox; the parser takes fewer


def tidy_id(student_id: object) -> str:
    """An ID without the case and spaces in which two typings of it may differ.

    >>> tidy_id(" S12 345"), tidy_id(12345), tidy_id(...)
    ('s12345', '12345', '')
    """
    known = isinstance(student_id, str | numbers.Real)
    return "".join(str(student_id).split()).strip(".").casefold()[:100] if known else ""


def cases(question: Question, variables: dict[str, Any]) -> list[tuple] | None:
    """The arguments on which a function is tried, the same for the whole class."""
    seed = zlib.crc32(str(variables.get("CLASS_CODE")).encode())
    return question.cases(seed) if isinstance(question, Function) else None


def take(variables: dict[str, Any], name: str, cases: Sequence[tuple] | None) -> dict[str, Any]:
    """A variable as JSON can hold it: its "value", a function's "outcomes", or "unreadable"."""
    if name not in variables:
        return {}
    answer = variables[name]
    if cases is not None and callable(answer) and not isinstance(answer, sympy.Basic):
        return {"outcomes": call_each(answer, cases)}
    try:
        return {"value": _plain(answer)}
    except Exception as error:
        return {"unreadable": str(error)[:500]}


def _plain(answer: Any) -> Any:
    if hasattr(answer, "__array__") and np.size(answer) == 1:
        answer = np.asarray(answer).item()
    if answer is None or answer is ...:
        return None
    if isinstance(answer, str):
        return answer[:LONGEST]
    if isinstance(answer, list | tuple):
        return [_plain(part) for part in answer[:100]]
    if isinstance(answer, int) and abs(answer) < 10**100:
        return answer
    if isinstance(answer, int | float | Decimal):
        return float(answer)
    if isinstance(answer, sympy.Basic | sympy.MatrixBase | numbers.Rational):
        return typed(answer)
    raise Unreadable(f"A {type(answer).__name__} is not the kind of answer asked for.")


def judge(question: Any, taken: dict[str, Any], cases: Sequence[tuple] | None) -> Judgement | None:
    """The verdict on what `take` returned, if it found anything. `taken` may be forged."""
    try:
        if "value" in taken:
            return question.judge(taken["value"])
        if "unreadable" in taken:
            return Judgement("unreadable", quote=str(taken["unreadable"])[:500])
        if outcomes := taken.get("outcomes"):
            # `take` stops at the first failure, so the last outcome stands for the rest.
            rest = {"error": "no result"} if "value" in outcomes[-1] else outcomes[-1]
            return question.judge_outcomes(cases, outcomes + [rest] * len(cases[len(outcomes) :]))  # type: ignore[index]
    except Exception as error:
        return Judgement("undecided", f"The judge failed on it with a {type(error).__name__}.")
    return None
