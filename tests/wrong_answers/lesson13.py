import numpy as np

WRONG = {
    "13.1": (lambda labels, truth: np.mean(labels == truth), "Compare pairs of pixels"),
    "13.2": (lambda a, b: ((a - b) ** 2 / (a + b)).sum() / 2, "by its sum first"),
}
