"""The figure of an assessment: each method's classes above its confusion matrix."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from ..metrics import Confusion
from ..satellite.assessment import Assessment
from ..satellite.classification import METHODS
from .picture import Picture, new_picture
from .satellite import WIDTH, add_legend, class_colors, legend_height, show_classes, show_image
from .theme import Theme, theme_named

MOST_COUNTS = 8  # With more classes than this, a matrix's cells are too small for numbers.


def figure(assessment: Assessment, theme: str = "light") -> Picture:
    """The training and test areas, then a column for each method."""
    look, first = theme_named(theme), assessment["som"]
    side = float(np.clip(270 * first.labels.shape[0] / first.labels.shape[1], 220, 300))
    with new_picture(WIDTH, 2 * side + 50 + legend_height(first.names), theme) as page:
        top, bottom = (row.subplots(1, 3) for row in np.array(page.subfigures(2, 1)))
        gray = first.picture.mean(axis=2, keepdims=True) / 255
        _show_areas(top[0], gray, assessment.training, look, "Training areas")
        _show_areas(bottom[0], gray, assessment.test, look, "Test areas")
        for column, (method, result) in enumerate(assessment.results.items(), start=1):
            show_classes(top[column], result.labels, look, METHODS[method])
            _show_confusion(bottom[column], assessment.confusion(method), result.names, look)
        bottom[2].set_ylabel("")  # It would crowd the matrix on its left, which has the same rows.
        add_legend(page, first.names, look)
    return page


def _show_areas(axes: Axes, gray: np.ndarray, areas: np.ndarray, look: Theme, title: str) -> None:
    colors = class_colors(look, range(areas.max() + 1))[:, :3]
    picture = np.where(areas[..., None] >= 0, colors[areas], 0.2 + 0.8 * gray)
    show_image(axes, picture.clip(0, 1), f"{title}: {np.count_nonzero(areas >= 0):,} pixels")


def _show_confusion(axes: Axes, scores: Confusion, names: Sequence[str], look: Theme) -> None:
    """Each cell is shaded by its share of its row."""
    shares = scores.matrix / np.maximum(scores.matrix.sum(axis=1, keepdims=True), 1)
    shades = LinearSegmentedColormap.from_list("share", [look.paper, look.soft])
    axes.imshow(shares, cmap=shades, vmin=0, vmax=1, aspect="auto")
    shown = [names[kind] for kind in scores.classes]
    axes.set_xticks(range(len(shown)), shown, rotation=30, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(shown)), shown)
    axes.set(xlabel="classified as", ylabel="true class")
    axes.set_title(f"Accuracy {scores.accuracy:.2f}, kappa {scores.kappa:.2f}")
    axes.spines[:].set_visible(True)
    if len(shown) <= MOST_COUNTS:
        size = 8 if len(shown) <= 4 else 5.5
        for (row, column), count in np.ndenumerate(scores.matrix):
            color = look.paper if shares[row, column] > 0.6 else look.ink
            axes.text(column, row, str(count), color=color, size=size, ha="center", va="center")
