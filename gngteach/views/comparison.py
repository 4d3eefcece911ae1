"""The figure of a comparison: each method's picture, over a table of scores and times."""

from matplotlib.axes import Axes

from ..experiments.compare import Comparison
from ..experiments.trial import MEASURES
from .picture import Picture, new_picture
from .segmentation import SIDE, WIDTH, cell_size, show
from .theme import Theme, theme_named

ROW_HEIGHT = 18


def figure(comparison: Comparison, style: str = "colors", theme: str = "light") -> Picture:
    """``style`` is that of ``Segmentation.picture``."""
    photo = next(iter(comparison.results.values())).photo
    pictures = [("The image", photo.reduced(SIDE).picture())]
    pictures += [(title, x.picture(style, SIDE)) for title, x in comparison.results.items()]
    columns = {2: 2, 3: 3, 5: 3, 6: 3, 9: 3}.get(len(pictures), 4)
    rows = -(-len(pictures) // columns)
    width, height = cell_size(photo.shape, WIDTH / max(columns, 3))
    heights = rows * (height + 28), (len(comparison.rows) + 1) * ROW_HEIGHT + 10
    with new_picture(max(columns * width, 560), sum(heights), theme) as page:
        grid = page.add_gridspec(2, 1, height_ratios=heights)
        above, below = page.add_subfigure(grid[0]), page.add_subfigure(grid[1])
        for index, (title, picture) in enumerate(pictures):
            show(above.add_subplot(rows, columns, index + 1), picture, title)
        _table(below.add_subplot(), comparison.rows, theme_named(theme))
    return page


def _table(axes: Axes, rows: dict[str, dict[str, float]], theme: Theme) -> None:
    """The best of each score is bold. Its arrow says whether high or low is better."""
    names = list(next(iter(rows.values())))
    axes.set(xlim=(0, 1), ylim=(len(rows) + 0.5, -0.5))
    axes.set_axis_off()
    axes.axhline(0.5, color=theme.rule, linewidth=0.8)
    for line, title in enumerate(["Method", *rows]):
        axes.text(0.005, line, title, va="center", color=theme.ink if line else theme.soft)
    for column, name in enumerate(names, start=1):
        (heading, spec), x = MEASURES[name], 0.2 + 0.795 * column / len(names)
        values = [row[name] for row in rows.values()]
        best = {"↑": f"{max(values):{spec}}", "↓": f"{min(values):{spec}}"}.get(heading[-1])
        axes.text(x, 0, heading, ha="right", va="center", color=theme.soft)
        for line, text in enumerate((f"{value:{spec}}" for value in values), start=1):
            weight = "bold" if text == best else "normal"
            axes.text(x, line, text, ha="right", va="center", fontweight=weight)
