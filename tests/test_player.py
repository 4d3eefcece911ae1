"""The player without a browser. Buttons swallow errors here, so the tests check effects."""

import asyncio
import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import ipywidgets
import numpy as np
import pytest
from cases import blobs
from PIL import Image

import gngteach as gt
from gngteach.widgets import clock, screen


@pytest.fixture
def gng():
    return gt.GrowingNeuralGas(blobs()).run(450)


def point(player, kind, start, end=None):
    start, end = (player.view.spot_of(player.view.panels[0], x) for x in (start, end or start))
    player._hear({"kind": kind, "start": start, "end": end, "done": True})
    assert player.error is None


def playing(player, *, watched=True, until=lambda: False):
    async def play():
        player.play()
        player.play()
        deadline = time.monotonic() + 60
        while player.playing and not until() and time.monotonic() < deadline:
            player.screen.seen = player.screen.serial if watched else player.screen.seen
            await asyncio.sleep(0.005)

    asyncio.run(play())


def test_play_stops_at_the_budget_and_can_go_past_it(gng):
    player = gt.Player(gng, speed=100_000)
    playing(player)
    assert (gng.iteration, player.transport.status.value) == (20_000, "finished")
    playing(player, until=lambda: gng.iteration > 20_000)
    assert gng.iteration > 20_000


def test_a_clock_that_restarts_within_a_tick_loses_no_frame(monkeypatch):
    monkeypatch.setattr(clock, "FRAME_SECONDS", 1000.0)
    waits, ticks = [], []

    def tick(seconds):
        ticks.append(seconds)
        if len(ticks) == 1:
            timer.start()

    async def play():
        asyncio.get_running_loop().call_later = lambda delay, *_: waits.append(delay)
        timer.start()
        while len(ticks) < 2:
            await asyncio.sleep(0)

    timer = clock.Clock(tick, lambda: False, lambda: None)
    asyncio.run(play())
    assert waits == [pytest.approx(1000, abs=60)]


def test_at_one_iteration_a_frame_jitter_skips_none(gng, monkeypatch):
    player = gt.Player(gng, speed=30)
    monkeypatch.setattr(clock.Clock, "running", False)
    monkeypatch.setattr(player.clock, "start", lambda: setattr(clock.Clock, "running", True))
    player.play()
    shown = []
    for seconds in (0, 0.030, 0.037, 0.029, 0.037):
        player.clock._tick(seconds)
        shown.append(gng.iteration)
    assert shown == [451, 452, 453, 454, 455]


def test_frames_that_nobody_sees_do_not_pile_up(gng, monkeypatch):
    monkeypatch.setattr(clock, "PATIENCE_SECONDS", 0.05)
    player = gt.Player(gng)
    first = player.screen.serial
    playing(player, watched=False)
    assert not player.playing
    assert player.screen.serial - first == screen.MOST_UNSEEN + 1


def test_an_error_stops_playback_and_shows_as_text(gng):
    def move_winner(w, x, rate):
        raise ValueError("<b>oops</b>")

    player = gt.Player(gt.with_rule(gng, move_winner))
    playing(player)
    assert not player.playing
    assert "&lt;b&gt;oops" in player.notice.value and "<b>oops" not in player.notice.value


def test_after_an_error_the_picture_shows_where_the_run_stopped(gng):
    def move_winner(w, x, rate):
        return w if mine.iteration < 7 else None

    player = gt.Player(mine := gt.with_rule(gng, move_winner))
    player.transport.timeline.value = 100
    assert player.error and player.view.scenes[0].state == mine.state and mine.iteration == 7


def test_titles_of_a_comparison_fall_back_on_symbols(gng):
    player = gt.Player(gng, gng.fork(insert_every=20, utility_factor=3))
    assert player.view.panels[1].axes.get_title("left") == "B  λ = 20, k = 3"


def test_a_gallery_keeps_8_bit_grays():
    page = gt.gallery({"pale": np.array([[100, 150]], np.uint8), "other": [[0.4, 0.6]]})
    assert [axes.images[0].get_clim() for axes in page.axes] == [(0, 255), (0.4, 0.6)]


def test_sliders_change_the_run_and_follow_a_rewind(gng):
    player = gt.Player(gng)
    slider = player.side.sliders.controls["max_age"]
    slider.value = 7
    assert gng.max_age == 7 and "your changes" in player.transport.marks.value
    player.seek(100)
    assert (slider.value, len(gng.actions)) == (50, 1)
    player.seek(500)
    player.reset()
    assert (gng.iteration, gng.max_age, gng.actions) == (0, 7, ())


def test_the_browsers_rounding_of_a_slider_is_no_change(gng):
    player = gt.Player(twin := gng.fork(winner_rate=0.123))
    slider = player.side.sliders.controls["winner_rate"]
    slider.value = 0.12
    player.seek(100)
    slider.value = 0.12000000000000001  # The echo may come after a rewind has moved the slider.
    assert (len(twin.actions), twin.seek(450).winner_rate) == (1, 0.123)
    slider.value = 0.30000000000000004
    assert twin.winner_rate == 0.3


def test_event_buttons_and_marks(gng):
    player = gt.Player(gng)
    player.next_event()
    assert gng.iteration == 500 and "New unit 6" in player.words.value
    player.previous_event()
    assert gng.iteration == 400 and player.transport.marks.value.count("<i ") == 5
    player.seek(19_000)
    player.next_event()
    assert gng.iteration == 19_000 and "no such event" in player.words.value


def test_the_source_of_the_current_line_is_shown(gng):
    player = gt.Player(gng)
    for _ in range(4):
        player.substep()
    assert 'aria-current="step" title="Just run">Move s' in player.side.code.value
    assert "move_winner" in player.side.source.value and "rate" in player.side.source.value


