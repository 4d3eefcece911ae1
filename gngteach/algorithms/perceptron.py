"""A three-layer perceptron that learns from one image which pixels belong together.

The network is Belim and Larionov's: two colors in, 50 sigmoid units, and "no" or "yes" out. Each
line of the pseudocode is one function of the network ``net`` and the parameters ``p``.
"""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

import numpy as np

from . import perceptron_words as words
from .base import Algorithm
from .compiled import kernel, random_index
from .memory import Scalars, copy_of, scalars
from .parameters import Parameter
from .perceptron_words import MISTAKE
from .pixel_pairs import RECIPES, WHITE, as_levels, levels_of, training_set, usual_tolerance
from .points import checked_table
from .state import Line, State
from .trace import Trace, begin_iteration, end_iteration

NO, YES = 0, 1
TOLERANCE = Parameter(
    "Colors nearer than this belong together; a band runs from 0 to 1. Unless you give it, it is "
    "estimated from the image's noise.",
    0.001,
    symbol="τ",
    slider=(0.005, 0.3),
)
TrainingSetName = Annotated[
    str,
    Parameter(
        "Where the examples of yes come from: colors within the tolerance, undamaged neighbors, "
        "or nowhere, as in the paper.",
        choices=tuple(RECIPES),
        live=False,
    ),
]
HiddenUnits = Annotated[
    int, Parameter("The size of the hidden layer.", 1, 1000, slider=(1, 100), live=False)
]


class Settings(NamedTuple):
    training_set: TrainingSetName = "tolerance"
    tolerance: Annotated[float, replace(TOLERANCE, live=False)] = 0.05
    noise: Annotated[
        float, Parameter("The share of pixels damaged.", 0.001, 1, "p", (0.01, 0.5), live=False)
    ] = 0.1
    hidden_units: HiddenUnits = 50
    rate: Annotated[
        float, Parameter("The first learning rate; it falls as the run goes.", 0, 10, "ε", (0, 1))
    ] = 0.1
    iterations: Annotated[int, Parameter("The budget of training pairs.", 0)] = 40_000


class Network(NamedTuple):
    now: Scalars  # single numbers: sample, answer, scale, loss, rate
    pairs: np.ndarray  # (samples, 2, bands): the training set
    answers: np.ndarray
    kinds: np.ndarray
    places: np.ndarray
    impulses: np.ndarray
    hidden_weights: np.ndarray  # W: (inputs, hidden units)
    hidden_biases: np.ndarray  # b
    output_weights: np.ndarray  # U: (2, hidden units)
    output_biases: np.ndarray  # c
    x: np.ndarray  # (inputs,)
    hidden: np.ndarray  # h
    outputs: np.ndarray  # (2,): the probabilities of no and yes
    output_deltas: np.ndarray  # how the loss changes with each unit's weighted sum
    hidden_deltas: np.ndarray


LAYERS = "hidden_weights", "hidden_biases", "output_weights", "output_biases"


@kernel
def draw_pair(net: Network, p: Settings) -> None:
    now = net.now
    now.sample = random_index(now.key, now.iteration, len(net.pairs))
    now.answer = net.answers[now.sample]
    set_inputs(net, net.pairs[now.sample, 0], net.pairs[now.sample, 1])


@kernel
def activate_hidden(net: Network, p: Any) -> None:
    hidden = net.hidden
    for j in range(len(hidden)):
        hidden[j] = net.hidden_biases[j]
    for i in range(len(net.x)):
        x = net.x[i]
        for j in range(len(hidden)):
            hidden[j] += net.hidden_weights[i, j] * x
    for j in range(len(hidden)):
        hidden[j] = sigmoid(hidden[j])


@kernel
def activate_outputs(net: Network, p: Any) -> None:
    no, yes = net.output_biases[NO], net.output_biases[YES]
    for j in range(len(net.hidden)):
        no += net.output_weights[NO, j] * net.hidden[j]
        yes += net.output_weights[YES, j] * net.hidden[j]
    # The softmax of two scores is the sigmoid of their difference.
    net.outputs[NO], net.outputs[YES] = sigmoid(no - yes), sigmoid(yes - no)


@kernel
def find_loss(net: Network, p: Settings) -> None:
    now = net.now
    now.loss = -math.log(net.outputs[now.answer])
    if (net.outputs[YES] > 0.5) != (now.answer == YES):
        now.events |= MISTAKE


