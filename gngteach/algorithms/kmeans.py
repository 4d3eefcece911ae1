"""k-means (Lloyd, 1982), with the jumps of LBG-U (Fritzke, 1997) as an option.

Each line of the pseudocode is one function of the clustering ``net`` and the parameters ``p``.
"""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from . import kmeans_words as words
from .base import Algorithm, edit
from .blocks import MOST_WORK, SIZE, assign_blocks, block_fields, labels_of, tally_fields
from .compiled import kernel
from .kmeans_words import JUMP, REFILL, SETTLE, UNDO
from .learner import OpenLearner, PrototypeState
from .memory import Scalars, scalars
from .nearest import squared_distances, two_smallest
from .parameters import Parameter, whole_number
from .points import as_points
from .starts import GIVEN, check_given, given_starts, spread_starts
from .state import Line, vector
from .trace import Trace, begin_iteration, end_iteration

MOST_CLUSTERS = 4096
ROUNDING = 1e-12  # A smaller move than this, in units of the cluster's radius, is no move.
NUDGE = 0.01  # A jumping center lands this share of the way from its host to the host's rim.


class Settings(NamedTuple):
    n_clusters: Annotated[
        int, Parameter("How many centers start.", 1, MOST_CLUSTERS, "K", (1, 16), live=False)
    ] = 5
    init: Annotated[
        str,
        Parameter(
            "How the starts are chosen. The constructor also takes an array of them.",
            choices=("k-means++", "farthest", "random", GIVEN),
            live=False,
        ),
    ] = "k-means++"
    jumps: Annotated[
        bool, Parameter("LBG-U: once settled, move the least useful center to the largest error.")
    ] = False
    tolerance: Annotated[
        float, Parameter("The centers have settled when none moves farther than this.", 0)
    ] = 0.0
    iterations: Annotated[int, Parameter("The budget of assign-and-move rounds.", 0)] = 1000


class Clustering(NamedTuple):
    now: Scalars  # single numbers: the error, and what the explanations quote
    points: np.ndarray  # (samples, features)
    weights: np.ndarray  # (features, centers)
    best: np.ndarray  # (features, centers): the weights before the last jump
    ids: np.ndarray
    utilities: np.ndarray
    sizes: np.ndarray  # how many points each center has
    pulls: np.ndarray  # (features, centers): the sum of x − w over those points
    errors: np.ndarray  # the sum of ‖x − w‖² over them
    distances: np.ndarray
    blocks: np.ndarray  # This and the rest belong to blocks.py.
    boxes: np.ndarray
    places: np.ndarray
    labels: np.ndarray
    owners: np.ndarray
    scratch: np.ndarray
    nearest: np.ndarray


@kernel
def assign_points(net: Clustering, p: Settings) -> None:
    """label = argmin ‖x − w‖ for every point. blocks.py gets there without most of the sums."""
    now = net.now
    now.changes = assign_blocks(net)
    now.error, now.empty = 0.0, 0
    for center in range(len(net.sizes)):
        now.error += net.errors[center] / len(net.points)
        now.empty += net.sizes[center] == 0


@kernel
def some_are_empty(net: Clustering, p: Settings) -> bool:
    return net.now.empty > 0


@kernel
def refill_empty(net: Clustering, p: Settings) -> None:
    now = net.now
    now.refilled = 0
    for center in range(len(net.sizes)):
        if net.sizes[center] == 0:
            block, i, squared = farthest_point(net, -1)
            if squared == 0:
                return
            donor = net.labels[block, i]
            for feature in range(len(net.weights)):
                net.weights[feature, center] = net.blocks[block, feature, i]
                net.pulls[feature, donor] -= (
                    net.weights[feature, center] - net.weights[feature, donor]
                )
            net.labels[block, i], net.owners[block] = center, -1
            net.sizes[donor], net.sizes[center] = net.sizes[donor] - 1, 1
            net.errors[donor] = max(net.errors[donor] - squared, 0.0)
            now.refilled, now.mover, now.host = now.refilled + 1, center, donor
            now.events |= REFILL


@kernel
def move_centers(net: Clustering, p: Settings) -> None:
    now = net.now
    now.movement = 0.0
    for center in range(len(net.sizes)):
        size, squared = max(net.sizes[center], 1), 0.0
        least = ROUNDING * np.sqrt(max(net.errors[center], 0.0) / size)
        for feature in range(len(net.weights)):
            old, step = net.weights[feature, center], net.pulls[feature, center] / size
            if abs(step) > least:
                net.weights[feature, center] = old + step  # w + mean(x − w) is the mean of x.
                squared += (net.weights[feature, center] - old) ** 2
        if np.sqrt(squared) > now.movement:
            now.movement, now.swiftest = np.sqrt(squared), center
    if now.movement <= p.tolerance and not now.events & REFILL:
        now.events |= SETTLE


