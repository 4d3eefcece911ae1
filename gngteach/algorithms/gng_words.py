"""What each line of the growing neural gas says about itself, with the real numbers."""

import math
from typing import Any

from .state import listing, number, percent, vector

INSERT, REMOVE, SETTLE = 1, 2, 4  # the bits of GrowingNeuralGas.event_names


def winners(net: Any, p: Any) -> str:
    s, t = net.now.winner, net.now.runner_up
    near, next_near = (number(math.sqrt(net.distances[unit])) for unit in (s, t))
    return (
        f"Unit {net.ids[s]} is nearest to x, at distance {near}, so it wins. "
        f"Unit {net.ids[t]} is second, at {next_near}."
    )


def error(net: Any, p: Any) -> str:
    now = net.now
    return (
        f"The squared distance {number(now.distance)} is added to the error of unit "
        f"{now.winner_id}, which is now {number(net.errors[now.winner])}."
    )


def winner_move(net: Any, p: Any) -> str:
    return (
        f"Unit {net.now.winner_id} moves {percent(p.winner_rate)} of the way to x, "
        f"and is now at {vector(net.weights[:, net.now.winner])}."
    )


def neighbor_moves(net: Any, p: Any) -> str:
    s = net.now.winner
    names = sorted(net.ids[net.neighbors[s, : net.degree[s]]])
    who = "neighbor, unit {}, moves" if len(names) == 1 else "neighbors, units {}, move"
    return f"Its {who.format(listing(names))} {percent(p.neighbor_rate)} of the way to x."


def aging(net: Any, p: Any) -> str:
    s = net.now.winner
    ends = sorted(zip(net.ids[net.neighbors[s, : net.degree[s]]], net.ages[s], strict=False))
    ages = listing(f"{net.ids[s]}-{other} is now {age}" for other, age in ends)
    return f"Every edge of unit {net.ids[s]} gets older by 1: {ages}."


def connection(net: Any, p: Any) -> str:
    s, t = net.ids[net.now.winner], net.ids[net.now.runner_up]
    if net.now.old_age < 0:
        return f"Units {s} and {t} were not connected, so a new edge {s}-{t} joins them."
    return (
        f"Units {s} and {t} are already connected. Their edge goes from age {net.now.old_age} to 0."
    )


def cut_edges(now: Any, max_age: int) -> str:
    """What ``edges.cut_expired_edges`` just did."""
    if not now.cut:
        return f"No edge is older than {max_age}, so none is removed."
    text = f"Edge {now.cut_a}-{now.cut_b} reached age {now.cut_age} > {max_age}, so it is removed"
    return text + (f", with {now.cut - 1} more." if now.cut > 1 else ".")


def removal(net: Any, p: Any) -> str:
    now = net.now
    text = cut_edges(now, p.max_age)
    if now.removed == 1:
        return f"{text} Unit {now.removed_id} has no edge left, and goes too."
    return f"{text} {now.removed} units have no edge left, and go too." if now.removed else text


def utility(net: Any, p: Any) -> str:
    now = net.now
    text = f"Unit {now.useless_id} has the least utility, {number(now.utility)}."
    if now.count == 2 and not now.retired:
        return f"{text} It stays, as one of the last two."
    verb, fate = ("is", "the unit is removed") if now.retired else ("is not", "the unit stays")
    return (
        f"{text} The largest error, {number(now.largest_error)}, {verb} more than "
        f"{number(p.utility_factor)} times that, so {fate}."
    )


def insertion(net: Any, p: Any) -> str:
    now = net.now
    signal = now.iteration + 1
    if now.events & INSERT:
        return (
            f"Unit {net.ids[now.u]} has the largest error, {number(now.largest_error)}, and unit "
            f"{net.ids[now.v]} the largest among its neighbors. New unit {now.next_id - 1} goes "
            f"halfway between them, and their errors are multiplied by {number(p.insertion_decay)}."
        )
    if now.count >= p.max_units:
        return f"The network has {now.count} units and max_units is {p.max_units}: no insertion."
    if signal % p.insert_every:
        due = signal - signal % p.insert_every + p.insert_every
        return f"This is signal {signal:,}. The next insertion is due at signal {due:,}."
    return (
        f"The recent mean squared distance, {number(now.mean_error)}, is under the target of "
        f"{number(p.target_error)}: no insertion."
    )


def settling(net: Any, p: Any) -> str:
    now = net.now
    if math.isinf(now.movement):
        return "The set of units is new since the last test, so the network has not settled."
    verdict = "under {}: they have settled" if now.converged else "not under {}: learning goes on"
    return (
        f"Since the last test the units moved {number(now.movement)} on average, which is "
        f"{verdict.format(number(p.settle_distance))}."
    )


def decay(net: Any, p: Any) -> str:
    worst = net.errors[: net.now.count].argmax()
    return (
        f"Every error is multiplied by {p.error_decay:g}. The largest is now "
        f"{number(net.errors[worst])}, at unit {net.ids[worst]}."
    )


def iteration(net: Any, p: Any) -> str:
    now = net.now
    if now.events & SETTLE:
        return settling(net, p)
    if now.events & REMOVE:
        text = removal(net, p) if now.cut and not _just_retired(now, p) else utility(net, p)
        return f"{text} New unit {now.next_id - 1} is inserted." if now.events & INSERT else text
    if now.events & INSERT:
        return insertion(net, p)
    text = (
        f"Unit {now.winner_id} won the signal x = {vector(net.signal)}, and moved "
        f"{percent(p.winner_rate)} of the way to it."
    )
    return f"{text} {removal(net, p)}" if now.cut else text


def _just_retired(now: Any, p: Any) -> bool:
    return now.retired and p.utility_factor > 0 and now.iteration % p.insert_every == 0
