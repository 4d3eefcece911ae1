"""``read_image``: from a path, an open file, an array or a Pillow image to upright pixels."""

import io
import os
import warnings
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, UnidentifiedImageError

from ..algorithms.parameters import whole_number
from .jpeg import decode_jpeg
from .photos import decode_heif, decode_photo, from_pillow
from .raster import Raster, Refusal, choose_frame
from .transparency import looks_like_alpha, on_white

#: A path, an open binary file, a file's bytes, an array, nested lists or a Pillow image.
ImageSource = Any

#: How image files are usually named. Reading goes by a file's content, never by its name.
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".heic", ".heif", ".avif"}
    | {".tif", ".tiff", ".jp2", ".pbm", ".pgm", ".ppm"}
)
TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


class ImageWarning(UserWarning):
    """The reader made a choice that the caller should know of."""


def read_image(
    source: ImageSource, *, frame: int | None = None, alpha: bool | None = None
) -> np.ndarray:
    """An upright (height, width, bands) array, in the source's own dtype and levels.

    Transparent areas become white. If some pixels have no data, the result is a masked array
    in which they are masked. An array that needs no change is returned without a copy.

    ``frame`` picks one frame of an animation or one page, from 0; without it, a warning says
    which was used. ``alpha`` says whether the last band is opacity; without it the file
    decides, and for an array of two or four bands, the look of that band.

    A missing, damaged or non-image file raises ``OSError``; other bad input, ``ValueError``
    or ``TypeError``.
    """
    if frame is not None:
        frame = whole_number("frame", frame)
    if alpha not in (None, True, False):
        raise TypeError(f"alpha must be True, False or None, not {alpha!r}.")
    name = _name(source)
    try:
        raster = _raster(source, name, frame)
    except Refusal as refusal:
        raise ValueError(f"Cannot read {name}: {refusal}") from None
    if raster.frames > 1 and frame is None:
        which = "the first frame" if raster.frame == 0 else "the main frame"
        warnings.warn(
            f"{name} has {raster.frames} frames; using {which} (frame={raster.frame}).",
            ImageWarning,
            stacklevel=2,
        )
    return _finish(raster, raster.alpha if alpha is None else alpha)


def _name(source: ImageSource) -> str:
    path = source if isinstance(source, str | os.PathLike) else None
    path = path or getattr(source, "filename", None) or getattr(source, "name", None)
    if not isinstance(path, str | os.PathLike):
        return "the image"
    text = os.fsdecode(path)
    return text if text.isprintable() else repr(text)


def _raster(source: ImageSource, name: str, frame: int | None) -> Raster:
    if isinstance(source, str | os.PathLike):
        with _open(source, name) as file:
            return _decode(file, name, frame)
    if isinstance(source, bytes | bytearray | memoryview):
        return _decode(io.BytesIO(source), name, frame)
    if isinstance(source, io.TextIOBase):
        raise TypeError(f"{name} is open as text. Open it with mode 'rb'.")
    if hasattr(source, "read"):
        content = _content(source)
        if not isinstance(content, bytes):
            raise TypeError(f"Cannot read a {type(source).__name__}. Pass its path or its array.")
        return _decode(io.BytesIO(content), name, frame)
    if isinstance(source, Image.Image):
        return _from_open_image(source, name, frame)
    choose_frame(frame, 1)
    return _from_array(source)


def _open(path: str | os.PathLike[str], name: str) -> BinaryIO:
    if os.fspath(path).startswith(("http://", "https://")):
        raise FileNotFoundError(f"Cannot read {name}: it is a web address. Download it first.")
    try:
        return open(Path(os.path.expanduser(path)), "rb")
    except OSError as error:
        cause = {
            FileNotFoundError: "no such file",
            IsADirectoryError: "it is a folder, not an image file",
        }.get(type(error), str(error.strerror).lower())
        raise type(error)(f"Cannot read {name}: {cause}.") from None


def _content(file: Any) -> Any:
    """What is left in an open file, or all of it if it was just written or read to its end."""
    if not (hasattr(file, "seekable") and file.seekable()):
        return file.read()
    start = file.tell()
    content = file.read()
    if not content:
        file.seek(0)
        content = file.read()
    file.seek(start)
    return content


