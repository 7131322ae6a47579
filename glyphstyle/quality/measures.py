"""Measures of ink. Each takes coverage `[N, 1, H, W]` and answers for every glyph."""

import torch
from torch import Tensor

from glyphstyle.imaging.filters import blur, slopes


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


def stroke_directions(coverage: Tensor) -> Tensor:
    """`[N, 4, H, W]`: how much the edges near each pixel run upright, level and along either diagonal."""
    dx, dy = slopes(blur(coverage, 1.5))
    runs = torch.cat([dx, dy, 0.7 * (dx + dy), 0.7 * (dx - dy)], 1).abs()
    return blur(runs - 0.8 * runs.mean(1, keepdim=True), 1.5)


def letter_height(coverage: Tensor) -> float:
    """How many pixels tall one letter is, in a picture `[1, 1, H, W]` of a glyph, of lines or of a column."""
    ink, stroke = coverage[ink_area(coverage, 0)][0, 0] > 0.5, float(stroke_widths(coverage))
    height, width = ink.shape
    if height < 2 * stroke:  # a lone bar
        return min(width, 8 * stroke)
    if height > 1.8 * width > 8 * stroke:  # a column
        return width
    inked, lengths = ink.any(1).unique_consecutive(return_counts=True)
    bands = [band for band, full in zip(ink.split(lengths.tolist()), inked, strict=True) if full]
    # Blank rows also cross 三 and 吕, but a line of text is several strokes tall and has gaps of its own.
    lines = [
        len(b) for b in bands if len(b) > 4 * stroke and len(b.any(0).nonzero()[:, 0].diff().unique()) > 1
    ]
    return max(lines) if len(lines) > 1 else height


def overlap(a: Tensor, b: Tensor) -> Tensor:
    """`[N]`: intersection over union."""
    a, b = a > 0.5, b > 0.5
    return (a & b).sum((1, 2, 3)) / (a | b).sum((1, 2, 3)).clamp_min(1)
