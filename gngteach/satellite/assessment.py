"""The SOM beside maximum likelihood, judged on pixels that neither was told about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..images import ImageSource, read_image
from ..metrics import Confusion, confusion
from ..shown import Shown
from .areas import as_areas
from .classification import METHODS, Classification, classify


@dataclass(frozen=True, eq=False, repr=False)
class Assessment(Shown):
    """What ``assess`` returns. ``assessment["som"]`` is that method's ``Classification``."""

    figure_module = "gngteach.views.assessment"

    results: Mapping[str, Classification]
    training: np.ndarray
    test: np.ndarray

    def __getitem__(self, method: str) -> Classification:
        return self.results[method]

    def confusion(self, method: str, filtered: bool = True) -> Confusion:
        """A method's confusion matrix on the test areas, after the mode filter or before it."""
        result = self[method]
        return confusion(result.labels if filtered else result.raw_labels, self.test)

    @property
    def table(self) -> Any:
        """A DataFrame with a row for each method: accuracy, kappa and time."""
        import pandas as pd

        rows = {}
        for method, result in self.results.items():
            final, raw = self.confusion(method), self.confusion(method, filtered=False)
            rows[method] = final.accuracy, final.kappa, raw.accuracy, raw.kappa, result.seconds
        columns = ["accuracy", "kappa", "unfiltered accuracy", "unfiltered kappa", "seconds"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns)

    def __repr__(self) -> str:
        scores = {METHODS[method]: self.confusion(method) for method in self.results}
        return "\n".join(
            f"{name}: accuracy {x.accuracy:.2f}, kappa {x.kappa:.2f}" for name, x in scores.items()
        )


def assess(
    image: ImageSource,
    training: Any,
    test: Any,
    *,
    names: Sequence[str] | None = None,
    **options: Any,
) -> Assessment:
    """Run both methods of ``classify``, which gets the ``options``, and score them on ``test``.

    ``split_blocks`` and ``split_patches`` make separate training and test areas.
    """
    image = read_image(image)
    training = as_areas(training, "training", image.shape[:2])
    test = as_areas(test, "test", image.shape[:2])
    if shared := np.count_nonzero((training >= 0) & (test >= 0)):
        raise ValueError(
            f"training and test share {shared:,} pixels, which would flatter the scores. Mark "
            "unlabeled pixels with -1, and divide the labels with split_blocks or split_patches."
        )
    count = max(training.max(), test.max()) + 1
    if names is None:
        names = [f"class {number}" for number in range(count)]
    elif len(names) < count:
        raise ValueError(f"names must name the classes 0 to {count - 1} of training and test.")
    results = {x: classify(image, training, x, names=names, **options) for x in METHODS}
    return Assessment(results, training, test)
