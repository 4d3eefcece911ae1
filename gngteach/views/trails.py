"""Where each unit has been, found by replay, so that trails are right after any seek."""

from typing import Any

import numpy as np

from ..algorithms.base import Algorithm
from .scene import unit_ids

MOST_STOPS = 32


class Trails:
    def __init__(self, algorithm: Algorithm[Any]) -> None:
        self.algorithm = algorithm
        self._revision: object = None

    def up_to(self, state: Any) -> np.ndarray:
        """(units, stops, features) for the units of a state; NaN before a unit existed."""
        if self._revision is not self.algorithm.revision:
            self._revision, self._twin = self.algorithm.revision, self.algorithm.fork()
            self._past: dict[int, Any] = {}
        stride = 1 << (state.iteration // MOST_STOPS).bit_length()
        stops = range(0, state.iteration + (not state.complete), stride)
        self._past = {at: self._past.get(at) or self._twin.seek(at).state for at in stops}
        ids, states = unit_ids(state), [*self._past.values(), state]
        paths = np.full((len(ids), len(states), state.prototypes.shape[1]), np.nan)
        for stop, past in enumerate(states):
            _, rows, past_rows = np.intersect1d(ids, unit_ids(past), True, return_indices=True)
            paths[rows, stop] = past.prototypes[past_rows]
        return paths
