"""One layer, as premultiplied RGBA."""

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import coordinates, resize, scaled, slopes
from glyphstyle_plugins.layered_effects.canvas import Canvas
from glyphstyle_plugins.layered_effects.patterns import PATTERNS
from glyphstyle_plugins.layered_effects.recipes import Layer

LIGHT = (-0.45, -0.6, 0.66)  # from the upper left
HALFWAY = (-0.247, -0.329, 0.911)  # between the light and the eye
SHADES, RISES = 1024, 22  # entries in a table of colours; steps in which heat rises


def _colour(layer: Layer, choice: Tensor) -> Tensor:
    stops = torch.tensor(layer.colours).T[None] / 255
    table = F.interpolate(stops, SHADES, mode="linear", align_corners=True)[0]
    shades = (choice.clamp(0, 1) * (SHADES - 1)).int()
    return table.index_select(1, shades.flatten()).view(1, 3, *choice.shape[2:])


def _crowding(canvas: Canvas) -> Tensor:
    """1 in a narrow counter, which flames and drips must not fill."""
    return (3.5 * (canvas.soften(canvas.ink, 9) - 0.3)).clamp(0, 1)


def _depth(layer: Layer, canvas: Canvas) -> Tensor:
    """Points into the layer's shape."""
    depth = canvas.depth + layer.grow
    if layer.pixel:
        x, y = (
            (at / layer.pixel).floor() * layer.pixel + layer.pixel / 2 - at for at in (canvas.x, canvas.y)
        )
        depth = canvas.moved(depth, -x, -y).sign() * 9
    if layer.rough:
        depth = depth + layer.rough * canvas.texture * canvas.noise(6, layer.tall)
    if layer.cap:
        depth = canvas.soften(torch.minimum(depth, -canvas.moved(depth, 0, layer.cap)).clamp_min(-3), 1.5)
    if layer.drip:
        lengths = (canvas.noise(7, 400, 1)[:, :, :1] - 0.5).clamp(0, 1.3) * layer.drip
        lengths = lengths * (1 - 0.7 * _crowding(canvas))
        for share in (1 / 8, 1 / 8, 1 / 4, 1 / 2):
            depth = torch.maximum(depth, canvas.moved(depth, 0, share * lengths).clamp(max=2.5))
        depth = canvas.soften(depth, 1.5)
    if layer.solid:
        for share in (1 / 16, 1 / 16, 1 / 8, 1 / 4, 1 / 2):  # each sweep doubles the length
            depth = torch.maximum(depth, canvas.moved(depth, share * layer.dx, share * layer.dy))
    elif layer.dx or layer.dy:
        depth = canvas.moved(depth, layer.dx, layer.dy)
    return torch.minimum(depth, layer.ring - depth) if layer.ring else depth


def _lit(layer: Layer, canvas: Canvas, depth: Tensor, pattern: Tensor) -> Tensor:
    height = layer.bump * pattern.clamp(0, 1).expand_as(depth)
    if layer.bevel:
        rise = (depth / layer.bevel).clamp(-0.2, 1)
        height = height + layer.bevel * (0.9 * rise if layer.chisel else 0.7 * rise * (2 - rise))
    # Never under a pixel, or the steps of a slanted edge would show as streaks.
    softness = max(0.6 if layer.chisel or layer.bump else 0.6 + layer.bevel / 6, 1.1 / canvas.point)
    dx, dy = slopes(canvas.soften(height, softness) * canvas.point)
    up = (1 + dx.square() + dy.square()).rsqrt()
    light, glint = ((z - x * dx - y * dy) * up for x, y, z in (LIGHT, HALFWAY))
    colour = _colour(layer, pattern - layer.mirror * (dy + 0.4 * dx) * up if layer.mirror else pattern)
    shade = layer.relief * (light / LIGHT[2] - 1)
    shine = shade.clamp_min(0) + layer.gloss * ((glint - 0.955) / 0.035).clamp(0, 1).square()
    return torch.lerp(colour * (1 + 0.8 * shade.clamp(-1, 0)), torch.ones(()), shine.clamp(max=1))


def _heat(layer: Layer, canvas: Canvas) -> Tensor:
    """In 0..1. It is carried up on a curling wind, at no more than a pixel to a point."""
    size = scaled(canvas.size, min(1, 0.9 / canvas.point))
    across, down = slopes(canvas.noise(20, 1.7, 2) * canvas.point)
    fuel = canvas.cover(canvas.depth + layer.grow) * (0.72 + 0.22 * canvas.noise(11, 1.5)).clamp(0.1, 1)
    cooling = (1.15 + 0.55 * canvas.noise(11, 3.5)).clamp_min(0.35) / RISES
    reach = torch.tensor(canvas.size[::-1]).view(1, 2, 1, 1) / (2 * canvas.point * layer.flames / RISES)
    wind = torch.cat([5 * down, 1 - 4 * across], 1) / reach
    fuel, cooling, wind = (resize(field, size) for field in (fuel, cooling, wind))
    heat, grid = fuel, (coordinates(size) + wind).permute(0, 2, 3, 1).contiguous()
    for _ in range(RISES):
        heat = torch.maximum(fuel, F.grid_sample(heat, grid, align_corners=False) - cooling)
    return resize(heat, canvas.size, "bicubic").clamp(0, 1) * (1 - 0.6 * _crowding(canvas))


def _stars(layer: Layer, canvas: Canvas) -> Tensor:
    column, row = (canvas.x / layer.size).floor(), (canvas.y / layer.size).floor()
    chance, right, down = (canvas.dice(column, row, turn) for turn in range(3))
    dx, dy = (
        (column + 0.3 + 0.4 * right) * layer.size - canvas.x,
        (row + 0.3 + 0.4 * down) * layer.size - canvas.y,
    )
    arm = 0.3 * layer.size * (0.55 + 0.45 * right)
    star = (2.5 * (1 - (dx.abs() / arm).sqrt() - (dy.abs() / arm).sqrt())).clamp(0, 1)
    return star * (chance < layer.stars) * (canvas.moved(canvas.depth, -dx, -dy) > -layer.grow)


def draw(layer: Layer, canvas: Canvas) -> Tensor:
    if layer.flames:
        heat = canvas.soften(_heat(layer, canvas), layer.blur)
        colour, alpha = _colour(layer, heat), (layer.gain * heat).clamp(max=1)
    else:
        depth, pattern = _depth(layer, canvas), PATTERNS[layer.by](canvas, layer)
        if layer.grain:
            pattern = pattern + layer.grain * canvas.texture * canvas.noise(2.2, layer.tall, 2)
        colour = _lit(layer, canvas, depth, pattern) if layer.bevel or layer.bump else _colour(layer, pattern)
        alpha = _stars(layer, canvas) if layer.stars else canvas.cover(depth)
        if layer.only:
            mask = PATTERNS[layer.only](canvas, layer).expand_as(alpha) - layer.above
            alpha = alpha * (0.5 + mask / torch.hypot(*slopes(mask)).clamp_min(1e-3)).clamp(0, 1)
        alpha = canvas.soften(alpha, layer.blur)
        alpha = (layer.gain * ((1 - alpha) * canvas.ink if layer.inner else alpha)).clamp(max=1)
    return torch.cat([colour * alpha, alpha], 1)
