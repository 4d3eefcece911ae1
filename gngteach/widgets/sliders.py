"""A control for each declared parameter."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import ipywidgets as ipw
import numpy as np

from ..algorithms.parameters import Parameter
from .app import on_change, styled

ECHO_SECONDS = 1.0
AUTO = "auto"  # How a slider shows None, which leaves the value to the algorithm.


class Sliders(ipw.VBox):
    """Calls ``changed(name, value)`` when the user moves a control, and never for :meth:`show`.

    A number gets a slider if its declaration has a ``slider`` range. With ``eager=False``, and
    for a parameter that is not live, a change is reported only on release.
    """

    def __init__(
        self,
        parameters: Iterable[Parameter],
        values: Mapping[str, Any],
        changed: Callable[[str, Any], Any],
        *,
        eager: bool = True,
    ) -> None:
        self.controls, self._changed, self._showing = {}, changed, False
        self._values: dict[str, Any] = {}
        self._replaced: list[tuple[float, str, Any]] = []  # when, name and value
        for parameter in parameters:
            if control := _control(parameter, values[parameter.name], eager and parameter.live):
                restarts = " Changing it starts the run again." * (not parameter.live)
                control.tooltip = parameter.help + restarts
                symbol = parameter.symbol.replace("_", "")
                control.description = parameter.name + f" ({symbol})" * bool(symbol)
                self.controls[parameter.name] = control
        super().__init__(list(self.controls.values()))
        styled(self, "sliders")
        self.show(values)
        for name, control in self.controls.items():
            on_change(control, partial(self._report, name))

    def show(self, values: Mapping[str, Any]) -> None:
        """Move the controls to these values. A slider's range widens to hold its value."""
        self._showing = True
        try:
            for name, control in self.controls.items():
                value = AUTO if values[name] is None else values[name]
                if value != (old := self._values.get(name)):
                    self._values[name] = value
                    self._replaced = [*self._replaced[-50:], (time.monotonic(), name, old)]
                    if hasattr(control, "max"):
                        control.min, control.max = min(control.min, value), max(control.max, value)
                    elif isinstance(control, ipw.SelectionSlider):
                        control.options = _stops([*control.options, value])
                    control.value = value
        finally:
            self._showing = False

    def _report(self, name: str, value: Any) -> None:
        if not self._showing and not self._is_echo(name, value):
            value = float(f"{value:.12g}") if isinstance(value, float) else value
            self._values[name] = value
            self._changed(name, None if value is AUTO else value)

    def _is_echo(self, name: str, value: Any) -> bool:
        """The browser rounds what it is shown to the slider's steps, and sends that back."""
        if not isinstance(control := self.controls[name], ipw.FloatSlider):
            return False
        since = time.monotonic() - ECHO_SECONDS
        late = [old for when, own, old in self._replaced if own == name and when > since]
        shown = [self._values[name], *(old for old in late if old not in (None, value))]
        return any(abs(value - x) <= 0.501 * control.step for x in shown)


def seed_box(seed: int) -> ipw.BoundedIntText:
    """A field for the seed."""
    box = ipw.BoundedIntText(seed, max=2**31, description="Seed", layout={"width": "120px"})
    box.tooltip = "The same seed always gives the same run"
    return box


def _control(parameter: Parameter, value: Any, eager: bool) -> Any:
    if parameter.choices:
        return ipw.Dropdown(options=parameter.choices)
    if parameter.kind is bool:
        return ipw.Checkbox(indent=False)
    if parameter.slider is None or not isinstance(value, int | float | None):
        return None
    low, high = parameter.slider
    if parameter.default is None:
        values = np.linspace(low, high, 401 if parameter.whole else 101).round(
            0 if parameter.whole else 6
        )
        stops = _stops(values.astype(int if parameter.whole else float).tolist())
        return styled(ipw.SelectionSlider(options=stops, continuous_update=eager), "stops")
    if parameter.whole:
        return ipw.IntSlider(min=low, max=high, continuous_update=eager)
    step = 10 ** math.floor(math.log10((high - low) / 99))
    return ipw.FloatSlider(
        min=low, max=high, step=step, readout_format=".3g", continuous_update=eager
    )


def _stops(values: list[Any]) -> list[Any]:
    return [AUTO, *sorted({*values} - {AUTO})]
