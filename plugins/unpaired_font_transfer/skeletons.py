"""What pretraining knows of each character: how Song, Kai and other kinds of face place its strokes."""

import unicodedata
from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.filters import blur, pooled, resize
from glyphstyle.learning.device import mixed_precision
from glyphstyle.learning.layers import Conv
from glyphstyle_plugins.unpaired_font_transfer.flow import GRID
from glyphstyle_plugins.unpaired_font_transfer.networks import UNet

SEEN = 64  # pixels a side
WIDTHS = (24, 64, 96, 160)
KINDS = 6
MOST_FONTS = 128  # that training tells apart


def knows(labels: Sequence[str], glyphs: Tensor) -> Tensor:
    """`[N]`: which of `glyphs` are ideographs, as all are that it learns."""
    found = [unicodedata.name(label[:1] or " ", "").startswith("CJK UNIFIED") for label in labels]
    return torch.tensor(found or [False] * len(glyphs), device=glyphs.device)


def inked_cells(glyphs: Tensor) -> Tensor:
    """`[N, 1, GRID, GRID]`: how much the move of each cell matters."""
    return blur(pooled(glyphs, GRID), 0.7) + 0.03


class Skeletons(nn.Module):
    """Glyphs to moves `[N, KINDS, 2, GRID, GRID]` of their ink. A face's own is near a mix of them."""

    def __init__(self) -> None:
        super().__init__()
        self.unet, self.head = UNet(WIDTHS, stop=1, code=0), Conv(WIDTHS[1], 2 * KINDS, gain=0.1)

    def forward(self, glyphs: Tensor) -> Tensor:
        seen = pooled(glyphs, SEEN)
        with mixed_precision(seen.device, always=True):
            return 0.03 * self.head(self.unet(seen)).float().unflatten(1, (KINDS, 2))


class Mixes(nn.Module):
    """Each training font's mix of the kinds, and the move that all its characters share."""

    def __init__(self) -> None:
        super().__init__()
        self.shares = nn.Parameter(0.3 + 0.2 * torch.randn(MOST_FONTS, KINDS, 1))
        self.usual = nn.Parameter(torch.zeros(MOST_FONTS, 2, GRID // 2, GRID // 2))

    def loss(self, kinds: Tensor, glyphs: Tensor, fonts: Tensor, moves: Tensor, known: Tensor) -> Tensor:
        """`moves` `[N, F, 2, GRID, GRID]` take `glyphs` to the `fonts` `[F]`, where `known` `[N, F]`."""
        fonts = fonts % MOST_FONTS
        usual = 0.1 * resize(self.usual[fonts], (GRID, GRID), "bicubic")
        mixed = (self.shares[fonts, :, 0] @ kinds.flatten(2)).view_as(moves) + usual
        weights = known[..., None, None, None] * inked_cells(glyphs)[:, None]
        misses = F.smooth_l1_loss(mixed, moves, reduction="none", beta=0.005)
        return 10 * (misses * weights).sum() / weights.sum().clamp_min(1e-6)
