"""A green nbval run means something only if a wrong output turns it red."""

import subprocess
import sys
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[1]


def test_a_wrong_output_fails_a_lesson(tmp_path):
    lesson = nbformat.read(ROOT / "notebooks" / "14-your-own-algorithm.ipynb", 4)
    outputs = (output for cell in lesson.cells for output in cell.get("outputs", ()))
    printed = next(output for output in outputs if output.output_type == "stream")
    printed.text = "9" + printed.text
    nbformat.write(lesson, tmp_path / "wrong.ipynb")
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", "--nbval", "-x"]
    result = subprocess.run([*command, tmp_path], capture_output=True, text=True)
    assert result.returncode == 1
    assert "Cell outputs differ" in result.stdout and "1 failed, 2 passed" in result.stdout
