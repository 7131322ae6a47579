"""What a training run learns from."""

import random
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from glyphstyle.errors import InputError
from glyphstyle.interface.context import Reporter
from glyphstyle.interface.engines import TrainingData
from glyphstyle.interface.tensors import Example
from glyphstyle.read.font_files import read_fonts
from glyphstyle.read.lettering import as_glyph
from glyphstyle.read.pairs import Pair, read_effects
from glyphstyle.read.training import Recipe
from glyphstyle_weights import DEFAULT_FONT


class Pictured:
    """One effect's pairs, read as they are drawn: a library of them does not fit in memory."""

    def __init__(self, pairs: Sequence[Pair], reporter: Reporter) -> None:
        self.pairs, self.reporter, self.skipped = pairs, reporter, dict[Pair, InputError]()

    def draw(self, chance: random.Random) -> Example:
        while len(self.skipped) < len(self.pairs):
            if (pair := chance.choice(self.pairs)) not in self.skipped:
                try:
                    given = pair.read()
                except InputError as error:  # one bad file must not end a run of days
                    self.skipped[pair] = error
                    self.reporter.note(f"Skipped: {error}")
                else:
                    assert given.mask is not None
                    return Example(given.picture, as_glyph(given.mask))
        raise next(iter(self.skipped.values()))


def read_training_data(recipe: Recipe, reporter: Reporter) -> tuple[TrainingData, str]:
    """With a digest, which is the same wherever the files are kept."""
    fonts, sources = (read_fonts(paths or [DEFAULT_FONT]) for paths in (recipe.fonts, recipe.sources))
    digest = sha256(b"".join(sha256(font.data).digest() + bytes([font.index]) for font in fonts + sources))
    effects = [effect.taught for root in recipe.pairs for effect in read_effects(Path(root)) if effect.taught]
    if recipe.pairs and not effects:
        raise InputError(f"{recipe.pairs[0]} holds only held-out pictures. Put some in a folder 'train'.")
    for pairs in reporter.track(effects, "Reading the effects"):
        Pictured(pairs, Reporter()).draw(random.Random(0))
        digest.update(repr([(pair.picture.name, pair.picture.stat().st_size) for pair in pairs]).encode())
    pictured = [Pictured(pairs, reporter) for pairs in effects]
    off = frozenset(name for name, factor in recipe.losses.items() if not factor)
    return TrainingData(fonts, sources, pictured, recipe.batch, bool(recipe.weights), off), digest.hexdigest()
