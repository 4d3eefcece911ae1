"""Region growing, and the method of ``segment`` that is built on it."""

import pickle

import numpy as np
import pytest
from cases.perceptron import patches, trained, with_a_hole
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import adjusted_rand_score

import gngteach as gt
from gngteach.algorithms.pixel_pairs import NEIGHBORS
from gngteach.segmentation.photo import Photo
from gngteach.segmentation.sigma_filter import sigma_filter

SPECKLE = np.random.default_rng(3).integers(0, 256, (30, 41, 2), np.uint8)


def components(image, tolerance):
    """The pieces of the graph that joins all neighbors within the tolerance."""
    places, colors = np.argwhere(np.ones(image.shape[:2])), image.reshape(-1, image.shape[2]) / 255
    a, b = np.nonzero(np.abs(places[:, None] - places).max(axis=2) == 1)
    near = np.linalg.norm(colors[a] - colors[b], axis=1) <= tolerance
    return connected_components(coo_array((near[near], (a[near], b[near])), (len(colors),) * 2))[1]


@pytest.mark.parametrize("tolerance", [0.05, 0.25, 0.35, 2])
def test_a_threshold_finds_the_connected_components_from_any_seeds(tolerance):
    expected = components(SPECKLE, tolerance)
    for seed in range(2):
        growing = gt.RegionGrowing(SPECKLE, seed, tolerance=tolerance).run()
        assert growing.iteration == 30 * 41
        assert growing.state.labels.max() == growing.state.n_regions == expected.max() + 1
        assert adjusted_rand_score(expected, growing.state.labels.ravel()) == 1


def test_a_chosen_pixel_gets_its_region_and_no_more():
    pieces = components(SPECKLE, 0.35).reshape(30, 41)
    state = gt.RegionGrowing(SPECKLE, start=(9, 20), tolerance=0.35).run().state
    assert 1 < state.labels.sum() < pieces.size
    assert np.array_equal(state.labels, pieces == pieces[9, 20])


def test_the_frontier_is_a_queue_so_a_flat_region_grows_in_rings():
    growing = gt.RegionGrowing(np.zeros((41, 41)), start=(20, 20)).run(15**2)
    assert set(np.abs(growing.state.frontier - 20).max(axis=1)) == {8}
    assert growing.state.labels.sum() == 17**2


def test_the_perceptron_decides_as_it_predicts():
    image = (patches() * 255).astype(np.uint8)
    net, verdicts = trained(image), []
    growing = gt.RegionGrowing(image, perceptron=net, tolerance=5)
    while not growing.finished:
        state = growing.step().state
        if len(others := image[*state.neighbors.T] / 255):
            own = np.broadcast_to(image[state.pixel] / 255, others.shape)
            assert np.array_equal(state.accepted, net.predict(own, others))
            verdicts += state.accepted.tolist()
    assert set(verdicts) == {True, False}
    assert growing.state.n_regions >= 3
    assert growing.seek(0).set(decided_by="threshold").run().state.n_regions == 1


def test_planted_seeds_are_part_of_the_timeline(tmp_path):
    growing = gt.RegionGrowing(patches(), automatic=False, tolerance=0.1)
    assert growing.run().iteration == 0
    end = growing.plant((0, 0)).run().plant(np.array([5, 8])).run().state
    assert (end.labels[0, 0], end.labels[5, 8], end.labels[0, 15]) == (1, 2, 0)
    growing.save(tmp_path / "run.npz")
    for twin in (gt.load(tmp_path / "run.npz"), pickle.loads(pickle.dumps(growing)), growing):
        assert twin.state == end == twin.seek(0).run().state
    assert growing.set(automatic=True).run().state.labels.min() == 1


def test_planting_gives_up_the_unfinished_region_and_the_one_that_was_hit():
    growing = gt.RegionGrowing(patches(), start=(0, 0), tolerance=0.1).run().plant((5, 8)).run()
    labels = growing.plant((0, 15)).run(3).substep().plant((1, 1)).state.labels
    assert (labels.max(), labels.sum(), labels[5, 8]) == (1, 5 * 8, 1)
    labels = growing.set(automatic=True).run().state.labels
    assert (labels[5, 8], labels[0, 0], labels[0, 15]) == (1, 2, 3)
    assert labels.min() == 1


def test_no_region_holds_or_crosses_pixels_without_data():
    image = np.ma.zeros((6, 7))
    image[:, 3] = np.ma.masked
    labels = gt.RegionGrowing(image).run().state.labels
    assert np.array_equal(labels == -1, image.mask)
    assert {labels[0, 0], labels[0, 6]} == {1, 2}


@pytest.mark.parametrize("pixel", [(12, 0), (0, -1), (0.5, 1), 3, (1, 2, 3), (5, 3)])
def test_a_bad_pixel_is_refused_and_changes_nothing(pixel):
    growing = gt.RegionGrowing(with_a_hole(patches())).run(5)
    state = growing.state
    with pytest.raises(ValueError, match="pixel"):
        growing.plant(pixel)
    assert growing.state == state
    with pytest.raises(ValueError, match="start"):
        gt.RegionGrowing(with_a_hole(patches()), start=pixel)


def test_the_perceptron_must_be_there_and_fit():
    with pytest.raises(ValueError, match="needs one"):
        gt.RegionGrowing(patches(), decided_by="perceptron")
    with pytest.raises(ValueError, match="3 bands"):
        gt.RegionGrowing(patches(1), perceptron=gt.Perceptron(patches()))
    with pytest.raises(ValueError, match="learned nothing"):
        gt.RegionGrowing(patches(), perceptron=gt.Perceptron(patches()))
    with pytest.raises(TypeError, match="perceptron"):
        gt.RegionGrowing(patches(), perceptron=True)


