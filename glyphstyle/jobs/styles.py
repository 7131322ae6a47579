"""`styles`: the ready-made styles, and a gallery of them."""

from dataclasses import dataclass
from pathlib import Path

import torch

from glyphstyle.interface.context import Context, Reporter
from glyphstyle.jobs.lettering import swatch
from glyphstyle.jobs.painter import Painter
from glyphstyle.read.fonts import default_font
from glyphstyle.read.headlines import lines_of, with_fallbacks
from glyphstyle.read.ready_made import ready_made
from glyphstyle.write.files import check_output, write_file
from glyphstyle.write.pictures import encode_picture, picture_format

COLUMNS, CELL, EM, CAPTION = 8, (176, 248), 100, 26  # pixels, but for the first


@dataclass(frozen=True)
class Styles:
    names: list[str]
    gallery: Path | None


def styles(
    output: str | Path | None = None, *, text: str = "字Ag", reporter: Reporter | None = None
) -> Styles:
    """List the ready-made styles. With `output`, draw `text` in each of them in that picture."""
    if output is None:
        return Styles([*ready_made()], None)
    path, context, cells = Path(output), Context(reporter=reporter or Reporter()), []
    picture_format(path)
    check_output(path, [])
    line = " ".join(lines_of(text))
    fonts = with_fallbacks([line], [default_font()], context.reporter)
    for name in context.reporter.track([*ready_made()], "Drawing the gallery"):
        caption = 1 - default_font().draw([name], (CAPTION, CELL[1]), 16, (CELL[1] / 2, 18)).coverage
        caption = torch.cat([caption, caption, caption, torch.ones_like(caption)], 1)
        cells.append(
            torch.cat([swatch(Painter(ready_made()[name], context, name), line, CELL, EM, fonts), caption], 2)
        )
    rows = [torch.cat(cells[start : start + COLUMNS], 3) for start in range(0, len(cells), COLUMNS)]
    write_file(path, encode_picture(torch.cat(rows, 2), path))
    return Styles([*ready_made()], path)
