"""The lessons' exercises with their keys. Each `lessonNN.py` holds a list, `QUESTIONS`."""

import difflib
import pkgutil
from importlib import import_module

from olslab.exercises.question import Question

LESSONS = sorted(
    int(module.name.removeprefix("lesson")) for module in pkgutil.iter_modules(__path__)
)


def lesson(number: int) -> list[Question]:
    """The questions of one lesson, in order."""
    if number not in LESSONS:
        raise ValueError(f"There is no lesson {number!r}: they run from 0 to {LESSONS[-1]}.")
    return import_module(f"{__name__}.lesson{int(number):02}").QUESTIONS


def find(name: str) -> Question:
    """The question with this name."""
    names = []
    for number in LESSONS:
        for question in lesson(number):
            if question.id == name:
                return question
            names.append(question.id)
    (nearest,) = difflib.get_close_matches(str(name)[:100].lower(), names, n=1, cutoff=0)
    raise ValueError(f'There is no exercise called {name!r}. Did you mean "{nearest}"?')
