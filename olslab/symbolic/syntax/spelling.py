"""A name as it is written, with its subscript and accents."""

import re
from dataclasses import dataclass, replace
from typing import Any

from sympy import IndexedBase, Integer

from olslab.symbolic import notation as N
from olslab.symbolic.syntax.names import MEANINGS, SQUARES
from olslab.symbolic.syntax.typography import BAR, BOLD, GREEK, HAT, TILDE

TRANSPOSE = r"'|\.T\b|\^\s*(?:T|\{\s*[T']\s*\})"
STEMS = {
    **{word: word for word in GREEK if word not in ("nu", "eta")},
    **{letter: word for word, letter in GREEK.items()},
    **dict.fromkeys(["ε", "eps", "epsilon", "varepsilon"], "eps"),
    **dict.fromkeys(["λ", "lam", "lambda"], "lam"),
    **{word: word for word in MEANINGS if re.fullmatch("[A-Z][A-Za-z]+|s[xy]+|sse|rxy", word)},
    **{word: word for word in ("SS", "MS", "SD", "hij", *SQUARES)},
    "Beta": "beta",
}
STEMS = {word: stem for word, stem in STEMS.items() if not re.match("[XY][a-z]", word)}
STEM = re.compile("|".join([*sorted(STEMS, key=len, reverse=True), "[A-Za-z]"]))
METHODS = ("OLS", "LS", "ML", "MLE")  # as a script, each marks an estimate
ACCENTS = {
    **{HAT: "hat", "*": "star", "^": "hat", TILDE: "tilde", BOLD: "vec"},
    **dict.fromkeys(METHODS, "hat"),
    **{BAR: "bar", "mean": "bar", "avg": "bar"},
}
ACCENT_BEFORE = re.compile(rf"(hat|bar)(?:\s+|\s*(\()\s*)(?=\w)|([{HAT}{BAR}])(?=\w)")
ACCENT = re.compile(
    rf"\s?([{HAT}{BAR}{TILDE}{BOLD}])|[ _-]?(hat|bar|tilde|vec)|_(mean|avg)|\^\{{?(\*)\}}?"
    r"|[_^]\{\s*(OLS|LS|MLE?)\}|(?<=[βby])(\^)(?=_|[01i](?![\d.]))"
)
SUBSCRIPT = re.compile(r"\s*_\s*(?:\{([^{}]*)\}|\(([^()]*)\)|(\d{1,3}|[A-Za-z]+))|\^\{?\((i)\)\}?")
SUBSCRIPTS = {
    **{"": "?", "N": "n"},
    **dict.fromkeys(["n+1", "N+1"], "0"),  # the next point is a new one
    **dict.fromkeys(["y|x", "Y|X", "y.x", "y*x"], "e"),  # as on the s of the residuals
}
INDEX = re.compile(r"\[\s*([A-Za-z]|\d{1,3}|i,\s*i)\s*\]|\(([ij])\)|(ii|[ij]|\d)")
NEW_POINT = re.compile(r"(?:\^0(?![\d.])|\^[({]0[)}])(?!_)|_h(?![A-Za-z])|_\{h(?:\(new\))?\}")
NOT_A_NEW_POINT = re.compile(r"(?:sum|Σ)[\W_]*(?:h\b|[xy]\^\W?0)")  # but an index, or a power
POWER_FIRST = re.compile(r"\^\{?(\d)\}?(?=_)")  # as in x^2_i


@dataclass(frozen=True)
class Spelling:
    """The parts of a name, and where it ends. `tight` tells x2 from x_2."""

    stem: str
    end: int
    subscript: str = ""
    accents: tuple[str, ...] = ()
    power: str = ""
    tight: bool = False
    has_caret: bool = False  # as its hat, which is how β̂₁ and ŷᵢ are pasted from some pages

    @property
    def accent(self) -> str:
        return "".join(each for each in ("hat", "tilde", "bar") if each in self.accents)

    @property
    def key(self) -> str:
        return self.stem + self.subscript + self.accent


def index_written(text: str) -> Any:
    return Integer(text) if text.isdigit() else N.index_named(text)


def spelling_at(text: str, at: int) -> Spelling | None:
    """The name that starts here, if one does. Its subscript and accents may be in any order."""
    before = ACCENT_BEFORE.match(text, at)
    stem = STEM.match(text, before.end() if before else at)
    if not stem:
        return None
    name = Spelling(STEMS.get(stem[0], stem[0]), stem.end())
    if before:
        name = _extended(replace(name, accents=(before[1] or ACCENTS[before[3]],)), text)
        if before[2] and not text.startswith(")", name.end):
            return None
        name = replace(name, end=name.end + len(before[2] or ""))
    return _extended(name, text)


def _extended(name: Spelling, text: str) -> Spelling:
    while longer := _with_accent(name, text) or _with_subscript(name, text):
        name = longer
    return name


def _with_accent(name: Spelling, text: str) -> Spelling | None:
    if found := ACCENT.match(text, name.end):
        sign = found[found.lastindex or 0]
        accent = ACCENTS.get(sign, sign)
        if sign == "*" and name.stem in ("x", "y", "X", "Y"):
            return replace(name, end=found.end(), subscript="0")
        if sign in METHODS:  # σ by maximum likelihood is not our σ̂
            is_free = name.stem != "sigma"
        elif accent == "bar":  # in "b1 bar x" and "bar x bar y", it belongs to the next name
            takes_a_bar = is_sequence(name.stem) or (found[0] == BAR and not name.subscript)
            is_free = takes_a_bar and accent not in name.accents
        else:
            is_free = accent not in name.accents
        if is_free:
            accents = (*name.accents, accent)
            return replace(name, end=found.end(), accents=accents, has_caret=sign == "^")
    return None


def _with_subscript(name: Spelling, text: str) -> Spelling | None:
    if name.subscript:
        return None
    new = NEW_POINT.match(text, name.end)
    if new and name.stem in ("x", "y", "X", "Y", "e", "u") and not NOT_A_NEW_POINT.search(text):
        return replace(name, end=new.end(), subscript="0")
    if power := POWER_FIRST.match(text, name.end):
        return replace(name, end=power.end(), power=power[1])
    if found := SUBSCRIPT.match(text, name.end):
        subscript, end = re.sub(r"[\s()]", "", found[found.lastindex or 0]), found.end()
        if found.lastindex == 3 and subscript.isalpha():  # x_iy is xᵢ y, but S_xx is one name
            while subscript[1:] and subscript != "ii" and not _is_known(name.stem + subscript):
                subscript, end = subscript[:-1], end - 1
        return replace(name, end=end, subscript=SUBSCRIPTS.get(subscript, subscript))
    found = INDEX.match(text, name.end)
    if not found:
        return None
    subscript, is_digit = "".join(found[found.lastindex or 0].split()), found[0].isdigit()
    # Any small letter takes an index in square brackets, but only c takes one as in "ci".
    is_letter = len(name.stem) == 1 and name.stem.islower()
    is_entry = is_letter and found[1] and (subscript.isalpha() or name.stem in "ac")
    if is_digit or is_entry or is_sequence(name.stem) or text.startswith("ci", name.end - 1):
        return replace(name, end=found.end(), subscript=subscript, tight=is_digit)
    return None


def _is_known(spelling: str) -> bool:
    return spelling in MEANINGS or spelling.upper() in SQUARES


def is_sequence(spelling: str) -> bool:
    return spelling in MEANINGS and isinstance(MEANINGS[spelling][0], IndexedBase)
