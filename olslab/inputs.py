"""Anything array-like -> two checked columns."""

import sys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Column:
    values: np.ndarray
    name: str
    unit: str | None = None

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def numbers(self) -> np.ndarray:
        v = self.values
        if v.dtype.kind == "M":
            v = v - np.datetime64(0, "D")
        return v / np.timedelta64(1, "D") if v.dtype.kind == "m" else v


def column(source: Any, name: str) -> Column:
    name = getattr(source, "name", None) or name
    unit = getattr(source, "attrs", {}).get("units", {}).get(name)
    values = np.array(source)
    if values.dtype.kind in "US" or isinstance(source, sys.modules["datetime"].date):
        values = np.array(source, dtype="datetime64[us]")
    if values.dtype.kind not in "mM":
        values = values.astype(float)
    values.flags.writeable = False
    return Column(values, str(name), unit)


def paired(x: Any, y: Any, data: Any, missing: str) -> tuple[Column, Column, int]:
    if data is not None:
        x, y = data[x], data[y]
    x, y = column(x, "x"), column(y, "y")
    if len(x.values) != len(y.values):
        raise ValueError(f"x has {len(x.values)} values but y has {len(y.values)}.")
    gaps = np.isnan(x.values) | np.isnan(y.values)
    if gaps.any() and missing != "drop":
        raise ValueError(f'Row {gaps.argmax()} has a missing value. Pass missing="drop".')
    if (~gaps).sum() < 2:
        raise ValueError("A line needs at least two points.")
    return replace(x, values=x.values[~gaps]), replace(y, values=y.values[~gaps]), int(gaps.sum())
