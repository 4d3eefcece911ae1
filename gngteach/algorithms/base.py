"""The stepping interface that every algorithm shares."""

import functools
import inspect
import json
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from ..files import FilePath
from .engine import FOREVER, Engine
from .memory import copy_of, is_input, read_only
from .parameters import Parameter, changed, declared, whole_number
from .state import State
from .timeline import Action
from .trace import Trace

StateT = TypeVar("StateT", bound=State)
Method = TypeVar("Method", bound=Callable[..., Any])


class NoSettings(NamedTuple):
    """The settings of an algorithm without parameters."""


def locked(method: Method) -> Method:
    """Hold the algorithm's lock: a player's callbacks may run on another thread than cells."""

    @functools.wraps(method)
    def holding(self: Engine, *arguments: Any, **keywords: Any) -> Any:
        with self.lock:
            return method(self, *arguments, **keywords)

    return holding  # type: ignore[return-value]


def edit(method: Callable[..., str]) -> Callable[..., Any]:
    """Make a method a hand edit, which the timeline records and replays.

    The method changes ``self.memory`` and returns a sentence that says what it did. Callers get
    the algorithm back. An iteration under way is completed first.
    """

    @functools.wraps(method)
    def recording(self: "Algorithm[Any]", *arguments: Any, **keywords: Any) -> Any:
        _, *given = inspect.signature(method).bind(self, *arguments, **keywords).arguments.items()
        plain = json.loads(json.dumps(dict(given), default=lambda value: value.tolist()))
        with self.lock:
            origin = self.position
            try:
                if origin[1]:
                    self.step()
                self._act(method.__name__, plain)
            except BaseException:
                self._restore(self._timeline.before(origin[0]))
                self._travel(origin)
                raise
        return self

    recording.is_edit = True  # type: ignore[attr-defined]
    return recording


