"""Small runs of every algorithm, for the suites that all algorithms must pass.

Each module here has ``CASES``: names, and functions from a seed to a new algorithm. A case takes
at least three iterations, and ``run()`` finishes it within a fraction of a second.
"""

import importlib
import pkgutil

import numpy as np


def blobs(samples=120, features=2):
    random = np.random.default_rng(7)
    centers = random.uniform(0, 10, (5, features))
    return centers[random.integers(5, size=samples)] + random.normal(0, 0.9, (samples, features))


def all_cases():
    modules = [f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__)]
    return {k: v for name in modules for k, v in importlib.import_module(name).CASES.items()}
