"""The manual's commands and code, run in a copy of the examples."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT, run

from glyphstyle import train

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("weights/*.md"), EXAMPLES / "README.md"]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    assert found
    shutil.copytree(EXAMPLES, ".", dirs_exist_ok=True)
    return found


@pytest.mark.parametrize(
    "page",
    [
        "effects.md",
        "fonts.md",
        "samples.md",
        "styles.md",
        "headlines.md",
        "colour-fonts.md",
        "training.md",
        "evaluation.md",
    ],
)
def test_commands(page):
    for line in "".join(blocks(page, "sh")).splitlines():
        assert run(*shlex.split(line)[1:]).stdout


def test_settings():
    Path("run.toml").write_text(blocks("training.md", "toml")[0])
    assert train(config="run.toml", steps=1).losses["reach"] > 0


def test_python(capsys):
    for block in blocks("python.md", "python"):
        exec(block)
    assert capsys.readouterr().out.startswith("neon-preview.png sign.png sign-plain.png ['tetgan-effects'")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
