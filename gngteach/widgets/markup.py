"""The player's HTML: pseudocode, source code and event marks. All text in it is escaped."""

import html
import inspect
import re
import textwrap
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from ..algorithms.base import Algorithm

MARK_COLORS = ("#009E73", "#D55E00", "#CC79A7", "#E69F00", "#56B4E9")
MARK_PLACES = 200


def formula(text: str) -> str:
    """Text in which one or two characters after a symbol and ``_`` are a subscript: ``w_s``."""
    return re.sub(r"(?<!\w)(\w)_(\w{1,2})\b", r"\1<sub>\2</sub>", html.escape(text))


def pseudocode(algorithm: Algorithm[Any], current: int | None) -> str:
    """The lines, with the one just run highlighted and an arrow at the next."""
    coming = None if algorithm.converged else algorithm.next_line
    items = (
        "<li"
        + ' aria-current="step" title="Just run"' * (index == current)
        + ' class="gng-next" title="Runs next"' * (index == coming)
        + f">{formula(line.text)}</li>"
        for index, line in enumerate(algorithm.lines)
    )
    return f'<ol class="gng-code">{"".join(items)}</ol>'


def source(algorithm: Algorithm[Any], current: int | None) -> str:
    """The function that a line runs, followed by the package's functions that it calls."""
    line = algorithm.lines[current or 0]
    return f'<p class="gng-help">{formula(line.text)}</p>{_source(line.run)}'


@lru_cache(64)
def _source(run: Callable[..., Any]) -> str:
    function = getattr(run, "py_func", run)
    try:
        texts = [inspect.getsource(each) for each in (function, *_helpers(function))]
    except (OSError, TypeError):
        return "<p>Python has no source text for this function.</p>"
    return python("\n".join(textwrap.dedent(text) for text in texts))


def _helpers(function: Any) -> list[Any]:
    names = function.__code__.co_names
    near = [function.__globals__.get(name) for name in names]
    near += [vars(x).get(name) for x in near if inspect.ismodule(x) for name in names]
    return [each.py_func for each in near if hasattr(each, "py_func")]


def python(code: str) -> str:
    """Python code in the colors of the notebook's editor."""
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import PythonLexer

    return str(highlight(code, PythonLexer(), HtmlFormatter(cssclass="gng-source")))


def event_marks(marks: Mapping[str, np.ndarray], span: int) -> str:
    """A row of ticks for each kind of event that has happened, and their key."""
    rows, key = [], []
    for index, (name, iterations) in enumerate(marks.items()):
        if len(iterations):
            color = f'style="color:{MARK_COLORS[index % len(MARK_COLORS)]}"'
            places = np.unique(np.round(np.minimum(iterations / span, 1) * MARK_PLACES))
            ticks = "".join(f'<i style="left:{100 * x / MARK_PLACES:g}%"></i>' for x in places)
            rows.append(f'<span {color} title="{html.escape(name)}">{ticks}</span>')
            key.append(f"<b {color}>▍</b><span>{html.escape(name)}</span>")
    return f"<div>{''.join(rows)}</div><p>{''.join(key) or '&nbsp;'}</p>"
