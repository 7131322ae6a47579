"""A font with the source's characters, metrics and layout rules, and new outlines."""

import io
from collections.abc import Collection, Mapping, Sequence

import uharfbuzz as hb
from fontTools.cffLib import FDArrayIndex, FDSelect, FontDict
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString
from fontTools.otlLib.maxContextCalc import maxCtxFont
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._g_l_y_f import Glyph

from glyphstyle.outlines.outline import Outline
from glyphstyle.read.fonts import Font, subset
from glyphstyle.write.cmaps import map_characters
from glyphstyle.write.layout_rules import Positioning, keep_drawn
from glyphstyle.write.naming import rename
from glyphstyle.write.shapes import Shape, check_room, encode_shape, make_room

# Everything else in the source describes its old outlines: hinting, bitmaps, colour, signatures.
KEPT_TABLES = {"cmap", "head", "hhea", "name", "OS/2", "vhea", "BASE", "GDEF", "GPOS", "GSUB"}
LATER_FIELDS = {  # of OS/2, which an old source lacks
    "ulCodePageRange1": 0, "ulCodePageRange2": 0, "sxHeight": 0, "sCapHeight": 0, "usDefaultChar": 0,
    "usBreakChar": 32,
}  # fmt: skip
SPACES = {" ": 0.25, "\xa0": 0.25, "\u3000": 1.0}  # every font gets these; ems, where the source has none


def cut(source: Font, characters: Collection[str], rules: bool = True) -> Font:
    """The part of `source` that sets `characters`, with the glyphs that its layout `rules` reach."""
    plan = hb.SubsetInput()
    plan.unicode_set.update({ord(c) for c in (*characters, *SPACES)})
    plan.sets(hb.SubsetInputSets.NAME_ID).update(set(range(15)))
    plan.flags = (
        hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE | hb.SubsetFlags.NO_PRUNE_UNICODE_RANGES
    )
    plan.flags |= hb.SubsetFlags.NO_BIDI_CLOSURE
    plan.layout_feature_tag_set.clear()
    if rules:
        plan.layout_feature_tag_set.invert()
        plan.unicode_set.update(source.face.variation_selectors)
    return subset(source, plan)


def _name(glyph: int) -> str:
    return f"cid{glyph:05d}" if glyph else ".notdef"


class FontDraft:
    """A font being drawn. Each glyph of `source`, by id, is either put anew or kept. Lengths are in ems."""

    def __init__(self, source: Font, cubic: bool = False) -> None:
        self.source, self.cubic, self.count = source, cubic, source.face.glyph_count
        self.shapes: dict[int, Shape] = {}
        self.added: dict[str, int] = {}
        self.drawn: set[int] = set()
        self.font = TTFont(io.BytesIO(source.data), recalcBBoxes=False, recalcTimestamp=False)
        self.font.setGlyphOrder(list(map(_name, range(self.count))))
        self.positioning = Positioning(self.font, source)
        for space, advance in SPACES.items():
            if space not in source.characters:
                like = source.glyph_id(" ") if advance < 1 else 0
                self.put_drawn(space, Outline.of(), source.alone(like).advance if like else advance)

    def put(self, glyph: int, outline: Outline, advance: float, refit: bool = True) -> None:
        """Unless told to `refit`, its kerning and anchors stay as they are."""
        self.shapes[glyph] = encode_shape(outline, advance, self.source.units, self.cubic)
        self.positioning.note(glyph, outline if refit else None, advance)

    def put_drawn(self, character: str, outline: Outline, advance: float) -> None:
        """The user's own glyph, even for a character that the source lacks."""
        if not (glyph := self.source.glyph_id(character) or self.added.get(character, 0)):
            glyph = self.added[character] = self.count
            self.count += 1
            check_room(self.count)
        self.drawn.add(glyph)
        self.put(glyph, outline, advance)

    def finish(self, family: str) -> bytes:
        font, source, names = self.font, self.source, list(map(_name, range(self.count)))
        for glyph in set(range(self.count)) - self.shapes.keys():
            self.put(glyph, source.outline(glyph).merged(), source.alone(glyph).advance)
        shapes = [self.shapes[glyph] for glyph in range(self.count)]
        font.setGlyphOrder(names)
        self.positioning.refit()
        keep_drawn(font, {names[glyph] for glyph in self.drawn})
        for tag in set(font.reader.keys()) - KEPT_TABLES:
            del font[tag]
        builder = FontBuilder(font=font)
        builder.isTTF = not self.cubic
        if "name" not in font:
            builder.setupNameTable({})
        rename(font, family)
        (_store_cubic if self.cubic else _store_quadratic)(builder, names, shapes)
        builder.setupMaxp()
        builder.setupPost(keepGlyphNames=False, isFixedPitch=int(source.monospaced), **_underline(source))
        builder.setupHorizontalMetrics({n: (s.advance, s.box[0]) for n, s in zip(names, shapes, strict=True)})
        make_room(font, shapes, afresh=True)
        if "vhea" in font:
            builder.setupVerticalMetrics({names[g]: vertical(source, g, s) for g, s in enumerate(shapes)})
            _sum_up_vertical(font, names, shapes)
            if self.cubic:
                builder.setupVerticalOrigins(
                    {n: font["vmtx"][n][1] + s.box[3] for n, s in zip(names, shapes, strict=True)}
                )
        _describe(builder, {c: shapes[source.glyph_id(c)].box[3] for c in source.characters & {"x", "H"}})
        map_characters(font, {character: names[glyph] for character, glyph in self.added.items()})
        font.save(file := io.BytesIO())
        return file.getvalue()


