"""Gives each sample its size and place in the em."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import coordinates, crisp, size_of
from glyphstyle.interface.tensors import Glyphs
from glyphstyle.quality.measures import ink_area, ink_boxes
from glyphstyle.read.fonts import Font, default_font
from glyphstyle.read.grid import Nudge, grid
from glyphstyle.read.pictured import Picture
from glyphstyle.read.text import is_wide

Array = NDArray[np.float64]
Rows = NDArray[np.bool_]
TRACED_EM = 400  # pixels
EDGE = 3  # pixels of paper kept around the ink
TIGHT = 0.97  # share of a picture's width or height that the ink spans in a tight crop
LEVEL = 0.025  # ems within which a letter sits on a line
SHORT, TALL = 0.3, 0.6  # ems: letters are at least the first high, and capitals the second
OVERGROWN = 1.15  # times its expected height, from which a written letter has a descender that print lacks
TOWERING = 1.3  # and from which it is made smaller, to stay within its line


@dataclass(frozen=True)
class Sample:
    picture: Picture
    character: str
    """`""` where it is not known."""
    em: float
    origin: tuple[float, float]
    """With `em`, as in `Glyphs`."""

    def drawing(self) -> Glyphs:
        """The sample whole, fine enough to trace."""
        coverage = self.picture.coverage
        *_, rows, columns = area = ink_area(coverage, EDGE)
        origin = self.origin[0] - columns.start, self.origin[1] - rows.start
        whole = Glyphs(coverage[area], self.em, origin).at_em(TRACED_EM, "bicubic")
        return replace(whole, coverage=crisp(whole.coverage - 0.5))

    def on_grid(self, side: int, nudge: Nudge) -> Tensor:
        """Its coverage `[1, 1, side, side]` on an engine's grid."""
        em, origin = grid(side, nudge)
        whole = self.drawing().at_em(em)
        pixels = (coordinates((side, side)).permute(0, 2, 3, 1) + 1) * side / 2
        own = pixels - torch.tensor(origin) + torch.tensor(whole.origin)
        own = 2 * own / torch.tensor(size_of(whole.coverage)[::-1]) - 1
        return crisp(F.grid_sample(whole.coverage, own, align_corners=False) - 0.5)


def place(pictures: Sequence[Picture], names: Sequence[str], source: Font) -> list[Sample]:
    """Fit the samples to the source's glyphs: all together where they share a frame, else one by one.

    Boxes are `[N, 2, 2]`, the top left and the bottom right corner. The samples' are in frame heights.
    """
    frames = np.array([size_of(picture.ink)[::-1] for picture in pictures], float)
    heights = frames[:, 1]
    boxes = np.array([ink_boxes(p.coverage).view(2, 2).tolist() for p in pictures]) / heights[:, None, None]
    wanted, known = _source_boxes(names, source)
    letters = np.array([bool(name) and not is_wide(name) for name in names]) & known
    sizes, their_sizes = boxes[:, 1] - boxes[:, 0], wanted[:, 1] - wanted[:, 0]
    tall, by_height = letters & (their_sizes[:, 1] > SHORT), sizes[:, 1] / their_sizes[:, 1]
    ems = np.where(tall, by_height, np.hypot(*sizes.T) / np.hypot(*their_sizes.T))
    proportions = frames[:, 0] / heights
    tight = np.median(np.maximum(sizes[:, 0] / proportions, sizes[:, 1])) > TIGHT
    if tight or np.log(proportions).std() > 0.03:
        origins = boxes.mean(1) - wanted.mean(1) * ems[:, None]
    else:
        loose = np.array(
            [p.origin is None and _is_mark(name) for p, name in zip(pictures, names, strict=True)]
        )
        ruling = next(rows for rows in (known & ~letters & ~loose, ~known, known) if rows.any())
        ems[:] = np.sqrt(sizes[ruling].mean(0).prod() / their_sizes[ruling].mean(0).prod())
        if tall.any():
            ems[letters] = np.median(by_height[tall])
            towering = tall & (their_sizes[:, 1] > TALL) & (pictures[0].origin is None)
            ems[towering] = np.maximum(ems, by_height / TOWERING)[towering]
        origins = boxes.mean(1) - wanted.mean(1) * ems[:, None]
        origins[~letters & ~loose] = origins[ruling].mean(0)
        if pictures[0].origin:
            origins[letters, 1] = pictures[0].origin[1] / heights[0]
        elif letters.any():
            marks = np.array([not name.isalnum() for name in names])
            spans, theirs = boxes[letters, :, 1] / ems[letters, None], wanted[letters, :, 1]
            origins[letters, 1] = _baselines(spans, theirs, marks[letters]) * ems[letters]
    placed = zip(
        pictures, names, (ems * heights).tolist(), (origins * heights[:, None]).tolist(), strict=True
    )
    return [Sample(picture, name, em, (x, y)) for picture, name, em, (x, y) in placed]


def _is_mark(name: str) -> bool:
    """Punctuation tends to be written in the middle of its box, wherever it belongs."""
    return bool(name) and unicodedata.category(name)[0] == "P"


def _baselines(spans: Array, theirs: Array, marks: Rows) -> Array:
    """Where the baseline is in each letter's frame, from its `[N, 2]` top and bottom and the source's.

    Letters written on one line keep it. Others are stood on a line, or hung from the hand's own heights.
    """
    sitting, heights, tops = np.abs(theirs[:, 1]) < LEVEL, spans[:, 1] - spans[:, 0], -theirs[:, 0]
    stood, lower = spans[:, 1] - theirs[:, 1], sitting & ~marks
    if lower.sum() >= 3 and np.quantile(np.abs(stood - np.median(stood[lower]))[lower], 0.8) < LEVEL:
        return np.full(len(spans), np.median(stood[lower]))
    levels = [rows for rows in (lower & (tops < TALL), lower & (tops >= TALL)) if rows.any()]
    printed, written = ([-2, 0, *(np.median(v[rows]) for rows in levels), 3] for v in (tops, heights))
    expected = np.interp(tops, printed, written)
    middles = -theirs.mean(1)
    floating = marks & (theirs[:, 1] < -LEVEL) & (tops < TALL + 0.05)
    bracketing = marks & (theirs[:, 1] > LEVEL) & (tops > TALL)
    return np.select(
        [lower & (heights > OVERGROWN * expected) & (tops >= TALL), sitting, floating, bracketing],
        [
            spans[:, 0] + expected,
            stood,
            spans.mean(1) + np.interp(middles, printed, written),
            spans.mean(1) + middles,
        ],
        spans[:, 0] + expected,
    )


def _source_boxes(names: Sequence[str], source: Font) -> tuple[Array, Rows]:
    """The box of each name's ink in ems from its origin, y down; and which are known.

    The default font speaks for a character that the source lacks. The rest get the source's average box.
    """

    def corners(character: str) -> list[list[float]] | None:
        font = source if character in source.characters else default_font()
        run = font.alone(font.glyph_id(character))
        if character not in font.characters or not (box := font.bounds(run)):
            return None
        return [[box[0] - run.advance / 2, -box[3]], [box[2] - run.advance / 2, -box[1]]]

    everything = sorted(source.characters)
    some = [box for box in map(corners, everything[:: len(everything) // 300 + 1]) if box]
    if not some:
        raise InputError(f"The glyphs of {source.name} are blank. Use another source font.")
    found = [corners(name) if name else None for name in names]
    usual = np.median(some, 0)
    return np.array([box or usual for box in found]), np.array([bool(box) for box in found])
