"""Saved runs: a NumPy ``.npz`` archive with a JSON header, and no pickle.

``header`` holds the format version, the class, the seed, the recorded actions and the position.
``input.*`` are the inputs. ``first.*`` and ``last.*`` are two checkpoints: iteration 0, and the
last one before the position. Loading replays from there. ``fixed.*`` are the read-only arrays of
the last that an edit has replaced. A custom algorithm's lists, sets and dicts are in the header, as
Python literals.
"""

import ast
import copy
import json
import zipfile
import zlib
from typing import Any

import numpy as np

import gngteach

from ..files import FilePath, atomic_write
from .base import Algorithm
from .catalog import subclasses
from .memory import copy_of, fields_of, is_input, read_only
from .parameters import changed
from .timeline import Action, Checkpoint, Timeline
from .trace import Trace

FORMAT = "gngteach run"
VERSION = 1

Arrays = dict[str, np.ndarray]


def save(algorithm: Algorithm[Any], path: FilePath) -> None:
    """Write a run to ``path``."""
    header, arrays = pack(algorithm)
    odd = [name for name, array in arrays.items() if array.dtype.hasobject]
    header["literals"] = {name: _literal(name, arrays.pop(name)) for name in odd}
    with atomic_write(path) as file:
        np.savez_compressed(file, allow_pickle=False, header=json.dumps(header), **arrays)


def load(path: FilePath) -> Any:
    """Open a saved run where it left off. A class of your own must be defined before loading."""
    try:
        with open(path, "rb") as file, np.lib.npyio.NpzFile(file) as archive:
            arrays = dict(archive)
        header = json.loads(str(arrays.pop("header")))
        known = header["format"] == FORMAT
        literals = header.get("literals", {}) if header["version"] <= VERSION else {}
        arrays |= {name: _boxed(ast.literal_eval(text)) for name, text in literals.items()}
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError, TypeError, ValueError):
        known = False
    if not known:
        raise ValueError(f"{path} is not a run saved by gngteach, or it is damaged.")
    if header["version"] > VERSION:
        raise ValueError(f"{path} was saved by a newer gngteach. Upgrade gngteach to open it.")
    try:
        return unpack(_find_class(header["algorithm"]), header, arrays)
    except KeyError as error:
        raise ValueError(f"{path} is damaged: it lacks {error}.") from None


def pack(algorithm: Algorithm[Any]) -> tuple[dict[str, Any], Arrays]:
    """A run as a header that fits in JSON, and arrays."""
    if "lines" in vars(algorithm):
        raise ValueError("A run with a line of your own cannot be saved: files hold no code.")
    timeline = algorithm._timeline
    last = timeline.before(algorithm.iteration)
    if not algorithm.position[1] and not timeline.actions_at(algorithm.position):
        last = algorithm._checkpoint()
    arrays = {f"input.{name}": value for name, value in algorithm.inputs.items()}
    header = {
        "format": FORMAT,
        "version": VERSION,
        "algorithm": type(algorithm).__name__,
        "seed": algorithm.seed,
        "position": algorithm.position,
        "furthest": timeline.furthest,
        "actions": list(timeline.actions),
    }
    for label, checkpoint in (("first", timeline.checkpoints[0]), ("last", last)):
        values = fields_of(checkpoint.memory)
        now = values.pop("now")
        header[label] = {
            "settings": checkpoint.settings._asdict(),
            "line": checkpoint.line,
            "now": dict(zip(now.dtype.names, now.item(), strict=True)),
            "plain": [name for name, value in values.items() if not isinstance(value, np.ndarray)],
        }
        values |= {f"trace.{name}": value for name, value in checkpoint.trace._asdict().items()}
        arrays |= {f"{label}.{name}": _boxed(v) for name, v in values.items() if not is_input(v)}
    first = fields_of(timeline.checkpoints[0].memory)
    for name, value in fields_of(last.memory).items():
        if is_input(value) and value is not first.get(name):
            arrays[f"fixed.{name}"] = value
    return header, arrays


def unpack(cls: type[Algorithm[Any]], header: dict[str, Any], arrays: Arrays) -> Algorithm[Any]:
    """The inverse of :func:`pack`."""
    algorithm = object.__new__(cls)
    inputs = _under("input.", arrays)
    Algorithm.__init__(algorithm, inputs, header["seed"], **header["first"]["settings"])
    timeline = Timeline(_checkpoint(algorithm, header["first"], _under("first.", arrays), {}))
    fixed = {name: read_only(array) for name, array in _under("fixed.", arrays).items()}
    timeline.keep(_checkpoint(algorithm, header["last"], _under("last.", arrays), fixed))
    timeline.furthest = header["furthest"]
    for position, name, arguments in header["actions"]:
        if name == "set":
            settings = changed(algorithm.settings, arguments, cls.__name__)
            arguments = {key: getattr(settings, key) for key in arguments}
        elif not hasattr(getattr(cls, name, None), "is_edit"):
            raise ValueError(f"The saved run has an edit {name!r}, which {cls.__name__} lacks.")
        timeline.actions.append(Action(tuple(position), name, arguments))
    algorithm._timeline = timeline
    algorithm._restore(timeline.checkpoints[-1])
    algorithm._travel(tuple(header["position"]))
    return algorithm


def _checkpoint(
    algorithm: Algorithm[Any], header: dict[str, Any], arrays: Arrays, fixed: Arrays
) -> Checkpoint:
    values = fields_of(copy_of(algorithm.memory)) | fixed
    for name, value in header["now"].items():
        values["now"][name] = value
    trace = Trace(**{name: np.array(arrays.pop(f"trace.{name}")) for name in Trace._fields})
    for name, array in arrays.items():
        values[name] = copy.deepcopy(array.item()) if name in header["plain"] else np.array(array)
    settings = changed(algorithm.settings, header["settings"], type(algorithm).__name__)
    memory = type(algorithm.memory)(**values)
    return Checkpoint(int(memory.now.iteration), memory, settings, trace, header["line"])


def _boxed(value: Any) -> np.ndarray:
    """An array as a copy, and anything else as an array of no dimensions."""
    if isinstance(value, np.ndarray | np.generic | int | float | str):
        return np.array(value)
    box = np.empty((), object)
    box[()] = copy.deepcopy(value)
    return box


def _literal(name: str, box: np.ndarray) -> str:
    """None, or lists, tuples, sets and dicts of numbers and text, as Python writes them."""
    with np.printoptions(legacy="1.25"):
        text = repr(box.item() if box.ndim == 0 else box)
    try:
        ast.literal_eval(text)
    except (SyntaxError, ValueError):
        raise TypeError(
            f"{name.split('.')[-1]} cannot be saved. Keep it as one array of numbers, or as a "
            "list, tuple, set or dict of finite numbers and text."
        ) from None
    return text


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): v for name, v in arrays.items() if name.startswith(prefix)}


def _find_class(name: str) -> type[Algorithm[Any]]:
    built_in: Any = getattr(gngteach, name) if name in vars(gngteach)["__all__"] else None
    if not (matches := [cls for cls in subclasses() if cls.__name__ == name]):
        raise ValueError(f"The saved run is of a class {name}. Define that class, then load again.")
    return built_in if built_in in matches else matches[-1]
