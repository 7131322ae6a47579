import pytest
import torch
from support import drawn

from glyphstyle.quality.measures import letter_height
from glyphstyle.read.fonts import default_font
from glyphstyle.read.text import set_text


@pytest.mark.parametrize("text", ["永", "一", "三", "吕", "品", "山高水长", "山高\n水长", "山\n高\n水"])
def test_letter_height_is_about_an_em_however_the_text_is_set(text):
    page = set_text(text.splitlines(), default_font(), 100, 0.1)
    picture = torch.zeros(1, 1, *page.size)
    for line, top in zip(page.lines.coverage, page.tops, strict=True):
        picture[0, :, top : top + line.shape[1]] += line
    assert 75 < letter_height(picture) < 100


def test_an_upright_letter_is_not_a_column():
    assert letter_height(drawn("I", em=100)) == pytest.approx(74, abs=2)
