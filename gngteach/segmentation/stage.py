"""The steppable parts of a pipeline, and how their points relate to the picture."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..algorithms.base import Algorithm

PREVIEW_SIDE = 280  # The longer side of a preview: labeling it must fit into one frame.


@dataclass(frozen=True, eq=False)
class Pixels:
    """A reduced copy of an image, with each pixel as a point in a learner's space."""

    picture: np.ndarray  #: (height, width, 3) uint8, at most ``PREVIEW_SIDE`` long
    features: np.ndarray  #: (height, width, features), finite everywhere
    valid: np.ndarray  #: (height, width): False where there is no data
    names: tuple[str, ...]  #: One for each feature, such as "red" or "row".
    #: Turns (points, features) into (points, 3) colors from 0 to 1.
    to_color: Callable[[np.ndarray], np.ndarray]
    #: Gives, for a state, the segment of each prototype. Without it each is its own segment.
    groups: Callable[[Any], np.ndarray] | None = None


@dataclass(frozen=True, eq=False)
class Stage:
    """One algorithm of a pipeline. Without ``pixels``, it is shown in its own view."""

    name: str
    algorithm: Algorithm[Any]
    pixels: Pixels | None = None
