"""The reader on real files from many programs, against other decoders."""

import csv

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image

from gngteach.images import has_data, read_image, to_levels, to_rgb8


@pytest.fixture
def formats(test_data):
    return test_data / "formats"


def by_opencv(path):
    """RGB or gray, on white."""
    pixels = np.atleast_3d(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))
    if pixels.shape[2] == 4:
        white = np.iinfo(pixels.dtype).max
        opacity = pixels[..., 3:] / white
        pixels = np.rint(pixels[..., :3] * opacity + white * (1 - opacity)).astype(pixels.dtype)
    return pixels[..., ::-1]


def test_every_file_reads_and_can_be_shown(formats):
    with open(formats / "index.csv") as index:
        names = [row["path"] for row in csv.DictReader(index)]
    assert len(names) > 200
    for name in names:
        image = read_image(formats / name, frame=0)
        assert has_data(image).any() != ("all-nodata" in name)
        assert to_rgb8(image).shape == (*image.shape[:2], 3)


@pytest.mark.parametrize("pattern", ["pngsuite/*.png", "bmp/*", "webp/*", "gif/v*", "tiff/[bv]*"])
def test_pixels_equal_opencvs(formats, pattern):
    paths = sorted(formats.glob(pattern))
    assert paths
    for path in paths:
        ours, theirs = read_image(path), by_opencv(path)
        if key := {"tbbn0g04": 255, "tbwn0g16": 65535}.get(path.stem):
            assert (ours[0, 0] == key).all()  # OpenCV ignores a gray that is marked transparent.
        assert ours.dtype == theirs.dtype, path
        assert (ours == theirs).all(), path


def test_jpeg_of_every_kind_is_close_to_its_original(formats):
    for path in formats.glob("jpeg/video-001.*jpeg"):
        original = "video-001.cmyk.png" if "cmyk" in path.name else "video-001.png"
        error = read_image(path) - by_opencv(formats / "jpeg" / original).astype(float)
        assert np.abs(error).mean() < (1 if "cmyk" in path.name else 9), path
        with Image.open(path) as image:
            assert np.abs(read_image(path) - np.asarray(image.convert("RGB"), float)).max() <= 1
    inks = formats / "jpeg/dft-675-cmyk-icc.jpg"
    assert np.abs(read_image(inks) - by_opencv(inks).astype(float)).mean() < 1


def test_camera_orientations_agree(formats):
    upright = by_opencv(formats / "exif/Portrait_1.jpg")[::9, ::9].astype(float)
    for number in range(2, 9):
        image = read_image(formats / f"exif/Portrait_{number}.jpg")
        assert np.abs(image[::9, ::9] - upright).mean() < 3


def test_geotiff_values_and_gaps(formats):
    folder = formats / "geotiff"
    for name in ["rgb1", "world.rgb", "goes", "cogeo", "float_raster_with_nodata"]:
        with Image.open(folder / f"{name}.tif") as image:
            assert np.array_equal(read_image(folder / f"{name}.tif"), np.atleast_3d(image)), name
    planar = folder / "nc_landsat_planar_float_nodata.tif"
    stored = np.moveaxis(tifffile.imread(planar), 0, 2)
    assert np.array_equal(has_data(read_image(planar)), (stored != -99999).all(axis=2))
    assert read_image(folder / "float_raster_with_nodata.tif").min() == 0
    globe = has_data(read_image(folder / "goes.tif"))  # Space is hidden by a mask in the file.
    assert globe[271, 271] and not globe[0, 0]
    assert np.unique(read_image(folder / "RGBA.uint16.tif")).tolist() == [10000, 65535]


def test_one_picture_in_five_files_has_the_same_levels(formats):
    expected = to_levels(formats / "jpeg/video-001.png")
    for name in ["001.tiff", "001-16bit.tiff", "001-tile-64x64.tiff"]:
        assert np.array_equal(to_levels(formats / f"tiff/video-{name}"), expected)
    assert np.array_equal(to_levels(formats / "bmp/video-001.bmp"), expected)
