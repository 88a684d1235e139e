"""Questions and their judge, for lessons and assignments alike.

Other folders use the names here, and the modules `bank`, `practice` and `workspace`.
"""

# ruff: noqa: F401 (each name is imported here for others to use)

from olslab.exercises.algebra import Algebra
from olslab.exercises.forms import Form
from olslab.exercises.judgement import HEADINGS, Judgement
from olslab.exercises.kinds import (
    Case,
    Choice,
    Equation,
    Expression,
    FindError,
    Follows,
    Function,
    Number,
    Steps,
    Stopwatch,
    Written,
    call_each,
    samples,
)
from olslab.exercises.question import Blank, Question, Slip, is_blank
from olslab.exercises.session import answer_in_cell, check, hint, progress, solution
from olslab.symbolic import Unreadable
