"""The inner loops of texture synthesis. Pictures are `[H, W, C]`, padded by a patch on every side."""

import numpy as np
from numba import uint64
from numpy.typing import NDArray

from glyphstyle.imaging.compiled import compiled

Floats = NDArray[np.float32]
Places = NDArray[np.int64]

SIDE = 8  # of a patch
TEXTURE, CHANNELS = 4, 10  # the texture's channels, and those with the guides after them
RUN = SIDE * CHANNELS  # numbers in one row of a patch


@compiled(fastmath=True)
def search(
    source: Floats,
    target: Floats,
    matches: Places,
    active: NDArray[np.bool_],
    toll: Floats,
    loyalty: float,
    stride: int,
    backward: bool,
    radii: Places,
    seed: int,
) -> None:
    """One round of PatchMatch over `matches` `[rows, columns, 2]`, each patch's corner in `source`.

    After its neighbours' matches, a patch tries one at random within each of `radii`. `toll` `[H, W]` is
    added to the cost of a source patch. The cost falls by the share `loyalty` for a patch that continues
    all four of its neighbours.
    """
    rows, columns = active.shape
    height, width = source.shape[:2]
    ours, theirs = source.ravel(), target.ravel()
    step, dice = -1 if backward else 1, seed
    for cell in range(rows * columns):
        row, column = divmod(rows * columns - 1 - cell if backward else cell, columns)
        if not active[row, column]:
            continue
        best, best_y, best_x = np.float32(1e30), matches[row, column, 0], matches[row, column, 1]
        for attempt in range(3 + len(radii)):
            y, x = best_y, best_x
            if attempt == 1 and 0 <= row - step < rows:
                y, x = matches[row - step, column, 0] + step * stride, matches[row - step, column, 1]
            elif attempt == 2 and 0 <= column - step < columns:
                y, x = matches[row, column - step, 0], matches[row, column - step, 1] + step * stride
            elif attempt > 2:
                dice = dice * 6364136223846793005 + 1442695040888963407  # Knuth's generator, modulo 2 ** 64
                radius = radii[attempt - 3]
                top, left = max(y - radius, 0), max(x - radius, 0)
                y = top + ((dice >> 48 & 0xFFFF) * (min(y + radius, height - SIDE) + 1 - top) >> 16)
                x = left + ((dice >> 32 & 0xFFFF) * (min(x + radius, width - SIDE) + 1 - left) >> 16)
            y, x = min(max(y, 0), height - SIDE), min(max(x, 0), width - SIDE)
            if attempt and y == best_y and x == best_x:
                continue
            price = 1.0
            for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                near_row, near_column = row + down, column + right
                if 0 <= near_row < rows and 0 <= near_column < columns:
                    same_y = matches[near_row, near_column, 0] == y + down * stride
                    price -= (
                        loyalty / 4 * (same_y & (matches[near_row, near_column, 1] == x + right * stride))
                    )
            cost, limit = toll[y, x], best / price
            for line in range(SIDE):
                if cost >= limit:
                    break
                # Unsigned, so that no check for negative indices keeps the loop from being vectorized.
                one = uint64(((y + line) * width + x) * CHANNELS)
                other = uint64(((row * stride + line) * target.shape[1] + column * stride) * CHANNELS)
                for index in range(RUN):
                    cost += (ours[one + uint64(index)] - theirs[other + uint64(index)]) ** 2
            if cost < limit:
                best, best_y, best_x = np.float32(cost * price), y, x
        matches[row, column, 0], matches[row, column, 1] = best_y, best_x


@compiled(fastmath=True)
def vote(
    pieces: Floats, matches: Places, active: NDArray[np.bool_], window: Floats, stride: int, out: Floats
) -> None:
    """Set `out` to the mean of the matched patches of `pieces`, weighted by `window` `[SIDE, SIDE * C]`.

    The last channel of `pieces` is 1, and sums the weights.
    """
    channels = pieces.shape[2]
    given, taken = pieces.ravel(), out.ravel()
    taken[:] = 0
    for row in range(active.shape[0]):
        for column in range(active.shape[1]):
            if active[row, column]:
                y, x = matches[row, column, 0], matches[row, column, 1]
                for line in range(SIDE):
                    one = uint64(((y + line) * pieces.shape[1] + x) * channels)
                    other = uint64(((row * stride + line) * out.shape[1] + column * stride) * channels)
                    for index in range(window.shape[1]):
                        taken[other + uint64(index)] += window[line, index] * given[one + uint64(index)]
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            share = 1 / max(out[y, x, channels - 1], np.float32(1e-6))
            for channel in range(channels):
                out[y, x, channel] *= share
