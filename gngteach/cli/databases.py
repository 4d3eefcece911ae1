"""What ``gngteach match`` and ``gngteach audit`` share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ..images import ImageWarning
from ..recognition import PAPER, ImageDatabase
from ..recognition.folders import printable

FILE = click.Path(dir_okay=False, path_type=Path)
folder_argument = click.argument("folder", type=click.Path(path_type=Path))
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
paper_option = click.option("--paper", is_flag=True, help="Use the method as it was published.")
save_option = click.option(
    "--save", type=FILE, metavar="FILE.json", help="Save the database, to give in place of FOLDER."
)


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    """Print what the image reader warns of, without Python's file names and line numbers."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", ImageWarning)
        warnings.showwarning = lambda message, *_, **__: click.echo(
            f"Warning: {printable(str(message))}", err=True
        )
        yield


def check_output(path: Path | None, endings: tuple[str, ...], *inputs: Path) -> None:
    """Refuse, before any work is done, an output that could not or should not be written."""
    if path is None:
        return
    if path.suffix.lower() not in endings:
        raise ValueError(f"Cannot write {path}: its name must end in {' or '.join(endings)}.")
    if not path.resolve().parent.is_dir():
        raise ValueError(f"Cannot write {path}: its folder does not exist.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise ValueError(f"Cannot write {path}: it is an input. Choose another name.")


def open_database(source: Path, paper: bool, save: Path | None) -> ImageDatabase:
    """Index a folder or load a saved database, and save it if asked."""
    if source.suffix.lower() == ".json" and not source.is_dir():
        if paper:
            raise ValueError(
                "A saved database has its own settings. With --paper, give the folder."
            )
        database = ImageDatabase.load(source)
    else:
        database = ImageDatabase.from_folder(source, **(PAPER if paper else {}))
    if save:
        database.save(save)
    return database
