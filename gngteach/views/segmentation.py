"""The figure of a segmentation."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..algorithms.state import counted
from ..segmentation.result import Segmentation
from .picture import Picture, new_picture

WIDTH = 840
SIDE = 560  # Pictures are reduced to this before they are drawn.


def figure(result: Segmentation, steps: bool = False, theme: str = "light") -> Picture:
    """The borders on the image, the segments in their mean colors, and in false colors.

    With ``steps``, a result of the method ``"gng"`` shows all of the thesis's outputs.
    """
    if steps:
        from . import thesis

        return thesis.figure(result, theme)
    titles = {
        "boundaries": f"{result.method}: {counted(result.n_segments, 'segment')}",
        "colors": f"Mean colors, MSE {result.mse:.4f}",
        "pseudo": "False colors",
    }
    width, height = cell_size(result.labels.shape, WIDTH / 3)
    with new_picture(3 * width, height + 30, theme) as page:
        for axes, (style, title) in zip(page.subplots(1, 3), titles.items(), strict=True):
            show(axes, result.picture(style, SIDE), title)
    return page


def cell_size(shape: tuple[int, ...], room: float) -> tuple[float, float]:
    """The width and height for a picture, leaving its title at least 200 pixels."""
    height = float(np.clip((room - 8) * shape[0] / shape[1], 30, 1.15 * room))
    return min(room, max(height * shape[1] / shape[0] + 8, 200)), height


def show(axes: Axes, picture: np.ndarray, title: str) -> None:
    """Draw a picture in a thin frame, which tells its white parts from the page."""
    height, width = picture.shape[:2]
    aspect: Any = np.clip(height / width, 0.1, 3) * width / height  # One row must stay visible.
    axes.imshow(picture, aspect=aspect)
    axes.set_title(title, loc="center")
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set_visible(True)
