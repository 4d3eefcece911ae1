"""Recognizing an image in a database, and predicting which images will be confused."""

from .database import ImageDatabase
from .distortion import distort
from .signature import PAPER

__all__ = ["PAPER", "ImageDatabase", "distort"]
