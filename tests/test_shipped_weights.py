"""The settings beside each shipped weight file are those of the finished run that made it."""

import tomllib
from pathlib import Path

import pytest
from safetensors import safe_open

from glyphstyle_weights import FOLDER


@pytest.mark.parametrize("engine", ["tetgan-effects", "unpaired-font-transfer"])
def test_the_settings_made_the_weights(engine):
    settings = tomllib.loads((FOLDER / f"{engine}.toml").read_text())
    settings["weights"] = Path(settings["weights"]).name
    with safe_open(FOLDER / f"{engine}.safetensors", "pt") as file:
        about = file.metadata()
    assert tomllib.loads(about["config"]) == settings
    assert int(about["steps"]) == settings["steps"]
