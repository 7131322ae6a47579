"""Having an engine make what a designer has made already."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import over, size_of
from glyphstyle.interface.tensors import Painted
from glyphstyle.jobs.engines import Engine
from glyphstyle.jobs.font_transfer import MadeFont
from glyphstyle.jobs.learn_effect import learn_effect
from glyphstyle.jobs.painter import Painter
from glyphstyle.read.charsets import everyday
from glyphstyle.read.font_files import read_font
from glyphstyle.read.fonts import Font
from glyphstyle.read.grid import nudge_of, on_grid
from glyphstyle.read.lettering import as_glyph
from glyphstyle.read.pairs import read_effects
from glyphstyle.write.files import write_file
from glyphstyle.write.fonts import cut

SIDE = 256


@dataclass(frozen=True)
class Trial:
    """One glyph, as pictures `[1, C, H, W]`: coverage for a letterform, and RGB for an effect."""

    plain: Tensor
    """The coverage that the engine was given."""
    made: Tensor
    true: Tensor


def split_characters(
    truth: Font, source: Font, asked: Sequence[str] | None, samples: int | str, count: int, seed: int
) -> tuple[list[str], list[str]]:
    """Those to learn from, which `samples` counts or spells, and up to `count` others to compare."""
    shared = truth.characters & source.characters
    pool = [c for c in asked or everyday(shared) if c in shared and (asked or c.isalnum())]
    if not asked and len(ideographs := [c for c in pool if "\u3400" <= c <= "\u9fff"]) > len(pool) / 2:
        pool = ideographs
    pool = [c for c in pool if all(nudge_of(font, font.glyph_id(c)) for font in (truth, source))]
    random.Random(seed).shuffle(pool)
    if isinstance(samples, str):
        taught = [c for c in dict.fromkeys(samples) if c in truth.characters]
    else:  # from the end, so that the same characters are compared whatever their number
        taught = pool[len(pool) - min(samples, max(len(pool) // 2, len(pool) - count)) :]
    if len(tested := [c for c in pool if c not in set(taught)][:count]) < 2:
        raise InputError(f"{truth.name} and {source.name} share too few characters. Name another --source.")
    return taught, tested


def remade(truth: Font, taught: Sequence[str], transfer: Callable[[Path, Path], MadeFont]) -> Font:
    """The font that `transfer(samples, output)` makes when it is shown only `taught` of `truth`."""
    with TemporaryDirectory() as folder:
        write_file(samples := Path(folder, "part.otf"), cut(truth, taught, rules=False).data)
        return read_font(transfer(samples, Path(folder, "made.otf")).font)


def font_trials(made: Font, truth: Font, source: Font, characters: Sequence[str]) -> list[Trial]:
    """Each glyph where its font has it, so a misplaced one counts as wrong."""

    def drawn(font: Font, c: str) -> Tensor:
        own, true = (nudge_of(one, one.glyph_id(c)) or (0, 0) for one in (font, truth))
        return on_grid(font, [font.glyph_id(c)], SIDE, (true[0] - own[0], true[1] - own[1])).coverage

    return [Trial(*(drawn(font, c) for font in (source, made, truth))) for c in characters]


def effect_trials(folder: Path, engine: Engine, count: int) -> Iterator[Trial]:
    """Learn each effect from its first pair, and draw its held-out glyphs or else its others."""
    effects = read_effects(folder)
    for effect in effects:
        if len(effect.taught + effect.held_out) < 2:
            raise InputError(f"{effect.folder} shows its effect only once. Give it two pairs or more.")
    for effect in engine.context.reporter.track(effects[:count], "Trying the effects"):
        first, *others = effect.taught + effect.held_out
        style = learn_effect([first.read()], engine)[0]
        painter, em = Painter(style, engine.context.plain(), str(effect.folder)), style.example["em"]
        tested = [pair for pair in effect.held_out if pair != first] or others
        for given in (pair.read() for pair in tested[: max(1, count // len(effects))]):
            assert given.mask is not None
            layer = over(painter.paint(as_glyph(given.mask, em)), painter.backdrop(size_of(given.mask), em))
            yield Trial(given.mask, *(_opaque(p) for p in (Painted.from_premultiplied(layer), given.picture)))


def _opaque(picture: Painted) -> Tensor:
    return over(picture.premultiplied, torch.tensor(0.5).expand(1, 3, 1, 1))
