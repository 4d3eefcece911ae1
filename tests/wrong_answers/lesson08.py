import numpy as np


def without_the_shortest(w, edges, deletions):
    lengths = np.linalg.norm(w[edges[:, 0]] - w[edges[:, 1]], axis=1)
    return edges[np.argsort(lengths)[deletions:]]


WRONG = {
    "08.1": (without_the_shortest, "deleted the shortest"),
    "08.2": (np.median, "have no order"),
}