class Algorithm(Engine, Generic[StateT]):
    """An algorithm that can be stepped, rewound, forked and saved.

    Every way of reaching an iteration gives the same bits. Methods that move or change the run
    return the algorithm, so calls can be chained.

    A subclass declares ``Settings``, ``lines``, ``event_names`` and ``curve_names``, and defines
    ``start`` and ``snapshot``. Its constructor only validates its arguments and passes them on:
    whatever a run depends on must be in ``inputs``, ``settings``, ``seed`` or ``memory``.
    """

    #: A named tuple of parameters. One called ``iterations`` is the budget of the run.
    Settings: ClassVar[Any] = NoSettings
    #: The kinds of event. The i-th is bit i of ``now.events``.
    event_names: ClassVar[tuple[str, ...]] = ()

    def __init__(self, inputs: Mapping[str, Any], seed: int = 0, **parameters: Any) -> None:
        self.lock = threading.RLock()
        self.inputs: dict[str, np.ndarray] = {
            name: value if is_input(value) else read_only(value) for name, value in inputs.items()
        }
        self.seed = whole_number("seed", seed)
        self._begin(self._checked(self.Settings(), parameters))

    def snapshot(self, **common: Any) -> StateT:
        """Build the state from the memory. ``common`` holds the fields of every state."""
        raise NotImplementedError(f"{type(self).__name__} must define snapshot().")

    def check(self, settings: Any) -> None:
        """Raise ValueError if settings, each valid alone, do not suit one another or the inputs."""

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        """The declared parameters, by name."""
        return declared(cls.Settings)

    # Reading

    @property
    @locked
    def state(self) -> StateT:
        """A read-only snapshot of this moment."""
        bits = int(self.memory.now.events)
        return self.snapshot(
            iteration=self.iteration,
            line=self._line,
            complete=not self._cursor,
            events=tuple(name for i, name in enumerate(self.event_names) if bits >> i & 1),
            explanation=self._explain(),
        )

    @property
    @locked
    def summary(self) -> str:
        """What the whole of the last iteration did; in mid-iteration, what the last line did."""
        return self._summary()

    @property
    def budget(self) -> int | None:
        """The iteration at which the run is finished at the latest, if that is known."""
        return getattr(self.settings, "iterations", None)

    @property
    def finished(self) -> bool:
        """Whether the algorithm has converged or used up its budget."""
        return self.converged or (self.budget is not None and self.iteration >= self.budget)

    @property
    def furthest(self) -> int:
        """The last iteration that this timeline has reached."""
        return self._timeline.furthest

    @property
    def revision(self) -> object:
        """A token that is replaced whenever a change, an edit or a restart alters the timeline."""
        return self._timeline.revision

    @property
    def first_settings(self) -> Any:
        """The parameters that the run began with."""
        return self._timeline.checkpoints[0].settings

    @property
    def actions(self) -> tuple[Action, ...]:
        """The changes of parameters and the hand edits on the timeline, in order."""
        return tuple(self._timeline.actions)

    @property
    @locked
    def curves(self) -> dict[str, np.ndarray]:
        """Each curve so far, and under ``"iteration"`` where its values lie.

        Up to iteration 2,048 there is a value for each iteration. After that each value is the
        mean of 2, later 4, 8, ... iterations, so a run of any length takes the same memory.
        """
        ends, means = self._trace.means(self.iteration)
        return {"iteration": ends} | dict(zip(self.curve_names, means.T, strict=False))

    @locked
    def event_marks(self) -> dict[str, np.ndarray]:
        """The iterations with each kind of event, as finely as :attr:`curves` resolves them.

        After a rewind, this includes the part of the timeline that lies ahead.
        """
        ahead = self._timeline.checkpoints[-1]
        trace: Trace = ahead.trace if ahead.iteration > self.iteration else self._trace
        ends, _ = trace.means(max(ahead.iteration, self.iteration))
        bits = trace.events[: len(ends)]
        return {name: ends[bits >> i & 1 == 1] for i, name in enumerate(self.event_names)}

    # Moving

    @locked
    def substep(self) -> Self:
        """Run one line of the pseudocode."""
        self._travel((self.iteration, self._cursor + 1))
        return self

    def step(self) -> Self:
        """Run to the end of the iteration."""
        return self.run(1)

    @locked
    def run(self, iterations: int | None = None) -> Self:
        """Run some more iterations, or with no argument until :attr:`finished`."""
        if iterations is None:
            stop = FOREVER if self.budget is None else self.budget
        else:
            stop = self.iteration + whole_number("iterations", iterations)
        if stop > self.iteration:
            self._travel((stop, 0))
        if iterations is None and not self.finished:  # A recorded change raised the budget.
            self.run()
        return self

    @locked
    def run_until(
        self, goal: str | Iterable[str] | Callable[[StateT], Any], limit: int | None = None
    ) -> Self:
        """Run to the end of the next iteration that has an event, or whose state passes a test.

        If none comes, stop after ``limit`` iterations. By default that is what remains of the
        budget or, once the budget is used up, as many again.
        """
        if limit is not None:
            stop = self.iteration + whole_number("limit", limit)
        elif self.budget is None:
            stop = FOREVER
        else:
            stop = self.budget + (self.iteration if self.finished else 0)
        if not callable(goal):
            self._travel(max((stop, 0), self.position), until=self._bits(goal))
            return self
        while self.iteration < stop and not self.converged and not goal(self.step().state):
            pass
        return self

    @locked
    def seek(self, iteration: int, *, within: float | None = None) -> Self:
        """Go to the end of any iteration, backward or forward.

        With ``within``, give up going forward after that many seconds.
        """
        target = whole_number("iteration", iteration), 0
        if target < self.position:
            self._remember_frontier()
        self._travel(target, within=within)
        return self

    @locked
    def back(self, *, line: bool = False) -> Self:
        """Undo one iteration, or with ``line=True`` one line."""
        origin = self.position
        self.seek(max(0, origin[0] - (not origin[1])))
        if line:
            previous = self.position
            while self.substep().position < origin:
                previous = self.position
            self._travel(previous)
        return self

    @locked
    def rewind_until(self, events: str | Iterable[str]) -> Self:
        """Go back to the latest earlier iteration with an event, or to the start."""
        bits, width = self._bits(events), self._trace.width
        last = self.iteration - (not self._cursor)
        for row in np.flatnonzero(self._trace.events & bits)[::-1].tolist():
            found, stop = 0, min((row + 1) * width, last)
            self.seek(row * width)
            while self.iteration < stop:
                self._travel((stop, 0), until=bits)
                found = self.iteration if self.memory.now.events & bits else found
            if found:
                return self.seek(found)
        return self.seek(0)

    # Changing

    @locked
    def set(self, **changes: Any) -> Self:
        """Change parameters from here on. Changes recorded further ahead are forgotten."""
        settings = self._checked(self.settings, changes)
        new = {n: v for n, v in settings._asdict().items() if v != getattr(self.settings, n)}
        if fixed := [name for name in new if not self.parameters()[name].live]:
            if self.position != (0, 0):
                raise ValueError(
                    f"{fixed[0]} shapes the start of a run. Call seek(0) to change it."
                )
            return self.restart(**new)
        if new:
            self._act("set", new)
        return self

    @locked
    def fork(self, **changes: Any) -> Self:
        """A twin with the same past and the same future samples, and parameters changed from here.

        With no changes it is an exact copy, which also replays the changes recorded ahead.
        """
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), lock=threading.RLock(), _timeline=self._timeline.copy())
        twin.memory, twin._trace = copy_of(self.memory), copy_of(self._trace)
        return twin.set(**changes)

    @locked
    def restart(self, *, seed: int | None = None, **changes: Any) -> Self:
        """Begin again with the present parameters, forgetting the timeline and its hand edits."""
        twin = self.fork()
        twin.seed = self.seed if seed is None else whole_number("seed", seed)
        twin._begin(self._checked(self.settings, changes))
        vars(self).update(vars(twin), lock=self.lock)
        return self

    def with_line(self, name: str, run: Callable[[Any, Any], Any]) -> Self:
        """A twin at iteration 0 whose line ``name`` is a plain function of (memory, settings)."""
        if name not in (names := [line.name for line in self.lines]):
            raise ValueError(f"There is no line {name!r}. The lines are: {', '.join(names)}.")
        twin = self.fork().seek(0)
        twin._timeline.cut((0, 0))
        index = names.index(name)
        said = f"Your own function ran as line {index + 1}."  # The usual words might be untrue.
        own = replace(self.lines[index], run=run, explain=lambda memory, settings: said)
        twin.lines = (*self.lines[:index], own, *self.lines[index + 1 :])
        vars(twin).update(loop=None, summarize=lambda: said)
        return twin

    # Keeping

    @locked
    def save(self, path: FilePath) -> None:
        """Write the run, timeline included, to a file that :func:`gngteach.load` opens."""
        from .saving import save

        save(self, path)

    @locked
    def __reduce__(self) -> tuple[Any, ...]:
        from .saving import pack, unpack

        return unpack, (type(self), *pack(self))

    def __copy__(self) -> Self:
        return self.fork()

    def __deepcopy__(self, memo: Any) -> Self:
        return self.fork()

    def __repr__(self) -> str:
        ending = ", finished" if self.finished else ""
        return f"<{type(self).__name__} at iteration {self.iteration:,}{ending}>"

    if not TYPE_CHECKING:  # Parameters read and write as attributes: gng.max_age = 10.

        def __getattr__(self, name):
            if name in self.Settings._fields:
                return getattr(self.settings, name)
            return object.__getattribute__(self, name)

        def __setattr__(self, name, value):
            if name in self.Settings._fields:
                self.set(**{name: value})
            else:
                object.__setattr__(self, name, value)

    def _checked(self, settings: Any, changes: Mapping[str, Any]) -> Any:
        settings = changed(settings, changes, type(self).__name__)
        self.check(settings)
        return settings

    def _act(self, name: str, arguments: dict[str, Any]) -> None:
        action = Action(self.position, name, arguments)
        self._apply(action)
        self._timeline.add(action)

    def _remember_frontier(self) -> None:
        """Checkpoint the furthest iteration before leaving it, so that its events stay known."""
        timeline = self._timeline
        if self.position == (timeline.furthest, 0) and not timeline.actions_at(self.position):
            timeline.keep_frontier(self._checkpoint())

    def _bits(self, events: str | Iterable[str]) -> int:
        names = {events} if isinstance(events, str) else {*events}
        if not names or not names <= {*self.event_names}:
            known = ", ".join(map(repr, self.event_names)) or "none"
            raise ValueError(f"{type(self).__name__} has no event {events!r}. Its events: {known}.")
        return sum(1 << self.event_names.index(name) for name in names)
