"""Small runs of every algorithm, for the suites that all algorithms must pass.

Each module here has ``CASES``: names, and functions from a seed to a new algorithm. A case takes
at least three iterations, and ``run()`` finishes it within a fraction of a second.
Every learner also gets a case with its defaults.
"""

import importlib
import pkgutil
from functools import partial

import numpy as np

from gngteach.algorithms.catalog import learners


def blobs(samples=120, features=2):
    random = np.random.default_rng(7)
    centers = random.uniform(0, 10, (5, features))
    return centers[random.integers(5, size=samples)] + random.normal(0, 0.9, (samples, features))


def all_cases():
    modules = [f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__)]
    cases = {k: v for name in modules for k, v in importlib.import_module(name).CASES.items()}
    return cases | {name: partial(cls, blobs(60)) for name, cls in learners().items()}


def one_case_each():
    """The first case of each class, under the name of the class."""
    return {type(make(0)).__name__: make for make in reversed(all_cases().values())}
