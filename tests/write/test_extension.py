import io
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.scaleUpem import scale_upem
from support import EXAMPLES, drawn, iou, sanitized, shaped

from glyphstyle import InputError, font_transfer
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import default_font
from glyphstyle.write.fonts import FontDraft, cut
from glyphstyle_weights import DEFAULT_FONT

OWN = "永字国和天地AVe"


def keyed_by_cid():
    return TTFont(io.BytesIO(cut(default_font(), OWN).data))


def small_truetype():
    """With 2,048 units to the em, and glyphs that are smaller and lower than the source's."""
    draft = FontDraft(cut(default_font(), OWN))
    for glyph in draft.source.spelled:
        wide = (advance := draft.source.alone(glyph).advance) == 1
        draft.put(
            glyph,
            draft.source.outline(glyph).moved((0.1 - 0.05j) * wide, 0.8),
            advance if wide else 0.8 * advance,
        )
    font = TTFont(io.BytesIO(draft.finish("Small")))
    scale_upem(font, 2048)
    return font


def keyed_by_name():
    builder, source, programs, metrics = FontBuilder(1000, isTTF=False), default_font(), {}, {}
    names = {".notdef": " ", **{f"uni{ord(c):04X}": c for c in OWN}}
    for name, character in names.items():
        outline = source.outline(source.glyph_id(character)).moved(scale=1000)
        metrics[name] = round(1000 * source.shape(character).advance), round(outline.box[0])
        outline.draw(pen := T2CharStringPen(metrics[name][0] - 600, None))
        programs[name] = pen.getCharString()
    builder.setupGlyphOrder([*names])
    builder.setupCharacterMap({ord(c): name for name, c in names.items() if c != " "})
    builder.setupCFF("Named", {}, programs, {"nominalWidthX": 600})
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupNameTable({"familyName": "Named", "styleName": "Bold"})
    builder.setupOS2()
    builder.setupPost()
    return builder.font


@pytest.mark.parametrize(
    ("build", "suffix"), [(keyed_by_cid, ".otf"), (keyed_by_name, ".otf"), (small_truetype, ".ttf")]
)
def test_only_the_missing_are_added(build, suffix, hasty):
    build().save(path := Path(f"own{suffix}"))
    result = font_transfer(DEFAULT_FONT, path, text="永明Bé", extend=True, effort="quick")
    assert (result.font.name, result.drawn, result.made) == (f"own-extended{suffix}", "永", "明Bé")
    assert sanitized(result.font)
    old, new = read_font(path), read_font(result.font)
    assert new.characters - old.characters <= set("明Bé \xa0\u3000") and old.characters < new.characters
    for glyph in range(old.face.glyph_count):
        assert old.outline(glyph).segments.tolist() == new.outline(glyph).segments.tolist()
    assert all(shaped(old, OWN, way) == shaped(new, OWN, way) for way in ("ltr", "ttb"))
    for tag in ("GSUB", "GPOS", "name"):
        assert old.face.reference_table(tag).data == new.face.reference_table(tag).data

    zoom, lower = (0.8, 0.05) if build is small_truetype else (1, 0)
    for character, drop in ("明", lower), ("B", 0):
        _, bottom, _, top = default_font().bounds(default_font().shape(character))
        assert new.bounds(new.shape(character))[1::2] == pytest.approx(
            (zoom * bottom - drop, zoom * top - drop), abs=0.03
        )
    assert new.shape("明").advance == 1 and new.shape("é").advance == old.shape("e").advance
    assert iou(drawn("é", font=new)[..., 82:, :], drawn("e", font=old)[..., 82:, :]) > 0.97
    assert new.bounds(new.shape("é"))[3] > old.bounds(old.shape("e"))[3] + 0.1
    if suffix == ".otf":
        program = (
            TTFont(result.font)["CFF "]
            .cff.topDictIndex[0]
            .CharStrings[TTFont(result.font).getBestCmap()[ord("明")]]
        )
        program.draw(T2CharStringPen(None, None))
        assert program.width == 1000


def test_what_cannot_be_extended():
    keyed_by_cid().save("own.otf")
    for options, words in (
        ({"output": "a.ttf"}, "End the output in .otf"),
        ({"text": "永"}, "nothing of that set"),
    ):
        with pytest.raises(InputError, match=words):
            font_transfer(EXAMPLES / "source.otf", "own.otf", extend=True, **options)
