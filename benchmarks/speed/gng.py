import numpy as np
from minigng import MiniGNG

import gngteach as gt

from . import Job


def jobs():
    """Both grow to the full size within the first half of the signals."""
    for units, signals, every in [(50, 20_000, 100), (200, 20_000, 50), (2000, 20_000, 5)]:
        points = np.random.default_rng(0).random((signals, 5))
        ours = {"max_units": units, "insert_every": every}
        theirs = {"max_units": units, "sigma": every, "n_epochs": 1}
        yield Job(
            f"GNG, {units:,} units, {signals:,} signals in 5-D",
            lambda p=points, o=ours: gt.GrowingNeuralGas(p, **o).run(len(p)).state,
            {"minigng": lambda p=points, t=theirs: MiniGNG(**t).fit(p)},
            target=100,
        )
