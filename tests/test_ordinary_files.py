"""Files as people really have them, through whole commands."""

import io
import os
import pty
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps
from support import COMMAND, DAMAGE, EXAMPLES, Notes, damaged, drawn, grey, iou, pixels, run, sanitized

import glyphstyle
from glyphstyle import InputError
from glyphstyle.read.examples import read_example
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import default_font
from glyphstyle.read.samples import read_samples
from glyphstyle.write.fonts import cut
from glyphstyle_weights import DEFAULT_FONT

SOURCE = EXAMPLES / "source.otf"
MARKUP = '<b a="&amp;">[red]\x1b[2J'


def headline(text=None, **options):
    return pixels(glyphstyle.stylize("pixel", text, size=32, **options)[0])


@pytest.mark.parametrize(("saved", "named"), [("utf-8-sig", "utf-8"), ("gbk", "gbk"), ("cp932", "shift_jis")])
def test_a_text_file_in_any_encoding(saved, named):
    Path("a.txt").write_bytes("\r\n明月\r\n\r\n山\r\n\r\n".encode(saved))
    assert np.array_equal(headline(text_file="a.txt", encoding=named), headline("明月\n\n山"))
    assert glyphstyle.atlas("pixel", text_file="a.txt", encoding=named, size=8).characters == "明月山"
    with pytest.raises(InputError, match="no encoding 'rot13'"):
        headline(text_file=EXAMPLES / "poem.txt", encoding="rot13")


def test_marks_selectors_and_spaces():
    assert np.array_equal(headline("e\u0301明\ufe00月\U000e0100\u200b"), headline("é明月"))
    assert glyphstyle.color_font("pixel", text="e\u0301 明\ufe00", size=8).characters == "é明"
    for job in glyphstyle.stylize, glyphstyle.color_font, glyphstyle.atlas:
        with pytest.raises(InputError, match="nothing to draw"):
            job("pixel", text=" \u3000\n\ufe0f")


def odd_font():
    """2,048 units and no OS/2, with a composite, an overlap, a blank, a giant and a glyph beyond the BMP."""

    def boxes(*corners):
        pen = TTGlyphPen(None)
        for left, bottom, right, top in corners:
            pen.moveTo((left, bottom))
            for point in (left, top), (right, top), (right, bottom):
                pen.lineTo(point)
            pen.closePath()
        return pen.glyph()

    bar, stem = (200, 700, 1850, 860), (940, -100, 1100, 1650)
    glyphs = {".notdef": boxes(), "一": boxes(bar), "十": boxes(bar, stem), "口": boxes(), "𠀀": boxes(stem)}
    glyphs["大"] = boxes((-900, -900, 3000, 3000))
    pen = TTGlyphPen({"g1": None})
    for rise in -450, 450:
        pen.addComponent("g1", (1, 0, 0, 1, 0, rise))
    glyphs["二"] = pen.glyph()
    names = {c: f"g{number}" if number else c for number, c in enumerate(glyphs)}
    builder = FontBuilder(2048)
    builder.setupGlyphOrder([*names.values()])
    builder.setupCharacterMap({ord(c): name for c, name in names.items() if len(c) == 1})
    builder.setupGlyf({names[c]: glyph for c, glyph in glyphs.items()})
    builder.setupHorizontalMetrics(
        {n: (2048, getattr(builder.font["glyf"][n], "xMin", 0)) for n in names.values()}
    )
    builder.setupHorizontalHeader(ascent=1800, descent=-248)
    builder.setupNameTable({"familyName": MARKUP, "styleName": "Regular"})
    builder.setupPost()
    builder.save("odd.ttf")
    return "odd.ttf"


def test_an_odd_font_as_source_and_as_samples(hand, hasty):
    odd = read_font(odd_font())
    made = glyphstyle.font_transfer("odd.ttf", hand.letterform, "a.ttf", text="一二十口𠀀")
    assert sanitized(made.font) and set(made.made) == set("一二十𠀀") and made.missing == "口"
    assert all(iou(drawn(c, font=read_font("a.ttf")), drawn(c, font=odd)) > 0.3 for c in made.made)
    taught = glyphstyle.font_transfer(SOURCE, "odd.ttf", "b.otf", text="二十𠀀大明口", effort="quick")
    assert sanitized(taught.font) and (taught.drawn, taught.missing) == ("二十𠀀大", "口")
    assert all(iou(drawn(c, font=read_font("b.otf")), drawn(c, font=odd)) > 0.97 for c in taught.drawn)
    more = glyphstyle.font_transfer(DEFAULT_FONT, "odd.ttf", text="口", extend=True, effort="quick")
    assert more.made == "口" and drawn("口", font=read_font(more.font)).mean() > 0.05


