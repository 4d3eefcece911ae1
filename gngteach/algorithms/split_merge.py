"""Rashme's search for the number of clusters: a chain SOM, k-means, then splitting and merging.

The paper's inequalities are lost, so they are inferred here. The SOM and k-means are the package's
own classes, which do the heavy work; the lines below are plain NumPy.
"""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Annotated, Any, NamedTuple

import numpy as np

from . import split_merge_words as words
from .base import edit
from .davies_bouldin import davies_bouldin
from .kmeans import KMeans
from .labeling import nearest_prototype
from .learner import OpenLearner, PrototypeState
from .memory import scalars
from .parameters import Parameter, whole_number
from .points import as_points
from .som import SelfOrganizingMap
from .split_merge_words import FIT, MERGE, ROUND, SIGNALS, SPLIT
from .starts import principal_axes, spread_starts
from .state import Line, vector

STAGES = ("som", "k-means", "splitting", "merging")
TRAINING, FITTING, SPLITTING, MERGING = range(4)
CHAIN = {"iterations": 3000, "rate": 0.1, "final_rate": 0.01, "sigma": 1, "final_sigma": 0.1}
MOST_CLUSTERS = 256
Search = SimpleNamespace  # The memory: SplitMerge.start lists its fields.


class Settings(NamedTuple):
    n_clusters: Annotated[
        int, Parameter("How many clusters start.", 1, MOST_CLUSTERS, "K", (2, 12), live=False)
    ] = 4
    factor: Annotated[
        float,
        Parameter(
            "The threshold, as a share of the mean distance d between centers. Higher gives "
            "fewer clusters.",
            0,
            100,
            "f",
            (0.1, 1.5),
        ),
    ] = 0.5
    max_clusters: Annotated[
        int, Parameter("Splitting stops at this many.", 2, MOST_CLUSTERS, slider=(2, 30))
    ] = 12
    max_rounds: Annotated[
        int, Parameter("The most rounds of splitting and then merging.", 1, 1000)
    ] = 10


def chain_som(points: Any, n_clusters: int, seed: int = 0) -> SelfOrganizingMap:
    """The paper's SOFM, not yet run: a chain that starts on points far from one another."""
    points = as_points(points)
    count = whole_number("n_clusters", n_clusters, 1, MOST_CLUSTERS)
    starts = spread_starts(points, count, "farthest", whole_number("seed", seed))
    order = np.argsort(starts @ principal_axes(starts)[0], kind="stable")
    return SelfOrganizingMap(points, seed, shape=count, init=starts[order], **CHAIN)


def train_chain(net: Search, p: Settings) -> None:
    chain = SelfOrganizingMap(net.points, net.seed, shape=len(net.starts), init=net.starts, **CHAIN)
    net.now.signals += SIGNALS
    net.centers = np.array(chain.seek(net.now.signals).state.prototypes)
    net.labels = nearest_prototype(net.points, net.centers)


def split_widest(net: Search, p: Settings) -> None:
    now, widest = net.now, int(net.extents.argmax())
    now.value, now.limit = net.extents[widest], p.factor * now.spread
    now.first = net.ids[widest]
    if now.value <= now.limit or len(net.ids) >= p.max_clusters:
        now.stage = MERGING
        return
    members = net.points[net.labels == widest]
    distances = np.linalg.norm(members - net.centers[widest], axis=1)
    net.centers[widest] = members[distances.argmin()]
    net.centers = np.vstack([net.centers, members[::-1][distances[::-1].argmax()]])
    net.ids, now.next_id = np.append(net.ids, now.next_id), now.next_id + 1
    now.events |= SPLIT
    now.stale = True


def merge_nearest(net: Search, p: Settings) -> None:
    now, a = net.now, net.gaps.argmin()
    b, gap = net.partners[a], net.gaps[a]
    now.value, now.limit = gap, p.factor * now.spread
    now.first, now.second = net.ids[a], net.ids[b]
    if gap >= now.limit or len(net.ids) <= 2:
        now.events |= ROUND
        return
    sizes = np.bincount(net.labels, minlength=len(net.ids))[[a, b]]
    net.centers[a] = np.average(net.centers[[a, b]], axis=0, weights=sizes)
    net.centers, net.ids = np.delete(net.centers, b, axis=0), np.delete(net.ids, b)
    net.labels = np.where(net.labels == b, a, net.labels - (net.labels > b))
    now.events |= MERGE
    now.stale = True


def fit_centers(net: Search, p: Settings) -> None:
    """Run k-means to its end. Centers that stay empty, for want of distinct points, are dropped."""
    kmeans = KMeans(net.points, init=net.centers).run()
    state = kmeans.state
    used = state.sizes > 0
    net.centers, net.ids = state.prototypes[used], net.ids[used]
    net.labels = (np.cumsum(used, dtype=np.int32) - 1)[state.labels]
    net.now.passes, net.now.stale = kmeans.iteration, False
    if net.now.stage == FITTING:
        net.now.events |= FIT


def score_clusters(net: Search, p: Settings) -> None:
    now, count = net.now, len(net.centers)
    offsets = net.points - net.centers.take(net.labels, axis=0)
    squared = np.einsum("if,if->i", offsets, offsets)
    least, most = np.full(count, np.inf), np.zeros(count)
    np.minimum.at(least, net.labels, squared)
    np.maximum.at(most, net.labels, squared)
    net.extents = np.sqrt(most) + np.sqrt(np.minimum(least, most))
    gaps = np.array([np.linalg.norm(net.centers - center, axis=1) for center in net.centers])
    now.spread = gaps.mean()  # The paper's d includes each center's distance to itself.
    np.fill_diagonal(gaps, np.inf)
    net.gaps, net.partners, net.measured = gaps.min(axis=1), gaps.argmin(axis=1), net.ids.copy()
    now.error, now.index = squared.mean(), davies_bouldin(net.points, net.labels)


