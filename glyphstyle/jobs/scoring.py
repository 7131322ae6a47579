"""The scores of trials. The default engines' own weights read the glyphs, whoever made them."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.host import host
from glyphstyle.imaging.filters import crisp, squared
from glyphstyle.interface.context import Context
from glyphstyle.interface.tensors import Glyphs, Painted
from glyphstyle.jobs.engines import Engine
from glyphstyle.jobs.trials import Trial
from glyphstyle.quality.measures import overlap
from glyphstyle.quality.scores import frechet, pixel_scores
from glyphstyle.read.grid import grid

BATCH = 32


def score(trials: Sequence[Trial], context: Context) -> dict[str, float]:
    """Means over `trials`. An effect's shapes are those of the lettering that is found in it."""
    reader, finder = (Engine(host().engine(None, kind), context.plain()) for kind in ("letterform", "effect"))
    each: defaultdict[str, list[float]] = defaultdict(list)
    features: defaultdict[str, list[Tensor]] = defaultdict(list)

    def lettering(picture: Tensor) -> Tensor:
        if picture.shape[1] == 1:
            return picture
        return finder.destylize(Painted(F.pad(picture.clamp(0, 1), [0, 0, 0, 0, 0, 1], value=1)))

    def glyphs(shapes: Sequence[Tensor]) -> Glyphs:
        return Glyphs(
            crisp(torch.cat([squared(shape, reader.side) for shape in shapes]) - 0.5), *grid(reader.side)
        )

    for start in context.reporter.track(range(0, len(trials), BATCH), "Scoring"):
        batch = trials[start : start + BATCH]
        made, true = [lettering(trial.made) for trial in batch], [lettering(trial.true) for trial in batch]
        for trial, shape in zip(batch, made, strict=True):
            iou = overlap(shape, trial.true if trial.true.shape[1] == 1 else trial.plain)
            for name, value in (pixel_scores(trial.made, trial.true) | {"iou": iou}).items():
                each[name].append(float(value))
        plain = glyphs([trial.plain for trial in batch])
        for name, shapes in ("faults", glyphs(made)), ("true_faults", glyphs(true)):
            verdicts = reader.check(shapes, plain)
            each[name] += [verdict.doubtful for verdict in verdicts]
            features[name].append(reader.embed(shapes.coverage))
    distance = frechet(*map(torch.cat, features.values()))
    return {name: fmean(values) for name, values in each.items()} | {"frechet": distance}
