"""Routes between the lines of one derivation, for a tutor and for a worked solution."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from olslab.symbolic import trees
from olslab.symbolic.moves.move import Move
from olslab.symbolic.moves.repertoire import repertoires
from olslab.symbolic.moves.search import Node, RouteSearch
from olslab.symbolic.moves.translation import line_of, statement_of
from olslab.symbolic.printing import formula
from olslab.symbolic.prover import Setting
from olslab.symbolic.statements import Statement

MAX_LINES = 12
MAX_WIDTH = 120
SHORT = 2.5  # the effort that anyone may put into one step
THOROUGH, QUICK, GLANCE = 1500, 250, 50  # how many lines a search may write
MAX_BANNED = 6  # moves that fail, before a search is given up


@dataclass(frozen=True)
class Step:
    """A line, and the moves that lead to it from the line before."""

    line: Statement
    moves: tuple[Move, ...]

    @property
    def reason(self) -> str:
        return "; ".join(dict.fromkeys(move.words for move in self.moves)) or "rearrange"

    @property
    def effort(self) -> float:
        """How much work the moves are. A skill counts once, however often it is used."""
        return sum({move.skill: move.effort for move in self.moves}.values())

    @property
    def skills(self) -> set[str]:
        return {move.skill for move in self.moves}

    @property
    def doubles_back(self) -> bool:
        """Whether one of the moves undoes another."""
        said = {move.words for move in self.moves}
        return any(move.back in said - {move.words} for move in self.moves)

    @property
    def adds_zero(self) -> bool:
        """Whether it brings in terms that only cancel, or that add up to 0."""
        return any(move.awkward >= 1 and move.skill != "multiply out" for move in self.moves)

    @property
    def typed(self) -> str:
        return formula(self.line, rich=False)


class Guide:
    """Finds routes among the lines of a derivation from `start` to `end`.

    If that derivation is one of the course's results, no route uses it or any later result.
    Each equation in `given`, which `setting` must also hold, is a move from left to right.
    """

    def __init__(
        self, setting: Setting, start: Statement, end: Statement, given: Iterable[Statement] = ()
    ) -> None:
        self.setting, self.start, self.end = setting, start, end
        facts = [line_of(fact) for fact in given if fact.is_equation]
        self._basic, self._all = repertoires(setting, line_of(start), line_of(end), facts)
        # A class of students writes the same lines many times over.
        self.step = lru_cache(maxsize=500)(self._step)

    def route(self, line: Statement | None = None) -> list[Step] | None:
        """The proved steps from a true line, or the start, to the end; None if none are found."""
        line = line or self.start
        decimals = line.has(trees.Decimal) or self.end.has(trees.Decimal)
        banned: list[str] = []  # moves that the prover did not confirm
        while len(banned) < MAX_BANNED:
            search = RouteSearch(self._all, line_of(line), line_of(self.end), banned)
            if not (path := search.path(THOROUGH)):
                break
            between = [statement_of(each, decimals) for each in search.in_order(path)]
            lines = [line, *between, self.end]
            steps = [Step(new, _moves(path[k : k + 2])) for k, new in enumerate(lines[1:])]
            proved = [bool(self.setting.follows(*pair)) for pair in pairwise(lines)]
            if all(proved):
                steps = _for_the_board(steps)
                return steps if all(step.effort <= SHORT + 1 for step in steps) else None
            banned.append(steps[proved.index(False)].reason)
        return None

    def _step(self, old: Statement, new: Statement) -> Step | None:
        """The moves between two lines that are known to be equal; None if none are found."""
        found, ends = [], (line_of(old), line_of(new))
        for moves, allowance in ((self._all, 0), (self._basic, GLANCE), (self._all, QUICK)):
            if path := RouteSearch(moves, *ends, []).path(allowance):
                found.append(Step(new, _moves(path)))
                if found[-1].effort <= SHORT and not found[-1].doubles_back:
                    break
        return min(found, key=lambda step: (step.effort, len(step.moves)), default=None)

    def distance(self, line: Statement) -> float | None:
        """The effort of all the moves that are left between a true line and the end."""
        step = self.step(line, self.end)
        return sum(move.effort for move in step.moves) if step else None


def _moves(path: list[Node]) -> tuple[Move, ...]:
    return tuple(old.moves[new] for old, new in pairwise(path))


def _for_the_board(steps: list[Step]) -> list[Step]:
    """The steps without the lines that a teacher would do in their head, or has no room for."""
    while len(steps) > 1:
        merged = [Step(new.line, old.moves + new.moves) for old, new in pairwise(steps)]
        widths = [len(step.typed) for step in steps]
        needless = [k for k, width in enumerate(widths[:-1]) if width > MAX_WIDTH]
        needless += [k for k, step in enumerate(merged) if ";" not in step.reason]
        if not needless and len(steps) <= MAX_LINES:
            break
        place = min(needless or range(len(merged)), key=lambda k: (merged[k].effort, -widths[k]))
        steps[place : place + 2] = [merged[place]]
    return steps
