"""How long a new process takes, the interpreter's own start included."""

import subprocess
import sys
from functools import partial

from . import Job


def jobs():
    commands = {
        "import gngteach": ["-c", "import gngteach"],
        "gngteach --help": ["-m", "gngteach", "--help"],
    }
    for name, arguments in commands.items():
        run = partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
        yield Job(f"`{name}`", run, target=0.5)
