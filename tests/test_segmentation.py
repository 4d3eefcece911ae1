"""Results, the thesis's method, and the rules that the clustering methods share."""

import networkx as nx
import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import gngteach as gt
from gngteach.algorithms.labeling import nearest_prototype
from gngteach.images import read_labels
from gngteach.metrics import adjusted_rand_index
from gngteach.segmentation.features import Features
from gngteach.segmentation.methods.lda_kmeans import discriminant_axes
from gngteach.segmentation.mode_filter import mode_filter
from gngteach.segmentation.photo import Photo
from gngteach.segmentation.thesis import Steps

CLUSTERING = ["gng", "kmeans", "som", "som-kmeans", "lda-kmeans"]


@pytest.fixture(scope="module")
def coffee():
    return gt.datasets.photo("coffee")[::3, ::3]


@pytest.fixture(scope="module")
def result(coffee):
    return gt.segment(coffee, "gng", deletions=70)


@pytest.mark.parametrize("factor, deletions", [(0, 20), (0.5, 35), (0.3, 70), (0.3, 9999)])
def test_the_thesis_method_is_its_plain_reading(coffee, factor, deletions):
    result = gt.segment(coffee, "gng", spatial_factor=factor, deletions=deletions, window=7)
    gas = result.stages[0].algorithm
    graph, units = gas.graph(), gas.state.prototypes
    edges = sorted(graph.edges, key=lambda edge: -np.linalg.norm(units[edge[0]] - units[edge[1]]))
    graph.remove_edges_from(edges[:deletions])
    component = np.empty(len(units), int)
    for number, members in enumerate(nx.connected_components(graph)):
        component[list(members)] = number
    places = (np.dstack(np.indices(coffee.shape[:2])) + 0.5) / coffee.shape[:2]
    points = np.dstack([coffee / 255, factor * places])[..., : units.shape[1]]
    winners = ((points[:, :, None] - units) ** 2).sum(axis=3).argmin(axis=2)
    assert adjusted_rand_index(result.labels, mode_filter(component[winners], 7)) > 0.9999


def test_the_error_curve_is_that_of_separate_runs(coffee, result):
    errors = Steps(result).errors()
    assert errors[0] == pytest.approx((coffee / 255).var(axis=(0, 1)).mean())
    for deletions in (30, 70, len(errors) - 1):
        alone = gt.segment(coffee, "gng", deletions=deletions, window=1)
        assert errors[deletions] == pytest.approx(alone.mse)


def test_the_chosen_deletions_give_the_same_result_again(coffee):
    chosen = gt.segment(coffee, "gng")
    again = gt.segment(coffee, "gng", deletions=chosen.details["deletions"])
    assert np.array_equal(chosen.labels, again.labels)


@pytest.mark.parametrize("method", CLUSTERING)
@pytest.mark.parametrize("count", [None, 4])
def test_the_player_ends_on_the_segments_of_the_result(coffee, method, count):
    result = gt.segment(coffee, method, n_segments=count, window=1)
    stage = [stage for stage in result.stages if stage.pixels][-1]
    state, pixels = stage.algorithm.state, stage.pixels
    labels = nearest_prototype(pixels.features.reshape(result.labels.size, -1), state.prototypes)
    labels = pixels.groups(state)[labels] if pixels.groups else labels
    assert adjusted_rand_index(labels, result.labels.ravel()) == 1
    young = stage.algorithm.fork().seek(1).state
    assert not pixels.groups or len(pixels.groups(young)) == len(young.prototypes)


@pytest.mark.parametrize("method", CLUSTERING)
def test_noise_alone_is_one_segment_but_scattered_colors_are_kept(method):
    random = np.random.default_rng(0)
    assert gt.segment(random.normal(128, 10, (60, 60, 3)).astype("u1"), method).n_segments == 1
    truth = random.integers(0, 3, (40, 40))
    image = (255 * np.eye(3, dtype=np.uint8))[truth]
    for count in (None, 3):
        assert adjusted_rand_index(gt.segment(image, method, n_segments=count).labels, truth) == 1


def test_the_filter_erases_no_segment_that_was_asked_for():
    image = np.random.default_rng(0).integers(0, 9, (40, 40), np.uint8)
    image[::8, ::8] = 255
    labels = gt.segment(image, "kmeans", n_segments=2).labels
    assert adjusted_rand_index(labels, image == 255) == 1


def test_discriminant_axes_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    labels = np.arange(900) % 3
    points = random.normal(size=(900, 4)) @ random.normal(size=(4, 4)) + np.eye(4)[labels]
    lda = LinearDiscriminantAnalysis().fit(points, labels)
    axes = discriminant_axes(points, lda.means_[labels], 2)
    for ours, theirs in zip((points @ axes).T, lda.transform(points).T, strict=True):
        assert abs(np.corrcoef(ours, theirs)[0, 1]) > 0.999


