"""A TrueType font with the source's characters, metrics and layout rules, and new outlines."""

from __future__ import annotations

import io
from collections.abc import Collection

import uharfbuzz as hb
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph

from glyphstyle.errors import InputError
from glyphstyle.interface.context import Reporter
from glyphstyle.interface.tensors import Glyphs
from glyphstyle.read.fonts import Font
from glyphstyle.write.naming import rename
from glyphstyle.write.outlines import trace

# Everything else in the source describes its old outlines: hinting, bitmaps, colour, signatures.
KEPT_TABLES = {"cmap", "head", "hhea", "name", "OS/2", "vhea", "BASE", "GDEF", "GPOS", "GSUB"}
SPACES = {
    " ": 0.25,
    "\u3000": 1.0,
}  # every font gets these, with this advance in ems where the source has none
CURVE_ERROR = 0.001  # ems, from turning cubic curves into quadratic ones
REFIT = 0.04  # ems by which a proportional glyph's ink must widen or narrow for its advance to follow
MOST_GLYPHS = 65535


def cut(source: Font, characters: Collection[str]) -> Font:
    """The part of `source` that sets `characters`, with the glyphs that its layout rules reach from them."""
    plan = hb.SubsetInput()
    plan.unicode_set.update({ord(c) for c in (*characters, *SPACES)})
    plan.unicode_set.update(source.face.variation_selectors)
    plan.sets(hb.SubsetInputSets.NAME_ID).update(set(range(15)))
    plan.flags = (
        hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE | hb.SubsetFlags.NO_PRUNE_UNICODE_RANGES
    )
    if "fvar" in source.face.table_tags:
        plan.pin_all_axes_to_default(source.face)
    try:
        return Font(hb.subset(source.face, plan).blob.data, name=source.name)
    except RuntimeError as error:
        raise InputError(
            f"{source.name} is damaged: its glyphs cannot be extracted. Use another copy."
        ) from error


class FontDraft:
    """A font being drawn. Each glyph of `source`, by id, is either traced anew or kept."""

    def __init__(self, source: Font) -> None:
        self.source = source
        self.outlines: dict[int, Glyph] = {}
        self.advances = [source.shaper.get_glyph_h_advance(glyph) for glyph in range(source.face.glyph_count)]
        self.added: dict[int, int] = {}
        self.font = TTFont(io.BytesIO(source.data), recalcBBoxes=False, recalcTimestamp=False)
        self.monospaced = "post" in self.font and bool(self.font["post"].isFixedPitch)
        for space, advance in SPACES.items():
            if space not in source.characters:
                self.outlines[self.add(space, advance)] = Glyph()

    def add(self, character: str, advance: float = 1) -> int:
        """Make room for a character that the source lacks, and give its glyph id."""
        if len(self.advances) == MOST_GLYPHS:
            raise InputError(f"A font holds at most {MOST_GLYPHS:,} glyphs. Choose fewer with --charset.")
        self.added[ord(character)] = len(self.advances)
        self.advances.append(round(advance * self.source.units))
        return len(self.advances) - 1

    def trace(self, glyph: int, drawing: Glyphs) -> None:
        units, pen = self.source.units, TTGlyphPen(None)
        scale = units / drawing.em
        origin = (drawing.origin[0] - self.advances[glyph] / 2 / scale, drawing.origin[1])
        trace(drawing.coverage[0], Cu2QuPen(pen, CURVE_ERROR * units), scale, origin)
        outline = self.outlines[glyph] = pen.glyph(dropImpliedOnCurves=True)
        outline.recalcBounds(None)
        old = self.source.shaper.get_glyph_extents(glyph)
        if old and 0 < self.advances[glyph] != units and not self.monospaced:
            growth = outline.xMax - outline.xMin - old.width
            if abs(growth) > REFIT * units:  # keep the side bearings, not the advance
                outline.coordinates.translate((old.x_bearing - outline.xMin, 0))
                self.advances[glyph] = max(1, self.advances[glyph] + growth)

    def _kept(self, glyph: int) -> Glyph:
        pen, cubic = TTGlyphPen(None), "glyf" not in self.font
        self.source.shaper.draw_glyph_with_pen(glyph, Cu2QuPen(pen, CURVE_ERROR * self.source.units, cubic))
        return pen.glyph()

    def _vertical(self, glyph: int, outline: Glyph) -> tuple[int, int]:
        """The advance height, and the top side bearing that keeps the source's vertical origin."""
        shaper = self.source.shaper
        like = glyph if glyph < self.source.face.glyph_count else 0
        return -shaper.get_glyph_v_advance(like), shaper.get_glyph_v_origin(like)[1] - outline.yMax

    def finish(self, family: str, reporter: Reporter) -> bytes:
        font = self.font
        names = [".notdef", *(f"glyph{glyph:05d}" for glyph in range(1, len(self.advances)))]
        outlines = [self.outlines[g] if g in self.outlines else self._kept(g) for g in range(len(names))]
        font.setGlyphOrder(names)
        self._map_added(names)
        for tag in set(font.reader.keys()) - KEPT_TABLES:
            del font[tag]
        font.sfntVersion = "\0\1\0\0"
        builder = FontBuilder(font=font)
        builder.isTTF = True
        builder.setupMaxp()
        builder.setupGlyf(dict(zip(names, outlines, strict=True)))
        builder.setupPost(keepGlyphNames=False, isFixedPitch=int(self.monospaced))
        builder.setupHorizontalMetrics(
            {n: (a, o.xMin) for n, a, o in zip(names, self.advances, outlines, strict=True)}
        )
        if "vhea" in font:
            builder.setupVerticalMetrics({names[g]: self._vertical(g, o) for g, o in enumerate(outlines)})
        if "OS/2" not in font:
            ascent, descent = font["hhea"].ascent, font["hhea"].descent
            builder.setupOS2(
                fsType=0,
                sTypoAscender=ascent,
                sTypoDescender=descent,
                usWinAscent=ascent,
                usWinDescent=-descent,
            )
            font["OS/2"].recalcCodePageRanges(font)
        if "name" not in font:
            builder.setupNameTable({})
        _make_regular(font)
        rename(font, family)
        # Saving would do these two itself, but silently, and for a large font they take a while.
        for tag in {"maxp", "hhea", "vhea"} & set(font.keys()):
            font[tag].recalc(font)
        for outline in reporter.track(outlines, "Writing the font"):
            outline.compact(font["glyf"], recalcBBoxes=False)
        file = io.BytesIO()
        font.save(file)
        return file.getvalue()

    def _map_added(self, names: list[str]) -> None:
        if not self.added:
            return
        table = self.font["cmap"]
        sequences = [
            (code, selector, name)
            for subtable in table.tables
            if subtable.format == 14
            for selector, entries in subtable.uvsDict.items()
            for code, name in entries
        ]
        mapping = (table.getBestCmap() or {}) | {code: names[glyph] for code, glyph in self.added.items()}
        FontBuilder(font=self.font).setupCharacterMap(mapping, sequences or None, allowFallback=True)


def _make_regular(font: TTFont) -> None:
    """The new family has one style, whatever the source's was within its own."""
    italic, bold, regular, oblique = 1 << 0, 1 << 5, 1 << 6, 1 << 9
    table = font["OS/2"]
    table.fsSelection = table.fsSelection & ~(italic | bold | oblique) | regular
    table.usWeightClass, table.achVendID = 400, "NONE"
    table.recalcAvgCharWidth(font)
    font["head"].macStyle = 0
