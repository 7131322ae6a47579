"""Batches for pretraining: each effect on two different texts."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from glyphstyle.imaging.filters import over
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Typeface
from glyphstyle.learning.feed import Feed
from glyphstyle.learning.loop import seeded
from glyphstyle_plugins.tetgan_effects.procedural.damage import damaged
from glyphstyle_plugins.tetgan_effects.procedural.designs import decorate, materials
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene
from glyphstyle_plugins.tetgan_effects.shader import POINTS_PER_EM
from glyphstyle_plugins.tetgan_effects.shapes import Shapes

SIDE = 256
CLOSE, DISTANT = (165, 265), (70, 165)  # pixels to the em
# Drawing is as slow as learning, so a pool is drawn at once and each picture seen four times, in disguise.
POOL_STEPS, ECHOES = 12, 4
MATERIALS = 0.06  # share of pictures with no lettering
SCRIBBLED = 0.2


@dataclass(frozen=True)
class Batch:
    scene: Scene
    layer: Tensor
    pictures: Tensor
    """RGB, undamaged."""
    cousins: Tensor
    """The same effects on other texts."""
    cousin_depths: Tensor
    seen: Tensor
    """`pictures` as users have them."""
    hints: Tensor
    wanted: Tensor
    """The ink to be found in `seen`, which scribbles may extend over the first outline."""


class Batches:
    def __init__(self, fonts: Sequence[Typeface], size: int, context: Context) -> None:
        self.size, self.context = size, context
        self.shapes, self.feed = Shapes(fonts, SIDE), Feed(self._lettering, context)
        self.number, self.point, self.pool, self.spreads = -1, 1.0, torch.empty(0), torch.empty(0)

    def _lettering(self, chance: random.Random) -> list[Tensor]:
        em = chance.uniform(*(CLOSE if chance.random() < 0.78 else DISTANT))
        count = self.size * POOL_STEPS // ECHOES // 2
        return [torch.stack([self.shapes.draw(chance, em).half() for _ in range(count)], 1), torch.tensor(em)]

    def prepare(self, step: int) -> None:
        if (number := step // POOL_STEPS) == self.number:
            return
        depths, em = self.feed.take(number)
        self.number, self.point, halves = number, float(em) / POINTS_PER_EM, []
        for depth in depths.float():
            with seeded(self.context.seed, -2 - number):
                scene = Scene.of(depth, self.point)
                designs = decorate(scene)
                half = torch.cat([depth, designs.layer, over(designs.layer, designs.backdrop)], 1)
                if len(rows := scene.some(MATERIALS)):
                    half[rows, 0], half[rows, 1:5], half[rows, 5:] = -SIDE, 0, materials(scene[rows])
            halves.append(half)
        self.pool, self.spreads = torch.cat(halves), designs.spread.repeat(2, 1, 1, 1)

    def take(self, cousins: int) -> Batch:
        """A batch, of which only the first few have `cousins`."""
        rows = torch.randperm(len(self.pool), device=self.pool.device)[: self.size]
        both = self.pool[torch.cat([rows, (rows[:cousins] + len(self.pool) // 2) % len(self.pool)])]
        if torch.rand(()) < 0.4:
            both = both.flip(3)
        depth, colour, alpha, pictures = both.split([1, 3, 1, 3], 1)
        if torch.rand(()) < 0.5:
            turn = int(torch.randint(1, 3, ()))
            colour, pictures = colour.roll(turn, 1), pictures.roll(turn, 1)
        everything, own = Scene.of(depth, self.point), slice(self.size)
        seen, scene = damaged(everything, pictures), Scene.of(depth[own], self.point)
        hints, wanted = torch.zeros_like(scene.depth), scene.ink
        if len(few := scene.some(SCRIBBLED)):
            hints[few], wanted[few] = _scribbles(scene[few], self.spreads[rows[few]])
        layer = torch.cat([colour[own], alpha[own]], 1)
        return Batch(
            scene, layer, pictures[own], seen[self.size :], depth[self.size :], seen[own], hints, wanted
        )


def _scribbles(scene: Scene, spread: Tensor) -> tuple[Tensor, Tensor]:
    """Wandering strokes of a pen, and the ink that they mean."""
    meant = spread * scene.chance(0.25) * (spread < 5)
    depth = scene.depth + meant
    pen = scene.noise(40, 40).abs() < scene.length(0.03, 0.25)
    pen &= scene.noise(70, 70) > scene.uniform(-0.5, 1.2)
    careless = scene.uniform(-0.5, 2.5)
    red, blue = (depth > careless) & scene.chance(0.9), (depth < -careless.abs()) & scene.chance(0.9)
    return pen * (red.float() - blue.float()), scene.grown(meant)
