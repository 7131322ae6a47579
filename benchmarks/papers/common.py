"""What the experiments share, with the plain U-Net that pix2pix, zi2zi and the second paper use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course
from glyphstyle.learning.device import mixed_precision
from glyphstyle.learning.layers import Conv, unfolded
from glyphstyle.learning.loop import Trainer

Outcome = dict[str, tuple[dict[str, float], Tensor]]
"""Rows by name: scores, if any, and some glyphs `[N, C, H, W]`."""
Norm = Callable[[int], nn.Module]
SIDE, SHOWN = 64, 10


@dataclass(frozen=True)
class Setting:
    source: str
    target: str
    others: tuple[str, ...]
    folder: Path
    length: float
    seed: int

    def train(self, course: Course, steps: int, factors: Mapping[str, float] | None = None) -> None:
        trainer = Trainer(course, Context(seed=self.seed), factors=factors)
        for _ in trainer.run(max(1, round(steps * self.length)), "Training"):
            pass


class UNet(nn.Module):
    """Pictures in 0..1 to pictures in 0..1."""

    def __init__(
        self, inputs: int, outputs: int, widths: tuple[int, ...], norm: Norm = nn.BatchNorm2d
    ) -> None:
        super().__init__()
        self.encoder = nn.ModuleList([Conv(inputs, widths[0], 5, 2)])
        self.encoder.extend(
            nn.Sequential(nn.LeakyReLU(0.2), Conv(a, b, 5, 2), norm(b)) for a, b in pairwise(widths)
        )
        self.ups = nn.ModuleList(
            Conv(a * (1 + bool(level)), 4 * b) for level, (a, b) in enumerate(pairwise(widths[::-1]))
        )
        self.norms = nn.ModuleList(map(norm, widths[-2::-1]))
        self.head = Conv(2 * widths[0], 4 * outputs)

    def encode(self, pictures: Tensor) -> list[Tensor]:
        levels = [2 * pictures - 1]
        with mixed_precision(pictures.device):
            for layer in self.encoder:
                levels.append(layer(levels[-1]))
        return levels[1:]

    def features(self, levels: list[Tensor]) -> Tensor:
        """What the last layer reads."""
        x = levels[-1]
        with mixed_precision(x.device):
            for up, norm, skip in zip(self.ups, self.norms, levels[-2::-1], strict=True):
                x = torch.cat([norm(unfolded(up(F.relu(x)))), skip], 1)
        return F.relu(x)

    def decode(self, levels: list[Tensor]) -> Tensor:
        return unfolded(self.head(self.features(levels).float())).sigmoid()

    def forward(self, pictures: Tensor) -> Tensor:
        return self.decode(self.encode(pictures))
