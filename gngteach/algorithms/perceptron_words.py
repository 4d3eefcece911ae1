"""What each line of the perceptron says about itself, with the real numbers."""

from typing import Any

import numpy as np

from .pixel_pairs import IMPULSE, NEAR_MISS, SAME, SIMILAR, WHITE
from .state import number, vector

MISTAKE = 1  # the bit of Perceptron.event_names
ANSWERS = "no", "yes"
KINDS = {
    SAME: "two undamaged neighbors",
    SIMILAR: "a pixel and a close copy",
    IMPULSE: "an impulse and its neighbor",
    NEAR_MISS: "a pixel and a copy moved too far",
}


def introduction(net: Any, p: Any) -> str:
    yes, (inputs, units) = int(net.answers.sum()), net.hidden_weights.shape
    return (
        f"The {inputs}-{units}-2 network starts with random weights. The image gave it {yes:,} "
        f"pairs of colors that belong together (yes), and {len(net.answers) - yes:,} that do not "
        "(no)."
    )


def pair(net: Any, p: Any) -> str:
    first, second = (vector(color.round(2)) for color in net.pairs[net.now.sample] / WHITE)
    return f"The colors {first} and {second} are {_origin(net)}"


def hidden(net: Any, p: Any) -> str:
    return (
        f"Each hidden unit weighs the {len(net.x)} inputs, and squashes the sum to between 0 and "
        f"1: h = {vector(net.hidden.round(2))}. Above ½: {(net.hidden > 0.5).sum()} of "
        f"{len(net.hidden)}."
    )


def outputs(net: Any, p: Any) -> str:
    no, yes = net.outputs
    return (
        f"The two outputs weigh the hidden units, and share out 100%: no gets {no:.1%} and yes "
        f"{yes:.1%}. The network says {ANSWERS[int(yes > 0.5)]}."
    )


def loss(net: Any, p: Any) -> str:
    now = net.now
    return (
        f"The right answer, {ANSWERS[now.answer]}, got a probability of "
        f"{number(net.outputs[now.answer])}. The loss is minus its logarithm: "
        f"{number(abs(now.loss))}."
    )


def blame(net: Any, p: Any) -> str:
    worst = np.abs(net.hidden_deltas).argmax()
    return (
        f"Each output is off by {number(np.abs(net.output_deltas).max())}. That flows back along "
        f"the weights. The loss depends most on hidden unit {worst}, with a slope of "
        f"{number(net.hidden_deltas[worst])}."
    )


def descent(net: Any, p: Any) -> str:
    count = net.hidden_weights.size + net.output_weights.size + len(net.hidden) + 2
    slopes = np.abs(net.hidden_deltas).max() * max(1, np.abs(net.x).max()), *net.output_deltas
    return (
        f"All {count:,} weights and biases step downhill, at the rate {number(net.now.rate)}. "
        f"The largest change is {number(net.now.rate * np.abs(slopes).max())}."
    )


def iteration(net: Any, p: Any) -> str:
    said = int(net.outputs[1] > 0.5)
    how = "wrongly" if net.now.events & MISTAKE else "rightly"
    return (
        f"The colors were {_origin(net)} The network {how} said {ANSWERS[said]}, "
        f"{net.outputs[said]:.0%} sure: a loss of {number(abs(net.now.loss))}."
    )


def _origin(net: Any) -> str:
    now = net.now
    distance = np.linalg.norm(np.subtract(*(net.pairs[now.sample] / WHITE)))
    return (
        f"{KINDS[net.kinds[now.sample]]}, {distance:.3f} apart, so the answer is "
        f"{ANSWERS[now.answer]}."
    )
