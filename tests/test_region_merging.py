"""Region merging, against sums and costs that are worked out again from the pixels."""

import numpy as np
import pytest
from scipy.special import expit
from skimage.measure import label

import gngteach as gt
from gngteach.algorithms import merge_cues as columns
from gngteach.algorithms.merge_rule import FAMILIES, fitted_rule
from gngteach.views.scene import Scene
from gngteach.views.view import View

CUES = list(gt.RegionMerging.CUES)


@pytest.fixture(scope="module")
def photo():
    return gt.datasets.photo("coffee")[::4, ::4]


@pytest.fixture(scope="module")
def graph(photo):
    return gt.region_graph(photo, max_units=60)


def test_merged_sums_equal_those_measured_on_the_merged_regions(photo, graph):
    merging = gt.RegionMerging(graph, n_regions=12).run()
    anew = gt.RegionMerging(gt.region_graph(photo, cells=merging.labels()))
    assert len(anew.state.ids) == 12
    np.testing.assert_allclose(np.sort(merging.state.areas), np.sort(anew.state.areas))
    np.testing.assert_allclose(np.sort(merging.state.costs), np.sort(anew.state.costs), rtol=1e-9)


def test_cues_of_two_halves_by_hand():
    image = np.zeros((10, 30))
    image[:, 10:] = 1
    state = gt.RegionMerging(gt.region_graph(image, cells=image > 0), n_regions=1).step().state
    expected = {
        "colors": 1.003,
        "lightness": 100.5,
        "small_area": 1 / 3,
        "large_area": 2 / 3,
        "small_contact": 10 / 40,
        "large_contact": 10 / 60,
        "small_frame": 0.01 + 30 / 40,
        "large_ragged": 60**2 / 200,
    }
    cues = dict(zip(CUES, state.cues, strict=True))
    assert {name: cues[name] for name in expected} == pytest.approx(expected, rel=1e-3)


def test_each_merge_is_the_cheapest_and_costs_what_the_perceptron_says(graph):
    merging, rule = gt.RegionMerging(graph, n_regions=1), fitted_rule()
    while not merging.finished:
        before, after = merging.state, merging.step().state
        assert set(after.pair) == set(before.ids[before.edges[before.costs.argmin()]])
        assert set(before.ids) - set(after.ids) == {after.pair[1]}
        hidden = np.log(after.cues) @ rule.weights + rule.biases
        score = hidden[0] + np.maximum(hidden[1:], 0) @ rule.outputs[1:]
        assert after.cost == pytest.approx(expit(score))


def test_it_stops_at_the_threshold_and_goes_on_when_that_is_raised(graph):
    merging = gt.RegionMerging(graph, threshold=0.3).run()
    assert merging.curves["cost"].max() <= 0.3 < merging.state.costs.min()
    assert "stop" in merging.state.events
    merging.set(threshold=0.6).run()
    assert (merging.labels() == gt.RegionMerging(graph, threshold=0.6).run().labels()).all()
    end = merging.state
    assert merging.seek(0).run().state == end


def test_one_run_gives_any_number_of_nested_connected_regions(graph):
    merging = gt.RegionMerging(graph).run()
    state, coarser = merging.state, np.zeros_like(graph.cells)
    for count in (1, 2, 5, 30, len(graph.regions)):
        labels = merging.labels(count)
        assert labels.max() + 1 == label(labels + 1, connectivity=1).max() == count
        assert len(set(zip(labels.flat, coarser.flat, strict=True))) == count
        coarser = labels
    assert merging.state == state


def test_a_rule_of_ones_own_is_a_product_of_powers(graph):
    state = gt.RegionMerging(graph, rule={"colors": 2, "edge": 1}).run(20).state
    ratios = dict(zip(CUES, state.cues / fitted_rule().typical, strict=True))
    assert state.cost / (1 - state.cost) == pytest.approx(ratios["colors"] ** 2 * ratios["edge"])
    expected = dict.fromkeys(FAMILIES, 0.0)
    expected |= {"color": 2 * np.log(ratios["colors"]), "border": np.log(ratios["edge"])}
    np.testing.assert_allclose(state.evidence, list(expected.values()), atol=1e-9)


def test_the_explanation_gives_the_reason(graph):
    state = gt.RegionMerging(graph, rule={"colors": 1}).substep().state
    assert f"Regions {state.pair[0]} and {state.pair[1]} " in state.explanation
    assert f"colors are alike (χ² {state.cues[0]:.2g})" in state.explanation


def test_pixels_without_data_belong_to_no_cell(photo):
    image = np.ma.masked_array(photo)
    image[:, 70:80] = np.ma.masked
    graph = gt.region_graph(image)
    assert graph.regions[:, columns.AREA].sum() == image[..., 0].count()
    assert (gt.RegionMerging(graph).labels(1) == -1 * image.mask[..., 0]).all()


def test_one_cell_is_finished_at_once_and_can_be_drawn():
    merging = gt.RegionMerging(gt.region_graph(np.zeros((1, 1))))
    assert merging.finished
    assert merging.run().labels(5).tolist() == [[0]]
    gt.plot(merging)


def test_a_click_names_the_region_and_its_cheapest_merge(graph):
    merging = gt.RegionMerging(graph, n_regions=2).run()
    view, state = View([Scene(merging)], {"Paint": "mean colors"}), merging.state
    own = state.owners[graph.cells[30, 30]]
    view.render()
    text = view.click(view.spot_of(view.panels[0], (60, 60)))  # The view shows it twice as large.
    assert text.startswith(f"Region {own} covers")
    assert f"region {state.ids.sum() - own}, at {state.costs[0]:.3g}." in text
    view.update()


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda graph: gt.RegionMerging(np.zeros((4, 4))), "region_graph"),
        (lambda graph: gt.RegionMerging(graph, rule={"colour": 1}), "Did you mean 'colors'"),
        (lambda graph: gt.RegionMerging(graph, rule={"edge": np.nan}), "edge.*finite"),
        (lambda graph: gt.RegionMerging(graph, rule="ward"), "rule must map"),
        (lambda graph: gt.RegionMerging(graph).labels(0), "n_regions"),
        (lambda graph: gt.region_graph(np.eye(4), cells=np.eye(3, dtype=int)), "cells.*shape"),
        (lambda graph: gt.region_graph(np.eye(4), max_units=1), "max_units"),
    ],
)
def test_bad_input_is_refused_with_advice(graph, call, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        call(graph)
