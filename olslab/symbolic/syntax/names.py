"""The one table of names: the course's own, and what other books write for them.

A spelling is a name with its subscript and accent written out, in that order and without
underscores, so that S_{xx} is "Sxx", and both β̂₁ and beta_hat_1 are "beta1hat".
"""

import difflib
import re
from collections.abc import Collection
from typing import Any

from sympy import Identity, IndexedBase, Inverse, MatMul, MatrixSymbol, Symbol, pi, sqrt

from olslab.symbolic import notation as N
from olslab.symbolic.ordering import textbook

Z_DEVIATION = N.z[N.i] - N.total(N.z[N.j], N.j) / N.n  # of a second predictor
UNBIASED_SIGMA = sqrt(textbook(N.SSE / (N.n - 2)), evaluate=False)
LIKELIEST_SIGMA = sqrt(textbook(N.SSE / N.n), evaluate=False)
# Other spellings, and what each may mean: the usual meaning first.
OTHER_NAMES: list[tuple[str, list[Any]]] = [
    ("N", [N.n]),
    ("X", [N.x]),
    ("Y", [N.y]),
    ("Z", [N.z]),
    ("Yhat", [N.yhat]),
    ("ehat epshat uhat", [N.e]),
    ("u", [N.eps, N.e]),
    ("b0hat", [N.beta0hat]),
    ("b1hat", [N.beta1hat]),
    ("X0 xnew Xnew", [N.x0]),
    ("Y0 ynew Ynew", [N.y0]),
    ("e0 e0hat u0hat", [textbook(N.y0 - N.yhat0), textbook(N.yhat0 - N.y0), N.eps0]),
    ("u0", [N.eps0]),
    ("Y0hat ynewhat Ynewhat", [N.yhat0]),
    ("lxx Lxx SSxx SSx SSTx", [N.Sxx]),
    ("lxy Lxy Syx SSxy SPxy SP", [N.Sxy]),
    ("lyy Lyy SSyy SSy SST SSTO TSS SStot SStotal", [N.Syy]),
    ("Sxz Szx", [textbook(N.total((N.x[N.i] - N.xbar) * Z_DEVIATION))]),
    ("Szy Syz", [textbook(N.total((N.y[N.i] - N.ybar) * Z_DEVIATION))]),
    ("Szz", [textbook(N.total(Z_DEVIATION**2))]),
    ("RSS sse SSres SSresid SSresidual SSerr SSerror", [N.SSE]),
    ("SSregression SSmodel SSM MSS MSR RegSS", [N.SSreg]),
    ("SSR", [N.SSE, N.SSreg]),
    ("ESS", [N.SSreg, N.SSE]),
    ("MSE MSres s2 sigma2hat", [N.sigmahat**2]),
    ("RSE se", [N.sigmahat]),
    ("sigmae", [N.sigmahat, N.sigma]),
    ("sigmaε sigmau", [N.sigma]),
    ("sigmaML sigmaMLE sigmaMLhat sigmaMLEhat", [N.sigma, LIKELIEST_SIGMA]),
    ("sigmax sigmaX sigmaxhat sigmaXhat", [sqrt(textbook(N.Sxx / N.n), evaluate=False), N.sx]),
    (
        "sigmay sigmaY sigmayhat sigmaYhat",
        [sqrt(textbook(N.Syy / N.n), evaluate=False), N.sy, N.sigma],
    ),
    ("sigmaxy sigmaXY sigmaxyhat sigmaXYhat", [textbook(N.Sxy / m) for m in (N.n, N.n - 1)]),
    ("sigma2", [N.sigma**2]),
    ("rxy rXY ryx R", [N.r]),
    ("hij", [textbook(1 / N.n + (N.x[N.i] - N.xbar) * (N.x[N.j] - N.xbar) / N.Sxx)]),
    ("r2", [N.r**2]),
    ("sX SDx", [N.sx]),
    ("sY SDy", [N.sy]),
    ("Sx SX", [N.sx, N.total(N.x[N.i])]),
    ("Sy SY", [N.sy, N.total(N.y[N.i])]),
    *(
        (f"s{letters}", [textbook(centred / divisor) for divisor in (1, N.n - 1, N.n)])
        for letters, centred in (("xx", N.Sxx), ("xy", N.Sxy), ("yy", N.Syy))
    ),
]

OWN_NAMES = {name.name: name for name in N.LATEX if isinstance(name, Symbol | IndexedBase)}
MEANINGS: dict[str, list[Any]] = {
    **{spelling: [name] for spelling, name in OWN_NAMES.items()},
    **{"y0hat": [N.yhat0], "pi": [pi], "i": [N.i], "j": [N.j]},
    **{spelling: meanings for row, meanings in OTHER_NAMES for spelling in row.split()},
}
# Books write the sums of squares with any mix of capitals, as in SS_e and SS_{Res}.
SQUARES = {name.upper(): name for name in MEANINGS if re.match("SS|MS|S[xy]{2}", name)}
# What a name without an index means in a line about matrices.
VECTORS = {
    **{name.name: name for name in N.LATEX if isinstance(name, MatrixSymbol)},
    **{"Y": N.y_vec, "Yhat": N.yhat_vec, "bhat": N.betahat_vec, "u": N.eps_vec},
    **dict.fromkeys(["ehat", "epshat", "uhat"], N.e_vec),
    **dict.fromkeys(["I", "In"], Identity(N.n)),
    "I2": Identity(2),
    "H": MatMul(N.X, Inverse(N.X.T * N.X), N.X.T),
}
# The names of functions, and what the transformer calls them.
FUNCTIONS = {
    **{name: name for name in ("sqrt", "abs", "mean", "log", "exp", "diff", "inv", "trace")},
    **{name: name for name in ("E", "Var", "Cov", "SE", "Cor", "Eq", "Matrix", "KroneckerDelta")},
    **{"Abs": "abs", "avg": "mean", "ln": "log", "Derivative": "diff", "array": "Matrix"},
    **{"var": "Var", "VAR": "Var", "V": "Var", "D": "Var", "cov": "Cov", "COV": "Cov"},
    **{"se": "SE", "sd": "SD", "SD": "SD"},
    **{"cor": "Cor", "Corr": "Cor", "corr": "Cor", "tr": "trace", "Tr": "trace"},
}
# Books call the sum of squares that they minimise by these letters.
LOSSES = "SQLJFf"


def suggestion(word: str, among: Collection[Any] = ()) -> str:
    """A sentence that offers the nearest of the course's names, or of those `among` them."""
    offers = {"sum": "sum(…)", "sqrt": "sqrt(…)", "mean": "mean(…)"}
    for spelling, name in OWN_NAMES.items():
        if not among or name in among:
            shown = f"{spelling}_i" if isinstance(name, IndexedBase) else spelling
            offers[shown.lower()] = shown
    typed = word.lower()
    near = [key for key in offers if key == typed.translate(str.maketrans("ol", "01"))]
    # Letters in the wrong order are the commonest typo, and difflib scores them low.
    near += [key for key in offers if sorted(key) == sorted(typed)]
    close = difflib.get_close_matches(typed, offers, n=4, cutoff=0.66)
    near += sorted(close, key=lambda key: len(key) != len(typed))
    # An accent that comes or goes would change the meaning, as from residual to error.
    near = [key for key in near if ("hat" in key) >= ("hat" in typed)]
    if near:
        return f"Did you mean {offers[near[0]]}?"
    return "Names look like x_i, n, xbar, Sxx and sum(…)."
