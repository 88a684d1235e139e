"""The kinds of question, and how each judges its answer."""

# ruff: noqa: F401 (each name is imported here for others to use)

from olslab.exercises.kinds.calls import Stopwatch, call_each
from olslab.exercises.kinds.chains import Steps
from olslab.exercises.kinds.functions import Case, Function, samples
from olslab.exercises.kinds.numeric import Follows, Number
from olslab.exercises.kinds.planted import FindError
from olslab.exercises.kinds.results import Equation, Expression
from olslab.exercises.kinds.verbal import Choice, Written
