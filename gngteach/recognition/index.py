"""The stored images as arrays, and the search through them."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from .alignment import COARSE, FINE, Thumbnail, align, differences
from .signature import Settings, Signature, nearest_variants, signatures

SHORTLIST = 14  # How many candidates the signatures nominate, and the sketches too.
FINALISTS = 5
NEIGHBORS = 3
KINDRED = 0.75  # Stored images whose sketches agree less are hardly ever look-alikes.
STEPS = 3  # of aligning, at each size
PROMISING = 0.88  # A framing with this likeness is searched before the others are even made.
CLEAR_MATCH = 0.66  # Under this share of the limit, no other framing is tried.


@dataclass(frozen=True, eq=False)
class Entry:
    """All that a database keeps of one image."""

    png: bytes  #: The canvas, compressed.
    vector: np.ndarray  #: Its signature.
    digest: str  #: The same for images with the same pixels.
    thumbnail: Thumbnail
    sketch: np.ndarray

    @classmethod
    def of(cls, signature: Signature, digest: str | None = None) -> "Entry":
        """The digest is that of the signature's image, unless one is given."""
        if digest is None:
            hashed = hashlib.sha256(f"{signature.image.shape}".encode())
            hashed.update(np.ascontiguousarray(signature.image).data)
            digest = hashed.hexdigest()[:32]
        _, png = cv2.imencode(".png", cv2.cvtColor(signature.canvas, cv2.COLOR_RGB2BGR))
        sketch = signature.thumbnail.sketches([np.eye(2, 3)])[0]
        return cls(png.tobytes(), signature.vector, digest, signature.thumbnail, sketch)

    @property
    def canvas(self) -> np.ndarray:
        """The (128, 128, 3) picture."""
        return np.asarray(cv2.imdecode(np.frombuffer(self.png, np.uint8), cv2.IMREAD_COLOR_RGB))


class Ranking(NamedTuple):
    """Rows of an index, nearest first."""

    rows: np.ndarray
    distances: np.ndarray
    signature_distances: np.ndarray


class Index:
    """A fixed set of entries. A database builds a new one after each change."""

    def __init__(self, entries: Mapping[str, Entry], settings: Settings) -> None:
        self.names, self.entries, self.settings = list(entries), list(entries.values()), settings
        self.vectors = np.array([entry.vector for entry in self.entries])
        self.sketches = np.array([entry.sketch for entry in self.entries])
        #: The distance beyond which two pictures do not resemble each other.
        self.limit = 0.5 if settings.verify else 0.3

    def upright(self, row: int) -> Signature:
        """The signature of a stored canvas, which needs no tilting."""
        return Signature.of_canvas(self.entries[row].canvas, self.settings._replace(tilt=0))

    def recognize(self, rgb: np.ndarray, count: int) -> tuple[Signature, Ranking]:
        """Search under the framings of a picture, the most promising first, until one fits."""
        results = []
        for query, likeness in self._promising_first(signatures(rgb, self.settings)):
            results.append((query, self.search(query, likeness, count)))
            if results[-1][1].distances[0] < CLEAR_MATCH * self.limit:
                break
        return min(results, key=lambda result: result[1].distances[0])

    def _promising_first(
        self, queries: Iterable[Signature]
    ) -> Iterator[tuple[Signature, np.ndarray]]:
        doubtful = []
        for query in queries:
            likeness = self.likeness(query)
            if likeness.max() > PROMISING:
                yield query, likeness
            else:
                doubtful.append((query, likeness))
        yield from sorted(doubtful, key=lambda pair: -pair[1].max())

    def likeness(self, query: Signature) -> np.ndarray:
        """How well each row's sketch agrees with the query's, up to 1: (rows, tilts)."""
        return self.sketches @ query.sketches.T

    def search(self, query: Signature, likeness: np.ndarray, count: int) -> Ranking:
        """The ``count`` nearest rows, if there are that many.

        To verify, the nearest by signature and the nearest by sketch are aligned coarsely, and
        the best of those finely.
        """
        variants, poses = query.variants()
        distances, best = nearest_variants(variants, self.vectors)
        poses = poses[best]
        if not query.settings.verify:
            rows = least(distances, count)
            return Ranking(rows, distances[rows], distances[rows])
        similar = least(-likeness.max(axis=1), SHORTLIST)
        poses[similar] = np.array(query.tilts)[likeness[similar].argmax(axis=1)]
        rows = np.union1d(least(distances, max(SHORTLIST, count)), similar)
        poses, misfits = align(query.thumbnail, self.thumbnails(rows), poses[rows], COARSE, STEPS)
        kept = least(misfits, max(FINALISTS, count))
        rows, finalists = rows[kept], self.thumbnails(rows[kept])
        poses, _ = align(query.thumbnail, finalists, poses[kept], FINE, STEPS)
        found = differences(query.thumbnail, finalists, poses)
        order = np.lexsort((rows, found))[:count]
        return Ranking(rows[order], found[order], distances[rows[order]])

    def neighbors(self, row: int, stored: Signature) -> tuple[np.ndarray, np.ndarray]:
        """The few other rows that may resemble a row, nearest first, and their distances."""
        if self.settings.verify:
            remoteness = -(self.sketches @ self.sketches[row])
            rows = np.flatnonzero(remoteness < -KINDRED)
            rows = rows[least(remoteness[rows], NEIGHBORS + 1)]
        else:
            rows = least(nearest_variants(stored.variants()[0], self.vectors)[0], NEIGHBORS + 1)
        rows = rows[rows != row][:NEIGHBORS]
        distances = self.measure(stored, rows) if len(rows) else np.empty(0)
        return rows[least(distances, NEIGHBORS)], np.sort(distances)

    def measure(self, query: Signature, rows: np.ndarray) -> np.ndarray:
        """The distance from an upright query to each of a few rows, aligned only coarsely."""
        if not query.settings.verify:
            return nearest_variants(query.variants()[0], self.vectors[rows])[0]
        poses = np.tile(np.eye(2, 3), (len(rows), 1, 1))
        poses, _ = align(query.thumbnail, self.thumbnails(rows), poses, COARSE, STEPS + 1)
        return differences(query.thumbnail, self.thumbnails(rows), poses)

    def thumbnails(self, rows: np.ndarray) -> list[Thumbnail]:
        return [self.entries[row].thumbnail for row in rows]


def least(values: np.ndarray, count: int) -> np.ndarray:
    """The indices of the smallest values, in order. Of equal ones, the first comes first."""
    return np.argsort(values, kind="stable")[:count]
