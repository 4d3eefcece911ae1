"""The ``gngteach`` command. Each subcommand is the ``command`` of the module with its name."""

import importlib
from typing import Any

import click

# Listed here so that --help need not import the commands, and NumPy with them.
COMMANDS = {
    "course": "Copy the lessons into a folder and open them in JupyterLab.",
    "segment": "Divide images into regions, and write the pictures.",
    "match": "Find the images in a folder that most resemble an image.",
    "audit": "Predict which images in a folder will be mistaken for others.",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        return importlib.import_module(f"{__name__}.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click ends quietly when a reader such as `head` has gone.
            raise
        except (OSError, ValueError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gngteach")
def main() -> None:
    """Step through self-organizing networks and image segmentation."""
