"""Time from moving a slider to the redrawn picture, in JupyterLab in Chromium.

The peer is the same figure under ipywidgets' `interact`, shown by matplotlib's inline backend.
"""

import statistics
import tempfile
from pathlib import Path

from tests.browser.lab import CHROMIUM, jupyter_lab, write_notebook

MOVES = (["ArrowRight"] * 5 + ["ArrowLeft"] * 5) * 2
SETUP = """
import matplotlib.pyplot as plt, numpy as np
from ipywidgets import interact
from olslab import datasets, explorers, fit, plots

def inline(ax):
    del ax.figure._ipython_display_  # so that the peer does not pay for our smaller PNG
    plt.show()

x, y = datasets.hubble().distance, datasets.hubble().velocity
u, v = np.random.default_rng(0).normal(size=(2, 400))
"""
FIGURES = {
    "Squares, 24 points": (
        "explorers.squares(x, y)",
        "@interact(b0=(-500, 500))\ndef _(b0): inline(plots.squares(x, y, b0, 0))",
    ),
    "Squares, 400 points": (
        "explorers.squares(u, v)",
        "@interact(b0=(-1, 1, 0.01))\ndef _(b0): inline(plots.squares(u, v, b0, 0))",
    ),
    "Sampling distribution": (
        "explorers.sampling()",
        """@interact(n=(3, 100))
def _(n=10):
    x = np.linspace(2, 8, n)
    b1, b0 = np.polyfit(x, (2 + x / 2 + np.random.normal(0, 1.5, (1000, n))).T, 1)
    left, right = plots.panels(2, share=False)
    plots.refits(x, b0[:40], b1[:40], truth=(2, 0.5), ax=left)
    inline(plots.sampling_distribution(b1, truth=0.5, sd=1.5 / np.sqrt(n * x.var()), ax=right))""",
    ),
    "Point to move": (
        "explorers.leverage(x, y)",
        """@interact(px=(0, 4, 0.05))
def _(px):
    ax = plots.fitted_line(fit([*x, px], [*y, 0]))
    inline(plots.fitted_line(fit(x, y), points=False, colour=plots.GREY, ax=ax))""",
    ),
}

# The clock starts at the key press, and stops once a frame with the new picture has been painted.
WATCH = """cell => {
    const picture = () => cell.querySelector("svg[role=img]")?.innerHTML
        ?? cell.querySelector(".jp-OutputArea img")?.src;
    const frame = () => new Promise(requestAnimationFrame), before = picture();
    window.redrawn = new Promise((done, fail) => addEventListener("keydown", async event => {
        setTimeout(() => fail(new Error("The picture did not change.")), 30000);
        do await frame(); while (!picture() || picture() === before);
        await cell.querySelector(".jp-OutputArea img")?.decode();
        setTimeout(() => done(performance.now() - event.timeStamp));
    }, {once: true, capture: true}));
}"""


def median_redraw(lab, source):
    lab.run_cell(1, source)
    cell = lab.notebook.locator(".jp-CodeCell").nth(1)
    cell.locator(".jp-OutputArea img, svg[role=img]").wait_for()
    cell.get_by_role("slider").first.focus()
    times = []
    for key in MOVES:
        lab.page.wait_for_timeout(250)  # past ipywidgets' throttle, so each move starts at rest
        cell.evaluate(WATCH)
        lab.page.keyboard.press(key)
        times.append(lab.page.evaluate("window.redrawn"))
    return statistics.median(times)


def main():
    print("| Slider to redraw (median) | olslab | inline `interact` | Ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        write_notebook(Path(folder) / "sliders.ipynb", SETUP, "")
        with jupyter_lab(folder) as lab:
            lab.open("sliders.ipynb")
            lab.run_cell(0)
            for name, sources in FIGURES.items():
                ours, peer = (median_redraw(lab, source) for source in sources)
                print(f"| {name} | {ours:.0f} ms | {peer:.0f} ms | {peer / ours:.1f}x |")


if __name__ == "__main__":
    if CHROMIUM:
        main()
    else:
        print("Skipped: there is no chromium on PATH.")
