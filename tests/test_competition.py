"""Competitive learning, the neural gas and the growing grid, against plain-Python readings."""

import math
import pickle

import numpy as np
import pytest
from cases import blobs
from scipy.spatial import Delaunay

import gngteach as gt

FIXED = [gt.CompetitiveLearning, gt.NeuralGas]
both = pytest.mark.parametrize("cls", FIXED)
all_three = pytest.mark.parametrize("cls", [*FIXED, gt.GrowingGrid])


def moved(w, x, share):
    return [a + share * (b - a) for a, b in zip(w, x, strict=True)]


def decayed(first, final, share):
    return first * (final / first) ** min(share, 1)


@both
@pytest.mark.parametrize("features", [1, 3])
def test_units_and_edges_follow_a_plain_reading(cls, features):
    net = cls(blobs(features=features), 4, n_units=9, max_age=4, iterations=400, init="box")
    units, ages, cuts = net.state.prototypes.tolist(), {}, 0
    for n in range(500):
        state = net.step().state
        x = state.signal.tolist()
        order = sorted(range(9), key=lambda i: math.dist(units[i], x))
        for rank, i in enumerate(order):
            h = math.exp(-rank / decayed(10, 0.01, n / 400)) if cls is gt.NeuralGas else rank == 0
            units[i] = moved(units[i], x, decayed(0.5, 0.005, n / 400) * h)
        ages = {edge: age + (order[0] in edge) for edge, age in ages.items()}
        ages[tuple(sorted(order[:2]))] = 0
        assert ("cut" in state.events) == (max(ages.values()) > 4)
        cuts += "cut" in state.events
        ages = {edge: age for edge, age in ages.items() if age <= 4}
        np.testing.assert_allclose(state.prototypes, units, rtol=0, atol=1e-10)
        assert dict(zip(map(tuple, state.edges), state.ages, strict=True)) == ages
        assert [state.winner, state.runner_up] == order[:2]
    assert cuts > 3
    assert net.curves["edges"][-1] == len(ages)


def grown(grid, wins):
    """The grid with a row or column between the busiest unit and its farthest neighbor."""
    q = max(sorted(wins), key=wins.get)
    beside = [cell for cell in sorted(wins) if math.dist(cell, q) == 1]
    f = max(beside, key=lambda cell: math.dist(grid[cell], grid[q]))
    axis = int(q[0] == f[0])
    at = max(q[axis], f[axis])
    return np.insert(grid, at, grid.take([at - 1, at], axis).mean(axis), axis)


@pytest.mark.parametrize("seed", [0, 1])
def test_the_grid_follows_a_plain_reading(seed):
    net = gt.GrowingGrid(blobs(features=3), seed, max_units=30, wins_per_unit=3, iterations=700)
    grid, full = net.state.prototypes.reshape(2, 2, 3).copy(), None
    wins = dict.fromkeys(np.ndindex(2, 2), 0)
    for n in range(700):
        before, state = net.state, net.step().state
        s = min(wins, key=lambda cell: math.dist(grid[cell], state.signal))
        rate = 0.03 if full is None else decayed(0.03, 0.005, (n - full) / (700 - full))
        for cell in wins:
            h = math.exp(-(math.dist(cell, s) ** 2) / (2 * 0.7**2))
            grid[cell] = moved(grid[cell], state.signal, rate * h)
        assert state.ids[state.winner] == before.ids.reshape(before.shape)[s]
        wins[s] += 1
        if full is None and sum(wins.values()) == 3 * len(wins):
            if (larger := grown(grid, wins)).size > 30 * 3:
                full = n + 1
            else:
                grid, wins = larger, dict.fromkeys(np.ndindex(larger.shape[:2]), 0)
        np.testing.assert_allclose(
            state.prototypes.reshape(*state.shape, 3), grid, rtol=0, atol=1e-10
        )
        assert sorted(state.ids) == list(range(len(wins)))
    assert min(state.shape) > 2
    assert net.event_marks()["full"].tolist() == [full]


def test_the_grid_takes_the_proportions_of_the_data_and_can_grow_on():
    points = np.random.default_rng(0).random((2000, 2))
    assert max(shape := gt.GrowingGrid(points).run().state.shape) < 1.5 * min(shape)
    strip = gt.GrowingGrid(points * (8, 1)).run()
    assert max(strip.state.shape) > 4 * min(strip.state.shape)
    assert 100 < len(strip.set(max_units=200).run(30_000).state.prototypes) <= 200


