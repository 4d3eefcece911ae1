"""Where prototypes start."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .points import as_points

GIVEN = "given"  # what the setting ``init`` says when the starts came as an array
MOST_CANDIDATES = 50_000  # Of more points than this, a random sample is searched for starts.


def given_starts(init: Any, points: np.ndarray) -> tuple[str, dict[str, np.ndarray]]:
    """The argument ``init``, a name or an array, as a setting and the inputs that go with it."""
    if isinstance(init, str):
        return init, {}
    return GIVEN, {"starts": as_points(init, "init", points.shape[1])}


def check_given(inputs: Mapping[str, np.ndarray], init: str, count: int, sizer: str) -> None:
    """Refuse given starts that are missing, or not as many as the parameter ``sizer`` asks for."""
    if init != GIVEN:
        return
    if "starts" not in inputs:
        raise ValueError("No starts were given. Pass them to the constructor, as init=array.")
    if len(inputs["starts"]) != count:
        raise ValueError(
            f"init has {len(inputs['starts'])} rows, but {sizer} asks for {count}. "
            "Give one row for each, or choose another init."
        )


def spread_starts(points: np.ndarray, count: int, how: str, seed: int) -> np.ndarray:
    """``count`` of the points, chosen as "random", "farthest" or "k-means++" says.

    "farthest" always takes the point that is farthest from those it has. "k-means++" draws a few
    with a chance that grows as that distance squared, and takes the one that helps most.
    """
    random = np.random.default_rng(seed)
    if how == "random":
        return points[random.choice(len(points), count, replace=count > len(points))]
    if len(points) > MOST_CANDIDATES:
        points = points.take(random.integers(len(points), size=MOST_CANDIDATES), axis=0)
    columns = np.ascontiguousarray(points.T)

    def squared_from(row: int) -> np.ndarray:
        offsets = columns - points[row, :, None]
        return np.einsum("fi,fi->i", offsets, offsets)

    rows = [int(random.integers(len(points)))]
    gaps = squared_from(rows[0])
    while len(rows) < count:
        if how == "farthest" or not gaps.any():
            trials = [int(gaps.argmax())]
        else:
            odds = np.cumsum(gaps)
            trials = np.searchsorted(
                odds, random.random(2 + int(np.log(count))) * odds[-1]
            ).tolist()
        outcomes = [np.minimum(gaps, squared_from(row)) for row in trials]
        best = int(np.argmin([outcome.sum() for outcome in outcomes]))
        rows.append(trials[best])
        gaps = outcomes[best]
    return points[rows]


def principal_axes(points: np.ndarray) -> np.ndarray:
    """(2, features): the two directions of most spread, each one standard deviation long."""
    variances, directions = np.linalg.eigh(np.atleast_2d(np.cov(points.T, bias=True)))
    axes = (directions * np.sqrt(np.maximum(variances, 0))).T[::-1][:2]
    axes = np.array([axis * np.sign(axis[np.abs(axis).argmax()]) for axis in axes])
    return np.pad(axes, [(0, 2 - len(axes)), (0, 0)])
