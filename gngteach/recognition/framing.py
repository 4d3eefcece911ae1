"""Finding the object in a picture, and setting it on a white canvas of a standard size."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

CANVAS, OBJECT = 128, 104  # The canvas's side and the object's longer side, in pixels.
SEARCH = 96  # The object is first looked for in a copy with this longer side.
LEAST_CONTRAST = 0.11  # An object differs from its background by this share of the white level.
INK = 205  # On white, a pixel with a channel under this belongs to the object.
FIRM_INK = 140  # And under this, it is surely no smudge or shadow.
FRINGE = 3  # How many pixels deep blur mixes an object with its background.
STIFFNESS = np.eye(5, dtype=np.float32) / 10  # Keeps a surface through a few pixels level.

Box = tuple[int, int, int, int]  # left, top, width, height


@dataclass(frozen=True)
class Framing:
    canvas: np.ndarray  #: (128, 128, 3) uint8
    box: Box  #: The part of the picture that the canvas shows.


@dataclass(frozen=True)
class Background:
    """A plain background, which may grow lighter or darker across the picture."""

    terms: np.ndarray  #: (5, 3): how much of 1, x, y, xy and x² + y² each channel has
    noise: float
    flat: bool  #: One even color, as in a drawing and seldom in a photo.

    def over(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Its colors on a grid of places from −1 to 1, as (len(y), len(x), 3)."""
        one, across, down, twist, bowl = self.terms
        x, y = x.astype(np.float32)[:, None], y.astype(np.float32)[:, None]
        rows = np.hstack([np.ones_like(y), y, y * y])
        columns = np.stack([one + x * across + x * x * bowl, down + x * twist, 0 * x + bowl])
        return (rows @ columns.reshape(3, -1)).reshape(len(y), len(x), 3)

    @property
    def pale(self) -> bool:
        """Whether it could be white paper in poor light."""
        color = self.terms[0]
        return bool(color.min() > max(0.78 * color.max(), 70))

    def surrounds(self, width: float, height: float) -> bool:
        """Whether this is likely no part of an object that takes such shares of the picture."""
        if self.pale and self.terms[0].min() > INK:
            return True
        lit = self.terms[0].max() > 50  # Black around a picture is most often its own frame.
        return not self.flat and (self.pale or bool(lit and max(width, height) < 0.8))

    def threshold(self, white: float) -> float:
        return max(LEAST_CONTRAST * white, 5 * self.noise, 6)


def framings(rgb: np.ndarray) -> Iterator[Framing]:
    """The ways to read an 8-bit RGB picture, the likeliest first.

    Color that runs to every edge may be a wall behind the object, or the face of a tightly
    cropped sign. White around the object may be a card or a part of it, and so may a gray smudge.
    """
    small = fitted(rgb, SEARCH) if max(rgb.shape) > SEARCH else rgb
    background = _background(small)
    cuts = _cut_out(rgb, small, background) if background else iter(())
    if not background or not (cut := next(cuts, None)):
        yield _trimmed(rgb)
    elif background.surrounds(cut.box[2] / rgb.shape[1], cut.box[3] / rgb.shape[0]):
        yield cut
        yield from cuts
        yield _trimmed(rgb)
    else:
        yield from (_trimmed(rgb), cut)
        yield from cuts


def as_it_is(rgb: np.ndarray) -> Framing:
    """The whole picture on the canvas, as the paper takes it."""
    return Framing(on_canvas(rgb), (0, 0, rgb.shape[1], rgb.shape[0]))


def fitted(image: np.ndarray, side: int) -> np.ndarray:
    """An image resized so that its longer side has this many pixels."""
    scale = side / max(image.shape[:2])
    size = [max(1, round(length * scale)) for length in image.shape[1::-1]]
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        half = image.shape[1] // 2, image.shape[0] // 2  # Exact halving is the quick case.
        image = cv2.resize(image[: 2 * half[1], : 2 * half[0]], half, interpolation=cv2.INTER_AREA)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def on_canvas(rgb: np.ndarray) -> np.ndarray:
    """A picture fitted into the middle of a white canvas."""
    picture, canvas = fitted(rgb, OBJECT), np.full((CANVAS, CANVAS, 3), 255, np.uint8)
    height, width = picture.shape[:2]
    top, left = (CANVAS - height) // 2, (CANVAS - width) // 2
    canvas[top : top + height, left : left + width] = picture
    return canvas


