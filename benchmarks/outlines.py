"""Draw real fonts at the working size, trace them back, and set the result beside potrace's.

python benchmarks/outlines.py FONT...

potrace gets the same coverage, once as it is and once enlarged, which is how it is made more exact.
"""

import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence

import numpy as np
import torch
from fontTools.pens.transformPen import TransformPen
from fontTools.svgLib.path import parse_path
from torch import Tensor

from glyphstyle.imaging.filters import resize
from glyphstyle.outlines.outline import Outline
from glyphstyle.outlines.tracing import TOLERANCE, trace
from glyphstyle.quality.measures import overlap
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import Font
from glyphstyle.read.grid import grid, nudge_of
from glyphstyle.write.fonts import FontDraft, cut
from glyphstyle.write.shapes import encode_shape

COUNT, SIDE, FINE = 100, 256, 4


def potrace(coverage: Tensor, zoom: int) -> Callable[[], Outline]:
    side = zoom * SIDE
    bits = np.packbits((resize(coverage, (side, side), "bicubic") > 0.5).numpy())
    page = b"P4 %d %d\n" % (side, side) + bits.tobytes()
    svg = subprocess.run(["potrace", "--svg"], input=page, capture_output=True, check=True).stdout.decode()
    paths, place = " ".join(re.findall(r' d="([^"]*)"', svg)), (0.1 / zoom, 0, 0, 0.1 / zoom, 0, -SIDE)
    return lambda: Outline.recorded(lambda pen: parse_path(paths, TransformPen(pen, place)))


def ours(coverage: Tensor, tolerance: float = TOLERANCE) -> Callable[[], Outline]:
    outline = trace(coverage, tolerance)
    return lambda: outline


def round_trip(
    whole: Font, characters: Sequence[str], tracer: Callable[[Tensor], Callable[[], Outline]]
) -> tuple[float, float, float]:
    """The mean IoU at four times the size, the points against the font's own, and milliseconds a glyph."""
    font, (em, (x, y)) = cut(whole, characters), grid(SIDE)
    draft, seconds, points, own = FontDraft(font), [], 0, 0
    for character in characters:
        run = font.alone(glyph := font.glyph_id(character))
        coverage, start = font.rasterize([run], (SIDE, SIDE), em, (x, y)), time.perf_counter()
        result = tracer(coverage)
        seconds.append(time.perf_counter() - start)
        draft.put(glyph, result().moved(complex(run.advance / 2 - x / em, y / em), 1 / em), run.advance)
        points += draft.shapes[glyph].points
        own += encode_shape(font.outline(glyph), run.advance, font.units, cubic=False).points
    traced, size, origin = Font(draft.finish("Traced")), (FINE * SIDE, FINE * SIDE), (FINE * x, FINE * y)
    scores = [
        overlap(*(f.draw([c], size, FINE * em, origin).coverage for f in (font, traced))) for c in characters
    ]
    return float(torch.cat(scores).mean()), points / own, 1000 * float(np.median(seconds))


if __name__ == "__main__":
    tracers: dict[str, Callable[[Tensor], Callable[[], Outline]]] = {
        "glyphstyle": ours,
        "potrace": lambda coverage: potrace(coverage, 1),
        "potrace, enlarged 4 times": lambda coverage: potrace(coverage, 4),
    }
    print("| Font | Tracer | IoU | Points | ms |\n|" + " --- |" * 5)
    for font in map(read_font, sys.argv[1:]):
        pool = [c for c in sorted(font.characters) if c.isalnum() and c.encode("gb2312", "ignore")]
        pool = [c for c in pool if nudge_of(font, font.glyph_id(c)) == (0, 0)]
        chosen = random.Random(0).sample(pool, min(COUNT, len(pool)))
        for name, tracer in tracers.items():
            iou, points, milliseconds = round_trip(font, chosen, tracer)
            print(f"| {font.family} | {name} | {iou:.3f} | {points:.2f} | {milliseconds:.1f} |", flush=True)
