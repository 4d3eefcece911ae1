"""``gngteach segment``"""

import os
import warnings
from pathlib import Path
from typing import Any

import click

from ..algorithms.state import counted
from ..images import ImageWarning, read_image
from ..images.writing import LABEL_SUFFIXES
from ..segmentation.batch import run_all
from ..segmentation.method import DEFAULT_METHOD, Method, methods
from ..segmentation.pipeline import segment
from ..segmentation.result import STYLES
from .outputs import Files, plan

METHODS = methods()


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def parameter_flags() -> list[click.Option]:
    """An option for each parameter that any method declares."""
    users: dict[str, list[Method]] = {}
    for method in METHODS.values():
        for name in method.parameters:
            users.setdefault(name, []).append(method)
    options = []
    for name, having in sorted(users.items(), key=lambda item: -len(item[1])):
        parameter = having[-1].parameters[name]
        by_default: dict[Any, list[str]] = {}
        for method in having:
            by_default.setdefault(method.parameters[name].default, []).append(method.name)
        notes = [
            ", ".join(names) + ("" if default is None else f": {default}")
            for default, names in by_default.items()
        ]
        settings: dict[str, Any] = {
            "default": None,
            "help": f"{parameter.help} [{'; '.join(notes)}]",
        }
        if parameter.kind is bool:
            options.append(click.Option([f"{flag(name)}/{flag('no_' + name)}"], **settings))
        else:
            number = int if parameter.whole else float
            kind = click.Choice(parameter.choices) if parameter.choices else number
            options.append(click.Option([flag(name)], type=kind, **settings))
    return options


@click.command(
    "segment",
    epilog="\b\nMethods:\n" + "\n".join(f"  {x.name:<12} {x.summary}" for x in METHODS.values()),
)
@click.argument("images", nargs=-1, required=True, metavar="IMAGE...")
@click.option("-o", "--out", metavar="OUT", help="A picture file, or a folder for the pictures.")
@click.option(
    "-m",
    "--method",
    type=click.Choice(list(METHODS)),
    default=DEFAULT_METHOD,
    metavar="METHOD",
    help=f"One of those below. [{DEFAULT_METHOD}]",
)
@click.option(
    "--style", type=click.Choice(STYLES), default=STYLES[0], help="How to paint. [colors]"
)
@click.option("--labels", is_flag=True, help="Also write the exact labels, beside each picture.")
@click.option(
    "--label-format",
    type=click.Choice([suffix[1:] for suffix in LABEL_SUFFIXES]),
    help="Implies --labels. png holds up to 65,535 segments. [tif]",
)
@click.option(
    "--seed", type=click.IntRange(0), metavar="N", default=0, help="One seed, one result. [0]"
)
@click.option("--frame", type=click.IntRange(0), metavar="N", help="Which frame or page, from 0.")
@click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes. [all cores]")
def command(
    images: tuple[str, ...],
    out: str | None,
    method: str,
    style: str,
    labels: bool,
    label_format: str | None,
    seed: int,
    frame: int | None,
    jobs: int | None,
    **flags: Any,
) -> None:
    """Divide each IMAGE into segments, and write a picture of them.

    photo.jpg becomes photo-METHOD.png, in the current folder unless -o says where. No input is
    ever overwritten. If an image fails, the others are still done, and the exit status is 1.
    """
    parameters = {name: value for name, value in flags.items() if value is not None}
    known = METHODS[method].parameters
    if strange := [name for name in parameters if name not in known]:
        able = ", ".join(x.name for x in METHODS.values() if strange[0] in x.parameters)
        raise click.ClickException(f"{method} has no {flag(strange[0])}. These methods do: {able}.")
    METHODS[method].settings(parameters)
    suffix = label_format or ("tif" if labels else None)
    planned = plan([Path(os.path.expanduser(image)) for image in images], out, method, suffix)
    arguments = {"method": method, "seed": seed, **parameters}
    tasks = [(os.getcwd(), files, frame, style, arguments) for files in planned]
    failures = 0
    for done, remarks in run_all(segment_file, tasks, jobs):
        for remark in remarks:
            click.echo(printable(remark), err=True)
        if done:
            click.echo(printable(done))
        failures += not done
    if failures:
        if len(planned) > 1:
            click.echo(f"{failures} of {len(planned)} images failed.", err=True)
        raise SystemExit(1)


command.params.extend(parameter_flags())


def segment_file(
    folder: str, files: Files, frame: int | None, style: str, arguments: dict[str, Any]
) -> tuple[str | None, list[str]]:
    """The line that reports success, or None; and the warnings and errors."""
    if os.getcwd() != folder:  # A worker may have been started elsewhere.
        files = Files(*(path and Path(folder, path) for path in files))  # type: ignore[arg-type]
    done, errors = None, []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ImageWarning)
        try:
            result = segment(read_image(files.image, frame=frame), **arguments)
            files.picture.parent.mkdir(parents=True, exist_ok=True)
            if files.labels:
                result.save_labels(files.labels)
            result.save(files.picture, style)
            written = " and ".join(str(path) for path in files[1:] if path)
            done = f"{files.image}: {counted(result.n_segments, 'segment')}"
            done += f", written to {written}"
        except Exception as error:  # Whatever one image does, the others must still be done.
            errors.append(f"Error: {cause(error, files)}")
    return done, [f"Note: {warning.message}" for warning in caught] + errors


def cause(error: Exception, files: Files) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"Cannot write {files.picture}: {error.strerror.lower()}."
    text = " ".join(str(error).split()) or type(error).__name__
    text = "There is not enough memory." if isinstance(error, MemoryError) else text
    return text if text.startswith("Cannot read") else f"{files.image}: {text}"


def printable(text: str) -> str:
    """One line, though a file's name may hold line breaks, escapes or undecodable bytes."""
    return "".join(x if x.isprintable() else ascii(x)[1:-1] for x in text)
