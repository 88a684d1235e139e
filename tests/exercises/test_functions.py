"""A student's function is judged fairly: on its data, its rounding and its time."""

import os
import sys
import threading
import time

import numpy as np
import psutil
import pytest

from olslab.exercises import Function, samples
from olslab.exercises.kinds import calls
from olslab.symbolic import total


def slope(x, y):
    return np.sum((x - x.mean()) * (y - y.mean())) / np.sum((x - x.mean()) ** 2)


def on_a_clock(rng):
    return [(1.7e9 + np.arange(20.0), np.round(20 + rng.normal(0.2 * np.arange(20), 0.2), 2))]


SLOPE = Function("slope", "", answer=slope)


def test_the_data_are_floats_so_that_code_may_work_in_place():
    def in_place(x, y):
        x -= x.mean()
        return x @ y / (x @ x)

    assert {a.dtype.kind for case in samples(np.random.default_rng(0)) for a in case} == {"f"}
    assert SLOPE.judge(in_place).status == "correct"


@pytest.mark.parametrize(
    ("function", "status"),
    [
        (lambda x, y: x @ (y - y.mean()) / np.sum((x - x.mean()) ** 2), "correct"),
        (lambda x, y: slope(x, y) * 1.002, "wrong"),
        (lambda x, y: (x @ y - 20 * x.mean() * y.mean()) / (x @ x - 20 * x.mean() ** 2), "wrong"),
    ],
)
def test_rounding_is_allowed_for_and_nothing_more(function, status):
    question = Function("slope", "", answer=slope, data=on_a_clock)
    for seed in range(50):
        cases = question.cases(seed)
        assert question.judge_outcomes(cases, calls.call_each(function, cases)).status == status


def test_on_plain_data_the_tolerance_is_as_declared():
    assert SLOPE.judge(lambda x, y: slope(x, y) * (1 + 1e-5)).status == "wrong"


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda x, y: np.sum(x ^ 2), "written **"),
        (lambda x, y: float(x[0]) ^ 2, "written **"),
        (lambda x, y: total(x * y), "np.sum"),
        (eval("lambda x, y: total(x * y)", {}), "np.sum"),
    ],
)
def test_algebra_in_a_function_is_named(function, cause):
    assert cause in SLOPE.judge(function).text()


def test_a_students_own_total_is_not_blamed():
    function = eval("lambda x, y: total(x).maen()", {"total": sum})
    assert "np.sum" not in SLOPE.judge(function).text()


def test_a_sleeping_function_is_stopped(monkeypatch):
    monkeypatch.setattr(calls, "SECONDS", 0.2)
    assert "still running" in calls.call(lambda: time.sleep(30), [])["error"]


@pytest.mark.skipif(sys.platform != "linux", reason="it pins processes to one processor")
def test_waiting_for_a_processor_is_not_counted():
    loop = [sys.executable, "-S", "-c", "while True: pass"]
    hog, starved = psutil.Popen(loop), psutil.Popen(loop)
    try:
        for process in (hog, starved):
            process.cpu_affinity([min(os.sched_getaffinity(0))])
        starved.nice(19)
        done = threading.Event()
        threading.Timer(2, done.set).start()
        assert calls.Stopwatch(starved.pid).wait(done, seconds=1)
    finally:
        for process in (hog, starved):
            process.kill()
            process.wait()
