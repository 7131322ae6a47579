"""Packs rectangles onto as few pages as hold them, all of one size and as small as that allows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

WIDTHS = 24  # that are tried
STEP = 4  # pixels; compressed textures have blocks of this size
FEW = 400  # rectangles, up to which each is fitted into the gaps that the others leave


@dataclass(frozen=True)
class Packing:
    pages: int
    width: int
    height: int
    places: Sequence[tuple[int, int, int]]
    """The page, left and top of each rectangle."""


def _fill(sizes: Sequence[tuple[int, int]], width: int, height: int) -> list[tuple[int, int, int]]:
    """The tallest first, in rows. A short one goes under another where a row has room below."""
    places, page, bottom, gaps = [(0, 0, 0)] * len(sizes), 0, 0, list[tuple[int, int, int, int, int]]()
    for index in sorted(range(len(sizes)), key=lambda index: sizes[index][::-1], reverse=True):
        wide, tall = sizes[index]
        if fitting := [gap for gap in gaps if gap[3] >= wide and gap[4] >= tall]:
            gaps.remove(gap := min(fitting, key=lambda gap: gap[3] * gap[4]))
        else:
            page, bottom = (page, bottom) if bottom + tall <= height else (page + 1, 0)
            gap, bottom = (page, 0, bottom, width, tall), bottom + tall
        on, left, top, across, down = gap
        places[index] = on, left, top
        if across - wide > down - tall:
            rest = (on, left + wide, top, across - wide, down), (on, left, top + tall, wide, down - tall)
        else:
            rest = (on, left + wide, top, across - wide, tall), (on, left, top + tall, across, down - tall)
        gaps = [*gaps, *(gap for gap in rest if min(gap[3:]) > STEP)][-(FEW if len(sizes) <= FEW else 8) :]
    return places


def pack(sizes: Sequence[tuple[int, int]], side: int) -> Packing:
    """`sizes` are widths and heights, none over `side`, which no page exceeds."""
    pages = 1 + max(page for page, _, _ in _fill(sizes, side, side))
    area, (widest, tallest) = sum(map(math.prod, sizes)) / pages, np.max(sizes, 0).tolist()
    best = Packing(pages, side, side, _fill(sizes, side, side))
    narrowest = max(widest, area / side, math.sqrt(area / 4))
    for wanted in np.linspace(narrowest, min(side, max(narrowest, 2 * math.sqrt(area))), WIDTHS):
        width = min(side, STEP * math.ceil(wanted / STEP))
        low, high = (
            math.ceil(max(tallest, area / width) / STEP),
            min(side, (best.width * best.height - 1) // width) // STEP,
        )
        middle = high
        while low <= high:
            places = _fill(sizes, width, STEP * middle)
            if max(places)[0] < pages:
                best, high = Packing(pages, width, STEP * middle, places), middle - 1
            else:
                low = middle + 1
            middle = (low + high) // 2
    return best
