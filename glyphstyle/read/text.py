"""Text, set as shapes for an effect."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from glyphstyle.errors import InputError
from glyphstyle.interface.tensors import Glyphs
from glyphstyle.quality.measures import stroke_widths
from glyphstyle.read.fonts import Font
from glyphstyle.read.pictures import MOST_PIXELS

LINE_HEIGHT = 1.25  # ems
TRACKING = 0.04  # ems added between letters of the default font, which outlines would otherwise join
LIGHTEST, HEAVIEST = -0.055, 0.022  # changes of weight, in ems, before hairlines break or counters fill
MOST_CHARACTERS = 2000
YARDSTICK = "永字国和"  # of ordinary density, for measuring a font's strokes


@dataclass(frozen=True)
class Page:
    """Lines of text, each on a strip of the page's full width."""

    size: tuple[int, int]
    lines: Glyphs
    tops: Sequence[int]
    """Where each strip starts on the page."""


def visible(text: str) -> list[str]:
    """The distinct characters of `text` that need a glyph with ink, in order."""
    return [c for c in dict.fromkeys(text) if unicodedata.category(c)[0] != "Z" and not _is_control(c)]


def is_wide(character: str) -> bool:
    """Whether it stands in a square of its own, as an ideograph does, and not on a baseline."""
    return unicodedata.east_asian_width(character) in "WF"


def _is_control(character: str) -> bool:
    selector = "VARIATION SELECTOR" in unicodedata.name(character, "")
    return selector or unicodedata.category(character) in ("Cc", "Cf")


def listed(characters: Sequence[str], most: int = 12) -> str:
    """For a message."""
    shown = ", ".join(f"{c if c.isprintable() else ''} (U+{ord(c):04X})".strip() for c in characters[:most])
    return shown + (f" and {len(characters) - most:,} more" if len(characters) > most else "")


def _draws(font: Font, character: str) -> bool:
    """HarfBuzz may build a missing character from its parts, and a font may map one to a blank."""
    run = font.shape(character.encode(errors="ignore").decode())
    return all(glyph for glyph, _, _ in run.glyphs) and font.bounds(run) is not None


def clean_text(text: str, font: Font) -> list[str]:
    """The lines of `text`, which `font` is checked to cover."""
    text = unicodedata.normalize("NFC", text).expandtabs(4)
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The text has over {MOST_CHARACTERS:,} characters. Split it.")
    if not visible(text):
        raise InputError("The text has nothing to draw. Give --text some visible characters.")
    if absent := [c for c in visible(text) if not _draws(font, c)]:
        raise InputError(f"{font.name} has no {listed(absent)}. Name a font that does with --font.")
    lines = text.strip("\r\n").splitlines()
    return ["".join(c for c in line if unicodedata.category(c) != "Cc") for line in lines]


def weight_to_match(font: Font, stroke: float) -> float:
    """How many ems bolder `font` must be for strokes `stroke` ems wide."""
    em = 128
    own = float(stroke_widths(font.draw(YARDSTICK, (160, 160), em, (80, 128)).coverage).mean()) / em
    return min(max(stroke - own, LIGHTEST), HEAVIEST)


def set_text(
    lines: Sequence[str], font: Font, em: float, margin: float, bolder: float = 0, tracking: float = 0
) -> Page:
    """Centre each line, leaving `margin` ems around all ink."""
    runs = [font.shape(line, tracking) for line in lines]
    inked = [(row, run, box) for row, run in enumerate(runs) if (box := font.bounds(run))]
    if not inked:
        raise InputError(f"{font.name} draws nothing for this text. Name another font with --font.")
    margin += max(bolder, 0)
    half = max(max(run.advance / 2 - box[0], box[2] - run.advance / 2) for _, run, box in inked)
    above, below = max(box[3] for *_, box in inked) + margin, margin - min(box[1] for *_, box in inked)
    width, height = 2 * math.ceil((half + margin) * em), math.ceil((above + below) * em)
    tops = [round((row - inked[0][0]) * LINE_HEIGHT * em) for row, *_ in inked]
    if width * max(tops[-1] + height, len(tops) * height) > MOST_PIXELS:
        raise InputError(
            f"The picture would take over {MOST_PIXELS:,} pixels. Use less text or a smaller --size."
        )
    origin = (width / 2, above * em)
    coverage = font.rasterize([run for _, run, _ in inked], (height, width), em, origin, (bolder, bolder))
    glyphs = Glyphs(coverage, em, origin, tuple(lines[row] for row, *_ in inked))
    return Page((tops[-1] + height, width), glyphs, tops)
