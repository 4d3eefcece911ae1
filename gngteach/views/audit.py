"""The images that are most at risk, and the pairs that look most alike."""

from ..algorithms.parameters import whole_number
from ..recognition.audit import Audit, bad_photos
from .picture import Picture
from .sheet import Sheet, caption, new_sheet

ROW, SIDE, TOP, RIGHT = 76, 56, 44, 520


def figure(audit: Audit, count: int = 6, theme: str = "light") -> Picture:
    """The ``count`` highest risks on the left, and as many of the closest pairs on the right."""
    count = whole_number("count", count, 1, 200)
    names, pairs = audit.ranking[:count], audit.pairs[:count]
    rows = {name: row for row, name in enumerate(audit.index.names)}
    with new_sheet(840, TOP + max(len(names), len(pairs)) * ROW, theme) as sheet:
        soft = sheet.theme.soft
        sheet.text(f"Highest risk, of {len(audit.risk):,} images", 2, 4, 9)
        for heading, x in ("Image and risk", 2), ("Two bad photos", 250), ("Look-alikes", 378):
            sheet.text(heading, x, 27, 7.5, color=soft)
        for place, name in enumerate(names):
            _draw_risk(sheet, audit, name, rows, TOP + place * ROW)

        sheet.box(RIGHT - 12, 4, 0, TOP + len(names) * ROW - 14, sheet.theme.rule, linewidth=0.6)
        sheet.text("Closest pairs", RIGHT, 4, 9)
        total = f"Within a distance of {audit.index.limit}: {len(audit.pairs) or 'none'}"
        sheet.text(total, RIGHT, 27, 7.5, color=soft)
        for place, (*both, distance) in enumerate(pairs):
            x, y = RIGHT + 2 * SIDE + 12, TOP + place * ROW
            sheet.text(f"distance {distance:.2f}", x, y + 2, weight="bold")
            for side, name in enumerate(map(str, both)):
                canvas = audit.index.entries[rows[name]].canvas
                sheet.image(canvas, RIGHT + side * (SIDE + 3), y, SIDE)
                sheet.text(caption(name.rpartition("/")[2], 29), x, y + 20 + 16 * side, 7.5)
    return sheet.picture


def _draw_risk(sheet: Sheet, audit: Audit, name: str, rows: dict[str, int], y: float) -> None:
    colors, index, x = sheet.theme, audit.index, SIDE + 8
    sheet.image(index.entries[rows[name]].canvas, 2, y, SIDE)
    sheet.text(caption(name.rpartition("/")[2], 30), x, y, 7.5)
    sheet.text(f"{audit.risk[name]:.2f}", x, y + 16, weight="bold")
    sheet.box(x + 34, y + 17, 120, 7, colors.rule, linewidth=0.6)
    sheet.box(x + 34, y + 17, 120 * audit.risk[name], 7, colors.winner, fill=True, linewidth=0)
    sheet.text(audit.reason(name), x, y + 31, 7.5)
    sheet.text(f"paper: {audit.paper_verdict(name)}", x, y + 45, 7, color=colors.soft)
    for place, photo in enumerate(bad_photos(index.upright(rows[name]))):
        sheet.image(photo, 250 + place * (SIDE + 3), y, SIDE)
    for place, other in enumerate(list(audit.look_alikes[name])[:2]):
        sheet.image(index.entries[rows[other]].canvas, 378 + place * (SIDE + 3), y, SIDE)
    if not audit.look_alikes[name]:
        sheet.text("none", 378, y + SIDE / 2, 7.5, color=colors.soft, va="center")
