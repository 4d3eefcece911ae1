"""Edges with ages, for the neural gas family.

``net`` is any memory with these arrays. Each edge is listed at both of its ends.

- ``degree`` (units,): how many edges each unit has
- ``neighbors`` and ``ages`` (units, slots): the other end and the age of each
"""

from typing import Any

import numpy as np

from .compiled import kernel
from .memory import enlarged

SPARE_SLOTS = 3  # One iteration adds fewer edges than this to a unit.


def no_edges(units: int) -> dict[str, np.ndarray]:
    """The three arrays, for unconnected units."""
    table = np.zeros((units, 16), np.int64)
    return {"degree": np.zeros(units, np.int64), "neighbors": table, "ages": table.copy()}


def roomy_edges(net: Any, units: int) -> dict[str, np.ndarray]:
    """The three arrays, with room for ``units`` units and for more edges at each."""
    slots = net.neighbors.shape[1]
    slots *= 2 if net.degree.max() + SPARE_SLOTS > slots else 1
    tables = {name: enlarged(getattr(net, name), units, slots) for name in ("neighbors", "ages")}
    return {"degree": enlarged(net.degree, units), **tables}


def edge_list(net: Any, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The edges among the first ``count`` units as sorted pairs of rows, and their ages."""
    neighbors = net.neighbors[:count]
    used = np.arange(neighbors.shape[1]) < net.degree[:count, None]
    rows, slots = np.nonzero(used & (neighbors > np.arange(count)[:, None]))
    others = neighbors[rows, slots]
    order = np.lexsort((others, rows))
    return np.column_stack([rows, others])[order], net.ages[rows, slots][order]


@kernel
def slot_of(net: Any, unit: int, other: int) -> int:
    """Where ``other`` stands among the neighbors of ``unit``, or -1."""
    for slot in range(net.degree[unit]):
        if net.neighbors[unit, slot] == other:
            return slot
    return -1


@kernel
def connect(net: Any, a: int, b: int) -> int:
    """Give the edge a-b age 0, creating it if need be. Return its old age, or -1 if it is new."""
    old_age = -1
    for unit, other in ((a, b), (b, a)):
        slot = slot_of(net, unit, other)
        if slot >= 0:
            old_age = net.ages[unit, slot]
        else:
            slot = net.degree[unit]
            net.neighbors[unit, slot] = other
            net.degree[unit] += 1
            if net.degree[unit] + SPARE_SLOTS > net.neighbors.shape[1]:
                net.now.cramped = True
        net.ages[unit, slot] = 0
    return old_age


@kernel
def disconnect(net: Any, a: int, b: int) -> None:
    """Remove the edge a-b. At each end, the last edge takes over its slot."""
    for unit, other in ((a, b), (b, a)):
        slot, last = slot_of(net, unit, other), net.degree[unit] - 1
        net.neighbors[unit, slot] = net.neighbors[unit, last]
        net.ages[unit, slot] = net.ages[unit, last]
        net.degree[unit] = last


@kernel
def age_edges_of(net: Any, unit: int) -> None:
    """Add 1 to the age of every edge of a unit."""
    for slot in range(net.degree[unit]):
        other = net.neighbors[unit, slot]
        net.ages[unit, slot] += 1
        net.ages[other, slot_of(net, other, unit)] += 1


@kernel
def cut_old_edges(net: Any, unit: int, max_age: int) -> None:
    """Remove a unit's edges that are older than ``max_age``.

    ``now.cut`` counts them, and ``now.cut_a``, ``cut_b`` and ``cut_age`` describe the last one.
    """
    now = net.now
    for slot in range(net.degree[unit] - 1, -1, -1):
        if net.ages[unit, slot] > max_age:
            now.cut += 1
            now.cut_a, now.cut_b, now.cut_age = (
                unit,
                net.neighbors[unit, slot],
                net.ages[unit, slot],
            )
            disconnect(net, unit, now.cut_b)


@kernel
def cut_expired_edges(net: Any, count: int, max_age: int) -> None:
    """Remove every edge older than ``max_age``. ``now.age_limit`` remembers the last limit.

    Only the winner's edges have aged, so only they are looked at, unless the limit was lowered.
    """
    now = net.now
    now.cut = 0
    first, last = (0, count) if max_age < now.age_limit else (now.winner, now.winner + 1)
    for unit in range(first, last):
        cut_old_edges(net, unit, max_age)
    now.age_limit = max_age


@kernel
def drop_row(net: Any, unit: int, count: int) -> None:
    """Remove a unit's edges and its row. The later rows move up by one."""
    while net.degree[unit]:
        disconnect(net, unit, net.neighbors[unit, 0])
    for row in range(count - 1):
        source = row + (row >= unit)
        net.degree[row] = net.degree[source]
        for slot in range(net.degree[row]):
            other = net.neighbors[source, slot]
            net.neighbors[row, slot] = other - (other > unit)
            net.ages[row, slot] = net.ages[source, slot]
    net.degree[count - 1] = 0
