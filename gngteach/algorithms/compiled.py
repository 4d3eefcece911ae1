"""The numba settings of every kernel, and random numbers that need no rewinding."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.types import unliteral

from .disk_cache import DiskCache

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: it would let a line give other bits inside the loop than when it is called alone.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function when first called, and keep the machine code on disk.

    A kernel works in the arrays that it is given: it can slice them, but not create, copy or
    return one. That spares counting references to them, which took half of a GNG's time.
    """
    return cast(Function, Kernel(function, forceinline=True, _nrt=False))


def allocating_kernel(function: Function) -> Function:
    """Like :func:`kernel`, for a function that creates arrays. Other kernels cannot call it."""
    return cast(Function, Kernel(function, _nrt=True))


class Kernel:
    """A function in two compiled forms: one that Python calls, and one for other kernels.

    The second needs no code to unpack Python objects, and is not compiled anew for each constant
    that it is called with. That halves the wait on an algorithm's first run.
    """

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        update_wrapper(self, function)
        self.py_func, self._options = function, options | OPTIONS
        self.for_python = numba.njit(**self._options)(function)
        with suppress(RuntimeError):  # Neither the package nor the user's cache folder is writable.
            self.for_python._cache = DiskCache(function)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.for_python(*arguments, **keywords)

    @cached_property
    def _numba_type_(self) -> Any:
        options: Any = self._options | {"no_cpython_wrapper": True}
        inner = self._inner = numba.njit(**options)(self.py_func)  # The type holds it only weakly.
        resolve = inner.get_call_template
        inner.get_call_template = lambda types, named: resolve(tuple(map(unliteral, types)), named)
        return numba.typeof(inner)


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
