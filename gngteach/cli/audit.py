"""``gngteach audit``"""

import json
from pathlib import Path

import click

from ..recognition.audit import Audit
from ..recognition.folders import printable
from . import databases


@click.command("audit")
@databases.folder_argument
@click.option(
    "-o",
    "--output",
    "--html",
    type=databases.FILE,
    metavar="FILE.html",
    help="Write a self-contained report on every image, with pictures.",
)
@click.option(
    "-n",
    "--count",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    help="How many images to list.",
)
@databases.json_option
@databases.save_option
@databases.paper_option
def command(
    folder: Path, output: Path | None, count: int, as_json: bool, save: Path | None, paper: bool
) -> None:
    """List the images in FOLDER that are most likely to be misrecognized, and exact duplicates.

    Risk ranks the images from 0 to 1. Beside it stands the paper's verdict: "ambiguous" if more
    than five images share a cell of a self-organizing map. FOLDER may be a saved database.
    """
    databases.check_output(output, (".html", ".htm"), folder)
    databases.check_output(save, (".json",), folder)
    with databases.warnings_as_lines():
        audit = databases.open_database(folder, paper, save).audit()
    if output:
        audit.save(output, title=folder.resolve().name)
    if as_json:
        click.echo(json.dumps(audit.as_dict(), indent=2))
    else:
        click.echo("\n".join(map(printable, _lines(audit, count))))
    if output:
        click.echo(f"Wrote {printable(str(output))}", err=as_json)


def _lines(audit: Audit, count: int) -> list[str]:
    lines = [f"Images: {len(audit.risk):,}. Groups of exact duplicates: {len(audit.duplicates)}."]
    lines += ["  " + " = ".join(names) for names in audit.duplicates]
    lines += ["", f"Risk  {'Paper':<28}Image"]
    for name in audit.ranking[:count]:
        lines.append(
            f"{audit.risk[name]:.2f}  {audit.paper_verdict(name):<28}{name}: {audit.reason(name)}"
        )
        lines += [f"{'':36}like {other}" for other in audit.look_alikes[name]]
    lines += ["", "Closest pairs, and their distances:"] * bool(audit.pairs)
    return lines + [f"{x:.2f}  {first} ~ {second}" for first, second, x in audit.pairs[:count]]
