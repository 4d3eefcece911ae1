"""The claims of Belani's thesis, measured: ``python -m benchmarks.claims.thesis``.

The scores against people need BSDS500 in the folder that ``GNGTEACH_TEST_DATA`` names.
"""

import os
from pathlib import Path

import networkx as nx
import numpy as np

import gngteach as gt
from gngteach.metrics import adjusted_rand_index, pool, score
from gngteach.segmentation.labels import connected_pieces
from gngteach.segmentation.painting import color_error, mean_colors
from gngteach.segmentation.thesis import Steps

PHOTOS = [gt.datasets.photo(name) for name in ("coffee", "chelsea", "astronaut", "rocket")]
SEEDS = range(3)
PRINTED = {"spatial_factor": 0.5, "deletions": 35, "window": 7}
SETTINGS = {"printed": PRINTED, "70 deletions": PRINTED | {"deletions": 70}, "defaults": {}}


def runs(**parameters):
    return [gt.segment(photo, "gng", seed, **parameters) for photo in PHOTOS for seed in SEEDS]


def show(title, values, spec=".4f"):
    print(f"  {title:<44}", *(f"{value:{spec}}" for value in values))


def error_without_oldest(steps, deletions):
    graph = steps.result.stages[0].algorithm.graph()
    oldest = sorted(graph.edges, key=lambda edge: -graph.edges[edge]["age"])
    graph.remove_edges_from(oldest[:deletions])
    component = np.empty(len(graph), np.int32)
    for number, units in enumerate(nx.connected_components(graph)):
        component[list(units)] = number
    labels = component[steps.units]
    return color_error(steps.photo, labels, mean_colors(steps.photo, labels))


def deletions():
    counts = range(0, 101, 20)
    print(f"MSE after {', '.join(map(str, counts))} deletions, at spatial factor 0.3")
    steps = [Steps(result) for result in runs(deletions=0, window=1)]
    show("the longest edges", np.mean([x.errors().take(counts, mode="clip") for x in steps], 0))
    show("the oldest", [np.mean([error_without_oldest(x, n) for x in steps]) for n in counts])
    show("edges in the network", [np.mean([len(x.network.edges) for x in steps])], ".0f")
    show("MSE with each unit a segment", [np.mean([x.errors()[-1] for x in steps])])


def spatial_factor():
    factors = 0, 0.1, 0.3, 0.5, 0.7, 0.9
    print(f"At spatial factors {', '.join(map(str, factors))}")
    for count in (0, 35):
        results = [runs(spatial_factor=x, deletions=count, window=1) for x in factors]
        show(f"MSE, {count} deletions", [np.mean([x.mse for x in own]) for own in results])
        show("  segments", [np.mean([x.n_segments for x in own]) for own in results], "6.1f")
    variances = [(photo / 255).var(axis=(0, 1)).mean() for photo in PHOTOS]
    show("the photos' variance", [np.mean(variances)])


def mode_filter():
    print("With windows of 1, 3, 7, 15, after 70 deletions")
    results = [runs(deletions=70, window=window) for window in (1, 3, 7, 15)]
    pieces = [[connected_pieces(x.labels).max() + 1 for x in own] for own in results]
    show("connected pieces", np.mean(pieces, axis=1), "6.0f")
    show("MSE", [np.mean([x.mse for x in own]) for own in results])


def settings():
    print("The largest segment's share of the photos; the mean and lowest ARI on 30 noisy scenes")
    scenes = [gt.datasets.scene(seed, noise=10, bands=b) for seed in range(10) for b in (1, 3, 5)]
    for title, setting in SETTINGS.items():
        shares = [np.bincount(x.labels.ravel()).max() / x.labels.size for x in runs(**setting)]
        found = [adjusted_rand_index(gt.segment(x, "gng", **setting).labels, y) for x, y in scenes]
        show(title, [np.mean(shares), np.mean(found), min(found)], ".3f")


def against_people():
    if not (folder := os.environ.get("GNGTEACH_TEST_DATA")):
        print("BSDS500 is left out: GNGTEACH_TEST_DATA is not set.")
        return
    print("PRI, VI and covering on BSDS500 val")
    methods = {title: {"method": "gng", **setting} for title, setting in SETTINGS.items()}
    methods["k-means, 5 clusters"] = {"method": "kmeans", "n_segments": 5, "spatial_factor": 0.3}
    scores = {title: [] for title in methods}
    for _, image, truths in gt.datasets.bsds500(Path(folder) / "BSDS500", "val"):
        for title, arguments in methods.items():
            scores[title].append(score(gt.segment(image, **arguments).labels, truths))
    for title, total in ((title, pool(own)) for title, own in scores.items()):
        show(title, [total.pri, total.vi, total.covering], ".3f")


if __name__ == "__main__":
    for experiment in (deletions, spatial_factor, mode_filter, settings, against_people):
        experiment()
