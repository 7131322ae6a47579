import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright
from support import CHROMIUM, EXAMPLES

import glyphstyle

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


@pytest.fixture
def browser():
    """A page in Chromium, on which any error or request fails the test."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        page, wrongs = playwright.chromium.launch(executable_path=CHROMIUM).new_page(), []
        page.on("pageerror", lambda error: wrongs.append(error))
        page.on("console", lambda message: wrongs.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith(("file:", "data:")) or wrongs.append(request)
        )
        yield page
        assert wrongs == []
