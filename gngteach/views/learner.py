"""The view of any learner that has none of its own."""

from ..algorithms.learner import OnlineLearner
from .curves import CurvePanel
from .network import NetworkPanel
from .panel import Layout
from .scene import Scene


def layout(scene: Scene) -> Layout:
    online = isinstance(scene.algorithm, OnlineLearner)
    names = scene.algorithm.curve_names[:2]
    curves = [CurvePanel(scene, name, log=online and "error" in name) for name in names]
    return Layout([NetworkPanel(scene), *curves])
