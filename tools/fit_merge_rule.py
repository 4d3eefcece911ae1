"""Fit the rule of ``"gng-merge"``: ``python tools/fit_merge_rule.py BSDS500_FOLDER``.

It reads only the ``train`` split, and rewrites ``gngteach/algorithms/merge_rule.json``.

The rule learns, for a pair of touching regions, the chance that a pixel of one and a pixel of the
other lie in different regions of a person's segmentation. Which pairs arise depends on the rule,
so there are several rounds: merge every image with the rule so far, note the pairs, and fit again
on all that have been noted. Gray copies, small copies and drawings of flat shapes keep the rule
sound on images that are not color photos.

Afterward, choose the default threshold from the table that this prints:
``python -m benchmarks.quality gng-merge --split train --set threshold=0.45,0.5,0.55,0.6``.
"""

import argparse
import json

import cv2
import numba
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import gngteach as gt
from gngteach.algorithms import region_merging as lines
from gngteach.algorithms.merge_cues import CUES
from gngteach.algorithms.merge_rule import FITTED_FILE, Rule
from gngteach.segmentation.labels import connected_pieces, enlarged

HIDDEN, WEIGHT_DECAY, ROUNDS, DRAWINGS = 12, 1e-3, 3, 600
SPECK = 0.002  # Under this share of the image, a region is taught to be less worth keeping.
FIRST_POWERS = {"small_area": 0.7, "colors": 0.6, "textures": 0.4, "edge": 1.5, "large_busy": -1}


def drawing(random):
    """Flat patches, shapes and noise, of random size, bands and contrast; and the truth."""
    height = int(np.exp(random.uniform(np.log(24), np.log(600))))
    width, bands = int(height * random.uniform(0.7, 1.6)), random.choice([1, 1, 3, 3, 3, 2, 6])
    y, x = np.mgrid[:height, :width] / np.reshape([height, width], (2, 1, 1))
    kind = random.integers(4)
    if kind == 0:
        sites = random.random((random.integers(2, 12), 2, 1, 1))
        truth = np.hypot(y - sites[:, 0], x - sites[:, 1]).argmin(axis=0)
    elif kind == 1:
        truth = (y * random.integers(1, 5)).astype(int) * 8 + (x * random.integers(1, 7)).astype(
            int
        )
    else:
        truth = np.zeros((height, width), int)
    for _ in range(random.integers(0, 7) if kind > 1 else random.integers(0, 2)):
        center, radii = random.uniform(0.1, 0.9, 2), random.uniform(0.05, 0.3, 2)
        offsets = np.abs([(y - center[0]) / radii[0], (x - center[1]) / radii[1]])
        truth[np.linalg.norm(offsets, random.choice([1, 2, np.inf]), axis=0) < 1] = truth.max() + 1
    truth = connected_pieces(truth)
    colors, gap = [random.random(bands)], random.uniform(0.1, 0.4)
    while len(colors) <= truth.max():
        color, gap = random.random(bands), gap * 0.995
        if np.linalg.norm(colors - color, axis=1).min() > gap:
            colors.append(color)
    image = np.array(colors)[truth]
    if random.random() < 0.2:
        image = cv2.GaussianBlur(image, (0, 0), random.uniform(0.5, 1.5)).reshape(image.shape)
    image += random.normal(0, gap * random.uniform(0, 0.8) ** 1.5, image.shape)
    if random.random() < 0.2:
        for patch in range(1, truth.max() + 1):  # Each patch but one gets a texture of its own.
            across, down = random.uniform(0.3, 2, 2)
            grain = cv2.GaussianBlur(random.normal(size=truth.shape), (0, 0), across, sigmaY=down)
            grain *= random.uniform(0.03, 0.2) / grain.std()
            image[truth == patch] += grain[truth == patch, None]
    impulses = random.random(truth.shape) < random.choice([0, 0, 0, 0.02, 0.05])
    image[impulses] = random.random((impulses.sum(), bands))
    return image.clip(0, 1), [truth]


def example(image, truths, seed, weight):
    """An image's graph; each cell's pixels in each true region of each person; and a weight."""
    graph = gt.region_graph(image, seed)
    cells, count = enlarged(graph.cells, truths[0].shape), len(graph.regions)
    sizes = [int(truth.max()) + 1 for truth in truths]
    overlaps = [
        np.bincount((cells * size + truth).ravel(), minlength=count * size).reshape(count, size)
        for truth, size in zip(truths, sizes, strict=True)
    ]
    return graph, np.hstack(overlaps) / cells.size, len(truths), weight


def examples(photos):
    found = []
    for _, image, truths in photos:
        small = cv2.resize(image, None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)
        found += [example(image, truths, seed, 1) for seed in range(3)]
        found += [example(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), truths, 3, 0.5)]
        found += [example(small, truths, 4, 0.3)]
    random = np.random.default_rng(0)
    return found + [example(*drawing(random), seed, 0.4) for seed in range(DRAWINGS)]


