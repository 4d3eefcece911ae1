"""A contact sheet of an image database."""

import numpy as np

from ..algorithms.state import counted
from ..recognition.database import ImageDatabase
from ..recognition.framing import fitted
from .picture import Picture
from .sheet import new_sheet

COLUMNS, MOST, CELL = 20, 120, 42


def figure(database: ImageDatabase, theme: str = "light") -> Picture:
    """Up to 120 images, evenly picked."""
    names = database.names
    shown = [names[i] for i in np.linspace(0, len(names) - 1, min(len(names), MOST)).astype(int)]
    rows = -(-len(shown) // COLUMNS)
    with new_sheet(COLUMNS * CELL, 24 + rows * CELL, theme) as sheet:
        part = f"{len(shown)} of " * (len(shown) < len(names))
        sheet.text(f"{part}{counted(len(names), 'image')}", 2, 5, 9)
        for index, name in enumerate(shown):
            row, column = divmod(index, COLUMNS)
            picture = fitted(database.picture(name)[8:-8, 8:-8], 2 * CELL)
            sheet.image(picture, column * CELL + 1, 24 + row * CELL, CELL - 2)
    return sheet.picture
