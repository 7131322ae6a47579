"""Texture transfer: blocks are laid in reading order, each agreeing with its neighbours and with a guide."""

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.interface.context import Reporter
from glyphstyle_plugins.image_quilting.seams import new_side

PASSES = 3
SHRINK = 2 / 3  # of the block, from one pass to the next
TOLERANCE = 1.1  # any block within this factor of the least error may be chosen
MOST_CANDIDATES = 12_000


def transfer(
    texture: Tensor, example: Tensor, guide: Tensor, wanted: Tensor, block: float, reporter: Reporter
) -> Tensor:
    """Rearrange `texture` `[C, H, W]`, whose guide is `example`, to follow `guide` where `wanted` is true."""
    result = None
    for number in range(PASSES):
        side = min(max(4, round(block * SHRINK**number)), *texture.shape[1:])
        # Early passes follow the guide; later ones care more for the fit between blocks.
        fit = 0.1 + 0.8 * number / (PASSES - 1)
        result = _quilt(texture, example, guide, wanted, result, side, fit, reporter)
    assert result is not None
    return result


def _blocks(planes: Tensor, side: int, step: int) -> Tensor:
    """A view `[rows, columns, C, side, side]`."""
    return planes.unfold(1, side, step).unfold(2, side, step).permute(1, 2, 0, 3, 4)


def _quilt(
    texture: Tensor,
    example: Tensor,
    guide: Tensor,
    wanted: Tensor,
    previous: Tensor | None,
    side: int,
    fit: float,
    reporter: Reporter,
) -> Tensor:
    overlap = max(2, side // 4)
    step = side - overlap
    height, width = guide.shape[1:]

    def padded(planes: Tensor) -> Tensor:
        return F.pad(planes[None], [0, side, 0, side], "replicate")[0]

    # The error of a block is a squared distance between these, so weights enter as square roots.
    ours, theirs = [example * (1 - fit) ** 0.5], [guide * (1 - fit) ** 0.5]
    if previous is not None:
        ours, theirs = [*ours, texture * fit**0.5], [*theirs, previous * fit**0.5]
    ys, xs = _candidates(texture, side)
    pieces = _blocks(texture, side, 1)[ys, xs]
    keys = _blocks(torch.cat(ours), side, 1)[ys, xs].flatten(1)
    key_norms, queries = keys.square().sum(1), _blocks(padded(torch.cat(theirs)), side, step)
    border = torch.ones(side, side, dtype=torch.bool)
    border[overlap:, overlap:] = False
    rims = pieces[..., border]
    rim_values, rim_squares = rims.flatten(1), rims.square().sum(1)

    canvas, laid = (
        torch.zeros(len(texture), height + side, width + side),
        torch.zeros(height + side, width + side, dtype=torch.bool),
    )
    needed = _blocks(padded(wanted.float()), side, step).flatten(2).any(2)
    for row in reporter.track(range(len(queries)), "Quilting"):
        columns = needed[row].nonzero()[:, 0]
        asked = queries[row, columns].flatten(1)
        errors = key_norms - 2 * asked @ keys.T + asked.square().sum(1, keepdim=True)
        for column, error in zip(columns.tolist(), errors, strict=True):
            place = (..., slice(row * step, row * step + side), slice(column * step, column * step + side))
            there, taken = canvas[place], laid[place]
            rim = there[:, border]
            error += fit * (
                rim_squares @ taken[border].float() - 2 * rim_values @ rim.flatten() + rim.square().sum()
            )
            good = (error <= TOLERANCE * error.min().clamp_min(0) + 1e-4).nonzero()[:, 0]
            piece = pieces[good[int(torch.randint(len(good), ()))]]
            clash = (piece - there).square().sum(0) * taken
            canvas[place] = piece.where(torch.from_numpy(new_side(clash.numpy(), overlap)) | ~taken, there)
            laid[place] = True
    return canvas[:, :height, :width]


def _candidates(texture: Tensor, side: int) -> tuple[Tensor, Tensor]:
    """The corners of a random sample of the blocks that show something, and of a few that do not."""
    shows = F.max_pool2d(F.max_pool2d(texture[-1:], (side, 1), 1), (1, side), 1)[0] > 0
    odds = (shows + 0.02).flatten()
    count = min(MOST_CANDIDATES * 12 // max(side, 12), len(odds))
    picks = torch.multinomial(odds, count)
    return picks // shows.shape[1], picks % shows.shape[1]
