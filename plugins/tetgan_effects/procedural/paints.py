"""What a backdrop or a layer is filled with: gradients, patterns and materials."""

import math
from collections.abc import Callable, Mapping

import torch
from torch import Tensor

from glyphstyle.imaging.filters import resize, slopes
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene, ramp

Field = Callable[[Scene], Tensor]  # [N, 1, H, W], mostly in 0..1


def _turned(scene: Scene, angle: Tensor) -> tuple[Tensor, Tensor]:
    x, y = scene.places()
    return x * angle.cos() + y * angle.sin(), y * angle.cos() - x * angle.sin()


def _lattice(scene: Scene) -> tuple[Tensor, Tensor]:
    along, across = _turned(scene, scene.angle() * scene.chance(0.7))
    rate = 2 * math.pi / scene.length(5, 55)
    return (along * rate + scene.angle()).sin(), (across * rate + scene.angle()).sin()


def _around(scene: Scene) -> tuple[Tensor, Tensor]:
    x, y = scene.places()
    return x + scene.uniform(-40, 40), y + scene.uniform(-40, 40)


def linear(scene: Scene) -> Tensor:
    angle = torch.where(scene.chance(0.7), math.pi / 2, scene.angle())
    return 0.5 + _turned(scene, angle)[0] / scene.uniform(150, 280)


def radial(scene: Scene) -> Tensor:
    return torch.hypot(*_around(scene)) / scene.uniform(110, 240)


def rays(scene: Scene) -> Tensor:
    return 0.5 + scene.length(0.5, 8) * (torch.atan2(*_around(scene)) * scene.uniform(6, 26).round()).sin()


def stripes(scene: Scene) -> Tensor:
    return 0.5 + scene.length(0.5, 4) * (_lattice(scene)[0] + scene.uniform(-0.7, 0.7))


def checks(scene: Scene) -> Tensor:
    along, across = ((wave * 5).clamp(-1, 1) for wave in _lattice(scene))
    return 0.5 + torch.where(scene.chance(0.6), (along + across) / 4, along * across / 2)


def dots(scene: Scene) -> Tensor:
    along, across = _lattice(scene)
    return 3 * (along + across - scene.uniform(0.3, 1.6))


def clouds(scene: Scene) -> Tensor:
    return 0.5 + scene.length(0.15, 0.6) * scene.noise(2, 50, scene.uniform(0.5, 1.2))


def blotches(scene: Scene) -> Tensor:
    return scene.length(1, 4) * (scene.noise(2, 20, scene.uniform(0.5, 1.2)) - scene.uniform(0, 2.2))


def veins(scene: Scene) -> Tensor:
    return 1 - scene.length(1, 7) * scene.noise(4, 36, scene.uniform(0.3, 0.7)).abs()


def brushed(scene: Scene) -> Tensor:
    grain = scene.noise(1.5, 12, 1.0, tall=14)
    return 0.5 + 0.25 * torch.where(scene.chance(0.7), resize(grain.mT, scene.size), grain)


def banded(scene: Scene) -> Tensor:
    """Colour by distance from the edge."""
    return scene.depth.abs() / scene.length(5, 30)


def hatching(scene: Scene) -> Tensor:
    along, _ = _turned(scene, scene.angle())
    wobble = scene.uniform(0, 2) * scene.noise(6, 30)
    return 2 * (along * 2 * math.pi / scene.length(3, 10) + wobble).sin() + scene.uniform(-1.5, 1)


def tiles(scene: Scene) -> Tensor:
    """Bricks, planks and crazy paving, each a shade of its own."""
    along, across = _turned(scene, scene.angle() * scene.chance(0.3))
    wander = scene.chance(0.4) * scene.uniform(0, 6)
    down = (across + wander * scene.noise(12, 30)) / scene.length(8, 60)
    right = (along + wander * scene.noise(12, 30)) / scene.length(10, 120) + down.floor() / 2
    shade = (down.floor() * 12.9 + right.floor() * 78.2 + scene.angle()).sin()
    joint = torch.minimum(down % 1, right % 1) < scene.uniform(-0.05, 0.15)
    return (0.6 + scene.uniform(0, 0.4) * shade) * ~joint


