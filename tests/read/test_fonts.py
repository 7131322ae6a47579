from pathlib import Path

import pytest
from fontTools.ttLib import TTCollection, TTFont
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont
from support import EXAMPLES, drawn, iou

from glyphstyle import InputError
from glyphstyle.read.fonts import read_font, read_fonts
from glyphstyle.write.naming import rename

SOURCE = EXAMPLES / "source.otf"


def test_glyphs_land_where_freetype_puts_them():
    picture = Image.new("L", (512, 512))
    ImageDraw.Draw(picture).text((256, 408), "明", 255, ImageFont.truetype(SOURCE, 400), anchor="ms")
    assert (
        iou(drawn("明", 512, 400, font=read_font(SOURCE)) * 255 > 127, picture.point(lambda v: v > 127))
        > 0.95
    )


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_web_fonts(flavor):
    font = TTFont(SOURCE)
    font.flavor = flavor
    font.save("font")
    assert drawn("明", font=read_font("font")).equal(drawn("明", font=read_font(SOURCE)))


def test_collections_default_to_simplified_chinese():
    collection = TTCollection()
    collection.fonts = [TTFont(SOURCE), TTFont(SOURCE)]
    for font, family in zip(collection.fonts, ("Sans JP", "Sans SC"), strict=True):
        rename(font, family)
    collection.save("both.ttc")
    Path("list.txt").write_text("# a comment\nboth.ttc\n\nboth.ttc#0\n")
    assert [font.family for font in read_fonts(["list.txt"])] == ["Sans SC", "Sans JP"]
    with pytest.raises(InputError, match="no face 2"):
        read_font("both.ttc#2")


@given(st.integers(0, SOURCE.stat().st_size - 8))
def test_a_cut_font_is_refused(tmp_path_factory, length):
    path = tmp_path_factory.mktemp("cut") / "cut.otf"
    path.write_bytes(SOURCE.read_bytes()[:length])
    with pytest.raises(InputError, match=r"cut\.otf is damaged"):
        read_font(path)
