"""Each lesson from top to bottom on one core: seconds with the kernel's start, and peak memory."""

import os
import tempfile
import time

import nbformat
from nbclient import NotebookClient

from olslab.launch import lessons

PEAK = "print(next(line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line))"


def measure(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        client = NotebookClient(notebook, resources={"metadata": {"path": folder}})
        client.execute()
    return time.perf_counter() - started, int(notebook.cells[-1].outputs[0].text) / 1024


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("| Lesson | Seconds | Peak MB |\n|---|---|---|")
    for path in lessons():
        seconds, megabytes = measure(path)
        print(f"| {path.stem} | {seconds:.1f} | {megabytes:.0f} |", flush=True)
