"""Nearest prototypes, the mode filter and connected pieces, against plain definitions."""

import tracemalloc
from collections import Counter

import numpy as np
import pytest
from skimage.measure import label

from gngteach.algorithms.labeling import nearest_prototype
from gngteach.segmentation.labels import connected_pieces, enlarged, renumbered
from gngteach.segmentation.mode_filter import mode_filter


def plain_nearest(points, prototypes):
    points, distances = np.asarray(points, float), np.zeros((len(points), len(prototypes)))
    for feature in range(points.shape[1]):
        distances += (points[:, feature, None] - prototypes[:, feature]) ** 2
    return distances.argmin(axis=1)


@pytest.mark.parametrize("features", [1, 2, 3, 4, 5, 17])
@pytest.mark.parametrize("units", [1, 2, 50, 301])
def test_nearest_prototype_is_the_plain_formula(features, units):
    random = np.random.default_rng(units)
    points, prototypes = random.random((1001, features)), random.random((units, features))
    assert np.array_equal(nearest_prototype(points, prototypes), plain_nearest(points, prototypes))


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float32, bool])
def test_ties_go_to_the_first_prototype(dtype):
    random = np.random.default_rng(0)
    points = random.integers(0, 5, (20_000, 3)).astype(dtype)[::-1]
    prototypes = random.integers(0, 5, (40, 3)).astype(float)
    assert np.array_equal(nearest_prototype(points, prototypes), plain_nearest(points, prototypes))


@pytest.mark.parametrize(
    "offset, size, reach", [(0, 1, 1), (1e9, 1, 1), (0, 1e-120, 1), (0, 1e140, 1), (0, 1, 1e25)]
)
def test_points_a_hair_from_a_border_are_labeled_exactly(offset, size, reach):
    random = np.random.default_rng(1)
    prototypes = offset + size * random.random((9, 3))
    middles = prototypes[random.integers(0, 9, (2, 20_000))].mean(axis=0)
    hairs = 10.0 ** random.uniform(-12, -4, (20_000, 1)) * random.normal(size=middles.shape)
    points = middles + size * reach * hairs
    assert np.array_equal(nearest_prototype(points, prototypes), plain_nearest(points, prototypes))


def test_labeling_needs_little_more_memory_than_its_answer():
    points, prototypes = np.zeros((1_000_000, 3), np.uint8), np.arange(150.0).reshape(50, 3)
    nearest_prototype(points[:1], prototypes)
    tracemalloc.start()
    labels = nearest_prototype(points, prototypes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * labels.nbytes


def plain_mode(labels, window):
    result, reach = labels.copy(), window // 2
    for (row, column), own in np.ndenumerate(labels):
        near = labels[max(row - reach, 0) : row + reach + 1]
        near = near[:, max(column - reach, 0) : column + reach + 1]
        votes = Counter(near[near >= 0].tolist())
        if own >= 0:
            result[row, column] = max(votes, key=lambda x: (votes[x], x == own, -x))
    return result


@pytest.mark.parametrize("shape", [(1, 1), (1, 70), (45, 1), (53, 61)])
@pytest.mark.parametrize("window, kinds", [(1, 3), (3, 2), (4, 4), (7, 6), (7, 90_000), (23, 3)])
def test_mode_filter_is_the_plain_definition(shape, window, kinds):
    labels = np.random.default_rng(window).integers(-1, kinds, shape)
    labels[:30, :30] = 1
    before = labels.copy()
    assert np.array_equal(mode_filter(labels, window), plain_mode(labels, window))
    assert np.array_equal(labels, before)


def test_mode_filter_on_a_row_longer_than_one_call_and_with_the_largest_window():
    random = np.random.default_rng(0)
    row, square = random.integers(0, 3, (1, 7000)), (random.random((104, 104)) < 0.1) * 1
    assert np.array_equal(mode_filter(row, 7), plain_mode(row, 7))
    assert not mode_filter(square, 101).any()


@pytest.mark.parametrize("labels", [np.zeros((3, 3)), np.zeros(3, int), np.full((3, 3), -2)])
def test_mode_filter_refuses_what_is_not_a_label_image(labels):
    with pytest.raises(ValueError, match="labels must be"):
        mode_filter(labels)


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (57, 43)])
def test_connected_pieces_agree_with_scikit_image(shape, diagonal):
    labels = np.random.default_rng(2).integers(-1, 2, shape)
    expected = label(labels, background=-1, connectivity=1 + diagonal) - 1
    assert np.array_equal(connected_pieces(labels, diagonal), expected)


def test_renumbering_closes_gaps_and_marks_no_data():
    labels, count = renumbered(np.array([[7, 3, 5, 7]]), np.array([[True, True, False, True]]))
    assert (labels.tolist(), count) == ([[1, 0, -1, 1]], 2)


def test_enlarging_and_reducing_again_gives_the_labels_back():
    labels = np.arange(12).reshape(3, 4)
    assert np.array_equal(enlarged(labels, (6, 12)), labels.repeat(2, 0).repeat(3, 1))
    assert np.array_equal(enlarged(enlarged(labels, (31, 17)), (3, 4)), labels)
