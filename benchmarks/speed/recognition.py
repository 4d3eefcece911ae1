"""Matching and auditing. No library does the same work, so the targets are in seconds.

With ``GNGTEACH_TEST_DATA`` set, the 657 UK signs are used, and otherwise the 120 bundled ones.
"""

import os
from pathlib import Path

import numpy as np

import gngteach as gt

from ..claims.recognition import distinct_signs
from ..claims.snapshots import on_a_wall, on_paper
from . import Job


def jobs():
    data = os.environ.get("GNGTEACH_TEST_DATA")
    folder = Path(data, "signs-uk") if data else gt.datasets.signs_folder()
    signs, rng = distinct_signs(folder), np.random.default_rng(0)
    database, files = gt.ImageDatabase(signs), {name: folder / name for name in signs}
    picked = [signs[name] for name in rng.choice(list(signs), 50, replace=False)]
    photos = [take(sign, rng) for sign in picked for take in (on_paper, on_a_wall)]
    return [
        Job(
            f"Match 100 photos among {len(signs)} signs",
            lambda: [database.match(photo)[0] for photo in photos],
            target=1.0,
        ),
        Job(
            f"Index and audit {len(signs)} files, with the paper's map",
            lambda: gt.ImageDatabase(files).audit().ambiguous,
            target=10.0,
        ),
    ]
