"""Reading a photo, and scoring a segmentation against five truths."""

import io

import cv2
import numpy as np
from PIL import Image, ImageOps
from skimage.metrics import variation_of_information
from sklearn.metrics import rand_score

import gngteach as gt

from . import Job


def reading():
    file = io.BytesIO()
    Image.fromarray(gt.datasets.photo("coffee")).resize((4000, 3000)).save(file, "JPEG", quality=92)
    content = file.getvalue()
    return Job(
        "Read a 12 MP JPEG",
        lambda: gt.read_image(content),
        {
            "Pillow": lambda: np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(content)))),
            "OpenCV": lambda: cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR_RGB),
        },
    )


def scoring():
    labels, *truths = (gt.datasets.scene(seed, size=(321, 481))[1] for seed in range(6))

    def by_peers():  # They have no covering, so they do less.
        return [
            (rand_score(truth.ravel(), labels.ravel()), variation_of_information(truth, labels))
            for truth in truths
        ]

    return Job(
        "PRI and VI of a 481 x 321 segmentation, five truths",
        lambda: gt.metrics.score(labels, truths),
        {"scikit-learn and scikit-image": by_peers},
        target=2,
    )


def jobs():
    return [reading(), scoring()]
