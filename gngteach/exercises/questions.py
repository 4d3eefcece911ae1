"""Questions about what an algorithm will do next, made from its present state.

A maker moves the algorithm to just before something happens, and returns the question, or None
if that will not happen again. Its answer always comes from running a twin.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from ..algorithms.agglomerative import Agglomerative
from ..algorithms.gng import GrowingNeuralGas
from ..algorithms.kmeans import KMeans
from ..algorithms.learner import OnlineLearner
from ..algorithms.state import number
from ..views.scene import unit_ids

OPTIONS = 4
MOST_NAMED = 50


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
    for _ in range(30):  # Pass over the signals that are too close to call by eye.
        state = algorithm.run(3).substep().state
        if state.signal is None:
            return None
        distances = np.linalg.norm(state.prototypes - state.signal, axis=1)
        if (distances < 1.2 * distances.min()).sum() == 1:
            break
    winner = until_winner(algorithm.fork()).state.winner
    if state.winner is not None or winner is None:
        return None
    names = [f"Unit {name}" for name in unit_ids(state)]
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


def which_center_moves_most(kmeans: Any) -> Question | None:
    def move(algorithm: Any) -> None:
        while algorithm.lines[algorithm.substep().state.line].name != "move_centers":
            pass

    if kmeans.position[1]:
        kmeans.step()
    if kmeans.converged:
        return None
    state = kmeans.substep().state
    move(twin := kmeans.fork())
    moves = np.linalg.norm(twin.state.prototypes - state.prototypes, axis=1)
    names = [f"Center {name}" for name in state.ids]
    remarks = [f"{x} moves only {number(d)}." for x, d in zip(names, moves, strict=True)]
    text = "The points have been assigned. Which center is about to move the farthest?"
    return ranked(text, names, -moves, remarks, int(moves.argmax()), move) if moves.any() else None


def which_clusters_merge(tree: Any) -> Question | None:
    if len(tree.points) > MOST_NAMED:
        raise ValueError(f"Clusters have names to ask about for up to {MOST_NAMED} points.")
    tree.seek(max(tree.iteration + bool(tree.position[1]), len(tree.points) - 12))
    if tree.converged:
        return None
    state, after = tree.state, tree.fork().step().state
    pairs = list(combinations(range(len(state.ids)), 2))
    gaps = tree.cluster_distances()[np.triu_indices(len(state.ids), 1)]
    names = [f"{state.ids[a]} and {state.ids[b]}" for a, b in pairs]
    remarks = [f"{x} are {number(gap)} apart." for x, gap in zip(names, gaps, strict=True)]
    actual = pairs.index(tuple(np.unique(state.labels[after.halves >= 0])))
    text = f"Which two clusters merge next, under {tree.linkage} linkage?"
    return ranked(text, names, gaps, remarks, actual, lambda tree: tree.substep().substep())


MAKERS: dict[type, list[Maker]] = {
    OnlineLearner: [which_wins],
    GrowingNeuralGas: [where_inserted],
    KMeans: [which_center_moves_most],
    Agglomerative: [which_clusters_merge],
}


def makers_for(algorithm: Any) -> list[Maker]:
    return [maker for cls in type(algorithm).__mro__[::-1] for maker in MAKERS.get(cls, ())]
