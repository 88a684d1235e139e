"""What is known of each answer: its verdict, and any reason not to trust that verdict.

Whether a mark is final is decided from this evidence, in `olslab.grading.standing`.
"""

import hashlib
import json
import keyword
import re
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

from olslab.exercises import Equation, Expression, Function, Judgement, Number, Steps
from olslab.grading.answers import STUDENT_ID
from olslab.grading.marking import meanings
from olslab.grading.marking.assignment import Item
from olslab.grading.marking.credit import credit, is_of_another_version
from olslab.grading.marking.match_cells import Work
from olslab.grading.marking.notebook import STUB_REMARK, NotebookCell, tokens_of
from olslab.grading.marking.running import Run

Status = Literal[
    "correct", "wrong", "wrong-form", "blank", "undecided", "unreadable",  # from the judge
    "failed", "missing", "written",
]  # fmt: skip
_FOUR_WORDS = re.compile(r"\b([^\W\d_]{1,30}[,.;:]? ){3}[^\W\d_]")


@dataclass(frozen=True)
class Mark:
    """The verdict on one answer. `points` is None where there was nothing to go by."""

    status: Status
    points: float | None
    message: str
    doubts: Sequence[str] = ()
    slip: str | None = None
    digest: str = ""  # of the answer's text, to tell when it has changed
    out_of: float | None = None
    model: str = ""  # for the marker alone: this student's key, if the answer is not right


