"""Results that show themselves in a notebook, though their figures live in a higher layer."""

import importlib
from typing import Any, ClassVar


class Shown:
    """``figure_module`` names a module of views whose ``figure(result)`` gives a ``Picture``.

    It is imported only when the figure is wanted, so computing never loads matplotlib.
    """

    figure_module: ClassVar[str]

    def figure(self, **options: Any) -> Any:
        """The picture that a notebook shows. ``.save(path)`` writes it as PNG, SVG or PDF."""
        return importlib.import_module(self.figure_module).figure(self, **options)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = self.figure().bundle()
        return data | {"text/plain": repr(self)}, metadata
