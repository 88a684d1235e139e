"""The first pass: blank out all that surrounds the algebra, and leave one row to a line.

What goes is replaced by spaces, so that each character keeps its place for an error message.
"""

import re
from functools import partial

from olslab.symbolic.syntax.names import FUNCTIONS
from olslab.symbolic.syntax.typography import GREEK

# In an ordinary Python string, the \b of \bar is a backspace, the \f of \frac a form feed.
GARBLED = re.compile(
    r"[\a\b\f\v](?=[A-Za-z])|\t(?=imes|ext|frac|op\b|ilde|heta|ag\b|herefore|o\b)"
    r"|\r(?=ight|ho\b|m\b|vert)|\n(?=eq\b|onumber|otag|abla)"
)
ESCAPES = dict(zip("\a\b\f\v\t\r\n", "abfvtrn", strict=True))

# For each argument of a command that only decorates: whether what it holds is algebra.
DECORATIONS = {
    **dict.fromkeys(["boxed", "fbox", "underline", "cancel", "bcancel"], (True,)),
    **dict.fromkeys(["label", "tag", "eqref", "ref", "color", "phantom"], (False,)),
    **dict.fromkeys(["hphantom", "vphantom", "hspace", "vspace", "intertext"], (False,)),
    **dict.fromkeys(["overset", "underset", "stackrel", "textcolor", "cancelto"], (False, True)),
    **dict.fromkeys(["underbrace", "overbrace"], (True, False)),
}
DECORATION = re.compile(rf"\\({'|'.join(DECORATIONS)})\b\*?")
BULLET = re.compile(r"^[ \t]*[-+](?= +(?:\$|\\\())", re.MULTILINE)
FONT = re.compile(r"\\(?:mathbf|boldsymbol|mathrm)(?=\{)")
MATRIX = re.compile(
    r"(\\begin\{[bp]?matrix\}|(?:\\left\s*[(\[])\s*\\begin\{array\}\{[lcr]+\})(.*?)"
    r"(\\end\{[bp]?matrix\}|\\end\{array\}\s*\\right\s*[)\]])",
    re.DOTALL,
)
WORD_MATRIX = re.compile(r"([(\[]■\()(.*)(\)[)\]])")
DISPLAY = re.compile(
    r"\$\$.*?\$\$|(?<!\\)\\\[.*?\\\]|\\begin\{([a-z]+\\?\*?)\}.*?\\end\{\1\}", re.DOTALL
)
DELIMITER = re.compile(r"\$\$|(?<!\\)\\[\[\]]|\\(?:begin|end)\{[a-z]+\\?\*?\}(?:\s*\{[lcr\d ]+\})?")
LINE = re.compile(r"[^\n]+")
INLINE = re.compile(r"\$([^$\n]+)\$|\\\((.+?)\\\)")
ROW_END = re.compile(r"\\\\(?:\[-?[\d.]+[a-z]{2}\])?|\\cr\b|\\newline\b|\\[ \t]*$", re.MULTILINE)
REMARK = re.compile(
    r"(?m)#(?!\d).*|(?<![^\s\\}&])%.*|(?<!\S)(?://(?! ?\w$)|--\s+[A-Za-z]{3}|←|<-+(?=\s)).*"
)
MARKDOWN = re.compile(
    r"^[ \t]*(?:>+(?!=)|```[{\w}]*$)"
    r"|</?(?:br|hr|p|div|span|center|font|li|ul|ol|em|strong)\b(?:\s+\w+=[^<>]*)?\s*/?>|&nbsp;",
    re.MULTILINE,
)
# The scripts that no formula uses: Cyrillic to Thai, and those of China, Japan and Korea.
FOREIGN = r"[\u0400-\u0e7f\u3001\u3002\u3040-\u9fff\uac00-\ud7af：]"
LITTER = re.compile(
    r"""\\(?:nonumber|notag|qed(?:here)?|(?:black)?square|checkmark)\b|\\[()]|[$`"“”•✓✔∎□■]"""
    rf"|^[ \t]*\*(?= )|(?i:\bQ\.?E\.?D\b\.?)|{FOREIGN}+|=(?=\s+=\s)"
    r"|\(?\b(?:to )?\d ?(?:d\.?p|s\.?f|sig\.? ?figs?|decimal places?)\b\.?\)?"
    rf"|[(（]{FOREIGN}+\d+[)）]"  # the number of an equation
    r"|_\{\}|\((?:\*+|\\ast|\\star|\\dagger)\)",
    re.MULTILINE,
)
# A word of English has a vowel, and is not a name or a run of names such as "nbxbar".
NAME = (
    r"[abcemnwxyzSXYN]|(?<![mn])[ij]|[dhkruv][ij]|s[xy]|sse|rxy|hat|bar|tilde|vec|sum|total|eps|"
    + "|".join(name for name in ("lam", *GREEK, *FUNCTIONS) if len(name) > 1)
)
WORD = (
    rf"(?<![\\\w])(?!(?:{NAME})+\b|[xy](?:bar|hat))"
    r"(?=[a-zA-Z]*[aeiouAEIOUáäéèíóöúü])[A-Za-z][a-zà-öø-ÿ]+\b"
)
ASIDE = r"(?i)\b(?:when|unless|at|for|from|by|of|in|not)\s*$"
OPENS_WITH_WORDS = re.compile(rf"\W*(?:\d+[.)]\s+\W*)?(?:{WORD}|[Ww]e\b),?\s+\w")
DEFINING = r"(?i:let|define|where|with|suppose|assume|assuming|given(?! by)|put|write)"
INDEX_RANGE = r"(?<![\\\w])[ij]\s*(?:=\s*1\s*,|\\in\b|∈)"
REASON = r"(?i:since|because|using|if|when)"


