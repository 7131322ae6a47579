"""Batches for pretraining: the same characters in two fonts."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import blur, coordinates, crisp, resize, size_of, warp
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Typeface
from glyphstyle.quality.measures import has_ink, ink_boxes
from glyphstyle.read.grid import grid
from glyphstyle_plugins.unpaired_font_transfer.faces import Face, ideographs_of, placed
from glyphstyle_plugins.unpaired_font_transfer.flow import rigidity_of
from glyphstyle_plugins.unpaired_font_transfer.networks import SIDE
from glyphstyle_plugins.unpaired_font_transfer.skeletons import SEEN

GROUP = 4  # pairs that share their two fonts; each gets its letterform's code from the other three
BACKWARD = 0.12  # share of groups that lead to the source, which is what unnamed samples need
SIDEWAYS = 0.15  # share that start from a font other than a source
LATIN = 0.1  # share in fonts that have no ideographs
REWEIGHTED = 0.55  # share whose target is made lighter or heavier
OTHER_SCRIPTS = 0.25  # share of Chinese groups with a letter, a kana, a Hangul syllable or a mark in them
MARKS = [*map(chr, range(0x21, 0x7F)), *map(chr, range(0x3041, 0x30F4)), *"，。、！？：；（）《》「」"]
RADICAL = 8  # neighbours in Unicode's order, which look alike, that are put in one batch to be told apart
RELATIVES = 4
SMALL = 96  # side of the glyphs that the content encoder learns from


class Library:
    """Each font with its source, which should have the same regional forms, or it teaches wrong strokes."""

    def __init__(self, fonts: Sequence[Typeface], sources: Sequence[Typeface], context: Context) -> None:
        if len(sources) not in (1, len(fonts)):
            raise InputError(
                f"{len(fonts)} fonts have {len(sources)} sources. Give one, or one for each font."
            )
        sources = list(sources) * (len(fonts) // len(sources))
        chinese = {font: bool(ideographs_of(font)) for font in dict.fromkeys(fonts)}
        wanted = [(one, chinese[font]) for font, s in zip(fonts, sources, strict=True) for one in (font, s)]
        measured = context.reporter.track(list(dict.fromkeys(wanted)), "Measuring the fonts")
        faces = {key: placed(*key) for key in measured}
        self.rigidity = {face.font: rigidity_of(face.specimen()) for face in faces.values()}
        self.routes: dict[bool, list[tuple[Face, Face]]] = defaultdict(list)
        for font, source in zip(fonts, sources, strict=True):
            start, end = faces[source, chinese[font]], faces[font, chinese[font]]
            if not source.characters.intersection(end.alphabet):
                raise InputError("A font shares no character with its source. Give it another source.")
            self.routes[chinese[font]].append((start, end))
        self.marks = {font: [c for c in sorted(font.characters) if _is_mark(c)] for font in self.rigidity}
        self.holders: dict[str, list[Face]] = defaultdict(list)
        for (font, ideographic), face in faces.items():
            for character in [*face.alphabet, *(self.marks[font] if ideographic else ())]:
                self.holders[character].append(face)
        self.characters = sorted(self.holders)

    def group(self, chance: random.Random) -> tuple[Tensor, Tensor]:
        """`[GROUP, 2, SIDE, SIDE]`, sources beside targets; and the targets' rigidity."""
        chinese = chance.random() >= LATIN if len(self.routes) == 2 else True in self.routes
        source, target = chance.choice(self.routes[chinese])
        if (roll := chance.random()) < SIDEWAYS:
            source = chance.choice([end for start, end in self.routes[chinese] if start is source])
        weight = chance.uniform(-0.004, 0.03) * (chance.random() < REWEIGHTED)
        target = replace(target, bolder=(weight, weight * chance.uniform(0.3, 1)))
        if roll > 1 - BACKWARD:
            source, target = target, source
        characters = [chance.choice(target.alphabet) for _ in range(60 * GROUP)]
        if chinese and self.marks[target.font] and chance.random() < OTHER_SCRIPTS:
            characters[0] = chance.choice(self.marks[target.font])
        characters = [c for c in characters if c in source.font.characters][: GROUP + 1]
        zoom, shift = chance.uniform(0.94, 1.08), (chance.uniform(-5, 5), chance.uniform(-5, 5))
        if len(characters) >= GROUP:
            both = [face.draw(characters, zoom, shift) for face in (source, target)]
            # Fonts place punctuation differently, and some map characters to blanks.
            apart = (ink_boxes(both[0]) - ink_boxes(both[1])).abs().amax(1)
            limits = torch.tensor([SIDE / (12 if _is_mark(c) and chinese else 5) for c in characters])
            pairs = torch.cat(both, 1)[has_ink(both[0]) & has_ink(both[1]) & (apart < limits)]
            if len(pairs) >= GROUP:
                return pairs[:GROUP], self.rigidity[target.font]
        return self.group(chance)

    def relatives(self, chance: random.Random, count: int) -> list[Tensor]:
        """Ideographs of one font as the host draws them, and the same in `RELATIVES` fonts, laid over them.

        Gives `[count, 1 + RELATIVES, h, w]`, blank where a font lacks one; and the fonts' numbers.
        """
        routes = self.routes.get(True) or self.routes[False]
        start = chance.choice(routes)[chance.random() < SIDEWAYS]
        others = chance.choices(routes, k=RELATIVES)
        characters, (em, origin) = chance.choices(start.alphabet, k=count), grid(SIDE)
        zoom = em / start.em * chance.uniform(0.98, 1.02)
        shift = [
            at - SIDE / 2 - (own - SIDE / 2) * zoom + chance.uniform(-2, 2)
            for at, own in zip(origin, start.origin, strict=True)
        ]
        glyphs = [
            face.draw([c if c in face.font.characters else "" for c in characters], zoom, shift, SEEN)
            for face in (start, *(end for _, end in others))
        ]
        return [torch.cat(glyphs, 1), torch.tensor([routes.index(route) for route in others])]

    def namesakes(self, chance: random.Random, count: int) -> Tensor:
        """`[count or fewer, 2, SMALL, SMALL]`: different characters, each in two fonts."""
        starts = (chance.randrange(len(self.characters)) for _ in range(4 * count // (3 * RADICAL) + 1))
        characters = dict.fromkeys(c for start in starts for c in self.characters[start : start + RADICAL])
        wanted: dict[int, list[tuple[int, str]]] = defaultdict(list)
        faces = {}
        for row, character in enumerate(characters):
            for column, face in enumerate(chance.choices(self.holders[character], k=2)):
                faces[id(face)] = face
                wanted[id(face)].append((2 * row + column, character))
        glyphs = torch.empty(2 * len(characters), 1, SMALL, SMALL)
        for key, places in wanted.items():
            weight = max(0, chance.uniform(-0.02, 0.03))
            face = replace(faces[key], bolder=(weight, weight))
            glyphs[[row for row, _ in places]] = face.draw([c for _, c in places], side=SMALL)
        return glyphs.view(-1, 2, SMALL, SMALL)[has_ink(glyphs).view(-1, 2).all(1)][:count]


def _is_mark(character: str) -> bool:
    return character in MARKS or ("\uac00" <= character <= "\ud7a3" and ord(character) % 16 == 0)


def _noise(count: int, channels: int, cells: int, like: Tensor) -> Tensor:
    return resize(torch.randn(count, channels, cells, cells, device=like.device), size_of(like), "bicubic")


def restyled(targets: Tensor, rigidity: Tensor) -> tuple[Tensor, Tensor]:
    """Make new letterforms of some groups: slanted, narrower, with worn corners, or with rough edges."""

    def dice(share: float, low: float, high: float) -> Tensor:
        chosen, amount = torch.rand(2, len(targets) // GROUP, 1, 1, 1, device=targets.device)
        return ((chosen < share) * (low + (high - low) * amount)).repeat_interleave(GROUP, 0)

    x, y = coordinates(size_of(targets), targets.device).chunk(2, 1)
    slant, rise, narrow = dice(0.08, 0.04, 0.18), dice(0.08, 0.03, 0.12), dice(0.25, -0.07, 0.07)
    moved = warp(targets, torch.cat([slant * y + narrow * x, rise * x - narrow * y], 1))
    worn, rough = dice(0.2, 0.5, 1), dice(0.08, 0.03, 0.1)
    field = torch.lerp(moved, blur(moved, 1.8), worn) + rough * _noise(len(targets), 1, 64, targets) * 0.8
    true = torch.cat([slant == 0, rise == 0], 1).flatten(1)
    changed = (slant + rise + narrow.abs() + worn + rough) > 0
    near = blur(moved, 1.0) > 0.02
    return targets.where(~changed, crisp(field - 0.5 + 0.04 * worn) * near), rigidity * true


def scrawled(glyphs: Tensor) -> Tensor:
    """`glyphs` as an unsteady hand and a poor scanner would give them."""
    count, places = len(glyphs), coordinates(size_of(glyphs), glyphs.device)
    care = torch.rand(count, 1, 1, 1, device=glyphs.device)
    skew = (0.1 * torch.randn(count, 2, 2, 1, 1, device=glyphs.device) * places[:, None]).sum(2)
    moved = warp(
        glyphs, care * (skew + 0.05 * _noise(count, 2, 4, glyphs) + 0.015 * _noise(count, 2, 9, glyphs))
    )
    soft = blur(moved, 0.9)
    worn = 4 * (
        soft - 0.25 - 0.3 * torch.rand_like(care) + 0.06 * _noise(count, 1, 16, glyphs) * (soft > 0.05)
    )
    return moved.where(torch.rand_like(care) < 0.6, (worn + 0.5).clamp(0, 1))
