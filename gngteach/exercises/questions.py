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
from ..algorithms.divisive import Divisive
from ..algorithms.gng import GrowingNeuralGas
from ..algorithms.hierarchy import linkage_name
from ..algorithms.kmeans import KMeans
from ..algorithms.learner import OnlineLearner
from ..algorithms.perceptron import Perceptron
from ..algorithms.perceptron_words import ANSWERS
from ..algorithms.region_growing import RegionGrowing
from ..algorithms.region_merging import RegionMerging
from ..algorithms.split_merge import SplitMerge
from ..algorithms.state import counted, number
from ..views.region_merging import LEAST_NAMED_AREA
from ..views.scene import unit_ids

OPTIONS = 4
MOST_NAMED = 50
FEW = 12  # Questions about merging begin when this many clusters are left.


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


def whole_iteration(algorithm: Any) -> bool:
    """Finish an iteration that is under way, and say whether another will follow."""
    return not algorithm.run(int(bool(algorithm.position[1]))).converged


def through(line: str) -> Callable[[Any], Any]:
    """A move to just after the next run of a line."""

    def move(algorithm: Any) -> Any:
        while algorithm.lines[algorithm.substep().state.line].name != line:
            pass
        return algorithm

    return move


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
    for left in reversed(range(4)):  # Pass over insertions that are too close to call by eye.
        if not before_event(gng, "insert"):
            return None
        second, first = np.sort(gng.state.errors)[-2:]
        if first > 1.1 * second or not left:
            break
        gng.step()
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
    if not whole_iteration(kmeans):
        return None
    state, move = kmeans.substep().state, through("move_centers")
    twin = move(kmeans.fork())
    moves = np.linalg.norm(twin.state.prototypes - state.prototypes, axis=1)
    names = [f"Center {name}" for name in state.ids]
    remarks = [f"{x} moves only {number(d)}." for x, d in zip(names, moves, strict=True)]
    text = "The points have been assigned. Which center is about to move the farthest?"
    return ranked(text, names, -moves, remarks, int(moves.argmax()), move) if moves.any() else None


def which_clusters_merge(tree: Any) -> Question | None:
    if len(tree.points) > MOST_NAMED:
        raise ValueError(f"Clusters have names to ask about for up to {MOST_NAMED} points.")
    tree.seek(max(tree.iteration + bool(tree.position[1]), len(tree.points) - FEW))
    if tree.converged:
        return None
    state, after = tree.state, tree.fork().step().state
    pairs = list(combinations(range(len(state.ids)), 2))
    gaps = tree.cluster_distances()[np.triu_indices(len(state.ids), 1)]
    names = [f"{state.ids[a]} and {state.ids[b]}" for a, b in pairs]
    remarks = [f"{x} are {number(gap)} apart." for x, gap in zip(names, gaps, strict=True)]
    actual = pairs.index(tuple(np.unique(state.labels[after.halves >= 0])))
    text = f"Which two clusters merge next, under {linkage_name(tree.linkage)}?"
    return ranked(text, names, gaps, remarks, actual, through("merge"))


def which_cluster_splits(tree: Any) -> Question | None:
    if tree.iteration == 0:
        tree.step()
    if not whole_iteration(tree) or tree.iteration >= FEW:
        return None
    plans = through("pick_highest")(tree.fork()).memory
    places = np.flatnonzero(plans.sizes > 1)
    heights, names = plans.heights[places], [f"Cluster {name}" for name in plans.ids[places]]
    remarks = [f"{x} would split at only {number(h)}." for x, h in zip(names, heights, strict=True)]
    text = f"Which cluster's halves lie farthest apart, under {linkage_name(tree.linkage)}?"
    actual = places.tolist().index(plans.now.place)
    return ranked(text, names, -heights, remarks, actual, through("split"))


