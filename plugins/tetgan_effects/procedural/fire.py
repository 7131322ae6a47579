"""Flames: heat that rises from the ink through turbulent air."""

import torch
from torch import Tensor

from glyphstyle.imaging.filters import slopes, warp
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene, ramp

EMBERS = (
    (0, 0, 0),
    (0.3, 0.03, 0),
    (0.68, 0.13, 0.01),
    (0.95, 0.34, 0.03),
    (1, 0.58, 0.1),
    (1, 0.8, 0.28),
    (1, 0.96, 0.68),
)


def rising_heat(scene: Scene, height: Tensor, steps: int) -> Tensor:
    """`[N, 1, H, W]` in about 0..1: tongues up to `height` points long."""
    across, down = slopes(scene.noise(6, 30, 0.5, tall=1.5))
    swirl = torch.cat([down, -across], 1) * (
        scene.point * scene.uniform(5, 9)
    )  # a curl neither piles up nor thins
    rise = torch.tensor([0.0, 1.0], device=swirl.device).view(1, 2, 1, 1)
    pixels = torch.tensor(scene.size[::-1], device=swirl.device).view(1, 2, 1, 1)
    wind = (swirl + rise) * (height / steps * scene.point * 2) / pixels
    fuel = scene.grown(0.5) * (0.5 + 0.3 * scene.noise(3, 22, 0.75)).clamp(0.05, 1)
    cooling = (1.15 + 0.6 * scene.noise(5, 24, 0.6, tall=2.5)).clamp_min(0.3) / steps
    heat = fuel
    for _ in range(steps):
        heat = torch.maximum(fuel, warp(heat, wind) - 0.75 * cooling)
    # A flame is a thin glowing sheet, brightest where it is seen edge on.
    sheets = torch.hypot(*slopes(heat.sqrt())) * scene.point
    return 0.7 * heat + (1.3 * sheets).clamp(max=0.3)


def burning(scene: Scene, height: Tensor, body: Tensor, steps: int = 10) -> Tensor:
    """A premultiplied layer of fire; `body` in 0..1 is how brightly the ink itself burns."""
    lick = scene.depth + scene.uniform(0.4, 1.4) * scene.noise(3, 12, 0.7, tall=1.5)
    rim = (-(lick / 1.8).square()).exp() * (0.75 + 0.2 * scene.noise(4, 16))
    threads = (-2.5 * scene.noise(2.5, 16, 0.62, tall=1.6).abs()).exp()
    inside = (lick * 0.7 + 0.5).clamp(0, 1)
    flames = rising_heat(scene, height, steps) * (
        0.72 + 0.4 * (-2 * scene.noise(3, 12, tall=2.5).abs()).exp()
    )
    heat = torch.lerp(flames, 0.46 + 0.36 * threads + 0.08 * scene.noise(8, 30), inside * body)
    heat = heat + 0.36 * rim + 0.22 * scene.soften(scene.ink, scene.uniform(7, 12)) * (1 - inside)
    colours = torch.tensor(EMBERS, device=heat.device).T[None, :, None].expand(len(scene), -1, -1, -1)
    light = ramp(heat, colours)
    return torch.cat([light, torch.maximum(light.amax(1, keepdim=True), inside * body)], 1)
