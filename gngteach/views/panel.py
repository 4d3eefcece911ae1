"""The parts that views are made of.

The view of the algorithm in ``algorithms/NAME.py`` is the function ``layout(scene)`` in
``views/NAME.py``. An algorithm without one gets the view of its nearest base class.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from .scene import Scene
from .theme import Theme

ArtistT = TypeVar("ArtistT", bound=Artist)
Box = tuple[float, float, float, float]  # left, top, width and height, as shares of the figure
Point = tuple[float, float]
INSPECT = "Inspect"


class Panel:
    """One axes of a view.

    ``build`` draws what never changes, and creates the artists that do, marked with ``live``.
    ``update`` gives those the values of a state. A change of limits, title or axis labels is
    noticed and redraws the axes, which takes several times as long as a frame: let limits move
    in jumps. ``build`` runs again on fresh axes when a layer, a choice or the theme changes.
    """

    title = ""
    #: Room around the axes, in pixels: left, top, right, bottom.
    margins: Box = (42, 24, 14, 32)
    #: What the user can turn on and off, with the defaults. Panels may share a name.
    layers: Mapping[str, bool] = {}
    #: What the user can choose from. The first value is the default.
    choices: Mapping[str, Sequence[str]] = {}
    #: What a click can do here besides ``INSPECT``.
    tools: Sequence[str] = ()

    axes: Axes
    theme: Theme
    options: Mapping[str, Any]  #: The present value of every layer and choice.
    size: Point  #: The width and height of the axes, in pixels.
    artists: list[Artist]

    def __init__(self, scene: Scene) -> None:
        self.scene, self.algorithm = scene, scene.algorithm

    def build(self) -> None:
        raise NotImplementedError

    def update(self, state: Any) -> None:
        raise NotImplementedError

    @property
    def limits(self) -> np.ndarray:
        """The axes' corners in data coordinates: (left, bottom) and (right, top)."""
        return np.transpose([self.axes.get_xlim(), self.axes.get_ylim()])

    def live(self, artist: ArtistT) -> ArtistT:
        """Mark an artist as one that is drawn anew for each frame, over all the others."""
        self.artists.append(artist)
        return artist

    def click(self, point: Point, tool: str) -> str | None:
        """Handle a click in data coordinates. Return a sentence to show, if there is one."""
        return None

    def drag(self, start: Point, end: Point, done: bool, tool: str) -> None:
        """Handle the pointer moving with its button down. ``done`` is True on release."""

    def legend(self, *artists: Artist) -> None:
        """Name labeled artists in one row: under the axes if the bottom margin is 52 or more,
        and otherwise beside the title."""
        below = self.margins[3] >= 52
        self.axes.legend(
            handles=artists,
            loc="upper left" if below else "lower right",
            bbox_to_anchor=(-24 / self.size[0], -32 / self.size[1]) if below else (1.02, 1.02),
            markerscale=0.75,
            ncols=len(artists),
            handlelength=1.1,
            handletextpad=0.35,
            columnspacing=0.8,
            borderpad=0,
            borderaxespad=0.2,
        )


ARRANGEMENTS: dict[int, list[Box]] = {
    1: [(0, 0, 1, 1)],
    2: [(0, 0, 0.63, 1), (0.63, 0.2, 0.37, 0.6)],
    3: [(0, 0, 0.63, 1), (0.63, 0, 0.37, 0.5), (0.63, 0.5, 0.37, 0.5)],
    4: [(0, 0, 0.5, 0.5), (0.5, 0, 0.5, 0.5), (0, 0.5, 0.5, 0.5), (0.5, 0.5, 0.5, 0.5)],
}


@dataclass
class Layout:
    """The panels of a view. The first is the main one, which comparisons put side by side."""

    panels: Sequence[Panel]
    #: Where each panel goes. The default is ``ARRANGEMENTS`` for that many.
    boxes: Sequence[Box] | None = None
    #: How many iterations a run usually takes, where the budget does not say.
    length: int | None = None
