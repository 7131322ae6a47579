"""The layers that lie behind a letter. Each takes a scene and how far its outlines spread the ink,
and gives a premultiplied layer `[N, 4, H, W]`."""

import torch
from torch import Tensor

from glyphstyle.imaging.filters import over, slopes
from glyphstyle_plugins.tetgan_effects.procedural.paints import RIMS, paint
from glyphstyle_plugins.tetgan_effects.procedural.relief import bevelled, lighting, raised
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene, tinted


def outline(scene: Scene, spread: Tensor) -> Tensor:
    colour = bevelled(scene, paint(scene, RIMS, flat=0.6), scene.depth + spread, 0.35)
    return tinted(colour, scene.grown(spread))


def shadow(scene: Scene, spread: Tensor) -> Tensor:
    far = scene.length(1, 16)
    cast = scene.soften(
        scene.grown(spread), scene.length(0.4, 9), -far * scene.light.cos(), -far * scene.light.sin()
    )
    return tinted(scene.colour() * scene.chance(0.25), (cast * scene.uniform(0.3, 1.4)).clamp(max=1))


def glow(scene: Scene, spread: Tensor) -> Tensor:
    halo = scene.soften(scene.grown(spread), scene.length(1, 14))
    ringed = torch.where(scene.chance(0.12), (4 * halo).clamp(max=1) * scene.contour(halo, 6), halo)
    return tinted(scene.colour(), (ringed * scene.uniform(0.5, 2.2)).clamp(max=1))


def _direction(scene: Scene) -> tuple[Tensor, Tensor]:
    angle = torch.where(scene.chance(0.7), scene.uniform(0.5, 2.4), scene.angle())
    return angle.cos(), angle.sin()


def echo(scene: Scene, spread: Tensor) -> Tensor:
    """A hard copy of the letter, set off from it."""
    far, (dx, dy) = scene.length(1, 14), _direction(scene)
    return tinted(paint(scene, RIMS, flat=0.8), scene.moved(scene.grown(spread), far * dx, far * dy))


def extrusion(scene: Scene, spread: Tensor) -> Tensor:
    """The sides of a solid letter, or a long shadow, perhaps with an outline around the whole."""
    far, (dx, dy) = scene.length(2, 24), _direction(scene)
    depth, along = scene.depth + spread, torch.zeros_like(scene.depth)
    for share in (1 / 16, 1 / 16, 1 / 8, 1 / 4, 1 / 2):  # each sweep doubles the length
        swept, behind = scene.moved(torch.cat([depth, along], 1), far * share * dx, far * share * dy).chunk(
            2, 1
        )
        along = torch.where((swept > depth) & (depth < 0), behind + share, along)
        depth = torch.maximum(depth, swept)
    facing = slopes(depth.clamp(max=3))[0] * scene.point
    shade = scene.uniform(0.4, 1) * (1 + scene.uniform(-0.6, 0.6) * facing - scene.uniform(0, 0.7) * along)
    solid, rim = ((edge * scene.point + 0.5).clamp(0, 1) for edge in (depth, depth + scene.length(1, 9)))
    sides = tinted((scene.colour() * shade).clamp(0, 1), solid)
    return over(sides, tinted(scene.colour(), rim * scene.chance(0.25)))


def emboss(scene: Scene, spread: Tensor) -> Tensor:
    """Light and shade on the backdrop, as if the letter were pressed into it or out of it."""
    outside = -scene.depth - spread
    return lighting(scene, raised(scene, outside)) * (2 - outside / 8).clamp(0, 1)
