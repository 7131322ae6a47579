"""The content encoder, the paper's `f`: which character a glyph is, whatever its letterform."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.filters import coordinates, resize, size_of
from glyphstyle.learning.device import mixed_precision
from glyphstyle.learning.layers import Conv, Encoder

SEEN = 64  # pixels a side
WIDTHS = (32, 48, 80, 96)
TEMPERATURE = 0.05


def centred(glyphs: Tensor) -> Tensor:
    """`glyphs`, `SEEN` pixels wide, placed by the centre and spread of their ink."""
    glyphs = resize(glyphs, (96, 96))
    ink, places = glyphs.detach() + 1e-6, coordinates((96, 96), glyphs.device)
    ink = ink / ink.sum((2, 3), keepdim=True)
    centre = (ink * places).sum((2, 3), keepdim=True)
    variance = (ink * (places - centre).square()).sum((2, 3), keepdim=True)
    # Half way between keeping the proportions and filling the square, so that a bar stays a bar.
    spread = ((variance + variance.mean(1, keepdim=True)) / 2).sqrt()
    grid = centre + 2.25 * spread * coordinates((SEEN, SEEN), glyphs.device)
    return F.grid_sample(glyphs, grid.permute(0, 2, 3, 1), align_corners=False)


class ContentEncoder(nn.Module):
    """Glyphs `[N, 1, H, H]` to unit vectors, which lie close for glyphs of one character."""

    def __init__(self) -> None:
        super().__init__()
        self.door, self.place = Conv(1, WIDTHS[0], 6, 2), Conv(2, WIDTHS[0], 1, gain=0.3)
        self.encoder, self.head = Encoder(WIDTHS), Conv(WIDTHS[-1], 16, 1)

    def forward(self, glyphs: Tensor) -> Tensor:
        seen = centred(glyphs)
        with mixed_precision(seen.device, always=True):
            x = self.door(2 * seen)
            x = self.head(self.encoder(F.relu(x + self.place(coordinates(size_of(x), x.device))))[-1])
        return F.normalize(x.float().flatten(1), dim=1)

    def loss(self, some: Tensor, others: Tensor) -> Tensor:
        """Each of `some` has to pick out the one of `others` in its row, and the reverse."""
        ours, theirs = self(torch.cat([some, others])).chunk(2)
        scores, rows = ours @ theirs.T / TEMPERATURE, torch.arange(len(some), device=some.device)
        return (F.cross_entropy(scores, rows) + F.cross_entropy(scores.T, rows)) / 2
