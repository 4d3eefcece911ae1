"""The picture in the page: it shows frames, acknowledges them, and reports pointer and keys."""

from collections.abc import Callable
from importlib import resources
from typing import Any

import anywidget
import traitlets
from PIL import Image

from ..views.picture import encode

MOST_UNSEEN = 8  # Frames on their way. Fewer would slow a long link, and more would delay Pause.


def asset(name: str) -> str:
    """The text of a script or style sheet in this folder."""
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def page_look(message: dict[str, Any], width: float) -> tuple[float, str]:
    """From a ``display`` message: the scale at which a picture is sharp, and the page's theme."""
    scale = min(max((round(message["width"]) + 0.01) / width, 0.7), 2.4)
    return scale, "dark" if message["dark"] else "light"


class Screen(anywidget.AnyWidget):
    """``listener`` gets the page's messages, each a dict with a ``kind``:

    - ``display``: ``dark``, and the picture's ``width`` in device pixels
    - ``click`` and ``drag``: ``start`` and ``end`` as shares of the picture, and ``done``
    - ``key``: ``key`` and ``shift``
    """

    _esm = asset("screen.js")
    _css = asset("style.css")
    frame = traitlets.Bytes().tag(sync=True)
    serial = traitlets.Int().tag(sync=True)
    label = traitlets.Unicode().tag(sync=True)

    def __init__(self, listener: Callable[[dict[str, Any]], Any], label: str) -> None:
        super().__init__(label=label)
        self.add_class("gng-screen")
        self.seen = 0
        self._listener = listener
        self.on_msg(self._receive)

    @property
    def congested(self) -> bool:
        """Whether the page is too far behind to be sent another frame."""
        return self.serial - self.seen >= MOST_UNSEEN

    def show(self, image: Image.Image, *, moving: bool = False) -> None:
        """Send a frame: a quick JPEG while things move, and a sharp PNG when they rest."""
        with self.hold_sync():
            self.frame = encode(image, "jpeg" if moving else "png")
            self.serial += 1

    def _receive(self, widget: Any, message: dict[str, Any], buffers: Any) -> None:
        if message["kind"] == "seen":
            self.seen = max(self.seen, message["serial"])
        else:
            self._listener(message)
