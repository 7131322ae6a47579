"""What a saved letterform holds, and drawing with it."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor, nn

from glyphstyle.imaging.filters import blur, crisp
from glyphstyle.interface.tensors import Style
from glyphstyle.learning.layers import Block, with_weights
from glyphstyle_plugins.unpaired_font_transfer.inspector import Inspector
from glyphstyle_plugins.unpaired_font_transfer.networks import CODE, Generator

BATCH = 8


def in_batches(network: Callable[[Tensor], Tensor], glyphs: Tensor, size: int = BATCH) -> Tensor:
    return torch.cat([network(part) for part in glyphs.split(size)])


class Letterform(nn.Module):
    """The generator with one letterform's code. The inspector is kept too: it decides what is redrawn."""

    rigidity: Tensor
    threshold: Tensor

    def __init__(self, generator: Generator, inspector: Inspector) -> None:
        super().__init__()
        self.generator, self.inspector = generator, inspector
        self.code = nn.Parameter(torch.zeros(CODE))
        self.register_buffer("rigidity", torch.ones(2))
        self.register_buffer("threshold", torch.zeros(()))

    def settings(self, count: int) -> tuple[Tensor, Tensor]:
        return self.code.expand(count, -1), self.rigidity.expand(count, -1)

    def logits(self, source: Tensor, caution: float = 0) -> Tensor:
        """Blurred just enough to hide the cells in which the generator draws.

        With `caution`, the strokes stay nearer the source's places, where they have more room.
        """

        def draw(part: Tensor) -> Tensor:
            code, rigidity = self.settings(len(part))
            moved = self.generator.place(part, code, rigidity, 1 - caution)[1]
            return blur(self.generator.ink(moved, code), 0.7)

        return in_batches(draw, source.to(self.code.device))

    def forward(self, source: Tensor, caution: float = 0) -> Tensor:
        return crisp(self.logits(source, caution) - self.threshold).cpu()


def unpacked(style: Style, device: str) -> Letterform:
    form, tensors = Letterform(Generator(), Inspector()), dict(style.tensors)
    if style.engine_version == 1:  # it has no normalization, and no inspector
        for block in form.generator.modules():
            if isinstance(block, Block):
                block.norm = nn.Identity()
        tensors = {
            n.replace("layout.head", "flow").replace("strokes.head", "head"): t for n, t in tensors.items()
        }
        del form.inspector
    return with_weights(form, tensors, device)
