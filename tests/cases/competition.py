import numpy as np

import gngteach as gt

from . import blobs

BUSY = {"n_units": 12, "max_age": 3, "iterations": 300}
DRIFT = gt.Drift(np.stack([blobs(), blobs() + 9]), 50)

CASES = {
    "competitive": lambda seed: gt.CompetitiveLearning(blobs(), seed, init="box", **BUSY),
    "neural-gas-5d": lambda seed: gt.NeuralGas(blobs(features=5), seed, **BUSY),
    "neural-gas-drift": lambda seed: gt.NeuralGas(DRIFT, seed, hebbian=False, **BUSY),
    "growing-grid": lambda seed: gt.GrowingGrid(
        blobs(), seed, max_units=20, wins_per_unit=2, iterations=300
    ),
}
