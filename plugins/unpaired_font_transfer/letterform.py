"""What a saved letterform holds, and drawing with it."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from glyphstyle.imaging.filters import blur, crisp, halved, warp
from glyphstyle.interface.tensors import Style
from glyphstyle.learning.layers import Block, with_weights
from glyphstyle_plugins.unpaired_font_transfer.components import Components
from glyphstyle_plugins.unpaired_font_transfer.finisher import Finisher
from glyphstyle_plugins.unpaired_font_transfer.flow import then
from glyphstyle_plugins.unpaired_font_transfer.inspector import Inspector
from glyphstyle_plugins.unpaired_font_transfer.networks import CODE, Generator, place
from glyphstyle_plugins.unpaired_font_transfer.skeletons import Skeletons, knows

BATCH = 8


def in_batches(network: Callable[[Tensor], Tensor], glyphs: Tensor, size: int = BATCH) -> Tensor:
    return torch.cat([network(part) for part in glyphs.split(size)])


def planned(source: Tensor, plan: Tensor, skeletons: Skeletons) -> tuple[Tensor, Tensor]:
    """The source at half size and its pretrained skeletons, both moved by `plan`."""
    kinds = skeletons(source)
    return warp(halved(source), plan), warp(kinds.flatten(1, 2), plan, "border").view_as(kinds)


class Letterform(nn.Module):
    """The generator with one letterform's code. The inspector is kept too: it decides what is redrawn."""

    rigidity: Tensor
    threshold: Tensor

    def __init__(self, generator: Generator, inspector: Inspector) -> None:
        super().__init__()
        self.generator, self.inspector = generator, inspector
        self.finisher: Finisher | None = None
        self.skeletons: Skeletons | None = None
        self.components: Components | None = None
        self.code = nn.Parameter(torch.zeros(CODE))
        self.register_buffer("rigidity", torch.ones(2))
        self.register_buffer("threshold", torch.zeros(()))

    def settings(self, count: int) -> tuple[Tensor, Tensor]:
        return self.code.expand(count, -1), self.rigidity.expand(count, -1)

    def logits(self, source: Tensor, labels: Sequence[str] = (), caution: float = 0) -> Tensor:
        """Blurred just enough to hide the cells in which the generator draws.

        With `caution`, the strokes stay nearer the source's places, where they have more room.
        """

        def draw(part: Tensor, known: Tensor) -> Tensor:
            code, rigidity = self.settings(len(part))
            plan = self.generator.plan(part, code)
            if self.components and self.skeletons:
                plan = then(plan, self.components(*planned(part, plan, self.skeletons), known))
            return blur(self.generator.ink(place(part, (1 - caution) * plan, rigidity)[1], code), 0.7)

        source = source.to(self.code.device)
        known = knows(labels, source).split(2 * BATCH)
        return torch.cat([*map(draw, source.split(2 * BATCH), known, strict=True)])

    def finished(self, logits: Tensor) -> Tensor:
        if (finisher := self.finisher) is None:
            return crisp(logits)
        return in_batches(lambda part: crisp(blur(finisher(crisp(part), self.code[None]), 0.5)), logits)

    def forward(self, source: Tensor, labels: Sequence[str] = (), caution: float = 0) -> Tensor:
        return self.finished(self.logits(source, labels, caution) - self.threshold).cpu()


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
    if style.engine_version >= 3:
        form.finisher = Finisher()
    if "components.references" in tensors:
        form.skeletons, form.components = Skeletons(), Components(len(tensors["components.references"]))
    return with_weights(form, tensors, device)
