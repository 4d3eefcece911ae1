"""Showing points of any dimension in a plane."""

from collections.abc import Sequence

import numpy as np

COMPONENTS = ("principal axis 1", "principal axis 2")


def axis_choices(names: Sequence[str]) -> dict[str, list[str]]:
    """What a user can put on each axis. Data in one or two dimensions leaves no choice."""
    if len(names) <= 2:
        return {}
    return {"Across": [*COMPONENTS, *names], "Up": [*COMPONENTS[::-1], *names]}


class Projection:
    """A linear map onto two features or principal axes. One feature goes onto the line y = 0."""

    def __init__(self, points: np.ndarray, names: Sequence[str], shown: Sequence[str]) -> None:
        directions = dict(zip(names, np.eye(len(names)), strict=True))
        if set(shown) & set(COMPONENTS):
            _, vectors = np.linalg.eigh(np.cov(points, rowvar=False, bias=True))
            for name, vector in zip(COMPONENTS, vectors.T[::-1], strict=False):
                directions[name] = vector * np.sign(vector[np.abs(vector).argmax()])
        self.basis = np.zeros((len(names), 2))
        for column, name in enumerate(shown):
            self.basis[:, column] = directions[name]

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return points @ self.basis

    def lift(self, spot: Sequence[float], near: np.ndarray) -> np.ndarray:
        """The point closest to ``near`` that is shown at ``spot``."""
        return near + (np.asarray(spot) - self(near)) @ np.linalg.pinv(self.basis)
