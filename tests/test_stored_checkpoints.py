"""A run that a release began must go on in every later one. Never make these files again.

Each is a real checkpoint after one step, with every number but the counts set to 0.01 so that it packs small.
"""

import lzma
from pathlib import Path

import pytest
from safetensors import safe_open
from safetensors.torch import load_file
from support import ROOT

from glyphstyle import train


@pytest.mark.parametrize("engine", ["tetgan-effects", "unpaired-font-transfer"])
def test_a_stored_run_goes_on(engine):
    stored = Path("checkpoint.safetensors")
    stored.write_bytes(lzma.decompress((ROOT / f"tests/checkpoints/{engine}.safetensors.xz").read_bytes()))
    with safe_open(stored, "pt") as file:
        Path("config.toml").write_text(file.metadata()["config"])
        names = {name.removeprefix("network/") for name in file.keys() if name.startswith("network/")}  # noqa: SIM118
    weights = load_file(train(output=".", resume=True, steps=2, device="cpu").weights)
    assert weights.keys() == names
    assert 1e-4 < max((value - 0.01).abs().max() for value in weights.values()) < 0.02
    assert [row.split(",")[0] for row in Path("losses.csv").read_text().splitlines()[1:]] == ["1", "2"]
