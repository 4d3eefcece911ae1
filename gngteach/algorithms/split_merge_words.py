"""What each line of split and merge says about itself, with the real numbers."""

from typing import Any

from .state import counted, listing, number, vector

FIT, SPLIT, MERGE, ROUND = 1, 2, 4, 8  # the bits of SplitMerge.event_names
SIGNALS = 500  # that the chain learns in one iteration


def introduction(p: Any) -> str:
    return f"A chain of {counted(p.n_clusters, 'unit')} starts on points far from one another."


def training(net: Any, p: Any) -> str:
    places = listing((vector(center) for center in net.centers), 3)
    return f"After {net.now.signals:,} signals, the units of the chain are at {places}."


def splitting(net: Any, p: Any) -> str:
    now = net.now
    text = f"Cluster {now.first} is the widest, with extent {number(now.value)}"
    if now.events & SPLIT:
        return (
            f"{text} > {number(now.limit)}, so it splits: center {now.first} restarts at its "
            f"nearest point, and new center {now.next_id - 1} at its farthest."
        )
    if now.value > now.limit:
        return (
            f"{text} > {number(now.limit)}, but max_clusters is {p.max_clusters}. Merging begins."
        )
    return f"{text} ≤ {number(now.limit)}, so nothing splits. Merging begins."


def merging(net: Any, p: Any) -> str:
    now = net.now
    if now.first == now.second:
        return "There is only one cluster, so nothing merges."
    text = f"Centers {now.first} and {now.second} are the nearest, with gap {number(now.value)}"
    if now.events & MERGE:
        return f"{text} < {number(now.limit)}, so they merge into cluster {now.first}."
    if now.value < now.limit:
        return f"{text} < {number(now.limit)}, but the last two stay."
    return f"{text} ≥ {number(now.limit)}, so nothing merges."


def fit(net: Any, p: Any) -> str:
    return (
        f"k-means runs for {counted(net.now.passes, 'iteration')}, and ends with "
        f"{counted(len(net.ids), 'cluster')}."
    )


def scores(net: Any, p: Any) -> str:
    now = net.now
    return (
        f"The mean distance between centers is d = {number(now.spread)}, so the threshold is "
        f"{number(p.factor * now.spread)}. {_index(net)}"
    )


def _index(net: Any) -> str:
    return f"With K = {len(net.ids)}, Davies-Bouldin is {number(net.now.index)}."


def stopping(net: Any, p: Any) -> str:
    now, rounds = net.now, len(net.seen) - 1
    if not now.events & ROUND:
        return f"No round ends in iteration {now.iteration}, so there is nothing to compare."
    if not now.converged:
        return f"Round {rounds} gave a new clustering, so splitting begins again."
    if now.repeated < 0:
        return f"Round {rounds} is the last that max_rounds allows, so the search stops."
    source = f"round {now.repeated}" if now.repeated else "the first k-means"
    return f"Round {rounds} ends where {source} did, so the search stops."


def iteration(net: Any, p: Any) -> str:
    events = net.now.events
    if events & ROUND:
        return f"{merging(net, p)} {stopping(net, p)} {_index(net)}"
    line = splitting if events & SPLIT else merging if events & MERGE else None
    return f"{(line or (fit if events & FIT else training))(net, p)} {_index(net)}"
