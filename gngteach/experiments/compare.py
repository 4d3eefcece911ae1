"""Several methods on one image, side by side."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ..algorithms.parameters import whole_number
from ..images import ImageSource
from ..progress import progress_bar
from ..segmentation.method import method_named, method_names
from ..segmentation.photo import Photo
from ..segmentation.result import Segmentation
from ..shown import Shown
from .trial import MEASURES, check_truth, trial

if TYPE_CHECKING:
    import pandas


class Comparison(Shown):
    """It shows itself as pictures over a table. ``comparison[title]`` is one of the results."""

    figure_module = "gngteach.views.comparison"

    def __init__(self, results: dict[str, Segmentation], rows: dict[str, dict[str, float]]) -> None:
        self.results, self.rows = results, rows

    @property
    def table(self) -> "pandas.DataFrame":
        """A row a method: segments, mse, seconds and, given a truth, pri, vi and covering."""
        import pandas

        return pandas.DataFrame.from_dict(self.rows, orient="index").rename_axis("method")

    def __getitem__(self, title: str) -> Segmentation:
        return self.results[title]

    def __str__(self) -> str:
        formats = {name: f"{{:{spec}}}".format for name, (_, spec) in MEASURES.items()}
        return self.table.rename_axis(None).to_string(formatters=formats)

    def __repr__(self) -> str:  # Without the times, so that a notebook's text is always the same.
        return f"<Comparison of {', '.join(self.results)}>"


def compare(
    image: ImageSource,
    methods: Iterable[str] | Mapping[str, Mapping[str, Any]] | None = None,
    *,
    truth: Any = None,
    seed: int = 0,
    **parameters: Any,
) -> Comparison:
    """Segment one image by several methods, or by all, and score and time each.

    ``methods`` lists names, or maps titles to arguments of ``segment``, such as
    ``{"few": {"method": "gng", "deletions": 35}, "many": {"method": "gng", "deletions": 90}}``.
    Each of the other ``parameters``, such as ``n_segments``, goes to the methods that have it.
    ``truth`` is a label image, or a list of them by different annotators.
    """
    if not isinstance(methods, Mapping):
        names = method_names() if methods is None else methods
        methods = {name: {} for name in ([names] if isinstance(names, str) else names)}
    if not methods:
        raise ValueError("methods is empty. Name at least one, or leave it out to compare all.")
    plans, unused = {}, set(parameters)
    for title, given in methods.items():
        own = dict(given)
        method = method_named(own.pop("method", title))
        own_seed = whole_number("seed", own.pop("seed", seed))
        shared = {name: value for name, value in parameters.items() if name in method.parameters}
        method.settings(shared | own)
        plans[str(title)], unused = (method.name, own_seed, shared | own), unused - set(shared)
    if unused:
        raise TypeError(f"None of these methods has the parameter {min(unused)!r}.")
    photo = Photo.of(image)
    check_truth(photo, truth)
    results, rows = {}, {}
    for title, plan in progress_bar(plans.items(), label="Comparing"):
        results[title], rows[title] = trial(photo, truth, *plan)
    return Comparison(results, rows)
