"""The exercises of lesson 05, self-organizing maps."""

from typing import Any

import numpy as np

from ..algorithms.som import SelfOrganizingMap
from .rule import compare_rule

SIGNALS = 100


def small_map() -> SelfOrganizingMap:
    points = np.random.default_rng(0).random((200, 2))
    return SelfOrganizingMap(points, shape=(2, 3), iterations=SIGNALS)


def exercise_1(neighborhood: Any) -> str:
    return compare_rule(small_map(), neighborhood, "neighborhood", SIGNALS)


def exercise_2(move_units: Any) -> str:
    return compare_rule(small_map(), move_units, "move_units", SIGNALS)