@dataclass(frozen=True)
class Evidence:
    """A notebook and its run. `other_data` says that it did not make the key's data.

    `sizes` are the numbers of points in those data.
    """

    work: Work
    run: Run
    other_data: bool
    partial_credit: bool = False
    sizes: Sequence[int] = ()

    def essay(self, item: Item) -> Mark:
        """The state of a written answer."""
        work = [cell.text for cell in self.work.on(item)]
        if work:
            return Mark("written", None, "To be marked by hand.", digest=_digest(work))
        # Every essay's stub has the same text, so without metadata it is known by the prompt above.
        stub_places = (p.place + 1 if p.added else p.place for p in self.work.placed if not p.own)
        if item.answered_at not in stub_places:
            return _missing("The answer's cell cannot be found.")
        return _blank(any(map(_has_prose, self._outside_essays())))

    def answer(self, item: Item, question: Any, verdict: Judgement | None) -> Mark:
        """The mark for an answer that the judge was given."""
        cells = [
            p.cell
            for p in self.work.placed
            if p.cell.sets(item.name) or (p.place == item.answered_at and not p.added)
        ]
        mark = self._mark(item, question, verdict, cells)
        digest = "" if mark.status == "blank" else _digest([cell.text for cell in cells])
        return replace(mark, digest=digest)

    def _right(self, item: Item, verdict: Judgement) -> Mark:
        if verdict.doubtful and self.partial_credit:
            doubt = "the result is right, but the judge is not sure that the working earns it"
            return Mark("undecided", item.points, _message(verdict), [doubt])
        return Mark("correct", item.points, _message(verdict))

    def _refused(self, item: Item, question: Any, verdict: Judgement, doubts: list[str]) -> Mark:
        """The mark for an answer whose verdict is not "correct"."""
        earned, account = 0.0, ""
        if not self.partial_credit:  # so its share of the way earns nothing
            verdict = replace(verdict, account="")
        elif is_of_another_version(question, verdict):
            verdict = replace(verdict, account="")
            account = "These lines lack most of the numbers that your question leads to."
            doubts.append("it has other numbers than this student's version leads to")
        else:
            earned, account = credit(question, verdict, item.points)
        if verdict.doubtful and isinstance(question, Function):
            doubts.append("its results are nearly right, or do not depend on its arguments")
        elif verdict.doubtful:
            doubts.append("the judge is not sure about its form or its steps")
        if verdict.status == "undecided":
            return Mark("undecided", None, _message(verdict), doubts, verdict.slip)
        return Mark(verdict.status, earned, _message(verdict, account), doubts, verdict.slip)

    def _mark(
        self, item: Item, question: Any, verdict: Judgement | None, cells: list[NotebookCell]
    ) -> Mark:
        taken = self.run.answers.get(item.name, {})
        if verdict and verdict.status == "correct":
            return self._right(item, verdict)
        if verdict and verdict.status != "blank":
            value = taken.get("value")
            others = [p.cell for p in self.work.own if p.cell not in cells]
            doubts = [
                *meanings.slips_of_typing(question, value, cells),
                *meanings.of_words(question, verdict, value),
                *meanings.of_algebra(question, verdict, self.sizes),
                *meanings.of_own_names(question, value, others),
                *self._mishaps(item, question, taken, cells),
                *self._unread(item, question, verdict, value, cells),
            ]
            return self._refused(item, question, verdict, doubts)
        for error in (taken.get("error"), *(self.run.error(cell.text) for cell in cells)):
            if error:
                message = f"The answer's code failed: {error!s:.300}"
                return Mark("failed", 0, message, [message])
        if not self.run.finished and not taken:
            return _missing("The notebook ran out of time before this answer.")
        if not verdict:
            return _missing(f"No cell gives a value to {item.name}.")
        stub = {"None", "pass"} | self.work.assignment.cells[item.answered_at].words
        setting = [p.cell for p in self.work.own if p.cell.sets(item.name)]
        if any(cell.words - stub for cell in setting + self.work.on(item)):
            return _missing(f"{item.name} is blank, but there is work beside it.")
        return _blank(any(cell.kind == "markdown" for cell in self._outside_essays()))

    def _outside_essays(self) -> list[NotebookCell]:
        """The student's own cells, but for those that were handed out to hold essays."""
        essays = {item.answered_at for item in self.work.assignment.items if item.written}
        cells = []
        for p in self.work.own:
            if p.added or p.place not in essays:
                lines = self.work.assignment.cells[p.place].text.splitlines()
                given = {line for line in lines if not line.startswith("%%")}
                text = "\n".join(line for line in p.cell.text.splitlines() if line not in given)
                cells.append(replace(p.cell, text=text))
        return cells

    def _mishaps(
        self, item: Item, question: Any, taken: dict, cells: list[NotebookCell]
    ) -> Iterator[str]:
        """Why the value that was judged may not be the one that the student saw."""
        own = {p.cell.text: p.cell for p in self.work.own}.values()
        if sum(cell.times_set(item.name) for cell in own) > 1:
            yield f"{item.name} is given a value more than once"
        if any(cell.kind == "markdown" for cell in own if cell.sets(item.name)):
            yield f"a Markdown cell also gives {item.name}"
        for name in sorted(set().union(*(cell.globals_of_functions for cell in cells))):
            if sum(cell.times_set(name) for cell in own) > 1:
                yield f"its function uses {name:.20}, which is given a value more than once"
        needed = {item.name}.union(*(cell.words for cell in cells if cell.is_python))
        for cell in reversed(own):  # follow the names back through the working
            if any(map(cell.sets, needed)) or cell in cells:
                if cell.is_python:
                    needed |= cell.words
                if self.run.error(cell.text):
                    yield f"code that it depends on failed: {self.run.error(cell.text)}"
                    break
        match taken:  # the reply may be forged, and so have any shape
            case {"outcomes": [*_, {"error": error}]}:
                yield f"the function failed: {error!s:.300}"
        if self.other_data:
            yield "the notebook made other data than the key did"
        elif isinstance(question, Number) and (names := self.run.changed_data):
            yield f"the notebook changes the data in {', '.join(names):.100} as it runs"

    def _unread(
        self, item: Item, question: Any, verdict: Judgement, value: Any, cells: list[NotebookCell]
    ) -> Iterator[str]:
        """Work on a question that the judge did not see, and that may finish or change it."""
        # A picture is a reason of its own to wait for a person.
        beside = [cell for cell in self.work.on(item) if cell not in cells and not cell.pictures]
        lacks_steps = isinstance(question, Steps) and verdict.status == "wrong-form"
        unread = [c for c in beside if lacks_steps or not c.is_python or self.run.error(c.text)]
        if unread:
            yield "there is more work beside it, which the judge does not read"
        if not isinstance(value, str):
            return
        text = value.replace(STUB_REMARK.strip(), "").strip()
        last_line = text.rpartition("\n")[2]
        if isinstance(question, Expression | Equation) and re.search(r"#.*[^\W\d]", last_line):
            yield "its result has a comment, which the judge does not read"
        elif lacks_steps and re.search(r"#.*[-+=(]", text):
            yield "some of its working may be in comments, which the judge does not read"


def _message(verdict: Judgement, account: str = "") -> str:
    return f"{verdict.handed_in()[:20_000]}\n\n{account}".strip()


def _has_prose(cell: NotebookCell) -> bool:
    """Whether a cell is Markdown, or Python with a sentence in it."""
    if not cell.is_python or cell.sets(STUDENT_ID):
        return cell.kind == "markdown"
    for line in cell.text.replace(STUB_REMARK.strip(), "").splitlines():
        tokens = [] if line.startswith(("%", "!")) else list(tokens_of(line))
        if any(_FOUR_WORDS.search(token.string) for token in tokens):  # a comment or a string
            return True
        words = [t.type == tokenize.NAME and not keyword.iskeyword(t.string) for t in tokens]
        if any(one and other for one, other in pairwise(words)):  # as no Python has them
            return True
    return False


def _blank(text_elsewhere: bool) -> Mark:
    doubts = ["it is blank, but the student wrote text elsewhere"] if text_elsewhere else []
    return Mark("blank", 0, "Not answered.", doubts)


def _missing(message: str) -> Mark:
    return Mark("missing", None, message, [message])


def _digest(answer: list[str]) -> str:
    return hashlib.sha256(json.dumps(answer).encode()).hexdigest()[:16]
