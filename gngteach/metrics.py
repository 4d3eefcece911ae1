"""Scores for clusterings, segmentations and classifications.

A label image holds whole numbers, and pixels with a negative or masked label are left out.
``truths`` is one label image or several, one for each annotator. PRI, variation of information
and covering follow the BSDS500 benchmark (Arbeláez, Maire, Fowlkes and Malik, TPAMI 2011).
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np


def mean_squared_error(original: Any, approximation: Any) -> float:
    """The mean squared difference over all values of two arrays of one shape, in their units.

    Masked and NaN values are left out. For colors from 0 to 1, pass ``images.to_unit(image)``.
    """
    first, second = np.asanyarray(original), np.asanyarray(approximation)
    if first.shape != second.shape:
        raise ValueError(
            f"approximation must have the shape of original, {first.shape}, not {second.shape}."
        )
    differences = np.subtract(np.asarray(first), np.asarray(second), dtype=np.float64)
    known = ~(np.isnan(differences) | np.ma.getmask(first) | np.ma.getmask(second))
    if not known.any():
        raise ValueError("original and approximation have no values to compare.")
    return float(np.mean(np.square(differences), where=known))


def davies_bouldin(points: Any, labels: Any) -> float:
    """How much each cluster overlaps its most similar one, on average. Lower is better.

    Takes (samples, features) points with one label each, or an image with a label image.
    One cluster alone scores 0.
    """
    from .algorithms.davies_bouldin import davies_bouldin as index

    labels = getattr(labels, "labels", labels)
    if np.ndim(labels) != 2:
        return index(points, labels)
    labels, image = as_labels(labels, "labels"), np.ma.atleast_3d(points)
    if image.shape[:-1] != labels.shape:
        raise ValueError(f"labels must have shape {image.shape[:-1]}, not {labels.shape}.")
    used = (labels >= 0) & ~np.ma.getmaskarray(image).any(axis=2)
    return index(np.asarray(image)[used], labels[used])


@dataclass(frozen=True)
class Scores:
    """A segmentation against its truths. Information is in bits."""

    pri: float  #: The share of pixel pairs on which they agree. Higher is better.
    false_splits: float  #: H(labels | truth): true regions that were cut apart.
    false_merges: float  #: H(truth | labels): true regions that were run together.
    covering: float  #: How well each true region is overlapped by its best match.
    pixels: int  #: The pixels compared, summed over the truths: the weight of ``covering``.

    @property
    def vi(self) -> float:
        """The variation of information. Lower is better, and 0 is a perfect match."""
        return self.false_splits + self.false_merges

    def __repr__(self) -> str:
        return (
            f"PRI {self.pri:.3f}, VI {self.vi:.3f} (false splits {self.false_splits:.3f}, "
            f"false merges {self.false_merges:.3f}), covering {self.covering:.3f}"
        )


def score(labels: Any, truths: Any) -> Scores:
    """PRI, variation of information with its two parts, and covering, in one pass."""
    labels = as_labels(labels, "labels")
    return pool(_score_one(_overlaps(labels, truth)) for truth in _as_truths(truths, labels))


def pool(scores: Iterable[Scores]) -> Scores:
    """The scores of a data set: PRI and VI are means, and covering weighs every pixel alike."""
    table = np.array(
        [[s.pri, s.false_splits, s.false_merges, s.covering, s.pixels] for s in scores]
    )
    if not len(table):
        raise ValueError("scores is empty. Give the result of score() for at least one image.")
    pri, splits, merges = table[:, :3].mean(axis=0).tolist()
    covered = float(np.average(table[:, 3], weights=table[:, 4]))
    return Scores(pri, splits, merges, covered, int(table[:, 4].sum()))


def probabilistic_rand_index(labels: Any, truths: Any) -> float:
    """The share of pixel pairs that are together in both or apart in both, over all truths."""
    return score(labels, truths).pri


def variation_of_information(labels: Any, truths: Any) -> float:
    """False splits plus false merges, in bits. ``score`` gives the two parts."""
    return score(labels, truths).vi


def covering(labels: Any, truths: Any) -> float:
    """Each true region's best intersection over union with a segment, weighted by its area."""
    return score(labels, truths).covering


def adjusted_rand_index(labels: Any, truths: Any) -> float:
    """The Rand index rescaled so that chance gives 0 and a perfect match 1, over all truths."""
    labels = as_labels(labels, "labels")
    indices = []
    for truth in _as_truths(truths, labels):
        both, ours, theirs, pairs = _pairs_together(_overlaps(labels, truth))
        chance, best = ours * theirs / max(pairs, 1), (ours + theirs) / 2
        indices.append(1.0 if ours == theirs == both else (both - chance) / (best - chance))
    return float(np.mean(indices))


@dataclass(frozen=True, eq=False)
class Confusion:
    """How often each true class (a row) was given each label (a column)."""

    classes: np.ndarray
    matrix: np.ndarray

    @property
    def accuracy(self) -> float:
        """The share of pixels that were given their true class."""
        return float(self.matrix.trace() / self.matrix.sum())

    @property
    def kappa(self) -> float:
        """Cohen's kappa: accuracy rescaled so that guessing by class frequency gives 0."""
        shares = self.matrix / self.matrix.sum()
        chance = shares.sum(axis=0) @ shares.sum(axis=1)
        return 1.0 if self.accuracy == 1 else float((self.accuracy - chance) / (1 - chance))

    @property
    def recall(self) -> np.ndarray:
        """For each class, the share of it that was found (producer's accuracy), or NaN."""
        with np.errstate(invalid="ignore"):
            return self.matrix.diagonal() / self.matrix.sum(axis=1)

    @property
    def precision(self) -> np.ndarray:
        """For each label, the share of it that is right (user's accuracy), or NaN."""
        with np.errstate(invalid="ignore"):
            return self.matrix.diagonal() / self.matrix.sum(axis=0)

    def __repr__(self) -> str:
        return f"Accuracy {self.accuracy:.3f}, kappa {self.kappa:.3f}\n{self.matrix}"


