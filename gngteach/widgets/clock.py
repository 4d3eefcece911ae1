"""The speeds of playback, and the timer that paces frames."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import NamedTuple

FRAME_SECONDS = 1 / 30
PATIENCE_SECONDS = 3.0  # Playback stops when the page has confirmed nothing for this long.
USUAL_SECONDS = 25  # The default speed plays a whole run in about this time.


class Speed(NamedTuple):
    rate: float  #: a second
    by_line: bool = False

    def __str__(self) -> str:
        noun = "line" if self.by_line else "iteration"
        return f"{self.rate:,g} {noun}{'s' * (self.rate != 1)}/s"


SPEEDS = [Speed(1, True), Speed(3, True)] + [
    Speed(rate) for rate in (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)
]


def usual_speed(iterations: int) -> Speed:
    """The speed that suits a run of this length."""
    if iterations <= 20:
        return SPEEDS[0]
    return min(SPEEDS[2:], key=lambda x: abs(math.log(x.rate * USUAL_SECONDS / iterations)))


class Clock:
    """Calls ``tick(seconds since the last)`` once a frame, on the kernel's event loop.

    While ``congested()`` holds it waits, and if that lasts it calls ``abandoned()``.
    """

    def __init__(
        self,
        tick: Callable[[float], None],
        congested: Callable[[], bool],
        abandoned: Callable[[], None],
    ) -> None:
        self._tick, self._congested, self._abandoned = tick, congested, abandoned
        self._turn: object = None

    @property
    def running(self) -> bool:
        return self._turn is not None

    def start(self) -> None:
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            raise RuntimeError("Play needs a notebook. In a script, use animate().") from None
        self._turn = object()  # Timers of earlier turns find that they are out of date.
        self._last = self._due = time.perf_counter()
        self._waited = 0.0
        loop.call_soon(self._fire, self._turn)

    def stop(self) -> None:
        self._turn = None

    def _fire(self, turn: object) -> None:
        if turn is not self._turn:
            return
        now, delay = time.perf_counter(), 0.005
        if self._congested():
            self._waited += delay
            if self._waited > PATIENCE_SECONDS:
                return self._abandoned()
        else:
            seconds, self._last, self._waited = min(now - self._last, 0.2), now, 0.0
            self._tick(seconds)
            if turn is not self._turn:  # The tick has stopped the clock, and may have restarted it.
                return
            self._due = max(self._due + FRAME_SECONDS, now)
            delay = max(delay, self._due - time.perf_counter())
        asyncio.get_running_loop().call_later(delay, self._fire, turn)
