"""One large picture, for a screen that shows no plot."""

import numpy as np
from PIL import Image

from .theme import theme_named
from .view import HEIGHT, WIDTH


def framed(picture: np.ndarray, scale: float, theme: str) -> Image.Image:
    """An 8-bit RGB picture, fitted into the size of a view."""
    size = int(WIDTH * scale), int(HEIGHT * scale)
    enlarging = picture.shape[1] < size[0] and picture.shape[0] < size[1]
    how = Image.Resampling.NEAREST if enlarging else Image.Resampling.HAMMING
    image = Image.fromarray(picture)
    fit = min(size[0] / image.width, size[1] / image.height)
    image = image.resize((max(1, int(image.width * fit)), max(1, int(image.height * fit))), how)
    page = Image.new("RGB", size, theme_named(theme).paper)
    page.paste(image, ((size[0] - image.width) // 2, (size[1] - image.height) // 2))
    return page
