"""From an image to its segmentation, by any method."""

from typing import Any

from ..algorithms.parameters import whole_number
from .method import DEFAULT_METHOD, method_named
from .photo import Photo
from .result import Segmentation


def segment(
    image: Any, method: str = DEFAULT_METHOD, seed: int = 0, **parameters: Any
) -> Segmentation:
    """Divide an image into segments.

    ``image`` is a path, an open file, a Pillow image or an array: gray, color or many bands.
    :func:`gngteach.methods` lists the methods and their parameters. Most take ``n_segments``.

    >>> segment([[0, 0, 9, 9]], method="kmeans", window=1).n_segments
    2
    """
    chosen = method_named(method)
    settings, seed = chosen.settings(parameters), whole_number("seed", seed)
    photo = Photo.of(image)
    return Segmentation(photo, chosen.run(photo, settings, seed), method, settings._asdict(), seed)
