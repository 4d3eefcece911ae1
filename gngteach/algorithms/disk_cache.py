"""Machine code on disk that is never stale, and that no other program can spoil.

numba's own cache notices an edit only to a function's own file, though the code of the kernels
that it calls is compiled into it. It also keeps a pickled index, which two processes can write at
once, and which fails to open when a class in it has gone. Here each version of a function is one
file, named after its types, its compiler, and the files and constants of the kernels that it can
reach.
"""

import hashlib
import inspect
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache


class DiskCache(FunctionCache):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._module = function.__module__
        self._cache_file: Any = _Files(self._cache_file)
        _digest(self._module)  # Read now, while the file is what was imported.

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """A number, or None if only this process has the function or a class in its signature."""
        types = _described(getattr(signature, "args", signature))
        if "__main__" in types + self._module or "<locals>" in types:
            return None
        sources = sorted((_digest(name), _constants(name)) for name in _reachable(self._module))
        compiler = numba.__version__, vars(numba.config)["BOUNDSCHECK"], codegen.magic_tuple()
        return int(hashlib.sha256(repr((types, sources, compiler)).encode()).hexdigest()[:14], 16)


class _Files:
    """numba's data files, which it writes atomically, without its index."""

    def __init__(self, files: Any) -> None:
        self._files = files

    def load(self, key: int | None) -> Any:
        with suppress(OSError):
            return key and self._files._load_data(self._files._data_name(key))
        return None

    def save(self, key: int | None, data: Any) -> None:
        if key:
            self._files._save_data(self._files._data_name(key), data)


def _described(types: Any) -> str:
    """numba's names for types, and for named tuples their homes and fields too."""
    words = []
    for kind in types:
        if isinstance(kind, numba.types.BaseNamedTuple):
            cls = vars(kind)["instance_class"]
            words.append(f"{cls.__module__}.{cls.__qualname__}{cls._fields}[{_described(kind)}]")
        else:
            words.append(str(kind))
    return ", ".join(words)


@cache
def _digest(module: str) -> str:
    path = getattr(sys.modules[module], "__file__", None)
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16] if path else ""


@cache
def _constants(module: str) -> list[tuple[str, Any]]:
    """A module's numbers in capitals, which numba builds in. They may come from any other file."""
    values = vars(sys.modules[module]).items()
    kinds = int | float | np.generic | np.ndarray
    return [(n, np.asarray(x).tolist()) for n, x in values if n.isupper() and isinstance(x, kinds)]


def _reachable(module: str) -> list[str]:
    """A module, and those of its package whose kernels it imports, directly or not."""
    found, package = [module], module.partition(".")[0] + "."
    for name in found:
        for value in list(vars(sys.modules[name]).values()):
            if inspect.ismodule(value):
                other = value.__name__
            else:
                other = getattr(inspect.getattr_static(value, "py_func", None), "__module__", "")
            if other.startswith(package) and other not in found:
                found.append(other)
    return found
