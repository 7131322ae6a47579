"""The three commands, as typed, from a built package, in a folder that holds only their input."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT, install, pixels, run, sanitized


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    clutter = shutil.ignore_patterns(".*", "build", "demo", "runs", "*.egg-info", "__pycache__")
    return install(shutil.copytree(ROOT, folder / "source", ignore=clutter), folder / "site")


def test_the_package_is_whole_and_claims_no_common_name(site):
    assert {p.name for p in Path(site).iterdir() if not p.name.endswith("-info")} == {
        "bin", "glyphstyle", "glyphstyle_plugins", "glyphstyle_weights",
    }  # fmt: skip
    for name, folder in (
        ("glyphstyle", "glyphstyle"),
        ("glyphstyle_plugins", "plugins"),
        ("glyphstyle_weights", "weights"),
    ):
        own = [
            p.relative_to(ROOT / folder) for p in (ROOT / folder).rglob("*") if "__pycache__" not in p.parts
        ]
        assert [path for path in own if not Path(site, name, path).exists()] == []
    code = "import glyphstyle_weights; print(glyphstyle_weights.FOLDER)"
    assert site in subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": site}, text=True
    )


def test_stylize(site):
    shutil.copy(EXAMPLES / "flame.png", ".")
    done = run("stylize", "--style", "flame.png", "--text", "汉字", PYTHONPATH=site)
    assert done.stdout == "flame-汉字.png\n"
    red, green, blue = pixels("flame-汉字.png").transpose(2, 0, 1)
    assert 0.1 < ((red > 0.8) & (green > 0.3) & (blue < 0.6)).mean() < 0.4
    assert max(red[0].max(), red[-1].max(), red[:, 0].max(), red[:, -1].max()) < 0.05


def test_learn_style(site):
    shutil.copy(EXAMPLES / "biscuit.png", "one.png")
    assert run("learn-style", "one.png", PYTHONPATH=site).stdout.split() == ["one.gstyle", "one-preview.png"]
    assert Path("one.gstyle").stat().st_size < 2.5e6
    assert pixels("one-preview.png").shape[1] > 900


def test_font_transfer(site):
    shutil.copy(EXAMPLES / "source.otf", "src.otf")
    Path("dir").mkdir()
    for sample in sorted((EXAMPLES / "samples").iterdir())[::8]:
        shutil.copy(sample, "dir")
    done = run(
        "font-transfer",
        "src.otf",
        "--target-samples",
        "dir/",
        "--effort",
        "quick",
        "--text",
        "明月",
        PYTHONPATH=site,
    )
    assert done.stdout.split() == ["dir.ttf", "dir-proof.html"]
    assert sanitized("dir.ttf")
