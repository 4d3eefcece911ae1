"""What the methods share that cluster pixels: choosing how many segments, and labeling.

How many? Splitting a noisy region in two lowers the error of its pixels, but says nothing about
the pixels *around* them. So a clustering is judged by how well it predicts those, and each
further segment has to earn its place.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..algorithms.kmeans import KMeans
from ..algorithms.labeling import nearest_prototype
from .features import Features
from .labels import present, region_sums
from .method import Outcome
from .mode_filter import mode_filter
from .photo import Photo
from .stage import Stage

SAMPLE = 10_000  # Pixels that are clustered.
PROBES = 3000  # Pixels by which a clustering is judged.
MOST_TRIED = 8  # The largest number of clusters that a method chooses by itself.
PRICE = 0.12  # Each segment must lower the error by about this share.
FLOOR = 0.01  # An error below this share of the image's variance is not worth chasing.
SPECK = 0.003  # A segment with a smaller share of the pixels is not counted.
TINY = 16  # In an image shorter than this, a pixel's surroundings are not like it.
USUAL_WINDOW = 7
STARTS = 3

BLOCK = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1)]
RING = [(2 * y, 2 * x) for y, x in BLOCK if y or x]


@dataclass(frozen=True, eq=False)
class Model:
    """Each pixel goes to its nearest prototype, and each prototype belongs to a segment."""

    features: Features
    prototypes: np.ndarray
    stages: Callable[[], Sequence[Stage]]
    groups: np.ndarray | None = None  #: By default each prototype is a segment of its own.
    details: Mapping[str, Any] = field(default_factory=dict)

    def predict(self, values: np.ndarray, where: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        """The segments of pixels with (pixels, bands) values at (rows, columns)."""
        nearest = nearest_prototype(self.features.points(values, *where), self.prototypes)
        return nearest if self.groups is None else self.groups[nearest]


class Probes:
    """Pixels from all over a photo, with what lies around them."""

    def __init__(self, photo: Photo, seed: int) -> None:
        self.photo, self.where = photo, photo.sample(PROBES, seed)
        self.own = photo.values(self.where)
        self.tiny = max(photo.shape) < TINY
        #: Each pixel without its noise, much as the mode filter will see it.
        self.calm = self.own if self.tiny else self._median(BLOCK)
        self.around = self.own if self.tiny else self._median(RING)

    def best(self, models: Iterable[Model], price: float = PRICE) -> Model:
        """The model whose segments best earn their place. Of equals, the earliest."""
        models = list(models)
        found = (model.predict(self.calm, self.where) for model in models)
        costs = np.round([self._misfit(labels) + price * count(labels) for labels in found], 3)
        best = models[int(costs.argmin())]
        if self.tiny or count(best.predict(self.own, self.where)) == 1:
            # There are no regions. If there are just a few colors, those are the segments.
            return next((model for model in models if self.is_exact(model)), best)
        return best

    def is_exact(self, model: Model) -> bool:
        """Whether each segment has a single color."""
        labels = model.predict(self.own, self.where)
        colors = np.empty((labels.max() + 1, self.photo.bands), self.own.dtype)
        colors[labels] = self.own
        return np.array_equal(colors[labels], self.own)

    def _misfit(self, labels: np.ndarray) -> float:
        around = self.around.astype(float)
        sums = region_sums(labels[None].astype(np.int32), around[None], labels.max() + 1)
        means = sums[:, :-1] / np.maximum(sums[:, -1:], 1)
        error = np.mean((around - means[labels]) ** 2)
        floor = FLOOR * around.var(axis=0).mean() + 1e-12
        return float(np.log(error + floor))

    def _median(self, steps: list[tuple[int, int]]) -> np.ndarray:
        places = [
            np.clip(at + np.array(steps)[:, axis, None], 0, self.photo.shape[axis] - 1)
            for axis, at in enumerate(self.where)
        ]
        return np.sort(self.photo.values(tuple(places)), axis=0)[len(steps) // 2]


def count(labels: np.ndarray) -> int:
    """How many segments are more than specks."""
    return int(np.sum(np.bincount(labels) > SPECK * len(labels)))


def best_kmeans(points: np.ndarray, clusters: int, seed: int) -> KMeans:
    """The best of a few finished runs from different k-means++ starts."""
    seeds = [seed, *np.random.SeedSequence(seed).generate_state(STARTS - 1).tolist()]
    runs = [KMeans(points, own, n_clusters=min(clusters, len(points))).run() for own in seeds]
    return min(runs, key=lambda run: run.curves["squared error"][-1])


def clustered(probes: Probes, fit: Callable[[int], Model], p: Any) -> Outcome:
    """The outcome of ``fit(p.n_segments)`` or, if that is None, of the best number of clusters."""
    if p.n_segments is not None:
        return labeled(probes, fit(p.n_segments), p.window, keep_all=True)
    return labeled(probes, probes.best(map(fit, range(1, MOST_TRIED + 1))), p.window)


def labeled(probes: Probes, model: Model, window: int | None, keep_all: bool = False) -> Outcome:
    """Label every pixel, and remove the noise."""
    if window is None:
        window = 1 if probes.tiny or probes.is_exact(model) else USUAL_WINDOW
    raw = model.features.label(model.prototypes, model.groups)
    return Outcome(
        filtered(raw, window, keep_all), model.stages, {"window": window, **model.details}
    )


def filtered(raw: np.ndarray, window: int, keep_all: bool) -> np.ndarray:
    """The mode filter. With ``keep_all``, a segment that it would erase keeps its pixels."""
    if window == 1:
        return raw
    labels = mode_filter(raw, window)
    if keep_all:
        erased = ~present(labels, int(raw.max()))
        if (erased & present(raw, int(raw.max()))).any():
            np.copyto(labels, raw, where=erased[raw])
    return labels
