"""Batches for pretraining: each effect on two different texts."""

import random
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import halved, over, resize, size_of
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import TrainingData, Turn
from glyphstyle.interface.tensors import Example
from glyphstyle.learning.feed import Feed
from glyphstyle.learning.loop import seeded
from glyphstyle.quality.measures import ink_boxes
from glyphstyle_plugins.tetgan_effects.destylizing import flattened
from glyphstyle_plugins.tetgan_effects.networks import distance_channels
from glyphstyle_plugins.tetgan_effects.procedural.damage import damaged
from glyphstyle_plugins.tetgan_effects.procedural.designs import decorate, materials
from glyphstyle_plugins.tetgan_effects.procedural.scene import Scene
from glyphstyle_plugins.tetgan_effects.shader import POINTS_PER_EM
from glyphstyle_plugins.tetgan_effects.shapes import Shapes, depth_of

SIDE = 256
CLOSE, DISTANT = (165, 265), (70, 165)  # pixels to the em
# Drawing is as slow as learning, so a pool is drawn at once and each picture seen four times, in disguise.
POOL_STEPS, ECHOES = 12, 4
GPU_POOL_STEPS = 36  # there, a larger pool takes little longer to draw
MATERIALS = 0.06  # share of pictures with no lettering
SCRIBBLED = 0.2
COLORMAPS = 0.25  # with the paper's method
PICTURED = 0.75  # share that are the user's own pairs, if there are any, as in the paper


@dataclass(frozen=True)
class Batch:
    scene: Scene
    layer: Tensor
    known: Tensor
    """1 where `layer` is."""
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

    def glyphs(self) -> tuple[Tensor, Tensor]:
        """The `distance_channels` of the pictures that have cousins, and of the cousins."""
        point = self.scene.point
        own = self.scene.depth[: len(self.cousins)] * point
        return distance_channels(own, point), distance_channels(self.cousin_depths, point)


@dataclass(frozen=True)
class Pool:
    key: tuple[int, int]
    """Its number, and how many times its pictures were halved."""
    point: float
    planes: Tensor
    """Each picture's depth, layer, colours and `known`. Its cousin is half the pool further on."""
    spreads: Tensor


