"""Hierarchical clustering: the clusters among the points, and the dendrogram beside them."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..algorithms.hierarchy import clusters_after, linkage_name
from ..algorithms.state import counted, number
from .curves import CurvePanel, round_up, short
from .marks import Labels, Names, dots, place, selection, strokes
from .panel import Layout, Panel, Point
from .scene import Scene
from .space import SpacePanel, sample

FEW = 20  # Up to this many clusters are named.
NAME_WIDTH = 16  # pixels that the number under a leaf needs
MOST_LINKS = 600  # Of a larger tree, only the highest links are drawn.
MOST_SPOKES = 400


class Tree(NamedTuple):
    """The whole tree, laid out. Each array but ``merges`` has an entry for each node."""

    merges: np.ndarray
    x: np.ndarray
    y: np.ndarray
    shades: np.ndarray  # The larger half keeps its parent's color; the k-th split adds color k.
    spans: np.ndarray  # (nodes, 2): the x of the first and last leaf

    @classmethod
    def of(cls, merges: np.ndarray) -> "Tree":
        count = len(merges) + 1
        halves = merges[:, :2].astype(int).tolist()
        sizes = [1] * count + merges[:, 3].tolist()
        x, shades = [0.0] * len(sizes), [0] * len(sizes)
        for row in reversed(range(len(halves))):  # x is first where a node's leaves begin.
            node, (a, b) = count + row, halves[row]
            x[a], x[b] = x[node], x[node] + sizes[a]
            small, large = (a, b) if sizes[a] < sizes[b] else (b, a)
            shades[large], shades[small] = shades[node], len(halves) - row
        spans = np.column_stack([x, np.add(x, sizes) - 1])
        for node, (a, b) in enumerate(halves, count):
            x[node] = (x[a] + x[b]) / 2
        y = np.append(np.zeros(count), merges[:, 2])
        return cls(merges, np.array(x), y, np.array(shades), spans)


class Trees:
    """The tree of a scene, laid out anew only when the linkage changes."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self._linkage = scene, None

    def current(self) -> tuple[Tree, np.ndarray]:
        """The tree, and the node that each present cluster is."""
        algorithm: Any = self.scene.algorithm
        if self._linkage != algorithm.linkage:
            self._linkage, self._tree = algorithm.linkage, Tree.of(algorithm.linkage_matrix())
        return self._tree, self.scene.derived("nodes", self._nodes)

    def _nodes(self) -> np.ndarray:
        labels, count = self.scene.state.labels, len(self.scene.state.sizes)
        nodes = np.empty(count, int)
        nodes[labels] = clusters_after(self._tree.merges[: len(labels) - count], len(labels))
        return nodes


def select_cluster(scene: Scene, row: int) -> str:
    state = scene.state
    scene.selected, scene.probe = int(state.ids[row]), None
    return f"Cluster {state.ids[row]} has {counted(state.sizes[row], 'point')}."


