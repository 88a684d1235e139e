"""Partial credit: the points that an answer earns short of being right, and how they arose."""

import math
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from olslab.exercises import Judgement, Number, Slip, Steps
from olslab.symbolic import Statement, formula


def credit(question: Any, verdict: Judgement, most: float) -> tuple[float, str]:
    """What an answer that is not correct earns of `most` points, and a sentence on that."""
    slips = question.slips if verdict.slip else ()
    declared = next((slip.share for slip in slips if slip.name == verdict.slip), 0)
    share = max(declared, verdict.share)
    if not share:
        return 0, ""
    points = rounded(share, most)
    account = f"The automatic mark for this is {share:.0%} of {most:g}"
    if not math.isclose(points, share * most):
        account += f", which is rounded to {points:g}"
    return points, f"{account}."


def rounded(share: float, most: float) -> float:
    """A share of the points, to the nearest half point, or quarter of a small question.

    Only a whole share earns all the points.

    >>> rounded(0.67, 3), rounded(0.9, 2), rounded(0.05, 3), rounded(0.3, 1), rounded(1, 2)
    (2.0, 1.5, 0.0, 0.25, 2)
    """
    if share >= 1 or not most:
        return most
    step = min(0.5, most / 4)
    return min(step * math.floor(share * most / step + 0.5), most - step)


def is_of_another_version(question: Any, verdict: Judgement) -> bool:
    """A classmate's derivation looks like one slip in its first line, and sound work after it."""

    def constants(*lines: Statement) -> set[str]:
        text = " ".join(formula(line, rich=False) for line in lines)
        return set(re.findall(r"\d{2,}", text))

    if verdict.status != "wrong" or not isinstance(question, Steps):
        return False
    asked = constants(question.posed)
    return len(asked & constants(*verdict.understood)) < len(asked) / 2


def earlier_question(question: Any) -> str:
    """The name of the question whose answer this one goes on from; empty if there is none."""
    follows = question.follows if isinstance(question, Number) else None
    return follows.earlier if follows else question.builds_on


def followed_through(question: Any, questions: dict[str, Any], taken: dict[str, Any]) -> Any:
    """A question that also knows the number which follows from the student's earlier answer."""
    if not isinstance(question, Number) or not question.follows:
        return question
    name, compute, share = question.follows
    # Either answer may be missing or unreadable, and `compute` may refuse a wrong one.
    with suppress(Exception):
        first, second = taken[name]["value"], taken[question.id]["value"]
        earlier, given = Number.read(first).value, Number.read(second).value
        if question.judge(second).status == "correct":
            return question
        if questions[name].judge(first).status == "correct":  # but it may have been rounded
            own = replace(question, answer=compute(earlier))
            return own if own.judge(second).status == "correct" else question
        # The student may have gone on with more digits than they gave.
        rounding = questions[name].tolerance
        values = [compute(earlier + error) for error in (-rounding, 0, rounding)]
        if min(values) - question.tolerance <= given <= max(values) + question.tolerance:
            message = f"It follows rightly from your answer to `{name}`, which is wrong."
            return replace(question, slips=[Slip(f"follows from {name}", given, message, share)])
    return question
