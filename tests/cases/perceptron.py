import numpy as np

import gngteach as gt


def patches(bands=3):
    """A small image of three noisy regions."""
    random = np.random.default_rng(2)
    truth = np.zeros((12, 16), int)
    truth[:, 9:], truth[3:8, 4:12] = 1, 2
    colors = np.array([0.2, 0.5, 0.8])[:, None] + random.uniform(-0.1, 0.1, (3, bands))
    return (colors[truth] + random.normal(0, 0.01, (12, 16, bands))).clip(0, 1)


def with_a_hole(image):
    image = np.ma.array(image)
    image[5:7, 2:6] = np.ma.masked
    return image


def trained(image):
    return gt.Perceptron(image, iterations=3000).run()


CASES = {
    "perceptron": lambda seed: gt.Perceptron(patches(), seed, iterations=300),
    "perceptron-gray": lambda seed: gt.Perceptron(with_a_hole(patches(1)), seed, iterations=300),
    "region-growing": lambda seed: gt.RegionGrowing(with_a_hole(patches(5)), seed),
    "region-growing-by-hand": lambda seed: gt.RegionGrowing(
        patches(), seed, perceptron=trained(patches()), start=(0, 0)
    ),
}