@kernel
def jump_is_due(net: Clustering, p: Settings) -> bool:
    now = net.now
    settled = now.events & SETTLE != 0
    return p.jumps and settled and not now.jumps_ended and len(net.sizes) > 1 and now.error > 0


@kernel
def jump(net: Clustering, p: Settings) -> None:
    now = net.now
    if now.error >= now.best_error * (1 - ROUNDING):
        copy_into(net.weights, net.best)
        now.jumps_ended = True
        now.events |= UNDO
        return
    copy_into(net.best, net.weights)
    now.best_error = now.error
    measure_utilities(net)
    host = 0
    for center in range(len(net.sizes)):
        if net.errors[center] > net.errors[host]:
            host = center
    mover = int(host == 0)
    for center in range(len(net.sizes)):
        if center != host and net.utilities[center] < net.utilities[mover]:
            mover = center
    block, i, _ = farthest_point(net, host)
    for feature in range(len(net.weights)):
        w = net.weights[feature, host]
        net.weights[feature, mover] = w + NUDGE * (net.blocks[block, feature, i] - w)
    now.mover, now.host = mover, host
    now.events |= JUMP


@kernel
def stop_if_settled(net: Clustering, p: Settings) -> None:
    net.now.converged = net.now.events == SETTLE


@kernel
def loop(net: Clustering, p: Settings, trace: Trace) -> None:
    while begin_iteration(net.now, trace):
        assign_points(net, p)
        if some_are_empty(net, p):
            refill_empty(net, p)
        move_centers(net, p)
        if jump_is_due(net, p):
            jump(net, p)
        stop_if_settled(net, p)
        end_iteration(net.now, trace, measure(net))


@kernel
def measure(net: Clustering) -> tuple[float, float]:
    return net.now.error, float(net.now.changes)


@kernel
def farthest_point(net: Clustering, center: int) -> tuple[int, int, float]:
    """The block, place and squared distance of the point that is farthest from its own center.

    It is sought in one cluster or, with -1, in all that can spare a point.
    """
    found = 0, 0, 0.0
    for place in range(len(net.points)):
        block, i = place // SIZE, place % SIZE
        own, squared = net.labels[block, i], 0.0
        if own == center or (center < 0 and net.sizes[own] > 1):
            for feature in range(len(net.weights)):
                squared += (net.blocks[block, feature, i] - net.weights[feature, own]) ** 2
            if squared > found[2]:
                found = block, i, squared
    return found


@kernel
def measure_utilities(net: Clustering) -> None:
    """How much the summed error would grow if each center's points went to their second nearest."""
    count = len(net.sizes)
    for center in range(count):
        net.utilities[center] = 0.0
    for row in range(len(net.points)):
        squared_distances(net.weights, count, net.points[row], net.distances)
        first, second = two_smallest(net.distances, count)
        net.utilities[first] += net.distances[second] - net.distances[first]


@kernel
def copy_into(target: np.ndarray, source: np.ndarray) -> None:
    for feature in range(source.shape[0]):
        for center in range(source.shape[1]):
            target[feature, center] = source[feature, center]


@dataclass(frozen=True, eq=False, repr=False)
class KMeansState(PrototypeState):
    labels: np.ndarray  #: (samples,): each point's row of ``prototypes``; -1 while it has none
    sizes: np.ndarray  #: (centers,): how many points each has
    ids: np.ndarray  #: (centers,): names that stay the same when other centers are deleted


