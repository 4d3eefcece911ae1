"""What every algorithm's view and player promise."""

import numpy as np
import pytest
from cases import all_cases

import gngteach as gt
from gngteach.views.scene import Scene
from gngteach.views.view import View

CASES = all_cases()
every_case = pytest.mark.parametrize("make", CASES.values(), ids=CASES)


def frame(view):
    view.update()
    return np.array(view.render())


@every_case
def test_a_frame_depends_on_the_state_and_not_on_the_way_there(make):
    algorithm = make(0)
    layers = list(View([Scene(algorithm)]).layers)
    view = View([Scene(algorithm)], layers)
    first = frame(view)
    for _ in range(2 * len(algorithm.lines)):
        algorithm.substep()
        frame(view)
    algorithm.run()
    assert (frame(view) != first).any()
    assert (frame(view) == frame(View([Scene(algorithm.fork())], layers))).all()
    algorithm.seek(2)
    assert (frame(view) == frame(View([Scene(make(0).run(2))], layers))).all()


@every_case
def test_the_controls_work_without_an_error(make):
    player = gt.Player(make(0), theme="dark")
    for name in ("Step", "Step", "Next line", "Undo line", "Back"):
        player.transport.buttons[name].click()
        assert player.error is None
    assert player.transport.readout.value == "Iteration 1"
    for tool in player.view.tools:
        player.side.tool.value = tool
        for start in [(0.3, 0.4), (0.8, 0.25), (0.8, 0.7)]:
            for kind in ("click", "drag"):
                player._hear({"kind": kind, "start": start, "end": (0.35, 0.5), "done": True})
                assert player.error is None
    player.fork()
    player.seek(3)
    assert player.algorithms[0].state == player.algorithms[1].state
    player.close()