RIMS: Mapping[Field, float] = {linear: 5, banded: 1.5, clouds: 1.5, stripes: 0.4, blotches: 0.6}
FILLS: Mapping[Field, float] = {
    linear: 9,
    radial: 0.5,
    stripes: 1.3,
    hatching: 0.9,
    tiles: 0.5,
    checks: 0.3,
    dots: 0.7,
    clouds: 3,
    blotches: 1.5,
    veins: 1.3,
    brushed: 1,
    banded: 1,
}
BACKDROPS: Mapping[Field, float] = {
    linear: 4,
    radial: 5,
    rays: 0.7,
    stripes: 0.7,
    checks: 1.2,
    dots: 0.5,
    clouds: 3,
    blotches: 1.3,
    veins: 0.5,
    hatching: 0.5,
    tiles: 1,
    brushed: 1,
}


def paint(scene: Scene, fields: Mapping[Field, float], flat: float) -> Tensor:
    """RGB `[N, 3, H, W]`: one colour in the share `flat` of the batch, else one of `fields` by its odds."""
    base = scene.colour()
    result = base.expand(-1, -1, *scene.size).clone()
    odds = torch.tensor([*fields.values()])
    kinds = torch.multinomial(odds, len(scene), replacement=True).where(torch.rand(len(scene)) >= flat, -1)
    for kind, field in enumerate(fields):
        if len(rows := scene.rows(kinds == kind)):
            part = scene[rows]
            result[rows] = ramp(field(part), _stops(part, base[rows]))
    if len(rows := scene.some(0.6 * (1 - flat))):
        part = scene[rows]
        result[rows] += part.length(0.008, 0.1) * part.noise(1, 8, part.uniform(0.7, 2.5))
    return result.clamp(0, 1)


def heaped(scene: Scene, below: Tensor) -> Tensor:
    """`below` under things that overlap and shade each other, as leaves, stones and clouds do in a photo."""
    for size in (70, 36, 20, 10):
        field = scene.noise(size / 2, size, scene.uniform(0.1, 0.6)) - scene.uniform(0.2, 2)
        shape = (field * scene.length(2, size) + 0.5).clamp(0, 1)
        shade = scene.soften(shape, scene.length(1, 8), 2, 3) * scene.uniform(0, 0.8)
        relief = 1 + scene.uniform(-0.5, 0.5) * size * slopes(field)[1] + 0.08 * scene.noise(1.5, 8, 0.9)
        colour = torch.lerp(scene.colour(), scene.palette, scene.uniform(0, 1)) * relief
        below = torch.lerp(below * (1 - shade), colour.clamp(0, 1), shape)
    return below


def backdrops(scene: Scene) -> Tensor:
    """RGB `[N, 3, H, W]`."""
    backdrop = paint(scene, BACKDROPS, flat=0.3)
    if len(rows := scene.some(0.1)):
        backdrop[rows] = heaped(scene[rows], backdrop[rows])
    if len(rows := scene.some(0.15)):  # one pattern printed over another
        part = scene[rows]
        backdrop[rows] = torch.lerp(backdrop[rows], paint(part, BACKDROPS, flat=0), part.uniform(0.1, 0.5))
    if len(rows := scene.some(0.08)):  # a frame, a plaque, or the edge of a screenshot
        part = scene[rows]
        x, y = (part.uniform(105, 160) - (at + part.uniform(-20, 20)).abs() for at in part.places())
        beyond = (0.5 - torch.minimum(x, y)).clamp(0, 1)
        backdrop[rows] = torch.lerp(backdrop[rows], part.colour(), beyond)
    backdrop = torch.where(scene.chance(0.14), backdrop * scene.uniform(-0.3, 0.25).clamp_min(0), backdrop)
    return backdrop.where(scene.chance(0.94), 1)


def _stops(scene: Scene, base: Tensor) -> Tensor:
    """From `base` to a second colour; some have the light and dark bands of polished metal."""
    other = torch.where(scene.chance(0.55), scene.chance(0.4).float(), scene.colour())
    other = torch.lerp(base, other, scene.uniform(0.15, 1))
    stops = torch.lerp(base, other, torch.linspace(0, 1, 9, device=base.device))
    bands = torch.randn_like(stops[:, :1]) * scene.uniform(0.05, 0.25) * scene.chance(0.3)
    rainbow = (torch.rand_like(stops) - stops) * scene.chance(0.06)
    return torch.where(scene.chance(0.5), stops.flip(-1), stops) + bands + rainbow
