import numpy as np
import pytest
from scipy import ndimage
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

import gngteach as gt
from gngteach.satellite import assess, classify, correct, split_blocks, split_patches
from gngteach.satellite.likelihood import GaussianClassifier
from gngteach.satellite.map_classifier import by_majority

IMAGE, TRUTH = gt.datasets.scene(bands=6, noise=25, size=96)
TRAINING, TEST = split_blocks(TRUTH, block=12, gap=1)
SHEAR = [[1, 0.7], [0, 1]]
both_methods = pytest.mark.parametrize("method", ["som", "likelihood"])


def test_corrections_undo_haze_and_gain_in_each_band():
    scene = gt.datasets.landsat()
    corrected = correct(scene)
    assert np.allclose(np.percentile(corrected, [0.1, 99], axis=(0, 1)), [[0], [1]])
    hazy = scene * np.array([1, 2, 0.5, 40, 3, 1]) + [900, 0, -40, 7, 0, 300]
    assert np.allclose(correct(hazy), corrected, atol=1e-6)


@pytest.mark.parametrize("priors", [False, True])
def test_maximum_likelihood_agrees_with_scikit_learn(priors):
    points, classes = gt.datasets.labeled_points("uneven", 100_000)
    points, grid = 100 * points @ SHEAR, 100 * gt.datasets.points("square", 300) @ SHEAR
    theirs = QuadraticDiscriminantAnalysis(priors=None if priors else [1 / 3] * 3, tol=1e-9)
    expected = theirs.fit(points, classes).decision_function(grid)
    ours = GaussianClassifier(points, classes, priors).scores(grid).T
    assert np.diff(ours) == pytest.approx(np.diff(expected), rel=1e-3, abs=0.05)
    assert (ours.argmax(axis=1) == expected.argmax(axis=1)).mean() > 0.999


def test_units_follow_their_majority_or_else_the_nearest_training_point():
    units = np.array([[0.0], [5.0], [10.0]])
    som = gt.SelfOrganizingMap(units, shape=3, init=units)
    points, classes = np.array([[0.0], [1], [2], [9]]), np.array([3, 3, 0, 1])
    assert by_majority(som, points, classes).unit_classes.tolist() == [3, 0, 1]


def test_both_methods_classify_a_noisy_scene_and_the_filter_helps():
    table = assess(IMAGE, TRAINING, TEST).table
    assert (table["accuracy"] > 0.98).all() and (table["kappa"] < table["accuracy"]).all()
    assert (table["seconds"] > 0).all()
    image, _ = gt.datasets.scene(bands=6, noise=70, size=96)
    table = assess(image, TRAINING, TEST).table
    assert (table["accuracy"] > table["unfiltered accuracy"] + 0.03).all()


def test_the_map_finds_brain_tissues_without_training_areas():
    image, tissues = gt.datasets.mri()
    result = classify(np.ma.masked_where(tissues[..., None] == 0, image), n_classes=3)
    assert gt.metrics.confusion(result, tissues - 1).accuracy > 0.9
    assert np.array_equal(result.labels == -1, tissues == 0)


@both_methods
@pytest.mark.parametrize("corrections", [False, True])
def test_dtype_and_missing_values_do_not_change_the_classes(method, corrections):
    floats, masked = IMAGE / 255, np.ma.array(IMAGE)
    floats[:20, :30, 2], masked[:20, :30] = np.nan, np.ma.masked
    first, second = (
        classify(x, TRAINING, method, corrections=corrections) for x in (floats, masked)
    )
    assert np.array_equal(first.labels, second.labels)
    assert np.array_equal(first.labels == -1, masked.mask[..., 0])


@both_methods
def test_flat_images_and_single_training_pixels_work(method):
    assert not classify(np.zeros((9, 9, 5)), np.eye(9) - 1, method).labels.any()
    assert not classify(np.ones((1, 1))).labels.any()
    image, truth = gt.datasets.scene(bands=5, noise=0, size=32)
    training = np.full_like(truth, -1)
    training.flat[np.unique(truth, return_index=True)[1]] = range(5)
    assert np.array_equal(classify(image, training, method, window=1).labels, truth)


def test_training_and_test_areas_lie_apart():
    patches = np.maximum(*gt.datasets.landsat_areas())
    for labels, (training, test) in [
        (TRUTH, split_blocks(TRUTH, 16)),
        (patches, split_patches(patches)),
    ]:
        assert ndimage.distance_transform_edt(training < 0)[test >= 0].min() >= 4
        for areas in (training, test):
            assert np.array_equal(areas[areas >= 0], labels[areas >= 0])
    pieces, count = ndimage.label(patches >= 0)
    assert all(np.ptp(training[pieces == piece + 1]) == 0 for piece in range(count))
    assert set(training.flat) == set(test.flat) == {-1, 0, 1, 2}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: assess(IMAGE, TRUTH, TEST), "share .* pixels"),
        (lambda: classify(IMAGE, method="likelihood"), "needs training"),
        (lambda: classify(IMAGE, TRAINING[1:]), r"shape \(96, 96\)"),
        (lambda: classify(IMAGE, TRAINING * 0 - 1), "mark some pixels"),
        (lambda: classify(IMAGE, TRAINING + 1, names=list("abcde")), "- 1"),
        (lambda: classify(IMAGE, TRAINING, n_classes=3), "not both"),
        (lambda: classify(IMAGE * np.nan), "no data"),
        (lambda: split_blocks(TRUTH, block=200), "smaller gap or block"),
    ],
)
def test_mistakes_are_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize("bands", [1, 6])
def test_results_show_themselves(bands):
    assessment = assess(IMAGE[..., :bands], TRAINING, TEST, names=["$a$", *"bcde"])
    for result in (assessment, assessment["som"], assessment["likelihood"]):
        page = result.figure()
        page.canvas.draw()
        assert page.legends[0].texts[0].get_text() == "$a$"
    assert gt.plot(assessment["som"]).axes


def test_the_amazon_scene_is_classified_well_on_unseen_patches(test_data):
    amazon = np.load(test_data / "landsat/amazon_tm.npz")
    areas = split_patches(amazon["labels"].astype(int) - 1)
    assert (assess(amazon["image"], *areas).table["kappa"] > 0.95).all()
