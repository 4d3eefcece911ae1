import networkx as nx
import numpy as np
import pandas as pd
import pytest
from cases import blobs

import gngteach as gt


def test_one_iteration_by_hand():
    gng = gt.GrowingNeuralGas(blobs(), insert_every=1, winner_rate=0.5, neighbor_rate=0.1)
    gng.set(error_decay=0.9).move_unit(0, (0, 0)).move_unit(1, (10, 0)).present((2, 2))
    state = gng.step().state
    # Unit 0 wins with error 8 and moves to (1, 1). Unit 1 moves to (9.2, 0.2). Unit 2 goes between.
    np.testing.assert_allclose(state.prototypes, [(1, 1), (9.2, 0.2), (5.1, 0.6)])
    np.testing.assert_allclose(state.errors, [3.6, 0, 3.6])
    assert state.edges.tolist() == [[0, 2], [1, 2]]
    assert state.events == ("insert",)


def plain_gng(start, signals, p):
    """The pseudocode read afresh, with dictionaries."""
    w, error, age, fresh = (
        dict(enumerate(start.copy())),
        {0: 0.0, 1: 0.0},
        {frozenset((0, 1)): 0},
        2,
    )

    def neighbors(unit):
        return sorted(min(edge - {unit}) for edge in age if unit in edge)

    for n, x in enumerate(signals, 1):
        s, t = sorted(w, key=lambda unit: ((w[unit] - x) ** 2).sum())[:2]
        error[s] += ((w[s] - x) ** 2).sum()
        w[s] = w[s] + p.winner_rate * (x - w[s])
        for other in neighbors(s):
            w[other] = w[other] + p.neighbor_rate * (x - w[other])
            age[frozenset((s, other))] += 1
        age[frozenset((s, t))] = 0
        age = {edge: years for edge, years in age.items() if years <= p.max_age}
        for unit in [unit for unit in w if not neighbors(unit)]:
            del w[unit], error[unit]
        if n % p.insert_every == 0 and len(w) < p.max_units:
            u = max(w, key=error.get)
            v = max(neighbors(u), key=error.get)
            del age[frozenset((u, v))]
            age |= {frozenset((u, fresh)): 0, frozenset((v, fresh)): 0}
            error[u] *= p.insertion_decay
            error[v] *= p.insertion_decay
            w[fresh], error[fresh], fresh = (w[u] + w[v]) / 2, error[u], fresh + 1
        error = {unit: value * p.error_decay for unit, value in error.items()}
    return w, error, age


@pytest.mark.parametrize(("features", "max_age"), [(2, 4), (3, 50), (40, 300)])
def test_agrees_with_a_plain_reading(features, max_age):
    points = np.random.default_rng(1).normal(size=(500, features))
    gng = gt.GrowingNeuralGas(points, max_units=30, insert_every=20, max_age=max_age)
    start = gng.state.prototypes
    w, error, age = plain_gng(start, gng.run(1500).recent_signals(1500), gng.settings)
    state = gng.state
    assert state.ids.tolist() == list(w)
    np.testing.assert_allclose(state.prototypes, list(w.values()), atol=1e-12)
    np.testing.assert_allclose(state.errors, list(error.values()))
    assert dict(zip(map(frozenset, state.ids[state.edges]), state.ages, strict=True)) == age


def test_the_graph_stays_sound_under_removals_and_edits():
    gng = gt.GrowingNeuralGas(blobs(), insert_every=3, max_age=2, utility_factor=1, max_units=15)
    for n in range(600):
        state = gng.step().state
        if n % 50 == 49 and len(state.ids) > 2:
            state = gng.delete_unit(1).state
        graph = gng.graph()
        assert 2 <= len(graph) == len(set(state.ids)) <= 15
        assert not nx.number_of_isolates(graph) and not nx.number_of_selfloops(graph)
        assert graph.number_of_edges() == len(state.ages) and state.ages.max() <= 2
    assert len(gng.event_marks()["remove"]) > 5


def test_utility_brings_stranded_units_to_data_that_jumped():
    drift = gt.Drift(np.stack([blobs(), blobs() + 100]), 5000)
    plain, useful = (gt.GrowingNeuralGas(drift, max_units=20, utility_factor=k) for k in (0, 3))
    assert useful.run(10_000).mean_squared_error() < plain.run(10_000).mean_squared_error() / 2


def test_a_target_error_limits_growth():
    gng = gt.GrowingNeuralGas(blobs(), target_error=1.5).run()
    assert len(gng.state.ids) < 25
    assert gng.mean_squared_error() < 1.5


def test_it_stops_when_the_units_settle():
    rates = {"winner_rate": 0.02, "neighbor_rate": 0.0005}
    gng = gt.GrowingNeuralGas(blobs(), max_units=5, settle_distance=0.2, **rates).run()
    assert gng.converged and gng.state.events == ("settle",)
    assert gng.iteration < gng.budget


def test_a_short_run_samples_all_rows():
    points = np.repeat([(255, 0, 0), (0, 0, 255)], 50_000, axis=0).astype(np.uint8)
    assert gt.GrowingNeuralGas(points).run(300).mean_squared_error() < 25


def test_any_table_gives_the_same_run():
    table = np.random.default_rng(0).integers(0, 256, (100, 3))
    forms = table.astype(np.uint8), table.tolist(), pd.DataFrame(table), np.asfortranarray(table)
    expected = gt.GrowingNeuralGas(table.astype(float)).run(500).state
    assert all(gt.GrowingNeuralGas(form).run(500).state == expected for form in forms)


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([], "points is empty"),
        ([1, 2, 3], r"reshape\(-1, 1\)"),
        (np.zeros((4, 4, 3)), "pixels of an image"),
        ([[1, 2], [3]], "differ in length"),
        ([[1, np.inf]], "inf in row 0, column 1"),
        (pd.DataFrame({"size": [1, None], "age": [1, 2]}), "missing value.*row 1, column 'size'"),
        (pd.DataFrame({"size": [1, 2], "name": ["a", "b"]}), "Column 'name'.*text"),
    ],
)
def test_bad_points_are_named(points, words):
    with pytest.raises(ValueError, match=words):
        gt.GrowingNeuralGas(points)


def test_bad_parameters_are_named():
    with pytest.raises(ValueError, match="winner_rate must be a finite number from 0 to 1, not 2"):
        gt.GrowingNeuralGas(blobs(), winner_rate=2)
    with pytest.raises(TypeError, match="Did you mean 'max_units'"):
        gt.GrowingNeuralGas(blobs(), max_unit=2)
