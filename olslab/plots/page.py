"""Put a figure on a notebook's page: once, small, and with alt text on its <img>."""

import base64
import html
import io
from functools import partial
from typing import Any, TypeVar

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

Drawing = TypeVar("Drawing")


class Panels(tuple[Axes, ...]):
    """The axes of one figure. As a cell's last value they show that figure."""

    def _ipython_display_(self) -> None:
        _show(self)


def describe(drawing: Drawing, text: str) -> Drawing:
    """Give any matplotlib figure its alt text, and return it.

    `text` says what a reader who cannot see the picture should learn from it. The text of an
    Axes describes that panel, and the text of a Figure or of `panels` replaces that of them all.

    >>> figure, ax = plt.subplots()
    >>> _ = ax.plot([0, 1], [0, 2])
    >>> alt_text(describe(ax, "A line through the origin with slope 2."))
    'A line through the origin with slope 2.'
    """
    figure = figure_of(drawing)
    vars(drawing if isinstance(drawing, Axes) else figure)["olslab_alt"] = text
    # IPython looks for this hook on the object, so no other figure is affected.
    for owner in (figure, *figure.axes):
        vars(owner)["_ipython_display_"] = partial(_show, figure)
    return drawing


def alt_text(drawing: Axes | Figure | Panels) -> str:
    """Return the alt text of the figure that `drawing` belongs to.

    >>> alt_text(describe(plt.figure(), "A blank page."))
    'A blank page.'
    """
    figure = figure_of(drawing)
    texts = [text for ax in figure.axes if (text := own_text(ax))]
    if len(texts) > 1:
        texts = [f"Panel {number}: {text}" for number, text in enumerate(texts, 1)]
    return own_text(figure) or " ".join(texts)


def own_text(owner: Axes | Figure) -> str:
    return vars(owner).get("olslab_alt", "")


def figure_of(drawing: Any) -> Figure:
    if not isinstance(drawing, Axes | Figure | Panels):
        raise TypeError(f"Expected a matplotlib Axes or Figure, not {type(drawing).__name__}.")
    return (drawing[0] if isinstance(drawing, Panels) else drawing).figure.figure


def take_picture(drawing: Axes | Figure | Panels) -> dict[str, str]:
    """Return the figure's outputs by MIME type, and close it so that it is not shown again."""
    figure, drawn, packed = figure_of(drawing), io.BytesIO(), io.BytesIO()
    # The drawing is a TIFF, which is quick to write because it is not compressed.
    crop = None if figure.get_layout_engine() else "tight"
    figure.savefig(drawn, format="tiff", dpi=160, facecolor="auto", bbox_inches=crop)
    plt.close(figure)
    _with_palette(Image.open(drawn).convert("RGB")).save(packed, "png")
    png, alt = base64.b64encode(packed.getvalue()).decode(), alt_text(figure)
    # JupyterLab puts no alt text on an image/png output, so it gets HTML; PDF export needs the PNG.
    tag = (
        f'<img alt="{html.escape(alt)}" width="{figure.get_figwidth() * 100:.0f}" '
        f'style="max-width: 100%; border-radius: 6px" src="data:image/png;base64,{png}">'
    )
    return {"text/html": tag, "image/png": png, "text/plain": alt}


def _with_palette(picture: Image.Image) -> Image.Image:
    """Return the picture in 256 colours, which store in under half the space."""
    small = picture.quantize(256, Image.Quantize.MAXCOVERAGE)
    # Each colour becomes the mean of its pixels. Otherwise a pale blue area could turn grey.
    entries, pixels = np.asarray(small).ravel(), np.asarray(picture).reshape(-1, 3)
    counts = np.bincount(entries).clip(min=1)
    means = np.column_stack([np.bincount(entries, channel) / counts for channel in pixels.T])
    small.putpalette(means.round().astype(np.uint8).tobytes())
    return small


def _show(drawing: Figure | Panels) -> None:
    display(take_picture(drawing), raw=True)
