"""The lessons' exercises. ``check("07.2", answer)`` runs ``exercise_2`` of ``lesson07.py``.

A checker takes the answer, calls it through ``attempt`` if it is a function, and raises a
``Mistake`` (``expect`` does) or returns a closing remark.
"""

import importlib
import importlib.util
import re
from typing import Any

from .verdict import Unsolved, Verdict, judged


def check(exercise: str, answer: Any) -> Verdict:
    """Check the answer to an exercise of the course, such as ``check("07.1", move_winner)``."""
    checker = None
    if parts := re.fullmatch(r"(\d{1,2})\.(\d+)", str(exercise)):
        lesson = f"{__package__}.lesson{parts[1]:0>2}"
        if importlib.util.find_spec(lesson):
            checker = getattr(importlib.import_module(lesson), f"exercise_{parts[2]}", None)
    if checker is None:
        raise ValueError(f'There is no exercise {exercise!r}. Their names look like "07.1".')

    def run() -> str | None:
        if answer is ...:
            raise Unsolved
        return checker(answer)

    return judged(run)
