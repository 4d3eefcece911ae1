import numpy as np


def unscaled_places(image, weight):
    return np.hstack([image.reshape(-1, 3) / 255, weight * np.argwhere(image[..., 0] >= 0)])


WRONG = {
    "02.1": (lambda gray, threshold: gray.mean(), "mean of each group"),
    "02.2": (unscaled_places, "by the height"),
}
