"""The signs and the words of English that stand between and around the statements of a text."""

import re

from olslab.symbolic.syntax.lexer import FLAT_SUM
from olslab.symbolic.syntax.wrapping import DEFINING, INDEX_RANGE, REASON, WORD

SIGNS = {
    "=": r"\\(?:equiv|coloneqq|triangleq)\b|:=|=:|==?|[≡＝≔]",
    "≈": r"\\(?:approx|simeq)\b|≈|~=",
    "≠": r"\\neq?\b|!=|≠",
    "≤": r"\\le(?:q|qslant)?\b|<=|[≤⩽]",
    "≥": r"\\ge(?:q|qslant)?\b|>=|[≥⩾]",
    "<": r"\\lt\b|<",
    ">": r"\\gt\b|>",
}
RELATION = "|".join(SIGNS.values())
ARROW = (
    r"\\(?:(?:Long)?(?:[Ll]eft)?[Rr]ightarrow|longrightarrow|l?r[aA]rr|Rarr|implies|iff|therefore|to)\b"
    r"|<=+>|<->|=+>|-+>|[⇒⇔⟹⟺→⟶↔∴]"
)
GAP = r"(?:[^\S\n]|\\(?:q?quad|displaystyle|[Ll]arge|space)\b|\\[,;:! ]|[&~]|\\text\{\s*\})"
TEXT = r"\\(?:text\w*|mbox|mathrm)\s*\{\s*"
SO = (
    r"(?i:so|thus|hence|therefore|then|or|i\.e\.|that is|giving|gives|implies|we get"
    r"|which (?:gives|means|becomes|simplifies to|reduces to))"
)
# An = sign in words, before an expression that ends the line. A figure may be that of some data.
EQUALS = re.compile(
    r"(?i:\b(?:which|this|it) (?:(?:simplifies|reduces|cancels|is equal) to|equals"
    r"|can (?:also )?be (?:re)?written as|is(?: just| also| the same as)?))"
    rf" (?=0\W*$|.*[^\W\d])(?!.*(?:{RELATION}|{WORD}))",
    re.MULTILINE,
)
FILLER = (
    r"(?i:now|we|know|get|have|obtain|find|the|final(?:ly)?|answer|result|is|it|it's|follows|that|this"
    r"|also|but|first|next|equivalently|about|approx(?:imately|\.)?|roughly|my|slope|intercept|derivative)"
)
# Words that change the value of the algebra beside them, and so are never passed over.
OPERATIVE = (
    r"(?i:not|minus|negative|plus|times|over|divided|multiplied|half|twice|double|squared|root)\b"
)
OPERATION = re.compile(rf"{TEXT}{OPERATIVE}(?: by)?\s*\}}|[(\[]all {OPERATIVE}")
PROSE = rf"(?!{OPERATIVE}|{DEFINING}\b)"
# Where one statement ends and another begins, within a row.
JOINT = (
    rf"(?P<arrow>{ARROW})|(?P<word>{TEXT}(?:{SO}|and|{DEFINING})\b[ ,a-z]*\}}"
    rf"|(?<![\\\w{{])(?:{SO}|and|{DEFINING})(?!\w))"
    r"|(?P<pause>;|(?<!\\)(?:,++(?!(?<=\d,)\d)|:(?!=))|\\q?quad\b|&\s*&)"
)
LEADER = r"\.\.|---|[…⋯]|\\[cl]?dots\s*"
BALANCED = r"(?:[^=<>≠≤≥(){}\[\]]|\([^()]*\)|\{[^{}]*\}|\[[^\[\]]*\])++"  # one side of a relation
# What ends the algebra of a row.
COMMENT = "|".join(
    [
        rf"(?<![\\\w])(?:{REASON}|as|for|from|which|provided|unless)\s",
        r"(?<![\\\w])by(?: (?=[a-z]{2}|\s*\(\d+\))|   )",  # or else it is b times y
        r"(?:[(\[]\s*)?(?:\\because|∵)|\\forall|∀",
        INDEX_RANGE,
        rf"(?<!\.)\. +(?=[A-Z])(?={WORD} {WORD})(?!.*(?:{RELATION}))",  # a new sentence
        # Words in \text{…}, unless they are the name of a function
        rf"(?<![_^])(?:(?:\\left\s*)?[(\[]\s*)?{TEXT}(?:\\\w+size)?[.(\[\s]*(?:[a-z]+ )*{WORD}"
        r"(?![^{}]*\}\s*[(\[_=])",
        # Words in brackets
        rf"(?<=\s)[(\[]\s*(?:[a-zA-Z]+ )?{WORD}(?:\s+[^-+*/^=\s]|,|(?<=[a-z]{{5}})[)\]]\W*$)",
        r"(?<=\s\s)\([A-Z]{4,}\)\W*$",  # such as (FOIL)
        # A reason, as in "(Σdᵢ = 0)", "[n > 0]" and "(XᵀX is symmetric)"
        rf"(?<=\s)[(\[](?!\s*=)(?:{BALANCED}[=<>≠≤≥]+)+{BALANCED}[)\]]\W*$",
        rf"(?<=\s)[(\[][^()\[\]]* (?:is|are) {PROSE}[a-z][^()\[\]]*[)\]]\W*$",
        # Anything in brackets after a wide gap, or the number of an equation after any gap
        rf"(?<=quad)\s*(?:{TEXT})?[(\[（].*[)\]）]\W*$",
        rf"(?:(?<=\s\s)|(?<=\t)|(?<![.-])(?:{LEADER})++\.?\s*)"
        r"[(（] ?(?:\d{1,2}(?:\.\d+)*[a-z]?|[ivx]+(?<!\(x)(?<!\(xi))[)）]\W*$",
        r"°\s*[CF]?\W*$|\^\s*\{?\\circ",  # degrees
    ]
)
SCAN = re.compile(
    rf"(?P<limits>{FLAT_SUM}|(?:sum|[Σ∑])_\s*[a-z]\s*=\s*\d)|{JOINT}|(?P<comment>{COMMENT})"
    r"|(?P<to_both_sides>(?<=  )[(\[|]\s*[÷/×:]|(?<=   )[÷/](?=\S)"
    r"|(?<= )\|\s*[÷:]|(?<=  )\|(?![^|]*[|=]))"
    rf"|(?P<relation>{RELATION})|(?P<open>[(\[{{])|(?P<close>[)\]}}])|\\[A-Za-z]+"
)
# What may stand before the algebra of a row.
LEAD_INS = [
    rf"{GAP}++|,++|:(?!=)",
    r"\d{1,2}[.)]\s+(?=[^\s+*/^])|(?:\(?[ivx]+|[a-f])\)\s|\(\d{1,2}\)  ",  # 2. or b) or (ii)
    r"(?i:step|line|eq\w*\.?)\s*\d+\s*[:.)]|N\.?B\.?:",
    r"(?i:(?:from|by) (?:question|part|lesson|line|eq\w*\.?) \w{1,2}),",
    r"(?i:for (?:each|every|all|any)) [ij],",
    # Any words before a colon
    rf"(?=[^=:]*+:)[^=:,]*?{WORD}[^=:]*+(?<!not):(?!=)|{TEXT}[^{{}}]*:\s*\}}",
    r"[^=:\s]{1,20}\s*:(?=[^=].*=)",  # a label, as in "b₀:"
    # Two words or more before an equation, or "From (1),"
    rf"{PROSE}{WORD}(?:(?:,? {PROSE}[A-Za-z']++){{0,30}},? {PROSE}(?:{WORD}(?<! of)|by)"
    rf"|(?= \(\d\),))(?: \(\d\),|,)? +(?![-+*/^=]\s)(?=(?:(?!{WORD})[^=])++=)",
    r"[A-Z][a-z]+ing\b(?:[^=:(]|\(\d\))*?(?:,|(?= gives))(?=.*=)",  # "Dividing by 2n,"
    r"(?:Sett|Putt|Tak|Substitut|Solv)ing +(?=[^=a-z][^=]*=)",
    rf"{FILLER}(?![\w(])(?!\s*[-+*/^]\s)",
    r"(?<!['‘])['‘](?=.*['’][\s,.]*$)",  # a quote
]
OPENING = re.compile(f"(?:{'|'.join(LEAD_INS)})*")
# It starts only at the start of a run and gives nothing back, or a long run would be slow.
ENDING = re.compile(rf"(?<![\s.,:;])(?:{GAP}|,(?:\s*{FILLER}\b)*|{LEADER}|[.:;]|\\(?=\s*$))++$")
# A row that goes on with the sum or product of the row above.
RUNS_ON = re.compile(
    rf"(?<=[-+=*/·×])[ \t]*\n(?=[ \t]*[^\s=])|\n(?={GAP}*(?:\+|\\cdot|\\times))"
    rf"|\n(?=\s*&{GAP}*-[^=\n]*$)",
    re.MULTILINE,
)
BECAUSE = re.compile(
    rf"∵|\\because\b|{TEXT}(?:{REASON}|as|by)\s*\}}|{REASON}\s|(?:[Aa]s|by)\s+(?=[^-+*/^=\s].*=)"
)
CONDITION = re.compile(r"(?i)\b(?:unless|provided|only (?:if|when))\b")
RECALLING = re.compile(r"(?i)\b(?:but|recall|note|notice|remember|know)\b")
# A distribution, independence, or a thing to minimise.
NO_CLAIM = re.compile(
    r"\\(?:sim|perp)\b|[∼⊥]|~\s*N|(?:\\|arg\W*)(?:min|max)(?![a-z])|\b(?:min|max)_"
)