def vertical(like: Font, glyph: int, shape: Shape) -> tuple[int, int]:
    """The advance height, and the top side bearing that keeps the vertical origin of `glyph`."""
    glyph = glyph if glyph < like.face.glyph_count else 0
    return -like.shaper.get_glyph_v_advance(glyph), like.shaper.get_glyph_v_origin(glyph)[1] - shape.box[3]


def _sum_up_vertical(font: TTFont, names: Sequence[str], shapes: Sequence[Shape]) -> None:
    rows = [(*font["vmtx"][n], s.box[3] - s.box[1]) for n, s in zip(names, shapes, strict=True) if any(s.box)]
    table = font["vhea"]
    table.advanceHeightMax = max(advance for advance, _ in font["vmtx"].metrics.values())
    table.minTopSideBearing = min(top for _, top, _ in rows)
    table.minBottomSideBearing = min(advance - top - height for advance, top, height in rows)
    table.yMaxExtent = max(top + height for _, top, height in rows)


def _underline(source: Font) -> dict[str, int]:
    tags = {"underlinePosition": "UNDERLINE_OFFSET", "underlineThickness": "UNDERLINE_SIZE"}
    return {
        key: source.shaper.get_metric_position_with_fallback(hb.OTMetricsTag[tag])
        for key, tag in tags.items()
    }


def _store_quadratic(builder: FontBuilder, names: Sequence[str], shapes: Sequence[Shape]) -> None:
    font = builder.font
    font.sfntVersion, font["loca"], font["glyf"] = "\0\1\0\0", newTable("loca"), newTable("glyf")
    font["glyf"].glyphOrder = font.getGlyphOrder()
    font["glyf"].glyphs = {name: Glyph(shape.data) for name, shape in zip(names, shapes, strict=True)}


def _store_cubic(builder: FontBuilder, names: Sequence[str], shapes: Sequence[Shape]) -> None:
    """Keyed by CID, because CFF runs out of names before it runs out of glyphs."""
    name = builder.font["name"].getDebugName(6)
    programs = {n: T2CharString(shape.data) for n, shape in zip(names, shapes, strict=True)}
    builder.setupCFF(name, {"ROS": ("Adobe", "Identity", 0), "CIDCount": len(names)}, programs, {})
    top, only = builder.font["CFF "].cff.topDictIndex[0], FontDict()
    only.FontName, only.Private = name, top.Private
    top.FDArray, top.FDSelect = FDArrayIndex(), FDSelect(format=3)
    top.FDArray.append(only)
    top.FDSelect.gidArray = [0] * len(names)
    del top.Private


def _describe(builder: FontBuilder, tops: Mapping[str, int]) -> None:
    """The new family has one style, whatever the source's was within its own."""
    font = builder.font
    line, head = font["hhea"], font["head"]
    if "OS/2" not in font:
        builder.setupOS2(fsType=0, sTypoAscender=line.ascent, sTypoDescender=line.descent)
        font["OS/2"].usWinAscent, font["OS/2"].usWinDescent = max(line.ascent, 0), abs(line.descent)
    table = font["OS/2"]
    for field, usual in LATER_FIELDS.items():
        setattr(table, field, getattr(table, field, usual))
    table.version, table.usMaxContext = max(table.version, 4), maxCtxFont(font)
    if not table.getCodePageRanges():  # Word replaces a font that claims none
        table.recalcCodePageRanges(font)
    for field, letter in ("sxHeight", "x"), ("sCapHeight", "H"):
        setattr(table, field, tops.get(letter, getattr(table, field)))
    italic, bold, regular, oblique = 1 << 0, 1 << 5, 1 << 6, 1 << 9
    table.fsSelection = table.fsSelection & ~(italic | bold | oblique) | regular
    table.usWeightClass, table.achVendID = 400, "NONE"
    table.recalcAvgCharWidth(font)
    head.macStyle, line.caretSlopeRise, line.caretSlopeRun, line.caretOffset = 0, 1, 0, 0