def _decode(file: BinaryIO, name: str, frame: int | None) -> Raster:
    if not file.seekable():
        file = io.BytesIO(file.read())
    header = file.read(32)
    file.seek(0)
    if not header:
        raise OSError(f"Cannot read {name}: the file is empty.")
    try:
        if header.startswith(b"\xff\xd8"):
            return decode_jpeg(file, frame)
        if header.startswith(TIFF_STARTS):
            from .tiff import decode_tiff

            return decode_tiff(file, frame)
        if (
            header[4:8] == b"ftyp"
            and header[8:10] in (b"he", b"mi", b"ms")
            and b"avi" not in header
        ):
            return decode_heif(file, frame)
        return decode_photo(file, header, frame)
    except (Refusal, MemoryError, ImportError):
        raise
    except Image.DecompressionBombError:
        raise Refusal("it is too large for its format. Save it as PNG, JPEG or TIFF.") from None
    except UnidentifiedImageError:
        raise OSError(
            f"Cannot read {name}: it is not an image in a known format "
            "(JPEG, PNG, WebP, GIF, BMP, HEIC or TIFF)."
        ) from None
    except Exception as error:  # Each decoder has exceptions of its own for a broken file.
        raise _damaged(name, error) from None


def _damaged(name: str, error: Exception) -> OSError:
    detail = " ".join(str(error).split()).rstrip(".")[:120] or type(error).__name__
    return OSError(f"Cannot read {name}: the file is truncated or damaged ({detail}).")


def _from_open_image(image: Image.Image, name: str, frame: int | None) -> Raster:
    current = image.tell()
    file = getattr(image, "fp", None)
    if image.format in ("PNG", "TIFF") and current == 0 and file and getattr(image, "tile", None):
        # It is not loaded yet, and Pillow would drop bands, levels or no-data marks.
        position = file.tell()
        try:
            file.seek(0)
            return _decode(io.BytesIO(file.read()), name, frame)
        finally:
            file.seek(position)
    try:
        frames = getattr(image, "n_frames", 1)
    except (SyntaxError, OSError, ValueError):  # Pillow stumbles over the masks of a GeoTIFF.
        frames = 1
        image.seek(current)
    frame = choose_frame(frame, frames, current)
    try:
        if frame != current:
            image.seek(frame)
        raster = from_pillow(image)
    except OSError as error:
        raise _damaged(name, error) from None
    finally:
        if frame != current:
            image.seek(current)
    raster.frames, raster.frame = frames, frame
    return raster


def _from_array(source: Any) -> Raster:
    try:
        pixels = np.asarray(source)
    except ValueError:
        raise ValueError("The rows of image differ in length. Give each the same.") from None
    if pixels.ndim == 0:
        raise TypeError(
            "image must be a path, an open file, an array or a Pillow image, "
            f"not {type(source).__name__}."
        )
    if pixels.dtype.kind not in "biuf":
        raise TypeError(f"image must hold real numbers, not {pixels.dtype.name}.")
    shape = pixels.shape
    if pixels.ndim not in (2, 3) or pixels.size == 0:
        raise ValueError(
            f"image must have shape (height, width) or (height, width, bands), not {shape}."
        )
    if pixels.ndim == 3 and shape[0] <= 16 and min(shape[1:]) >= 32:
        raise ValueError(
            f"image has shape {shape}, with its bands first. Use np.moveaxis(image, 0, -1)."
        )
    if pixels.dtype == bool:
        pixels = pixels * np.uint8(255)
    masked = np.ma.is_masked(source)
    missing: Any = np.atleast_3d(source.mask).any(axis=2) if masked else None
    return Raster(np.atleast_3d(pixels), alpha=None, missing=missing)


def _finish(raster: Raster, alpha: bool | None) -> np.ndarray:
    pixels, missing = raster.pixels, raster.missing
    pixels = pixels.astype(pixels.dtype.newbyteorder("="), copy=False)
    if alpha and pixels.shape[2] == 1:
        raise ValueError("alpha=True needs a band of opacity, and the image has only one band.")
    if pixels.dtype.kind == "f" and not (finite := np.isfinite(pixels)).all():
        missing = ~finite.all(axis=2) if missing is None else missing | ~finite.all(axis=2)
    if looks_like_alpha(pixels) if alpha is None else alpha:
        with np.errstate(invalid="ignore"):
            pixels = on_white(pixels, raster.premultiplied)
    pixels = _upright(pixels, raster.orientation)
    if missing is None or not missing.any():
        return pixels
    mask = _upright(missing[..., None], raster.orientation).repeat(pixels.shape[2], axis=2)
    return np.ma.MaskedArray(pixels, mask)


def _upright(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """Undo one of the eight EXIF orientations. The result is contiguous."""
    pixels = np.ascontiguousarray(pixels)
    if orientation not in range(2, 9):
        return pixels
    whole = pixels.view(f"V{pixels[0, 0].nbytes}")  # Moving whole pixels is several times faster.
    if orientation >= 5:
        whole = whole.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        whole = whole[:, ::-1]
    if orientation in (3, 4, 7, 8):
        whole = whole[::-1]
    return whole.copy().view(pixels.dtype)
