"""Files from and to the user's computer.

Jupyter drops its connection on a message over 10 MiB, so uploads travel in pieces.
"""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from .screen import asset

LARGEST_UPLOAD = 200_000_000


class Upload(anywidget.AnyWidget):
    """A button that calls ``on_file(name, data)`` with the file that the user picks."""

    _esm = asset("upload.js")
    label = traitlets.Unicode().tag(sync=True)
    limit = traitlets.Int(LARGEST_UPLOAD).tag(sync=True)

    def __init__(self, on_file: Callable[[str, bytes], Any], label: str = "Upload a photo") -> None:
        super().__init__(label=label)
        self._on_file, self._data = on_file, bytearray()
        self.on_msg(self._receive)

    def _receive(self, widget: Any, piece: dict[str, Any], buffers: list[Any]) -> None:
        self._data[piece["start"] :] = b"".join(buffers)
        try:
            if len(self._data) >= piece["size"]:
                data, self._data = bytes(self._data), bytearray()
                self._on_file(piece["name"], data)
        finally:
            self.send({"received": True})


class Download(anywidget.AnyWidget):
    """Hands files to the browser. It is invisible, but must be on the page."""

    _esm = asset("download.js")

    def offer(self, name: str, data: bytes) -> None:
        self.send({"name": name}, [data])
