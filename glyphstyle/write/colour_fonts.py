"""A font whose glyphs are pictures, over plain outlines for programs that cannot show those."""

import io
from base64 import b64encode
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.S_V_G_ import SVGDocument
from fontTools.ttLib.tables.sbixGlyph import Glyph
from fontTools.ttLib.tables.sbixStrike import Strike

from glyphstyle.outlines.outline import Outline
from glyphstyle.read.fonts import Font
from glyphstyle.write.fonts import FontDraft


@dataclass(frozen=True)
class Bitmap:
    png: bytes
    left: int
    top: int
    """With `left`: pixels from the glyph's origin to the picture's corner, y downward."""
    width: int
    height: int


def _svg(font: TTFont, bitmaps: Mapping[int, Bitmap], em: int) -> None:
    table = font["SVG "] = newTable("SVG ")
    table.docList, scale = [], font["head"].unitsPerEm / em
    for glyph, one in sorted(bitmaps.items()):
        x, y, width, height = (f"{scale * pixels:g}" for pixels in (one.left, one.top, one.width, one.height))
        document = (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">'
            f'<g id="glyph{glyph}"><image x="{x}" y="{y}" width="{width}" height="{height}" '
            f'xlink:href="data:image/png;base64,{b64encode(one.png).decode()}"/></g></svg>'
        )
        table.docList.append(SVGDocument(document, glyph, glyph, compressed=True))


def _sbix(font: TTFont, bitmaps: Mapping[int, Bitmap], em: int) -> None:
    """A picture starts at the lower left of its glyph's box, which `_framed` has put there."""
    table = font["sbix"] = newTable("sbix")
    strike = table.strikes[em] = Strike(ppem=em)
    firsts: dict[bytes, str] = {}
    for glyph, one in sorted(bitmaps.items()):
        name = font.getGlyphName(glyph)
        if (first := firsts.setdefault(one.png, name)) == name:
            strike.glyphs[name] = Glyph(name, graphicType="png ", imageData=one.png)
        else:
            strike.glyphs[name] = Glyph(name, referenceGlyphName=first, graphicType="dupe")


TABLES: dict[str, Callable[[TTFont, Mapping[int, Bitmap], int], None]] = {"svg": _svg, "sbix": _sbix}


def _framed(outline: Outline, bitmap: Bitmap, em: int, units: int) -> Outline:
    """With a contour of no area in two corners of the picture, because programs clip to the outline's box."""
    low = complex(bitmap.left, -bitmap.top - bitmap.height) / em
    high = low + complex(bitmap.width, bitmap.height) / em
    ticks = [(low, low + 1 / units), (high, high - 1 / units)]
    return Outline.of([outline, *(Outline(np.array([[a, a, b, b], [b, b, a, a]])) for a, b in ticks)])


def encode_colour_font(
    source: Font, bitmaps: Mapping[int, Bitmap], em: int, tables: Collection[str], family: str
) -> bytes:
    draft = FontDraft(source)
    for glyph, bitmap in bitmaps.items():
        outline, advance = source.outline(glyph).merged(), source.alone(glyph).advance
        draft.put(glyph, _framed(outline, bitmap, em, source.units), advance, refit=False)
    font = TTFont(io.BytesIO(draft.finish(family)), recalcBBoxes=False, recalcTimestamp=False)
    os2 = font["OS/2"]  # Windows clips to these two
    os2.usWinAscent = max(os2.usWinAscent, font["head"].yMax)
    os2.usWinDescent = max(os2.usWinDescent, -font["head"].yMin)
    font.setGlyphOrder([f"glyph{glyph}" for glyph in range(draft.count)])
    for name in tables:
        TABLES[name](font, bitmaps, em)
    font.save(file := io.BytesIO())
    return file.getvalue()
