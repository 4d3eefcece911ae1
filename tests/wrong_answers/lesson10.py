import numpy as np
from scipy.special import expit
from skimage.segmentation import flood

WRONG = {
    "10.1": (
        lambda gray, seed, tolerance: flood(gray, seed, tolerance=tolerance),
        "not with the seed",
    ),
    "10.2": (lambda x, w, b, u, c: np.exp(u @ expit(w @ x + b) + c), "add up to 1"),
}
