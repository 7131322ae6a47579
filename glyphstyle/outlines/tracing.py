"""Traces coverage to outlines."""

import numpy as np
from contourpy import contour_generator
from torch import Tensor

from glyphstyle.interface.tensors import Glyphs
from glyphstyle.outlines.outline import Outline
from glyphstyle.outlines.rings import fit_ring
from glyphstyle.quality.measures import ink_area

SPECK = 5.0  # square pixels
TOLERANCE = 0.35  # pixels that an outline may stray


def trace(coverage: Tensor, tolerance: float = TOLERANCE, drift: float = TOLERANCE) -> Outline:
    """The edges of `coverage` `[1, 1, H, W]`, in pixels from its top left corner.

    A long edge within `drift` pixels of upright or level is made exactly so.
    """
    *_, rows, columns = area = ink_area(coverage, 1)
    field = np.pad(coverage[area][0, 0].numpy(), 1) - 0.5
    field /= 1 - np.abs(field)  # the contour is interpolated linearly, which coverage across an edge is not
    corner, rings = complex(columns.start - 0.5, rows.start - 0.5), []
    for line in contour_generator(z=field, line_type="Separate").lines(0):
        points = (np.asarray(line).view(np.complex128)[::-1, 0] + corner).conj()
        along = np.concatenate([[0], np.abs(np.diff(points)).cumsum()])
        if abs(np.vdot(points[:-1], points[1:]).imag) >= 2 * SPECK and along[-1] >= 8:
            steps = round(along[-1])
            rings.append(
                Outline(
                    fit_ring(
                        np.interp(np.arange(steps) * (along[-1] / steps), along, points),
                        float(tolerance),
                        float(drift),
                    )
                )
            )
    segments = Outline.of(rings).segments
    return Outline(segments[segments[:, 0] != segments[:, 3]])


def trace_glyph(glyph: Glyphs, tolerance: float = TOLERANCE, drift: float = TOLERANCE) -> Outline:
    """One glyph in ems, from the middle of its advance."""
    x, y = glyph.origin
    return trace(glyph.coverage, tolerance, drift).moved(complex(-x, y) / glyph.em, 1 / glyph.em).merged()
