"""What any release saved must open, whole, in this one."""

from pathlib import Path

import numpy as np
import pytest
from cases import one_case_each

import gngteach as gt

STATES = sorted((Path(__file__).parent / "saved").glob("runs-*/*.state.npz"))


def test_every_algorithm_has_a_saved_run():
    assert {path.name.split(".")[0] for path in STATES} >= set(one_case_each())


@pytest.mark.parametrize("path", STATES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_it_opens_where_it_was_and_replays_its_past(path):
    run = gt.load(path.with_name(path.name.replace(".state", "")))
    with np.load(path) as expected:
        for state in (run.state, run.seek(0).seek(2).substep().state):
            for name, value in expected.items():
                np.testing.assert_allclose(getattr(state, name), value, 1e-6, 1e-9, err_msg=name)
    assert run.run().finished
