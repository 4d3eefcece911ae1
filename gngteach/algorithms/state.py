"""What an algorithm shows of itself: lines of pseudocode, and read-only states."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .memory import is_input, read_only


@dataclass(frozen=True)
class Line:
    """One line of pseudocode. Each of its functions takes (memory, settings).

    ``run`` does the work. ``explain`` says what it just did, from what it left in the memory.
    A line with ``when`` is passed over unless that holds; the compiled loop makes the same test.
    """

    text: str
    run: Callable[[Any, Any], Any]
    explain: Callable[[Any, Any], str]
    when: Callable[[Any, Any], bool] | None = None

    @property
    def name(self) -> str:
        """The name of the function that does the work."""
        return self.run.__name__


@dataclass(frozen=True, eq=False, repr=False)
class State:
    """A snapshot that later steps never change. ``==`` compares every field exactly."""

    iteration: int  #: How many iterations are complete.
    line: int | None  #: The index in ``algorithm.lines`` of the line just run; None at the start.
    complete: bool  #: False part of the way through an iteration.
    events: tuple[str, ...]  #: What has happened in this iteration.
    explanation: str  #: What the line just did, with the real numbers.

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray) and not is_input(value):
                object.__setattr__(self, name, read_only(value))
            elif isinstance(value, np.generic):
                object.__setattr__(self, name, value.item())

    def __setstate__(self, values: dict[str, Any]) -> None:
        vars(self).update(values)
        self.__post_init__()

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return vars(self).keys() == vars(other).keys() and all(
            _same(value, getattr(other, name)) for name, value in vars(self).items()
        )

    def __repr__(self) -> str:
        names = ", ".join(vars(self))
        return f"<State at iteration {self.iteration:,}: {self.explanation}\n Fields: {names}>"


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, np.ndarray | float) and isinstance(second, np.ndarray | float):
        return np.array_equal(first, second, equal_nan=True)
    if isinstance(first, list | tuple) and type(first) is type(second):
        return len(first) == len(second) and all(map(_same, first, second))
    return type(first) is type(second) and bool(first == second)


def number(value: float) -> str:
    """A number as explanations print it: three significant digits."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}"


def percent(share: float) -> str:
    """A share as explanations print it: "20%", "0.6%", "under 0.01%"."""
    return "under 0.01%" if 0 < share < 1e-4 else f"{number(100 * share)}%"


def counted(count: int, noun: str) -> str:
    """A count with its noun: "1 point", "1,500 points"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def vector(values: np.ndarray) -> str:
    """A vector as explanations print it: at most five of its numbers."""
    shown = [number(value).replace(",", "") for value in values[:5]] + ["…"] * (len(values) > 5)
    return "(" + ", ".join(shown) + ")"


def listing(items: Any, most: int = 6) -> str:
    """Items as words: "3", "3 and 5", "3, 5 and 8", "3, 5, 8 and 12 more"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
