"""Outlines as a font file holds them, and the tables that sum them up."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from fontTools.cu2qu import curve_to_quadratic
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph, GlyphCoordinates
from fontTools.ttLib.tables.ttProgram import Program

from glyphstyle.errors import InputError
from glyphstyle.outlines.outline import Outline

CURVE_ERROR = 0.001  # ems, from turning cubic curves into quadratic ones
MOST_GLYPHS = 65535
ON_CURVE = 1


@dataclass(frozen=True, slots=True)
class Shape:
    """A glyph in font units. It is kept encoded, or a large font would fill the memory."""

    data: bytes
    advance: int
    box: tuple[int, ...]
    """Left, bottom, right and top."""
    points: int = 0
    contours: int = 0


def encode_shape(outline: Outline, advance: float, units: int, cubic: bool, nominal: int = 0) -> Shape:
    """A CFF charstring, whose advance counts from `nominal`, if `cubic`; else a TrueType glyph."""
    outline, width = outline.moved(scale=units), round(advance * units)
    if cubic:
        outline.draw(pen := T2CharStringPen(width - nominal, None))
        program = pen.getCharString()
        program.compile()
        return Shape(program.bytecode, width, tuple(map(round, Outline(outline.segments.round()).box)))
    return _quadratic(outline, width, CURVE_ERROR * units) if outline else Shape(b"", width, (0, 0, 0, 0))


def _quadratic(outline: Outline, advance: int, error: float) -> Shape:
    """Made without pens, which would take a third of the time that a font does."""
    points, flags, ends = list[complex](), bytearray(), []
    for contour in outline.contours():
        for start, one, two, end in contour.segments[::-1, ::-1].tolist():  # TrueType winds the other way
            points.append(start)
            flags.append(ON_CURVE)
            if one != start or two != end:
                handles = curve_to_quadratic([(p.real, p.imag) for p in (start, one, two, end)], error)[1:-1]
                points += [complex(*handle) for handle in handles]
                flags += bytes(len(handles))
        ends.append(len(points) - 1)
    whole, on = np.array(points).round(), np.frombuffer(flags, np.uint8)
    implied = (np.abs(np.roll(whole, 1) + np.roll(whole, -1) - 2 * whole) < 1.5) & (
        on > np.roll(on, 1) + np.roll(on, -1)
    )
    implied[ends] = implied[np.add(ends, 1) % len(on)] = False
    whole, glyph = whole[~implied].view(float).astype(int).reshape(-1, 2), Glyph()
    glyph.coordinates, glyph.flags, glyph.program = GlyphCoordinates(), bytearray(on[~implied]), Program()
    glyph.coordinates.array.extend(whole.ravel().tolist())
    glyph.program.fromBytecode(b"")
    glyph.numberOfContours, glyph.endPtsOfContours = len(ends), (np.cumsum(~implied)[ends] - 1).tolist()
    glyph.xMin, glyph.yMin, glyph.xMax, glyph.yMax = box = (*whole.min(0).tolist(), *whole.max(0).tolist())
    return Shape(glyph.compile(None, recalcBBoxes=False), advance, box, len(whole), len(ends))


def check_room(glyphs: int) -> None:
    if glyphs > MOST_GLYPHS:
        raise InputError(f"A font holds at most {MOST_GLYPHS:,} glyphs. Choose fewer with --charset.")


def make_room(font: TTFont, shapes: Collection[Shape], afresh: bool) -> None:
    """Widen the font's stated extremes to hold `shapes`; if `afresh`, to hold just those."""
    inked = [shape for shape in shapes if any(shape.box)]
    lefts, bottoms, rights, tops = ([shape.box[side] for shape in inked] for side in range(4))
    extremes = [
        ("head", "xMin", min, lefts),
        ("head", "yMin", min, bottoms),
        ("head", "xMax", max, rights),
        ("head", "yMax", max, tops),
        ("hhea", "advanceWidthMax", max, [shape.advance for shape in shapes]),
        ("hhea", "minLeftSideBearing", min, lefts),
        ("hhea", "minRightSideBearing", min, [shape.advance - shape.box[2] for shape in inked]),
        ("hhea", "xMaxExtent", max, rights),
        ("maxp", "maxPoints", max, [shape.points for shape in shapes]),
        ("maxp", "maxContours", max, [shape.contours for shape in shapes]),
    ]
    for tag, field, extreme, values in extremes:
        if hasattr(font[tag], field):
            setattr(font[tag], field, extreme(values + [getattr(font[tag], field)] * (not afresh), default=0))
    if "CFF " in font:
        head = font["head"]
        font["CFF "].cff.topDictIndex[0].FontBBox = [head.xMin, head.yMin, head.xMax, head.yMax]
