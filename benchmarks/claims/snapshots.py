"""Two ways to fake a photo of a sign, for judging recognition.

They share no code with each other, nor with the distortions that the audit uses itself.
``strength`` 1 is a careless snapshot, and 2 a very bad one.
"""

import io

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter
from scipy import ndimage
from skimage import transform


def on_paper(sign: np.ndarray, rng: np.random.Generator, strength: float = 1) -> np.ndarray:
    """Pillow: off center on a white sheet, turned, rescaled, dimmed, blurred, saved as JPEG."""
    picture = Image.fromarray(sign).rotate(
        rng.uniform(-8, 8) * strength**0.5, Image.Resampling.BICUBIC, True, fillcolor="white"
    )
    left, top, right, bottom = (rng.uniform(0.02, 0.4, 4) * max(picture.size)).astype(int)
    sheet = Image.new("RGB", (picture.width + left + right, picture.height + top + bottom), "white")
    sheet.paste(picture, (int(left), int(top)))
    scale = rng.uniform(0.6, 1.4) / strength
    sheet = sheet.resize([round(side * scale) for side in sheet.size], Image.Resampling.BILINEAR)
    sheet = ImageEnhance.Brightness(sheet).enhance(rng.uniform(0.55, 1))
    sheet = sheet.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 1.5)))
    return _through(sheet, "JPEG", rng.uniform(30, 85) / strength)


def on_a_wall(sign: np.ndarray, rng: np.random.Generator, strength: float = 1) -> np.ndarray:
    """scikit-image: in perspective on an off-white, gray or colored wall in uneven, tinted light,
    with motion blur and noise, saved as WebP. Half keep the white card around the sign."""
    height, width = sign.shape[:2]
    solid = np.ones((height, width), bool)
    if rng.random() < 0.5:
        solid = ndimage.binary_fill_holes(sign.min(axis=2) < 235)
    side = int(rng.uniform(170, 300) / strength)
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], float)
    placed = (corners - corners.mean(axis=0)) * (1 + rng.uniform(-0.03, 0.03, (4, 2)) * strength)
    placed = transform.SimilarityTransform(
        scale=rng.uniform(0.5, 0.68) * side / max(height, width),
        rotation=np.radians(rng.uniform(-7, 7) * strength**0.5),
        translation=side * rng.uniform(0.44, 0.56, 2),
    )(placed)
    view = transform.ProjectiveTransform.from_estimate(placed, corners)
    layers = np.dstack([sign * solid[..., None] / 255, solid])
    layers = ndimage.gaussian_filter(layers, (0.5, 0.5, 0))
    layers = transform.warp(layers, view, output_shape=(side, side), order=1)
    walls = (
        rng.uniform(0.88, 0.97, 3),
        np.full(3, rng.uniform(0.45, 0.8)),
        rng.uniform(0.35, 0.85, 3),
    )
    photo = layers[..., :3] + (1 - layers[..., 3:]) * walls[rng.integers(3)]
    y, x = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    light = 1 + rng.uniform(-0.08, 0.08) * x + rng.uniform(-0.08, 0.08) * y - 0.04 * (x * x + y * y)
    photo *= light[..., None] * rng.uniform(0.6, 0.95) * rng.uniform(0.94, 1.03, 3)
    photo = ndimage.uniform_filter1d(photo, int(rng.integers(1, 4)), axis=int(rng.integers(2)))
    photo = ndimage.gaussian_filter(photo, (*[rng.uniform(0.3, 1)] * 2, 0))
    photo += rng.normal(0, rng.uniform(0.005, 0.02) * strength, photo.shape)
    picture = Image.fromarray((photo.clip(0, 1) * 255).astype(np.uint8))
    return _through(picture, "WEBP", rng.uniform(50, 90) / strength)


def _through(picture: Image.Image, kind: str, quality: float) -> np.ndarray:
    file = io.BytesIO()
    picture.save(file, kind, quality=int(quality), method=0)
    return np.asarray(Image.open(file).convert("RGB"))
