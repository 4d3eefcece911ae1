"""A database as JSON. ``docs/recognition.md`` describes the format."""

import base64
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..algorithms.parameters import changed, whole_number
from ..files import FilePath, atomic_write
from ..images import read_image
from ..progress import progress_bar
from .framing import CANVAS
from .index import Entry
from .signature import Settings, Signature

FORMAT = "gngteach image database"
VERSION = 1


def save(entries: Mapping[str, Entry], settings: Settings, path: FilePath) -> None:
    """Write one image to a line, so that the file can be edited and compared."""
    header = json.dumps({"format": FORMAT, "version": VERSION, "settings": settings._asdict()})
    with atomic_write(Path(path).expanduser()) as file:
        file.write(f'{header[:-1]}, "images": ['.encode())
        for position, (name, entry) in enumerate(entries.items()):
            signature = Signature.of_canvas(entry.canvas, settings)
            record = {
                "name": name,
                "digest": entry.digest,
                "shares": signature.shares.round(4).tolist(),
                "weights": signature.weights.round(4).tolist(),
                "canvas": base64.b64encode(entry.png).decode(),
            }
            file.write(f"{',' * bool(position)}\n{json.dumps(record)}".encode())
        file.write(b"\n]}\n")


def load(path: FilePath) -> tuple[dict[str, Entry], Settings]:
    """Read a file back. Signatures are computed anew, so they always agree with the settings."""
    try:
        content = json.loads(Path(path).expanduser().read_bytes(), object_pairs_hook=_unrepeated)
    except OSError as error:
        raise type(error)(f"Cannot read {path}: {str(error.strerror).lower()}.") from None
    except UnicodeDecodeError:
        raise ValueError(f"Cannot read {path}: it is not JSON text in UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"Cannot read {path}: it is not valid JSON. {error}.") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError(f'{path} is not an image database: its "format" must be "{FORMAT}".')
    try:
        if whole_number('"version"', content.get("version"), 1) > VERSION:
            raise ValueError("It was saved by a newer gngteach. Upgrade gngteach to open it.")
        given = _field(content, "settings", dict, "an object")
        settings, entries = changed(Settings(), given, "A database"), {}
        records = _field(content, "images", list, "a list")
        for number, record in enumerate(progress_bar(records, label="Loading"), 1):
            name = _field(record, "name", str, f"text in image {number}")
            if name in entries:
                raise ValueError(f"Two images are named {name!r}. Rename or delete one.")
            entries[name] = _entry(record, name, settings)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Cannot read {path}. {error}") from None
    return entries, settings


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError(f"The key {max(keys, key=keys.count)!r} is given twice")
    return found


def _field(record: Any, key: str, kind: type, wanted: str) -> Any:
    value = record.get(key) if isinstance(record, dict) else None
    if type(value) is not kind or value == "":
        raise ValueError(f'"{key}" must be {wanted}.')
    return value


def _entry(record: dict[str, Any], name: str, settings: Settings) -> Entry:
    text, digest = (_field(record, key, str, f"text in {name!r}") for key in ("canvas", "digest"))
    try:
        canvas = read_image(base64.b64decode(text))
    except (OSError, ValueError):
        canvas = np.empty(0)
    if canvas.shape != (CANVAS, CANVAS, 3) or canvas.dtype != np.uint8:
        raise ValueError(f'The "canvas" of {name!r} is damaged. Delete that image from the file.')
    return Entry.of(Signature.of_canvas(np.asarray(canvas), settings), digest)
