"""Pretraining: turn any of many fonts into any other, read characters in all, and spot wrong strokes."""

import random
from collections.abc import Callable, Collection, Sequence

import torch
from torch import Tensor, nn

from glyphstyle.imaging.filters import crisp, resize, size_of
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course, TrainingData, Turn
from glyphstyle.learning.feed import Feed
from glyphstyle.quality.measures import has_ink
from glyphstyle_plugins.unpaired_font_transfer.batches import GROUP, Library, restyled, scrawled
from glyphstyle_plugins.unpaired_font_transfer.content import ContentEncoder
from glyphstyle_plugins.unpaired_font_transfer.discriminator import FROM_SAMPLE, FROM_SOURCE, Discriminator
from glyphstyle_plugins.unpaired_font_transfer.finisher import Finisher
from glyphstyle_plugins.unpaired_font_transfer.flow import register
from glyphstyle_plugins.unpaired_font_transfer.inspector import Inspector
from glyphstyle_plugins.unpaired_font_transfer.losses import compare
from glyphstyle_plugins.unpaired_font_transfer.networks import Generator, StyleEncoder, place
from glyphstyle_plugins.unpaired_font_transfer.skeletons import Mixes, Skeletons

CPU_BATCH, GPU_BATCH = 8, 48  # pairs in each part of a step
NAMESAKES = 16  # characters to tell apart, for each group
UNCHANGED = 0.06  # share of pairs that start from their own target, as in `L_TID`
JUDGED = 1 / 3  # share of a batch that the discriminator sees
ADVERSARIAL, ADVERSARIAL_FROM = 0.06, 0.3  # its weight, and the share of the steps after which it counts
VARIANT = 0.03  # stray ink, beyond its group's least, at which a pair counts for a third: a regional form
RATE = 1e-3
SHOWN = 2 * GROUP


class Pretrained(nn.Module):
    """What the weights file holds."""

    def __init__(self) -> None:
        super().__init__()
        self.generator, self.style_encoder, self.discriminator = Generator(), StyleEncoder(), Discriminator()
        self.content_encoder, self.inspector, self.finisher = ContentEncoder(), Inspector(), Finisher()
        self.skeletons, self.mixes = Skeletons(), Mixes()

    def skeleton_loss(self, relatives: Tensor, fonts: Tensor) -> Tensor:
        glyphs, others = relatives[:, :1] / 255, relatives[:, 1:].flatten(0, 1)[:, None] / 255
        moves = register(others, glyphs.repeat_interleave(len(fonts), 0)).unflatten(0, (len(glyphs), -1))
        return self.mixes.loss(
            self.skeletons(glyphs), glyphs, fonts, moves, has_ink(others).view(len(glyphs), -1)
        )

    def content_loss(self, namesakes: Tensor) -> Tensor:
        glyphs = scrawled((namesakes / 255).transpose(0, 1).flatten(0, 1)[:, None])
        return self.content_encoder.loss(*glyphs.chunk(2))

    def losses(self, batch: Sequence[Tensor], gan: float, off: Collection[str]) -> dict[str, Tensor]:
        pairs, rigidity, namesakes, relatives, fonts = batch
        source, target = (pairs / 255).chunk(2, 1)
        target, rigidity = restyled(target, rigidity.repeat_interleave(GROUP, 0))
        code = self._codes(target)
        same = torch.rand(len(target), device=target.device) < UNCHANGED
        each = compare(self.generator, target.where(same.view(-1, 1, 1, 1), source), target, code, rigidity)
        stray = each.stray_ink().where(~same, 1).view(-1, GROUP)
        trust = ((stray.amin(1, keepdim=True) - stray) / VARIANT).exp().flatten().where(~same, 1)
        few, kinds = slice(0, None, round(1 / JUDGED)), torch.where(same, FROM_SAMPLE, FROM_SOURCE)
        losses = {
            "layout": each.layout.mean(),
            "smoothness": each.smoothness.mean(),
            "strokes": ((each.strokes + each.overlap) * trust).sum() / trust.sum(),
        }
        judge, judged, none = self.discriminator, (each.logits[few], code[few]), code.new_zeros(())
        optional: dict[str, Callable[[], Tensor]] = {
            "discriminator": lambda: 0.1 * judge.own_loss(target[few], *judged, kinds[few]),
            "gan": lambda: gan * judge.gan_loss(*judged) if gan else none,
            "content": lambda: 0.1 * self.content_loss(namesakes),
            "finisher": lambda: self.finisher.loss(target, code.detach()),
            "inspector": lambda: 0.3 * self.inspector.loss(target, source),
            "skeletons": lambda: self.skeleton_loss(relatives, fonts),
        }
        return losses | {name: none if name in off else loss() for name, loss in optional.items()}

    def sheet(self, pairs: Tensor, rigidity: Tensor) -> Tensor:
        """Rows of sources, of their strokes moved, of drawings, and of targets."""
        source, target = (pairs[:SHOWN] / 255).chunk(2, 1)
        code = self._codes(target)
        moved = place(
            source, self.generator.plan(source, code), rigidity.repeat_interleave(GROUP, 0)[:SHOWN]
        )[1]
        drawn = crisp(self.finisher(crisp(self.generator.ink(moved, code)), code))
        return 1 - torch.stack([source, resize(moved, size_of(source)), drawn, target])

    def _codes(self, targets: Tensor) -> Tensor:
        traits = self.style_encoder(targets).unflatten(0, (-1, GROUP))
        return self.style_encoder.code((traits.sum(1, keepdim=True) - traits) / (GROUP - 1)).flatten(0, 1)


def pretraining(data: TrainingData, context: Context) -> Course:
    library, networks = Library(data.fonts, data.sources, context), Pretrained().to(context.device)
    groups = -(-(data.batch or (GPU_BATCH if context.device.startswith("cuda") else CPU_BATCH)) // GROUP)

    def make(chance: random.Random) -> list[Tensor]:
        pairs, rigidity = zip(*(library.group(chance) for _ in range(groups)), strict=True)
        relatives, numbers = library.relatives(chance, NAMESAKES * groups)
        glyphs = torch.cat(pairs), library.namesakes(chance, NAMESAKES * groups), relatives
        both, named, related = ((part * 255).round().byte() for part in glyphs)
        return [both, torch.stack(rigidity), named, related, numbers]

    feed, batch, gan = Feed(make, context), list[Tensor](), 0.0

    def prepare(turn: Turn) -> None:
        nonlocal batch, gan
        if data.pretrained and not turn.step:  # they belong to other fonts, and would pull the skeletons awry
            for table in networks.mixes.parameters():
                table.zero_()
        batch = feed.take(turn.number(), turn.parts)
        gan = ADVERSARIAL * (data.pretrained or turn.step >= ADVERSARIAL_FROM * turn.steps)

    def losses() -> dict[str, Tensor]:
        return networks.losses(batch, gan, data.off)

    return Course(networks, losses, RATE, prepare, lambda: networks.sheet(*batch[:2]))
