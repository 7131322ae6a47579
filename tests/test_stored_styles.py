"""Styles that a release wrote must draw the same in every later one. Never make these files again."""

import numpy as np
import pytest
from support import EXAMPLES, ROOT, drawn, iou, pixels

from glyphstyle import font_transfer, stylize
from glyphstyle.read.font_files import read_font

STYLES = ROOT / "tests/styles"


@pytest.mark.parametrize(
    "name",
    [
        "tetgan-effects-1",
        "tetgan-effects-2",
        "tetgan-effects-2-paper",
        "tetgan-effects-2-material",
        "image-quilting-1",
        "layered-effects-1",
    ],
)
def test_effects(name):
    made = pixels(stylize(STYLES / f"{name}.gstyle", glyph=STYLES / "shape.png")[0])
    # Another processor rounds differently, and may then choose other patches of texture.
    assert np.abs(made - pixels(STYLES / f"{name}.png")).mean() < 0.012


@pytest.mark.parametrize(
    "name", ["unpaired-font-transfer-1", "unpaired-font-transfer-2", "unpaired-font-transfer-3"]
)
def test_letterforms(name):
    font = font_transfer(EXAMPLES / "source.otf", STYLES / f"{name}.gstyle", text="霜").font
    # Tracing may place an edge a tenth of a pixel differently.
    assert iou(drawn("霜", font=read_font(font)), pixels(STYLES / f"{name}.png", "L")) > 0.975
