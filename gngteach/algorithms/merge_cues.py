"""A region graph, and the cues that say whether two touching regions belong together.

A graph holds only sums over pixels. Those of a merged region, or of a joined border, are the sums
of its parts, so merging never has to look at the image again.
"""

import math
from dataclasses import dataclass

import numpy as np

from .compiled import kernel

# The columns of RegionGraph.regions. Two histograms follow them: of colors, and of textures.
LIGHT, RED, YELLOW, BUSY, GRAIN, FRAME, AREA, OUTLINE, COLORS = range(9)
COLOR_BINS, TEXTURE_BINS = 32, 24
TEXTURES = COLORS + COLOR_BINS
# The columns of RegionGraph.borders.
EDGE, SHARPNESS, SALIENCE, LIGHT_STEP, HUE_STEP, TEXTURE_STEP, LENGTH = range(7)

#: Each cue's family and meaning, in the order in which ``measure_pair`` writes them.
CUES = {
    "colors": ("color", "χ² distance between the two color histograms"),
    "lightness": ("color", "difference in mean lightness"),
    "hue": ("color", "difference in mean (a, b) of CIELAB"),
    "textures": ("texture", "χ² distance between the two texture histograms"),
    "small_busy": ("texture", "mean gradient inside the smaller region"),
    "large_busy": ("texture", "mean gradient inside the larger region"),
    "small_grain": ("texture", "how parallel the gradients of the smaller region are"),
    "large_grain": ("texture", "how parallel the gradients of the larger region are"),
    "edge": ("border", "mean gradient on the border"),
    "sharpness": ("border", "mean second derivative on the border, at twice the resolution"),
    "salience": ("border", "fine gradient on the border, over that of its surroundings"),
    "light_step": ("border", "step in slightly blurred lightness across the border"),
    "hue_step": ("border", "step in heavily blurred hue across the border"),
    "texture_step": ("border", "step in heavily blurred texture across the border"),
    "small_area": ("size", "the smaller region's share of the image"),
    "large_area": ("size", "the larger region's share of the image"),
    "small_contact": ("shape", "share of the smaller region's outline that the border takes"),
    "large_contact": ("shape", "share of the larger region's outline that the border takes"),
    "small_frame": ("shape", "share of the smaller region's outline on the image's frame"),
    "large_ragged": ("shape", "squared outline of the larger region, over its area"),
}


@dataclass(frozen=True, eq=False, repr=False)
class RegionGraph:
    """The cells of an image, and which of them touch. :func:`gngteach.region_graph` makes one."""

    picture: np.ndarray  #: (height, width, 3) uint8
    cells: np.ndarray  #: (height, width): each pixel's cell, from 0; -1 where there is no data
    regions: np.ndarray  #: (cells, columns): sums over the pixels of each cell
    pairs: np.ndarray  #: (pairs, 2): the cells that touch
    borders: np.ndarray  #: (pairs, columns): sums along the border of each pair

    def __repr__(self) -> str:
        return f"<RegionGraph of {len(self.regions):,} cells and {len(self.pairs):,} borders>"


@kernel
def measure_pair(
    small: np.ndarray, large: np.ndarray, border: np.ndarray, pixels: float, cues: np.ndarray
) -> None:
    """Write the ``CUES`` of two regions. The constants keep each above 0, for its logarithm."""
    s, g, length = 1 / small[AREA], 1 / large[AREA], border[LENGTH]
    red, yellow = small[RED] * s - large[RED] * g, small[YELLOW] * s - large[YELLOW] * g
    cues[0] = 0.003 + chi_squared(small, large, COLORS, COLOR_BINS)
    cues[1] = 0.5 + abs(small[LIGHT] * s - large[LIGHT] * g)
    cues[2] = 0.5 + math.sqrt(red * red + yellow * yellow)
    cues[3] = 0.003 + chi_squared(small, large, TEXTURES, TEXTURE_BINS)
    cues[4] = 0.03 + small[BUSY] * s
    cues[5] = 0.03 + large[BUSY] * g
    cues[6] = 0.03 + small[GRAIN] * s
    cues[7] = 0.03 + large[GRAIN] * g
    for column in range(LENGTH):
        cues[8 + column] = 0.03 + border[column] / length
    cues[14] = small[AREA] / pixels
    cues[15] = large[AREA] / pixels
    cues[16] = length / small[OUTLINE]
    cues[17] = length / large[OUTLINE]
    cues[18] = 0.01 + small[FRAME] / small[OUTLINE]
    cues[19] = large[OUTLINE] * large[OUTLINE] * g


@kernel
def chi_squared(first: np.ndarray, second: np.ndarray, start: int, bins: int) -> float:
    """½ Σ (p − q)² / (p + q): 0 for equal histograms, and 1 for two that share no bin."""
    total, f, s = 0.0, 1 / first[AREA], 1 / second[AREA]
    for column in range(start, start + bins):
        p, q = first[column] * f, second[column] * s
        total += (p - q) * (p - q) / (p + q + 1e-12)
    return total / 2
