import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from support import EXAMPLES, run

import glyphstyle.jobs.train
from glyphstyle import EngineError, InputError, Reporter, destylize, train


class StopsAfterTwoSaves(Reporter):
    def note(self, message):
        if message.startswith("Saved step 2"):
            raise KeyboardInterrupt


@pytest.mark.parametrize("engine", ["tetgan-effects", "unpaired-font-transfer"])
def test_a_resumed_run_ends_with_the_same_weights(engine, monkeypatch):
    whole = train(engine, "whole", steps=4, device="cpu")
    monkeypatch.setattr(glyphstyle.jobs.train, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(engine, "parts", steps=4, device="cpu", reporter=StopsAfterTwoSaves())
    halfway = load_file(f"parts/{engine}.safetensors")
    with pytest.raises(InputError, match="--resume"):
        train(engine, "parts", steps=4)
    with pytest.raises(InputError, match="another engine, seed or fonts"):
        train(engine, "parts", steps=4, resume=True, seed=1)
    resumed = load_file(train(engine, "parts", steps=4, device="cpu", resume=True).weights)
    assert all(torch.equal(resumed[name], value) for name, value in load_file(whole.weights).items())
    assert not all(torch.equal(resumed[name], value) for name, value in halfway.items())


def test_the_command_makes_weights_that_other_commands_take():
    result = json.loads(
        run("train", "tetgan-effects", "--steps", 2, "--fonts", EXAMPLES / "source.otf", "--json").stdout
    )
    assert result["steps"] == 2 and result["losses"]["destylize"] > 0
    own, shipped = (
        destylize(EXAMPLES / "gold.png", weights=weights)[0] for weights in (result["weights"], None)
    )
    assert own.read_bytes() != shipped.read_bytes()
    with pytest.raises(EngineError, match="was trained for it"):
        destylize(EXAMPLES / "gold.png", weights=result["checkpoint"])


def test_what_cannot_be_trained():
    for engine, words in (("image-quilting", "cannot be trained"), ("nothing", "no engine called 'nothing'")):
        with pytest.raises(InputError, match=words):
            train(engine)
    assert list(Path().iterdir()) == []
