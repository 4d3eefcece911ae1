"""``compare`` and ``sweep``."""

import joblib
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import gngteach as gt

SCENES = [gt.datasets.scene(seed, noise=25, size=48) for seed in range(2)]
IMAGE, TRUTH = SCENES[0]


def small_sweep(**options):
    found = gt.sweep(SCENES, "kmeans", n_segments=[2, 5], window=3, seeds=2, **options)
    return found.table.drop(columns="seconds")


def test_a_comparison_holds_what_segment_and_the_metrics_give():
    comparison = gt.compare(IMAGE, ["kmeans", "split-merge"], truth=TRUTH, seed=3, n_segments=4)
    alone = gt.segment(IMAGE, "kmeans", seed=3, n_segments=4)
    assert np.array_equal(comparison["kmeans"].labels, alone.labels)
    row = comparison.table.loc["kmeans"]
    assert (row.segments, row.mse) == (4, alone.mse)
    assert row.covering == gt.metrics.covering(alone.labels, TRUTH)
    assert row.seconds > 0
    assert "seconds" in str(comparison)


def test_a_comparison_takes_titles_and_its_text_has_no_times():
    variants = {"$few": {"method": "gng", "deletions": 0}, "gng": {"deletions": 999}}
    comparison = gt.compare(IMAGE, variants)
    assert comparison["$few"].n_segments < comparison["gng"].n_segments
    data, _ = comparison._repr_mimebundle_()
    texts = [value for kind, value in data.items() if not kind.startswith("image/")]
    assert texts == ["<Comparison of $few, gng>"]


def test_a_sweep_has_a_row_for_each_run():
    table = small_sweep(n_jobs=1)
    runs = [[image, count, seed] for image in (0, 1) for count in (2, 5) for seed in (0, 1)]
    assert table[["image", "n_segments", "seed"]].to_numpy().tolist() == runs
    alone = gt.segment(SCENES[1][0], "kmeans", seed=1, n_segments=5, window=3)
    assert table.mse.iloc[-1] == alone.mse
    assert table.vi.iloc[-1] == gt.metrics.variation_of_information(alone.labels, SCENES[1][1])


def test_the_spread_is_over_seeds_and_not_over_images():
    found = gt.sweep(SCENES, "gng", deletions=[None, 60], seeds=[4, 7], n_jobs=1)
    means = [found["mse"][(found["deletions"] == 60) & (found["seed"] == x)].mean() for x in (4, 7)]
    expected = [np.mean(means), np.std(means, ddof=1), min(means), max(means)]
    assert found.summary("mse").loc[60].tolist() == pytest.approx(expected)
    assert len(found.summary("mse")) == 2


@pytest.mark.parametrize(
    "grid",
    [
        {"method": "kmeans", "n_segments": 2},
        {"method": "kmeans", "n_segments": np.arange(2, 4), "window": [None, 3]},
        {"method": ["kmeans", "som"], "n_segments": [None, 2]},
    ],
)
def test_a_sweep_plots_and_saves_itself(grid, tmp_path):
    found = gt.sweep(IMAGE, seeds=2, n_jobs=1, **grid)
    assert found._repr_mimebundle_()[0]["text/plain"].startswith("<Sweep")
    found.save(tmp_path / "runs.csv")
    assert pd.read_csv(tmp_path / "runs.csv").mse.tolist() == pytest.approx(found["mse"].tolist())


def test_images_come_in_many_forms(tmp_path):
    Image.fromarray(IMAGE).save(path := tmp_path / "a.png")
    forms = [
        (path, [str(path)]),
        ((path, path), [str(path)] * 2),
        (IMAGE.tolist(), [0]),
        (Image.fromarray(IMAGE), [0]),
        ((IMAGE, TRUTH), [0]),
        ([("mine", IMAGE, [TRUTH, TRUTH])], ["mine"]),
        ({"a": IMAGE, "b": path}, ["a", "b"]),
    ]
    expected = gt.segment(IMAGE, "kmeans", n_segments=2).mse
    for images, names in forms:
        found = gt.sweep(images, "kmeans", n_segments=2, seeds=1, n_jobs=1)
        assert found["image"].tolist() == names
        assert set(found["mse"]) == {expected}


@pytest.mark.parametrize(
    "call, error, words",
    [
        (lambda: gt.sweep(IMAGE, "gng", deletions=[1, -1]), ValueError, "deletions must be"),
        (lambda: gt.sweep(IMAGE, "gng", deletions=[]), ValueError, "deletions is empty"),
        (lambda: gt.sweep([], "gng"), ValueError, "images is empty"),
        (lambda: gt.sweep([IMAGE, "absent.png"]), OSError, "absent.png"),
        (lambda: gt.sweep(IMAGE, seeds=0), ValueError, "seeds must be"),
        (lambda: gt.sweep(IMAGE, n_jobs=0), ValueError, "n_jobs must be"),
        (lambda: gt.sweep((IMAGE, TRUTH[1:])), ValueError, "shape"),
        (lambda: gt.compare(IMAGE, ["som"], deletions=3), TypeError, "deletions"),
        (lambda: gt.compare(IMAGE, []), ValueError, "methods is empty"),
        (lambda: gt.compare(IMAGE, truth=TRUTH[1:]), ValueError, "shape"),
    ],
)
def test_mistakes_are_named_before_any_run(call, error, words, monkeypatch):
    monkeypatch.setattr("gngteach.experiments.trial.segment", None)
    with pytest.raises(error, match=words):
        call()


def test_processes_give_the_serial_results():
    pd.testing.assert_frame_equal(small_sweep(n_jobs=2), small_sweep(n_jobs=1), check_exact=True)


def test_a_dask_cluster_gives_the_serial_results(tmp_path):
    from click.testing import CliRunner
    from distributed import Client, LocalCluster, get_task_stream

    from gngteach.cli import main

    paths = [str(tmp_path / f"{index}.png") for index in range(2)]
    for path, (image, _) in zip(paths, SCENES, strict=True):
        Image.fromarray(image).save(path)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        with get_task_stream() as swept:
            table = small_sweep()
        with get_task_stream() as batch:
            ran = CliRunner().invoke(main, ["segment", *paths, "-m", "som", "-o", str(tmp_path)])
    assert swept.data
    pd.testing.assert_frame_equal(table, small_sweep(n_jobs=1), check_exact=True)
    assert batch.data
    assert ran.exit_code == 0
    assert np.array_equal(gt.read_image(tmp_path / "0-som.png"), gt.segment(IMAGE, "som").picture())
