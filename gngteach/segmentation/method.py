"""The shape of a method of ``segment``.

The method ``"my-method"`` is the file ``methods/my_method.py``. Nothing else needs to know of it::

    '''One line that says what it does.'''

    class Settings(NamedTuple):
        n_segments: OptionalSegmentCount = None
        window: Window = None

    def run(photo: Photo, p: Settings, seed: int) -> Outcome: ...

Validation, sliders and command-line flags all come from ``Settings``. A method that cannot aim
at a number of segments leaves ``n_segments`` out.
"""

import difflib
import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np

from ..algorithms.parameters import Parameter, changed, declared
from . import methods as folder
from .mode_filter import LARGEST_WINDOW
from .photo import Photo
from .stage import Stage

DEFAULT_METHOD = "gng-merge"

OptionalSegmentCount = Annotated[
    int | None,
    Parameter(
        "How many segments to make. Unless given, the method decides.", 1, 4096, "K", (2, 30)
    ),
]
SpatialFactor = Annotated[
    float, Parameter("The weight of position beside color. 0 is color alone.", 0, 100, "", (0, 2))
]
Window = Annotated[
    int | None,
    Parameter(
        "The side of the mode filter; 1 turns it off. Unless given, 7 if there is noise to remove.",
        1,
        LARGEST_WINDOW,
        slider=(1, 21),
    ),
]


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a method found. ``segment`` renumbers the labels and marks the pixels without data."""

    labels: np.ndarray  #: (height, width) of the photo: whole numbers, perhaps with gaps
    stages: Callable[[], Sequence[Stage]]  #: Gives the finished runs. Called only on demand.
    details: Mapping[str, Any] = field(default_factory=dict)  #: Other findings; must pickle.


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    Settings: Any = field(repr=False)
    run: Callable[[Photo, Any, int], Outcome] = field(repr=False)

    @property
    def parameters(self) -> dict[str, Parameter]:
        """The declared parameters, by name."""
        return declared(self.Settings)

    def settings(self, parameters: Mapping[str, Any]) -> Any:
        """The defaults, with validated changes. ``n_segments=None`` is the same as not saying."""
        given = {k: v for k, v in parameters.items() if k != "n_segments" or v is not None}
        if "n_segments" in given and "n_segments" not in self.parameters:
            able = [name for name, x in methods().items() if "n_segments" in x.parameters]
            raise ValueError(
                f"The method {self.name!r} cannot aim at a number of segments. Leave out "
                f"n_segments, or use one of: {', '.join(able)}."
            )
        return changed(self.Settings(), given, f"The method {self.name!r}")


def method_names() -> list[str]:
    """The names of all methods, the default first. This imports none of them."""
    files = [x.name for x in pkgutil.iter_modules(folder.__path__) if not x.name.startswith("_")]
    return sorted((x.replace("_", "-") for x in files), key=lambda x: (x != DEFAULT_METHOD, x))


def method_named(name: str) -> Method:
    if not isinstance(name, str) or name not in method_names():
        close = difflib.get_close_matches(str(name).lower(), method_names(), n=1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        raise ValueError(f"method must be one of {', '.join(method_names())}; not {name!r}.{hint}")
    module = importlib.import_module(f"{folder.__name__}.{name.replace('-', '_')}")
    return Method(name, (module.__doc__ or "").partition("\n")[0], module.Settings, module.run)


def methods() -> dict[str, Method]:
    """Every method of ``segment`` by name, each with its ``summary`` and ``parameters``."""
    return {name: method_named(name) for name in method_names()}
