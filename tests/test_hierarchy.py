"""Agglomerative and divisive clustering, against SciPy and against the definitions."""

import itertools
import pickle

import numpy as np
import pytest
from cases import blobs
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform

import gngteach as gt

every_linkage = pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
both = pytest.mark.parametrize("cls", [gt.Agglomerative, gt.Divisive])

AWKWARD = {
    "lattice": np.indices((5, 4)).reshape(2, -1).T,
    "duplicates": np.repeat(blobs(6), 4, axis=0),
    "flat": np.full((9, 3), 0.1),
    "equidistant": np.eye(8),
    "two": [[0.0], [3.0]],
    "outlier": np.vstack([blobs(15), [1e18, 0]]),
    "last digit": 1 + np.arange(7)[:, None] % 2 * 2.0**-52,
}


def defined(linkage, a, b):
    """The distance between two sets of points, straight from its definition."""
    if linkage == "ward":
        weight = 2 * len(a) * len(b) / (len(a) + len(b))
        return np.sqrt(weight) * np.linalg.norm(a.mean(axis=0) - b.mean(axis=0))
    return {"single": np.min, "complete": np.max, "average": np.mean}[linkage](cdist(a, b))


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in set(labels)}


def halves(algorithm):
    return [algorithm.points[algorithm.state.halves == half] for half in (0, 1)]


@every_linkage
@pytest.mark.parametrize("features", [1, 2, 7, 40])
def test_the_tree_is_scipys(linkage, features):
    points = blobs(300, features)
    ours = gt.Agglomerative(points, linkage=linkage).run()
    np.testing.assert_allclose(ours.state.merges, hierarchy.linkage(points, linkage), rtol=1e-11)
    np.testing.assert_array_equal(ours.linkage_matrix(), ours.state.merges)


@every_linkage
def test_distances_between_clusters_follow_their_definition_after_every_line(linkage):
    tree = gt.Agglomerative(blobs(30), linkage=linkage).run(22)
    for _ in range(4):
        labels = tree.substep().state.labels
        clusters = [tree.points[labels == label] for label in np.unique(labels)]
        expected = [defined(linkage, *pair) for pair in itertools.combinations(clusters, 2)]
        np.testing.assert_allclose(tree.cluster_distances(), squareform(expected))


@every_linkage
def test_the_tree_from_distances_is_scipys(linkage):
    distances = pdist(blobs(80, 4), "cityblock")
    ours = gt.Agglomerative.from_distances(squareform(distances), linkage)
    np.testing.assert_allclose(ours.linkage_matrix(), hierarchy.linkage(distances, linkage))


@every_linkage
@pytest.mark.parametrize("points", AWKWARD.values(), ids=AWKWARD)
def test_every_merge_is_of_a_closest_pair_even_among_ties(linkage, points):
    tree = gt.Agglomerative(points, linkage=linkage)
    while not tree.finished:
        clusters = [tree.points[list(group)] for group in groups(tree.state.labels)]
        least = min(defined(linkage, *pair) for pair in itertools.combinations(clusters, 2))
        height = tree.step().state.heights[-1]
        assert height == pytest.approx(least, abs=1e-14)
        assert height == pytest.approx(defined(linkage, *halves(tree)), abs=1e-14)
    assert hierarchy.is_valid_linkage(tree.linkage_matrix(), throw=True)
    assert (np.diff(tree.state.heights) >= 0).all()


@every_linkage
@pytest.mark.parametrize("points", [blobs(90, 3), *AWKWARD.values()], ids=["blobs", *AWKWARD])
def test_splits_come_highest_first_at_the_linkage_of_their_halves(linkage, points):
    tree = gt.Divisive(points, linkage=linkage)
    matrix, ceilings = tree.linkage_matrix(), np.full(len(points), np.inf)
    assert hierarchy.is_valid_linkage(matrix, throw=True)
    assert (np.diff(matrix[:, 2]) >= 0).all()
    for _, _, height, size in matrix[::-1]:
        state = tree.step().state
        inside = state.halves >= 0
        expected = min(defined(linkage, *halves(tree)), ceilings[inside][0])
        assert state.heights[-1] == height == pytest.approx(expected, abs=1e-14)
        assert inside.sum() == size
        assert (state.labels == tree.labels(len(state.sizes))).all()
        ceilings[inside] = height
    assert tree.converged


def test_divisive_single_linkage_is_the_agglomerative_tree():
    ours = gt.Divisive(blobs(200), linkage="single").linkage_matrix()
    np.testing.assert_allclose(ours, hierarchy.linkage(blobs(200), "single"))


def splinter_group(points):
    distances = cdist(points, points)
    left = [distances.sum(axis=1).argmax()]
    while len(rest := [i for i in range(len(points)) if i not in left]) > 1:
        gains = [
            distances[i, rest].sum() / (len(rest) - 1) - distances[i, left].mean() for i in rest
        ]
        if max(gains) <= 0:
            break
        left.append(rest[np.argmax(gains)])
    return np.isin(np.arange(len(points)), left)


