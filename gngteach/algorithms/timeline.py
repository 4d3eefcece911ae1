"""What makes a run replayable: the changes made to it by hand, and a few checkpoints."""

import math
from bisect import bisect_left, bisect_right, insort
from typing import Any, NamedTuple

from .memory import size_of
from .trace import Trace

Position = tuple[int, int]  # complete iterations, and how far down the pseudocode the next one is

MOST_CHECKPOINTS = 128
MOST_BYTES = 32 * 2**20
SECONDS_PER_BYTE = 4e-9  # Keeps the time spent on copies near a tenth of the run or less.


class Action(NamedTuple):
    """A change of parameters (named "set") or a hand edit. Its arguments fit in JSON."""

    position: Position
    name: str
    arguments: dict[str, Any]


class Checkpoint(NamedTuple):
    """Everything at the end of an iteration, before the actions made there."""

    iteration: int
    memory: Any
    settings: Any
    trace: Trace
    line: int | None


class Timeline:
    """Checkpoints are spaced by computing time and thinned as they pile up.

    Where they fall changes how long a seek takes, and never its result.
    """

    def __init__(self, start: Checkpoint) -> None:
        self.actions: list[Action] = []
        self.checkpoints = [start]
        self.furthest = 0
        self.revision = object()
        self._frontier: Checkpoint | None = None
        size = size_of(start.memory)
        self.spacing = max(0.01, size * SECONDS_PER_BYTE) if size <= MOST_BYTES else math.inf

    def copy(self) -> "Timeline":
        twin = Timeline(self.checkpoints[0])
        twin.actions, twin.checkpoints = list(self.actions), list(self.checkpoints)
        twin.furthest, twin.spacing = self.furthest, self.spacing
        return twin

    def keep(self, checkpoint: Checkpoint) -> None:
        if self.before(checkpoint.iteration).iteration == checkpoint.iteration:
            return
        insort(self.checkpoints, checkpoint, key=lambda kept: kept.iteration)
        room = MOST_BYTES // (size_of(checkpoint.memory) + size_of(checkpoint.trace))
        if len(self.checkpoints) > min(MOST_CHECKPOINTS, max(room, 4)):
            del self.checkpoints[1::2]
            self.spacing *= 2

    def keep_frontier(self, checkpoint: Checkpoint) -> None:
        """Keep a checkpoint of the furthest iteration, in place of the last such one."""
        self.checkpoints = [kept for kept in self.checkpoints if kept is not self._frontier]
        self._frontier = checkpoint
        self.keep(checkpoint)

    def before(self, iteration: int) -> Checkpoint:
        """The last checkpoint at or before an iteration."""
        index = bisect_right(self.checkpoints, iteration, key=lambda kept: kept.iteration)
        return self.checkpoints[index - 1]

    def actions_at(self, position: Position) -> list[Action]:
        first = bisect_left(self.actions, position, key=lambda action: action.position)
        return self.actions[first : self._after(position)]

    def next_action(self, position: Position) -> Position | None:
        index = self._after(position)
        return self.actions[index].position if index < len(self.actions) else None

    def cut(self, position: Position) -> None:
        """Forget the future beyond a position."""
        del self.actions[self._after(position) :]
        self.checkpoints = [kept for kept in self.checkpoints if kept.iteration <= position[0]]
        self.furthest = position[0]
        self.revision = object()

    def add(self, action: Action) -> None:
        self.cut(action.position)
        self.actions.append(action)

    def _after(self, position: Position) -> int:
        return bisect_right(self.actions, position, key=lambda action: action.position)
