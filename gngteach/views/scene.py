"""What the panels of one run share: the algorithm, its state, and the user's selection."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..algorithms.base import Algorithm
from ..segmentation.stage import Pixels, Stage


class Scene:
    def __init__(
        self, algorithm: Algorithm[Any], pixels: Pixels | None = None, name: str = ""
    ) -> None:
        self.algorithm, self.pixels, self.name = algorithm, pixels, name
        self.selected: int | None = None  #: The id of the unit that was clicked.
        self.probe: Any = None  #: Whatever else was clicked, such as a pixel.
        self.refresh()

    def refresh(self) -> None:
        """Take a new snapshot."""
        self.state = self.algorithm.state
        self._derived: dict[str, Any] = {}

    def derived(self, name: str, compute: Callable[[], Any]) -> Any:
        """A value that several panels need, computed once for each snapshot."""
        if name not in self._derived:
            self._derived[name] = compute()
        return self._derived[name]

    @property
    def selected_row(self) -> int | None:
        """The selected unit's row in the prototypes, while it lives."""
        rows = np.flatnonzero(unit_ids(self.state) == self.selected)
        return int(rows[0]) if len(rows) else None


def unit_ids(state: Any) -> np.ndarray:
    """The names that explanations use for the units of a state."""
    return state.ids if hasattr(state, "ids") else np.arange(len(state.prototypes))


def scenes_of(subject: Any) -> list[Scene]:
    """The one scene of an algorithm or a stage, or one for each stage of a segmentation.

    A segmentation's algorithms are copied, so that playing them leaves the result as it is.
    """
    if isinstance(subject, Algorithm):
        return [Scene(subject)]
    if isinstance(subject, Stage):
        return [Scene(subject.algorithm, subject.pixels, subject.name)]
    if hasattr(subject, "stages"):
        return [Scene(x.algorithm.fork().seek(0), x.pixels, x.name) for x in subject.stages]
    raise TypeError(
        "Expected an algorithm, such as GrowingNeuralGas(points), or the result of segment(), "
        f"not a {type(subject).__name__}."
    )
