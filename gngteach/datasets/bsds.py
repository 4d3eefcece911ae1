"""A reader for your own copy of the Berkeley Segmentation Data Set (BSDS500)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..algorithms.parameters import Parameter
from ..files import FilePath
from ..images import read_image


class Annotated(NamedTuple):
    """A photo, and the regions that each of several people drew on it."""

    name: str
    image: np.ndarray  #: (height, width, 3) uint8
    truths: list[np.ndarray]  #: (height, width) labels from 0


class Split(Sequence[Annotated]):
    """The photos of one split, each read when it is asked for."""

    def __init__(self, files: list[tuple[Path, Path]]) -> None:
        self.files = files

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Split(self.files[index])
        photo, annotations = self.files[index]
        return Annotated(photo.stem, read_image(photo), _truths(annotations))

    def __repr__(self) -> str:
        return f"BSDS500 split of {len(self)} photos"


def bsds500(folder: FilePath, split: str = "val") -> Split:
    """A sequence of ``(name, image, truths)``, sorted by name.

    ``folder`` is the unpacked archive: ``BSR``, ``BSDS500`` or the ``data`` folder inside it.
    """
    Parameter("", name="split", choices=("train", "val", "test")).check(split)
    for inner in ("", "data", "BSDS500/data", "BSR/BSDS500/data"):
        data = Path(folder).expanduser() / inner
        photos = sorted((data / "images" / split).glob("[!.]*.jpg"))
        if photos:
            truths = data / "groundTruth" / split
            return Split([(photo, truths / f"{photo.stem}.mat") for photo in photos])
    raise FileNotFoundError(
        f"{folder} has no images/{split}/*.jpg. Give the folder of the unpacked BSDS500 archive."
    )


def _truths(path: Path) -> list[np.ndarray]:
    from scipy.io import loadmat

    with open(path, "rb") as file:
        try:
            people = loadmat(file)["groundTruth"].ravel()
            drawings = [person["Segmentation"][0, 0] for person in people]
        except Exception as error:  # SciPy has many exceptions for a broken file.
            raise OSError(f"Cannot read {path}: it is not a whole BSDS500 truth file.") from error
    return [np.array(drawing, np.int32, order="C") - 1 for drawing in drawings]
