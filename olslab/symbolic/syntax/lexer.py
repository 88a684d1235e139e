"""The fourth pass: plain text to the words of the grammar."""

import re
from dataclasses import dataclass, replace
from typing import Any

from sympy import Integer, Product, Rational, S, Sum, Symbol

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.errors import ReadingError
from olslab.symbolic.syntax.choices import Choices, Doubt, Option
from olslab.symbolic.syntax.meanings import is_own_name, meaning
from olslab.symbolic.syntax.names import FUNCTIONS, LIKELIEST_SIGMA, LOSSES, suggestion
from olslab.symbolic.syntax.spelling import (
    STEMS,
    TRANSPOSE,
    Spelling,
    index_written,
    spelling_at,
)
from olslab.symbolic.syntax.typography import BAR, FRACTION, HAT, plain

SUM = r"(?:Σ|∑|[Ss]um|SUM|Sigma|total)"
# Limits that have lost their places, as in a sum that was copied from a page.
FLAT_SUM = (
    rf"[ij]=1\s*{SUM}\s*n|{SUM}\s*n\s*[ij]\s*=\s*1|{SUM}\s*(?:from\s*)?[ij]\s*=\s*1\s*(?:to|\^)?\s*n"
    rf"|{SUM}\s*[(\[]\s*[ij]\s*=\s*1\s*(?:to|\.\.+|,|:)\s*n\s*[)\]]"
)
LIMIT = re.compile(r"\s*([_^])\s*(?:\{([^{}]*)\}|\(([^()]*)\)|([a-z]\s*=\s*\d|\d+|\w))")
NUMBER = r"\d+\.?\d*|\.\d+"
DOTS = r"(?:…|\.\s?\.|\*\*\*)[…\s.]*"
TOKEN = re.compile(
    rf"""(?P<flat_sum>{FLAT_SUM}) | (?P<sum>{SUM}|[∏Π]|[Pp]rod(?:uct)?)
    | (?P<mixed>(\d+)(?:\s+(\d+)/(\d+)|\s*{FRACTION}\{{(\d+)\}}\{{(\d+)\}})(?![\d.]))
    | (?P<number>({NUMBER})([eE][+-]?\d{{1,2}}(?!\d))?)
    | (?P<dots>([-+])\s*{DOTS}[-+]?|{DOTS}([-+]))
    | (?P<skip>\s+|(?:np|sp|sympy|math)\.|\{{\s*\}}|\.(?=[*/^]))
    | (?P<spread>(σ{HAT}?|s|SE|se)(\^\{{?2\}}?)?_(?=\{{\s*(?:[αβab]|[yY][{HAT}{BAR}])))
    | (?P<function>({"|".join(sorted(FUNCTIONS, key=len, reverse=True))})(?=\s*[(\[{{]))
    | (?P<prefix>(sqrt|ln|log|mean(?=\s)|[Vv]ar(?=\s)|E(?=\s*[bβαεyY](?![a-z]{{2}})))(?:\s+of\b)?)
    | (?P<method>\.(sum|mean)\(\))
    | (?P<r_squared>R\^(?:2|\{{2\}}))
    | (?P<own_function>(LL|[Ll]oss|[Cc]ost|[Ee]rror|MSE)(?:\([^-+*/()]*,[^-+*/()]*\)|(?<=LL)))
    | (?P<primed>([{LOSSES}])'(?=\s*\(\s*[abmαβ][^-+,()]*\)))
    | (?P<zero>zero\b) | (?P<squared>squared) | (?P<spoken>(times|plus|minus)\b)
    | (?P<transpose>{TRANSPOSE})
    | (?P<partial>(?:∂|d(?=(?:\^\{{?2\}}?)?\s*[\w ]*(?:\(.*\))?\s*/\s*[d∂](?!_)))(\^\{{?2\}}?)?)""",
    re.VERBOSE,
)
SIGNS = {
    **{"+": "SIGN", "-": "SIGN", "*": "TIMES", "/": "TIMES", "^": "_POWER", FRACTION: "_FRAC"},
    **{",": "COMMA", ";": "COMMA", "|": "_BAR"},
    **dict.fromkeys("([{", "OPEN"),
    **dict.fromkeys(")]}", "CLOSE"),
}
SPOKEN = {"times": "*", "plus": "+", "minus": "-"}
ONLY_IN_A_SUM = "dots can stand only in a sum such as x_1 + … + x_n. Write this one with Σ."
NO_MEANING = {
    "…": ONLY_IN_A_SUM,
    ".": "a dot has no meaning here. For a product write *, and for dots write the sum with Σ.",
    "_": "this subscript belongs to no name.",
    "=": "an = sign cannot stand inside brackets. Is a bracket left open?",
    "%": "a % sign cannot be read. Write 45% as 0.45.",
}
GIVEN_X = re.compile(r"\|\s*[xX]\W?(?:_\{?\w\}?)?\s*(?:=[^()\[\]]*)?(?=[)\]])")  # as in E(y | x)
VARIANCE_OF = re.compile(r"\^\{?2\}?(?=\s*\(\s*[bβeεyY])")  # as in σ²{b₁}
LINES = ("y", "yhat", "f", "fhat", "h", "hθ", "g")  # as in f(xᵢ)
MIDDLE = trees.mean(N.yhat[N.i], N.i)  # a line's height at x̄ is the mean of its heights
AT_A_POINT = re.compile(rf"\s*\(\s*[xX](?:_?i|_\{{i\}}|\^\{{\(i\)\}}|(?P<mean>{BAR}|bar))\s*\)")
FEWER = re.compile(r"\s*[nN]\s*-\s*([12])(?![\d./^])")  # as in SSE/n-2
DECIMAL_COMMA = re.compile(r"(?:0,\d+|\d+,(?!\d{3}\b)\d+)(?![\d,.])")  # 1,250 could be either
SPACED = re.compile(r"\b(?:[RTE] S S|[SM] S(?: [ERT])?)\b")  # as a scanned page has them
RAISED_INDEX = re.compile(r"[xX]\^\{?i\b")
ACRONYM = re.compile(r"(?<![A-Za-z])(?![XYZNH]+\b)[A-Z]{2,5}\b")
INSIDE_WORD = re.compile("(?<!_)[A-Za-z]{2}")
ARGUMENTS = re.compile(
    r"\s*[(\[](?:[^-+*/()\[\]]*,[^-+*/()\[\]]*|\s*[abcmαβθ]\W?_?\{?\d?\}?\s*)[)\]]"
)