@pytest.mark.parametrize("size", [192, 96, 500])
@pytest.mark.parametrize("turned", [False, True])
def test_a_mask_of_either_polarity_and_any_size(size, turned):
    grey(drawn("永")).convert("RGB").save("picture.png")
    mask = grey(drawn("永")).resize((size, size), Image.Resampling.LANCZOS)
    (ImageOps.invert(mask) if turned else mask).save("mask.jpg")
    assert iou(read_example(Path("picture.png"), Path("mask.jpg")).mask, drawn("永")) > 0.97


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheet") / "sheet.png"
    page = Image.open(glyphstyle.template(path, text="永字").sheets[0]).convert("L")
    page.paste(0, (330, 620, 470, 640))
    return page.reduce(3)


def test_every_page_of_a_tiff_is_read(sheet):
    sheet.save("scans.tiff", save_all=True, append_images=[sheet.rotate(180)])
    assert [one.name for one in read_samples(Path("scans.tiff"), default_font(), Notes())] == ["永", "永"]


@given(
    st.lists(st.tuples(*[st.floats(0, 1)] * 4, st.sampled_from([0, 120, 255])), max_size=4),
    st.floats(0.02, 1),
)
def test_a_blotted_or_torn_sheet_never_gives_a_wrong_name(sheet, tmp_path_factory, blots, share):
    page, path = sheet.copy(), tmp_path_factory.mktemp("blotted") / "scan.png"
    for x, y, wide, high, tone in blots:
        left, top = int(x * page.width), int(y**2 * page.height)
        page.paste(tone, (left, top, left + int(300 * wide), top + int(300 * high)))
    page.crop((0, 0, page.width, int(page.height * (1 if blots else share)))).save(path, compress_level=1)
    try:
        assert {one.name for one in read_samples(path, default_font(), Notes())} <= {"永", "字", ""}
    except InputError as error:
        assert "scan.png" in str(error)


@settings(max_examples=200, phases=[Phase.generate])
@given(DAMAGE)
def test_a_damaged_font_is_used_or_named(tmp_path_factory, damage):
    path = tmp_path_factory.mktemp("damaged") / "damaged.otf"
    path.write_bytes(damaged(cut(read_font(SOURCE), "明AV").data, damage))
    try:
        made = glyphstyle.color_font("pixel", path.with_name("a.ttf"), font=path, text="明AV", size=8)
        assert TTFont(io.BytesIO(made.font.read_bytes())).getBestCmap()
    except InputError as error:
        assert "damaged.otf" in str(error)


def test_markup_in_names_stays_text():
    made = glyphstyle.atlas("pixel", "a&<b>.fnt", font=odd_font(), text="十", size=8)
    root = ElementTree.parse(made.xml).getroot()
    assert root.find("info").get("face").startswith("<b a=_&amp;_>[red]_[2J")
    assert Path(root.find("pages/page").get("file")).exists()
    ours, theirs = pty.openpty()
    words = [COMMAND, "stylize", "--style", "pixel", "--text", "A", "--size", "8", "-o", f"{MARKUP}.png"]
    subprocess.run(words, stdout=theirs, check=True)
    assert os.read(ours, 999).decode().strip() == MARKUP.replace("\x1b", "\\x1b") + ".png"
    assert run(*words[1:]).stdout == f"{MARKUP}.png\n"


def test_two_cores_paint_a_set_as_one_does():
    for cores in "12":
        run(
            "atlas",
            "--style",
            "pixel",
            "--charset",
            "ascii",
            "--size",
            16,
            "-o",
            f"{cores}.fnt",
            OMP_NUM_THREADS=cores,
        )
    assert np.array_equal(pixels("1_0.png", "RGBA"), pixels("2_0.png", "RGBA"))
