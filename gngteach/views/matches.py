"""A query, its signature and its best matches."""

from ..recognition.matches import Matches
from .picture import Picture
from .sheet import caption, new_sheet
from .signature import draw_contours, draw_image, draw_knots, draw_titled

SIDE, STEP, COLUMNS = 130, 145, 4
ROW = 194  # The height of a row of matches, in pixels.


def figure(matches: Matches, theme: str = "light") -> Picture:
    """The query's stages above, and the matches below with a bar for each distance."""
    query, rows = matches.query, -(-len(matches) // (COLUMNS - 1))
    with new_sheet(COLUMNS * STEP, 166 + rows * ROW, theme) as sheet:
        colors = sheet.theme
        draw_image(sheet, query, 6, 4, SIDE, "Query")
        draw_titled(
            sheet, query.canvas, 6 + STEP, 4, SIDE, "Cut out" if query.settings.crop else "Resized"
        )
        draw_contours(sheet, query, 6 + 2 * STEP, 4, SIDE, "Contour points")
        draw_knots(sheet, query, 6 + 3 * STEP, 4, SIDE, "Knot weights")

        verdict = "Recognized" if matches.recognized else "No match"
        color = colors.signal if matches.recognized else colors.winner
        if matches.close_call:
            verdict, color = "A close call", colors.winner
        sheet.text(verdict, 6, 184, 11, weight="bold", color=color)
        note = f"A match must lie\nwithin {matches.limit}: left of\nthe mark on its bar."
        if query.settings.verify:
            note += "\n\nBy signature alone:"
            note += "".join(
                f"\n{rank}.  {match.signature_distance:.2f}"
                for rank, match in enumerate(matches[:3], 1)
            )
        sheet.text(note, 6, 208, color=colors.soft, linespacing=1.4)

        for rank, (match, entry) in enumerate(zip(matches, matches.entries, strict=False)):
            row, column = divmod(rank, COLUMNS - 1)
            x, y = 6 + (column + 1) * STEP, 166 + row * ROW
            draw_titled(
                sheet, entry.canvas, x, y, SIDE, f"{rank + 1}. Distance {match.distance:.2f}"
            )
            length = SIDE * min(1, match.distance / (2 * matches.limit))
            shade = colors.unit if match.distance <= matches.limit else colors.data
            sheet.box(x, y + 151, length, 5, shade, fill=True, linewidth=0)
            sheet.box(x + SIDE / 2, y + 149, 1, 9, colors.ink, fill=True, linewidth=0)
            sheet.text(caption(match.name, 23, 2), x, y + 163, 7)
    return sheet.picture
