"""Fields, mostly in 0..1, that choose a layer's colour or mask it."""

import math
from collections.abc import Callable
from itertools import product

import torch
from torch import Tensor

from glyphstyle_plugins.layered_effects.canvas import Canvas
from glyphstyle_plugins.layered_effects.recipes import Layer


def _turned(canvas: Canvas, layer: Layer) -> tuple[Tensor, Tensor]:
    """Coordinates in cells."""
    cos, sin = math.cos(math.radians(layer.angle)), math.sin(math.radians(layer.angle))
    return (canvas.x * cos + canvas.y * sin) / layer.size, (canvas.y * cos - canvas.x * sin) / (
        layer.size * layer.tall
    )


def _wave(cells: Tensor) -> Tensor:
    return (2 * (cells % 1) - 1).abs()


def _edged(field: Tensor, canvas: Canvas, layer: Layer) -> Tensor:
    """1 where `field`, in cells, is positive, with an edge of one pixel."""
    return (field * layer.size * canvas.point + 0.5).clamp(0, 1)


def _noise(canvas: Canvas, layer: Layer, octaves: int = 4) -> Tensor:
    return canvas.texture * canvas.noise(layer.size, layer.tall, octaves)


def _cells(canvas: Canvas, layer: Layer) -> tuple[Tensor, Tensor, Tensor]:
    """The distances to the two nearest of some scattered points, and a number for the nearest."""
    x, y = _turned(canvas, layer)
    first, second, own = torch.full_like(x, 9), torch.full_like(x, 9), torch.zeros_like(x)
    left, top = (x - 0.5).floor(), (y - 0.5).floor()
    for right, down in product((0, 1), repeat=2):
        column, row = left + right, top + down
        number = canvas.dice(column, row)
        distance = torch.hypot(
            column + 0.2 + 0.6 * (number * 13 % 1) - x, row + 0.2 + 0.6 * (number * 71 % 1) - y
        )
        own, second = number.where(distance < first, own), second.minimum(first.maximum(distance))
        first = first.minimum(distance)
    return first, second, own


def _cracks(canvas: Canvas, layer: Layer) -> Tensor:
    first, second, _ = _cells(canvas, layer)
    return 1 - 3 * (second - first)


def _bricks(canvas: Canvas, layer: Layer) -> Tensor:
    x, y = _turned(canvas, layer)
    x = x + y.floor() / 2
    joint = _edged(torch.minimum(1 - _wave(x), (1 - _wave(y)) * layer.tall) / 2 - 0.03, canvas, layer)
    return joint * (0.55 + 0.45 * canvas.dice(x.floor(), y.floor()))


def _scales(canvas: Canvas, layer: Layer) -> Tensor:
    x, y = _turned(canvas, layer)
    row = (2 * y).floor()
    upper, lower = (torch.hypot((x + n / 2) % 1 - 0.5, y - n / 2) for n in (row, row + 1))
    return 2 * torch.lerp(lower, upper, _edged(0.5 - upper, canvas, layer))


def _checks(canvas: Canvas, layer: Layer) -> Tensor:
    x, y = _turned(canvas, layer)
    return (_edged(_wave(x) / 2 - 0.25, canvas, layer) + _edged(_wave(y) / 2 - 0.25, canvas, layer)) / 2


def _dots(canvas: Canvas, layer: Layer) -> Tensor:
    x, y = _turned(canvas, layer)
    return 1 - torch.hypot(x % 1 - 0.5, y % 1 - 0.5) * 1.6


PATTERNS: dict[str, Callable[[Canvas, Layer], Tensor]] = {
    "y": lambda canvas, layer: canvas.down,
    "depth": lambda canvas, layer: (canvas.depth + layer.grow) / layer.size,
    "waves": lambda canvas, layer: _wave(_turned(canvas, layer)[1]),
    "stripes": lambda canvas, layer: _edged(_wave(_turned(canvas, layer)[1]) / 2 - 0.25, canvas, layer),
    "checks": _checks,
    "dots": _dots,
    "halftone": lambda canvas, layer: _dots(canvas, layer) + 0.6 * (canvas.down - 0.6),
    "bricks": _bricks,
    "scales": _scales,
    "clouds": lambda canvas, layer: 0.5 + 0.25 * _noise(canvas, layer),
    "blobs": lambda canvas, layer: 0.5 + 0.25 * _noise(canvas, layer, 1),
    "veins": lambda canvas, layer: (
        (-3 * canvas.noise(layer.size, layer.tall, 4).abs()).exp() * canvas.texture
    ),
    "rings": lambda canvas, layer: (canvas.x / 9 + 2.2 * _noise(canvas, layer, 2)) % 1,
    "spots": lambda canvas, layer: 1 - _cells(canvas, layer)[0] * 1.6,
    "facets": lambda canvas, layer: _cells(canvas, layer)[2],
    "cracks": _cracks,
}
