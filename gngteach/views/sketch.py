"""The points that a user is drawing."""

from typing import Any

import numpy as np
from PIL import Image

from .picture import DPI, Picture
from .theme import theme_named
from .view import HEIGHT, WIDTH

SPRAY = 0.012  # The spread of the points around the pointer, as a share of the picture's height.


def spray(start: np.ndarray, end: np.ndarray, span: Any, seed: int) -> np.ndarray:
    """Points around a stretch of a stroke. ``span`` is the picture's height, in x and y units."""
    path = np.linspace(start, end, 4 + int(np.linalg.norm((end - start) / span) * 200))
    points = np.random.default_rng(seed).normal(path, SPRAY * span)
    return points.round(3 - round(np.log10(np.min(span))))


def sketch(points: np.ndarray, scale: float, theme: str) -> Image.Image:
    """(samples, 2) points on a pad of height 1."""
    colors = theme_named(theme)
    page = Picture(WIDTH, HEIGHT, facecolor=colors.paper, edgecolor=colors.rule, linewidth=2)
    page.set_dpi(DPI * scale)
    axes = page.add_axes((0, 0, 1, 1), xlim=(0, WIDTH / HEIGHT), ylim=(0, 1))
    axes.set_axis_off()
    axes.plot(*points.T, "o", color=colors.unit, markersize=2.6, markeredgewidth=0)
    if not len(points):
        page.text(0.5, 0.5, "Drag here to draw points", color=colors.soft, ha="center", size=13)
    pixels, size = page.canvas.print_to_buffer()  # type: ignore[attr-defined]
    return Image.frombytes("RGBA", size, pixels)
