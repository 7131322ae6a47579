"""Drawing a learned effect: the shader, then texture at the example's scale, then the edge of the ink."""

from __future__ import annotations

import zlib

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import blur, coordinates, resize, sample, size_of, slopes
from glyphstyle.interface.context import Context
from glyphstyle.interface.tensors import Glyphs, Painted, Style
from glyphstyle.learning.layers import with_weights
from glyphstyle_plugins.tetgan_effects.shader import POINTS_PER_EM, Geometry, Shader
from glyphstyle_plugins.tetgan_effects.texture import synthesize

CHUNK = 4096  # pixels shaded at once: their features stay in the processor's cache
FINEST = 2  # times the example's resolution; the shader has learned nothing finer


def shade(
    shader: Shader, geometry: Geometry, fade: Tensor, context: Context, flow: Tensor | float = 0
) -> Tensor:
    """The shader's premultiplied layer `[1, 4, H, W]` for one glyph, moved by `flow`, times `fade`."""
    size = size_of(fade)
    places, layer = (coordinates(size) + flow).flatten(2).mT, torch.zeros(size[0] * size[1], 4)
    for rows in context.reporter.track(fade.flatten().nonzero()[:, 0].split(CHUNK), "Shading"):
        if len(rows):
            layer[rows] = shader(geometry.at(places[:, rows].to(context.device)))[0].cpu()
    return layer.T.reshape(1, 4, *size) * fade


def guides(glyph: Glyphs, shaded: Tensor) -> Tensor:
    """`[1, 6, H, W]`: what two places must share for the texture of one to suit the other."""
    point = glyph.em / POINTS_PER_EM
    near, far = (0.4 * (glyph.depth / (span * point)).tanh() for span in (4, 24))
    return torch.cat([shaded[:, :3], near, far, 0.3 * blur(glyph.coverage, 8 * point)], 1)


def paint(style: Style, glyphs: Glyphs, context: Context) -> Painted:
    shader = with_weights(Shader(), style.tensors, context.device, "shader.")
    layers = [_paint(shader, style, glyphs.take([row]), context) for row in range(len(glyphs))]
    return Painted.from_premultiplied(torch.cat(layers))


def _paint(shader: Shader, style: Style, glyph: Glyphs, context: Context) -> Tensor:
    small, fine = glyph.at_em(style.em), glyph.at_em(min(glyph.em, FINEST * style.em))
    enlarged = glyph.em > small.em
    # The shader knows only edges as soft as its example's pixels, and draws a hairline along a sharper one.
    ink = (fine.depth * style.em / fine.em + 0.5).clamp(0, 1) if enlarged else fine.coverage
    geometry = Geometry(ink.to(context.device), fine.depth.to(context.device), fine.em / POINTS_PER_EM)
    layer = shade(shader, geometry, fine.within(style.reach), context)

    # Each shape gets its own texture, whatever else is in the batch.
    seed = zlib.crc32((small.coverage > 0.5).numpy().tobytes(), context.seed % 2**32)
    wanted = small.within(style.reach)
    texture, example = style.tensors["texture"].float(), style.tensors["guide"].float()
    made = synthesize(texture, example, guides(small, resize(layer, size_of(wanted))), wanted, seed)
    layer += resize(made * wanted, size_of(layer), "bicubic")
    return _sharpened(layer, ink, fine.depth, glyph.coverage, glyph.em / style.em) if enlarged else layer


def _sharpened(layer: Tensor, ink: Tensor, depth: Tensor, coverage: Tensor, softness: float) -> Tensor:
    """`layer` on the grid of `coverage`, the edge of its `ink` squeezed from `softness` pixels to one."""
    height, width = size = size_of(coverage)
    result, short = resize(layer, size, "bicubic").clone(), (coverage - resize(ink, size))[0, 0]
    ys, xs = (short.abs() > 0.01).nonzero().T
    half = torch.tensor([width, height]) / 2
    places = (torch.stack([xs, ys], 1)[None] + 0.5) / half - 1
    inward = F.normalize(sample(torch.cat(slopes(depth), 1), places).mT, dim=2)
    result[..., ys, xs] = sample(layer, places + inward * (softness * short[ys, xs, None]) / half)
    return result
