"""Telling opacity from a measured band, and laying a picture on white."""

import numpy as np

from ..algorithms.levels import strips

FULL_SCALES = (1, 255, 4095, 65535)


def looks_like_alpha(pixels: np.ndarray) -> bool:
    """Whether the last of two or four bands is opacity, when nothing else says so.

    Opacity reaches full scale, or is one value throughout, and most of its visible pixels
    repeat a neighbor exactly. A measured band, such as near infrared, is never that smooth.
    """
    if pixels.shape[2] not in (2, 4):
        return False
    band = pixels[..., -1]
    low, high = np.fmin.reduce(band, axis=None), np.fmax.reduce(band, axis=None)
    reaches_full = float(high) in FULL_SCALES and not (pixels > high).any()
    if not (low >= 0 and (reaches_full or (low == high > 0 and band.dtype == np.uint8))):
        return False
    visible = band > 0
    beside = np.count_nonzero(visible[:, 1:] & (band[:, 1:] == band[:, :-1]))
    below = np.count_nonzero(visible[1:] & (band[1:] == band[:-1]))
    return bool(low == high or 2 * max(beside, below) >= np.count_nonzero(visible))


def on_white(pixels: np.ndarray, premultiplied: bool = False) -> np.ndarray:
    """The colors of (height, width, bands + 1) pixels over a white page, in the same dtype."""
    colors, alpha = pixels[..., :-1], pixels[..., -1:]
    opaque, white = _full_scales(colors, alpha)
    if alpha.min() == opaque:
        return colors
    # An 8-bit picture in a wider dtype is rounded as its 8-bit twin would be.
    step = white / 255 if pixels.dtype != np.uint8 and _has_8_bits(pixels, white) else None
    blended = np.empty(colors.shape, pixels.dtype)
    for rows in strips(pixels.shape):
        opacity = alpha[rows] / np.float64(opaque)
        mix = colors[rows] * (1 if premultiplied else opacity) + white * (1 - opacity)
        if step:
            mix = np.rint(mix / step) * step
        blended[rows] = mix if pixels.dtype.kind == "f" else np.rint(mix.clip(max=white))
    return blended


def _full_scales(colors: np.ndarray, alpha: np.ndarray) -> tuple[float, float]:
    """The values of full opacity and of white. GeoTIFFs pair 16-bit colors with 8-bit opacity."""
    usual = 1 if alpha.dtype.kind == "f" else np.iinfo(alpha.dtype).max
    highest = float(np.fmax.reduce(alpha, axis=None))
    if alpha.dtype == np.uint8 or highest not in FULL_SCALES[1:]:
        return usual, usual
    brightest = float(np.fmax.reduce(colors, axis=None))
    return highest, highest if brightest <= highest else max(usual, brightest)


def _has_8_bits(pixels: np.ndarray, full: float) -> bool:
    levels = (pixels[rows] * np.float64(255 / full) for rows in strips(pixels.shape))
    return all(np.abs(strip - np.rint(strip)).max() < 1e-3 for strip in levels)
