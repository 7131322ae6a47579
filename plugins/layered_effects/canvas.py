"""One shape, with coordinates and noise that look the same at any size. Lengths are in points."""

import numpy as np
import torch
from torch import Tensor

from glyphstyle.imaging.filters import blur, size_of, warp
from glyphstyle.interface.tensors import Glyphs
from glyphstyle.quality.measures import ink_boxes

POINTS_PER_EM = 200
TOP, BODY = 0.85, 0.95  # ems: where a gradient starts above the baseline, and its length
COLUMN = 1.6  # ems of height from which a shape is no line of text, and has the gradient across itself
TILE = 96  # cells after which noise repeats


class Canvas:
    def __init__(self, glyph: Glyphs, seed: int, texture: float) -> None:
        self.point, self.size, self.texture = glyph.em / POINTS_PER_EM, size_of(glyph.coverage), texture
        self.ink, self.depth = glyph.coverage, glyph.depth / self.point
        self.x = (torch.arange(self.size[1]) + 0.5 - glyph.origin[0]).view(1, 1, 1, -1) / self.point
        self.y = (torch.arange(self.size[0]) + 0.5 - glyph.origin[1]).view(1, 1, -1, 1) / self.point
        _, top, _, bottom = ink_boxes(glyph.coverage)[0].tolist()
        if bottom - top < COLUMN * glyph.em:
            top = glyph.origin[1] - TOP * glyph.em
            bottom = top + BODY * glyph.em
        self.down = (torch.arange(self.size[0]) + 0.5 - top).view(1, 1, -1, 1) / (bottom - top)
        # NumPy promises that this generator never changes.
        self.tile = torch.from_numpy(np.random.RandomState(seed).standard_normal((TILE, TILE))).float()

    def cover(self, depth: Tensor) -> Tensor:
        return (depth * self.point + 0.5).clamp_(0, 1)

    def soften(self, field: Tensor, sigma: float) -> Tensor:
        return blur(field, sigma * self.point) if sigma * self.point > 0.3 else field

    def moved(self, field: Tensor, dx: float | Tensor, dy: float | Tensor) -> Tensor:
        across, down = (
            torch.as_tensor(by) * (-2 * self.point / n)
            for by, n in zip((dx, dy), self.size[::-1], strict=True)
        )
        return warp(
            field, torch.cat(torch.broadcast_tensors(across, down, torch.empty(1, 1, 1, 1))[:2], 1), "border"
        )

    def noise(self, size: float, tall: float = 1, octaves: int = 3) -> Tensor:
        """`[1, 1, H, W]` of about unit variance. Detail too fine for the pixels fades out."""

        def weights(places: Tensor, cell: float, turn: int) -> Tensor:
            apart = (
                places.reshape(-1, 1) / cell + 17.3 * turn - torch.arange(TILE) + TILE / 2
            ) % TILE - TILE / 2
            width = max(0.55, 0.5 / (cell * self.point))
            return (-0.5 * (apart / width).square().clamp(max=40)).exp() * (0.55 / width)

        rows = [
            weights(self.y, size * tall / 2**n, n + round(size)) @ self.tile * 0.55**n for n in range(octaves)
        ]
        columns = [weights(self.x, size / 2**n, 2 * n) for n in range(octaves)]
        return 0.9 * (torch.cat(rows, 1) @ torch.cat(columns, 1).T)[None, None]

    def dice(self, column: Tensor, row: Tensor, turn: int = 0) -> Tensor:
        """A number in 0..1 for each cell of a lattice."""
        return (
            self.tile.flatten()[((row.long() + 7 * turn) % TILE) * TILE + (column.long() + 31 * turn) % TILE]
            * 7
            % 1
        )