class Batches:
    def __init__(self, data: TrainingData, size: int, context: Context) -> None:
        self.size, self.context, self.effects = size, context, data.effects
        self.shapes, self.feed = Shapes(data.fonts, SIDE), Feed(self._lettering, context)
        self.pools: dict[int, Pool] = {}  # of each part of a step
        self.part, self.lasts = 0, GPU_POOL_STEPS if context.device.startswith("cuda") else POOL_STEPS

    def _lettering(self, chance: random.Random) -> list[Tensor]:
        em = chance.uniform(*(CLOSE if chance.random() < 0.78 else DISTANT))
        count = -(-self.size * self.lasts // (2 * ECHOES))
        effects = chance.choices(self.effects, k=int(PICTURED * count)) if self.effects else []
        depths = [self.shapes.draw(chance, em).half() for _ in range(count - len(effects))]
        pictured = torch.empty(2, len(effects), 9, SIDE, SIDE, dtype=torch.half)
        for column, effect in enumerate(effects):
            pictured[:, column] = torch.cat([_planes(effect.draw(chance), em, chance) for _ in range(2)])
        return [torch.stack(depths, 1), pictured, torch.tensor(em)]

    def prepare(self, turn: Turn, level: int) -> None:
        """The pictures are drawn at the size of `SIDE` halved `level` times."""
        self.part, number = turn.part, turn.number(self.lasts)
        if turn.part in self.pools and self.pools[turn.part].key == (number, level):
            return
        depths, pictured, em = self.feed.take(number, turn.parts)
        depths, pictured = depths.float(), pictured.float()
        for _ in range(level):
            depths, pictured = halved(depths) / 2, halved(pictured)
            pictured[:, :, 0] /= 2
        point, halves = float(em) / POINTS_PER_EM / 2**level, []
        for depth, users in zip(depths, pictured, strict=True):
            with seeded(self.context.seed, -2 - number):
                scene = Scene.of(depth, point)
                designs = decorate(scene, COLORMAPS * (self.context.settings.get("method") == "paper"))
                whole = over(designs.layer, designs.backdrop)
                half = torch.cat([depth, designs.layer, whole, torch.ones_like(depth)], 1)
                if len(rows := scene.some(MATERIALS)):
                    half[rows, 0], half[rows, 1:5], half[rows, 5:8] = -SIDE, 0, materials(scene[rows])
            halves += [half, users]
        spreads = torch.cat([designs.spread, users.new_zeros(len(users), 1, 1, 1)]).repeat(2, 1, 1, 1)
        self.pools[turn.part] = Pool((number, level), point, torch.cat(halves), spreads)

    def take(self, cousins: int) -> Batch:
        """A batch, of which only the first few have `cousins`."""
        pool = self.pools[self.part]
        rows = torch.randperm(count := len(pool.planes), device=pool.planes.device)[: self.size]
        both = pool.planes.index_select(0, torch.cat([rows, (rows[:cousins] + count // 2) % count]))
        if torch.rand(()) < 0.4:
            both = both.flip(3)
        depth, colour, alpha, pictures, known = both.split([1, 3, 1, 3, 1], 1)
        if torch.rand(()) < 0.5:
            turn = int(torch.randint(1, 3, ()))
            colour, pictures = colour.roll(turn, 1), pictures.roll(turn, 1)
        everything, own, others = Scene.of(depth, pool.point), slice(self.size), slice(self.size, None)
        seen, scene = damaged(everything, pictures), Scene.of(depth[own], pool.point)
        hints, wanted = torch.zeros_like(scene.depth), scene.ink
        if len(few := scene.some(SCRIBBLED)):
            hints[few], wanted[few] = _scribbles(scene[few], pool.spreads[rows[few]])
        layer = torch.cat([colour[own], alpha[own]], 1)
        return Batch(
            scene, layer, known[own], pictures[own], seen[others], depth[others], seen[own], hints, wanted
        )


def _planes(example: Example, em: float, chance: random.Random) -> Tensor:
    """A random part of a user's pair, as a pool holds it. Its layer is known only on the ink."""
    glyph = example.glyph.at_em(min(em, 2 * example.glyph.em))
    height, width = size_of(glyph.coverage)
    picture = resize(flattened(example.picture.premultiplied), (height, width)).clamp(0, 1)
    left, top, right, bottom = ink_boxes(glyph.coverage)[0].tolist()
    x, y = (round(chance.triangular(low, high) - SIDE / 2) for low, high in ((left, right), (top, bottom)))
    x, y = (min(max(at, min(0, side - SIDE)), max(0, side - SIDE)) for at, side in ((x, width), (y, height)))
    margins = [-x, SIDE + x - width, -y, SIDE + y - height]
    ink, picture = F.pad(glyph.coverage, margins), F.pad(picture, margins, "replicate")
    return torch.cat([depth_of(ink), picture * ink, ink, picture, (ink > 0.99).float()], 1)


def _scribbles(scene: Scene, spread: Tensor) -> tuple[Tensor, Tensor]:
    """Wandering strokes of a pen, and the ink that they mean."""
    meant = spread * scene.chance(0.25) * (spread < 5)
    depth = scene.depth + meant
    pen = scene.noise(40, 40).abs() < scene.length(0.03, 0.25)
    pen &= scene.noise(70, 70) > scene.uniform(-0.5, 1.2)
    careless = scene.uniform(-0.5, 2.5)
    red, blue = (depth > careless) & scene.chance(0.9), (depth < -careless.abs()) & scene.chance(0.9)
    return pen * (red.float() - blue.float()), scene.grown(meant)
