"""Each student's own version of a question. The author chooses its shape, and `rng` its numbers.

Every version has a number of two digits, and no practice problem or lesson of its shape has one.
"""

from typing import Any

import numpy as np

from olslab.exercises.practice import losses, rivals, sums, tasks
from olslab.exercises.practice.parts import TABLES, Draw

NUMBERS = range(11, 60)
# One slip for each step of a derivation, so that no line is a better guess than another.
PLANTED = {
    "sums": ["sign", "constant once", "total as mean", "short cut sign", "half multiplied"],
    "normal-equation": ["half divided", "bracket sign", "moved sign", "upside down"],
    "variance": [
        "divisor not squared",
        "weights not squared",
        "sigma, not squared",
        "square of sum",
    ],
}


def product(rng: np.random.RandomState) -> sums.SumOfProducts:
    """A sum such as Σ(2xᵢ + 17)(3yᵢ − 4)."""
    draw = Draw(rng, NUMBERS)
    left = [(draw.small(), "x_i"), (draw.number(), "")]
    return sums.SumOfProducts(left, [(draw.small(), "y_i"), (-draw.small(), "")])


def loss(
    rng: np.random.RandomState, line: str, weights: str = "equal", penalty: bool = False
) -> losses.Loss:
    """A loss for a kind of line, with "equal", "given" or "growing" weights."""
    lines = TABLES["lines"]
    if line not in lines or weights not in losses.WEIGHTS:
        raise ValueError(f"The lines are {[*lines]}, and the weights {[*losses.WEIGHTS]}.")
    if "{a}" not in lines[line]["residual"] and weights != "growing" and not penalty:
        raise ValueError("All students would have the same loss. Add a penalty or growing weights.")
    return losses.draw_loss(Draw(rng, NUMBERS), line, weights, penalty)


def rival(rng: np.random.RandomState, damped: bool = False) -> rivals.Rival:
    """A slope such as Σ(xᵢ + 17)yᵢ / Σxᵢ(xᵢ + 17) or, if damped, Σxᵢ(yᵢ − 12) / (30 + Σxᵢ²)."""
    return rivals.draw_rival(Draw(rng, NUMBERS), "x" if damped else "shifted", offset=damped)


def mistake(rng: np.random.RandomState, topic: str = "sums") -> tasks.Mistake:
    """Five or six lines with one slip, about "sums", a "normal-equation" or a "variance"."""
    parts: Any
    if topic == "sums":
        task, parts = tasks.REWRITE, product(rng)
    elif topic == "normal-equation":
        task, parts = tasks.SOLVE, loss(rng, "known-slope", penalty=True)
    elif topic == "variance":
        task, parts = tasks.VARIANCE, rival(rng)
    else:
        raise ValueError(f"The topics are {[*PLANTED]}.")
    return tasks.Mistake(parts, task.lines(parts, Draw(rng, NUMBERS).one_of(PLANTED[topic])))
