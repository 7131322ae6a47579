"""The picture that shows a new font."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.read.fonts import Font, default_font
from glyphstyle.read.lettering import MIDDLE

COLUMNS, MOST_ROWS = 12, 8
CELL, EM, HEADING = 124, 96, 24  # pixels


def proof(font: Font, sections: Mapping[str, Sequence[str]]) -> Tensor:
    """Grey `[1, 1, H, W]`: under each heading, the first of its characters as `font` draws them."""
    width, strips = COLUMNS * CELL, []
    for heading, characters in sections.items():
        if not characters:
            continue
        shown = characters[: COLUMNS * MOST_ROWS]
        title = f"{heading}: {len(characters):,}" + (
            f", the first {len(shown)} shown" * (len(shown) < len(characters))
        )
        strips.append(
            0.6
            * default_font().draw([title], (2 * HEADING, width), HEADING, (width / 2, 1.5 * HEADING)).coverage
        )
        cells = font.draw(shown, (CELL, CELL), EM, (CELL / 2, CELL / 2 + MIDDLE * EM)).coverage
        rows = F.pad(cells, [0, 0, 0, 0, 0, 0, 0, -len(cells) % COLUMNS]).split(COLUMNS)
        strips += [torch.cat(row.split(1), 3) for row in rows]
    return 1 - F.pad(torch.cat(strips, 2), [HEADING] * 4)
