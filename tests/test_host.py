import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import EXAMPLES, pixels, run

BUILT_IN = {"tetgan-effects", "unpaired-font-transfer", "image-quilting", "layered-effects"}


def engines(**environment):
    return [
        engine["name"] for engine in json.loads(run("plugins", "--json", **environment).stdout)["engines"]
    ]


def test_plugins_lists_the_three_engines():
    assert set(engines()) == BUILT_IN
    assert all(name in run("plugins").stdout for name in BUILT_IN)


def test_an_outside_engine_is_listed_and_used(outside):
    assert engines(PYTHONPATH=outside)[0] == "tetgan-effects"
    run("learn-style", EXAMPLES / "gold.png", "--engine", "flat-colour", PYTHONPATH=outside)
    run("stylize", "--style", "gold.gstyle", "--text", "文", "-o", "a.png", PYTHONPATH=outside)
    picture = pixels("a.png", "RGBA")
    ink = picture[picture[..., 3] == 1]
    assert len(ink) > 5000 and ink.std(0).max() < 0.01 and ink[0, 0] > ink[0, 2] + 0.3
    assert "'flat-colour'. Install" in run("stylize", "--style", "gold.gstyle", "--text", "文", code=2).stderr


def test_an_outside_engine_keeps_the_contract(outside):
    code = "from glyphstyle.contract import check_engine; check_engine('flat-colour')"
    assert (
        subprocess.run([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": outside}).returncode == 0
    )


def test_an_outside_command_and_format(outside, hand):
    assert "Sphinx" in run("pangram", PYTHONPATH=outside).stdout
    words = (EXAMPLES / "source.otf", "--target-samples", hand.letterform, "--text", "明", "-o", "a.gz")
    run("font-transfer", *words, PYTHONPATH=outside)
    assert gzip.decompress(Path("a.gz").read_bytes())[:4] == b"\0\1\0\0"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("raise ImportError('no such library')", "no such library"),
        ("from glyphstyle_plugins.image_quilting import glyphstyle_engines", "already offers image-quilting"),
    ],
)
def test_a_broken_plugin_is_named_and_the_rest_work(tmp_path, source, cause):
    Path("broken.py").write_text(source)
    Path("broken-1.dist-info").mkdir()
    Path("broken-1.dist-info/METADATA").write_text("Name: broken\nVersion: 1\n")
    Path("broken-1.dist-info/entry_points.txt").write_text("[glyphstyle]\nbroken = broken\n")
    done = run("plugins", PYTHONPATH=str(tmp_path))
    assert "plugin broken did not load" in done.stderr and cause in done.stderr
    assert all(name in done.stdout for name in BUILT_IN)
