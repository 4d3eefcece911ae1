import numpy as np

WRONG = {
    "04.1": (lambda heights, cut: (heights > cut).sum(), "already one cluster"),
    "04.2": (lambda a, b: np.linalg.norm(a.mean(axis=0) - b.mean(axis=0)), "between the means"),
}
