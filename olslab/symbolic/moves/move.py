"""What a move is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from olslab.symbolic.moves.terms import Atom, Poly, Sides, Term

LIGHT = 0.5


@dataclass(frozen=True)
class Move:
    """One named rewrite.

    `words` is the reason beside a line that it makes, and `back`, if different, beside one that
    undoes it. Its `effort` is 1, or `LIGHT` for routine tidying. Moves of one `family` count as one
    skill. A teacher would write `awkward` lines to avoid it, `awkward_back` to avoid undoing it.
    """

    words: str
    back: str = ""
    effort: float = 1
    family: str = ""
    awkward: float = 0
    awkward_back: float = 0

    @property
    def skill(self) -> str:
        return self.family or self.words

    @lru_cache(maxsize=1024)  # noqa: B019
    def reversed(self) -> "Move":
        words = self.back or self.words
        return Move(words, self.words, self.effort, self.skill, self.awkward_back, self.awkward)


# A source of moves gives each way in which it can change a line, the most thorough first.
Options = Iterator[tuple[Move, Sides]]
Source = Callable[[Sides], Options]


@dataclass(frozen=True, eq=False)
class Repertoire:
    """Sources of moves. Taking the first `routine` move, again and again, leads to a plain form.

    The searches for one derivation keep meeting the same lines, so their moves are remembered.
    Larger caches are slower, since Python has to search them for garbage.
    """

    routine: list[Source]
    others: list[Source]

    @lru_cache(maxsize=256)  # noqa: B019
    def every_move(self, line: Sides) -> tuple[tuple[Move, Sides], ...]:
        return tuple([option for source in self.routine + self.others for option in source(line)])

    def routine_moves(self, line: Sides) -> Options:
        """The routine moves, in order. Most callers want only the first."""
        if first := self._first_routine_move(line):
            yield first
            yield from islice(self._routine_moves(line), 1, None)

    @lru_cache(maxsize=1024)  # noqa: B019
    def _first_routine_move(self, line: Sides) -> tuple[Move, Sides] | None:
        return next(self._routine_moves(line), None)

    def _routine_moves(self, line: Sides) -> Options:
        for source in self.routine:
            yield from source(line)


def throughout(move: Move, rule: Callable[[Poly], Poly], *needs: str) -> Source:
    """The move that applies a rule wherever it fits in a line."""
    needed = frozenset(needs)

    def options(line: Sides) -> Options:
        new = tuple([side.everywhere(rule, needed) for side in line])
        if new != line:
            yield move, new

    return options


def on_each(kind: str, move: Move, change: Callable[[Atom], Term | None]) -> Source:
    """The move that changes every atom of one kind."""

    @lru_cache(maxsize=512)
    def of_atom(atom: Atom) -> Term | None:
        new = change(atom) if atom.kind == kind else None
        return None if new is None or new.key == atom.key else new

    return throughout(move, lambda poly: poly.with_atoms(of_atom), kind)