def unpadded(canvas: np.ndarray) -> np.ndarray:
    """The object on a canvas, without the white around it."""
    x, y, width, height = cv2.boundingRect(hull_of(canvas))
    return canvas[y : y + height, x : x + width]


def hull_of(rgb: np.ndarray) -> np.ndarray:
    """The (x, y) corners of the convex hull of what is not white; of the frame, if all is."""
    ink = _ink(rgb)
    outlines, _ = cv2.findContours(
        ink if ink.any() else ~ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    return cv2.convexHull(np.concatenate(outlines))[:, 0]


def _ink(rgb: np.ndarray, level: int = INK) -> np.ndarray:
    """Nonzero wherever a picture on white is not white."""
    return cv2.bitwise_not(cv2.inRange(rgb, (level,) * 3, (255,) * 3))


def _trimmed(rgb: np.ndarray) -> Framing:
    """A picture without a plain background: its white restored, and any white margin cut."""
    picture = fitted(rgb, 2 * CANVAS) if max(rgb.shape) > 2 * CANVAS else rgb
    white, gray = _white_level(picture), _white_level(np.minimum.reduce(cv2.split(picture)))
    bright = cv2.convertScaleAbs(picture, alpha=255 / white if gray > 0.8 * white else 1)
    whole = 0, 0, rgb.shape[1], rgb.shape[0]
    return _boxed(bright, _ink(bright), whole) or Framing(on_canvas(bright), whole)


def _boxed(picture: np.ndarray, mask: np.ndarray, place: Box) -> Framing | None:
    """The box around a mask, of a picture that shows ``place`` in the original."""
    x, y, width, height = cv2.boundingRect(mask)
    if max(width, height) < 3:
        return None
    across, down = place[2] / picture.shape[1], place[3] / picture.shape[0]
    corner = round(place[0] + x * across), round(place[1] + y * down)
    box = *corner, round(width * across), round(height * down)
    return Framing(on_canvas(picture[y : y + height, x : x + width]), box)


def _background(small: np.ndarray) -> Background | None:
    """Fit a smooth surface to the picture's rim. None if much of the rim is something else."""
    rim, basis = _rim(*small.shape[:2])
    colors = np.ascontiguousarray(small.reshape(-1, 3)[rim].T, np.float32)
    middle = _median(colors)
    colors -= middle[:, None]
    misfit = np.abs(colors).max(axis=0)
    flat, plain = bool(_median(misfit) <= 1), misfit < 0.25 * middle.max() + 8
    for _ in range(2):
        known = basis.T * plain
        terms = np.linalg.solve(known @ basis + STIFFNESS, known @ colors.T)
        misfit = np.abs(colors - terms.T @ basis.T).max(axis=0)
        noise = float(_median(misfit))
        plain = misfit < 3 * noise + 4
    terms[0] += middle
    background = Background(terms, noise, flat)
    covered = np.mean(misfit > background.threshold(middle.max()))
    return background if noise < 10 and covered < 0.25 else None


def _median(values: np.ndarray) -> np.ndarray:
    """The middle value of each row, at a fraction of the cost of ``np.median``."""
    return np.sort(values)[..., values.shape[-1] // 2]


@lru_cache(maxsize=256)
def _rim(height: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The indices of two rings of pixels, and the terms of a surface at each.

    A sign's own border line covers only the outer ring, so it does not pass for a background.
    """
    outer = np.ones((height, width), bool)
    outer[1:-1, 1:-1] = False
    outer[3:-3, 3:-3], outer[4:-4, 4:-4] = True, False
    rows, columns = np.nonzero(outer)
    x, y = _places(0, width, width, width)[columns], _places(0, height, height, height)[rows]
    basis = np.stack([np.ones_like(x), x, y, x * y, x * x + y * y], axis=1, dtype=np.float32)
    return np.flatnonzero(outer), basis


def _places(start: int, length: int, whole: int, count: int) -> np.ndarray:
    """The centers of ``count`` pixels over a stretch of a side that runs from −1 to 1."""
    return (start + (np.arange(count) + 0.5) * length / count) * 2 / whole - 1


def _cut_out(rgb: np.ndarray, small: np.ndarray, background: Background) -> Iterator[Framing]:
    """Locate the object in the small copy, then part it from its background at full detail."""
    height, width = rgb.shape[:2]
    rows, columns = small.shape[:2]
    behind = background.over(_places(0, 1, 1, columns), _places(0, 1, 1, rows))
    threshold = background.threshold(_white_level(small))
    x, y, across, down = cv2.boundingRect(_silhouette(small, behind, 0.6 * threshold))
    if not across:
        return
    left, top = max(0, (x - 2) * width // columns), max(0, (y - 2) * height // rows)
    right = min(width, (x + across + 2) * width // columns)
    bottom = min(height, (y + down + 2) * height // rows)
    place = left, top, right - left, bottom - top

    part = fitted(rgb[top:bottom, left:right], CANVAS)
    behind = background.over(
        _places(left, place[2], width, part.shape[1]), _places(top, place[3], height, part.shape[0])
    )
    white = _white_level(part)
    calm = cv2.blur(part, (3, 3)) if background.noise > 1 else part
    inside = _silhouette(calm, behind, 0.6 * background.threshold(white))
    if background.pale and behind.max() > 0.9 * white:  # The paper shows the color of the light.
        picture = cv2.divide(part, np.maximum(behind, 1), scale=255, dtype=cv2.CV_8U)
    else:
        picture = _lifted(part, calm, behind, inside, max(1, CANVAS / max(place[2:])))
    yield from _readings(cv2.bitwise_or(picture, cv2.merge([~inside] * 3)), inside, place)


def _readings(picture: np.ndarray, inside: np.ndarray, place: Box) -> Iterator[Framing]:
    """Frame a cut-out object by its ink, by its firm ink and by its silhouette, where these
    differ. If it has no white, it may stand in shade, so frame it brightened as well."""
    core = cv2.erode(inside, np.ones((2 * FRINGE + 1,) * 2, np.uint8), borderValue=(0,))
    white = _white_level(picture, core)
    lit = [cv2.convertScaleAbs(picture, alpha=255 / white)] if 60 < white < 235 else []
    sides: list[list[int]] = [[], []]
    for level in INK, FIRM_INK, None:
        for version, tried in zip([picture, *lit], sides, strict=False):
            mask = _ink(version, level) if level else inside
            side = max(cv2.boundingRect(mask)[2:])
            fresh = all(abs(side - other) > 0.05 * other for other in tried)
            if fresh and (framing := _boxed(version, mask, place)):
                tried.append(side)
                yield framing


def _silhouette(picture: np.ndarray, behind: np.ndarray, threshold: float) -> np.ndarray:
    """255 on and within whatever stands out from the background, specks and smudges apart."""
    red, green, blue = cv2.split(cv2.absdiff(picture, cv2.convertScaleAbs(behind)))
    change = np.maximum(np.maximum(red, green), blue)
    mask = (change > threshold).view(np.uint8)
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [cv2.boundingRect(outline) for outline in outlines]
    largest, strong = max((w * h for _, _, w, h in boxes), default=0), 0.3 * change.max()
    kept = [
        outline
        for outline, (x, y, w, h) in zip(outlines, boxes, strict=True)
        if w * h > 0.3 * largest
        or (w * h > 0.002 * largest and change[y : y + h, x : x + w].max() > strong)
    ]
    return cv2.drawContours(np.zeros_like(mask), kept, -1, (255,), cv2.FILLED)


def _lifted(
    part: np.ndarray, calm: np.ndarray, behind: np.ndarray, inside: np.ndarray, zoom: float
) -> np.ndarray:
    """An object in white light, with white for the share of wall that is blurred into its fringe.

    Left in, that would draw a line around a white card on a gray wall.
    """
    whites = np.array([_white_level(part[..., band]) for band in range(3)], np.float32)
    if whites.min() < 0.8 * whites.max():  # The object has no white to show the light's color.
        whites[:] = whites.max()
    fringe = np.ones((2 * round(FRINGE * min(zoom, 3)) + 1,) * 2, np.uint8)
    contrast = cv2.transform(cv2.absdiff(calm.astype(np.float32), behind), np.ones((1, 3)))
    wall = 1 - contrast / np.maximum(cv2.dilate(contrast, fringe), 1)
    wall[cv2.erode(inside, fringe) > 0] = 0
    gain = np.diag(255 / whites)
    gap = 255 - cv2.transform(behind, gain)
    return cv2.add(cv2.transform(part, gain), gap * cv2.merge([wall] * 3), dtype=cv2.CV_8U)


def _white_level(picture: np.ndarray, mask: np.ndarray | None = None) -> float:
    """The level that the brightest hundredth of all values reach, within a mask."""
    bands = range(picture.shape[2] if picture.ndim == 3 else 1)
    counts = np.cumsum(sum(cv2.calcHist([picture], [i], mask, [256], [0, 256]) for i in bands))
    return max(float(np.searchsorted(counts, 0.99 * counts[-1])), 16)
