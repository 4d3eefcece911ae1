"""The recognition paper's claims, and the accuracy and risk figures of ``ImageDatabase``.

``python -m benchmarks.claims.recognition [SEED]``, with ``GNGTEACH_TEST_DATA`` set.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import gngteach as gt
from gngteach.images import to_rgb8
from gngteach.recognition import PAPER

from .snapshots import on_a_wall, on_paper

METHODS = {"paper": PAPER, "signature": {"verify": False}, "default": {}}
#: A generator, its strength, and how many photos of each sign it takes.
SHOOTS = [(on_paper, 1, 2), (on_a_wall, 1, 2), (on_paper, 2, 3), (on_a_wall, 2, 2)]


def distinct_signs(folder: Path) -> dict[str, np.ndarray]:
    """Each sign once, though some are filed in several groups."""
    found = {}
    for path in sorted(folder.glob("*/*.png")):
        image = to_rgb8(path)
        found.setdefault(
            (image.shape, image.tobytes()), (path.relative_to(folder).as_posix(), image)
        )
    return dict(found.values())


def groups(folder: Path) -> None:
    """The paper's experiment: a 10 × 10 map and single linkage for each of its 17 groups."""
    signs, rows = gt.ImageDatabase.from_folder(folder, **PAPER), []
    print(f"{'Group':<36}signs  coincidence  chance  ambiguous  map ms  linkage ms")
    signs.select("tram*").map(iterations=10).run().dendrogram().clustering.linkage_matrix()
    for group in sorted({name.split("/")[0] for name in signs}):
        som = signs.select(f"{group}/*").map()
        times = [time.process_time()]
        for work in som.run, lambda som=som: som.dendrogram().clustering.linkage_matrix():
            work()
            times.append(time.process_time())
        rows.append((len(som.names), *som.coincidence(), sum(som.ambiguous.values())))
        line = "{:<36}{:5}{:13.2f}{:8.2f}{:11}{:8.0f}{:12.1f}"
        print(line.format(group, *rows[-1], *1000 * np.diff(times)))
    sizes, shares, chances, flagged = np.transpose(rows)
    means = [np.average(values, weights=sizes) for values in (shares, chances)]
    print("{:<36}{:5.0f}{:13.2f}{:8.2f}{:11.0f}".format("All", sizes.sum(), *means, flagged.sum()))


def auc(scores: dict[str, float], names: list[str], wrong: np.ndarray) -> str:
    """The chance that a misrecognized photo's sign scores above a recognized photo's sign."""
    if not wrong.any():
        return "none"
    return f"{roc_auc_score(wrong, [scores[name] for name in names]):.3f}"


def accuracy(signs: dict[str, np.ndarray], seed: int) -> None:
    """The slower comparison methods see only the first photo of each sign, at strength 1."""
    databases = {name: gt.ImageDatabase(signs, **options) for name, options in METHODS.items()}
    audits = {name: database.audit() for name, database in databases.items()}
    print("\nPhotos         method      count  top-1  top-3  errors  no match", end="")
    print("  AUC: risk  load   rule")
    for generator, strength, takes in SHOOTS:
        rng = np.random.default_rng([seed, strength])
        outcomes = {method: [] for method in METHODS}
        for take in range(takes):
            for name, sign in signs.items():
                photo = generator(sign, rng, strength)
                for method in METHODS if (take, strength) == (0, 1) else ["default"]:
                    found = databases[method].match(photo)
                    rank = [*(match.name for match in found), name].index(name)
                    outcomes[method].append((name, rank, not found.recognized))
        for method, outcome in outcomes.items():
            if outcome:
                names, ranks, refused = map(np.array, zip(*outcome, strict=True))
                audit, label = audits[method], f"{generator.__name__} ×{strength}"
                areas = [
                    auc(x, names, ranks > 0) for x in (audit.risk, audit.loads, audit.ambiguous)
                ]
                print(
                    f"{label:<15}{method:<11}{len(names):6}{np.mean(ranks < 1):7.3f}"
                    f"{np.mean(ranks < 3):7.3f}{np.sum(ranks > 0):8}{refused.mean():10.3f}"
                    "{:>11}{:>7}{:>7}".format(*areas)
                )
    print("\nOf 100 Berkeley photos, reported as resembling no sign:")
    photos = [image for _, image, _ in gt.datasets.bsds500(data() / "BSDS500", "val")]
    for method, database in databases.items():
        print(f"  {method}: {sum(not database.match(photo).recognized for photo in photos)}")


def data() -> Path:
    if not (folder := os.environ.get("GNGTEACH_TEST_DATA")):
        sys.exit("Set GNGTEACH_TEST_DATA to the folder that holds signs-uk and BSDS500.")
    return Path(folder)


if __name__ == "__main__":
    groups(data() / "signs-uk")
    accuracy(distinct_signs(data() / "signs-uk"), int(sys.argv[1]) if sys.argv[1:] else 0)
