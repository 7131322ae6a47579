"""The network that compares a glyph's strokes with its source's, and the planted faults that teach it."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.filters import coordinates, grown, resize, warp
from glyphstyle.interface.engines import FAULTS
from glyphstyle.learning.device import mixed_precision
from glyphstyle.learning.layers import Conv
from glyphstyle.quality.measures import stroke_widths
from glyphstyle_plugins.unpaired_font_transfer.flow import register
from glyphstyle_plugins.unpaired_font_transfer.networks import UNet

SEEN, CELL = 128, 4  # pixels a side, and to a cell of the answer
ODDS = (
    6,
    3,
    3.5,
    1.2,
    2.5,
    1,
    0.5,
)  # of a training glyph being sound, or having each fault: the hard ones most
SMALLEST = 5  # pixels; a smaller change is no fault


class Inspector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.unet, self.head = UNet((24, 40, 64, 64), 1, inputs=2, code=0), Conv(40, 1 + len(FAULTS))

    def forward(self, glyphs: Tensor, source: Tensor) -> Tensor:
        """`[N, 1 + len(FAULTS), h, w]`: the logits of each cell being sound, or having each fault."""
        glyphs, source = (resize(part, (SEEN, SEEN)) for part in (glyphs, source))
        both = torch.cat([glyphs, warp(source, register(source, glyphs))], 1)
        with mixed_precision(both.device, always=True):
            return self.head(self.unet(both)).float()

    def loss(self, glyphs: Tensor, source: Tensor) -> Tensor:
        faulty, marks = plant_faults(resize(glyphs, (SEEN, SEEN)))
        logits = self(faulty, source)
        # A glyph is judged by its worst cell, so that is trained too.
        worst = (logits[:, 1:].logsumexp(1) - logits[:, 0]).amax((1, 2))
        verdict = F.binary_cross_entropy_with_logits(worst, (marks.amax((1, 2)) > 0).float())
        return 10 * F.cross_entropy(logits, marks) + 0.3 * verdict


def plant_faults(glyphs: Tensor) -> tuple[Tensor, Tensor]:
    """`glyphs` `[N, 1, SEEN, SEEN]`, most with one fault; and for each cell 0, or 1 + its fault's index."""
    count, device = len(glyphs), glyphs.device

    def dice(low: float, high: float) -> Tensor:
        return low + (high - low) * torch.rand(count, 1, 1, 1, device=device)

    kinds = torch.multinomial(glyphs.new_tensor(ODDS), count, replacement=True).view(-1, 1, 1, 1)
    lost, added, broken, merged, filled, speck = (kinds == 1 + index for index in range(len(FAULTS)))
    width = stroke_widths(glyphs).view(-1, 1, 1, 1).clamp(2, 14)
    narrow, wide = ((1 - grown(1 - grown(glyphs, radius), radius)) - glyphs for radius in (3, 11))
    clear = (1 - grown(glyphs, 2)) * torch.where(dice(0, 1) < 0.8, wide, grown(glyphs, 16))
    where = torch.where(lost | broken, glyphs, torch.where(merged, narrow, torch.where(filled, wide, clear)))
    seed = ((where > 0.9) * torch.rand_like(glyphs)).flatten(1).argmax(1).view(-1, 1, 1, 1)
    x, y = ((coordinates((SEEN, SEEN), device) + 1) * SEEN / 2 - 0.5).chunk(2, 1)
    x, y = x - seed % SEEN, y - seed // SEEN

    # The ink's own direction at the seed, from its second moments there.
    near = glyphs * (x.square() + y.square() < (1.3 * width + 2).square())
    turn, stretch = ((near * m).sum((2, 3), keepdim=True) for m in (2 * x * y, x.square() - y.square()))
    free = torch.where(dice(0, 1) < 0.6, dice(0, 2).floor() * math.pi / 2, dice(0, math.pi))
    angle = torch.where((lost | broken) & (dice(0, 1) < 0.85), torch.atan2(turn, stretch) / 2, free)
    along, across = (x * angle.cos() + y * angle.sin()).abs(), (y * angle.cos() - x * angle.sin()).abs()

    def box(length: Tensor, breadth: Tensor) -> Tensor:
        return (length - along + 0.5).clamp(0, 1) * (breadth - across + 0.5).clamp(0, 1)

    # What the seed reaches through ink, or through paper: a whole dot or stroke, or a counter.
    medium, flood = where > 0.3, ((x == 0) & (y == 0)).float()
    for _ in range(28):
        flood = grown(flood, 1) * medium
    flood = grown(flood, 1)
    aside = torch.cat([-angle.sin(), angle.cos()], 1) * (1.3 * width + 1) * 2 / SEEN
    crossing = torch.minimum(warp(glyphs, aside), warp(glyphs, -aside)) * (dice(0, 1) < 0.7)
    stroke = torch.where(
        dice(0, 1) < 0.3, flood, box(dice(7, 36), width * dice(0.8, 1.3) + 1) * (1 - crossing)
    )
    places = coordinates((SEEN, SEEN), device) * torch.cat([free.cos(), free.sin()], 1)
    outward = places.sum(1, keepdim=True) * dice(-1, 1).sign()
    cropped = outward > (outward * (glyphs > 0.5)).amax((2, 3), keepdim=True) - dice(0.12, 0.3)
    stroke = torch.where(dice(0, 1) < 0.25, cropped, stroke)
    erased = lost * stroke + broken * box(dice(0.8, 3.5), width * dice(1, 1.6) + 1)
    bar = box(dice(5, 18), width * dice(0.35, 0.6))
    borrowed = torch.where(dice(0, 1) < 0.75, bar, glyphs.roll(1, 0) * box(dice(8, 22), width + 1))
    bridge = torch.where(dice(0, 1) < 0.7, flood, grown(narrow, 1)) * box(dice(2.5, 14), dice(4, 12))
    dot = (dice(1.2, 3.5) - torch.hypot(x, y) + 0.5).clamp(0, 1)
    faulty = torch.maximum(
        glyphs * (1 - erased), added * borrowed + merged * bridge + filled * flood + speck * dot
    )
    changed = ((faulty - glyphs).abs() > 0.5).float()
    real = changed.sum((1, 2, 3), keepdim=True) >= SMALLEST
    return faulty.where(real, glyphs), (F.max_pool2d(changed, CELL).long() * kinds * real)[:, 0]
