"""Colors with one meaning each. The accents are Okabe and Ito's, safe for color-blind readers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from cycler import cycler
from matplotlib.colors import to_rgba_array


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    soft: str  #: secondary text, and marks that should recede
    rule: str  #: frames and grid lines
    data: str
    unit: str
    edge: str
    winner: str = "#D55E00"
    runner_up: str = "#E69F00"
    signal: str = "#009E73"
    selected: str = "#CC79A7"

    @property
    def series(self) -> tuple[str, ...]:
        """Colors for curves and clusters."""
        accents = self.unit, self.runner_up, self.signal, self.selected, self.winner
        return *accents, "#7B68C8", "#B8A800", "#8C6D4F", "#4FC3C7", self.soft

    def colors(self, labels: Any) -> np.ndarray:
        """An RGBA row for each label. Negative labels get the color of plain data."""
        table = to_rgba_array([*self.series, self.data])
        labels = np.asarray(labels)
        return table[np.where(labels < 0, -1, labels % len(self.series))]

    @property
    def rc(self) -> Any:
        """The matplotlib settings under which figures are built."""
        return {
            **dict.fromkeys(["figure.facecolor", "axes.facecolor"], self.paper),
            **dict.fromkeys(["text.color", "axes.titlecolor", "legend.labelcolor"], self.ink),
            **dict.fromkeys(["axes.labelcolor", "xtick.color", "ytick.color"], self.soft),
            **dict.fromkeys(["axes.edgecolor", "grid.color"], self.rule),
            **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 7.5),
            **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 2),
            **dict.fromkeys(["xtick.major.pad", "ytick.major.pad", "axes.labelpad"], 2),
            **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
            "axes.prop_cycle": cycler(color=self.series),
            "axes.titlelocation": "left",
            "axes.titlesize": 9,
            "axes.titlepad": 4,
            "axes.labelsize": 8,
            "font.size": 8.5,
            "text.parse_math": False,  # File and column names may hold dollar signs.
        }


THEMES = {
    "light": Theme("#FFFFFF", "#1C2430", "#5B6675", "#C9CFD8", "#B4BCC8", "#0072B2", "#4F86AD"),
    "dark": Theme("#111111", "#E8ECF1", "#A5AFBC", "#454C56", "#59616D", "#56B4E9", "#5590B5"),
}


def theme_named(name: str) -> Theme:
    if name not in THEMES:
        raise ValueError(f"theme must be 'light' or 'dark', not {name!r}.")
    return THEMES[name]
