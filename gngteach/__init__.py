"""Step through self-organizing networks and image segmentation.

The public names are listed in ``__init__.pyi``. Each is imported when first used, so that
``import gngteach`` stays quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
