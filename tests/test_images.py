"""The reader, on files made here."""

import io
import struct
import subprocess
import sys
import tracemalloc
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image, ImageOps

import gngteach as gt
from gngteach.images import ImageWarning, has_data, read_image, to_levels

pytestmark = pytest.mark.filterwarnings("error")
PICTURE = np.ascontiguousarray(gt.datasets.photo("coffee")[::8, ::8])
RAMP = np.broadcast_to(np.linspace(0, 255, 75).round().astype(np.uint8), (50, 75))
NOISE = np.random.default_rng(0).integers(0, 65536, (50, 75, 7), np.uint16)


def encoded(image, kind, **options):
    file = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(
        file, kind, **options
    )
    return file.getvalue()


def tiff(array, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, array, **options)
    return file.getvalue()


def heic(image, **options):
    file = io.BytesIO()
    pillow_heif.from_pillow(image).save(file, quality=-1, chroma=444, **options)
    return file.getvalue()


def no_data(value):
    return [("GDAL_NODATA", "s", 0, str(value), True)]


def distance(first, second):
    assert first.shape == second.shape
    return np.abs(first.astype(float) - second).mean()


def test_every_kind_of_source_gives_the_same_pixels(tmp_path):
    path = tmp_path / "café 1.jpg"  # The name lies about the format.
    path.write_bytes(content := encoded(PICTURE, "PNG"))
    just_written = io.BytesIO()
    just_written.write(content)
    with open(path, "rb") as file, Image.open(path) as image:
        sources = [path, str(path), file, file, content, memoryview(content), just_written, image]
        for source in [*sources, PICTURE, PICTURE.tolist(), np.asfortranarray(PICTURE)]:
            pixels = read_image(source)
            assert type(pixels) is np.ndarray and pixels.flags.c_contiguous
            assert np.array_equal(pixels, PICTURE)
        assert not file.closed


@pytest.mark.parametrize("kind", ["PNG", "BMP", "TIFF", "WEBP", "PPM", "JPEG2000"])
def test_lossless_containers_are_exact(kind):
    assert np.array_equal(read_image(encoded(PICTURE, kind, lossless=True)), PICTURE)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIC", "AVIF"])
def test_every_orientation_loads_upright_from_every_container(kind, orientation):
    image = Image.fromarray(PICTURE)
    image.getexif()[274] = orientation
    exif = image.info["exif"] = image.getexif().tobytes()
    upright = np.asarray(ImageOps.exif_transpose(image))
    if kind == "HEIC":
        content = heic(Image.fromarray(PICTURE), exif=exif)
    elif kind == "TIFF":
        content = tiff(PICTURE, extratags=[(274, "H", 1, orientation, True)])
    else:
        content = encoded(Image.fromarray(PICTURE), kind, exif=exif, quality=100, speed=10)
    assert distance(read_image(content), upright) < 5
    if kind != "HEIC":
        assert distance(read_image(Image.open(io.BytesIO(content))), upright) < 5


def test_damaged_exif_does_not_stop_a_photo():
    content = encoded(PICTURE, "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0\xff\xff rubbish")
    assert read_image(content).shape == PICTURE.shape


def test_16_bit_color_keeps_every_level():
    content = cv2.imencode(".png", NOISE[..., 2::-1])[1].tobytes()
    assert np.array_equal(read_image(content), NOISE[..., :3])
    opened = Image.open(io.BytesIO(content))
    assert np.array_equal(read_image(opened), NOISE[..., :3])
    opened.putpixel((0, 0), (1, 2, 3))
    assert read_image(opened)[0, 0].tolist() == [1, 2, 3]


def test_heic_with_opacity_gray_or_more_than_8_bits():
    assert (read_image(heic(Image.fromarray(np.dstack([PICTURE, RAMP]))))[:, 0] == 255).all()
    assert distance(read_image(heic(Image.fromarray(PICTURE[..., 0]))), PICTURE[..., :1]) < 1
    deep, file = NOISE[..., :3].copy(), io.BytesIO()
    pillow_heif.from_bytes("RGB;16", (75, 50), deep.tobytes()).save(file, quality=-1, chroma=444)
    assert read_image(file).dtype == np.uint16 and distance(read_image(file), deep) < 100


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_cmyk_becomes_rgb(kind):
    content = encoded(
        Image.fromarray(PICTURE).convert("CMYK"), kind, **{"JPEG": {"quality": 100}}.get(kind, {})
    )
    assert distance(read_image(content), PICTURE) < 1


