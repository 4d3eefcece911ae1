"""What ``segment`` returns."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from ..shown import Shown
from .labels import renumbered
from .method import Outcome
from .photo import Photo
from .stage import Stage


class Segmentation(Shown):
    figure_module = "gngteach.views.segmentation"

    def __init__(
        self, photo: Photo, outcome: Outcome, method: str, parameters: Mapping[str, Any], seed: int
    ) -> None:
        self.photo, self.method, self.parameters, self.seed = photo, method, dict(parameters), seed
        self.labels, old = renumbered(outcome.labels, photo.valid)
        self.n_segments = len(old)
        self.details = dict(outcome.details)
        self._stages = outcome.stages

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        return tuple(self._stages())
