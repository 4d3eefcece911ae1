"""The exercises of lesson 02, what segmentation is."""

from typing import Any

import numpy as np

from .verdict import attempt, brief, expect


def exercise_1(next_threshold: Any) -> str:
    random = np.random.default_rng(0)
    cases = [(np.array([[0.1, 0.2, 0.3], [0.2, 0.2, 0.9]]), 0.5)]
    cases += [(random.random((4, 5)) ** 2, threshold) for threshold in (0.2, 0.4, 0.6)]
    for gray, threshold in cases:
        dark, bright = gray[gray <= threshold].mean(), gray[gray > threshold].mean()
        expect(
            attempt(next_threshold, gray, threshold),
            (dark + bright) / 2,
            f"For gray = {brief(gray)} and threshold = {threshold}",
            {
                "That is the mean of all pixels, which the larger group pulls its way. Take the "
                "mean of each group first.": gray.mean(),
                "That is halfway between the extremes. Use the two groups' means.": (
                    gray.min() + gray.max()
                )
                / 2,
                "That is half the gap. Add the two means, and then halve.": (bright - dark) / 2,
                "That halves only one mean. Put the sum in parentheses.": dark + bright / 2,
                "That halves only one of the means. Put the sum in parentheses.": bright + dark / 2,
            },
        )
    return "Repeat that until the threshold stays put, and you have the k-means of lesson 03."


def exercise_2(as_points: Any) -> str:
    random = np.random.default_rng(0)
    for (height, width), weight in [((2, 3), 1.0), ((4, 2), 0.5)]:
        image = random.integers(256, size=(height, width, 3), dtype=np.uint8)
        colors, places = image.reshape(-1, 3), np.argwhere(np.ones((height, width)))
        shares = places / (height, width)
        downward = np.argwhere(np.ones((width, height)))[:, ::-1] / (height, width)
        slips: dict[str, Any] = {
            "Divide the colors by 255.": (colors, weight * shares),
            "Divide rows by the height, and columns by the width.": (colors / 255, weight * places),
            "The row comes before the column.": (colors / 255, weight * shares[:, ::-1]),
            "Multiply the position by the weight.": (colors / 255, shares),
            "The positions run down the columns, but the colors run along the rows. Use "
            'np.indices, or give np.meshgrid indexing="ij".': (colors / 255, weight * downward),
        }
        expect(
            attempt(as_points, image, weight),
            np.hstack([colors / 255, weight * shares]),
            f"For an image of {height} rows and {width} columns, with weight = {weight}",
            {advice: np.hstack(parts) for advice, parts in slips.items()},
        )
    return "These five features are the ones that the growing neural gas segments in lesson 08."
