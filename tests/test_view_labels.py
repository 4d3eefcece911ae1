"""Names, ticks and titles can be read, whatever the data."""

from itertools import combinations

import numpy as np
import pytest
from cases import blobs

import gngteach as gt
from gngteach.views.arrange import contrasts
from gngteach.views.curves import short, thinned
from gngteach.views.scene import Scene
from gngteach.views.view import View


def rendered(algorithm):
    view = View([Scene(algorithm)])
    view.render()
    return view.panels[0]


@pytest.mark.parametrize("features", [1, 2])
@pytest.mark.parametrize(
    "make",
    [lambda x: gt.KMeans(x, init=x[:12]), lambda x: gt.Agglomerative(x[:14])],
    ids=["network", "hierarchy"],
)
def test_the_names_of_crowded_units_stay_apart(make, features):
    points = np.random.default_rng(0).normal(0, 0.03, (40, features))
    points[12:14] = [[-1], [1]]
    panel = rendered(make(points))
    names = panel.names_shown
    spots = panel.axes.transData.transform(names.get_offsets()) * 72 / panel.axes.figure.dpi
    pairs = zip(names.get_paths(), spots, strict=True)
    boxes = [path.get_extents().translated(*spot) for path, spot in pairs]
    assert len(boxes) >= 12
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("scale, shift", [(1, 0), (-3000, 0), (1e-4, 0), (1e-4, 1000), (1e12, 0)])
def test_long_ticks_leave_room_for_the_name_of_the_axis(scale, shift):
    axis = rendered(gt.KMeans(blobs() * scale + shift)).axes.yaxis
    assert axis.label.get_window_extent().x0 >= 0
    assert axis.get_offset_text().get_text() == ""
    texts = [label.get_text() for label in axis.get_ticklabels()]
    assert len(set(texts)) == len(texts)


def test_short_ticks_keep_their_digits():
    values = 0, 0.01, 250, 20_000, 1.5e-7, -2.5e-4, 1e16
    assert [short(x) for x in values] == ["0", "0.01", "250", "20k", "1.5e-7", "-2.5e-4", "1e16"]


def test_a_run_with_another_rule_is_named_after_it():
    def stay(w, x, rate):
        return w

    usual = gt.GrowingNeuralGas(blobs())
    runs = usual, gt.with_rule(usual, stay, "move_winner")
    assert contrasts([Scene(run) for run in runs]) == ["A  ", "B  with stay"]


def test_a_long_curve_of_counts_ends_at_the_present_count():
    iterations = np.arange(1, 601)
    assert thinned(iterations, 2.0 + iterations // 100, 128)[1][-1] == 8
