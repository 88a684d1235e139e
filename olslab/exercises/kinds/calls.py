"""Call a student's function and report what happened as plain data."""

import copy
import ctypes
import os
import re
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

SECONDS = 10
MAX_VALUES = 100_000
SYMBOLIC = "It uses a SymPy symbol, such as n or Sxx, that holds no number. Use the arguments."
CARET = "In Python a power is written **, as in x**2. The sign ^ means something else there."
TOTAL = "total(…) writes Σ in algebra. To add up the numbers in an array, use np.sum(…)."

Outcome = dict[str, Any]  # one of "value" (a number or nested lists), "error" and "blank"


class Stopwatch:
    """Times a process and its children, leaving out their wait for a free processor.

    Time spent computing counts, and so does time spent asleep. A limit therefore means the
    same on a busy machine as on an idle one.
    """

    TICK = 0.25  # seconds between two looks at the processes
    SLOWEST = 50  # however busy the machine, a limit stretches at most this many times

    def __init__(self, pid: int):
        self.pid = pid
        self.total = 0.0

    def wait(self, done: threading.Event, seconds: float) -> bool:
        """Wait for `done`, and return False if `seconds` are used up first."""
        limit, before = self.total + seconds, None
        while self.total < limit:
            start = time.monotonic()
            if done.wait(self.TICK):
                self.total += min(time.monotonic() - start, self.TICK)
                return True
            used, runnable = self._look()
            worked = 0.0 if before is None else used - before
            before = used
            if sys.platform != "linux":  # only Linux tells the state of each thread
                runnable = worked > 0
            counted = max(worked, self.TICK / self.SLOWEST) if runnable else self.TICK
            self.total += min(counted, self.TICK)
        return done.is_set()

    def _look(self) -> tuple[float, bool]:
        """The processor time used so far, and whether any thread but this one wants more."""
        import psutil  # imported late, since the web edition has none

        used, states = 0.0, set()
        with suppress(psutil.Error):  # a process may end at any moment
            parent = psutil.Process(self.pid)
            for process in (parent, *parent.children(recursive=True)):
                used += sum(process.cpu_times()[:4])
                if sys.platform == "linux":
                    threads = {thread.id for thread in process.threads()}
                    threads.discard(threading.get_native_id())
                    states |= {psutil.Process(thread).status() for thread in threads}
        return used, bool(states & {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP})


def call(function: Callable[..., Any], arguments: Sequence[Any], timed: bool = True) -> Outcome:
    """Call `function` on copies of `arguments`. If `timed`, give up on it after `SECONDS`.

    Examples
    --------
    >>> call(lambda x: x.mean(), [np.array([1, 2])])
    {'value': 1.5}
    """
    with warnings.catch_warnings(action="ignore"):
        outcome = _run_timed(function, arguments) if timed else _run(function, arguments)
    if "error" in outcome and (cause := _algebra_in_code(function, outcome["error"])):
        return {"error": cause if outcome["error"] == SYMBOLIC else f"{cause}\n{outcome['error']}"}
    return outcome


def call_each(
    function: Callable[..., Any], cases: Sequence[Sequence[Any]], timed: bool = True
) -> list[Outcome]:
    """`call` on one case after another, up to the first that gives no value."""
    outcomes = []
    for case in cases:
        outcomes.append(call(function, case, timed))
        if "value" not in outcomes[-1]:
            break
    return outcomes


def _run_timed(function: Callable[..., Any], arguments: Sequence[Any]) -> Outcome:
    outcomes: list[Outcome] = []
    done = threading.Event()

    def work() -> None:
        try:
            outcomes.append(_run(function, arguments))
        finally:
            done.set()

    # In a thread of its own, even a loop that swallows every exception cannot hold the kernel.
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        in_time = Stopwatch(os.getpid()).wait(done, SECONDS)
    finally:
        if not done.is_set():
            stop = ctypes.py_object(SystemExit)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), stop)
    if in_time and outcomes:
        return outcomes[0]
    return {"error": f"It was still running after {SECONDS} seconds. Does a loop never end?"}


def _algebra_in_code(function: Callable[..., Any], error: str) -> str:
    """The cause of an error that comes from writing the lessons' algebra in Python."""
    if re.search(r"bitwise_xor|for \^", error):
        return CARET
    names = getattr(getattr(function, "__code__", None), "co_names", ())
    if "total" in names:
        total = function.__globals__.get("total")
        if "name 'total'" in error or getattr(total, "__module__", "").startswith("olslab."):
            return TOTAL
    return ""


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
        advice = " Is only one of its parts wanted?" if isinstance(result, tuple) else ""
        kind = type(result).__name__
        return {"error": f"It returned a {kind}, not the numbers asked for.{advice}"}


def _empty() -> None: ...


def _own_error(function: Callable[..., Any], error: BaseException) -> str:
    """The error, with the last line of the student's own code that led to it."""
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
    ]
    place = f"line {frames[-1].lineno}: {frames[-1].line}\n" if frames and frames[-1].line else ""
    return f"{place}{type(error).__name__}: {error}"[:600]
