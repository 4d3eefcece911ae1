"""One file for each method of ``segment``. ``segmentation/method.py`` describes their shape."""
