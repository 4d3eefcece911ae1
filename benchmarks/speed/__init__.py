"""gngteach beside its peers, on one thread. Each module here has ``jobs()``."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


@dataclass
class Job:
    """The same work done by gngteach and by peers, each through what its users call.

    ``target`` is the least ratio to the fastest peer or, without peers, the most seconds.
    """

    name: str
    ours: Callable[[], object]
    peers: Mapping[str, Callable[[], object]] = field(default_factory=dict)
    target: float | None = None
