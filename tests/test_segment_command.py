"""``gngteach segment``"""

import os
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import gngteach as gt
from gngteach.cli import main
from gngteach.images import read_labels

IMAGES = [gt.datasets.scene(seed, size=48)[0] for seed in range(3)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put("photo.png")


def put(name, index=0):
    Path(name).parent.mkdir(exist_ok=True)
    Image.fromarray(IMAGES[index]).save(name)


def run(*arguments):
    return CliRunner().invoke(main, ["segment", "-m", "kmeans", "-j", "1", *arguments])


def files():
    return {x.as_posix(): x.read_bytes() for x in Path().rglob("*") if x.is_file()}


def is_result(name, index=0):
    return np.array_equal(gt.read_image(name), gt.segment(IMAGES[index], "kmeans").picture())


def test_with_no_options_it_writes_the_default_methods_picture():
    ran = CliRunner().invoke(main, ["segment", "photo.png"])
    assert ran.exit_code == 0
    assert "photo-gng-merge.png" in ran.stdout
    assert np.array_equal(gt.read_image("photo-gng-merge.png"), gt.segment(IMAGES[0]).picture())


def test_flags_reach_the_method_and_labels_are_exact():
    flags = "-m som-kmeans --n-segments 7 --no-jumps --spatial-factor 0.2 --seed 4 --style pseudo"
    assert run("photo.png", "-o", "new/out.png", "--labels", *flags.split()).exit_code == 0
    expected = gt.segment(IMAGES[0], "som-kmeans", 4, n_segments=7, jumps=False, spatial_factor=0.2)
    assert np.array_equal(gt.read_image("new/out.png"), expected.picture("pseudo"))
    assert np.array_equal(read_labels("new/out-labels.tif"), expected.labels)


def test_help_lists_every_method_and_parameter():
    text = run("--help").stdout
    for name, method in gt.methods().items():
        assert name in text
        assert all("--" + x.replace("_", "-") in text for x in method.parameters)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_each_bad_file_gets_one_line_and_the_others_are_done(jobs):
    Path("cut.png").write_bytes(Path("photo.png").read_bytes()[:300])
    Path("words.jpg").write_text("not an image")
    Image.fromarray(np.full((4, 4), np.nan, np.float32)).save("void.tif")
    names = ["absent.png", "cut.png", "words.jpg", "void.tif"]
    ran = run(*names, "photo.png", "-o", "out", "-j", jobs)
    assert ran.exit_code == 1
    *lines, last = ran.stderr.splitlines()
    causes = ["no such file", "truncated", "not an image", "no data"]
    for line, name, cause in zip(lines, names, causes, strict=True):
        assert name in line
        assert cause in line
    assert last == "4 of 5 images failed."
    assert os.listdir("out") == ["photo-kmeans.png"]
    assert is_result("out/photo-kmeans.png")


def test_inputs_with_one_name_get_outputs_of_their_own():
    put("a/photo.png", 1), put("b/Photo.bmp", 2)
    assert run("photo.png", "a/photo.png", "b/Photo.bmp", "./photo.png", "-o", "out").exit_code == 0
    names = ["photo-kmeans.png", "photo-2-kmeans.png", "Photo-3-kmeans.png"]
    assert set(os.listdir("out")) == set(names)
    assert all(is_result(f"out/{name}", index) for index, name in enumerate(names))


def test_an_input_named_like_an_output_is_left_alone():
    put("photo-kmeans.png", 1), put("photo-2-kmeans-labels.tif", 2)
    before = files()
    assert run(*before, "--labels").exit_code == 0
    assert before.items() <= files().items()
    assert len(files()) == 9


@pytest.mark.skipif(os.name == "nt", reason="Links need privileges.")
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_to_the_input_is_not_written_through(link):
    link("photo.png", "other.png")
    before = files()
    assert "overwrite the input" in run("photo.png", "-o", "other.png").stderr
    assert files() == before


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("-o ./photo.png", "overwrite the input"),
        ("second.png -o out.png", "cannot share"),
        ("-o out.gif", "use one of"),
        ("-o notes", "it is a file"),
        ("-o notes/out.png", "Cannot write"),
        ("--deletions 3", "kmeans has no --deletions"),
        ("--n-segments 0", "n_segments must be"),
        ("--spatial-factor nan", "spatial_factor must be"),
        ("--frame 3", "frame"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(arguments, words):
    put("second.png"), Path("notes").write_text("mine")
    before, ran = files(), run("photo.png", *arguments.split())
    assert ran.exit_code == 1
    assert words in ran.stderr
    assert len(ran.stderr.splitlines()) == 1
    assert files() == before


def test_a_failed_write_leaves_the_old_picture(monkeypatch):
    def fail(image, file, **options):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    put("out.png", 1)
    before = files()
    monkeypatch.setattr(Image.Image, "save", fail)
    ran = run("photo.png", "-o", "out.png")
    assert ran.stderr == "Error: Cannot write out.png: no space left on device.\n"
    assert files() == before


def test_it_says_which_frame_it_used():
    first, second = map(Image.fromarray, IMAGES[:2])
    first.save("pages.tif", save_all=True, append_images=[second])
    assert "2 frames; using the first" in run("pages.tif").stderr
    assert not run("pages.tif", "--frame", "1").stderr
    assert is_result("pages-kmeans.png", 1)
