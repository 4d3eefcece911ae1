import os
from pathlib import Path

import pytest
from lab import chromium, jupyter_lab


@pytest.fixture(scope="session")
def test_data():
    """The folder of real images that cannot be bundled. CONTRIBUTING.md describes it."""
    if not (folder := os.environ.get("GNGTEACH_TEST_DATA")):
        pytest.skip("GNGTEACH_TEST_DATA does not name the folder of real test images.")
    return Path(folder)


@pytest.fixture(scope="module")  # Playwright's event loop would block other tests of asyncio.
def lab(tmp_path_factory):
    """A running JupyterLab and a browser."""
    if not chromium():
        missing = pytest.fail if os.environ.get("GNGTEACH_NEEDS_BROWSER") else pytest.skip
        missing("Chromium is not on the PATH.")
    with jupyter_lab(tmp_path_factory.mktemp("lab")) as running:
        yield running
