"""The figure of a classification: the image, its classes, and what the classifier learned."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ..satellite.classification import METHODS, Classification
from ..satellite.map_classifier import MapClassifier
from .picture import Picture, new_picture
from .theme import Theme, theme_named

WIDTH = 840
LEGEND_COLUMNS = 7


def figure(result: Classification, theme: str = "light") -> Picture:
    """The image and its classes, beside the map's units and each class's mean in every band."""
    look = theme_named(theme)
    height = float(np.clip(300 * result.labels.shape[0] / result.labels.shape[1], 280, 380))
    with new_picture(WIDTH, height + 30 + legend_height(result.names), theme) as page:
        layout: Any = [["image", "classes", "units"], ["image", "classes", "bands"]]
        axes = page.subplot_mosaic(layout if result.som else layout[1:], width_ratios=(3, 3, 2))
        show_image(axes["image"], result.picture, image_title(result))
        show_classes(axes["classes"], result.labels, look, METHODS[result.method])
        if result.som and isinstance(result.classifier, MapClassifier):
            _show_units(axes["units"], result.classifier, result.som.settings.shape, look)
        _show_spectra(axes["bands"], result, look)
        add_legend(page, result.names, look)
    return page


def class_colors(look: Theme, classes: Any) -> np.ndarray:
    """RGBA for each class. The first two are blue and green, as water and plants often are."""
    classes = np.asarray(classes)
    colors = look.colors(np.where(classes == 1, 2, np.where(classes == 2, 1, classes)))
    colors[..., :3] *= 0.7 ** (classes.clip(0) // len(look.series) % 3)[..., None]
    colors[classes < 0] = 0
    return colors


def image_title(result: Classification) -> str:
    """Which bands the picture shows, counted from 1."""
    if result.values.shape[2] in (1, 3):
        return "The image"
    return "Bands {}, {}, {} as red, green, blue".format(*np.add(result.shown_bands, 1))


def show_image(axes: Axes, picture: np.ndarray, title: str) -> None:
    axes.imshow(picture)
    axes.set_title(title)
    axes.set_anchor("N")
    axes.set_axis_off()


def show_classes(axes: Axes, labels: np.ndarray, look: Theme, title: str) -> None:
    table = (class_colors(look, [*range(labels.max() + 1), -1]) * 255).round().astype(np.uint8)
    show_image(axes, table[labels], title)


def legend_height(names: Sequence[str]) -> int:
    """In screen pixels."""
    return 8 + 17 * -(-len(names) // LEGEND_COLUMNS)


def add_legend(page: Picture, names: Sequence[str], look: Theme) -> None:
    patches = [Patch(color=color) for color in class_colors(look, range(len(names)))]
    page.legend(patches, names, loc="outside lower center", ncols=LEGEND_COLUMNS, fontsize=8.5)


def _show_units(axes: Axes, classifier: MapClassifier, shape: Any, look: Theme) -> None:
    voted = np.ones(shape, bool) if classifier.votes is None else classifier.votes.any(axis=1)
    silent = np.argwhere(~voted.reshape(shape))
    title = "The units (×: no votes)" if len(silent) else "The units"
    show_classes(axes, classifier.unit_classes.reshape(shape), look, title)
    if max(shape) <= 32:
        axes.vlines(np.arange(shape[1] - 1) + 0.5, -0.5, shape[0] - 0.5, look.paper, lw=0.8)
        axes.hlines(np.arange(shape[0] - 1) + 0.5, -0.5, shape[1] - 0.5, look.paper, lw=0.8)
    axes.plot(*silent.T[::-1], "x", color=look.paper, markersize=min(5, 32 / max(shape)))
    axes.set_anchor("NW")


def _show_spectra(axes: Axes, result: Classification, look: Theme) -> None:
    values, bands = np.asarray(result.values), result.values.shape[2]
    colors = class_colors(look, range(len(result.names)))
    edges = np.histogram_bin_edges(values[result.labels >= 0], 40)
    for kind in np.unique(result.labels[result.labels >= 0]):
        members = values[result.labels == kind]
        if bands == 1:
            axes.stairs(np.histogram(members, edges)[0], edges, color=colors[kind], linewidth=1.5)
        else:
            axes.plot(np.arange(bands) + 1, members.mean(axis=0), ".-", color=colors[kind])
    if bands == 1:
        axes.set(title="Each class's brightness", xlabel="value", ylabel="pixels")
    else:
        axes.set(title="Mean spectra", xlabel="band", ylabel="mean value")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
