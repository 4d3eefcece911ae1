"""Finding the images in a folder as people keep them."""

import os
from pathlib import Path

from ..files import FilePath
from ..images import SUFFIXES

ENDINGS = SUFFIXES | {".ico"}
HIDDEN = ".", "__MACOSX"  # such as .ipynb_checkpoints, and the ._ files that macOS leaves


def image_files(folder: FilePath) -> tuple[dict[str, Path], dict[str, str]]:
    """The image files under a folder, and the causes why any subfolders could not be listed.

    Both are keyed by paths relative to the folder, with "/". Hidden files are passed over.
    """
    root = Path(folder).expanduser()
    if not root.exists():
        raise FileNotFoundError(f"Cannot read {folder}: no such folder.")
    if not root.is_dir():
        raise NotADirectoryError(f"Cannot read {folder}: it is a file, not a folder of images.")
    files, visited, errors = {}, set(), list[OSError]()
    for place, folders, names in os.walk(root, onerror=errors.append, followlinks=True):
        visited.add(os.path.realpath(place))
        folders[:] = [
            name
            for name in sorted(folders)
            if not name.startswith(HIDDEN) and os.path.realpath(Path(place, name)) not in visited
        ]
        for path in (Path(place, name) for name in names if not name.startswith(HIDDEN)):
            if path.suffix.lower() in ENDINGS:
                files[path.relative_to(root).as_posix()] = path
    closed = {
        Path(x.filename).relative_to(root).as_posix(): f"Cannot read {x.filename}: {x.strerror}."
        for x in errors
    }
    return dict(sorted(files.items())), closed


def printable(name: str) -> str:
    """A name with control characters, and bytes that are no text, written as escapes."""
    return "".join(x if x.isprintable() else ascii(x)[1:-1] for x in name)