def split_or_merge(search: Any) -> Question | None:
    while whole_iteration(search) and search.state.stage in ("som", "k-means"):
        search.step()
    if search.converged:
        return None
    state, events = search.state, search.fork().step().state.events
    answers = {"split": "A split", "merge": "A merge", "round": "Neither: the round ends"}
    first = "Splitting comes first." if state.stage == "splitting" else "Splitting is over for now."
    text = (
        f"The largest extent is {number(state.extents.max())}, the smallest gap is "
        f"{number(state.gaps.min())}, and f·d is {number(state.threshold)}. {first} What is next?"
    )
    correct = tuple(answers[event] for event in events)
    remark = "An extent above f·d splits. Otherwise a gap below f·d merges."
    return Question(text, dict.fromkeys(answers.values(), remark), correct, decide)


def decide(search: Any) -> None:
    while not search.substep().state.events:
        pass


def which_loss(net: Any) -> Question | None:
    for _ in range(200):  # Pass over the pairs whose answers would look alike.
        state = through("activate_outputs")(net.step()).state
        right = state.outputs[state.answer]
        if 0.08 < abs(right - 0.5) < 0.42:
            break
    else:
        return None
    remarks = {
        -np.log(right): "",
        -np.log(1 - right): "That is the loss if the other answer were right.",
        1 - right: "That is the probability of the wrong answer. The loss takes a logarithm.",
        np.log(right): "That lacks the minus sign. A loss is never negative.",
    }
    options = {number(value): remarks[value] for value in sorted(remarks)}
    text = (
        f"The right answer is {ANSWERS[state.answer]}, and the network gives yes a probability of "
        f"{state.outputs[1]:.1%}. What is the loss?"
    )
    return Question(text, options, (number(net.fork().substep().state.loss),), through("find_loss"))


def how_many_join(growing: Any) -> Question | None:
    if growing.converged or not whole_iteration(growing.run(40)):
        return None
    for _ in range(2000):  # Look for a pixel on a border, where some join and some do not.
        now = growing.step().memory.now
        if 0 < growing.memory.accepted[: now.asked].sum() < now.asked or growing.converged:
            break
    state = through("find_neighbors")(growing.back()).state
    asked, joining = len(state.neighbors), int(growing.fork().substep().state.accepted.sum())
    options = {counted(count, "pixel"): "" for count in range(asked + 1)}
    text = "In the close-up, rings mark the free neighbors of v. How many will join its region?"
    correct = (counted(joining, "pixel"),)
    return Question(text, options, correct, through("judge_neighbors")) if asked else None


def which_regions_merge(merging: Any) -> Question | None:
    whole_iteration(merging)
    merging.set(n_regions=1).seek(max(merging.iteration, len(merging.memory.owners) - 2 * FEW))
    while not merging.converged:
        state, pair = merging.state, sorted(merging.fork().substep().state.pair)
        pairs = np.sort(state.ids[state.edges]).tolist()
        named = (state.areas[state.edges] > LEAST_NAMED_AREA).all(axis=1)
        if named[pairs.index(pair)]:
            break
        merging.step()
    else:
        return None
    # Close rivals cannot be told apart by eye, so the others are spread over the range of costs.
    order = np.flatnonzero(named)[np.argsort(state.costs[named], kind="stable")]
    rivals = order[np.linspace(0, len(order) - 1, OPTIONS).astype(int)[1:]]
    shown = sorted({pairs.index(pair), *rivals.tolist()}, key=pairs.__getitem__)
    names, costs = [f"{pairs[i][0]} and {pairs[i][1]}" for i in shown], state.costs[shown]
    remarks = [f"{x} cost {number(cost)}." for x, cost in zip(names, costs, strict=True)]
    actual = shown.index(pairs.index(pair))
    text = "Which two regions merge next?"
    return ranked(text, names, costs, remarks, actual, through("pick_cheapest"))


MAKERS: dict[type, list[Maker]] = {
    OnlineLearner: [which_wins],
    GrowingNeuralGas: [where_inserted],
    KMeans: [which_center_moves_most],
    Agglomerative: [which_clusters_merge],
    Divisive: [which_cluster_splits],
    SplitMerge: [split_or_merge],
    Perceptron: [which_loss],
    RegionGrowing: [how_many_join],
    RegionMerging: [which_regions_merge],
}


def makers_for(algorithm: Any) -> list[Maker]:
    return [maker for cls in type(algorithm).__mro__[::-1] for maker in MAKERS.get(cls, ())]
