"""What the tests share."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from glyphstyle.read.fonts import default_font

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
COMMAND = Path(sys.executable).with_name("glyphstyle")


def run(*words, cwd=None, code=0, **environment):
    """Run the installed command, and check how it ends."""
    done = subprocess.run(
        [COMMAND, *map(str, words)], capture_output=True, text=True, cwd=cwd, env=os.environ | environment
    )
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return done


def install(project, folder):
    """Install a package into `folder`, without the network."""
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*pip, "--target", folder, project], check=True)
    return str(folder)


def pixels(path, mode="RGB"):
    return np.asarray(Image.open(path).convert(mode), np.float32) / 255


def drawn(text, side=192, em=140, bolder=0.0, font=None):
    """Coverage `[1, 1, side, side]`."""
    origin = (side / 2, side / 2 + 0.38 * em)
    return (font or default_font()).draw([text], (side, side), em, origin, (bolder, bolder)).coverage


def grey(coverage):
    return Image.fromarray((coverage[0, 0] * 255).round().byte().numpy())


def iou(a, b):
    a, b = np.asarray(a).squeeze() > 0.5, np.asarray(b).squeeze() > 0.5
    return (a & b).sum() / (a | b).sum()


def sanitized(path):
    return subprocess.run([sys.executable, "-m", "ots", path], capture_output=True).returncode == 0
