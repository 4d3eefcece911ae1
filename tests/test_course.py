import re
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import suppress

import pytest
from click.testing import CliRunner

from gngteach import course
from gngteach.cli import main


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Stand-ins for the installed lessons, which a test can upgrade."""
    folder = tmp_path / "package"
    folder.mkdir()
    for name in ("01-a.ipynb", "02-b.ipynb", "03-c.ipynb"):
        (folder / name).write_text("first edition")
    monkeypatch.setattr(course, "lessons", lambda: sorted(folder.iterdir()))
    return folder


def run(*arguments):
    return CliRunner().invoke(main, ["course", *map(str, arguments), "--no-launch"])


def test_every_lesson_is_copied(tmp_path):
    assert run(tmp_path / "new" / "my course").exit_code == 0
    assert course.lessons()
    for lesson in course.lessons():
        assert (tmp_path / "new" / "my course" / lesson.name).read_bytes() == lesson.read_bytes()


def test_an_upgrade_keeps_edits_and_names_newer_versions(package, tmp_path):
    mine = tmp_path / "mine"
    run(mine)
    for name in ("01-a.ipynb", "03-c.ipynb"):
        (mine / name).write_text("my work")
    for name in ("01-a.ipynb", "02-b.ipynb"):
        (package / name).write_text("second edition")
    for _ in range(2):
        output = run(mine).output
        assert "newer version:\n  01-a.ipynb\nTo get" in output
        assert "changes:\n  03-c.ipynb\n" in output
        texts = [path.read_text() for path in sorted(mine.glob("*.ipynb"))]
        assert texts == ["my work", "second edition", "my work"]


@pytest.mark.parametrize("record", ["", "[]", '{"lessons": 3}'])
def test_a_damaged_record_loses_nothing(package, tmp_path, record):
    (tmp_path / course.RECORD).write_text(record)
    (tmp_path / "01-a.ipynb").write_text("my work")
    assert run(tmp_path).exit_code == 0
    assert (tmp_path / "01-a.ipynb").read_text() == "my work"


def test_a_file_in_place_of_the_folder_is_a_one_line_error(tmp_path):
    (tmp_path / "taken").write_text("mine")
    result = run(tmp_path / "taken")
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)


def test_jupyterlab_opens_at_the_first_lesson_behind_a_token(tmp_path, monkeypatch):
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    command = [sys.executable, "-m", "gngteach", "course", "--no-browser", "--allow-root"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (
                re.search(r"(http://127.0.0.1:\d+)(\S+)\?token=(\w+)", x) for x in server.stderr
            )
            host, path, token = next(filter(None, found)).groups()
            assert path.startswith("/lab/tree/01-")
            address = host + path.replace("lab/tree", "api/contents")
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            for _ in range(100):  # The address is printed just before the server listens.
                with suppress(urllib.error.URLError), fetch(f"{host}/api"):
                    break
                time.sleep(0.2)
            with fetch(f"{address}?token={token}") as answer:
                assert answer.status == 200
            with pytest.raises(urllib.error.HTTPError, match="403"):
                fetch(address)
        finally:
            server.terminate()