@kernel
def backpropagate(net: Network, p: Settings) -> None:
    no = net.outputs[NO] - (net.now.answer == NO)
    yes = net.outputs[YES] - (net.now.answer == YES)
    net.output_deltas[NO], net.output_deltas[YES] = no, yes
    for j in range(len(net.hidden)):
        blame = net.output_weights[NO, j] * no + net.output_weights[YES, j] * yes
        net.hidden_deltas[j] = blame * net.hidden[j] * (1 - net.hidden[j])


@kernel
def descend(net: Network, p: Settings) -> None:
    rate = p.rate * max(1 - net.now.iteration / max(p.iterations, 1), 0.01)
    net.now.rate = rate
    for k in (NO, YES):
        step = rate * net.output_deltas[k]
        net.output_biases[k] -= step
        for j in range(len(net.hidden)):
            net.output_weights[k, j] -= step * net.hidden[j]
    for j in range(len(net.hidden)):
        net.hidden_biases[j] -= rate * net.hidden_deltas[j]
    for i in range(len(net.x)):
        step = rate * net.x[i]
        for j in range(len(net.hidden)):
            net.hidden_weights[i, j] -= step * net.hidden_deltas[j]


@kernel
def loop(net: Network, p: Settings, trace: Trace) -> None:
    while begin_iteration(net.now, trace):
        draw_pair(net, p)
        activate_hidden(net, p)
        activate_outputs(net, p)
        find_loss(net, p)
        backpropagate(net, p)
        descend(net, p)
        end_iteration(net.now, trace, measure(net))


@kernel
def measure(net: Network) -> tuple[float, float]:
    return net.now.loss, 1.0 if net.now.events & MISTAKE else 0.0


@kernel
def set_inputs(net: Any, first: np.ndarray, second: np.ndarray) -> None:
    """x is the first color, from −1 to 1, and then the step to the second, in tolerances.

    Two plain colors say the same, but a small step between them would need huge weights.
    """
    for band in range(len(first)):
        net.x[band] = first[band] * (2 / WHITE) - 1
        net.x[len(first) + band] = (np.float64(second[band]) - first[band]) * net.now.scale


@kernel
def sigmoid(z: float) -> float:
    """1 / (1 + exp(−z)) to ten digits, with z held within ±40.

    exp(−z) is the 256th power of exp(−z / 256), whose series is short. Unlike a call to ``exp``,
    this lets the processor work on several units at once.
    """
    small, power = min(max(z, -40.0), 40.0) / -256, 1.0
    for term in range(8, 0, -1):
        power = 1 + power * (small * (1 / term))
    for _ in range(8):
        power *= power
    return 1 / (1 + power)


@kernel
def chance_of_yes(net: Any, first: np.ndarray, second: np.ndarray) -> float:
    """The network's answer for two colors, given as levels."""
    set_inputs(net, first, second)
    activate_hidden(net, None)
    activate_outputs(net, None)
    return net.outputs[YES]


@kernel
def _answer_all(net: Network, first: np.ndarray, second: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(out)):
        out[row] = chance_of_yes(net, first[row], second[row])


@dataclass(frozen=True, eq=False, repr=False)
class PerceptronState(State):
    hidden_weights: np.ndarray  #: (2 · bands, hidden units)
    hidden_biases: np.ndarray  #: (hidden units,)
    output_weights: np.ndarray  #: (2, hidden units): "no", then "yes"
    output_biases: np.ndarray  #: (2,)
    pair: np.ndarray | None  #: (2, bands): the colors being learned from; None at the start.
    answer: int | None  #: 1 if they belong together, else 0.
    place: np.ndarray | None  #: The row and column of the pixel that they were made from.
    signal: np.ndarray | None  #: (2 · bands,): the inputs x
    hidden: np.ndarray | None  #: (hidden units,), once this pair has reached them
    outputs: np.ndarray | None  #: The probabilities of "no" and "yes", likewise.
    loss: float | None  #: −log of the probability of the right answer, likewise.


