"""Several runs on one timeline."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from ..algorithms.base import Algorithm


class Lockstep:
    """Moves algorithms together. One that has converged waits where it is."""

    def __init__(self, algorithms: Sequence[Algorithm[Any]], length: int | None = None) -> None:
        self.algorithms = algorithms
        budgets = [algorithm.budget or 0 for algorithm in algorithms]
        self._length = length or max(budgets) or 20
        self._end: tuple[list[object], int] | None = None
        for algorithm in algorithms[1:]:
            if algorithm.iteration != algorithms[0].iteration and not algorithms[0].converged:
                algorithm.seek(algorithms[0].iteration)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep cells that run on another thread from moving the algorithms meanwhile."""
        with ExitStack() as stack:
            for algorithm in sorted(self.algorithms, key=id):
                stack.enter_context(algorithm.lock)
            yield

    @property
    def lead(self) -> Algorithm[Any]:
        """The first of those that are furthest along."""
        return max(self.algorithms, key=lambda algorithm: algorithm.position)

    @property
    def iteration(self) -> int:
        return self.lead.iteration

    @property
    def finished(self) -> bool:
        return all(algorithm.finished for algorithm in self.algorithms)

    @property
    def converged(self) -> bool:
        return all(algorithm.converged for algorithm in self.algorithms)

    @property
    def finish(self) -> int | None:
        """The iteration at which every run has used up its budget, if each has one."""
        budgets = [algorithm.budget for algorithm in self.algorithms]
        return None if None in budgets else max(budget or 0 for budget in budgets)

    @property
    def span(self) -> int:
        """The length of the timeline: where the runs converge, or else a guess that doubles."""
        revisions = [algorithm.revision for algorithm in self.algorithms]
        if self.converged:
            self._end = revisions, self.iteration
        if self._end and self._end[0] == revisions:
            return max(1, self._end[1])
        span = self._length
        while span < max(algorithm.furthest for algorithm in self.algorithms):
            span *= 2
        return span

    def event_marks(self) -> dict[str, np.ndarray]:
        """The iterations with each kind of event, in any of the runs."""
        marks: dict[str, np.ndarray] = {}
        for algorithm in self.algorithms:
            for name, iterations in algorithm.event_marks().items():
                marks[name] = np.append(marks.get(name, ()), iterations)
        return marks

    def seek(self, iteration: int, within: float | None = None) -> None:
        """Go to an iteration, or as far as the slowest run gets in ``within`` seconds."""
        for algorithm in self.algorithms:
            if not algorithm.seek(iteration, within=within).converged:
                iteration = algorithm.iteration
        for algorithm in self.algorithms:
            algorithm.seek(min(iteration, algorithm.iteration))

    def step(self) -> None:
        self.seek(self.iteration + 1)

    def back(self) -> None:
        self.seek(max(0, self.iteration - (not self.lead.position[1])))

    def substep(self) -> None:
        """Run a line of each. One that ends its iteration early waits for the others."""
        moving = [algorithm for algorithm in self.algorithms if not algorithm.converged]
        behind = min((algorithm.iteration for algorithm in moving), default=0)
        for algorithm in moving:
            if algorithm.iteration == behind:
                algorithm.substep()

    def undo_line(self) -> None:
        ahead = self.lead.position
        for algorithm in self.algorithms:
            if algorithm.position == ahead:
                algorithm.back(line=True)

    def next_event(self, names: Sequence[str]) -> bool:
        """Go to the next iteration with one of these events. If there is none, stay."""
        stops = []
        for twin, known in self._twins(names):
            origin = twin.iteration
            if set(twin.run_until(known).state.events) & set(known) and twin.iteration > origin:
                stops.append(twin.iteration)
        if stops:
            self.seek(min(stops))
        return bool(stops)

    def previous_event(self, names: Sequence[str]) -> bool:
        """Go to the last earlier iteration with one of these events. If there is none, stay."""
        twins = self._twins(names)
        stop = max((twin.rewind_until(known).iteration for twin, known in twins), default=0)
        if stop:
            self.seek(stop)
        return bool(stop)

    def _twins(self, names: Sequence[str]) -> Iterator[tuple[Algorithm[Any], list[str]]]:
        for algorithm in self.algorithms:
            if known := [name for name in names if name in algorithm.event_names]:
                yield algorithm.fork(), known
