"""A method over a grid of parameters, seeds and images."""

import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Number
from typing import TYPE_CHECKING, Any

import numpy as np

from ..algorithms.parameters import whole_number
from ..files import FilePath, atomic_write
from ..progress import progress_bar
from ..segmentation.batch import run_all
from ..segmentation.method import DEFAULT_METHOD, method_named
from ..segmentation.photo import Photo
from ..shown import Shown
from .trial import MEASURES, check_truth, trial

if TYPE_CHECKING:
    import pandas


class Sweep(Shown):
    """A table with a row for each run. It plots itself, with the spread over seeds."""

    figure_module = "gngteach.views.sweep"

    def __init__(self, table: "pandas.DataFrame", varied: Sequence[str]) -> None:
        self.table = table  #: image, method, the given parameters, seed, and the measures
        self.varied = list(varied)  #: The parameters with several values, and perhaps "method".

    @property
    def measures(self) -> list[str]:
        return [name for name in MEASURES if name in self.table]

    def by_seed(self) -> "pandas.DataFrame":
        """The measures of each setting and seed, as means over the images."""
        keys = [*(self.varied or ["method"]), "seed"]
        return self.table.groupby(keys, sort=False, dropna=False)[self.measures].mean()

    def summary(self, measure: str = "mse") -> "pandas.DataFrame":
        """For each setting, the mean, standard deviation, lowest and highest over the seeds."""
        if measure not in self.measures:
            raise ValueError(f"measure must be one of {', '.join(self.measures)}, not {measure!r}.")
        settings = self.by_seed().groupby(self.varied or ["method"], sort=False, dropna=False)
        return settings[measure].agg(["mean", "std", "min", "max"])

    def save(self, path: FilePath) -> None:
        """Write the table as CSV. ``figure().save(path)`` writes the plot."""
        with atomic_write(path) as file:
            self.table.to_csv(file, index=False)

    def __getitem__(self, column: Any) -> Any:
        return self.table[column]

    def __len__(self) -> int:
        return len(self.table)

    def __str__(self) -> str:
        return str(self.table)

    def __repr__(self) -> str:
        over = f" over {', '.join(self.varied)}" if self.varied else ""
        return f"<Sweep{over}: {len(self):,} runs>"


def sweep(
    images: Any,
    method: str | Iterable[str] = DEFAULT_METHOD,
    *,
    seeds: int | Iterable[int] = 3,
    n_jobs: int | None = None,
    **parameters: Any,
) -> Sweep:
    """Segment with every combination of images, parameter values and seeds.

    A parameter given a list, range or array takes each of its values, and so does ``method``.
    ``images`` is one image, a list of them, or a dictionary by name. To be scored, an image comes
    as a tuple ``(image, truth)`` or ``(name, image, truth)``, as those of ``datasets`` do.
    ``seeds`` is how many, or which. The runs use all cores, or ``n_jobs`` processes, or the
    backend of an enclosing ``joblib.parallel_config``; only their times depend on that.

    >>> sweep([[0, 0, 9, 9]], "kmeans", n_segments=[1, 2], seeds=1, n_jobs=1)["segments"].tolist()
    [1, 2]
    """
    import pandas

    grid = {name: _values(name, given) for name, given in {"method": method, **parameters}.items()}
    settings = [
        dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())
    ]
    for setting in settings:
        method_named(setting["method"]).settings({name: setting[name] for name in parameters})
    seeds = seeds if isinstance(seeds, Iterable) else range(whole_number("seeds", seeds, 1))
    seeds = [whole_number("Each of seeds", seed) for seed in _values("seeds", seeds)]
    runs = list(itertools.product(_examples(images), settings, seeds))
    tasks = [(image, truth, setting, seed) for (_, image, truth), setting, seed in runs]
    found = progress_bar(run_all(_measure, tasks, n_jobs), total=len(tasks), label="Sweeping")
    rows = [
        {"image": name, **setting, "seed": seed, **measures}
        for measures, ((name, _, _), setting, seed) in zip(found, runs, strict=True)
    ]
    table = pandas.DataFrame(rows)
    for name in (name for name, values in grid.items() if None in values):
        table[name] = pandas.Series([row[name] for row in rows], dtype=object)
    varied = [name for name in [*parameters, "method"] if len(grid[name]) > 1]
    return Sweep(table, varied)


def _measure(image: Any, truth: Any, setting: dict[str, Any], seed: int) -> dict[str, float]:
    parameters = {name: value for name, value in setting.items() if name != "method"}
    return trial(Photo.of(image), truth, setting["method"], seed, parameters)[1]


def _values(name: str, given: Any) -> list[Any]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    values = [x.item() if isinstance(x, np.generic) else x for x in (given if several else [given])]
    if not values:
        raise ValueError(f"{name} is empty. Give it at least one value.")
    return values


def _examples(images: Any) -> list[tuple[Any, Any, Any]]:
    """The name, image and truth of each. Files are read by the workers, so that any number fit."""
    if isinstance(images, Mapping):
        named = list(images.items())
    else:
        named = [(None, item) for item in ([images] if _is_one(images) else images)]
    examples = []
    for index, (name, item) in enumerate(named):
        if isinstance(item, tuple) and len(item) not in (2, 3):
            raise ValueError("A tuple in images must be (image, truth) or (name, image, truth).")
        *own_name, image, truth = item if isinstance(item, tuple) else (item, None)
        if isinstance(image, str | os.PathLike):
            own_name.append(os.fspath(image))
            image = os.path.abspath(os.path.expanduser(image))
            if not os.path.isfile(image):
                raise FileNotFoundError(f"Cannot read {own_name[-1]}: no such file.")
        else:
            image = Photo.of(image)
            check_truth(image, truth)
        examples.append(([*own_name, index][0] if name is None else name, image, truth))
    if not examples:
        raise ValueError("images is empty. Give at least one image.")
    return examples


def _is_one(images: Any) -> bool:
    if isinstance(images, tuple):
        return not all(isinstance(item, str | os.PathLike | tuple) for item in images)
    if isinstance(images, list):  # Nested lists of numbers are one image.
        return bool(images) and isinstance(images[0], list | Number)
    opaque = isinstance(images, str | bytes | np.ndarray) or hasattr(images, "read")
    return opaque or not isinstance(images, Sequence | Iterable)
