"""The stroke check: whether a redrawn glyph is still the source's character."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import halved, rim_of, size_of, slopes
from glyphstyle.interface.engines import FAULTS
from glyphstyle.interface.tensors import Glyphs
from glyphstyle.quality.measures import has_ink

# Weight changes the area of strokes but hardly the length of their outline; loss and merging both shorten it.
SHORTEST, LONGEST = 0.5, 1.8
ANOTHER = 0.4  # likeness; an inspector knows only faults in the right character
DOUBTFUL = 0.12  # mean belief in a fault, over four cells, that finds about nine planted faults in ten


@dataclass(frozen=True)
class Verdict:
    doubt: float
    """From 0 for a sound glyph to 1; 2 for a wreck, which must not go into a font."""
    fault: str
    """The likeliest one."""
    x: float = 0.5
    y: float = 0.5
    """Where it is, as shares of the picture from its top left."""

    def in_ems(self, glyph: Glyphs) -> Verdict:
        """With its place from the origin of `glyph`, y upward."""
        (height, width), (x, y) = size_of(glyph.coverage), glyph.origin
        return replace(self, x=(self.x * width - x) / glyph.em, y=(y - self.y * height) / glyph.em)

    @property
    def doubtful(self) -> bool:
        return self.doubt > DOUBTFUL

    @property
    def wrecked(self) -> bool:
        return self.doubt > 1


def doubtful_first(verdicts: Mapping[str, Verdict]) -> dict[str, str]:
    """The fault of each character that fails, the worst first."""
    worst = sorted(verdicts, key=lambda character: -verdicts[character].doubt)
    return {c: verdicts[c].fault for c in worst if verdicts[c].doubtful}


def judge(
    drawn: Tensor, source: Tensor, beliefs: Tensor | None = None, likeness: Tensor | None = None
) -> list[Verdict]:
    """One verdict for each glyph.

    `beliefs` `[N, len(FAULTS), h, w]` are what an inspector saw, and `likeness` `[N]` what a recogniser did.
    """
    ours, theirs = (torch.hypot(*slopes(halved(g))).sum((1, 2, 3)) for g in (drawn, source))
    clipped, touching = (rim_of(glyphs).amax((1, 2)) > 0.5 for glyphs in (drawn, source))
    gross = [
        (~has_ink(drawn), Verdict(2, "blank")),
        (ours < SHORTEST * theirs, Verdict(2, "blob or lost part")),
        (ours > LONGEST * theirs, Verdict(2, "noise")),
        (clipped & ~touching, Verdict(1, "clipped")),
        (
            (torch.ones(len(drawn)) if likeness is None else likeness) < ANOTHER,
            Verdict(1, "another character"),
        ),
    ]
    beliefs = torch.zeros(len(drawn), len(FAULTS), 2, 2) if beliefs is None else beliefs
    (rows, columns), fine = size_of(beliefs), []
    for cells in F.avg_pool2d(beliefs, 2, 1):
        y, x = divmod(int(cells.sum(0).argmax()), columns - 1)
        worst = cells[:, y, x]
        fine.append(
            Verdict(
                min(float(worst.sum()), 1), FAULTS[int(worst.argmax())], (x + 1) / columns, (y + 1) / rows
            )
        )
    return [next((verdict for found, verdict in gross if found[row]), own) for row, own in enumerate(fine)]
