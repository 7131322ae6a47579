"""Text, shaped and set as shapes for an effect. Lengths are in ems unless they are pixels."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby

import torch
import uharfbuzz as hb
from fontTools.unicodedata import ot_tags_from_script, script

from glyphstyle.errors import InputError
from glyphstyle.interface.context import Align, Reporter
from glyphstyle.interface.tensors import Glyphs
from glyphstyle.quality.measures import stroke_widths
from glyphstyle.read.bidi import levels_of, visual_order
from glyphstyle.read.font_files import installed_with
from glyphstyle.read.fonts import Font, Run, default_font
from glyphstyle.read.lettering import MIDDLE
from glyphstyle.read.pictures import MOST_PIXELS
from glyphstyle.read.text import listed, visible

TRACKING = 0.04  # added between letters of the default font, which outlines would otherwise join
LIGHTEST, HEAVIEST = -0.055, 0.022  # changes of weight before hairlines break or counters fill
MOST_CHARACTERS = 2000
YARDSTICK = "永字国和"  # of ordinary density, for measuring a font's strokes
SHARED = ("Zyyy", "Zinh", "Zzzz")  # the scripts of punctuation and marks, which go with their neighbours
JOINED = ("Arab", "Syrc", "Nkoo", "Mong", "Deva", "Beng", "Guru")  # tracking would break their letters apart
SHAPED = (*JOINED, "Gujr", "Orya", "Taml", "Telu", "Knda", "Mlym", "Sinh", "Khmr", "Mymr", "Tibt")
SHARES = {"left": 0, "center": 0.5, "right": 1}

Piece = tuple[Font, Run]


@dataclass(frozen=True)
class Layout:
    align: Align = "center"
    tracking: float | None = None
    """None leaves it to the font."""
    line_height: float = 1.25
    vertical: bool = False

    def __post_init__(self) -> None:
        if self.align not in SHARES:
            raise InputError(f"There is no alignment '{self.align}'. Use one of: {', '.join(SHARES)}.")
        if not (-0.5 <= (self.tracking or 0) <= 5 and 0.2 <= self.line_height <= 10):
            raise InputError(
                "--tracking and --line-height are in ems. Keep them from -0.5 to 5, and 0.2 to 10."
            )


@dataclass(frozen=True)
class Page:
    size: tuple[int, int]
    lines: Sequence[tuple[Glyphs, int, int]]
    """Each with its own margin, and where its top and left are on the page."""


def lines_of(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text[: 20 * MOST_CHARACTERS]).replace("\r\n", "\n").expandtabs(4)
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The text has over {MOST_CHARACTERS:,} characters. Split it.")
    if not visible(text):
        raise InputError("The text has nothing to draw. Give --text some visible characters.")
    return [
        "".join(c for c in line if unicodedata.category(c) != "Cc")
        for line in text.strip("\r\n").splitlines()
    ]


def _clusters(line: str) -> list[str]:
    """Each letter with its marks, which must come from one font."""
    clusters: list[str] = []
    for character in line:
        if clusters and (unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf")):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters


def _draws(font: Font, cluster: str) -> bool:
    """HarfBuzz may build a missing character from its parts, and a font may map one to a blank."""
    run = font.shape(cluster.encode(errors="ignore").decode())
    return all(glyph for glyph, _, _ in run.glyphs) and bool(font.bounds(run) or not visible(cluster))


def with_fallbacks(lines: Sequence[str], fonts: Sequence[Font], reporter: Reporter) -> list[Font]:
    """`fonts`, then the default font and installed ones as far as the text needs them."""
    found = list(fonts)
    wanted = [c for c in dict.fromkeys(c for line in lines for c in _clusters(line)) if visible(c)]
    wanted = [c for c in wanted if not any(_draws(font, c) for font in fonts)]
    while wanted:
        if (font := next(_spare(wanted, fonts[0]), None)) is None:
            raise InputError(
                f"No font here has {listed(visible(''.join(wanted)))}. Name one that does with --font."
            )
        reporter.note(
            f"Drawn with {font.family}: {listed(visible(''.join(c for c in wanted if _draws(font, c))))}."
        )
        found.append(font)
        wanted = [c for c in wanted if not _draws(font, c)]
    return found


def _spare(wanted: Sequence[str], like: Font) -> Iterator[Font]:
    """Fonts that draw some of `wanted`, the best first. A script that needs rules goes before the others."""
    tags: list[str] = []
    if shaped := [own for cluster in wanted if (own := script(cluster[0])) in SHAPED]:
        wanted, tags = (
            [cluster for cluster in wanted if script(cluster[0]) == shaped[0]],
            ot_tags_from_script(shaped[0]),
        )
    installed = installed_with(
        visible("".join(wanted)), tags, like.shaper.get_style_value(hb.StyleTag.WEIGHT)
    )
    return (font for font in chain([default_font()], installed) if any(_draws(font, c) for c in wanted))


def _shaped(line: str, fonts: Sequence[Font], layout: Layout) -> tuple[list[Piece], float]:
    """The line's runs of one font, script and direction, placed from its start; and its length."""
    clusters, marked = _clusters(line), list[tuple[Font, str, int]]()
    levels, at = levels_of(line), 0
    writing = next((own for own in map(script, line) if own not in SHARED), "Zyyy")
    for cluster in clusters:
        shared = script(cluster[0]) in SHARED
        writing = writing if shared else script(cluster[0])
        blank = [marked[-1][0]] if marked and not visible(cluster) else []
        font = next((font for font in [*blank, *fonts] if _draws(font, cluster)), fonts[0])
        marked.append((font, writing, 0 if layout.vertical else levels[at]))
        at += len(cluster)
    runs = [
        (key, "".join(c for _, c in group))
        for key, group in groupby(zip(marked, clusters, strict=True), lambda p: p[0])
    ]
    pieces, pen = [], 0.0
    for index in visual_order([level for (_, _, level), _ in runs]):
        (font, writing, level), text = runs[index]
        tracking = TRACKING * (font is default_font()) if layout.tracking is None else layout.tracking
        direction = "ttb" if layout.vertical else "rtl" if level % 2 else "ltr"
        run = font.shape(text, tracking * (writing not in JOINED), direction, ligatures=not layout.tracking)
        pieces.append((font, run.moved(0, -pen) if layout.vertical else run.moved(pen, 0)))
        pen += run.advance
    return pieces, pen


