"""Questions whose answer is a Python function."""

import copy
import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from olslab.exercises.judgement import Judgement
from olslab.exercises.kinds.calls import Outcome, call_each
from olslab.exercises.question import Question
from olslab.symbolic import Unreadable, code_block

Case = tuple[Any, ...]
NUDGE = 1e-11  # a relative change in the data that stands for the rounding of a sound method
MOST_ROUNDING = 1e-3  # the largest relative error that is ever put down to rounding
IGNORES_ITS_ARGUMENTS = (
    "Your function gives the same result on every data set. It has to work from its arguments, "
    "and not from variables of the notebook."
)


def samples(rng: np.random.Generator, least: int = 2) -> list[Case]:
    """Fresh (x, y) arrays of at least `least` points, the plainest first, then awkward ones.

    All hold floats: in an array of integers, right code such as `x -= x.mean()` would fail.
    """

    def noisy(x: Any, slope: float) -> Case:
        return x, np.round(rng.uniform(2, 9) + slope * x + rng.normal(size=len(x)), 2)

    steps = np.arange(least + 2)
    whole = np.cumsum(rng.integers(1, 4, size=len(steps))).astype(float)
    return [
        (whole, whole + rng.integers(1, 3) * steps**2 + 1),
        noisy(np.cumsum(rng.uniform(1, 3, least)).round(1), -3),  # as few points as there can be
        (whole.copy(), 3 * whole + rng.permutation(steps) ** 2),
        noisy(rng.permutation(np.repeat([-2.0, 0.0, 2.0], least + 1)), -1.5),  # ties, and x̄ = 0
        noisy(rng.permutation(np.arange(1990.0, 2020.0)), 0.4),  # far from the origin
        noisy(rng.uniform(0, 0.01, 12), 300),
        noisy(rng.normal(3, 2, 200), 0.7),
    ]


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Function(Question):
    """Answered by a function that returns what the model function does, on fresh data.

    Attributes
    ----------
    data
        Makes the list of argument tuples from a NumPy random generator.
    tolerance
        The relative error allowed. More is allowed on data that magnify rounding errors.
    slips
        Each holds a wrong function.

    Examples
    --------
    >>> question = Function("mean", "Return ȳ.", answer=lambda x, y: y.mean())
    >>> question.judge(lambda x, y: sum(y) / len(y)).status
    'correct'
    """

    # In quotes, so that the web edition need not fetch NumPy to define this class.
    data: Callable[["np.random.Generator"], Sequence[Case]] = samples
    tolerance: float = 1e-6

    def cases(self, seed: Any = None) -> list[Case]:
        return list(self.data(np.random.default_rng(seed)))

    @staticmethod
    def _read(answer: Any) -> Callable[..., Any]:
        if not callable(answer) or hasattr(answer, "free_symbols"):
            raise Unreadable("Give the function itself: its name, with no brackets or quotes.")
        return answer

    def _judge(self, answer: Callable[..., Any]) -> Judgement:
        cases = self.cases()
        outcomes = call_each(answer, cases)
        return self.judge_outcomes(cases[: len(outcomes)], outcomes)

    def judge_outcomes(self, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> Judgement:
        """Judge what `call` reported for each case, perhaps from another process."""
        for case, outcome in zip(cases, outcomes, strict=True):
            if outcome.get("blank"):
                return Judgement("blank")
            if "value" not in outcome:
                return Judgement(
                    "wrong",
                    f"Your function failed on {self._shown(case)}.",
                    quote=str(outcome.get("error")),
                )
            if not self._agrees(self.answer, case, outcome):
                return self._rejection(case, outcome, cases, outcomes)
        return Judgement("correct", f"Your function is right on {len(cases)} fresh data sets.")

    def _rejection(
        self, case: Case, outcome: Outcome, cases: Sequence[Case], outcomes: Sequence[Outcome]
    ) -> Judgement:
        for slip in self.slips:
            if all(self._agrees(slip.answer, *pair) for pair in zip(cases, outcomes, strict=True)):
                return Judgement("wrong", slip.message, slip=slip.name)
        if len(outcomes) > 1 and all(other == outcome for other in outcomes):
            return Judgement("wrong", IGNORES_ITS_ARGUMENTS, doubtful=True)
        yours, right = _brief(outcome["value"]), _brief(self.answer(*case))
        message = f"On {self._shown(case)}, your function gives {yours} but should give {right}."
        is_near = [self._comes_near(*pair) for pair in zip(cases, outcomes, strict=True)]
        return Judgement("wrong", message, doubtful=sum(is_near) > len(is_near) / 2)

    def _comes_near(self, case: Case, outcome: Outcome) -> bool:
        """Whether the right values are there, perhaps rounded, in another order or among others."""
        right = _values(self.answer, case)
        yours = np.asarray(outcome.get("value", []), dtype=float)
        error = MOST_ROUNDING * np.max(np.abs(right), initial=0, where=np.isfinite(right))
        return all(np.any(np.abs(yours - value) <= error) for value in right.flat)

    def _agrees(self, function: Callable[..., Any], case: Case, outcome: Outcome) -> bool:
        if "value" not in outcome:
            return False
        right = _values(function, case)
        yours = np.squeeze(np.asarray(outcome["value"], dtype=float))
        if yours.shape != right.shape:
            return False

        def within(error: Any) -> bool:
            return np.allclose(yours, right, rtol=self.tolerance, atol=error, equal_nan=True)

        # A value that should be 0 comes out as rounding error, on the scale of the others.
        floor = self.tolerance * 1e-3 * np.max(np.abs(right), initial=1, where=np.isfinite(right))
        return within(floor) or within(floor + _rounding(function, case, right))

    def _shown(self, case: Case) -> str:
        names = inspect.signature(self.answer).parameters
        return ", ".join(
            f"{name} = {_brief(value)}" for name, value in zip(names, case, strict=False)
        )

    def _model(self, rich: bool) -> str:
        source = textwrap.dedent(inspect.getsource(self.answer)).rstrip()
        return code_block(source).replace("\n", "python\n", 1) if rich else source


def _values(function: Callable[..., Any], case: Case) -> np.ndarray:
    with np.errstate(all="ignore"):
        return np.squeeze(np.asarray(function(*copy.deepcopy(case)), dtype=float))


def _rounding(function: Callable[..., Any], case: Case, right: np.ndarray) -> np.ndarray:
    """How far each result moves when the data move in their last digits.

    Two formulas that are equal in algebra can differ by that much in floating point.
    """
    rng = np.random.default_rng(0)

    def nudged(argument: Any) -> Any:
        if isinstance(argument, np.ndarray) and argument.dtype.kind == "f":
            return argument * (1 + NUDGE * rng.normal(size=argument.shape))
        return argument

    try:
        moves = [_values(function, tuple(map(nudged, case))) - right for _ in range(5)]
    except Exception:  # the model function needs its data exactly as they are
        return np.zeros_like(right)
    return np.nan_to_num(np.minimum(np.max(np.abs(moves), axis=0), MOST_ROUNDING * np.abs(right)))


def _brief(value: Any) -> str:
    values = np.asarray(value, dtype=float)
    if values.ndim == 0:
        return f"{values:.10g}"
    more = f", … ({len(values)} in all)" if len(values) > 8 else ""
    return f"[{', '.join(map(_brief, values[: 4 if more else 8]))}{more}]"
