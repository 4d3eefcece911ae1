"""Marks that are quick to redraw, for use in any panel."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, compress
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import IdentityTransform
from PIL import Image

from .theme import Theme

MOST_SPREAD = 30  # More names than this are not kept apart, which would slow a frame.
OVERHANG = 7, 3  # How many points a name may stick out to the right of the axes, and over them.
DIGIT = 5.1, 7.5  # The width and height that a digit of a name needs, in points.


def dots(axes: Axes, color: Any, size: float, marker: str = "o", **style: Any) -> Line2D:
    """Markers of one color, to be placed with :func:`place`."""
    style = {"markeredgewidth": 0, **style}
    return axes.plot([], [], marker, color=color, markersize=size, **style)[0]


def ring(axes: Axes, color: Any, size: float, marker: str = "o", **style: Any) -> Line2D:
    """Hollow markers, to single out a point."""
    return dots(axes, color, size, marker, markerfacecolor="none", markeredgewidth=1.6, **style)


def selection(axes: Axes, theme: Theme, size: float) -> Line2D:
    """The ring around what was clicked, outlined so that it shows on any colors."""
    outline = withStroke(linewidth=3.4, foreground=theme.ink)
    return ring(axes, theme.selected, size, zorder=5, path_effects=[outline])


def place(line: Line2D, points: Any) -> None:
    """Put markers, or the corners of a line, at one point, (n, 2) points or none."""
    line.set_data(*np.reshape(points, (-1, 2)).T)


def is_empty(artist: Artist) -> bool:
    """Whether it is a line with no points, which would still take time to draw."""
    return isinstance(artist, Line2D) and not np.size(artist.get_xdata())


def strokes(paths: Any) -> np.ndarray:
    """(paths, corners, 2) as one line with gaps, which draws much faster than a collection."""
    paths = np.asarray(paths, float)
    if not paths.size:
        return np.empty((0, 2))
    return np.concatenate([paths, np.full((len(paths), 1, 2), np.nan)], axis=1).reshape(-1, 2)


class Labels(PathCollection):
    """Short texts beside points. Unlike ``Text``, dozens cost well under a millisecond.

    A ``halo`` of a contrasting color keeps them legible over a picture or a colored cloud.
    """

    def __init__(self, axes: Axes, color: Any, size: float = 8, halo: Any = None) -> None:
        super().__init__([], zorder=9)
        self.set_offset_transform(axes.transData)
        self.size, self.ink, self.halo = size, to_rgba(color), halo
        axes.add_collection(self, autolim=False)

    def show(self, texts: Iterable[Any], points: Any) -> None:
        self.set_paths([_outline(str(text), self.size) for text in texts])
        self.set_offsets(np.reshape(points, (-1, 2)))

    def draw(self, renderer: Any) -> None:
        """As one path. A collection's own ``draw`` takes milliseconds to measure a lone text."""
        spots = self.get_offset_transform().transform(self.get_offsets())
        paths: Any = self.get_paths()
        shown = [x for x in zip(paths, spots, strict=False) if np.isfinite(x[1]).all()]
        if not shown or not self.get_visible():
            return
        scale = self.axes.figure.dpi / 72  # type: ignore[union-attr]
        corners = np.vstack([path.vertices * scale + spot for path, spot in shown])
        path = Path(corners, np.concatenate([path.codes for path, _ in shown]))
        pen = renderer.new_gc()
        pen.set_clip_rectangle(self.get_clip_box() if self.get_clip_on() else None)
        pen.set_snap(False)
        if self.halo is not None:
            pen.set_foreground(self.halo)
            pen.set_linewidth(2.6)
            renderer.draw_path(pen, path, IdentityTransform())
        pen.set_linewidth(0)
        renderer.draw_path(pen, path, IdentityTransform(), self.ink)
        pen.restore()


class Names(Labels):
    """Numbers beside marks. Each takes a free corner of its mark, or else stacks up over it."""

    def show(self, texts: Iterable[Any], points: Any) -> None:
        names, points = [str(text) for text in texts], np.reshape(points, (-1, 2))
        self.set_clip_on(len(names) > MOST_SPREAD)
        if not 0 < len(names) <= MOST_SPREAD:
            return super().show(names, points)
        axes: Any = self.axes
        room = axes.bbox.size * 72 / axes.figure.dpi
        spots = (points - axes.viewLim.p0) / axes.viewLim.size * room
        seen = ((spots >= 0) & (spots <= room)).all(axis=1)
        names = list(compress(names, seen))
        widths = [DIGIT[0] * len(name) for name in names]
        corners = _free_corners(spots[seen].tolist(), widths, (room + OVERHANG).tolist())
        self.set_paths([_outline(x, self.size, at) for x, at in zip(names, corners, strict=True)])
        self.set_offsets(points[seen])


