"""Draw the animation at the top of the README."""

from pathlib import Path

import gngteach as gt

gng = gt.GrowingNeuralGas(gt.datasets.points("spirals"), max_units=70, insert_every=70)
gt.animate(gng, Path(__file__).parents[1] / "docs" / "gng.gif", iterations=7000, frames=60)
