"""The playground and the segmentation lab, without a browser."""

import io

import numpy as np
import pytest
from PIL import Image

import gngteach as gt
from gngteach.algorithms.catalog import learners


def executed(code):
    names = {}
    exec(code, names)
    return names


def test_the_playground_shows_code_that_reproduces_the_screen():
    ground = gt.Playground(data="moons", seed=3)
    player = ground.player
    player.seek(250)
    for age in (30, 20, 10):
        player.side.sliders.controls["max_age"].value = age
    player.fork()
    player.algorithms[1].move_unit(1, (0.5, 0.5))
    player.seek(400)
    player.substep()
    names = executed(ground.recipe.code)
    assert [names["run"].state, names["twin"].state] == [run.state for run in player.algorithms]
    assert ground.recipe.code.count("run.set(") == 1


@pytest.mark.parametrize("name", learners())
def test_every_learner_plays_on_flat_deep_and_moving_data(name):
    ground = gt.Playground(name)
    for data in ("cube", "jumping"):
        ground.data.value = data
        ground.player.seek(2)
        assert ground.error is None
        assert executed(ground.recipe.code)["run"].state == ground.player.algorithms[0].state


def test_the_lab_shows_code_that_reproduces_the_screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = gt.SegmentationLab(method="gng")
    lab.image.value, lab.method.value, lab.seed.value = "noisy scene", "kmeans", 2
    lab.sliders.controls["n_segments"].value = 3
    assert (lab.error, lab.result.n_segments) == (None, 3)
    assert (executed(lab.recipe.code)["result"].labels == lab.result.labels).all()
    lab.watch()
    assert "KMeans" in repr(lab._below.children[0])
    lab.method.value = "som-kmeans"
    assert (lab.error, lab.result.parameters["n_segments"]) == (None, 3)
    lab.watch()
    assert "SelfOrganizingMap" in repr(lab._below.children[0])


def test_a_bad_upload_is_named_and_loses_nothing():
    lab = gt.SegmentationLab(method="kmeans")
    result = lab.result
    lab.upload._on_file("notes.txt", b"not a picture")
    assert "notes.txt" in lab.notice.value
    assert lab.result is result and "notes.txt" not in lab.image.options


def test_an_upload_of_several_frames_says_which_was_used():
    frames = [Image.fromarray(np.eye(20, dtype=np.uint8) * level) for level in (90, 250)]
    frames[0].save(file := io.BytesIO(), "gif", save_all=True, append_images=frames[1:])
    lab = gt.SegmentationLab(method="kmeans")
    lab.upload._on_file("two.gif", file.getvalue())
    assert lab.image.value == "two.gif" and "first" in lab.words.value
