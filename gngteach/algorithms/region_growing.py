"""Region growing (Belim and Larionov): a region takes in every neighbor that is judged alike.

Each line of the pseudocode is one function of the ``land`` and the parameters ``p``. As in the
paper, regions are marked 1, 2, 3, ..., and a pixel that has no region yet is marked 0.
"""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from . import region_growing_words as words
from .base import Algorithm, edit
from .compiled import kernel
from .memory import Scalars, enlarged, read_only, scalars
from .parameters import Parameter, whole_number
from .perceptron import LAYERS, TOLERANCE, Perceptron, chance_of_yes
from .pixel_pairs import NEIGHBORS, WHITE, levels_of, usual_tolerance
from .region_growing_words import COMPLETE, SEED
from .state import Line, State
from .trace import Trace, begin_iteration, end_iteration


class Settings(NamedTuple):
    decided_by: Annotated[
        str,
        Parameter(
            "What judges two neighbors: their distance against the tolerance, or the perceptron, "
            "which keeps to the tolerance that it was trained with.",
            choices=("threshold", "perceptron"),
        ),
    ] = "threshold"
    tolerance: Annotated[float, TOLERANCE] = 0.05
    automatic: Annotated[
        bool,
        Parameter(
            "Plant random seeds until every pixel has a region, or wait for yours.", symbol="seeds"
        ),
    ] = True


class Land(NamedTuple):
    now: Scalars  # single numbers: the pixel v, the seed, and the counts
    levels: np.ndarray  # (height, width, bands)
    marks: np.ndarray  # (height, width): a region's number, 0 for none yet, −1 for no data
    queue: np.ndarray  # (a power of 2, 2): a ring; the frontier is now.waiting rows from now.head
    neighbors: np.ndarray  # (8, 2): the first now.asked are the free neighbors of v
    scores: np.ndarray  # (8,): their squared distances from v, or the chances of yes
    accepted: np.ndarray  # (8,)
    hidden_weights: np.ndarray  # the perceptron, from here on
    hidden_biases: np.ndarray
    output_weights: np.ndarray
    output_biases: np.ndarray
    x: np.ndarray
    hidden: np.ndarray
    outputs: np.ndarray


@kernel
def frontier_is_empty(land: Land, p: Settings) -> bool:
    return land.now.waiting == 0


@kernel
def plant_seed(land: Land, p: Settings) -> None:
    now = land.now
    now.by_hand, now.chosen = now.chosen, False
    if not now.by_hand:
        now.seed_row, now.seed_column = random_free_pixel(land)
    now.regions += 1
    now.area = 0
    now.events |= SEED
    join(land, now.seed_row, now.seed_column)


@kernel
def take_pixel(land: Land, p: Settings) -> None:
    now = land.now
    now.row, now.column = land.queue[now.head, 0], land.queue[now.head, 1]
    now.head = (now.head + 1) & (len(land.queue) - 1)
    now.waiting -= 1


@kernel
def find_neighbors(land: Land, p: Settings) -> None:
    (height, width), found = land.marks.shape, 0
    own_row, own_column = land.now.row, land.now.column
    for i in range(8):
        # As an unsigned number −1 is huge, so one test covers both sides of the frame.
        row, column = np.uint32(own_row + NEIGHBORS[i, 0]), np.uint32(own_column + NEIGHBORS[i, 1])
        if row < height and column < width and land.marks[row, column] == 0:
            land.neighbors[found, 0], land.neighbors[found, 1] = row, column
            found += 1
    land.now.asked = found


@kernel
def judge_neighbors(land: Land, p: Settings) -> None:
    now = land.now
    own = land.levels[now.row, now.column]
    for i in range(now.asked):
        other = land.levels[land.neighbors[i, 0], land.neighbors[i, 1]]
        if now.by_perceptron:
            land.scores[i] = chance_of_yes(land, own, other)
            land.accepted[i] = land.scores[i] > 0.5
        else:
            land.scores[i] = squared_distance(own, other)
            land.accepted[i] = land.scores[i] <= (p.tolerance * WHITE) ** 2


@kernel
def join_accepted(land: Land, p: Settings) -> None:
    for i in range(land.now.asked):
        if land.accepted[i]:
            join(land, land.neighbors[i, 0], land.neighbors[i, 1])


@kernel
def close_region(land: Land, p: Settings) -> None:
    now = land.now
    if now.waiting == 0:
        now.events |= COMPLETE
    now.converged = now.waiting == 0 and (now.free == 0 or not p.automatic)
    now.cramped = now.waiting + 8 > len(land.queue)


