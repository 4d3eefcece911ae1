"""Write one rule: a learner's plain function in the place of one line of an algorithm."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..algorithms.base import Algorithm
from .verdict import Mistake, Verdict, attempt, brief, close, expect, judged

AlgorithmT = TypeVar("AlgorithmT", bound=Algorithm[Any])


class Call(NamedTuple):
    """One use of a rule: its arguments, and where in the memory the line puts its result."""

    arguments: tuple[Any, ...]
    target: Any
    index: Any

    def copied(self) -> "Call":
        return self._replace(arguments=tuple(map(_plain, self.arguments)))


@dataclass(frozen=True)
class Rule:
    """A line of an algorithm, seen as a function of arrays and numbers."""

    name: str
    arguments: tuple[str, ...]
    returns: str
    line: str  #: The name of the line that it stands for.
    #: The uses that the line is about to make of it, from (memory, settings).
    calls: Callable[[Any, Any], Iterator[Call]]
    #: Well-known mistakes: advice, and the faulty rule that it is for.
    slips: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    #: For results that are indices: what makes two of them equally good, from (result, *arguments).
    merit: Callable[..., Any] | None = None

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(self.arguments)}) returns {self.returns}"


def rules(algorithm: Algorithm[Any]) -> list[Rule]:
    """The rules of an algorithm that you can write yourself."""
    from .rulebook import RULES

    return [rule for cls in type(algorithm).__mro__ for rule in RULES.get(cls, ())]


def with_rule(algorithm: AlgorithmT, function: Callable[..., Any], name: str = "") -> AlgorithmT:
    """A twin at iteration 0 that runs ``function`` as the rule with its name (or with ``name``)."""
    rule = _find(algorithm, function, name)
    reference = next(line.run for line in algorithm.lines if line.name == rule.line)

    def run(memory: Any, settings: Any) -> None:
        calls = [call.copied() for call in rule.calls(memory, settings)]
        reference(memory, settings)  # For its bookkeeping. Its results are then overwritten.
        for call in calls:
            with np.errstate(all="ignore"):
                result = attempt(function, *call.arguments)
            _require_fit(rule, call, result)
            call.target[call.index] = result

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
    rule, twin, count = _find(algorithm, function, name), algorithm.fork().seek(0), 0
    while twin.iteration < iterations and not twin.converged:
        due, number = twin.lines[twin.next_line].name == rule.line, twin.iteration + 1
        calls = [call.copied() for call in rule.calls(twin.memory, twin.settings)] if due else []
        twin.substep()
        for call in calls:
            _compare(rule, call, attempt(function, *call.arguments), number)
        count += len(calls)
    if not count:
        raise Mistake(f"{rule.name} is never used in these {twin.iteration:,} iterations.")
    return f"{rule.name} agrees with the real rule in all {count:,} uses."


def _compare(rule: Rule, call: Call, actual: Any, iteration: int) -> None:
    expected = _plain(call.target[call.index])
    if rule.merit and _are_rows(actual, expected, call):
        merits = (rule.merit(np.asarray(x), *call.arguments) for x in (actual, expected))
        actual = expected if close(*merits) else actual
    if not close(actual, expected):
        given = (f"{n} = {brief(x)}" for n, x in zip(rule.arguments, call.arguments, strict=True))
        case = f"The first difference is in iteration {iteration:,}, with {', '.join(given)}"
        slips = {advice: slip(*call.arguments) for advice, slip in rule.slips.items()}
        expect(actual, expected, case, slips)


def _are_rows(result: Any, like: Any, call: Call) -> bool:
    """Whether a result consists of rows of the rule's first argument, the prototypes."""
    rows = np.asarray(result, object)
    known = range(len(call.arguments[0]))
    whole = all(isinstance(row, int | np.integer) and row in known for row in rows.flat)
    return rows.shape == np.shape(like) and whole


def _require_fit(rule: Rule, call: Call, result: Any) -> None:
    """Compiled lines trust the memory, so nothing of the wrong form may get into it."""
    like = call.target[call.index]
    if rule.merit:
        fits = _are_rows(result, like, call)
    else:
        fits = np.shape(result) == np.shape(like) and np.asarray(result).dtype.kind in "iuf"
    if not fits:
        raise Mistake(f"{rule.name} must return {rule.returns}, not {brief(result)}.")
    if not (np.abs(result) < 1e100).all():
        raise Mistake(f"{rule.name} returned {brief(result)}: the run has diverged.")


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


def _plain(value: Any) -> Any:
    return np.array(value) if np.ndim(value) else np.asarray(value).item()
