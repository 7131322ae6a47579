"""The engine that the host calls."""

from collections.abc import Sequence

import torch
from torch import Tensor

from glyphstyle.imaging.backdrop import lift, separate
from glyphstyle.imaging.filters import coordinates, resize, side_by_side, size_of
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Weights
from glyphstyle.interface.tensors import Example, Glyphs, Painted, Style
from glyphstyle.learning.loop import seeded
from glyphstyle.quality.measures import ink_area
from glyphstyle_plugins.image_quilting.quilting import transfer

BLOCK = 0.11  # the first pass's, in ems: about a stroke's width
GUIDE = 3.0  # weight of the glyph against colour; less lets edges wander


def _guide(glyph: Glyphs) -> Tensor:
    """`[3, H, W]`: the correspondence map, of the edge, the distance from it and the height in the em."""
    height = size_of(glyph.coverage)[0]
    rise = (glyph.origin[1] - (coordinates(size_of(glyph.coverage))[:, 1:] + 1) * height / 2) / glyph.em
    near, far = ((glyph.depth / (span * glyph.em)).tanh() for span in (0.012, 0.09))
    return GUIDE * torch.cat([0.6 * near, 1.5 * far, 0.2 * rise], 1)[0]


class ImageQuilting:
    def __init__(self, weights: Weights) -> None:
        """It has none."""

    def learn(self, examples: Sequence[Example], context: Context) -> Style:
        em, cuttings = examples[0].glyph.em, []
        separated = [separate(e.picture.premultiplied, e.glyph.depth, em) for e in examples]
        for example, parts in zip(examples, separated, strict=True):
            near = (example.glyph.depth > -parts.reach).float()
            layer = lift(example.picture.premultiplied, parts.backdrop, example.glyph.coverage) * near
            cuttings.append(torch.cat([layer, _guide(example.glyph)[None]], 1)[ink_area(near, BLOCK * em)])
        layer, guide = side_by_side(cuttings)[0].half().split([4, 3])
        reach = max(parts.reach for parts in separated) / em
        return Style({"layer": layer, "guide": guide}, em, reach, separated[0].backdrop)

    def paint(self, style: Style, glyphs: Glyphs, context: Context) -> Painted:
        layer, example = style.tensors["layer"].float(), style.tensors["guide"].float()
        results = []
        for row in range(len(glyphs)):
            glyph = glyphs.take([row]).at_em(style.em)
            wanted = glyph.within(style.reach)
            with seeded(context.seed):
                sewn = transfer(
                    layer, example, _guide(glyph), wanted[0] > 0, BLOCK * style.em, context.reporter
                )
            results.append(resize(sewn * wanted, size_of(glyphs.coverage), "bicubic"))
        return Painted.from_premultiplied(torch.cat(results))
