"""Synthetic pictures whose true regions are known."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ..algorithms.parameters import Parameter, whole_number
from .bundled import photo

COLORS = np.array([(214, 48, 44), (42, 158, 72), (40, 78, 204), (232, 200, 46), (208, 212, 220)])
GRAYS = np.array([32, 80, 128, 176, 224])
TEXTURES = ("brick", "grass", "gravel")
Size = int | tuple[int, int]


def scene(
    seed: int = 0, *, noise: float = 4, impulses: float = 0, size: Size = 128, bands: int = 3
) -> tuple[np.ndarray, np.ndarray]:
    """Four flat shapes on a background: a (height, width, bands) uint8 image, and its truth.

    The truth has labels 0 (the background) to 4. ``noise`` is the standard deviation of
    Gaussian noise, in levels of 255. ``impulses`` is the share of pixels that get a random,
    distant color. For one seed, changing ``impulses`` changes only those pixels.
    """
    noise = Parameter("", 0, 255, name="noise").check(noise)
    impulses = Parameter("", 0, 1, name="impulses").check(impulses)
    bands = whole_number("bands", bands, 1, 256)
    random = np.random.default_rng(whole_number("seed", seed))
    truth = _shapes(random, *_grid(size, 4096))
    if bands == 3:
        colors = random.permutation(COLORS)
    else:
        colors = np.column_stack([random.permutation(GRAYS) for _ in range(bands)])
    grain = random.standard_normal((*truth.shape, bands), np.float32)
    image = _to_bytes(colors.astype(np.float32)[truth] + noise * grain)
    hit = random.random(truth.shape) < impulses
    image[hit] += random.integers(64, 193, (hit.sum(), bands), np.uint8)  # It wraps around.
    return image, truth


def mosaic(seed: int = 0, *, size: Size = 256) -> tuple[np.ndarray, np.ndarray]:
    """Brick, grass and gravel in three wedges: a (height, width, 1) uint8 image, and its truth.

    All three have the same mean gray, so only their texture tells them apart.
    """
    random = np.random.default_rng(whole_number("seed", seed))
    y, x = _grid(size, 512)
    offset = x - random.uniform(0.42, 0.58) + 1j * (y - random.uniform(0.42, 0.58))
    turns = np.angle(offset) / (2 * np.pi) + random.random() + 0.03 * np.sin(14 * np.abs(offset))
    truth = (np.floor(turns * len(TEXTURES)) % len(TEXTURES)).astype(np.int32)
    image = np.empty((*truth.shape, 1))
    for label, name in enumerate(TEXTURES):
        texture = photo(name)
        top, left = random.integers(0, np.subtract(texture.shape[:2], truth.shape) + 1)
        patch = texture[top : top + len(y), left : left + x.size][truth == label]
        image[truth == label] = patch - patch.mean() + 128
    return _to_bytes(image), truth


def _grid(size: Any, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """The pixels' centers from 0 to 1, as a column and a row."""
    sides = (size, size) if np.ndim(size) == 0 else size
    if len(sides) != 2:
        raise ValueError(f"size must be a number or (height, width), not {size!r}.")
    height, width = (whole_number("size", side, 16, largest) for side in sides)
    return (np.arange(height)[:, None] + 0.5) / height, (np.arange(width) + 0.5) / width


def _shapes(random: Generator, y: np.ndarray, x: np.ndarray) -> np.ndarray:
    """A disk, a rectangle, a triangle and a cross, each in a quarter of its own."""
    truth = np.zeros((y.size, x.size), np.int32)
    quarters = random.permutation([(0.26, 0.26), (0.26, 0.74), (0.74, 0.26), (0.74, 0.74)])
    for label, center in enumerate(quarters + random.uniform(-0.02, 0.02, (4, 2)), start=1):
        radius = random.uniform(0.16, 0.19)
        down, across = (y - center[0]) / radius, np.abs(x - center[1]) / radius
        inside = (np.abs(down) < 1) & (across < 1)
        if label == 1:
            inside &= down**2 + across**2 < 1
        elif label == 2:
            inside &= np.abs(down) < 0.75
        elif label == 3:
            inside &= across < (down + 1.1) / 2
        else:
            inside &= np.minimum(np.abs(down), across) < 0.45
        truth[inside] = label
    return truth


def _to_bytes(values: np.ndarray) -> np.ndarray:
    return np.rint(values).clip(0, 255).astype(np.uint8)
