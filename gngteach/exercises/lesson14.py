"""The exercises of lesson 14. Their answers are classes."""

from typing import Any

import numpy as np

from ..algorithms.custom import CustomAlgorithm
from .verdict import Mistake, Unsolved, attempt, expect

POINTS = np.random.default_rng(0).random((200, 2))


def history(cls: Any, seed: int, *needed: str) -> list[Any]:
    """The states of a class's first 40 iterations, and the one before them."""
    if not (isinstance(cls, type) and issubclass(cls, CustomAlgorithm)):
        raise Mistake("Pass the class itself, without parentheses after its name.")

    def run() -> list[Any]:
        algorithm = cls(POINTS, seed)
        return [algorithm.state] + [algorithm.step().state for _ in range(40)]

    states = attempt(run)
    if missing := [name for name in needed if getattr(states[1], name, None) is None]:
        raise Mistake(f"After one iteration, self.{missing[0]} should have a value.")
    return list(states)


def exercise_1(cls: Any) -> str:
    first, again, other = (history(cls, seed, "signal") for seed in (0, 0, 1))
    if first != again:
        raise Mistake(
            "Two runs with the same seed differ, so a rewind would change the past. "
            "Where do the random numbers come from?"
        )
    if first == other or len({tuple(state.signal) for state in first[1:]}) == 1:
        raise Mistake("The runs repeat now, but they ignore the seed. Draw from self.random.")
    return "The same seed gives the same run, and another seed gives another."


def exercise_2(cls: Any) -> str:
    states = history(cls, 0, "signal", "winner", "prototypes")
    if (states[0].prototypes == states[-1].prototypes).all():
        raise Unsolved
    members = [[start] for start in states[0].prototypes]
    for state in states[1:]:
        old, x = np.mean(members[state.winner], axis=0), state.signal
        members[state.winner].append(x)
        count = len(members[state.winner])
        expect(
            state.prototypes[state.winner],
            np.mean(members[state.winner], axis=0),
            f"In iteration {state.iteration}, unit {state.winner} stands for {count} points",
            {
                "Count the new signal before you divide.": old + (x - old) / (count - 1),
                "The share must shrink as the count grows. Is the count kept?": (old + x) / 2,
            },
        )
    return "Each prototype is exactly the mean of its start and the signals that it won."
