"""Turn a stored notebook into the one that is shown on the web. Nothing is run."""

import ast
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode

import olslab
from docs.site.browser.wording import for_the_web
from docs.site.paths import relink
from docs.site.widgets import card_ending, card_opening, widget
from olslab.exercises import HEADINGS, Function, Question, Written, bank, is_blank

NOTEBOOK_ONLY = re.compile(r' ?<span class="notebook-only">.*?</span>', re.DOTALL)
WEB_ONLY = re.compile(r"<!--\s*web:\s*(.*?)\s*-->", re.DOTALL)
HEADING = re.compile(r"^#+ +(✎ *)?(.*)$", re.MULTILINE)
MAGIC = re.compile(r"(?:\s*#.*\n)*\s*%%(answer|proofread)[ \t]*(\S*).*\n?((?s:.*))")
CHECK = re.compile(r"^olslab\.check\(\s*[\"']([\w-]+)[\"'],?\s*(\w*)", re.MULTILINE)
ONLY_A_CALL = re.compile(r"(?:\s*#.*\n)*\s*(?:\w+ = )?olslab\.(\w+)\(([^()]*)\)[^\n]*(?:\n\w+)?\s*")
FOLDED = re.compile(r"^with derivation\(|workspace\.begin\(", re.MULTILINE)
DRAWS = re.compile(r"(?:[\w, ]+ = )?(?:plots|explorers|datasets|ax)\.")
TABLE_ROW = re.compile(r"^\|.*", re.MULTILINE)
FORMULA = re.compile(r"\$(?:(?! \| )[^$])+\$")
PLACE_FOR_WORDS = "*Your answer here.*"
IN_THE_BROWSER = {"math", "numpy", "scipy", "olslab"}


@dataclass
class Page:
    """The cells of a page so far."""

    source: Path
    cells: list[NotebookNode] = field(default_factory=list)
    imports: list[str] = field(default_factory=list)
    counted: list[str] = field(default_factory=list)  # the exercises that can be solved

    def write(self, markdown: str) -> None:
        self.cells.append(nbformat.v4.new_markdown_cell(markdown))

    def add(self, cell: NotebookNode) -> None:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            self.imports += _imports(cell.source)
        if "notebook-only" in tags:
            return
        if cell.cell_type == "markdown" and cell.source.strip() == PLACE_FOR_WORDS:
            self.add_exercise(self.written_question())
            return
        if self.cells:  # the same anchor as in JupyterLab
            self.write(f'<div id="cell-id={cell.id}"></div>')
        if cell.cell_type == "code":
            self.add_code(cell)
        else:
            self.write(_prose(cell.source, self.source))

    def add_code(self, cell: NotebookNode) -> None:
        magic, check = MAGIC.match(cell.source), CHECK.search(cell.source)
        call = ONLY_A_CALL.fullmatch(cell.source)
        if magic and magic[1] == "proofread":
            self.write(widget("proofread", text=cell.source.split("%%proofread", 1)[1].strip()))
        elif magic and is_blank(magic[3]):
            self.add_exercise(bank.find(magic[2]))
        elif magic:
            self.write(f"````text\n{magic[3].strip()}\n````")
            self.add_shown(cell, "remove-input")
        elif check and HEADINGS["blank"] in str(cell.outputs):
            self.add_check(cell, check)
        elif call and call[1] == "progress":
            self.write(widget("tally", names=self.counted))
        elif call and call[1] == "practice":
            self.add_practice(call[2])
        elif not (call and call[1] in ("hint", "solution")):
            self.add_shown(cell, "hide-input" if _is_folded(cell) else "show-input")

    def add_shown(self, cell: NotebookNode, tag: str) -> None:
        """Keep a cell of code with its outputs."""
        cell.metadata = {"tags": sorted({*cell.metadata.get("tags", []), tag})}
        if "workspace.begin(" in cell.source:
            cell.metadata["mystnb"] = {"code_prompt_show": "Show the imports"}
        for data in (output.get("data", {}) for output in cell.outputs):
            if "text/markdown" in data:
                data["text/markdown"] = _prose(data["text/markdown"], self.source)
        self.cells.append(cell)

    def add_check(self, cell: NotebookNode, check: re.Match[str]) -> None:
        question, function = bank.find(check[1]), check[2]
        if not isinstance(question, Function):
            self.add_exercise(question)
            return
        starter = cell.source[: check.start()].strip()
        if f"def {function}(" not in starter:
            definition = [above for above in self.cells if above.cell_type == "code"][-1]
            self.cells.remove(definition)
            starter = definition.source
        imports = list(dict.fromkeys(self.imports))
        self.add_exercise(question, starter=starter, function=function, imports=imports)

    def add_exercise(self, question: Question, **spec: object) -> None:
        """Make a card of everything from the exercise's heading to its answer box."""
        cell, heading = self.last_heading()
        if heading[1]:
            opening = card_opening(question.id, heading[2])
            cell.source = cell.source[: heading.start()] + opening + cell.source[heading.end() :]
        else:
            self.write(card_opening(question.id, "Exercise"))
        self.write(card_ending(question, **spec))
        if not isinstance(question, Written):
            self.counted.append(question.id)

    def add_practice(self, arguments: str) -> None:
        """Show the lesson's own problem, with a link to others on its topic."""
        topic, seed = ast.literal_eval(re.sub(r"\w+=", "", arguments))
        problem = olslab.practice(topic, seed)
        more = f'<a href="../practice.html#topic={topic}">More problems like this one</a>'
        self.write(card_opening(problem.id, "Practice"))
        self.write(for_the_web(problem.markdown()))
        self.write(card_ending(problem))
        self.write(more)

    def last_heading(self) -> tuple[NotebookNode, re.Match[str]]:
        prose = [cell for cell in self.cells if cell.cell_type == "markdown"]
        return [(cell, found) for cell in prose for found in HEADING.finditer(cell.source)][-1]

    def written_question(self) -> Question:
        above = self.cells[-1].source
        questions = (question for number in bank.LESSONS for question in bank.lesson(number))
        return next(q for q in questions if isinstance(q, Written) and q.prompt in above)


