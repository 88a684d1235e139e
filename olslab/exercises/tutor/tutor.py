"""Follow a student's derivation: the move at each line, what is missing, and how far it gets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise, takewhile

from olslab.exercises.algebra import Algebra
from olslab.exercises.forms import Form, same_but_for_sides, same_writing
from olslab.exercises.judgement import MOST, Judgement, left_to_do
from olslab.exercises.tutor.judged_lines import SEVERAL, JudgedLine, mark, true_by_luck
from olslab.symbolic import Statement, formula, trees
from olslab.symbolic.moves import SHORT, Guide, Move, Step, luck_in

# Efforts, in which a move counts 1 and routine tidying a half. Any step may be `SHORT`.
FAIR = 3.5  # the step to the first line that parts the work may do this much
LONG = 5  # and any later step this much
RESEMBLANCE = 0.75  # of a slip to the line that was meant
ALL_PROVED = "Every line is proved for any n."
SCALING = "scale both sides"
TIDYING = {"collect like terms", "move terms across"}


@dataclass(frozen=True)
class Tutor:
    """Judges derivations from the start of a question to its answer.

    `checkpoints` can only speak for a derivation: one that meets them has shown its work.
    A step of the `model`, a list of lines with their reasons, is never too long.
    """

    question: Algebra
    checkpoints: Sequence[tuple[str, Form]] = ()
    model: Sequence[tuple[Statement, str]] = ()

    @property
    def guide(self) -> Guide:
        return self.question.guide

    @property
    def start(self) -> Statement:
        return self.question.opening[0]

    def judge(self, lines: Sequence[Statement]) -> Judgement:
        entries = list(self.follow(lines))
        true = [entry for entry in entries if entry.kind == "true"]
        complaint = self.question.unfinished(lines[-1])
        end = self.question.goal if complaint or len(true) < len(entries) else lines[-1]
        is_enough = bool(self.checkpoints) and not self._unmet(true, lines[-1])
        leap = None if is_enough else self._leap(true, end)
        flaw = next((entry for entry in true if entry is leap or entry.luck), None)
        marks = tuple(mark(entry, is_leap=entry is leap and not entry.is_over) for entry in entries)
        doubtful = any(entry.step is None for entry in true)
        if len(true) < len(entries):
            judgement = self.first_mistake(entries)
        elif flaw and flaw.luck:
            judgement = true_by_luck(flaw.number, flaw.luck)
        elif complaint:
            judgement = left_to_do("Every line is true, but the last is not the end.", complaint)
        elif leap:
            judgement = self._step_missing(true, leap)
        else:
            doubtful |= is_enough and self._only_scales(true, end)
            return Judgement("correct", ALL_PROVED, marks=marks, doubtful=doubtful)
        sound = true[: true.index(flaw)] if flaw else true
        share, account = self._share(sound, [] if flaw else entries)
        judgement = replace(judgement, marks=marks, share=share, account=account)
        reached = sound[-1].line if sound else self.start
        return replace(judgement, reached=reached, doubtful=judgement.doubtful or doubtful)

    def follow(self, lines: Sequence[Statement]) -> Iterator[JudgedLine]:
        """Judge each line from the last true one or, after a mistake, from the one before."""
        last_true = previous = self.start
        for number, line in enumerate(lines, start=1):
            is_true = previous is last_true or self.question.matches(last_true, line)
            source = last_true if is_true else previous
            verdict = self.question.compare(source, line)
            if not is_true and verdict.divides_by_zero:
                # After a slip, the student may divide by what stands where a given divisor would.
                allowing = self.question.setting.also(nonzero=trees.divisors(*line.sides))
                verdict = self.question.compare(source, line, allowing.for_proofs()) or verdict
            if verdict and is_true:
                entry = JudgedLine(
                    number, line, source, "true", verdict, is_over=source is not previous
                )
                yield self.explained(entry, source)
                last_true = line
            elif verdict:
                yield JudgedLine(number, line, source, "carried", verdict)
            else:
                yield JudgedLine(number, line, source, "false", verdict)
            previous = line

    def explained(self, entry: JudgedLine, old: Statement) -> JudgedLine:
        """A true line with its moves from `old`, or the author's reason for a step of the model."""
        new = entry.line
        reason = self._model_reason(old, new)
        step = self.guide.step(old, new) if reason in ("", SEVERAL) else None
        if reason:
            return replace(entry, step=step or Step(new, (Move(reason),)), luck=None)
        return replace(entry, step=step, luck=luck_in(old, new, step, self.question.setting))

    def _model_reason(self, old: Statement, new: Statement) -> str:
        """The reason for a step of the model; empty for any other."""
        for (before, _), (after, reason) in pairwise([(self.start, ""), *self.model]):
            if self.is_same(new, after) and self.is_same(old, before):
                return reason or SEVERAL
        return ""

    def first_mistake(self, entries: Sequence[JudgedLine]) -> Judgement:
        entry = next(entry for entry in entries if entry.kind == "false")
        other = "the start" if entry.source is self.start else "the line before"
        why = self.question.rejection(entry.source, entry.line, entry.verdict, other)
        is_open = why.status == "undecided"
        lead = "could not be checked" if is_open else "is the first that goes wrong"
        return replace(why, message=f"Line {entry.number} {lead}. {why.message}")

    def is_same(self, one: Statement, other: Statement) -> bool:
        """Whether two lines differ only in their order. `same_writing` also collects like terms."""
        if not same_writing(one, other):
            return False
        step = self.guide.step(one, other)
        return step is None or not step.moves

    def is_between(self, first: Statement, line: Statement, last: Statement, least: float) -> bool:
        """Whether a line parts the work from `first` to `last`, with `least` effort in each part.

        Padding leaves every move still to be made after it, or needs every move before it.
        """
        whole = self.guide.step(first, last)
        before, after = self.guide.step(first, line), self.guide.step(line, last)
        if whole is None or before is None or after is None:
            return not _is_disguise(line, first) and not _is_disguise(line, last)
        is_all_left = whole.skills <= after.skills and len(after.moves) >= len(whole.moves)
        is_all_done = whole.skills <= before.skills
        return min(before.effort, after.effort) >= least and not is_all_left and not is_all_done

    def _leap(self, true: Sequence[JudgedLine], end: Statement) -> JudgedLine | None:
        """The first step that is too long. Until a line parts the work, steps must be short."""
        if all(self._model_reason(entry.source, entry.line) for entry in true):
            return None  # which saves a search
        is_begun = False
        for entry in true:
            step = entry.step
            is_begun = is_begun and not self._holds_the_start(entry.source)
            if is_begun:
                is_too_long = step is not None and step.effort > LONG
            elif self._parts_the_work(entry, end):
                is_begun = True
                is_too_long = step is not None and step.effort > FAIR
            else:
                is_too_long = step is None or step.effort > SHORT or self._is_all(entry, step, end)
            if is_too_long and not self._model_reason(entry.source, entry.line):
                return entry
        return None

    def _holds_the_start(self, line: Statement) -> bool:
        """Whether a line has come round in a circle, so that all the work is still to be done."""
        if self.start.is_expression:
            return line.has(self.start.left)
        return self.is_same(line, self.start)

    def _is_solved(self, line: Statement) -> bool:
        """Whether a line is a result already, however it is rewritten afterwards."""
        form = self.question.form
        return form.solved_for is not None and not form.complaint(line)

    def _parts_the_work(self, entry: JudgedLine, end: Statement) -> bool:
        if entry.is_padding or self._is_solved(entry.line):
            return False
        return self.is_between(self.start, entry.line, end, least=1)

    def _is_all(self, entry: JudgedLine, step: Step, end: Statement) -> bool:
        """Whether a short step does all the work, with none shown before it."""
        if self._is_solved(entry.line):
            end = entry.line
        whole, earlier = (self.guide.step(self.start, line) for line in (end, entry.source))
        # A line with just the symbols of the start is only the start, rearranged.
        is_moved = earlier and earlier.effort >= 1 and _likeness(self.start, entry.source) < 1
        if not whole or is_moved or any(self.is_same(entry.source, line) for line, _ in self.model):
            return False
        if whole.effort < 2:  # too little to part, so only the bare answer is refused
            is_bare = self.is_same(entry.source, self.start) and whole.skills <= step.skills
            return is_bare and max(len(whole.skills), len(self.model)) > 1
        is_long = (self.guide.step(self.start, self.question.goal) or whole).effort > SHORT
        return whole.skills - (TIDYING if is_long else set()) <= step.skills

    def _only_scales(self, true: Sequence[JudgedLine], end: Statement) -> bool:
        """Whether each line is the result with its divisor multiplied across, as anyone could."""
        steps = (self.guide.step(entry.line, end) for entry in true)
        return all(step and step.skills <= {SCALING} for step in steps)

    def _unmet(self, true: Sequence[JudgedLine], last: Statement) -> str:
        """The name of the first checkpoint that no line between the two ends meets, if any."""
        lines = (entry.line for entry in true if self._is_a_stage(entry, last))
        for name, form in self.checkpoints:
            # The search for each goes on from the line that met the one before.
            if all(form.complaint(line) for line in lines):
                return name
        return ""

    def _is_a_stage(self, entry: JudgedLine, last: Statement) -> bool:
        """Whether a line shows work: it is not padding, the start or the end."""
        line = entry.line
        if entry.is_padding or same_writing(line, self.start):
            return False
        if self.question.undone(line) or same_but_for_sides(line.sides, last.sides):
            return False
        return bool(self.question.form.complaint(line))

    def _step_missing(self, true: Sequence[JudgedLine], leap: JudgedLine) -> Judgement:
        """The refusal is sure only if every line is the start or the end in disguise."""
        place = "the start" if leap.number == 1 else f"line {leap.number - 1}"
        way = f"from {place} to line {leap.number}."
        message = f"Every line is true, but a step is missing: show how you get {way}"
        final = f"Every line is true, but a step is missing on the way {way}"
        last = true[-1].line
        if name := self._unmet(true, last):
            message += f" For example, show a line with {name}."
            final += f" There is no line with {name}."
        is_sure = all(self.is_same(e.line, self.start) or _is_disguise(e.line, last) for e in true)
        return Judgement("wrong-form", message, doubtful=not is_sure, final=final)

    def _share(
        self, sound: Sequence[JudgedLine], entries: Sequence[JudgedLine]
    ) -> tuple[float, str]:
        """The share of the way that is covered, and the sentence that explains it."""
        whole = self.guide.distance(self.start)
        if not whole:
            return 0, ""
        covered, nearest = 0.0, whole
        for entry in sound:
            gain = max(0, nearest - self._left(entry.line, nearest, whole))
            nearest -= gain
            # The step over a false line is not all the student's own.
            covered += max(0, gain - 1) if entry.is_over else gain
        carried = min(self._carried(entries), max(0, nearest - 1))
        own = round(min(covered / whole, MOST), 2)
        share = round(min((covered + carried) / whole, MOST), 2)
        if not share:
            return 0, ""
        account = f"The true steps cover {own:.0%} of the way from the start to the answer."
        if share > own:
            account += f" With the steps that follow rightly from the slip, it is {share:.0%}."
        return share, account

    def _left(self, line: Statement, before: float, whole: float) -> float:
        """The effort that is left after a true line, where `before` was left before it."""
        left = self.guide.distance(line) if self.question.unfinished(line) else 0
        if left is not None and left < before:
            return left
        # The search may know a shorter way than the author's, whose lines count all the same.
        for place, (own, _) in enumerate(self.model, start=1):
            if self.is_same(line, own):
                return whole * (1 - place / len(self.model))
        return whole

    def _carried(self, entries: Sequence[JudgedLine]) -> float:
        """The effort of the moves that were still needed, and were made rightly after one slip."""
        last_true = max((entry.number for entry in entries if entry.kind == "true"), default=0)
        rest = entries[last_true:]
        run = list(takewhile(lambda entry: entry.kind == "carried", rest[1:]))
        if not run or (route := self.guide.route(rest[0].source)) is None:
            return 0
        slip = rest[0]
        # The slip stands for the line that it most resembles, so only later moves can earn.
        meant = [slip.source, *(step.line for step in route)]
        likeness = [_likeness(slip.line, line) for line in meant]
        made = self.guide.step(slip.line, run[-1].line)
        if made is None or max(likeness) < RESEMBLANCE:
            return 0
        later = route[likeness.index(max(likeness)) :]
        needed = {skill for step in later for skill in step.skills}
        useful = tuple(move for move in made.moves if move.skill in needed)
        return replace(made, moves=useful).effort


def _likeness(*lines: Statement) -> float:
    """The share of their names, numbers and signs that two lines have in common."""
    symbols = [re.findall(r"\w+|[^\s()]", formula(line, rich=False)) for line in lines]
    return SequenceMatcher(None, symbols[0], symbols[1]).quick_ratio()


def _is_disguise(line: Statement, other: Statement) -> bool:
    """Whether a line is another but for its order, like terms, or terms moved across."""
    return same_writing(line, other) or same_but_for_sides(line.sides, other.sides)
