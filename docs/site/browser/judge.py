"""What a page may ask of olslab. Requests and replies are JSON, and a reply's text is Markdown."""

import io
import json
import linecache
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import lru_cache
from typing import Any, TypedDict

import olslab
from olslab.exercises import (
    HEADINGS,
    Algebra,
    Blank,
    Function,
    Judgement,
    Question,
    Unreadable,
    bank,
    call_each,
)
from olslab.symbolic import Statement, code_block, formula

from .kinds import kind_of
from .wording import for_the_web

FILE = "<your code>"
MOST_PRINTED = 2000  # characters
MOST_DIGITS = 20  # of a practice problem's number


class TypesetLine(TypedDict):
    """A typeset line of an answer, and the tick or cross beside it."""

    formula: str
    mark: str


class Reply(TypedDict, total=False):
    status: str
    lines: list[TypesetLine]
    text: str
    name: str
    kind: str


def preview(name: str, answer: str) -> Reply:
    """The lines as they are usually read, with a tick on each true one.

    This is quick enough for each keystroke. It gives no cross, since another reading may be right.
    """
    question = bank.find(name)
    if not isinstance(question, Algebra):
        return {"lines": []}
    try:
        lines = question.usual_lines(answer)
    except Blank:
        return {"lines": []}
    except Unreadable:
        return {}
    return {"lines": [_ticked(question, line) for line in lines]}


@lru_cache(maxsize=1000)
def _ticked(question: Algebra, line: Statement) -> TypesetLine:
    is_true = line.is_equation == question.goal.is_equation and question.matches(
        question.goal, line
    )
    return {"formula": formula(line, rich=True, display=True), "mark": "✓" if is_true else ""}


def check(name: str, answer: str) -> Reply:
    """The verdict, exactly as a notebook gives it."""
    return _verdict(bank.find(name), olslab.check(name, answer))


def _verdict(question: Question, judgement: Judgement) -> Reply:
    marks = judgement.marks or _marks(question, judgement)
    lines = [formula(line, rich=True, display=True) for line in judgement.understood]
    parts = [f"**{HEADINGS[judgement.status]}** {for_the_web(judgement.message)}"]
    parts.append(" ".join(judgement.notes))
    if judgement.quote:
        parts.append(code_block(judgement.quote))
    return {
        "status": judgement.status,
        "lines": [{"formula": f, "mark": mark} for f, mark in zip(lines, marks, strict=False)],
        "text": "\n\n".join(filter(None, parts)),
    }


def _marks(question: Question, judgement: Judgement) -> tuple[str, ...]:
    """Marks for the lines of an answer that is judged as a whole."""
    lines = judgement.understood
    if judgement.status == "correct":
        return ("✓",) * len(lines)
    if judgement.status == "unreadable" or not isinstance(question, Algebra):
        return ("",) * len(lines)
    if len(lines) == 1:
        return (HEADINGS[judgement.status][0],)
    return tuple(_ticked(question, line)["mark"] or _cross(question, line) for line in lines)


def _cross(question: Algebra, line: Statement) -> str:
    if line.is_equation != question.goal.is_equation:
        return ""
    verdict = question.compare(question.goal, line)
    return "✗" if verdict.status == "refuted" and not verdict.weaker else ""


def prepare(imports: list[str]) -> Reply:
    """Load what a function needs, so that the wait is not counted against the student's code."""
    exec("\n".join([*imports, "import numpy.random, numpy.linalg"]), {})
    return {}


def run(name: str, answer: str, function: str, imports: list[str]) -> Reply:
    """Run the student's code after the lesson's imports, and judge the function that it defines."""
    question, printed = bank.find(name), _Printed()
    assert isinstance(question, Function)
    variables: dict[str, Any] = {}
    exec("\n".join(imports), variables)
    linecache.cache[FILE] = (len(answer), None, answer.splitlines(keepends=True), FILE)
    with redirect_stdout(printed):
        judgement = _judge_code(question, answer, function, variables)
    reply = _verdict(question, judgement)
    if printed.getvalue():
        reply["text"] += f"\n\nIt printed:\n\n{code_block(printed.getvalue().rstrip())}"
    return reply


def _judge_code(
    question: Function, code: str, function: str, variables: dict[str, Any]
) -> Judgement:
    try:
        exec(compile(code, FILE, "exec"), variables)
    except BaseException as error:
        quote = "".join(traceback.format_exception_only(error)).rstrip()
        return Judgement("unreadable", "Python stopped with an error.", quote=quote[:MOST_PRINTED])
    if not callable(variables.get(function)):
        return Judgement("unreadable", f"Define a function called `{function}`.")
    cases = question.cases()
    # A browser's Python has no threads, so it is the page that keeps the time.
    outcomes = call_each(variables[function], cases, timed=False)
    return question.judge_outcomes(cases[: len(outcomes)], outcomes)


class _Printed(io.StringIO):
    """Keeps the start of what is printed, however much that is."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


def hint(name: str, answer: str) -> Reply:
    """The next hint. For algebra, it goes on from the last true line of the answer."""
    if isinstance(bank.find(name), Algebra):
        olslab.check(name, answer)
    return {"text": for_the_web(olslab.hint(name).markdown())}


def solution(name: str) -> Reply:
    return {"text": for_the_web(bank.find(name).worked(rich=True))}


def proofread(text: str, given: str) -> Reply:
    return {"text": olslab.proofread(text, _lines(given)).markdown()}


def explain(start: str, end: str, given: str) -> Reply:
    return {"text": olslab.explain(start, end, _lines(given)).markdown()}


def practice(topic: str, seed: str) -> Reply:
    if not (seed.isdecimal() and len(seed) <= MOST_DIGITS):
        raise Unreadable("A problem's number must be a whole number, such as 7.", seed[:50])
    problem = olslab.practice(topic, int(seed))
    return {"text": for_the_web(problem.markdown()), "name": problem.id, "kind": kind_of(problem)}


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


ACTIONS: dict[str, Callable[..., Any]] = {
    action.__name__: action
    for action in (preview, check, prepare, run, hint, solution, proofread, explain, practice)
}


def respond(request: str) -> str:
    """Answer a request such as {"action": "check", "name": "flat", "answer": "b0 = ybar"}."""
    arguments = json.loads(request)
    try:
        reply = ACTIONS[arguments.pop("action")](**arguments)
    except Unreadable as error:
        refusal = Judgement("unreadable", error.message, quote=error.excerpt)
        reply = {"status": refusal.status, "text": refusal.markdown()}
    return json.dumps(reply)
