"""TET-GAN's encoders and generators. Pictures are RGB `[N, 3, H, W]` in 0..1, with sides that 32 divides.

A style learned by the paper's method holds a `Stylizer`'s weights, so what that computes must not change.
"""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.filters import blur, resize, size_of
from glyphstyle.learning.device import mixed_precision
from glyphstyle.learning.layers import Block, Conv, Decoder, Encoder
from glyphstyle_plugins.tetgan_effects.shader import Shader
from glyphstyle_plugins.tetgan_effects.stages import GROWN, Inlet, Outlet, Stage

WIDTHS, INNER = (16, 32, 64), (96, 128)  # channels at a half, a quarter, ... a thirty-second of the size
DEPTH = 1  # blocks at each outer level of a generator; the encoders have one fewer
CODE = 128  # numbers that describe an effect
BANDS, TRAITS = (-40, -22, -13, -8, -5, -3, -1, 1, 3, 6, 10), 16  # points from the edge; features of each
CHART, CHART_SIDE = 6, 4  # channels and cells of the coarse map of how it changes over the picture
CELL = 32  # pixels to an innermost feature


def distance_channels(depth: Tensor, point: float) -> Tensor:
    """The paper's form of a plain glyph: its ink, the distance to the backdrop, the distance to the ink."""
    deep = depth / point
    return torch.cat([depth + 0.5, deep / 16, -deep / 40], 1).clamp(0, 1)


def padded(pictures: Tensor) -> Tensor:
    height, width = size_of(pictures)
    return F.pad(pictures, [0, -width % CELL, 0, -height % CELL], "replicate")


class Core(nn.Module):
    """The last layers of both content encoders, and the first of both generators."""

    def __init__(self) -> None:
        super().__init__()
        widths = (WIDTHS[-1], *INNER)
        self.block = Block(widths[0], normalize=True)
        self.encoder, self.decoder = Encoder(widths, normalize=True), Decoder(widths, normalize=True)

    def forward(self, x: Tensor) -> Tensor:
        return self.decoder(self.encoder(self.block(x)))


class StyleEncoder(nn.Module):
    """Reads an effect beside its plain glyph; gives its code `[N, CODE]` and chart `[N, CHART, h, w]`."""

    def __init__(self) -> None:
        super().__init__()
        self.inlet, self.read = Inlet(6, (16, 32, 64), blocks=False), Conv(64, TRAITS, 1)
        pooled = len(BANDS) * (3 + TRAITS)
        self.code = nn.Sequential(nn.Linear(pooled, 128), nn.SiLU(), nn.Linear(128, CODE - 3 * len(BANDS)))

    def forward(self, pictures: Tensor, glyphs: Tensor, stage: Stage = GROWN) -> tuple[Tensor, Tensor]:
        colours = 2 * pictures - 1
        with mixed_precision(pictures.device):
            seen = self.read(F.relu(self.inlet(torch.cat([colours, 2 * glyphs - 1], 1), stage)[-1]))
        # An effect is laid out by distance from the edge, so features are averaged over bands of it.
        depth, centres = 16 * glyphs[:, 1:2] - 40 * glyphs[:, 2:], glyphs.new_tensor(BANDS).view(-1, 1, 1)
        bands = (1 - (depth - centres).abs() / (0.8 + 0.3 * centres.abs())).clamp_min(0)
        coarse = F.adaptive_avg_pool2d(bands, size_of(seen))
        palette, traits = (
            (where.flatten(2) @ x.flatten(2).mT / (where.sum((2, 3))[..., None] + 0.1)).flatten(1)
            for where, x in ((bands, colours), (coarse, seen.float().tanh()))
        )
        code = torch.cat([2 * palette, self.code(torch.cat([palette, traits], 1))], 1)
        areas = torch.cat([glyphs[:, :1], (glyphs[:, 2:] > 0.3).float()], 1)
        sums = F.adaptive_avg_pool2d(
            torch.cat([colours * areas[:, :1], colours * areas[:, 1:], areas], 1), CHART_SIDE
        )
        return code, _chart(*sums.split([6, 2], 1))


def _chart(sums: Tensor, areas: Tensor) -> Tensor:
    """How the colours of the ink and of the backdrop stray from their means, cell by cell."""
    areas = areas.repeat_interleave(3, 1)
    means = sums.sum((2, 3), keepdim=True) / areas.sum((2, 3), keepdim=True).clamp_min(1e-4)
    return 2 * blur(sums - means * areas, 0.5) / (blur(areas, 0.5) + 0.02)


class EffectGenerator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.join, self.block = Conv(WIDTHS[-1] + CHART + CODE, WIDTHS[-1], 1), Block(WIDTHS[-1], CODE)
        self.outlet = Outlet(3, WIDTHS, DEPTH, CODE)

    def forward(self, levels: Sequence[Tensor], code: Tensor, chart: Tensor, stage: Stage) -> Tensor:
        *skips, content = levels
        everywhere = code[..., None, None].expand(-1, -1, *size_of(content))
        both = torch.cat([content, resize(chart, size_of(content)), everywhere], 1)
        with mixed_precision(content.device):
            return 0.5 + self.outlet(self.block(self.join(both), code), skips, stage, code)


class Stylizer(nn.Module):
    """The glyph's content encoder and the effects generator."""

    def __init__(self) -> None:
        super().__init__()
        self.glyph_inlet, self.core, self.generator = Inlet(3, WIDTHS, DEPTH > 1), Core(), EffectGenerator()

    def content(self, glyphs: Tensor, stage: Stage = GROWN) -> list[Tensor]:
        """The features of `distance_channels`: the skips, then what the shared layers give."""
        with mixed_precision(glyphs.device):
            *skips, x = self.glyph_inlet(2 * glyphs - 1, stage)
            return [*skips, self.core(x)]

    def forward(self, glyphs: Tensor, code: Tensor, chart: Tensor) -> Tensor:
        return self.generator(self.content(glyphs), code, chart, GROWN)


class TetGan(nn.Module):
    """All but the critics."""

    def __init__(self) -> None:
        super().__init__()
        self.stylizer, self.style_encoder = Stylizer(), StyleEncoder()
        self.picture_inlet, self.glyph_generator = Inlet(4, WIDTHS, DEPTH > 1), Outlet(2, WIDTHS, DEPTH)
        self.shader = Shader()
        self.steering = nn.Sequential(nn.Linear(CODE, 192), nn.SiLU(), nn.Linear(192, sum(Shader.STEERING)))

    def content(self, pictures: Tensor, hints: Tensor, stage: Stage = GROWN) -> list[Tensor]:
        """The content features of styled `pictures`. `hints` is 1 on known ink, -1 off it, and else 0."""
        centred = pictures - pictures.mean((2, 3), keepdim=True)
        centred = centred / (centred.square().mean((1, 2, 3), keepdim=True).sqrt() + 0.03)
        with mixed_precision(pictures.device):
            *skips, x = self.picture_inlet(torch.cat([centred, 3 * hints], 1), stage)
            return [*skips, self.stylizer.core(x)]

    def steer(self, code: Tensor) -> Tensor:
        """The shader's steering for a style's `code`."""
        return 0.3 * self.steering(code)

    def plain(self, levels: Sequence[Tensor], stage: Stage = GROWN) -> Tensor:
        """`[N, 2, H, W]`: the logits of the ink, and of all that the effect touches."""
        with mixed_precision(levels[0].device):
            return 2 * self.glyph_generator(levels[-1], levels[:-1], stage)
