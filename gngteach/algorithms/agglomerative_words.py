"""What each line of agglomerative clustering says about itself, with the real numbers."""

from typing import Any

from .hierarchy import MEANINGS
from .state import counted, number


def _cluster(forest: Any, place: int) -> str:
    if forest.sizes[place] == 1:
        return f"point {place}"
    return f"cluster {forest.ids[place]} ({counted(int(forest.sizes[place]), 'point')})"


def closest(forest: Any, p: Any) -> str:
    now = forest.now
    text = f"The closest are {_cluster(forest, now.a)} and {_cluster(forest, now.b)}, "
    if forest.sizes[now.a] == forest.sizes[now.b] == 1:
        return f"{text}at distance {number(now.height)}."
    return f"{text}at {number(now.height)}: {MEANINGS[now.linkage]}."


def merging(forest: Any, p: Any) -> str:
    count, merged = len(forest.sizes), forest.now.merged
    a, b, height, size = forest.merges[merged - 1]
    return (
        f"Clusters {a:.0f} and {b:.0f} merge at height {number(height)}, into cluster "
        f"{count + merged - 1} of {size:,.0f} points. "
        f"That leaves {counted(count - merged, 'cluster')}."
    )


def update(forest: Any, p: Any) -> str:
    now = forest.now
    name = forest.ids[min(now.a, now.b)]
    if now.merged == len(forest.merges):
        return f"Cluster {name} holds every point, so there is nothing left to measure."
    return (
        f"Cluster {name} gets its {p.linkage} linkage to every other cluster. The nearest is "
        f"{_cluster(forest, now.nearest)}, at {number(forest.bounds[min(now.a, now.b)])}."
    )
