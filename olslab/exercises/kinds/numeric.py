"""Questions whose answer is a number."""

import math
import numbers
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from sympy import Expr, Mul

from olslab.exercises.judgement import Judgement
from olslab.exercises.question import Question
from olslab.exercises.reading import CONCLUSION, after, misnamed, refuse_a_hedge
from olslab.symbolic import Unreadable
from olslab.symbolic.prover import constant
from olslab.symbolic.syntax import (
    Row,
    Side,
    count_words,
    expression,
    read_side,
    readings,
    rows,
)

ROUNDING = 0.05  # the most by which a number may change, as a share, and be the same one rounded
SEVERAL = "There are several results here. End with the one that is asked for."
PLAIN_NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*")
UNIT = re.compile(
    r"(?<=[\d)}\s²³¼-¾⅓⅔])(?:[\s~(]|\\[,; ]|\\(?:text|mathrm)\{)*[A-Za-z](?!.*(?<![-^{])\d)"
)
# A sentence or conclusion with one number in it, and the words that would make it mean another.
IN_WORDS = re.compile(
    r"(?:.*, so )?\D*[^\W\d_]{2}[ ,:≈=']* (-?\d+(?:[.,/]\d+)?)(?![\d,])([A-Za-z /.]*)\s*"
)
CHANGING = re.compile(
    r"\b(?:not|but|than|or|over|under|above|below|minus|negative|down|falls|drops)\b"
)
DOWNWARD = {"less", "fewer", "lower", "smaller", "shorter", "lighter", "shallower", "slower"}
FALLING = re.compile(rf"(?i)\b(?:{'|'.join(sorted(DOWNWARD))}|decreas|reduc|fall|fell|drop|down)")
FIGURE = re.compile(r"-?\d+(?:\.\d+)?")
COEFFICIENTS = {
    "intercept": r"[Ii]ntercept|(?:\bb|beta|β)\W*(?:_\{?)?[0₀]",
    "slope": r"[Ss]lope|(?:\bb|beta|β)\W*(?:_\{?)?[1₁]",
}
SHORT_UNITS = {
    **{"gram": "g", "kilogram": "kg", "kilo": "kg", "millimetre": "mm", "centimetre": "cm"},
    **{"kilometre": "km", "metre": "m", "minute": "min", "second": "s", "sec": "s"},
    **{"megaparsec": "mpc", "newton": "n"},
}


@dataclass(frozen=True)
class Quantity:
    """A number as it was given: with its unit, and the values in the working before it."""

    value: float
    unit: str = ""
    working: tuple[float, ...] = ()
    others: tuple[float, ...] = ()  # the results of the statements before the last
    label: str = ""  # "intercept" or "slope", if it was given the name of one
    unread: Unreadable | None = None  # the number was picked out of a sentence
    remark: str = ""  # what follows it
    is_a_fall: bool = False  # its words may stand for a minus sign


def read_quantity(answer: Any) -> Quantity:
    """A number of any type, an array of one, or typed arithmetic such as "b1 = 94/105"."""
    if isinstance(answer, list) and len(answer) == 1:  # as `sympy.solve` returns it
        answer = answer[0]
    if hasattr(answer, "__array__") and getattr(answer, "size", 0) == 1:
        answer = answer.__array__().item()
    if isinstance(answer, str):
        is_plain = len(answer) < 100 and PLAIN_NUMBER.fullmatch(answer)
        quantity = Quantity(float(answer)) if is_plain else _in_text(answer)
    elif isinstance(answer, numbers.Real | Decimal) and not isinstance(answer, bool):
        is_huge = answer == answer and not -1e308 < answer < 1e308  # type: ignore[operator]
        quantity = Quantity(math.inf if is_huge else float(answer))
    elif hasattr(answer, "free_symbols"):
        quantity = Quantity(constant(expression(answer)))
    else:
        raise Unreadable("Give one number.")
    if not math.isfinite(quantity.value):
        raise Unreadable("This does not come to a finite number.")
    return quantity


def _in_text(text: str) -> Quantity:
    if lines := rows(text):
        refuse_a_hedge(lines)
    try:
        return _typed(text, lines)
    except Unreadable as error:
        found = IN_WORDS.fullmatch(
            re.sub(r"\\[a-z]+|\\[()]|[$*]", " ", text[:300]).replace("−", "-")
        )
        if not found or CHANGING.search(text):
            if count_words(text) > 1:
                raise Unreadable(
                    "Give one number, and put # before any remark.", text[:200]
                ) from None
            raise
        return Quantity(_typed(found[1], rows(found[1])).value, found[2], unread=error)


