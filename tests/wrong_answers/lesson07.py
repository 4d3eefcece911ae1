import numpy as np

WRONG = {
    "07.1": (lambda w, x, rate: w + rate * (w - x), "the sign is flipped"),
    "07.2": (lambda w, errors, edges: w[np.argsort(errors)[-2:]].mean(axis=0), "by an edge"),
}
