"""The stages of a signature, in a row."""

import numpy as np

from ..recognition.framing import CANVAS, fitted
from ..recognition.signature import Signature, knot_places
from .picture import Picture
from .sheet import Sheet, new_sheet

TITLE = 17  # The height of a title, in pixels.


def figure(signature: Signature, theme: str = "light") -> Picture:
    """The image, the canvas, the blur, the contours, the knots and the color shares."""
    side, step = 130, 141
    with new_sheet(840, side + TITLE + 10, theme) as sheet:
        draw_image(sheet, signature, 2, 4, side, "1. Image")
        title = "2. Cut out, evened out" if signature.settings.crop else "2. Resized"
        draw_titled(sheet, signature.canvas, 2 + step, 4, side, title)
        draw_titled(sheet, np.dstack([signature.blurred] * 3), 2 + 2 * step, 4, side, "3. Blurred")
        draw_contours(sheet, signature, 2 + 3 * step, 4, side, "4. Contour points")
        draw_knots(sheet, signature, 2 + 4 * step, 4, side, "5. Knot weights")
        x, (red, green) = 2 + 5 * step, signature.shares
        sheet.text("6. Color shares", x, 4)
        for row, (name, share, color) in enumerate(
            [("red", red, sheet.theme.winner), ("green", green, sheet.theme.signal)]
        ):
            y = 4 + TITLE + 18 + 48 * row
            sheet.text(f"{name} {share:.2f}", x, y)
            sheet.box(x, y + 16, side, 14, sheet.theme.rule, linewidth=0.6)
            sheet.box(x, y + 16, side * share, 14, color, fill=True, linewidth=0)
    return sheet.picture


def draw_titled(
    sheet: Sheet, image: np.ndarray, x: float, y: float, side: float, title: str
) -> None:
    sheet.text(title, x, y)
    sheet.image(image, x, y + TITLE, side)


def draw_image(
    sheet: Sheet, signature: Signature, x: float, y: float, side: float, title: str
) -> None:
    """The image as it came, with a box around what was taken for the object."""
    image = signature.image
    draw_titled(sheet, fitted(image, 400) if max(image.shape) > 400 else image, x, y, side, title)
    scale = side / max(image.shape[:2])
    left, top, width, height = np.multiply(signature.framing.box, scale)
    left += x + (side - image.shape[1] * scale) / 2
    top += y + TITLE + (side - image.shape[0] * scale) / 2
    sheet.box(left, top, width, height, sheet.theme.signal, linewidth=1.2, linestyle="--")


def draw_contours(
    sheet: Sheet, signature: Signature, x: float, y: float, side: float, title: str
) -> None:
    image = np.full((CANVAS, CANVAS, 3), 255, np.uint8)
    image[signature.points[:, 1], signature.points[:, 0]] = 30
    draw_titled(sheet, image, x, y, side, title)


def draw_knots(
    sheet: Sheet, signature: Signature, x: float, y: float, side: float, title: str
) -> None:
    """A disk at each knot, whose area is in proportion to its weight."""
    sheet.text(title, x, y)
    sheet.box(x, y + TITLE, side, side, sheet.theme.rule, linewidth=0.6)
    weights = signature.weights
    places = (knot_places(len(weights)) + 0.5) * side / CANVAS
    across, down = np.meshgrid(x + places, y + TITLE + places)
    areas = weights / max(weights.max(), 1e-9) * (0.66 * side / len(weights)) ** 2
    sheet.axes.scatter(across, down, areas + 0.3, sheet.theme.unit, linewidths=0)
