"""Progress bars that appear only when there is time to read them."""

from collections.abc import Iterable
from typing import Any


def progress_bar(
    items: Iterable[Any] | None = None, *, total: int | None = None, label: str, delay: float = 2.0
) -> Any:
    """A tqdm bar that shows after ``delay`` seconds and leaves nothing behind.

    Setting the environment variable ``TQDM_DISABLE=1`` hides every bar.
    """
    from tqdm.auto import tqdm

    return tqdm(items, total=total, desc=label, delay=delay, leave=False)
