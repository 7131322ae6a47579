"""The engine, which is imported only when it is used."""

from collections.abc import Sequence

import torch

from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Weights
from glyphstyle.interface.tensors import Example, Glyphs, Painted, Style


class FlatColour:
    def __init__(self, weights: Weights) -> None:
        """It has none."""

    def learn(self, examples: Sequence[Example], context: Context) -> Style:
        picture, glyph = examples[0].picture, examples[0].glyph
        colour = (picture.rgba[:, :3] * glyph.coverage).sum((2, 3), keepdim=True) / glyph.coverage.sum()
        return Style({"colour": colour.clamp(0, 1)}, glyph.em)

    def paint(self, style: Style, glyphs: Glyphs, context: Context) -> Painted:
        colour = style.tensors["colour"].expand(len(glyphs), 3, *glyphs.coverage.shape[2:])
        return Painted(torch.cat([colour, glyphs.coverage], 1))
