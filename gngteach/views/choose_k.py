"""The figure of a sweep over the number of clusters."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..experiments.choose_k import ChoiceOfK
from .picture import Picture, new_picture
from .projection import COMPONENTS, Projection
from .space import sample
from .theme import Theme, theme_named


def figure(choice: ChoiceOfK, theme: str = "light") -> Picture:
    """The error and the Davies-Bouldin index against K, and the clusters that won."""
    colors = theme_named(theme)
    with new_picture(780, 240, theme) as page:
        left, middle, right = page.subplots(1, 3)
        for axes, values, title in (
            (left, choice.errors, "Squared error"),
            (middle, choice.davies_bouldin, "Davies-Bouldin index"),
        ):
            axes.plot(choice.ks, values, "o-", markersize=4)
            axes.plot(choice.k, values[choice.ks == choice.k], "o", color=colors.winner, ms=8)
            axes.set(title=title, xlabel="number of clusters, K", ylim=(0, values.max() * 1.1 or 1))
            axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
            axes.grid(axis="y", linewidth=0.4)
        edge = ", the last tried" * bool(choice.k == choice.ks[-1])
        right.set_title(f"Lowest at K = {choice.k}{edge}")
        _draw_clusters(right, choice, colors)
    return page


def _draw_clusters(axes: Axes, choice: ChoiceOfK, theme: Theme) -> None:
    points, labels = sample(choice.kmeans.points), sample(choice.labels)
    names = [f"feature {index}" for index in range(points.shape[1])]
    if len(names) == 1:
        clusters = [points[labels == label, 0] for label in range(choice.k)]
        shares = [0 * cluster + 1 / len(points) for cluster in clusters]
        colors = theme.colors(range(choice.k)).tolist()
        axes.hist(clusters, 48, weights=shares, stacked=True, color=colors)
        axes.set(xlabel=names[0], ylabel="share of points")
        return
    shown = names if len(names) == 2 else COMPONENTS
    x, y = Projection(points, names, shown)(points).T
    axes.scatter(x, y, s=4, c=theme.colors(labels), linewidths=0)
    axes.set(xlabel=shown[0], ylabel=shown[1])
    axes.set_aspect("equal", "datalim")
