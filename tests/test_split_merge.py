import numpy as np
import pytest
from cases import blobs
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import adjusted_rand_score, davies_bouldin_score

import gngteach as gt
from gngteach.algorithms.davies_bouldin import davies_bouldin
from gngteach.algorithms.split_merge import chain_som


def test_davies_bouldin_agrees_with_scikit_learn_and_skips_negative_labels():
    points = blobs(300, 3)
    labels = np.random.default_rng(0).choice([-1, 0, 7, 10**12], 300)
    kept = labels >= 0
    expected = davies_bouldin_score(points[kept], labels[kept])
    assert davies_bouldin(points, labels) == pytest.approx(expected)


def test_davies_bouldin_is_zero_on_flat_data_and_checks_its_labels():
    assert davies_bouldin(np.full((30, 2), 0.1), np.arange(30) // 13) == 0
    with pytest.raises(ValueError, match="one value for each"):
        davies_bouldin(blobs(), [0, 1])
    with pytest.raises(TypeError, match="whole numbers"):
        davies_bouldin([[0], [1]], [0.5, 1])


def test_the_first_stages_are_the_chain_and_then_kmeans():
    points = blobs()
    units = chain_som(points, 4, seed=2).run().state.prototypes
    search = gt.SplitMerge(points, seed=2).run(6)
    np.testing.assert_array_equal(search.state.prototypes, units)
    assert search.step().state.events == ("fit",)
    fitted = gt.KMeans(points, init=units).run().state
    np.testing.assert_array_equal(search.state.prototypes, fitted.prototypes)


@pytest.mark.parametrize("features", [1, 2, 5])
def test_every_decision_follows_the_rules(features):
    points, seen = blobs(300, features), set()
    for start in (1, 9):
        search = gt.SplitMerge(points, n_clusters=start, factor=0.45).run_until("fit")
        while not search.finished:
            before, after = search.state, search.step().state
            w, labels = before.prototypes, before.labels
            limit = 0.45 * cdist(w, w).mean()
            own = [cdist(points[labels == i], w[[i]]) for i in range(len(w))]
            extents = [distances.max() + distances.min() for distances in own]
            split = before.stage == "splitting" and max(extents) > limit and len(w) < 12
            merge = not split and len(w) > 2 and pdist(w).min() < limit
            assert after.events == ("split" if split else "merge" if merge else "round",)
            assert len(after.prototypes) == len(w) + split - merge
            np.testing.assert_allclose(before.extents, extents)
            assert after.davies_bouldin == pytest.approx(davies_bouldin_score(points, after.labels))
            seen.update(after.events)
    assert seen == {"split", "merge", "round"}


@pytest.mark.parametrize("start", [1, 2, 5, 12])
def test_finds_five_blobs_from_any_start(start):
    points, parts = gt.datasets.labeled_points("blobs")
    labels = gt.SplitMerge(points, n_clusters=start).run().state.labels
    assert adjusted_rand_score(parts, labels) > 0.99


def test_an_oscillation_stops_when_a_round_repeats():
    search = gt.SplitMerge(gt.datasets.points("blobs"), factor=0.3).run()
    last = search.state
    assert last.extents.max() > last.threshold
    assert "ends where" in last.explanation
    assert adjusted_rand_score(search.rewind_until("round").state.labels, last.labels) == 1
    assert "max_rounds" in gt.SplitMerge([[0], [1], [9]], n_clusters=1, max_rounds=1).run().summary


@pytest.mark.parametrize(("colors", "copies"), [(1, 1), (1, 200), (2, 200)])
def test_flat_and_duplicate_points(colors, copies):
    points = np.tile([[0.1, 0.7], [0.3, 0.2]][:colors], (copies, 1))
    search = gt.SplitMerge(points).run(30)
    state = search.state
    assert search.converged
    assert len(state.prototypes) == colors
    np.testing.assert_allclose(state.prototypes[state.labels], points)
    gt.plot(search)


def test_a_moved_center_reopens_the_search():
    search = gt.SplitMerge(blobs()).run().move_unit(0, [99, 99])
    assert search.step().state.events == ("fit",)
    assert search.run().state.prototypes.max() < 20


@pytest.mark.parametrize("k", [2, 4, 8])
@pytest.mark.parametrize("features", [1, 3])
def test_the_sweep_finds_the_true_number(k, features):
    random = np.random.default_rng(k)
    parts = random.integers(k, size=400)
    points = parts[:, None] + random.normal(0, 0.08, (400, features))
    choice = gt.choose_k(points)
    assert choice.k == k
    assert adjusted_rand_score(parts, choice.labels) == 1
    assert choice.davies_bouldin.min() == pytest.approx(davies_bouldin_score(points, parts))


@pytest.mark.parametrize(("colors", "tried"), [(1, [1]), (3, [2, 3])])
def test_the_sweep_ends_at_the_number_of_distinct_points(colors, tried):
    choice = gt.choose_k(np.arange(60).reshape(-1, 1) % colors)
    assert (choice.k, choice.ks.tolist()) == (colors, tried)
    assert choice._repr_mimebundle_()[0]["text/plain"].startswith(f"<K = {colors},")


@pytest.mark.parametrize("ks", [5, [], [1, 2], [2.5]])
def test_the_sweep_names_bad_ks(ks):
    with pytest.raises((TypeError, ValueError), match="ks"):
        gt.choose_k(blobs(), ks)
