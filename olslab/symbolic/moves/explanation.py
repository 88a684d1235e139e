"""`explain`: the steps that a book skips."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from olslab.symbolic import notation as N
from olslab.symbolic.claims import decided, facts_in, read_step, setting_of
from olslab.symbolic.derivations import Derivation
from olslab.symbolic.fixed_letters import check_letters
from olslab.symbolic.moves.guide import Guide
from olslab.symbolic.printing import Displayable, paragraphs
from olslab.symbolic.prover import Setting, Verdict
from olslab.symbolic.statements import Statement
from olslab.symbolic.syntax import Choices, as_free_lines, context_of, readings

NO_ROUTE = "No route was found in the course's moves. Try a line in between as the end."


@dataclass(frozen=True, repr=False)
class Explanation(Displayable):
    """The outcome of `explain`.

    `steps` holds each line after the start as typed text, with its reason. `verdict` is the
    prover's on the whole leap, with the counterexample if it is false.
    """

    status: Literal["explained", "refuted", "undecided"]
    verdict: Verdict
    steps: list[tuple[str, str]] = field(default_factory=list)
    derivation: Derivation | None = None

    def render(self, rich: bool) -> str:
        if self.derivation:
            return paragraphs([self.derivation.render(rich), " ".join(self.verdict.notes)], rich)
        return paragraphs([self.verdict.render(rich), NO_ROUTE if self.verdict else ""], rich)


def explain(
    start: Any,
    end: Any,
    given: Iterable[Any] = (),
    *,
    assuming: Collection[N.Assumption] = N.ALL_ASSUMPTIONS,
) -> Explanation:
    """Fill in the steps between two expressions, or two equations, each named and proved.

    The lines are SymPy or typed text. `given` and `assuming` are as in `prove`.

    Examples
    --------
    >>> explain("sum(2 c)", "2 n c").steps
    [('2 n c', 'a constant is added n times')]
    """
    facts, tried, proved = facts_in(given), [], []

    def read(choices: Choices) -> list[Statement]:
        return as_free_lines(read_step(start, end, facts, choices), choices)

    def attempt(lines: Sequence[Statement], only_proof: bool) -> Verdict:
        tried.append(lines)
        first, last, *known = lines
        setting = setting_of(known, assuming, only_proof)
        verdict = setting.follows(first, last)
        proved.append(bool(verdict))
        if verdict and first.is_expression:
            check_letters(setting, Statement.of(first.left, last.left))
        return verdict

    verdict = decided(readings(read, context_of(start, end, facts)), attempt)
    if verdict.status == "refuted":
        return Explanation("refuted", verdict)
    if not verdict and any(proved):  # the doubt is about its meaning, which no route can settle
        return Explanation("undecided", verdict)
    first, last, *known = tried[-1] if verdict else tried[0]
    route = Guide(Setting.of(known, assuming), first, last, known).route()
    if route is None:
        return Explanation("undecided", verdict)
    steps = [(step.typed, step.reason) for step in route]
    steps[-1] = (end if isinstance(end, str) else route[-1].typed, route[-1].reason)
    lines, reasons = [step.line for step in route], [step.reason for step in route]
    derivation = Derivation.proved([first, *lines], ["", *reasons], known, assuming)
    return Explanation("explained", verdict, steps, derivation)
