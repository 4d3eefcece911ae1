"""The rule that turns a pair's cues into the cost of merging it, from 0 to 1.

A rule is a perceptron with one hidden layer. With z the logarithms of the cues,

    h = z · weights + biases,   score = h₀ + Σ outputs_j · max(h_j, 0),   cost = 1 / (1 + e^−score)

so a rule with the one column h₀ is a product of powers of the cues. ``tools/fit_merge_rule.py``
fits the default rule, whose cost estimates the chance that people would keep the two regions apart.
"""

import difflib
import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .compiled import kernel
from .memory import read_only
from .merge_cues import CUES
from .parameters import Parameter

FITTED_FILE = Path(__file__).with_suffix(".json")
FAMILIES = tuple(dict.fromkeys(family for family, _ in CUES.values()))


class Rule(NamedTuple):
    weights: np.ndarray  # (cues, units)
    biases: np.ndarray  # (units,)
    outputs: np.ndarray  # (units,); the first is not used
    typical: np.ndarray  # (cues,): the usual cues of a pair, with which explanations compare


@cache
def fitted_rule() -> Rule:
    table = json.loads(FITTED_FILE.read_text(encoding="utf-8"))
    weights, typical = ([table[part][name] for name in CUES] for part in ("weights", "typical"))
    return Rule(
        *(read_only(x, float) for x in (weights, table["biases"], table["outputs"], typical))
    )


def as_rule(rule: Rule | Mapping[str, float] | None) -> Rule:
    """The fitted rule, or a product of powers of cues in which a typical pair costs one half."""
    if rule is None or isinstance(rule, Rule):
        return rule or fitted_rule()
    if not isinstance(rule, Mapping) or not rule:
        raise TypeError(
            f"rule must map cues to powers, such as {{'colors': 1, 'edge': 2}}; not {rule!r}."
        )
    for name in rule:
        if name not in CUES:
            close = difflib.get_close_matches(str(name), CUES, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"The cues are: {', '.join(CUES)}."
            raise ValueError(f"rule has no cue {name!r}. {hint}")
    powers = np.array(
        [Parameter("", -100, 100, name=f"rule[{x!r}]").check(rule.get(x, 0)) for x in CUES]
    )
    typical = fitted_rule().typical
    return Rule(powers[:, None], np.array([-powers @ np.log(typical)]), np.ones(1), typical)


@kernel
def score_of(cues: np.ndarray, rule: Any, hidden: np.ndarray) -> float:
    """The log-odds of a pair's cost. ``rule`` has a rule's fields; ``hidden`` is working space."""
    for unit in range(len(hidden)):
        hidden[unit] = rule.biases[unit]
    for cue in range(len(cues)):
        z = math.log(cues[cue])
        for unit in range(len(hidden)):
            hidden[unit] += z * rule.weights[cue, unit]
    score = hidden[0]
    for unit in range(1, len(hidden)):
        score += rule.outputs[unit] * max(hidden[unit], 0.0)
    return score


def cost_of(score: Any) -> Any:
    """1 / (1 + e^−score), for a number or an array, without overflow."""
    return 0.5 + 0.5 * np.tanh(score / 2)


def evidence(cues: np.ndarray, rule: Any) -> np.ndarray:
    """What each of ``FAMILIES`` adds to a pair's score, beside typical cues in its place.

    A negative number speaks for merging.
    """
    families = np.array([family for family, _ in CUES.values()])
    hidden = np.zeros(len(rule.biases))
    others = [np.where(families == family, rule.typical, cues) for family in FAMILIES]
    own, *without = (score_of(np.array(x), rule, hidden) for x in (cues, *others))
    return own - np.array(without)
