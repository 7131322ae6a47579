import pytest
import torch

from glyphstyle import EngineError
from glyphstyle.contract import check_engine
from glyphstyle.host import host
from glyphstyle.interface.hooks import EngineInfo
from glyphstyle.interface.tensors import Painted
from glyphstyle_plugins.image_quilting.engine import ImageQuilting


@pytest.mark.parametrize("name", host().engines)
def test_every_engine_keeps_the_contract(name):
    check_engine(name)


class Floods(ImageQuilting):
    def paint(self, style, glyphs, context):
        rgba = super().paint(style, glyphs, context).rgba
        return Painted(torch.cat([rgba[:, :3], torch.ones_like(glyphs.coverage)], 1))


class WrongSize(ImageQuilting):
    def paint(self, style, glyphs, context):
        return Painted(torch.zeros(1, 4, 5, 5))


class OutOfRange(ImageQuilting):
    def paint(self, style, glyphs, context):
        return Painted(glyphs.coverage.repeat(1, 4, 1, 1) * 255)


@pytest.mark.parametrize(
    ("engine", "error", "words"),
    [
        (Floods, AssertionError, "beyond the reach"),
        (WrongSize, EngineError, "shape"),
        (OutOfRange, EngineError, "0..1"),
    ],
)
def test_a_broken_engine_fails_it(engine, error, words, monkeypatch):
    info = EngineInfo("broken", "effect", "", f"{__name__}:{engine.__name__}")
    monkeypatch.setitem(host().engines, "broken", info)
    with pytest.raises(error, match=words):
        check_engine("broken")
