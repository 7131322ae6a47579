"""The ready-made styles as pictures, whose true lettering is known."""

from collections.abc import Sequence

from torch import Tensor

from glyphstyle.imaging.filters import over
from glyphstyle.interface.context import Context
from glyphstyle.jobs.painter import Painter
from glyphstyle.read.fonts import Font
from glyphstyle.read.ready_made import ready_made


def pictured(
    style: str, font: Font, text: Sequence[str], side: int = 320, em: int = 200
) -> tuple[Tensor, Tensor]:
    """Each character in `style` on its backdrop, and its coverage."""
    glyphs = font.draw(text, (side, side), em, (side / 2, side / 2 + 0.38 * em))
    painter = Painter(ready_made()[style], Context(), style)
    return over(painter.paint(glyphs), painter.backdrop((side, side), em)), glyphs.coverage
