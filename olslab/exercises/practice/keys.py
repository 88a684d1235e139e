"""Derive a whole question from its parts: the key, the slips and the worked solution."""

import linecache
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from olslab.exercises.algebra import Algebra
from olslab.exercises.forms import Form
from olslab.exercises.kinds import Expression, FindError, Function, Steps, samples
from olslab.exercises.practice import tasks
from olslab.exercises.practice.losses import Loss
from olslab.exercises.practice.parts import remembered
from olslab.exercises.practice.rivals import Rival
from olslab.exercises.practice.sums import SumOfProducts
from olslab.exercises.question import Slip
from olslab.symbolic import latex, typed
from olslab.symbolic.syntax import statement

MEANS = Form(using="xbar ybar Sxx Sxy Syy", sums="none")
MODEL = Form(using="beta0 beta1 sigma x_i w_i xbar Sxx sx")
ONE_SLIP = 0.5  # the share of a result that is right but for one known slip
PYTHON = {
    "Sx([xy])": r"sum((x - x.mean()) * (\1 - \1.mean()))",
    "_i": "",
    r"\^": "**",
    "sum": "np.sum",
    "([xy])bar": r"\1.mean()",
    r"\bn\b": "len(x)",
}


class Later(Sequence[Any]):
    """A list that is not made until it is read."""

    def __init__(self, make: Callable[[], list[Any]]) -> None:
        self.items = cache(make)

    def __getitem__(self, place: Any) -> Any:
        return self.items()[place]

    def __len__(self) -> int:
        return len(self.items())


def rewrite(name: str, product: SumOfProducts) -> Algebra:
    """Write the sum, in steps, with n, the means and the centred sums."""
    needs_centred_sums = "S" in tasks.REWRITE.lines(product)[-1]
    task = tasks.REWRITE if needs_centred_sums else tasks.REWRITE_WITH_MEANS
    return _derived(Steps, name, task, product, form=MEANS)


@remembered
def derivative(name: str, loss: Loss) -> Algebra:
    """Differentiate the loss."""
    return _derived(Expression, name, tasks.DERIVATIVE, loss)


@remembered
def normal_equation(name: str, loss: Loss) -> Algebra:
    """Set the loss's derivative to 0, and solve in steps."""
    earlier = [
        slip._replace(answer=f"{slip.answer} = 0") for slip in _slips(tasks.DERIVATIVE, loss, 0)
    ]
    form, given = Form(solved_for=loss.unknown), _divisor(tasks.SOLVE.lines(loss))
    stage = ("the unknown outside the sums", Form(outside=loss.unknown, needs=loss.unknown))
    fields = {"form": form, "given": given, "checkpoints": [stage]}
    return _derived(Steps, name, tasks.SOLVE, loss, earlier, **fields)


@remembered
def bias(name: str, rival: Rival) -> Algebra:
    """Find the rival's expected value, minus the true slope."""
    return _derived(Expression, name, tasks.BIAS, rival, form=MODEL)


@remembered
def variance(name: str, rival: Rival) -> Algebra:
    """Find the rival's variance."""
    return _derived(Expression, name, tasks.VARIANCE, rival, form=MODEL)


def find_error(name: str, mistake: tasks.Mistake) -> FindError:
    """Give the number of the line at which the derivation leaves the true one."""
    parts, lines = mistake.parts, mistake.lines
    possible = {
        SumOfProducts: [tasks.REWRITE],
        Loss: [tasks.SOLVE],
        Rival: [tasks.BIAS, tasks.VARIANCE],
    }
    task = next(task for task in possible[type(parts)] if task.lines(parts)[0] == lines[0])
    why = next(text for slip, text in task.slips.items() if task.lines(parts, slip) == lines)
    right = task.lines(parts)
    place = next(k for k, line in enumerate(lines) if line != right[k])
    ask = "Give the number of the one line that does not follow from the line before."
    return FindError(
        name,
        f"{parts.words}\n\n{task.report} {ask}",
        lines=lines,
        given=_divisor(lines) if task is tasks.SOLVE else (),
        answer=place + 1,
        hints=["Name the rule that each step uses, or try each line on two points.", why],
        solution=f"{why} The line should be ${latex(right[place])}$.",
    )


