"""The forms in which a cell may spell a gap, a number or a date, and a column that is read."""

import re
from dataclasses import dataclass, field

import pandas as pd

EMPTY = ["", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "Null"]
# Among words these may mean what they say. Spreadsheets write errors as #DIV/0! or Err:502.
GAP = re.compile(r"(?i)#?n[./]?[av]\.?|na[nt]|null|none|missing|[-–—.…?*:]*|#\S+[!?]|\w+:5\d\d")

_PLAIN = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+−]?\d+)?"  # 1234.5 or 1e3
_GROUPED = r"[1-9]\d{0,2}(?:[,\s'’]\d\d\d?)*[,\s'’]\d{3}(?:\.\d*)?"  # 1,234.5 or 12,50,000
_UNIT = r"\s?(?:[$€£¥%]|°[CF]?|[kcm]?[gmsl])|\s(?:[A-Z]|Pa|Hz|[a-zµ][A-Za-z/]{0,4})"
_SIZE = rf"(?:[$€£¥%]\s?-?)?(?:{_PLAIN}|{_GROUPED})(?:{_UNIT})?"
_WITH_POINT = rf"[-+−–]?{_SIZE}|\({_SIZE}\)"  # accountants put a loss in brackets
_WITH_COMMA = _WITH_POINT.replace("[,", "[.").replace(r"\.", ",")  # the two marks change places
NUMBER = {".": _WITH_POINT, ",": _WITH_COMMA}

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s)?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR = r"\d\d(?:\d\d)?"
TIME = r"(?:(?:T|,?\s+)\d\d?:\d\d[\d:.]*(?:\s?[ap]m)?(?:\s?(?:Z|UTC|[-+]\d\d:?(?:\d\d)?))?)?"
BEFORE_YEAR = rf"\d\d?[-/.] ?\d\d?[-/.] ?|{_WEEKDAY}(?:{_DAY}[- ]{_MONTH}|{_MONTH} {_DAY}),?[- ]"
_YEAR_FIRST = r"(?:\d{4}[-/.]|\d\d/)\d\d?[-/.]\d\d?"
_WHOLE_MONTH = rf"\d{{4}}-\d\d|\d\d?/\d{{4}}|{_MONTH}[- ]{_YEAR}"
DATE = re.compile(rf"(?i:(?:{_YEAR_FIRST}|(?:{BEFORE_YEAR}){_YEAR}){TIME}|{_WHOLE_MONTH})")

VALUE = re.compile("|".join([*NUMBER.values(), DATE.pattern]))


@dataclass(frozen=True)
class Style:
    """The caller's arguments, and what the file's first rows show of how it is written."""

    decimal: str | None
    dayfirst: bool | None
    date_format: str | None
    missing: list[str]
    keep: list[int]
    sample: list[str]  # the different cells of the first rows
    marks: set[str]  # the decimal marks that those cells call for
    codes: list[str]  # the numbers that the file's own notes give for a gap


@dataclass(frozen=True)
class ParsedColumn:
    """The cells of a column that are not gaps, by their lines in the file."""

    values: pd.Series  # numbers or dates; a column of text has none
    words: pd.Series = field(default_factory=pd.Series)
    unit: str = ""
    doubt: str = ""  # why the values cannot be trusted, and how to settle it
