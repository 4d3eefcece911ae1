import numpy as np

import gngteach as gt

from . import blobs

BUSY = {"max_units": 12, "insert_every": 7, "max_age": 3, "iterations": 400}

CASES = {
    "gng": lambda seed: gt.GrowingNeuralGas(blobs(), seed, **BUSY),
    "gng-1d": lambda seed: gt.GrowingNeuralGas(blobs(features=1), seed, **BUSY),
    "gng-5d": lambda seed: gt.GrowingNeuralGas(blobs(features=5), seed, **BUSY),
    "gng-drift": lambda seed: gt.GrowingNeuralGas(
        gt.Drift(np.stack([blobs(), blobs() + 9]), 50), seed, utility_factor=2, **BUSY
    ),
}
