"""The one rule that brings any dtype and value range to a common scale.

An 8-bit picture gets its levels 0..255 back, however it was stored. Anything finer is
stretched from its lowest to its highest value. All bands share the scale, so hues are kept.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

Scale = tuple[float, float]  #: The value of level 0, and the step from one level to the next.

# Ways to store 8-bit levels: first as they are, then spread over 10, 12, 14, 15 or 16 bits.
PLAIN: list[Scale] = [(0, 1), (0, 1 / 255), (-1, 2 / 255), (-0.5, 1 / 255), (-128, 1)]
WIDE: list[Scale] = [(0, step) for step in (4, 16, 64, 128, 256, 257)]
WIDE += [(-32768, 256), (-32768, 257)]
WIDE += [(0, (2**bits - 1) / 255) for bits in (12, 10, 14, 15, 32)]
FINE_STEPS = (65535, 4095, 1023, 16383, 10000)  # Floats that were once such whole numbers.
DARK = 32  # A picture that stays below this level is a mask or a map of classes.
OUTLIERS = 0.001  # The share of values at either end that may lie far from all the others.
SAMPLE = 200_000
STRIP_VALUES = 2**18


def common_levels(image: np.ndarray) -> np.ndarray:
    """A (height, width, bands) image as plain uint8, or as uint16 if it is finer than 8 bits.

    Black is 0 and white is the dtype's largest value. Values must be finite or masked, and
    masked pixels become 0. The result may share memory with ``image``.
    """
    valid: Any = ~np.ma.getmaskarray(image).any(axis=2) if np.ma.is_masked(image) else None
    if valid is not None and not valid.any():
        raise ValueError("The image has no data: every pixel is marked as missing (no-data).")
    with np.errstate(invalid="ignore", over="ignore"):  # Masked pixels may hold anything.
        levels = _scaled(np.asarray(image), valid)
    if levels.dtype == np.uint8 and 0 < (highest := int(levels.max())) < DARK:
        levels = levels * np.uint8(255 // highest)
    return levels


def strips(shape: tuple[int, ...]) -> Iterator[slice]:
    """Runs of rows, small enough for their temporary arrays to stay in the CPU's cache."""
    rows = max(1, STRIP_VALUES // int(np.prod(shape[1:])))
    return (slice(top, min(top + rows, shape[0])) for top in range(0, shape[0], rows))


def _scaled(pixels: np.ndarray, valid: np.ndarray | None) -> np.ndarray:
    if pixels.dtype == np.uint8:
        return pixels if valid is None else pixels * valid[..., None]
    distinct = _few_distinct(pixels, valid)
    dtype: np.dtype
    if distinct is not None and (scale := _scale_of_8_bits(distinct, pixels.dtype)):
        low, span, dtype, factor = scale[0], scale[1] * 255, np.dtype(np.uint8), None
    else:
        factor = _whole_number_factor(pixels, valid)
        low, span = _range(pixels, valid, factor)
        dtype = np.dtype(np.uint16)
    levels = np.empty(pixels.shape, dtype)
    for rows in strips(pixels.shape):
        share = (_exact(pixels[rows], factor) - low) / span
        if valid is not None:
            share[~valid[rows]] = 0
        levels[rows] = np.rint(share.clip(0, 1) * np.iinfo(dtype).max)
    return levels


def _values(pixels: np.ndarray, valid: np.ndarray | None) -> Iterator[np.ndarray]:
    """The values of the pixels that have data, a strip at a time."""
    for rows in strips(pixels.shape):
        values = pixels[rows] if valid is None else pixels[rows][valid[rows]]
        if values.size:
            yield values.ravel()


def _few_distinct(pixels: np.ndarray, valid: np.ndarray | None) -> np.ndarray | None:
    """The sorted values of a picture that has no more than 256."""
    distinct = np.empty(0, pixels.dtype)
    for values in _values(pixels, valid):
        ordered = np.sort(np.concatenate([distinct, values]))
        distinct = ordered[np.r_[True, ordered[1:] != ordered[:-1]]]
        if len(distinct) > 256:
            return None
    return distinct.astype(np.float64)


def _scale_of_8_bits(values: np.ndarray, dtype: np.dtype) -> Scale | None:
    """The first scale on which every one of the sorted ``values`` is a level of its own."""
    whole = bool((values == np.rint(values)).all())
    for zero, step in [*PLAIN, *_measured_scales(values), *WIDE]:
        exact = (values - zero) / step
        levels = np.rint(exact)
        rounded = whole and step > 2 and step % 1  # Then the stored values were rounded.
        slack = min(1 / step + 1e-3, 0.3) if rounded else 0.13 if dtype == np.float16 else 2e-3
        fits = levels[0] >= 0 and levels[-1] <= 255 and np.diff(levels).all()
        if fits and np.abs(exact - levels).max() < slack:
            return zero, step
    return None


def _measured_scales(values: np.ndarray) -> list[Scale]:
    """For any other factor: the step is the smallest gap, if there are enough gaps to tell."""
    gaps = np.diff(values)
    if len(gaps) < 16:
        return []
    steps = np.rint(gaps / gaps[gaps < 1.5 * gaps.min()].mean()).sum()
    if not steps <= 255:
        return []
    step = (values[-1] - values[0]) / steps
    # Measuring from zero is more exact, if zero is on the scale at all.
    from_zero = values[-1] / np.rint(values[-1] / step) if values[0] > 0 else step
    return [(0, from_zero), (-128 * step, step), (-127.5 * step, step), (values[0], step)]


def _whole_number_factor(pixels: np.ndarray, valid: np.ndarray | None) -> int | None:
    """What floats from 0 to 1 were divided by, so that they scale exactly as their integers."""

    def fits(values: np.ndarray, factor: int) -> bool:
        if values.min() < 0 or values.max() > 1:
            return False
        exact = values * np.float64(factor)
        return bool((np.abs(exact - np.rint(exact)) <= exact * 2e-7).all())

    if pixels.dtype.kind != "f":
        return None
    fitting = (f for f in FINE_STEPS if all(fits(values, f) for values in _values(pixels, valid)))
    return next(fitting, None)


def _exact(values: np.ndarray, factor: int | None) -> np.ndarray:
    if factor:
        return np.rint(values * np.float64(factor))
    return values.astype(np.float64).clip(-1e300, 1e300)  # Differences must not overflow.


def _range(pixels: np.ndarray, valid: np.ndarray | None, factor: int | None) -> Scale:
    """The lowest value and the span. A few hot pixels may not flatten all the others."""
    stride = pixels.size // SAMPLE
    stride = stride * pixels.shape[2] + 1 if stride > 1 else 1  # It visits every band.
    ends, sample = [], []
    for values in _values(pixels, valid):
        ends += [values.min(), values.max()]
        sample.append(values[::stride].copy())
    low, high = _exact(np.array([min(ends), max(ends)]), factor)
    bulk = np.quantile(
        _exact(np.concatenate(sample), factor), [OUTLIERS, 1 - OUTLIERS], method="nearest"
    )
    if (reach := bulk[1] - bulk[0]) > 0:
        low, high = max(low, bulk[0] - reach), min(high, bulk[1] + reach)
    return (low, high - low) if high > low else (min(low, 0), max(abs(low), 1))
