"""The figure of a sweep: each measure against the first parameter, with the spread over seeds."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..experiments.sweep import Sweep
from ..experiments.trial import MEASURES
from .picture import Picture, new_picture


def figure(sweep: Sweep, measures: str | Sequence[str] = (), theme: str = "light") -> Picture:
    """One panel for each of ``measures``; one curve for each setting of the other parameters."""
    usual = ["pri", "vi", "covering"] if "pri" in sweep.measures else ["mse", "segments"]
    measures = [measures] if isinstance(measures, str) else list(measures) or usual
    seeds, images = sweep["seed"].nunique(), sweep["image"].nunique()
    with new_picture(min(840, 140 + 330 * len(measures)), 290, theme) as page:
        panels = page.subplots(1, len(measures), squeeze=False)[0]
        for axes, measure in zip(panels, measures, strict=True):
            _panel(axes, sweep, measure)
        if len(sweep.varied) > 1:
            handles, title = panels[0].get_legend_handles_labels(), ", ".join(sweep.varied[1:])
            page.legend(*handles, title=title, loc="outside right center", title_fontsize=8)
        note = f"Mean and range of {seeds} seeds" if seeds > 1 else "One seed"
        note += f", each averaged over {images} images" if images > 1 else ""
        page.supxlabel(note, fontsize=7.5, color=panels[0].xaxis.label.get_color())
    return page


def _panel(axes: Axes, sweep: Sweep, measure: str) -> None:
    across, *others = sweep.varied or ["method"]
    curves: dict[str, list[tuple[Any, ...]]] = {}
    for key, row in sweep.summary(measure).iterrows():
        x, *rest = map(_plain, key if others else [key])
        curves.setdefault(", ".join(map(_words, rest)), []).append(
            (x, *row[["mean", "min", "max"]])
        )
    values = list(dict.fromkeys(sweep[across].tolist()))
    numeric = all(isinstance(x, Real) and not isinstance(x, bool) for x in values)
    for index, (label, points) in enumerate(curves.items()):
        x, mean, low, high = map(
            np.array, zip(*(sorted(points) if numeric else points), strict=True)
        )
        if numeric:
            (line,) = axes.plot(x, mean, "o-", markersize=3, label=label)
            axes.fill_between(x, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
        else:
            places = np.arange(len(x)) + 0.5 * ((index + 0.5) / len(curves) - 0.5)
            spread = np.abs([mean - low, high - mean])
            axes.errorbar(places, mean, spread, fmt="o", markersize=4, capsize=2, label=label)
    if not numeric:
        slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if len(values) > 3 else {}
        axes.set_xticks(range(len(values)), map(_words, values), **slant)
        axes.set_xlim(-0.5, len(values) - 0.5)
    elif all(isinstance(x, int) for x in values):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if measure in ("mse", "segments", "seconds"):  # From zero, lest noise look like a trend.
        axes.set_ylim(0, 1.08 * sweep.summary(measure)["max"].max() or 1)
    axes.set(xlabel=across, title=MEASURES[measure][0])
    axes.grid(axis="y", linewidth=0.5)


def _plain(value: Any) -> Any:
    """pandas turns None into NaN when it groups."""
    return None if value != value else value


def _words(value: Any) -> str:
    if value is None:
        return "automatic"
    return f"{value:.4g}" if isinstance(value, float) else str(value)
