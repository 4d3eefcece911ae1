"""Parameters, declared once for validation, sliders, documentation and command-line flags.

Settings are a ``NamedTuple`` whose fields are annotated with a :class:`Parameter`::

    class Settings(NamedTuple):
        rate: Annotated[float, Parameter("How far the winner moves.", 0, 1, symbol="ε")] = 0.1
"""

import difflib
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from numbers import Integral, Real
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

Settings = TypeVar("Settings")
LARGEST_INTEGER = 2**62


@dataclass(frozen=True)
class Parameter:
    """What a setting means, and which values it may take.

    ``low`` and ``high`` are inclusive. ``slider`` is the useful part of that range; a number
    without it gets no slider. A parameter that is not ``live`` shapes the start of a run, so it
    can change only at iteration 0. The last three fields are filled in from the declaration.
    """

    help: str
    low: float = -math.inf
    high: float = math.inf
    symbol: str = ""
    slider: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    live: bool = True
    name: str = ""
    kind: Any = float
    default: Any = None

    def check(self, value: Any) -> Any:
        """Return ``value`` as the declared type, or raise an error that says what is allowed."""
        if value is None and self.default is None and type(None) in get_args(self.kind):
            return None
        if self.choices:
            if isinstance(value, str) and value in self.choices:
                return value
            raise ValueError(self._complaint(value, "one of " + ", ".join(map(repr, self.choices))))
        if self.kind is bool:
            if isinstance(value, bool | np.bool_):
                return bool(value)
            raise TypeError(self._complaint(value, "True or False"))
        if get_origin(self.kind) is tuple:
            kinds = get_args(self.kind)
            if not isinstance(value, tuple | list | np.ndarray) or len(value) != len(kinds):
                raise ValueError(self._complaint(value, f"{len(kinds)} numbers"))
            return tuple(self._number(item, kind) for item, kind in zip(value, kinds, strict=True))
        return self._number(value, int if self.whole else float)

    @property
    def whole(self) -> bool:
        """Whether the value is a whole number."""
        return self.kind is int or int in get_args(self.kind)

    def _number(self, value: Any, kind: type) -> Any:
        wanted = "a whole number" if kind is int else "a finite number"
        if math.isfinite(self.low) and math.isfinite(self.high):
            wanted += f" from {self.low:,} to {self.high:,}"
        elif math.isfinite(self.low):
            wanted += f" of at least {self.low:,}"
        if isinstance(value, bool) or not isinstance(value, Real):
            raise TypeError(self._complaint(value, wanted))
        number: Any = value
        sound = abs(number) <= (LARGEST_INTEGER if kind is int else 1e300)
        if sound and kind is int and not isinstance(number, Integral):
            sound = number == int(number)
        if not (sound and self.low <= number <= self.high):
            raise ValueError(self._complaint(value, wanted))
        return kind(value)

    def _complaint(self, value: Any, wanted: str) -> str:
        example = "" if self.default is None else f" The default is {self.default!r}."
        return f"{self.name} must be {wanted}, not {value!r}.{example}"


@cache
def declared(settings_type: Any) -> dict[str, Parameter]:
    """The parameters of a settings class, by name, in the order of their declaration."""
    found = {}
    for name, hint in get_type_hints(settings_type, include_extras=True).items():
        kind, parameter = get_args(hint)
        found[name] = replace(
            parameter, name=name, kind=kind, default=settings_type._field_defaults[name]
        )
    return found


def changed(settings: Settings, changes: Mapping[str, Any], owner: str) -> Settings:
    """A copy of ``settings`` with validated ``changes``. ``owner`` is named in errors."""
    known = declared(type(settings))  # type: ignore[arg-type]
    for name in changes:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"It has: {', '.join(known)}."
            raise TypeError(f"{owner} has no parameter {name!r}. {hint}")
    checked = {name: known[name].check(value) for name, value in changes.items()}
    return settings._replace(**checked)  # type: ignore[attr-defined]


def whole_number(name: str, value: Any, low: int = 0, high: float = math.inf) -> int:
    """Validate an argument that counts something."""
    return int(Parameter("", low, high, name=name, kind=int).check(value))
