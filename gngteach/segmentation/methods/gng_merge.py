"""Cells from a growing neural gas, merged by a rule fitted to people's segmentations.

On a copy of about 240 x 160 pixels, one gas cuts the image into a few hundred cells, and two more
learn its colors and its textures. Touching cells then merge, the cheapest pair first, and the
regions are carried back up to the full image.
"""

from typing import NamedTuple

import numpy as np

from ...algorithms.labeling import nearest_prototype
from ...algorithms.region_merging import RegionMerging, Threshold
from ...algorithms.region_merging import Settings as MergingSettings
from ..cells import Codebook
from ..graph import UNITS, UnitCount, learn_graph
from ..method import OptionalSegmentCount, Outcome
from ..photo import Photo
from ..refine import refined
from ..stage import Pixels, Stage
from ..survey import Survey, pyramid, survey

COLOR_NAMES = ("lightness", "green to red", "blue to yellow")
GASES = {
    "Cells": (*COLOR_NAMES, "row", "column"),
    "Colors": COLOR_NAMES,
    "Textures": ("fine, across", "fine, down", "coarse, across", "coarse, down"),
}


class Settings(NamedTuple):
    n_segments: OptionalSegmentCount = None
    threshold: Threshold = MergingSettings().threshold
    max_units: UnitCount = UNITS


def run(photo: Photo, p: Settings, seed: int) -> Outcome:
    copies = pyramid(photo)
    seen, wanted = survey(copies), p.n_segments or 0
    graph, codebooks = learn_graph(seen, p.max_units, seed, least=wanted)
    merging = RegionMerging(graph, threshold=p.threshold, n_regions=wanted).run()

    def stages() -> list[Stage]:
        named = zip(GASES.items(), codebooks, strict=True)
        gases = [Stage(name, x.gas, _pixels(seen, x, features)) for (name, features), x in named]
        return [*gases, Stage("Merging", merging)]

    return Outcome(
        refined(merging.labels(), copies, keep_all=wanted > 0),
        stages,
        details={"cells": len(graph.regions)},
    )


def _pixels(seen: Survey, book: Codebook, names: tuple[str, ...]) -> Pixels:
    """A point is painted like the most similar of some pixels or, if it is a texture, by how
    strong it is: red across, blue down and green fine."""
    picture, valid = seen.photo.picture(), seen.photo.valid
    stride = 1 + int(valid.sum()) // 3000
    samples, colors = book.points[valid][::stride, :3], picture[valid][::stride] / 255

    def to_color(points: np.ndarray) -> np.ndarray:
        if names[:3] == COLOR_NAMES:
            return colors[nearest_prototype(points[:, :3], samples)]
        mixes = np.array([(1, 1, 0), (0, 1, 1), (1, 0, 0), (0, 0, 1)]) / 2
        return np.clip((points @ mixes + 1.2) / 3, 0, 1)

    return Pixels(picture, book.points, valid, names, to_color)
