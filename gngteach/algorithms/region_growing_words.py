"""What each line of region growing says about itself, with the real numbers."""

import math
from typing import Any

from .pixel_pairs import WHITE
from .state import counted, listing, number, vector

SEED, COMPLETE = 1, 2  # the bits of RegionGrowing.event_names


def introduction(land: Any, p: Any) -> str:
    now = land.now
    text = f"None of the {now.free:,} pixels has a region yet."
    if now.chosen:
        return f"{text} The first will grow from {_place(now.seed_row, now.seed_column)}."
    if p.automatic:
        return f"{text} The first seed will be a random pixel, or one that you click."
    return f"{text} Click one to plant a seed."


def planting(land: Any, given_up: list[int]) -> str:
    text = f"You planted a seed at {_place(land.now.seed_row, land.now.seed_column)}."
    if given_up:
        text += (
            f" The pixels of region{'s' * (len(given_up) > 1)} {listing(given_up)} are free again."
        )
    return f"{text} Step or play to let it grow."


def seed(land: Any, p: Any) -> str:
    now = land.now
    which = "your pixel" if now.by_hand else "a random pixel without a region"
    return (
        f"Region {now.regions:,} starts from {which}, {_place(now.seed_row, now.seed_column)}, "
        "which is all of its frontier."
    )


def taking(land: Any, p: Any) -> str:
    now = land.now
    color = vector((land.levels[now.row, now.column] / WHITE).round(2))
    return (
        f"v is the pixel at {_place(now.row, now.column)}, of color {color}. That leaves "
        f"{counted(now.waiting, 'pixel')} on the frontier."
    )


def neighbors(land: Any, p: Any) -> str:
    asked = land.now.asked
    if not asked:
        return "No neighbor of v is without a region."
    return f"v has {counted(asked, 'neighbor')} without a region."


def verdicts(land: Any, p: Any) -> str:
    now = land.now
    if not now.asked:
        return "There is no neighbor to ask about."
    scores, passed = land.scores[: now.asked], land.accepted[: now.asked].sum()
    if now.by_perceptron:
        chances = listing((f"{chance:.0%}" for chance in scores), 8)
        return f"The perceptron gives yes a probability of {chances}. Above 50%: {passed}."
    distances = listing((f"{math.sqrt(score) / WHITE:.3f}" for score in scores), 8)
    return (
        f"The distance in color from v is {distances}. Within the tolerance of "
        f"{number(p.tolerance)}: {passed}."
    )


def joining(land: Any, p: Any) -> str:
    now = land.now
    return (
        f"Region {now.regions:,} gains {counted(land.accepted[: now.asked].sum(), 'pixel')}, "
        "and now has "
        f"{now.area:,}."
    )


def closing(land: Any, p: Any) -> str:
    now = land.now
    if now.waiting:
        waiting = counted(now.waiting, "pixel")
        return f"The frontier holds {waiting}, so region {now.regions:,} grows on."
    area = counted(now.area, "pixel")
    text = f"The frontier is empty: region {now.regions:,} is complete, with {area}."
    if not now.free:
        return f"{text} Every pixel has its region."
    ending = "" if p.automatic else "; click one to plant a seed"
    return f"{text} The image has {counted(now.free, 'pixel')} left{ending}."


def iteration(land: Any, p: Any) -> str:
    now = land.now
    who = "A new seed" if now.events & SEED else "The pixel"
    took = f"took in {land.accepted[: now.asked].sum()} of {counted(now.asked, 'free neighbor')}"
    what = took if now.asked else "had no free neighbor"
    return f"{who} at {_place(now.row, now.column)} {what}. {closing(land, p)}"


def _place(row: int, column: int) -> str:
    return f"({row}, {column})"
