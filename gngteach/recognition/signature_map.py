"""The paper's predictor: a self-organizing map of signatures, on which crowding means trouble."""

import importlib
import json
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..algorithms import som_words
from ..algorithms.agglomerative import Agglomerative
from ..algorithms.memory import read_only
from ..algorithms.som import TOUCHING, SelfOrganizingMap
from ..images import ImageSource, to_rgb8
from ..shown import Shown
from .folders import printable
from .framing import fitted
from .index import Index
from .signature import Settings, nearest_variants, signatures

MOST_IN_A_CELL = 5
MOST_LEAVES = 1000
TILE = 40  # The side of a thumbnail, in pixels.
SCHEDULE: dict[str, Any] = {"final_sigma": 1.0, "target_error": 0.001}  # the rest as by default


class Admission(NamedTuple):
    """The paper's decision on a new image."""

    accepted: bool  #: False if it would be the sixth in its cell, or later.
    cell: tuple[int, int]  #: row and column
    residents: tuple[str, ...]  #: The names already in that cell.


class Coincidence(NamedTuple):
    """How well the map agrees with single linkage, which first joins each image to its nearest."""

    share: float  #: of the images whose nearest other image is in the same or a touching cell
    chance: float  #: The same, for another image picked at random.


@dataclass(frozen=True, eq=False, repr=False)
class Dendrogram(Shown):
    """Single linkage of the signatures. A notebook shows it with a thumbnail at each leaf."""

    figure_module = "gngteach.views.signature_tree"

    clustering: Agglomerative
    names: list[str]
    thumbnails: np.ndarray

    def __repr__(self) -> str:
        return f"<Dendrogram of {len(self.names):,} images>"


class SignatureMap(SelfOrganizingMap):
    """A map whose points are a database's signatures, under every shift of the grid.

    ``ImageDatabase.map()`` makes one. What it says holds for the iteration at which it stands.
    """

    def __init__(self, index: Index, seed: int = 0, **parameters: Any) -> None:
        variants = [index.upright(row).variants()[0] for row in range(len(index.names))]
        super().__init__(index.vectors, seed, variants=np.array(variants), **SCHEDULE | parameters)
        thumbnails = [fitted(entry.canvas[10:-10, 10:-10], TILE) for entry in index.entries]
        self.inputs["names"] = read_only(index.names)
        self.inputs["thumbnails"] = read_only(thumbnails)
        self.inputs["signing"] = read_only(json.dumps(index.settings._replace(tilt=0)._asdict()))

    @property
    def names(self) -> list[str]:
        return self.inputs["names"].tolist()

    @property
    def cells(self) -> dict[str, tuple[int, int]]:
        """The row and column of each image's winner."""
        winners, columns = self.match().winners.tolist(), self.settings.shape[1]
        return {name: divmod(unit, columns) for name, unit in zip(self.names, winners, strict=True)}

    @property
    def loads(self) -> dict[str, int]:
        """For each image, how many its cell holds, itself included."""
        winners = self.match().winners
        return dict(zip(self.names, np.bincount(winners)[winners].tolist(), strict=True))

    @property
    def ambiguous(self) -> dict[str, bool]:
        """For each image, whether its cell holds more than five."""
        return {name: load > MOST_IN_A_CELL for name, load in self.loads.items()}

    def summarize(self) -> str:
        row = self.memory.now.sample
        name = printable(self.inputs["names"][row]) if row >= 0 else ""
        return som_words.iteration(self.memory, self.settings, name)

    def admit(self, image: ImageSource) -> Admission:
        """Accept or reject a new image by the load of its cell. Nothing is stored."""
        if not self.iteration:
            raise ValueError("The map has not learned yet. Call run() first.")
        settings = Settings(**json.loads(self.inputs["signing"].item()))
        variants, _ = next(signatures(to_rgb8(image), settings)).variants()
        cell = divmod(int(self.match(variants[None]).winners[0]), self.settings.shape[1])
        residents = tuple(name for name, home in self.cells.items() if home == cell)
        return Admission(len(residents) < MOST_IN_A_CELL, cell, residents)

    def distances(self) -> np.ndarray:
        """(images, images): the paper's Dis, under the best shift of either image."""
        if len(self.points) > MOST_LEAVES:
            raise ValueError(
                f"Comparing all pairs takes at most {MOST_LEAVES:,} images, not "
                f'{len(self.points):,}. Take a part first, as in select("warning/*").'
            )
        table = np.array([nearest_variants(x, self.points)[0] for x in self.inputs["variants"]])
        np.fill_diagonal(table, 0)
        return np.minimum(table, table.T)

    def dendrogram(self) -> Dendrogram:
        """The single-linkage tree against which the paper checks its map."""
        clustering = Agglomerative.from_distances(self._pairs(), linkage="single")
        return Dendrogram(clustering, self.names, self.inputs["thumbnails"])

    def coincidence(self) -> Coincidence:
        """The agreement between this map and single linkage, beside its chance level."""
        distances, places = self._pairs(), self.positions[self.match().winners]
        others = ~np.eye(len(places), dtype=bool)
        touching = np.linalg.norm(places[:, None] - places, axis=2) < TOUCHING
        nearest = np.where(others, distances, np.inf).argmin(axis=1)
        share = touching[np.arange(len(places)), nearest].mean()
        return Coincidence(float(share), float(touching[others].mean()))

    def layout(self, scene: Any) -> Any:
        """The view, which lives in a higher layer and is imported only when it is wanted."""
        return importlib.import_module("gngteach.views.signature_map").layout(scene)

    def _pairs(self) -> np.ndarray:
        if len(self.points) < 2:
            raise ValueError("Single linkage needs at least two images. Add another.")
        return self.distances()
