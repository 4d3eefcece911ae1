import numpy as np
import pytest
from cases import blobs
from scipy.spatial.distance import cdist

import gngteach as gt
from gngteach.views.scene import Scene
from gngteach.views.view import View

SOM = gt.SelfOrganizingMap
every_grid = pytest.mark.parametrize(
    ("shape", "hexagonal"), [((1, 7), False), ((4, 6), False), ((5, 3), True), ((30, 2), True)]
)


def gaussians(som, sigma):
    return np.exp(-cdist(som.positions, som.positions, "sqeuclidean") / (2 * sigma**2))


def test_one_update_by_hand():
    som = SOM([[1.0]], shape=3, init=[[0], [3], [5]], sigma=1, rate=0.5).step()
    expected = [0.5, 3 - 0.5 * 0.6065306597 * 2, 5 - 0.5 * 0.1353352832 * 4]
    np.testing.assert_allclose(som.state.prototypes.ravel(), expected, atol=1e-9)
    assert som.state.winner == 0


@every_grid
def test_online_updates_follow_the_formula_and_the_schedule(shape, hexagonal):
    schedule = {"sigma": 3, "final_sigma": 0.3, "rate": 0.4, "final_rate": 0.1, "iterations": 40}
    som = SOM(blobs(features=3), shape=shape, hexagonal=hexagonal, **schedule)
    for n in range(50):
        w, state, share = som.state.prototypes, som.step().state, min(n / 40, 1)
        winner = cdist([state.signal], w).argmin()
        h = gaussians(som, 3 * 0.1**share)[winner]
        expected = w + 0.4 * 0.25**share * h[:, None] * (state.signal - w)
        np.testing.assert_allclose(state.prototypes, expected, rtol=0, atol=1e-10)
        np.testing.assert_allclose(state.neighborhood, h, rtol=0, atol=1e-12)


@every_grid
def test_a_batch_epoch_is_the_weighted_mean(shape, hexagonal):
    points = blobs(900, 3)
    som = SOM(
        points, shape=shape, hexagonal=hexagonal, batch=True, sigma=4, final_sigma=1, iterations=3
    )
    for sigma in (4, 2, 1):
        h = gaussians(som, sigma)[cdist(points, som.state.prototypes).argmin(axis=1)]
        expected = h.T @ points / h.sum(axis=0)[:, None]
        np.testing.assert_allclose(som.step().state.prototypes, expected, atol=1e-8)
    assert som.finished


@every_grid
def test_edges_join_exactly_the_units_that_are_one_step_apart(shape, hexagonal):
    som = SOM(blobs(), shape=shape, hexagonal=hexagonal)
    steps = np.argwhere(np.triu(np.isclose(cdist(som.positions, som.positions), 1)))
    assert sorted(map(sorted, som.state.edges.tolist())) == steps.tolist()
    assert max(degree for _, degree in som.graph().degree) == {7: 2, 6: 4, 3: 6, 2: 5}[shape[1]]


def test_scores_by_hand():
    som = SOM([[0.5], [1.5], [9], [10]], shape=3, init=[[0], [10], [2]])
    assert som.quantization_error() == pytest.approx(0.5)
    assert som.topographic_error() == 0.5
    assert som.hits().tolist() == [[1, 2, 1]]
    assert som.u_matrix().tolist() == [[10, 9, 8]]


@pytest.mark.parametrize("options", [{}, {"batch": True}, {"hexagonal": True}, {"init": "pca"}])
def test_the_defaults_unfold_over_a_square(options):
    som = SOM(gt.datasets.points("square"), **options).run()
    assert som.topographic_error() < 0.05
    assert som.quantization_error() < 0.04


def test_without_a_neighborhood_the_map_stays_tangled():
    assert SOM(gt.datasets.points("square"), sigma=0.05).run().topographic_error() > 0.8


@pytest.mark.parametrize("batch", [False, True])
def test_stops_at_the_first_test_that_meets_the_target(batch):
    som = SOM(blobs(), batch=batch, target_error=0.7, check_every=100).run()
    assert som.converged
    assert som.iteration < som.budget
    assert som.quantization_error() < 0.7
    assert som.seek(som.iteration - (1 if batch else 100)).quantization_error() >= 0.7


def test_the_nearest_variant_wins_and_is_learned():
    points = blobs(30, 4)
    variants = np.stack([np.roll(points, shift, axis=1) for shift in range(3)], axis=1)
    som = SOM(points, shape=(2, 3), variants=variants)
    for _ in range(30):
        w, drawn = som.state.prototypes, som.substep().state.signal
        own = variants[cdist([drawn], points).argmin()]
        variant, unit = divmod(cdist(own, w).argmin(), 6)
        state = som.step().state
        assert state.winner == unit
        np.testing.assert_array_equal(state.signal, own[variant])
    distances = np.array([cdist(own, state.prototypes).min(axis=0) for own in variants])
    np.testing.assert_array_equal(som.predict(variants), distances.argmin(axis=1))
    assert som.quantization_error() == pytest.approx(distances.min(axis=1).mean())


@pytest.mark.parametrize("options", [{}, {"batch": True}, {"init": "pca"}, {"shape": 1}])
@pytest.mark.parametrize("samples", [1, 300])
def test_flat_and_tiny_data(options, samples):
    som = SOM(np.full((samples, 2), 0.1), iterations=50, **options).run()
    np.testing.assert_allclose(som.state.prototypes, 0.1)
    assert np.isfinite([som.topographic_error(), *som.u_matrix().flat]).all()
    gt.plot(som)


def test_an_image_is_not_mistaken_for_variants():
    with pytest.raises(ValueError, match="pixels of an image"):
        SOM(blobs(features=3)).quantization_error(np.zeros((4, 4, 3)))


def test_a_short_run_learns_both_halves_of_an_image():
    pixels = np.repeat([(255, 0, 0), (0, 0, 255)], 5000, axis=0).astype(np.uint8)
    assert SOM(pixels, iterations=300).run().quantization_error() < 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"shape": (0, 3)}, "shape"),
        ({"shape": (2, 3, 4)}, "shape"),
        ({"shape": (1000, 1000)}, "shape gives"),
        ({"shape": (400, 400), "batch": True}, "smaller shape"),
        ({"init": np.zeros((3, 2))}, "init has 3 rows"),
        ({"variants": np.zeros((3, 2, 2))}, "variants must have shape"),
        ({"variants": np.zeros((120, 2, 2)), "batch": True}, "batch=False"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        SOM(blobs(), **arguments)


@pytest.mark.parametrize("hexagonal", [False, True])
def test_a_click_on_a_cell_selects_its_unit(hexagonal):
    scene = Scene(SOM(blobs(), shape=(3, 5), hexagonal=hexagonal))
    view = View([scene])
    view.render()
    panel = view.panels[2]
    for unit in (0, 7, 14):
        view.click(view.spot_of(panel, panel.centers[unit]))
        assert scene.selected == unit
