"""Time one 320-pixel glyph from a learned style beside ebsynth and image quilting. Use a quiet machine.

python benchmarks/peers.py --ebsynth PATH/TO/ebsynth [PICTURE...]
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import torch
from torch import Tensor

import glyphstyle
from glyphstyle.imaging.distance import signed_distance
from glyphstyle.imaging.filters import coordinates, over, resize
from glyphstyle.interface.context import Context
from glyphstyle.interface.tensors import Style
from glyphstyle.jobs.painter import Painter
from glyphstyle.read.fonts import default_font
from glyphstyle.read.lettering import as_glyph
from glyphstyle.read.pictures import read_ink, read_picture
from glyphstyle.read.styles import read_style
from glyphstyle.write.pictures import encode_picture

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SIDE, TEXT = 320, "看典家情慕石希"


def save(picture: Tensor, path: Path) -> str:
    path.write_bytes(encode_picture(picture, path))
    return str(path)


def seconds(work: Callable[[Tensor], object], shapes: list[Tensor]) -> float:
    """The median for a shape, after one to warm up."""
    times = []
    for shape in [shapes[-1], *shapes]:
        start = time.perf_counter()
        work(shape)
        times.append(time.perf_counter() - start)
    return median(times[1:])


def ours(style: Style) -> Callable[[Tensor], Tensor]:
    painter = Painter(style, Context(), "the style")
    backdrop = painter.backdrop((SIDE, SIDE), style.example["em"])
    return lambda shape: over(painter.paint(as_glyph(shape, style.example["em"])), backdrop)


def theirs(binary: Path, example: str, mask: Tensor, folder: Path) -> Callable[[Tensor], object]:
    """With its default settings, guided by the lettering, the distance from it and the position."""

    def guides(shape: Tensor, name: str) -> list[str]:
        places = torch.cat([coordinates((SIDE, SIDE)) / 2 + 0.5, 0 * shape, 0 * shape + 1], 1)
        planes = shape, (signed_distance(shape) / 64 + 0.5).clamp(0, 1), places
        return [save(plane, folder / f"{name}{number}.png") for number, plane in enumerate(planes)]

    sources = guides(mask, "from")

    def run(shape: Tensor) -> object:
        command = [str(binary), "-style", example, "-output", str(folder / "made.png")]
        for source, target, weight in zip(sources, guides(shape, "to"), ("2", "2", "0.5"), strict=True):
            command += ["-guide", source, target, "-weight", weight]
        return subprocess.run(command, check=True, capture_output=True)

    return run


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--ebsynth", type=Path, required=True, help="the program, from github.com/jamriska/ebsynth"
    )
    parser.add_argument(
        "pictures", type=Path, nargs="*", default=sorted(EXAMPLES.glob("*.png")), help="square ones"
    )
    options = parser.parse_args()
    print("| Effect | glyphstyle, ms | Image quilting, ms | ebsynth, ms | Times faster |\n|" + " --- |" * 5)
    for picture in options.pictures:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            example = save(resize(read_picture(picture).rgba, (SIDE, SIDE)), folder / "example.png")
            style = read_style(glyphstyle.learn_style(example, folder / "s.gstyle", device="cpu").style)
            mask = read_ink(glyphstyle.destylize(example, folder / "mask.png", device="cpu")[0]).coverage
            em = style.example["em"]
            shapes = list(
                default_font()
                .draw(TEXT, (SIDE, SIDE), em, (SIDE / 2, SIDE / 2 + 0.38 * em))
                .coverage.split(1)
            )
            fast = seconds(ours(style), shapes)
            slow = seconds(theirs(options.ebsynth.resolve(), example, mask, folder), shapes[:3])
            quilt = glyphstyle.learn_style(
                example, folder / "q.gstyle", engine="image-quilting", device="cpu"
            )
            times = fast, seconds(ours(read_style(quilt.style)), shapes[:3]), slow
            print(f"| {picture.stem} |", *(f"{1000 * one:.0f} |" for one in times), f"{slow / fast:.0f} |")
