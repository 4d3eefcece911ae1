"""The perceptron and its training set."""

import numpy as np
import pytest
from cases.perceptron import patches, with_a_hole
from scipy.special import expit, log_softmax

import gngteach as gt
from gngteach.algorithms.perceptron import LAYERS, sigmoid
from gngteach.algorithms.pixel_pairs import damaged, levels_of, noise_distance
from gngteach.views.scene import Scene
from gngteach.views.view import View


def loss(layers, x, answer):
    hidden_weights, hidden_biases, output_weights, output_biases = layers
    hidden = expit(x @ hidden_weights + hidden_biases)
    return -log_softmax(output_weights @ hidden + output_biases)[answer]


@pytest.mark.parametrize(("bands", "done"), [(3, 0), (3, 200), (1, 7), (5, 31)])
def test_a_step_follows_the_gradient_of_finite_differences(bands, done):
    net = gt.Perceptron(patches(bands), iterations=1000, rate=0.2).run(done)
    before, after = net.state, net.step().state
    layers = [np.array(getattr(before, name)) for name in LAYERS]
    assert after.loss == pytest.approx(loss(layers, after.signal, after.answer), rel=1e-7)
    for name, layer in zip(LAYERS, layers, strict=True):
        slopes = np.empty(layer.shape)
        for index, value in np.ndenumerate(layer.copy()):
            sides = []
            for change in (1e-6, -1e-6):
                layer[index] = value + change
                sides.append(loss(layers, after.signal, after.answer))
            layer[index], slopes[index] = value, (sides[0] - sides[1]) / 2e-6
        taken = (layer - getattr(after, name)) / (0.2 * (1 - done / 1000))
        assert np.abs(slopes).max() > 1e-5
        np.testing.assert_allclose(taken, slopes, rtol=1e-5, atol=1e-8)


def test_the_network_is_6_50_2_and_sees_a_color_and_a_step():
    state = gt.Perceptron(patches(), tolerance=0.05).step().state
    assert (state.hidden_weights.shape, state.output_weights.shape) == ((6, 50), (2, 50))
    first, second = state.pair
    np.testing.assert_allclose(state.signal, [*(2 * first - 1), *((second - first) / 0.05)])


def test_the_sigmoid_is_exact_to_ten_digits_and_never_zero():
    values = np.linspace(-40, 40, 401)
    np.testing.assert_allclose([sigmoid(z) for z in values], expit(values), rtol=1e-10)
    assert 0 < sigmoid(-1e300) < 1e-17


def test_an_impulse_moves_one_band_to_the_other_half():
    random = np.random.default_rng(0)
    colors = random.random((500, 3))
    struck = damaged(colors, random)
    assert ((struck != colors).sum(axis=1) == 1).all()
    assert ((struck > 0.5) != (colors > 0.5)).any(axis=1).all()


@pytest.mark.parametrize("noise", [0.02, 0.4])
def test_noise_is_the_chance_that_an_impulse_has_a_damaged_neighbor(noise):
    flat = np.full((8, 8, 3), 51, np.uint8)
    pairs, _ = gt.Perceptron(flat, training_set="paper", noise=noise).examples
    assert (pairs.max(axis=2) >= 0.5).all(axis=1).mean() == pytest.approx(noise, abs=0.015)


@pytest.mark.parametrize("bands", [1, 2, 3, 6])
def test_it_learns_the_tolerance_and_refuses_far_colors_that_it_never_saw(bands):
    net = gt.Perceptron(patches(bands), tolerance=0.04).run()
    random = np.random.default_rng(1)
    colors, steps = net.examples[0][:2000, 0].clip(0.1, 0.9), random.normal(size=(2000, bands))
    steps *= 0.04 / np.linalg.norm(steps, axis=1, keepdims=True)
    assert net.predict(colors, colors + 0.5 * steps).mean() > 0.98
    for reach in (2, 5, 15):
        assert net.predict(colors, (colors + reach * steps).clip(0, 1)).mean() < 0.01


def test_the_papers_training_set_teaches_it_to_say_no():
    net = gt.Perceptron(patches(), training_set="paper").run()
    pairs, answers = net.examples
    assert not answers.any()
    assert not net.predict(pairs[:, 0], pairs[:, 0]).any()
    assert gt.RegionGrowing(patches(), perceptron=net).run().state.n_regions == 12 * 16


def test_asking_it_in_mid_iteration_changes_nothing():
    net = gt.Perceptron(patches()).substep().substep()
    net.probability([[0, 0, 0]], [[1, 1, 1]])
    assert net.step().state == gt.Perceptron(patches()).step().state


def test_versions_of_one_image_give_the_same_run_and_stay_as_they_are():
    image = (patches() * 255).astype(np.uint8)
    expected = gt.Perceptron(image).run(50).state
    for version in (image * np.uint16(257), image / 255, image.astype(np.float32), image.tolist()):
        kept = np.array(version)
        assert gt.Perceptron(version).run(50).state == expected
        assert np.array_equal(version, kept)
    assert image.flags.writeable


def test_pixels_without_data_are_never_learned_from():
    masked = with_a_hole(patches())
    net = gt.Perceptron(masked, training_set="neighbors")
    assert not masked.mask[*net.memory.places.T].any()
    other = gt.Perceptron(masked.filled(np.nan), training_set="neighbors")
    assert net.run(100).state == other.run(100).state


@pytest.mark.parametrize("image", [[[7]], np.zeros((5, 5, 3)), np.eye(3, dtype=bool), [[0, 9]]])
def test_flat_and_tiny_images_train_and_can_be_shown(image):
    net = gt.Perceptron(image, iterations=500).run()
    assert np.isfinite(net.curves["loss"]).all()
    gt.plot(net)


def test_a_blank_background_does_not_hide_the_noise():
    image = np.random.default_rng(0).normal(100, 5, (80, 80)).round().astype(np.uint8)
    whole = noise_distance(*levels_of(image))
    assert whole == pytest.approx(1.036 * 2**0.5 * 5 / 255, rel=0.15)
    image[:40] = 255
    assert noise_distance(*levels_of(image)) == pytest.approx(whole, rel=0.2)


@pytest.mark.parametrize(
    ("image", "error", "words"),
    [
        ("photo.png", TypeError, "read_image"),
        (np.zeros(5), ValueError, "height, width"),
        (np.zeros((0, 4)), ValueError, "height, width"),
        (np.full((3, 3), np.nan), ValueError, "no data"),
    ],
)
def test_what_is_no_image_is_refused(image, error, words):
    for algorithm in (gt.Perceptron, gt.RegionGrowing):
        with pytest.raises(error, match=words):
            algorithm(image)


def test_colors_to_judge_are_checked():
    net = gt.Perceptron(patches())
    for second, words in [([[0, 0, 200]], "255"), ([[0]], "3 features"), (np.eye(3), "rows")]:
        with pytest.raises(ValueError, match=words):
            net.predict([[0, 0, 0]], second)


def test_a_click_on_the_decision_quotes_the_network():
    view = View([Scene(gt.Perceptron(patches()).run())])
    middle, corner = (view.spot_of(view.panels[0], point) for point in [(27.5, 27.5), (2, 2)])
    assert "yes 100%" in view.click(middle)
    assert "yes 0%" in view.click(corner)
