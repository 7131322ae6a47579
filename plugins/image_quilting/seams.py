"""Minimum-error boundaries between overlapping blocks."""

import numpy as np
from numpy.typing import NDArray


def cheapest_path(error: NDArray[np.float32]) -> NDArray[np.intp]:
    """The column, in each row, of the connected top-to-bottom path with the least total `error`."""
    cost = np.full((error.shape[0], error.shape[1] + 2), np.inf)
    cost[:, 1:-1] = error
    for row in range(1, len(cost)):
        above = cost[row - 1]
        cost[row, 1:-1] += np.minimum(np.minimum(above[:-2], above[2:]), above[1:-1])
    path = np.empty(len(cost), np.intp)
    path[-1] = cost[-1].argmin()
    for row in range(len(cost) - 2, -1, -1):
        below = path[row + 1]
        path[row] = below - 1 + cost[row, below - 1 : below + 2].argmin()
    return path - 1


def new_side(error: NDArray[np.float32], overlap: int) -> NDArray[np.bool_]:
    """The pixels of a square block that lie past the best cuts through its left and top overlaps."""
    index = np.arange(len(error))
    left, top = cheapest_path(error[:, :overlap]), cheapest_path(error.T[:, :overlap])
    return (index >= left[:, None]) & (index[:, None] >= top)
