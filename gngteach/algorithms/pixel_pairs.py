"""Images as the perceptron and region growing hold them, and pairs of neighboring pixels."""

from typing import Any, NamedTuple

import numpy as np

from .levels import common_levels

WHITE = 65_535  # Every image is held as 16-bit levels, which stand for values from 0 to 1.
NEIGHBORS = np.array([(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)])
LEAST_TOLERANCE = 0.015  # about four of 256 levels


class Levels(NamedTuple):
    """An image on the common scale. As an ``image`` argument, it is used as it is."""

    levels: np.ndarray  # (height, width, bands) uint16, from 0 to WHITE
    valid: np.ndarray  # (height, width): False where there is no data


def levels_of(image: Any) -> Levels:
    """An array of any real dtype, as read-only levels. A masked or NaN pixel has no data."""
    if isinstance(image, Levels):
        return image
    data = np.asarray(image)
    if data.dtype.kind not in "biuf":
        raise TypeError(
            f"image must be an array of real numbers, not {type(image).__name__} ({data.dtype}). "
            "For a file, pass gngteach.read_image(path)."
        )
    if data.ndim not in (2, 3) or not data.size:
        raise ValueError(
            f"image must have shape (height, width) or (height, width, bands), not {data.shape}."
        )
    data = np.atleast_3d(data.view(np.uint8) * np.uint8(255) if data.dtype == bool else data)
    valid = np.ones(data.shape[:2], bool)
    if np.ma.is_masked(image):
        valid &= ~np.atleast_3d(image.mask).any(axis=2)
    if data.dtype.kind == "f":
        valid &= np.isfinite(data).all(axis=2)
    scaled = common_levels(np.ma.array(data, mask=np.broadcast_to(~valid[..., None], data.shape)))
    levels = np.multiply(scaled, WHITE // np.iinfo(scaled.dtype).max, dtype=np.uint16, order="C")
    levels.flags.writeable = valid.flags.writeable = False
    return Levels(levels, valid)


def random_neighbors(
    valid: np.ndarray, count: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """(count, 2) random pixels with data, and a neighbor of each; or itself, if that has none."""
    rows = random.choice(len(valid), count, p=(widths := valid.sum(axis=1)) / widths.sum())
    columns = random.integers(widths[rows])
    for row in np.flatnonzero(widths < valid.shape[1]):
        columns[rows == row] = np.flatnonzero(valid[row])[columns[rows == row]]
    pixels = np.column_stack([rows, columns])
    others = np.clip(pixels + random.choice(NEIGHBORS, count), 0, np.subtract(valid.shape, 1))
    return pixels, np.where(valid[*others.T, None], others, pixels)


def noise_distance(levels: np.ndarray, valid: np.ndarray, white: int = WHITE) -> float:
    """The distance in color, from 0 to 1 a band, that 70% of neighboring pixels stay within.

    Edges and impulses are too few to move it far. Equal neighbors are left out unless nearly all
    are equal, so that a blank background does not hide the noise of the objects on it.
    """
    pixels, others = random_neighbors(valid, 4000, np.random.default_rng(0))
    steps = (levels[*pixels.T].astype(float) - levels[*others.T]) / white
    distances = np.linalg.norm(steps, axis=1)
    if np.mean(distances > 0) > 1 / 3:
        distances = distances[distances > 0]
    # Not even pure noise gets past this limit; a tiny or striped image that is all edges would.
    return float(min(np.quantile(distances, 0.7), 0.25 * np.sqrt(levels.shape[2])))


def usual_tolerance(levels: np.ndarray, valid: np.ndarray) -> float:
    """A tolerance at which nearly every pixel of a noisy region has a neighbor to join."""
    return float(f"{max(LEAST_TOLERANCE, 1.1 * noise_distance(levels, valid)):.2g}")


SAME, SIMILAR, IMPULSE, NEAR_MISS = range(4)  # the kinds of pair; the first two are "yes"
RECIPES = {
    "tolerance": (SIMILAR, IMPULSE, SIMILAR, NEAR_MISS),
    "neighbors": (SAME, IMPULSE),
    "paper": (IMPULSE,),
}
PAIRS = 20_000


class TrainingSet(NamedTuple):
    pairs: np.ndarray  # (PAIRS, 2, bands): the levels of v and v′
    answers: np.ndarray  # (PAIRS,): 1 if they belong to one region, else 0
    kinds: np.ndarray  # (PAIRS,)
    places: np.ndarray  # (PAIRS, 2): the row and column of the pixel that the pair was made from
    impulses: np.ndarray  # (PAIRS, bands): that pixel, struck by impulse noise


def training_set(
    levels: np.ndarray, valid: np.ndarray, recipe: str, tolerance: float, noise: float, seed: int
) -> TrainingSet:
    """Pairs of colors with known answers, made from one image that has no labels.

    ``noise`` is the share of damaged pixels, and so the chance that the neighbor of an impulse is
    an impulse too. Drawing the pairs directly equals damaging the image over and over.
    """
    random = np.random.default_rng(seed)
    places, others = random_neighbors(valid, PAIRS, random)
    own, neighbor = levels[*places.T] / WHITE, levels[*others.T] / WHITE
    impulses = damaged(own, random)
    also_damaged = random.random((PAIRS, 1)) < noise
    made = {
        SAME: (own, neighbor),
        SIMILAR: (own, nudged(own, 0, tolerance, random)),
        IMPULSE: (impulses, np.where(also_damaged, damaged(neighbor, random), neighbor)),
        NEAR_MISS: (own, nudged(own, tolerance, 3 * tolerance, random)),
    }
    kinds = np.resize(RECIPES[recipe], PAIRS)
    pairs = np.empty((PAIRS, 2, own.shape[1]))
    for kind, pair in made.items():
        pairs[kinds == kind] = np.stack(pair, axis=1)[kinds == kind]
    swapped = random.random(PAIRS) < 0.5
    pairs[swapped] = pairs[swapped, ::-1]
    answers = (kinds <= SIMILAR).astype(np.int64)
    result = TrainingSet(as_levels(pairs), answers, kinds, places, as_levels(impulses))
    for array in result:
        array.flags.writeable = False
    return result


def damaged(colors: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Impulse noise: one band of each color takes a random value in the other half of its range."""
    rows, bands = np.arange(len(colors)), random.integers(colors.shape[1], size=len(colors))
    result = colors.copy()
    result[rows, bands] = random.uniform(0, 0.5, len(rows)) + 0.5 * (colors[rows, bands] <= 0.5)
    return result


def nudged(colors: np.ndarray, low: float, high: float, random: np.random.Generator) -> np.ndarray:
    """Each color moved in a random direction, by ``low`` to ``high``, but not out of 0 to 1."""
    steps = random.normal(size=colors.shape)
    steps *= random.uniform(low, high, (len(steps), 1)) / np.linalg.norm(steps, axis=1)[:, None]
    return np.clip(colors + np.where(np.abs(colors + steps - 0.5) > 0.5, -steps, steps), 0, 1)


def as_levels(colors: np.ndarray) -> np.ndarray:
    """Values from 0 to 1 as 16-bit levels."""
    return np.rint(np.multiply(colors, WHITE, dtype=float)).astype(np.uint16, order="C")
