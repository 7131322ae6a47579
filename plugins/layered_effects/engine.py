"""The engine that the host calls. Saved styles hold recipes for it, so what it draws must not change."""

import zlib

import torch

from glyphstyle.imaging.filters import over
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Weights
from glyphstyle.interface.tensors import Glyphs, Painted, Style
from glyphstyle_plugins.layered_effects.canvas import Canvas
from glyphstyle_plugins.layered_effects.drawing import draw
from glyphstyle_plugins.layered_effects.recipes import parse


class LayeredEffects:
    def __init__(self, weights: Weights) -> None:
        """It has none."""

    def paint(self, style: Style, glyphs: Glyphs, context: Context) -> Painted:
        results = []
        for glyph in (glyphs.take([row]) for row in range(len(glyphs))):
            canvas = Canvas(
                glyph, zlib.crc32("".join(glyph.labels).encode(), context.seed % 2**32), context.texture
            )
            stack = torch.zeros(1, 4, *canvas.size)
            for layer in parse(str(style.settings["layers"])):
                stack = over(draw(layer, canvas), stack)
            results.append(stack * glyph.within(style.reach))
        return Painted.from_premultiplied(torch.cat(results))
