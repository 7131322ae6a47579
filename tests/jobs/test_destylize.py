from pathlib import Path
from xml.etree import ElementTree

import pytest
from fontTools.pens.areaPen import AreaPen
from fontTools.svgLib.path import parse_path
from PIL import Image
from support import EXAMPLES, drawn, iou, pixels, run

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
