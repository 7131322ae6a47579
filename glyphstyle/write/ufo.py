"""A finished font as a UFO, for a font editor."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

import ufoLib2
from fontTools.ttLib import TTFont

from glyphstyle.outlines.outline import Outline
from glyphstyle.read.fonts import Font
from glyphstyle.write.features import encode_features

NAMES = {
    0: "copyright", 1: "familyName", 2: "styleName", 6: "postscriptFontName", 7: "trademark",
    13: "openTypeNameLicense", 14: "openTypeNameLicenseURL",
}  # fmt: skip
FIELDS = {
    "head": {"unitsPerEm": "unitsPerEm"},
    "hhea": {
        "ascent": "openTypeHheaAscender", "descent": "openTypeHheaDescender",
        "lineGap": "openTypeHheaLineGap",
    },
    "vhea": {
        "ascent": "openTypeVheaVertTypoAscender", "descent": "openTypeVheaVertTypoDescender",
        "lineGap": "openTypeVheaVertTypoLineGap",
    },
    "OS/2": {
        "sxHeight": "xHeight", "sCapHeight": "capHeight", "usWeightClass": "openTypeOS2WeightClass",
        "sTypoAscender": "ascender", "sTypoDescender": "descender", "sTypoLineGap": "openTypeOS2TypoLineGap",
        "usWinAscent": "openTypeOS2WinAscent", "usWinDescent": "openTypeOS2WinDescent",
    },
}  # fmt: skip


def _describe(ufo: ufoLib2.Font, tables: TTFont) -> None:
    for number, field in NAMES.items():
        setattr(ufo.info, field, tables["name"].getDebugName(number))
    for tag, fields in FIELDS.items():
        for name, field in fields.items():
            setattr(ufo.info, field, getattr(tables.get(tag), name, None))
    if os2 := tables.get("OS/2"):
        ufo.info.openTypeOS2Type = [bit for bit in range(16) if os2.fsType >> bit & 1]
        ufo.info.openTypeOS2CodePageRanges = sorted(os2.getCodePageRanges()) if os2.version else None
    usual = tables.getBestCmap()
    for subtable in (subtable for subtable in tables["cmap"].tables if subtable.format == 14):
        ufo.lib["public.unicodeVariationSequences"] = {
            f"{selector:04X}": {
                f"{point:04X}": name or usual[point] for point, name in entries if name or point in usual
            }
            for selector, entries in subtable.uvsDict.items()
        }


def encode_ufo(data: bytes) -> dict[str, bytes]:
    font, tables, ufo = Font(data), TTFont(io.BytesIO(data)), ufoLib2.Font()
    if font.cubic:
        del tables["CFF "]  # its glyphs have numbers, where the character map gives them names
    _describe(ufo, tables)
    ufo.features.text = encode_features(tables)
    ufo.glyphOrder, codes = tables.getGlyphOrder(), tables["cmap"].buildReversed()
    for number, name in enumerate(ufo.glyphOrder):
        glyph = ufo.newGlyph(name)
        glyph.width, glyph.unicodes = tables["hmtx"][name][0], sorted(codes.get(name, ()))
        if "vmtx" in tables:
            glyph.height, glyph.verticalOrigin = (
                tables["vmtx"][name][0],
                font.shaper.get_glyph_v_origin(number)[1],
            )
        Outline((font.outline(number).segments * font.units).round(2)).draw(glyph.getPen())
    with TemporaryDirectory() as folder:
        ufo.save(path := Path(folder, "font.ufo"), validate=False)
        return {
            file.relative_to(path).as_posix(): file.read_bytes() for file in path.rglob("*") if file.is_file()
        }
