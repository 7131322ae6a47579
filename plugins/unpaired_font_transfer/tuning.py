"""Fitting the pretrained generator to one user's samples."""

import copy

import torch
from torch import Tensor, nn

from glyphstyle.imaging.filters import coordinates, crisp, halved, pooled, size_of, slopes, warp
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course
from glyphstyle.interface.tensors import Glyphs, Style
from glyphstyle.learning.layers import stored
from glyphstyle.learning.loop import fit
from glyphstyle.quality.measures import overlap, stroke_widths
from glyphstyle_plugins.unpaired_font_transfer.components import Components
from glyphstyle_plugins.unpaired_font_transfer.discriminator import FROM_SAMPLE, FROM_SOURCE
from glyphstyle_plugins.unpaired_font_transfer.finisher import Finisher
from glyphstyle_plugins.unpaired_font_transfer.flow import GRID, register, rigidity_of
from glyphstyle_plugins.unpaired_font_transfer.letterform import BATCH, Letterform, in_batches, planned
from glyphstyle_plugins.unpaired_font_transfer.losses import compare, ink_losses, remaining
from glyphstyle_plugins.unpaired_font_transfer.networks import place
from glyphstyle_plugins.unpaired_font_transfer.pretraining import ADVERSARIAL, Pretrained
from glyphstyle_plugins.unpaired_font_transfer.skeletons import Skeletons, knows

STEPS = {"quick": 50, "normal": 500, "best": 3000}
PIECES, FINISHING_RATE = 24, 1e-3  # for the finisher, which takes as many steps
FINISHED = {"quick": 48, "normal": 256, "best": 1024}  # samples that it learns from
FORGOTTEN = 0.5  # share of the layout's tuning that is undone, since components generalize from it better
ALIGNED = 0.8  # overlap with a sample from which its drawing teaches the finisher
FEWEST_REFERENCES, MOST_REFERENCES = 8, 640  # pairs; the time to fit them grows with the cube
MOST_EPOCHS = 40  # more, and a few samples are learned by heart
RATE, UNPAIRED_RATE = 6e-4, 1e-4  # faster, and `L_TID` teaches the generator to change nothing
# Pixels by which a drawn edge ripples, and a long one strays from true: in a written and a built face.
TRACING = {"unevenness": (0.35, 0.5), "drift": (0.1, 1.0)}
ZOOM, SHIFT = 0.05, 0.03
WEIGHTS = {"gan_weight": ADVERSARIAL, "const_weight": 0.01, "tid_weight": 0.1, "tv_weight": 0.01}
UNPAIRED = (0.0, 0.2)  # share of unpaired steps when all samples are known, and when none is
STRONG = 0.02  # the same with strong pairing, which is the paper's method whole
ALIKE, UNLIKE = 0.005, 0.025  # shares of stray ink between which a pair stops teaching strokes


