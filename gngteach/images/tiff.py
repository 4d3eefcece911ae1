"""Decoding TIFF and GeoTIFF: any layout, number of bands and type of sample."""

from typing import Any, BinaryIO

import numpy as np
import tifffile
from tifffile import EXTRASAMPLE, PHOTOMETRIC

from .raster import Raster, Refusal, check_size, choose_frame, light_from_inks, quiet

JPEG_COMPRESSIONS = (6, 7, 33007, 34892)  # Their decoder turns YCbCr into RGB.


def decode_tiff(file: BinaryIO, frame: int | None) -> Raster:
    """One frame. Overviews and masks do not count as frames."""
    with quiet("tifffile"), tifffile.TiffFile(file, name="image.tif", _multifile=False) as tiff:
        pictures = [series for series in tiff.series if _is_picture(series.keyframe)]
        frames = [(series, pages) for series in pictures for pages in _frames(series)]
        frames = frames or [(tiff.series[0], [0])]
        frame = choose_frame(frame, len(frames))
        series, numbers = frames[frame]
        key = series.keyframe
        stored = _stored(series, numbers, tiff.filehandle.size)
        raster = _colors(stored, key)
        raster.missing = _marked_missing(stored, key.tags.valueof("GDAL_NODATA"))
        for mask in (series.keyframe for series in tiff.series):
            if mask.is_mask and mask.shape == stored.shape[:2] and len(frames) == 1:
                hidden = mask.asarray() == 0
                raster.missing = hidden if raster.missing is None else hidden | raster.missing
        raster.orientation = int(key.tags.valueof("Orientation", 1))
    raster.frames, raster.frame = len(frames), frame
    return raster


def _is_picture(page: Any) -> bool:
    return not (page.is_mask or page.is_reduced)


def _has_rows_as_pages(series: Any) -> bool:
    """``tifffile.imwrite`` stores a (height, width, 6) array as one narrow page for each row."""
    shape = series.shape
    return series.axes == "QYX" and series.kind == "shaped" and shape[2] < min(shape[:2]) / 2


def _frames(series: Any) -> list[list[int]]:
    """The pages of each frame. Microscopes store each channel as a page of its own."""
    pages = np.arange(series.size // series.keyframe.size)
    if _has_rows_as_pages(series):
        return [pages.tolist()]
    if series.axes.endswith("YX") and "C" in series.axes:
        channels = np.moveaxis(pages.reshape(series.shape[:-2]), series.axes.index("C"), -1)
        return channels.reshape(-1, channels.shape[-1]).tolist()
    return pages[:, None].tolist()


def _stored(series: Any, numbers: list[int], file_size: int) -> np.ndarray:
    """The samples of some pages, as (height, width, bands)."""
    key = series.keyframe
    planes, depth, height, width, samples = key.shaped
    if _has_rows_as_pages(series):
        check_size(*series.shape)
        return series.asarray()
    check_size(height, width, planes * depth * samples * len(numbers))
    if key.dtype is None or key.dtype.kind not in "biuf":
        raise Refusal("its samples are not real numbers. Convert them first.")
    pages = [series[number] for number in numbers]
    for page in pages:
        if max(np.add(page.dataoffsets, page.databytecounts)) > file_size:
            raise OSError("it ends before its pixels do")
    layers = [page.asarray().reshape(-1, height, width, samples) for page in pages]
    bands = layers[0] if len(layers) == 1 else np.concatenate(layers)
    return np.moveaxis(bands, 0, 2).reshape(height, width, -1)


def _colors(pixels: np.ndarray, page: Any) -> Raster:
    """Turn palettes, inks and inverted grays into light, and find the opacity."""
    model, bits = page.photometric, np.max(page.bitspersample)
    if model == PHOTOMETRIC.PALETTE:
        pixels = np.dstack([_palette(page)[pixels[..., 0].astype(np.uint16)], pixels[..., 1:]])
    elif bits < 8:
        pixels = pixels.astype(np.uint8) * np.uint8(255 // (2**bits - 1))
    if model == PHOTOMETRIC.MINISWHITE:
        gray = pixels[..., :1]
        inverted = 1 - gray if gray.dtype.kind == "f" else ~gray
        if gray.dtype.kind == "u" and bits > 8:
            inverted &= 2 ** int(bits) - 1
        pixels = np.dstack([inverted, pixels[..., 1:]])
    elif model == PHOTOMETRIC.SEPARATED and pixels.shape[2] >= 4 and pixels.dtype.kind == "u":
        pixels = np.dstack([light_from_inks(pixels), pixels[..., 4:]])
    elif model == PHOTOMETRIC.CIELAB and pixels.dtype == np.uint8 and pixels.shape[2] == 3:
        import cv2

        pixels = cv2.cvtColor(pixels ^ np.array([0, 128, 128], np.uint8), cv2.COLOR_Lab2RGB)
    elif model == PHOTOMETRIC.YCBCR and page.compression not in JPEG_COMPRESSIONS:
        import cv2

        pixels = cv2.cvtColor(np.ascontiguousarray(pixels[..., [0, 2, 1]]), cv2.COLOR_YCrCb2RGB)
    last = page.extrasamples[-1] if page.extrasamples else None
    alpha = last in (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
    return Raster(pixels, alpha=alpha or None, premultiplied=last == EXTRASAMPLE.ASSOCALPHA)


def _palette(page: Any) -> np.ndarray:
    colors = page.colormap.T  # 16 bits by the standard, though some programs write 8.
    return (colors >> 8 if colors.max() > 255 else colors).astype(np.uint8)


def _marked_missing(pixels: np.ndarray, tag: str | None) -> np.ndarray | None:
    """The pixels that hold GDAL's no-data value."""
    try:
        value = float(str(tag).replace(",", "."))
    except ValueError:
        return None
    with np.errstate(over="ignore"):
        marked = pixels == value
    # A measurement can reach black, or 8-bit white, in one band. It never reaches -9999.
    reachable = value == 0 or pixels.dtype == np.uint8
    return marked.all(axis=2) if reachable else marked.any(axis=2)
