"""Anything array-like -> two checked columns."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from olslab.inputs.cells import from_objects, row_name

_PLAIN = frozenset(map(np.dtype, ["float64", "float32", "int64", "int32"]))


@dataclass(slots=True)
class Column:
    """One variable. Its values may still be the caller's own array."""

    values: np.ndarray  # flat: numbers, exact Fractions, datetime64 or timedelta64
    name: str
    unit: str | None = None
    index: Any = None  # pandas' labels for the rows
    gaps: np.ndarray | None = None  # the missing rows, other than those that hold NaN
    zoned: bool | None = None  # whether dates came with a time zone; NumPy's own do not say
    borrowed: bool = True

    @property
    def label(self) -> str:
        """The name with its unit."""
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def numbers(self) -> np.ndarray:
        """The values, with dates and durations as counts of their ticks."""
        return self.values.view(np.int64) if self.values.dtype.kind in "mM" else self.values

    def missing(self) -> np.ndarray:
        """Flag each missing row."""
        if self.values.dtype.kind != "f":
            return np.zeros(len(self.values), bool) if self.gaps is None else self.gaps
        return np.isnan(self.values) if self.gaps is None else np.isnan(self.values) | self.gaps


def paired(x: Any, y: Any, data: Any, missing: str) -> tuple[Column, Column, int]:
    """Return the complete rows of x and y, and how many rows were dropped.

    Examples
    --------
    >>> x, y, dropped = paired([1, 2, None], [4, 5, 6], None, "drop")
    >>> y.values, dropped
    (array([4., 5.]), 1)
    """
    x, y = matched(x, y, data)
    rows = len(x.values)
    x, y = complete_rows(x, y, drop=missing == "drop")
    return x, y, rows - len(x.values)


def matched(x: Any, y: Any, data: Any) -> tuple[Column, Column]:
    """Read x and y, and check that their rows correspond."""
    x, y = _variable(x, "x", data), _variable(y, "y", data)
    if len(x.values) != len(y.values):
        raise ValueError(
            f"{x.name} and {y.name} must be of the same length, but {x.name} has "
            f"{len(x.values)} values and {y.name} has {len(y.values)}."
        )
    if x.index is not None and y.index is not None and not x.index.equals(y.index):
        raise ValueError(
            f"{x.name} and {y.name} have different indexes (other labels, or another order), so "
            "it is unclear which values belong together. To pair them by label, put both in one "
            "DataFrame; to pair them by position, pass .to_numpy() of each."
        )
    if y.values.dtype.kind in "mM":
        raise TypeError(
            f"{y.name} holds dates or durations, which only x can be. Turn it into numbers: "
            'for a duration, divide by np.timedelta64(1, "D") to get days.'
        )
    return x, y


def complete_rows(x: Column, y: Column, drop: bool) -> tuple[Column, Column]:
    """Refuse infinity, and drop or refuse the rows that have a missing value."""
    gaps = x.missing() | y.missing()
    index = y.index if x.index is None else x.index
    for variable in (x, y):
        refuse_infinity(variable, index)
    if not gaps.any():
        return x, y
    if not drop:
        row, count = int(gaps.argmax()), int(gaps.sum())
        name = x.name if x.missing()[row] else y.name
        others = f", the first of {count} incomplete rows" if count > 1 else ""
        raise ValueError(
            f"{name} has a missing value in {row_name(row, index)}{others}. "
            'Pass missing="drop" to leave such rows out.'
        )
    keep = np.logical_not(gaps, gaps)
    x, y = (replace(v, values=v.values[keep], gaps=None, borrowed=False) for v in (x, y))
    return x, y


def refuse_infinity(variable: Column, index: Any) -> None:
    """Raise an error that names the first infinite value's row."""
    if variable.values.dtype.kind != "f":
        return
    infinite = np.isinf(variable.values)
    if variable.gaps is not None:
        infinite &= ~variable.gaps
    if infinite.any():
        raise ValueError(
            f"{variable.name} is infinite in {row_name(int(infinite.argmax()), index)}, and no "
            "line reaches infinity. A division by 0 or a log of 0 is the usual cause."
        )


