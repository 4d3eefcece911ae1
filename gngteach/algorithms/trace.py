"""The curves and events of a run, in memory of a fixed size.

A trace has a row for each iteration until its rows are used up. Then neighboring rows are joined,
and each stands for two iterations, later for four, and so on.
"""

from typing import NamedTuple

import numpy as np

from .compiled import kernel
from .memory import Scalars

ROWS = 2048
STOP, UNTIL, SHIFT = range(3)


class Trace(NamedTuple):
    sums: np.ndarray  # (ROWS, curves): each curve, summed over the iterations of a row
    events: np.ndarray  # (ROWS,): the events of a row's iterations, as bits
    control: np.ndarray  # the iteration to stop at; events to stop on; log2 of iterations a row

    @classmethod
    def empty(cls, curve_names: tuple[str, ...]) -> "Trace":
        sums = np.zeros((ROWS, max(1, len(curve_names))))
        return cls(sums, np.zeros(ROWS, np.int64), np.zeros(3, np.int64))

    @property
    def width(self) -> int:
        """How many iterations a row stands for."""
        return 1 << int(self.control[SHIFT])

    def means(self, iterations: int) -> tuple[np.ndarray, np.ndarray]:
        """The last iteration of each row in use, and the row's mean of each curve."""
        starts = np.arange(0, iterations, self.width)
        ends = np.minimum(starts + self.width, iterations)
        return ends, self.sums[: len(ends)] / (ends - starts)[:, None]


@kernel
def begin_iteration(now: Scalars, trace: Trace) -> bool:
    """Open the next iteration, or return False if the loop should stop."""
    if now.iteration >= trace.control[STOP] or now.converged or now.cramped:
        return False
    now.events = 0
    return True


@kernel
def end_iteration(now: Scalars, trace: Trace, readings: tuple[float, ...]) -> None:
    """Count the iteration, and record its events and one reading for each curve."""
    if now.iteration >> trace.control[SHIFT] == ROWS:
        join_rows(trace)
    row = now.iteration >> trace.control[SHIFT]
    for curve in range(len(readings)):
        trace.sums[row, curve] += readings[curve]
    trace.events[row] |= now.events
    now.iteration += 1
    if now.events & trace.control[UNTIL]:
        trace.control[STOP] = now.iteration


@kernel
def join_rows(trace: Trace) -> None:
    sums, events = trace.sums, trace.events
    for row in range(ROWS):
        used = row < ROWS // 2
        events[row] = events[2 * row] | events[2 * row + 1] if used else 0
        for curve in range(sums.shape[1]):
            sums[row, curve] = sums[2 * row, curve] + sums[2 * row + 1, curve] if used else 0.0
    trace.control[SHIFT] += 1
