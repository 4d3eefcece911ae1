"""Handing out the lessons without ever overwriting a student's work."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from .files import FilePath, atomic_write

RECORD = ".gngteach-course.json"  # The digest of each lesson as it was handed out.


class Delivery(NamedTuple):
    """The names of the lessons, by what happened to them."""

    copied: list[str]
    updated: list[str]
    kept: list[str]  #: changed by the student
    outdated: list[str]  #: kept, though the package has a newer version


def lessons() -> list[Path]:
    """The notebooks: inside an installed package, and beside it in a checkout."""
    package = Path(__file__).parent
    inside = sorted((package / "notebooks").glob("*.ipynb"))
    return inside or sorted((package.parent / "notebooks").glob("*.ipynb"))


def deliver(folder: FilePath) -> Delivery:
    """Copy the lessons into a folder. Only a file that is just as it was handed out is replaced."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    record, delivery = _read_record(folder), Delivery([], [], [], [])
    for lesson in lessons():
        name, content, target = lesson.name, lesson.read_bytes(), folder / lesson.name
        newest = _digest(content)
        present = _digest(target.read_bytes()) if target.exists() else None
        if present not in (None, newest, record.get(name)):
            (delivery.kept if record.get(name) == newest else delivery.outdated).append(name)
            continue
        if present != newest:
            with atomic_write(target) as file:
                file.write(content)
            (delivery.updated if present else delivery.copied).append(name)
        record[name] = newest
    with atomic_write(folder / RECORD) as file:
        file.write(json.dumps({"version": 1, "lessons": record}, indent=1).encode())
    return delivery


def _read_record(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / RECORD).read_bytes())["lessons"])
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return {}  # Then every lesson that differs counts as the student's.


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
