"""An algorithm of your own, in plain Python."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Annotated, Any, NamedTuple

import numpy as np

from .learner import Learner
from .memory import scalars
from .parameters import Parameter
from .state import Line, State

RESERVED = {"now", "said", "points", "random", "report", "stop", *State.__annotations__}


class Slider(NamedTuple):
    default: float
    parameter: Parameter


def slider(default: float, low: float, high: float, help: str = "") -> Any:
    """Declare a parameter. It takes whole numbers if all three numbers are ``int``."""
    whole = all(isinstance(number, int) for number in (default, low, high))
    return Slider(default if whole else float(default), Parameter(help, low, high, "", (low, high)))


def line(text: str) -> Callable[[Any], Any]:
    """Make a method a line of pseudocode. What it returns, if anything, is its explanation."""
    if not isinstance(text, str):
        raise TypeError('Give each line its pseudocode, as in @line("Draw a signal").')

    def mark(method: Any) -> Any:
        method.pseudocode = text
        return method

    return mark


class Workspace:
    """The ``self`` of a custom algorithm's methods. What they set on it goes into the memory."""

    def __init__(self, cls: type, memory: Any, settings: Any, stream: int) -> None:
        vars(self).update(_cls=cls, _memory=memory, _settings=settings, _stream=stream)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """What lets ``super()`` work in those methods."""
        return self._cls

    def __getattr__(self, name: str) -> Any:
        now = self._memory.now
        if name == "random":  # The same numbers whenever this line of this iteration is run.
            vars(self)[name] = np.random.default_rng([now.key, now.iteration, self._stream])
            return vars(self)[name]
        if name == "iteration":
            return int(now.iteration)
        for home in (vars(self._memory), self._settings._asdict()):
            if name in home:
                return home[name]
        if name in dir(self._cls) and name not in dir(CustomAlgorithm):
            found = inspect.getattr_static(self._cls, name)
            return found.__get__(self, self._cls) if hasattr(found, "__get__") else found
        raise AttributeError(f"self.{name} has no value yet. Give it one in setup().")

    def __setattr__(self, name: str, value: Any) -> None:
        if name in RESERVED or name in self._settings._fields:
            raise AttributeError(f"self.{name} cannot be set by the algorithm. Use another name.")
        setattr(self._memory, name, copy.deepcopy(value))

    def report(self, event: str) -> None:
        if event not in self._cls.event_names:
            raise ValueError(f"Add {event!r} to the class's event_names before reporting it.")
        self._memory.now.events |= 1 << self._cls.event_names.index(event)

    def stop(self) -> None:
        self._memory.now.converged = True


@dataclass(frozen=True, eq=False, repr=False)
class CustomState(State):
    """Also has everything that the algorithm set on ``self``."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"The state has no {name}. It has: {', '.join(vars(self))}.")


class CustomAlgorithm(Learner[Any]):
    """Subclass this, write ``setup`` and some methods marked ``@line``, and it can be played.

    In those methods ``self`` has ``points``, ``iteration``, the parameters declared with
    :func:`slider`, ``random`` (a NumPy generator that rewinds), ``report(event)`` and ``stop()``.
    Assigning to ``self`` stores a copy, which becomes part of the state.

    The player draws ``prototypes``, ``edges``, ``signal``, ``winner``, ``runner_up``, ``errors``
    and ``labels``, whichever ``setup`` sets, and calls ``draw(self, axes)`` if there is one.
    ``curve_names`` lists attributes to plot, and ``iterations = 500`` sets the budget.
    """

    def __init_subclass__(cls) -> None:
        found: dict[str, Any] = {}
        for name, value in (item for base in reversed(cls.__mro__) for item in vars(base).items()):
            if hasattr(found.get(name), "pseudocode") and inspect.isfunction(value):
                vars(value).setdefault("pseudocode", found[name].pseudocode)  # Still a line.
            found[name] = value
        known = {n: Slider(p.default, p) for n, p in cls.parameters().items()}
        known.setdefault("iterations", Slider(1000, Parameter("The budget of iterations.", 0)))
        for name, value in list(vars(cls).items()):
            if isinstance(value, Slider) or name in known:
                known[name] = value if isinstance(value, Slider) else Slider(value, known[name][1])
                delattr(cls, name)
            elif hasattr(value, "pseudocode") and name in dir(CustomAlgorithm):
                raise TypeError(
                    f"Every algorithm has a method {name}. Give your line another name."
                )
        cls.Settings = _settings_class(known)
        methods = [value for value in found.values() if hasattr(value, "pseudocode")]
        cls.lines = tuple(_as_line(cls, method, i + 1) for i, method in enumerate(methods))

    def setup(self) -> None:
        """Give the attributes their starting values."""

    def start(self) -> Any:
        if not self.lines:
            raise TypeError(f'{type(self).__name__} needs a method marked @line("What it does").')
        memory = SimpleNamespace(now=scalars(self.seed), points=self.points, said="")
        type(self).setup(Workspace(type(self), memory, self.settings, 0))  # type: ignore[arg-type]
        return memory

    def measure(self, memory: Any) -> tuple[float, ...]:
        own = Workspace(type(self), memory, self.settings, 0)
        return tuple(getattr(own, name) for name in self.curve_names)

    def snapshot(self, **common: Any) -> Any:
        values = {n: copy.deepcopy(x) for n, x in vars(self.memory).items() if n not in RESERVED}
        shapes = {"prototypes": (float, -1, self.points.shape[1]), "edges": (int, -1, 2)}
        for name, (kind, *shape) in shapes.items():
            if name in values:
                rows = values[name]
                rows = sorted(map(sorted, rows)) if isinstance(rows, set) else rows
                values[name] = np.array(rows, kind).reshape(shape)
        state = CustomState(**common)
        state.__setstate__(values)
        return state


def _settings_class(known: dict[str, Slider]) -> Any:
    hints = [(name, Annotated[type(x.default), x.parameter]) for name, x in known.items()]
    settings: Any = NamedTuple("Settings", hints)  # type: ignore[misc]
    settings._field_defaults = {name: x.default for name, x in known.items()}
    settings.__new__.__defaults__ = tuple(settings._field_defaults.values())
    return settings


def _as_line(cls: type, method: Any, stream: int) -> Line:
    def run(memory: Any, settings: Any) -> None:
        said = method(Workspace(cls, memory, settings, stream))
        memory.said = f"{method.pseudocode}." if said is None else str(said)

    run.__name__, run.py_func = method.__name__, method  # type: ignore[attr-defined]
    return Line(method.pseudocode, run, lambda memory, settings: memory.said)
