"""Finding the lettering in a picture of any size."""

from __future__ import annotations

import cv2
import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import Size, crisp, over, resize, scaled, size_of
from glyphstyle.quality.measures import ink_boxes, stroke_widths
from glyphstyle_plugins.tetgan_effects.networks import Destylizer

SURVEY = (128, 224, 384)  # mean sides at which the whole picture is searched
HEIGHTS = (104, 120, 136)  # of the lettering, for the close looks: the range that training covers
MOST_PIXELS = 400_000  # in one look
CONTEXT = 0.1  # share of the lettering's height that is seen around it


def flattened(picture: Tensor) -> Tensor:
    """A premultiplied picture as RGB, on whichever of black and white shows it better."""
    tone = picture[:, :3].mean() / picture[:, 3].mean().clamp_min(1e-6)
    return over(picture, torch.full_like(picture[:, :3], float(tone < 0.4)))


def lettering_area(coverage: Tensor, size: Size) -> tuple[slice, ...]:
    """The part of a picture of `size` that holds the ink of `coverage`, which may be a smaller copy."""
    left, top, right, bottom = (ink_boxes(coverage)[0] * size[0] / coverage.shape[2]).tolist()
    air = max(CONTEXT * (bottom - top), 8)
    spans = (
        slice(max(0, int(low - air)), int(high + air) + 1) for low, high in ((top, bottom), (left, right))
    )
    return slice(None), slice(None), *spans


def _look(network: Destylizer, picture: Tensor, zoom: float, mirrored: bool) -> Tensor:
    """Logits of the ink, on the grid of `picture`, which the network sees `zoom` times as large."""
    size = size_of(picture)
    height, width = scaled(size, min(zoom, (MOST_PIXELS / (size[0] * size[1])) ** 0.5))
    seen = F.pad(resize(picture, (height, width), "bicubic"), [0, -width % 16, 0, -height % 16], "replicate")
    seen = seen.to(network.head.weight.device)
    logits = network(seen)[0]
    if mirrored:
        logits = (logits + network(seen.flip(3))[0].flip(3)) / 2
    return resize(logits[..., :height, :width].cpu().clamp(-5, 5), size, "bicubic")


def _doubt(logits: Tensor) -> float:
    """How much of the ink the network is unsure of."""
    likely = logits.sigmoid()
    return float((likely * (1 - likely))[likely > 0.05].sum() + 1) / float((likely > 0.5).sum() + 1e-6)


def find_ink(network: Destylizer, picture: Tensor) -> Tensor:
    """Coverage `[1, 1, H, W]` for a premultiplied `picture`: a search of the whole, then close looks."""
    picture, (height, width) = flattened(picture), size_of(picture)
    if picture.std((2, 3)).max() < 0.004:
        return torch.zeros_like(picture[:, :1])
    small = resize(picture, scaled((height, width), min(1, SURVEY[-1] / (height * width) ** 0.5)))
    side = small[0, 0].numel() ** 0.5
    rough = _without_specks(
        (min((_look(network, small, s / side, False) for s in SURVEY), key=_doubt) > 0).float()
    )
    if not rough.any():
        return torch.zeros_like(picture[:, :1])
    area = lettering_area(rough, (height, width))
    close = picture[area]
    tall = close.shape[2] / (1 + 2 * CONTEXT)
    logits = torch.stack([_look(network, close, size / tall, True) for size in HEIGHTS]).mean(0)
    coverage = torch.zeros_like(picture[:, :1])
    coverage[area] = crisp(logits)
    return _without_specks(coverage)


def _without_specks(coverage: Tensor) -> Tensor:
    """Drop parts, and fill holes, that are far smaller than a dot of the strokes' width."""
    least = 0.12 * float(stroke_widths(coverage)) ** 2
    for _ in range(2):  # the ink, then the paper
        _, parts, stats, _ = cv2.connectedComponentsWithStats((coverage[0, 0] > 0).byte().numpy())
        coverage = 1 - coverage * torch.from_numpy((stats[:, cv2.CC_STAT_AREA] >= least)[parts.astype(int)])
    return coverage
