"""An audit as one HTML page that needs no other file, and runs no script."""

import base64
import io
from html import escape
from importlib import resources
from string import Template

import numpy as np
from PIL import Image

from ..recognition.audit import Audit
from ..recognition.folders import printable


def page(audit: Audit, title: str) -> str:
    """Every image, highest risk first."""
    rows = {name: row for row, name in enumerate(audit.index.names)}

    def picture(name: str) -> str:
        return f'<i class="i{rows[name]}" role="img" aria-label="{_text(name)}"></i>'

    def link(name: str) -> str:
        return f'<a href="#i{rows[name]}">{_text(name)}</a>'

    lines = []
    for name, risk in audit.risk.items():
        alike = "".join(
            f"<figure>{picture(other)}<figcaption>{link(other)}<br>distance {distance:.2f}"
            "</figcaption></figure>"
            for other, distance in audit.look_alikes[name].items()
        )
        lines.append(
            f'<tr id="i{rows[name]}"><td>{picture(name)}</td><th scope="row">{_text(name)}</th>'
            f'<td><b>{risk:.2f}</b> <meter value="{risk:.2f}"></meter><br>{audit.reason(name)}</td>'
            f"<td>{audit.paper_verdict(name)}</td><td>{alike or 'none'}</td></tr>"
        )
    groups = [
        picture(names[0]) + "<br>".join(map(link, names)).join(["<span>", "</span>"])
        for names in audit.duplicates
    ]
    return Template(
        resources.files(__package__).joinpath("audit.html").read_text("utf-8")
    ).substitute(
        title=_text(title),
        count=f"{len(rows):,}",
        limit=audit.index.limit,
        pictures="\n".join(
            f".i{row}{{background-image:url(data:image/webp;base64,{_thumbnail(entry.canvas)})}}"
            for row, entry in enumerate(audit.index.entries)
        ),
        skipped=_section(
            "Files that could not be read", [_text(x) for x in audit.skipped.values()]
        ),
        duplicates=_section("Exact duplicates", groups),
        rows="\n".join(lines),
    )


def _text(words: str) -> str:
    return escape(printable(words))


def _section(heading: str, items: list[str]) -> str:
    listing = "".join(f"<li>{item}</li>" for item in items)
    return (
        f"<details open><summary>{heading}: {len(items)}</summary><ul>{listing}</ul></details>"
        * bool(items)
    )


def _thumbnail(canvas: np.ndarray) -> str:
    file = io.BytesIO()
    Image.fromarray(canvas[8:-8, 8:-8]).save(file, "webp", quality=80, method=0)
    return base64.b64encode(file.getvalue()).decode()
