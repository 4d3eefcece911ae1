"""All that Belani's thesis shows of one image, in one figure."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ..algorithms.state import counted
from ..segmentation.labels import enlarged, present
from ..segmentation.methods.gng import by_length
from ..segmentation.painting import color_error, mean_colors, painted, pseudo_colors
from ..segmentation.result import Segmentation
from ..segmentation.thesis import Steps
from .picture import Picture, new_picture
from .segmentation import SIDE, WIDTH, cell_size, show
from .theme import Theme, theme_named


def figure(result: Segmentation, theme: str = "light") -> Picture:
    steps, photo = Steps(result), result.photo
    small, units = photo.reduced(SIDE), steps.network.prototypes
    raw, smooth, window = steps.components, steps.filtered, result.details["window"] | 1
    # The components that outlast the filter come first, so they have the result's own colors.
    erased = ~present(smooth, len(units) - 1)[:-1]
    pseudo = pseudo_colors(len(units))[np.argsort(np.argsort(erased, kind="stable"))]

    def paint(axes: Axes, labels: np.ndarray, colors: np.ndarray, title: str) -> None:
        show(axes, painted(enlarged(labels, small.shape), colors), title)

    width, height = cell_size(photo.shape, WIDTH / 3)
    with new_picture(3 * width, 3 * (max(height, 110) + 30), theme) as page:
        grid = page.subplots(3, 3)
        show(grid[0, 0], small.picture(), "(a) The image")
        _model(grid[0, 1], steps, theme_named(theme))
        paint(grid[0, 2], steps.units, photo.to_color(units), "(c) Each pixel as its nearest unit")
        _model(grid[1, 0], steps, theme_named(theme), pseudo[result.details["components"]])
        paint(grid[1, 1], raw, pseudo, "(e) Each pixel as its component")
        paint(grid[1, 2], smooth, pseudo, f"(f) After the {window} × {window} mode filter")
        _errors(grid[2, 0], steps, theme_named(theme))
        for axes, labels, title in (
            (grid[2, 1], raw, "(h) Mean colors"),
            (grid[2, 2], smooth, "(i) Filtered"),
        ):
            colors = mean_colors(photo, labels)
            error = color_error(photo, labels, colors)
            paint(axes, labels, photo.to_color(colors), f"{title}, MSE {error:.4f}")
    return page


def _model(axes: Axes, steps: Steps, theme: Theme, by_component: np.ndarray | None = None) -> None:
    """The units where their pixels lie: whole and in their own colors, or after the deletions."""
    units, edges, details = steps.network.prototypes, by_length(steps.network), steps.result.details
    if by_component is None:
        colors = steps.photo.to_color(units)
        title = f"(b) {len(units)} units, {counted(len(edges), 'edge')}"
    else:
        colors, edges = by_component, edges[details["deletions"] :]
        parts = counted(len(np.unique(details["components"])), "component")
        change = f"{details['deletions']} deleted"
        if details["bridges"]:
            change = counted(details["bridges"], "bridge")
        title = f"(d) {change}: {parts}"
    if factor := steps.result.parameters["spatial_factor"]:
        height, width = steps.photo.shape
        places = units[:, :-3:-1] / factor
        axes.set(xlim=(0, 1), ylim=(1, 0), xticks=[], yticks=[])
        axes.set_box_aspect(np.clip(height / width, 0.1, 3))
        axes.spines[:].set_visible(True)
    else:  # The units have no position, so they are drawn in color space.
        names = steps.photo.names
        places = units[:, [0, -1]]
        axes.set(xlabel=names[0], ylabel=names[-1])
    axes.add_collection(LineCollection(list(places[edges]), colors=theme.soft, linewidths=0.6))
    x, y = places.T
    axes.scatter(x, y, s=42, c=colors, edgecolors=theme.ink, linewidths=0.5, zorder=3)
    axes.set_title(title, loc="center")


def _errors(axes: Axes, steps: Steps, theme: Theme) -> None:
    errors, chosen = steps.errors(), steps.result.details["deletions"]
    axes.step(np.arange(len(errors)), errors, where="post")
    axes.plot(chosen, errors[chosen], "o", color=theme.winner)
    axes.set(xlabel="edges deleted", ylim=(0, None))
    axes.set_title("(g) MSE against deletions", loc="center")
