"""What the tests share."""

import os
import resource
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import torch
import uharfbuzz as hb
from hypothesis import strategies as st
from PIL import Image

from glyphstyle import Reporter
from glyphstyle.imaging.filters import over
from glyphstyle.interface.context import Context
from glyphstyle.jobs.painter import Painter
from glyphstyle.read.fonts import default_font
from glyphstyle.read.lettering import as_glyph
from glyphstyle.read.ready_made import ready_made
from glyphstyle.write.files import write_file
from glyphstyle.write.pictures import encode_picture

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
DAMAGE = st.lists(st.tuples(st.integers(0, 600) | st.integers(0, 10**7), st.integers(0, 255)), min_size=1)
COMMAND = Path(sys.executable).with_name("glyphstyle")


def run(*words, cwd=None, code=0, limits=(), **environment):
    """Run the installed command, and check how it ends."""
    done = subprocess.run(
        [COMMAND, *map(str, words)], capture_output=True, text=True, errors="surrogateescape", cwd=cwd,
        env=os.environ | environment,
        preexec_fn=(lambda: resource.setrlimit(limits[0], (limits[1],) * 2)) if limits else None,
    )  # fmt: skip
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return done


def torchrun(*words, code=0, program=("-m", "glyphstyle")):
    """The command in two processes, which meet on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    start = [
        COMMAND.with_name("torchrun"),
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
    ]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"}
    done = subprocess.run(
        [*start, *program, *map(str, words)], capture_output=True, text=True, env=environment
    )
    assert done.returncode == code, done.stderr
    return done


def write_pairs(folder, styles=("gold", "neon"), apart=False):
    """Ready-made styles on four glyphs each, in TET-GAN's layout or with their masks `apart`."""
    for style in styles:
        painter = Painter(ready_made()[style], Context(), style)
        for number, character in enumerate("永字国和", 1):
            glyph = as_glyph(drawn(character, 256, 190), 190)
            styled = over(painter.paint(glyph), painter.backdrop((256, 256), 190))[:, :3]
            plain = torch.cat([glyph.coverage, glyph.depth / 255, -glyph.depth / 255], 1)
            parts = {"styled": styled, "masks": glyph.coverage}
            if not apart:
                parts = {"train" if number < 3 else "val": torch.cat([plain, styled], 3)}
            for part, picture in parts.items():
                write_file(path := Path(folder, style, part, f"{number}.png"), encode_picture(picture, path))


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


def damaged(data, damage):
    """`data` with the bytes that `DAMAGE` chose overwritten."""
    spoiled = bytearray(data)
    for place, byte in damage:
        spoiled[place % len(data)] = byte
    return bytes(spoiled)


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


def shaped(font, text, direction="ltr", language="und"):
    """Each glyph's id, advances and offsets."""
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    buffer.direction, buffer.language = direction, language
    hb.shape(font.shaper, buffer)
    return [
        (info.codepoint, at.x_advance, at.y_advance, at.x_offset, at.y_offset)
        for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
    ]


class Notes(Reporter):
    def __init__(self):
        self.notes, self.labels = [], []

    def note(self, message):
        self.notes.append(message)

    def track(self, items, label):
        self.labels.append(label)
        return iter(items)


def sanitized(path):
    return subprocess.run([sys.executable, "-m", "ots", path], capture_output=True).returncode == 0
