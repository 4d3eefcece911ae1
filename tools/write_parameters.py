"""Write ``docs/parameters.md`` from the declarations: ``python tools/write_parameters.py``."""

import math
from pathlib import Path

import gngteach as gt
from gngteach.algorithms.catalog import algorithms

PAGE = Path(__file__).parents[1] / "docs" / "parameters.md"
HEAD = """# Parameters

`tools/write_parameters.py` writes this page from the declarations in the code. A parameter marked *
shapes the start of a run, so it can change only at iteration 0.
"""


def allowed(parameter):
    if parameter.choices:
        return ", ".join(parameter.choices)
    if parameter.kind is bool:
        return "True, False"
    if math.isinf(parameter.high):
        return f"{parameter.low:,} or more"
    return f"{parameter.low:,} to {parameter.high:,}"


def table(title, parameters, stepwise):
    yield f"\n## {title}\n\n| Name | Default | Allowed | Meaning |\n|---|---|---|---|"
    for name, p in parameters.items():
        marks = f" ({p.symbol})" * bool(p.symbol) + " *" * (stepwise and not p.live)
        yield f"| `{name}`{marks} | `{p.default!r}` | {allowed(p)} | {p.help} |"


def page():
    lines = [HEAD.rstrip()]
    for name, cls in algorithms().items():
        lines += table(name, cls.parameters(), stepwise=True)
    for name, method in gt.methods().items():
        lines += table(f'`segment(image, "{name}")`', method.parameters, stepwise=False)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
