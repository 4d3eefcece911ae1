"""The form of the lessons, and their exercises. nbval checks their outputs.

An exercise is a code cell that ends in ``gt.check("07.1", answer)``, followed by a text cell with
a folded hint and solution. Stub and solution may use only ``np`` and ``gt`` from other cells.
"""

import importlib
import re
from itertools import pairwise
from pathlib import Path

import nbformat
import numpy as np
import pytest

import gngteach as gt

FOLDER = Path(__file__).parents[1] / "notebooks"
LESSONS = {path.stem: nbformat.read(path, 4) for path in sorted(FOLDER.glob("*.ipynb"))}
CHECK = re.compile(r'^gt\.check\("(\d\d\.\d)", .*\)$', re.MULTILINE)
WIDGET = re.compile(r"<(Player|Quiz|Playground|\w+Lab)\b")
EXERCISES = {
    found[1]: (cell.source[: found.start()], found[0], after.source)
    for lesson in LESSONS.values()
    for cell, after in pairwise(lesson.cells)
    if cell.cell_type == "code" and (found := CHECK.search(cell.source))
}
every_notebook = pytest.mark.parametrize("name", LESSONS)
every_lesson = pytest.mark.parametrize("name", [x for x in LESSONS if not x.startswith("00")])
every_exercise = pytest.mark.parametrize("exercise", EXERCISES)


def prose(name):
    return "\n".join(cell.source for cell in LESSONS[name].cells if cell.cell_type == "markdown")


def verdict(code, check):
    names = {"np": np, "gt": gt}
    exec(code, names)
    return eval(check, names)


@every_notebook
def test_committed_executed_small_and_clean(name):
    code = [cell for cell in LESSONS[name].cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert (FOLDER / f"{name}.ipynb").stat().st_size < 1_500_000
    assert "widgets" not in LESSONS[name].metadata
    for output in (output for cell in code for output in cell.outputs):
        assert output.get("name") != "stderr"
        text = output.get("text") or output["data"].get("text/plain", "")
        assert not re.search(r"site-packages|(^|[\s'\"])/\w+/\w+| at 0x", text)


@every_lesson
def test_has_the_parts_of_a_lesson(name):
    cells = LESSONS[name].cells
    assert cells[0].source.startswith(f"# {name[:2]} · ")
    for part in ("**You will learn to**", "**You need**", "**Time**"):
        assert part in cells[0].source
    for part in ("## Summary", "## Sources", "(00-index.ipynb)"):
        assert part in prose(name)
    assert sum(exercise.startswith(name[:2]) for exercise in EXERCISES) >= 2
    for cell, after in pairwise(cells):
        if any(
            WIDGET.match(x.get("data", {}).get("text/plain", "")) for x in cell.get("outputs", ())
        ):
            assert "**Predict and try**" in after.source
            assert "\n1. " in after.source


@every_notebook
def test_links_lead_somewhere(name):
    for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+\.\w+)", prose(name)):
        assert (FOLDER / target).exists()


@every_exercise
def test_the_solution_passes(exercise):
    _, check, folded = EXERCISES[exercise]
    assert "<summary>Hint</summary>" in folded
    solution = re.search(r"<summary>Solution</summary>.*?```python\n(.*?)```", folded, re.DOTALL)
    result = verdict(solution[1], check)
    assert result, result


@every_exercise
def test_the_stub_does_not_pass(exercise):
    stub, check, _ = EXERCISES[exercise]
    assert not verdict(stub, check)


@every_exercise
def test_a_plausible_wrong_answer_gets_advice(exercise):
    answer, advice = importlib.import_module(f"wrong_answers.lesson{exercise[:2]}").WRONG[exercise]
    result = gt.check(exercise, answer)
    assert result.outcome == "Not yet"
    assert advice in result.message


@every_exercise
def test_an_answer_of_the_wrong_kind_gets_a_verdict_and_no_traceback(exercise):
    for answer in ("words", None, lambda *arguments: "words", lambda *arguments: np.zeros((7, 3))):
        assert not gt.check(exercise, answer)
