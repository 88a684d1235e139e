"""The third pass: LaTeX and Unicode, brought to one plain spelling of each sign.

In the result a Greek letter is one character, an accent follows its letter, and each script is
written with _ or ^. Every character remembers its place in the text that was typed.
"""

import re
import unicodedata
from collections import deque
from typing import NamedTuple

from olslab.symbolic.errors import ReadingError

HAT, BAR, TILDE, BOLD, FRACTION = "\u0302", "\u0304", "\u0303", "\u20d7", "⁄"

GREEK = {
    **{"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "eta": "η"},
    **{"theta": "θ", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "pi": "π", "rho": "ρ"},
    **{"sigma": "σ", "tau": "τ", "phi": "φ", "psi": "ψ", "omega": "ω"},
}
ACCENTS = {
    **dict.fromkeys(["hat", "widehat"], HAT),
    **dict.fromkeys(["bar", "overline", "widebar"], BAR),
    **dict.fromkeys(["tilde", "widetilde"], TILDE),
    **dict.fromkeys(["mathbf", "boldsymbol", "bm", "pmb", "vec", "textbf"], BOLD),
}
FONTS = {"mathrm", "text", "textrm", "textit", "mbox", "operatorname", "mathop", "mathit"}
FONTS |= {"mathbb", "mathcal", "mathsf", "mathtt"}
LAYOUT = (
    r"left|right|middle|[bB]igg?[lrm]?|(?:no)?limits|(?:display|text|script)style|q?quad|[,;:! ]"
    r"|rm|bf|it|cal|(?i:large|huge)|small|tiny|\w+size|\w*space"
)
COMMANDS = {
    **GREEK,
    **{"varepsilon": "ε", "varphi": "φ", "sum": "Σ", "Sigma": "Σ", "partial": "∂", "ell": " l"},
    **{"cdot": "*", "times": "*", "ast": "*", "star": "*", "div": "/", "neq": "≠", "ne": "≠"},
    **{"top": "T", "intercal": "T", "prime": "'", "lbrack": "[", "rbrack": "]", "_": "_"},
    **{"{": "(", "}": ")", "lbrace": "(", "rbrace": ")", "prod": "∏"},
    **dict.fromkeys(["mid", "vert", "lvert", "rvert"], "|"),
    **dict.fromkeys(["dots", "ldots", "cdots", "vdots", "dotsb"], "…"),
    **{name: f" {name}" for name in ("E", "Var", "var", "Cov", "cov", "ln", "log", "exp", "tr")},
}
CHARACTERS = {
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("×·⋅∗∙@", "*"),
    **dict.fromkeys("′’", "'"),
    **dict.fromkeys("~▒", " "),
    **dict.fromkeys("\u0305¯ˉ‾", BAR),
    **{"÷": "/", "∕": "/", "∑": "Σ", "ϵ": "ε", "∈": "ε", "ß": "β", "√": " sqrt", "ˆ": HAT},
    **{"〖": "{", "〗": "}", "ᵀ": "^T", "⊤": "T", "∣": "|", "⋯": "…", "…": "…", "**": "^"},
}
SUPERSCRIPTS, SUBSCRIPTS = "[⁰¹²³⁴-⁹⁻ⁿ]+", "_?[₀-₉ᵢⱼₖₙₓ₌ᵧ]+"
TOKEN = re.compile(rf"\\[A-Za-z]+|\\.|\*\*|{SUPERSCRIPTS}|{SUBSCRIPTS}|.", re.DOTALL)
NORM = (r"\|", r"\lVert", r"\rVert", r"\Vert", "‖")
ONE_NAME = re.compile(rf"\s*(?:\w|eps)[{HAT}{TILDE}]?\s*(?:_\w|_\{{\w+\}})?\s*")


class Piece(NamedTuple):
    text: str
    place: int


def plain(text: str) -> tuple[str, list[int]]:
    r"""The text in plain spellings, and where each character of that came from.

    Examples
    --------
    >>> plain(r"\tfrac12\left(\sigma² − \overline{xy}\right)")[0].replace(" ", "")
    '⁄{1}{2}(σ^{2}-mean(xy))'
    """
    tokens = deque(Piece(found[0], found.start()) for found in TOKEN.finditer(text))
    pieces: list[Piece] = []
    while tokens:
        pieces += _next(tokens)
    places = [piece.place for piece in pieces for _ in piece.text]
    return _joined(pieces), [*places, len(text)]


def _joined(pieces: list[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def _between(before: str, pieces: list[Piece], after: str, place: int) -> list[Piece]:
    return [Piece(before, place), *pieces, Piece(after, pieces[-1].place if pieces else place)]


def _next(tokens: deque[Piece]) -> list[Piece]:
    """The plain spelling of the next token, with any arguments that it takes."""
    text, place = tokens.popleft()
    if text in NORM:
        return _norm(place, tokens)
    if text.startswith("\\") and len(text) > 1:
        return _command(text[1:], place, tokens)
    if text == "{":
        inside = _group(place, tokens)
        if _joined(inside) in (".", ","):  # as in 0{.}5
            return inside
        takes_script = tokens and tokens[0].text == "_"  # as in {\hat\beta}_1
        return [Piece(" ", place), *inside] if takes_script else _between("{", inside, "}", place)
    if text in ("_", "^") and tokens and tokens[0].text.startswith(("\\", "{")):
        return _between(text + "{", _argument(place, tokens), "}", place)
    return [Piece(_character(text), place)]


def _character(text: str) -> str:
    if text.isascii() or text in CHARACTERS:
        return CHARACTERS.get(text, text)
    simple = unicodedata.normalize("NFKD", text)
    if re.fullmatch(SUPERSCRIPTS, text):
        return "^{" + simple.replace("−", "-") + "}"
    if re.fullmatch(SUBSCRIPTS, text):
        return "_{" + simple.lstrip("_").replace("γ", "y") + "}"
    if FRACTION in simple[1:]:  # ½
        return FRACTION + "{" + simple.replace(FRACTION, "}{") + "}"
    if unicodedata.category(text) == "Cf":  # of zero width
        return ""
    return "".join(CHARACTERS.get(char, char) for char in simple).replace(FRACTION, "/")


def _group(place: int, tokens: deque[Piece]) -> list[Piece]:
    """What stands before the brace that closes the one at `place`."""
    inside: list[Piece] = []
    while tokens and tokens[0].text != "}":
        if tokens[0].text == r"\over":
            tokens.popleft()
            return _fraction(inside, _group(place, tokens), place)
        inside += _next(tokens)
    if not tokens:
        raise ReadingError("this bracket is never closed. Add its partner.", place)
    tokens.popleft()
    return inside


def _norm(place: int, tokens: deque[Piece]) -> list[Piece]:
    """The length of a vector, ‖v‖ or ‖v‖₂, as the root of vᵀv."""
    inside: list[Piece] = []
    while tokens and tokens[0].text not in NORM:
        inside += _next(tokens)
    if not tokens:
        raise ReadingError("this ‖ has no partner.", place)
    tokens.popleft()
    if tokens and tokens[0].text == "_":
        tokens.popleft()
        if _joined(_argument(place, tokens)) != "2":
            raise ReadingError("only the ordinary length, ‖v‖₂, can be read.", place)
    return _between(" sqrt{trace{(", inside, ")'", place) + _between("(", inside, ")}}", place)


def _argument(place: int, tokens: deque[Piece]) -> list[Piece]:
    while tokens and tokens[0].text.isspace():
        tokens.popleft()
    if not tokens:
        raise ReadingError("this command needs something after it, in braces.", place)
    return _group(tokens.popleft().place, tokens) if tokens[0].text == "{" else _next(tokens)


def _command(name: str, place: int, tokens: deque[Piece]) -> list[Piece]:
    if name == "partial" and tokens and tokens[0].text == "_":
        tokens.popleft()
        return _between(" ∂/∂", _argument(place, tokens), " ", place)
    if name in COMMANDS:
        return [Piece(COMMANDS[name], place)]
    if re.fullmatch(LAYOUT, name):
        if name in ("left", "right") and tokens and tokens[0].text == ".":
            tokens.popleft()
        return [Piece(" ", place)]
    if name in FONTS:
        return [Piece(" ", place), *_argument(place, tokens)]
    if name in ACCENTS:
        return _accented(_argument(place, tokens), ACCENTS[name], place)
    if name in ("frac", "dfrac", "tfrac", "cfrac"):
        return _fraction(_argument(place, tokens), _argument(place, tokens), place)
    if name != "sqrt":
        shown = f"“\\{name}”" if name.isalpha() else "this"
        raise ReadingError(f"{shown} is not a LaTeX command that can be read here.", place)
    if len(tokens) > 2 and (tokens[0].text, tokens[2].text) == ("[", "]"):
        _, degree, _ = (tokens.popleft().text for _ in range(3))
        return _between("{{", _argument(place, tokens), f"}}^{{1/{degree}}}}}", place)
    return _between(" sqrt{", _argument(place, tokens), "}", place)


def _accented(inside: list[Piece], accent: str, place: int) -> list[Piece]:
    """The accent goes on the first letter, as in \\hat{\\beta_1}. A longer bar is a mean."""
    if accent == BAR and not ONE_NAME.fullmatch(_joined(inside)):
        return _between(" mean(", inside, ")", place)
    is_a_function = re.fullmatch(r"(?i)\s*(?:var|cov|corr?|se)\s*", _joined(inside))
    if is_a_function or (accent == BOLD and not any(piece.text.isalpha() for piece in inside)):
        return inside
    after = next((k + 1 for k, piece in enumerate(inside) if piece.text.isalpha()), len(inside))
    while after < len(inside) and re.fullmatch(f"[a-z{HAT}]", inside[after].text):
        after += 1
    return [Piece(" ", place), *inside[:after], Piece(accent, place), *inside[after:]]


def _fraction(top: list[Piece], bottom: list[Piece], place: int) -> list[Piece]:
    """A fraction or, if both parts start with ∂ or d, a derivative written on one line."""
    if not all(re.match(r"\s*[∂d](?!_)", _joined(part)) for part in (top, bottom)):
        return _between(FRACTION + "{", top, "}", place) + _between("{", bottom, "}", place)
    for part in (top, bottom):
        first = next(k for k, piece in enumerate(part) if piece.text.strip())
        part[: first + 1] = [Piece("∂", part[first].place)]
    return _between(" ", [*top, Piece("/", place), *bottom], " ", place)
