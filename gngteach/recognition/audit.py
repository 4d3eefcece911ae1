"""Predicting which images will be misrecognized, by rehearsing with bad photos of each."""

import importlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..files import FilePath, atomic_write
from ..progress import progress_bar
from ..shown import Shown
from .distortion import Distortion, photograph
from .framing import unpadded
from .index import Index
from .signature import Signature, signatures

if TYPE_CHECKING:
    from .signature_map import SignatureMap

#: One photo loses fine detail, and the other loses pale or thin outlines against the wall.
REHEARSALS = (
    Distortion(tilt=3, size=40, margin=0.2, light=0.85, blur=0.8, quality=50),
    Distortion(tilt=3, size=64, margin=0.25, light=0.8, blur=1, noise=4, wall="gray"),
)


class Audit(Shown):
    """Which images of a database are at risk, and from which others. A notebook shows the worst.

    A photo is misrecognized when it lies farther from its own image than from a rival, or than
    the limit of recognition. ``risk`` is own / (own + the nearer of those), from two bad photos.
    """

    figure_module = "gngteach.views.audit"

    def __init__(self, index: Index, skipped: dict[str, str]) -> None:
        self.index, self.skipped = index, skipped
        copies = defaultdict(list)
        for name, entry in zip(index.names, index.entries, strict=True):
            copies[entry.digest].append(name)
        #: Groups of names whose images have exactly the same pixels.
        self.duplicates = [tuple(names) for names in copies.values() if len(names) > 1]
        #: For each name, up to three others that it could be taken for, with their distances.
        self.look_alikes: dict[str, dict[str, float]] = {}
        risk = {}
        for row, name in enumerate(progress_bar(index.names, label="Auditing")):
            risk[name], self.look_alikes[name] = _examine(index, row)
        risk |= {name: 1.0 for names in self.duplicates for name in names}
        #: From 0 to 1 for each name, highest first. It ranks the images, and is no probability.
        self.risk: dict[str, float] = dict(sorted(risk.items(), key=lambda item: -item[1]))

    @property
    def ranking(self) -> list[str]:
        """The names, highest risk first, with only the first of each group of duplicates."""
        repeats = {name for names in self.duplicates for name in names[1:]}
        return [name for name in self.risk if name not in repeats]

    @cached_property
    def pairs(self) -> list[tuple[str, str, float]]:
        """Each pair of look-alikes once, with its distance, closest first. No duplicates."""
        kept, found = set(self.ranking), dict[tuple[str, str], float]()
        for name, others in self.look_alikes.items():
            for other, distance in others.items():
                if {name, other} <= kept:
                    pair = min(name, other), max(name, other)
                    found[pair] = min(distance, found.get(pair, distance))
        return sorted(((*pair, x) for pair, x in found.items()), key=lambda pair: pair[2])

    @cached_property
    def map(self) -> "SignatureMap":
        """The paper's predictor, trained when first asked for."""
        from .signature_map import SignatureMap

        return SignatureMap(self.index).run()

    @cached_property
    def loads(self) -> dict[str, int]:
        """For each name, how many images its cell of the map holds."""
        return self.map.loads

    @cached_property
    def ambiguous(self) -> dict[str, bool]:
        """The paper's verdict on each name: True if its cell holds more than five images."""
        return self.map.ambiguous

    def reason(self, name: str) -> str:
        """A few words on what threatens an image."""
        if any(name in names for names in self.duplicates):
            return "exact duplicate"
        if self.look_alikes[name]:
            return "has look-alikes"
        return "fades in a bad photo" if self.risk[name] > 0.4 else "distinct"

    def paper_verdict(self, name: str) -> str:
        """The paper's verdict on an image, with its ground."""
        return f"{'ambiguous' if self.ambiguous[name] else 'safe'} ({self.loads[name]} in its cell)"

    def as_dict(self) -> dict[str, Any]:
        """Every finding, ready for JSON."""
        images = [
            {"name": name, "risk": risk, "look_alikes": self.look_alikes[name]}
            | {"ambiguous": self.ambiguous[name], "load": self.loads[name]}
            for name, risk in self.risk.items()
        ]
        return {"images": images, "duplicates": self.duplicates, "skipped": self.skipped}

    def save(self, path: FilePath, title: str = "an image database") -> None:
        """Write a report on every image, as one self-contained HTML page."""
        page = importlib.import_module("gngteach.views.audit_report").page(self, title)
        with atomic_write(path) as file:
            file.write(page.encode())

    def __repr__(self) -> str:
        return f"<Audit of {len(self.risk):,} images; groups of duplicates: {len(self.duplicates)}>"


def bad_photos(stored: Signature) -> Iterator[np.ndarray]:
    """The rehearsals of a stored image. They have a margin only if it will be cropped."""
    for how in REHEARSALS:
        how = how if stored.settings.crop else how._replace(margin=0, wall="white")
        yield photograph(unpadded(stored.canvas), how, np.random.default_rng(0))


def _examine(index: Index, row: int) -> tuple[float, dict[str, float]]:
    """The risk of one row, and its look-alikes."""
    stored = index.upright(row)
    others, gaps = index.neighbors(row, stored)
    rows = np.append(row, others[gaps < 1.25 * index.limit][:2])  # Blur brings rivals nearer.
    # Blur brings own and rival level, but never past level. So a near copy must count extra.
    ceiling = (2 * gaps).min(initial=index.limit)
    own = rival = 0.0
    for photo in bad_photos(stored):
        distances = index.measure(next(signatures(photo, stored.settings)), rows)
        own += float(distances[0])
        rival += float(distances[1:].min(initial=ceiling))
    found = zip(others.tolist(), gaps.tolist(), strict=True)
    look_alikes = {index.names[other]: gap for other, gap in found if gap <= index.limit}
    return own / (own + rival) if rival else 1.0, look_alikes
