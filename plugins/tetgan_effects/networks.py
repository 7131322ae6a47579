"""TET-GAN's networks. Pictures are RGB `[N, 3, H, W]` in 0..1, with sides that 16 divides."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.learning.device import mixed_precision
from glyphstyle.learning.layers import Conv, Decoder, Encoder
from glyphstyle_plugins.tetgan_effects.shader import Shader

WIDTHS = (32, 64, 96, 128)
STYLE_SIDE = 64  # of what the style encoder sees


def distance_channels(depth: Tensor, point: float) -> Tensor:
    """The paper's form of a plain glyph: its ink, the distance to the backdrop, the distance to the ink."""
    deep = depth / point
    return torch.cat([depth + 0.5, deep / 16, -deep / 40], 1).clamp(0, 1)


class Destylizer(nn.Module):
    """Both content encoders, which share all but their first layer, and the glyph generator."""

    def __init__(self) -> None:
        super().__init__()
        self.glyph_door, self.picture_door = Conv(3, WIDTHS[0], 4, 2), Conv(3, WIDTHS[0], 4, 2)
        self.encoder, self.decoder = Encoder(WIDTHS, normalize=True), Decoder(WIDTHS, normalize=True)
        self.head = Conv(WIDTHS[0], 4, gain=0.1)

    def forward(self, pictures: Tensor, glyphs: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The logits of the ink and the content features: of `pictures`, then of plain `glyphs`."""
        centred = pictures - pictures.mean((2, 3), keepdim=True)
        centred = centred / (centred.square().mean((1, 2, 3), keepdim=True).sqrt() + 0.03)
        with mixed_precision(pictures.device):
            x = self.picture_door(centred)
            if glyphs is not None:
                x = torch.cat([x, self.glyph_door(2 * glyphs - 1)])
            levels = self.encoder(F.relu(x))
            return F.pixel_shuffle(self.head(self.decoder(levels)).float(), 2), levels[-1].float()


class StyleEncoder(nn.Module):
    """Reads an effect beside its plain glyph, and answers with the steering of the shader."""

    def __init__(self) -> None:
        super().__init__()
        self.convs = nn.ModuleList([Conv(6, 48, 4, 2), Conv(48, 64, 1), Conv(64, 64, 3, 2), Conv(64, 128, 1)])
        self.code = nn.Sequential(nn.LayerNorm(128), nn.Linear(128, 192), nn.SiLU())
        self.steering = nn.Linear(192, sum(Shader.STEERING))

    def forward(self, pictures: Tensor, glyphs: Tensor) -> Tensor:
        x = 2 * F.adaptive_avg_pool2d(torch.cat([pictures, glyphs], 1), STYLE_SIDE) - 1
        with mixed_precision(x.device):
            for conv in self.convs:
                x = F.relu(conv(x))
        return 0.3 * self.steering(self.code(x.float().mean((2, 3))))


class TetGan(nn.Module):
    """All but the critics, which only training needs."""

    def __init__(self) -> None:
        super().__init__()
        self.destylizer, self.style_encoder, self.shader = Destylizer(), StyleEncoder(), Shader()
