import io
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import ufo2ft
import ufoLib2
from PIL import Image
from support import COMMAND, drawn, iou, pixels, sanitized, shaped

from glyphstyle import InputError, font_transfer
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import Font
from glyphstyle_weights import DEFAULT_FONT

TEXT = "明永「AVTofi."


def made(hand, output, **options):
    return font_transfer(DEFAULT_FONT, hand.letterform, output, **{"text": TEXT} | options).font


def ink_of(screenshot):
    return 1 - np.asarray(Image.open(io.BytesIO(screenshot)).convert("L")) / 255


def test_each_font_passes_the_checkers_and_chromium_draws_it(hand, browser):
    for name in ("out.ttf", "out.otf", "out.woff2"):
        assert sanitized(made(hand, name, family="Tidy <b> 手"))
        assert (font := read_font(name)).family == "Tidy <b> 手"
        Path("page.html").write_text(
            f"<meta charset=utf-8><style>@font-face {{font-family: F; src: url({name})}}</style>"
            "<svg width=400 height=400 style='font: 300px F'>"
            "<text x=200 y=314 text-anchor=middle>明</text></svg>"
        )
        browser.goto(Path("page.html").resolve().as_uri())
        assert iou(ink_of(browser.locator("svg").screenshot()), drawn("明", 400, 300, font=font)) > 0.93
    for name in ("out.ttf", "out.otf"):
        words = ["check-opentype", "--skip-network", "--json", "report.json", name]
        subprocess.run([COMMAND.with_name("fontbakery"), *words], capture_output=True)
        report = json.loads(Path("report.json").read_text("utf-8"))
        checks = [check for section in report["sections"] for check in section["checks"]]
        assert [(c["key"][1], c["logs"]) for c in checks if c["result"] in ("FAIL", "ERROR", "FATAL")] == []
        assert report["result"]["PASS"] > 15


def test_a_ufo_compiles_to_the_same_font(hand):
    direct, ufo = read_font(made(hand, "out.otf")), ufoLib2.Font.open(made(hand, "out.ufo"))
    assert (
        ufo.info.familyName == "out"
        and ufo["A"].unicodes == [0x41]
        and "Open Font" in ufo.info.openTypeNameLicense
    )
    ufo2ft.compileOTF(ufo, removeOverlaps=False).save(file := io.BytesIO())
    compiled = Font(file.getvalue())
    assert iou(drawn("明", font=compiled), drawn("明", font=direct)) > 0.995
    for text, direction in ("AVTofi", "ltr"), ("「明", "ttb"):
        assert shaped(compiled, text, direction) == shaped(direct, text, direction)


def test_folders_of_pictures(hand, browser):
    font = read_font(made(hand, "out.ttf"))
    assert len(list(made(hand, "glyphs").iterdir())) == len(TEXT)
    assert iou(1 - pixels("glyphs/U+660E.png", "L"), drawn("明", 320, 256, font=font)) > 0.97
    browser.goto((made(hand, "curves", format="svg") / "U+660E.svg").resolve().as_uri())
    assert iou(ink_of(browser.locator("svg").screenshot()), drawn("明", 320, 256, font=font)) > 0.97


def test_a_folder_is_replaced_only_as_it_was_written(hand):
    made(hand, "glyphs", text="明月")
    Path("glyphs/.DS_Store").touch()
    assert [path.name for path in made(hand, "glyphs", text="明").iterdir()] == ["U+660E.png"]
    Path("glyphs/mine.png").touch()
    (made(hand, "out.ufo", text="明") / "fontinfo.plist").write_text("edited")
    for output, options in ("glyphs", {"force": True}), ("out.ufo", {}):
        with pytest.raises(InputError, match="exists"):
            made(hand, output, **options)
    assert "明" in map(
        chr, ufoLib2.Font.open(made(hand, "out.ufo", text="明", force=True))["uni660E"].unicodes
    )
    assert Path("glyphs/mine.png").exists() and not list(Path().glob(".*"))
