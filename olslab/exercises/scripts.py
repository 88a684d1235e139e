"""What a student has written as an answer in algebra, before a question settles its meaning."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from sympy import Derivative, Expr, Indexed, S, Sum, Symbol

from olslab.exercises.forms import names_in
from olslab.exercises.question import is_blank
from olslab.symbolic import Statement, Unreadable, proofread, trees
from olslab.symbolic import notation as N
from olslab.symbolic.syntax import (
    Choices,
    Option,
    Row,
    context_of,
    opened,
    read_side,
    refuse_a_hedge,
    rows,
    statement,
)

if TYPE_CHECKING:
    from olslab.exercises.algebra import Algebra

MAX_LINES = 25
EITHER = [Option(False), Option(True)]
INDEX = r"(?:_?i|_\{i\}|ᵢ)?"
# A name of the student's own for the answer, as in "bias = …" and "beta1hat_new = …".
OWN_LABEL = re.compile(
    r"(?!.*(?:sum|[Σ∑]))[^-+]*(?:[A-Za-z]{4}|\^\{?(?:\*|\\prime)|['′*]|/\s*[d∂])[^-+]*|[A-Za-z]+"
)


@dataclass(frozen=True)
class Line:
    """The sides of one written line. One that `continues` began with an = sign."""

    sides: tuple[Expr, ...]
    continues: bool = False
    joined: bool = False  # by "and" or a comma, to the equation before it

    def written_out(self, definitions: list[Statement]) -> "Line":
        return replace(self, sides=opened(Statement.of(*self.sides), definitions).sides)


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
        return cls(tuple(parts), context_of(values))

    def above(self, error: Unreadable) -> "Script":
        """The lines above one that cannot be read."""
        return Script(self.parts[: error.line - 1], self.context, error)

    def lines(self, choices: Choices, question: "Algebra | None" = None) -> list[Line]:
        """The lines that are steps. With a question, one reading leaves out true side facts."""
        found: list[Line] = []
        definitions: list[Statement] = []
        for place, part in enumerate(self.parts):
            try:
                if isinstance(part, Row) and self._is_a_definition(part, choices):
                    name, meaning = (read_side(side, choices) for side in part.sides)
                    definitions.append(Statement.of(name, meaning))
                    if trees.is_matrix(meaning):
                        choices.matrices[str(name)] = meaning
                elif not self._is_an_aside(place, choices, question):
                    found += _read(part, choices)
            except Unreadable as error:
                if not self._is_a_remark(place, choices):
                    raise error.on_line(place + 1, len(self.parts)) from None
        if not found:
            raise self.cut_by or Unreadable("These lines only give reasons. Add the answer itself.")
        return [line.written_out(definitions) for line in found]

    def _is_a_definition(self, row: Row, choices: Choices) -> bool:
        """Whether a row gives a letter a value that other rows use, as "Let uᵢ = xᵢ − x̄" does."""
        if len(row.sides) != 2 or row.continues:
            return False
        name = re.fullmatch(rf"([A-Za-z]){INDEX}", row.sides[0].text)
        is_a_value = not re.search(r"[^\W\d]", row.sides[1].text)  # c = 0 would hide a slip
        if not name or name[1] in "nxyNXY" or is_a_value:
            return False
        use = rf"(?<![A-Za-ce-z\\_]){name[1]}(?![a-hj-z]|{INDEX}\s*=)"
        options = [Option(False), Option(True, "A name that you define is written out.")]
        is_new = row.lead in ("given", "and") or name[1].isupper()  # c may be the unknown
        usual_first = options[::-1] if is_new else options
        return bool(re.search(use, self.context)) and choices.pick("definitions", usual_first)

    def _is_a_remark(self, place: int, choices: Choices) -> bool:
        """Whether a row that is no algebra is a sentence, in an answer that has some algebra."""
        in_words = [isinstance(part, Row) and part.is_sentence for part in self.parts]
        row = self.parts[place]
        if not isinstance(row, Row) or not in_words[place] or all(in_words):
            return False
        if row.leads_on:
            return False
        if all(in_words[place:]) and (row.may_amend or " " not in row.sides[0].text):
            return False  # it may be the answer itself, or a change to it
        passed_over = Option(True, "A line of words is passed over.")
        return choices.pick(("remark", place), [passed_over, Option(False)])

    def _is_an_aside(self, place: int, choices: Choices, question: "Algebra | None") -> bool:
        """Whether a row only gives a reason, as "where x̄ = Σx/n" does, and is no step."""
        row = self.parts[place]
        if not isinstance(row, Row) or row.continues or len(self.parts) == 1:
            return False
        if len(row.sides) == 1:
            is_last = place == len(self.parts) - 1
            return row.opens_a_sentence and not is_last and choices.pick(("aside", place), EITHER)
        is_one_equation = len(row.sides) == 2 and "," not in row.sides[1].text
        if row.lead in ("given", "since", "if") and is_one_equation:
            return choices.pick(("aside", place), [Option(True), Option(False)])
        if question is None or place == len(self.parts) - 1:
            return False
        # All such rows are tried together first, since there may be too many to try each.
        is_tried = choices.pick("asides", EITHER) or choices.pick(("aside", place), EITHER)
        return is_tried and _is_a_side_fact(row, question, choices)

    def only_side_facts(self, question: "Algebra") -> bool:
        """Whether there is no step here to judge."""
        equations = [part for part in self.parts if isinstance(part, Row) and part.sides[1:]]
        if len(equations) < len(self.parts):
            return False
        return all(_is_a_side_fact(row, question, Choices(self.context)) for row in equations)


def _is_a_side_fact(row: Row, question: "Algebra", choices: Choices) -> bool:
    """Whether an equation is true by itself, and is about something else than the answer."""
    texts = [side.text for side in row.sides]
    if len(texts) > 2 and OWN_LABEL.fullmatch(texts[0]):
        del texts[0]
    with suppress(ValueError):  # it cannot be read, or its matrices do not fit
        if not _is_true_by_itself(" = ".join(texts), question):
            return False
        if question.goal.is_equation:
            return True
        value = Statement.of(read_side(row.sides[-1], replace(choices, picked=[])))
        return not question.matches(question.goal, value)
    return False


@lru_cache(maxsize=256)  # each reading of an answer asks again
def _is_true_by_itself(equation: str, question: "Algebra") -> bool:
    return set(proofread(equation, question.given).statuses) == {"proved"}


def _read(part: Row | Statement, choices: Choices) -> list[Line]:
    if isinstance(part, Row) and len(part.sides) > 2 and part.relations[-1] == "≠":
        part = Row(part.sides[:-1], part.relations[:-1], part.lead)  # a remark on the result
    signs = part.relations if isinstance(part, Row) else [chain.relation for chain in part.chains]
    if set(signs) - {"", "=", "≈"}:
        message = "only = signs belong in this answer, and no inequality."
        if isinstance(part, Row):
            raise part.sides[-1].error(message, 0)
        raise Unreadable(message.capitalize())
    if isinstance(part, Statement):
        return [Line(chain.sides, joined=k > 0) for k, chain in enumerate(part.chains)]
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
    return [Line(sides, part.continues, part.lead == "and")]


def is_label(side: Expr) -> bool:
    """Whether a left side only names the answer, as in "dS/db0 = …" and "Var(b1) = …"."""
    names = names_in([side]) - {N.n}
    is_own = bool(names) and not names & N.LATEX.keys()
    is_rival = any("tilde" in str(name) for name in names)  # as in E(β̃₁) − β₁
    return (
        is_own
        or is_rival
        or (isinstance(side, (Symbol, Indexed, Derivative, *N.MOMENTS)) and side != N.n)
    )


def as_equations(lines: list[Line], start: Statement | None = None) -> list[Statement]:
    """Each line as an equation of two sides. In "a = b = c" and "= c", a equals c.

    "dL/db1 = 0" is the question's `start`, whatever the student calls its loss.
    """
    found: list[Statement] = []
    for line in lines:
        sides = line.sides
        if line.continues and found:
            sides = (found[-1].left, *sides)
            if found[-1].is_expression:
                found.pop()
        if len(sides) > 2 and isinstance(sides[0], Derivative):  # dS/db0 = … = 0
            sides = sides[1:]
        elif start and len(sides) == 2 and sides[0].is_Derivative and not sides[0].has(Sum):
            # A derivative that is worked out is to be set to 0 next.
            sides = start.sides if sides[1] == 0 else (sides[1], S.Zero)
        subject, *values = sides
        if len(values) > 1 and values[-1] == 0:
            equations = [Statement.of(side, values[-1]) for side in sides[:-1]]
        else:
            equations = [Statement.of(subject, value) for value in values]
        equations = equations or [Statement.of(subject)]
        if line.joined and found and found[-1].is_equation:
            equations[0] = Statement.together([found.pop(), equations[0]])
        found += equations
    return found


def as_expressions(lines: list[Line]) -> list[Statement]:
    """Each side as a line of its own, without the labels before them."""
    found: list[Expr] = []
    openings: list[Expr] = []
    for line in lines:
        first, *rest = line.sides
        is_opening = bool(rest) and not line.continues
        is_repeated = first in openings or found[-1:] == [first]
        is_named = is_repeated or (is_label(first) and not found)
        found += rest if is_opening and is_named else line.sides
        if rest and rest[-1].is_Symbol and rest[-1] not in N.LATEX and found[1:]:
            found.pop()  # a name after the result, as in "… = F"
        if is_opening:
            openings.append(first)
    return [Statement.of(side) for side in found]