class ClusterPanel(SpacePanel):
    """The points in the colors of their clusters, each tied to its cluster's mean."""

    title = "Clusters in the data"

    def __init__(self, scene: Scene, trees: Trees) -> None:
        super().__init__(scene)
        self.trees = trees
        self.layers = {**self.layers, "Spokes": not scene.pixels, "Names": False}

    def draw_data(self) -> None:
        if self.scene.pixels:
            super().draw_data()

    def build(self) -> None:
        super().build()
        axes, theme, live = self.axes, self.theme, self.live
        self.spots = self.project(sample(self.algorithm.points))
        size = float(np.clip(60 / np.sqrt(len(self.spots)), 3, 7))
        thin: dict[str, Any] = {"linewidth": size / 5, "alpha": 0.45}
        self.spokes = [live(axes.plot([], [], color=color, **thin)[0]) for color in theme.series]
        self.clusters = [live(dots(axes, color, size)) for color in (*theme.series, theme.data)]
        self.means = live(dots(axes, theme.ink, 6, "+", markeredgewidth=1.2, label="mean"))
        self.link = live(
            axes.plot([], [], ".-", color=theme.ink, linewidth=1.6, label="d(A, B)")[0]
        )
        self.chosen = live(selection(axes, theme, 14))
        halo = theme.paper if self.scene.pixels else None  # Among few points, it could hide one.
        self.names_shown = live(Names(axes, theme.ink, halo=halo))
        if not self.scene.pixels:
            self.legend(dots(axes, theme.data, 6, label="alone"), self.means, self.link)

    def update(self, state: Any) -> None:
        tree, nodes = self.trees.current()
        means, labels = self.project(state.prototypes), sample(state.labels)
        few = len(means) <= FEW
        shades = np.where(state.sizes > 1, tree.shades[nodes] % len(self.spokes), len(self.spokes))
        shown = self.options["Data"] and not self.scene.pixels
        for shade, cluster in enumerate(self.clusters):
            place(cluster, self.spots[shades[labels] == shade] if shown else [])
        if self.options["Spokes"]:
            stride = slice(None, None, -(-len(labels) // MOST_SPOKES))
            ties = np.stack([self.spots, means[labels]], axis=1)[stride]
            for shade, spokes in enumerate(self.spokes):
                place(spokes, strokes(ties[shades[labels[stride]] == shade]))
        place(self.means, means[state.sizes > 1] if few or self.scene.pixels else [])
        place(self.link, self._link(state))
        row = self.scene.selected_row
        place(self.chosen, [] if row is None else means[row])
        named = slice(None if few and (state.ids.max() < 100 or self.options["Names"]) else 0)
        self.names_shown.show(state.ids[named], means[named])

    def _link(self, state: Any) -> Any:
        """The two points, or means, between which this iteration's linkage is measured."""
        from scipy.spatial.distance import cdist

        a, b = (self.algorithm.points[state.halves == half] for half in (0, 1))
        if not len(a):
            return []
        if self.algorithm.linkage in ("average", "ward"):
            return self.project(np.array([a.mean(axis=0), b.mean(axis=0)]))
        gaps = cdist(a := sample(a), b := sample(b), "sqeuclidean")
        i, j = divmod(
            gaps.argmin() if self.algorithm.linkage == "single" else gaps.argmax(), len(b)
        )
        return self.project(np.array([a[i], b[j]]))

    def click(self, point: Point, tool: str) -> str | None:
        state = self.scene.state
        spot = self.nearest(self.spots, point)
        return None if spot is None else select_cluster(self.scene, sample(state.labels)[spot])


class DendrogramPanel(Panel):
    """The links made so far: from the bottom for merges, and from the top for splits.

    A cluster that has not been split yet is a triangle over its points.
    """

    margins = (46, 24, 10, 52)
    algorithm: Any

    def __init__(self, scene: Scene, trees: Trees) -> None:
        super().__init__(scene)
        self.trees, self.layers = trees, {"Whole tree": False}
        self._cut: tuple[Any, float] = None, 0  # The position and height of the latest click.
        self.merging = "merge" in self.algorithm.event_names

    def build(self) -> None:
        axes, theme, live = self.axes, self.theme, self.live
        count = len(self.algorithm.points)
        axes.set(xticks=[], xlabel="points", ylabel="height")
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))
        axes.spines["bottom"].set_visible(False)
        width = 1.5 if count <= 40 else 0.9
        self.ahead = live(axes.plot([], [], color=theme.rule, linewidth=width)[0])
        colors = (*theme.series, theme.soft)
        self.branches = [live(axes.plot([], [], color=x, linewidth=width)[0]) for x in colors]
        size = float(np.clip(self.size[0] / count, 2, 6))
        self.leaves = [live(dots(axes, x, size)) for x in (*theme.series, theme.data)]
        self.level = live(axes.plot([], [], ":", color=theme.soft, linewidth=1, label="cut")[0])
        self.newest = live(axes.plot([], [], color=theme.ink, linewidth=2, label="newest")[0])
        self.chosen = live(selection(axes, theme, 12))
        self.names_shown = live(Labels(axes, theme.ink, 7.5))
        self.legend(self.newest, self.level)

    def update(self, state: Any) -> None:
        tree, nodes = self.trees.current()
        count, made = len(state.labels), len(state.heights)
        self.title = f"Dendrogram, {linkage_name(self.algorithm.linkage)}"
        top = self._top(tree, made)
        self.axes.set(xlim=(-0.5 - count / 50, count * 1.02 - 0.5), ylim=(-top / 16, top))
        rows, ahead = np.split(np.arange(count - 1)[:: 1 if self.merging else -1], [made])
        place(self.ahead, self._links(tree, ahead if self.options["Whole tree"] else ahead[:0]))
        self._color(tree, state, np.sort(rows)[-MOST_LINKS:], nodes)
        place(self.newest, self._links(tree, rows[-1:] if state.events else rows[:0]))
        clicked = self._cut[1:] if self._cut[0] == self.algorithm.position else ()
        place(
            self.level,
            [(x, y) for y in clicked or state.heights[-1:] for x in self.axes.get_xlim()],
        )
        row = self.scene.selected_row
        place(self.chosen, [] if row is None else (tree.x[nodes[row]], tree.y[nodes[row]]))
        if self.merging and count <= self.size[0] / NAME_WIDTH:
            pixel = np.ptp(self.limits, axis=0) / self.size
            shifts = [(-5 - 3 * len(str(point)), -21) for point in range(count)] * pixel
            self.names_shown.show(range(count), shifts + tree.x[:count, None] * (1, 0))

    def _top(self, tree: Tree, made: int) -> float:
        """The axis of a large tree rises in jumps with the merges, most of which are low."""
        heights, top = tree.merges[:, 2], 1.05 * tree.y[-1] or 1.0
        if not self.merging or self.options["Whole tree"] or len(heights) < 2 * FEW:
            return top
        reached = heights[max(made - 1, len(heights) // 2)]
        return min(top, round_up(1.1 * reached)) if reached else top

    def _color(self, tree: Tree, state: Any, rows: np.ndarray, nodes: np.ndarray) -> None:
        """What lies inside a cluster takes its color. The links above the clusters are gray."""
        count, gray = len(state.labels), len(self.theme.series)
        shades = np.where(state.sizes > 1, tree.shades[nodes] % gray, gray)
        along = np.empty(count, int)
        along[tree.x[:count].astype(int)] = shades[state.labels]
        link_shades = np.where(self.merging, along[tree.x[count + rows].astype(int)], gray)
        for shade, (branch, leaves) in enumerate(zip(self.branches, self.leaves, strict=True)):
            lines = self._links(tree, rows[link_shades == shade])
            if not self.merging:
                whole = nodes[(shades == shade) & (state.sizes > 1)]
                x = np.insert(tree.spans[whole], 1, tree.x[whole], axis=1)
                y = tree.y[whole, None] * (0, 1, 0)
                lines = np.vstack([lines, strokes(np.stack([x, y], axis=-1))])
            place(branch, lines)
            x = np.flatnonzero(along == shade)
            leaves.set_data(x, np.zeros(len(x)))

    @staticmethod
    def _links(tree: Tree, rows: np.ndarray) -> np.ndarray:
        """For each row of the tree: up from one half, across, and down to the other."""
        rows = np.sort(rows)[-MOST_LINKS:]
        ends = tree.merges[rows, :2].astype(int)[:, [0, 0, 1, 1]]
        y = tree.y[ends]
        y[:, 1:3] = tree.merges[rows, 2:3]
        return strokes(np.stack([tree.x[ends], y], axis=-1))

    def click(self, point: Point, tool: str) -> str | None:
        tree, _ = self.trees.current()
        self._cut = self.algorithm.position, (height := max(point[1], 0))
        count = int((tree.merges[:, 2] > height).sum()) + 1
        return f"A cut at height {number(height)} leaves {counted(count, 'cluster')}."


def layout(scene: Scene) -> Layout:
    trees, algorithm = Trees(scene), scene.algorithm
    dendrogram = DendrogramPanel(scene, trees)
    if "distances" in algorithm.inputs:
        return Layout([dendrogram, CurvePanel(scene, "height")])
    return Layout([ClusterPanel(scene, trees), dendrogram], [(0, 0, 0.54, 1), (0.54, 0, 0.46, 1)])
