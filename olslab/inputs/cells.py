"""A column of Python objects -> an array of numbers, dates or durations."""

import re
import sys
from datetime import UTC, date, datetime, timedelta
from fractions import Fraction
from math import isfinite
from typing import Any

import numpy as np


def row_name(position: int, index: Any) -> str:
    """Name a row as its owner would look it up: by pandas' label, or else by position."""
    if index is None or str(index[position]) == str(position):
        return f"row {position} (counting from 0)"
    return f"the row labelled {index[position]}"


def from_objects(
    values: np.ndarray, masked: np.ndarray | None, name: str, index: Any
) -> tuple[np.ndarray, np.ndarray, bool | None]:
    """Return the values, flags for the missing ones, and whether dates have a time zone.

    Numbers become floats if that changes none of them, and exact Fractions otherwise.

    Examples
    --------
    >>> from_objects(np.array([Fraction(1, 2), None, 3]), None, "x", None)
    (array([0.5, 0. , 3. ]), array([False,  True, False]), None)
    """
    cells = values.tolist()
    pandas = sys.modules.get("pandas")
    marks = {id(None), id(getattr(sys.modules.get("numpy.ma"), "masked", None))}
    marks |= {id(pandas.NA), id(pandas.NaT)} if pandas else set()
    gaps = np.array([id(cell) in marks or _is_nan(cell) for cell in cells], dtype=bool)
    if masked is not None:
        gaps |= masked
    present = {row: cells[row] for row in np.flatnonzero(~gaps).tolist()}

    if texts := {row: cell for row, cell in present.items() if isinstance(cell, str | bytes)}:
        row, problem = _text_problem(texts)
        raise TypeError(
            f"{name} holds the text {texts[row]!r} in {row_name(row, index)}. {problem}"
        )

    zoned = None
    first = next(iter(present.values()), 0)
    kinds = [(date, np.datetime64), (timedelta, np.timedelta64)]
    times = next((kind for kind in kinds if isinstance(first, kind)), None)
    converted = []
    for row, cell in present.items():
        try:
            converted.append(_time(cell, times) if times else _number(cell))
        except (TypeError, ValueError, OverflowError) as error:
            if isinstance(error, OverflowError):
                raise ValueError(f"{name} is too large in {row_name(row, index)}.") from None
            raise TypeError(
                f"{name} holds a value of type {type(cell).__name__} in {row_name(row, index)}. "
                "It must hold only real numbers, only dates or only durations."
            ) from None

    if times:
        zones = {getattr(cell, "tzinfo", None) is not None for cell in present.values()}
        if len(zones) > 1:
            raise ValueError(f"Some dates of {name} have a time zone and some do not.")
        zoned, array = zones.pop(), np.array(converted)
    elif all(float(number) == number for number in converted):
        array = np.array(converted, dtype=float)
    elif not all(map(isfinite, converted)):
        array = np.array(converted, dtype=float)  # so that the infinity is found and refused
    elif all(isinstance(number, int) and abs(number) < 2**63 for number in converted):
        array = np.array(converted, dtype=np.int64)
    else:
        array = np.array([Fraction(number) for number in converted], dtype=object)
    result = np.zeros(len(cells), array.dtype)
    result[~gaps] = array
    return result, gaps, zoned


def _is_nan(cell: Any) -> bool:
    return (cell != cell) is True or (isinstance(cell, np.generic) and bool(cell != cell))


def _text_problem(texts: dict[int, Any]) -> tuple[int, str]:
    """Pick the row to report: a stray word is more use than the first number stored as text."""
    for row, text in texts.items():
        try:
            float(text)
        except ValueError:
            advice = "A line needs numbers: correct it, or mark it as missing."
            dated = re.search(r"\d", str(text))
            return row, advice + " Dates stored as text need pandas.to_datetime." * bool(dated)
    return next(iter(texts)), "Convert numbers stored as text with float or pandas.to_numeric."


def _number(cell: Any) -> float | int | Fraction:
    if isinstance(cell, complex | np.complexfloating | np.datetime64 | np.timedelta64):
        raise TypeError
    nearest = float(cell)
    if isinstance(cell, float) or not isfinite(nearest):
        return nearest
    if hasattr(cell, "denominator"):  # integers and fractions, NumPy's and SymPy's too
        top, bottom = int(cell.numerator), int(cell.denominator)
        return top if bottom == 1 else Fraction(top, bottom)
    return Fraction(*cell.as_integer_ratio()) if hasattr(cell, "as_integer_ratio") else nearest


def _time(cell: Any, kind: tuple[type, Any]) -> Any:
    if not isinstance(cell, kind):
        raise TypeError
    if hasattr(cell, "asm8"):  # pandas' own, which keep their nanoseconds this way
        return cell.asm8
    if isinstance(cell, datetime) and cell.tzinfo:
        cell = cell.astimezone(UTC).replace(tzinfo=None)
    return kind[1](cell)
