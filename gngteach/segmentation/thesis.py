"""What Belani's thesis shows of a ``"gng"`` result besides the segments themselves."""

from typing import Any

import numpy as np

from .clustering import filtered
from .features import Features
from .labels import region_sums
from .methods.gng import splits
from .painting import color_error, mean_colors
from .result import Segmentation


class Steps:
    """The label images on the way from a network to its segments. -1 means no data."""

    def __init__(self, result: Segmentation) -> None:
        if getattr(result, "method", None) != "gng":
            raise ValueError('Only a result of segment(image, method="gng") has these steps.')
        self.result, self.photo = result, result.photo
        self.network: Any = result.details["network"]  #: The final state of the GNG.
        features = Features(self.photo, result.parameters["spatial_factor"])
        self.units = features.label(self.network.prototypes)  #: Each pixel's nearest unit.

    @property
    def components(self) -> np.ndarray:
        """The connected component of each pixel's unit."""
        return np.append(self.result.details["components"], -1).astype(np.int32)[self.units]

    @property
    def filtered(self) -> np.ndarray:
        """The components after the mode filter: the result's segments, under their old numbers."""
        keep_all = self.result.parameters["n_segments"] is not None
        return filtered(self.components, self.result.details["window"], keep_all)

    def errors(self) -> np.ndarray:
        """The MSE after 0, 1, 2, ... deletions, up to all edges, without the mode filter."""
        photo, colors = self.photo, mean_colors(self.photo, self.units)
        within = color_error(photo, self.units, colors)
        areas = region_sums(self.units, photo.levels, len(colors))[:, -1]
        errors = np.empty(len(self.network.edges) + 1)
        for deletions, parts in reversed(list(splits(self.network))):
            together = (parts[: len(colors), None] == parts[: len(colors)]) * areas
            means = together @ colors / np.maximum(together.sum(axis=1, keepdims=True), 1)
            errors[max(deletions, 0) :] = within + np.average(
                ((colors - means) ** 2).mean(1), weights=areas
            )
        return errors
