"""Shapes that come as pictures and so have no em of their own."""

from torch import Tensor

from glyphstyle.interface.tensors import Glyphs
from glyphstyle.quality.measures import ink_boxes, letter_height

BODY = 0.92  # the height of an ideograph's ink, in ems
MIDDLE = 0.38  # the height of its centre above the baseline


def as_glyph(coverage: Tensor, em: float | None = None) -> Glyphs:
    """One shape `[1, 1, H, W]`, centred in an em. Unless given, the em is what its letters would fill."""
    left, top, right, bottom = ink_boxes(coverage)[0].tolist()
    em = em or max(letter_height(coverage), 16) / BODY
    return Glyphs(coverage, em, ((left + right) / 2, (top + bottom) / 2 + MIDDLE * em))
