"""Any method on any image, your own included."""

import html
import io
import os
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as ipw

from .. import datasets
from ..algorithms.state import counted
from ..images import ImageWarning
from ..segmentation.method import DEFAULT_METHOD, method_named, method_names
from ..segmentation.pipeline import segment
from ..segmentation.result import Segmentation
from ..views.framed import framed
from ..views.picture import encode, image_bundle
from ..views.view import WIDTH
from .app import App, button, on_change, replace_children, styled
from .player import Player
from .recipe import Recipe, call, unusual
from .screen import Screen, page_look
from .sliders import Sliders, seed_box
from .upload import Download, Upload

Source = tuple[Callable[[], Any], str]  # how to get an image, and the code that does the same
SAMPLES: dict[str, Source] = {
    **{
        name: (partial(datasets.photo, name), f"gt.datasets.photo({name!r})")
        for name in datasets.PHOTOS
    },
    "noisy scene": (lambda: datasets.scene()[0], "gt.datasets.scene()[0]"),
    "texture mosaic": (lambda: datasets.mosaic()[0], "gt.datasets.mosaic()[0]"),
    "Landsat": (datasets.landsat, "gt.datasets.landsat()"),
    "MRI": (lambda: datasets.mri()[0], "gt.datasets.mri()[0]"),
}
STYLES = {"borders": "boundaries", "mean colors": "colors", "false colors": "pseudo", "photo": None}


