"""Pretraining: turn any of many fonts into any other."""

from __future__ import annotations

import random
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Course, Typeface
from glyphstyle.quality.measures import has_ink, ink_boxes
from glyphstyle_plugins.unpaired_font_transfer.flow import rigidity_of
from glyphstyle_plugins.unpaired_font_transfer.losses import compare
from glyphstyle_plugins.unpaired_font_transfer.networks import SIDE, Pretrained

BATCH = 12
INK = 0.72  # an average ideograph's share of the grid's side
BACKWARD = 0.15  # share of pairs that lead to the plain source, which is what unlabelled samples need
SIDEWAYS = 0.1  # share that start from a font other than a source
REWEIGHTED = 0.5  # share whose target is made lighter or heavier
OTHER_SCRIPTS = 0.1  # share that show letters, digits and punctuation
MARKS = [*map(chr, range(0x21, 0x7F)), *map(chr, range(0x3041, 0x3094)), *"，。、！？：；（）《》「」"]
# Ideographs of the everyday standards: rarer ones differ too often between regions.
STANDARDS = ("gb2312", "shift_jis")


@dataclass(frozen=True)
class Letterform:
    """A font, placed so that its average ideograph fills the same box as every other font's."""

    font: Typeface
    ideographs: Sequence[str]
    em: float = 0.7 * SIDE
    origin: tuple[float, float] = (SIDE / 2, 0.75 * SIDE)
    bolder: tuple[float, float] = (0, 0)

    def draw(self, characters: Sequence[str], zoom: float = 1, shift: Sequence[float] = (0, 0)) -> Tensor:
        x, y = (SIDE / 2 + (at - SIDE / 2) * zoom + by for at, by in zip(self.origin, shift, strict=True))
        return self.font.draw(characters, (SIDE, SIDE), self.em * zoom, (x, y), self.bolder).coverage

    def specimen(self) -> Tensor:
        return self.draw(self.ideographs[:: len(self.ideographs) // 64 + 1])


def _placed(font: Typeface) -> Letterform:
    ideographs = [
        character
        for character in sorted(font.characters)
        if unicodedata.name(character, "").startswith("CJK UNIFIED")
        and any(character.encode(standard, "ignore") for standard in STANDARDS)
    ]
    if not ideographs:
        raise InputError("A font to train on has no Chinese characters. Give only fonts that have some.")
    form = Letterform(font, ideographs)
    specimen = form.specimen()
    left, top, right, bottom = ink_boxes(specimen[has_ink(specimen)]).mean(0).tolist()
    zoom = INK * SIDE / ((right - left) * (bottom - top)) ** 0.5
    x, y = (form.origin[0] - (left + right) / 2) * zoom, (form.origin[1] - (top + bottom) / 2) * zoom
    return replace(form, em=form.em * zoom, origin=(SIDE / 2 + x, SIDE / 2 + y))


def pretraining(fonts: Sequence[Typeface], sources: Sequence[Typeface], context: Context) -> Course:
    """Each font is paired with the source in its place, or with the only one.

    A source should have the same regional forms as its font, or the pair teaches wrong strokes.
    """
    if len(sources) not in (1, len(fonts)):
        raise InputError(f"{len(fonts)} fonts have {len(sources)} sources. Give one, or one for each font.")
    sources = list(sources) * (len(fonts) // len(sources))
    distinct = list(dict.fromkeys([*fonts, *sources]))
    placed = {font: _placed(font) for font in context.reporter.track(distinct, "Measuring the fonts")}
    if not all(
        source.characters.intersection(placed[f].ideographs) for f, source in zip(fonts, sources, strict=True)
    ):
        raise InputError("A font shares no Chinese character with its source. Give it another source.")
    rigidities = torch.stack([rigidity_of(placed[font].specimen()) for font in (sources[0], *fonts)])
    networks = Pretrained(1 + len(fonts)).to(context.device)

    def pair(chance: random.Random) -> tuple[Tensor, Tensor, int, tuple[float, float]]:
        index = chance.randrange(len(fonts))
        weight = chance.uniform(-0.006, 0.028) * (chance.random() < REWEIGHTED)
        source = placed[sources[index]]
        target = replace(placed[fonts[index]], bolder=(weight, weight * chance.uniform(0.3, 1)))
        character = chance.choice(MARKS if chance.random() < OTHER_SCRIPTS else target.ideographs)
        code, roll = index + 1, chance.random()
        if roll < BACKWARD:
            source, target, code = target, source, 0
        elif roll < BACKWARD + SIDEWAYS:
            source = placed[
                chance.choice([f for f, s in zip(fonts, sources, strict=True) if s is source.font])
            ]
        zoom, shift = chance.uniform(0.92, 1.06), (chance.uniform(-5, 5), chance.uniform(-5, 5))
        if character in source.font.characters and character in target.font.characters:
            both = torch.cat([form.draw([character], zoom, shift) for form in (source, target)])
            boxes = ink_boxes(both)
            # Fonts place punctuation differently, and some map characters to blanks.
            if has_ink(both).all() and (boxes[0] - boxes[1]).abs().max() < SIDE / (
                14 if character in MARKS else 5
            ):
                return both[0], both[1], code, target.bolder
        return pair(chance)

    def losses() -> dict[str, Tensor]:
        chance = random.Random(int(torch.randint(2**31, ())))
        starts, targets, rows, bolder = zip(*(pair(chance) for _ in range(BATCH)), strict=True)
        source, target = (torch.stack(glyphs).to(context.device) for glyphs in (starts, targets))
        code = networks.code(list(rows), torch.tensor(bolder, dtype=torch.float32, device=context.device))
        each = compare(networks.generator, source, target, code, rigidities[list(rows)].to(context.device))
        return {name: getattr(each, name).mean() for name in ("layout", "smoothness", "strokes", "overlap")}

    return Course(networks, losses, rate=3e-3)
