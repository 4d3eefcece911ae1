"""Belim and Larionov's claims, measured: ``python -m benchmarks.claims.perceptron``.

The scores on photographs need BSDS500 in the folder that ``GNGTEACH_TEST_DATA`` names.
"""

import os
import time
from pathlib import Path

import numpy as np

import gngteach as gt
from gngteach.metrics import adjusted_rand_index, pool, score

SEEDS = range(10)


def grown(image, seed=0, **parameters):
    """The two classes alone, without the smoothing that ``segment`` adds."""
    net = gt.Perceptron(image, seed, **parameters).run()
    return gt.RegionGrowing(image, seed, perceptron=net).run().state.labels


def by_threshold(image, seed=0):
    return gt.RegionGrowing(image, seed).run().state.labels


def by_segment(image, seed=0):
    return gt.segment(image, "perceptron", seed).labels


def on_scenes(title, method, parameters=(), **scene):
    """Print the ARI of the undamaged pixels, and the share of impulses that are left alone."""
    rows = []
    for seed in SEEDS:
        image, truth = gt.datasets.scene(seed, **scene)
        struck = (image != gt.datasets.scene(seed, **scene | {"impulses": 0})[0]).any(axis=2)
        labels = method(image, seed, **dict(parameters))
        alone = (np.bincount(labels.ravel())[labels[struck]] == 1).sum()
        agreement = adjusted_rand_index(labels[~struck], truth[~struck])
        rows.append((agreement, len(np.unique(labels)), alone, struck.sum()))
    agreement, regions, alone, struck = np.transpose(rows)
    impulses = f", impulses alone {alone.sum() / struck.sum():.1%}" if struck.any() else ""
    print(
        f"  {title:36} ARI {agreement.mean():.3f} (least {agreement.min():.3f}), "
        f"median regions {np.median(regions):,.0f}{impulses}"
    )


def seconds(work):
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def timings():
    print("Time: training, and then growing")
    for side in (256, 1024, 2048):
        image = gt.datasets.scene(size=side, impulses=0.05)[0]
        training, net = seconds(lambda image=image: gt.Perceptron(image).run())
        growing, _ = seconds(gt.RegionGrowing(image, perceptron=net).run)
        each = growing / side**2 * 1e6
        print(f"  {side} x {side}: {training:.3f} s + {growing:.3f} s ({each:.2f} µs a pixel)")


def on_photographs(folder):
    photos = list(gt.datasets.bsds500(folder, "val")[:25])
    print(f"The first {len(photos)} photographs of BSDS500 val")
    methods = {"perceptron": grown, "threshold": by_threshold, "segment()": by_segment}
    for name, method in methods.items():
        found = [(method(image), truths) for _, image, truths in photos]
        total = pool([score(labels, truths) for labels, truths in found])
        sizes = [np.bincount(labels.ravel()) for labels, _ in found]
        print(
            f"  {name:11} PRI {total.pri:.3f}, VI {total.vi:.2f}, covering {total.covering:.3f}, "
            f"median regions {np.median([np.count_nonzero(x) for x in sizes]):,.0f}, "
            f"the largest holds {np.mean([x.max() / x.sum() for x in sizes]):.0%}"
        )


def main():
    print(f"Training sets, on {len(SEEDS)} scenes of 128 x 128 pixels with noise 4")
    for name in ("paper", "neighbors", "tolerance"):
        on_scenes(name, grown, {"training_set": name})
    print("Hidden units")
    for units in (1, 2, 3, 5, 10, 20, 50, 100):
        on_scenes(str(units), grown, {"hidden_units": units})
    print("The share of damaged pixels in training")
    for share in (0.02, 0.1, 0.3, 0.6):
        on_scenes(f"p = {share:.0%}", grown, {"noise": share})
    methods = {"perceptron": grown, "threshold": by_threshold, "segment()": by_segment}
    for bands, noise in [(3, 4), (3, 16), (3, 24), (1, 4), (1, 10)]:
        print(f"Scenes with 5% impulses, {'gray' if bands == 1 else 'color'}, noise {noise}")
        for name, method in methods.items():
            on_scenes(name, method, impulses=0.05, noise=noise, bands=bands)
    timings()
    if folder := os.environ.get("GNGTEACH_TEST_DATA"):
        on_photographs(Path(folder) / "BSDS500")
    else:
        print("GNGTEACH_TEST_DATA is not set, so the photographs are left out.")


if __name__ == "__main__":
    main()
