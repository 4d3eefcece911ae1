"""The view of an algorithm about which nothing is known but its curves."""

from .curves import CurvePanel
from .panel import Layout
from .scene import Scene


def layout(scene: Scene) -> Layout:
    return Layout([CurvePanel(scene, name) for name in scene.algorithm.curve_names[:4]])
