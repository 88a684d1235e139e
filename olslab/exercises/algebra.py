"""What the questions that the prover judges have in common."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sympy import Derivative, Expr, Gt, Ne

from olslab.exercises.forms import Form, same_writing
from olslab.exercises.judgement import Judgement, left_to_do, numbered
from olslab.exercises.question import Question, Slip
from olslab.exercises.reading import (
    FACT_PASSED,
    RETRACTION,
    SIGN_LOST,
    WORDS_PASSED,
    Excerpt,
    Script,
    WrittenLine,
    as_equations,
    as_expressions,
    before_remarks,
    check_label,
    check_sign,
    check_word,
    doubt_about_reasons,
    in_names_of,
)
from olslab.symbolic import Derivation, Statement, Unreadable, facts, formula
from olslab.symbolic import notation as N
from olslab.symbolic.moves import Guide
from olslab.symbolic.prover import Setting, ShapeMismatch, Verdict, amount, small_print
from olslab.symbolic.syntax import Choices, Doubt, Reading, count_words, readings, statement

OPERATIONS = {
    Derivative: "Carry out the differentiation.",
    N.TrialSSE: "Write SSE(b0, b1) out.",
    **dict.fromkeys(N.MOMENTS, "Work out each E, Var and Cov."),
}
# Textbook formulas divide by these without a word.
USUAL_DIVISORS = (N.Syy, N.n - 2)
NOT_WRONG = "That does not make it wrong. Try a plainer way of writing it."
RIGHT_EARLIER = "You have the right result, but what follows it does not say the same."
MAX_IDLE_WORDS = 4  # as in "so the answer is"
# Of two readings of one answer, the student gets the benefit of the one further down this list.
MERIT = ["wrong", "undecided", "wrong-form", "correct"]


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Algebra(Question):
    """A question that the prover judges. Lines are SymPy or typed text.

    Attributes
    ----------
    start
        What the student starts from. Copying it back is not an answer.
    given, assuming
        As in `prove`.
    form
        How the answer is to be written.
    working
        The steps from `start` to the answer as (line, reason) pairs, shown as a proved solution.
    """

    start: Any = None
    given: Sequence[Any] = ()
    assuming: Sequence[N.Assumption] = N.ALL_ASSUMPTIONS
    form: Form = field(default_factory=Form)
    working: Sequence[tuple[Any, str]] = ()

    @cached_property
    def setting(self) -> Setting:
        return Setting.of(self.given, self.assuming)

    @cached_property
    def opening(self) -> tuple[Statement, ...]:
        return () if self.start is None else (statement(self.start),)

    @cached_property
    def goal(self) -> Statement:
        goal = self._goal()
        verdict = self.setting.follows(self.opening[0] if self.opening else goal, goal)
        if not verdict:
            raise ValueError(f"{self.id}: the answer does not follow from the start.\n{verdict!r}")
        return goal

    def _goal(self) -> Statement:
        return statement(self.answer)

    @cached_property
    def posed(self) -> Statement:
        """All the algebra of the question itself."""
        return Statement.together([self.goal, *self.opening, *facts(self.given)])

    @cached_property
    def guide(self) -> Guide:
        """Finds the moves between the lines of a question that has a start."""
        return Guide(self.setting, self.opening[0], self.goal, facts(self.given))

    def check_key(self) -> None:
        _ = self.posed

    def found_working(self) -> list[tuple[Statement, str]]:
        """The working that the search finds; empty if it finds none."""
        return [(step.line, step.reason) for step in self.guide.route() or []]

    def _model(self, rich: bool) -> str:
        if self.worked_out is None:
            return formula(self.goal, rich=rich, display=True)
        return self.worked_out.render(rich)

    def _working(self) -> Sequence[tuple[Any, str]]:
        return self.working

    @cached_property
    def worked_out(self) -> Derivation | None:
        """The proved solution. A notebook asks for it twice, as Markdown and as text."""
        if not (working := self._working()):
            return None
        lines = [*self.opening, *(statement(line) for line, _ in working)]
        reasons = [""] * len(self.opening) + [reason for _, reason in working]
        return Derivation.proved(lines, reasons, self.given, self.assuming)

    _read = staticmethod(Script.of)

    @classmethod
    def echo(cls, answer: Any) -> str:
        script = cls.read(answer)
        reading = next(readings(script.lines, script.context))
        lines = [
            formula(Statement.of(*line.sides), rich=True, display=True) for line in reading.value
        ]
        shown = lines[0] if len(lines) == 1 else "\n\n" + numbered(lines, rich=True)
        return "\n\n".join([shown, *reading.notes])

    def usual_lines(self, answer: Any) -> list[Statement]:
        """The lines of an answer in its usual reading, with nothing judged or passed over."""
        script = self.read(answer)
        written = next(readings(script.lines, script.context)).value
        return as_equations(written) if self.goal.is_equation else as_expressions(written)

    def _arranged(self, lines: list[WrittenLine]) -> list[Statement]:
        """The written lines as the statements that this kind of question judges."""
        raise NotImplementedError

    def _weigh(self, lines: list[Statement]) -> Judgement:
        """The judgement on one reading of an answer."""
        raise NotImplementedError

    def _excerpts(self, answer: Script) -> list[Excerpt]:
        return list(before_remarks(answer))

    def _judge(self, answer: Script) -> Judgement:
        """Judge the whole of an answer and, if that is not right, each part that may be meant."""
        try:
            whole = self._best_reading(answer)
        except Unreadable:
            if part := self._right_part(self._excerpts(answer), sure=True):
                return part
            raise
        if whole.status == "correct":
            check_word(self, answer)
            return whole
        excerpts = self._excerpts(answer)
        if part := self._right_part(excerpts, sure=True):
            return part
        if self._right_part(excerpts, sure=False):
            final = f"{RIGHT_EARLIER} {whole.final or whole.message}"
            message = f"{RIGHT_EARLIER} {whole.message} If that is only a remark, put # before it."
            whole = replace(whole, message=message, final=final)
            return replace(whole, status="wrong-form", slip=None, doubtful=True)
        return whole

    def _right_part(self, excerpts: list[Excerpt], *, sure: bool) -> Judgement | None:
        """The judgement on the first right excerpt among the sure ones, or among the others."""
        for excerpt in excerpts:
            if excerpt.is_sure != sure:
                continue
            with suppress(Unreadable):
                judgement = self._best_reading(excerpt.script)
                if judgement.status == "correct":
                    return replace(judgement, notes=(*judgement.notes, excerpt.note))
        return None

    def _best_reading(self, answer: Script) -> Judgement:
        """Judge each ordinary reading until one is right, and give the best of them."""

        def read(choices: Choices) -> list[Statement]:
            written = answer.lines(choices, self)
            lines = in_names_of(self.posed, self._arranged(written), choices)
            check_label(self, written[0], lines[-1], choices)
            check_sign(self, written, choices)
            return lines

        context = answer.context + (" vec" if self.posed.has(N.X) else "")
        ways = readings(read, context)
        usual = next(ways)
        best = Judgement("wrong") if usual.instead_of else self._weighed(usual, answer)
        if best.status == "correct":
            return best
        failure = usual.instead_of
        for reading in [usual, *ways] if failure else ways:
            other = self._weighed(reading, answer)
            if _merit(other) <= _merit(best):
                continue
            if reading.doubt <= (Doubt.ASK if failure else Doubt.PLAIN):
                best = other
            elif not failure and other.status in ("correct", "wrong-form"):
                return _which_is_meant(usual, reading)
            if best.status == "correct":
                return best
        is_sure = not best.doubtful or FACT_PASSED in best.notes
        if failure and not (is_sure and (best.status == "wrong-form" or best.slip)):
            raise failure
        # The words beside a wrong answer may say that it means something else.
        is_wordy = best.status == "wrong" and count_words(answer.context) > MAX_IDLE_WORDS
        # What was passed over may be the work that seems to be missing.
        has_more = best.status == "wrong-form" and {FACT_PASSED, WORDS_PASSED} & set(best.notes)
        is_corrected = bool(RETRACTION.search(answer.context))
        return replace(best, doubtful=True) if is_wordy or has_more or is_corrected else best

    def _weighed(self, reading: Reading[list[Statement]], answer: Script) -> Judgement:
        judgement = self._weigh(reading.value)
        understood = judgement.understood or tuple(reading.value)
        judgement = replace(judgement, understood=understood, notes=reading.notes)
        if judgement.status != "correct":
            return judgement
        if doubt := doubt_about_reasons(self, answer, reading.picks):
            return replace(judgement, message=f"{judgement.message} {doubt}", doubtful=True)
        return replace(judgement, doubtful=judgement.doubtful or SIGN_LOST in reading.notes)

    def compare(self, old: Statement, new: Statement, setting: Setting | None = None) -> Verdict:
        try:
            verdict = (setting or self.setting).follows(old, new)
            if verdict.divides_by_zero:
                usual = self.setting.also(nonzero=USUAL_DIVISORS).for_proofs()
                if usual.follows(old, new):
                    return Verdict("proved", conditions=(Ne(N.Syy, 0), Gt(N.n, 2)))
            return verdict
        except ShapeMismatch as mismatch:
            return Verdict("refuted", reason=f"The shapes do not fit. {mismatch}")

    def matches(self, old: Statement, new: Statement, *also_zero: Expr) -> bool:
        """Whether two lines are proved the same; quicker than `compare`, as it seeks no witness."""
        setting = replace(self.setting.also(also_zero).for_proofs(), proof_steps=12_000)
        return bool(self.compare(old, new, setting))

    def unfinished(self, line: Statement) -> str:
        """What keeps a true line from being an answer; empty if nothing does."""
        for start in self.opening:
            if same_writing(start, line) and not same_writing(start, self.goal):
                return f"This is the question itself. {self.form.complaint(line)}".strip()
        return self.undone(line) or self.form.complaint(line)

    def is_on_the_way(self, line: Statement) -> bool:
        """Whether a true line is neither the question itself nor yet its answer."""
        is_new = not any(same_writing(start, line) for start in self.opening)
        return is_new and bool(self.unfinished(line))

    def undone(self, line: Statement) -> str:
        """The advice for an operation that a line only names, and the model answer carries out."""
        for operation, advice in OPERATIONS.items():
            if line.has(operation) and not self.goal.has(operation):
                return advice
        return ""

    @cached_property
    def _slip_lines(self) -> list[Statement]:
        return [statement(slip.answer) for slip in self.slips]

    def slip_in(self, new: Statement) -> Slip | None:
        """The known slip that a line makes, if any."""
        for slip, line in zip(self.slips, self._slip_lines, strict=True):
            if line.is_equation == new.is_equation and self.matches(line, new):
                return slip
        return None

    def rejection(self, old: Statement, new: Statement, verdict: Verdict, other: str) -> Judgement:
        """Explain a line that was not proved: by a known slip, or else by a counterexample."""
        if slip := self.slip_in(new):
            return Judgement("wrong", slip.message, slip=slip.name, witness=verdict.witness)
        if verdict.status == "undecided":
            return Judgement("undecided", f"No verdict, because {verdict.reason}. {NOT_WRONG}")
        witness = verdict.witness
        if witness is None:
            return Judgement("wrong", verdict.reason)
        left, right = amount(witness.left), amount(witness.right)
        if verdict.weaker:
            message = (
                f"It is true but says too little: with {witness}, yours holds and {other} does not."
            )
        elif new.is_equation:
            message = (
                f"With {witness}, {other} holds, but your left side is {left} "
                f"and your right side is {right}."
            )
        else:
            message = f"With {witness}, yours is {right} but {other} is {left}."
        if not new.is_equation and "x" in witness.values and self.matches(old, new, N.xbar):
            message = f"It is right when x̄ = 0, but not for all data. {message}"
        return Judgement("wrong", message, witness=witness)

    def assess(self, line: Statement, other: str) -> Judgement:
        """The judgement on one line as the whole answer. `other` is what to call the key."""
        verdict = self.compare(self.goal, line)
        if not verdict:
            return self.rejection(self.goal, line, verdict, other)
        if complaint := self.unfinished(line):
            return left_to_do("The algebra is true, but not finished.", complaint)
        ending = small_print(verdict.conditions, None, rich=False)
        return Judgement("correct", f"Proved for any n{ending}")


def _merit(judgement: Judgement) -> tuple[int, bool, float]:
    return MERIT.index(judgement.status), judgement.slip is not None, judgement.share


def _which_is_meant(usual: Reading[list[Statement]], other: Reading[list[Statement]]) -> Judgement:
    pairs = zip(usual.value, other.value, strict=False)
    both = next((pair for pair in pairs if pair[0] != pair[1]), (usual.value[-1], other.value[-1]))
    first, second = (formula(line, rich=False) for line in both)
    message = f"It can be read as `{first}` or as `{second}`. Write the one that you mean."
    return Judgement("unreadable", message, both, notes=usual.notes)