@both
def test_hebbian_edges_alone_are_the_delaunay_edges_that_cross_the_data(cls):
    points = np.random.default_rng(1).random((3000, 2))
    net = cls(points, n_units=25, rate=0, max_age=10**6)
    units, state = net.state.prototypes, net.run(60_000).state
    assert (state.prototypes == units).all()
    nearest = np.linalg.norm(points[:, None] - units, axis=2).argsort(axis=1)[:, :2]
    edges = set(map(tuple, state.edges))
    assert edges == set(map(tuple, np.sort(nearest)))
    corners = Delaunay(units).simplices[:, [[0, 1], [1, 2], [0, 2]]].reshape(-1, 2)
    assert edges <= set(map(tuple, np.sort(corners)))


@both
def test_edges_never_move_a_unit(cls):
    plain, joined = cls(blobs(), hebbian=False).run(500), cls(blobs()).run(500)
    assert (plain.state.prototypes == joined.state.prototypes).all()
    assert len(plain.state.edges) == 0 < len(joined.state.edges)
    assert len(joined.set(hebbian=False).state.edges) == 0


def test_the_gas_brings_in_the_units_that_winner_takes_all_leaves_dead():
    points = gt.datasets.points("rings")
    hard, soft = (cls(points, init="corner").run() for cls in FIXED)
    assert (hard.hits() == 0).sum() > 25
    assert soft.hits().min() > 0
    assert soft.hits().sum() == len(points)
    assert soft.mean_squared_error() < hard.mean_squared_error() / 3


def test_ranks_are_a_permutation_even_among_ties():
    gas = gt.NeuralGas([[0.0]], init=[[1], [-1], [3], [1], [0]], sigma=2).substep()
    assert gas.state.ranks.tolist() == [-1] * 5
    assert gas.substep().state.ranks.tolist() == [1, 2, 4, 3, 0]
    np.testing.assert_allclose(gas.step().state.neighborhood, np.exp(-gas.state.ranks / 2))


@all_three
def test_a_constant_rate_follows_a_drift(cls):
    drift = gt.Drift(np.stack([blobs(), blobs() + 30]), 5000)
    net = cls(drift, rate=0.1, final_rate=0.1)
    assert net.run(5000).mean_squared_error(blobs() + 30) > 500
    assert net.run(4000).mean_squared_error(blobs() + 30) < 30


@both
def test_hand_edits_are_replayed(cls):
    net = cls(blobs(), n_units=6).run(100)
    before = net.state
    state = net.delete_unit(2).state
    assert state.ids.tolist() == [0, 1, 3, 4, 5]
    assert state.ids[state.edges].tolist() == [e for e in before.edges.tolist() if 2 not in e]
    for n in range(3):
        net.add_unit([50 + n, 50])
    state = net.move_unit(0, [-9, -9]).present([52, 51]).step().state
    assert state.ids[[state.winner, state.runner_up]].tolist() == [8, 7]
    end = net.run(100).state
    assert net.curves["edges"][-1] == len(end.edges)
    assert pickle.loads(pickle.dumps(net)).seek(0).seek(201).state == end


@both
def test_bad_edits_and_starts_change_nothing(cls):
    net = cls(blobs(), n_units=2).run(5)
    state = net.state
    with pytest.raises(ValueError, match="last two"):
        net.delete_unit(0)
    with pytest.raises(ValueError, match="2 features"):
        net.add_unit([1, 2, 3])
    with pytest.raises(ValueError, match="unit"):
        net.move_unit(2, [0, 0])
    assert net.state == state
    with pytest.raises(ValueError, match="init has 3 rows"):
        cls(blobs(), n_units=4, init=blobs(3))


@both
def test_a_unit_may_have_any_number_of_edges(cls):
    spokes = np.eye(40)
    net = cls(spokes * 0.4, init=np.vstack([np.zeros(40), spokes]), rate=0, max_age=10**6)
    assert net.run(2000).graph().degree[0] == 40


@all_three
@pytest.mark.parametrize("points", [[[3, 4]], np.zeros((20, 1)), [[0, 0], [1, 1]] * 5])
def test_tiny_flat_and_duplicate_input_is_learned(cls, points):
    net = cls(points).run()
    assert np.isfinite(net.state.prototypes).all()
    assert net.mean_squared_error() < 1e-3
    gt.plot(net)
