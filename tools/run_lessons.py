"""Execute lessons in place: ``python tools/run_lessons.py [07 08 ...]``, or all of them.

Widget state and execution times are not stored, so each widget is saved as its still picture.
"""

import os
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

LESSONS = Path(__file__).parents[1] / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def run(path):
    lesson = nbformat.read(path, 4)
    options = {"store_widget_state": False, "record_timing": False, "coalesce_streams": True}
    NotebookClient(lesson, timeout=600, kernel_name="python3", **options).execute(cwd=LESSONS)
    lesson.metadata = nbformat.from_dict(METADATA)
    for cell in lesson.cells:
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    nbformat.write(lesson, path)


os.environ |= {"TQDM_DISABLE": "1", "GNGTEACH_STILLS": "end"}
for path in sorted(LESSONS.glob("*.ipynb")):
    if path.name.startswith(tuple(sys.argv[1:]) or ""):
        started = time.perf_counter()
        run(path)
        print(f"{path.name}: {time.perf_counter() - started:.0f} s, {path.stat().st_size:,} bytes")
