import io
from pathlib import Path

import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont
from fontTools.ttLib.scaleUpem import scale_upem
from hypothesis import given
from hypothesis import strategies as st
from support import drawn, iou, sanitized, shaped

from glyphstyle.outlines.spacing import spaced
from glyphstyle.outlines.tracing import trace_glyph
from glyphstyle.read.fonts import Font, default_font
from glyphstyle.write.fonts import FontDraft, cut
from glyphstyle.write.naming import family_name, reserved_names


def traced(characters, source=None, shown=None, cubic=False, bolder=0.0, own=""):
    """The font made by tracing each of `shown` in the place of one of `characters`."""
    draft = FontDraft(cut(source or default_font(), characters), cubic)
    for character, like in zip(characters, shown or characters, strict=True):
        glyph = draft.source.glyph_id(character)
        new = trace_glyph(
            (source or default_font()).draw([like], (256, 256), 197, (128, 200), (bolder, bolder))
        )
        placed = spaced(new, draft.source.outline(glyph), draft.source.alone(glyph).advance)
        draft.put_drawn(character, *placed) if character in own else draft.put(glyph, *placed)
    return Font(draft.finish("Traced"))


def tables(font):
    return TTFont(io.BytesIO(font.data))


def saved(font):
    font.save(file := io.BytesIO())
    return Font(file.getvalue())


def kern(font, pair):
    return font.shape(pair).advance - sum(font.shape(c).advance for c in pair)


@pytest.mark.parametrize("cubic", [False, True])
def test_layout_rules_metrics_and_code_pages_carry_over(cubic):
    source, font = default_font(), traced("AV「永", cubic=cubic)
    assert font.shape("AV").advance == source.shape("AV").advance and kern(font, "AV") < 0
    ours, theirs = (shaped(face, "「永", "ttb") for face in (font, source))
    assert ours[0][0] != font.glyph_id("「") and [at[1:] for at in ours] == [at[1:] for at in theirs]
    assert tables(font)["OS/2"].ulCodePageRange1 == tables(source)["OS/2"].ulCodePageRange1 != 0
    assert {" ", "\xa0", "\u3000"} <= font.characters and font.cubic == cubic
    stated, worked_out = (TTFont(io.BytesIO(font.data), lazy=False) for _ in range(2))
    worked_out.save(io.BytesIO())
    for tag, fields in {
        "head": "xMin yMax",
        "hhea": "advanceWidthMax xMaxExtent",
        "vhea": "yMaxExtent",
    }.items():
        for field in fields.split():
            assert getattr(stated[tag], field) == pytest.approx(getattr(worked_out[tag], field), abs=1)


def test_variation_sequences_reach_their_glyphs():
    source = tables(cut(default_font(), "永水"))
    names = source.getBestCmap()
    FontBuilder(font=source).setupCharacterMap(names, [(ord("永"), 0xE0100, names[ord("水")])])
    font = traced("永", saved(source))
    assert "水" not in font.characters and iou(drawn("永\U000e0100", font=font), drawn("水")) > 0.99


def test_a_wider_letter_keeps_its_side_bearings():
    def bearings(font):
        left, _, right, _ = font.bounds(run := font.shape("H"))
        return left, run.advance - right

    assert bearings(traced("H", bolder=0.07)) == pytest.approx(bearings(default_font()), abs=0.003)


def test_kerning_that_no_longer_fits_is_loosened():
    assert kern(traced("To"), "To") == kern(default_font(), "To") < -0.05
    assert kern(traced("To", shown="Ho"), "To") > -0.03


def test_anchors_follow_and_ligatures_do_not_hide_drawings():
    font = tables(cut(default_font(), "afi.x", rules=False))
    a, f, i, dot, x = (font.getBestCmap()[ord(c)] for c in "afi.x")
    rules = f"""markClass {dot} <anchor 0 0> @top;
        feature mark {{ pos base {a} <anchor 300 600> mark @top; }} mark;
        feature liga {{ sub {f} {i} by {x}; }} liga;"""
    addOpenTypeFeaturesFromString(font, rules)
    source = saved(font)
    assert (
        len(shaped(traced("fi", source), "fi")) == 1 and len(shaped(traced("fi", source, own="f"), "fi")) == 2
    )
    assert shaped(traced("a.", source, shown="f."), "a.")[1][4] > 200 + shaped(source, "a.")[1][4] > 700


def test_a_truetype_source_with_2048_units_and_few_tables():
    font = tables(traced("永A"))
    scale_upem(font, 2048)
    for tag in ("OS/2", "vhea", "vmtx", "GSUB"):
        del font[tag]
    for cubic in (False, True):
        again = traced("永A", saved(font), cubic=cubic)
        Path("again").write_bytes(again.data)
        assert sanitized("again") and iou(drawn("A", font=again), drawn("A")) > 0.96


def test_embedding_rights_are_inherited():
    font = tables(cut(default_font(), "A"))
    font["OS/2"].fsType = 4
    assert tables(traced("A", saved(font)))["OS/2"].fsType == 4


@given(st.text(), st.text())
def test_a_family_name_is_short_and_never_the_sources(wanted, other):
    for source in (other, wanted):
        name = family_name(wanted, source)
        assert 0 < len(name) <= 31 and name.isprintable() and name != source


def test_reserved_names_are_kept_out():
    reserved = reserved_names("© 2014 Someone, with Reserved Font Names 'Source' and \"Big Ink\". More.")
    assert reserved == ["Source", "Big Ink"]
    assert family_name("source big ink Resource", "Other", reserved) == "Resource"
