"""What each line of region merging says about itself, with the real numbers."""

from typing import Any

from .merge_cues import AREA, CUES
from .merge_rule import FAMILIES, cost_of, evidence
from .state import counted, number, percent

# For each family of cues: the cue to quote, and the words for and against a merge.
REASONS = {
    "color": ("colors", "their colors are alike (χ² {})", "their colors differ (χ² {})"),
    "texture": ("textures", "their textures fit (χ² {})", "their textures (χ² {})"),
    "border": ("edge", "the border is faint (edge {})", "the border stands out (edge {})"),
    "size": ("small_area", "one is small ({}% of the image)", "both are big (at least {}%)"),
    "shape": (
        "small_contact",
        "their shapes fit ({}% of an outline shared)",
        "their shapes (only {}% of an outline shared)",
    ),
}


def introduction(g: Any, p: Any) -> str:
    if g.now.cheapest < 0:
        return "The image is one cell, so there is nothing to merge."
    return (
        f"Each of the {len(g.owners):,} cells starts as a region. {counted(len(g.pairs), 'pair')} "
        f"touch, and the cheapest costs {number(g.now.next_cost)}."
    )


def choice(g: Any, p: Any) -> str:
    now = g.now
    return f"Regions {now.a} and {now.b} are the cheapest pair, at {number(now.cost)}. {_why(g)}"


def merge(g: Any, p: Any) -> str:
    now = g.now
    return (
        f"Region {now.a} ({_percent(g, now.area_a)} of the image) takes in region {now.b} "
        f"({_percent(g, now.area_b)}), and now covers {_percent(g, g.regions[now.a, AREA])}. "
        "Their histograms are added, so no pixel is read again."
    )


def borders(g: Any, p: Any) -> str:
    now = g.now
    text = f"Region {now.a} now has {counted(now.stale, 'neighbor')}."
    if not now.joined:
        return f"{text} None touched both {now.a} and {now.b}."
    return f"{text} For {now.joined} that touched both {now.a} and {now.b}, two borders become one."


def prices(g: Any, p: Any) -> str:
    now = g.now
    costs = cost_of(g.scores[g.stale[: now.stale]])
    if not len(costs):
        return f"Region {now.a} has no border left to work out."
    if len(costs) == 1:
        return f"Region {now.a} has changed, and its one border now costs {number(costs[0])}."
    return (
        f"Region {now.a} has changed, and its {len(costs)} borders now cost from "
        f"{number(costs.min())} to {number(costs.max())}. All other costs stay as they were."
    )


def verdict(g: Any, p: Any) -> str:
    now = g.now
    if now.cheapest < 0:
        return "One region is left, so merging stops."
    fate = "stops" if now.converged else "goes on"
    if p.n_regions:
        return f"{now.count:,} regions are left and n_regions is {p.n_regions}, so merging {fate}."
    return (
        f"The cheapest pair now costs {number(now.next_cost)}, {'' if now.converged else 'not '}"
        f"over τ = {number(p.threshold)}, so merging {fate} with {now.count:,} regions."
    )


def iteration(g: Any, p: Any) -> str:
    now = g.now
    text = f"Region {now.a} took in region {now.b}, at a cost of {number(now.cost)}."
    return f"{text} {verdict(g, p) if now.converged else _why(g)}"


def _why(g: Any) -> str:
    """The strongest reason for the merge, and the strongest against it."""
    cues = g.cues[g.now.pair]
    pushes, parts = evidence(cues, g), []
    for side, (label, index) in enumerate([("For", pushes.argmin()), ("Against", pushes.argmax())]):
        if pushes[index] > 0 if side else pushes[index] < 0:
            name, *phrases = REASONS[FAMILIES[index]]
            value = cues[list(CUES).index(name)] * (100 if "%" in phrases[side] else 1)
            parts.append(f"{label}: {phrases[side].format(number(float(f'{value:.2g}')))}.")
    return " ".join(parts) or "No cue speaks for or against it."


def _percent(g: Any, area: float) -> str:
    return percent(area / g.now.pixels)
