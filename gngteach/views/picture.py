"""Still figures that show themselves in a notebook, without pyplot."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from PIL import Image

from ..files import FilePath, atomic_write
from .theme import theme_named

DPI = 100  # Sizes are given in screen pixels, and a figure has this many to the inch.
NOTEBOOK_SCALE = 1.5
LARGEST_PNG = 90_000  # A notebook gets a JPEG in place of a larger PNG, which keeps it small.


class Picture(Figure):
    """A matplotlib figure that a notebook shows as a cell's result."""

    def __init__(self, width: float = 640, height: float = 360, **options: Any) -> None:
        super().__init__(figsize=(width / DPI, height / DPI), dpi=DPI, **options)
        FigureCanvasAgg(self)

    def save(self, path: FilePath, dpi: float = 200) -> None:
        """Write a PNG, SVG or PDF file, as the name's ending says."""
        with atomic_write(path) as file:
            self.savefig(file, format=Path(path).suffix[1:].lower() or "png", dpi=dpi)

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=DPI * NOTEBOOK_SCALE, metadata={"Software": None})
        return file.getvalue()

    def bundle(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The data and metadata of a notebook output, for a result's ``_repr_mimebundle_``."""
        return image_bundle(self._repr_png_(), round(self.get_figwidth() * DPI), repr(self))

    def _ipython_display_(self) -> None:
        from IPython.display import display

        data, metadata = self.bundle()
        display(data, metadata=metadata, raw=True)

    def __repr__(self) -> str:
        return "<Picture>"


def image_bundle(png: bytes, width: int, text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """A notebook output of a picture that is shown ``width`` pixels wide."""
    kind, data = "image/png", png
    if len(png) > LARGEST_PNG:
        jpeg = encode(Image.open(io.BytesIO(png)), "jpeg")
        kind, data = ("image/jpeg", jpeg) if len(jpeg) < len(png) else (kind, data)
    return {kind: data, "text/plain": text}, {kind: {"width": width}}


def encode(image: Image.Image, kind: str) -> bytes:
    """An image as the bytes of a "png" or "jpeg" file, quickly."""
    file = io.BytesIO()
    options = {"png": {"compress_level": 2}, "jpeg": {"quality": 82, "subsampling": 0}}[kind]
    image.convert("RGB").save(file, kind, **options)
    return file.getvalue()


@contextmanager
def new_picture(width: float = 640, height: float = 300, theme: str = "light") -> Iterator[Picture]:
    """A picture that lays itself out. What is drawn inside the block has the package's style."""
    with matplotlib.rc_context(theme_named(theme).rc):
        yield Picture(width, height, layout="constrained")


def gallery(images: Mapping[str, Any], columns: int = 3, width: float = 840) -> Picture:
    """Images side by side, each under its title. They are gray, RGB or RGBA arrays.

    An 8-bit gray image keeps its levels. Any other is stretched from black to white.
    """
    if not images:
        raise ValueError("gallery needs at least one image, as {title: image}.")
    columns = min(columns, len(images))
    rows = -(-len(images) // columns)
    shape = max(np.shape(image)[0] / np.shape(image)[1] for image in images.values())
    cell = min(width / columns, 420)
    height = np.clip(cell * shape, 40, 330)
    title = 12 + 15 * max(len(str(name).splitlines()) for name in images)
    with new_picture(
        columns * max(height / shape, min(cell, 200)), rows * (height + title)
    ) as page:
        for index, (name, image) in enumerate(images.items()):
            axes = page.add_subplot(rows, columns, index + 1)
            pixels = np.squeeze(image, 2) if np.shape(image)[2:] == (1,) else np.asanyarray(image)
            axes.imshow(pixels, "gray", Normalize(0, 255) if pixels.dtype == np.uint8 else None)
            axes.set_title(name)
            axes.set_axis_off()
    return page
