"""The answer to a query."""

from typing import Any, NamedTuple

from ..shown import Shown
from .index import Index, Ranking
from .signature import Signature

CLOSE_CALL = 0.02  # A runner-up within this distance of the best match is mentioned.


class Match(NamedTuple):
    name: str
    distance: float  #: What matches are ranked by. The same picture is at 0.
    signature_distance: float  #: The paper's Dis, under the best tilt and shift.

    def __repr__(self) -> str:
        return f"Match({self.name!r}, distance={self.distance:.2f})"


class Matches(Shown, list[Match]):
    """A list of the nearest images, nearest first. A notebook shows them beside the query."""

    figure_module = "gngteach.views.matches"

    def __init__(self, index: Index, query: Signature, ranking: Ranking) -> None:
        names = [index.names[row] for row in ranking.rows]
        distances = ranking.distances.tolist(), ranking.signature_distances.tolist()
        super().__init__(map(Match, names, *distances))
        self.query, self.limit = query, index.limit
        self.entries = [index.entries[row] for row in ranking.rows]
        #: False if the query resembles nothing in the database.
        self.recognized = self[0].distance <= self.limit and len(query.points) > 0

    @property
    def close_call(self) -> bool:
        """Whether the image is recognized, but the second match fits almost as well."""
        gap = self[1].distance - self[0].distance if len(self) > 1 else float("inf")
        return self.recognized and gap < CLOSE_CALL

    @property
    def verdict(self) -> str:
        """The outcome, in a sentence."""
        if self.close_call:
            return f"Recognized as {self[0].name}, but {self[1].name} is about as near."
        if self.recognized:
            return f"Recognized as {self[0].name}."
        return "No match: the image resembles nothing in the database."

    def as_dict(self) -> dict[str, Any]:
        """The outcome, ready for JSON."""
        return {"recognized": self.recognized, "matches": [match._asdict() for match in self]}

    def __repr__(self) -> str:
        return f"<Matches. {self.verdict}>"
