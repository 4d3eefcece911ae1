"""Things to learn from: points, synthetic scenes, photos and samples. Nothing is downloaded."""

from .bsds import Annotated, bsds500
from .bundled import (
    LANDSAT_BANDS,
    LANDSAT_CLASSES,
    PHOTOS,
    TISSUES,
    landsat,
    landsat_areas,
    mri,
    photo,
    signs_folder,
)
from .distributions import DISTRIBUTIONS, labeled_points, points
from .scenes import mosaic, scene

__all__ = [
    "DISTRIBUTIONS",
    "LANDSAT_BANDS",
    "LANDSAT_CLASSES",
    "PHOTOS",
    "TISSUES",
    "Annotated",
    "bsds500",
    "labeled_points",
    "landsat",
    "landsat_areas",
    "mosaic",
    "mri",
    "photo",
    "points",
    "scene",
    "signs_folder",
]
