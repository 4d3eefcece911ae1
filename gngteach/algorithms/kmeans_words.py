"""What each line of k-means says about itself, with the real numbers."""

from typing import Any

from .state import counted, listing, number, vector

REFILL, SETTLE, JUMP, UNDO = 1, 2, 4, 8  # the bits of KMeans.event_names
STARTS = {
    "random": "on random points",
    "farthest": "on points, each as far as can be from those before it",
    "k-means++": "on random points, with far points likelier to be drawn (k-means++)",
    "given": "where you put them",
}


def introduction(p: Any) -> str:
    who = "One center starts" if p.n_clusters == 1 else f"{p.n_clusters} centers start"
    return f"{who} {STARTS[p.init]}. No point has a cluster yet."


def changes(now: Any) -> str:
    if not now.changes:
        return "No point changes cluster"
    verb = ("joins a", "join a") if now.iteration == 0 else ("changes", "change")
    return f"{counted(now.changes, 'point')} {verb[int(now.changes > 1)]} cluster"


def assignment(net: Any, p: Any) -> str:
    return (
        f"{changes(net.now)}. The sizes are {listing(net.sizes)}, "
        f"and the mean squared distance is E = {number(net.now.error)}."
    )


def refill(net: Any, p: Any) -> str:
    now = net.now
    if not now.refilled:
        return (
            f"{counted(now.empty, 'center')} won no point. There are fewer distinct points than "
            "centers, so no cluster can spare one."
        )
    text = (
        f"Center {net.ids[now.mover]} won no point, so it takes the point that is farthest from "
        f"its center: {vector(net.weights[:, now.mover])}, from cluster {net.ids[now.host]}."
    )
    return text + f" {now.refilled} were refilled in all." * int(now.refilled > 1)


def moves(net: Any, p: Any) -> str:
    now = net.now
    if not now.movement:
        return "Every center is at the mean of its points already, so none moves."
    center = now.swiftest
    return (
        f"Center {net.ids[center]} moves the farthest, by {number(now.movement)}, to the mean of "
        f"its {counted(net.sizes[center], 'point')}: {vector(net.weights[:, center])}."
    )


def jump(net: Any, p: Any) -> str:
    now, samples = net.now, len(net.points)
    if now.events & UNDO:
        return (
            f"After the last jump E settled at {number(now.error)}, which is no better than "
            f"{number(now.best_error)}. The jump is undone, and no more are tried."
        )
    return (
        f"Settled at E = {number(now.error)}. Losing center {net.ids[now.mover]} would cost the "
        f"least, {number(net.utilities[now.mover] / samples)}, so it jumps beside center "
        f"{net.ids[now.host]}, which has the largest part of E, "
        f"{number(net.errors[now.host] / samples)}."
    )


def stopping(net: Any, p: Any) -> str:
    now = net.now
    if now.converged:
        limit = f" farther than {number(p.tolerance)}" if now.movement else ""
        return f"No center moved{limit}, so k-means has converged, at E = {number(now.error)}."
    if now.events & (REFILL | JUMP | UNDO):
        return "A center was put somewhere new, so the points must be assigned again."
    return f"The centers moved by up to {number(now.movement)}, so the points are assigned again."


def iteration(net: Any, p: Any) -> str:
    now = net.now
    if now.converged:
        return stopping(net, p)
    if now.events & (JUMP | UNDO):
        return jump(net, p)
    if now.events & REFILL:
        return refill(net, p)
    did = "were assigned" if now.iteration == 1 else "changed cluster"
    return (
        f"{counted(now.changes, 'point')} {did}, which left E = {number(now.error)}. "
        f"Then the centers moved by up to {number(now.movement)}."
    )
