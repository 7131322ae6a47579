"""The stroke check: whether a redrawn glyph is still the source's character."""

from __future__ import annotations

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import rim_of, slopes
from glyphstyle.interface.engines import FAULTS
from glyphstyle.quality.measures import has_ink

# Weight changes the area of strokes but hardly the length of their outline; loss and merging both shorten it.
SHORTEST, LONGEST = 0.5, 1.8
DOUBTFUL = 0.13  # mean belief in a fault, over four cells, that finds about nine planted faults in ten


@dataclass(frozen=True, order=True)
class Verdict:
    doubt: float
    """From 0 for a sound glyph to 1; 2 for a wreck, which must not go into a font."""
    fault: str
    """The likeliest one."""

    @property
    def doubtful(self) -> bool:
        return self.doubt > DOUBTFUL

    @property
    def wrecked(self) -> bool:
        return self.doubt > 1


def judge(drawn: Tensor, source: Tensor, beliefs: Tensor | None = None) -> list[Verdict]:
    """One verdict for each glyph. `beliefs` `[N, len(FAULTS), h, w]` are what an inspector saw."""
    ours, theirs = (torch.hypot(*slopes(F.avg_pool2d(g, 2))).sum((1, 2, 3)) for g in (drawn, source))
    clipped, touching = (rim_of(glyphs).amax((1, 2)) > 0.5 for glyphs in (drawn, source))
    gross = [
        (~has_ink(drawn), Verdict(2, "blank")),
        (ours < SHORTEST * theirs, Verdict(2, "blob or lost part")),
        (ours > LONGEST * theirs, Verdict(2, "noise")),
        (clipped & ~touching, Verdict(1, "clipped")),
    ]
    cells = (
        torch.zeros(len(drawn), len(FAULTS), 1) if beliefs is None else F.avg_pool2d(beliefs, 2, 1).flatten(2)
    )
    doubts, worst = cells.sum(1).clamp(max=1).max(1)
    fine = [
        Verdict(float(doubts[row]), FAULTS[int(cells[row, :, cell].argmax())])
        for row, cell in enumerate(worst)
    ]
    return [next((verdict for found, verdict in gross if found[row]), own) for row, own in enumerate(fine)]
