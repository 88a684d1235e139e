"""Judge the lines that a student supplies for a derivation with lines missing."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, starmap

from olslab.exercises.forms import same_writing
from olslab.exercises.judgement import MOST, Judgement
from olslab.exercises.tutor.judged_lines import mark, true_by_luck
from olslab.exercises.tutor.tutor import ALL_PROVED, Tutor
from olslab.symbolic import Statement
from olslab.symbolic.moves import SHORT


def judge_gaps(tutor: Tutor, missing: Collection[int], lines: Sequence[Statement]) -> Judgement:
    """The answer may repeat the lines that the question shows, but they fill no gap."""
    entries = list(tutor.follow(lines))
    model = [tutor.start, *(line for line, _ in tutor.model)]
    runs = groupby(range(len(model)), key=lambda place: place in missing)
    gaps = [list(places) for is_missing, places in runs if is_missing]
    unfilled, stops = [], []  # the gaps that are left, and the last true line in each
    for gap in gaps:
        before = model[gap[0] - 1]
        own = [e for e in entries if e.kind == "true" and _fits(tutor, model, gap, e.line)]
        if own:  # its move starts from the line that the question shows above it
            entries[own[0].number - 1] = tutor.explained(own[0], before)
        if not _is_bridged(tutor, model, gap, [each.line for each in own]):
            begun = [each.line for each in own if not tutor.is_same(each.line, model[gap[-1]])]
            unfilled.append(gap)
            stops.append(begun[-1] if begun else before)
    marks = tuple(map(mark, entries))
    lucky = [true_by_luck(entry.number, entry.luck) for entry in entries if entry.luck]
    if any(entry.kind == "false" for entry in entries):
        judgement = tutor.first_mistake(entries)
    elif lucky:
        judgement = lucky[0]
    elif unfilled:
        gap = unfilled[0]
        place = "the gap" if len(gaps) == 1 else f"gap {gaps.index(gap) + 1} of {len(gaps)}"
        advice = f" It has {len(gap)} lines." if len(gap) > 1 else ""
        is_last = gap[-1] == len(model) - 1 and len(lines) >= len(missing)
        if is_last and (complaint := tutor.question.unfinished(lines[-1])):
            advice = f" {complaint}"
        message = f"Every line is true, but a step is missing: {place} is not yet filled.{advice}"
        shown = [line for k, line in enumerate(model) if k not in missing]
        is_sure = all(any(tutor.is_same(line, each) for each in shown) for line in lines)
        judgement = Judgement("wrong-form", message, doubtful=not is_sure)
    else:
        return Judgement("correct", ALL_PROVED, marks=marks)
    filled = len(gaps) - len(unfilled)
    share = round(min(filled / len(gaps), MOST), 2)
    account = f"The missing lines make {len(gaps)} gaps, and the true lines fill {filled}."
    if len(gaps) == 1:
        account = "The true lines are enough to fill the gap."
    reached = stops[0] if stops else None
    return replace(
        judgement, marks=marks, share=share, account=account if filled else "", reached=reached
    )


def _fits(tutor: Tutor, model: list[Statement], gap: list[int], line: Statement) -> bool:
    """Whether a line is one of the gap's own, or else is new and lies on the way across it."""
    if alike := [place for place, each in enumerate(model) if same_writing(line, each)]:
        same = [place for place in alike if tutor.is_same(line, model[place])]
        if same or set(alike).isdisjoint(gap):
            return not set(same).isdisjoint(gap)
    if gap[-1] == len(model) - 1 and not tutor.question.unfinished(line):
        return True
    before, after = model[gap[0] - 1], model[min(gap[-1] + 1, len(model) - 1)]
    pairs = [(before, after), (before, line), (line, after)]
    whole, *parts = (step.effort if step else 0 for step in starmap(tutor.guide.step, pairs))
    is_near = sum(parts) <= whole + len(gap)  # a detour of one move for each missing line
    return is_near and tutor.is_between(before, line, after, least=0.5)


def _is_bridged(tutor: Tutor, model: list[Statement], gap: list[int], own: list[Statement]) -> bool:
    """Whether there are as many lines as were left out, or fewer in steps that are still short."""
    is_last = gap[-1] == len(model) - 1
    if not own or (is_last and tutor.question.unfinished(own[-1])):
        return False
    chain = [model[gap[0] - 1], *own]
    if not is_last:
        chain.append(model[gap[-1] + 1])
    steps = starmap(tutor.guide.step, pairwise(chain))
    is_short = len(set(chain)) > 2 and all(step and step.effort <= SHORT for step in steps)
    return len(set(own)) >= len(gap) or is_short