@pytest.mark.parametrize(
    "mode", ["1", "L", "LA", "P", "PA", "RGBA", "CMYK", "YCbCr", "LAB", "I", "F"]
)
def test_tiff_of_every_color_model_agrees_with_pillow(mode):
    image = Image.fromarray(PICTURE).convert(mode)
    gray = mode in ("1", "L", "LA", "I", "F")
    expected = np.atleast_3d(image.convert("L" if gray else "RGB"))
    assert distance(read_image(encoded(image, "TIFF")), expected) < (2 if mode == "LAB" else 0.6)
    assert distance(read_image(image), expected) < 0.6


def test_transparent_areas_are_white_however_they_are_stored():
    rgba = np.dstack([PICTURE, RAMP])
    page = Image.new("RGBA", (75, 50), "white")
    expected = np.asarray(Image.alpha_composite(page, Image.fromarray(rgba)))[..., :3]
    deep = rgba * np.uint16(257)
    sources = [
        *(encoded(rgba, kind, lossless=True) for kind in ("PNG", "WEBP", "TIFF")),
        cv2.imencode(".png", deep[..., [2, 1, 0, 3]])[1].tobytes(),
        *(Image.fromarray(rgba), rgba, deep, rgba / np.float32(255), rgba.astype(float)),
    ]
    for source in sources:
        assert np.array_equal(to_levels(source), expected)
    multiplied = np.asarray(Image.fromarray(rgba).convert("RGBa"))
    content = tiff(multiplied, photometric="rgb", extrasamples=["assocalpha"])
    assert distance(read_image(content), expected) < 0.5


@pytest.mark.parametrize("kind", ["PNG", "GIF"])
def test_a_transparent_palette_entry_is_white(kind):
    image = Image.fromarray(PICTURE).quantize(8)
    pixels = read_image(encoded(image, kind, transparency=3))
    assert np.array_equal((pixels == 255).all(axis=2), np.asarray(image) == 3)


@pytest.mark.parametrize("bands", [2, 4])
def test_a_measured_last_band_is_not_taken_for_opacity(bands):
    scene = gt.datasets.landsat()[..., :bands].copy()
    scene[:200] = 0
    scene[-1, -1] = 255
    assert np.array_equal(read_image(scene), scene)
    assert read_image(scene, alpha=True).shape[2] == bands - 1
    assert read_image(np.dstack([PICTURE, RAMP]), alpha=False).shape[2] == 4


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", ">u2", "i2", "i4", "f2", "f4", ">f8"])
@pytest.mark.parametrize("planar", [False, True])
def test_many_band_tiff_keeps_its_type_and_values(dtype, planar):
    bands = (NOISE % 200 - 100.0 * ("u" not in dtype)).astype(dtype)
    content = tiff(
        np.moveaxis(bands, 2, 0) if planar else bands,
        planarconfig="separate" if planar else "contig",
        photometric="minisblack",
        compression="lzw",
        tile=(32, 32),
    )
    pixels = read_image(content)
    assert np.array_equal(pixels, bands) and pixels.dtype == np.dtype(dtype.strip(">"))


def test_bands_stored_as_pages_are_read_together():
    assert np.array_equal(read_image(tiff(NOISE)), NOISE)
    channels = tiff(np.moveaxis(NOISE, 2, 0), imagej=True, metadata={"axes": "CYX"})
    assert np.array_equal(read_image(channels), NOISE)


def test_min_is_white_is_inverted():
    gray = PICTURE[..., :1]
    assert np.array_equal(read_image(tiff(255 - gray[..., 0], photometric="miniswhite")), gray)


def test_no_data_is_masked_and_turns_with_the_picture():
    bands = NOISE.astype(np.float32)
    bands[0, 0], bands[1, 2, 3], bands[4, 5, 6], bands[7, 8, 0] = -9999, -9999, np.nan, np.inf
    tags = [*no_data(-9999), (274, "H", 1, 2, True)]
    image = read_image(tiff(bands, planarconfig="contig", extratags=tags))
    assert np.argwhere(~has_data(image)).tolist() == [[0, 74], [1, 72], [4, 69], [7, 66]]
    assert np.array_equal(read_image(image).mask, image.mask) and image.mask.sum() == 4 * 7


def test_zero_means_no_data_only_in_all_bands_at_once():
    picture = PICTURE.clip(1)
    picture[0, 0], picture[1, 1, 2] = 0, 0
    image = read_image(tiff(picture, extratags=no_data(0)))
    assert np.argwhere(~has_data(image)).tolist() == [[0, 0]]