def _variable(source: Any, role: str, data: Any) -> Column:
    if type(source) is np.ndarray and source.ndim == 1 and source.dtype in _PLAIN:
        return Column(source, role)  # what a simulation passes; it needs none of the checks below
    if isinstance(source, list):
        return _from_list(source, role)
    if data is not None and np.isscalar(source):
        return column(_look_up(source, data), str(source))
    if isinstance(source, str):
        raise TypeError(
            f"{role} is the text {source!r}. If it names a column, pass the table too: data=table."
        )
    if source is None or np.isscalar(source):
        raise TypeError(f"{role} must be a sequence with a value for each point, not {source!r}.")
    return column(source, role)


def _from_list(source: list[Any], name: str) -> Column:
    """Read a list. A short one of ordinary numbers, as in a loop, skips the other checks."""
    plain = len(source) < 100 and {float, int}.issuperset(map(type, source))
    if plain and max(map(abs, source), default=0) < 2**53:
        return Column(np.array(source, float), name, borrowed=False)
    return column(source, name)


def _look_up(name: Any, data: Any) -> Any:
    if hasattr(data, "keys"):
        names = list(data.keys())
    elif hasattr(data, "columns"):
        names = list(getattr(data, "column_names", data.columns))
    else:
        names = list(getattr(getattr(data, "dtype", None), "names", None) or [])
    if not names:
        raise TypeError(
            f"data must be a table with named columns, such as a DataFrame or a dict, but this "
            f"{type(data).__name__} has none. To open a file, use olslab.read_table."
        )
    if name in names:
        return data[name]
    if name in getattr(getattr(data, "index", None), "names", ()):
        return data.index.get_level_values(name)

    from difflib import get_close_matches

    folded = {str(known).casefold(): known for known in names}
    close = get_close_matches(str(name).casefold(), folded, n=1, cutoff=0.5)
    hint = f" Did you mean {folded[close[0]]!r}?" if close else ""
    listed = ", ".join(map(repr, names[:20])) + (", ..." if len(names) > 20 else "")
    raise ValueError(f"There is no column {name!r}.{hint} The columns are {listed}.")


def column(source: Any, name: str) -> Column:
    """Read one variable from a list, an array, a Series or anything like them.

    Examples
    --------
    >>> column([[1], [None], [3]], "x").missing()
    array([False,  True, False])
    """
    pandas = sys.modules.get("pandas")  # if it is not loaded, this is none of its objects
    if pandas and isinstance(source, pandas.DataFrame) and source.shape[1] == 1:
        source = source.iloc[:, 0]
    if pandas and isinstance(source, pandas.Series | pandas.Index):
        result = _from_pandas(source, name)
    elif pandas and isinstance(source, pandas.api.extensions.ExtensionArray):
        result = _from_pandas(pandas.Index(source), name)
    else:
        result = _from_sequence(source, name)

    if result.values.dtype in _PLAIN and result.gaps is None:
        return result
    if result.values.dtype.kind == "c":
        raise TypeError(f"{result.name} holds complex numbers, but a line needs real ones.")
    if result.values.dtype.kind not in "biufmM" or result.values.itemsize > 8:
        result.values, result.gaps, result.zoned = from_objects(
            result.values, result.gaps, result.name, result.index
        )
        result.borrowed = False
    if not result.values.dtype.isnative:
        result.values = result.values.astype(result.values.dtype.newbyteorder("="))
    if result.values.dtype.kind == "b":
        result.values = result.values.view(np.uint8)
    if result.values.dtype.kind in "mM":
        _tidy_times(result)
    if result.gaps is not None and not result.gaps.any():
        result.gaps = None
    return result


def _from_pandas(source: Any, name: str) -> Column:
    key = name if source.name is None else source.name
    units = getattr(source, "attrs", {}).get("units")
    unit = units.get(key) if isinstance(units, Mapping) else None
    result = Column(np.empty(0), str(key), unit, getattr(source, "index", None))

    array, dtype = source.array, source.dtype
    if hasattr(array, "to_timestamp"):  # periods, such as months, count from their start
        array = array.to_timestamp()
        dtype = array.dtype
    if dtype.kind == "M" and hasattr(array, "tz"):
        result.zoned = array.tz is not None
        array = array.tz_convert(None) if result.zoned else array
    elif hasattr(dtype, "numpy_dtype") and dtype.kind in "biuf":  # nullable
        result.gaps = np.asarray(array.isna())
        array = array.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
    result.values = np.asarray(array)
    return result


