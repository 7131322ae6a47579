"""A font with glyphs added after its own, which stay as they are."""

import io
from itertools import count

from fontTools.misc.psCharStrings import T2CharString
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph

from glyphstyle.errors import InputError
from glyphstyle.outlines.outline import Outline
from glyphstyle.read.fonts import Font
from glyphstyle.write.cmaps import map_characters
from glyphstyle.write.fonts import vertical
from glyphstyle.write.naming import rename
from glyphstyle.write.shapes import Shape, check_room, encode_shape, make_room

OUTDATED = ("DSIG", "hdmx", "LTSH")  # a signature, and two caches with an entry for every glyph
SIZED = ("hmtx", "vmtx", "glyf", "post", "cmap", "sbix", "CFF ")  # read before the number of glyphs changes


class Extension:
    """Takes the glyphs of `source`, by id, that `base` lacks. Lengths are in ems."""

    def __init__(self, base: Font, source: Font) -> None:
        if base.instanced or "CFF2" in base.face.table_tags:
            raise InputError(
                f"{base.name} is a variable font, which new glyphs could not follow. Extend a static one."
            )
        self.base, self.source = base, source
        check_room(base.face.glyph_count + len(source.characters - base.drawn))
        file = io.BytesIO(base.data)
        self.font = TTFont(file, fontNumber=base.index, recalcBBoxes=False, recalcTimestamp=False)
        for tag in SIZED:
            try:
                self.font.get(tag)
            except Exception as error:  # fontTools raises whatever its parsers run into
                raise InputError(
                    f"{base.name} has a damaged table '{tag}'. Save it again from a font editor to extend it."
                ) from error
        self.shapes: dict[int, Shape] = {}
        self.top = self.font["CFF "].cff.topDictIndex[0] if base.cubic else None
        self.keyed = hasattr(self.top, "ROS")
        self.private = self.top and (self.top.FDArray[0] if self.keyed else self.top).Private

    def put(self, glyph: int, outline: Outline, advance: float) -> None:
        nominal = round(self.private.nominalWidthX) if self.private else 0
        self.shapes[glyph] = encode_shape(outline, advance, self.base.units, self.base.cubic, nominal)

    def finish(self, family: str) -> bytes:
        font, source, base = self.font, self.source, self.base
        for tag in set(OUTDATED) & set(font.keys()):
            del font[tag]
        new = {c: source.glyph_id(c) for c in sorted(source.characters - base.drawn)}
        for glyph in set(new.values()) - self.shapes.keys():
            self.put(glyph, source.outline(glyph).merged(), source.alone(glyph).advance)
        order, names = font.getGlyphOrder(), dict[int, str]()
        taken, numbers = set(order), count(1)
        like = base.glyph_id(max(base.characters, key=lambda c: "\u3400" <= c <= "\u9fff"))
        for character, glyph in new.items():
            if glyph not in names:
                name = f"uni{ord(character):04X}" if character <= "\uffff" else f"u{ord(character):X}"
                while name in taken or (self.keyed and not name.startswith("cid")):
                    name = f"cid{next(numbers):05d}"
                taken.add(names.setdefault(glyph, name))
                self._store(name, self.shapes[glyph], like)
        font.setGlyphOrder([*order, *names.values()])
        if self.top:
            self.top.charset = font.getGlyphOrder()
        make_room(font, [self.shapes[glyph] for glyph in names], afresh=False)
        map_characters(font, {character: names[glyph] for character, glyph in new.items()})
        if family:
            rename(font, family, font["name"].getDebugName(2) or "Regular", afresh=False)
        font.save(file := io.BytesIO())
        return file.getvalue()

    def _store(self, name: str, shape: Shape, like: int) -> None:
        font = self.font
        font["hmtx"][name] = shape.advance, shape.box[0]
        if "vmtx" in font:
            font["vmtx"][name] = vertical(self.base, like, shape)
        if not self.top:
            font["glyf"].glyphs[name] = Glyph(shape.data)
            return
        programs = self.top.CharStrings
        programs.charStrings[name] = len(programs.charStringsIndex)
        programs.charStringsIndex.append(T2CharString(shape.data, private=self.private))
        if self.keyed:
            self.top.FDSelect.append(0)
            self.top.CIDCount = max(self.top.CIDCount, int(name.removeprefix("cid")) + 1)
