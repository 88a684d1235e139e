"""Follow a derivation line by line, and give hints from where it stands."""

# ruff: noqa: F401 (each name is imported here for others to use)

from olslab.exercises.tutor.gaps import judge_gaps
from olslab.exercises.tutor.hints import way_on
from olslab.exercises.tutor.tutor import Tutor