class Lesson:
    """The samples, and the losses by which they teach `form`."""

    def __init__(self, pretrained: Pretrained, samples: Glyphs, source: Glyphs, context: Context) -> None:
        self.networks, self.device = pretrained, context.device
        self.weights = {name: float(context.settings.get(name, usual)) for name, usual in WEIGHTS.items()}
        # Beside pairs, `L_GAN` measures as no help, so it has to be asked for.
        self.judges_pairs = bool(context.settings.keys() & {"pairing", "gan_weight"})
        self.targets, self.sources = samples.coverage.to(self.device), source.coverage.to(self.device)
        rows = {label: row for row, label in enumerate(source.labels)}
        self.partners = torch.tensor([rows.get(label, -1) if label else -1 for label in samples.labels])
        self.alike, self.skeletons = torch.ones(len(samples)), dict[int, Tensor]()
        self.form, self.plain = self._like(self.targets), self._like(self.sources)
        self.plain.generator, self.first_code = (
            copy.deepcopy(pretrained.generator),
            self.form.code.detach().clone(),
        )

    def _like(self, glyphs: Tensor) -> Letterform:
        """The letterform that the style encoder reads from `glyphs`."""
        some, encoder = glyphs[torch.randperm(len(glyphs))[:128]], self.networks.style_encoder
        form = Letterform(self.networks.generator, self.networks.inspector).to(self.device)
        form.code.copy_(encoder.code(in_batches(encoder, some, 32).mean(0)))
        form.rigidity.copy_(rigidity_of(some[:64]))
        return form

    def starts(self, rows: Tensor, paired: Tensor) -> Tensor:
        """For each sample, the source's glyph if `paired`, and else the sample redrawn like the source."""
        if new := [row for row in rows[~paired].tolist() if row not in self.skeletons]:
            with torch.no_grad():
                self.skeletons |= zip(new, self.plain(self.targets[new]).to(self.device), strict=True)
        chosen = zip(rows.tolist(), self.partners[rows].tolist(), paired, strict=True)
        return torch.stack(
            [self.sources[other] if own else self.skeletons[row] for row, other, own in chosen]
        )

    def paired_losses(self) -> dict[str, Tensor]:
        """A sample beside the source's glyph teaches layout, and strokes too where they are built alike.

        Where they are not, as in a running hand, it would teach a blur. The sample redrawn like the source
        matches it stroke for stroke, and needs no name.
        """
        rows = torch.randint(len(self.targets), (BATCH,))
        known = self.partners >= 0
        paired = known[rows] & (2 * torch.rand(BATCH) < 1 + self.alike[rows])
        both = torch.cat([self.starts(rows, paired), self.targets[rows]], 1)
        start, target = shifted_and_scaled(both).chunk(2, 1)
        each = compare(self.form.generator, start, target, *self.form.settings(BATCH))
        trust = ((UNLIKE - each.stray_ink()) / (UNLIKE - ALIKE)).clamp(0, 1).cpu()
        self.alike[rows[paired]] = trust[paired]
        places = (paired | (known.float().mean() < 0.2)).to(self.device)
        judged = (
            self._adversarial(target[:3], each.logits[:3], [FROM_SOURCE] * 3) if self.judges_pairs else {}
        )
        return judged | {
            "layout": (each.layout * places).mean() + each.smoothness.mean(),
            "strokes": ((each.strokes + each.overlap) * trust.where(paired, 1).to(self.device)).mean(),
        }

    def unpaired_losses(self) -> dict[str, Tensor]:
        """The paper's four, on source glyphs and samples that have nothing to do with each other."""
        half, generator = BATCH // 2, self.form.generator
        source, target, real = (
            shifted_and_scaled(glyphs[torch.randint(len(glyphs), (count,))])
            for glyphs, count in ((self.sources, half), (self.targets, half), (self.targets, BATCH))
        )
        code, rigidity = self.form.settings(BATCH)
        with torch.no_grad():  # without pairs nothing says where a stroke belongs, so the layout stays
            moved = place(source, generator.plan(source, code[:half]), rigidity[:half])[1]
        logits = generator.ink(torch.cat([moved, halved(target)]), code.detach())
        drawn, content = logits[:half].sigmoid(), self.networks.content_encoder
        return self._adversarial(real, logits, [FROM_SOURCE] * half + [FROM_SAMPLE] * half) | {
            "constancy": self.weights["const_weight"]
            * (content(drawn) - content(source)).square().sum(1).mean(),
            "identity": self.weights["tid_weight"]
            * torch.stack(ink_losses(logits[half:], target)).sum(0).mean(),
            "total_variation": self.weights["tv_weight"] * torch.cat(slopes(drawn)).abs().mean(),
        }

    def _adversarial(self, real: Tensor, logits: Tensor, kinds: list[int]) -> dict[str, Tensor]:
        if not self.weights["gan_weight"]:
            return {}
        judge, code = self.networks.discriminator, self.form.settings(len(logits))[0]
        return {
            "gan": self.weights["gan_weight"] * judge.gan_loss(logits, code),
            "discriminator": 0.1
            * judge.own_loss(real, logits, code, torch.tensor(kinds, device=self.device)),
        }