def confusion(labels: Any, truth: Any) -> Confusion:
    """Compare classes. Unlike in the scores above, label k must mean class k of the truth."""
    overlaps = _overlaps(as_labels(labels, "labels"), as_labels(truth, "truth"))
    classes = np.union1d(overlaps.segment_labels, overlaps.region_labels)
    if len(classes) > 4096:
        raise ValueError(f"{len(classes):,} classes are too many for a matrix. Use score().")
    matrix = np.zeros((len(classes), len(classes)), np.int64)
    rows = np.searchsorted(classes, overlaps.region_labels)[overlaps.region]
    columns = np.searchsorted(classes, overlaps.segment_labels)[overlaps.segment]
    matrix[rows, columns] = overlaps.area
    return Confusion(classes, matrix)


class _Overlaps(NamedTuple):
    """The cells of a contingency table that are not empty: our segments by true regions."""

    segment: np.ndarray
    region: np.ndarray
    area: np.ndarray
    segment_areas: np.ndarray
    region_areas: np.ndarray
    segment_labels: np.ndarray
    region_labels: np.ndarray


def _overlaps(labels: np.ndarray, truth: np.ndarray) -> _Overlaps:
    if labels.shape != truth.shape:
        raise ValueError(
            f"A truth must have the shape of labels, {labels.shape}, not {truth.shape}."
        )
    # Labels come in long runs along a row, so there are far fewer runs to sort than pixels.
    ours, theirs = labels.ravel(), truth.ravel()
    starts = np.r_[0, np.flatnonzero((ours[1:] != ours[:-1]) | (theirs[1:] != theirs[:-1])) + 1]
    lengths = np.diff(starts, append=len(ours))
    ours, theirs = ours[starts], theirs[starts]
    used = (ours >= 0) & (theirs >= 0)
    if not used.any():
        raise ValueError("No pixel has both a label and a truth: all are negative or masked.")
    segment_labels, segment = np.unique(ours[used], return_inverse=True)
    region_labels, region = np.unique(theirs[used], return_inverse=True)
    cells, cell = np.unique(segment * len(region_labels) + region, return_inverse=True)
    area = np.bincount(cell, lengths[used])
    segment, region = np.divmod(cells, len(region_labels))
    areas = np.bincount(segment, area), np.bincount(region, area)
    return _Overlaps(segment, region, area, *areas, segment_labels, region_labels)


def _pairs_together(overlaps: _Overlaps) -> list[float]:
    """The pairs of pixels that are together in both, in ours and in the truth; then all pairs."""
    total = overlaps.area.sum(keepdims=True)
    groups = overlaps.area, overlaps.segment_areas, overlaps.region_areas, total
    return [float(sizes @ (sizes - 1)) / 2 for sizes in groups]


def _score_one(overlaps: _Overlaps) -> Scores:
    both, ours, theirs, pairs = _pairs_together(overlaps)
    area, total = overlaps.area, overlaps.area.sum()
    segment_area = overlaps.segment_areas[overlaps.segment]
    region_area = overlaps.region_areas[overlaps.region]
    best = np.zeros(len(overlaps.region_areas))
    np.maximum.at(best, overlaps.region, area / (segment_area + region_area - area))
    return Scores(
        pri=1 - (ours + theirs - 2 * both) / max(pairs, 1),
        false_splits=area @ np.log2(region_area / area) / total,
        false_merges=area @ np.log2(segment_area / area) / total,
        covering=best @ overlaps.region_areas / total,
        pixels=int(total),
    )


def as_labels(labels: Any, name: str) -> np.ndarray:
    """``labels`` as an array of integers, with -1 for masked ones. Errors call it ``name``."""
    labels = getattr(labels, "labels", labels)  # The result of segment() will do.
    array = np.asarray(labels)
    if array.dtype.kind not in "biuf" or array.ndim == 0 or array.size == 0:
        raise ValueError(f"{name} must be an array of whole numbers, with one for each pixel.")
    if np.ma.is_masked(labels):
        array = np.where(labels.mask, np.int8(-1), array)
    if array.dtype.kind == "f" and not (np.isfinite(array) & (array == np.rint(array))).all():
        raise ValueError(f"{name} must hold whole numbers. Use -1 where there is no label.")
    if array.dtype.kind in "bf":
        array = array.astype(np.int64)
    return array[..., 0] if array.ndim == 3 and array.shape[2] == 1 else array


def _as_truths(truths: Any, labels: np.ndarray) -> list[np.ndarray]:
    several = isinstance(truths, list | tuple) and truths and np.ndim(truths[0]) >= labels.ndim
    if not several:
        truths = as_labels(truths, "truths")
        if truths.shape[1:] != labels.shape:
            return [truths]
    return [as_labels(truth, "truths") for truth in truths]