def test_an_image_without_any_data_says_so():
    with pytest.raises(ValueError, match="no data"):
        to_levels(np.full((8, 8), np.nan))


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "TIFF"])
def test_several_frames_are_announced_and_can_be_chosen(kind):
    first, *others = (Image.new("RGB", (8, 6), (level, 0, 0)) for level in (10, 90, 200))
    content = encoded(first, kind, save_all=True, append_images=others, lossless=True)
    with pytest.warns(ImageWarning, match=r"3 frames; using the first frame \(frame=0\)"):
        assert read_image(content).max() == 10
    assert read_image(content, frame=2).max() == 200
    opened = Image.open(io.BytesIO(content))
    assert read_image(opened, frame=1).max() == 90 and opened.tell() == 0
    with pytest.raises(ValueError, match="from 0 to 2, not 3"):
        read_image(content, frame=3)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "HEIC"])
def test_a_truncated_file_gets_one_line(kind, tmp_path, capfd):
    content = heic(Image.fromarray(PICTURE)) if kind == "HEIC" else encoded(PICTURE, kind)
    path = tmp_path / "cut"
    for length in (20, 100, len(content) // 2, len(content) * 9 // 10):
        path.write_bytes(content[:length])
        with pytest.raises(OSError, match=r"\ACannot read .*cut: .*truncated.*\Z"):
            read_image(path)
    assert capfd.readouterr().err == ""


def test_other_bad_files_get_their_cause(tmp_path):
    (tmp_path / "empty.png").touch()
    (tmp_path / "notes.png").write_text("BMW and other notes that are not a picture")
    causes = {
        "gone.png": "no such file",
        "": "folder",
        "empty.png": "is empty",
        "notes.png": "not an image",
    }
    for name, cause in causes.items():
        with pytest.raises(OSError, match=cause):
            read_image(tmp_path / name)
    with open(tmp_path / "notes.png") as text, pytest.raises(TypeError, match="'rb'"):
        read_image(text)


@pytest.mark.parametrize(
    ("source", "error", "words"),
    [
        (None, TypeError, "a path"),
        ([["a"]], TypeError, "real numbers"),
        (np.ones((4, 4), complex), TypeError, "real numbers"),
        ([[1, 2], [3]], ValueError, "differ in length"),
        (np.ones(5), ValueError, "height, width"),
        (np.ones((0, 5, 3)), ValueError, "height, width"),
        (np.ones((3, 64, 64)), ValueError, "moveaxis"),
    ],
)
def test_bad_arrays_get_their_cause(source, error, words):
    with pytest.raises(error, match=words):
        read_image(source)


def claiming(kind, width, height):
    """A small file whose header gives another size."""
    content = bytearray(encoded(PICTURE, kind))
    if kind == "PNG":
        content[16:24] = struct.pack(">II", width, height)
        content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    elif kind == "JPEG":
        struct.pack_into(">HH", content, content.index(b"\xff\xc0") + 5, height, width)
    elif kind == "BMP":
        struct.pack_into("<II", content, 18, width, height)
    elif kind == "GIF":
        struct.pack_into("<HH", content, 6, width, height)
    else:
        tags = tifffile.TiffFile(io.BytesIO(content)).pages[0].tags
        for code, value in ((256, width), (257, height), (278, height)):
            struct.pack_into("<I", content, tags[code].valueoffset, value)
    return bytes(content)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "BMP", "GIF", "TIFF"])
def test_a_huge_image_is_refused_from_its_header(kind):
    with pytest.raises(ValueError, match=r"20,000 × 15,000 pixels.*250 megapixels"):
        read_image(claiming(kind, 20_000, 15_000))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "BMP", "TIFF"])
def test_pillows_own_limit_does_not_apply(kind, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 300_000)
    assert read_image(encoded(Image.new("L", (1200, 1000)), kind)).shape == (1000, 1200, 1)


def test_pillows_settings_are_left_alone(tmp_path):
    (tmp_path / "a.heic").write_bytes(heic(Image.fromarray(PICTURE)))
    script = (
        "from PIL import Image, ImageFile; Image.init()\n"
        "look = lambda: (Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES, [*Image.OPEN])\n"
        "before = look(); import gngteach; gngteach.read_image('a.heic'); assert look() == before"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_a_photo_is_copied_once():
    content = encoded(np.tile(PICTURE, (30, 30, 1)), "JPEG")
    tracemalloc.start()
    levels = to_levels(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.3 * levels.nbytes
