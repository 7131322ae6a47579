"""A sample as it was given."""

from dataclasses import dataclass

import cv2
import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.quality.measures import stroke_widths

SPECK = 0.7  # of a square as wide as the strokes; less ink than that, on its own, is dirt


@dataclass(frozen=True)
class Picture:
    file: str
    """Its path within the samples' folder, and its cell if it comes from a sheet."""
    name: str
    """The character that its name spells, or `""`."""
    ink: Tensor
    """`[1, 1, H, W]` in bytes, because there may be thousands."""
    origin: tuple[float, float] | None = None
    """As in `Glyphs`, where it is a font's glyph."""

    @property
    def coverage(self) -> Tensor:
        return self.ink / 255


def cleaned(coverage: Tensor) -> Tensor:
    """`coverage` `[1, 1, H, W]` as a `Picture`'s ink, without specks and the paper's grain."""
    solid = coverage > 0.5
    _, parts, stats, _ = cv2.connectedComponentsWithStats(solid[0, 0].byte().numpy())
    kept = stats[:, cv2.CC_STAT_AREA] >= SPECK * float(stroke_widths(F.pad(coverage * solid, [1] * 4))) ** 2
    kept[0] = False
    near = cv2.dilate(
        kept.take(parts.astype(int)).astype("uint8"), cv2.getStructuringElement(cv2.MORPH_RECT, (5, 5))
    )
    return (255 * coverage * torch.from_numpy(near)).round().byte()
