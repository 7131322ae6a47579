"""Changing and blending the colours of premultiplied layers `[1, 4, H, W]`."""

from collections.abc import Sequence

import cv2
import torch
from torch import Tensor

from glyphstyle.imaging.backdrop import spread
from glyphstyle.imaging.distance import signed_distance

OPAQUE = 0.85  # alpha from which a part of an effect is solid
MOST_VIVID = 2.2  # times that a blend's colour is strengthened; more, and opposite hues flicker


def recoloured(layer: Tensor, hue: float, saturation: float, brightness: float) -> Tensor:
    """`hue` is in degrees, and the others are factors."""
    if (hue % 360, saturation, brightness) == (0, 1, 1):
        return layer
    alpha = layer[:, 3:]
    colours = cv2.cvtColor(layer[0, :3].permute(1, 2, 0).contiguous().numpy(), cv2.COLOR_RGB2HSV)
    colours[..., 0], colours[..., 1] = (
        (colours[..., 0] + hue) % 360,
        (colours[..., 1] * max(saturation, 1)).clip(max=1),
    )
    colour = torch.from_numpy(cv2.cvtColor(colours, cv2.COLOR_HSV2RGB)).permute(2, 0, 1)[None]
    colour = torch.lerp(_grey(colour), colour, min(saturation, 1)) * brightness
    return torch.cat([colour.minimum(alpha), alpha], 1)


def _grey(colour: Tensor) -> Tensor:
    return 0.3 * colour[:, :1] + 0.59 * colour[:, 1:2] + 0.11 * colour[:, 2:3]


def blended(layers: Sequence[Tensor], weights: Sequence[float], ink: Tensor) -> Tensor:
    """Effects on `ink`, made one. Their solid parts meet in one outline, so a drip shortens, not fades."""
    solids = [((layer[:, 3:] - OPAQUE) * 10 + 0.5).clamp(0, 1).maximum(ink) for layer in layers]
    depth, around = torch.zeros_like(ink), torch.zeros_like(layers[0])
    for layer, solid, weight in zip(layers, solids, weights, strict=True):
        depth += weight * (own := signed_distance(solid))
        clear = (-own - 0.5).clamp(0, 1)
        around += weight * torch.lerp(spread(layer * clear, clear), layer, clear)
    shares = torch.cat([weight * (solid + 1e-3) for solid, weight in zip(solids, weights, strict=True)])
    return torch.lerp(
        around, _vivid_mean(torch.cat(list(layers)), shares / shares.sum(0)), (depth + 0.5).clamp(0, 1)
    )


def _vivid_mean(layers: Tensor, shares: Tensor) -> Tensor:
    """As vivid as `layers` are, where a plain mean turns to mud."""

    def vividness(layer: Tensor) -> Tensor:
        return (layer[:, :3] - _grey(layer)).square().sum(1, keepdim=True).sqrt() + 1e-3

    mean = (shares * layers).sum(0, keepdim=True)
    gain = ((shares * vividness(layers)).sum(0) / vividness(mean)).clamp(max=MOST_VIVID)
    return torch.cat(
        [torch.lerp(_grey(mean), mean[:, :3], gain).clamp_min(0).minimum(mean[:, 3:]), mean[:, 3:]], 1
    )
