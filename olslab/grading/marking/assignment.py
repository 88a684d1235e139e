"""A problem set as the instructor wrote it: its cells, its questions and its key."""

import hashlib
import io
import linecache
import re
from collections.abc import Iterable
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from olslab.grading.answers import POSED, STUDENT_ID
from olslab.grading.marking.notebook import NotebookCell, read_cells
from olslab.grading.sandbox import fingerprint

_HIDDEN = re.compile(r"BEGIN HIDDEN TESTS[^\n]*\n(.*?)[^\n]*END HIDDEN TESTS", re.DOTALL)
_MAGIC = re.compile(r"^[%!].*", re.MULTILINE)


@dataclass(frozen=True)
class Item:
    """One question: where it is answered and where it is marked, as places among the cells.

    `answer_cell` is the name of the first of those cells, by which nbgrader keeps comments.
    """

    name: str
    points: float
    written: bool
    answered_at: int
    marked_at: int
    answer_cell: str


@dataclass(frozen=True)
class Key:
    """One student's questions, the variables behind them, and each set-up cell's checksums.

    `posed` holds the student's version of each question, in Markdown, by the cell that shows it.
    """

    questions: dict[str, Any]
    variables: dict[str, Any]
    checksums: dict[str, dict[str, int]]
    posed: dict[str, str]

    @property
    def partial_credit(self) -> bool:
        """Whether the set turns partial credit on."""
        return bool(self.variables.get("PARTIAL_CREDIT"))

    @property
    def sizes(self) -> list[int]:
        """The lengths of the columns among the variables."""
        columns = (v for v in self.variables.values() if isinstance(v, np.ndarray) and v.ndim == 1)
        return sorted({len(column) for column in columns})


@dataclass(frozen=True)
class Assignment:
    """The cells that students get, and the instructor's version of each named one.

    `earlier` holds the cells of earlier releases, from which students may have worked.
    """

    folder: Path
    cells: list[NotebookCell]
    source: dict[str, NotebookCell]
    items: list[Item]
    earlier: list[NotebookCell]

    @classmethod
    def read(cls, source: Path, release: Path, earlier: Iterable[Path] = ()) -> "Assignment":
        """Read a source notebook, its release, and any earlier releases."""
        cells = read_cells(release.read_bytes())
        items, answered_at = [], 0
        for place, cell in enumerate(cells):
            if cell.role in ("answer", "written"):
                answered_at = place
            if cell.role in ("check", "written"):
                points, written = float(cell.nbgrader["points"]), cell.role == "written"
                answer_cell = cells[answered_at].name
                items.append(Item(cell.name, points, written, answered_at, place, answer_cell))
        if not items:
            raise ValueError(f"{source} has no graded cells.")
        named = {cell.name: cell for cell in read_cells(source.read_bytes()) if cell.name}
        old_cells = [cell for path in earlier for cell in read_cells(path.read_bytes())]
        return cls(source.parent, cells, named, items, old_cells)

    @property
    def points(self) -> float:
        """The most that can be earned."""
        return sum(item.points for item in self.items)

    @property
    def auto_points(self) -> float:
        """The most that can be earned without the essays."""
        return sum(item.points for item in self.items if not item.written)

    @cached_property
    def digest(self) -> str:
        """Changes with anything that a mark depends on, and not with the prose."""
        locked = [cell for cell in self.source.values() if cell.role in ("setup", "check")]
        code = [cell.text for cell in locked if not cell.only_shows]
        points = [item.points for item in self.items]
        files = [(name, hashlib.sha256(data).digest()) for name, data in self.files().items()]
        return hashlib.sha256(repr((code, points, sorted(files))).encode()).hexdigest()

    @cached_property
    def file_names(self) -> tuple[str, ...]:
        """The data files and modules that are handed out with the notebook."""
        paths = (path for path in self.folder.rglob("*") if path.suffix not in (".ipynb", ".pyc"))
        names = (path.relative_to(self.folder).as_posix() for path in paths if path.is_file())
        return tuple(sorted(name for name in names if not name.startswith(".")))

    def files(self) -> dict[str, bytes]:
        """The content of each of those files."""
        return {name: (self.folder / name).read_bytes() for name in self.file_names}

    def key(self, student_id: object) -> Key:
        """Run the instructor's locked cells and hidden tests, and nothing of the student's."""
        questions, checksums, posed = {}, {}, {}
        variables: dict[str, Any] = {"__name__": "key", STUDENT_ID: student_id}
        with chdir(self.folder), redirect_stdout(io.StringIO()):
            for name, cell in self.source.items():
                if cell.role not in ("setup", "check"):
                    continue
                code = cell.text if cell.role == "setup" else "".join(_HIDDEN.findall(cell.text))
                marked: list[Any] = []
                variables |= {"mark": marked.append, POSED: []}
                try:
                    exec(_compiled(code), variables)
                except Exception as error:
                    raise ValueError(f"The source's cell {name} fails: {error!r}") from error
                if variables[POSED]:
                    posed[name] = "\n\n".join(variables[POSED])
                if cell.role == "setup":
                    checksums[name] = fingerprint(variables, cell.names_set)
                elif [question.id for question in marked] == [name]:
                    questions[name] = marked[0]
                else:
                    raise ValueError(
                        f'The hidden tests of the cell {name} must call mark(Kind("{name}", ...)) '
                        "once: the cell, the question and the student's variable share one name."
                    )
        return Key(questions, variables, checksums, posed)


@cache
def _compiled(code: str) -> CodeType:
    """A cell without its magics, and with its source kept where `inspect` looks for it."""
    code = _MAGIC.sub("", code)
    name = f"<cell {hash(code)}>"
    linecache.cache[name] = (len(code), None, f"{code}\n".splitlines(keepends=True), name)
    return compile(code, name, "exec")
