"""Whether a redrawn glyph is fit to go into a font."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import slopes
from glyphstyle.quality.measures import has_ink

# Weight changes the area of strokes but hardly the length of their outline; loss and merging both shorten it.
SHORTEST, LONGEST = 0.5, 1.8


def is_sound(drawn: Tensor, source: Tensor) -> Tensor:
    """`[N]`, boolean: false for a blank, a blob, noise, or a glyph that has lost much of itself."""
    ours, theirs = (torch.hypot(*slopes(F.avg_pool2d(g, 2))).sum((1, 2, 3)) for g in (drawn, source))
    return has_ink(drawn) & (ours > SHORTEST * theirs) & (ours < LONGEST * theirs)
