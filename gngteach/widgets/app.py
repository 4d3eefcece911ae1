"""What the package's composite widgets share: a still picture, visible errors, and cleaning up."""

import functools
import html
import threading
import traceback
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import ipywidgets as ipw
from IPython import get_ipython
from numba.core import event


class App(ipw.VBox):
    """A widget that is the whole output of a cell.

    ipywidgets keeps every widget alive until it is closed, so running a cell again closes the
    apps that its last run made.
    """

    children: Any
    _open: ClassVar["weakref.WeakKeyDictionary[App, tuple[Any, int]]"] = weakref.WeakKeyDictionary()

    def __init__(self) -> None:
        super().__init__()
        self.add_class("gng-app")
        self.lock = threading.RLock()
        self.error: Exception | None = None  #: What went wrong in the latest callback, if anything.
        self.notice = ipw.HTML(layout={"display": "none"})
        if run := _cell_run():
            for app, (cell, count) in list(self._open.items()):
                if cell == run[0] and count != run[1]:
                    app._retire()
            self._open[self] = run

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The output's data and metadata for readers without a kernel: see ``Picture.bundle``."""
        return {}, {}

    def guarded(self, action: Callable[..., Any]) -> Callable[..., None]:
        """Wrap a callback so that it holds the lock, and an error in it shows in ``notice``."""

        @functools.wraps(action)
        def guarding(*arguments: Any, **keywords: Any) -> None:
            with self.guard():
                action(*arguments, **keywords)

        return guarding

    @contextmanager
    def guard(self) -> Iterator[None]:
        """The same as :meth:`guarded`, for a block."""
        with self.lock, event.install_listener("numba:compile", _Compiling(self)):
            self.error = None
            try:
                yield
            except Exception as error:
                self.error = error
                self.failed(error)
            if self.error is None:
                self.announce("")

    def failed(self, error: Exception) -> None:
        """Show an error, with its traceback folded away."""
        trace = html.escape("".join(traceback.format_exception(error)))
        text = html.escape(f"{type(error).__name__}: {error}")
        self.announce(
            f'<details class="gng-error" role="alert"><summary>{text}</summary>'
            f"<pre>{trace}</pre></details>"
        )

    def announce(self, markup: str) -> None:
        """Put HTML into ``notice``, or hide it."""
        if markup != self.notice.value and self.comm is not None:
            self.notice.value, self.notice.layout.display = markup, None if markup else "none"

    def close(self) -> None:
        """Close this widget and all those inside it."""
        self._open.pop(self, None)
        if self.comm is not None:
            for part in (*self.children, self.notice, self.layout):
                close_all(part)
        super().close()

    def _retire(self) -> None:
        """Close, and let go of figures and runs: the notebook's ``Out`` still holds this object."""
        self.close()
        self.children = ()
        close_all(bare := ipw.VBox())
        for name in vars(self).keys() - vars(bare).keys():
            delattr(self, name)

    def _repr_mimebundle_(self, **keywords: Any) -> Any:
        if self.comm is None:
            return {"text/plain": repr(self)}
        data, metadata = self.still()
        return {**data, **super()._repr_mimebundle_(**keywords), "text/plain": repr(self)}, metadata

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class _Compiling(event.Listener):
    def __init__(self, app: App) -> None:
        self.app, self.thread = app, threading.current_thread()

    def on_start(self, event: Any) -> None:
        if threading.current_thread() is self.thread:
            text = "Compiling the algorithm. This takes a few seconds, and happens only once."
            self.app.announce(f'<p class="gng-wait" role="status">{text}</p>')

    def on_end(self, event: Any) -> None:
        pass


def close_all(widget: Any) -> None:
    """Close a widget with its children, its layout and its style."""
    if not isinstance(widget, App):
        for part in (*getattr(widget, "children", ()), *_trimmings(widget)):
            close_all(part)
    widget.close()


def _trimmings(widget: Any) -> list[Any]:
    return [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]


def replace_children(box: ipw.Box, children: Any) -> None:
    """Give a box new children, and close those that it no longer has."""
    old, box.children = box.children, tuple(children)
    for child in old:
        if child not in box.children:
            close_all(child)


def styled(widget: Any, *classes: str) -> Any:
    """A widget with classes of ``style.css`` added."""
    for name in classes:
        widget.add_class(f"gng-{name}")
    return widget


def button(label: str, tooltip: str, action: Callable[[], Any]) -> ipw.Button:
    """A button as wide as its label."""
    widget = ipw.Button(description=label, tooltip=tooltip, layout={"width": "auto"})
    widget.on_click(lambda _: action())
    return widget


def on_change(widget: Any, action: Callable[[Any], Any]) -> Any:
    """Call ``action(value)`` whenever a widget's value changes. Returns the widget."""
    widget.observe(lambda change: action(change["new"]), "value")
    return widget


def _cell_run() -> tuple[Any, int] | None:
    """The cell that is running, and its execution count. None in a callback or a script."""
    shell: Any = get_ipython()
    request = getattr(shell, "parent_header", None) or {}
    if "code" not in request.get("content", {}):
        return None
    cell = request.get("metadata", {}).get("cellId") or request["content"]["code"]
    return cell, shell.execution_count
