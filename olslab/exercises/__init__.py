"""The kinds of question, for lessons and assignments alike."""

# ruff: noqa: F401 (each name is imported here for others to use)

from olslab.exercises.calls import Stopwatch, call_each
from olslab.exercises.chains import Steps
from olslab.exercises.forms import Form
from olslab.exercises.functions import Function, samples
from olslab.exercises.judgement import Judgement
from olslab.exercises.numeric import Follows, Number
from olslab.exercises.planted import FindError
from olslab.exercises.question import Blank, Question, Slip
from olslab.exercises.results import Equation, Expression
from olslab.exercises.session import answer_in_cell
from olslab.exercises.verbal import Choice, Written
from olslab.symbolic import Unreadable
