"""The generator: one network moves the source's strokes, and a second redraws them."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.filters import coordinates, resize, size_of, warp
from glyphstyle.learning.device import mixed_precision
from glyphstyle.learning.layers import Conv, Decoder, Encoder
from glyphstyle_plugins.unpaired_font_transfer.flow import straighten

SIDE = 256
CODE = 16  # numbers that describe a letterform


class UNet(nn.Module):
    """Reads a glyph and its pixels' places; answers at the size of level `stop` of `widths`."""

    def __init__(self, widths: tuple[int, ...], stop: int, outputs: int) -> None:
        super().__init__()
        self.door, self.place = Conv(1, widths[0], 6, 2), Conv(2, widths[0], 1, gain=0.3)
        self.encoder, self.decoder = Encoder(widths, CODE), Decoder(widths[stop:], CODE)
        self.head = Conv(widths[stop], outputs, gain=0)

    def forward(self, glyphs: Tensor, code: Tensor) -> Tensor:
        with mixed_precision(glyphs.device):
            x = self.door(2 * glyphs)
            x = F.relu(x + self.place(coordinates(size_of(x), x.device)))
            return self.head(self.decoder(self.encoder(x, code), code)).float()


class Generator(nn.Module):
    """Glyphs are coverage `[N, 1, SIDE, SIDE]`, `code` is `[N, CODE]`, `rigidity` `[N, 2]` in 0..1."""

    def __init__(self) -> None:
        super().__init__()
        self.layout = UNet((24, 64, 96), stop=1, outputs=2)
        self.strokes = UNet((32, 64, 96, 128), stop=0, outputs=16)

    def place(self, source: Tensor, code: Tensor, rigidity: Tensor) -> tuple[Tensor, Tensor]:
        """The flow that moves the source's strokes, and the moved source at half size."""
        half = F.avg_pool2d(source, 2)
        flow = straighten(0.05 * self.layout(F.avg_pool2d(half, 2), code), half, rigidity, slack=2)
        return flow, warp(half, flow.detach())

    def ink(self, moved: Tensor, code: Tensor) -> Tensor:
        """Logits of the finished glyph. The network draws the difference from the moved source."""
        change = F.pixel_shuffle(self.strokes(moved, code), 4)
        return torch.add(resize(4 * moved - 2, size_of(change)), change, alpha=2)

    def forward(self, source: Tensor, code: Tensor, rigidity: Tensor) -> Tensor:
        return self.ink(self.place(source, code, rigidity)[1], code)


class Pretrained(nn.Module):
    """The generator, with a code for each letterform that it knows. The first is the plain source."""

    def __init__(self, letterforms: int) -> None:
        super().__init__()
        self.generator = Generator()
        self.codes = nn.Parameter(0.3 * torch.randn(letterforms, CODE))
        self.weight_axes = nn.Parameter(0.2 * torch.randn(2, CODE))

    def code(self, letterforms: list[int], bolder: Tensor) -> Tensor:
        """The codes of `letterforms` with their stems and bars `bolder` `[N, 2]` ems thicker."""
        return self.codes[letterforms] + 50 * bolder @ self.weight_axes