def _typed(text: str, lines: list[Row]) -> Quantity:
    while lines[1:] and lines[-1].is_sentence and len(lines[-2].sides) > 1:
        if lines[-1].may_amend or re.search(r"\bis\b", lines[-1].sides[0].text):
            break
        lines.pop()  # a remark after the result, as in "… = −0.61, so we keep 500"
    if not lines:
        raise Unreadable("There is no number here to read.", text[:200])
    if lines[-1].has_inequality:
        raise lines[-1].sides[-1].error("give the number itself, and no inequality.", 0)
    *before, last = lines[-1].sides
    quantity = _with_unit(last)
    for label in before[:1]:
        multiple = _arithmetic(label)
        if isinstance(multiple, Mul) and multiple.args[0].is_Number and multiple.args[-1].is_Symbol:
            raise label.error("this is the value of a multiple. Give the number asked for.", 0)
    for row in lines[:-1]:
        other = _value(row.sides[-1])
        is_rival = len(row.sides) == 1 and PLAIN_NUMBER.fullmatch(row.sides[0].text)
        if is_rival and other != quantity.value:
            raise Unreadable("Give one number.", text[:200])
    working = tuple(_value(side) for side in before[-1:])
    others = tuple(_value(row.sides[-1]) for row in lines[:-1])
    # A label in words is no side of the row, since the reader takes it for prose.
    head = before[0].text if before else text.rpartition("=")[0][:200]
    return replace(
        quantity,
        working=working,
        others=others,
        label=_coefficient(head),
        remark=after(last).replace("−", "-"),
        is_a_fall=bool(FALLING.search(text)),
    )


def _concludes_otherwise(answer: Quantity) -> bool:
    """Whether the remark on a number leads to another, as "… for the mean, so 45" does."""
    remark = answer.remark
    figures = (FIGURE.match(remark, found.end()) for found in CONCLUSION.finditer(remark))
    values = [float(figure[0]) for figure in figures if figure]
    return any(not math.isclose(value, answer.value, rel_tol=ROUNDING) for value in values)


def _coefficient(label: str) -> str:
    """Which coefficient of a line a label names; empty if it names neither."""
    for word, spelling in COEFFICIENTS.items():
        if re.fullmatch(rf"\W*(?:(?:wide)?hat\W*)?(?:{spelling})(?:hat)?\W*", label):
            return word
    return ""


def _arithmetic(side: Side) -> Expr | None:
    """The reading of a side that has no letters left in it, or else the usual one."""
    try:
        ways = [reading.value for reading in readings(partial(read_side, side), side.text)]
    except Unreadable:
        return None
    return next((way for way in ways if not way.free_symbols), ways[0])


def _value(side: Side) -> float:
    expr = _arithmetic(side)
    return math.nan if expr is None else constant(expr)


def _with_unit(side: Side) -> Quantity:
    has_words = side.without_words() != side  # which may be a unit, or may change the sign
    if not has_words and not math.isnan(value := _value(side)):
        return Quantity(value)
    for unit in UNIT.finditer(side.text[:200]):
        value = _value(replace(side, text=side.text[: unit.start()]))
        if not math.isnan(value):
            return Quantity(value, side.text[unit.start() :])
    reading = next(readings(partial(read_side, side), side.text))
    if reading.value.free_symbols:
        raise side.error("give a number here, with no letters left in it.", 0)
    return Quantity(constant(reading.value), unread=reading.instead_of)


def _unit_words(text: str) -> list[str]:
    words = re.findall(r"(?<![\\A-Za-z])[a-z]+", text.lower().replace("meter", "metre"))
    singular = [word.removesuffix("s") if len(word) > 2 else word for word in words]
    return [SHORT_UNITS.get(word, word) for word in singular if word != "per"]


