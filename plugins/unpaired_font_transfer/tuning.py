"""Fitting the pretrained generator to one user's samples."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from glyphstyle.imaging.filters import blur, coordinates, crisp, size_of, warp
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course
from glyphstyle.interface.tensors import Glyphs, Style
from glyphstyle.learning.layers import stored
from glyphstyle.learning.loop import fit
from glyphstyle.quality.measures import stroke_widths
from glyphstyle_plugins.unpaired_font_transfer.flow import rigidity_of
from glyphstyle_plugins.unpaired_font_transfer.losses import compare
from glyphstyle_plugins.unpaired_font_transfer.networks import CODE, SIDE, Generator, Pretrained

STEPS = {"quick": 80, "normal": 500, "best": 2000}
MOST_EPOCHS = 60  # more, and a few samples are learned by heart
BATCH = 8
RATE = 6e-4
ALIKE, UNLIKE = 0.005, 0.025  # shares of stray ink between which a pair stops teaching strokes
PROBES = 8  # samples on which the pretrained letterforms are compared


class Letterform(nn.Module):
    """The generator with the code of one letterform: what a saved style holds."""

    rigidity: Tensor
    threshold: Tensor

    def __init__(self, generator: Generator) -> None:
        super().__init__()
        self.generator = generator
        self.code = nn.Parameter(torch.zeros(CODE))
        self.register_buffer("rigidity", torch.ones(2))
        self.register_buffer("threshold", torch.zeros(()))

    def settings(self, count: int) -> tuple[Tensor, Tensor]:
        return self.code.expand(count, -1), self.rigidity.expand(count, -1)

    def logits(self, source: Tensor) -> Tensor:
        """Blurred just enough to hide the cells in which the generator draws."""
        source = source.to(self.code.device)
        return torch.cat(
            [blur(self.generator(part, *self.settings(len(part))), 0.7) for part in source.split(BATCH)]
        )

    def forward(self, source: Tensor) -> Tensor:
        return crisp(self.logits(source) - self.threshold).cpu()


def tune(pretrained: Pretrained, samples: Glyphs, source: Glyphs, context: Context) -> Style:
    """Learn from two kinds of pair.

    A sample beside the source's glyph teaches layout, and strokes too where the two are built alike. Where
    they are not, as in a running hand, it would teach a blur. So each sample is also redrawn as a plain
    glyph, which matches it stroke for stroke and needs no name.
    """
    form = Letterform(pretrained.generator).to(context.device)
    targets = samples.coverage.to(context.device)
    form.code.copy_(pretrained.codes[0])
    parts = context.reporter.track(targets.split(BATCH), "Finding the samples' skeletons")
    skeletons = torch.cat([form(part) for part in parts]).to(context.device)
    rows = {label: row for row, label in enumerate(source.labels)}
    named = torch.tensor([label in rows for label in samples.labels], device=context.device)
    starts = skeletons.clone()
    starts[named] = source.coverage[[rows[c] for c in samples.labels if c in rows]].to(context.device)

    some = torch.randperm(len(targets))[:64]
    form.rigidity.copy_(rigidity_of(targets[some]))
    _start_from_nearest(form, pretrained, starts[some[:PROBES]], targets[some[:PROBES]], context)
    alike = torch.ones_like(named, dtype=torch.float32)

    def losses() -> dict[str, Tensor]:
        rows = torch.randint(len(targets), (BATCH,), device=context.device)
        paired = named[rows] & (2 * torch.rand(BATCH, device=context.device) < 1 + alike[rows])
        start = starts[rows].where(paired.view(-1, 1, 1, 1), skeletons[rows])
        start, target = _shifted_and_scaled(torch.cat([start, targets[rows]], 1)).chunk(2, 1)
        each = compare(form.generator, start, target, *form.settings(BATCH))
        trust = ((UNLIKE - each.stray_ink()) / (UNLIKE - ALIKE)).clamp(0, 1)
        alike[rows[paired]] = trust[paired]
        return {
            "layout": (each.layout * (paired | ~named.any())).mean() + each.smoothness.mean(),
            "strokes": ((each.strokes + each.overlap) * trust.where(paired, 1)).mean(),
        }

    steps = min(STEPS[context.effort], MOST_EPOCHS * len(targets) // BATCH)
    fit(Course(form, losses, RATE), steps, context, "Learning the letterform")
    _match_weight(form, starts[some[:32]], targets[some[:32]])
    return Style(stored(form), samples.em)


def _match_weight(form: Letterform, starts: Tensor, targets: Tensor) -> None:
    """Cut the logits where they give as much ink, in strokes as wide, as the samples have."""

    def weight(glyphs: Tensor) -> Tensor:
        return glyphs.mean() * stroke_widths(glyphs).mean()

    logits, wanted = form.logits(starts), weight(targets)
    low, high = -1.0, 1.5  # further down counters fill, and further up hairlines break
    for _ in range(5):
        middle = (low + high) / 2
        low, high = (middle, high) if weight(crisp(logits - middle)) > wanted else (low, middle)
    form.threshold.fill_((low + high) / 2)


def _start_from_nearest(
    form: Letterform, pretrained: Pretrained, starts: Tensor, targets: Tensor, context: Context
) -> None:
    """Take the code of the pretrained letterform that, at the samples' weight, draws them best."""
    scores = []
    for index in context.reporter.track(range(len(pretrained.codes)), "Comparing letterforms"):
        form.code.copy_(pretrained.codes[index])
        gap = (stroke_widths(targets).mean() - stroke_widths(form(starts[:2])).mean()) / (0.8 * SIDE)
        code = pretrained.code([index], gap.clamp(-0.008, 0.03).expand(1, 2))[0]
        form.code.copy_(code)
        each = compare(form.generator, starts, targets, *form.settings(len(starts)))
        scores.append((float((each.overlap + 0.3 * each.layout).mean()), index, code))
    form.code.copy_(min(scores)[2])


def _shifted_and_scaled(pairs: Tensor) -> Tensor:
    """The paper's augmentation, the same for both glyphs of a pair."""
    zoom, shift = (torch.rand(len(pairs), n, 1, 1, device=pairs.device) * 2 - 1 for n in (2, 2))
    return warp(pairs, 0.05 * zoom * coordinates(size_of(pairs), pairs.device) + 0.03 * shift)
