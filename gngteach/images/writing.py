"""Writing pictures and label images. A failure leaves the old file whole."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..files import FilePath, atomic_write
from .display import to_rgb8
from .reading import ImageSource, read_image

PICTURE_FORMATS: dict[str, dict[str, Any]] = {
    ".png": {"format": "PNG", "compress_level": 3},
    ".jpg": {"format": "JPEG", "quality": 92, "subsampling": 0},
    ".jpeg": {"format": "JPEG", "quality": 92, "subsampling": 0},
    ".webp": {"format": "WEBP", "lossless": True},
    ".bmp": {"format": "BMP"},
    ".tif": {"format": "TIFF", "compression": "tiff_adobe_deflate"},
    ".tiff": {"format": "TIFF", "compression": "tiff_adobe_deflate"},
}
LABEL_SUFFIXES = (".png", ".tif", ".tiff", ".npy")
PNG_NO_DATA = 65535  # PNG has no negative values, so -1 is this level, marked as transparent.


def write_image(path: FilePath, image: ImageSource) -> None:
    """Write a picture as 8-bit RGB, in the format that the suffix of ``path`` names."""
    options = PICTURE_FORMATS[_suffix(path, tuple(PICTURE_FORMATS))]
    pixels = read_image(image)
    ready = pixels.dtype == np.uint8 and pixels.shape[2] == 3 and not np.ma.is_masked(pixels)
    with atomic_write(path) as file:
        Image.fromarray(pixels if ready else to_rgb8(pixels)).save(file, **options)


def write_labels(path: FilePath, labels: Any) -> None:
    """Write (height, width) labels, -1 included, so that ``read_labels`` gives them back.

    A ``.tif`` or ``.npy`` file holds any labels as signed integers. A ``.png`` file has 16-bit
    grays, in which -1 is a transparent 65,535, and cannot hold labels past 65,534.
    """
    suffix = _suffix(path, LABEL_SUFFIXES)
    labels = np.ma.filled(labels, -1) if np.ma.is_masked(labels) else np.asarray(labels)
    if labels.ndim != 2 or labels.size == 0 or labels.dtype.kind not in "iu":
        raise ValueError(
            "labels must be whole numbers of shape (height, width), "
            f"not {labels.dtype.name} of shape {labels.shape}."
        )
    low, high = int(labels.min()), int(labels.max())
    if low < -1 or high >= 2**63:
        raise ValueError(f"labels must be from -1 to 2**63 - 1, not from {low:,} to {high:,}.")
    if suffix == ".png" and high >= PNG_NO_DATA:
        raise ValueError(
            f"A PNG file cannot hold the label {high:,}. Write {Path(path).stem}.tif instead."
        )
    signed = np.int32 if high < 2**31 else np.int64
    with atomic_write(path) as file:
        if suffix == ".png":
            options: dict[str, Any] = {"transparency": PNG_NO_DATA} if low < 0 else {}
            grays = Image.fromarray(labels.astype(np.uint16))
            grays.save(file, **PICTURE_FORMATS[suffix], **options)
        elif suffix == ".npy":
            np.save(file, labels.astype(signed, copy=False))
        else:
            import tifffile

            tifffile.imwrite(
                file,
                labels.astype(signed, copy=False),
                compression="zlib",
                extratags=[("GDAL_NODATA", "s", 0, "-1", True)],
            )


def read_labels(path: FilePath) -> np.ndarray:
    """The (height, width) labels in a gray image or a ``.npy`` file; -1 where there is no data."""
    is_array = Path(path).suffix.lower() == ".npy"
    image = read_image(np.load(path, allow_pickle=False) if is_array else path)
    if image.shape[2] != 1 or image.dtype.kind not in "iu":
        raise ValueError(f"{path} is not a label image: it must have one band of whole numbers.")
    signed = np.int32 if np.can_cast(image.dtype, np.int32) else np.int64
    labels = np.ma.filled(image[..., 0].astype(signed), -1)
    if image.dtype == np.uint16:
        labels[labels == PNG_NO_DATA] = -1
    return labels


def _suffix(path: FilePath, allowed: tuple[str, ...]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in allowed:
        raise ValueError(f"Cannot write {path}: its name must end in one of {', '.join(allowed)}.")
    return suffix
