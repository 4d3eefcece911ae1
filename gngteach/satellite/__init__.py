"""Classifying multi-band images with a SOM, beside a conventional classifier (Datar, 2004).

The steps are ``correct``, ``classify`` (which ends with a mode filter) and ``assess``. Training
and test areas are (height, width) arrays of classes from 0, with -1 for unlabeled pixels.
"""

from .areas import split_blocks, split_patches
from .assessment import Assessment, assess
from .classification import Classification, classify
from .corrections import correct

__all__ = [
    "Assessment",
    "Classification",
    "assess",
    "classify",
    "correct",
    "split_blocks",
    "split_patches",
]