def repaired(text: str) -> str:
    """The text with the backslashes that Python took out of it put back."""
    return GARBLED.sub(lambda found: "\\" + ESCAPES[found[0]], text).replace("\r\n", "\n")


def without_comments(text: str) -> str:
    return _blanked(REMARK, text)


def count_words(text: str) -> int:
    return len(re.findall(WORD, without_comments(text)))


def blank(text: str, fill: str = "") -> str:
    return fill.ljust(len(text))


def unwrapped(text: str) -> str:
    """The algebra in a text, of the same length. A newline stands wherever a row ends."""
    text = without_comments(_blanked(MARKDOWN, text))
    text = re.sub(r"(?<!\S)\*\*(?=\S)(.+?)(?<=\S)\*\*(?![\w(])", r"  \1  ", text)  # bold Markdown
    text = re.sub("〖([^〖〗]*=[^〖〗]*)〗", r" \1 ", text)  # Word lets a sum swallow the = sign
    text = MATRIX.sub(_as_list, WORD_MATRIX.sub(_as_list, text))
    text = re.sub(r"\\(\\[\[\],;!])(?![-\d.])", r" \1", text)  # doubled for Markdown
    if "\n" in text.strip():  # on its own, the dash is a minus sign
        text = _blanked(BULLET, text)
    text = FONT.sub(_boxed_if_emphasis, text)
    while found := DECORATION.search(text):
        text = _undecorated(text, found)
    is_marked = bool(DISPLAY.search(text) or INLINE.search(text))
    algebra_in = partial(LINE.sub, lambda line: _without_prose(line[0], is_marked))
    parts, done = [], 0
    for found in DISPLAY.finditer(text):
        parts += [algebra_in(text[done : found.start()]), _display(found[0])]
        done = found.end()
    parts.append(algebra_in(text[done:]))
    text = _blanked(ROW_END, _blanked(DELIMITER, "".join(parts), "\n"), "\n")
    return _blanked(LITTER, text)


def _boxed_if_emphasis(font: re.Match[str]) -> str:
    """A whole equation in bold is not a vector."""
    inside = font.string[font.end() : closing(font.string, font.end())]
    return "\\boxed".rjust(len(font[0])) if _has_equation(inside) else font[0]


def _blanked(pattern: re.Pattern[str], text: str, fill: str = "") -> str:
    return pattern.sub(lambda found: blank(found[0], fill), text)


