"""From the rows that a student has written to the lines that a question judges."""

# ruff: noqa: F401 (each name is imported here for others to use)

from olslab.exercises.reading.arranging import as_equations, as_expressions
from olslab.exercises.reading.excerpts import (
    Excerpt,
    before_another_quantity,
    before_last_values,
    before_remarks,
    last_statement,
)
from olslab.exercises.reading.labels import SIGN_LOST, check_label, check_sign, check_word, misnamed
from olslab.exercises.reading.naming import in_names_of
from olslab.exercises.reading.reasons import doubt_about_reasons
from olslab.exercises.reading.scripts import WORDS_PASSED, Script, WrittenLine
from olslab.exercises.reading.second_thoughts import CONCLUSION, RETRACTION, after, refuse_a_hedge
from olslab.exercises.reading.side_facts import FACT_PASSED