class SegmentationLab(App):
    """Choose or upload an image, choose a method, move its sliders, and download the result.

    ``image`` is anything that ``segment`` takes. ``lab.result`` is the segmentation on the screen.
    """

    def __init__(
        self, image: Any = None, method: str = DEFAULT_METHOD, seed: int = 0, **parameters: Any
    ) -> None:
        self._sources, self._name = dict(SAMPLES), next(iter(SAMPLES))
        if image is not None:
            is_path = isinstance(image, str | os.PathLike)
            self._name = Path(image).name if is_path else "your image"
            self._sources[self._name] = (
                lambda: image,
                repr(os.fspath(image)) if is_path else "image",
            )
        self.result: Segmentation = segment(
            self._sources[self._name][0](), method, seed, **parameters
        )
        super().__init__()
        self._look, self._following = (1.0, "light"), False
        self._remarks: list[str] = []
        self.image = ipw.Dropdown(
            description="Image", options=list(self._sources), value=self._name
        )
        self.method = ipw.Dropdown(description="Method", options=method_names(), value=method)
        self.shown = ipw.Dropdown(description="Show", options=STYLES)
        self.seed, self.upload = seed_box(seed), Upload(self.guarded(self.receive))
        self.image.tooltip, self.shown.tooltip = "The image to segment", "How to draw the segments"
        self.screen = Screen(self._hear, "The segmented image, described in the text below")
        self.words, self.recipe = styled(ipw.HTML(), "words"), Recipe()
        self._controls, self._below, self._download = ipw.VBox(), ipw.VBox(), Download()
        self._on(self.image, lambda name: self._segment(name=name))
        self._on(self.method, lambda name: self._segment(method=name))
        self._on(self.seed, lambda seed: self._segment())
        self._on(self.shown, lambda style: self._draw())
        actions = [
            button("Download picture", "Save the segments at full size", self._saving("picture")),
            button(
                "Download labels", "Save each pixel's segment as a TIFF", self._saving("labels")
            ),
            button("Watch it learn", "Open this run in a player", self.guarded(self.watch)),
        ]
        top = styled(ipw.HBox([self.upload, self.image, self.method, self.seed]), "row")
        menus = styled(ipw.VBox([self.shown]), "sliders")
        form = styled(ipw.VBox([menus, self._controls, styled(ipw.HBox(actions), "row")]), "form")
        stage = styled(ipw.HBox([self.screen, form]), "stage")
        self.children = (
            top,
            self.notice,
            stage,
            self.words,
            self.recipe,
            self._below,
            self._download,
        )
        self._show(new_method=True)

    def receive(self, name: str, data: bytes) -> None:
        """Segment an uploaded file. One that cannot be read leaves everything as it was."""
        file = io.BytesIO(data)
        file.name = name
        self._segment(name=name, image=file)
        photo = self.result.photo
        self._sources[name] = lambda: photo, repr(name)
        self._show(new_method=False)

    def watch(self) -> None:
        """Put a player of the present run under the lab."""
        replace_children(self._below, [Player(self.result)])

    def failed(self, error: Exception) -> None:
        super().failed(error)
        self._follow()

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return image_bundle(encode(framed(self._picture(), 1, "light"), "png"), WIDTH, repr(self))

    def _on(self, control: Any, action: Callable[[Any], None]) -> None:
        guarded = self.guarded(action)
        on_change(styled(control, "choice"), lambda value: self._following or guarded(value))

    def _segment(self, name: str = "", method: str = "", image: Any = None, **changes: Any) -> None:
        old = self.result
        source = image or (self._sources[name][0]() if name else old.photo)
        parameters = old.parameters | changes
        if method:  # Only a chosen number of segments means the same to another method.
            chosen = unusual(old.parameters, method_named(old.method).parameters)
            kept = {"n_segments"} & chosen.keys() & method_named(method).parameters.keys()
            parameters = {name: chosen[name] for name in kept}
        with warnings.catch_warnings(record=True) as remarks:
            warnings.simplefilter("always", ImageWarning)
            self.result = segment(source, method or old.method, self.seed.value, **parameters)
        self._name = name or self._name
        self._remarks = [str(x.message) for x in remarks if x.category is ImageWarning]
        replace_children(self._below, ())
        if image is None:
            self._show(new_method=bool(method))

    def _show(self, new_method: bool) -> None:
        result, method = self.result, method_named(self.result.method)
        if new_method:
            change = self.guarded(lambda name, value: self._segment(**{name: value}))
            self.sliders = Sliders(
                method.parameters.values(), result.parameters, change, eager=False
            )
            summary = ipw.HTML(f'<p class="gng-help">{html.escape(method.summary)}</p>')
            replace_children(self._controls, [self.sliders, summary])
            self.method.tooltip = method.summary
        self._follow()
        height, width = result.labels.shape
        text = (
            f"{self._name}, {width:,} × {height:,} pixels: "
            f"{counted(result.n_segments, 'segment')}. Painting each in its mean color leaves a "
            f"mean squared error of {result.mse:.4f}."
        )
        self.words.value = html.escape(" ".join([text, *self._remarks]))
        given = {"method": result.method, "seed": result.seed}
        given |= unusual(result.parameters, method.parameters)
        self._code = f"result = {call('gt.segment', self._sources[self._name][1], **given)}"
        self._draw()

    def _follow(self) -> None:
        """Set the controls to what the result on the screen was made with."""
        self._following = True
        try:
            self.image.options = list(self._sources)
            self.image.value, self.method.value = self._name, self.result.method
            self.seed.value = self.result.seed
            self.sliders.show(self.result.parameters)
        finally:
            self._following = False

    def _picture(self) -> Any:
        style = self.shown.value
        return self.result.picture(style) if style else self.result.photo.picture()

    def _draw(self) -> None:
        self.screen.show(framed(self._picture(), *self._look))
        self.recipe.show(self._code, call("result.save", "'segments.png'", repr(self._style())))

    def _style(self) -> str:
        return self.shown.value or "colors"

    def _hear(self, message: dict[str, Any]) -> None:
        if message["kind"] == "display" and self._look != (look := page_look(message, WIDTH)):
            self._look = look
            self.guarded(self._draw)()

    def _saving(self, what: str) -> Callable[[], None]:
        def save() -> None:
            with tempfile.TemporaryDirectory() as folder:
                if what == "labels":
                    self.result.save_labels(path := Path(folder, "labels.tif"))
                else:
                    self.result.save(path := Path(folder, "segments.png"), self._style())
                self._download.offer(f"{Path(self._name).stem}-{path.name}", path.read_bytes())

        return self.guarded(save)
