"""The question that asks for a derivation of several lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from olslab.exercises.algebra import Algebra
from olslab.exercises.forms import Form
from olslab.exercises.judgement import Judgement
from olslab.exercises.reading import Script, WrittenLine, as_equations, as_expressions
from olslab.exercises.tutor import Tutor, judge_gaps
from olslab.symbolic import Statement, Unreadable, formula, paragraphs
from olslab.symbolic.syntax import Choices, statement


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Steps(Algebra):
    """Answered by lines that lead from `start` to a last line in the form asked for.

    Attributes
    ----------
    answer
        The model's lines after `start`. Left out, it is the lines of `working`.
    checkpoints
        Stages on the way, in order, each with its name and its form. A derivation that shows
        them has shown enough, and so has any other whose steps are short.
    missing
        The lines of `working`, counted from 1, that the student supplies. The rest are shown.
    slips
        Each holds one wrong line.

    Examples
    --------
    >>> question = Steps("zero", "Show that it is 0.", start="Σ(x - xbar)", answer=["0"],
    ...                  form=Form(using=()))
    >>> question.judge("Σx - n xbar = n xbar - n xbar = 0").status, question.judge("0").status
    ('correct', 'wrong-form')
    """

    answer: Any = None
    checkpoints: Sequence[tuple[str, Form]] = ()
    missing: Sequence[int] = ()

    def __post_init__(self) -> None:
        if self.start is None:
            raise ValueError(f"{self.id}: a derivation needs a start.")
        if not set(self.missing) <= set(range(1, len(self.working) + 1)):
            raise ValueError(f"{self.id}: `missing` must count lines of `working`, from 1.")
        if self.answer is None:
            object.__setattr__(self, "answer", [line for line, _ in self.working])

    def render(self, rich: bool) -> str:
        if not self.missing:
            return self.prompt
        rows = []
        gap = " &emsp; " if rich else "   "  # or the reason would look like a factor
        link = "⇔" if self.opening[0].is_equation else "="
        for place, (line, reason) in enumerate(self.tutor.model, start=1):
            text = "…………" if place in self.missing else formula(line, rich=rich, display=True)
            rows.append(f"{link} {text}{gap}({reason})")
        start = formula(self.opening[0], rich=rich, display=True)
        return f"{self.prompt}\n\n{paragraphs([start, *rows], rich)}"

    @cached_property
    def _key(self) -> list[Statement]:
        script = Script.of(self.answer)
        return self._arranged(script.lines(Choices(script.context)))

    def _goal(self) -> Statement:
        return self._key[-1]

    def _arranged(self, lines: list[WrittenLine]) -> list[Statement]:
        (start,) = self.opening
        arranged = as_equations if start.is_equation else as_expressions
        return arranged(lines, start)

    def _judge(self, answer: Script) -> Judgement:
        """Where a line cannot be read, those above it are judged all the same."""
        try:
            return super()._judge(answer)
        except Unreadable as error:
            if not 1 < error.line <= len(answer.parts) or answer.above(error).only_side_facts(self):
                raise
            above = replace(self._judge(answer.above(error)), final="")
            if above.status in ("wrong", "undecided", "unreadable"):
                message = f"{above.message} Further down, something cannot be read. {error.message}"
                return replace(above, message=message, quote=error.excerpt, doubtful=True)
            message = f"{error.message} The lines above it are true."
            return replace(above, status="unreadable", message=message, quote=error.excerpt)

    def _weigh(self, lines: list[Statement]) -> Judgement:
        for number, line in enumerate(lines, start=1):
            if self.opening[0].is_equation and not line.is_equation:
                message = f"Line {number} should be an equation, with an = sign."
                is_first = number == 1 and not self.missing
                above = Judgement("blank") if is_first else self._weigh(lines[: number - 1])
                refusal = Judgement("wrong-form", message, doubtful=True)
                return replace(refusal, share=above.share, reached=above.reached)
        if self.missing:
            return judge_gaps(self.tutor, self.missing, lines)
        return self.tutor.judge(lines)

    @cached_property
    def tutor(self) -> Tutor:
        model = [(statement(line), reason) for line, reason in self.working]
        key = [(line, "") for line in self._key] if len(self._key) > 1 else []  # not a bare answer
        return Tutor(self, self.checkpoints, model or key)

    def _working(self) -> Sequence[tuple[Any, str]]:
        return self.working or self.found_working()