def stop_on_repeat(net: Search, p: Settings) -> None:
    """A clustering is recognized by its number of clusters and its error."""
    now = net.now
    if now.events & (FIT | ROUND):
        present = np.array([len(net.ids), now.error])
        same = np.flatnonzero(np.isclose(net.seen, present, rtol=1e-9, atol=0).all(axis=1))
        now.repeated = same[0] if len(same) else -1
        now.converged = len(same) > 0 or len(net.seen) >= p.max_rounds
        net.seen, now.stage = np.vstack([net.seen, present]), SPLITTING
    elif now.stage == TRAINING and now.signals >= CHAIN["iterations"]:
        now.stage, now.stale = FITTING, True


@dataclass(frozen=True, eq=False, repr=False)
class SplitMergeState(PrototypeState):
    labels: np.ndarray  #: (samples,): each point's row of ``prototypes``; -1 at the start
    ids: np.ndarray  #: (clusters,): names that stay the same when other clusters merge
    stage: str  #: What comes next: "som", "k-means", "splitting" or "merging".
    #: The ids of the clusters when they were last measured, which the other fields describe.
    #: At the end of an iteration they are the present ones.
    measured: np.ndarray
    extents: np.ndarray  #: The largest plus the smallest distance from a center to its points.
    gaps: np.ndarray  #: From each center to the nearest other; infinite if there is none.
    threshold: float  #: factor · d
    davies_bouldin: float | None  #: None at the start.


class SplitMerge(OpenLearner[SplitMergeState]):
    """Clusters that choose their own number, by splitting wide ones and merging near ones.

    One iteration is one stage of the search. The first six iterations train a chain SOM, and the
    seventh runs k-means from its units. Each later one is a split or a merge, with k-means run
    again. A round splits while it can and then merges while it can; the run ends when a round gives
    a clustering that it has had before.

    >>> points = [[0], [1], [2], [10], [11], [12], [20], [21], [22]]
    >>> sorted(SplitMerge(points, n_clusters=6).run().state.prototypes.ravel().tolist())
    [1.0, 11.0, 21.0]
    """

    Settings = Settings
    event_names = ("fit", "split", "merge", "round")
    curve_names = ("Davies-Bouldin index", "clusters", "squared error")
    measure = staticmethod(lambda net: (net.now.index, len(net.ids), net.now.error))
    lines = (
        Line(
            f"At first: a chain SOM learns {SIGNALS} signals",
            train_chain,
            words.training,
            lambda net, p: net.now.stage == TRAINING,
        ),
        Line(
            "Split the widest cluster if extent > f·d",
            split_widest,
            words.splitting,
            lambda net, p: net.now.stage == SPLITTING,
        ),
        Line(
            "Or merge the nearest pair if gap < f·d",
            merge_nearest,
            words.merging,
            lambda net, p: net.now.stage == MERGING,
        ),
        Line(
            "Run k-means from these centers", fit_centers, words.fit, lambda net, p: net.now.stale
        ),
        Line("Measure extents, gaps, d and Davies-Bouldin", score_clusters, words.scores),
        Line("Stop if a round repeats a clustering", stop_on_repeat, words.stopping),
    )

    def start(self) -> Search:
        count = self.settings.n_clusters
        starts = chain_som(self.points, count, self.seed).inputs["starts"]
        now = scalars(
            self.seed,
            **dict.fromkeys(["signals", "first", "second", "passes", "repeated"], 0),
            **dict.fromkeys(["value", "limit", "spread", "error", "index"], 0.0),
            stage=TRAINING,
            next_id=count,
            stale=False,  # k-means must run
        )
        return Search(
            now=now,
            points=self.points,
            seed=self.seed,
            starts=starts,  # of the chain
            centers=np.array(starts),
            ids=np.arange(count),
            labels=np.full(len(self.points), -1, np.int32),
            measured=np.zeros(0, int),  # the ids that the next three fields describe
            extents=np.zeros(0),
            gaps=np.zeros(0),
            partners=np.zeros(0, int),  # the row of the nearest other center
            seen=np.empty((0, 2)),  # the clusters and error after k-means, and after each round
        )

    def fields_for(self, points: np.ndarray) -> dict[str, Any]:
        if self.memory.now.stage != TRAINING:
            self._refit()
        unlabeled = 0, len(points) - len(self.points)
        return {"labels": np.pad(self.memory.labels, unlabeled, constant_values=-1)}

    def snapshot(self, **common: Any) -> SplitMergeState:
        net, now = self.memory, self.memory.now
        return SplitMergeState(
            **common,
            prototypes=net.centers,
            labels=net.labels,
            ids=net.ids,
            stage=STAGES[now.stage],
            measured=net.measured,
            extents=net.extents,
            gaps=net.gaps,
            threshold=self.settings.factor * now.spread,
            davies_bouldin=now.index if len(net.measured) else None,
        )

    def introduce(self) -> str:
        return words.introduction(self.settings)

    def summarize(self) -> str:
        return words.iteration(self.memory, self.settings)

    @edit
    def move_unit(self, unit: int, point: Any) -> str:
        """Put the center in row ``unit`` at ``point``. The search goes on with k-means."""
        net = self.memory
        unit = whole_number("unit", unit, 0, len(net.ids) - 1)
        net.centers[unit] = self.as_point(point)
        self._refit()
        return f"You moved center {net.ids[unit]} to {vector(net.centers[unit])}. k-means is next."

    def _refit(self) -> None:
        net = self.memory
        net.now.stage, net.now.stale, net.now.converged = FITTING, True, False
        net.seen = net.seen[:0]
