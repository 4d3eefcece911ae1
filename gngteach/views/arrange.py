"""Choosing the panels for one run, or for several side by side."""

import importlib
import importlib.util
from collections.abc import Sequence
from typing import Any

from .curves import CurvePanel
from .panel import Box, Layout
from .pixels import with_image
from .scene import Scene

MOST_COMPARED = 3


def layout_of(scene: Scene) -> Layout:
    """The layout from the algorithm's own ``layout(scene)`` method, or else from its view file."""
    if hasattr(scene.algorithm, "layout"):
        layout = scene.algorithm.layout(scene)
    else:
        homes = [cls.__module__ for cls in type(scene.algorithm).__mro__]
        names = [x.replace(".algorithms.", ".views.") for x in homes if ".algorithms." in x]
        found = (x for x in names if x.startswith("gngteach.") and importlib.util.find_spec(x))
        layout = importlib.import_module(next(found)).layout(scene)
    return with_image(scene, layout) if scene.pixels else layout


def side_by_side(scenes: Sequence[Scene]) -> Layout:
    """The main panel of each run, over the first curve that they all have."""
    if len(scenes) > MOST_COMPARED:
        raise ValueError(f"At most {MOST_COMPARED} runs fit side by side, not {len(scenes)}.")
    layouts = [layout_of(scene) for scene in scenes]
    panels = [layout.panels[0] for layout in layouts]
    shared = [
        CurvePanel(scenes[0], panel.name, log=panel.log, others=scenes[1:])
        for panel in layouts[0].panels
        if isinstance(panel, CurvePanel)
        and all(panel.name in scene.algorithm.curve_names for scene in scenes)
    ][:1]
    width, height = 1 / len(scenes), 0.69 if shared else 1
    boxes: list[Box] = [(index * width, 0, width, height) for index in range(len(scenes))]
    boxes += [(0, height, 1, 1 - height)] * len(shared)
    pairs = zip(layouts, scenes, strict=True)
    longest = max(layout.length or scene.algorithm.budget or 0 for layout, scene in pairs)
    return Layout([*panels, *shared], boxes, longest or None)


def contrasts(scenes: Sequence[Scene]) -> list[str]:
    """A title for each run that says what sets it apart from the others."""
    algorithms = [scene.algorithm for scene in scenes]
    room = 76 // len(scenes) - 3
    if len({type(algorithm) for algorithm in algorithms}) > 1:
        words = [type(algorithm).__name__ for algorithm in algorithms]
    else:
        values = [x.settings._asdict() | {"seed": x.seed} for x in algorithms]
        names = [name for name in values[0] if len({own[name] for own in values}) > 1]
        known = algorithms[0].parameters()
        symbols = [known[n].symbol.replace("_", "") or n if n in known else n for n in names]
        for labels in (names, symbols, [""] * len(names)):  # ever shorter, until they fit
            words = [_settings(labels, [own[name] for name in names]) for own in values]
            if len(names) == 1 or max(map(len, words)) <= room:
                break
        if not names:
            words = [_own_rules(algorithm) for algorithm in algorithms]
    words = [text if len(text) <= room else text[: room - 1] + "…" for text in words]
    return [f"{letter}  {text}" for letter, text in zip("ABC", words, strict=False)]


def _settings(labels: Sequence[str], values: Sequence[Any]) -> str:
    pairs = zip(labels, map(_brief, values), strict=True)
    return ", ".join(f"{label} = {value}" if label else value for label, value in pairs)


def _own_rules(algorithm: Any) -> str:
    """Names the functions that stand in for lines of the algorithm."""
    pairs = zip(algorithm.lines, type(algorithm).lines, strict=True)
    own = [getattr(line.run, "py_func", line.run) for line, usual in pairs if line is not usual]
    return ", ".join(f"with {getattr(rule, '__name__', 'its own rule')}" for rule in own)


def _brief(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)
