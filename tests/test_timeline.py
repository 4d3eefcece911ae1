"""The stepping base, seen through the growing neural gas."""

import _thread
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from cases import blobs

import gngteach as gt
from gngteach.algorithms import engine


def test_a_fork_shares_the_past_and_the_samples():
    gng = gt.GrowingNeuralGas(blobs()).run(500)
    twin = gng.fork(max_age=2)
    assert gng.run(500).state != twin.run(500).state
    assert (gng.state.signal == twin.state.signal).all()
    assert gng.seek(499).state == twin.seek(499).state
    assert (twin.max_age, twin.seek(501).max_age) == (50, 2)


def test_a_change_after_a_rewind_replaces_the_future():
    gng = gt.GrowingNeuralGas(blobs()).run(300).move_unit(0, (9, 9)).run(300)
    gng.seek(100).set(winner_rate=0.5)
    expected = gt.GrowingNeuralGas(blobs()).run(100).set(winner_rate=0.5).run(500)
    assert gng.seek(600).state == expected.state


def test_a_bad_edit_changes_nothing():
    gng = gt.GrowingNeuralGas(blobs()).run(300).substep()
    state = gng.state
    with pytest.raises(ValueError, match="point must have 2 features"):
        gng.move_unit(0, (1, 2, 3))
    assert (gng.state, gng.actions) == (state, ())


def test_ctrl_c_stops_a_long_run_and_leaves_a_true_state(request):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # Background jobs lack it.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, previous))
    gng = gt.GrowingNeuralGas(blobs()).run(1)
    threading.Timer(0.2, _thread.interrupt_main).start()
    started = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        gng.run(10**8)
    assert time.process_time() - started < 1.2
    assert gng.state == gt.GrowingNeuralGas(blobs()).run(gng.iteration).state


def test_a_long_run_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr(engine, "PROGRESS_AFTER_SECONDS", 0)
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    gt.GrowingNeuralGas(blobs()).run(2_000_000)
    assert "GrowingNeuralGas" in capsys.readouterr().err


def test_memory_is_bounded_over_millions_of_iterations():
    gng = gt.GrowingNeuralGas(blobs()).run(1)
    tracemalloc.start()
    try:
        gng.run(5_000_000)
        assert tracemalloc.get_traced_memory()[1] < 16e6
    finally:
        tracemalloc.stop()
    assert len(gng.curves["iteration"]) <= 2048
    assert gng.seek(1234).state == gt.GrowingNeuralGas(blobs()).run(1234).state


def test_events_are_found_exactly_in_a_long_run():
    gng = gt.GrowingNeuralGas(blobs(), insert_every=997, max_units=500).run(30_000)
    assert [gng.rewind_until("insert").iteration for _ in range(2)] == [29_910, 28_913]


def test_files_that_are_not_runs_are_named(tmp_path):
    gt.GrowingNeuralGas(blobs()).save(tmp_path / "whole.npz")
    (tmp_path / "cut.npz").write_bytes((tmp_path / "whole.npz").read_bytes()[:-200])
    np.savez(tmp_path / "other.npz", x=[1])
    for name in ("cut.npz", "other.npz"):
        with pytest.raises(ValueError, match=f"{name} is not a run saved by gngteach"):
            gt.load(tmp_path / name)


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(file, **_):
        file.write(b"half")
        raise OSError("No space left")

    (tmp_path / "run.npz").write_bytes(b"old")
    monkeypatch.setattr(np, "savez_compressed", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        gt.GrowingNeuralGas(blobs()).save(tmp_path / "run.npz")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_import_compiles_nothing_and_needs_no_writable_folder(tmp_path):
    """Files stand where the cache folders would go, which stops even the root user."""
    package = tmp_path / "gngteach"
    shutil.copytree(Path(gt.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in {path.parent for path in package.rglob("*.py")}:
        (folder / "__pycache__").touch()
    blocked = dict.fromkeys(
        ["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(package / "py.typed")
    )
    code = """
import sys, gngteach as gt
assert "numpy" not in sys.modules
from gngteach.algorithms import gng, nearest
network = gt.GrowingNeuralGas([[0], [1]])
assert not gng.loop.for_python.signatures
print(network.substep().state.line, gt.__file__)
"""
    output = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | blocked, text=True
    )
    assert output.strip() == f"0 {package / '__init__.py'}"


def test_cached_code_follows_an_edit_to_a_kernel_in_another_file(tmp_path):
    (package := tmp_path / "mine").mkdir()
    head = "from gngteach.algorithms.compiled import kernel\n"
    caller = "from .inner import value\n@kernel\ndef outer(): return value()"
    (package / "outer.py").write_text(head + caller)
    code = "from mine.outer import outer; print(outer(), len(outer.for_python.stats.cache_hits))"
    outputs = []
    for value in (1, 1, 22):
        (package / "inner.py").write_text(head + f"@kernel\ndef value(): return {value}")
        outputs.append(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).split())
    assert outputs == [[b"1", b"0"], [b"1", b"1"], [b"22", b"0"]]


def test_cached_code_follows_an_edit_to_a_constant_in_another_file(tmp_path):
    head = "from gngteach.algorithms.compiled import kernel\nfrom limits import MOST\n"
    (tmp_path / "mine.py").write_text(head + "@kernel\ndef most(): return MOST")
    for value in (1, 22):
        (tmp_path / "limits.py").write_text(f"MOST = {value}")
        command = [sys.executable, "-c", "import mine; print(mine.most())"]
        assert int(subprocess.check_output(command, cwd=tmp_path)) == value


def test_a_class_that_has_gone_does_not_spoil_the_cache(tmp_path):
    head = "from typing import NamedTuple\nfrom gngteach.algorithms.compiled import kernel\n"
    (tmp_path / "shared.py").write_text(head + "@kernel\ndef first(pair): return pair.a")
    for name, fields, answer in [("one", "ab", b"1"), ("two", "ba", b"2")]:
        home = tmp_path / f"{name}.py"
        home.write_text(head + f"class Pair(NamedTuple): {fields[0]}: int; {fields[1]}: int")
        code = f"import shared, {name}; print(shared.first({name}.Pair(1, 2)))"
        assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).strip() == answer
        home.unlink()
