"""The lines of Python that reproduce what a widget shows."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

import ipywidgets as ipw

from ..algorithms.base import Algorithm
from . import markup


class Recipe(ipw.Accordion):
    """A fold with code in it."""

    def __init__(self) -> None:
        super().__init__([ipw.HTML()], titles=["The Python for this"])
        self.code = ""

    def show(self, *lines: str) -> None:
        self.code = "\n".join(["import gngteach as gt", "", *lines])
        self.children[0].value = markup.python(self.code)


def call(function: str, *arguments: str, **keywords: Any) -> str:
    """The text of a call. ``arguments`` are code already, and ``keywords`` are values."""
    return f"{function}({', '.join([*arguments, *(f'{k}={v!r}' for k, v in keywords.items())])})"


def unusual(values: Mapping[str, Any], parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The values that are not their parameters' defaults."""
    return {name: value for name, value in values.items() if value != parameters[name].default}


def replay(algorithm: Algorithm[Any], name: str) -> list[str]:
    """Lines that build a learner from ``points`` and bring it, edits and all, to where it is."""
    first = unusual(algorithm.first_settings._asdict(), algorithm.parameters())
    build = call(f"gt.{type(algorithm).__name__}", "points", seed=algorithm.seed, **first)
    lines, twin = [f"{name} = {build}"], algorithm.fork().seek(0)

    def advance(position: tuple[int, int]) -> None:
        moves = ""
        if twin.iteration < position[0]:
            moves = f".seek({twin.seek(position[0]).iteration})"
        while twin.position < position:
            twin.substep()
            moves += ".substep()"
        lines.extend([name + moves] if moves else [])

    past = [action for action in algorithm.actions if action.position <= algorithm.position]
    for (position, method, _), alike in groupby(
        past, lambda x: (x.position, x.name, [*x.arguments])
    ):
        advance(position)
        calls = [call(f"{name}.{method}", **action.arguments) for action in alike]
        lines += calls[-1:] if method == "set" else calls  # Only where a slider came to rest.
    advance(algorithm.position)
    return lines
