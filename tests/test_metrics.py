import itertools

import numpy as np
import pytest
from skimage.metrics import variation_of_information
from sklearn import metrics as sklearn

from gngteach import metrics

RANDOM = np.random.default_rng(0)
LABELS, TRUTH, OTHER = RANDOM.integers(0, 4, (3, 9, 6)).repeat(2, axis=2)


def test_scores_match_the_official_benchmark(test_data):
    folder = test_data / "BSDS500/reference"
    cases = [dict(np.load(path)) for path in folder.glob("*.npz")]
    official = zip(
        np.loadtxt(folder / "eval_RI_VOI_thr.txt"),
        np.loadtxt(folder / "eval_cover_th.txt"),
        strict=True,
    )
    for scale, ((_, pri, vi), (_, covering)) in enumerate(official):
        ours = metrics.pool(
            metrics.score(c["candidates"][scale], c["segmentations"]) for c in cases
        )
        assert (ours.pri, ours.vi, ours.covering) == pytest.approx((pri, vi, covering), abs=1e-5)


def test_scores_match_other_implementations():
    ours, flat = metrics.score(LABELS, TRUTH), (TRUTH.ravel(), LABELS.ravel())
    assert ours.pri == pytest.approx(sklearn.rand_score(*flat))
    assert [ours.false_splits, ours.false_merges] == pytest.approx(
        variation_of_information(TRUTH, LABELS)
    )
    assert metrics.adjusted_rand_index(LABELS, TRUTH) == pytest.approx(
        sklearn.adjusted_rand_score(*flat)
    )
    overlap = np.zeros((4, 4))
    for a, b in itertools.product(range(4), repeat=2):
        region, segment = a == TRUTH, b == LABELS
        overlap[a, b] = region.mean() * (region & segment).sum() / (region | segment).sum()
    assert metrics.covering(LABELS, TRUTH) == pytest.approx(overlap.max(axis=1).sum())


def test_cutting_a_region_in_half_is_one_bit_of_false_splits():
    halves, whole = [[0, 0, 1, 1]], [[7, 7, 7, 7]]
    assert metrics.score(halves, whole) == metrics.Scores(pytest.approx(1 / 3), 1, 0, 0.5, 4)
    assert metrics.score(whole, halves).false_merges == 1


def test_several_truths_are_averaged_in_any_container():
    each = [metrics.variation_of_information(LABELS, truth) for truth in (TRUTH, OTHER)]
    for truths in ([TRUTH, OTHER], np.array([TRUTH, OTHER]), [TRUTH.tolist(), OTHER * 1.0]):
        assert metrics.variation_of_information(LABELS, truths) == pytest.approx(np.mean(each))


def test_pixels_without_data_are_left_out_and_names_do_not_matter():
    labels, truth = LABELS * 10**15, np.ma.array(TRUTH.astype(np.uint8))
    labels[0], truth[1] = -1, np.ma.masked
    assert metrics.score(labels, truth) == metrics.score(LABELS[2:], TRUTH[2:])


@pytest.mark.parametrize(
    "labels", [[[0]], np.zeros((5, 5), int), np.arange(10**5).reshape(100, -1)]
)
def test_a_perfect_match_is_perfect_even_when_degenerate(labels):
    scores = metrics.score(labels, labels)
    assert (scores.pri, scores.vi, scores.covering) == (1, 0, 1)
    assert metrics.adjusted_rand_index(labels, labels) == 1


@pytest.mark.parametrize(
    ("labels", "truths", "words"),
    [
        (LABELS, TRUTH.T, "shape"),
        (LABELS, [], "truths"),
        (LABELS + 0.5, TRUTH, "whole numbers"),
        (LABELS * 0 - 1, TRUTH, "No pixel"),
    ],
)
def test_bad_labels_are_refused(labels, truths, words):
    with pytest.raises(ValueError, match=words):
        metrics.score(labels, truths)


def test_confusion_matches_scikit_learn():
    labels = np.where(LABELS == 2, 9, LABELS)
    ours, flat = metrics.confusion(labels, TRUTH), (TRUTH.ravel(), labels.ravel())
    assert np.array_equal(ours.matrix, sklearn.confusion_matrix(*flat))
    assert ours.accuracy == pytest.approx(sklearn.accuracy_score(*flat))
    assert ours.kappa == pytest.approx(sklearn.cohen_kappa_score(*flat))
    for mine, theirs in [
        (ours.recall, sklearn.recall_score),
        (ours.precision, sklearn.precision_score),
    ]:
        assert mine == pytest.approx(theirs(*flat, average=None, zero_division=np.nan), nan_ok=True)


def test_mean_squared_error_does_not_wrap_or_count_gaps():
    assert metrics.mean_squared_error(np.uint8([0, 200]), np.uint8([200, 0])) == 40_000
    assert metrics.mean_squared_error(np.ma.masked_equal([1, -99, 5], -99), [3, 0, np.nan]) == 4


def test_davies_bouldin_takes_an_image():
    image = RANDOM.random((*LABELS.shape, 3))
    expected = sklearn.davies_bouldin_score(image[1:].reshape(-1, 3), LABELS[1:].ravel())
    labels = np.vstack([LABELS[:1] * 0 - 1, LABELS[1:]])
    assert metrics.davies_bouldin(image, labels) == pytest.approx(expected)
