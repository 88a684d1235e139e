"""Read a notebook into cells, asking no more of it than that it has some."""

import ast
import hashlib
import io
import json
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from olslab.grading.pictures import DATA_URL, pictures_in

NOTEBOOK_BYTES = 50 * 2**20
MOST_CELLS = 2000
WRITTEN_STUB = "YOUR ANSWER HERE"
STUB_REMARK = "  # your answer, in place of the dots"
_ANSWER_MAGIC = re.compile(r"""^[ \t]*%%answer[ \t"']+(\w+)""", re.MULTILINE)
_TEXT_MAGIC = re.compile(r"^[ \t]*%%(?:answer|proofread|latex|markdown|html)\b", re.MULTILINE)


@dataclass(frozen=True)
class NotebookCell:
    """A cell's text, and what identifies it: Jupyter's id and nbgrader's metadata."""

    kind: Literal["code", "markdown"]
    text: str
    id: str = ""
    nbgrader: dict[str, Any] = field(default_factory=dict)
    pictures: tuple[str, ...] = ()  # in base 64, as the student gave them

    @property
    def prose(self) -> str:
        """The text, without the encoded pictures in it."""
        return DATA_URL.sub("picture", self.text)

    @property
    def picture_digests(self) -> list[str]:
        """What tells each of its pictures from another."""
        return [hashlib.sha256(ascii(each).encode()).hexdigest()[:16] for each in self.pictures]

    @property
    def name(self) -> str:
        """The cell's name in nbgrader, if it has one."""
        return str(self.nbgrader.get("grade_id", ""))

    @property
    def role(self) -> Literal["written", "answer", "check", "setup", "plain"]:
        """What the cell is for. A set-up cell is locked code."""
        graded, solution = self.nbgrader.get("grade"), self.nbgrader.get("solution")
        if self.nbgrader.get("task") or (graded and solution):
            return "written"
        if self.kind != "code":
            return "plain"
        if graded or solution:
            return "check" if graded else "answer"
        return "setup" if self.nbgrader.get("locked") else "plain"

    @cached_property
    def only_shows(self) -> bool:
        """Whether the cell is one call that shows a question or a plot, and so sets nothing."""
        try:
            return self.text.startswith(("pose(", "plots.")) and len(ast.parse(self.text).body) == 1
        except SyntaxError:
            return False

    @property
    def words(self) -> set[str]:
        """Every name and number in the text."""
        return set(re.findall(r"\w+", self.text))

    @property
    def is_python(self) -> bool:
        """Whether the cell holds Python, and not Markdown or plain lines, as under `%%answer`."""
        return self.kind == "code" and not _TEXT_MAGIC.search(self.text)

    @property
    def globals_of_functions(self) -> set[str]:
        """The names that its functions use, and do not give a value themselves."""
        try:
            tree = ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return set()
        functions = (f for f in ast.walk(tree) if isinstance(f, ast.FunctionDef | ast.Lambda))
        nodes = [node for function in functions for node in ast.walk(function)]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        local = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        local |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        return {name.id for name in names} - local

    def times_set(self, name: str) -> int:
        """How often the text seems to give `name` a value. It need not be valid Python.

        >>> texts = "a, b = 1, 2", "def b(): 1", "b == 1", "b = 1; b *= 2", "%%answer a\\nb = 1"
        >>> [NotebookCell("code", text).times_set("b") for text in texts]
        [1, 1, 0, 2, 0]
        """
        if name not in self.text:
            return 0
        if answered := _ANSWER_MAGIC.findall(self.text):
            return answered.count(name)
        assignment = rf"\b{name}\s*([,:)\[][^=\n]{{0,80}}|[-+*/]{{1,2}})?=(?!=)"
        return len(re.findall(rf"\b(def|as|for)\s+{name}\b|{assignment}", self.text))

    def sets(self, name: str) -> bool:
        """Whether the text seems to give `name` a value."""
        return self.times_set(name) > 0

    @cached_property
    def names_set(self) -> list[str]:
        """The names to which the text seems to give a value."""
        return sorted(filter(self.sets, self.words))


def tokens_of(code: str) -> Iterator[tokenize.TokenInfo]:
    """The tokens of some Python, as far as it can be read."""
    with suppress(tokenize.TokenError, SyntaxError):
        yield from tokenize.generate_tokens(io.StringIO(code).readline)


def read_cells(content: bytes, keep_empty: bool = False) -> list[NotebookCell]:
    """The cells that hold any text; a `ValueError` says why there are none to be had."""
    if not content.strip():
        raise ValueError("the file is empty")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        where = f" at line {line}" if line > 1 else ""
        raise ValueError(f"the file is not a notebook, or is damaged{where}") from None
    try:
        cells = [_cell(cell) for cell in notebook["cells"]]
    except (TypeError, KeyError, AttributeError):
        raise ValueError("the file is JSON, but not a list of notebook cells") from None
    if len(cells) > MOST_CELLS:
        raise ValueError(f"the notebook has more than {MOST_CELLS} cells")
    return [cell for cell in cells if cell.text or keep_empty]


def _cell(cell: dict[str, Any]) -> NotebookCell:
    text = "".join(cell.get("source") or "").replace("\r\n", "\n").rstrip().lstrip("\n")
    nbgrader = (cell.get("metadata") or {}).get("nbgrader")
    return NotebookCell(
        kind="code" if cell.get("cell_type") == "code" else "markdown",
        text=text.encode(errors="replace").decode(),  # JSON allows half a surrogate pair
        id=str(cell.get("id", "")),
        nbgrader=nbgrader if isinstance(nbgrader, dict) else {},
        pictures=pictures_in(cell, text),
    )
