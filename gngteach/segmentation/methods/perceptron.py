"""Region growing, decided by a perceptron that learns from the image alone (Belim and Larionov).

It suits flat regions with sharp edges, and leaves each impulse as a segment of one pixel. On
photographs it leaks through soft edges and shatters textures.
"""

from typing import Annotated, NamedTuple

from ...algorithms.parameters import Parameter
from ...algorithms.perceptron import HiddenUnits, Perceptron, TrainingSetName
from ...algorithms.pixel_pairs import LEAST_TOLERANCE, Levels, noise_distance, usual_tolerance
from ...algorithms.region_growing import RegionGrowing
from ..method import Outcome
from ..photo import Photo
from ..sigma_filter import sigma_filter
from ..stage import Stage

# One alike pair across an edge joins two regions, and noise makes such pairs. So the image is
# smoothed first. The radii and the tolerance that follows are in units of its noise_distance.
RADII = 1.6, 1.1, 0.8
SMOOTHED_TOLERANCE = 0.16
TRAINING_PAIRS = 100_000
LONGEST_STAGE = 640  # The player shows larger images reduced to this side.


class Settings(NamedTuple):
    leniency: Annotated[
        float,
        Parameter(
            "Multiplies the tolerance, which is estimated from the image's noise. More gives "
            "fewer segments, and more leaks.",
            0.1,
            100,
            slider=(0.2, 5),
        ),
    ] = 1.0
    denoise: Annotated[bool, Parameter("Calm the noise first, keeping edges and impulses.")] = True
    training_set: TrainingSetName = "tolerance"
    hidden_units: HiddenUnits = 50


def run(photo: Photo, p: Settings, seed: int) -> Outcome:
    perceptron, growing = finished_runs(photo, p, seed)
    labels, tolerance = growing.memory.marks, perceptron.settings.tolerance
    kept = (perceptron, growing) if max(photo.shape) <= LONGEST_STAGE else None

    def stages() -> list[Stage]:
        first, second = kept or finished_runs(photo.reduced(LONGEST_STAGE), p, seed)
        note = "" if kept else " (reduced image)"
        return [Stage(f"Train the perceptron{note}", first), Stage(f"Grow regions{note}", second)]

    return Outcome(labels, stages, details={"tolerance": tolerance})


def finished_runs(photo: Photo, p: Settings, seed: int) -> tuple[Perceptron, RegionGrowing]:
    """The trained perceptron, and the regions that it has grown."""
    noise = noise_distance(photo.levels, photo.valid, photo.top)
    levels = sigma_filter(photo, [radius * noise for radius in RADII if p.denoise and noise])
    levels.flags.writeable = False  # so that both runs share it
    image = Levels(levels, photo.valid)
    if p.denoise:
        tolerance = max(SMOOTHED_TOLERANCE * noise, LEAST_TOLERANCE)
    else:
        tolerance = usual_tolerance(*image)
    perceptron = Perceptron(
        image,
        seed,
        tolerance=p.leniency * tolerance,
        training_set=p.training_set,
        hidden_units=p.hidden_units,
        iterations=TRAINING_PAIRS,
    ).run()
    return perceptron, RegionGrowing(image, seed, perceptron=perceptron).run()
