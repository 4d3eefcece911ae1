"""Distort an image, and watch its signature and its matches change."""

import html
from typing import Any

import ipywidgets as ipw
import numpy as np
from PIL import Image

from .. import datasets
from ..algorithms.parameters import changed, declared
from ..files import FilePath
from ..images import to_rgb8
from ..recognition.database import ImageDatabase
from ..recognition.distortion import Distortion, photograph
from ..recognition.folders import printable
from ..recognition.framing import fitted, unpadded
from ..views.picture import DPI
from ..views.view import WIDTH
from .app import App, button, on_change, styled
from .screen import Screen, page_look
from .sliders import Sliders
from .upload import Upload

UPLOADED = ""  # The chooser's value for an upload. No stored image has this name.
LARGEST_SIDE = 1024


class MatchLab(App):
    """Pick or upload an image, take a bad photo of it with the sliders, and see what it matches.

    ``database`` is an ``ImageDatabase`` or a folder, by default the bundled signs. ``image`` names
    the first image. Other keywords, such as ``tilt=8``, set the sliders.
    """

    def __init__(
        self,
        database: ImageDatabase | FilePath | None = None,
        image: str | None = None,
        **distortion: Any,
    ) -> None:
        if not isinstance(database, ImageDatabase):
            database = ImageDatabase.from_folder(database or datasets.signs_folder())
        if not database:
            raise ValueError("The database is empty. Call add(name, image) first.")
        self.database, image = database, image or database.names[0]
        self.distortion = self._first = changed(Distortion(), distortion, "MatchLab")
        self._upload, self._look = database.picture(image), (1.0, "light")
        super().__init__()
        self._options = [(printable(name), name) for name in database]
        self.chooser = ipw.Dropdown(description="Image", options=self._options, value=image)
        self.chooser.layout.max_width = "min(100%, 440px)"
        self.upload = Upload(self.guarded(self._uploaded), "Upload an image")
        self.sliders = Sliders(
            declared(Distortion).values(), self.distortion._asdict(), self.guarded(self._slid)
        )
        self.screen = Screen(self._heard, "A query, its signature and its matches")
        self.words = styled(ipw.HTML(), "words")
        reset = button("Reset", "Put the sliders back", self.guarded(self._reset))
        self.children = (
            styled(ipw.HBox([styled(self.chooser, "choice"), self.upload, reset]), "row"),
            self.notice,
            styled(ipw.HBox([self.screen, styled(ipw.VBox([self.sliders]), "knobs")]), "stage"),
            self.words,
        )
        on_change(self.chooser, self.guarded(lambda _: self._refresh()))
        self._refresh()

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.matches.figure().bundle()

    def _uploaded(self, name: str, data: bytes) -> None:
        rgb = to_rgb8(data)
        self._upload = fitted(rgb, min(LARGEST_SIDE, max(rgb.shape[:2])))
        self.distortion = Distortion(size=400, margin=0)  # A photo has its own background.
        self.sliders.show(self.distortion._asdict())
        self.chooser.options = [(f"Uploaded: {printable(name)}", UPLOADED), *self._options]
        self.chooser.value = UPLOADED
        self._refresh()

    def _slid(self, name: str, value: Any) -> None:
        self.distortion = changed(self.distortion, {name: value}, "MatchLab")
        self._refresh()

    def _reset(self) -> None:
        self.distortion = self._first
        self.sliders.show(self.distortion._asdict())
        self._refresh()

    def _heard(self, message: dict[str, Any]) -> None:
        if message["kind"] == "display" and (look := page_look(message, WIDTH)) != self._look:
            self._look = look
            self.guarded(self._refresh)()

    def _refresh(self) -> None:
        name = self.chooser.value
        source = self._upload if name == UPLOADED else unpadded(self.database.picture(name))
        photo = photograph(source, self.distortion, np.random.default_rng(0))
        self.matches = self.database.match(photo)  #: What the picture shows.
        figure = self.matches.figure(theme=self._look[1])
        figure.set_dpi(DPI * self._look[0])
        figure.canvas.draw()
        self.screen.show(Image.fromarray(np.asarray(figure.canvas.buffer_rgba())))
        self.words.value = html.escape(printable(self._comment()))

    def _comment(self) -> str:
        truth, names = self.chooser.value, [match.name for match in self.matches]
        if truth == UPLOADED:
            return self.matches.verdict
        choice = "The first" if self.matches.close_call else "That"
        if names[0] == truth:
            right, doubt = f"{choice} is right.", "The right one is the least unlike it."
            return f"{self.matches.verdict} {right if self.matches.recognized else doubt}"
        rank = f"number {names.index(truth) + 1}" if truth in names else "not among the three"
        wrong = f"{choice} is wrong. " * self.matches.recognized
        return f"{self.matches.verdict} {wrong}The right image is {rank}."
