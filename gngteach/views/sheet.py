"""A picture on which thumbnails and words are placed by the pixel, from the top left."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.patches import Rectangle

from ..recognition.folders import printable
from .picture import Picture
from .theme import theme_named


class Sheet:
    def __init__(self, width: float, height: float, theme: str) -> None:
        self.theme, self.picture = theme_named(theme), Picture(width, height)
        self.axes = self.picture.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        self.axes.set_axis_off()
        self.axes.set_autoscale_on(False)

    def image(self, pixels: np.ndarray, x: float, y: float, side: float, **style: Any) -> None:
        """Fit an image into the middle of a framed square."""
        height, width = np.multiply(pixels.shape[:2], side / max(pixels.shape[:2]))
        left, top = x + (side - width) / 2, y + (side - height) / 2
        extent = left, left + width, top + height, top
        self.axes.imshow(pixels, extent=extent, aspect="auto", **style)
        self.box(left, top, width, height, self.theme.rule, linewidth=0.6)

    def box(
        self, x: float, y: float, width: float, height: float, color: str, **style: Any
    ) -> None:
        """An outline, or with ``fill=True`` a bar."""
        style = {"fill": False, "linewidth": 1.5, **style}
        self.axes.add_artist(Rectangle((x, y), width, height, color=color, **style))

    def text(self, words: str, x: float, y: float, size: float = 8, **style: Any) -> None:
        """Words whose top is at ``y``."""
        self.axes.text(x, y, words, fontsize=size, **{"va": "top", **style})


@contextmanager
def new_sheet(width: float, height: float, theme: str = "light") -> Iterator[Sheet]:
    """A sheet. What is drawn inside the block has the package's style."""
    with matplotlib.rc_context(theme_named(theme).rc):
        yield Sheet(width, height, theme)


def caption(name: str, room: int, lines: int = 1) -> str:
    """An image's name in lines of ``room`` characters. Of a longer one, the end is kept."""
    font = get_font(findfont(FontProperties()))
    text = "".join(x if font.get_char_index(ord(x)) else "□" for x in printable(name))
    if len(textwrap.wrap(text, room)) > lines:
        text = text.rpartition("/")[2]
    while len(rows := textwrap.wrap(text, room)) > lines:
        text = "…" + text[2:]
    return "\n".join(rows)
