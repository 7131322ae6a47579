"""The outer layers of encoders and generators, which progressive training adds stage by stage."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.learning.layers import Block, Conv, unfolded


@dataclass(frozen=True)
class Stage:
    level: int = 0
    """Pictures have been halved this many times."""
    fade: float = 1
    """How far the newest layers have taken over."""


GROWN = Stage()


class Inlet(nn.Module):
    """Takes a picture of any stage down to the last of `widths`: an eighth of the full size."""

    def __init__(self, channels: int, widths: Sequence[int], blocks: bool = True) -> None:
        super().__init__()
        self.doors = nn.ModuleList(Conv(channels, width, 4, 2) for width in widths)
        self.blocks = nn.ModuleList(Block(width) if blocks else nn.ReLU() for width in widths[:-1])
        self.downs = nn.ModuleList(Conv(wide, wider, 3, 2) for wide, wider in pairwise(widths))

    def forward(self, pictures: Tensor, stage: Stage) -> list[Tensor]:
        """The features at each size, finest first."""
        x, levels = self.doors[stage.level](pictures), []
        for level in range(stage.level, len(self.downs)):
            levels.append(self.blocks[level](x))
            x = self.downs[level](levels[-1])
            if level == stage.level and stage.fade < 1:
                x = torch.lerp(self.doors[level + 1](F.avg_pool2d(pictures, 2)), x, stage.fade)
        return [*levels, x]


class Outlet(nn.Module):
    """The way back up from the last of `widths` to a picture, with an inlet's features as skips."""

    def __init__(self, channels: int, widths: Sequence[int], depth: int, code: int = 0) -> None:
        super().__init__()
        self.heads = nn.ModuleList(Conv(width, 4 * channels, gain=0.1) for width in widths)
        self.ups = nn.ModuleList(Conv(wider, 4 * wide, 1) for wide, wider in pairwise(widths))
        self.blocks = nn.ModuleList(
            nn.ModuleList(Block(width, code) for _ in range(depth)) for width in widths[:-1]
        )

    def forward(self, x: Tensor, skips: Sequence[Tensor], stage: Stage, code: Tensor | None = None) -> Tensor:
        coarser = x
        for level, skip in reversed(list(enumerate(skips, stage.level))):
            coarser, x = x, skip + unfolded(self.ups[level](x))
            for block in self.blocks[level].children():
                x = block(x, code)
        picture = unfolded(self.heads[stage.level](x)).float()
        if stage.fade < 1:
            earlier = unfolded(self.heads[stage.level + 1](coarser)).float()
            picture = torch.lerp(F.interpolate(earlier, scale_factor=2.0), picture, stage.fade)
        return picture
