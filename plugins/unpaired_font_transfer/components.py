"""Moves a glyph's strokes as the samples move the same component.

Each cell of the layout is a Gaussian process over the samples, two glyphs being alike there if their strokes
around that cell are. Its mean is the mix of pretrained skeletons that best predicts a sample left out.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.filters import pooled
from glyphstyle.quality.measures import stroke_directions
from glyphstyle_plugins.unpaired_font_transfer.flow import GRID
from glyphstyle_plugins.unpaired_font_transfer.skeletons import KINDS, SEEN, inked_cells

STROKE, RADICAL = 1.8, 4.0  # cells around each over which glyphs are compared
NOISE = 0.15  # how far a designer strays from their own habit, in a cell full of ink
SHY = 3  # samples that halve the mix, which so few would fit by chance


def _directions(glyphs: Tensor) -> Tensor:
    """`[cells, N, 16]`: which way the strokes run in each quarter of each cell."""
    return _by_cell(F.pixel_unshuffle(pooled(stroke_directions(glyphs), 2 * GRID), 2))


def _by_cell(planes: Tensor) -> Tensor:
    return planes.flatten(-2).movedim(-1, 0)


def _likeness(ours: Tensor, theirs: Tensor) -> Tensor:
    """`[cells, N, M]` for two sets of `_directions`."""
    line = torch.arange(GRID, device=ours.device)

    def around(values: Tensor, reach: float) -> Tensor:
        window = (-((line[:, None] - line) ** 2) / (2 * reach**2)).exp()
        return (window @ (window @ values.view(GRID, -1)).view(GRID, GRID, -1)).view_as(values)

    def cosine(reach: float) -> Tensor:
        a, b = ((around(part.square().sum(2), reach) + 1e-9).rsqrt() for part in (ours, theirs))
        return around(products, reach).mul_(a[:, :, None]).mul_(b[:, None])

    products = ours @ theirs.mT
    near = cosine(STROKE).square()
    return 0.7 * near**3 + 0.3 * near + 0.3 * cosine(RADICAL) ** 3


class Components(nn.Module):
    """Glyphs are the source's, already moved by the generator. Moves are `[N, 2, GRID, GRID]`."""

    references: Tensor
    pulls: Tensor
    mix: Tensor
    usual: Tensor
    lean: Tensor

    def __init__(self, count: int) -> None:
        super().__init__()
        self.register_buffer("references", torch.zeros(count, 1, SEEN, SEEN))
        self.register_buffer("pulls", torch.zeros(GRID**2, count, 2))
        self.register_buffer("mix", torch.zeros(KINDS))
        self.register_buffer("usual", torch.zeros(2, GRID, GRID))
        self.register_buffer("lean", torch.zeros(2, GRID, GRID))
        self._seen: Tensor | None = None

    def forward(self, glyphs: Tensor, kinds: Tensor, known: Tensor) -> Tensor:
        """`kinds` are the glyphs' pretrained skeletons, which count where `known` `[N]`."""
        if self._seen is None:
            self._seen = _directions(self.references)
        pulled = _likeness(_directions(pooled(glyphs, SEEN)), self._seen) @ self.pulls
        return pulled.movedim(0, -1).unflatten(2, (GRID, GRID)) + self._mixed(kinds, known) + self.lean

    def _mixed(self, kinds: Tensor, known: Tensor) -> Tensor:
        return (kinds.movedim(1, -1) @ self.mix - self.usual) * known.view(-1, 1, 1, 1)

    def fit(self, glyphs: Tensor, kinds: Tensor, known: Tensor, left: Tensor, unseen: Tensor) -> None:
        """`left` is how far each sample still lies from its drawing, and `unseen` how far it did untuned.

        The mix is fitted to the second, because tuning has learned a part of each sample by heart.
        """
        self.references.copy_(pooled(glyphs, SEEN))
        seen, ink = _directions(self.references), _by_cell(inked_cells(glyphs)[:, 0])
        system = _likeness(seen, seen)
        system.diagonal(dim1=1, dim2=2).add_(NOISE / ink)
        inverse = torch.linalg.inv(system)
        if count := int(known.sum()):
            both = torch.cat([unseen[:, None], kinds], 1)
            both = _by_cell((both - both[known].mean(0)).flatten(1, 2) * known.view(-1, 1, 1, 1))
            left_out = inverse @ both / inverse.diagonal(dim1=1, dim2=2)[..., None]
            rows = left_out.unflatten(2, (-1, 2)).mT.flatten(0, 2)
            self.mix.copy_(_least_misses(rows, (ink * known).flatten().repeat_interleave(2)))
            self.mix *= count / (count + SHY)
            self.usual.copy_((kinds[known].movedim(1, -1) @ self.mix).mean(0))
        self.lean.copy_(left.mean(0))
        self.pulls.copy_(inverse @ _by_cell(left - self.lean - self._mixed(kinds, known)))


def _least_misses(rows: Tensor, weights: Tensor) -> Tensor:
    """The mix of the later columns of `rows` that is nearest the first, in absolute misses."""
    trust = weights
    for _ in range(4):
        moments = (rows * trust[:, None]).T @ rows
        damping = (1e-3 * moments[0, 0] + 1e-12) * torch.eye(KINDS, device=rows.device)
        mix = torch.linalg.solve(moments[1:, 1:] + damping, moments[1:, 0])
        trust = weights / ((rows[:, 0] - rows[:, 1:] @ mix).abs() + 0.005)
    return mix
