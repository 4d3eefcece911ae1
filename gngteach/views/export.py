"""Still figures, GIFs and web pages of a run, drawn by the same views as the player's."""

import base64
import html
import io
import json
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from string import Template
from typing import Any, BinaryIO

import numpy as np
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from ..algorithms.parameters import Parameter, whole_number
from ..files import FilePath, atomic_write
from ..progress import progress_bar
from .lockstep import Lockstep
from .picture import Picture
from .scene import Scene, scenes_of
from .theme import theme_named
from .view import HEIGHT, WIDTH, Layers, View

Frame = tuple[Image.Image, str, str]  # the picture, "Iteration 1,234", and the explanation


def plot(*subjects: Any, layers: Layers = None, theme: str = "light") -> Picture:
    """A figure of an algorithm's present state, or of up to three side by side.

    ``plot(gng).save("gng.svg")`` writes it as PNG, SVG or PDF.
    """
    if not subjects:
        raise TypeError("plot needs an algorithm, such as plot(GrowingNeuralGas(points)).")
    first = [subject.stages[0] if hasattr(subject, "stages") else subject for subject in subjects]
    return View([scenes_of(subject)[0] for subject in first], layers, theme).figure


def animate(
    subject: Any,
    path: FilePath,
    iterations: int | None = None,
    *,
    frames: int = 80,
    fps: float = 10,
    layers: Layers = None,
    theme: str = "light",
    scale: float = 1.0,
) -> Path:
    """Write a run as a GIF, or as one HTML file that replays offline. Returns the path.

    The animation covers the next ``iterations``. By default it runs to the finish, and a run that
    is already finished is shown from its start. A list of algorithms plays side by side. The
    algorithms are left as they are.
    """
    write = {".gif": _write_gif, ".html": _write_page}.get(Path(path).suffix.lower())
    if write is None:
        raise ValueError(f"animate writes .gif and .html files, and {path} is neither.")
    frames = whole_number("frames", frames, 2, 2000)
    fps = Parameter("", 0.1, 50, name="fps").check(fps)
    scale = Parameter("", 0.25, 4, name="scale").check(scale)
    subjects = subject if isinstance(subject, list | tuple) else [subject]
    scenes = [Scene(x.algorithm.fork(), x.pixels) for x in (scenes_of(y)[0] for y in subjects)]
    runs = Lockstep([scene.algorithm for scene in scenes])
    if iterations is None:
        if runs.finished:
            runs.seek(0)
        last = max(algorithm.fork().run().iteration for algorithm in runs.algorithms)
    else:
        last = runs.iteration + whole_number("iterations", iterations)
    stops = np.unique(np.linspace(runs.iteration, last, frames).round()).astype(int).tolist()
    with atomic_write(path) as file:
        view = View(scenes, layers, theme)
        write(file, _film(view, runs, stops, scale), view, fps)
    return Path(path)


def _film(view: View, runs: Lockstep, stops: list[int], scale: float) -> Iterator[Frame]:
    for stop in progress_bar(stops, label="Drawing"):
        runs.seek(stop)
        view.update()
        yield view.render(scale), f"Iteration {runs.iteration:,}", runs.lead.summary
        if runs.converged:
            return


def captioned(picture: Image.Image, text: str, theme: str) -> Image.Image:
    """A frame of a view with a line of text under it."""
    colors, scale = theme_named(theme), picture.width / WIDTH
    image = Image.new("RGB", (picture.width, round((HEIGHT + 24) * scale)), colors.paper)
    image.paste(picture)
    font = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 12 * scale)
    ImageDraw.Draw(image).text((12 * scale, (HEIGHT + 4) * scale), text, colors.ink, font)
    return image


def _write_gif(file: BinaryIO, film: Iterator[Frame], view: View, fps: float) -> None:
    images = [
        captioned(picture, readout, view.theme).quantize(dither=Image.Dither.NONE)
        for picture, readout, _ in film
    ]
    lasting = [1000 / fps] * (len(images) - 1) + [max(1500, 1000 / fps)]
    duration = lasting if len(images) > 1 else lasting[0]
    images[0].save(file, "gif", save_all=True, append_images=images[1:], duration=duration, loop=0)


def _write_page(file: BinaryIO, film: Iterator[Frame], view: View, fps: float) -> None:
    frames = []
    for picture, readout, explanation in film:
        picture.save(webp := io.BytesIO(), "webp", quality=88, method=2)
        frames.append([base64.b64encode(webp.getvalue()).decode(), readout, explanation])
    theme = theme_named(view.theme)
    page = Template(resources.files(__package__).joinpath("replay.html").read_text("utf-8"))
    text = page.substitute(
        title=html.escape(" and ".join(type(scene.algorithm).__name__ for scene in view.scenes)),
        frames=json.dumps(frames).replace("<", "\\u003c"),
        delay=1000 / fps,
        paper=theme.paper,
        ink=theme.ink,
    )
    file.write(text.encode())
