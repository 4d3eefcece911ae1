"""Progress bars that appear only when there is time to read them."""

import os
from collections.abc import Iterable
from functools import partial
from typing import Any


def progress_bar(
    items: Iterable[Any] | None = None,
    *,
    total: int | None = None,
    done: int = 0,
    label: str,
    delay: float = 2.0,
) -> Any:
    """A tqdm bar that shows after ``delay`` seconds and leaves nothing behind.

    Setting the environment variable ``TQDM_DISABLE=1`` hides every bar.
    """
    from tqdm.auto import tqdm

    manner = {"delay": max(delay, 1e-9), "disable": bool(os.environ.get("TQDM_DISABLE"))}
    bar = tqdm(items, total=total, initial=done, desc=label, leave=False, **manner)
    if widget := getattr(bar, "container", None):
        widget._ipython_display_ = partial(_display_without_text, widget.model_id)
    return bar


def _display_without_text(model_id: str) -> None:
    """The usual text, such as "78%", would stay in the saved notebook."""
    from IPython.display import display

    view = {"version_major": 2, "version_minor": 0, "model_id": model_id}
    display({"application/vnd.jupyter.widget-view+json": view}, raw=True)
