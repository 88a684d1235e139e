"""What a written name stands for. The rest of the text may settle that, or leave a choice."""

import re
from dataclasses import replace
from typing import Any

from sympy import IndexedBase, Symbol

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.ordering import textbook
from olslab.symbolic.syntax.choices import Choices, Doubt, Option
from olslab.symbolic.syntax.names import (
    LOSSES,
    MEANINGS,
    OWN_NAMES,
    SQUARES,
    UNBIASED_SIGMA,
    VECTORS,
    suggestion,
)
from olslab.symbolic.syntax.printer import as_unicode
from olslab.symbolic.syntax.spelling import (
    STEMS,
    TRANSPOSE,
    Spelling,
    index_written,
    is_sequence,
)
from olslab.symbolic.syntax.typography import BAR, BOLD, HAT

ABOUT_MATRICES = re.compile(
    rf"(?<![{LOSSES}])(?:{TRANSPOSE}|’)(?!(?:[st]|ll|re|ve)\b)|{BOLD}|vec|tr(?:ace)?\}}?\s*\(|‖|\\\||Vert"
    r"|\\(?:mathbf|boldsymbol|bm)\W*[XHIybe]\b(?!_)|[′ᵀ]|\\top|\\intercal|\\prime|\^\{?\\\w+\{T"
    rf"|(?<![A-Z_{{])(?<![rvE}}][(\[])(?:X|\bH\b|I(?! ?[a-z]{{2}}|[fnst]\b))"
    rf"(?![_\[\dA-Zi{BAR}]|bar)"
)
HAS_SIZE_2 = re.compile(r"X|\bb(?!f\b)|β|beta|[Mm]atrix|array|\[[^\]]{0,80},")  # unlike H and y
HAT_BEFORE = r"\b(?:wide)?hat\W*"
FITTED_Y = rf"(?:{HAT_BEFORE}[yY]|[yY]_?hat|[yY]{HAT}|ŷ)"
MOMENT = r"\b(?:E|[Vv]ar|[Cc]ov)\W+(?:left\W*)?"  # up to its first letter
ERROR = r"(?:ε|ϵ|\b(?:var)?eps|\bu(?=_|ᵢ))"
PLAIN_E = r"\be(?:_\{?[ij]|[ᵢⱼ])"
HATTED_ERROR = (
    rf"{HAT_BEFORE}(?:[ue]\b|[ue]_|ε|(?:var)?eps)|\b(?:[ue]|eps)_?hat|[ueε]{HAT}|[ûê](?![a-z])"
)
SIGMA_HAT = re.compile(rf"{HAT_BEFORE}(?:sigma|σ)|sigma_?hat|σ{HAT}")
W_AS_UNKNOWN = re.compile(r"(?:\bd|∂|partial |hat\W)w\b(?!\}?_)|\bw\^\{?\*(?!\}?_)")
CAPITAL_X = rf"X(?:_?\{{?i|ᵢ|{BAR}|bar)|(?:bar|overline)\s*\{{?X"
IN_DEVIATIONS = re.compile(f"{CAPITAL_X}|deviations? form")


