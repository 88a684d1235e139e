"""With OLSLAB_NO_SKIPS set, as it is in CI, a test that would be skipped fails."""

import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    return _no_skip(report)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    return _no_skip(report)


def _no_skip(report):
    if report.skipped and os.environ.get("OLSLAB_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped: {report.longrepr}"
    return report
