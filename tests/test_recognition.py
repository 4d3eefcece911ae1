"""Signatures, matching and the database."""

import json
import os
import pickle
import shutil
import tracemalloc
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import gngteach as gt
from benchmarks.claims.recognition import distinct_signs
from benchmarks.claims.snapshots import on_a_wall, on_paper
from gngteach.images import ImageWarning, to_rgb8
from gngteach.recognition import PAPER, distort

FOLDER = gt.datasets.signs_folder()
SIXTY = "regulatory/maximum-speed-limit-60.png"
ELEPHANT = "warning/elephant-crossing.png"
SAVED = Path(__file__).parent / "saved" / "database-1.json"


@pytest.fixture(scope="module")
def signs():
    return gt.ImageDatabase.from_folder(FOLDER)


def tile(color, glyph=(255, 255, 255)):
    """An icon whose color runs to every edge."""
    return cv2.putText(np.full((96, 96, 3), color, np.uint8), "R", (26, 70), 0, 2, glyph, 7)


def test_a_tie_between_two_images_is_called_close(signs):
    twins = signs.select("regulatory/maximum-speed-limit-*")
    assert not twins.match(FOLDER / SIXTY).close_call
    twins.add("twin", FOLDER / SIXTY)
    matches = twins.match(FOLDER / SIXTY)
    assert matches.close_call and "twin" in matches.verdict and SIXTY in matches.verdict


def test_weights_and_shares_follow_the_papers_formulas(signs):
    signature = signs.signature(FOLDER / ELEPHANT)
    edges = cv2.Canny(signature.blurred, 40, 80)
    contours, _ = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    points = np.unique(np.concatenate(contours)[:, 0], axis=0)
    places = (np.arange(10) + 0.5) * 12.8 - 0.5
    squares = [[((points - (x, y)) ** 2).sum(axis=1) for x in places] for y in places]
    weights = np.exp(-np.array(squares) / (2 * 6.4**2)).sum(axis=2)
    totals = signature.canvas.sum(axis=(0, 1))
    expected = np.append(weights / np.linalg.norm(weights), 10**0.5 * totals[:2] / totals.sum())
    np.testing.assert_allclose(signature.vector, expected, atol=1e-6)


def test_a_shifted_grid_finds_a_shifted_image():
    page = np.full((104, 104, 3), 255, np.uint8)
    page[25:75, 25:75] = cv2.resize(to_rgb8(FOLDER / ELEPHANT), (50, 50))
    moved = np.roll(page, (13, -13), axis=(0, 1))
    fixed, shifting = (gt.ImageDatabase({"a": page}, **PAPER | {"shifts": n}) for n in (0, 1))
    assert shifting.match(moved)[0].distance < 0.05 < 0.5 < fixed.match(moved)[0].distance


def test_every_image_matches_itself_exactly(signs):
    for name in signs:
        matches = signs.match(FOLDER / name)
        assert (matches[0].name, matches[0].distance, matches.recognized) == (name, 0, True)
        assert len(matches) == 3
        assert matches[1].distance <= matches[2].distance


@pytest.mark.parametrize("take", [on_paper, on_a_wall])
def test_snapshots_of_the_bundled_signs_are_recognized(signs, take):
    rng = np.random.default_rng(3)
    found = [signs.match(take(to_rgb8(FOLDER / name), rng))[0].name == name for name in signs]
    assert np.mean(found) >= 0.98


def test_the_uk_signs_are_recognized(test_data):
    images, rng = distinct_signs(test_data / "signs-uk"), np.random.default_rng(4)
    database = gt.ImageDatabase(images)
    found = {name: database.match(on_paper(image, rng)) for name, image in images.items()}
    assert len(found) == 657
    assert np.mean([name == matches[0].name for name, matches in found.items()]) >= 0.98
    assert np.mean([name in [x.name for x in xs] for name, xs in found.items()]) >= 0.995


@pytest.mark.parametrize("wall", ["white", "cream", "gray", "green", "brick"])
@pytest.mark.parametrize("noise", [0, 6])
def test_a_white_sign_is_found_on_any_wall(signs, wall, noise):
    name = "regulatory/no-turns.png"
    photo = distort(
        FOLDER / name, wall=wall, noise=noise, tilt=-9, margin=0.6, shift=0.3, light=0.6
    )
    matches = signs.match(photo)
    assert matches.recognized
    assert matches[0].name == name


