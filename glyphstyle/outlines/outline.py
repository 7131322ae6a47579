"""A glyph's contours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pathops
from fontTools.pens.basePen import AbstractPen, BasePen
from numpy.typing import NDArray

Points = NDArray[np.complex128]
Point = tuple[float, float]
SKIA_SCALE = 1024  # its tolerances are made for pixels, not ems; a power of two loses nothing


@dataclass(frozen=True, eq=False)
class Outline:
    """Closed contours, y upward, the outer ones counter-clockwise."""

    segments: Points
    """`[S, 4]`: start, handle, handle, end. A line has its handles on its ends."""

    @classmethod
    def of(cls, parts: Sequence[Outline] = ()) -> Outline:
        return cls(np.concatenate([np.empty((0, 4), complex), *(part.segments for part in parts)]))

    @classmethod
    def recorded(cls, draw: Callable[[AbstractPen], object]) -> Outline:
        pen = _Recorder()
        draw(pen)
        return cls(np.array(pen.segments, float).reshape(-1, 4, 2).view(complex)[..., 0])

    def __bool__(self) -> bool:
        return bool(len(self.segments))

    def moved(self, by: complex = 0, scale: float = 1) -> Outline:
        """Scaled about the origin, then moved."""
        return Outline(self.segments * scale + by)

    def reversed(self) -> Outline:
        return Outline.of([Outline(contour.segments[::-1, ::-1]) for contour in self.contours()])

    def contours(self) -> list[Outline]:
        found, first = [], 0
        starts, ends = self.segments[:, 0].tolist(), self.segments[:, 3].tolist()
        for last, end in enumerate(ends):
            if end == starts[first]:
                found.append(Outline(self.segments[first : last + 1]))
                first = last + 1
        return found

    def points(self, steps: int) -> Points:
        """So many along each segment."""
        t = np.linspace(0, 1, steps)
        return (
            self.segments @ np.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3])
        ).ravel()

    @cached_property
    def box(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top."""
        points = self.points(9) if self else np.zeros(1, complex)
        return (
            float(points.real.min()),
            float(points.imag.min()),
            float(points.real.max()),
            float(points.imag.max()),
        )

    def draw(self, pen: AbstractPen) -> None:
        first = None
        for start, one, two, end in np.stack([self.segments.real, self.segments.imag], 2).tolist():
            if first is None:
                pen.moveTo(tuple(first := start))
            if one != start or two != end:
                pen.curveTo(tuple(one), tuple(two), tuple(end))
            elif end != first:
                pen.lineTo(tuple(end))
            if end == first:
                pen.closePath()
                first = None

    def merged(self, within: tuple[float, float, float, float] | None = None) -> Outline:
        """Without overlaps, and cut to the box `within`. Untouched where there is nothing to do."""
        path = pathops.Path()
        self.moved(scale=SKIA_SCALE).draw(path.getPen())
        try:
            if within:
                left, bottom, right, top = (SKIA_SCALE * side for side in within)
                window = pathops.Path()
                window.moveTo(left, bottom)
                for corner in (right, bottom), (right, top), (left, top):
                    window.lineTo(*corner)
                plain = pathops.op(path, window, pathops.PathOp.INTERSECTION)
            else:
                plain = pathops.simplify(path)
        except pathops.PathOpsError:  # an overlap draws correctly, where a lost glyph would not
            return self
        if len(plain) == len(path) and abs(plain.area - path.area) < 1 and not within:
            return self.reversed() if path.clockwise else self
        return Outline.recorded(plain.draw).moved(scale=1 / SKIA_SCALE)


class _Recorder(BasePen):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.segments: list[tuple[Point, Point, Point, Point]] = []

    def _moveTo(self, point: Point) -> None:
        self.first = point

    def _lineTo(self, point: Point) -> None:
        if (start := self._getCurrentPoint()) != point:
            self.segments.append((start, start, point, point))

    def _curveToOne(self, one: Point, two: Point, end: Point) -> None:
        self.segments.append((self._getCurrentPoint(), one, two, end))

    def _closePath(self) -> None:
        self._lineTo(self.first)

    _endPath = _closePath
