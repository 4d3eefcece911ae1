"""What a careless photo does to a picture. The audit and ``MatchLab`` both take such photos."""

from typing import Annotated, Any, NamedTuple

import cv2
import numpy as np

from ..algorithms.parameters import Parameter, changed, whole_number
from ..images import ImageSource, to_rgb8
from .framing import fitted

WALLS = {
    "white": (255, 255, 255),
    "cream": (240, 232, 214),
    "gray": (150, 150, 150),
    "green": (96, 150, 104),
    "brick": (170, 104, 84),
}


class Distortion(NamedTuple):
    tilt: Annotated[float, Parameter("Degrees counterclockwise.", -180, 180, slider=(-45, 45))] = 0
    size: Annotated[
        int, Parameter("The image's longer side, in pixels.", 8, 1024, slider=(12, 160))
    ] = 128
    margin: Annotated[
        float, Parameter("The room on each side, as a share of the size.", 0, 2, slider=(0, 1))
    ] = 0.1
    shift: Annotated[
        float,
        Parameter("How far right of center, as a share of the size.", -2, 2, slider=(-0.5, 0.5)),
    ] = 0
    light: Annotated[float, Parameter("The factor on every level.", 0, 4, slider=(0.1, 1.5))] = 1
    blur: Annotated[float, Parameter("The Gaussian blur, in pixels.", 0, 50, slider=(0, 8))] = 0
    noise: Annotated[float, Parameter("The noise, in levels of 255.", 0, 255, slider=(0, 40))] = 0
    quality: Annotated[
        int, Parameter("The JPEG quality; 100 skips it.", 1, 100, slider=(1, 100))
    ] = 100
    wall: Annotated[str, Parameter("The color behind the image.", choices=tuple(WALLS))] = "white"


def distort(image: ImageSource, seed: int = 0, **distortion: Any) -> np.ndarray:
    """An 8-bit RGB photo of an image. The keywords are the fields of :class:`Distortion`."""
    rng = np.random.default_rng(whole_number("seed", seed))
    return photograph(to_rgb8(image), changed(Distortion(), distortion, "distort"), rng)


def photograph(rgb: np.ndarray, how: Distortion, rng: np.random.Generator) -> np.ndarray:
    """Hang a picture on a wall, and apply each fault of the camera in turn."""
    picture, side = fitted(rgb, how.size), round(how.size * (1 + 2 * how.margin))
    middle = (np.array(picture.shape[1::-1]) - 1) / 2
    pose = cv2.getRotationMatrix2D(tuple(middle), how.tilt, 1)
    pose[:, 2] += (side - 1) / 2 - middle + (how.shift * how.size, 0)
    photo = cv2.warpAffine(picture, pose, (side, side), borderValue=WALLS[how.wall])
    if how.blur:
        photo = cv2.GaussianBlur(photo, (0, 0), how.blur)
    photo = cv2.convertScaleAbs(photo, alpha=how.light)
    if how.noise:
        noise = np.asarray(rng.standard_normal(photo.shape, np.float32))
        photo = cv2.addWeighted(photo, 1, noise, how.noise, 0, dtype=cv2.CV_8U)
    if how.quality < 100:
        bgr = cv2.cvtColor(photo, cv2.COLOR_RGB2BGR)
        _, file = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, how.quality])
        photo = np.asarray(cv2.imdecode(file, cv2.IMREAD_COLOR_RGB))
    return photo
