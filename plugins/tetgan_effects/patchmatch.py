"""The inner loops of texture synthesis. Pictures are `[H, W, C]`, padded by a patch on every side."""

from __future__ import annotations

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Places = NDArray[np.int64]


@njit(cache=True, fastmath=True, nogil=True)
def search(
    source: Floats,
    target: Floats,
    matches: Places,
    active: NDArray[np.bool_],
    toll: Floats,
    loyalty: float,
    side: int,
    stride: int,
    backward: bool,
    seed: int,
) -> None:
    """One round of PatchMatch over `matches` `[rows, columns, 2]`, each patch's corner in `source`.

    `toll` `[H, W]` is added to the cost of a source patch. The cost falls by the share `loyalty` for a
    patch that continues all four of its neighbours.
    """
    np.random.seed(seed)
    rows, columns = active.shape
    channels = source.shape[2]
    source_rows, target_rows = source.reshape(len(source), -1), target.reshape(len(target), -1)
    step = -1 if backward else 1
    for cell in range(rows * columns):
        row, column = divmod(rows * columns - 1 - cell if backward else cell, columns)
        if not active[row, column]:
            continue
        best, best_y, best_x = np.float32(1e30), matches[row, column, 0], matches[row, column, 1]
        for attempt in range(9):
            y, x = best_y, best_x
            if attempt == 1 and 0 <= row - step < rows:
                y, x = matches[row - step, column, 0] + step * stride, matches[row - step, column, 1]
            elif attempt == 2 and 0 <= column - step < columns:
                y, x = matches[row, column - step, 0], matches[row, column - step, 1] + step * stride
            elif attempt in (3, 4, 5):
                y, x = np.random.randint(len(source)), np.random.randint(source.shape[1])
            elif attempt > 5:
                radius = 1 << (2 * (8 - attempt))
                y, x = y + np.random.randint(-radius, radius + 1), x + np.random.randint(-radius, radius + 1)
            y, x = min(max(y, 0), len(source) - side), min(max(x, 0), source.shape[1] - side)
            if attempt and y == best_y and x == best_x:
                continue
            price = 1.0
            for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                if 0 <= row + down < rows and 0 <= column + right < columns:
                    other = matches[row + down, column + right]
                    price -= loyalty / 4 * (other[0] == y + down * stride and other[1] == x + right * stride)
            cost, limit = toll[y, x], best / price
            for line in range(side):
                if cost >= limit:
                    break
                ours = source_rows[y + line, x * channels : (x + side) * channels]
                theirs = target_rows[row * stride + line, column * stride * channels :]
                for index in range(len(ours)):
                    cost += (ours[index] - theirs[index]) ** 2
            if cost < limit:
                best, best_y, best_x = np.float32(cost * price), y, x
        matches[row, column, 0], matches[row, column, 1] = best_y, best_x


@njit(cache=True, fastmath=True, nogil=True)
def vote(
    texture: Floats, matches: Places, active: NDArray[np.bool_], window: Floats, stride: int, out: Floats
) -> None:
    """Add each matched patch of `texture` to `out`, weighted by `window` `[side, side * C]`."""
    channels = texture.shape[2]
    texture_rows, out_rows = texture.reshape(len(texture), -1), out.reshape(len(out), -1)
    for row in range(active.shape[0]):
        for column in range(active.shape[1]):
            if active[row, column]:
                y, x = matches[row, column, 0], matches[row, column, 1]
                for line in range(len(window)):
                    given = texture_rows[y + line, x * channels :]
                    taken = out_rows[row * stride + line, column * stride * channels :]
                    for index in range(window.shape[1]):
                        taken[index] += window[line, index] * given[index]
