"""What ``"gng-merge"`` sees at each pixel: color, texture and edges, on a small copy of the image.

Lengths are in pixels of that copy, so they mean the same for a photo of any resolution.
"""

import math
from dataclasses import dataclass

import numpy as np

from .photo import Photo

WORKING_PIXELS = 240 * 160
HUE_WEIGHT = 2.0  # A difference in hue says more about objects than one in lightness.


@dataclass(frozen=True, eq=False)
class Survey:
    """Maps of float32, each (height, width) or (height, width, channels) of ``photo``."""

    photo: Photo
    color: np.ndarray  #: CIELAB lightness from 0 to 100, and a and b times ``HUE_WEIGHT``
    texture: np.ndarray  #: log of the local gradient: across and down, fine and coarse
    edge: np.ndarray  #: log(1 + the gradient of ``color``)
    grain: np.ndarray  #: 1 where the gradients nearby are parallel, 0 where they point all ways
    sharpness: np.ndarray  #: the second derivative, at twice the resolution
    salience: np.ndarray  #: the fine gradient, over its mean nearby


def pyramid(photo: Photo) -> list[Photo]:
    """Copies that double in size: the working copy first, and the photo itself last."""
    longest = max(photo.shape)
    side = longest * math.sqrt(WORKING_PIXELS / math.prod(photo.shape))
    sides = [round(min(side, WORKING_PIXELS))]
    while 3 * sides[-1] <= longest:
        sides.append(2 * sides[-1])
    copies = [photo]
    for length in sides[::-1]:
        if length < longest:
            copies.append(copies[-1].reduced(length))
    return copies[::-1]


def survey(copies: list[Photo]) -> Survey:
    """Measure the first of a :func:`pyramid`. The finest detail comes from the second."""
    import cv2

    photo = copies[0]
    color, gray = _color_and_gray(photo, copies[:2][-1])

    def reduced(detail: np.ndarray) -> np.ndarray:
        return cv2.resize(np.abs(detail), photo.shape[::-1], interpolation=cv2.INTER_AREA)

    fine = [reduced(x) for x in _gradients(gray)]
    coarse = [np.abs(x) for x in _gradients(blurred(color[..., 0], 0.8))]
    across, down = _gradients(blurred(color, 0.7))
    xx, yy, xy = (x @ np.ones(3, np.float32) for x in (across**2, down**2, across * down))
    power, detail = xx + yy, fine[0] + fine[1]
    direction = np.sqrt(blurred(xx - yy, 2.5) ** 2 + blurred(2 * xy, 2.5) ** 2)
    return Survey(
        photo,
        color,
        texture=np.log(0.3 + blurred(cv2.merge(fine + coarse), 1)),
        edge=np.log(1 + np.sqrt(power)),
        grain=direction / (0.1 + blurred(power, 2.5)),
        sharpness=reduced(cv2.Laplacian(gray, -1, scale=1 / 4)),
        salience=detail / (0.5 + blurred(detail, 3)),
    )


def blurred(image: np.ndarray, sigma: float) -> np.ndarray:
    """A Gaussian blur of (height, width) or (height, width, channels)."""
    import cv2

    side = 2 * math.ceil(2.5 * sigma) + 1
    return cv2.GaussianBlur(image, (side, side), sigma).reshape(image.shape)


def _gradients(image: np.ndarray) -> list[np.ndarray]:
    import cv2

    return [cv2.Sobel(image, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0)]


def _color_and_gray(photo: Photo, detailed: Photo) -> tuple[np.ndarray, np.ndarray]:
    """Three channels of ``photo`` and one of ``detailed``, stretched to full contrast.

    Bands other than gray, or red, green and blue, are replaced by their principal components, on
    about the scale of CIELAB.
    """
    import cv2

    values, bands = photo.values(), photo.bands
    darkest, contrast = values.min(), np.ptp(values) or 1
    values = (values - darkest) / contrast
    if bands in (1, 3):
        color = cv2.cvtColor(values.repeat(3 // bands, axis=2), cv2.COLOR_RGB2Lab)
        color *= np.array([1, *[HUE_WEIGHT * (bands == 3)] * 2], np.float32)
        first = np.array([0.299, 0.587, 0.114] if bands == 3 else [1], np.float32) * 100
    else:
        spread = np.cov(values[photo.valid], rowvar=False, bias=True)
        axes = np.pad(np.linalg.eigh(spread)[1][:, ::-1], [(0, 0), (0, 1)])[:, :3]
        axes *= np.where(axes.sum(axis=0) < 0, -100, 100) / math.sqrt(bands)
        axes = (axes * [1, HUE_WEIGHT, HUE_WEIGHT]).astype(np.float32)
        color, first = values @ axes, axes[:, 0]
    return color, detailed.values() @ (first / contrast)
