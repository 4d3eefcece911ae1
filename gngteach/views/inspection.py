"""What a click on a unit or a point tells about it."""

import numpy as np

from ..algorithms.state import listing, number, vector
from .scene import Scene, unit_ids


def select_unit(scene: Scene, row: int) -> str:
    """Select a unit, and describe it."""
    state, ids = scene.state, unit_ids(scene.state)
    scene.selected, scene.probe = int(ids[row]), None
    text = f"Unit {ids[row]} is at {vector(state.prototypes[row])}"
    text += f", with error {number(state.errors[row])}." if hasattr(state, "errors") else "."
    if hasattr(state, "edges"):
        edges, ends = np.nonzero(state.edges == row)
        names = [str(ids[other]) for other in state.edges[edges, 1 - ends]]
        if hasattr(state, "ages"):
            names = [f"{x} (age {age})" for x, age in zip(names, state.ages[edges], strict=True)]
        text += f" It is joined to {listing(names, 8)}." if names else " It has no edges."
    return text


def select_winner(scene: Scene, point: np.ndarray, subject: str) -> str:
    """Select the unit that wins a point, and say why it does."""
    ids = unit_ids(scene.state)
    distances = np.linalg.norm(scene.state.prototypes - point, axis=1)
    text = f"{subject} is x = {vector(point)}."
    for rank, row in enumerate(np.argsort(distances, kind="stable")[:2]):
        if rank == 0:
            scene.selected = int(ids[row])
            text += f" Unit {ids[row]} wins it: it is the nearest, at {number(distances[row])}."
        else:
            text += f" Unit {ids[row]} is next, at {number(distances[row])}."
    return text
