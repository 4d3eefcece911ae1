"""One timed and scored run of ``segment``: a row in the table of an experiment."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np

from .. import metrics
from ..segmentation.photo import Photo
from ..segmentation.pipeline import segment
from ..segmentation.result import Segmentation

#: The columns that are measured, each with its heading and the format of its numbers.
MEASURES = {
    "segments": ("Segments", ",.0f"),
    "mse": ("MSE ↓", ".4f"),
    "pri": ("PRI ↑", ".3f"),
    "vi": ("VI ↓", ".2f"),
    "covering": ("Covering ↑", ".3f"),
    "seconds": ("Seconds", ".3f"),
}
WARM_UP_SIDE = 48

_warm: set[tuple[Any, ...]] = set()


def trial(
    photo: Photo, truth: Any, method: str, seed: int, parameters: Mapping[str, Any]
) -> tuple[Segmentation, dict[str, float]]:
    """The result and its measures. ``truth`` is None, a label image or a list of them."""
    _warm_up(photo, method)
    started = time.perf_counter()
    result = segment(photo, method, seed, **parameters)
    seconds = time.perf_counter() - started
    row: dict[str, float] = {"segments": result.n_segments, "mse": result.mse}
    if truth is not None:
        scores = metrics.score(result.labels, truth)
        row |= {"pri": scores.pri, "vi": scores.vi, "covering": scores.covering}
    return result, row | {"seconds": seconds}


def check_truth(photo: Photo, truth: Any) -> None:
    """Refuse a truth that does not fit, before any time is spent."""
    if truth is not None:
        metrics.score(np.zeros(photo.shape, np.int32), truth)


def _warm_up(photo: Photo, method: str) -> None:
    """Load a method's compiled code once in each process, so that this is not timed."""
    if (key := (method, photo.levels.dtype)) not in _warm:
        segment(photo.reduced(WARM_UP_SIDE), method)
        _warm.add(key)