def test_hand_edits_are_replayed(gng):
    player = gt.Player(gng)
    point(player, "drag", tuple(gng.state.prototypes[2]), (5, 5))
    np.testing.assert_allclose(gng.state.prototypes[2], (5, 5))
    player.side.tool.value = "Delete a unit"
    point(player, "click", (5, 5))
    player.side.tool.value = "Present a signal"
    point(player, "click", (4, 6))
    state = gng.state
    np.testing.assert_allclose(state.signal, (4, 6))
    assert 2 not in state.ids
    assert gng.seek(0).seek(451).state == state


@pytest.mark.parametrize("name", ["GrowingNeuralGas", "SelfOrganizingMap", "KMeans", "SplitMerge"])
def test_drawn_points_are_learned_rewound_replayed_and_saved(name, tmp_path):
    run = getattr(gt, name)(blobs()).run()
    start, player = run.iteration, gt.Player(run, tool="Draw points")
    plain = np.array(player.view.render())
    point(player, "drag", (4, 4), (4, 6))
    drawn = run.points[120:]
    assert len(drawn) > 20 and np.abs(drawn[:, 0] - 4).max() < 1
    assert f"You added {len(drawn)} points" in player.words.value
    error = run.mean_squared_error(drawn)
    assert run.run(2000).mean_squared_error(drawn) < error
    run.save(tmp_path / "run.npz")
    loaded, state = gt.load(tmp_path / "run.npz"), run.state
    assert loaded.state == state and np.array_equal(loaded.points, run.points)
    player.seek(start - 1)
    assert len(run.points) == 120
    assert run.seek(state.iteration).state == state
    player.reset()
    player.seek(start)
    assert np.array_equal(player.view.render(), plain)


def test_points_that_cannot_be_added_change_nothing(gng):
    with pytest.raises(ValueError, match="2 features"):
        gng.add_points([[1, 2, 3]])
    drifting = gt.GrowingNeuralGas(gt.Drift([blobs(), blobs() + 1], 10))
    with pytest.raises(ValueError, match="drift"):
        drifting.add_points([[1, 2]])
    assert (len(gng.points), gng.actions, drifting.actions) == (120, (), ())
    assert "Draw points" not in gt.Player(drifting).view.tools


def test_a_click_describes_a_unit(gng):
    player = gt.Player(gng)
    point(player, "click", tuple(gng.state.prototypes[3]))
    assert all(words in player.words.value for words in ("Unit 3 is at", "error", "(age "))
    assert player.view.has_selection
    player._hear({"kind": "key", "key": "Escape", "shift": False})
    assert not player.view.has_selection and "Unit 3 is at" not in player.words.value


def test_a_click_on_a_dendrogram_moves_its_cut_until_the_next_step():
    player = gt.Player(tree := gt.Agglomerative(blobs(12)).run(8))
    panel = player.view.panels[1]
    player._hear({"kind": "click", "start": player.view.spot_of(panel, (3, 5)), "done": True})
    np.testing.assert_allclose(panel.level.get_ydata(), [5, 5])
    player.step()
    assert panel.level.get_ydata()[0] == tree.state.heights[-1]


def test_different_algorithms_share_a_timeline(gng):
    kmeans = gt.KMeans(blobs())
    player = gt.Player(gng.seek(0), kmeans)
    assert player.runs.span == gng.budget and not player.view.options["Trails"]
    player.seek(300)
    assert gng.iteration == 300 and kmeans.converged
    player.seek(1)
    assert (gng.iteration, kmeans.iteration) == (1, 1)


def test_an_instructor_chooses_what_shows(gng):
    player = gt.Player(
        gng, controls=["step", "parameters"], parameters=["max_age"], layers=["Trails"]
    )
    visible = [name for name, x in player.transport.buttons.items() if x.layout.display != "none"]
    assert (visible, player.side.titles) == (["Back", "Step"], ("Parameters",))
    assert list(player.side.sliders.controls) == ["max_age"] and player.view.options["Trails"]
    for argument in ("controls", "parameters", "layers"):
        with pytest.raises(ValueError, match="'nonsense'"):
            gt.Player(gng, **{argument: ["nonsense"]})


def test_a_closed_player_leaves_nothing_behind(gng):
    registry = ipywidgets.widgets.widget._instances
    before = len(registry)
    player = gt.Player(gng, controls=["play", "parameters", "compare"])
    player.fork()
    player.close()
    player = weakref.ref(player)
    gc.collect()
    assert (player(), len(registry)) == (None, before)


def test_readers_without_a_kernel_get_a_picture(gng):
    data, _ = gt.Player(gng)._repr_mimebundle_()
    assert data["text/plain"] == "<Player of GrowingNeuralGas>"
    assert data["image/png"].startswith(b"\x89PNG")


def test_exports_leave_the_run_alone(gng, tmp_path):
    with Image.open(gt.animate(gng, tmp_path / "run.gif", iterations=200, frames=5)) as gif:
        assert gif.n_frames == 5
    for ending, start in {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}.items():
        gt.plot(gng).save(tmp_path / f"state.{ending}")
        assert (tmp_path / f"state.{ending}").read_bytes().startswith(start)
    assert gng.iteration == gng.furthest == 450
    with pytest.raises(ValueError, match="neither"):
        gt.animate(gng, tmp_path / "run.mp4")


def test_a_cell_and_a_callback_on_another_thread_take_turns(gng):
    player = gt.Player(gng)
    with ThreadPoolExecutor(1) as callbacks:
        stepping = callbacks.submit(lambda: [player.step() for _ in range(10)])
        for _ in range(300):
            gng.run(100)
        stepping.result()
    assert gng.state == gt.GrowingNeuralGas(blobs()).run(30_460).state
