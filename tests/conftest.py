import os
import shutil

import pytest
import torch
from hypothesis import settings
from support import CHROMIUM, EXAMPLES, install

import glyphstyle
from glyphstyle_plugins.unpaired_font_transfer import tuning

# Tests run side by side, one to a core.
os.environ["OMP_NUM_THREADS"] = "1"
torch.set_num_threads(1)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command would compile the source again

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, tmp_path_factory, monkeypatch):
    """Each test works in an empty folder, with an empty cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def gold(tmp_path_factory):
    return glyphstyle.learn_style(
        EXAMPLES / "gold.png", tmp_path_factory.mktemp("gold") / "gold.gstyle"
    ).style


@pytest.fixture(scope="session")
def hand(tmp_path_factory):
    """The example samples' font."""
    path = tmp_path_factory.mktemp("hand") / "My Hand.ttf"
    return glyphstyle.font_transfer(EXAMPLES / "source.otf", EXAMPLES / "samples", path, effort="quick")


@pytest.fixture(scope="session")
def outside(tmp_path_factory):
    """Where the example plugin is installed."""
    folder = tmp_path_factory.mktemp("plugin")
    return install(shutil.copytree(EXAMPLES / "plugin", folder / "source"), folder / "site")


@pytest.fixture
def hasty(monkeypatch):
    """Letterforms are tuned for only a few steps, in tests of something else."""
    monkeypatch.setitem(tuning.STEPS, "quick", 4)


@pytest.fixture
def browser():
    """A page in Chromium, on which any error or request fails the test."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        page, wrongs = playwright.chromium.launch(executable_path=CHROMIUM).new_page(), []
        page.on("pageerror", lambda error: wrongs.append(error))
        page.on("console", lambda message: wrongs.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith(("file:", "data:")) or wrongs.append(request)
        )
        yield page
        assert wrongs == []
