"""The leaps on which `explain` is tried."""

from itertools import pairwise
from pathlib import Path

from olslab.exercises import Algebra, bank
from olslab.symbolic.syntax import statement


def textbook_leaps():
    """The start, the end and the givens of each leap in leaps.txt."""
    text = Path(__file__).with_name("leaps.txt").read_text(encoding="utf-8")
    leaps = []
    for row in text.splitlines():
        if not row.startswith("#"):
            ends, *given = row.split(" | ")
            start, end = (side.split("; ") if ";" in side else side for side in ends.split(" -> "))
            leaps.append((start, end, given))
    return leaps


def exercise_leaps():
    """From the start of each lesson's exercise to its answer, and each step of its working."""
    whole, steps = [], []
    for question in (each for number in bank.LESSONS for each in bank.lesson(number)):
        if isinstance(question, Algebra) and question.start is not None:
            whole.append((question.opening[0], question.goal, question.given))
            lines = [*question.opening, *(statement(line) for line, _ in question.working)]
            steps += [(old, new, question.given) for old, new in pairwise(lines)]
    return whole, steps