def meaning(name: Spelling, in_sum: bool, choices: Choices) -> Any:
    """The expression that a name stands for, or else a sentence that says why it has none."""
    if name.key in choices.defined:
        return choices.defined[name.key]
    if name.has_caret and name.key == "y0hat" and re.search(FITTED_Y, choices.context):
        return N.y0  # beside a proper hat, y^0 has a superscript
    if "star" in name.accents:
        name = _without_star(name, choices)
    if name.key in VECTORS and not in_sum and _is_vector(name, choices):
        if name.key == "I" and HAS_SIZE_2.search(choices.context):
            small = Option(VECTORS["I2"], "I is taken as the 2 × 2 identity.")
            return choices.pick("I", [Option(VECTORS["I"]), small])
        return VECTORS[name.key]
    if name.key in ("m", "T"):
        as_n = Option(N.n, f"{name.key} is taken as n, the number of points.")
        if re.search(rf"=\s*1\s*\}}?\s*\^\s*\{{?{name.key}", choices.context):
            return choices.pick(name.key, [as_n])
        if name.key == "m":
            return choices.pick("m", [Option(N.m), replace(as_n, doubt=Doubt.ASK)], lasting=True)
    if name.key in ("xbar", "Xbar", "xibar", "Xibar", "ybar", "Ybar", "yibar", "Yibar"):
        return N.xbar if name.stem in "xX" else N.ybar
    if name.key in MEANINGS and not is_sequence(name.key):
        return _looked_up(name.key, choices)
    if name.key.startswith(("S", "MS")) and name.key.upper() in SQUARES:
        return _looked_up(SQUARES[name.key.upper()], choices)
    if name.key == "s":
        as_estimate = Option(N.sigmahat, "s is taken as σ̂.")
        if SIGMA_HAT.search(choices.context):
            as_estimate = Option(UNBIASED_SIGMA, "s² is taken as SSE/(n − 2).")
        return choices.pick("s", [Option(Symbol("s", real=True)), as_estimate], lasting=True)
    subscript = "i" if name.subscript in ("ii", "i,i") else name.subscript
    stem = name.stem + name.accent.removesuffix("bar")
    is_index = bool(re.fullmatch(r"[a-z]|[1-9]\d{0,2}", subscript))
    if name.tight and in_sum and is_sequence(stem) and subscript != "0":
        return f"a number cannot follow here: {stem}_i is each entry, and {stem}^2 is a power."
    if "bar" in name.accents:
        if name.tight:
            return f"put * or ^ before this number: {stem}bar^{subscript} is a power."
        column = _looked_up(stem, choices) if is_sequence(stem) else IndexedBase(stem, real=True)
        return _mean_of(column, subscript, choices)
    if is_sequence(stem) and is_index:
        return _entry(stem, index_written(subscript), choices)
    if is_sequence(stem) and not subscript:
        return _unindexed(stem, in_sum, choices)
    is_short = len(name.stem) == 1 or (name.stem in STEMS.values() and name.stem.islower())
    if is_short and subscript.isalpha() and is_index and subscript not in "erxy":
        return IndexedBase(stem, real=True)[index_written(subscript)]
    if name.tight and (name.stem in "nNr" or not is_short):
        return f"put * or ^ before this number: {name.stem}^{subscript} is a power."
    if is_short and re.fullmatch(r"\d*", subscript):
        return Symbol(f"{stem}_{subscript}" if subscript else stem, real=True)
    written = re.sub(r"\W", "", f"{stem}_{subscript}" if subscript else stem)[:30]
    if is_own_name(written, choices):
        return Symbol(written, real=True)
    return f"“{written}” is not a name in this course. {suggestion(name.key)}"


def _mean_of(column: IndexedBase, subscript: str, choices: Choices) -> Any:
    if subscript in ("", "i", "j", "n", "."):
        return trees.mean(column[N.i], N.i)
    if subscript.lower() != "w":
        return f"the mean of a part of the data cannot be typed as {column}bar_{subscript}. Use Σ."
    choices.note("A mean with the subscript w is taken as the weighted mean.")
    return textbook(N.total(N.w[N.i] * column[N.i]) / N.total(N.w[N.i]))


def is_own_name(word: str, choices: Choices) -> bool:
    """Whether a name that we do not know is read as one that the text defines, such as SCT."""
    options = [Option(False), Option(True, doubt=Doubt.ASK)]
    return choices.pick(("own name", word), options)


def _without_star(name: Spelling, choices: Choices) -> Spelling:
    """A star marks the best value or, in a text that has hats for that, a rival estimator."""
    options = [Option("hat"), Option("tilde")]
    has_hats = "hat" in choices.context or HAT in choices.context
    accent = choices.pick("star", options[::-1] if has_hats else options)
    return replace(name, accents=(accent,))


def _is_vector(name: Spelling, choices: Choices) -> bool:
    if "vec" in name.accents:
        return True
    has_matrices = ABOUT_MATRICES.search(re.sub(r"\\(?:bar|overline)\s*\{?X", "", choices.context))
    as_number = Option(False)
    if name.key in ("H", "I"):  # unless the text defines the letter, that is hardly what it means
        is_defined = re.search(rf"(?m)(?:^|[,;$]|[a-z]{{3}}) *{name.key} *:?=", choices.context)
        doubt = Doubt.PLAIN if is_defined else Doubt.CLASH
        as_number = Option(False, f"{name.key} is taken as a number.", doubt)
    return bool(has_matrices) and choices.pick("vectors", [Option(True), as_number])


