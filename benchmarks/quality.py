"""Print the quality table on BSDS500: ``python -m benchmarks.quality [METHOD ...]``.

Each method runs at one setting for all photos. PRI and VI are means over people, then over photos;
covering is pooled over all of them, as in the official benchmark. ± is half the range over seeds.
"""

import argparse
import ast
import os
from functools import partial
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from skimage import segmentation

import gngteach as gt
from gngteach.segmentation.method import DEFAULT_METHOD, method_names

# scikit-image's defaults make superpixels, not regions. These settings suit this benchmark.
PEERS = {
    "felzenszwalb": partial(segmentation.felzenszwalb, scale=300, sigma=1.5, min_size=2000),
    "slic": partial(segmentation.slic, n_segments=6, compactness=10, sigma=1.5),
}


def scored(photo, method, seed, settings):
    if method in PEERS:
        labels = PEERS[method](photo.image, **settings)
    else:
        labels = gt.segment(photo.image, method, seed, **settings).labels
    return gt.metrics.score(labels, photo.truths), len(np.unique(labels))


def measure(photos, method=DEFAULT_METHOD, seeds=1, jobs=1, **settings):
    """(seeds, 4): PRI, VI, covering, and the median number of segments."""
    rows = []
    for seed in range(1 if method in PEERS else seeds):
        found = Parallel(jobs)(delayed(scored)(x, method, seed, settings) for x in photos)
        scores, counts = zip(*found, strict=True)
        pooled = gt.metrics.pool(scores)
        rows.append((pooled.pri, pooled.vi, pooled.covering, np.median(counts)))
    return np.array(rows)


def row(name, table):
    cells = [f"{x.mean():.3f}" + f" ± {np.ptp(x) / 2:.3f}" * (len(x) > 1) for x in table.T[:3]]
    return f"| {name} | {' | '.join(cells)} | {table[:, 3].mean():,.0f} |"


def setting(text):
    name, _, values = text.partition("=")
    return [{name: value} for value in ast.literal_eval(f"[{values}]")]


def main():
    known, data = [*method_names(), *PEERS], os.environ.get("GNGTEACH_TEST_DATA")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", metavar="METHOD", help=f"of {', '.join(known)}")
    parser.add_argument("--folder", default=data and Path(data, "BSDS500"), help="of BSDS500")
    parser.add_argument("--split", default="val", choices=["train", "val", "test"])
    parser.add_argument("--seeds", type=int, default=3, help="how many (default: 3)")
    parser.add_argument("--photos", type=int, help="use only the first so many")
    parser.add_argument("--jobs", type=int, default=1, help="processes; -1 is one for each core")
    parser.add_argument("--set", type=setting, default=[{}], help="such as threshold=0.4,0.5")
    options = parser.parse_args()
    if unknown := set(options.methods) - set(known):
        parser.error(f"there is no method {unknown.pop()!r}. Choose from: {', '.join(known)}.")
    if not options.folder:
        parser.error("give --folder, or set GNGTEACH_TEST_DATA to the folder that holds BSDS500.")
    photos = list(gt.datasets.bsds500(options.folder, options.split)[: options.photos])
    print(f"BSDS500 {options.split}, {len(photos)} photos, {options.seeds} seeds\n")
    print("| Method | PRI ↑ | VI ↓ | Covering ↑ | Segments |\n|---|---|---|---|---|")
    for method in options.methods or known:
        for settings in options.set:
            name = f"scikit-image `{method}`" if method in PEERS else f"`{method}`"
            name += "".join(f", {key} = {value}" for key, value in settings.items())
            table = measure(photos, method, options.seeds, options.jobs, **settings)
            print(row(name, table), flush=True)


if __name__ == "__main__":
    main()
