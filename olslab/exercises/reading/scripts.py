"""What a student has written as an answer in algebra, before a question settles its meaning."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from sympy import Add, Expr

from olslab.exercises.question import is_blank
from olslab.exercises.reading.own_names import OwnNames, is_a_definition
from olslab.exercises.reading.second_thoughts import CONCLUSION, refuse_a_hedge, refuse_a_sequel
from olslab.exercises.reading.side_facts import (
    OWN_LABEL,
    aside_at,
    is_a_side_fact,
    restates_the_loss,
)
from olslab.symbolic import Statement, Unreadable, trees
from olslab.symbolic.syntax import (
    WORD,
    Choices,
    Doubt,
    Option,
    Row,
    context_of,
    count_words,
    opened,
    read_side,
    rows,
    statement,
)

if TYPE_CHECKING:
    from olslab.exercises.algebra import Algebra

MAX_LINES = 25
NAMES_THE_ANSWER = re.compile(r"[^-+/]*(?:[Vv]ar|Cov|E\s*[(\[]|[Bb]ias)")
# As in "the bias is 2(β₀ − 1)", but not in "the bias is not 0" or "β₁ is a constant".
GIVES_A_VALUE = re.compile(rf"\b(?:is|be|comes to|other words),? +(?!{WORD}|a {WORD})(.+)")
WORDS_PASSED = "A line of words is passed over."


@dataclass(frozen=True)
class WrittenLine:
    """The sides of one written line. One that `continues` began with an = sign."""

    sides: tuple[Expr, ...]
    continues: bool = False
    joined: bool = False  # by "and" or a comma, to the equation before it

    def written_out(self, definitions: list[Statement]) -> "WrittenLine":
        return replace(self, sides=opened(Statement.of(*self.sides), definitions).sides)

    def with_more_terms(self, rest: "WrittenLine") -> "WrittenLine":
        """This line, where it was too long and has gone on in another."""
        terms = [term for part in (self.sides[-1], rest.sides[0]) for term in Add.make_args(part)]
        return replace(self, sides=(*self.sides[:-1], trees.add(terms), *rest.sides[1:]))


@dataclass(frozen=True)
class Script:
    """An answer as rows of text, or as SymPy where it was given so."""

    parts: tuple[Row | Statement, ...]
    context: str
    cut_by: Unreadable | None = None  # why the rows below these were left off

    @classmethod
    def of(cls, answer: Any) -> "Script":
        values = answer if isinstance(answer, list | tuple) else [answer]
        values = [value for value in values[: 10 * MAX_LINES] if not is_blank(value)]
        if all(isinstance(value, str) for value in values):
            values = ["\n".join(values)]
        parts: list[Row | Statement] = []
        for value in values:
            parts += rows(value) if isinstance(value, str) else [statement(value)]
        if not parts:
            raise Unreadable("There is no algebra here to read.", context_of(values)[:200])
        if len(parts) > MAX_LINES:
            raise Unreadable(f"An answer may have {MAX_LINES} lines at most.")
        if written := [part for part in parts if isinstance(part, Row)]:
            refuse_a_hedge(written)
            refuse_a_sequel(written[-1].sides[-1])
        return cls(tuple(parts), context_of(values))

    def above(self, error: Unreadable) -> "Script":
        """The lines above one that cannot be read."""
        return Script(self.parts[: error.line - 1], self.context, error)

    def lines(self, choices: Choices, question: "Algebra | None" = None) -> list[WrittenLine]:
        """The lines that are steps. With a question, one reading leaves out true side facts."""
        found: list[WrittenLine] = []
        own = self.own_names(choices, question)
        aside: list[Row] = []
        for place, part in enumerate(self.parts):
            if part in aside or part in own.rows:
                continue
            notes_above = len(choices.picked)
            try:
                if not isinstance(part, Row):
                    found += _read(part, choices)
                elif question and not found and restates_the_loss(part, question, choices):
                    choices.note("Your loss is that of the question.")
                elif aside := aside_at(self.parts, place, choices, question, own):
                    found += _put_in(Row.joined(aside), found, question, choices)
                elif question and found and _starts_anew(part, question, choices):
                    found += _read(replace(part, relations=("", *part.relations[1:])), choices)
                elif found and _runs_on(part, found[-1], choices):
                    found[-1] = found[-1].with_more_terms(*_read(part, choices))
                else:
                    found += _read(part, choices)
            except Unreadable as error:
                del choices.picked[notes_above:]  # such as that the N of "Note" is taken as n
                if not self._is_a_remark(place, choices):
                    raise error.on_line(place + 1, len(self.parts)) from None
        if not found:
            raise self.cut_by or Unreadable("These lines only give reasons. Add the answer itself.")
        return [line.written_out(own.definitions) for line in found]

    def own_names(self, choices: Choices, question: "Algebra | None") -> OwnNames:
        """The definitions, which are read first because one may follow its use, after "where"."""
        own = OwnNames()
        for row in self.parts if len(self.parts) > 1 else ():
            if not isinstance(row, Row) or (question and restates_the_loss(row, question, choices)):
                continue
            if is_a_definition(row, choices, question):
                with suppress(Unreadable):  # the error comes again when it is read as a step
                    own.add(row, choices)
        return own

    def _is_a_remark(self, place: int, choices: Choices) -> bool:
        """Whether a row that is no algebra is a sentence, in an answer that has some algebra."""
        in_words = [isinstance(part, Row) and part.is_sentence for part in self.parts]
        row = self.parts[place]
        if not isinstance(row, Row) or not in_words[place] or all(in_words):
            return False
        is_named_value = len(row.sides) > 1 and " " not in row.sides[0].text  # as in "bias = 0"
        if row.leads_on or (is_named_value and not count_words(row.sides[-1].text)):
            return False
        words = row.sides[0].text
        may_answer = row.may_amend or " " not in words or _gives_a_result(row)
        if all(in_words[place:]) and may_answer:
            return False  # it may be the answer itself, or a change to it
        passed_over = Option(True, WORDS_PASSED)
        return choices.pick(("remark", place), [passed_over, Option(False)])

    def only_side_facts(self, question: "Algebra") -> bool:
        """Whether there is no step here to judge."""
        equations = [part for part in self.parts if isinstance(part, Row) and part.sides[1:]]
        if len(equations) < len(self.parts):
            return False
        choices = Choices(self.context)
        return all(is_a_side_fact(row, question, choices, OwnNames()) for row in equations)


def _gives_a_result(sentence: Row) -> bool:
    """Whether a sentence states a value. Without "so", one such as "the sum is 0" is a reason."""
    words = sentence.sides[0].text
    if CONCLUSION.search(words):
        return True
    value = GIVES_A_VALUE.search(words)
    return value is not None and (value[1] != "0" or sentence.lead == "so")


def _runs_on(row: Row, above: WrittenLine, choices: Choices) -> bool:
    """Whether a row that starts with a minus sign holds the last terms of the line above."""
    minus = re.match(r"[-−–]( ?)", row.sides[0].text)
    if row.continues or row.lead or not minus:
        return False
    # A new line would have an = sign if the one above has, and its minus sign would be close up.
    is_like_the_line_above = (len(row.sides) > 1) == (above.continues or len(above.sides) > 1)
    doubt = Doubt.ASK if is_like_the_line_above and not minus[1] else Doubt.PLAIN
    joined = Option(True, "A line that starts with − is taken to go on from the one above.", doubt)
    return choices.pick(("runs on", row), [Option(False), joined])


def _starts_anew(row: Row, question: "Algebra", choices: Choices) -> bool:
    """Whether the = sign before a whole equation stands for "so"."""
    if not (row.continues and row.sides[1:] and question.goal.is_equation):
        return False
    as_so = Option(True, "An = sign before a whole equation is read as “so”. The usual sign is ⇒.")
    return choices.pick("as so", [Option(False), as_so])


def _put_in(
    fact: Row, found: list[WrittenLine], question: "Algebra | None", choices: Choices
) -> list[WrittenLine]:
    """The steps that a side fact makes, if it rewrites a part of the expression above it."""
    starts = question.opening if question else ()
    if len(fact.sides) < 2 or not any(start.is_expression for start in starts):
        return []
    above = found[-1].sides[-1] if found else starts[0].left
    with suppress(Unreadable):
        old, *news = (read_side(side, choices.unsaid()) for side in fact.sides)
        step = Option(True, "A side fact is put into the line above it.")
        if above.has(old) and choices.pick("put in", [Option(False), step]):
            return [WrittenLine((above, *(trees.replaced(above, old, new) for new in news)))]
    return []


def _without_comparison(row: Row, choices: Choices) -> Row:
    """A row without a remark on its result, such as the end of "… = 2Σx² > 0"."""
    if len(row.sides) < 2 or row.relations[-1] in ("=", "≈"):
        return row
    if len(row.sides) == 2 and NAMES_THE_ANSWER.match(row.sides[1].text):
        return row  # "… ≤ Var(b1)" gives only a bound
    shorter = Row(row.sides[:-1], row.relations[:-1], row.lead)
    options = [Option(row), Option(shorter, "The comparison after your result is not checked.")]
    is_plain = len(row.sides) > 2 and row.relations[-1] == "≠"
    return shorter if is_plain else choices.pick("comparison", options)


def _read(part: Row | Statement, choices: Choices) -> list[WrittenLine]:
    if isinstance(part, Row):
        part = _without_comparison(part, choices)
    signs = part.relations if isinstance(part, Row) else [chain.relation for chain in part.chains]
    if set(signs) - {"", "=", "≈"}:
        message = "only = signs belong in this answer, and no inequality."
        if isinstance(part, Row):
            raise part.sides[-1].error(message, 0)
        raise Unreadable(message.capitalize())
    if isinstance(part, Statement):
        return [WrittenLine(chain.sides, joined=k > 0) for k, chain in enumerate(part.chains)]
    first, *others = part.sides
    rest = tuple(read_side(side, choices) for side in others)
    try:
        sides = (read_side(first, choices), *rest)
    except Unreadable:
        label = Option(True, "The first word is taken as a name for the answer.")
        is_label = rest and not part.continues and OWN_LABEL.fullmatch(first.text)
        if not (is_label and choices.pick("own label", [Option(False), label])):
            raise
        sides = rest
    if len(sides) == 1 and sides[0].is_Equality:  # typed as Eq(…, …)
        sides = sides[0].args
    return [WrittenLine(sides, part.continues, part.lead == "and")]
