import numpy as np
import pytest
from cases import blobs
from sklearn.cluster import KMeans as Reference

import gngteach as gt


def nearest(points, centers):
    return ((points[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
@pytest.mark.parametrize(("samples", "features", "k"), [(50, 1, 3), (9000, 3, 20), (700, 40, 6)])
def test_agrees_with_scikit_learn_from_the_same_starts(samples, features, k):
    points = blobs(samples, features)
    for rounds in (1, 4, 500):
        theirs = Reference(k, init=points[:k], n_init=1, max_iter=rounds, tol=0).fit(points)
        ours = gt.KMeans(points, init=points[:k]).run(rounds)
        np.testing.assert_allclose(ours.state.prototypes, theirs.cluster_centers_, atol=1e-9)
    assert ours.converged
    np.testing.assert_array_equal(ours.state.labels, theirs.labels_)
    assert ours.curves["squared error"][-1] == pytest.approx(theirs.inertia_ / samples)


@pytest.mark.parametrize("samples", [1, 127, 128, 129, 20_000])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1, 1e12), (1e100, 0)])
def test_pruning_gives_the_labels_of_a_full_search_ties_included(samples, scale, offset):
    random = np.random.default_rng(samples)
    points = random.integers(0, 12, (samples, 3)) * scale + offset
    kmeans = gt.KMeans(points, init=random.integers(0, 12, (9, 3)) * scale + offset)
    for _ in range(4):
        centers = kmeans.state.prototypes
        state = kmeans.substep().state
        np.testing.assert_array_equal(state.labels, nearest(points, centers))
        np.testing.assert_array_equal(state.sizes, np.bincount(state.labels, minlength=9))
        kmeans.step()


def test_assigning_and_moving_are_separate_lines():
    kmeans = gt.KMeans([[0], [2], [10], [12]], init=[[0], [2]])
    assert kmeans.state.labels.tolist() == [-1] * 4
    assigned, moved = kmeans.substep().state, kmeans.substep().state
    assert assigned.labels.tolist() == moved.labels.tolist() == [0, 1, 1, 1]
    assert assigned.prototypes.ravel().tolist() == [0, 2]
    assert moved.prototypes.ravel().tolist() == [0, 8]
    assert "by 6" in moved.explanation


def test_an_empty_cluster_takes_the_farthest_point_as_in_scikit_learn():
    points = blobs()
    starts = np.vstack([points[:3], [[99, 99]]])
    state = gt.KMeans(points, init=starts).step().state
    assert state.events == ("refill",)
    theirs = Reference(4, init=starts, n_init=1, max_iter=1).fit(points)
    np.testing.assert_allclose(state.prototypes, theirs.cluster_centers_)


@pytest.mark.parametrize("init", ["random", "farthest", "k-means++"])
@pytest.mark.parametrize("jumps", [False, True])
@pytest.mark.parametrize(("colors", "copies"), [(1, 1), (1, 5000), (3, 1), (3, 777)])
def test_fewer_colors_than_clusters_are_each_found_exactly(init, jumps, colors, copies):
    points = np.tile(np.random.default_rng(0).random((colors, 3)), (copies, 1))
    kmeans = gt.KMeans(points, n_clusters=5, init=init, jumps=jumps).run(40)
    state = kmeans.state
    assert kmeans.converged
    np.testing.assert_array_equal(state.prototypes[state.labels], points)
    assert np.count_nonzero(state.sizes) == colors


def test_spread_starts_find_small_far_groups_that_random_ones_miss():
    random = np.random.default_rng(0)
    points = np.vstack([random.normal(size=(500, 2)), [(200, 0), (0, 200)]])
    for init, far in [("random", 0), ("farthest", 2), ("k-means++", 2)]:
        starts = gt.KMeans(points, n_clusters=3, init=init).state.prototypes
        assert (starts.max(axis=1) == 200).sum() == far


def test_jumps_escape_local_minima_and_never_end_worse():
    points, gains = gt.datasets.points("blobs"), []
    best = gt.KMeans(points).run().mean_squared_error()
    for seed in range(12):
        plain = gt.KMeans(points, seed, init="random")
        errors = [x.run().mean_squared_error() for x in (plain.fork(jumps=True), plain)]
        assert errors[0] == pytest.approx(best)
        gains.append(errors[1] / errors[0])
    assert max(gains) > 2


def test_a_tolerance_stops_sooner():
    points = gt.datasets.points("square")
    assert gt.KMeans(points, tolerance=0.01).run().iteration < gt.KMeans(points).run().iteration


def test_hand_edits_reopen_a_converged_run_and_are_replayed(tmp_path):
    points = blobs(400)
    kmeans = gt.KMeans(points, n_clusters=2).run().add_unit(points[0]).run()
    assert np.count_nonzero(kmeans.state.sizes) == 3
    before = kmeans.state.labels
    after = kmeans.delete_unit(1).state
    assert after.ids.tolist() == [0, 2]
    np.testing.assert_array_equal(after.labels, np.array([0, -1, 1])[before])
    end = kmeans.step().move_unit(0, [50, 50]).run().state
    np.testing.assert_array_equal(end.labels, nearest(points, end.prototypes))
    kmeans.save(tmp_path / "run.npz")
    assert kmeans.seek(0).run().state == end == gt.load(tmp_path / "run.npz").state


def test_the_last_center_stays():
    with pytest.raises(ValueError, match="last center"):
        gt.KMeans(blobs(), n_clusters=1).delete_unit(0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"init": [[0, 0]], "n_clusters": 2}, "init has 1 rows, but n_clusters"),
        ({"init": [[0, 0, 0]]}, "init must have 2 features"),
        ({"init": [[0, np.nan]]}, "init has a missing value"),
        ({"init": "given"}, "No starts were given"),
        ({"n_clusters": 0}, "n_clusters"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        gt.KMeans(blobs(), **arguments)


def test_too_much_work_for_one_iteration_is_refused():
    with pytest.raises(ValueError, match="Cluster a sample"):
        gt.KMeans(np.zeros((25_000, 100)), n_clusters=4096)


def test_eight_bit_points_give_the_result_of_floats_and_stay_unchanged():
    pixels = np.random.default_rng(0).integers(0, 256, (900, 3), np.uint8)
    kept = pixels.copy()
    assert gt.KMeans(pixels).run().state == gt.KMeans(kept.astype(float)).run().state
    np.testing.assert_array_equal(pixels, kept)
