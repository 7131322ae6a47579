"""The steps that the effect jobs share: from a picture to a style, and from a style to a picture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import torch
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.host import host
from glyphstyle.imaging.backdrop import extend
from glyphstyle.imaging.filters import Size, over, resize, scaled, size_of
from glyphstyle.interface.tensors import Example, Painted, Style
from glyphstyle.jobs.engines import Engine
from glyphstyle.quality.measures import has_ink, stroke_widths
from glyphstyle.read.fonts import Font, default_font
from glyphstyle.read.lettering import as_glyph
from glyphstyle.read.pictures import MOST_PIXELS, read_ink, read_picture
from glyphstyle.read.text import TRACKING, set_text, weight_to_match

# An example is learned at no more than this size, which bounds the time taken and the style's file.
LARGEST_EM, MOST_EXAMPLE_PIXELS = 400, 1_000_000
SMALLEST_SIDE = 32
AIR = 0.08  # ems of backdrop beyond the effect's reach


def read_example(path: Path) -> Painted:
    picture = read_picture(path)
    if min(size_of(picture.rgba)) < SMALLEST_SIDE:
        raise InputError(
            f"{path} is too small to show an effect. Use one at least {SMALLEST_SIDE} pixels a side."
        )
    return picture


def find_lettering(picture: Painted, engine: Engine, path: Path) -> Tensor:
    """The coverage of the lettering in `picture`, by `engine` or else by the default engine."""
    finder = engine if engine.destylizes else Engine(host().engine(None, "effect"), engine.context)
    coverage = finder.destylize(picture)
    if not has_ink(coverage):
        raise InputError(
            f"No lettering was found in {path}. Use a picture of styled text, or learn it with --mask."
        )
    return coverage


def learn_effect(paths: Sequence[Path], masks: Sequence[Path], engine: Engine) -> tuple[Style, Example]:
    """The style of `paths`, with a mask for each or for none; and the first as the engine saw it."""
    examples: list[Example] = []
    for path, mask in zip_longest(paths, masks):
        picture = read_example(path)
        height, width = size = size_of(picture.rgba)
        glyph = as_glyph(_read_mask(mask, size) if mask else find_lettering(picture, engine, path))
        if not examples:
            stroke = float(stroke_widths(glyph.coverage)) / glyph.em
            measures = {"width": width, "height": height, "em": glyph.em, "stroke": stroke}
            em = min(glyph.em, LARGEST_EM, glyph.em * (MOST_EXAMPLE_PIXELS / (height * width)) ** 0.5)
        # Pictures of one size are taken to show their effect at one scale, however tall their lettering.
        own = measures["em"] if size == (measures["height"], measures["width"]) else glyph.em
        glyph = as_glyph(glyph.coverage, own).at_em(em)
        if size_of(glyph.coverage) != size:
            picture = Painted.from_premultiplied(resize(picture.premultiplied, size_of(glyph.coverage)))
        examples.append(Example(picture, replace(glyph, em=em), exact=mask is not None))
    style = engine.learn_effect(examples)
    # Rounded as its file will be, so that a style draws the same before and after it is saved.
    backdrop = None if style.backdrop is None else (style.backdrop * 255).round() / 255
    return replace(style, example=measures, backdrop=backdrop), examples[0]


def _read_mask(path: Path, size: Size) -> Tensor:
    coverage = read_ink(path).coverage
    height, width = size_of(coverage)
    if abs(width / height * size[0] / size[1] - 1) > 0.02:
        raise InputError(
            f"The mask {path} is {width} x {height}, and its picture {size[1]} x {size[0]}. "
            "Give them the same proportions."
        )
    return resize(coverage, size).clamp(0, 1)


def paint_text(style: Style, engine: Engine, lines: list[str], font: Font, em: float) -> Tensor:
    """The effect on `lines` as a premultiplied layer. The default font takes the example's weight."""
    fitted = font is default_font()
    bolder = weight_to_match(font, style.example["stroke"]) if fitted else 0
    page = set_text(lines, font, em, style.reach + AIR, bolder, TRACKING * fitted)
    # Engines work at the example's scale, however small the text is set.
    if page.lines.coverage[0].numel() * (style.em / em) ** 2 > MOST_PIXELS:
        raise InputError("A line of the text is too long for this style. Break it into shorter lines.")
    layer = torch.zeros(1, 4, *page.size)
    for row in engine.context.reporter.track(range(len(page.tops)), "Painting"):
        line = engine.paint(style, page.lines.take([row])).premultiplied
        strip = layer.narrow(2, page.tops[row], line.shape[2])
        strip.copy_(over(line, strip))
    return layer


def kept_backdrop(style: Style, size: Size, em: float) -> Tensor:
    """The example's backdrop at `size`, to the scale of lettering `em` pixels high."""
    if style.backdrop is None:
        return torch.zeros(1, 4, *size)
    if size == (style.example["height"], style.example["width"]) and em == style.example["em"]:
        return resize(style.backdrop, size, "bicubic").clamp(0, 1)
    return resize(extend(style.backdrop, scaled(size, style.em / em)), size, "bicubic").clamp(0, 1)
