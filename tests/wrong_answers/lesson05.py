import numpy as np

WRONG = {
    "05.1": (lambda distances, sigma: np.exp(-(distances**2) / sigma**2), "with the 2"),
    "05.2": (lambda w, x, rate, h: w + rate * (x - w), "all units alike"),
}
