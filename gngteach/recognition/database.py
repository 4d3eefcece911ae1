"""A set of named images in which a photo can be looked up."""

import difflib
import fnmatch
import warnings
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..algorithms.parameters import changed, whole_number
from ..algorithms.state import counted
from ..files import FilePath
from ..images import ImageSource, ImageWarning, to_rgb8
from ..progress import progress_bar
from ..shown import Shown
from . import storage
from .audit import Audit
from .folders import image_files
from .index import Entry, Index
from .matches import Matches
from .signature import Settings, Signature, signatures

if TYPE_CHECKING:
    from .signature_map import SignatureMap


class ImageDatabase(Shown):
    """Signs, icons or logos, each alone on a plain background, by name.

    The keywords are the fields of :class:`~gngteach.recognition.signature.Settings`.
    ``**gngteach.recognition.PAPER`` gives the method as it was published.

    >>> from gngteach import datasets
    >>> signs = ImageDatabase.from_folder(datasets.signs_folder())
    >>> signs.match(datasets.signs_folder() / "warning/elephant-crossing.png")[0]
    Match('warning/elephant-crossing.png', distance=0.00)
    """

    figure_module = "gngteach.views.database"

    def __init__(self, images: Mapping[str, ImageSource] | None = None, **settings: Any) -> None:
        if not isinstance(images, Mapping | None):
            raise TypeError("images must be {name: image}. For a folder, use from_folder(path).")
        self._settings = changed(Settings(), settings, type(self).__name__)
        self.skipped: dict[str, str] = {}  #: Why each file that could not be read was left out.
        self._entries: dict[str, Entry] = {}
        self._index: Index | None = None
        for name, image in progress_bar((images or {}).items(), label="Indexing"):
            self.add(name, image)

    @classmethod
    def from_folder(cls, folder: FilePath, **settings: Any) -> Self:
        """Index the images in a folder and its subfolders, named by their relative paths.

        Other files are passed over. A damaged image is named in a warning and in ``skipped``.
        """
        database = cls(**settings)
        files, database.skipped = image_files(folder)
        for name, path in progress_bar(files.items(), label="Indexing"):
            try:
                database.add(name, path)
            except (OSError, ValueError) as error:
                database.skipped[name] = str(error)
        if not database:
            cause = next(iter(database.skipped.values()), "Put PNG, JPEG or other images into it.")
            raise ValueError(f"The folder {folder} has no images that can be read. {cause}")
        for cause in database.skipped.values():
            warnings.warn(f"{cause} It is left out.", ImageWarning, stacklevel=2)
        return database

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Open a file that :meth:`save` wrote. The images' own files are not needed."""
        database = cls()
        database._entries, database._settings = storage.load(path)
        return database

    def save(self, path: FilePath) -> None:
        """Write the settings, and each image's signature and canvas, as JSON."""
        storage.save(self._entries, self.settings, path)

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def add(self, name: str, image: ImageSource, *, replace: bool = False) -> Self:
        """Store an image under a new name, or with ``replace=True`` under any."""
        if not isinstance(name, str) or not name:
            raise TypeError('name must be some text, as in add("stop", image).')
        if name in self and not replace:
            raise ValueError(
                f"There is already an image {name!r}. Pass replace=True to replace it."
            )
        self._entries[name], self._index = Entry.of(self.signature(image)), None
        return self

    def remove(self, name: str) -> Self:
        """Forget an image. Its file is left alone."""
        del self._entries[self._known(name)]
        self._index = None
        return self

    def select(self, pattern: str) -> Self:
        """A new database of the images whose names fit a pattern, such as ``"warning/*"``."""
        part = type(self)(**self.settings._asdict())
        part._entries = {n: x for n, x in self._entries.items() if fnmatch.fnmatchcase(n, pattern)}
        if not part:
            raise ValueError(f"No name fits the pattern {pattern!r}. A * stands for any text.")
        return part

    def picture(self, name: str) -> np.ndarray:
        """A stored image, as (128, 128, 3) on white."""
        return self._entries[self._known(name)].canvas

    def signature(self, image: ImageSource) -> Signature:
        """The signature of any image under this database's settings, with all its stages."""
        return next(signatures(to_rgb8(image), self.settings))

    def match(self, image: ImageSource, count: int = 3) -> Matches:
        """The ``count`` nearest images, nearest first. See ``.recognized`` before trusting them."""
        count, index = whole_number("count", count, 1), self._indexed()
        return Matches(index, *index.recognize(to_rgb8(image), count))

    def audit(self) -> Audit:
        """Predict which images are likely to be misrecognized."""
        return Audit(self._indexed(), dict(self.skipped))

    def map(self, seed: int = 0, **parameters: Any) -> "SignatureMap":
        """The paper's predictor at iteration 0. The keywords are a ``SelfOrganizingMap``'s."""
        from .signature_map import SignatureMap

        return SignatureMap(self._indexed(), seed, **parameters)

    def _indexed(self) -> Index:
        if not self:
            raise ValueError("The database is empty. Call add(name, image) first.")
        self._index = self._index or Index(self._entries, self.settings)
        return self._index

    def _known(self, name: str) -> str:
        if name not in self:
            close = difflib.get_close_matches(str(name), self._entries, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else "See .names."
            raise ValueError(f"There is no image {name!r}. {hint}")
        return name

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __repr__(self) -> str:
        return f"<ImageDatabase of {counted(len(self), 'image')}>"