def _free_corners(
    spots: list[list[float]], widths: list[float], room: list[float]
) -> list[tuple[float, float]]:
    """Each name's lower left corner, from its spot: inside the room, and clear of the others."""
    height = DIGIT[1]
    corners: list[tuple[float, float]] = []
    in_a_row = len({y for _, y in spots}) == 1  # There a name to one side looks like a neighbor's.
    taken = [(x - 4.5, x + 4.5, y - 4.5, y + 4.5) for x, y in spots]
    for (x, y), width in zip(spots, widths, strict=True):
        around = [(dx, dy) for dy in (5, -11) for dx in (6, -6 - width)]
        above = ((-width / 2, 7 + 8 * row) for row in range(len(spots)))
        for dx, dy in above if in_a_row else chain(around, above):
            left, right, low, high = x + dx - 1, x + dx + width + 1, y + dy, y + dy + height
            inside = left >= 0 and right <= room[0] and low >= 0 and high <= room[1]
            if inside and not any(
                left < b and a < right and low < d and c < high for a, b, c, d in taken
            ):
                taken.append((left, right, low, high))
                break
        else:
            dx, dy = around[0]
        corners.append((dx, dy))
    return corners


@lru_cache(2048)
def _outline(text: str, size: float, corner: tuple[float, float] = (5, 4)) -> Path:
    glyphs = [_glyph(character, size) for character in text or " "]
    lefts = np.cumsum([corner[0], *(width for _, width in glyphs)])
    corners = [np.add(p.vertices, (x, corner[1])) for (p, _), x in zip(glyphs, lefts, strict=False)]
    return Path(np.vstack(corners), np.concatenate([path.codes for path, _ in glyphs]))


@lru_cache(1024)
def _glyph(character: str, size: float) -> tuple[Any, float]:
    """A character's outline and width. Laying out a new number whole takes a millisecond."""
    bare, filled = (
        text_to_path.get_text_width_height_descent(text, FontProperties(size=size), False)[0]
        for text in ("||", f"|{character}|")
    )
    blank = Path(np.empty((0, 2)), np.empty(0, np.uint8))
    return blank if character.isspace() else TextPath((0, 0), character, size), filled - bare


class Raster(Artist):
    """An 8-bit RGB or RGBA image with its pixel centers on whole data coordinates.

    It takes a fifth of the time of ``imshow``, because Pillow does the scaling.
    """

    def __init__(self, axes: Axes, pixels: np.ndarray, *, smooth: bool = False) -> None:
        super().__init__()
        self.pixels, self.smooth = pixels, smooth
        height, width = pixels.shape[:2]
        axes.add_artist(self)
        axes.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), aspect="equal", anchor="NW")
        axes.set_axis_off()

    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        height, width = self.pixels.shape[:2]
        corners = [(-0.5, height - 0.5), (width - 0.5, -0.5)]
        lower, upper = np.rint(self.get_transform().transform(corners))
        size = np.maximum((upper - lower) * renderer.get_image_magnification(), 1).astype(int)
        smooth = self.smooth or size[0] < width
        how = Image.Resampling.BILINEAR if smooth else Image.Resampling.NEAREST
        image = Image.fromarray(self.pixels[::-1]).resize(tuple(size), how).convert("RGBA")
        context = renderer.new_gc()
        renderer.draw_image(context, *lower, np.array(image))
        context.restore()


def pixel_at(point: tuple[float, float], shape: tuple[int, ...]) -> tuple[int, int]:
    """The row and column of a :class:`Raster` under a point."""
    x, y = point
    return min(max(round(y), 0), shape[0] - 1), min(max(round(x), 0), shape[1] - 1)


def voronoi_walls(sites: np.ndarray, center: np.ndarray, reach: float) -> np.ndarray:
    """The (walls, 2, 2) between the cells of sites in the plane, within ``reach`` of a center."""
    from scipy.spatial import Voronoi

    scaled = (sites - center) / reach
    far = 20 * max(1, np.abs(scaled).max()) * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
    diagram = Voronoi(np.vstack([scaled, far]))
    inner = (diagram.ridge_points < len(sites)).all(axis=1)
    return diagram.vertices[np.array(diagram.ridge_vertices)[inner]] * reach + center