@kernel
def loop(land: Land, p: Settings, trace: Trace) -> None:
    while begin_iteration(land.now, trace):
        if frontier_is_empty(land, p):
            plant_seed(land, p)
        take_pixel(land, p)
        find_neighbors(land, p)
        judge_neighbors(land, p)
        join_accepted(land, p)
        close_region(land, p)
        end_iteration(land.now, trace, measure(land))


@kernel
def measure(land: Land) -> tuple[float, float]:
    return float(land.now.waiting), float(land.now.regions)


@kernel
def join(land: Land, row: int, column: int) -> None:
    """Mark a pixel with the growing region's number, and put it at the back of the frontier."""
    now = land.now
    back = (now.head + now.waiting) & (len(land.queue) - 1)
    land.queue[back, 0], land.queue[back, 1] = row, column
    land.marks[row, column] = now.regions
    now.waiting += 1
    now.area += 1
    now.free -= 1


@kernel
def random_free_pixel(land: Land) -> tuple[int, int]:
    """The next pixel without a region, in a shuffled order that needs no memory: this linear
    congruential generator gives every number below a power of two before it repeats."""
    now = land.now
    while now.search >= land.marks.size or land.marks.flat[now.search]:
        now.search = (1_664_525 * now.search + 1_013_904_223) & (now.period - 1)
    return divmod(now.search, land.marks.shape[1])


@kernel
def squared_distance(first: np.ndarray, second: np.ndarray) -> np.int64:
    total = np.int64(0)
    for band in range(len(first)):
        total += (np.int64(first[band]) - np.int64(second[band])) ** 2
    return total


@dataclass(frozen=True, eq=False, repr=False)
class GrowthState(State):
    labels: np.ndarray  #: (height, width): regions from 1; 0 for none yet; −1 for no data
    n_regions: int
    frontier: np.ndarray  #: (pixels, 2): the rows and columns that wait their turn, oldest first
    seed_pixel: tuple[int, int] | None  #: Where the latest region started, or the next will.
    pixel: tuple[int, int] | None  #: v, whose neighbors are being judged
    neighbors: np.ndarray  #: (neighbors, 2): those that had no region, once they are found
    accepted: np.ndarray | None  #: (neighbors,), once they are judged


