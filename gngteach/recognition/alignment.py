"""A second look at the candidates: lay each one over the query, and measure what differs.

A signature cannot tell "30" from "80" in a blurred photo, but aligned pixels can. Aligning is
Lucas and Kanade's method in its inverse compositional form, which does most of its work once
for all the candidates. A pose is a (2, 3) affine map from the query's canvas to a candidate's.
"""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from .framing import CANVAS, hull_of

SKETCH, COARSE, FINE = 16, 32, 64  # The sides of the small copies of a canvas, in pixels.
LARGEST_TURN = 0.2  # Aligning may not turn "ahead" into "ahead left": about 11 degrees.
BACKWARD = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
WHITE = 255, 255, 255


class Thumbnail:
    """A canvas at the sizes at which it is compared."""

    def __init__(self, canvas: np.ndarray) -> None:
        self.color = _halved(canvas)
        gray = cv2.cvtColor(self.color, cv2.COLOR_RGB2GRAY)
        self.gray = {FINE: gray, COARSE: cv2.GaussianBlur(_halved(gray), (3, 3), 0.7)}

    def sketches(self, poses: Sequence[np.ndarray]) -> np.ndarray:
        """For each pose, 16 × 16 colors as a unit vector. They outlast heavy blur."""
        small, size = _halved(self.color), (COARSE, COARSE)
        turned = [
            cv2.warpAffine(small, pose, size, borderValue=WHITE)
            for pose in _in_pixels(np.array(poses), COARSE)[:, :2]
        ]
        rows = _detail(_halved(np.vstack(turned)), 3).reshape(len(poses), -1)
        return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)


def align(
    query: Thumbnail, candidates: Sequence[Thumbnail], poses: np.ndarray, side: int, steps: int
) -> tuple[np.ndarray, np.ndarray]:
    """Better poses for the candidates, and how much gray contrast each leaves unexplained."""
    target = query.gray[side].astype(np.float32)
    x, y, to_pixels, from_pixels = _grid(side)
    dx = cv2.Sobel(target, -1, 1, 0, ksize=1, scale=side / 4).ravel()
    dy = cv2.Sobel(target, -1, 0, 1, ksize=1, scale=side / 4).ravel()
    # Six ways to move, then three that only soak up differences of contrast, light and blur.
    moving = [dx * x, dx * y, dx, dy * x, dy * y, dy]
    soaking = [(target - target.mean()).ravel(), np.ones_like(x), _sharpness(target).ravel()]
    slopes = np.stack(moving + soaking)
    normal = (slopes @ slopes.T).astype(float)
    normal += np.diag(1e-3 * normal.diagonal() + 1)
    solver = np.linalg.inv(normal).astype(np.float32) @ slopes

    maps = first = _in_pixels(poses, side)
    warped = np.empty((len(poses), side, side), np.uint8)
    for _ in range(steps):
        for candidate, pose, out in zip(candidates, maps[:, :2], warped, strict=True):
            cv2.warpAffine(candidate.gray[side], pose, (side, side), out, BACKWARD, 0, WHITE)
        change = warped.reshape(len(poses), -1) - target.ravel()
        found = change @ solver.T
        contrast = np.maximum(1 + found[:, 6], 0.05)
        move = np.zeros_like(maps)
        move[:, :2] = found[:, :6].reshape(-1, 2, 3) / np.maximum(contrast, 0.5)[:, None, None]
        moved = maps @ to_pixels @ (np.eye(3) - move.clip(-0.1, 0.1)) @ from_pixels
        turn = (moved - first)[:, 1, 0] - (moved - first)[:, 0, 1]
        maps = np.where(np.abs(turn)[:, None, None] < 2 * LARGEST_TURN, moved, maps)
    shrink, grow = _scalings(side)
    return (grow @ maps @ shrink)[:, :2], np.linalg.norm(change - found @ slopes, axis=1) / contrast


def overlays(candidates: Sequence[Thumbnail], poses: np.ndarray) -> list[np.ndarray]:
    """The candidates in color, each moved to lie over the query."""
    return [
        cv2.warpAffine(candidate.color, pose, (FINE, FINE), None, BACKWARD, 0, WHITE)
        for candidate, pose in zip(candidates, _in_pixels(poses, FINE)[:, :2], strict=True)
    ]


def differences(query: Thumbnail, candidates: Sequence[Thumbnail], poses: np.ndarray) -> np.ndarray:
    """How much of the query's detail each candidate fails to explain, allowing for light and blur.

    That is 0 for the same picture, and 1 or more for pictures with nothing in common.
    """
    target, found = _softened(query.color), []
    # Any dark square would explain the outline of any photo, so the inside sets the scale.
    inside = cv2.fillConvexPoly(np.zeros((FINE, FINE), np.uint8), hull_of(query.color), (1,))
    inside = cv2.erode(inside, np.ones((7, 7), np.uint8))
    scale = np.hypot(cv2.norm(target, mask=inside), 0.3 * cv2.norm(target))
    target = target.ravel()
    for overlay in overlays(candidates, poses):
        moved = _softened(overlay)
        soft = cv2.GaussianBlur(moved, (5, 5), 1.2)
        terms = np.stack([moved, moved - soft, soft - cv2.blur(soft, (5, 5))]).reshape(3, -1)
        normal = [[first @ second for second in terms] for first in terms]
        fit = np.linalg.solve(normal + 1e-3 * np.eye(3), terms @ target).astype(np.float32)
        found.append(np.linalg.norm(target - fit @ terms if fit[0] > 0 else target))
    return (np.array(found, float) / scale).round(4) if scale else np.ones(len(found))


def _detail(color: np.ndarray, width: int) -> np.ndarray:
    """An image's ink, less most of its local mean: broad areas of color count less than edges."""
    ink = ~color
    return cv2.addWeighted(ink, 1, cv2.blur(ink, (width, width)), -0.8, 0, dtype=cv2.CV_32F)


def _softened(color: np.ndarray) -> np.ndarray:
    """An image's detail, blurred just enough to hide how it was resampled."""
    return cv2.GaussianBlur(_detail(color, 11), (3, 3), 0.8)


def _sharpness(image: np.ndarray) -> np.ndarray:
    """What more blur would take from an image."""
    return image - cv2.GaussianBlur(image, (5, 5), 1.2)


def _halved(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, None, None, 0.5, 0.5, cv2.INTER_AREA)


def _in_pixels(poses: np.ndarray, side: int) -> np.ndarray:
    """Poses as (3, 3) maps between the copies that have this side."""
    maps = np.zeros((len(poses), 3, 3))
    maps[:, :2], maps[:, 2, 2] = poses, 1
    shrink, grow = _scalings(side)
    return shrink @ maps @ grow


@cache
def _scalings(side: int) -> tuple[np.ndarray, np.ndarray]:
    """The map from pixels of the canvas to those of a smaller copy, and its inverse."""
    scale = side / CANVAS
    shrink = np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
    return shrink, np.linalg.inv(shrink)


@cache
def _grid(side: int) -> tuple[np.ndarray, ...]:
    """Each pixel's x and y from −1 to 1, the map from those to pixels, and its inverse."""
    half, middle = side / 2, (side - 1) / 2
    y, x = (np.indices((side, side), np.float32).reshape(2, -1) - middle) / half
    to_pixels = np.array([[half, 0, middle], [0, half, middle], [0, 0, 1]])
    return x, y, to_pixels, np.linalg.inv(to_pixels)
