"""Naming the files that ``gngteach segment`` writes, so that none is an input or is used twice."""

import itertools
import os
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..images import SUFFIXES
from ..images.writing import PICTURE_FORMATS

FILE_SUFFIXES = SUFFIXES | {".svg", ".pdf", ".npy"}
LONGEST_STEM = 200  # bytes; most file systems allow 255 in a name


class Files(NamedTuple):
    image: Path
    picture: Path
    labels: Path | None


def plan(images: Sequence[Path], out: str | None, tag: str, labels: str | None) -> list[Files]:
    """The files for each image. ``out`` is a file or a folder; ``labels`` is a suffix or None."""
    images = list({os.path.realpath(image): image for image in images}.values())
    taken = {mark for image in images for mark in _marks(image)}
    target = Path(out or ".").expanduser()

    def claim(image: Path, picture: Path) -> Files | None:
        beside = picture.with_name(f"{picture.stem}-labels.{labels}") if labels else None
        marks = [mark for path in (picture, beside) if path for mark in _marks(path)]
        if not taken.isdisjoint(marks):
            return None
        taken.update(marks)
        return Files(image, picture, beside)

    is_folder = target.is_dir() or str(out).endswith(("/", os.sep))
    if not is_folder and target.suffix.lower() in FILE_SUFFIXES:
        if len(images) > 1:
            raise ValueError(f"{len(images)} images cannot share the file {out}. Name a folder.")
        if target.suffix.lower() not in PICTURE_FORMATS:
            raise ValueError(f"Cannot write {out}: use one of {', '.join(PICTURE_FORMATS)}.")
        if not (files := claim(images[0], target)):
            raise ValueError(f"Writing {out} would overwrite the input. Choose another name.")
        return [files]
    if target.exists() and not target.is_dir():
        raise ValueError(f"Cannot write into {out}: it is a file. Name a folder, or a picture.")
    planned = []
    for image in images:
        stem = os.fsencode(image.stem)
        name = (
            image.stem if len(stem) <= LONGEST_STEM else stem[:LONGEST_STEM].decode(errors="ignore")
        )
        numbers = itertools.chain([""], (f"-{n}" for n in itertools.count(2)))
        tries = (claim(image, target / f"{name}{number}-{tag}.png") for number in numbers)
        planned.append(next(filter(None, tries)))
    return planned


def _marks(path: Path) -> list[object]:
    """What two paths share if they may be one file: on a disk that ignores case, or by a link."""
    marks: list[object] = [unicodedata.normalize("NFC", os.path.realpath(path)).casefold()]
    try:
        status = path.stat()
    except (OSError, ValueError):
        return marks
    return [*marks, (status.st_dev, status.st_ino)] if status.st_ino else marks
