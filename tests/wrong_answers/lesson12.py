import numpy as np

WRONG = {
    "12.1": (
        lambda points, knot, sigma: np.exp(-((points - knot) ** 2).sum(1) / (2 * sigma**2)).mean(),
        "more contour must weigh more",
    ),
    "12.2": (lambda cells: np.bincount(cells)[cells] >= 5, "Five in a cell are allowed"),
}