def test_a_sign_in_shade_is_found_against_a_bright_wall(signs):
    name = "regulatory/no-turns.png"
    matches = signs.match(distort(to_rgb8(FOLDER / name) // 5 * 3, margin=0.4, tilt=5))
    assert (matches[0].name, matches.recognized) == (name, True)


def test_color_that_runs_to_the_edge_belongs_to_the_image():
    black = 0, 0, 0
    icons = {"blue": tile((0, 80, 200)), "red": tile((200, 30, 30))}
    icons |= {"yellow": tile((250, 210, 0), black), "bare": tile((255, 255, 255), black)}
    database = gt.ImageDatabase(icons)
    for name, icon in icons.items():
        for photo in icon, distort(icon, margin=0.3, tilt=5), distort(icon, margin=0, quality=60):
            assert database.match(photo)[0].name == name


def test_photos_on_a_wall_can_be_the_stored_images():
    paths = {path.stem: path for path in sorted(FOLDER.glob("warning/*.png"))[:12]}
    photos = {name: distort(x, wall="green", noise=5, margin=0.4) for name, x in paths.items()}
    database = gt.ImageDatabase(photos)
    assert [database.match(path)[0].name for path in paths.values()] == list(paths)


def test_a_wider_tilt_can_be_asked_for(signs):
    photo = distort(FOLDER / ELEPHANT, tilt=50, margin=0.3)
    assert not signs.match(photo).recognized
    matches = gt.ImageDatabase({name: FOLDER / name for name in (SIXTY, ELEPHANT)}, tilt=60).match(
        photo
    )
    assert (matches[0].name, matches.recognized) == (ELEPHANT, True)


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 1), (5, 5), (200, 150)])
@pytest.mark.parametrize("level", [0, 128, 255, None])
def test_blank_and_random_pictures_resemble_nothing(signs, shape, level):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    matches = signs.match(noise if level is None else np.full(shape, level, np.uint8))
    assert not matches.recognized
    assert "resembles nothing" in repr(matches)
    assert np.isfinite([match.distance for match in matches]).all()


@pytest.mark.parametrize("name", ["coffee", "chelsea", "astronaut", "rocket", "camera"])
def test_a_photo_of_something_else_resembles_nothing(signs, name):
    assert not signs.match(gt.datasets.photo(name)).recognized


def test_container_and_dtype_do_not_matter_and_the_query_is_not_changed(signs):
    photo = distort(FOLDER / SIXTY, tilt=4, wall="gray", noise=3)
    photo.flags.writeable = False
    versions = photo / 255, photo.astype(np.uint16) * 257, Image.fromarray(photo)
    for version in (*versions, np.asfortranarray(photo)):
        assert signs.match(version) == signs.match(photo)


def test_a_small_sign_in_a_large_photo_is_found(signs):
    photo = np.full((3000, 4000, 3), 215, np.uint8)
    photo[2000:2320, 500:820] = cv2.resize(to_rgb8(FOLDER / SIXTY), (320, 320)) // 6 * 5
    assert signs.match(photo)[0].name == SIXTY


def test_adding_and_removing_take_effect_at_once(signs):
    database = signs.select("warning/c*")
    before = database.match(FOLDER / SIXTY)
    assert database.add("sixty", FOLDER / SIXTY).match(FOLDER / SIXTY)[0].name == "sixty"
    with pytest.raises(ValueError, match="replace=True"):
        database.add("sixty", FOLDER / ELEPHANT)
    with pytest.raises(OSError, match="no such file"):
        database.add("sixty", FOLDER / "missing.png", replace=True)
    with pytest.raises(ValueError, match="Did you mean 'sixty'"):
        database.remove("sixtie")
    assert database.remove("sixty").match(FOLDER / SIXTY) == before
    assert "sixty" not in signs
    assert len(database.match(FOLDER / SIXTY, count=50)) == len(database)


def test_misuse_is_named(signs):
    for call, words in [
        (lambda: gt.ImageDatabase().match(FOLDER / SIXTY), "empty"),
        (lambda: gt.ImageDatabase().audit(), "empty"),
        (lambda: gt.ImageDatabase(str(FOLDER)), "from_folder"),
        (lambda: gt.ImageDatabase(knot=3), "Did you mean 'knots'"),
        (lambda: signs.match(FOLDER / SIXTY, count=0), "count"),
        (lambda: signs.add(FOLDER / SIXTY, "sixty"), "name must be"),
        (lambda: signs.select("warning"), "No name fits"),
        (lambda: distort(FOLDER / SIXTY, wall="pink"), "wall must be"),
    ]:
        with pytest.raises((TypeError, ValueError), match=words):
            call()


