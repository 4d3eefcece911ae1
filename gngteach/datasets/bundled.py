"""Real images that come with the package. ``samples/CREDITS.md`` has their credits."""

from importlib.resources import files
from pathlib import Path

import numpy as np

from ..algorithms.parameters import Parameter
from ..images import read_image, read_labels

SAMPLES = Path(__file__).with_name("samples")

#: The photos inside scikit-image's own package. Its other samples would need a download.
PHOTOS = {
    "coffee": "coffee.png",
    "chelsea": "chelsea.png",
    "astronaut": "astronaut.png",
    "rocket": "rocket.jpg",
    "camera": "camera.png",
    "retina": "retina.jpg",
    "brick": "brick.png",
    "grass": "grass.png",
    "gravel": "gravel.png",
}
LANDSAT_BANDS = ("blue", "green", "red", "near infrared", "short-wave IR 1", "short-wave IR 2")
LANDSAT_CLASSES = ("water", "vegetation", "town")
# For each class, boxes of (top, bottom, left, right). They are model-labelled from the
# false-color picture, and were not checked on the ground.
TRAINING_BOXES = (
    [(190, 220, 310, 330)],
    [(20, 50, 25, 48), (110, 135, 120, 150)],
    [(90, 120, 280, 305), (230, 260, 20, 50)],
)
TEST_BOXES = (
    [(300, 330, 250, 290), (100, 130, 338, 348)],
    [(5, 25, 115, 140), (177, 190, 10, 25), (196, 206, 202, 216), (85, 110, 55, 85)],
    [(295, 320, 110, 150), (42, 66, 240, 270), (165, 190, 262, 285)],
)
TISSUES = ("background", "fluid", "gray matter", "white matter")


def photo(name: str = "coffee") -> np.ndarray:
    """One of ``PHOTOS``, as (height, width, bands) uint8. Gray ones have one band."""
    Parameter("", name="name", choices=tuple(PHOTOS)).check(name)
    return read_image((files("skimage") / "data" / PHOTOS[name]).read_bytes())


def landsat() -> np.ndarray:
    """Olinda, Brazil, seen by Landsat 7: (352, 349, 6) uint8, in ``LANDSAT_BANDS``."""
    return read_image(SAMPLES / "landsat" / "olinda.tif")


def landsat_areas() -> tuple[np.ndarray, np.ndarray]:
    """Model-labelled ``(training, test)`` areas of ``landsat()``, for practice.

    Each is (352, 349), with a place in ``LANDSAT_CLASSES`` or -1 for each pixel.
    """
    training, test = np.full((2, 352, 349), -1, np.int32)
    for areas, classes in ((training, TRAINING_BOXES), (test, TEST_BOXES)):
        for kind, boxes in enumerate(classes):
            for top, bottom, left, right in boxes:
                areas[top:bottom, left:right] = kind
    return training, test


def mri() -> tuple[np.ndarray, np.ndarray]:
    """A T1 slice of an average brain, (height, width, 1), and each pixel's place in ``TISSUES``."""
    return read_image(SAMPLES / "mri" / "t1.png"), read_labels(SAMPLES / "mri" / "tissues.png")


def signs_folder() -> Path:
    """A folder of 120 traffic signs, in three subfolders."""
    return SAMPLES / "signs"