class RegionGrowing(Algorithm[GrowthState]):
    """Regions that spread from seeds, over all eight neighbors of each pixel.

    One iteration is one pixel of the frontier. ``image`` is an array, (height, width) or (height,
    width, bands); masked pixels get no region. A trained ``perceptron`` decides who joins; without
    one, a threshold on the distance in color does. With ``start``, a (row, column), only that
    pixel's region is grown, unless ``automatic=True``.

    >>> RegionGrowing([[20, 25, 200]], start=(0, 0), tolerance=0.1).run().state.labels.tolist()
    [[1, 1, 0]]
    """

    Settings = Settings
    event_names = ("seed", "complete")
    curve_names = ("frontier", "regions")
    loop = staticmethod(loop)
    measure = staticmethod(measure)
    lines = (
        Line("No frontier? Plant a seed: a new region", plant_seed, words.seed, frontier_is_empty),
        Line("Take the oldest pixel v off the frontier", take_pixel, words.taking),
        Line("Find its neighbors that have no region", find_neighbors, words.neighbors),
        Line("Ask of each: does it belong with v?", judge_neighbors, words.verdicts),
        Line("If so, add it to the region and frontier", join_accepted, words.joining),
        Line("No frontier? The region is complete", close_region, words.closing),
    )

    def __init__(
        self,
        image: Any,
        seed: int = 0,
        *,
        perceptron: Perceptron | None = None,
        start: tuple[int, int] | None = None,
        **parameters: Any,
    ) -> None:
        inputs = levels_of(image)._asdict()
        if perceptron is not None:
            inputs |= _weights_of(perceptron, inputs["levels"].shape[2])
            parameters.setdefault("decided_by", "perceptron")
        if parameters.get("tolerance") is None:
            trained = perceptron and perceptron.settings.tolerance
            parameters["tolerance"] = trained or usual_tolerance(**inputs)
        if start is not None:
            inputs["start"] = np.array(_checked_pixel("start", start, inputs["valid"]))
            parameters.setdefault("automatic", False)
        super().__init__(inputs, seed, **parameters)

    def check(self, settings: Any) -> None:
        if settings.decided_by == "perceptron" and "scale" not in self.inputs:
            raise ValueError(
                "decided_by='perceptron' needs one: "
                "RegionGrowing(image, perceptron=Perceptron(image).run())."
            )

    def start(self) -> Land:
        inputs, valid = self.inputs, self.inputs["valid"]
        marks = np.zeros(valid.shape, np.int32)
        marks[~valid] = -1
        seed_row, seed_column = map(int, inputs.get("start", (-1, -1)))
        now = scalars(
            self.seed,
            **dict.fromkeys(["head", "waiting", "regions", "area", "asked", "row", "column"], 0),
            **dict.fromkeys(["by_hand", "by_perceptron"], False),
            free=int(valid.sum()),
            search=int(np.random.default_rng(self.seed).integers(valid.size)),
            period=1 << valid.size.bit_length(),
            chosen="start" in inputs,
            seed_row=seed_row,
            seed_column=seed_column,
            scale=float(inputs.get("scale", 0)),
        )
        none = read_only(np.zeros((0, 0))), read_only(np.zeros(0))
        layers = {name: inputs.get(name, none["biases" in name]) for name in LAYERS}
        land = Land(
            now,
            inputs["levels"],
            marks,
            queue=np.zeros((16, 2), np.int32),
            neighbors=np.zeros((8, 2), np.uint32),
            scores=np.zeros(8),
            accepted=np.zeros(8, bool),
            **layers,
            x=np.zeros(len(layers["hidden_weights"])),
            hidden=np.zeros(len(layers["hidden_biases"])),
            outputs=np.zeros(2),
        )
        return _made_ready(land, self.settings)

    def make_room(self) -> Land:
        return _made_ready(self.memory, self.settings)

    def snapshot(self, **common: Any) -> GrowthState:
        land, now = self.memory, self.memory.now
        done = -1 if self._line is None or now.chosen else self._line
        asked = now.asked if done >= 2 else 0
        return GrowthState(
            **common,
            labels=land.marks,
            n_regions=now.regions,
            frontier=_frontier(land),
            seed_pixel=(int(now.seed_row), int(now.seed_column)) if now.seed_row >= 0 else None,
            pixel=(int(now.row), int(now.column)) if done >= 1 else None,
            neighbors=land.neighbors[:asked].astype(int),
            accepted=land.accepted[:asked] if done >= 3 else None,
        )

    def introduce(self) -> str:
        return words.introduction(self.memory, self.settings)

    def summarize(self) -> str:
        return words.iteration(self.memory, self.settings)

    @edit
    def plant(self, pixel: Any) -> str:
        """Grow the next region from ``pixel``, a (row, column).

        A region that is still growing is given up, and so is the one that holds the pixel.
        """
        marks, now = self.memory.marks, self.memory.now
        row, column = _checked_pixel("pixel", pixel, self.inputs["valid"])
        given_up = {int(marks[row, column]), now.regions if now.waiting else 0} - {0}
        for region in sorted(given_up, reverse=True):
            members = marks == region
            marks[members] = 0
            marks[marks > region] -= 1
            now.free += members.sum()
            now.regions -= 1
        now.seed_row, now.seed_column, now.chosen, now.waiting = row, column, True, 0
        return words.planting(self.memory, sorted(given_up))


def _made_ready(land: Land, p: Settings) -> Land:
    """The land in step with the settings, and with room on the frontier for eight more pixels."""
    now = land.now
    now.by_perceptron = p.decided_by == "perceptron"
    now.converged = not (now.waiting or now.chosen or (now.free and p.automatic))
    if now.waiting + 8 > len(land.queue):
        land = land._replace(queue=enlarged(_frontier(land), 2 * len(land.queue), 2))
        now.head = 0
    return land


def _frontier(land: Land) -> np.ndarray:
    return land.queue.take(land.now.head + np.arange(land.now.waiting), axis=0, mode="wrap")


def _weights_of(perceptron: Perceptron, bands: int) -> dict[str, np.ndarray]:
    if not isinstance(perceptron, Perceptron):
        raise TypeError(
            f"perceptron must be such as Perceptron(image).run(), not {type(perceptron).__name__}."
        )
    if (known := perceptron.inputs["levels"].shape[2]) != bands:
        raise ValueError(
            f"perceptron knows colors of {known} bands, and image has {bands}. Train one on image."
        )
    state = perceptron.state
    if not state.iteration:
        raise ValueError("perceptron has learned nothing yet. Pass Perceptron(image).run().")
    scale = np.array(perceptron.memory.now.scale)
    return {name: getattr(state, name) for name in LAYERS} | {"scale": scale}


def _checked_pixel(name: str, pixel: Any, valid: np.ndarray) -> tuple[int, int]:
    if np.shape(pixel) != (2,):
        raise ValueError(f"{name} must be a (row, column), not {pixel!r}.")
    row = whole_number(f"The row of {name}", pixel[0], 0, valid.shape[0] - 1)
    column = whole_number(f"The column of {name}", pixel[1], 0, valid.shape[1] - 1)
    if not valid[row, column]:
        raise ValueError(f"{name} ({row}, {column}) has no data. Choose another.")
    return row, column
