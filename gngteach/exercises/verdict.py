"""What a checker tells the learner."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


class Mistake(Exception):
    """Raised by a checker, with a message that helps the learner on."""


class Unsolved(Mistake):
    """The answer is still the empty stub."""


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the answer is right."""

    outcome: str  #: "Correct", "Not yet" or "Not solved yet"
    message: str

    def __bool__(self) -> bool:
        return self.outcome == "Correct"

    def __repr__(self) -> str:
        return f"{self.outcome}. {self.message}"

    def _repr_html_(self) -> str:
        color = {"Correct": "#009E73", "Not yet": "#D55E00"}.get(self.outcome, "#808A99")
        style = f"border-left:4px solid {color};background:{color}20;padding:6px 10px"
        text = f"<b>{self.outcome}.</b> {html.escape(self.message)}"
        return f'<div style="{style};white-space:pre-wrap">{text}</div>'


def judged(checker: Callable[[], str | None]) -> Verdict:
    """Run a checker, which returns a closing remark or raises a :class:`Mistake`."""
    try:
        return Verdict("Correct", checker() or "")
    except Unsolved:
        return Verdict(
            "Not solved yet", "Replace the ... with your answer, and run the cell again."
        )
    except Mistake as mistake:
        return Verdict("Not yet", str(mistake))


def attempt(function: Any, *arguments: Any) -> Any:
    """Call the learner's function on copies of the arguments, and return its result."""
    if not callable(function):
        raise Mistake("Pass the function itself, without parentheses after its name.")
    try:
        result = function(*(np.array(x) if _is_array(x) else x for x in arguments))
    except Exception as error:
        text = f"Your function raised {type(error).__name__}: {error}"
        if isinstance(error, ValueError | IndexError) and any(map(_is_array, arguments)):
            given = ", ".join(map(_kind, arguments))
            text += f"\nIt was given: {given}. Print the .shape of each step to see where it fails."
        raise Mistake(text) from error
    if result is ...:
        raise Unsolved
    if result is None:
        raise Mistake("Your function returned nothing. End it with a return statement.")
    return result


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray)


def _kind(value: Any) -> str:
    return f"an array of shape {value.shape}" if _is_array(value) else brief(value)[:40]


def close(actual: Any, expected: Any) -> bool:
    """Whether an answer has the expected shape, and its values to about six digits."""
    try:
        actual, expected = np.asarray(actual, float), np.asarray(expected, float)
    except (TypeError, ValueError):
        return False
    floor = 1e-6 * np.abs(expected).max(initial=0) + 1e-12
    return actual.shape == expected.shape and np.allclose(actual, expected, 1e-6, floor)


def expect(actual: Any, expected: Any, case: str, slips: dict[str, Any] | None = None) -> None:
    """Raise a :class:`Mistake` unless ``actual`` is close to ``expected``.

    ``case`` names the input, as in "For x = 3". ``slips`` maps advice to the wrong value that it
    is for.
    """
    if close(actual, expected):
        return
    advice = [text for text, value in (slips or {}).items() if close(actual, value)]
    if isinstance(actual, np.ndarray | float | int) and np.shape(actual) != np.shape(expected):
        advice.append(f"The shape should be {np.shape(expected)}, not {np.shape(actual)}.")
    lines = [f"{case}:", f"  expected {brief(expected)}", f"  but got  {brief(actual)}"]
    raise Mistake("\n".join(lines + advice[:1]))


def brief(value: Any) -> str:
    """A value on one short line."""
    with np.printoptions(precision=6, threshold=10, edgeitems=2, legacy="1.25"):
        return " ".join((f"{value:.7g}" if isinstance(value, float) else str(value)).split())
