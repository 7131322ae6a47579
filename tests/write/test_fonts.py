import io
from pathlib import Path

import pytest
import uharfbuzz as hb
from fontTools.pens.areaPen import AreaPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.scaleUpem import scale_upem
from hypothesis import given
from hypothesis import strategies as st
from support import drawn, iou, sanitized

from glyphstyle import Reporter
from glyphstyle.read.fonts import Font, default_font
from glyphstyle.write.fonts import FontDraft, cut
from glyphstyle.write.naming import family_name

HANZI = sorted(c for c in default_font().characters if "一" <= c <= "龥")


def traced(characters, source=None, bolder=0.0):
    """The font made by drawing `characters` at an engine's size and tracing them back."""
    draft = FontDraft(cut(source or default_font(), characters))
    for character in characters:
        draft.trace(
            draft.source.glyph_id(character),
            draft.source.draw([character], (256, 256), 197, (128, 200), (bolder, bolder)),
        )
    return Font(draft.finish("Traced", Reporter()))


def tables(font):
    return TTFont(io.BytesIO(font.data))


@given(st.sampled_from(HANZI))
def test_tracing_gives_the_glyph_back_with_outer_contours_clockwise(character):
    font = traced(character)
    assert iou(drawn(character, 700, 600, font=font), drawn(character, 700, 600)) > 0.97
    pen = AreaPen()
    font.shaper.draw_glyph_with_pen(font.glyph_id(character), pen)
    assert pen.value < 0


def test_straight_edges_become_lines():
    glyph = tables(traced("口"))["glyf"]
    assert max(len(glyph[name].getCoordinates(glyph)[0]) for name in glyph.glyphOrder[1:]) <= 16


def test_layout_rules_metrics_and_code_pages_carry_over():
    source, font = default_font(), traced("AV「永")
    assert font.shape("AV").advance == source.shape("AV").advance < sum(font.shape(c).advance for c in "AV")

    def vertical(face):
        buffer = hb.Buffer()
        buffer.add_str("「永")
        buffer.direction, buffer.script = "ttb", "Hani"
        hb.shape(face.shaper, buffer)
        assert buffer.glyph_infos[0].codepoint != face.glyph_id("「")
        return [(at.y_advance, at.x_offset, at.y_offset) for at in buffer.glyph_positions]

    assert vertical(font) == vertical(source)
    assert tables(font)["OS/2"].ulCodePageRange1 == tables(source)["OS/2"].ulCodePageRange1 != 0
    head, outlines = tables(font)["head"], tables(font)["glyf"]
    assert head.yMax == max(
        outlines[name].yMax for name in outlines.glyphOrder if outlines[name].numberOfContours
    )
    assert {" ", "\u3000"} <= font.characters


def test_a_wider_letter_keeps_its_side_bearings():
    def bearings(font):
        left, _, right, _ = font.bounds(run := font.shape("H"))
        return left, run.advance - right

    assert bearings(traced("H", bolder=0.07)) == pytest.approx(bearings(default_font()), abs=0.003)


def test_a_truetype_source_with_2048_units_and_few_tables():
    font = tables(traced("永A"))
    scale_upem(font, 2048)
    for tag in ("OS/2", "vhea", "vmtx", "GSUB"):
        del font[tag]
    font.save(file := io.BytesIO())
    again = traced("永A", Font(file.getvalue()))
    Path("again.ttf").write_bytes(again.data)
    assert sanitized("again.ttf")
    assert iou(drawn("永", font=again), drawn("永")) > 0.96


@given(st.text(), st.text())
def test_a_family_name_is_short_and_never_the_sources(wanted, other):
    for source in (other, wanted):
        name = family_name(wanted, source)
        assert 0 < len(name) <= 31 and name.isprintable() and name != source
