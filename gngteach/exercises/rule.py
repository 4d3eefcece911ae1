"""Write one rule: a learner's plain function in the place of one line of an algorithm."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..algorithms.base import Algorithm
from ..algorithms.memory import copy_of
from .verdict import Mistake, Verdict, attempt, brief, close, expect, judged

AlgorithmT = TypeVar("AlgorithmT", bound=Algorithm[Any])


class Call(NamedTuple):
    """One use of a rule: its arguments, the real line's result, and how to put in another."""

    arguments: tuple[Any, ...]
    expected: Any
    put: Callable[[Any], Any]


Calls = Iterator[Call]


def stored(arguments: tuple[Any, ...], target: np.ndarray, index: Any) -> Call:
    """A use whose result the line keeps in ``target[index]``."""
    return Call(arguments, target[index], partial(target.__setitem__, index))


@dataclass(frozen=True)
class Rule:
    """A line of an algorithm, seen as a function of arrays and numbers."""

    name: str
    arguments: tuple[str, ...]
    returns: str
    line: str  #: The name of the line that it stands for.
    #: The uses that the line made of it, from (memory before, memory after, settings).
    calls: Callable[[Any, Any, Any], Calls]
    #: Well-known mistakes: advice, and the faulty rule that it is for.
    slips: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    is_distance: bool = False  #: Whether a negative result must be refused.

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(self.arguments)}) returns {self.returns}"


def rules(algorithm: Algorithm[Any]) -> list[Rule]:
    """The rules of an algorithm that you can write yourself."""
    from . import distance_rules, learning_rules

    book = learning_rules.RULES | distance_rules.RULES
    return [rule for cls in type(algorithm).__mro__ for rule in book.get(cls, ())]


def with_rule(algorithm: AlgorithmT, function: Callable[..., Any], name: str = "") -> AlgorithmT:
    """A twin at iteration 0 that runs ``function`` as the rule with its name (or with ``name``)."""
    rule = _find(algorithm, function, name)
    reference = _reference(algorithm, rule)

    def run(memory: Any, settings: Any) -> None:
        before = copy_of(memory)
        reference(memory, settings)  # For its bookkeeping. Its results are then overwritten.
        for call in list(rule.calls(before, memory, settings)):
            with np.errstate(all="ignore"):
                result = attempt(function, *call.arguments)
            _require_fit(rule, call, result)
            call.put(np.asarray(result, float))

    run.__name__ = rule.line
    run.py_func = function  # type: ignore[attr-defined]  # What the player shows as the source.
    return algorithm.with_line(rule.line, run)


def check_rule(
    algorithm: Algorithm[Any], function: Callable[..., Any], name: str = "", iterations: int = 500
) -> Verdict:
    """Compare ``function`` with the real rule, on the inputs that a run from the start meets."""
    return judged(lambda: compare_rule(algorithm, function, name, iterations))


def compare_rule(
    algorithm: Algorithm[Any], function: Callable[..., Any], name: str, iterations: int
) -> str:
    """Raise a Mistake at the first departure from the real rule."""
    rule, count = _find(algorithm, function, name), 0
    twin = algorithm.with_line(rule.line, _reference(algorithm, rule))  # No hand edits.
    while twin.iteration < iterations and not twin.converged:
        due, number = twin.lines[twin.next_line].name == rule.line, twin.iteration + 1
        before, settings = copy_of(twin.memory) if due else None, twin.settings
        twin.substep()
        calls = list(rule.calls(before, twin.memory, settings)) if due else []
        for call in calls:
            _compare(rule, call, attempt(function, *call.arguments), number)
        count += len(calls)
    if not count:
        raise Mistake(f"{rule.name} is never used in these {twin.iteration:,} iterations.")
    return f"{rule.name} agrees with the real rule in all {count:,} uses."


def _compare(rule: Rule, call: Call, actual: Any, iteration: int) -> None:
    if not close(actual, call.expected):
        given = (f"{n} = {brief(x)}" for n, x in zip(rule.arguments, call.arguments, strict=True))
        case = f"The first difference is in iteration {iteration:,}, with {', '.join(given)}"
        slips = {advice: slip(*call.arguments) for advice, slip in rule.slips.items()}
        expect(actual, call.expected, case, slips)


def _require_fit(rule: Rule, call: Call, result: Any) -> None:
    """Compiled lines trust the memory, so nothing of the wrong form may get into it."""
    if np.shape(result) != np.shape(call.expected) or np.asarray(result).dtype.kind not in "iuf":
        raise Mistake(f"{rule.name} must return {rule.returns}, not {brief(result)}.")
    if not (np.abs(result) < 1e100).all():
        raise Mistake(f"{rule.name} returned {brief(result)}: the run has diverged.")
    if rule.is_distance and np.less(result, 0).any():
        raise Mistake(f"{rule.name} returned {brief(result)}, but a distance cannot be negative.")


def _find(algorithm: Algorithm[Any], function: Any, name: str) -> Rule:
    name, known = name or getattr(function, "__name__", ""), rules(algorithm)
    for rule in known:
        if rule.name == name:
            _require_arguments(rule, function)
            return rule
    offer = "".join(f"\n  {rule}" for rule in known) or " none."
    raise ValueError(f"{type(algorithm).__name__} has no rule {name!r}. Its rules are:{offer}")


def _require_arguments(rule: Rule, function: Any) -> None:
    try:
        inspect.signature(function).bind(*rule.arguments)
    except TypeError:
        raise Mistake(f"Pass a function of this form: {rule}.") from None


def _reference(algorithm: Algorithm[Any], rule: Rule) -> Callable[[Any, Any], Any]:
    return next(line.run for line in type(algorithm).lines if line.name == rule.line)
