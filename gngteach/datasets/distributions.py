"""Seeded clouds of points, each made to show one thing that a learner can or cannot do."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ..algorithms.parameters import Parameter, whole_number
from ..algorithms.points import Drift

Draw = Callable[[Generator, int], np.ndarray]  #: Gives (count, features) points.
Point = Sequence[float]
TURN = 2 * np.pi


class Distribution(NamedTuple):
    """A mixture of ``parts`` in the unit square or cube."""

    description: str
    parts: Sequence[Draw]
    shares: Sequence[float] | None = None  #: Of the points, for each part. Equal by default.
    #: For points that change: turns points and their parts into a drift.
    motion: Callable[[np.ndarray, np.ndarray], Drift] | None = None


def box(low: Point, high: Point) -> Draw:
    """Even within a rectangle, or along a line if the corners share a coordinate."""
    return lambda random, count: random.uniform(low, high, (count, len(low)))


def blob(center: Point, spread: float | Point, angle: float = 0) -> Draw:
    """A Gaussian cluster, turned by ``angle`` turns."""

    def draw(random: Generator, count: int) -> np.ndarray:
        offsets = random.normal(0, spread, (count, len(center)))
        offsets[:, :2] = _turned(offsets[:, :2], angle)
        return center + offsets

    return draw


def ring(center: Point, inner: float, outer: float, arc: Point = (0, 1)) -> Draw:
    """Even between two radii, over an ``arc`` in turns."""

    def draw(random: Generator, count: int) -> np.ndarray:
        radii = np.sqrt(random.uniform(inner**2, outer**2, count))
        return center + _polar(radii, random.uniform(arc[0], arc[1], count))

    return draw


def spiral(turns: float, start: float = 0) -> Draw:
    """A thin arm around the middle, about evenly filled along its length."""

    def draw(random: Generator, count: int) -> np.ndarray:
        along = np.sqrt(random.uniform(0.02, 1, count))
        radii = 0.45 * along + random.uniform(-0.018, 0.018, count)
        return 0.5 + _polar(radii, start + turns * along)

    return draw


def _polar(radii: np.ndarray, turns: np.ndarray) -> np.ndarray:
    return np.column_stack([radii * np.cos(TURN * turns), radii * np.sin(TURN * turns)])


def _turned(offsets: np.ndarray, turns: float) -> np.ndarray:
    x, y = offsets.T
    cos, sin = np.cos(TURN * turns), np.sin(TURN * turns)
    return np.column_stack([cos * x - sin * y, sin * x + cos * y])


def _wave(random: Generator, count: int) -> np.ndarray:
    x = random.uniform(0.05, 0.95, count)
    return np.column_stack([x, 0.5 + 0.3 * np.sin(1.5 * TURN * x)]) + random.normal(
        0, 0.012, (count, 2)
    )


def _gradient(random: Generator, count: int) -> np.ndarray:
    return 0.05 + 0.9 * random.random((count, 2)) ** (1 / 3, 1)


def _swiss_roll(random: Generator, count: int) -> np.ndarray:
    x, y = spiral(1.5)(random, count).T
    return np.column_stack([x, y, random.uniform(0.3, 0.7, count)])


def _jump(points: np.ndarray, _: np.ndarray) -> Drift:
    corners = np.array([(0, 0), (0.6, 0.6), (0, 0.6), (0.6, 0)])
    return Drift(points + corners[:, None], period=5000)


def _circle(points: np.ndarray, _: np.ndarray) -> Drift:
    path = _polar(np.full(100, 0.3), np.arange(100) / 100)
    return Drift(points + path[:, None], period=200)


def _rotate(points: np.ndarray, _: np.ndarray) -> Drift:
    return Drift(np.array([0.5 + _turned(points - 0.5, n / 100) for n in range(100)]), period=400)


def _part(points: np.ndarray, parts: np.ndarray) -> Drift:
    apart = 0.15 * (1 - np.cos(TURN * np.arange(100) / 100))
    return Drift(points + apart[:, None, None] * (2 * parts[:, None] - 1), period=300)


MIDDLE = (0.5, 0.5)
centered_ring = partial(ring, MIDDLE)

DISTRIBUTIONS = {
    "square": Distribution("An even square.", [box((0.05, 0.05), (0.95, 0.95))]),
    "disk": Distribution("An even disk.", [centered_ring(0, 0.45)]),
    "ring": Distribution("A ring: a shape with a hole.", [centered_ring(0.3, 0.45)]),
    "rings": Distribution(
        "One ring inside another. The two share a center.",
        [centered_ring(0.11, 0.19), centered_ring(0.38, 0.46)],
        (1, 2),
    ),
    "spiral": Distribution("One long, thin arm.", [spiral(2.5)]),
    "spirals": Distribution("Two arms, wound together.", [spiral(1.25), spiral(1.25, 0.5)]),
    "moons": Distribution(
        "Two interlocking arcs that no straight line divides.",
        [ring((0.36, 0.44), 0.24, 0.32, (0, 0.5)), ring((0.64, 0.56), 0.24, 0.32, (0.5, 1))],
    ),
    "wave": Distribution("A curve: one dimension, bent into two.", [_wave]),
    "blobs": Distribution(
        "Five round clusters of one size: what k-means expects.",
        [blob(c, 0.04) for c in [(0.2, 0.22), (0.78, 0.18), (0.5, 0.5), (0.18, 0.76), (0.8, 0.8)]],
    ),
    "grid": Distribution(
        "Sixteen small clusters. A random start rarely finds them all.",
        [blob((x / 4 + 0.125, y / 4 + 0.125), 0.022) for x in range(4) for y in range(4)],
    ),
    "nested": Distribution(
        "Three groups of three clusters: both 3 and 9 are right.",
        [
            blob((x + dx, y + dy), 0.014)
            for x, y in [(0.2, 0.2), (0.8, 0.25), (0.48, 0.78)]
            for dx, dy in [(-0.07, -0.04), (0.07, -0.04), (0, 0.08)]
        ],
    ),
    "uneven": Distribution(
        "One wide cluster beside two small, tight ones.",
        [blob((0.36, 0.5), 0.11), blob((0.86, 0.6), 0.018), blob((0.86, 0.4), 0.018)],
        (8, 1, 1),
    ),
    "densities": Distribution(
        "Two squares of one size. One has nine times the points of the other.",
        [box((0.05, 0.3), (0.45, 0.7)), box((0.55, 0.3), (0.95, 0.7))],
        (9, 1),
    ),
    "gradient": Distribution("A square that grows denser to the right.", [_gradient]),
    "stripes": Distribution(
        "Three long, thin clusters side by side.",
        [box((0.05, y - 0.025), (0.95, y + 0.025)) for y in (0.3, 0.5, 0.7)],
    ),
    "slanted": Distribution(
        "Three stretched Gaussians, lying at a slant.",
        [blob((0.5 + d, 0.5 - d), (0.14, 0.018), 1 / 8) for d in (-0.13, 0, 0.13)],
    ),
    "bridge": Distribution(
        "Two clusters joined by a thin line of points.",
        [ring((0.22, 0.5), 0, 0.17), ring((0.78, 0.5), 0, 0.17), box((0.39, 0.495), (0.61, 0.505))],
        (9, 9, 2),
    ),
    "outliers": Distribution(
        "Three clusters, with stray points all around.",
        [*(blob(c, 0.04) for c in [(0.3, 0.3), (0.7, 0.35), (0.48, 0.7)]), box((0, 0), (1, 1))],
        (32, 32, 32, 4),
    ),
    "mixed-dimensions": Distribution(
        "An area, a line and a circle, joined together.",
        [box((0.05, 0.3), (0.4, 0.7)), box((0.4, 0.5), (0.63, 0.5)), ring((0.79, 0.5), 0.16, 0.16)],
        (12, 2, 6),
    ),
    "cube": Distribution("An even cube, in three dimensions.", [box([0.05] * 3, [0.95] * 3)]),
    "swiss-roll": Distribution("A sheet, rolled up in three dimensions.", [_swiss_roll]),
    "jumping": Distribution(
        "A square that jumps to another corner every 5,000 iterations.",
        [box((0.05, 0.05), (0.35, 0.35))],
        motion=_jump,
    ),
    "moving": Distribution(
        "A disk that goes around a circle in 20,000 iterations.",
        [centered_ring(0, 0.15)],
        motion=_circle,
    ),
    "rotating": Distribution(
        "A bar that turns once in 40,000 iterations.",
        [box((0.07, 0.43), (0.93, 0.57))],
        motion=_rotate,
    ),
    "splitting": Distribution(
        "A disk that parts into two and joins again in 30,000 iterations.",
        [centered_ring(0, 0.15)] * 2,
        motion=_part,
    ),
}


def labeled_points(name: str, samples: int = 1500, seed: int = 0) -> tuple[Any, np.ndarray]:
    """The same as ``points``, and for each point the part of the distribution that it is from."""
    Parameter("", name="name", choices=tuple(DISTRIBUTIONS)).check(name)
    samples = whole_number("samples", samples, 1)
    random = np.random.default_rng(whole_number("seed", seed))
    _, parts, shares, motion = DISTRIBUTIONS[name]
    ends = np.cumsum(shares or np.ones(len(parts)))
    counts = np.diff(np.rint(samples * ends / ends[-1]).astype(int), prepend=0)
    drawn = np.concatenate([draw(random, count) for draw, count in zip(parts, counts, strict=True)])
    order = random.permutation(samples)
    # The last bits of a sine differ between CPUs, and a learner would magnify the difference.
    cloud, labels = drawn[order].clip(0, 1).round(6), np.repeat(range(len(parts)), counts)[order]
    if motion is None:
        return cloud, labels
    drift = motion(cloud, labels)
    return Drift(drift.frames.round(6), drift.period), labels


def points(name: str, samples: int = 1500, seed: int = 0) -> Any:
    """(samples, features) values from 0 to 1, in random order, from one of ``DISTRIBUTIONS``.

    Those that change over time come as a ``Drift``, which the online learners follow.
    """
    return labeled_points(name, samples, seed)[0]
