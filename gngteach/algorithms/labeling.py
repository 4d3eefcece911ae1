"""Labeling millions of points with their nearest prototype.

Prototypes are first ranked in single precision by ‖w‖² − 2 w·x, which is several times as fast
as ‖x − w‖². The few points whose best two are too close to call are then measured by the plain
formula, so the answers are exactly that formula's, on every processor.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from .compiled import allocating_kernel, kernel
from .nearest import smallest, squared_distances

BLOCK = 256  # Points are ranked this many at a time, which fits the processor's first cache.
CHUNK = 64 * BLOCK  # Points for one call of the kernel. Ctrl-C is heard between calls.
AT_ONCE = 4  # Units that are ranked in one pass over a block.
NEVER = 1e30  # A score that cannot win.
EPSILON = 2.0**-23  # The spacing of single-precision numbers, as a share of their size.

Four = tuple[float, float, float, float]  # One number for each unit of a pass.


def nearest_prototype(points: np.ndarray, prototypes: np.ndarray) -> np.ndarray:
    """The index of the prototype nearest to each row of ``points``. Ties go to the first."""
    weights = np.array(np.transpose(prototypes), np.float64, order="C")
    features, units = weights.shape
    center = weights.mean(axis=1)
    moved = weights.T - center
    lengths = (moved**2).sum(axis=1)
    scale = 1 / max(np.sqrt(lengths.max()), 1e-100)  # It brings all into the unit ball.
    # A row for each unit: −2w, padded to at least three features, and last ‖w‖².
    terms = np.zeros((units + -units % AT_ONCE, max(features, 3) + 1), np.float32)
    terms[:units, :features], terms[:units, -1] = -2 * scale * moved, lengths * scale**2
    terms[units:, -1] = NEVER
    mask = 2 ** (len(terms) - 1).bit_length() - 1
    labels = np.empty(len(points), np.int32)
    for start in range(0, len(points), CHUNK):
        numbers = np.array(points[start : start + CHUNK], np.float64, order="C").reshape(-1)
        _label(numbers, weights, terms, center, scale, mask, labels[start : start + CHUNK])
    return labels


@allocating_kernel
def _label(
    numbers: np.ndarray,
    weights: np.ndarray,
    terms: np.ndarray,
    center: np.ndarray,
    scale: float,
    mask: int,
    labels: np.ndarray,
) -> None:
    features, units = weights.shape
    block = np.empty((terms.shape[1] - 1, BLOCK), np.float32)
    partial, exact = np.empty(AT_ONCE * BLOCK, np.float32), np.empty(units)
    best, second = np.empty(BLOCK, np.float32), np.empty(BLOCK, np.float32)
    for feature in range(len(block)):
        for i in range(BLOCK):
            block[feature, i] = 0
    for start in range(0, len(labels), BLOCK):
        size = min(BLOCK, len(labels) - start)
        part, found = numbers[start * features :], labels[start:]
        if features == 3:  # With a constant count, the copy is vectorized.
            for i in range(size):
                for feature in range(3):
                    block[feature, i] = (part[3 * i + feature] - center[feature]) * scale
        else:
            for feature in range(features):
                for i in range(size):
                    x = part[np.uint64(features * i + feature)]
                    block[feature, i] = (x - center[feature]) * scale
        _rank(block, terms, mask, partial, best, second)
        if _call_winners(block, mask, partial, best, second, found, size):
            for i in range(size):
                if found[i] < 0:
                    point = part[i * features : (i + 1) * features]
                    squared_distances(weights, units, point, exact)
                    found[i] = smallest(exact, units, -1)


@kernel
def _rank(
    block: np.ndarray,
    terms: np.ndarray,
    mask: int,
    partial: np.ndarray,
    best: np.ndarray,
    second: np.ndarray,
) -> None:
    """Each point's two lowest scores. The ``mask`` bits of a score are given over to its unit."""
    features, keep = len(block), np.int32(~mask)
    for i in range(BLOCK):
        best[i] = second[i] = NEVER
    for first in range(0, len(terms), AT_ONCE):
        u, v, w = _four(terms, first, 0), _four(terms, first, 1), _four(terms, first, 2)
        lengths = _four(terms, first, features)
        if features == 3:
            for i in range(BLOCK):
                scores = _add(u, block[0, i], _add(v, block[1, i], _add(w, block[2, i], lengths)))
                best[i], second[i] = _two_lowest(scores, first, keep, best[i], second[i])
            continue
        for feature in range(3, features):
            more = _four(terms, first, feature)
            for i in range(BLOCK):
                scores = _add(more, block[feature, i], _get(partial, i) if feature > 3 else lengths)
                for k in range(AT_ONCE):
                    partial[k * BLOCK + i] = scores[k]
        for i in range(BLOCK):
            so_far = _get(partial, i)
            scores = _add(u, block[0, i], _add(v, block[1, i], _add(w, block[2, i], so_far)))
            best[i], second[i] = _two_lowest(scores, first, keep, best[i], second[i])


@kernel
def _four(terms: np.ndarray, unit: int, at: int) -> Four:
    return terms[unit, at], terms[unit + 1, at], terms[unit + 2, at], terms[unit + 3, at]


@kernel
def _get(partial: np.ndarray, i: int) -> Four:
    return partial[i], partial[BLOCK + i], partial[2 * BLOCK + i], partial[3 * BLOCK + i]


@kernel
def _add(w: Four, x: float, to: Four) -> Four:
    return _fma(w[0], x, to[0]), _fma(w[1], x, to[1]), _fma(w[2], x, to[2]), _fma(w[3], x, to[3])


@kernel
def _two_lowest(scores: Four, first: int, keep: Any, one: Any, two: Any) -> tuple[float, float]:
    for k in range(AT_ONCE):
        bits = np.int32(np.float32(scores[k]).view(np.int32) & keep)
        score = np.int32(bits | np.int32(first + k)).view(np.float32)
        loser = one if one > score else score  # Unlike max(), this is one instruction.
        one, two = one if one < score else score, two if two < loser else loser
    return one, two


@kernel
def _call_winners(
    block: np.ndarray,
    mask: int,
    reach: np.ndarray,
    best: np.ndarray,
    second: np.ndarray,
    found: np.ndarray,
    size: int,
) -> int:
    """Write each winner whose lead rounding cannot explain, else -1. Count those in doubt."""
    for i in range(BLOCK):
        reach[i] = 2  # With ‖x‖² added, this bounds the terms of every score.
    for feature in range(len(block)):
        for i in range(BLOCK):
            reach[i] += block[feature, i] * block[feature, i]
    summing, masking = np.float32((len(block) + 5) * EPSILON), np.float32((mask + 2) * EPSILON)
    doubts, bits = 0, best.view(np.int32)
    for i in range(size):
        sure = second[i] - best[i] > summing * reach[i] + masking * (abs(best[i]) + abs(second[i]))
        found[i] = bits[i] & mask if sure else -1
        doubts += not sure
    return doubts


@register_jitable(fastmath={"contract"}, forceinline=True)
def _fma(a: float, b: float, c: float) -> float:
    """A fused multiply-add, where the processor has one."""
    return a * b + c
