"""What the default method promises beyond what every method does."""

import numpy as np
import pytest
from PIL import Image

import gngteach as gt
from gngteach.metrics import adjusted_rand_index


@pytest.mark.parametrize(
    "kind",
    [
        {"noise": 15},
        {"noise": 10, "size": 64},
        {"noise": 10, "bands": 1},
        {"noise": 10, "bands": 2},
        {"noise": 10, "bands": 6},
        {"impulses": 0.05},
        {"size": (300, 500), "noise": 20},
    ],
    ids=str,
)
def test_the_rule_fitted_on_photos_separates_noisy_scenes(kind):
    for seed in range(3):
        image, truth = gt.datasets.scene(seed, **kind)
        assert adjusted_rand_index(gt.segment(image, seed=seed).labels, truth) > 0.96


def test_a_dim_scene_is_separated_too():
    image, truth = gt.datasets.scene(noise=8)
    assert adjusted_rand_index(gt.segment(image // 12 + 20).labels, truth) > 0.96


def test_texture_alone_separates_regions():
    truth = np.indices((160, 200))[1] >= 80
    noise = np.random.default_rng(0).normal(0, np.where(truth, 30, 3))
    labels = gt.segment((128 + noise).clip(0, 255).astype(np.uint8)).labels
    assert adjusted_rand_index(labels, truth) > 0.85


def test_flat_images_and_pure_noise_are_one_region():
    assert gt.segment(np.full((90, 70, 3), (200, 30, 90), np.uint8), n_segments=3).n_segments == 1
    assert gt.segment(np.random.default_rng(0).random((120, 120, 3))).n_segments == 1


@pytest.mark.parametrize("count", [1, 2, 7, 60, 700])
def test_n_segments_is_exact(count):
    assert gt.segment(gt.datasets.photo("coffee"), n_segments=count).n_segments == count


def test_a_higher_threshold_gives_fewer_regions():
    photo = gt.datasets.photo("astronaut")
    few, usual, many = (gt.segment(photo, threshold=x).n_segments for x in (0.7, 0.5, 0.3))
    assert few < usual < many


def test_borders_follow_the_edges_of_the_full_image():
    image, truth = gt.datasets.scene(size=(1500, 2000))
    labels = gt.segment(image, n_segments=5).labels
    names = [np.bincount(truth[labels == label]).argmax() for label in range(5)]
    outline = (np.diff(truth, axis=0) != 0).sum() + (np.diff(truth, axis=1) != 0).sum()
    # Labels that were only enlarged would be off by two pixels on average.
    assert (np.take(names, labels) != truth).sum() < 0.25 * outline


def test_a_large_photo_gives_much_the_same_regions_as_its_reduced_copy():
    agreement = []
    for name in ("coffee", "astronaut", "rocket"):
        small = Image.fromarray(gt.datasets.photo(name))
        large = small.resize((3 * small.width, 3 * small.height), Image.LANCZOS)
        labels = gt.segment(large).labels[1::3, 1::3]
        agreement.append(adjusted_rand_index(labels, gt.segment(small).labels))
    assert np.mean(agreement) > 0.7


def test_the_last_stage_is_the_run_that_gave_the_labels():
    result = gt.segment(gt.datasets.scene()[0])
    assert [stage.name for stage in result.stages] == ["Cells", "Colors", "Textures", "Merging"]
    assert (result.stages[-1].algorithm.labels() == result.labels).all()


def test_quality_on_real_photos(test_data):
    photos = gt.datasets.bsds500(test_data / "BSDS500", "val")[::4]
    scores = gt.metrics.pool(gt.metrics.score(gt.segment(x.image).labels, x.truths) for x in photos)
    assert scores.pri > 0.80
    assert scores.vi < 1.60
    assert scores.covering > 0.61
