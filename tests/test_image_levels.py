"""The common scale, pictures for display, and the writers."""

import numpy as np
import pytest
import tifffile
from PIL import Image

import gngteach as gt
from gngteach.images import read_labels, to_levels, to_rgb8, to_unit, write_image, write_labels

pytestmark = pytest.mark.filterwarnings("error")
PHOTO = gt.datasets.photo("coffee")[::4, ::4]
PICTURES = {
    "photo": PHOTO,
    "dim photo": PHOTO // 5 + 9,
    "noisy": gt.datasets.scene()[0],
    "flat shapes": gt.datasets.scene(noise=0)[0],
    "six bands": gt.datasets.landsat()[:100, :100],
    "black and white": (PHOTO[..., :1] > 128) * np.uint8(255),
}
VERSIONS = {
    "int64": lambda p: p,
    "16 bits": lambda p: (p * 257).astype(np.uint16),
    "shifted to 16 bits": lambda p: (p * 256).astype(np.uint16),
    "shifted to 12 bits": lambda p: (p * 16).astype(np.uint16),
    "rounded to 12 bits": lambda p: np.rint(p / 255 * 4095).astype(np.uint16),
    "cut to 12 bits": lambda p: (p / 255 * 4095).astype(np.uint16),
    "0..1": lambda p: p / 255,
    "0..1 float32": lambda p: p.astype(np.float32) / 255,
    "0..1 float16": lambda p: (p / 255).astype(np.float16),
    "0..255 float32": lambda p: p.astype(np.float32),
    "-1..1": lambda p: (p / 127.5 - 1).astype(np.float32),
    "int8": lambda p: (p - 128).astype(np.int8),
    "int16": lambda p: (p * 257 - 32768).astype(np.int16),
}


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", PICTURES)
def test_an_8_bit_picture_comes_back_from_any_storage(name, version):
    levels = to_levels(VERSIONS[version](PICTURES[name].astype(int)))
    assert levels.dtype == np.uint8 and np.array_equal(levels, PICTURES[name])


@pytest.mark.parametrize("factor", [1e-9, 1 / 256, 100 / 255, 3.7, 10000 / 255, 1000, 1e20])
def test_any_factor_and_offset_is_undone(factor):
    assert np.array_equal(to_levels(PICTURES["noisy"] * float(factor)), PICTURES["noisy"])
    assert PHOTO.min() == 0
    for offset in (-1000.3, -60, 400.5):
        assert np.array_equal(to_levels(((PHOTO + float(offset)) * factor).astype("f4")), PHOTO)


def test_a_finer_picture_keeps_its_levels_in_any_storage():
    fine = PHOTO * 15 + np.random.default_rng(0).integers(100, 115, PHOTO.shape)
    levels = to_levels(fine.astype(np.uint16))
    assert (levels.min(), levels.max()) == (0, 65535)
    assert len(np.unique(levels)) == len(np.unique(fine))
    for version in (fine * 16, fine - 2048, fine / 4095, (fine / 65535).astype("f4"), fine * 1.0):
        assert np.array_equal(to_levels(version), levels)


def test_gray_is_one_band_however_it_is_stored():
    gray = PHOTO[..., :1]
    for version in (gray[..., 0], gray.repeat(3, 2), Image.fromarray(gray[..., 0]).convert("RGBA")):
        assert np.array_equal(to_unit(version), gray / np.float32(255))


def test_masks_are_black_and_white():
    mask = PHOTO[..., :1] > 128
    for version in (mask, mask.astype(np.uint8), mask.astype(int), mask.astype(float)):
        assert np.array_equal(to_levels(version), mask * 255)


def test_a_hot_pixel_does_not_flatten_the_rest():
    image = np.random.default_rng(0).uniform(1000, 2000, (100, 100))
    image[5, 5] = 1e9
    assert np.ptp(np.percentile(to_unit(image), [1, 99])) > 0.45


def test_values_without_data_do_not_set_the_scale():
    image = PHOTO.astype(np.float32)
    image[:9], image[9] = -9999, np.nan
    before = image.copy()
    levels = to_levels(np.ma.masked_equal(image, -9999))
    assert np.array_equal(levels[10:], PHOTO[10:]) and not levels[:10].any()
    assert np.array_equal(image, before, equal_nan=True)
    assert (to_rgb8(image)[9] == 255).all()


@pytest.mark.parametrize("value", [0, 0.123, -7.7, 1e308, 12345])
def test_flat_and_extreme_values_stay_in_range(value):
    assert len(np.unique(to_unit(np.full((4, 4), value)))) == 1
    if value:
        assert len(np.unique(to_unit([[value, -value, 0.0]]))) == 3


def test_display_keeps_photos_and_stretches_chosen_bands():
    assert np.array_equal(to_rgb8(PHOTO / 255), PHOTO)
    assert not np.shares_memory(to_rgb8(PHOTO.copy()), PHOTO)
    scene = gt.datasets.landsat()
    red = to_rgb8(scene, bands=(3, 2, 1))[..., 0]
    assert np.corrcoef(red.ravel(), scene[..., 3].ravel())[0, 1] > 0.99
    assert np.percentile(red, [1, 99]).tolist() == [0, 255]
    with pytest.raises(ValueError, match="from 0 to 5"):
        to_rgb8(scene, bands=(6, 2, 1))


@pytest.mark.parametrize("suffix", [".png", ".TIF", ".npy"])
@pytest.mark.parametrize("highest", [3, 256, 65534, 65535, 2**40])
def test_labels_come_back_exactly_or_are_refused(tmp_path, suffix, highest):
    labels, path = np.array([[-1, 0, 1], [highest, 255, 2]]), tmp_path / f"labels{suffix}"
    if suffix == ".png" and highest > 65534:
        with pytest.raises(ValueError, match=r"labels\.tif"):
            write_labels(path, labels)
        assert not list(tmp_path.iterdir())
        return
    write_labels(path, labels)
    assert np.array_equal(read_labels(path), labels)
    other_reader = {".png": Image.open, ".TIF": tifffile.imread, ".npy": np.load}[suffix]
    assert np.array_equal(np.asarray(other_reader(path))[1], labels[1])


def test_a_failed_write_leaves_the_old_picture(tmp_path, monkeypatch):
    def disk_fills(_, file, **options):
        file.write(b"half")
        raise OSError("No space left")

    write_image(path := tmp_path / "picture.png", PHOTO / 255)
    monkeypatch.setattr(Image.Image, "save", disk_fills)
    with pytest.raises(OSError, match="No space"):
        write_image(path, 255 - PHOTO)
    assert np.array_equal(gt.read_image(path), PHOTO) and list(tmp_path.iterdir()) == [path]
