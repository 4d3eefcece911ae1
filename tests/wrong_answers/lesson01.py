import numpy as np

WRONG = {
    "01.1": (lambda labels: np.bincount(labels.ravel()) / len(labels), "counts the rows"),
    "01.2": (lambda photo, labels, k: photo[labels == k].mean(), "axis=0"),
}
