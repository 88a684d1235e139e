"""Turn anything array-like into two checked columns.

Arrays and lists of plain numbers need NumPy alone. pandas reads everything else.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from math import isfinite
from typing import Any

import numpy as np

_DATE_LAYOUTS = [
    *["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m", "%b-%y"],
    *["%b %Y", "%B %Y", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d/%m/%y", "%d-%b-%y", "%d %b %Y"],
]


@dataclass(slots=True)
class Column:
    """One variable. Its values may still be the caller's own array."""

    values: np.ndarray  # numbers, exact Fractions, datetime64 or timedelta64
    name: str
    unit: str | None = None
    series: Any = None  # the pandas Series that it came from, which labels the rows
    gaps: np.ndarray | None = None  # the missing rows, other than those that hold NaN
    zoned: bool | None = None  # whether dates came with a time zone; NumPy's own do not say

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def numbers(self) -> np.ndarray:
        """The values, with dates and durations as counts of their ticks."""
        return self.values.view(np.int64) if self.values.dtype.kind in "mM" else self.values

    def missing(self) -> np.ndarray:
        """Tell which rows have no value. Infinity is not a gap but an error."""
        if self.values.dtype.kind == "f" and np.isinf(self.values).any():
            raise ValueError(
                f"{self.name} is infinite in {self.row(int(np.isinf(self.values).argmax()))}, and "
                "no line reaches infinity. A division by 0 or a log of 0 is the usual cause."
            )
        nan = self.values != self.values
        return nan if self.gaps is None else nan | self.gaps

    def row(self, position: int) -> str:
        """Name a row as its owner would look it up: by its line in a file, label or position."""
        label = position if self.series is None else self.series.index[position]
        lines = getattr(self.series, "attrs", {}).get("lines")  # as `read_table` records them
        if lines is not None and isinstance(label, int | np.integer) and 0 <= label < len(lines):
            # Dropping rows keeps their labels, unless the index was then reset.
            renumbered = len(self.series) < len(lines) and self.series.index[-1] < len(self.series)
            if not renumbered:
                return f"line {lines[label]} of the file"
        if str(label) == str(position):
            return f"row {position} (counting from 0)"
        return f"the row labelled {label}"


def matched(x: Any, y: Any, data: Any, missing: str = "raise") -> tuple[Column, Column]:
    """Read x and y, and check that their rows correspond."""
    if missing not in ("raise", "drop"):
        raise ValueError(f'missing must be "raise" or "drop", not {missing!r}.')
    x, y = _variable(x, "x", data), _variable(y, "y", data)
    if len(x.values) != len(y.values):
        raise ValueError(
            f"{x.name} and {y.name} must be of the same length, but {x.name} has "
            f"{len(x.values)} values and {y.name} has {len(y.values)}."
        )
    if x.series is not None and y.series is not None and not x.series.index.equals(y.series.index):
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


def complete_rows(x: Column, y: Column, missing: str = "raise") -> list[Column]:
    """Drop or refuse the rows that have a missing value."""
    gaps = x.missing() | y.missing()
    if gaps.any() and missing == "raise":
        row, count = int(gaps.argmax()), int(gaps.sum())
        first = x if x.missing()[row] else y
        others = f", the first of {count} incomplete rows" if count > 1 else ""
        raise ValueError(
            f"{first.name} has a missing value in {first.row(row)}{others}. "
            'Pass missing="drop" to leave such rows out.'
        )
    return [replace(each, values=each.values[~gaps], gaps=None) for each in (x, y)]


def new_values(source: Any, fitted: Column) -> Column:
    """Read values of x at which to predict. They must be of the kind that was fitted."""
    kinds = {"M": "dates", "m": "durations"}
    expected = kinds.get(fitted.values.dtype.kind, "numbers")
    if fitted.name in getattr(source, "columns", ()):
        source = source[fitted.name]
    source = [source] if is_single(source) else source
    if expected == "dates" and isinstance(source, list | tuple):
        source = [_iso_date(cell) if isinstance(cell, str) else cell for cell in source]
    x = column(source, "x_new")
    given = kinds.get(x.values.dtype.kind, "numbers")
    if given != expected and not x.missing().all():
        raise TypeError(f"The line was fitted to {expected}, so x_new cannot be {given}.")
    if {x.zoned, fitted.zoned} == {True, False}:
        raise ValueError("Give x_new a time zone if, and only if, the fitted dates had one.")
    return x


def coefficients(b0: Any, b1: Any) -> tuple[float, float]:
    """Read the intercept and slope of a line to draw."""
    return two_numbers(b0, b1, "To draw a line, b0 and b1")