def _from_sequence(source: Any, name: str) -> Column:
    if isinstance(source, set | frozenset | Mapping):
        raise TypeError(
            f"{name} is a {type(source).__name__}. Pass its values, in order, as a list."
        )
    is_python = not hasattr(source, "__array__")
    if isinstance(source, range) and max(abs(source.start), abs(source.stop)) < 2**52:
        source = np.arange(source.start, source.stop, source.step)
    elif is_python and isinstance(source, Iterable) and not isinstance(source, list | str | bytes):
        source = list(source)
    try:
        values = np.asarray(source)
    except ValueError:
        raise ValueError(
            f"{name} must be a single column, but its rows differ in length."
        ) from None
    # In a mixed list NumPy turns numbers into text, and rounds large integers to floats.
    kind = values.dtype.kind
    if is_python and (kind in "US" or (kind == "f" and np.count_nonzero(abs(values) >= 2.0**53))):
        values = np.asarray(source, dtype=object)
    if values.ndim - values.shape.count(1) > 1:
        raise ValueError(
            f"{name} must be a single column, but its shape is {values.shape}. "
            "This fits one predictor, and adds the intercept itself."
        )
    masked = sys.modules.get("numpy.ma")
    gaps = masked.getmaskarray(source).ravel() if masked and masked.isMA(source) else None
    return Column(values.reshape(-1), name, gaps=gaps, borrowed=not is_python)


def _tidy_times(times: Column) -> None:
    """Give the ticks a fixed length, and count NaT among the gaps."""
    unit, _ = np.datetime_data(times.values.dtype)
    if unit in ("Y", "M", "generic"):
        if times.values.dtype.kind == "m":
            raise ValueError(
                f"{times.name} holds durations in months, years or no unit, which have no fixed "
                "number of days. Pass them as plain numbers."
            )
        times.values = times.values.astype("datetime64[D]")
    absent = np.isnat(times.values)
    times.gaps = absent if times.gaps is None else absent | times.gaps


@cache
def ticks_per_day(dtype: np.dtype) -> Fraction:
    """Return how many units of a datetime64 or timedelta64 type make a day."""
    unit, count = np.datetime_data(dtype)
    longer = {"W": 604_800, "D": 86_400, "h": 3600, "m": 60}
    if unit in longer:
        return Fraction(86_400, longer[unit] * count)
    return Fraction(86_400 * 1000 ** ["s", "ms", "us", "ns", "ps", "fs", "as"].index(unit), count)


def new_values(source: Any, fitted: Column) -> tuple[Column, bool]:
    """Read values of x at which to predict, and tell whether they are a single value."""
    kinds = {"M": "dates", "m": "durations"}
    expected = kinds.get(fitted.values.dtype.kind, "numbers")
    single = isinstance(source, str) or not np.iterable(source)
    if fitted.name in getattr(source, "columns", ()):
        source = source[fitted.name]
    if expected == "dates" and isinstance(source, str | list | tuple):
        source = [_iso_date(cell) for cell in ([source] if isinstance(source, str) else source)]

    x = column(source, "x_new")
    given = kinds.get(x.values.dtype.kind, "numbers")
    if given != expected and not x.missing().all():
        raise TypeError(f"The line was fitted to {expected}, so x_new cannot be {given}.")
    if {x.zoned, fitted.zoned} == {True, False}:
        raise ValueError("Give x_new a time zone if, and only if, the fitted dates had one.")
    refuse_infinity(x, x.index)
    return x, single


def _iso_date(cell: Any) -> Any:
    try:
        return datetime.fromisoformat(cell) if isinstance(cell, str) else cell
    except ValueError:
        raise ValueError(f"Write the date {cell!r} as year-month-day, like 2030-01-31.") from None