def test_a_folder_as_people_keep_it(tmp_path):
    for name in "a/b/Sixty.PNG", "zoë.png", ".ipynb_checkpoints/x.png", "__MACOSX/y.png":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(FOLDER / SIXTY, tmp_path / name)
    for name in "Thumbs.db", "list.xlsx", "._zoë.png":
        (tmp_path / name).write_bytes(b"stray")
    (tmp_path / "a/cut.png").write_bytes((FOLDER / SIXTY).read_bytes()[:300])
    os.symlink(tmp_path, tmp_path / "a/loop")
    with pytest.warns(ImageWarning, match="cut.png") as caught:
        database = gt.ImageDatabase.from_folder(tmp_path)
    assert database.names == ["a/b/Sixty.PNG", "zoë.png"]
    assert (list(database.skipped), len(caught)) == (["a/cut.png"], 1)


def test_a_folder_without_images_says_why(tmp_path):
    with pytest.raises(ValueError, match="has no images"):
        gt.ImageDatabase.from_folder(tmp_path)
    (tmp_path / "bad.jpg").write_text("words")
    with pytest.raises(ValueError, match=r"bad\.jpg"):
        gt.ImageDatabase.from_folder(tmp_path)
    with pytest.raises(OSError, match="no such folder"):
        gt.ImageDatabase.from_folder(tmp_path / "missing")
    with pytest.raises(OSError, match="not a folder"):
        gt.ImageDatabase.from_folder(tmp_path / "bad.jpg")


def test_an_entry_does_not_keep_its_image():
    image = cv2.resize(to_rgb8(FOLDER / SIXTY), (600, 600))
    database = gt.ImageDatabase({"first": image})
    tracemalloc.start()
    for number in range(20):
        database.add(str(number), image.copy())
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 20 * 50_000


@pytest.mark.parametrize("settings", [{}, PAPER | {"knots": 7, "blur": 0}])
def test_a_saved_or_pickled_database_answers_identically(tmp_path, settings):
    names = {'"ü" 路\n': SIXTY, "b": ELEPHANT, "copy": ELEPHANT}
    database = gt.ImageDatabase({name: FOLDER / x for name, x in names.items()}, **settings)
    database.save(tmp_path / "signs.json")
    photo = distort(FOLDER / SIXTY, tilt=5)
    for twin in (
        gt.ImageDatabase.load(tmp_path / "signs.json"),
        pickle.loads(pickle.dumps(database)),
    ):
        assert (twin.names, twin.settings) == (database.names, database.settings)
        assert twin.match(photo) == database.match(photo)
        assert twin.audit().risk == database.audit().risk


def test_a_file_of_format_1_still_opens():
    database = gt.ImageDatabase.load(SAVED)
    assert database.names == [SIXTY, ELEPHANT]
    assert database.match(distort(FOLDER / ELEPHANT, tilt=5))[0].name == ELEPHANT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_edited_by_hand_opens(tmp_path, encoding):
    content = json.loads(SAVED.read_bytes())
    content["settings"], content["images"][1]["name"] = {"knots": 6}, "Kinder über"
    text = json.dumps(content, indent=4, ensure_ascii=False)
    (tmp_path / "a.json").write_text(text, encoding, newline="\r\n")
    matches = gt.ImageDatabase.load(tmp_path / "a.json").match(FOLDER / ELEPHANT)
    assert (matches[0].name, matches.query.weights.shape) == ("Kinder über", (6, 6))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "newer gngteach"),
        ('"version": 1', '"version": "1"', '"version" must be'),
        ("gngteach image", "other", "not an image database"),
        ("\n]}", ",\n]}", "not valid JSON.*line"),
        ('"knots": 10', '"knots": 1', "knots must be"),
        ('"knots": 10', '"knots": 10, "knots": 8', "'knots' is given twice"),
        ('"knots"', '"nots"', "Did you mean 'knots'"),
        (ELEPHANT, SIXTY, "Two images are named"),
        (f'"{ELEPHANT}"', "7", '"name" must be text in image 2'),
        ("iVBORw0KGgo", "", '"canvas" of .*60.* is damaged'),
    ],
)
def test_a_bad_edit_is_named(tmp_path, old, new, words):
    (tmp_path / "a.json").write_text(SAVED.read_text().replace(old, new))
    with pytest.raises(ValueError, match=words):
        gt.ImageDatabase.load(tmp_path / "a.json")
