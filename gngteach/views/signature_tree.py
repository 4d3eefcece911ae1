"""A dendrogram with a thumbnail at each leaf."""

import numpy as np

from ..recognition.signature_map import Dendrogram
from .hierarchy import Tree
from .marks import strokes
from .picture import Picture, new_picture

SIDE = 34  # of a thumbnail, in pixels
MOST_TIERS = 5


def figure(dendrogram: Dendrogram, theme: str = "light") -> Picture:
    """Where the leaves stand close, their thumbnails are staggered in tiers."""
    tree, count = Tree.of(dendrogram.clustering.linkage_matrix()), len(dendrogram.names)
    width = max(min(780, 60 * count), (count + MOST_TIERS) * SIDE / MOST_TIERS)
    pitch = (width - SIDE) / (count - 1)
    tiers = int(np.ceil(SIDE / pitch))
    x = SIDE / 2 + tree.x * pitch
    with new_picture(width + 60, 230 + tiers * SIDE, theme) as picture:
        above, below = picture.subplots(2, sharex=True, height_ratios=[200, tiers * SIDE])
        picture.get_layout_engine().set(h_pad=0.01, hspace=0)  # type: ignore[union-attr, call-arg]
        a, b = tree.merges[:, :2].astype(int).T
        top = tree.y[count:]
        links = np.array([[x[a], tree.y[a]], [x[a], top], [x[b], top], [x[b], tree.y[b]]])
        above.plot(*strokes(links.transpose(2, 0, 1)).T, linewidth=0.9)
        above.set(title="Single linkage", ylabel="distance between signatures", xticks=[])
        above.set_ylim(0, 1.04 * top.max() or 1)
        above.spines["bottom"].set_visible(False)
        depths = tree.x[:count] % tiers * SIDE
        below.vlines(x[:count], 0, depths, color="0.6", linewidth=0.4, zorder=0)
        for thumbnail, middle, depth in zip(dendrogram.thumbnails, x, depths, strict=False):
            extent = middle - SIDE / 2 + 1, middle + SIDE / 2 - 1, depth + SIDE - 2, depth
            below.imshow(thumbnail, extent=extent, aspect="auto", zorder=1)
        below.set(xlim=(0, width), ylim=(tiers * SIDE, 0))
        below.set_axis_off()
    return picture