def two_numbers(first: Any, second: Any, called: str) -> tuple[float, float]:
    with suppress(TypeError, ValueError):
        if isfinite(first) and isfinite(second):
            return float(first), float(second)
    raise ValueError(f"{called} must be finite numbers, not {first} and {second}.")


def copies(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Copy two arrays, long ones into one allocation.

    Two would go back to the system after each fit, and make the next one five times slower.
    """
    if len(x) < 5000 or x.dtype.hasobject or y.dtype.hasobject:
        return x.copy(), y.copy()
    memory = np.empty((2, len(x)))
    x_copy, y_copy = np.ndarray(len(x), x.dtype, memory[0]), np.ndarray(len(y), y.dtype, memory[1])
    x_copy[:], y_copy[:] = x, y
    return x_copy, y_copy


def is_single(source: Any) -> bool:
    return isinstance(source, str) or not np.iterable(source)


def _iso_date(text: str) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    raise ValueError(f"Write the date {text!r} as year-month-day, like 2030-01-31.")


def _variable(source: Any, role: str, data: Any) -> Column:
    if not is_single(source):
        return column(source, role)
    if data is not None:
        return column(look_up(source, data), str(source))
    if isinstance(source, str):
        raise TypeError(
            f"{role} is the text {source!r}. If it names a column, pass the table too: data=table."
        )
    raise TypeError(f"{role} must be a sequence with a value for each point, not {source!r}.")


def look_up(name: Any, data: Any) -> Any:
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
    folded = {str(known).casefold(): known for known in names}
    close = get_close_matches(str(name).casefold(), folded, n=1, cutoff=0.5)
    hint = f" Did you mean {folded[close[0]]!r}?" if close else ""
    listed = ", ".join(map(repr, names[:20])) + (", ..." if len(names) > 20 else "")
    raise ValueError(f"There is no column {name!r}.{hint} The columns are {listed}.")


def column(source: Any, name: str) -> Column:
    """Read one variable from a list, an array, a Series or anything like them."""
    if isinstance(source, (list, tuple, range)):
        source = _flat(source, name)
    if type(source) is np.ndarray and _is_plain(source.dtype):
        return Column(source if source.ndim == 1 else _flat(source, name), name)

    import pandas as pd  # imported late, so that a fit to plain numbers needs only NumPy

    if isinstance(source, pd.DataFrame) and source.shape[1] == 1:
        source = source.iloc[:, 0]
    elif not isinstance(source, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        source = _flat(source, name)
    key = name if getattr(source, "name", None) is None else source.name
    units = getattr(source, "attrs", {}).get("units")
    unit = units.get(key) if isinstance(units, Mapping) else None
    series = source if isinstance(source, pd.Series) else None
    if series is not None and _is_plain(series.dtype):
        return Column(series.to_numpy(), str(key), unit, series)

    gaps = np.asarray(pd.isna(source)) | np.ma.getmask(source)
    result = Column(np.empty(0), str(key), unit, series, gaps if gaps.any() else None)
    source = source[~gaps]
    if isinstance(source.dtype, pd.PeriodDtype):  # Periods, such as months, count from their start.
        source = pd.PeriodIndex(source).to_timestamp()
    if source.dtype.kind == "M" and not isinstance(source, np.ndarray):
        dates = pd.DatetimeIndex(source)
        result.zoned = dates.tz is not None
        source = dates.tz_convert(None) if result.zoned else dates
    present = _coerced(np.asarray(source), np.flatnonzero(~gaps), result)
    result.values = np.zeros(len(gaps), present.dtype)
    result.values[~gaps] = present
    return result


def _is_plain(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf" and dtype.itemsize <= 8


def _flat(source: Any, name: str) -> np.ndarray:
    """Return a one-dimensional array, with none of the values changed."""
    if isinstance(source, set | frozenset | Mapping):
        kind = type(source).__name__
        raise TypeError(f"{name} is a {kind}. Pass its values, in order, as a list.")
    cells = source if isinstance(source, list) or hasattr(source, "__array__") else list(source)
    try:
        values = np.asanyarray(cells)
    except ValueError:
        raise ValueError(f"{name} must be one column, but its rows differ in length.") from None
    if values.ndim - values.shape.count(1) > 1:
        raise ValueError(
            f"{name} must be a single column, but its shape is {values.shape}. "
            "This fits one predictor, and adds the intercept itself."
        )
    # In a mixed list NumPy turns numbers into text, and rounds large integers to floats.
    if isinstance(cells, list) and values.dtype.kind in "Uf":
        doubtful = values.dtype.kind == "U" or (abs(values) >= np.float64(2**53)).any()
        if doubtful and values.tolist() != cells:
            values = np.array(cells, object)
    return np.ravel(values)


def _coerced(values: np.ndarray, rows: np.ndarray, owner: Column) -> np.ndarray:
    """Return numbers, dates or durations. Numbers that floats would round become Fractions."""
    import pandas as pd

    if _is_plain(values.dtype):
        return values
    if values.dtype.kind in "mM":
        unit, _ = np.datetime_data(values.dtype)
        if values.dtype.kind == "m" and unit in ("Y", "M", "generic"):
            raise ValueError(
                f"{owner.name} holds durations in months, years or no unit, which have no fixed "
                "number of days. Pass them as plain numbers."
            )
        return values.astype(np.promote_types(values.dtype, f"{values.dtype.kind}8[D]"), copy=False)

    cells = values.tolist()
    if cells and all(isinstance(cell, date | np.datetime64) for cell in cells):
        zones = {getattr(cell, "tzinfo", None) is not None for cell in cells}
        if len(zones) > 1:
            raise ValueError(f"Some dates of {owner.name} have a time zone and some do not.")
        owner.zoned = zones.pop()
        return np.array([pd.Timestamp(cell).to_datetime64() for cell in cells])
    if cells and all(isinstance(cell, timedelta | np.timedelta64) for cell in cells):
        return pd.to_timedelta(cells).to_numpy()

    if texts := {row: v for row, v in zip(rows, cells, strict=True) if isinstance(v, str)}:
        notes = getattr(owner.series, "attrs", {})  # what `read_table` found, if it read the column
        if owner.name in notes.get("doubts", ()):
            raise ValueError(notes["doubts"][owner.name])
        # A stray word tells more than the first of many numbers that are stored as text.
        row = pd.to_numeric(pd.Series(texts), errors="coerce").isna().idxmax()
        if "missing" not in notes:
            advice = _advice(texts[row])
        elif len(texts) == len(cells):
            advice = "In the file, write numbers like 1234.5 and dates like 2030-01-31."
        else:
            gaps = [*notes["missing"], texts[row]]
            advice = f"Correct it in the file. If it is a gap, pass missing={gaps} to read_table."
        raise TypeError(f"{owner.name} holds the text {texts[row]!r} in {owner.row(row)}. {advice}")
    numbers = [_number(cell, row, owner) for row, cell in zip(rows, cells, strict=True)]
    floats = np.array(numbers, float)
    if floats.tolist() == numbers or not np.isfinite(floats).all():
        return floats
    return np.array([Fraction(number) for number in numbers], object)


def _number(cell: Any, row: int, owner: Column) -> float | Fraction:
    try:
        if isinstance(cell, complex | np.complexfloating | np.datetime64 | np.timedelta64):
            raise TypeError
        nearest = float(cell)
    except OverflowError:
        raise ValueError(f"{owner.name} is too large in {owner.row(row)}.") from None
    except (TypeError, ValueError):
        raise TypeError(
            f"{owner.name} holds a value of type {type(cell).__name__} in {owner.row(row)}. "
            "It must hold only real numbers, only dates or only durations."
        ) from None
    if hasattr(cell, "denominator"):  # integers and fractions, NumPy's and SymPy's too
        return Fraction(int(cell.numerator), int(cell.denominator))
    if isinstance(cell, Decimal | np.longdouble) and isfinite(nearest):
        return Fraction(*cell.as_integer_ratio())
    return nearest


def _advice(text: str) -> str:
    """Say how to mend a cell that is not a number. No date is read without its format."""
    with suppress(ValueError):
        if isfinite(float(text)):
            return "Convert numbers stored as text with pandas.to_numeric(column)."
    for layout in _DATE_LAYOUTS:
        with suppress(ValueError):
            day = datetime.strptime(text, layout)
            call = f'pandas.to_datetime(column, format="{layout}")'
            return f"If that means {day:%d %B %Y}, use {call}. If not, change the format."
    if measured := re.fullmatch(r"([$€£]?)-?\d+(?:\.\d+)?\s*([^\d.,]*)", text.strip()):
        unit = measured[1] or measured[2]
        return (
            f"If every value is in {unit}, remove that with "
            f'column.astype(str).str.replace({unit!r}, "").astype(float).'
        )
    return (
        "A line needs numbers, written like 1234.5. Correct it or, if it stands for a missing "
        f'value, use pandas.to_numeric(column.replace({text!r}, None)) and pass missing="drop".'
    )
