"""Rashme's claims for split and merge: ``python -m benchmarks.claims.split_merge``.

The photos are the package's own, as gray levels, with 3 to 8 starting clusters as in the paper.
"""

import os

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import gngteach as gt
from gngteach.algorithms.split_merge import chain_som
from gngteach.metrics import davies_bouldin

PHOTOS = ("camera", "coffee", "chelsea", "astronaut", "rocket", "brick", "grass", "retina")
STARTS, SEEDS = range(3, 9), range(3)
FACTORS = (0.3, 0.4, 0.5, 0.6, 0.8, 1.0)


def gray_levels(name):
    photo = gt.datasets.photo(name)
    step = max(photo.shape) // 150
    weights = [0.299, 0.587, 0.114] if photo.shape[2] == 3 else [1.0]
    return (photo[::step, ::step] @ weights).round().reshape(-1, 1)


def baselines(points, k, seed):
    """The labels of the paper's three rivals."""
    plain = gt.KMeans(points, seed, n_clusters=k, init="random").run().state.labels
    projected = LinearDiscriminantAnalysis().fit_transform(points, plain)
    units = chain_som(points, k, seed).run().state.prototypes
    return {
        "k-means": plain,
        "LDA + k-means": gt.KMeans(projected, seed, n_clusters=k, init="random").run().state.labels,
        "SOFM + k-means": gt.KMeans(points, init=units).run().state.labels,
    }


def on_photos(photos):
    scores, ends, cycling, same_k = {}, [], [], []
    for points, k, seed in ((x, k, seed) for x in photos for k in STARTS for seed in SEEDS):
        state = gt.SplitMerge(points, seed, n_clusters=k).run().state
        for name, labels in {"split and merge": state.labels, **baselines(points, k, seed)}.items():
            scores.setdefault(name, []).append(davies_bouldin(points, labels))
        ends.append(len(state.ids))
        cycling.append(state.extents.max() > state.threshold)
        rival = gt.KMeans(points, seed, n_clusters=ends[-1], init="random").run()
        same_k.append(davies_bouldin(points, rival.state.labels))
    ours = np.array(scores.pop("split and merge"))
    print(f"{len(ours)} runs. Split and merge: mean Davies-Bouldin {ours.mean():.3f}")
    for name, theirs in {**scores, "k-means with the final K": same_k}.items():
        wins, losses = (
            np.mean(ours < np.subtract(theirs, 1e-4)),
            np.mean(ours > np.add(theirs, 1e-4)),
        )
        print(f"  {name}: {np.mean(theirs):.3f}; beaten in {wins:.0%}, better in {losses:.0%}")
    print(f"It ends with {min(ends)} to {max(ends)} clusters.")
    print(f"It would go on splitting and merging in {np.mean(cycling):.0%} of the runs.")


def by_factor(photos):
    for factor in FACTORS:
        states = [
            gt.SplitMerge(x, n_clusters=k, factor=factor).run().state
            for x in photos
            for k in STARTS
        ]
        index, count = np.mean([(x.davies_bouldin, len(x.ids)) for x in states], axis=0)
        print(f"Factor {factor}: Davies-Bouldin {index:.3f}, {count:.1f} clusters")


def without_dark_levels(photos):
    zeroed = [np.where(points < 50, 0, points) for points in photos]
    indices = [gt.SplitMerge(points).run().state.davies_bouldin for points in zeroed]
    print(f"With gray levels under 50 set to 0: {min(indices):.2f} to {max(indices):.2f}")


def on_known_clusters(sets=15):
    """Evenly spaced gray levels with a little noise, from 4 starting clusters."""
    for k in range(2, 9):
        searched = swept = 0
        for seed in range(sets):
            random = np.random.default_rng(seed)
            points = random.integers(k, size=(2000, 1)) + random.normal(0, 0.1, (2000, 1))
            searched += len(gt.SplitMerge(points, seed).run().state.ids) == k
            swept += gt.choose_k(points, seed=seed).k == k
        print(f"{k} true clusters: found in {searched} of {sets} sets; by the sweep in {swept}")


if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    grays = [gray_levels(name) for name in PHOTOS]
    on_photos(grays)
    by_factor(grays)
    without_dark_levels(grays)
    on_known_clusters()
