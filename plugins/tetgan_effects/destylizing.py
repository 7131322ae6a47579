"""Finding the lettering in a picture of any size."""

from __future__ import annotations

import cv2
import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import Size, crisp, over, resize, rim_of, scaled, size_of
from glyphstyle.quality.measures import has_ink, ink_area, letter_height, stroke_widths
from glyphstyle_plugins.tetgan_effects.networks import Destylizer

SURVEY = (128, 224, 384)  # mean sides at which the whole picture is searched
HEIGHTS = (104, 120, 136)  # of the lettering, for the close looks: the range that training covers
MOST_PIXELS = 400_000  # in one look
SURE = 0.52  # designers' lettering scores from 0.69 up, and textures up to 0.51
CONTEXT = 0.1  # share of the lettering's height that is seen around it


def flattened(picture: Tensor) -> Tensor:
    """A premultiplied picture as RGB, on whichever of black and white shows it better."""
    tone = picture[:, :3].mean() / picture[:, 3].mean().clamp_min(1e-6)
    return over(picture, torch.full_like(picture[:, :3], float(tone < 0.4)))


def lettering_area(coverage: Tensor, size: Size, context: float = CONTEXT) -> tuple[tuple[slice, ...], float]:
    """The area of a picture of `size` around the ink of its scaled `coverage`, and a letter's height."""
    zoom = size[0] / coverage.shape[2]
    tall = max(letter_height(coverage) * zoom, 24)
    return ink_area(coverage, context * tall, zoom), tall


def _look(network: Destylizer, picture: Tensor, zoom: float, mirrored: bool) -> Tensor:
    """From -1 for paper to 1 for ink, for `picture`, which the network sees `zoom` times as large."""
    size = size_of(picture)
    height, width = scaled(size, min(zoom, (MOST_PIXELS / (size[0] * size[1])) ** 0.5))
    seen = F.pad(resize(picture, (height, width), "bicubic"), [0, -width % 16, 0, -height % 16], "replicate")
    seen = seen.to(network.head.weight.device)
    logits = network(seen)[0]
    if mirrored:
        logits = (logits + network(seen.flip(3))[0].flip(3)) / 2
    return resize(logits[..., :height, :width].cpu().div(2).tanh(), size, "bicubic")


def _conviction(look: Tensor) -> float:
    """The area that is surely ink, less the area in doubt. At a wrong scale the network wavers."""
    return float((look > 0.75).sum() - 0.5 * (look.abs() < 0.5).sum())


def find_ink(network: Destylizer, picture: Tensor) -> Tensor:
    """Coverage `[1, 1, H, W]` for a premultiplied `picture`: a search of the whole, then close looks."""
    picture, (height, width) = flattened(picture), size_of(picture)
    if picture.std((2, 3)).max() < 0.004:
        return torch.zeros_like(picture[:, :1])
    small = resize(picture, scaled((height, width), min(1, SURVEY[-1] / (height * width) ** 0.5)))
    side = small[0, 0].numel() ** 0.5
    coverage = _without_specks(
        crisp(max((_look(network, small, s / side, False) for s in SURVEY), key=_conviction))
    )
    # The search may take in some backdrop, or miss a stroke. A first, wider look settles the area.
    for heights, context in ((HEIGHTS[:1], 3 * CONTEXT), (HEIGHTS, CONTEXT)):
        if not has_ink(coverage):
            return torch.zeros_like(picture[:, :1])
        area, tall = lettering_area(coverage, (height, width), context)
        looks = [_look(network, picture[area], size / tall, len(heights) > 1) for size in heights]
        look, coverage = torch.stack(looks).mean(0), torch.zeros_like(picture[:, :1])
        coverage[area] = _without_specks(crisp(look))
    # In a texture the network still finds shapes, but unsurely, and they run off the picture.
    return coverage * bool(look[look > 0].mean() - rim_of(coverage).mean() > SURE)


def _without_specks(coverage: Tensor) -> Tensor:
    """Drop parts, and fill holes, that are far smaller than a dot of the strokes' width."""
    least = 0.12 * float(stroke_widths(coverage)) ** 2
    for _ in range(2):  # the ink, then the paper
        _, parts, stats, _ = cv2.connectedComponentsWithStats((coverage[0, 0] > 0).byte().numpy())
        coverage = 1 - coverage * torch.from_numpy((stats[:, cv2.CC_STAT_AREA] >= least)[parts.astype(int)])
    return coverage
