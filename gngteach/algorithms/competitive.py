"""Hard competitive learning: only the unit that is nearest to a signal moves toward it."""

from typing import Annotated, Any, NamedTuple

from . import gng_words
from .compiled import kernel
from .gng import find_winners
from .hebbian import (
    EDGE_LINES,
    FINAL_RATE,
    HEBBIAN,
    INIT,
    MAX_AGE,
    RATE,
    HebbianLearner,
    HebbianState,
    Network,
    age_edges,
    connect_winners,
    has_edges,
    measure,
    remove_old_edges,
)
from .learner import DRAW_SIGNAL, draw_signal, move_toward
from .parameters import Parameter
from .som_lines import shrunk
from .state import Line, percent, vector
from .trace import Trace, begin_iteration, end_iteration


class Settings(NamedTuple):
    n_units: Annotated[
        int, Parameter("How many units start.", 2, 100_000, "K", (2, 200), live=False)
    ] = 50
    rate: Annotated[float, RATE] = 0.5
    final_rate: Annotated[float, FINAL_RATE] = 0.005
    hebbian: Annotated[bool, HEBBIAN] = True
    max_age: Annotated[int, MAX_AGE] = 50
    init: Annotated[str, INIT] = "random"
    iterations: Annotated[int, Parameter("The budget, over which ε shrinks.", 0)] = 20_000


@kernel
def move_winner(net: Network, p: Settings) -> None:
    now = net.now
    now.rate = shrunk(p.rate, p.final_rate, now.iteration, p.iterations)
    move_toward(net.weights, now.winner, net.signal, now.rate)


@kernel
def loop(net: Network, p: Settings, trace: Trace) -> None:
    while begin_iteration(net.now, trace):
        draw_signal(net, p)
        find_winners(net, p)  # type: ignore[arg-type]
        if has_edges(net, p):
            age_edges(net, p)
            connect_winners(net, p)
            remove_old_edges(net, p)
        move_winner(net, p)
        end_iteration(net.now, trace, measure(net))


def explain_move(net: Network, p: Settings) -> str:
    now = net.now
    text = f"Unit {now.winner_id} won x = {vector(net.signal)}"
    if now.rate == 0:
        return f"{text}, and stays where it is: the learning rate is 0."
    return f"{text}, and it alone moves {percent(now.rate)} of the way there."


class CompetitiveLearning(HebbianLearner[HebbianState]):
    """Winner takes all: k-means, one signal at a time. A unit that never wins never moves.

    One iteration is one signal. ``points`` is (samples, features), or a :class:`Drift`. The rate
    shrinks exponentially, unless ``final_rate`` is as large as ``rate``. With ``rate=0`` the units
    stand still, and what remains is competitive Hebbian learning of the edges.

    >>> net = CompetitiveLearning([[0], [1], [2], [3]], init=[[0], [1.5], [3]], rate=0).run(50)
    >>> net.state.edges.tolist()
    [[0, 1], [1, 2]]
    """

    Settings = Settings
    loop = staticmethod(loop)
    lines = (
        DRAW_SIGNAL,
        Line("Find the two nearest units, s and t", find_winners, gng_words.winners),
        *EDGE_LINES,
        Line("Move s alone: w_s ← w_s + ε (x − w_s)", move_winner, explain_move),
    )

    def snapshot(self, **common: Any) -> HebbianState:
        return HebbianState(**common, **self.network_fields())
