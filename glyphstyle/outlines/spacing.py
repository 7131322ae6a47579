"""Side bearings for a new shape, from how much white the source's glyph has beside it. Lengths are in ems."""

import numpy as np
from numpy.typing import NDArray

from glyphstyle.outlines.outline import Outline

Sides = NDArray[np.float64]
LOWEST, BAND, BANDS = -0.4, 0.04, 38  # the heights at which a glyph is measured
FAR = 0.45  # white from there on counts as no ink at all
DEPTH = 0.08  # how far the eye reaches into a glyph's open side
TIGHTEST = 0.01  # a side bearing, unless the source's is tighter
SAME = 0.01  # an advance changes by more than this, or not at all


def sides_of(outline: Outline, advance: float) -> Sides:
    """`[2, BANDS]`: the white to the left and to the right of the ink, at each height."""
    points, sides = outline.points(40), np.full((2, BANDS), np.inf)
    bands = ((points.imag - LOWEST) / BAND).astype(int).clip(0, BANDS - 1)
    np.minimum.at(sides[0], bands, points.real)
    np.minimum.at(sides[1], bands, advance - points.real)
    return sides


def gap(first: Sides, second: Sides) -> Sides:
    """The least white between two glyphs set side by side, looking a band up and down."""
    left = second[..., 0, :]
    left = np.minimum(np.minimum(left[..., :-2], left[..., 2:]), left[..., 1:-1])
    return np.asarray((first[..., 1, 1:-1] + left).min(-1).clip(max=FAR))


def _bearings(outline: Outline, advance: float) -> tuple[Sides, Sides]:
    """Left and right: as measured, and how much wider they look."""
    sides = sides_of(outline, advance)
    sides = sides[:, np.isfinite(sides[0])]
    least = sides.min(1)
    return least, (sides - least[:, None]).clip(max=DEPTH).mean(1)


def spaced(new: Outline, old: Outline, advance: float, joins: bool = False) -> tuple[Outline, float]:
    """`new`, moved so that it looks as far from its neighbours as `old` did; and its advance.

    In a script that `joins`, a side that reached its neighbour still does.
    """
    if not (new and old):
        return new.moved(advance / 2), advance
    (bearings, open_before), (_, open_now) = _bearings(old, advance), _bearings(new, advance)
    optical = (bearings + open_before - open_now).clip(bearings.clip(max=TIGHTEST))
    left, right = np.where((bearings <= TIGHTEST) & joins, bearings, optical)
    wanted = left + new.box[2] - new.box[0] + right
    fitted = advance if abs(wanted - advance) < SAME or not advance else max(float(wanted), SAME)
    return new.moved(left - new.box[0] + (fitted - wanted) / 2), fitted
