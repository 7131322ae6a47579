from pathlib import Path
from xml.etree import ElementTree

import pytest
from fontTools.pens.areaPen import AreaPen
from fontTools.svgLib.path import parse_path
from PIL import Image, ImageDraw
from support import EXAMPLES, drawn, grey, iou, pixels, run

from glyphstyle import InputError, destylize

GOLD = drawn("金", 384, 240, 0.005)


def test_a_folder_gives_a_folder():
    assert len(run("destylize", EXAMPLES, "-o", "found").stdout.split()) == 4
    assert iou(pixels("found/gold.png", "L"), GOLD) > 0.88
    assert iou(pixels("found/biscuit.png", "L"), drawn("香", 384, 240, 0.005)) > 0.88


@pytest.mark.parametrize(("side", "canvas"), [(128, (128, 128)), (1500, (1500, 1500)), (200, (900, 500))])
def test_lettering_is_found_at_any_size_and_place(side, canvas):
    picture = Image.new("RGB", canvas, (60, 10, 15))
    picture.paste(Image.open(EXAMPLES / "gold.png").resize((side, side), Image.Resampling.LANCZOS))
    picture.save("a.jpg", quality=90)
    found = Image.open(destylize("a.jpg")[0])
    assert found.size == canvas
    assert iou(pixels("a-plain.png", "L")[:side, :side], drawn("金", side, side * 240 / 384, 0.005)) > 0.8
    assert pixels("a-plain.png", "L")[:, side:].sum() == 0


@pytest.mark.parametrize("beneath", ["the picture", "white", "nothing"])
def test_a_scribble_corrects_what_is_found(beneath):
    """Red and blue lettering, with a blue star that is meant to be left out."""
    kept, star = drawn("工", 320, 190).roll(-45, 3), drawn("★", 320, 110).roll(100, 3)
    picture = Image.new("RGB", (320, 320), "tan")
    picture.paste((20, 30, 150), mask=grey(kept))
    picture.paste((170, 20, 20), mask=grey(star))
    picture.save("sign.png")
    assert iou(pixels(destylize("sign.png")[0], "L"), kept + star) > 0.85
    sheet = (
        picture
        if beneath == "the picture"
        else Image.new("RGBA", (320, 320), "white" * (beneath == "white") or 0)
    )
    pen = ImageDraw.Draw(sheet)
    pen.line([(115, 110), (115, 210)], (237, 28, 36), 7)
    pen.line([(235, 150), (285, 150), (262, 175)], (0, 162, 232), 7)
    sheet.save("strokes.png")
    run("destylize", "sign.png", "--scribble", "strokes.png", "-o", "mended.png")
    assert iou(pixels("mended.png", "L"), kept) > 0.9


def test_scribbles_that_cannot_be_used():
    gold = EXAMPLES / "gold.png"
    Image.new("RGB", (100, 50), "red").save("wide.png")
    for picture, scribble, words in [
        (gold, gold, "no red or blue strokes"),
        (gold, "wide.png", "same proportions"),
        (EXAMPLES, "wide.png", "is a folder"),
    ]:
        with pytest.raises(InputError, match=words):
            destylize(picture, scribble=scribble)


def test_outlines():
    destylize(EXAMPLES / "gold.png", "gold.svg")
    pen = AreaPen()
    parse_path(ElementTree.parse("gold.svg").getroot()[0].get("d"), pen)
    assert abs(pen.value) == pytest.approx(float(GOLD.sum()), rel=0.12)


def test_two_inputs_with_one_result_are_refused():
    for name in ("a.png", "a.jpg"):
        Path(name).touch()
    with pytest.raises(InputError, match="would both become"):
        destylize(".", "out")