@pytest.mark.parametrize("shape", [(12, 16), (500, 900), (1, 700)])
def test_a_click_in_the_player_plants_the_seed(shape):
    player = gt.Player(growing := gt.RegionGrowing(np.zeros(shape), automatic=False))
    panel, target = player.view.panels[0], (shape[0] // 3, shape[1] // 4)
    spot = player.view.spot_of(panel, panel.map.spots(target)[0])
    player._hear({"kind": "click", "start": spot, "done": True})
    assert player.error is None
    assert np.abs(np.subtract(growing.state.seed_pixel, target)).max() <= max(shape) // 340
    player.step()
    assert growing.state.events == ("seed",)
    player.close()


def scene(seed, size, bands, contrast, noise, impulses):
    """Four regions, ``contrast`` levels apart; the truth; and where the impulses are."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:size, :size] / size
    truth = np.select([np.hypot(x - 0.5, y - 0.35) < 0.25, y > 0.75, x > 0.55], [1, 2, 3])
    colors = 128 + contrast * (np.array([random.permutation(4) for _ in range(bands)]).T - 1.5)
    image = random.normal(colors[truth], noise)
    struck = random.random(truth.shape) < impulses
    image[struck] = random.uniform(0, 255, (struck.sum(), bands))
    return image.clip(0, 255).round().astype(np.uint8), truth, struck


@pytest.mark.parametrize("impulses", [0, 0.05])
@pytest.mark.parametrize("bands", [1, 3, 6])
@pytest.mark.parametrize(
    ("size", "contrast", "noise"), [(48, 60, 5), (96, 12, 0), (128, 16, 3), (256, 60, 12)]
)
def test_the_method_separates_noisy_regions_and_isolates_impulses(
    size, bands, contrast, noise, impulses
):
    image, truth, struck = scene(size + bands, size, bands, contrast, noise, impulses)
    labels = gt.segment(image, "perceptron").labels
    assert adjusted_rand_score(truth[~struck], labels[~struck]) >= 0.98
    if impulses:
        # An impulse that happens to look like a neighbor cannot be told from the ordinary noise.
        shifted = [np.roll(image, shift, (0, 1)).astype(int) for shift in NEIGHBORS]
        gaps = np.linalg.norm(image - np.array(shifted), axis=3).min(axis=0)
        alone = np.bincount(labels.ravel())[labels] == 1
        assert alone[struck & (gaps > 3 * noise * bands**0.5 + 6)].mean() > 0.98
        assert bands == 1 or alone[struck].mean() > 0.9


def test_each_setting_of_the_method_has_its_effect():
    image = scene(0, 64, 1, 40, 8, 0)[0]

    def largest(**parameters):
        return np.bincount(gt.segment(image, "perceptron", **parameters).labels.ravel()).max()

    assert largest(training_set="paper") == 1
    assert largest() < 0.4 * image.size < min(largest(denoise=False), largest(leniency=30))


def test_the_stages_are_the_runs_that_gave_the_labels_unless_the_image_is_large():
    result = gt.segment(patches(), "perceptron")
    training, growing = (stage.algorithm for stage in result.stages)
    assert isinstance(training, gt.Perceptron)
    assert np.array_equal(growing.state.labels - 1, result.labels)
    stage = gt.segment(np.zeros((20, 1280)), "perceptron").stages[1]
    assert "reduced" in stage.name
    assert stage.algorithm.state.labels.shape == (10, 640)


def test_the_sigma_filter_is_the_mean_of_the_near_colors_across_strips_and_holes():
    image = np.ma.array(np.random.default_rng(0).integers(0, 256, (70, 9, 2), np.uint8))
    image[62:66, 3] = np.ma.masked
    photo = Photo.of(image)
    values = np.where(photo.valid[..., None], photo.values().astype(float), np.nan)
    for radius in (0.41, 0.23):
        padded = np.pad(values, [(2, 2), (2, 2), (0, 0)], constant_values=np.nan)
        for row, column in np.argwhere(photo.valid):
            window = padded[row : row + 5, column : column + 5].reshape(25, 2)
            near = np.linalg.norm(window - window[12], axis=1) <= radius
            values[row, column] = window[near].mean(axis=0) if near.sum() >= 4 else window[12]
    actual = sigma_filter(photo, [0.41, 0.23]) / 65535
    np.testing.assert_allclose(actual[photo.valid], values[photo.valid], atol=2e-5)


def test_explanations_count_what_the_state_shows():
    growing = gt.RegionGrowing(np.zeros((5, 5)), start=(2, 2))
    texts = [growing.substep().state.explanation for _ in range(6)]
    assert "8 neighbors" in texts[2]
    assert "gains 8 pixels, and now has 9." in texts[4]
    assert "complete, with 25 pixels" in growing.run().summary


def test_the_method_reads_an_image_finer_than_8_bits():
    image, truth, _ = scene(0, 64, 1, 50, 8, 0)
    fine = image * 256.0 + np.random.default_rng(0).integers(256, size=image.shape)
    labels = gt.segment(fine.astype(np.uint16), "perceptron").labels
    assert adjusted_rand_score(truth.ravel(), labels.ravel()) >= 0.98
