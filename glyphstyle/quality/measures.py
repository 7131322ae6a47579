"""Measures of ink. Each takes coverage `[N, 1, H, W]` and answers for every glyph."""

from __future__ import annotations

import torch
from torch import Tensor

from glyphstyle.imaging.filters import slopes


def ink_boxes(coverage: Tensor) -> Tensor:
    """`[N, 4]`: left, top, right, bottom, in pixels. A blank glyph gets the whole grid."""
    ink = coverage[:, 0] > 0.5
    columns, rows = ink.any(1).byte(), ink.any(2).byte()
    right, bottom = (line.shape[1] - line.flip(1).argmax(1) for line in (columns, rows))
    return torch.stack([columns.argmax(1), rows.argmax(1), right, bottom], 1).float()


def ink_area(coverage: Tensor, air: float, zoom: float = 1) -> tuple[slice, ...]:
    """The index of the first glyph's ink and `air` pixels around it, in a picture `zoom` times as large."""
    left, top, right, bottom = (ink_boxes(coverage)[0] * zoom).tolist()
    spans = (slice(max(0, int(low - air)), int(high + air)) for low, high in ((top, bottom), (left, right)))
    return slice(None), slice(None), *spans


def has_ink(coverage: Tensor) -> Tensor:
    """`[N]`, boolean."""
    return coverage.amax((1, 2, 3)) > 0.5


def stroke_widths(coverage: Tensor) -> Tensor:
    """`[N]`: the mean width of the strokes in pixels, as twice the area over the perimeter."""
    return 2 * coverage.sum((1, 2, 3)) / torch.hypot(*slopes(coverage)).sum((1, 2, 3)).clamp_min(1e-6)


def overlap(a: Tensor, b: Tensor) -> Tensor:
    """`[N]`: intersection over union."""
    a, b = a > 0.5, b > 0.5
    return (a & b).sum((1, 2, 3)) / (a | b).sum((1, 2, 3)).clamp_min(1)
