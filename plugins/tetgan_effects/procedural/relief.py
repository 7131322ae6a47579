"""Bevels: a height over the shape, and the light on it."""

import torch
from torch import Tensor

from glyphstyle.imaging.filters import over, slopes
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene, tinted


def lighting(scene: Scene, height: Tensor) -> Tensor:
    """A premultiplied layer of the highlights and shadows on a surface `height` points high."""
    dx, dy = (slope * scene.point for slope in slopes(height))
    angle = torch.where(scene.chance(0.75), scene.light, scene.angle())
    altitude = torch.where(scene.chance(0.5), 0.52, scene.uniform(0.2, 1.3))
    level = altitude.sin()
    light = (level - altitude.cos() * (dx * angle.cos() + dy * angle.sin())) * (1 + dx**2 + dy**2).rsqrt()
    shade = torch.where(light > level, (light - level) / (1 - level), light / level - 1).clamp(-1, 1)
    # A gloss contour gives polished metal its repeated bands.
    rings = (shade * scene.uniform(3, 12)).sin() * scene.uniform(0.6, 1)
    shade = torch.where(scene.chance(0.25), rings, shade)
    shine = tinted(torch.where(scene.chance(0.7), 1.0, scene.colour()), shade.clamp_min(0) * _opacity(scene))
    return shine + tinted(scene.colour() * scene.chance(0.35), (-shade).clamp_min(0) * _opacity(scene))


def _opacity(scene: Scene) -> Tensor:
    return scene.uniform(0.15, 1.3).clamp(max=1)


def raised(scene: Scene, inside: Tensor) -> Tensor:
    """A height that rises, smooth or chiselled, from where `inside` (points from an edge) turns positive."""
    width = torch.where(scene.chance(0.5), scene.length(0.8, 14), scene.uniform(4, 10))
    smooth = 2 * scene.soften((inside * scene.point + 0.5).clamp(0, 1), width / 2) - 1
    chiselled = scene.soften((inside / width).clamp(-1, 1), scene.length(0.3, 1.2))
    rise = torch.where(scene.chance(0.4), smooth, chiselled).clamp(-0.5, 1)
    profile = torch.where(scene.chance(0.7), rise, rise * (2 - rise))
    profile = torch.where(scene.chance(0.22), (rise * scene.uniform(2.5, 9)).sin() / 2, profile)
    height = profile * width * scene.length(0.5, 3) * torch.where(scene.chance(0.12), -1, 1)
    return height + scene.chance(0.18) * scene.length(0.05, 0.8) * scene.noise(2, 10, 0.7)


def bevelled(scene: Scene, colour: Tensor, inside: Tensor, share: float) -> Tensor:
    """RGB `colour`, which a share of the batch has raised where `inside` is positive."""
    if len(rows := scene.some(share)):
        colour[rows] = over(lighting(scene[rows], raised(scene[rows], inside[rows])), colour[rows])
    return colour
