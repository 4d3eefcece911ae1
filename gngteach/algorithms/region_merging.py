"""Region merging: again and again, the two touching regions that cost least become one.

Each line of the pseudocode is one function of the graph ``g`` and the parameters ``p``. A region
is named after one of its cells. ``merge_cues`` says what is known of a pair, and ``merge_rule``
turns that into a cost.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from . import region_merging_words as words
from .base import Algorithm, locked
from .compiled import kernel
from .memory import Scalars, scalars
from .merge_cues import AREA, CUES, LENGTH, OUTLINE, RegionGraph, measure_pair
from .merge_rule import Rule, as_rule, cost_of, evidence, score_of
from .parameters import Parameter, whole_number
from .state import Line, State
from .trace import Trace, begin_iteration, end_iteration

MAJOR, STOP = 1, 2  # the bits of RegionMerging.event_names
MAJOR_SHARE = 0.02  # A merge is major when even the smaller region covers this much of the image.
MOST_CELLS = 40_000  # Each merge looks at every border, so a whole run takes quadratic time.

Threshold = Annotated[
    float,
    Parameter(
        "Merging stops when every pair costs more. Higher: fewer regions.", 0, 1, "τ", (0, 1)
    ),
]


class Settings(NamedTuple):
    threshold: Threshold = 0.5
    n_regions: Annotated[
        int, Parameter("Stop at this many regions instead. 0 leaves it to τ.", 0, slider=(0, 40))
    ] = 0


class Graph(NamedTuple):
    now: Scalars  # single numbers: the count of regions, the pair a and b, and what is quoted
    owners: np.ndarray  # (cells,): the region of each cell
    regions: np.ndarray  # (cells, columns): sums over each region
    pairs: np.ndarray  # (pairs, 2): the regions that touch; -1 once a border is gone
    borders: np.ndarray  # (pairs, columns): sums along each border
    cues: np.ndarray  # (pairs, cues)
    scores: np.ndarray  # (pairs,): the log-odds of each cost; infinite once a border is gone
    stale: np.ndarray  # The first now.stale of these are the pairs to be priced anew.
    slots: np.ndarray  # (cells,): while borders are joined, each neighbor's pair with a
    hidden: np.ndarray
    weights: np.ndarray  # This and the next three are the rule.
    biases: np.ndarray
    outputs: np.ndarray
    typical: np.ndarray


@kernel
def pick_cheapest(g: Graph, p: Settings) -> None:
    now = g.now
    now.pair = now.cheapest
    now.a, now.b = larger_first(g, now.pair)
    now.area_a, now.area_b = g.regions[now.a, AREA], g.regions[now.b, AREA]
    now.cost = 1 / (1 + np.exp(-g.scores[now.pair]))


@kernel
def merge_regions(g: Graph, p: Settings) -> None:
    now = g.now
    a, b = now.a, now.b
    for column in range(g.regions.shape[1]):
        g.regions[a, column] += g.regions[b, column]
    g.regions[a, OUTLINE] -= 2 * g.borders[now.pair, LENGTH]
    for cell in range(len(g.owners)):
        g.owners[cell] = a if g.owners[cell] == b else g.owners[cell]
    drop_pair(g, now.pair)
    now.count -= 1
    if now.area_b >= MAJOR_SHARE * now.pixels:
        now.events |= MAJOR


@kernel
def join_borders(g: Graph, p: Settings) -> None:
    now = g.now
    a, b = now.a, now.b
    now.stale = now.joined = 0
    for pair in range(len(g.pairs)):
        first, second = g.pairs[pair, 0], g.pairs[pair, 1]
        if not (first == a) | (first == b) | (second == a) | (second == b):
            continue
        neighbor = second if (first == a) | (first == b) else first
        if g.slots[neighbor] < 0:
            g.pairs[pair, 0], g.pairs[pair, 1] = a, neighbor
            g.slots[neighbor] = g.stale[now.stale] = pair
            now.stale += 1
        else:  # The neighbor touched both: its two borders become one.
            for column in range(g.borders.shape[1]):
                g.borders[g.slots[neighbor], column] += g.borders[pair, column]
            drop_pair(g, pair)
            now.joined += 1
    for index in range(now.stale):
        g.slots[g.pairs[g.stale[index], 1]] = -1


@kernel
def price_pairs(g: Graph, p: Settings) -> None:
    for index in range(g.now.stale):
        pair = g.stale[index]
        large, small = larger_first(g, pair)
        cues = g.cues[pair]
        measure_pair(g.regions[small], g.regions[large], g.borders[pair], g.now.pixels, cues)
        g.scores[pair] = score_of(cues, g, g.hidden)


@kernel
def stop_if_costly(g: Graph, p: Settings) -> None:
    now = g.now
    cheapest, least = -1, np.inf
    for pair in range(len(g.scores)):
        if g.scores[pair] < least:
            cheapest, least = pair, g.scores[pair]
    now.cheapest, now.next_cost = cheapest, 1 / (1 + np.exp(-least))
    enough = now.count <= p.n_regions if p.n_regions else now.next_cost > p.threshold
    now.converged = enough or cheapest < 0
    if now.converged:
        now.events |= STOP


@kernel
def loop(g: Graph, p: Settings, trace: Trace) -> None:
    while begin_iteration(g.now, trace):
        pick_cheapest(g, p)
        merge_regions(g, p)
        join_borders(g, p)
        price_pairs(g, p)
        stop_if_costly(g, p)
        end_iteration(g.now, trace, (g.now.cost, float(g.now.count)))


@kernel
def larger_first(g: Graph, pair: int) -> tuple[int, int]:
    a, b = g.pairs[pair, 0], g.pairs[pair, 1]
    return (a, b) if g.regions[a, AREA] >= g.regions[b, AREA] else (b, a)


@kernel
def drop_pair(g: Graph, pair: int) -> None:
    g.pairs[pair, 0] = g.pairs[pair, 1] = -1
    g.scores[pair] = np.inf


@dataclass(frozen=True, eq=False, repr=False)
class MergingState(State):
    owners: np.ndarray  #: (cells,): the id of each cell's region
    ids: np.ndarray  #: (regions,): names that stay the same; a merged region keeps the larger's
    areas: np.ndarray  #: (regions,): shares of the image
    edges: np.ndarray  #: (edges, 2): the regions that touch, as pairs of rows of ``ids``
    costs: np.ndarray  #: (edges,): from 0 to 1
    pair: tuple[int, int] | None  #: The ids of the pair last picked, the larger region first.
    cost: float | None  #: Its cost.
    cues: np.ndarray | None  #: Its cues, in the order of ``RegionMerging.CUES``.
    evidence: np.ndarray | None  #: What color, texture, border, size and shape add to its score.


class RegionMerging(Algorithm[MergingState]):
    """Merge the cells of an image into regions, the cheapest touching pair first.

    One iteration is one merge. ``graph`` is what :func:`gngteach.region_graph` makes of an image.
    ``rule`` replaces the fitted cost by a product of powers of cues, such as ``{"colors": 1,
    "small_area": 0.7}``. Nothing here is random, so ``seed`` has no effect.

    >>> from gngteach import region_graph
    >>> merging = RegionMerging(region_graph([[0, 0, 9, 9]], cells=[[0, 1, 2, 3]]))
    >>> merging.labels(2).tolist()
    [[0, 0, 1, 1]]
    """

    Settings = Settings
    CUES = {name: meaning for name, (_, meaning) in CUES.items()}
    event_names = ("major merge", "stop")
    curve_names = ("cost", "regions")
    loop = staticmethod(loop)
    measure = staticmethod(lambda g: (g.now.cost, g.now.count))
    lines = (
        Line("Pick the cheapest touching pair, a and b", pick_cheapest, words.choice),
        Line("Merge b into a: add up their sums", merge_regions, words.merge),
        Line("Hand the borders of b over to a", join_borders, words.borders),
        Line("Work out the cost of each border of a", price_pairs, words.prices),
        Line("Stop if every pair costs more than τ", stop_if_costly, words.verdict),
    )

    def __init__(
        self,
        graph: RegionGraph,
        seed: int = 0,
        *,
        rule: Rule | Mapping[str, float] | None = None,
        **parameters: Any,
    ) -> None:
        if not isinstance(graph, RegionGraph):
            raise TypeError(
                f"graph must be a region graph, not a {type(graph).__name__}. For an image, use "
                "RegionMerging(gngteach.region_graph(image))."
            )
        if len(graph.regions) > MOST_CELLS:
            raise ValueError(
                f"graph has {len(graph.regions):,} cells, and the limit is {MOST_CELLS:,}. "
                "Start from larger cells."
            )
        super().__init__(vars(graph) | as_rule(rule)._asdict(), seed, **parameters)

    def start(self) -> Graph:
        given = self.inputs
        cells, pairs = len(given["regions"]), len(given["pairs"])
        now = scalars(
            0,
            **dict.fromkeys(["a", "b", "pair", "cheapest"], -1),
            **dict.fromkeys(["cost", "next_cost", "area_a", "area_b"], 0.0),
            pixels=given["regions"][:, AREA].sum(),
            count=cells,
            stale=pairs,
            joined=0,
        )
        g = Graph(
            now,
            **{name: given[name].copy() for name in ("regions", "pairs", "borders")},
            **{name: given[name] for name in Rule._fields},
            owners=np.arange(cells),
            cues=np.zeros((pairs, len(CUES))),
            scores=np.zeros(pairs),
            stale=np.arange(pairs),
            slots=np.full(cells, -1),
            hidden=np.zeros(len(given["biases"])),
        )
        price_pairs(g, self.settings)
        stop_if_costly(g, self.settings)
        now.events = 0
        return g

    def make_room(self) -> Graph:
        """A new threshold may end the run here, or let one that had ended go on."""
        if not self._cursor:
            events = self.memory.now.events
            stop_if_costly(self.memory, self.settings)
            self.memory.now.events = events
        return self.memory

    def snapshot(self, **common: Any) -> MergingState:
        g = self.memory
        ids, rows = np.unique(g.owners, return_inverse=True)
        alive, picked = g.pairs[:, 0] >= 0, g.now.pair >= 0
        return MergingState(
            **common,
            owners=g.owners,
            ids=ids,
            areas=g.regions[ids, AREA] / g.now.pixels,
            edges=rows[g.pairs[alive]],
            costs=cost_of(g.scores[alive]),
            pair=(int(g.now.a), int(g.now.b)) if picked else None,
            cost=g.now.cost if picked else None,
            cues=g.cues[g.now.pair] if picked else None,
            evidence=evidence(g.cues[g.now.pair], g) if picked else None,
        )

    def introduce(self) -> str:
        return words.introduction(self.memory, self.settings)

    def summarize(self) -> str:
        return words.iteration(self.memory, self.settings)

    @locked
    def labels(self, n_regions: int | None = None) -> np.ndarray:
        """The (height, width) regions as they are now, or when ``n_regions`` are left.

        Labels count from 0, with -1 for no data. The run itself stays where it is.
        """
        owners = self.memory.owners
        if n_regions is not None:
            count = whole_number("n_regions", n_regions, 1)
            twin = self.fork().seek(max(0, len(owners) - count))
            owners = twin.set(n_regions=count).run().memory.owners
        rows = np.unique(owners, return_inverse=True)[1]
        return np.append(rows, -1).astype(np.int32)[self.inputs["cells"]]
