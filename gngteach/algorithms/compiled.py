"""The numba settings of every kernel, and random numbers that need no rewinding."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numba
import numpy as np

from .disk_cache import DiskCache

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: it would let a line give other bits inside the loop than when it is called alone.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function when first called, and keep the machine code on disk.

    A kernel works in the arrays that it is given: it can slice them, but not create, copy or
    return one. That spares counting references to them, which took half of a GNG's time.
    """
    return _compile(function, forceinline=True, _nrt=False)


def allocating_kernel(function: Function) -> Function:
    """Like :func:`kernel`, for a function that creates arrays. Other kernels cannot call it."""
    return _compile(function, _nrt=True)


def _compile(function: Function, **options: Any) -> Function:
    compiled = numba.njit(**options, **OPTIONS)(function)
    with suppress(RuntimeError):  # Neither the package nor the user's cache folder is writable.
        compiled._cache = DiskCache(function)
    return compiled


def seed_key(seed: int) -> np.uint64:
    """Scramble a seed, so that seeds 0 and 1 do not give shifted copies of one stream."""
    return np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]


@kernel
def uniform(key: np.uint64, position: int) -> float:
    """The number in [0, 1) at a position of the random stream ``key`` (SplitMix64)."""
    z = np.uint64(key) + np.uint64(position + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@kernel
def random_index(key: np.uint64, position: int, size: int) -> int:
    """The whole number from 0 to ``size - 1`` at a position of the random stream ``key``."""
    return int(uniform(key, position) * size)
