"""Flows: smooth fields `[N, 2, h, w]` that move strokes, in the units of `filters.warp`."""

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import blur, grown, halved, pooled, resize, slopes, warp

GRID = 16  # cells across a registration: finer ones reshape strokes instead of moving them
LEVELS = ((32, 1.6, 3), (32, 0.8, 3), (64, 0.9, 2), (128, 1.0, 2))  # picture size, blur, rounds
TIES = 2000  # holds a bar as long as the em level to about a pixel
STIFFNESS = 9.0  # how much a cell of the registration follows its neighbours


@torch.no_grad()
def register(moving: Tensor, fixed: Tensor, cells: int = GRID) -> Tensor:
    """The flow that lays `moving` on `fixed`: Gauss-Newton steps with a smoothness term, coarse to fine."""
    finest = min(moving.shape[-1], LEVELS[-1][0])
    pair = resize(torch.cat([moving, fixed], 1), (finest, finest))
    # Equal ink, or a light glyph would be stretched to cover a heavy one.
    pair = pair * 0.2 / pair.mean((2, 3), keepdim=True).clamp_min(0.02)
    flow = pair.new_zeros(len(pair), 2, cells, cells)
    near = torch.eye(cells, device=pair.device)
    near = F.avg_pool1d(F.pad(near[None], [1, 1], "replicate"), 3, 1)[0]
    for side, sigma, rounds in (level for level in LEVELS if cells < level[0] <= finest):
        loose, still = blur(pooled(pair, side), sigma).chunk(2, 1)
        gather = near.repeat_interleave(side // cells, 0) * cells / side  # a cell's pixels, and those near it
        for _ in range(rounds):
            moved = warp(loose, flow)
            dx, dy = slopes((moved + still) * (side / 4))
            miss = still - moved
            sums = [(a * b) @ gather for a, b in ((dx, dx), (dy, dy), (dx, dy), (dx, miss), (dy, miss))]
            own, cross, pull = (gather.T @ torch.cat(sums, 1)).split([2, 1, 2], 1)
            wanted = pull + own * flow + cross * flow.flip(1)
            own = own + STIFFNESS + 0.02
            inverse = 1 / (own[:, :1] * own[:, 1:] - cross**2)
            for _ in range(8):
                force = torch.add(wanted, near.mT @ flow @ near, alpha=STIFFNESS)
                flow = (own.flip(1) * force - cross * force.flip(1)) * inverse
    return flow


def then(flow: Tensor, move: Tensor) -> Tensor:
    """`flow`, followed by the `move` of the ink that it has placed."""
    return warp(flow, -move, "border") - move


def _edges(glyphs: Tensor) -> tuple[Tensor, Tensor]:
    """`[N, 2, H, W]` twice: the strength of vertical and horizontal edges, and of those exactly so."""
    edges = torch.cat(slopes(glyphs), 1).abs()
    return edges, (edges - 12 * edges.flip(1)).clamp_min(0)


def rigidity_of(glyphs: Tensor) -> Tensor:
    """`[2]` in 0..1: how strictly a face keeps its stems upright, and its bars level."""
    edges, true = _edges(blur(halved(glyphs), 1.0))
    share = true.sum((0, 2, 3)) / edges.sum((0, 2, 3)).clamp_min(1e-6)
    return ((share - 0.2) / 0.11).clamp(0, 1)  # written faces measure below this range, built ones above


def straighten(flow: Tensor, glyphs: Tensor, rigidity: Tensor, slack: int = 1) -> Tensor:
    """`flow` at twice its resolution, changed as little as keeps the stems and bars of `glyphs` true.

    `slack` is how many cells to either side of a stroke are held with it.
    """

    def as_lines(planes: Tensor) -> Tensor:
        """Columns of the first plane and rows of the last. Doing it twice gives the planes back."""
        return torch.stack([planes[:, 0].mT, planes[:, -1]], 1)

    cells = 2 * flow.shape[-1]
    true, ink = (as_lines(pooled(planes, cells)) for planes in (_edges(glyphs)[1], glyphs))
    # Bridge the gap in an edge where another stroke crosses, but not the paper between two components.
    true = -grown(-grown(true, 1, 2), 0, 2)
    true = (8 * true).clamp(0, 1) * (3 * ink - 0.3).clamp(0, 1)
    links = grown(torch.minimum(true[..., 1:], true[..., :-1]), slack, 0)
    # Each line of cells is one least-squares problem: stems tie x down a column, bars tie y along a row.
    ties = TIES * (rigidity[..., None, None] * links) ** 2
    diagonal = 1 + F.pad(ties, [0, 1]) + F.pad(ties, [1, 0])
    system = torch.diag_embed(diagonal) - torch.diag_embed(ties, 1) - torch.diag_embed(ties, -1)
    lines = as_lines(resize(flow, (cells, cells), "bicubic"))
    return as_lines(torch.linalg.solve_ex(system, lines[..., None])[0][..., 0])
