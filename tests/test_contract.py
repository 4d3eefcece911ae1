"""What every algorithm promises."""

import copy
import pickle

import numpy as np
import pytest
from cases import all_cases
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import gngteach as gt
from gngteach.algorithms.catalog import algorithms

CASES = all_cases()
every_case = pytest.mark.parametrize("make", CASES.values(), ids=CASES)


def length(make):
    return min(make(0).run().iteration, 150)


def assert_same(first, second):
    assert first.state == second.state
    assert first.settings == second.settings
    np.testing.assert_equal(first.curves, second.curves)


def live_changes(algorithm):
    """A valid new value for each parameter that has a live slider."""
    for name, parameter in algorithm.parameters().items():
        if parameter.live and parameter.slider and name != "iterations":
            low, high = parameter.slider
            value = low + (high - low) * 0.3
            yield {name: round(value) if parameter.whole else value}


def test_every_algorithm_has_a_case():
    assert len(algorithms()) >= 12
    assert {type(make(0)) for make in CASES.values()} >= set(algorithms().values())


@every_case
def test_every_way_to_an_iteration_gives_the_same_bits(make):
    n = length(make)
    assert n >= 3
    straight, by_steps, by_lines = make(0).run(n), make(0), make(0)
    for _ in range(n):
        by_steps.step()
    while by_lines.iteration < n:
        by_lines.substep()
    for other in (by_steps, by_lines, make(0).run(n // 3).run(n - n // 3), make(0).run().seek(n)):
        assert_same(straight, other)


@every_case
def test_states_are_read_only_and_never_change(make):
    algorithm = make(0).step()
    state = algorithm.state
    kept = copy.deepcopy(state)
    assert algorithm.run().state != state
    assert state == kept
    with pytest.raises(AttributeError):
        state.iteration = 5
    assert not any(x.flags.writeable for x in vars(state).values() if isinstance(x, np.ndarray))


@every_case
def test_every_line_explains_itself_and_can_be_undone(make):
    algorithm, n = make(0), min(length(make), 20)
    states = [algorithm.state]
    while algorithm.iteration < n:
        states.append(algorithm.substep().state)
        for text in (states[-1].explanation, algorithm.summary):
            assert text.endswith(".")
            assert "np." not in text
            assert "nan" not in text.replace(".", " ").replace(",", " ").split()
    for state in states[-2:-25:-1]:
        assert algorithm.back(line=True).state == state


@every_case
def test_run_finishes_and_a_converged_run_stays_put(make):
    algorithm = make(0).run()
    state = algorithm.state
    assert algorithm.finished
    if algorithm.converged:
        assert algorithm.substep().step().run(5).run().state == state
    else:
        assert algorithm.step().iteration == state.iteration + 1


@every_case
def test_jumps_land_on_the_iterations_with_the_event(make):
    algorithm, n = make(0), length(make)
    events = {algorithm.step().iteration: algorithm.state.events for _ in range(n)}
    for name in algorithm.event_names:
        found = [iteration for iteration, names in events.items() if name in names]
        assert [x for x in algorithm.event_marks()[name] if x <= n] == found
        algorithm.seek(0)
        assert [algorithm.run_until(name).iteration for _ in found] == found
        assert [algorithm.rewind_until(name).iteration for _ in found[1:]] == found[-2::-1]


@every_case
def test_copies_and_saved_runs_continue_identically(make, tmp_path):
    algorithm = make(0).run(length(make) // 2).substep()
    algorithm.save(tmp_path / "run.npz")
    twins = gt.load(tmp_path / "run.npz"), pickle.loads(pickle.dumps(algorithm)), algorithm.fork()
    middle = algorithm.state
    algorithm.run()
    for twin in twins:
        assert twin.state == middle
        assert_same(twin.run(), algorithm)
        assert_same(twin.seek(1), make(0).step())


@every_case
def test_a_seed_decides_everything(make):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    assert_same(make(3).run(), make(3).run())
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


@every_case
def test_parameters_out_of_range_are_named_and_change_nothing(make):
    algorithm = make(0).step()
    for name in algorithm.parameters():
        for value in (float("nan"), "no such value"):
            with pytest.raises((TypeError, ValueError), match=name):
                algorithm.set(**{name: value})
    assert_same(algorithm, make(0).step())


MOVES = st.lists(
    st.tuples(
        st.sampled_from(["run", "substep", "detour", "fork", "pickle", "set", "edit", "add"]),
        st.integers(0, 40),
    ),
    max_size=12,
)


@every_case
@settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(moves=MOVES)
def test_random_journeys_equal_a_straight_run(make, moves):
    """One run only goes forward. The other also rewinds, looks ahead, and is copied."""
    straight, winding = make(1), make(1)
    changes = list(live_changes(straight))
    for move, n in moves:
        for algorithm in (straight, winding):
            if move == "run":
                algorithm.run(n)
            elif move == "substep":
                algorithm.substep()
            elif move == "set" and changes:
                algorithm.set(**changes[n % len(changes)])
            elif move == "edit" and hasattr(algorithm, "move_unit"):
                algorithm.step().move_unit(0, algorithm.points[n % len(algorithm.points)])
            elif move == "add" and getattr(algorithm, "takes_points", False):
                algorithm.add_points(np.tile(algorithm.points[: n + 1], (4, 1)) + 0.5)
        if move == "detour":
            winding.seek(n).seek(straight.iteration)
            while winding.position < straight.position:
                winding.substep()
        elif move == "fork":
            winding = winding.fork()
        elif move == "pickle":
            winding = pickle.loads(pickle.dumps(winding))
        assert_same(winding, straight)
        assert np.isfinite(getattr(winding.state, "prototypes", 0)).all()
    assert_same(winding.seek(0).seek(straight.step().iteration), straight)


@pytest.mark.parametrize("cls", algorithms().values(), ids=algorithms())
def test_the_docstring_says_what_an_iteration_is(cls):
    assert "One iteration is" in " ".join(cls.__doc__.split())
