"""How well effects weights find the lettering in the ready-made styles, which training never draws.

python -m benchmarks.destylizing FONT... [--weights FILE...]
"""

import argparse
import random
from collections.abc import Iterator

import torch
from torch import Tensor

from benchmarks.pictured import pictured
from glyphstyle.host import host
from glyphstyle.interface.context import Context
from glyphstyle.interface.tensors import Painted
from glyphstyle.jobs.engines import Engine
from glyphstyle.quality.measures import overlap
from glyphstyle.read.charsets import everyday
from glyphstyle.read.font_files import read_font
from glyphstyle.read.ready_made import ready_made


def examples(fonts: list[str]) -> Iterator[tuple[str, Painted, Tensor]]:
    """Each style on one character of each font: its name, the picture and the plain glyph."""
    chance = random.Random(0)
    for font in map(read_font, fonts):
        characters = [c for c in everyday(font.characters) if c.isalnum()]
        for name in ready_made():
            picture, glyph = pictured(name, font, [chance.choice(characters)])
            yield name, Painted.from_premultiplied(picture), glyph


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", nargs="+")
    parser.add_argument("--weights", nargs="+", default=[None])
    options = parser.parse_args()
    names, pictures, glyphs = zip(*examples(options.fonts), strict=True)
    print("| Weights | IoU | Above 0.8 | Worst |\n|" + " --- |" * 4)
    for weights in options.weights:
        engine = Engine(host().engine(None, "effect"), Context(), weights)
        scores = overlap(torch.cat([engine.destylize(picture) for picture in pictures]), torch.cat(glyphs))
        worst = ", ".join(dict.fromkeys(names[row] for row in scores.argsort()[:6]))
        good = (scores > 0.8).float().mean()
        print(f"| {weights or 'Shipped'} | {scores.mean():.3f} | {good:.0%} | {worst} |")
