"""Decoding JPEG straight into an array.

Pillow would hold a second, larger copy, and refuses a 200-megapixel photo unless a
process-wide limit is lifted. Both use the same libjpeg.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from PIL import Image

from .raster import Raster, check_size, choose_frame, exif_orientation, light_from_inks

FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
EXIF_MARKER, SCAN_MARKER, END = 0xE1, 0xDA, b"\xff\xd9"


def decode_jpeg(file: BinaryIO, frame: int | None) -> Raster:
    """The main picture. Previews and gain maps that a camera appends are not frames."""
    import imagecodecs

    choose_frame(frame, 1)
    content, inks, orientation = file.read(), False, 1
    for marker, segment in _segments(content):
        if marker in FRAME_MARKERS:
            height, width, bands = struct.unpack_from(">HHB", segment, 1)
            check_size(height, width, bands)
            inks = bands == 4
        elif marker == EXIF_MARKER and segment.startswith(b"Exif\0"):
            orientation = exif_orientation(_carrying(segment))
    pixels = imagecodecs.jpeg8_decode(content, outcolorspace="CMYK" if inks else None)
    if inks:
        pixels = light_from_inks(~pixels)  # JPEG stores the inks inverted.
    return Raster(np.atleast_3d(pixels), orientation=orientation)


def _carrying(exif: bytes) -> Image.Image:
    image = Image.new("1", (1, 1))
    image.info["exif"] = exif
    return image


def _segments(content: bytes) -> Iterator[tuple[int, bytes]]:
    """The marker and data of each header. libjpeg would paint a missing end gray, silently."""
    start = 2
    while 0 <= (start := content.find(b"\xff", start)) <= len(content) - 4:
        marker, length = struct.unpack_from(">BH", content, start + 1)
        if marker in (0x00, 0xFF):  # padding
            start += 1
        elif marker != SCAN_MARKER:
            if start + 2 + length > len(content):
                break
            yield marker, content[start + 4 : start + 2 + length]
            start += 2 + length
        elif content.rfind(END, start) > 0:
            return
        else:
            break
    raise OSError("it ends before its pixels do")
