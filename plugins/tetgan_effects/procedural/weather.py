"""Layers that leave the letter: fire, smoke, streaks, sparkle and drips. They are called as `layers` are."""

import torch
from torch import Tensor

from glyphstyle_plugins.tetgan_effects.procedural.fire import burning, rising_heat
from glyphstyle_plugins.tetgan_effects.procedural.relief import bevelled
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene, ramp, tinted


def flames(scene: Scene, _: Tensor) -> Tensor:
    fire = burning(scene, scene.uniform(15, 70), scene.uniform(0.4, 1.5).clamp(max=1))
    return torch.where(scene.chance(0.8), fire, fire[:, [2, 1, 0, 3]])


def smoke(scene: Scene, _: Tensor) -> Tensor:
    wisps = scene.soften(rising_heat(scene, scene.uniform(30, 90), 10), scene.length(0.5, 3))
    colour = torch.where(scene.chance(0.6), scene.uniform(0, 1), scene.colour())
    return tinted(colour, (wisps * scene.uniform(0.6, 1.5)).clamp(0, 1))


def streaks(scene: Scene, spread: Tensor) -> Tensor:
    """The letter, blown upward or sideways."""
    far, up = scene.length(5, 25), scene.chance(0.7)
    fibres = torch.where(up, scene.noise(2, 12, 0.8, tall=12), scene.noise(2, 12, 0.8, tall=1 / 12))
    wide, tall = torch.where(up, 0.7, far), torch.where(up, far, 0.7)
    trail = scene.soften(scene.grown(spread), wide, far * ~up, -far * up, tall) * (1.3 + 0.4 * fibres)
    colours = torch.cat([scene.colour(), scene.colour(), scene.colour()], 3)
    return tinted(ramp(trail, colours), trail.clamp(0, 1))


def sparkle(scene: Scene, spread: Tensor) -> Tensor:
    """Stars along the edge, or dust and splatter around it."""
    near = (-((scene.depth + spread) / scene.length(2, 30)).square()).exp()
    seeds = (torch.rand_like(near) < near * scene.length(2e-4, 4e-3)) * torch.rand_like(near)
    size, arm = scene.length(0.7, 2.5), scene.length(3, 10)
    thin = torch.full_like(arm, 0.5)
    rays = scene.soften(seeds, arm, upright=thin) + scene.soften(seeds, thin, upright=arm)
    light = (scene.soften(seeds, size) * size**2 * 14 + rays * arm * 5 * scene.chance(0.5)) * scene.point**2
    return tinted(torch.where(scene.chance(0.6), 1.0, scene.colour()), light.clamp(max=1))


def dripping(scene: Scene) -> Tensor:
    """The depth of the ink with drips that run down from it."""
    lengths = (scene.noise(5, 10, tall=200) - scene.uniform(0.2, 1)).clamp(0, 1.5) * scene.length(6, 28)
    depth = scene.depth
    for share in (1 / 4, 1 / 4, 1 / 2):
        depth = torch.maximum(depth, scene.moved(depth, 0 * lengths, share * lengths))
    return torch.maximum(scene.depth, scene.soften(depth, scene.uniform(0.8, 1.5)))


def snow(scene: Scene, spread: Tensor) -> Tensor:
    """Snow, icing or slime on what faces up."""
    solid, thick = scene.grown(spread), scene.length(2, 7)
    tops = (solid - scene.moved(solid, 0 * thick, thick)).clamp_min(0)
    heap = 6 * (scene.soften(tops, thick / 2) * (1 + 0.3 * scene.noise(4, 14)) - 0.3)
    colour = torch.where(scene.chance(0.6), 0.95, scene.colour()).expand(-1, -1, *scene.size).clone()
    return tinted(bevelled(scene, colour, heap, 0.7), (heap + 0.5).clamp(0, 1))
