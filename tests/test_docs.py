"""The examples of the README, the docs and the docstrings run, and their links lead somewhere."""

import doctest
import importlib
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

import gngteach as gt
from tools import write_parameters

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
SOURCE = Path(gt.__file__).parent
WITH_EXAMPLES = [path for path in sorted(SOURCE.rglob("*.py")) if b">>> " in path.read_bytes()]


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", [x for x in PAGES if examples(x) and "adding" not in x.name], ids=lambda x: x.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(gt.datasets.photo()[::2, ::2]).save("photo.jpg")
    shutil.copytree(gt.datasets.signs_folder(), "signs")
    names = {"gt": gt}
    for example in examples(page):
        exec(example, names)


def test_the_guide_to_adding_an_algorithm_gives_one_that_plays(tmp_path, monkeypatch):
    code = examples(ROOT / "docs" / "adding-an-algorithm.md")[0]
    (tmp_path / "macqueen.py").write_text(code, "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    algorithm = importlib.import_module("macqueen").MacQueen(gt.datasets.points("blobs"))
    player = gt.Player(algorithm.fork())
    for _ in range(9):
        player.substep()
    assert player.algorithms[0].state == algorithm.run(3).state


@pytest.mark.parametrize("path", WITH_EXAMPLES, ids=lambda path: path.stem)
def test_docstring_examples_hold(path):
    name = ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts)
    assert doctest.testmod(importlib.import_module(name.removesuffix(".__init__"))).failed == 0


@every_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_the_page_of_parameters_is_current():
    assert write_parameters.PAGE.read_text("utf-8") == write_parameters.page()


def test_the_reference_lists_every_public_name():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert [name for name in gt.__all__ if not re.search(rf"`{name}\b", text)] == []
