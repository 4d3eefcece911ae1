"""The signature of an image: how much contour lies near each knot of a grid, and its color.

After "Evaluating Image Recognition Efficiency using a Self-Organizing Map", IJIGSP 2016,
doi 10.5815/ijigsp.2016.07.01.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Any, NamedTuple

import cv2
import numpy as np

from ..algorithms.parameters import Parameter
from ..shown import Shown
from .alignment import Thumbnail
from .framing import CANVAS, OBJECT, Framing, as_it_is, framings, hull_of

EDGE_THRESHOLDS = 40, 80  # Canny's, on the 0..255 scale.
TILT_STEP = 6  # degrees
MIDDLE = (CANVAS - 1) / 2


class Settings(NamedTuple):
    crop: Annotated[
        bool, Parameter("Cut the object out of its plain background, and even out the light.")
    ] = True
    blur: Annotated[float, Parameter("The blur before finding contours, in pixels.", 0, 8)] = 1.0
    knots: Annotated[int, Parameter("The knots along each side of the grid.", 2, 32)] = 10
    color_weight: Annotated[
        float, Parameter("How much the color shares count.", 0, 10_000, symbol="K_RGB")
    ] = 10.0
    shifts: Annotated[int, Parameter("How many steps the grid moves each way.", 0, 8)] = 1
    shift_step: Annotated[float, Parameter("One step of the grid, in knots.", 0.05, 1)] = 0.25
    tilt: Annotated[int, Parameter("The largest tilt that is tried, in degrees.", 0, 180)] = 12
    verify: Annotated[
        bool, Parameter("Rank the nearest signatures again, by their aligned pixels.")
    ] = True


#: The settings of the method as it was published.
PAPER: dict[str, Any] = {"crop": False, "shifts": 1, "shift_step": 1.0, "tilt": 0, "verify": False}


@dataclass(frozen=True, eq=False, repr=False)
class Signature(Shown):
    """Every stage on the way from an image to its signature. A notebook shows them in a row."""

    figure_module = "gngteach.views.signature"

    image: np.ndarray  #: (height, width, 3) uint8
    framing: Framing
    settings: Settings

    @classmethod
    def of_canvas(cls, canvas: np.ndarray, settings: Settings) -> "Signature":
        """The signature of a picture that is already framed."""
        return cls(canvas, Framing(canvas, (0, 0, CANVAS, CANVAS)), settings)

    @property
    def canvas(self) -> np.ndarray:
        """The object on a white square, as (128, 128, 3) uint8."""
        return self.framing.canvas

    @cached_property
    def blurred(self) -> np.ndarray:
        """The canvas in gray, after the Gaussian blur."""
        gray = cv2.cvtColor(self.canvas, cv2.COLOR_RGB2GRAY)
        return cv2.GaussianBlur(gray, (0, 0), self.settings.blur) if self.settings.blur else gray

    @cached_property
    def points(self) -> np.ndarray:
        """The (x, y) of each pixel on Suzuki and Abe's contours of the edges."""
        edges = cv2.Canny(self.blurred, *EDGE_THRESHOLDS)
        contours, _ = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        traced = cv2.drawContours(np.zeros_like(edges), contours, -1, (1,))
        return np.stack(np.divmod(np.flatnonzero(traced), CANVAS)[::-1], axis=1)

    @cached_property
    def weights(self) -> np.ndarray:
        """The (knots, knots) weights, scaled so that their squares add up to 1."""
        return knot_weights(self.points, self.settings._replace(shifts=0))[0]

    @cached_property
    def shares(self) -> np.ndarray:
        """R / (R + G + B) and G / (R + G + B), over the whole canvas."""
        totals = np.array(cv2.sumElems(self.canvas)[:3])
        return totals[:2] / totals.sum()

    @property
    def vector(self) -> np.ndarray:
        """The weights, then the shares times √K_RGB: Euclidean distance is the paper's Dis."""
        return vectors(self.weights[None], self.shares, self.settings)[0]

    def variants(self) -> tuple[np.ndarray, np.ndarray]:
        """The vector under every tilt and every shift of the grid.

        Returns (variants, features), and the (variants, 2, 3) affine maps of the canvas that they
        stand for.
        """
        weights, poses = [], []
        moves = np.zeros((len(offsets(self.settings)),) * 2 + (2, 3))
        moves[..., 0, 2], moves[..., 1, 2] = np.meshgrid(*[offsets(self.settings)] * 2)
        for pose in self.tilts:
            weights.append(knot_weights(self.points @ pose[:, :2].T + pose[:, 2], self.settings))
            poses.append(pose - moves.reshape(-1, 2, 3))
        return vectors(np.concatenate(weights), self.shares, self.settings), np.concatenate(poses)

    @cached_property
    def tilts(self) -> list[np.ndarray]:
        """Maps that turn the canvas, and fit the turned object into its frame again."""
        poses, steps = [np.eye(2, 3)], -(-self.settings.tilt // TILT_STEP)
        hull = hull_of(self.canvas)
        for step in (*range(-steps, 0), *range(1, steps + 1)):
            pose = cv2.getRotationMatrix2D((MIDDLE, MIDDLE), self.settings.tilt * step / steps, 1)
            if self.settings.crop:
                turned = hull @ pose[:, :2].T
                low, high = turned.min(axis=0), turned.max(axis=0)
                scale = OBJECT / ((high - low).max() + 1)
                pose[:, :2] *= scale
                pose[:, 2] = MIDDLE - scale * (low + high) / 2
            poses.append(np.asarray(pose, float))
        return poses

    @cached_property
    def thumbnail(self) -> Thumbnail:
        return Thumbnail(self.canvas)

    @cached_property
    def sketches(self) -> np.ndarray:
        """The canvas in a few pixels, under each tilt."""
        return self.thumbnail.sketches(self.tilts)

    def __repr__(self) -> str:
        red, green = self.shares
        return f"<Signature: {self.weights.size} knots, red share {red:.2f}, green {green:.2f}>"


def signatures(rgb: np.ndarray, settings: Settings) -> Iterator[Signature]:
    """A signature for each way to frame an 8-bit RGB picture, the likeliest first."""
    for framing in framings(rgb) if settings.crop else [as_it_is(rgb)]:
        yield Signature(rgb, framing, settings)


def knot_weights(points: np.ndarray, settings: Settings) -> np.ndarray:
    """w_i = Σ exp(−d² / 2σ²) over the points, for each shift: (shifts, knots, knots).

    The Gaussian is a product of one in x and one in y, so two matrix products do every knot.
    """
    x, y = np.rint(points).astype(np.intp).clip(0, CANVAS - 1).T
    counts = np.bincount(y * CANVAS + x, minlength=CANVAS**2).reshape(CANVAS, CANVAS)
    reach, knots, steps = _reach(settings), settings.knots, 2 * settings.shifts + 1
    sums = (reach @ counts.astype(float) @ reach.T).reshape(steps, knots, steps, knots)
    weights = sums.swapaxes(1, 2).reshape(-1, knots, knots)
    return weights / np.maximum(np.linalg.norm(weights, axis=(1, 2), keepdims=True), 1e-9)


def offsets(settings: Settings) -> np.ndarray:
    """How far the grid is moved along one axis, in pixels."""
    steps = np.arange(-settings.shifts, settings.shifts + 1)
    return steps * settings.shift_step * CANVAS / settings.knots


def knot_places(knots: int) -> np.ndarray:
    """Where the knots lie along one axis: in the middle of their cells."""
    return (np.arange(knots) + 0.5) * CANVAS / knots - 0.5


@lru_cache
def _reach(settings: Settings) -> np.ndarray:
    """The Gaussian of each shifted knot at each pixel of one axis. σ is half the spacing."""
    places = (offsets(settings)[:, None] + knot_places(settings.knots)).reshape(-1, 1)
    reach = np.exp(-0.5 * ((np.arange(CANVAS) - places) * 2 * settings.knots / CANVAS) ** 2)
    return np.where(reach < 1e-9, 0, reach)  # Subnormal numbers would slow the search.


def vectors(weights: np.ndarray, shares: np.ndarray, settings: Settings) -> np.ndarray:
    """Rows of knot weights, each followed by the weighted color shares."""
    color = np.broadcast_to(shares * settings.color_weight**0.5, (len(weights), 2))
    return np.hstack([weights.reshape(len(weights), -1), color], dtype=np.float32)


def nearest_variants(variants: np.ndarray, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row of ``table``, the distance to the nearest of the variants, and its index."""
    scores = table @ variants.T
    scores -= 0.5 * np.einsum("ij,ij->i", variants, variants)
    best = scores.argmax(axis=1)
    gaps = table - variants[best]
    return np.sqrt(np.einsum("ij,ij->i", gaps, gaps)), best
