"""Drawing a learned effect: the shader at the size asked for, and texture at the example's scale."""

from __future__ import annotations

import zlib

import torch
from torch import Tensor

from glyphstyle.imaging.filters import blur, coordinates, resize, size_of
from glyphstyle.interface.context import Context
from glyphstyle.interface.tensors import Glyphs, Painted, Style
from glyphstyle.learning.layers import with_weights
from glyphstyle_plugins.tetgan_effects.shader import POINTS_PER_EM, Geometry, Shader
from glyphstyle_plugins.tetgan_effects.texture import synthesize

CHUNK = 4096  # pixels shaded at once: their features stay in the processor's cache


def shade(shader: Shader, glyph: Glyphs, reach: float, flow: Tensor | float = 0) -> Tensor:
    """The shader's premultiplied layer `[1, 4, H, W]` for one glyph, out to `reach` ems, as moved by `flow`."""
    device = next(shader.parameters()).device
    geometry = Geometry(glyph.coverage.to(device), glyph.depth.to(device), glyph.em / POINTS_PER_EM)
    fade, size = glyph.within(reach), size_of(glyph.coverage)
    places, layer = (coordinates(size) + flow).flatten(2).mT, torch.zeros(size[0] * size[1], 4)
    for rows in fade.flatten().nonzero()[:, 0].split(CHUNK):
        if len(rows):
            layer[rows] = shader(geometry.at(places[:, rows].to(device)))[0].cpu()
    return layer.T.reshape(1, 4, *size) * fade


def guides(glyph: Glyphs, shaded: Tensor) -> Tensor:
    """`[1, 6, H, W]`: what two places must share for the texture of one to suit the other."""
    point = glyph.em / POINTS_PER_EM
    depth = glyph.depth / point
    near, far = (0.4 * (depth / span).tanh() for span in (4, 24))
    return torch.cat([shaded[:, :3], near, far, 0.3 * blur(glyph.coverage, 8 * point)], 1)


def paint(style: Style, glyphs: Glyphs, context: Context) -> Painted:
    shader = with_weights(Shader(), style.tensors, context.device, "shader.")
    texture, example = style.tensors["texture"].float(), style.tensors["guide"].float()
    size, layers = size_of(glyphs.coverage), []
    for row in range(len(glyphs)):
        glyph = glyphs.take([row])
        shaded = shade(shader, glyph, style.reach)
        small = glyph.at_em(style.em)
        wanted = small.within(style.reach)
        # Each shape gets its own texture, whatever else is in the batch.
        seed = zlib.crc32((small.coverage > 0.5).numpy().tobytes(), context.seed % 2**32) % 2**30
        made = synthesize(texture, example, guides(small, resize(shaded, size_of(wanted))), wanted, seed)
        layers.append(shaded + resize(made * wanted, size, "bicubic"))
    return Painted.from_premultiplied(torch.cat(layers))
