"""Jobs on CUDA where there is one, and on a stand-in that checks each tensor is where it is needed."""

import os
import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest
import torch
from elsewhere import DEVICE, elsewhere
from support import EXAMPLES, pixels

import glyphstyle
from glyphstyle.learning import device
from glyphstyle.learning.device import choose_device
from glyphstyle_plugins.tetgan_effects import paper, tuning

pytestmark = pytest.mark.filterwarnings("ignore:.*meta")


@pytest.fixture(params=["stand-in", "cuda"])
def on_device(request):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("There is no CUDA device")
    return nullcontext() if request.param == "cuda" else elsewhere()


def test_the_stand_in_refuses_what_a_gpu_would():
    with elsewhere():
        near, far = torch.ones(2), torch.ones(2, device=DEVICE)
        assert (far[near.long()] * near[0]).cpu().tolist() == [1, 1]
        for wrong in (lambda: far + near, lambda: near[far.long()], far.numpy):
            with pytest.raises((AssertionError, RuntimeError, TypeError)):
                wrong()


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_effects(method, on_device, monkeypatch):
    monkeypatch.setitem(paper.STEPS, "quick", 2)
    monkeypatch.setitem(tuning.STEPS, "quick", 20)
    monkeypatch.setattr(device, "fast_bfloat16", lambda place: False)
    options = {"style": EXAMPLES / "flame.png", "text": "火", "method": method, "effort": "quick", "size": 64}
    with on_device:
        [far] = glyphstyle.stylize(**options)
    shutil.rmtree(os.environ["XDG_CACHE_HOME"])
    [near] = glyphstyle.stylize(**options, device="cpu")
    assert abs(pixels(far) - pixels(near)).mean() < 0.02


@pytest.mark.parametrize("pairing", ["auto", "soft"])
def test_letterforms(pairing, on_device, hasty):
    Path("few").mkdir()
    for number, sample in enumerate(sorted((EXAMPLES / "samples").iterdir())[:9]):
        shutil.copy(sample, "few" if number else "few/scan.png")
    with on_device:
        made = glyphstyle.font_transfer(
            EXAMPLES / "source.otf", "few", text="明", effort="quick", pairing=pairing
        )
        assert made.made == "明" and not glyphstyle.proof(made.font, source=EXAMPLES / "source.otf").doubtful


@pytest.mark.parametrize("engine", ["tetgan-effects", "unpaired-font-transfer"])
def test_training(engine, on_device):
    Path("run.toml").write_text("parts = 1\nbatch = 4")
    with on_device:
        glyphstyle.train(engine, "run", config="run.toml", steps=1)
        assert glyphstyle.train(output="run", steps=2, resume=True).steps == 2


def test_auto_takes_mps_for_training_alone(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert [choose_device("auto"), choose_device("auto", True), choose_device("mps")] == ["cpu", "mps", "mps"]
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    assert [choose_device("auto", True), choose_device("cuda:1")] == ["cuda", "cuda:1"]
