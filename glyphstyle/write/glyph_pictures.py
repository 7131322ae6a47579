"""A finished font as a folder with a picture of each character."""

import math
from collections.abc import Iterator
from pathlib import Path

from glyphstyle.read.fonts import Font
from glyphstyle.read.lettering import MIDDLE
from glyphstyle.read.text import visible
from glyphstyle.write.pictures import encode_picture
from glyphstyle.write.svg import encode_svg

SIDE, EM = 320, 256  # pixels; a glyph that needs more gets more


def _framed(font: Font) -> Iterator[tuple[str, int, tuple[int, int], tuple[float, float]]]:
    """Each character's file name, glyph, and the size and origin of its picture."""
    for character in visible("".join(sorted(font.characters))):
        run = font.alone(glyph := font.glyph_id(character))
        left, bottom, right, top = font.bounds(run) or (0, 0, 0, 0)
        reach = max(top - MIDDLE, MIDDLE - bottom), max(run.advance / 2 - left, right - run.advance / 2)
        height, width = (max(SIDE, 2 * math.ceil(EM * ems + 1)) for ems in reach)
        yield f"U+{ord(character):04X}", glyph, (height, width), (width / 2, height / 2 + MIDDLE * EM)


def encode_pngs(data: bytes) -> dict[str, bytes]:
    font = Font(data)
    return {
        f"{name}.png": encode_picture(
            1 - font.rasterize([font.alone(glyph)], size, EM, origin), Path("glyph.png")
        )
        for name, glyph, size, origin in _framed(font)
    }


def encode_svgs(data: bytes) -> dict[str, bytes]:
    font, files = Font(data), {}
    for name, glyph, (height, width), (x, y) in _framed(font):
        outline = font.outline(glyph).moved(complex(x - EM * font.alone(glyph).advance / 2, -y), EM)
        files[f"{name}.svg"] = encode_svg(outline, width, height)
    return files
