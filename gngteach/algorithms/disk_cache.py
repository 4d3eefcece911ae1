"""Machine code on disk that is never stale.

numba's own cache notices an edit only to a function's own file, though the code of the kernels
that it calls is compiled into it. After an upgrade it would go on running their old versions.
"""

import hashlib
import inspect
import sys
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache


class DiskCache(FunctionCache):
    """Its key also covers every file with a kernel that the function could reach."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._module = function.__module__
        _digest(self._module)  # Read now, while the file is what was imported.

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        digests = tuple(sorted(_digest(name) for name in _reachable(self._module)))
        return super()._index_key(signature, codegen), digests


@cache
def _digest(module: str) -> str:
    path = getattr(sys.modules[module], "__file__", None)
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16] if path else ""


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
