"""What every decoder hands over, and the limits that it checks first."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from PIL import ExifTags, Image

from ..algorithms.levels import strips

MAX_PIXELS = 250_000_000  # The largest phone cameras take 200 megapixels.
MAX_VALUES = 4 * MAX_PIXELS  # Pixels times bands.


class Refusal(ValueError):
    """A sound file that cannot be read as asked. The message continues "Cannot read NAME: "."""


@dataclass
class Raster:
    """One decoded frame, as it is stored."""

    pixels: np.ndarray  #: (height, width, bands)
    alpha: bool | None = False  #: Whether the last band is opacity; None if nothing says so.
    premultiplied: bool = False  #: Whether the colors are already multiplied by the opacity.
    missing: np.ndarray | None = None  #: (height, width): True where there is no data
    orientation: int = 1  #: As in EXIF.
    frames: int = 1  #: How many the file holds.
    frame: int = 0  #: Which of them this is.


def check_size(height: int, width: int, bands: int = 1) -> None:
    """Refuse an image from its header, before memory is spent on it."""
    if height * width > MAX_PIXELS:
        raise Refusal(
            f"it is too large: {width:,} × {height:,} pixels, past the limit of "
            f"{MAX_PIXELS // 10**6} megapixels. Crop it or shrink it first."
        )
    if height * width * bands > MAX_VALUES:
        raise Refusal(
            f"it is too large: {width:,} × {height:,} pixels in {bands:,} bands, past the limit "
            f"of {MAX_VALUES:,} values. Crop it, or keep fewer bands."
        )


def choose_frame(frame: int | None, frames: int, main: int = 0) -> int:
    """The frame that was asked for, or else the file's main one."""
    if frame is not None and frame >= frames:
        raise Refusal(f"frame must be from 0 to {frames - 1}, not {frame}.")
    return main if frame is None else frame


def exif_orientation(image: Image.Image) -> int:
    """The orientation in an image's metadata, or 1."""
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Damaged metadata is common, and no reason to refuse sound pixels.
        return 1


def light_from_inks(inks: np.ndarray) -> np.ndarray:
    """RGB from unsigned CMYK, by the plain formula."""
    full = np.iinfo(inks.dtype).max
    light = np.empty((*inks.shape[:2], 3), inks.dtype)
    for rows in strips(inks.shape):
        light[rows] = np.rint(~inks[rows, :, :3] * (~inks[rows, :, 3:4] / np.float32(full)))
    return light


@contextmanager
def quiet(library: str) -> Iterator[None]:
    """Hold back a decoder's remarks on metadata. What matters is raised as an error."""

    def drop(_: logging.LogRecord) -> bool:
        return False

    logger = logging.getLogger(library)
    logger.addFilter(drop)
    try:
        yield
    finally:
        logger.removeFilter(drop)