def bolder_for(font: Font, stroke: float) -> float:
    """The default font takes the weight of an effect's example. Any other is used as it is."""
    if font is not default_font():
        return 0
    em = 128
    own = float(stroke_widths(font.draw(YARDSTICK, (160, 160), em, (80, 128)).coverage).mean()) / em
    return min(max(stroke - own, LIGHTEST), HEAVIEST)


@dataclass(frozen=True)
class Strip:
    """A shaped line and its box on the page, in pixels."""

    text: str
    pieces: Sequence[Piece]
    length: float
    """In ems."""
    size: tuple[int, int]
    start: tuple[int, int]
    """x and y of the pen within the box."""
    top: int
    left: int


def laid_out(
    lines: Sequence[str], fonts: Sequence[Font], layout: Layout, em: float, margin: float
) -> tuple[tuple[int, int], list[Strip]]:
    """The page's size and its lines, with `margin` around all ink. Columns follow each other to the left."""
    placed = []
    for row, line in enumerate(lines):
        pieces, length = _shaped(line, fonts, layout)
        if boxes := [box for font, run in pieces if (box := font.bounds(run))]:
            along, across = -SHARES[layout.align] * length, row * layout.line_height
            x, y = (round(em * at) for at in ((-across, along) if layout.vertical else (along, across)))
            lefts, bottoms, rights, tops = zip(*boxes, strict=True)
            left, top = math.floor((min(lefts) - margin) * em), math.floor(-(max(tops) + margin) * em)
            size = (
                math.ceil((margin - min(bottoms)) * em) - top,
                math.ceil((max(rights) + margin) * em) - left,
            )
            placed.append(Strip(line, pieces, length, size, (-left, -top), y + top, x + left))
    if not placed:
        raise InputError(f"{fonts[0].name} draws nothing for this text. Name another font with --font.")
    top, left = min(one.top for one in placed), min(one.left for one in placed)
    placed = [replace(one, top=one.top - top, left=one.left - left) for one in placed]
    size = max(one.top + one.size[0] for one in placed), max(one.left + one.size[1] for one in placed)
    if max(math.prod(size), sum(math.prod(one.size) for one in placed)) > MOST_PIXELS:
        raise InputError(
            f"The picture would take over {MOST_PIXELS:,} pixels. Use less text or a smaller --size."
        )
    return size, placed


def set_text(
    lines: Sequence[str], fonts: Sequence[Font], layout: Layout, em: float, margin: float, stroke: float
) -> Page:
    bolder, drawn = {font: bolder_for(font, stroke) for font in fonts}, []
    size, strips = laid_out(lines, fonts, layout, em, margin + max(0, *bolder.values()))
    for strip in strips:
        coverage, (x, y), half = torch.zeros(1, 1, *strip.size), strip.start, strip.length / 2
        for font, run in strip.pieces:
            coverage += font.rasterize([replace(run, advance=0)], strip.size, em, (x, y), (bolder[font],) * 2)
        origin = (x, y + (half + MIDDLE) * em) if layout.vertical else (x + half * em, y)
        drawn.append((Glyphs(coverage.clamp_(max=1), em, origin, (strip.text,)), strip.top, strip.left))
    return Page(size, drawn)