@numba.njit
def noted_pairs(g, p, overlaps, people, rate, random):
    """Merge to the end. Each row is a pair that was priced: its cues, its chance, its weight.

    A mistake between large regions matters more, so small pairs are noted less often.
    """
    rows = []
    while g.now.cheapest >= 0:
        crowd = max(1.0, g.now.stale / 8) if g.now.pair >= 0 else 1.0
        for pair in g.stale[: g.now.stale]:
            a, b = overlaps[g.pairs[pair, 0]], overlaps[g.pairs[pair, 1]]
            first, second = a.sum() / people, b.sum() / people
            weight = rate * (100 * first * second / (first + second)) ** 0.7 / crowd**0.5
            if random.random() < weight:
                apart = 1 - (a * b).sum() / (people * first * second)
                apart *= min(1.0, min(first, second) / SPECK)
                rows.append(np.append(g.cues[pair], [apart, max(weight, 1.0)]))
        lines.pick_cheapest(g, p)
        overlaps[g.now.a] += overlaps[g.now.b]
        lines.merge_regions(g, p)
        lines.join_borders(g, p)
        lines.price_pairs(g, p)
        lines.stop_if_costly(g, p)
    return rows


def harvest(cases, rule, rate, random):
    tables = []
    for graph, overlaps, people, weight in cases:
        run = gt.RegionMerging(graph, rule=rule)
        rows = noted_pairs(run.memory, run.settings, overlaps.copy(), people, rate * weight, random)
        tables.append(np.reshape(rows, (-1, len(CUES) + 2)).astype(np.float32))
    return np.vstack(tables)


def fit(table, random, steps):
    """The rule with the least weighted cross-entropy, by L-BFGS on standardized cues."""
    logs, chances, weights = np.log(table[:, :-2]), table[:, -2], table[:, -1] / table[:, -1].sum()
    mean, spread = logs.mean(axis=0, dtype=float), logs.std(axis=0, dtype=float)
    z = np.column_stack([(logs - mean) / spread, np.ones(len(logs))]).astype(np.float32)
    floors = np.float32([-np.inf] + [0] * HIDDEN)  # The first unit is linear.

    def loss(flat):
        values = flat.reshape(-1, HIDDEN + 1).astype(np.float32)
        values[-1, 0] = 1
        active = np.maximum(z @ values[:-1], floors)
        scores = active @ values[-1]
        errors = weights * (expit(scores) - chances)
        inner = z.T @ ((active > floors) * errors[:, None]) * values[-1]
        decayed = values * (np.arange(len(values)) != len(CUES))[:, None]
        gradient = np.vstack([inner, errors @ active]) + WEIGHT_DECAY * decayed
        gradient[-1, 0] = 0
        entropy = (weights * (np.logaddexp(0, scores) - chances * scores)).sum(dtype=float)
        return entropy + WEIGHT_DECAY / 2 * (decayed**2).sum(), gradient.ravel().astype(float)

    start = random.normal(0, 0.2, (len(CUES) + 2) * (HIDDEN + 1))
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": steps})
    values = found.x.reshape(-1, HIDDEN + 1)
    values[-1, 0] = 1
    raw = values[:-2] / spread[:, None]
    return Rule(raw, values[-2] - mean @ raw, values[-1], np.exp(mean))


def fitted(cases):
    random, powers = np.random.default_rng(0), np.array([[FIRST_POWERS.get(x, 0.0)] for x in CUES])
    rule, tables = Rule(powers, np.zeros(1), np.ones(1), np.ones(len(CUES))), []
    for round_ in range(1, ROUNDS + 1):
        tables.append(harvest(cases, rule, 0.03 * round_**1.5, random))
        rule = fit(np.vstack(tables), random, 500 if round_ == ROUNDS else 100)
        print(f"Round {round_}: fitted on {sum(map(len, tables)):,} pairs.", flush=True)
    return rule


def save(rule):
    def numbers(values):
        return json.dumps(np.round(values, 4).tolist())

    def by_cue(values):
        rows = (f'    "{name}": {numbers(x)}' for name, x in zip(CUES, values, strict=True))
        return "{\n" + ",\n".join(rows) + "\n  }"

    parts = by_cue(rule.weights), numbers(rule.biases), numbers(rule.outputs), by_cue(rule.typical)
    body = ",\n".join(f'  "{name}": {x}' for name, x in zip(Rule._fields, parts, strict=True))
    FITTED_FILE.write_text(f"{{\n{body}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("folder", help="the unpacked BSDS500 archive")
    train = list(gt.datasets.bsds500(parser.parse_args().folder, "train"))
    save(fitted(examples(train)))
