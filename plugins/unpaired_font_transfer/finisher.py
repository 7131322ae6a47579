"""The last network, which gives a drawn glyph the corners, tips and clean edges of the samples.

The generator cannot know to a pixel where a stroke ends, so it draws the average: round and a little uneven.
This network learns to undo that from pairs which lie exactly on each other: glyphs and the same worn on
purpose, and in tuning also the samples and the generator's drawings of them.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.filters import blur, crisp, resize, size_of, warp
from glyphstyle.learning.device import mixed_precision
from glyphstyle.learning.layers import Block, Conv
from glyphstyle.quality.measures import has_ink
from glyphstyle_plugins.unpaired_font_transfer.networks import CODE

WIDTHS = (40, 64)
CORNERS = 40  # extra weight near corners and tips, whose few pixels the long edges would drown
PRETRAINING_WEAR, TUNING_WEAR = (0.2, 1.2), (0.0, 0.5)  # more in tuning, and it draws tips too long
CROP, RIM = 80, 8  # pixels: of a piece that it learns from, and of its border, which lacks context


class Finisher(nn.Module):
    """Coverage `[N, 1, H, W]` to logits. It sees about 70 pixels around each, and no position."""

    def __init__(self) -> None:
        super().__init__()
        fine, coarse = WIDTHS
        self.door, self.down, self.up = Conv(1, fine, 8, 4), Conv(fine, coarse, 3, 2), Conv(coarse, fine, 1)
        self.wide, self.close, self.head = Block(coarse, CODE), Block(fine, CODE), Conv(fine, 16, gain=0.1)

    def forward(self, glyphs: Tensor, code: Tensor) -> Tensor:
        with mixed_precision(glyphs.device, always=True):
            x = F.relu(self.door(2 * glyphs))
            x = self.close(x + F.interpolate(self.up(self.wide(self.down(x), code)), scale_factor=2.0), code)
            change = F.pixel_shuffle(self.head(x), 4)
        return torch.add(8 * blur(glyphs, 1.0) - 4, change.float(), alpha=4)

    def loss(self, glyphs: Tensor, code: Tensor) -> Tensor:
        """A second channel of `glyphs` is the generator's drawing of each, or is blank."""
        with torch.no_grad():
            both = crops(glyphs)
            pieces, given = both[:, :1], both[:, -1:].clone()
            if glyphs.shape[1] == 1:
                given = worn(pieces, *PRETRAINING_WEAR)
            else:
                lacking = ~has_ink(given)
                lacking[::2] = True  # drawings alone lie too loosely on the samples to teach a sharp corner
                given[lacking] = worn(pieces[lacking], *TUNING_WEAR)
            sharp = ((crisp(blur(pieces, 1.3) - 0.5) - pieces).abs() - 0.15).clamp_min(0)
            weights = 1 + CORNERS * blur(sharp, 1.5)
        misses = F.binary_cross_entropy_with_logits(self(given, code), pieces, weights, reduction="none")
        return 2 * misses[..., RIM:-RIM, RIM:-RIM].mean()


def crops(glyphs: Tensor) -> Tensor:
    """A piece of each glyph, around some of its ink."""
    ink = glyphs[:, 0, ::4, ::4].flatten(1)
    cells, side = torch.multinomial(ink + 1e-4, 1)[:, 0].tolist(), glyphs.shape[-1]
    corners = (torch.tensor([divmod(cell, side // 4) for cell in cells]) * 4 - CROP // 2).clamp(
        4, side - CROP
    )
    places = (corners - torch.randint(4, corners.shape)).tolist()
    return torch.stack([g[:, y : y + CROP, x : x + CROP] for g, (y, x) in zip(glyphs, places, strict=True)])


def worn(pieces: Tensor, least: float, most: float) -> Tensor:
    """`pieces` with round corners, short tips and uneven edges, each to its own degree."""

    def noise(channels: int, cells: int) -> Tensor:
        coarse = torch.randn(len(pieces), channels, cells, cells, device=pieces.device)
        return resize(coarse, size_of(pieces), "bicubic") * torch.rand_like(pieces[..., :1, :1])

    result = warp(pieces, (0.6 * noise(2, 6) + 0.55 * noise(2, 12)) * 2 / CROP, "border")
    # Small blurs, each cut again, round a corner off without thinning a hairline.
    degree = least + (most - least) * torch.rand_like(pieces[..., :1, :1])
    for _ in range(3):
        share = (degree + 0.5 * noise(1, 5)).clamp(0, 1)
        result = crisp(torch.lerp(blur(result, 0.6), blur(result, 1.9), share) - 0.49 + 0.04 * noise(1, 8))
    return result