@pytest.mark.parametrize("linkage", ["complete", "average", "ward"])
@pytest.mark.parametrize("outlier", [0, 1e18])
def test_each_split_follows_its_rule(linkage, outlier):
    tree = gt.Divisive(np.vstack([blobs(70, 3), [outlier, 0, 0]]), linkage=linkage)
    for _ in range(25):
        sides = tree.step().state.halves
        points, sides = tree.points[sides >= 0], sides[sides >= 0]
        if linkage == "average":
            expected = splinter_group(points)
        elif linkage == "complete":
            ends = divmod(cdist(points, points).argmax(), len(points))
            expected = cdist(points, points[list(ends)]).argmin(axis=1)
        else:
            expected = cdist(points, [half.mean(axis=0) for half in halves(tree)]).argmin(axis=1)
        assert groups(sides) == groups(expected)


@both
@every_linkage
def test_cuts_are_scipys_and_do_not_move_the_run(cls, linkage):
    tree = cls(blobs(), linkage=linkage).run(3)
    state, matrix = tree.state, tree.linkage_matrix()
    for count in (1, 2, 120, 500):
        assert groups(tree.labels(count)) == groups(hierarchy.fcluster(matrix, count, "maxclust"))
    assert groups(tree.labels(height=1.5)) == groups(hierarchy.fcluster(matrix, 1.5, "distance"))
    assert list(dict.fromkeys(tree.labels(7))) == list(range(7))
    assert (tree.labels() == state.labels).all()
    assert tree.state == state


@both
def test_a_run_stops_at_n_clusters_and_predicts_by_their_means(cls):
    tree = cls(blobs(), n_clusters=4).run()
    means = [blobs()[tree.labels(4) == label].mean(axis=0) for label in range(4)]
    assert tree.converged
    np.testing.assert_allclose(tree.state.prototypes, means)
    assert (tree.predict(blobs() + 1) == cdist(blobs() + 1, means).argmin(axis=1)).all()
    further = 2 if cls is gt.Agglomerative else 9
    assert len(tree.set(n_clusters=further).run().state.prototypes) == further
    np.testing.assert_array_equal(tree.seek(1).linkage_matrix(), cls(blobs()).linkage_matrix())


@both
def test_a_new_linkage_gives_a_new_tree(cls):
    tree = cls(blobs())
    tree.linkage_matrix()[:] = 0
    np.testing.assert_array_equal(tree.linkage_matrix(), cls(blobs()).linkage_matrix())
    np.testing.assert_allclose(
        tree.set(linkage="single").linkage_matrix(), hierarchy.single(blobs())
    )


@both
def test_one_point_is_a_finished_tree(cls):
    tree = cls([[2, 3]])
    assert tree.finished
    assert tree.run().step().state.prototypes.tolist() == [[2, 3]]
    assert tree.linkage_matrix().shape == (0, 4)
    assert tree.labels(3).tolist() == [0]
    gt.plot(tree)


@every_linkage
@pytest.mark.parametrize("features", [2, 30])
def test_checkpoints_leave_out_the_table_and_rebuild_it_exactly(linkage, features):
    points = blobs(1500, features)
    tree = gt.Agglomerative(points, linkage=linkage).run(900)
    saved = pickle.dumps(tree)
    assert len(saved) < 1500**2 / 2
    assert pickle.loads(saved).run().state == tree.run().state
    assert tree.seek(1200).state == gt.Agglomerative(points, linkage=linkage).run(1200).state


@both
@pytest.mark.parametrize(
    ("points", "message"),
    [
        (np.zeros((10_001, 1)), "at most 10,000 points, not 10,001.*sample"),
        (np.zeros((2500, 1000), np.uint8), "at most 2,000 points of 1,000 features"),
        ([[0], [1e140]], "spans more than"),
    ],
)
def test_too_much_is_refused_at_once(cls, points, message):
    with pytest.raises(ValueError, match=message):
        cls(points)


@pytest.mark.parametrize(
    ("distances", "message"),
    [
        ([1, 2, 3], "squareform"),
        (np.zeros((2, 3)), r"shape \(samples, samples\)"),
        ([[0, 1], [2, 0]], "symmetric"),
        ([[1, 0.5], [0.5, 1]], "diagonal"),
        ([[0, -1], [-1, 0]], "between 0 and"),
        ([[0, np.nan], [np.nan, 0]], "NaN"),
        (np.broadcast_to(0, (20_000, 20_000)), "at most 10,000"),
    ],
)
def test_bad_distances_are_named(distances, message):
    with pytest.raises(ValueError, match=message):
        gt.Agglomerative.from_distances(distances)


def test_requests_without_an_answer_are_refused():
    tree = gt.Agglomerative.from_distances([[0, 1], [1 + 1e-9, 0]])
    assert tree.linkage_matrix().tolist() == [[0, 1, 1, 2]]
    with pytest.raises(ValueError, match="no prototypes"):
        tree.predict([[0]])
    with pytest.raises(ValueError, match="not both"):
        tree.labels(2, height=1)
    with pytest.raises(ValueError, match="n_clusters"):
        tree.labels(0)
