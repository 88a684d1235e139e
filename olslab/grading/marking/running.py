"""Carry out a notebook's steps in the sandbox, going on past any step that loses the kernel."""

import json
from dataclasses import dataclass, field
from typing import Any

from olslab.grading.marking.assignment import Assignment
from olslab.grading.marking.match_cells import Instruction
from olslab.grading.sandbox import Kernel, Launcher, Lost

CELLS_OF_TIME = 8  # a whole submission may take this many times the limit for one cell
OUTPUT_BYTES = 5_000_000  # kept of one submission's outputs


@dataclass
class Run:
    """What came out of the sandbox: outputs by the cell's code, answers by name.

    `checksums` pairs the name of each set-up cell with the checksums of the data that it made.
    `last_checksums` has those of the same variables at the end of the run.
    """

    outputs: dict[str, dict[str, Any]] = field(default_factory=dict)
    answers: dict[str, dict[str, Any]] = field(default_factory=dict)
    checksums: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    last_checksums: dict[str, Any] = field(default_factory=dict)
    finished: bool = False
    room: int = OUTPUT_BYTES

    def error(self, code: str) -> str:
        """How the cell with this code failed, or "" if it did not."""
        return self.outputs.get(code, {}).get("error", "")

    @property
    def changed_data(self) -> list[str]:
        """The variables whose numbers the student's code changed after they were set up."""
        made = {name: value for _, cell in self.checksums for name, value in cell.items()}
        return [name for name, last in self.last_checksums.items() if made.get(name, last) != last]

    def keep(self, step: Instruction, reply: dict[str, Any]) -> None:
        """Take note of the reply to one step."""
        if step.action == "take":
            self.answers[step.subject] = reply
        elif step.action == "compare":
            self.checksums.append((step.subject, reply))
        elif step.action == "compare again":
            self.last_checksums |= reply
        elif step.subject not in self.outputs or reply["error"]:
            self.room -= len(json.dumps(reply))
            self.outputs[step.subject] = reply if self.room > 0 else {"error": reply["error"]}


class Runner:
    """Runs one notebook after another. `cases` holds the arguments for each function."""

    def __init__(self, assignment: Assignment, launcher: Launcher, cases: dict, seconds: float):
        self.assignment, self.launcher = assignment, launcher
        self.cases, self.seconds = cases, seconds
        self.files = assignment.files()

    def run(self, steps: list[Instruction]) -> Run:
        """Carry out a plan. When a step loses the kernel, start again without that step."""
        run = Run()
        seconds_left = CELLS_OF_TIME * self.seconds
        while not run.finished and seconds_left > 0:
            with self.launcher.kernel(self.files) as kernel:
                kernel.stopwatch.total = 0  # starting Python is not the student's doing
                for step in steps:
                    if kernel.stopwatch.total > seconds_left:
                        return run
                    try:
                        run.keep(step, self._ask(kernel, step))
                    except Lost as how:
                        run.keep(step, {"error": f"it {how}"})
                        steps = [other for other in steps if other != step]
                        break
                else:
                    run.finished = True
                seconds_left -= kernel.stopwatch.total
        return run

    def _ask(self, kernel: Kernel, step: Instruction) -> dict[str, Any]:
        if step.action == "take":
            return kernel.ask(self.seconds, "take", step.subject, self.cases.get(step.subject))
        if step.action in ("compare", "compare again"):
            names = self.assignment.source[step.subject].names_set
            return kernel.ask(self.seconds, "fingerprint", names)
        reply = kernel.ask(self.seconds, "run", step.subject)  # which may be forged
        error = " ".join(str(reply.get("error", ""))[:300].split())
        if "MemoryError" in error:  # what it took would starve later cells
            raise Lost("ran out of memory")
        pictures = reply.get("pictures")
        pictures = list(map(str, pictures)) if isinstance(pictures, list) else []
        return {"text": str(reply.get("text", "")), "pictures": pictures, "error": error}