def tune(pretrained: Pretrained, samples: Glyphs, source: Glyphs, context: Context) -> Style:
    pretrained.content_encoder.requires_grad_(False)
    pretrained.inspector.requires_grad_(False)
    lesson = Lesson(pretrained, samples, source, context)
    known, form = lesson.partners >= 0, lesson.form
    unpaired = UNPAIRED[1] + (UNPAIRED[0] - UNPAIRED[1]) * float(known.float().mean())
    steps, rate = min(STEPS[context.effort], MOST_EPOCHS * len(samples) // BATCH), RATE
    if (pairing := context.settings.get("pairing")) == "strong":
        unpaired = STRONG
    elif pairing in ("soft", "random"):
        unpaired, steps, rate = 1, steps // 4 + 1, UNPAIRED_RATE

    def losses() -> dict[str, Tensor]:
        return lesson.unpaired_losses() if torch.rand(()) < unpaired else lesson.paired_losses()

    tuned = nn.ModuleList([form, pretrained.discriminator])
    fit(Course(tuned, losses, rate), steps, context, "Learning the letterform")
    form.finisher = _finisher(lesson, pretrained.finisher, context)
    rows = known.nonzero()[:, 0][torch.randperm(int(known.sum()))]
    paired = source.take(lesson.partners[rows[:MOST_REFERENCES]].tolist())
    if len(paired) >= FEWEST_REFERENCES:
        form.components = _components(
            lesson, pretrained.skeletons, paired, lesson.targets[rows[: len(paired)]]
        )
        form.skeletons = pretrained.skeletons
    if len(rows) >= min(16, len(samples)):
        _match_weight(form, paired.take(range(min(48, len(paired)))), lesson.targets[rows[:48]], by_ink=True)
    else:
        _match_weight(
            form, source.take(torch.randperm(len(source))[:48].tolist()), lesson.targets[:256], False
        )
    built = float(form.rigidity.min())
    settings = {name: low + built * (high - low) for name, (low, high) in TRACING.items()}
    return Style(stored(form), samples.em, settings=settings)


def _finisher(lesson: Lesson, finisher: Finisher, context: Context) -> Finisher:
    pairs = []
    for rows in torch.randperm(len(lesson.targets))[: FINISHED[context.effort]].split(BATCH):
        target, paired = lesson.targets[rows], (lesson.partners[rows] >= 0) & (lesson.alike[rows] > 0.5)
        drawn = lesson.form(lesson.starts(rows, paired)).to(lesson.device)
        for cells in GRID, 2 * GRID:
            drawn = crisp(warp(drawn, register(drawn, target, cells)) - 0.5)
        pairs.append(torch.cat([target, drawn * (overlap(drawn, target) > ALIGNED).view(-1, 1, 1, 1)], 1))
    both, code = torch.cat(pairs), lesson.form.code.detach()[None]

    def losses() -> dict[str, Tensor]:
        return {"finish": finisher.loss(both[torch.randint(len(both), (PIECES,))], code)}

    steps = min(STEPS[context.effort], MOST_EPOCHS * len(both) // 4)
    fit(Course(finisher, losses, FINISHING_RATE), steps, context, "Learning its corners")
    return finisher


def _components(lesson: Lesson, skeletons: Skeletons, sources: Glyphs, targets: Tensor) -> Components:
    form, measured = lesson.form, []
    for tuned, pretrained in zip(
        form.generator.layout.parameters(), lesson.plain.generator.layout.parameters(), strict=True
    ):
        tuned.lerp_(pretrained, FORGOTTEN)
    for source, target in zip(
        sources.coverage.to(lesson.device).split(BATCH), targets.split(BATCH), strict=True
    ):
        code, rigidity = form.settings(len(source))
        plan = form.generator.plan(source, code)
        moved = place(source, plan, rigidity)[1]
        left = pooled(remaining(target, form.generator.ink(moved, code), moved, rigidity), GRID)
        untuned = lesson.plain.generator.plan(source, lesson.first_code.expand_as(code))
        measured.append((*planned(source, plan, skeletons), left, left + untuned - plan))
    glyphs, kinds, left, unseen = map(torch.cat, zip(*measured, strict=True))
    components = Components(len(glyphs)).to(lesson.device)
    components.fit(glyphs, kinds, knows(sources.labels, glyphs), left, unseen)
    return components


def _match_weight(form: Letterform, starts: Glyphs, targets: Tensor, by_ink: bool) -> None:
    """Cut the logits where strokes are as wide as the samples' and, `by_ink`, cover as much."""

    def weight(glyphs: Tensor) -> Tensor:
        return stroke_widths(glyphs).mean() * (glyphs.mean() if by_ink else 1)

    logits, wanted = form.logits(starts.coverage, starts.labels), weight(targets)
    low, high = -1.0, 1.5  # further down counters fill, and further up hairlines break
    for _ in range(5):
        middle = (low + high) / 2
        low, high = (middle, high) if weight(form.finished(logits - middle)) > wanted else (low, middle)
    form.threshold.fill_((low + high) / 2)


def shifted_and_scaled(glyphs: Tensor) -> Tensor:
    """The paper's augmentation against mode collapse, the same for all channels."""
    zoom, shift = (torch.rand(len(glyphs), 2, 1, 1, device=glyphs.device) * 2 - 1 for _ in range(2))
    return warp(glyphs, ZOOM * zoom * coordinates(size_of(glyphs), glyphs.device) + SHIFT * shift)
