"""Call a student's function and report what happened as plain data."""

import copy
import ctypes
import re
import threading
import traceback
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

SECONDS = 5
MAX_VALUES = 100_000
SYMBOLIC = "It uses a SymPy symbol, such as n or Sxx, that holds no number. Use the arguments."

Outcome = dict[str, Any]  # one of "value" (a number or nested lists), "error" and "blank"


def call(function: Callable[..., Any], arguments: Sequence[Any]) -> Outcome:
    """Call `function` on copies of `arguments`, and give up on it after `SECONDS`.

    Examples
    --------
    >>> call(lambda x: x.mean(), [np.array([1, 2])])
    {'value': 1.5}
    """
    outcomes: list[Outcome] = []
    # In a thread of its own, even a loop that swallows every exception cannot hold the kernel.
    thread = threading.Thread(
        target=lambda: outcomes.append(_run(function, arguments)), daemon=True
    )
    with warnings.catch_warnings(action="ignore"):
        thread.start()
        try:
            thread.join(SECONDS)
        finally:
            if late := thread.is_alive():
                stop = ctypes.py_object(SystemExit)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), stop)
    if late:
        return {"error": f"It was still running after {SECONDS} seconds. Does a loop never end?"}
    return outcomes[0]


def call_each(function: Callable[..., Any], cases: Sequence[Sequence[Any]]) -> list[Outcome]:
    """`call` on one case after another, up to the first that gives no value."""
    outcomes = []
    for case in cases:
        outcomes.append(call(function, case))
        if "value" not in outcomes[-1]:
            break
    return outcomes


def _run(function: Callable[..., Any], arguments: Sequence[Any]) -> Outcome:
    try:
        result = function(*copy.deepcopy(arguments))
    except BaseException as error:
        if isinstance(error, NotImplementedError) or "'ellipsis'" in str(error):
            return {"blank": True}
        if re.search(r"argument \d of type (Add|Mul|Pow|Symbol)", str(error)):  # from NumPy
            return {"error": SYMBOLIC}
        return {"error": _own_error(function, error)}
    code = getattr(function, "__code__", None)
    empty = code is not None and len(code.co_code) <= len(_empty.__code__.co_code) + 2
    parts = result if isinstance(result, tuple) else (result,)
    if any(part is ... for part in parts) or (result is None and empty):
        return {"blank": True}
    if any(part is None for part in parts):
        return {"error": "It returned None. Is a return statement missing?"}
    if any(getattr(part, "free_symbols", None) for part in parts):
        return {"error": SYMBOLIC}
    try:
        values = np.asarray(result)
        if values.dtype.kind not in "biufO" or values.size > MAX_VALUES:
            raise TypeError
        return {"value": values.astype(float).tolist()}
    except (TypeError, ValueError, OverflowError):
        return {"error": f"It returned a {type(result).__name__}, not the numbers asked for."}


def _empty() -> None: ...


def _own_error(function: Callable[..., Any], error: BaseException) -> str:
    """The error, with the last line of the student's own code that led to it."""
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
    ]
    place = f"line {frames[-1].lineno}: {frames[-1].line}\n" if frames and frames[-1].line else ""
    return f"{place}{type(error).__name__}: {error}"[:600]
