import gzip
import io
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont
from support import CHROMIUM, EXAMPLES, Notes, drawn, iou, run, sanitized, shaped

from glyphstyle import InputError, color_font
from glyphstyle.interface.context import Context
from glyphstyle.jobs.open_style import open_style
from glyphstyle.read.font_files import read_font

SOURCE, TEXT = EXAMPLES / "source.otf", "明AVg"


def seen(picture):
    """What is brighter than black, cropped; and its top and left."""
    picture = picture.convert("RGB")
    box = picture.point(lambda v: 255 * (v > 30)).getbbox()
    return np.asarray(picture.crop(box).resize((48, 48), Image.Resampling.BOX)) / 255, box


@pytest.fixture
def burning():
    """A colour font, and what its 明 looks like with its origin at 100, 250."""
    words = ["--style", "flame", "--font", SOURCE, "--text", TEXT, "--family", "Burning Test", "--json"]
    path = json.loads(run("color-font", *words).stdout)["font"]
    painter = open_style("flame", Context())
    layer = painter.paint(read_font(SOURCE).draw(["明"], (350, 350), 128, (164, 250)))
    return path, seen(Image.fromarray((255 * layer[0, :3]).byte().permute(1, 2, 0).numpy()))


def assert_same(picture, expected):
    found, box = seen(picture)
    assert np.abs(found - expected[0]).mean() < 0.04 and box == pytest.approx(expected[1], abs=3)


def test_freetype_draws_sbix_over_plain_outlines_with_the_sources_shaping(burning):
    path, expected = burning
    picture, font, source = Image.new("RGB", (350, 350)), read_font(path), read_font(SOURCE)
    ImageDraw.Draw(picture).text(
        (100, 250), "明", font=ImageFont.truetype(path, 128), anchor="ls", embedded_color=True
    )
    assert_same(picture, expected)
    assert sanitized(path) and iou(drawn("g", font=font), drawn("g", font=source)) > 0.99
    for way in ("ltr", "ttb"):
        assert [at[1:] for at in shaped(font, TEXT, way)] == [at[1:] for at in shaped(source, TEXT, way)]


def test_chromium_draws_the_svg_table_and_an_installed_copy(burning, browser):
    path, expected = burning
    font = read_font(path)
    document = gzip.decompress(font.face.get_glyph_color_svg(font.glyph_id("明")).data).decode()
    frame = "<svg id=frame width=350 height=350 style='background: #000'>{}</svg>"
    inner = document[document.index("<g") : -len("</svg>")]
    browser.set_content(frame.format(f"<g transform='translate(100 250) scale(0.128)'>{inner}</g>"))
    assert_same(Image.open(io.BytesIO(browser.locator("#frame").screenshot())), expected)

    Path("share/fonts").mkdir(parents=True)
    shutil.copy(path, "share/fonts")
    home = os.environ | {"XDG_DATA_HOME": str(Path("share").resolve())}
    page = browser.context.browser.browser_type.launch(executable_path=CHROMIUM, env=home).new_page()
    page.set_content(frame.format("<text x=100 y=250 style='font: 128px Burning Test'>明</text>"))
    assert_same(Image.open(io.BytesIO(page.locator("#frame").screenshot())), expected)


def test_a_large_set_is_announced_and_kept_within_its_size(monkeypatch):
    monkeypatch.setattr("glyphstyle.jobs.color_font.TABLE_BYTES", 500_000)
    heard = Notes()
    made = color_font("gold", charset="U+4E00-4F40", size=48, tables="sbix", reporter=heard)
    tables = TTFont(made.font).reader.tables
    assert "SVG " not in tables and tables["sbix"].length < 550_000 and made.colours < 255
    assert "321 glyphs will take about" in heard.notes[0]
    for options in ({"tables": "colr"}, {"output": "a.otf"}, {"output": made.font}, {"text": "한"}):
        with pytest.raises(InputError):
            color_font("gold", **options)