@remembered
def estimator(name: str, loss: Loss, builds_on: str = "") -> Function:
    """Write the function of x and y, and of w if the loss has it, that minimises the loss."""
    if "b1" in loss.residual and loss.unknown == "b0":
        raise ValueError("This loss leaves the slope open, so the data alone do not settle b0.")
    heading = f"{name}(x, y, w)" if loss.weight == "w_i" else f"{name}(x, y)"

    def function(solved: str) -> Callable[..., Any]:
        result = re.sub(r"(?<=[\w)]) (?=[\w(])", " * ", typed(solved).split(" = ")[1])
        for ours, in_python in PYTHON.items():
            result = re.sub(ours, in_python, result)
        source = f"def {heading}:\n    return {result}\n"
        # The worked solution shows the function's source, which `inspect` looks for in this cache.
        linecache.cache[f"<{result}>"] = (len(source), None, source.splitlines(True), "")
        space: dict[str, Any] = {"np": np}
        exec(compile(source, f"<{result}>", "exec"), space)
        return space[name]

    def weighted(rng: np.random.Generator) -> list[Any]:
        return [(x, y, rng.uniform(0.5, 3, len(x))) for x, y in samples(rng)]

    solved = tasks.SOLVE.lines(loss)[-1]
    known = {slip.answer: slip for slip in _slips(tasks.SOLVE, loss, ONE_SLIP)}
    added = solved.replace(f"- {loss.constant} sum", f"+ {loss.constant} sum")
    known[added] = Slip("known part", added, "The line's known part has the wrong sign.", ONE_SLIP)
    known.pop(solved, None)  # some slips cannot be made with this loss
    return Function(
        name,
        f"{loss.words}\n\nWrite `{heading}`, which returns the best ${latex(loss.unknown)}$.",
        answer=function(solved),
        builds_on=builds_on,
        data=weighted if loss.weight == "w_i" else samples,
        slips=[slip._replace(answer=function(slip.answer)) for slip in known.values()],
    )


def _derived(
    kind: Any, name: str, task: tasks.Task, parts: Any, earlier: Sequence[Slip] = (), **fields: Any
) -> Algebra:
    def slips() -> list[Slip]:
        """Those that come neither to the key nor to the same as another slip."""
        kept: list[Slip] = []
        share = 0 if issubclass(kind, Steps) else ONE_SLIP  # a derivation earns by its steps
        for slip in [*earlier, *_slips(task, parts, share)]:
            others = [question.goal, *(statement(other.answer) for other in kept)]
            if not any(question.matches(other, statement(slip.answer)) for other in others):
                kept.append(slip)
        return kept

    start, *lines = task.lines(parts)
    if issubclass(kind, Steps):  # it finds its own worked solution
        fields.update(answer=[typed(line) for line in lines])
    else:
        fields.update(answer=typed(lines[-1]), working=Later(lambda: question.found_working()))
    prompt = f"{parts.words}\n\n{task.ask}"
    if isinstance(parts, Loss):
        prompt = prompt.replace("UNKNOWN", f"${latex(parts.unknown)}$")
    question = kind(name, prompt, start=start, hints=task.hints, slips=Later(slips), **fields)
    return question


def _slips(task: tasks.Task, parts: Any, share: float) -> list[Slip]:
    return [
        Slip(name, task.lines(parts, name)[-1], text, share) for name, text in task.slips.items()
    ]


def _divisor(lines: list[str]) -> list[str]:
    """What the last of some equations divides by is not 0."""
    return [f"{lines[-1].split(' / ')[-1]} ≠ 0"]
