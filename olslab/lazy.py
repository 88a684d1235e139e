"""Import each of the package's names when it is first used, so that `fit` loads NumPy alone."""

import sys
from importlib import import_module
from typing import Any

MODULES = {name: name for name in ["datasets", "explorers", "plots"]}
MODULES["workspace"] = "exercises.workspace"
HOMES = {
    **dict.fromkeys(["Fit", "fit"], "estimator"),
    "practice": "exercises.practice",
    "read_table": "tables",
    **dict.fromkeys(["check", "hint", "progress", "solution"], "exercises"),
    **dict.fromkeys(["explain", "proofread"], "symbolic"),
}
NAMES = sorted([*MODULES, *HOMES])


def attribute(name: str) -> Any:
    if name in MODULES:
        return import_module(f"olslab.{MODULES[name]}")
    if name not in HOMES:
        raise AttributeError(f"module 'olslab' has no attribute {name!r}")
    value = getattr(import_module(f"olslab.{HOMES[name]}"), name)
    setattr(sys.modules["olslab"], name, value)
    return value