@dataclass(frozen=True)
class Word:
    """A token: its kind in the grammar, its meaning, and where it stands in the plain text."""

    kind: str
    value: Any
    start: int
    end: int
    spelling: Spelling | None = None


@dataclass(frozen=True)
class Limits:
    """What is written on a sum or a product. `apart` is an index that its own must differ from."""

    index: Any = None
    low: Any = S.One
    high: Any = N.n
    apart: Any = None
    kind: Any = Sum


class Lexer:
    """Reads one side of a line. It keeps track of sums, since x means xᵢ only inside one."""

    def __init__(self, text: str, choices: Choices) -> None:
        text, self.places = plain(text)
        self.text = re.sub(r"\((\s*∂[^()/]*)\)", r" \1 ", text)  # Word writes ∂S/(∂b₀)
        self.text = SPACED.sub(
            lambda found: found[0].replace(" ", "").ljust(len(found[0])), self.text
        )
        if RAISED_INDEX.search(choices.context):  # or else y^i is a ŷᵢ that has lost its shape
            self.text = re.sub(r"(?<=[xyXY])\^(?=\{?i\b)", "_", self.text)
        self.choices = choices
        self.words: list[Word] = []
        self.at = 0
        self.depth = 0  # how many brackets are open
        self.sums: list[int] = []  # how many were open at the start of each unfinished sum
        self.open_bars = 0

    def mistake(self, message: str, at: int) -> ReadingError:
        return ReadingError(message, self.places[at])

    def read(self) -> list[Word]:
        while self.at < len(self.text):
            if found := TOKEN.match(self.text, self.at):
                self.at = found.end()
                self._token(found)
            elif word := self._own_acronym():
                self.at += len(word)
                self.add("NAME", Symbol(word, real=True), self.at - len(word))
            elif spelling := spelling_at(self.text, self.at):
                self._name(spelling)
            else:
                self._sign(self.text[self.at])
        self._check_runs()
        return self.words

    def _own_acronym(self) -> str:
        found = ACRONYM.match(self.text, self.at)
        is_new = found and found[0] not in STEMS and is_own_name(found[0], self.choices)
        return found[0] if found and is_new else ""

    @property
    def after_operand(self) -> bool:
        operands = ("NUMBER", "NAME", "CLOSE", "_END_BAR", "TRANSPOSE", "METHOD")
        return bool(self.words) and self.words[-1].kind in operands

    def add(self, kind: str, value: Any, start: int, spelling: Spelling | None = None) -> None:
        if kind == "OPEN":
            self.depth += 1
        elif kind == "CLOSE":
            self.depth -= 1
            self.sums = [depth for depth in self.sums if depth <= self.depth]
        elif kind == "COMMA" or (kind == "SIGN" and self.after_operand):
            self.sums = [depth for depth in self.sums if depth < self.depth]
        elif kind in ("SUM", "SIGMA"):
            self.sums.append(self.depth)
        elif kind == "FUNCTION" and value == "mean":
            self.sums.append(self.depth + 1)
        self.words.append(Word(kind, value, start, self.at, spelling))

    def _token(self, found: re.Match[str]) -> None:
        start = found.start()
        parts = [part for part in found.groups() if part is not None][1:]
        match found.lastgroup:
            case "function" | "prefix" as kind:
                self.add(kind.upper(), FUNCTIONS[parts[0]], start)
            case "spread":  # as in σ²_{b₁}; with s or σ̂ it is the estimate of that
                names = ("SD", "Var") if parts[0] == "σ" else ("SE", "SE²")
                self.add("FUNCTION", names[1] if parts[1:] else names[0], start)
            case "method":
                self.add("METHOD", parts[0], start)
            case "dots":
                if not self.after_operand:
                    raise self.mistake(ONLY_IN_A_SUM, start)
                self.add("SIGN", parts[0] + "…", start)
            case "zero":
                self.add("NUMBER", S.Zero, start)
            case "r_squared":
                self.add("NAME", N.R2, start)
            case "own_function":
                self.add("NAME", Symbol(parts[0], real=True), start)
            case "primed":  # L'(b₁) is ∂L/∂(b₁)
                self.add("PARTIAL", 1, start)
                self.add("NAME", Symbol(parts[0], real=True), start)
                self.add("TIMES", "/", start)
                self.add("PARTIAL", 1, start)
            case "spoken":
                self.add(SIGNS[SPOKEN[parts[0]]], SPOKEN[parts[0]], start)
            case "transpose":
                self.add("TRANSPOSE", None, start)
            case "partial":
                self.add("PARTIAL", 2 if parts else 1, start)
            case "flat_sum":
                self.add("SIGMA", Limits(N.j if "j" in found[0] else N.i), start)
            case "squared":
                self._squared(start)
            case "number":
                self._number(start, *parts)
            case "mixed":
                self._mixed(start, *parts)
            case "sum":
                self._sum(start)

    def _squared(self, start: int, power: str = "2") -> None:
        self.add("_POWER", None, start)
        self.add("NUMBER", Integer(power), start)

    def _number(self, start: int, digits: str, exponent: str = "") -> None:
        if exponent:
            options = [Option(True), Option(False, f"The e in {digits}{exponent} is taken as eᵢ.")]
            if not self.choices.pick("2e+1", options[::-1] if self.sums else options):
                self.at, exponent = start + len(digits), ""
        elif found := DECIMAL_COMMA.match(self.text, start):
            as_point = Option(True, f"{found[0]} is taken as {found[0].replace(',', '.')}.")
            if self.choices.pick("decimal comma", [Option(False), as_point]):
                self.at, digits = found.end(), found[0].replace(",", ".")
        self.add("NUMBER", trees.Decimal(digits + exponent), start)

    def _mixed(self, start: int, whole: str, top: str, bottom: str) -> None:
        in_exponent = self.words and self.words[-1].kind == "_POWER"
        as_mixed = Option(True, f"{whole} {top}/{bottom} is taken as a mixed number.")
        options = [as_mixed, Option(False)]
        if not in_exponent and int(top) < int(bottom) and self.choices.pick("3½", options):
            self.add("NUMBER", Integer(whole) + Rational(top, bottom), start)
        else:
            self.at = start + len(whole)
            self._number(start, whole)

    def _sum(self, start: int) -> None:
        is_word = self.at - start > 1
        kind = Product if self.text[start] in "∏ΠPp" else Sum
        scripts = {"_": "", "^": "n"}
        while limit := LIMIT.match(self.text, self.at):
            scripts[limit[1]] = "".join(limit[limit.lastindex or 0].split()).replace("!=", "≠")
            self.at = limit.end()
        is_from_0 = scripts["_"].endswith("=0") and re.fullmatch(r"[nNm](?:-1)?", scripts["^"])
        if is_from_0 and re.search(r"[xyXY][_iᵢ]", self.choices.context):
            self.choices.note("A sum that counts from 0 is taken to run over all n points.")
            scripts = {"_": scripts["_"][:-1] + "1", "^": "n"}
        lower = re.fullmatch(
            r"(?:([a-z]),(?=[a-z]))?([a-z])?=?(\d{1,3})?(?:≠([a-z]))?", scripts["_"]
        )
        upper = re.fullmatch(r"(?:[a-z]=)?(?:[nNmT]|(\d{1,3}))", scripts["^"])
        if not (lower and upper):
            raise self.mistake("these limits cannot be read. A sum runs from i = 1 to n.", start)
        outer, index, low, apart = (part and index_written(part) for part in lower.groups())
        high = index_written(upper[1] or "n")
        limits = Limits(index, S.One if low is None else low, high, apart, kind)
        if outer:  # Σ over i, j is two sums
            self.add("SIGMA", replace(limits, index=outer, apart=None), start)
        called = is_word and self.text.startswith(("(", "[", "{"), self.at)
        self.add("SUM" if called else "SIGMA", limits, start)
        if self.text.startswith(" of ", self.at):
            self.at += len(" of")

    def _name(self, spelling: Spelling) -> None:
        start, self.at = self.at, spelling.end
        rest = self.text[self.at :]
        if spelling.key == "d" and self._is_differentiating():
            return self.add("PARTIAL", 1, start)
        is_spaced_x = re.match(r" x +[^-+*/^)]", self.text[start - 1 :])
        if spelling.key == "x" and is_spaced_x and self.after_operand:
            as_times = Option(True, "The x between spaces is taken as a times sign.", Doubt.ASK)
            if self.choices.pick("x as times", [Option(False), as_times]):
                return self.add("TIMES", "*", start)
        if self.text[start : self.at] == "sigma" and re.match(r"\s*[(\w]", rest):
            as_sum = Option(True, "The word sigma is taken as the sum sign Σ.", Doubt.ASK)
            if self.choices.pick("sigma as sum", [Option(False), as_sum]):
                return self._sum(start)
        if spelling.key == "sigma" and (square := VARIANCE_OF.match(rest)):
            as_variance = Option(True, "σ²{…} is taken as Var(…).")
            if self.choices.pick("σ²{b}", [Option(False), as_variance], lasting=True):
                self.at += square.end()
                return self.add("FUNCTION", "Var", start)
        if spelling.key == "e" and re.match(r"\^(?!\d|T|\{\s*(?:\d+|T)\s*\})", rest):
            self.at += 1
            return self.add("PREFIX", "exp", start)
        if spelling.key in LINES and (point := AT_A_POINT.match(rest)):
            note = f"{self.text[start : self.at]}(…) is taken as the line's height."
            if self.choices.pick("height", [Option(True, note), Option(False)]):
                self.at += point.end()
                return self.add("NAME", MIDDLE if point["mean"] else N.yhat[N.i], start)
        if spelling.key.startswith("sigmaML") and self._opens_a_moment():
            self.choices.note("Inside E or Var, the likeliest σ is taken as √(SSE/n).")
            value = LIKELIEST_SIGMA
        else:
            value = meaning(spelling, bool(self.sums), self.choices)
        if isinstance(value, str):
            raise self.mistake(value, start)
        if spelling.key == "c" and _takes_two(rest):  # as in R
            return self.add("FUNCTION", "Matrix", start)
        arguments = ARGUMENTS.match(rest)
        if value == N.SSE and _takes_two(rest):
            return self.add("FUNCTION", "SSE", start)
        if arguments and (
            value == N.SSE or spelling.stem + spelling.subscript in (*LOSSES, *"lgh")
        ):
            self.at += arguments.end()  # S(b₀, b₁) is just S
        self.add("NAME", value, start, spelling)
        if spelling.power:
            self._squared(start, spelling.power)
        return None

    def _opens_a_moment(self) -> bool:
        """Whether the next word is the first in the brackets of E or Var."""
        return any(
            word.kind == "FUNCTION" and word.value in ("E", "Var") for word in self.words[-2:]
        )

    def _is_differentiating(self) -> bool:
        """Whether a d stands below the line of a derivative, as in dS/db₀ and d²S/db₀ db₁."""
        kinds = [word.kind for word in self.words]
        below = self.words and self.words[-1].value == "/" and "PARTIAL" in kinds
        return bool(below) or kinds[-3:] == ["TIMES", "PARTIAL", "NAME"]

    def _sign(self, char: str) -> None:
        start, self.at = self.at, self.at + 1
        if self.text.startswith("---", start):
            raise self.mistake("write a fraction on one line, as (top)/(bottom).", start)
        if char not in SIGNS:
            default = "this character has no meaning here. Use + - * / ^ = and brackets."
            raise self.mistake(NO_MEANING.get(char, default), start)
        kind = SIGNS[char]
        if kind == "_BAR" and self.after_operand:
            if self.open_bars:
                kind = "_END_BAR"
            elif condition := GIVEN_X.match(self.text, start):
                self.at = condition.end()  # x is always held fixed
                return
        self.open_bars += {"_BAR": 1, "_END_BAR": -1}.get(kind, 0)
        self.add(kind, char, start)
        if char == "/" and (fewer := FEWER.match(self.text, self.at)):
            note = f"n − {fewer[1]} is taken to be all below the line."
            if self.choices.pick("/n - 2", [Option(False), Option(True, note, Doubt.ASK)]):
                self.at = fewer.end()
                self.add("NAME", trees.subtract(N.n, Integer(fewer[1])), fewer.start())

    def _check_runs(self) -> None:
        """Refuse letters that only happen to spell a product, as those of "xbarr" do."""
        for run in self._runs():
            for place, word in enumerate(run):
                if len(run) > 1 and _is_letter(word) and not _can_be_factor(run, place):
                    text = re.split(r"\W", self.text[run[0].start : run[-1].end])[0]
                    message = f"“{text}” is not a name in this course. {suggestion(text)}"
                    raise self.mistake(message, run[0].start)

    def _runs(self) -> list[list[Word]]:
        """The names, grouped where they are parts of one word of Latin letters."""
        runs: list[list[Word]] = []
        for word in self.words:
            if word.kind not in ("NAME", "FUNCTION", "PREFIX"):
                continue
            touches = runs and runs[-1][-1].end == word.start
            if touches and INSIDE_WORD.match(self.text, word.start - 1):
                runs[-1].append(word)
            else:
                runs.append([word])
        return runs


def _is_letter(word: Word) -> bool:
    return word.end - word.start == 1


def _can_be_factor(run: list[Word], place: int) -> bool:
    """Whether a single letter in a run of letters is plainly a factor, as in nxbar and Σxy."""
    word = run[place]
    letter = word.spelling.key if word.spelling else "E"
    if place and not _is_letter(run[place - 1]):
        return letter in "xyzXY" and word.value.has(trees.BARE)
    if len(run) == 2 and all(each.spelling and each.value.has(trees.BARE) for each in run):
        return True
    leads = place == 0 and not _is_letter(run[1]) and letter in "rt"
    are_constants = all(each.spelling and each.spelling.key in "acdmn" for each in run)
    return leads or are_constants or letter in "abcmnNwxyzXYZE" or trees.is_matrix(word.value)


def _takes_two(rest: str) -> bool:
    """Whether this text opens with "(a, b)", so that SSE(b0, b1) is told from SSE (n − 2)."""
    depth = 0
    for char in rest.lstrip():
        if char in "([{":
            depth += 1
        elif char in ")]}":
            depth -= 1
        if depth < 1 or (depth == 1 and char == ","):
            return depth == 1
    return False
