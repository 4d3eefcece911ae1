"""An algorithm's working memory: a named tuple of arrays, with its single numbers in ``now``.

Read-only arrays in a memory are inputs. Copies share them, and saved files hold them once.
"""

import copy
from functools import cache
from typing import Any

import numpy as np

from .aligned import aligned_copy
from .compiled import seed_key

Scalars = Any  # A NumPy record: its fields are read and written as attributes, in numba too.


def scalars(seed: int, **values: float) -> Scalars:
    """The record ``now`` of a memory. Each field has the type of its starting value.

    Every record also has these fields:

    - ``iteration``: how many iterations are complete. The one under way is ``iteration + 1``.
    - ``key``: the seed's random stream.
    - ``events``: bit i is set when the i-th of the class's ``events`` happens in this iteration.
    - ``converged``: set by a line to end the run after this iteration.
    - ``cramped``: set by a line to have ``make_room`` called before the next iteration.
    """
    fields = {"iteration": 0, "key": seed_key(seed), "events": 0, "converged": False}
    fields |= {"cramped": False, **values}
    layout = _layout(tuple((name, np.asarray(value).dtype.str) for name, value in fields.items()))
    record = np.zeros(1, layout)
    record[0] = tuple(fields.values())
    return record[0]


@cache
def _layout(fields: tuple[tuple[str, str], ...]) -> np.dtype:
    if taken := [name for name, _ in fields if hasattr(np.record, name)]:
        raise ValueError(f"now.{taken[0]} would read NumPy's own attribute. Use another name.")
    # numba remembers every dtype object that it meets, so equal layouts must be one object.
    return np.dtype((np.record, np.dtype(list(fields), align=True)), align=True)


def fields_of(memory: Any) -> dict[str, Any]:
    """The contents of a named tuple or a namespace, by name."""
    return dict(memory._asdict() if hasattr(memory, "_asdict") else vars(memory))


def is_input(value: Any) -> bool:
    """Whether a field never changes."""
    return isinstance(value, np.ndarray) and not value.flags.writeable


def copy_of(memory: Any) -> Any:
    """An independent copy that shares the inputs."""
    return type(memory)(**{name: _copy(value) for name, value in fields_of(memory).items()})


def _copy(value: Any) -> Any:
    if isinstance(value, np.void):
        return np.frombuffer(bytearray(value.tobytes()), value.dtype)[0]
    if isinstance(value, np.ndarray):
        return value if is_input(value) else aligned_copy(value)
    return copy.deepcopy(value)


def size_of(memory: Any) -> int:
    """The bytes that one more copy takes."""
    values = fields_of(memory).values()
    return sum(getattr(value, "nbytes", 64) for value in values if not is_input(value))


def read_only(array: Any, dtype: Any = None) -> np.ndarray:
    """A copy of an array that cannot be written to."""
    result = np.array(array, dtype=dtype, order="C")
    result.flags.writeable = False
    return result


def enlarged(array: np.ndarray, *shape: int) -> np.ndarray:
    """``array`` padded with zeros until it has at least the given shape."""
    result = np.zeros([max(sides) for sides in zip(array.shape, shape, strict=True)], array.dtype)
    result[tuple(map(slice, array.shape))] = array
    return result
