"""Styles that a release wrote must draw the same in every later one. Never make these files again."""

import numpy as np
import pytest
from support import EXAMPLES, ROOT, drawn, iou, pixels

from glyphstyle import font_transfer, stylize
from glyphstyle.read.fonts import read_font

STYLES = ROOT / "tests/styles"


@pytest.mark.parametrize("name", ["tetgan-effects-1", "image-quilting-1"])
def test_effects(name):
    made = pixels(stylize(STYLES / f"{name}.gstyle", glyph=STYLES / "shape.png")[0])
    # Another processor rounds differently, and may then choose other patches of texture.
    assert np.abs(made - pixels(STYLES / f"{name}.png")).mean() < 0.012


def test_letterforms():
    font = font_transfer(EXAMPLES / "source.otf", STYLES / "unpaired-font-transfer-1.gstyle", text="霜").font
    assert iou(drawn("霜", font=read_font(font)), pixels(STYLES / "unpaired-font-transfer-1.png", "L")) > 0.98
