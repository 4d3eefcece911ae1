"""Moving a run to any position of its timeline: line by line, compiled, or from a checkpoint."""

import threading
import time
from collections.abc import Callable
from typing import Any, ClassVar

from ..progress import progress_bar
from .memory import copy_of
from .state import Line
from .timeline import Action, Checkpoint, Position, Timeline
from .trace import STOP, UNTIL, Trace, begin_iteration, end_iteration

CHUNK_SECONDS = 0.01  # Compiled code returns to Python this often, so that Ctrl-C is heard.
LONGEST_CHUNK = 65536
PROGRESS_AFTER_SECONDS = 2.0
FOREVER = 2**62


class Engine:
    """The machinery beneath :class:`~gngteach.algorithms.base.Algorithm`, and its hooks."""

    #: The pseudocode of one iteration. The last line always runs: it has no ``when``.
    lines: tuple[Line, ...] = ()
    #: The compiled ``loop(memory, settings, trace)``. Without one, the lines run from Python.
    loop: Callable[[Any, Any, Trace], None] | None = None
    #: Gives one float for each curve from the memory, at the end of an iteration.
    measure: Callable[[Any], tuple[float, ...]] = staticmethod(lambda memory: ())
    #: The names of the values that ``measure`` returns.
    curve_names: ClassVar[tuple[str, ...]] = ()

    settings: Any
    memory: Any
    lock: threading.RLock

    def start(self) -> Any:
        """Build the memory of iteration 0 from ``inputs``, ``settings`` and ``seed``."""
        raise NotImplementedError(f"{type(self).__name__} must define start().")

    def make_room(self) -> Any:
        """Return the memory, enlarged if need be. Called after every change of parameters, after
        hand edits, and between iterations when ``now.cramped`` is set."""
        return self.memory

    def essentials(self) -> Any:
        """The memory as checkpoints keep it. ``make_room`` must rebuild whatever is left out, so
        the result then needs ``now.cramped`` set, in a ``now`` of its own."""
        return self.memory

    def introduce(self) -> str:
        """The explanation at iteration 0."""
        return "Nothing has run yet."

    def summarize(self) -> str:
        """The whole of the last iteration, in a sentence or two."""
        return self._explain()

    @property
    def iteration(self) -> int:
        """How many iterations are complete."""
        return int(self.memory.now["iteration"])

    @property
    def position(self) -> Position:
        """The complete iterations, and how many lines of the next one lie behind."""
        return self.iteration, self._cursor

    @property
    def converged(self) -> bool:
        """Whether the algorithm has reached an end at which it stays."""
        return bool(self.memory.now["converged"]) and not self._cursor

    def _begin(self, settings: Any) -> None:
        self.settings = settings
        vars(self).pop("memory", None)  # A new start must not see what an earlier run added.
        start = Checkpoint(0, self.start(), settings, Trace.empty(self.curve_names), None)
        self._timeline = Timeline(start)
        self._chunk = 1
        self._restore(start)

    def _restore(self, checkpoint: Checkpoint) -> None:
        self.memory, self._trace = copy_of(checkpoint.memory), copy_of(checkpoint.trace)
        self.settings = checkpoint.settings
        self._line: int | None = checkpoint.line
        self._cursor = 0
        self._unsaved_seconds = 0.0
        self._arrive()

    def _checkpoint(self) -> Checkpoint:
        memory, trace = copy_of(self.essentials()), copy_of(self._trace)
        return Checkpoint(self.iteration, memory, self.settings, trace, self._line)

    def _explain(self) -> str:
        if self._told:
            return self._told[0]
        if self._line is None:
            return self.introduce()
        return self.lines[self._line].explain(self.memory, self.settings)

    def _summary(self) -> str:
        if self._told:
            return self._told[1]
        return self._explain() if self._cursor or self._line is None else self.summarize()

    def _arrive(self) -> None:
        """Do what is due at the position just reached."""
        self._told: tuple[str, str] | None = None
        timeline = self._timeline
        if not self._cursor:
            timeline.furthest = max(timeline.furthest, self.iteration)
            if self.memory.now.cramped:
                self._make_room()
            if self._unsaved_seconds > timeline.spacing:
                timeline.keep(self._checkpoint())
                self._unsaved_seconds = 0.0
        if timeline.actions:
            for action in timeline.actions_at(self.position):
                self._apply(action)

    def _make_room(self) -> None:
        self.memory.now.cramped = False
        self.memory = self.make_room()

    def _apply(self, action: Action) -> None:
        if action.name == "set":
            self._told = self._explain(), self._summary()  # They quote the values that were used.
            self.settings = self.settings._replace(**action.arguments)
        else:
            sentence = getattr(type(self), action.name).__wrapped__(self, **action.arguments)
            self._told = sentence, sentence
        self._make_room()

    @property
    def next_line(self) -> int:
        """The index of the line that :meth:`substep` will run."""
        index = self._cursor
        while (when := self.lines[index].when) and not when(self.memory, self._numbers()):
            index += 1
        return index

    def _numbers(self) -> Any:
        """The settings as lines get them, with None for text. Text would slow each call of a kernel
        and leak memory, so what a line needs to know of a choice is kept in ``now``."""
        return self.settings._make([None if type(x) is str else x for x in self.settings])

    def _run_line(self) -> None:
        started = time.perf_counter()
        if not self._cursor:
            self._trace.control[[STOP, UNTIL]] = FOREVER, 0
            begin_iteration(self.memory.now, self._trace)
        index = self.next_line
        self.lines[index].run(self.memory, self._numbers())
        self._line, self._cursor = index, index + 1
        if self._cursor == len(self.lines):
            readings = tuple(map(float, self.measure(self.memory))) or (0.0,)
            end_iteration(self.memory.now, self._trace, readings)
            self._cursor = 0
        self._unsaved_seconds += time.perf_counter() - started
        self._arrive()

    def _run_chunk(self, stop: int, until: int) -> None:
        """Run whole iterations in compiled code, for about ``CHUNK_SECONDS``."""
        assert self.loop is not None
        first, started = self.iteration, time.perf_counter()
        self._trace.control[STOP] = min(stop, first + self._chunk)
        self._trace.control[UNTIL] = until
        self.loop(self.memory, self._numbers(), self._trace)
        seconds = time.perf_counter() - started
        fitting = int((self.iteration - first) * CHUNK_SECONDS / max(seconds, 1e-6))
        self._chunk = max(1, min(fitting, 64 * self._chunk, LONGEST_CHUNK))
        self._line = len(self.lines) - 1
        self._unsaved_seconds += seconds
        self._arrive()

    def _travel(self, target: Position, until: int = 0, within: float | None = None) -> None:
        """Go to ``target``. Stop early on convergence, on an event, or after some seconds."""
        if not until:
            checkpoint = self._timeline.before(target[0])
            if target < self.position or checkpoint.iteration > self.iteration:
                self._restore(checkpoint)
        started, bar = None, None
        reached = self.position
        try:
            while reached < target and not self.converged:
                stop = min(target, self._timeline.next_action(reached) or target)[0]
                if self.loop is None or reached[1] or stop == reached[0]:
                    self._run_line()
                else:
                    self._run_chunk(stop, until)
                reached = self.position
                if reached[1]:
                    continue
                if until and self.memory.now.events & until:
                    break
                started = started or time.perf_counter()  # The first call may have compiled.
                seconds = time.perf_counter() - started
                if within is not None and seconds > within:
                    break
                if seconds > PROGRESS_AFTER_SECONDS:
                    if bar is None:
                        total = target[0] if target[0] < FOREVER else None
                        name = type(self).__name__
                        bar = progress_bar(total=total, done=reached[0], label=name, delay=0)
                    bar.update(reached[0] - bar.n)
        except BaseException:
            # Ctrl-C or a faulty line may have struck in mid-change: replay to a sound position.
            self._restore(self._timeline.before(reached[0]))
            self._travel(reached)
            raise
        finally:
            if bar is not None:
                bar.close()
