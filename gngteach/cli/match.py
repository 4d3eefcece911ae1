"""``gngteach match``"""

import json
from pathlib import Path

import click

from ..images import to_rgb8
from ..recognition.folders import printable
from . import databases


@click.command("match")
@databases.folder_argument
@click.argument("image", type=click.Path(path_type=Path))
@click.option(
    "-n",
    "--count",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="How many matches to list.",
)
@databases.json_option
@databases.save_option
@databases.paper_option
def command(
    folder: Path, image: Path, count: int, as_json: bool, save: Path | None, paper: bool
) -> None:
    """List the images in FOLDER that most resemble IMAGE, with their distances.

    IMAGE shows one sign, icon or logo on a plain background. FOLDER may be a saved database.
    """
    databases.check_output(save, (".json",), folder, image)
    with databases.warnings_as_lines():
        query = to_rgb8(image)
        matches = databases.open_database(folder, paper, save).match(query, count)
    if as_json:
        click.echo(json.dumps(matches.as_dict(), indent=2))
        return
    if not matches.recognized:
        click.echo(f"{matches.verdict} The nearest are:")
    for rank, match in enumerate(matches, 1):
        click.echo(f"{rank}.  {match.distance:.3f}  {printable(match.name)}")
