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
TISSUES = ("background", "fluid", "gray matter", "white matter")


def photo(name: str = "coffee") -> np.ndarray:
    """One of ``PHOTOS``, as (height, width, bands) uint8. Gray ones have one band."""
    Parameter("", name="name", choices=tuple(PHOTOS)).check(name)
    return read_image((files("skimage") / "data" / PHOTOS[name]).read_bytes())


def landsat() -> np.ndarray:
    """Olinda, Brazil, seen by Landsat 7: (352, 349, 6) uint8, in ``LANDSAT_BANDS``."""
    return read_image(SAMPLES / "landsat" / "olinda.tif")


def mri() -> tuple[np.ndarray, np.ndarray]:
    """A T1 slice of an average brain, (height, width, 1), and each pixel's place in ``TISSUES``."""
    return read_image(SAMPLES / "mri" / "t1.png"), read_labels(SAMPLES / "mri" / "tissues.png")


def signs_folder() -> Path:
    """A folder of 120 traffic signs, in three subfolders."""
    return SAMPLES / "signs"
