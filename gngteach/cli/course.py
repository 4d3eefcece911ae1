"""``gngteach course``"""

import os
from pathlib import Path

import click

from ..course import deliver, lessons


@click.command("course", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="[DIR] [JUPYTER OPTIONS]", type=click.UNPROCESSED)
@click.option("--no-launch", is_flag=True, help="Only copy the lessons.")
def command(arguments: tuple[str, ...], no_launch: bool) -> None:
    """Copy the lessons into DIR (by default gngteach-course), and open the first in JupyterLab.

    A lesson that you have changed is never overwritten. Further options, such as --port 8890, go
    to JupyterLab.
    """
    options = list(arguments)
    folder = Path(options.pop(0) if options and options[0][:1] != "-" else "gngteach-course")
    if options and (no_launch or options[0][:1] != "-"):
        raise click.UsageError(f"Unexpected argument {options[0]!r}.")
    delivery = deliver(folder)
    click.echo(f"The course is in {folder}.")
    reports = {
        "Updated": delivery.updated,
        "Kept with your changes": delivery.kept,
        "Kept with your changes, though there is a newer version": delivery.outdated,
    }
    for heading, names in reports.items():
        if names:
            click.echo(f"{heading}:" + "".join(f"\n  {name}" for name in names))
    if delivery.outdated:
        click.echo("To get a newer version, rename your copy and run this command again.")
    if not no_launch:
        from jupyterlab.labapp import LabApp

        first = next(lesson.name for lesson in lessons() if lesson.name.startswith("01"))
        os.chdir(folder)
        LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{first}", *options])
