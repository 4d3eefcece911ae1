"""The one gate through which images enter and leave. ``docs/images.md`` states the rules."""

from .display import to_rgb8
from .levels import has_data, to_levels, to_unit
from .raster import MAX_PIXELS
from .reading import SUFFIXES, ImageSource, ImageWarning, read_image
from .writing import read_labels, write_image, write_labels

__all__ = [
    "MAX_PIXELS",
    "SUFFIXES",
    "ImageSource",
    "ImageWarning",
    "has_data",
    "read_image",
    "read_labels",
    "to_levels",
    "to_rgb8",
    "to_unit",
    "write_image",
    "write_labels",
]
