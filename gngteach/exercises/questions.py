"""Questions about what an algorithm will do next, made from its present state.

A maker moves the algorithm to just before something happens, and returns the question, or None
if that will not happen again. Its answer always comes from running a twin.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..algorithms.gng import GrowingNeuralGas
from ..algorithms.learner import OnlineLearner
from ..algorithms.state import number
from ..views.scene import unit_ids

OPTIONS = 4


@dataclass(frozen=True)
class Question:
    text: str
    options: dict[str, str]  #: Each answer, and what there is to say about it.
    correct: tuple[str, ...]
    reveal: Callable[[Any], Any]  #: Moves the algorithm on until the answer shows.


Maker = Callable[[Any], Question | None]


def ranked(
    text: str,
    names: Sequence[str],
    costs: np.ndarray,
    remarks: Sequence[str],
    actual: int,
    reveal: Callable[[Any], Any],
) -> Question | None:
    """A choice among what happens and its closest rivals. One of equal cost counts as right."""
    rivals = [index for index in np.argsort(costs, kind="stable") if index != actual]
    shown = sorted([actual, *rivals[: OPTIONS - 1]])
    correct = tuple(names[index] for index in shown if costs[index] == costs[actual])
    options = {names[index]: remarks[index] for index in shown}
    return Question(text, options, correct, reveal) if len(options) > 1 else None


def until_winner(algorithm: Any) -> Any:
    while algorithm.state.winner is None and algorithm.position[1]:
        algorithm.substep()
    return algorithm


def which_wins(algorithm: Any) -> Question | None:
    state = algorithm.run(7).substep().state
    winner = until_winner(algorithm.fork()).state.winner
    if state.signal is None or state.winner is not None or winner is None:
        return None
    names = [f"Unit {name}" for name in unit_ids(state)]
    distances = np.linalg.norm(state.prototypes - state.signal, axis=1)
    remarks = [f"{x} is at distance {number(d)}." for x, d in zip(names, distances, strict=True)]
    text = "The star is the new signal. Which unit wins?"
    return ranked(text, names, distances, remarks, winner, until_winner)


def before_event(algorithm: Any, event: str) -> bool:
    """Move to just before the line that next causes an event, if one does."""
    twin = algorithm.fork().run_until(event)
    if event not in twin.state.events or twin.iteration <= algorithm.iteration:
        return False
    algorithm.seek(twin.iteration - 1)
    while event not in algorithm.substep().state.events:
        pass
    algorithm.back(line=True)
    return True


def where_inserted(gng: Any) -> Question | None:
    if not before_event(gng, "insert"):
        return None
    state, after = gng.state, gng.fork().substep().state
    split = after.edges[after.edges[:, 1] == len(after.ids) - 1, 0]
    ids, errors = state.ids[state.edges], state.errors[state.edges]
    names = [f"Between {a} and {b}" for a, b in ids]
    remarks = [
        f"Units {a} and {b} have errors {number(first)} and {number(second)}."
        for (a, b), (first, second) in zip(ids, errors, strict=True)
    ]
    text = "A unit is about to be inserted. Larger circles mean larger errors. Where will it go?"
    actual = int(np.flatnonzero((state.edges == split).all(axis=1))[0])
    return ranked(text, names, -errors.sum(axis=1), remarks, actual, type(gng).substep)


MAKERS: dict[type, list[Maker]] = {
    OnlineLearner: [which_wins],
    GrowingNeuralGas: [where_inserted],
}


def makers_for(algorithm: Any) -> list[Maker]:
    return [maker for cls in type(algorithm).__mro__[::-1] for maker in MAKERS.get(cls, ())]