def _is_folded(cell: NotebookNode) -> bool:
    if cell.metadata.get("jupyter", {}).get("source_hidden") or FOLDED.search(cell.source):
        return True
    if "plots." not in cell.source and "explorers." not in cell.source:
        return False
    return all(DRAWS.match(ast.unparse(statement)) for statement in ast.parse(cell.source).body)


def _imports(code: str) -> list[str]:
    """The imports in a cell that a browser can repeat. Of olslab, that is the package alone."""
    if MAGIC.match(code) or "import " not in code:
        return []
    found = []
    for node in ast.parse(code).body:
        if isinstance(node, ast.Import) and node.names[0].name.split(".")[0] in IN_THE_BROWSER:
            found.append(ast.unparse(node))
        elif isinstance(node, ast.ImportFrom) and node.module:
            package = node.module.split(".")[0]
            if package in IN_THE_BROWSER - {"olslab"} or node.module == "olslab.symbolic":
                found.append(ast.unparse(node))
    return found


def _without_bars(row: re.Match[str]) -> str:
    """Jupyter allows a bar in a table's formula. In other Markdown it would end the cell."""
    return FORMULA.sub(
        lambda formula: formula[0].replace(r"\|", r"\Vert{}").replace("|", r"\vert{}"), row[0]
    )


def _prose(markdown: str, source: Path) -> str:
    markdown = WEB_ONLY.sub(r"\1", NOTEBOOK_ONLY.sub("", markdown))
    markdown = TABLE_ROW.sub(_without_bars, markdown)
    return relink(for_the_web(markdown), source)


@cache
def page_of(source: Path) -> Page:
    page = Page(source)
    for cell in nbformat.read(source, as_version=4).cells:
        page.add(cell)
    return page


def for_site(source: Path) -> NotebookNode:
    """A notebook with its exercises as answer boxes, and without what suits only Jupyter."""
    notebook, page = nbformat.read(source, as_version=4), page_of(source)
    title, _, rest = page.cells[0].source.partition("\n")
    download = (
        f'<p class="notebook-link"><a href="{source.name}" download>Download the notebook</a> '
        '<a href="../manual/launching.html">How to open it</a></p>'
    )
    opening = nbformat.v4.new_markdown_cell(f"{title}\n\n{download}\n\n{rest}")
    notebook.cells = [opening, *page.cells[1:]]
    return notebook