class Perceptron(Algorithm[PerceptronState]):
    """A network that learns whether two neighboring pixels belong to one region.

    One iteration is one training pair. ``image`` is an array, (height, width) or (height, width,
    bands); masked pixels are left out. Colors count from 0 to 1, on the scale of
    :func:`gngteach.images.to_unit`. It needs no labels: see :func:`training_set`.

    >>> net = Perceptron([[51, 51, 180]], tolerance=0.1).run()
    >>> net.predict([[0.2], [0.2]], [[0.25], [0.7]]).tolist()
    [True, False]
    """

    Settings = Settings
    event_names = ("mistake",)
    curve_names = ("loss", "mistakes")
    loop = staticmethod(loop)
    measure = staticmethod(measure)
    lines = (
        Line("Draw two colors x, and their answer y", draw_pair, words.pair),
        Line("Hidden layer: h ← sigmoid(W x + b)", activate_hidden, words.hidden),
        Line("Outputs no, yes: P ← softmax(U h + c)", activate_outputs, words.outputs),
        Line("Loss: E ← −log P_y", find_loss, words.loss),
        Line("Backpropagate: each unit's share of E", backpropagate, words.blame),
        Line("Every weight: w ← w − ε ∂E/∂w", descend, words.descent),
    )

    def __init__(self, image: Any, seed: int = 0, **parameters: Any) -> None:
        inputs = levels_of(image)._asdict()
        if parameters.get("tolerance") is None:
            parameters["tolerance"] = usual_tolerance(**inputs)
        super().__init__(inputs, seed, **parameters)

    def start(self) -> Network:
        p, levels, valid = self.settings, self.inputs["levels"], self.inputs["valid"]
        inputs, units = 2 * levels.shape[2], p.hidden_units
        random = np.random.default_rng([self.seed, 1])
        return Network(
            scalars(
                self.seed, sample=-1, answer=0, scale=1 / (WHITE * p.tolerance), loss=0.0, rate=0.0
            ),
            *training_set(levels, valid, p.training_set, p.tolerance, p.noise, self.seed),
            hidden_weights=random.normal(0, 1, (inputs, units)),
            hidden_biases=random.normal(0, 1, units),
            output_weights=random.normal(0, 0.1, (2, units)),
            output_biases=np.zeros(2),
            x=np.zeros(inputs),
            hidden=np.zeros(units),
            outputs=np.zeros(2),
            output_deltas=np.zeros(2),
            hidden_deltas=np.zeros(units),
        )

    def snapshot(self, **common: Any) -> PerceptronState:
        net, now = self.memory, self.memory.now
        done = -1 if self._line is None else self._line
        return PerceptronState(
            **common,
            **{name: getattr(net, name) for name in LAYERS},
            pair=net.pairs[now.sample] / WHITE if done >= 0 else None,
            answer=now.answer if done >= 0 else None,
            place=net.places[now.sample] if done >= 0 else None,
            signal=net.x if done >= 0 else None,
            hidden=net.hidden if done >= 1 else None,
            outputs=net.outputs if done >= 2 else None,
            loss=now.loss if done >= 3 else None,
        )

    def introduce(self) -> str:
        return words.introduction(self.memory, self.settings)

    def summarize(self) -> str:
        return words.iteration(self.memory, self.settings)

    @property
    def examples(self) -> tuple[np.ndarray, np.ndarray]:
        """The training set: (pairs, 2, bands) colors from 0 to 1, and whether each is a yes."""
        return self.memory.pairs / WHITE, self.memory.answers == YES

    def probability(self, first: Any, second: Any) -> np.ndarray:
        """How sure the network is of yes, for (pairs, bands) colors from 0 to 1, row by row."""
        bands = self.inputs["levels"].shape[2]
        tables = [checked_table(first, "first", bands), checked_table(second, "second", bands)]
        if len(tables[0]) != len(tables[1]):
            raise ValueError("first and second must have the same number of rows.")
        if not all(table.min() >= 0 and table.max() <= 1 for table in tables):
            raise ValueError("first and second must be from 0 to 1. Divide 8-bit colors by 255.")
        with self.lock:
            net = copy_of(self.memory)
        chances = np.empty(len(tables[0]))
        _answer_all(net, as_levels(tables[0]), as_levels(tables[1]), chances)
        return chances

    def predict(self, first: Any, second: Any) -> np.ndarray:
        """Whether each pair of colors belongs to one region."""
        return self.probability(first, second) > 0.5
