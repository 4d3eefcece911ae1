"""From raw bands to a map of classes."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..algorithms.levels import strips
from ..algorithms.parameters import Parameter, whole_number
from ..algorithms.som import SelfOrganizingMap
from ..images import ImageSource, has_data, read_image, to_rgb8, to_unit
from ..segmentation.mode_filter import mode_filter
from ..segmentation.stage import PREVIEW_SIDE, Pixels, Stage
from ..shown import Shown
from .areas import MOST_CLASSES, as_areas
from .corrections import correct
from .likelihood import GaussianClassifier
from .map_classifier import MapClassifier, by_clustering, by_majority

METHODS = {"som": "SOM", "likelihood": "Maximum likelihood"}
SAMPLE = 20_000  # The pixels that a map learns from.
CLUSTERS = 4


@dataclass(frozen=True, eq=False, repr=False)
class Classification(Shown):
    """What ``classify`` returns. ``gt.Player`` replays the training of its map."""

    figure_module = "gngteach.views.satellite"

    labels: np.ndarray  #: (height, width) classes; -1 where there is no data
    raw_labels: np.ndarray  #: The same before the mode filter.
    names: tuple[str, ...]  #: One for each class.
    method: str
    seconds: float  #: Spent on learning and on labeling, without corrections or the filter.
    values: np.ndarray  #: (height, width, bands): what the classifier was given
    classifier: MapClassifier | GaussianClassifier
    som: SelfOrganizingMap | None

    @property
    def shown_bands(self) -> list[int]:
        """The bands shown as red, green and blue: for Landsat, near infrared, red and green."""
        bands = self.values.shape[2]
        return [3, 2, 1] if bands > 3 else [min(band, bands - 1) for band in range(3)]

    @property
    def picture(self) -> np.ndarray:
        """(height, width, 3) uint8, black where there is no data."""
        return to_rgb8(self.values[..., self.shown_bands], (0, 1, 2)) * (
            self.labels[..., None] >= 0
        )

    @property
    def stages(self) -> tuple[Stage, ...]:
        """The map and the pixels that it paints, for the player."""
        if self.som is None:
            raise ValueError('Maximum likelihood has no steps to play. Use method="som".')
        step = -(-max(self.labels.shape) // PREVIEW_SIDE)
        small, shown = self.values[::step, ::step], self.shown_bands
        features, bands = np.ma.filled(small, 0), small.shape[2]

        def to_color(points: np.ndarray) -> np.ndarray:
            return points[..., shown].clip(0, 1)

        picture = to_color(features) * 255
        names = tuple(f"band {band + 1}" for band in range(bands))
        pixels = Pixels(picture.astype(np.uint8), features, has_data(small), names, to_color)
        return (Stage("SOM", self.som, pixels),)

    def __repr__(self) -> str:
        counts = np.bincount(self.labels[self.labels >= 0], minlength=len(self.names))
        shares = (
            f"{name} {n / counts.sum():.0%}" for name, n in zip(self.names, counts, strict=True)
        )
        return f"{METHODS[self.method]}: {', '.join(shares)}"


def classify(
    image: ImageSource,
    training: Any = None,
    method: str = "som",
    *,
    names: Sequence[str] | None = None,
    n_classes: int | None = None,
    shape: int | tuple[int, int] = (8, 8),
    priors: bool = False,
    corrections: bool = True,
    window: int = 3,
    seed: int = 0,
) -> Classification:
    """Give every pixel a class, from its bands alone.

    ``training`` is (height, width), with classes from 0 and -1 for unlabeled pixels.

    ``"som"`` trains a map of ``shape`` on the whole image, and labels its units by majority.
    Without ``training``, it clusters them into ``n_classes`` (4 by default).
    ``"likelihood"`` fits a Gaussian to each class of ``training``; with ``priors``, it favors
    the classes that are common there.

    ``corrections`` applies ``correct`` first. ``window`` is the mode filter's side, 1 for none.
    """
    Parameter("", name="method", choices=tuple(METHODS)).check(method)
    seed = whole_number("seed", seed)
    image = read_image(image)
    valid = has_data(image)
    values = correct(image) if corrections else _uncorrected(image, valid)
    pixels = np.asarray(values)
    if training is None:
        if method == "likelihood":
            raise ValueError('method="likelihood" needs training areas. "som" works without.')
        if n_classes is None:
            n_classes = CLUSTERS if names is None else len(names)
        count = whole_number("n_classes", n_classes, 1, MOST_CLASSES)
    elif n_classes is not None:
        raise ValueError("Give training or n_classes, not both: training sets the classes.")
    else:
        training = as_areas(training, "training", valid.shape)
        known, count = valid & (training >= 0), int(training.max()) + 1
        if not known.any():
            raise ValueError("training marks only pixels without data. Mark some that have data.")
    names = _names(names, count, "cluster" if training is None else "class")

    som = None
    classifier: MapClassifier | GaussianClassifier
    if method == "som":  # Loading compiled code is no part of the method's time.
        SelfOrganizingMap(pixels[0, :2], shape=2).run(1).predict(pixels[0, :2])
    started = time.perf_counter()
    if method == "likelihood":
        classifier = GaussianClassifier(pixels[known], training[known], priors)
    else:
        som = SelfOrganizingMap(_sample(pixels, valid, seed), seed, shape=shape, init="pca").run()
        if training is None:
            classifier = by_clustering(som, count)
        else:
            classifier = by_majority(som, pixels[known], training[known])
    raw = np.empty(valid.shape, np.int32)
    for rows in strips((*pixels.shape, count)):
        found = classifier.predict(pixels[rows].reshape(-1, pixels.shape[2]))
        raw[rows] = found.reshape(-1, pixels.shape[1])
    raw[~valid] = -1
    seconds = time.perf_counter() - started
    labels = mode_filter(raw, window)
    return Classification(labels, raw, names, method, seconds, values, classifier, som)


def _uncorrected(image: np.ndarray, valid: np.ndarray) -> np.ndarray:
    values = to_unit(image)
    mask = np.repeat(~valid[..., None], values.shape[2], axis=2)
    return values if valid.all() else np.ma.MaskedArray(values, mask)


def _names(names: Sequence[str] | None, count: int, word: str) -> tuple[str, ...]:
    if names is None:
        return tuple(f"{word} {number}" for number in range(count))
    if isinstance(names, str) or len(names) < count:
        raise ValueError(
            f"names must name the classes 0 to {count - 1}. If 0 marks unlabeled pixels, "
            "pass labels.astype(int) - 1."
        )
    return tuple(map(str, names))


def _sample(pixels: np.ndarray, valid: np.ndarray, seed: int) -> np.ndarray:
    places = np.flatnonzero(valid)
    chosen = np.random.default_rng(seed).choice(places, min(SAMPLE, len(places)), replace=False)
    return pixels.reshape(valid.size, -1)[chosen]