def test_a_small_sample_comes_from_all_over_and_only_from_data():
    image = np.arange(100.0)[:, None].repeat(50, axis=1)
    image[:, :20] = np.nan
    rows, columns = Photo.of(image).sample(10, seed=0)
    assert (rows // 10).tolist() == list(range(10))
    assert columns.min() >= 20


def test_pixels_without_data_take_the_nearest_values():
    image = np.full((4, 6), np.nan)
    image[1, [1, 4]], image[3, 2] = (100, 200), 50
    assert Photo.of(image).levels[..., 0].tolist() == [[100] * 3 + [200] * 3] * 3 + [[50] * 6]


def test_a_reduced_copy_keeps_all_bands_and_positions():
    photo = Photo.of(np.full((300, 600, 6), 50, np.uint8) + np.arange(6, dtype=np.uint8))
    small = photo.reduced(60)
    assert small.levels.shape == (30, 60, 6)
    means = [Features(x, 0.5).of_rows().mean(axis=(0, 1), dtype=float) for x in (photo, small)]
    assert means[0] == pytest.approx(means[1])


def test_colors_and_error_are_those_of_the_means(coffee, result):
    means = np.array([coffee[result.labels == i].mean(axis=0) for i in range(result.n_segments)])
    assert result.colors == pytest.approx(means / 255)
    assert result.mse == pytest.approx(np.mean((coffee - means[result.labels]) ** 2) / 255**2)
    assert np.abs(result.picture() - means[result.labels]).max() <= 0.501


def test_pseudo_colors_differ_and_boundaries_change_only_borders(coffee):
    many = gt.segment(coffee, "kmeans", n_segments=300)
    assert len(np.unique(many.picture("pseudo").reshape(-1, 3), axis=0)) == 300
    halves = gt.segment([[0, 0, 255, 255]] * 2, "kmeans").picture("boundaries")
    assert (halves[..., 0] != halves[..., 2]).tolist() == [[False, True, False, False]] * 2


@pytest.mark.parametrize("suffix", ["png", "tif", "npy"])
def test_saved_labels_are_exact(coffee, tmp_path, suffix):
    image = np.where(np.eye(*coffee.shape[:2])[..., None], np.nan, coffee)
    result = gt.segment(image, "kmeans", n_segments=300, window=1)
    result.save_labels(tmp_path / f"labels.{suffix}")
    assert np.array_equal(read_labels(tmp_path / f"labels.{suffix}"), result.labels)


def test_a_saved_picture_is_exact_and_a_failure_keeps_the_old_one(result, tmp_path):
    result.save(path := tmp_path / "out.png", "pseudo")
    with pytest.raises(ValueError, match="style must be"):
        result.save(path, "sepia")
    assert np.array_equal(gt.read_image(path), result.picture("pseudo"))


@pytest.mark.parametrize("shape", [(30, 40, 3), (1, 1, 1), (1, 900, 1), (900, 2, 6)])
@pytest.mark.parametrize("factor", [0, 0.5])
@pytest.mark.filterwarnings("error")
def test_a_result_of_any_shape_shows_itself(shape, factor):
    image = np.random.default_rng(0).integers(0, 255, shape, np.uint8)
    result = gt.segment(image, "gng", spatial_factor=factor, iterations=2000)
    if factor:
        assert result._repr_mimebundle_()[0]["text/plain"].startswith("<Segmentation by gng of")
    page = result.figure(steps=True)
    page.canvas.draw()
    assert len(page.axes) == 9


@pytest.mark.parametrize(
    "arguments, error, words",
    [
        ({"method": "k-means"}, ValueError, "Did you mean 'kmeans'"),
        ({"method": "gng", "deletion": 3}, TypeError, "Did you mean 'deletions'"),
        ({"method": "gng", "deletions": -1}, ValueError, "deletions must be"),
        ({"method": "gng", "deletions": 3, "n_segments": 3}, ValueError, "not both"),
        ({"method": "gng", "n_segments": 60}, ValueError, "Raise max_units"),
        ({"method": "som", "n_segments": 65}, ValueError, "Raise map_side"),
        ({"method": "som-kmeans", "n_segments": 999}, ValueError, "n_segments must be"),
        ({"method": "kmeans", "n_segments": 0}, ValueError, "n_segments must be"),
        ({"method": "kmeans", "seed": 0.5}, ValueError, "seed must be"),
    ],
)
def test_bad_arguments_are_named(coffee, arguments, error, words):
    with pytest.raises(error, match=words):
        gt.segment(coffee, **arguments)
