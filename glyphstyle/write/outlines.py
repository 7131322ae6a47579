"""Traces coverage to outlines."""

from __future__ import annotations

import numpy as np
from contourpy import contour_generator
from fontTools.pens.basePen import AbstractPen
from fontTools.pens.svgPathPen import SVGPathPen
from torch import Tensor

from glyphstyle.write.curves import ARM, fit_ring

SPECK = 5.0  # square pixels


def trace(coverage: Tensor, pen: AbstractPen, scale: float = 1, origin: tuple[float, float] = (0, 0)) -> None:
    """Draw the edges of `coverage` `[1, H, W]` to `pen`: y upward from `origin`, outer contours clockwise."""
    for line in contour_generator(z=np.pad(coverage[0].numpy(), 1), line_type="Separate").lines(0.5):
        points = np.asarray(line).view(np.complex128)[:, 0] - (0.5 + 0.5j)
        along = np.concatenate([[0], np.abs(np.diff(points)).cumsum()])
        if abs(np.vdot(points[:-1], points[1:]).imag) < 2 * SPECK or along[-1] < 2 * ARM + 2:
            continue
        ring = np.interp(np.linspace(0, along[-1], round(along[-1]), endpoint=False), along, points)
        placed = (np.array(fit_ring(ring)) - complex(*origin)).conj() * scale
        segments = [
            [tuple(point) for point in segment]
            for segment in placed.view(np.float64).reshape(-1, 3, 2).tolist()
        ]
        pen.moveTo(segments[-1][2])
        for first, second, end in segments:
            if second == end:
                pen.lineTo(end)
            else:
                pen.curveTo(first, second, end)
        pen.closePath()


def encode_svg(coverage: Tensor) -> bytes:
    """An SVG of the shape `[1, 1, H, W]`, in black, with a unit for each pixel."""
    height, width = coverage.shape[2:]
    pen = SVGPathPen(None, lambda value: f"{value:.2f}")
    trace(coverage[0], pen)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">'
        f'<path transform="scale(1 -1)" d="{pen.getCommands()}"/></svg>\n'
    ).encode()
