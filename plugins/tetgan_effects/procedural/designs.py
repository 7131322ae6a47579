"""Whole designs: random stacks of layers, in the order and at about the odds that designers use."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from glyphstyle.imaging.filters import over
from glyphstyle_plugins.tetgan_effects.procedural import layers, weather
from glyphstyle_plugins.tetgan_effects.procedural.paints import (
    FILLS,
    RIMS,
    backdrops,
    blotches,
    heaped,
    paint,
)
from glyphstyle_plugins.tetgan_effects.procedural.relief import bevelled
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene, tinted

OUTLINES = ((0.52, 0.7, 9), (0.45, 1.5, 13), (0.35, 1.5, 10), (0.3, 1.5, 8))  # odds, thinnest, thickest
BEHIND = (
    (layers.extrusion, 0.17),
    (layers.echo, 0.1),
    (layers.emboss, 0.14),
    (weather.flames, 0.03),
    (weather.streaks, 0.03),
    (weather.smoke, 0.025),
    (layers.glow, 0.25),
    (layers.shadow, 0.55),
)
IN_FRONT = ((weather.snow, 0.02), (weather.sparkle, 0.07))


@dataclass(frozen=True)
class Designs:
    layer: Tensor
    """`[N, 4, H, W]`, premultiplied."""
    backdrop: Tensor
    """`[N, 3, H, W]`."""
    spread: Tensor
    """`[N, 1, 1, 1]`: points by which the first outline thickens the ink."""


def _filled(scene: Scene) -> Tensor:
    """RGB for the ink: its fill, and what lies along the inside of its edge."""
    colour = paint(scene, FILLS, flat=0.3)
    if len(rows := scene.some(0.15)):  # a second overlay
        part = scene[rows]
        colour[rows] = torch.lerp(colour[rows], paint(part, FILLS, flat=0), part.uniform(0.2, 0.6))
    if len(rows := scene.some(0.12)):  # satin
        part, far, size = scene[rows], scene[rows].length(2, 12), scene[rows].length(1.5, 7)
        one, other = (part.soften(part.ink, size, side * far, side * far / 3) for side in (1, -1))
        sheen = part.contour((one - other).abs(), 4) * part.uniform(0.2, 0.8)
        colour[rows] = torch.lerp(colour[rows], part.colour() * part.chance(0.6), sheen)
    for share in (0.4, 0.15):  # an inner glow, or with an offset an inner shadow
        if len(rows := scene.some(share)):
            part = scene[rows]
            far = part.chance(0.55) * part.length(0.8, 7)
            angle = torch.where(part.chance(0.7), part.light, part.angle())
            rim = part.soften(1 - part.ink, part.length(0.35, 5), -far * angle.cos(), -far * angle.sin())
            tint = part.colour() * (part.chance(0.55) | (far == 0))
            colour[rows] = torch.lerp(colour[rows], tint, (rim * part.uniform(0.5, 1.8)).clamp(max=1))
    return colour


def _face(scene: Scene, backdrop: Tensor) -> Tensor:
    """The ink itself, as a layer."""
    colour, alpha = _filled(scene), scene.ink
    if len(rows := scene.some(0.1)):  # the backdrop shows through, and only the relief tells the letter
        part = scene[rows]
        faint = torch.lerp(backdrop[rows], colour[rows], part.uniform(-0.1, 0.3).clamp_min(0))
        colour[rows] = bevelled(part, faint, part.depth, 1)
    if len(rows := scene.some(0.13)):  # an outline on the inside
        part = scene[rows]
        colour[rows] = torch.lerp(
            paint(part, RIMS, flat=0.6), colour[rows], part.grown(-part.length(0.7, 3.5))
        )
    colour = bevelled(scene, bevelled(scene, colour, scene.depth, 0.58), scene.depth, 0.15)
    if len(rows := scene.some(0.05)):  # worn through
        alpha[rows] *= 1 - 0.9 * (blotches(scene[rows]) - 1).clamp(0, 1)
    if len(rows := scene.some(0.07)):  # an outline astride the edge, which may be all there is, as in neon
        part, width = scene[rows], scene[rows].length(0.5, 2.5)
        inside = width - part.depth.abs()
        tube = bevelled(part, paint(part, RIMS, flat=0.6), inside, 0.3)
        cover = (inside * part.point + 0.5).clamp(0, 1)
        colour[rows] = torch.lerp(tube, colour[rows], part.grown(-width))
        alpha[rows] = torch.maximum(cover, alpha[rows] * part.chance(0.6))
    return tinted(colour, alpha)


def _roughened(scene: Scene) -> Scene:
    depth = scene.depth.clone()
    if len(rows := scene.some(0.1)):  # a torn edge
        depth[rows] += scene[rows].length(0.2, 1.2) * scene[rows].noise(2, 10, scene[rows].uniform(0.5, 1.2))
    if len(rows := scene.some(0.04)):  # a rippled one
        part, far = scene[rows], scene[rows].length(0.4, 1.8)
        depth[rows] = part.moved(depth[rows], far * part.noise(6, 20), far * part.noise(6, 20))
    if len(rows := scene.some(0.03)):
        depth[rows] = weather.dripping(scene[rows])
    return replace(scene, depth=depth)


def decorate(scene: Scene, colormaps: float = 0) -> Designs:
    """A random design for each shape, or for that share `colormaps`. The dice do not depend on the shapes."""
    backdrop, scene = backdrops(scene), _roughened(scene)
    stack, spread, spreads = _face(scene, backdrop), scene.uniform(0, 0), []
    outlined = torch.ones(len(scene), dtype=torch.bool)
    for share, thinnest, thickest in OUTLINES:
        outlined &= torch.rand(len(scene)) < share
        if len(rows := scene.rows(outlined)):
            part = scene[rows]
            gap = part.chance(0.06) * part.grown(spread[rows] + part.length(1, 4))
            spread[rows] += part.length(thinnest, thickest)
            stack[rows] = over(stack[rows], layers.outline(part, spread[rows]) * (1 - gap))
            if len(few := rows[part.some(0.15)]):  # the letter shades its own outline
                below = layers.shadow(scene[few], 0 * spread[few])
                stack[few] = over(below * (1 - scene[few].ink), stack[few])
        spreads.append(spread.clone())
    for layer, share in BEHIND:
        if len(rows := scene.some(share)):
            stack[rows] = over(stack[rows], layer(scene[rows], spread[rows]))
    for layer, share in IN_FRONT:
        if len(rows := scene.some(share)):
            stack[rows] = over(layer(scene[rows], spread[rows]), stack[rows])
    if len(rows := scene.some(0.04)):  # the letter is itself the fire
        stack[rows] = weather.flames(scene[rows], spread[rows])
        backdrop[rows] *= scene[rows].uniform(-0.2, 0.3).clamp_min(0)
    if len(rows := scene.some(colormaps)):
        stack[rows] = tinted(colormapped(scene[rows]), (scene[rows].depth / 8 + 5).clamp(0, 1))
    return Designs(stack, backdrop, spreads[0])


def colormapped(scene: Scene) -> Tensor:
    """The paper's augmentation: RGB from a random colormap for each of the two distances."""
    ink, paper = scene.contour(scene.depth / 16, 4, 3), scene.contour(-scene.depth / 40, 4, 3)
    return torch.lerp(paper, ink, scene.ink)


def materials(scene: Scene) -> Tensor:
    """RGB pictures with no lettering: backdrops, heaps of things, and fire. The scene's shapes go unused."""
    lumps = replace(
        scene, depth=scene.length(4, 20) * (scene.noise(8, 90, tall=1.5) + scene.uniform(-0.8, 1))
    )
    plain, odds = backdrops(lumps), scene.uniform(0, 1)
    fire = weather.flames(lumps, odds)[:, :3]
    busy = torch.where(odds < 0.6, paint(lumps, FILLS, flat=0), heaped(lumps, plain))
    return torch.where(odds < 0.35, plain, torch.where(odds < 0.88, busy, fire))
