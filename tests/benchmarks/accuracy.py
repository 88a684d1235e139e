"""Correct digits of `fit` and its peers, against exact fractions."""

import ctypes
import os
import warnings
from contextlib import contextmanager

import numpy as np
import statsmodels.api as sm
from scipy.stats import linregress

import olslab
from tests.exact_fit import STATISTICS, digits, exact_fit, hard_data

SIZES = (100, 50_000)


def with_olslab(x, y):
    line = olslab.fit(x, y)
    return {name: getattr(line, name) for name in STATISTICS}


def with_linregress(x, y):
    result = linregress(x, y)
    return {
        "slope": result.slope,
        "intercept": result.intercept,
        "slope_se": result.stderr,
        "intercept_se": result.intercept_stderr,
        "r_squared": result.rvalue**2,
    }


def with_polyfit(x, y):
    coefficients, covariance = np.polyfit(x, y, 1, cov=True)
    return dict(zip(STATISTICS, [*coefficients, *np.sqrt(covariance.diagonal())], strict=False))


def with_statsmodels(x, y):
    result = sm.OLS(y, sm.add_constant(x, prepend=False)).fit()
    values = [*result.params, *result.bse, np.sqrt(result.scale), result.rsquared]
    return dict(zip(STATISTICS, values, strict=True))


FITTERS = {
    "olslab": with_olslab,
    "linregress": with_linregress,
    "polyfit": with_polyfit,
    "statsmodels": with_statsmodels,
}


@contextmanager
def lapack_silenced():
    """Keep out of the table what LAPACK prints, past Python, when polyfit overflows."""
    stdout, sink = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(sink, 1)
    try:
        yield
    finally:
        if os.name == "posix":
            ctypes.CDLL(None).fflush(None)
        os.dup2(stdout, 1)
        os.close(stdout)
        os.close(sink)


def worst_digits(fitter, x, y, exact):
    try:
        with lapack_silenced():
            found = fitter(x, y)
    except (ValueError, TypeError):
        return 0.0
    return min(digits(float(value), exact[name]) for name, value in found.items())


def main():
    warnings.simplefilter("ignore")
    print("Correct digits of the worst statistic that each fitter reports; an error counts as 0.")
    print(f"Each figure is the worst of n = {' and '.join(f'{n:,}' for n in SIZES)}.\n")
    print("| Data | " + " | ".join(FITTERS) + " |\n|---|" + "---:|" * len(FITTERS))
    samples = [hard_data(n, seed=2024) for n in SIZES]
    for kind in samples[0]:
        cases = [(*sample[kind], exact_fit(*sample[kind])) for sample in samples]
        scores = [min(worst_digits(f, *case) for case in cases) for f in FITTERS.values()]
        print(f"| {kind} | " + " | ".join(f"{score:.1f}" for score in scores) + " |")


if __name__ == "__main__":
    main()
