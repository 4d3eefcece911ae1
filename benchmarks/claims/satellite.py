"""Datar's comparison of a SOM with a conventional classifier, on real images.

Run ``python -m benchmarks.claims.satellite``. The two Landsat scenes are read from the folder
that ``GNGTEACH_TEST_DATA`` names. Scores are means over five seeds, on test areas at least four
pixels from any training pixel.
"""

import os
from pathlib import Path

import numpy as np
import pandas as pd

import gngteach as gt
from gngteach.satellite import classify, split_blocks, split_patches

SEEDS = range(5)
VARIANTS = {
    "SOM 8 x 8": {},
    "SOM 8 x 8, no corrections": {"corrections": False},
    "SOM 16 x 16": {"shape": (16, 16)},
    "Maximum likelihood": {"method": "likelihood"},
    "Maximum likelihood with priors": {"method": "likelihood", "priors": True},
}


def scenes():
    """A title, an image, and a pair of training and test areas for each seed."""
    if folder := os.environ.get("GNGTEACH_TEST_DATA"):
        amazon = np.load(Path(folder, "landsat/amazon_tm.npz"))
        splits = [split_patches(amazon["labels"].astype(int) - 1, seed) for seed in SEEDS]
        yield "Amazon, Landsat 5, 4 classes, split by patches", amazon["image"], splits
        carolina = np.load(Path(folder, "landsat/north_carolina_etm.npz"))
        splits = [split_blocks(carolina["labels"].astype(int) - 1)] * len(SEEDS)
        yield "North Carolina, Landsat 7, 7 classes, split by blocks", carolina["image"], splits
    else:
        print("GNGTEACH_TEST_DATA is not set, so the Landsat scenes are left out.")
    image, tissues = gt.datasets.mri()
    brain = np.ma.masked_where(tissues[..., None] == 0, image)
    splits = [split_blocks(tissues - 1)] * len(SEEDS)
    yield "MRI slice, 3 tissues, background left out, split by blocks", brain, splits


def measure(image, training, test, seed, options):
    result = classify(image, training, seed=seed, **options)
    final, raw = gt.metrics.confusion(result, test), gt.metrics.confusion(result.raw_labels, test)
    return {
        "accuracy": final.accuracy,
        "kappa": final.kappa,
        "mean recall": np.nanmean(final.recall),
        "unfiltered accuracy": raw.accuracy,
        "ARI": gt.metrics.adjusted_rand_index(result, test),
        "seconds": result.seconds,
    }


def report(title, image, splits):
    rows = {}
    for name, options in VARIANTS.items():
        runs = pd.DataFrame(measure(image, *splits[seed], seed, options) for seed in SEEDS)
        rows[name] = {**runs.mean(), "sd of accuracy": runs["accuracy"].std()}
    tests = [test for _, test in splits]
    commonest = np.mean([np.bincount(x[x >= 0]).max() / (x >= 0).sum() for x in tests])
    clustered = [
        gt.metrics.adjusted_rand_index(classify(image, n_classes=test.max() + 1, seed=seed), test)
        for seed, test in enumerate(tests)
    ]
    print(f"\n{title}\n{pd.DataFrame(rows).T.round(3).to_string()}")
    print(f"Always guessing the commonest class: accuracy {commonest:.3f}")
    print(f"The SOM without training areas, its units clustered: ARI {np.mean(clustered):.3f}")


if __name__ == "__main__":
    for scene in scenes():
        report(*scene)
