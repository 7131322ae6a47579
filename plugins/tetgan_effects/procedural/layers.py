"""Layer styles. Each takes a scene and gives a premultiplied layer `[N, 4, H, W]`."""

from __future__ import annotations

from dataclasses import replace

import torch
from torch import Tensor

from glyphstyle.imaging.filters import over, slopes
from glyphstyle_plugins.tetgan_effects.procedural.fire import burning
from glyphstyle_plugins.tetgan_effects.procedural.paints import BACKDROPS, FILLS, SMOOTH, blotches, paint
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene


def tinted(colour: Tensor, alpha: Tensor) -> Tensor:
    return torch.cat([colour * alpha, alpha], 1)


def lit(scene: Scene, colour: Tensor, height: Tensor, gloss: Tensor, strength: Tensor) -> Tensor:
    """`colour` on a surface of `height` points. `gloss` adds the repeated bands of a polished one."""
    dx, dy = (slope * scene.point for slope in slopes(height))
    facing = -(dx * scene.light.cos() + dy * scene.light.sin()) * (1 + dx**2 + dy**2).rsqrt()
    steep = 1 - (1 + dx**2 + dy**2).rsqrt()
    shade = strength * (
        torch.where(gloss > 0, (facing * gloss).sin(), 1.4 * facing) - scene.uniform(0, 1) * steep
    )
    shine = torch.where(scene.chance(0.75), 1.0, scene.colour())
    return torch.lerp(colour, shine, shade.clamp(0, 1)) * (1 + shade.clamp(-1, 0))


def _bevelled(scene: Scene, colour: Tensor, inside: Tensor, share: float) -> Tensor:
    """`colour`, raised where `inside` (points from an edge) is positive, in a share of the batch."""
    if len(rows := scene.some(share)):
        part, width = scene[rows], scene[rows].length(1.2, 12)
        rise = (inside[rows] / width).clamp(0, 1)
        ridge = (rise * part.uniform(2.5, 6.5)).sin() / 2
        profile = torch.where(part.chance(0.5), rise, torch.where(part.chance(0.7), rise * (2 - rise), ridge))
        height = part.soften(profile * width, part.length(0.4, 2)) * part.length(0.5, 3)
        height = torch.where(part.chance(0.1), -height, height)
        height = height + part.chance(0.2) * part.uniform(0.1, 0.8) * part.noise(3, 10) * rise
        gloss = part.chance(0.35) * part.uniform(3, 11)
        colour[rows] = lit(part, colour[rows], height, gloss, part.uniform(0.35, 1.1))
    return colour


def shadow(scene: Scene, spread: Tensor) -> Tensor:
    far = scene.length(1.5, 16)
    cast = scene.soften(
        scene.grown(spread), scene.length(0.5, 8), -far * scene.light.cos(), -far * scene.light.sin()
    )
    return tinted(scene.colour() * scene.chance(0.25), cast * scene.uniform(0.3, 1.2).clamp(max=1))


def glow(scene: Scene, spread: Tensor) -> Tensor:
    halo = scene.soften(scene.grown(spread), scene.length(1.5, 14))
    return tinted(scene.colour(), (halo * scene.uniform(0.5, 2.2)).clamp(max=1))


def extrusion(scene: Scene, spread: Tensor) -> Tensor:
    """The sides of a solid letter, or a long shadow."""
    angle = torch.where(scene.chance(0.7), scene.uniform(0.5, 2.4), scene.angle())
    far, solid = scene.length(2.5, 20), scene.grown(spread)
    for share in (1 / 16, 1 / 8, 1 / 4, 1 / 2):  # each sweep doubles the length
        step = far * share
        solid = torch.maximum(solid, scene.soften(solid, 0 * far, step * angle.cos(), step * angle.sin()))
    solid = (1.6 * solid - 0.3).clamp(0, 1)
    dx, _ = slopes(scene.soften(solid, 0 * far + 3))
    return tinted(
        (scene.colour() * scene.uniform(0.4, 1) * (1 + scene.uniform(-5, 5) * dx)).clamp(0, 1), solid
    )


