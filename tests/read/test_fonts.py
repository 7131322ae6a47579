import io
import shutil
from pathlib import Path

import pytest
from fontTools import varLib
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont
from support import EXAMPLES, drawn, iou, run, sanitized

from glyphstyle import InputError, font_transfer
from glyphstyle.read.font_files import read_font, read_fonts
from glyphstyle.write.fonts import cut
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
    assert read_font("both.ttc#jp").index == read_font("both.ttc#Sans JP").index == 0
    with pytest.raises(InputError, match=r"no face 2. Choose from: 0 \(Sans JP\)"):
        read_font("both.ttc#2")


def test_a_variable_font_is_regular_unless_told(hand):
    design = DesignSpaceDocument()
    design.addAxisDescriptor(name="Weight", tag="wght", minimum=100, default=100, maximum=700)
    design.addInstanceDescriptor(styleName="Bold", location={"Weight": 700})
    for weight in (100, 700):
        master = TTFont(io.BytesIO(cut(read_font(hand.font), "明", rules=False).data))
        master["glyf"][master.getBestCmap()[ord("明")]].coordinates.translate((0, (weight - 100) // 2))
        design.addSourceDescriptor(font=master, location={"Weight": weight})
    varLib.build(design, exclude=["BASE", "VVAR"])[0].save("var.ttf")
    fonts = [read_font(f"var.ttf{choice}") for choice in ("#wght=100", "", "#bold")]
    tops = [font.bounds(font.shape("明"))[3] for font in fonts]
    assert [top - tops[0] for top in tops] == pytest.approx([0, 0.15, 0.3], abs=0.002)
    with pytest.raises(InputError, match="Bold, wght=100 to 700"):
        read_font("var.ttf#wght=900")
    with pytest.raises(InputError, match="variable font"):
        font_transfer(SOURCE, "var.ttf", extend=True)
    assert sanitized(font_transfer("var.ttf#Bold", hand.letterform, "bold.otf", text="明").font)


def test_an_installed_family_by_name(hand):
    shutil.copytree(EXAMPLES, "share/fonts", ignore=shutil.ignore_patterns("*.png", "plugin"))
    home = {"XDG_DATA_HOME": str(Path("share").resolve())}
    run(
        "font-transfer",
        "example sans",
        "--target-samples",
        hand.letterform,
        "--text",
        "明",
        "-o",
        "a.ttf",
        **home,
    )
    assert "明" in read_font("a.ttf").characters
    with pytest.raises(InputError, match="no installed font called 'Nowhere Sans'"):
        read_font("Nowhere Sans")


@given(st.integers(0, SOURCE.stat().st_size - 8))
def test_a_cut_font_is_refused(tmp_path_factory, length):
    path = tmp_path_factory.mktemp("cut") / "cut.otf"
    path.write_bytes(SOURCE.read_bytes()[:length])
    with pytest.raises(InputError, match=r"cut\.otf is damaged"):
        read_font(path)


def test_an_os2_table_shorter_than_its_version(hand):
    font, table = TTFont(SOURCE), DefaultTable("OS/2")
    table.data, font["OS/2"] = font.reader["OS/2"][:86], table
    font.save("old.otf")
    assert sanitized(made := font_transfer("old.otf", hand.letterform, text="明").font)
    assert TTFont(made)["OS/2"].ulCodePageRange1 == TTFont(SOURCE)["OS/2"].ulCodePageRange1
