"""Questions whose answer is one expression or one equation, with or without its working."""

from itertools import pairwise

from sympy import Derivative, ImmutableMatrix, Sum

from olslab.exercises.algebra import Algebra
from olslab.exercises.forms import names_in
from olslab.exercises.judgement import Judgement
from olslab.exercises.reading import (
    Excerpt,
    Script,
    WrittenLine,
    as_equations,
    as_expressions,
    before_another_quantity,
    before_last_values,
    last_statement,
)
from olslab.symbolic import Statement, Unreadable, trees
from olslab.symbolic.prover import MAX_SIZE
from olslab.symbolic.syntax import expression


def _doubted(earlier: Judgement) -> Judgement:
    """A right result after a line that is not: a marker may still give credit for it."""
    message = f"Your last line is right, but one before it is not. {earlier.message}"
    return Judgement("wrong-form", message, doubtful=True)


class Expression(Algebra):
    """Answered by any expression that equals the model answer and is in the form asked for.

    Examples
    --------
    >>> from olslab.exercises import Form
    >>> question = Expression("sum-b0", "Simplify Σb₀.", start="sum(b0)", answer="n b0",
    ...                       form=Form(sums="none"))
    >>> question.judge("b_0 * n").status, question.judge("Σ b0").status
    ('correct', 'wrong-form')
    """

    def _goal(self) -> Statement:
        if isinstance(self.answer, list | tuple):
            return Statement.of(ImmutableMatrix([expression(entry) for entry in self.answer]))
        return super()._goal()

    def _excerpts(self, answer: Script) -> list[Excerpt]:
        return [
            *super()._excerpts(answer),
            *before_last_values(answer),
            *before_another_quantity(answer),
            *last_statement(answer, self.prompt),
        ]

    def _arranged(self, lines: list[WrittenLine]) -> list[Statement]:
        sides = as_expressions(lines)
        are_numbers = not any(trees.is_matrix(side.left) for side in sides)
        if trees.is_matrix(self.goal.left):
            if are_numbers and 1 < len(lines) == len(sides) <= MAX_SIZE:  # one entry to a line
                return [Statement.of(ImmutableMatrix([side.left for side in sides]))]
            if are_numbers and len(sides[-1].left.atoms(Sum)) > 1 and sides[-1].left.is_Mul:
                raise Unreadable("This reads as one number. Write a column as [first, second].")
        elif isinstance(sides[-1].left, ImmutableMatrix) and sides[-1].left.shape != (1, 1):
            raise Unreadable("Give one expression, not a list.")
        are_apart = len(lines) == len(sides) > 1 and not any(line.continues for line in lines)
        neighbours = pairwise([self.goal, *sides, self.goal])
        if are_apart and not any(self.matches(*pair) for pair in neighbours):
            message = "No line equals the next. If they are one expression, put it on one line."
            raise Unreadable(message)
        # A derivative is neither equal to 0 nor the value of its own variable.
        last = lines[-1].sides
        variables = [v for slope in self._derivatives for v in slope.variables]
        if len(last) > 1 and (last[0] in variables or (last[-1] == 0 and self.goal.left != 0)):
            return [Statement.of(last[0] if last[0] in variables else last[-2], last[-1])]
        return sides

    def _weigh(self, lines: list[Statement]) -> Judgement:
        *working, last = lines
        if last.is_equation:
            message = "Give the expression alone, and not an equation such as “… = 0”."
            return Judgement("wrong-form", message, doubtful=True)
        judgement = self.assess(last, "the right value")
        if judgement.status == "wrong" and self._is_the_function(last):
            message = "This is the function from the question. Now differentiate it."
            final = "This is the function from the question. It has not been differentiated."
            return Judgement("wrong-form", message, final=final)
        if judgement.status not in ("correct", "wrong-form"):
            return judgement
        earlier = [self.assess(line, "the right value") for line in working]
        for other in earlier:
            if other.status not in ("correct", "wrong-form"):
                return _doubted(other) if judgement.status == "correct" else judgement
        return next((each for each in (judgement, *earlier) if each.status == "correct"), judgement)

    @property
    def _derivatives(self) -> list[Derivative]:
        return [start.left for start in self.opening if isinstance(start.left, Derivative)]

    def _is_the_function(self, line: Statement) -> bool:
        return any(self.matches(Statement.of(slope.expr), line) for slope in self._derivatives)


class Equation(Algebra):
    """Answered by any equation, or list of equations, that says just what the model answer says.

    Examples
    --------
    >>> from olslab.exercises import Form
    >>> question = Equation("flat", "Solve it.", answer="b0 = ybar", form=Form(solved_for="b0"))
    >>> question.judge("n b0 = Σy, so b0 = Σy/n").status
    'correct'
    """

    def _excerpts(self, answer: Script) -> list[Excerpt]:
        return [*super()._excerpts(answer), *before_last_values(answer)]

    def _arranged(self, lines: list[WrittenLine]) -> list[Statement]:
        *working, last = as_equations(lines, *self.opening)
        equations = [*map(self._as_side_of_start, working), last]
        subject = self.goal.left
        is_solved = self.form.solved_for is not None and len(self.goal.chains) == 1
        if is_solved and subject.free_symbols <= names_in(self.posed.sides):
            # The value alone, or under a name of the student's own, is enough.
            return [Statement.of(subject, e.left) if e.is_expression else e for e in equations]
        return equations

    def _as_side_of_start(self, line: Statement) -> Statement:
        """A line may only work out the left side of the start, as when it is a derivative."""
        for start in self.opening:
            is_bare = start.is_equation and line.is_expression
            if is_bare and self.matches(Statement.of(start.left), line):
                return Statement.of(line.left, start.right)
        return line

    def _weigh(self, lines: list[Statement]) -> Judgement:
        if not all(line.is_equation for line in lines):
            message = "Give an equation, with two sides and an = sign."
            return Judgement("wrong-form", message, doubtful=True)
        whole = self.assess(Statement.together(lines), "the right equation")
        if len(lines) == 1:
            return whole
        # The last line or two are the result, and those above are the way there.
        for count in range(1, min(len(lines), MAX_SIZE + 1)):
            result = self.assess(Statement.together(lines[-count:]), "the right equation")
            if result.status == "correct":
                return result if whole.status in ("correct", "wrong-form") else _doubted(whole)
        return whole
