"""Recognise a student's cells, however they were copied, moved or stripped, and plan the run."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from olslab.grading.answers import STUDENT_ID
from olslab.grading.marking.assignment import Assignment, Item
from olslab.grading.marking.notebook import WRITTEN_STUB, NotebookCell

_CLASS_CODE = re.compile(r"""^CLASS_CODE = ["'](.*?)["']""", re.MULTILINE)
_TYPED_ID = re.compile(rf"""^{STUDENT_ID}\s*=[\s("']*(\w[\w ]*)""", re.MULTILINE)


@dataclass(frozen=True)
class Placed:
    """A submitted cell, with its place in the problem set.

    A cell that the student `added` has the place of the last recognised cell above it.
    `own` says that its text is not what was handed out.
    """

    cell: NotebookCell
    place: int
    added: bool
    own: bool


@dataclass(frozen=True)
class Work:
    """A student's notebook, with each cell placed in the problem set."""

    assignment: Assignment
    placed: list[Placed]

    @property
    def own(self) -> list[Placed]:
        """The cells that the student wrote."""
        return [p for p in self.placed if p.own]

    @property
    def texts(self) -> tuple[str, ...]:
        """What those cells say."""
        return tuple(p.cell.text for p in self.own)

    @property
    def typed_ids(self) -> set[str]:
        """The student IDs that can be read without running anything."""
        return {typed.casefold() for typed in _TYPED_ID.findall("\n".join(self.texts))}

    @property
    def has_a_question(self) -> bool:
        """Whether the notebook has a trace of any of the problem set's questions."""
        places = {at for item in self.assignment.items for at in (item.answered_at, item.marked_at)}
        return any(
            # A blank essay reads the same in every problem set.
            p.cell.text != WRITTEN_STUB or p.cell.name == self.assignment.cells[p.place].name
            for p in self.placed
            if p.place in places and not p.added
        )

    @property
    def has_other_class_code(self) -> bool:
        """Whether the student worked from another course's copy, and so saw other numbers."""
        given = self.assignment.cells
        ours = {code for cell in given for code in _CLASS_CODE.findall(cell.text)}
        setups = [p for p in self.placed if not p.added and given[p.place].role == "setup"]
        return any(set(_CLASS_CODE.findall(p.cell.text)) - ours for p in setups)

    def on(self, item: Item) -> list[NotebookCell]:
        """The student's own cells from a question's prompt to the next question."""
        return [p.cell for p in self.own if _is_under(p, item)]

    def shown_with(self, item: Item) -> list[NotebookCell]:
        """Those cells, and any with pictures that stand under no question."""
        items = self.assignment.items
        strays = [p for p in self.own if not any(_is_under(p, other) for other in items)]
        return self.on(item) + [p.cell for p in strays if p.cell.pictures]

    def with_photos(self, photos: tuple[str, ...]) -> "Work":
        """The notebook with a last cell, which holds the picture files that came beside it."""
        cell = NotebookCell("markdown", "Handed in beside the notebook:", pictures=photos)
        last = Placed(cell, len(self.assignment.cells) - 1, added=True, own=True)
        return replace(self, placed=[*self.placed, last]) if photos else self


def _is_under(p: Placed, item: Item) -> bool:
    return item.answered_at - 1 <= p.place <= item.marked_at


def recognise(assignment: Assignment, cells: list[NotebookCell]) -> Work:
    """Place each cell by its nbgrader name, its id, its text or the answer that it sets."""
    given = assignment.cells
    places = _places(assignment)
    checks = [cell for cell in assignment.source.values() if cell.role == "check"]
    handed_out = {WRITTEN_STUB} | {cell.text for cell in given + assignment.earlier + checks}
    answers = {item.name: item.answered_at for item in assignment.items if not item.written}
    placed, place = [], 0
    for cell in cells:
        found = [places[clue] for clue in _clues(cell) if clue in places]
        sets = [at for name, at in answers.items() if cell.sets(name)]
        if cell.kind == "code":
            found += sets
        if found:
            place = found[0]
        if found and place in sets:  # an answer whose cell was turned into Markdown
            cell = replace(cell, kind="code")
        placed.append(Placed(cell, place, added=not found, own=cell.text not in handed_out))
    return Work(assignment, placed)


def _places(assignment: Assignment) -> dict[tuple[str, str], int]:
    """Each name, id and text that belongs to one place only, in any version of the set."""
    pairs = {
        (clue, place)
        for place, cell in enumerate(assignment.cells)
        for clue in _clues(cell) + _clues(assignment.source.get(cell.name, cell))
    }
    current = dict(pairs)
    for cell in assignment.earlier:
        found = [current[clue] for clue in _clues(cell) if clue in current]
        if found and ("text", cell.text) not in current:
            pairs.add((("text", cell.text), found[0]))
    counts = Counter(clue for clue, _ in pairs)
    return {clue: place for clue, place in pairs if counts[clue] == 1}


def _clues(cell: NotebookCell) -> list[tuple[str, str]]:
    clues = {"name": cell.name, "id": cell.id, "text": cell.text}
    return [(kind, clue) for kind, clue in clues.items() if clue]


class Instruction(NamedTuple):
    """Code to run, the name of an answer to take, or a set-up cell whose data to compare."""

    action: Literal["run", "take", "compare", "compare again"]
    subject: str


def plan(work: Work) -> list[Instruction]:
    """The steps of a run.

    Locked cells come from the instructor's copy. An answer is taken where its check cell
    stands, as the student saw it, or at the end if it is set again later or has no check.
    """
    given, items = work.assignment.cells, work.assignment.items
    last = items[-1].marked_at  # what was handed out below it is the checklist
    code = [p for p in work.placed if p.cell.kind == "code" and (p.own or p.place <= last)]
    # The key supplies the questions, and the set's own plot takes longer than all the rest.
    code = [p for p in code if p.own or not p.cell.only_shows]
    names = [item.name for item in items if not item.written]
    answered = [n for n in (STUDENT_ID, *names) if any(p.own and p.cell.sets(n) for p in code)]
    setups = [at for at, cell in enumerate(given) if cell.role == "setup" and not cell.only_shows]
    missing = [at for at in setups if not any(p.place == at and not p.added for p in code)]
    steps = [Instruction("run", f"{STUDENT_ID} = ...")]

    def set_up(place: int) -> None:
        steps.append(Instruction("take", STUDENT_ID))
        steps.append(Instruction("run", given[place].text))
        steps.append(Instruction("compare", given[place].name))

    waiting = set(names)
    for p in code:
        while missing and missing[0] < p.place:
            set_up(missing.pop(0))
        role = "plain" if p.added else given[p.place].role
        spare_blank = not p.own and role == "answer" and any(map(p.cell.sets, answered))
        other_setup = role == "setup" and p.cell.text != given[p.place].text
        if (p.own or other_setup or role not in ("setup", "check")) and not spare_blank:
            steps.append(Instruction("run", p.cell.text))
            waiting.update(filter(p.cell.sets, names))
        if other_setup:  # these are the data that the student saw
            steps.append(Instruction("compare", given[p.place].name))
        if role == "setup":
            set_up(p.place)
        elif role == "check" and given[p.place].name in waiting:
            steps.append(Instruction("take", given[p.place].name))
            waiting.remove(given[p.place].name)
    steps += [Instruction("take", name) for name in names if name in waiting]
    return steps + [
        Instruction("compare again", given[at].name) for at in setups if given[at].names_set
    ]
