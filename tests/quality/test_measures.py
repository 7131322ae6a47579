import pytest
import torch
from support import drawn

from glyphstyle.quality.measures import letter_height
from glyphstyle.read.fonts import default_font
from glyphstyle.read.headlines import Layout, set_text


@pytest.mark.parametrize("text", ["永", "一", "三", "吕", "品", "山高水长", "山高\n水长", "山\n高\n水"])
def test_letter_height_is_about_an_em_however_the_text_is_set(text):
    page = set_text(text.splitlines(), [default_font()], Layout(), 100, 0.1, 0.11)
    picture = torch.zeros(1, 1, *page.size)
    for line, top, left in page.lines:
        picture[..., top : top + line.coverage.shape[2], left : left + line.coverage.shape[3]] += (
            line.coverage
        )
    assert 75 < letter_height(picture) < 100


def test_an_upright_letter_is_not_a_column():
    assert letter_height(drawn("I", em=100)) == pytest.approx(74, abs=2)
