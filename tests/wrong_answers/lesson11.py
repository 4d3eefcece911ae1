import numpy as np


def silent_units_become_zero(winners, classes, units):
    return [np.bincount(classes[winners == unit], minlength=1).argmax() for unit in range(units)]


def equal_chances(matrix):
    return (matrix.trace() / matrix.sum() - 1 / len(matrix)) / (1 - 1 / len(matrix))


WRONG = {
    "11.1": (lambda image: (image - image.min()) / np.ptp(image), "Each band has its own"),
    "11.2": (silent_units_become_zero, "no votes"),
    "11.3": (equal_chances, "sums of the rows"),
}
