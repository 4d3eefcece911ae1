from functools import cache

import gngteach as gt


@cache
def signs():
    paths = sorted(gt.datasets.signs_folder().glob("*/*.png"))[::3]
    return gt.ImageDatabase({path.stem: path for path in paths})


CASES = {"signature-map": lambda seed: signs().map(seed, shape=(2, 3), iterations=120)}
