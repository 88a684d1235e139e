"""What can be asked about a problem's parts, and a derivation of it with one slip planted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from olslab.exercises.kinds import FindError
from olslab.exercises.practice import losses, rivals, sums
from olslab.exercises.practice.parts import TABLES
from olslab.symbolic import Displayable


@dataclass(frozen=True)
class Task:
    """What writes a derivation from its parts and a slip's name, and the words that go with it."""

    write: Callable[[Any, str], list[str]]
    ask: str
    hints: list[str]
    slips: dict[str, str]
    report: str = ""

    def lines(self, parts: Any, slip: str = "") -> list[str]:
        """The derivation, without any line that only repeats the one before."""
        return list(dict.fromkeys(self.write(parts, slip)))


REWRITE = Task(sums.rewriting, **TABLES["tasks"]["rewrite"])
REWRITE_WITH_MEANS = replace(REWRITE, **TABLES["tasks"]["rewrite-with-means"])
DERIVATIVE = Task(losses.differentiating, **TABLES["tasks"]["derivative"])
SOLVE = Task(losses.solving, **TABLES["tasks"]["normal-equation"])
BIAS = Task(rivals.bias, **TABLES["tasks"]["bias"])
VARIANCE = Task(rivals.variance, **TABLES["tasks"]["variance"])


@dataclass(frozen=True, repr=False)
class Mistake(Displayable):
    """Numbered lines, of which one does not follow. Which one it is, is not kept here."""

    parts: Any
    lines: list[str]

    def render(self, rich: bool) -> str:
        return FindError("", "", lines=self.lines, answer=None).render(rich).strip()
