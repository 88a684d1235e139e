"""The topics of practice. A topic and a seed settle a problem, and together they are its name."""

import hashlib
import random
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from numbers import Integral

import numpy as np

from olslab.exercises.practice import keys, losses, rivals, sums, tasks
from olslab.exercises.practice.parts import TABLES, Draw
from olslab.exercises.question import Question

NUMBERS = [number for number in range(-9, 10) if abs(number) > 1]
# The two names in each bracket of a sum, where "" is a number. One bracket alone is squared.
SHAPES = [
    [("x_i", ""), ("y_i", "")],
    [("x_i", ""), ("x_i", "")],
    [("x_i", "y_i"), ("y_i", "")],
    [("y_i", "")],
    [("x_i", "xbar"), ("y_i", "")],
    [("y_i", "x_i"), ("x_i", "xbar")],
]
MEANS_ONLY = [[("x_i", ""), ("ybar", "")], [("x_i", "y_i"), ("xbar", "")]]


def _sum(name: str, draw: Draw) -> Question:
    """A seed that ends in 0 needs no centred sum, so it can be done after the first lesson."""
    return keys.rewrite(name, _product(draw, MEANS_ONLY if name.endswith("0") else SHAPES))


def _product(draw: Draw, shapes: list[list[tuple[str, str]]]) -> sums.SumOfProducts:
    brackets = []
    for first, second in draw.one_of(shapes):
        number = draw.one_of([-3, -2, -1, 1, 2]) if second else draw.number()
        brackets.append([(draw.one_of([1, 1, 2, 3, 4]), first), (number, second)])
    return sums.SumOfProducts(brackets[0], brackets[-1])


def _loss(draw: Draw) -> losses.Loss:
    """Weights or a penalty, or both where the line has no number of its own."""
    line, weights = draw.one_of([*TABLES["lines"]]), draw.one_of([*losses.WEIGHTS, "equal"])
    penalty = weights != "growing" or line in ("means", "any-slope")
    if line == "point" and weights != "equal":
        weights, penalty = "given", False
    return losses.draw_loss(draw, line, weights, penalty)


def _rival(draw: Draw, kinds: Sequence[str] = (*TABLES["multipliers"], "shifted")) -> rivals.Rival:
    return rivals.draw_rival(draw, draw.one_of(kinds), offset=True)


def _mistake(draw: Draw) -> tasks.Mistake:
    """The sums and the rivals are not centred: where a sum is 0, some slips do no harm."""
    choices: list[tuple[tasks.Task, object]] = [
        (tasks.REWRITE, _product(draw, SHAPES[:4])),
        (tasks.SOLVE, _loss(draw)),
        (draw.one_of([tasks.BIAS, tasks.VARIANCE]), _rival(draw, ["shifted", "given", "x"])),
    ]
    task, parts = draw.one_of(choices)
    slipped = [task.lines(parts, slip) for slip in task.slips]
    return tasks.Mistake(parts, draw.one_of([s for s in slipped if s != task.lines(parts)]))


TOPICS = {
    "sums": _sum,
    "derivatives": lambda name, draw: keys.derivative(name, _loss(draw)),
    "normal-equations": lambda name, draw: keys.normal_equation(name, _loss(draw)),
    "moments": lambda name, draw: draw.one_of([keys.bias, keys.variance])(name, _rival(draw)),
    "find-the-error": lambda name, draw: keys.find_error(name, _mistake(draw)),
}


def practice(topic: str, seed: int | None = None) -> Question:
    """Make a new problem, to be answered like any exercise.

    Parameters
    ----------
    topic
        "sums", "derivatives", "normal-equations", "moments" or "find-the-error".
    seed
        A whole number. The same seed always gives the same problem. Left out, one is drawn.

    Examples
    --------
    >>> practice("sums", 4821).id
    'sums-4821'
    """
    if not isinstance(topic, str) or topic not in TOPICS:
        raise ValueError(f"There is no topic {topic!r}. The topics are {', '.join(TOPICS)}.")
    if seed is None:
        seed = random.SystemRandom().randrange(1000, 100_000)
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise ValueError(f"The seed must be a whole number, 0 or more, such as 7, not {seed!r}.")
    return _problem(topic, int(seed))


def named(name: str) -> Question | None:
    """The problem with a name such as "sums-4821", or None if that is no such name."""
    found = re.fullmatch(rf"({'|'.join(TOPICS)})-([0-9]+)", name)
    return _problem(found[1], int(found[2])) if found else None


@lru_cache(maxsize=64)
def _problem(topic: str, seed: int) -> Question:
    name = f"{topic}-{seed}"
    rng = np.random.RandomState(np.frombuffer(hashlib.sha256(name.encode()).digest(), "<u4"))
    question = TOPICS[topic](name, Draw(rng, NUMBERS))
    heading = (
        f"**Practice problem `{name}`.** Answer it in a cell that starts with `%%answer {name}`. "
        f'`olslab.hint("{name}")` gives a hint, and `olslab.practice("{topic}", {seed})` '
        "makes this problem again."
    )
    return replace(question, prompt=f"{heading}\n\n{question.prompt}")