def _unindexed(stem: str, in_sum: bool, choices: Choices) -> Any:
    """A sequence's letter alone: its entry in the sum around it, or perhaps just a constant."""
    as_constant = Option(Symbol(stem, real=True), f"{stem} is taken as a constant.")
    is_variable = stem == "w" and W_AS_UNKNOWN.search(choices.context)
    if is_variable or (stem == "u" and not in_sum):
        return as_constant.value
    # In ŷ = wx + b, w is the slope. Anywhere else it is a weight.
    is_slope = stem == "w" and re.search(r"\bb\b(?!_)", choices.context)
    may_be_constant = is_slope or stem in ("k", "d", "h")
    if may_be_constant and choices.pick((stem, "alone"), [Option(None), as_constant]):
        return as_constant.value
    return _entry(stem, trees.BARE if in_sum else trees.LONE, choices)


def _entry(stem: str, index: Any, choices: Choices) -> Any:
    """An entry of a sequence. Books on econometrics write xᵢ for the deviation Xᵢ − X̄."""
    entry = _looked_up(stem, choices)[index]
    if stem in ("x", "y", "yhat") and IN_DEVIATIONS.search(choices.context):
        note = "A small x or y is taken as a deviation from the mean, as in xᵢ = Xᵢ − X̄."
        if choices.pick("deviations", [Option(False), Option(True, note, Doubt.ASK)], lasting=True):
            return trees.subtract(entry, N.xbar if stem == "x" else N.ybar)
    return entry


def _looked_up(spelling: str, choices: Choices) -> Any:
    meanings, key = MEANINGS[spelling], spelling
    if spelling in ("sxx", "sxy", "syy"):
        key = "sxx"  # one book divides all three by the same number
        if re.search(r"(?<![A-Za-z])s(?:\^\{?2\}?)?_?\{?[xy](?! ?[xy])", choices.context):
            meanings = meanings[1:2]  # beside the standard deviation, it is the covariance
    elif spelling == "SSE" and "SSR" in choices.context:
        meanings = [N.SSE, N.SSreg]  # "explained", in some books on econometrics
    elif spelling in ("MSE", "MSres", "s2") and SIGMA_HAT.search(choices.context):
        return _mean_square(spelling, choices)
    written = spelling.replace("eps", "ε").replace("sigma", "σ").replace("hat", HAT)
    options = []
    for value in meanings:
        shown = as_unicode(value)
        is_own = value in OWN_NAMES.values() and value.name in (spelling, "yhat0")
        is_plain = is_own or shown == spelling or spelling == "pi"
        note = "" if is_plain else f"{written} is taken as {shown}."
        clashes = spelling == "u" and value == N.e and has_true_errors(choices.context)
        options.append(Option(value, note, Doubt.CLASH if clashes else Doubt.PLAIN))
    if spelling == "SSR":
        options = _beside_its_partner(options, choices)
    return choices.pick(key, options, lasting=True)


def _mean_square(spelling: str, choices: Choices) -> Any:
    """The MSE written out, in a text that may give its σ̂² another divisor."""
    unbiased = Option(textbook(N.SSE / (N.n - 2)), f"{spelling} is taken as SSE/(n − 2).")
    plain = Option(textbook(N.SSE / N.n), f"{spelling} is taken as SSE/n.", Doubt.ASK)
    return choices.pick(spelling, [unbiased, plain], lasting=True)


def _beside_its_partner(meanings: list[Option], choices: Choices) -> list[Option]:
    """In a text that has SSE or ESS as well, SSR is the other sum of squares."""
    for partner in ("SSE", "ESS"):
        if partner in choices.context:
            taken = _looked_up(partner, choices.unsaid())
            other = [each for each in meanings if each.value != taken]
            same = [replace(each, doubt=Doubt.CLASH) for each in meanings if each.value == taken]
            return other + same
    return meanings


def has_true_errors(text: str) -> bool:
    """Whether a text shows that its ε or u is no residual, by having both or by taking a moment."""
    return bool(re.search(f"{HATTED_ERROR}|{PLAIN_E}|{MOMENT}{ERROR}", text))


def has_residuals(text: str) -> bool:
    """Whether a text shows that its residuals are no true errors.

    They may all wear hats, or be defined from ŷ, or stand beside errors under another letter.
    """
    plain = re.sub(HATTED_ERROR, "", text)
    is_defined = re.search(rf"{PLAIN_E}[^=\n]{{0,3}}=.*{FITTED_Y}", plain)
    return bool(is_defined or re.search(ERROR, plain) or not re.search(r"\be(?![a-hk-z])", plain))
