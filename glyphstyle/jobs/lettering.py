"""An effect on lines of text, or on a font's glyphs one by one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import Size, over, size_of
from glyphstyle.interface.context import Reporter
from glyphstyle.interface.tensors import Glyphs
from glyphstyle.jobs.painter import Painter
from glyphstyle.read.charsets import chosen_characters
from glyphstyle.read.fonts import Font, default_font
from glyphstyle.read.headlines import Layout, bolder_for, set_text
from glyphstyle.read.pictures import MOST_PIXELS
from glyphstyle.read.text import listed, visible

AIR = 0.08  # ems of backdrop beyond the effect's reach
MOST_SET_PIXELS = 5_000_000_000  # in the ems of a whole set: 65,535 glyphs at 256 pixels
FAINTEST = 2.5 / 255  # alpha that is trimmed off a glyph


def check_size(size: int, most: int) -> None:
    if not 8 <= size <= most:
        raise InputError(f"A size of {size} is out of range. Give --size from 8 to {most}.")


def check_set(count: int, size: int, most: int = MOST_SET_PIXELS) -> None:
    if count * size**2 > most:
        raise InputError(
            f"{count:,} glyphs of this size have over {most:,} pixels. "
            "Choose fewer with --charset, or a smaller --size."
        )


def paint_text(
    painter: Painter,
    lines: Sequence[str],
    em: float,
    fonts: Sequence[Font] = (),
    layout: Layout | None = None,
) -> Tensor:
    """The effect on `lines` as a premultiplied layer."""
    style = painter.style
    page = set_text(
        lines, fonts or [default_font()], layout or Layout(), em, painter.reach + AIR, style.example["stroke"]
    )
    # Engines work at the example's scale, however small the text is set.
    zoom = style.em / em / painter.look.effect_scale
    if max(line.coverage.numel() for line, _, _ in page.lines) * zoom**2 > MOST_PIXELS:
        raise InputError("A line of the text is too long for this style. Break it into shorter lines.")
    if len(page.lines) == 1:
        return painter.paint(page.lines[0][0])
    layer, inked = torch.zeros(1, 4, *page.size), torch.zeros(1, 1, *page.size)
    for line, top, left in painter.context.reporter.track(page.lines, "Painting"):
        painted = painter.paint(line)
        area = ..., slice(top, top + painted.shape[2]), slice(left, left + painted.shape[3])
        # One line's glow must not veil the letters of the line before.
        layer[area] = torch.lerp(over(painted, layer[area]), over(layer[area], painted), inked[area])
        inked[area] = inked[area].maximum(line.coverage)
    return layer


def swatch(painter: Painter, line: str, size: Size, em: float, fonts: Sequence[Font] = ()) -> Tensor:
    """`line` in the middle of a picture of `size`, at `em` or as much smaller as its letters need."""
    fonts = fonts or [default_font()]
    width = set_text([line], fonts, Layout(), em, 0, painter.style.example["stroke"]).size[1]
    layer = paint_text(painter, [line], max(8, em * min(1, 0.88 * size[1] / width)), fonts)
    down, across = (wanted - has for wanted, has in zip(size, size_of(layer), strict=True))
    layer = F.pad(layer, [across // 2, across - across // 2, down // 2, down - down // 2])
    return over(layer, painter.backdrop(size, em))


def characters_of(
    font: Font,
    charset: str | None,
    text: str | None,
    text_file: str | Path | None,
    encoding: str,
    reporter: Reporter,
) -> list[str]:
    """Those asked for that `font` has; all of its own unless some are asked for."""
    asked = chosen_characters(charset, text, text_file, encoding) or visible("".join(sorted(font.characters)))
    drawn = dict.fromkeys(filter(font.draws, asked))
    if missing := [c for c in asked if c not in drawn]:
        if not drawn:
            raise InputError(f"{font.name} has no {listed(missing)}. Name a font that does with --font.")
        reporter.note(f"Left out, because {font.name} lacks them: {listed(missing)}.")
    return [*drawn]


@dataclass(frozen=True)
class Sprite:
    """A painted glyph."""

    layer: Tensor
    left: int
    top: int
    """With `left`: pixels from the glyph's origin to the layer's corner, y downward."""

    def trimmed(self) -> Sprite:
        seen = self.layer[0, 3] > FAINTEST
        if not seen.any():
            return Sprite(self.layer[..., :1, :1], self.left, self.top)
        (top, bottom), (left, right) = (seen.any(axis).nonzero()[[0, -1], 0].tolist() for axis in (1, 0))
        return Sprite(self.layer[..., top : bottom + 1, left : right + 1], self.left + left, self.top + top)


class SpriteMaker:
    """Silently paints glyphs of `font`, which is `whole` or a part of it, `em` pixels high."""

    def __init__(self, painter: Painter, whole: Font, font: Font, em: int) -> None:
        self.font, self.em = font, em
        self.painter = Painter(painter.style, replace(painter.context, reporter=Reporter()), "The style")
        self.bolder = bolder_for(whole, painter.style.example["stroke"])

    def __call__(self, glyph: int, box: tuple[float, float, float, float] | None = None) -> Sprite:
        """The effect has room around `box`, in ems, which is the glyph's own unless given."""
        font, em, run = self.font, self.em, self.font.alone(glyph)
        box, margin = (
            box or font.bounds(run) or (0, 0, 0, 0),
            self.painter.reach + max(self.bolder, 0) + 1 / em,
        )
        left, top = math.floor((box[0] - margin) * em), math.floor(-(box[3] + margin) * em)
        size = math.ceil((margin - box[1]) * em) - top, math.ceil((box[2] + margin) * em) - left
        origin = run.advance * em / 2 - left, -top
        coverage = font.rasterize([run], size, em, origin, (self.bolder, self.bolder))
        return Sprite(
            self.painter.paint(Glyphs(coverage, em, origin, (font.spelled.get(glyph, ""),))), left, top
        )
