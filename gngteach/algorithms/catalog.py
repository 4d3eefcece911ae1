"""The package's algorithms, found by looking, so that no list of them needs keeping."""

import importlib
import pkgutil
import sys
from functools import cache
from typing import Any

import gngteach

from .base import Algorithm
from .learner import Learner


@cache
def algorithms() -> dict[str, type[Algorithm[Any]]]:
    """Every public algorithm, by name."""
    for module in pkgutil.iter_modules(sys.modules[__package__].__path__):
        importlib.import_module(f"{__package__}.{module.name}")
    public = vars(gngteach)["__all__"]
    found = (x for x in subclasses() if x.lines and x.__module__.startswith(__package__))
    return dict(sorted({x.__name__: x for x in found if x.__name__ in public}.items()))


def learners() -> dict[str, type[Learner[Any]]]:
    """Those that are built as ``Cls(points, seed)``."""
    return {name: cls for name, cls in algorithms().items() if issubclass(cls, Learner)}


def subclasses() -> list[type[Algorithm[Any]]]:
    """Every algorithm class that has been defined, a user's own included."""
    classes: list[Any] = [Algorithm]
    for cls in classes:
        classes.extend(cls.__subclasses__())
    return classes
