"""Decoding PNG, WebP, GIF, BMP and HEIC, without touching Pillow's global settings."""

from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from ..algorithms.levels import strips
from .raster import Raster, check_size, choose_frame, exif_orientation, quiet

# Formats that Pillow decodes itself. It would hand some others, such as EPS, to a program.
OTHER_FORMATS = ("AVIF", "JPEG2000", "PPM", "QOI", "ICO", "TGA")
PLAIN_MODES = ("L", "LA", "RGB", "RGBA", "I", "F", "I;16", "I;16L", "I;16B", "I;16N")
PNG_DEPTH_BYTE = 24


def decode_photo(file: BinaryIO, header: bytes, frame: int | None) -> Raster:
    """One frame of a file that Pillow knows."""
    with _open(file, header) as image:
        check_size(image.height, image.width)
        frames = getattr(image, "n_frames", 1)
        frame = choose_frame(frame, frames)
        if frame:
            image.seek(frame)
        raster = from_pillow(image)
        if image.format == "PNG" and header[PNG_DEPTH_BYTE] in (2, 4, 16) and frame == 0:
            _redo_png(file, image, header[PNG_DEPTH_BYTE], raster)
    raster.frames, raster.frame = frames, frame
    return raster


def _open(file: BinaryIO, header: bytes) -> Any:
    # Image.open refuses a 200-megapixel photo unless a process-wide limit is lifted. The
    # formats' own classes have no such limit, and check_size takes its place.
    if header.startswith(b"\x89PNG"):
        from PIL.PngImagePlugin import PngImageFile

        return PngImageFile(file)
    if header.startswith(b"GIF8"):
        from PIL.GifImagePlugin import GifImageFile

        return GifImageFile(file)
    if header.startswith(b"RIFF") and header[8:12] == b"WEBP":
        from PIL.WebPImagePlugin import WebPImageFile

        return WebPImageFile(file)
    if header.startswith(b"BM") and header[15:18] == bytes(3):
        from PIL.BmpImagePlugin import BmpImageFile

        return BmpImageFile(file)
    Image.init()
    return Image.open(file, formats=[name for name in OTHER_FORMATS if name in Image.OPEN])


def _redo_png(file: BinaryIO, image: Image.Image, depth: int, raster: Raster) -> None:
    """Pillow drops the low byte of 16-bit colors, and misses some grays marked transparent."""
    keyed_gray = "transparency" in image.info and image.mode != "P"
    if keyed_gray or (depth == 16 and image.mode in ("RGB", "RGBA")):
        import imagecodecs

        file.seek(0)
        with quiet("imagecodecs"):
            raster.pixels = np.atleast_3d(imagecodecs.png_decode(file.read()))
        raster.alpha = raster.pixels.shape[2] in (2, 4)


def from_pillow(image: Image.Image) -> Raster:
    """The current frame of a Pillow image, which is left as it is."""
    check_size(image.height, image.width)
    image.load()  # First, because some formats turn upright and drop their tag as they load.
    orientation = exif_orientation(image)
    if image.mode not in PLAIN_MODES or "transparency" in image.info:
        image = _plain(image)
    corner = np.atleast_3d(np.asarray(image.crop((0, 0, 1, 1))))
    pixels = np.empty((image.height, image.width, corner.shape[2]), corner.dtype)
    for rows in strips(pixels.shape):  # np.asarray(image) would hold two more copies at once.
        strip = np.asarray(image.crop((0, rows.start, image.width, rows.stop)))
        pixels[rows] = strip.reshape(pixels[rows].shape)
    if image.mode.startswith("I;16") and "transparency" in image.info:
        pixels[pixels == image.info["transparency"]] = 65535
    return Raster(pixels, alpha=image.mode in ("LA", "RGBA"), orientation=orientation)


def _plain(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return image
    gray = image.mode in ("1", "L", "LA", "La")
    return image.convert(("L" if gray else "RGB") + "A" * image.has_transparency_data)


def decode_heif(file: BinaryIO, frame: int | None) -> Raster:
    """One image of a HEIC file. The decoder applies the container's rotation and mirroring."""
    import pillow_heif

    images = pillow_heif.open_heif(file, convert_hdr_to_8bit=False)
    frame = choose_frame(frame, len(images), images.primary_index)
    image = images[frame]
    check_size(image.size[1], image.size[0])
    pixels = np.atleast_3d(np.array(image))[:, : image.size[0]]
    return Raster(
        pixels,
        alpha=image.has_alpha,
        premultiplied=image.premultiplied_alpha,
        frames=len(images),
        frame=frame,
    )
