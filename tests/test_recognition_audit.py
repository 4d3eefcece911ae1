"""The audit, the paper's predictor, and the ways in which people meet them."""

import io
import json
import shutil
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import roc_auc_score

import gngteach as gt
from benchmarks.claims.recognition import distinct_signs
from benchmarks.claims.snapshots import on_a_wall
from gngteach.cli import main
from gngteach.images import to_rgb8
from gngteach.recognition import PAPER, distort
from gngteach.views.scene import Scene
from gngteach.views.view import View

FOLDER = gt.datasets.signs_folder()
SIXTY = "regulatory/maximum-speed-limit-60.png"
MARKUP = '<img src=x onerror=alert(1)> & $rows "it\'s".png'


@pytest.fixture(scope="module")
def signs():
    return gt.ImageDatabase.from_folder(FOLDER)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Six signs, an exact copy in another format, a lossy copy, and a damaged file."""
    root = tmp_path_factory.mktemp("signs")
    for name in "elephant-crossing", "gate", "forest", "tunnel", "icy-road":
        shutil.copy(FOLDER / f"warning/{name}.png", root)
    shutil.copy(FOLDER / SIXTY, root / MARKUP)
    Image.fromarray(to_rgb8(root / "gate.png")).save(root / "gate.bmp")
    Image.fromarray(to_rgb8(FOLDER / SIXTY)).save(root / "sixty.jpg", quality=70)
    (root / "broken.png").write_bytes(b"\x89PNG")
    return root


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.filterwarnings("ignore:.*broken.png")
@pytest.mark.parametrize("settings", [{}, PAPER])
def test_copies_come_first_and_are_named(folder, settings):
    audit = gt.ImageDatabase.from_folder(folder, **settings).audit()
    assert audit.duplicates == [("gate.bmp", "gate.png")]
    assert set(list(audit.risk)[:4]) == {"gate.bmp", "gate.png", MARKUP, "sixty.jpg"}
    assert next(iter(audit.look_alikes["sixty.jpg"])) == MARKUP
    assert audit.pairs[0][:2] == (MARKUP, "sixty.jpg")
    assert all(0 <= risk <= 1 for risk in audit.risk.values())


def test_risk_predicts_the_errors_on_the_uk_signs(test_data):
    images, rng = distinct_signs(test_data / "signs-uk"), np.random.default_rng(0)
    database = gt.ImageDatabase(images)
    wrong = [database.match(on_a_wall(x, rng, 2))[0].name != name for name, x in images.items()]
    risk = database.audit().risk
    assert sum(wrong) >= 3
    assert roc_auc_score(wrong, [risk[name] for name in images]) >= 0.9


@pytest.mark.parametrize("images", [1, 2])
@pytest.mark.parametrize("image", [np.full((9, 9), 255, np.uint8), FOLDER / SIXTY])
def test_tiny_and_blank_databases_can_be_audited_and_shown(images, image):
    audit = gt.ImageDatabase(dict.fromkeys("ab"[:images], image)).audit()
    assert np.isfinite(list(audit.risk.values())).all()
    assert audit.loads["a"] == images
    assert audit.figure().bundle()


def test_the_sixth_image_in_a_cell_is_one_too_many():
    images = dict.fromkeys("abcd", FOLDER / SIXTY) | {"gate": FOLDER / "warning/gate.png"}
    database = gt.ImageDatabase(images)
    with pytest.raises(ValueError, match="run"):
        database.map().admit(FOLDER / SIXTY)
    for name, accepted, ambiguous in ("e", True, False), ("f", False, False), ("g", False, True):
        som = database.map(iterations=500).run()
        assert som.admit(FOLDER / SIXTY)[:2] == (accepted, som.cells["a"])
        assert (som.ambiguous["a"], som.ambiguous["gate"]) == (ambiguous, False)
        database.add(name, FOLDER / SIXTY)


def test_tree_and_coincidence_agree_with_scipy():
    database = gt.ImageDatabase.from_folder(FOLDER / "warning", shifts=0)
    som = database.map(iterations=2000).run()
    heights = som.dendrogram().clustering.linkage_matrix()[:, 2]
    np.testing.assert_allclose(heights, linkage(pdist(som.points), "single")[:, 2], atol=1e-6)
    cells = np.array(list(som.cells.values()))
    nearest = cdist(som.points, som.points).argsort(axis=1)[:, 1]
    share = np.mean(np.abs(cells - cells[nearest]).max(axis=1) <= 1)
    assert som.coincidence() == pytest.approx((share, np.mean(pdist(cells, "chebyshev") <= 1)))
    assert share > 5 * som.coincidence().chance


def test_a_saved_map_still_judges_images_in_a_new_process(signs, tmp_path):
    som = signs.select("reg*").map(iterations=300).run()
    som.save(tmp_path / "map.npz")
    code = "import sys, gngteach as gt; print(gt.load(sys.argv[1]).admit(sys.argv[2]))"
    arguments = [sys.executable, "-c", code, tmp_path / "map.npz", FOLDER / SIXTY]
    assert subprocess.check_output(arguments, text=True).strip() == str(som.admit(FOLDER / SIXTY))


def test_a_click_on_a_cell_names_its_images(signs):
    som = signs.select("warning/*").map(shape=(6, 9), iterations=1000).run()
    name = min(som.loads, key=som.loads.get)
    view, (row, column) = View([Scene(som)]), som.cells[name]
    view.render()
    panel = view.panels[0]
    spot = view.spot_of(panel, ((column + 0.5) * panel.cell, (row + 0.5) * panel.cell))
    assert name.removeprefix("warning/") in view.click(spot)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_result_draws_whatever_the_names(theme):
    names = {"$\\bad{$ 止まれ\n" + "long" * 30: SIXTY, "b": "warning/gate.png"}
    database = gt.ImageDatabase({name: FOLDER / x for name, x in names.items()})
    results = database, database.signature(FOLDER / SIXTY), database.match(FOLDER / SIXTY)
    for result in (*results, database.audit(), database.map().dendrogram()):
        data, _ = result.figure(theme=theme).bundle()
        picture = Image.open(io.BytesIO(data.get("image/png") or data["image/jpeg"]))
        assert np.ptp(np.asarray(picture.convert("RGB"), int), axis=2).max() > 150


def test_match_command(folder, tmp_path):
    Image.fromarray(distort(folder / "forest.png", tilt=6, light=0.7)).save(tmp_path / "q.jpg")
    result = run("match", folder, tmp_path / "q.jpg", "--save", tmp_path / "db.json")
    assert result.exit_code == 0
    assert [line.split()[-1] for line in result.stdout.splitlines()][:1] == ["forest.png"]
    assert len(result.stdout.splitlines()) == 3
    assert "broken.png" in result.stderr
    assert run("match", tmp_path / "db.json", tmp_path / "q.jpg").stdout == result.stdout
    found = json.loads(run("match", folder, tmp_path / "q.jpg", "--json", "-n", 1).stdout)
    assert (found["recognized"], len(found["matches"])) == (True, 1)
    Image.fromarray(gt.datasets.photo("chelsea")).save(tmp_path / "cat.jpg")
    assert "resembles nothing" in run("match", folder, tmp_path / "cat.jpg").stdout


def test_audit_command_writes_a_report_in_which_names_stay_text(folder, tmp_path):
    result = run("audit", folder, "-o", tmp_path / "report.html")
    assert result.exit_code == 0
    assert "gate.bmp = gate.png" in result.stdout
    tags, texts, page = [], [], HTMLParser()
    page.handle_starttag, page.handle_data = lambda *tag: tags.append(tag), texts.append
    page.feed((tmp_path / "report.html").read_text("utf-8"))
    assert MARKUP in texts
    assert any("broken.png" in text for text in texts)
    assert not {"img", "script", "link"} & {tag for tag, _ in tags}
    assert all(dict(attributes).get("href", "#")[0] == "#" for _, attributes in tags)
    assert len(json.loads(run("audit", folder, "--json").stdout)["images"]) == 8


def test_commands_fail_in_one_line_and_overwrite_no_input(folder, tmp_path):
    saved, query = tmp_path / "db.json", folder / "gate.png"
    gt.ImageDatabase({"gate": query}).save(saved)
    before = saved.read_bytes(), query.read_bytes()
    for arguments, words in [
        (("audit", tmp_path), "has no images"),
        (("audit", folder, "-o", query), "must end in .html"),
        (("audit", folder, "-o", tmp_path / "no/report.html"), "folder does not exist"),
        (("audit", saved, "--save", saved), "it is an input"),
        (("audit", saved, "--paper"), "its own settings"),
        (("match", folder, folder / "broken.png"), "broken.png"),
        (("match", tmp_path / "none", query), "no such folder"),
        (("match", tmp_path / "none.json", query), "no such file"),
    ]:
        result = run(*arguments)
        assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
        assert words in result.stderr
    assert (saved.read_bytes(), query.read_bytes()) == before


def test_the_lab_follows_its_controls(signs):
    lab = gt.MatchLab(signs, SIXTY, tilt=5)
    first, frame = lab.matches[0], lab.screen.frame
    lab.sliders.controls["blur"].value = 4
    assert lab.matches[0].distance > first.distance
    assert lab.screen.frame != frame
    lab.chooser.value = "warning/gate.png"
    assert "gate.png. That is right." in lab.words.value
    lab.upload._on_file("<b>.png", (FOLDER / "warning/forest.png").read_bytes())
    assert (lab.matches[0].name, lab.error) == ("warning/forest.png", None)
    lab.upload._on_file("notes.txt", b"words")
    assert isinstance(lab.error, OSError)
    assert lab.matches[0].name == "warning/forest.png"
    lab.close()