class KMeans(OpenLearner[KMeansState]):
    """K centers, each of which moves to the mean of the points that are nearest to it.

    One iteration is one round: assign every point, then move every center. ``init`` is "k-means++",
    "farthest", "random", or an array of starting centers, which then sets ``n_clusters``. With
    fewer distinct points than centers, the spare centers stay empty.

    >>> KMeans([[0], [2], [10], [12]], init=[[0], [2]]).run().state.prototypes.ravel().tolist()
    [1.0, 11.0]
    """

    Settings = Settings
    event_names = ("refill", "settle", "jump", "undo")
    curve_names = ("squared error", "points that changed cluster")
    loop = staticmethod(loop)
    measure = staticmethod(measure)
    lines = (
        Line("Assign each point to its nearest center", assign_points, words.assignment),
        Line("Give each empty cluster a far point", refill_empty, words.refill, some_are_empty),
        Line("Move each center to the mean of its points", move_centers, words.moves),
        Line("LBG-U: the least useful center jumps", jump, words.jump, jump_is_due),
        Line("Stop if no center moved", stop_if_settled, words.stopping),
    )

    def __init__(
        self, points: Any, seed: int = 0, *, init: Any = "k-means++", **parameters: Any
    ) -> None:
        points = as_points(points)
        init, given = given_starts(init, points)
        if given:
            parameters.setdefault("n_clusters", len(given["starts"]))
        Algorithm.__init__(self, {"points": points, **given}, seed, init=init, **parameters)

    def check(self, settings: Any) -> None:
        check_given(self.inputs, settings.init, settings.n_clusters, "n_clusters")
        if (work := settings.n_clusters * self.points.size) > MOST_WORK:
            raise ValueError(
                f"n_clusters × samples × features is {work:.1e}, and the limit is {MOST_WORK:.0e}. "
                "Cluster a sample of the points, and then call predict on all of them."
            )

    def start(self) -> Clustering:
        count, init = self.settings.n_clusters, self.settings.init
        if init == GIVEN:
            centers = self.inputs["starts"]
        else:
            centers = spread_starts(self.points, count, init, self.seed)
        now = scalars(
            self.seed,
            **dict.fromkeys(["changes", "empty", "refilled", "mover", "host", "swiftest"], 0),
            error=0.0,
            movement=0.0,
            best_error=np.inf,
            jumps_ended=False,
            next_id=count,
        )
        fields = _center_fields(centers, np.arange(count)) | block_fields(self.points, count)
        return Clustering(now, self.points, **fields)

    def fields_for(self, points: np.ndarray) -> dict[str, Any]:
        """The old points keep their labels. The new ones have none until they are assigned."""
        self._reopen()
        net = self.memory
        fields = block_fields(points, len(net.ids)) | {"sizes": net.sizes}
        fields["labels"].flat[fields["places"][: len(net.points)]] = labels_of(net)
        return fields

    def snapshot(self, **common: Any) -> KMeansState:
        net = self.memory
        return KMeansState(
            **common, prototypes=net.weights.T, labels=labels_of(net), sizes=net.sizes, ids=net.ids
        )

    def introduce(self) -> str:
        return words.introduction(self.settings)

    def summarize(self) -> str:
        return words.iteration(self.memory, self.settings)

    @edit
    def move_unit(self, unit: int, point: Any) -> str:
        """Put the center in row ``unit`` at ``point``. A run that had converged goes on."""
        net = self.memory
        unit = whole_number("unit", unit, 0, len(net.ids) - 1)
        net.weights[:, unit] = self.as_point(point)
        self._reopen()
        return f"You moved center {net.ids[unit]} to {vector(net.weights[:, unit])}."

    @edit
    def add_unit(self, point: Any) -> str:
        """Place one more center at ``point``."""
        net, point = self.memory, self.as_point(point)
        if len(net.ids) == MOST_CLUSTERS:
            raise ValueError(f"There are {MOST_CLUSTERS:,} centers already. Delete one first.")
        ids = np.append(net.ids, net.now.next_id)
        net.now.next_id += 1
        self._reopen(np.vstack([net.weights.T, point]), ids, np.append(net.sizes, 0))
        return f"You placed center {ids[-1]} at {vector(point)}."

    @edit
    def delete_unit(self, unit: int) -> str:
        """Remove the center in row ``unit``. Its points have no label until they are assigned."""
        net = self.memory
        unit = whole_number("unit", unit, 0, len(net.ids) - 1)
        if len(net.ids) == 1:
            raise ValueError("The last center cannot be deleted. Place another one first.")
        net.labels[:] = np.where(net.labels == unit, -1, net.labels - (net.labels > unit))
        net.owners[:] = -1
        self._reopen(*(np.delete(x, unit, axis=0) for x in (net.weights.T, net.ids, net.sizes)))
        return f"You deleted center {net.ids[unit]}."

    def _reopen(self, centers: Any = None, ids: Any = None, sizes: Any = None) -> None:
        """Let the run go on after a hand edit, with another set of centers if one is given."""
        now = self.memory.now
        now.converged, now.jumps_ended, now.best_error = False, False, np.inf
        if centers is not None:
            fields = _center_fields(centers, ids) | tally_fields(*centers.T.shape)
            self.memory = self.memory._replace(**fields | {"sizes": sizes})


def _center_fields(centers: np.ndarray, ids: np.ndarray) -> dict[str, np.ndarray]:
    weights = np.array(centers.T, order="C")
    return {"weights": weights, "best": weights.copy(), "ids": ids, "utilities": np.zeros(len(ids))}