def _as_list(matrix: re.Match[str]) -> str:
    """A LaTeX matrix as [a, b; c, d;]."""
    # In an ordinary Python string, \\ is left with one backslash.
    row_end = ROW_END if ROW_END.search(matrix[2]) else re.compile(r"\\ |@")
    rows = _blanked(row_end, matrix[2], ";").replace("&", ",").replace("\n", " ")
    ending = "]" if rows.rstrip().endswith(";") else ";]"
    return blank(matrix[1], "[") + rows + blank(matrix[3], ending)


def closing(text: str, start: int) -> int:
    """The place of the brace that closes the one at `start`, or else the end of the text."""
    depth = 0
    for brace in re.compile(r"(?<!\\)[{}]").finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    return len(text) - 1


def _undecorated(text: str, command: re.Match[str]) -> str:
    done = text[: command.start()] + blank(command[0])
    for is_algebra in DECORATIONS[command[1]]:
        argument = re.compile(r"\s*[_^]?\s*(?:\\[a-z]+(?=\{))?\{|[_^]\w").match(text, len(done))
        if not argument:
            break
        end = closing(text, argument.end() - 1) if "{" in argument[0] else argument.end() - 1
        if is_algebra and end >= argument.end():
            done += blank(argument[0]) + text[argument.end() : end] + " "
        else:
            done += blank(text[argument.start() : end + 1])
    # Unlike a run of spaces, this cannot be taken for the gap before a remark.
    gaps = re.sub("  ", " \x1f", done[command.start() :])
    return text[: command.start()] + gaps + text[len(done) :]


def _display(text: str) -> str:
    """In displayed LaTeX only \\\\ ends a row, unless its writer has used none and no &."""
    lines_are_rows = not ROW_END.search(text) and all(
        "=" in line.strip()[1:] for line in DELIMITER.sub("", text).splitlines() if line.strip()
    )
    text = _blanked(ROW_END, text, "\0")
    return (text if lines_are_rows else text.replace("\n", " ")).replace("\0", "\n")


def _has_equation(text: str) -> bool:
    """Whether there is an = sign, other than in the limits of a sum or in "i = 1, …, n"."""
    return "=" in re.sub(rf"_\{{[^{{}}]*\}}|{INDEX_RANGE}", "", text)


def _without_prose(line: str, is_marked: bool) -> str:
    """A sentence goes, but for its equations and a result that ends it.

    In a text that marks its algebra, as with $…$, any words outside the marks are a sentence.
    """
    outside = _blanked(INLINE, line)
    words = re.findall(f"{WORD}|{FOREIGN}", re.sub(r"\\(?:text|math)\w*\{[^{}]*\}", "", outside))
    is_bare_words = is_marked and re.fullmatch(r"\W*[^\W\d_]{3}(?:[^\W\d_]|[\s.,:*])*", outside)
    marks_an_equation = any(_has_equation(found[0]) for found in INLINE.finditer(line))
    if not (words or is_bare_words) or (_has_equation(outside) and not marks_an_equation):
        return line
    if not INLINE.search(line):
        if is_marked and not re.search(r"[\\^_Σ∑]|\bis -?[\d./]+$", line.rstrip()):
            return blank(line)
        opens_with_words = len(words) > 1 and OPENS_WITH_WORDS.match(line)
        ends_in_algebra = re.search(
            r"(?::|\b(?:is|get|equals)\b)\s*[^\s*:].*|[-−+/^]", line.strip(" -*")
        )
        heading = line.rstrip(" *").endswith(":")
        return blank(line) if heading or (opens_with_words and not ends_in_algebra) else line
    kept = blank(line)
    for found in INLINE.finditer(line):
        before, after = line[: found.start()], line[found.end() :]
        is_announced = re.search(r"(\b(?:is|be|get|gives|equals)|t['’]s|:|\d[.)])\W*$", before)
        opens_line = not re.search(r"\w", before) and re.match(r"\s*[,(]", after)
        ends_sentence = re.match(r"[ .*]*$|\. +[A-Z]", after)
        is_result = opens_line or (is_announced and ends_sentence)
        if is_result or (_has_equation(found[0]) and not re.search(ASIDE, before)):
            lead = re.search(rf"\b(?:{DEFINING}|{REASON})\s*$", before)
            start = lead.start() if lead else found.start()
            kept = kept[:start] + line[start : found.end() - 1] + "\n" + kept[found.end() :]
    return kept.replace("\\\n", " \n")