class Follows(NamedTuple):
    """How a number is computed from the answer to an `earlier` one, for follow-through marks."""

    earlier: str
    compute: Callable[[float], float]
    share: float = 1


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Number(Question):
    """Answered by a number within `tolerance` of the model answer.

    Examples
    --------
    >>> question = Number("slope", "What is the slope?", answer=94 / 105, tolerance=0.005)
    >>> question
    What is the slope? Give it to within 0.005.
    >>> question.judge("0.9").status
    'correct'
    """

    tolerance: float
    unit: str = ""
    follows: Follows | None = None

    def render(self, rich: bool) -> str:
        unit = f" in {self.unit}," if self.unit else ""
        within = f"to within {self.tolerance:g}" if self.tolerance else "exactly"
        return f"{self.prompt} Give it{unit} {within}."

    _read = staticmethod(read_quantity)

    @classmethod
    def echo(cls, answer: Any) -> str:
        return f"{cls.read(answer).value:.6g}"

    def _near(self, answer: float, target: Any, slack: float = 1) -> bool:
        # The last term keeps an answer on the very edge from failing by a rounding error.
        return abs(answer - float(target)) <= slack * self.tolerance + 1e-12 * abs(float(target))

    def _times_larger(self, value: Any) -> float:
        return abs(float(value) / float(self.answer)) if abs(self.answer) > self.tolerance else 1

    def _check_unit(self, unit: str) -> None:
        """A unit must be the question's own, or the first part of it, as g is of g per mm."""
        theirs, ours = _unit_words(unit), _unit_words(self.unit)
        if ours and any(mine != our for mine, our in zip(theirs, ours, strict=False)):
            raise Unreadable(f"Give the number in {self.unit}, or with no unit.", unit.strip())
        beyond = theirs[len(ours) :]
        is_known = all(len(word) > 1 and word in _unit_words(self.prompt) for word in beyond)
        is_a_remark = all(len(word) > 3 for word in beyond)
        if DOWNWARD.intersection(unit.split()) or not (is_known or (ours and is_a_remark)):
            raise Unreadable("Give the number alone, with no unit or letters.", unit.strip())

    def _check_label(self, label: str) -> None:
        """Ask about a slope that is called the intercept, or the other way round."""
        questions = [part for part in re.split(r"(?<=[.?])\s", self.prompt) if part.endswith("?")]
        asking = " ".join(questions) or self.prompt
        asked = {word for word, spelling in COEFFICIENTS.items() if re.search(spelling, asking)}
        if label and asked and label not in asked:
            raise misnamed(f"the {label}")

    def _judge(self, answer: Quantity) -> Judgement:
        self._check_unit(answer.unit)
        if _concludes_otherwise(answer):
            raise Unreadable(SEVERAL)
        value = answer.value
        for exact in answer.working:  # as in 4/3 ≈ 1.3
            if self._near(exact, self.answer) and math.isclose(exact, value, rel_tol=ROUNDING):
                value = value if self._near(value, self.answer) else exact
        yours = f"{value:.10g}"
        if self._near(value, self.answer):
            self._check_label(answer.label)
            return Judgement("correct", f"{yours} {self.unit}".strip() + " is right.")
        others = (*answer.others, *map(float, FIGURE.findall(answer.remark)))
        if any(self._near(other, self.answer) for other in others):
            raise Unreadable(SEVERAL)
        if answer.is_a_fall and value > 0 and self._near(-value, self.answer):
            raise Unreadable("Give the number alone, with its sign and no words.")
        if answer.unread:  # words such as "falls by" may have changed its meaning
            raise answer.unread
        if len(_unit_words(answer.unit)) > len(_unit_words(self.unit)):
            raise Unreadable(
                "Give the number alone, with its sign and no words.", answer.unit.strip()
            )
        for slip in self.slips:
            # A slip far larger than the answer is rounded more coarsely too.
            if self._near(value, slip.answer, slack=max(1, self._times_larger(slip.answer))):
                return Judgement("wrong", f"You gave {yours}. {slip.message}", slip=slip.name)
        if self._near(-value, self.answer):
            final = f"{yours} has the right size, but the wrong sign."
            return Judgement("wrong", f"{yours} has the right size. Check its sign.", final=final)
        if self._near(value, self.answer, slack=5):
            message = f"{yours} is close. Keep more digits until the last step."
            return Judgement("wrong", message, final=f"{yours} is close, but not close enough.")
        within = f" to within {self.tolerance:g}" if self.tolerance else ""
        return Judgement("wrong", f"{yours} is not the answer{within}.")

    def _model(self, rich: bool) -> str:
        return f"{float(self.answer):.6g} {self.unit}".strip() + "."
