"""The one gate through which tables of points enter."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from .parameters import whole_number

LARGEST_VALUE = 1e150  # Squared distances between larger values overflow.


def as_points(points: Any, name: str = "points", features: int | None = None) -> np.ndarray:
    """A read-only float64 copy of a (samples, features) array, list or DataFrame."""
    table = np.array(checked_table(points, name, features), dtype=np.float64, order="C")
    table.flags.writeable = False
    return table


def checked_table(points: Any, name: str = "points", features: int | None = None) -> np.ndarray:
    """``points`` as a real, finite two-dimensional array, copied only where that is needed."""
    if np.ma.is_masked(points):
        raise ValueError(f"{name} has masked values. Remove those rows, or fill them in.")
    try:
        table = np.asarray(points)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. Give each the same.") from None
    if table.size == 0:
        raise ValueError(
            f"{name} is empty (shape {table.shape}). Give at least one row of numbers."
        )
    if table.ndim != 2:
        fix = {
            1: " Use reshape(-1, 1) for one feature, or reshape(1, -1) for one sample.",
            3: " For the pixels of an image, use image.reshape(-1, image.shape[-1]).",
        }.get(table.ndim, "")
        raise ValueError(f"{name} must have shape (samples, features), not {table.shape}.{fix}")
    if features is not None and table.shape[1] != features:
        raise ValueError(f"{name} must have {features} features a row, not {table.shape[1]}.")
    columns = list(getattr(points, "columns", range(table.shape[1])))
    if table.dtype.kind not in "biuf":
        table = _numbers(np.array(points, dtype=object), name, columns)
    if table.dtype.kind == "f" and not max(float(table.max()), -float(table.min())) < LARGEST_VALUE:
        row, column = np.argwhere(~(np.abs(table.astype(np.float64)) < LARGEST_VALUE))[0]
        value = table[row, column]
        what = "a missing value (NaN)" if np.isnan(value) else f"the value {value}"
        raise ValueError(
            f"{name} has {what} in row {row}, column {columns[column]!r}. Remove that row or "
            f"fill it in: values must be finite, and smaller than {LARGEST_VALUE:g}."
        )
    return table


def _numbers(cells: np.ndarray, name: str, columns: list[Any]) -> np.ndarray:
    for (row, column), cell in np.ndenumerate(cells):
        if cell is None or type(cell).__name__ == "NAType":
            cells[row, column] = np.nan
        elif not isinstance(cell, Real | np.bool_):
            what = "text" if isinstance(cell, str | bytes) else f"a {type(cell).__name__}"
            raise ValueError(
                f"Column {columns[column]!r} of {name} holds {what} ({cell!r} in row {row}). "
                "Drop the column, or turn it into real numbers."
            )
    return cells.astype(np.float64)


@dataclass(frozen=True, eq=False)
class Drift:
    """Points that change over time, for online learners.

    ``frames`` has shape (frames, samples, features). Each frame lasts ``period`` iterations, and
    after the last one the first comes again. As an array, a drift is its first frame.
    """

    frames: np.ndarray
    period: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "frames", np.asarray(self.frames))
        object.__setattr__(self, "period", whole_number("period", self.period, 1))
        if self.frames.ndim != 3:
            raise ValueError(
                f"frames must have shape (frames, samples, features), not {self.frames.shape}."
            )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.frames[0], dtype=dtype)

    def __repr__(self) -> str:
        return f"Drift({len(self.frames)} frames of {self.period:,} iterations)"
