"""Text that can be read in more than one way, and the ways in which to try it.

Wherever a pass of the reader meets two ordinary meanings, it asks `Choices.pick` for one.
`readings` then reads the whole text again with other picks, the most usual reading first.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import lru_cache
from typing import Any, Generic, TypeVar

from olslab.symbolic.errors import Unreadable
from olslab.symbolic.syntax.wrapping import repaired

MAX_READINGS = 24
GARBLED = (
    "Python took some of the backslashes for codes of its own, and they have been put back. "
    'For LaTeX in quotes, write `r"…"`.'
)

T = TypeVar("T")
Picks = dict[Hashable, int]  # for each key, the place of an option


class Doubt(IntEnum):
    """How far a reading is from what the text says."""

    PLAIN = 0  # any marker would accept it
    ASK = 1  # people do write this, but an exercise asks which was meant
    STRETCH = 2  # the text is faulty as it stands, though its meaning can be guessed
    CLASH = 3  # the text itself speaks against it, so it can only raise a doubt


@dataclass(frozen=True)
class Option:
    """One meaning of a part of the text, and the sentence that tells the writer of it."""

    value: Any
    note: str = ""
    doubt: Doubt = Doubt.PLAIN


@dataclass
class Choices:
    """The picks of one reading. A key gets the same pick everywhere in the text.

    Attributes
    ----------
    context
        All the text that is read together, since one line can settle a name in another.
    lasting
        The keys whose meaning a writer keeps to from one step of a derivation to the next.
    defined
        The meanings that lines above have given to letters, where the parser needs them, as it
        does the shape of a matrix.
    """

    context: str = ""
    wanted: Picks = field(default_factory=dict)
    offered: dict[Hashable, int] = field(default_factory=dict)
    lasting: set[Hashable] = field(default_factory=set)
    picked: list[Option] = field(default_factory=list)
    defined: dict[str, Any] = field(default_factory=dict)

    def pick(self, key: Hashable, options: Sequence[Option], lasting: bool = False) -> Any:
        """The value of one of the options, of which the first is the usual one."""
        self.offered[key] = max(len(options), self.offered.get(key, 0))
        if lasting and len(options) > 1:
            self.lasting.add(key)
        option = options[min(self.wanted.get(key, 0), len(options) - 1)]
        self.picked.append(option)
        return option.value

    def note(self, sentence: str) -> None:
        """Tell the writer of a reading for which there was no alternative."""
        self.picked.append(Option(None, sentence))

    def unsaid(self) -> "Choices":
        """The same picks, for a trial reading of which the writer is told nothing."""
        return replace(self, picked=[])

    def remembered(self, read: Callable[[Any, "Choices"], T], part: Hashable) -> T:
        """`read(part, self)`, worked out once for each set of picks that bears on that part.

        Most readings of a text differ in one line, so they can share the others.
        """
        wanted: Picks = {}
        defined = tuple(self.defined.items())
        while True:
            outcome, own = _outcome(read, part, self.context, defined, frozenset(wanted.items()))
            needed = {key: self.wanted[key] for key in own.offered if self.wanted.get(key)}
            if needed.keys() <= wanted.keys():
                break
            wanted |= needed
        for key, count in own.offered.items():
            self.offered[key] = max(count, self.offered.get(key, 0))
        self.lasting |= own.lasting
        self.picked += own.picked
        if isinstance(outcome, Unreadable):
            raise copy(outcome)  # the caller may add the number of its line
        return outcome


@lru_cache(maxsize=2048)
def _outcome(
    read: Callable[[Any, Choices], Any], part: Hashable, context: str, defined: Any, wanted: Any
) -> tuple[Any, Choices]:
    """The result of reading a part, or its error, with the picks that were made on the way."""
    choices = Choices(context, dict(wanted), defined=dict(defined))
    try:
        return read(part, choices), choices
    except Unreadable as error:
        return error.with_traceback(None), choices


@dataclass(frozen=True)
class Reading(Generic[T]):
    """One way to read a text.

    Attributes
    ----------
    instead_of
        Why the usual reading failed, if it did. Such a reading counts only if it is right.
    """

    value: T
    notes: tuple[str, ...]
    doubt: Doubt
    instead_of: Unreadable | None
    picks: Picks


def readings(
    read: Callable[[Choices], T], context: str = "", settled: Picks | None = None
) -> Iterator[Reading[T]]:
    """Each result of `read`, in order of how many of its picks are not the usual one.

    Raises
    ------
    Unreadable
        If the text cannot be read in any way. It is the error of the usual reading.
    """
    waiting = deque([settled or {}])
    tried: list[Picks] = []
    seen: list[T] = []
    failure = None
    mended = repaired(context)
    while waiting and len(tried) < MAX_READINGS:
        choices = Choices(mended, waiting.popleft())
        if len(mended) > len(context):
            choices.note(GARBLED)
        if choices.wanted in tried:
            continue
        tried.append(choices.wanted)
        try:
            value = read(choices)
        except Unreadable as error:
            if len(tried) == 1:
                failure = error
        else:
            if value not in seen:
                seen.append(value)
                notes = dict.fromkeys(option.note for option in choices.picked if option.note)
                doubt = max((option.doubt for option in choices.picked), default=Doubt.PLAIN)
                yield Reading(value, tuple(notes), doubt, failure, choices.wanted)
        for key, count in choices.offered.items():
            if key not in choices.wanted:
                waiting += [{**choices.wanted, key: other} for other in range(1, count)]
    if failure and not seen:
        raise failure