def outline(scene: Scene, spread: Tensor) -> Tensor:
    colour = _bevelled(scene, paint(scene, SMOOTH, flat=0.65), scene.depth + spread, 0.3)
    return tinted(colour, scene.grown(spread))


def emboss(scene: Scene, spread: Tensor) -> Tensor:
    """Light and shade on the backdrop, as if the letter were pressed into it or out of it."""
    dx, dy = slopes(scene.soften(scene.grown(spread), width := scene.length(0.8, 4)))
    facing = (dx * scene.light.cos() + dy * scene.light.sin()) * width * scene.point * scene.uniform(-4, 4)
    return tinted((facing > 0).float().expand(-1, 3, -1, -1), facing.abs().clamp(max=0.9))


def flames(scene: Scene, _: Tensor) -> Tensor:
    fire = burning(scene, scene.uniform(20, 70), scene.uniform(0.5, 1.5).clamp(max=1))
    return torch.where(scene.chance(0.8), fire, fire[:, [2, 1, 0, 3]])


def face(scene: Scene) -> Tensor:
    """The ink itself: its fill, what lies along the inside of its edge, and its relief."""
    colour = paint(scene, FILLS, flat=0.3)
    if len(rows := scene.some(0.4)):  # an inner glow, or with an offset an inner shadow or satin
        part = scene[rows]
        far = part.chance(0.5) * part.length(1, 7)
        rim = part.soften(1 - part.ink, part.length(0.6, 5), -far * part.light.cos(), -far * part.light.sin())
        tint = part.colour() * (part.chance(0.4) | (far == 0))
        colour[rows] = torch.lerp(colour[rows], tint, (rim * part.uniform(0.5, 1.8)).clamp(max=1))
    if len(rows := scene.some(0.13)):  # an inline
        part = scene[rows]
        colour[rows] = torch.lerp(part.colour(), colour[rows], part.grown(-part.length(0.8, 3)))
    alpha = scene.ink
    if len(rows := scene.some(0.05)):  # worn through
        alpha[rows] *= 1 - 0.9 * (blotches(scene[rows]) - 1).clamp(0, 1)
    return tinted(_bevelled(scene, colour, scene.depth, 0.62), alpha)


def decorate(scene: Scene) -> tuple[Tensor, Tensor]:
    """A random design for each shape: the effect as a layer, and an RGB backdrop."""
    backdrop = paint(scene, BACKDROPS, flat=0.3)
    backdrop = torch.where(scene.chance(0.12), backdrop * scene.uniform(-0.2, 0.2).clamp_min(0), backdrop)
    if len(rows := scene.some(0.15)):  # a hand-cut edge
        depth = scene.depth.clone()
        depth[rows] += scene[rows].uniform(0.2, 1) * scene[rows].noise(3, 10)
        scene = replace(scene, depth=depth)

    stack = face(scene)
    if len(rows := scene.some(0.06)):  # the backdrop shows through, and only the relief tells the letter
        part = scene[rows]
        colour = torch.lerp(backdrop[rows], part.colour(), part.uniform(0, 0.3))
        stack[rows] = tinted(_bevelled(part, colour, part.depth, 1), part.ink)
    spread, rows = scene.uniform(0, 0), torch.arange(len(scene))
    for share, thinnest, thickest in ((0.55, 1.0, 8), (0.45, 2, 13), (0.3, 1.5, 10)):
        if len(rows := rows[torch.rand(len(rows)) < share]):
            spread[rows] += scene[rows].length(thinnest, thickest)
            stack[rows] = over(stack[rows], outline(scene[rows], spread[rows]))
    for layer, share in ((extrusion, 0.22), (emboss, 0.12), (flames, 0.04), (glow, 0.25), (shadow, 0.55)):
        if len(rows := scene.some(share)):
            stack[rows] = over(stack[rows], layer(scene[rows], spread[rows]))
    if len(rows := scene.some(0.05)):  # the letter is itself the fire
        stack[rows] = flames(scene[rows], spread[rows])
        backdrop[rows] *= scene[rows].uniform(0, 0.3)
    return stack, backdrop
