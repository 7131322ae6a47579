"""The generator, in which one network moves the source's strokes and a second redraws them.

A saved letterform holds a `Generator`'s weights, so what that computes must not change.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.filters import coordinates, halved, resize, size_of, warp
from glyphstyle.learning.device import mixed_precision
from glyphstyle.learning.layers import Block, Conv, Decoder, Encoder
from glyphstyle_plugins.unpaired_font_transfer.flow import straighten

SIDE = 256
LAYOUT, STROKES = (24, 64, 96), (32, 64, 96, 128)  # channels at each level of the two networks
CODE = 16  # numbers that describe a letterform


class UNet(nn.Module):
    """Reads glyphs and their pixels' places; gives features at the size of level `stop` of `widths`."""

    def __init__(self, widths: tuple[int, ...], stop: int, inputs: int = 1, code: int = CODE) -> None:
        super().__init__()
        self.door, self.place = Conv(inputs, widths[0], 6, 2), Conv(2, widths[0], 1, gain=0.3)
        self.encoder, self.decoder = Encoder(widths, code), Decoder(widths[stop:], code)

    def forward(self, glyphs: Tensor, code: Tensor | None = None) -> Tensor:
        x = self.door(2 * glyphs)
        x = F.relu(x + self.place(coordinates(size_of(x), x.device)))
        return self.decoder(self.encoder(x, code), code)


class Generator(nn.Module):
    """Glyphs are coverage `[N, 1, SIDE, SIDE]`, `code` is `[N, CODE]`, `rigidity` `[N, 2]` in 0..1."""

    def __init__(self) -> None:
        super().__init__()
        self.layout, self.flow = UNet(LAYOUT, stop=1), Conv(LAYOUT[1], 2, gain=0)
        self.strokes, self.head = UNet(STROKES, stop=0), Conv(STROKES[0], 16, gain=0)

    def plan(self, source: Tensor, code: Tensor) -> Tensor:
        """The flow that would move the source's strokes, were they free to bend."""
        with mixed_precision(source.device, always=True):
            free = self.flow(self.layout(halved(halved(source)), code))
        return 0.05 * free.float()

    def ink(self, moved: Tensor, code: Tensor) -> Tensor:
        """Logits of the finished glyph. The network draws the difference from the moved source."""
        with mixed_precision(moved.device, always=True):
            change = F.pixel_shuffle(self.head(self.strokes(moved, code)), 4)
        return torch.add(resize(4 * moved - 2, size_of(change)), change.float(), alpha=2)


def place(source: Tensor, plan: Tensor, rigidity: Tensor) -> tuple[Tensor, Tensor]:
    """The flow nearest `plan` that keeps stems and bars true, and the moved source at half size."""
    half = halved(source)
    flow = straighten(plan, half, rigidity, slack=2)
    return flow, warp(half, flow.detach())


class StyleEncoder(nn.Module):
    """What each glyph says about its letterform. The mean over some glyphs gives the code."""

    def __init__(self) -> None:
        super().__init__()
        self.door, self.place = Conv(1, 24, 6, 2), Conv(2, 24, 1, gain=0.3)
        self.body = nn.Sequential(
            Conv(24, 48, 3, 2), Block(48), Conv(48, 64, 3, 2), Block(64), Conv(64, 160, 1)
        )
        self.code = nn.Sequential(nn.LayerNorm(160), nn.Linear(160, 96), nn.SiLU(), nn.Linear(96, CODE))

    def forward(self, glyphs: Tensor) -> Tensor:
        with mixed_precision(glyphs.device, always=True):
            x = self.door(2 * halved(glyphs))
            x = self.body(F.relu(x + self.place(coordinates(size_of(x), x.device))))
        return F.relu(x).float().mean((2, 3))
