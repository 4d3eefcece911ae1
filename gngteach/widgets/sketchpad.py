"""Drawing points with the mouse."""

from typing import Any

import numpy as np

from ..views.sketch import sketch, spray
from ..views.view import HEIGHT, WIDTH
from .screen import Screen, page_look


class Sketchpad(Screen):
    """``points`` is (samples, 2), with the height of the pad as the unit of length."""

    def __init__(self) -> None:
        super().__init__(self._hear, "A pad on which to draw points")
        self._look = 1.0, "light"
        self._last: np.ndarray | None = None
        self.clear()

    def clear(self) -> None:
        self.points = np.empty((0, 2))
        self._draw()

    def _hear(self, message: dict[str, Any]) -> None:
        if message["kind"] == "display":
            self._look = page_look(message, WIDTH)
        elif message["kind"] != "key":
            ends = message["start"], message["end"]
            start, end = (np.array([x * WIDTH / HEIGHT, 1 - y]) for x, y in ends)
            start = start if self._last is None else self._last
            self.points = np.vstack([self.points, spray(start, end, 1, len(self.points))])
            self._last = None if message["done"] else end
        self._draw()

    def _draw(self) -> None:
        self.show(sketch(self.points, *self._look))
