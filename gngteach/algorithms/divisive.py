"""Divisive clustering: split the cluster whose halves lie farthest apart, until all are points.

The points of a cluster stand side by side in ``order``, and a cluster lives at the place where it
begins there. Its split is planned once, by one of the rules in ``splitting.py``.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from . import splitting
from .compiled import kernel
from .hierarchy import (
    AVERAGE,
    COMPLETE,
    LINKAGE,
    LINKAGES,
    MEANINGS,
    MOST_POINTS,
    SINGLE,
    Hierarchy,
    HierarchyState,
)
from .memory import Scalars, read_only, scalars
from .parameters import Parameter
from .state import Line, counted, number
from .trace import Trace, begin_iteration, end_iteration

SPLIT = 1  # the bit of the one event
RULES = (
    "The rule: cut the longest edge of the points' minimum spanning tree.",
    "The rule: every point joins the nearer of the two that are farthest apart.",
    "The rule: the most remote point leaves, and others follow if they are nearer to its group.",
    "The rule: k-means with two centers.",
)


class Settings(NamedTuple):
    linkage: Annotated[str, LINKAGE] = "ward"
    n_clusters: Annotated[
        int,
        Parameter(
            "Splitting stops at this many clusters, or when every point is alone.",
            1,
            symbol="K",
            slider=(1, 20),
        ),
    ] = MOST_POINTS


class Division(NamedTuple):
    now: Scalars  # single numbers: the chosen cluster's place, count of points, cut and height
    columns: np.ndarray  # (features, points)
    order: np.ndarray  # for each place: a point
    sizes: np.ndarray  # for each place: the points of the cluster that begins there, or 0
    ids: np.ndarray  # for each place: that cluster's name. Split n makes 2n − 1 and 2n.
    cuts: np.ndarray  # for each place: how many points the planned first half has
    heights: np.ndarray  # for each place: the height of the planned split, or -1
    splits: np.ndarray  # (points - 1, 3): the name, height and size of each cluster that was split
    block: np.ndarray  # This and the rest belong to splitting.py.
    centers: np.ndarray
    sides: np.ndarray
    scratch: np.ndarray
    gaps: np.ndarray
    totals: np.ndarray


@kernel
def plan_splits(tree: Division, p: Settings) -> None:
    now, place = tree.now, tree.now.place
    while place < now.place + now.count:  # over the halves of the last split
        members = tree.order[place : place + tree.sizes[place]]
        if len(members) == 1:
            cut, height = 1, -1.0
        elif now.linkage == SINGLE:
            cut, height = splitting.at_longest_gap(tree, place, len(members))
        elif not splitting.gather(tree, members):
            cut, height = len(members) // 2, 0.0  # Equal points: any split will do.
        else:
            if now.linkage == COMPLETE:
                height = splitting.around_farthest_pair(tree, len(members))
            elif now.linkage == AVERAGE:
                height = splitting.by_splinter_group(tree, members)
            else:
                height = splitting.by_two_means(tree, len(members))
            cut = splitting.sort_by_side(tree, members)
        # A split stays under its parent's, so that the heights never rise.
        tree.cuts[place], tree.heights[place] = cut, min(height, now.height)
        place += len(members)


@kernel
def pick_highest(tree: Division, p: Settings) -> None:
    now = tree.now
    now.place = splitting.largest(tree.heights, len(tree.order))
    now.count, now.cut = tree.sizes[now.place], tree.cuts[now.place]
    now.height = tree.heights[now.place]


@kernel
def split(tree: Division, p: Settings) -> None:
    now = tree.now
    a, b = now.place, now.place + now.cut
    record = tree.splits[now.done]
    record[0], record[1], record[2] = tree.ids[a], now.height, now.count
    now.done += 1
    tree.sizes[a], tree.sizes[b] = now.cut, now.count - now.cut
    tree.ids[a], tree.ids[b] = 2 * now.done - 1, 2 * now.done
    now.events |= SPLIT
    now.converged = now.done + 1 >= min(p.n_clusters, len(tree.order))


@kernel
def loop(tree: Division, p: Settings, trace: Trace) -> None:
    while begin_iteration(tree.now, trace):
        plan_splits(tree, p)
        pick_highest(tree, p)
        split(tree, p)
        end_iteration(tree.now, trace, measure(tree))


@kernel
def measure(tree: Division) -> tuple[float]:
    return (tree.now.height,)


def explain_plans(tree: Division, p: Settings) -> str:
    now, sentences = tree.now, []
    for place in now.place + np.flatnonzero(tree.sizes[now.place : now.place + now.count]):
        size, cut, height = tree.sizes[place], tree.cuts[place], number(tree.heights[place])
        plan = f"would split into {cut:,} and {size - cut:,} points, at height {height}"
        sentences.append(f"Cluster {tree.ids[place]} {plan if size > 1 else 'is one point'}.")
    return " ".join(sentences if now.done else [*sentences, RULES[now.linkage]])


def explain_pick(tree: Division, p: Settings) -> str:
    now = tree.now
    return (
        f"Cluster {tree.ids[now.place]} ({now.count:,} points) has the highest split. Its halves "
        f"are at {number(now.height)}: {MEANINGS[now.linkage]}{_capped(tree)}."
    )


def _capped(tree: Division) -> str:
    parent = (tree.ids[tree.now.place] - 1) // 2
    capped = parent >= 0 and 0 < tree.now.height == tree.splits[parent, 1]
    return ", capped at the height of its parent" if capped else ""


def explain_split(tree: Division, p: Settings) -> str:
    now = tree.now
    return (
        f"Cluster {tree.splits[now.done - 1, 0]:.0f} splits at height {number(now.height)}, into "
        f"cluster {2 * now.done - 1} ({counted(now.cut, 'point')}) and cluster {2 * now.done} "
        f"({counted(now.count - now.cut, 'point')}). That makes {now.done + 1:,} clusters."
    )


class Divisive(Hierarchy[HierarchyState]):
    """Top-down clustering: all points start together, and the highest split is made first.

    One iteration is one split. ``points`` is (samples, features), at most 10,000 of them. Nothing
    is random, so ``seed`` has no effect. A split's height is the linkage between its halves, but
    at most its parent's. Single linkage gives the heights and clusters of :class:`Agglomerative`;
    the other three search for a good split, because there are too many to try them all.

    >>> Divisive([[0], [1], [5]], linkage="single", n_clusters=2).run().state.labels.tolist()
    [0, 0, 1]
    """

    Settings = Settings
    event_names = ("split",)
    loop = staticmethod(loop)
    measure = staticmethod(measure)
    lines = (
        Line("Plan a split for each new cluster", plan_splits, explain_plans),
        Line("Pick the cluster whose split is highest", pick_highest, explain_pick),
        Line("Split it into A and B, at the height d(A, B)", split, explain_split),
    )

    @property
    def budget(self) -> int:
        return min(self.settings.n_clusters, len(self.points)) - 1

    def finished_tree(self) -> np.ndarray:
        tree, count = self.memory, len(self.points)
        numbers = np.empty(2 * count - 1)  # SciPy's number for each name
        numbers[tree.splits[:, 0].astype(np.int64)] = np.arange(2 * count - 2, count - 1, -1)
        numbers[tree.ids] = tree.order
        halves = np.sort(numbers[1:].reshape(-1, 2), axis=1)
        return np.column_stack([halves, tree.splits[:, 1:]])[::-1].copy()

    def start(self) -> Division:
        count, features = self.points.shape
        now = scalars(
            self.seed,
            **dict.fromkeys(["place", "cut", "done"], 0),
            count=count,
            linkage=LINKAGES.index(self.settings.linkage),
            height=np.inf,
            converged=self.budget == 0,
        )
        return Division(
            now,
            columns=read_only(self.points.T),
            order=np.arange(count),
            sizes=np.where(np.arange(count) == 0, count, 0),
            ids=np.zeros(count, np.int64),
            cuts=np.zeros(count, np.int64),
            heights=np.full(count, -1.0),
            splits=np.zeros((count - 1, 3)),
            block=self.points.T.copy(),
            centers=np.zeros((2, features)),
            sides=np.zeros(count, np.int64),
            scratch=np.zeros((3, count)),
            gaps=np.full(count, np.inf),
            totals=np.tile([0, np.inf], (count, 1)),
        )

    def make_room(self) -> Division:
        self.memory.now.converged = self.iteration >= self.budget
        return self.memory

    def snapshot(self, **common: Any) -> HierarchyState:
        tree, now, line = self.memory, self.memory.now, common["line"]
        places, halves = np.empty_like(tree.order), np.full(len(tree.order), -1)
        starts = np.flatnonzero(tree.sizes)
        places[tree.order] = np.repeat(starts, tree.sizes[starts])
        if line:
            halves[tree.order[now.place : now.place + now.count]] = np.arange(now.count) >= now.cut
        fields = self.cluster_fields(places)
        fields["ids"] = tree.ids[fields["ids"]]
        heights = tree.splits[: now.done, 1]
        return HierarchyState(**common, **fields, heights=heights, halves=halves)

    def introduce(self) -> str:
        return f"One cluster holds everything: {counted(len(self.points), 'point')}."

    def summarize(self) -> str:
        return explain_split(self.memory, self.settings)
