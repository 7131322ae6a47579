"""Adding characters to a font's character map."""

import struct
from collections.abc import Mapping

from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable


def map_characters(font: TTFont, added: Mapping[str, str]) -> None:
    """Map characters to glyph names, and claim their code pages. Other subtables stay as they are."""
    if not added:
        return
    table = font["cmap"]
    whole = (table.getBestCmap() or {}) | {ord(character): name for character, name in added.items()}
    basic = {code: name for code, name in sorted(whole.items()) if code <= 0xFFFF}
    table.tables = [old for old in table.tables if old.format == 14 or not old.isUnicode()]
    while not _fits(short := _subtable(4, 3, 1, basic), font):
        basic = dict(list(basic.items())[: -len(basic) // 8])
    table.tables += [short, _subtable(4, 0, 3, basic)]
    if len(basic) < len(whole):
        table.tables += [_subtable(12, 3, 10, whole), _subtable(12, 0, 4, whole)]
    if "OS/2" in font:
        os2 = font["OS/2"]
        os2.setUnicodeRanges(os2.getUnicodeRanges() | os2.recalcUnicodeRanges(font))
        if os2.version:
            os2.setCodePageRanges(os2.getCodePageRanges() | os2.recalcCodePageRanges(font))


def _subtable(kind: int, platform: int, encoding: int, mapping: dict[int, str]) -> CmapSubtable:
    subtable = CmapSubtable.newSubtable(kind)
    subtable.platformID, subtable.platEncID, subtable.language, subtable.cmap = platform, encoding, 0, mapping
    return subtable


def _fits(subtable: CmapSubtable, font: TTFont) -> bool:
    """The short format holds 64 KB. What it cannot hold, programs find in the long one."""
    try:
        subtable.compile(font)
    except struct.error, OverflowError:
        return False
    return True
