"""Which character each sample shows: by the user's word, by its name, or by recognising it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import torch
from torch import Tensor

from glyphstyle.imaging.filters import resize, scaled, size_of
from glyphstyle.interface.engines import Recognizer
from glyphstyle.jobs.engines import Engine
from glyphstyle.quality.measures import ink_area
from glyphstyle.read.charsets import everyday
from glyphstyle.read.fonts import Font
from glyphstyle.read.grid import on_grid
from glyphstyle.read.labels import Label
from glyphstyle.read.pictured import Picture

SIDE, CHUNK = 96, 1024
SHARPNESS = 0.035  # difference of likeness that makes one character e times as likely as another
STRANGER = 0.72  # the likeness that a character missing from the source is given
SURE = 0.7  # confidence from which a recognised sample teaches as its character
# Losses of likeness that overrule a name: beside another character's, and beside the folder's usual.
# The freer the hand, the less like the source all its samples are, and the more is needed.
OUTDONE, UNLIKE = 0.1, 0.4


class Reader:
    """Compares samples with the source's glyphs, in a space where letterform hardly counts."""

    def __init__(self, source: Font, engine: Engine) -> None:
        self.source, self.engine = source, engine.helper(Recognizer)

    def of_pictures(self, pictures: Sequence[Picture]) -> Tensor:
        squares = torch.zeros(len(pictures), 1, SIDE, SIDE)
        for square, picture in zip(squares, pictures, strict=True):
            ink = (shape := picture.coverage)[ink_area(shape, 0)]
            height, width = size = scaled(size_of(ink), 0.75 * SIDE / max(ink.shape))
            top, left = (SIDE - height) // 2, (SIDE - width) // 2
            square[:, top : top + height, left : left + width] = resize(ink, size)[0]
        return self.engine.embed(squares.clamp(0, 1))

    def of_characters(self, characters: Sequence[str]) -> Tensor:
        starts = self.engine.context.reporter.track(range(0, len(characters), CHUNK), "Reading the source")
        ids = [self.source.glyph_id(character) for character in characters]
        return torch.cat(
            [self.engine.embed(on_grid(self.source, ids[s : s + CHUNK], SIDE).coverage) for s in starts]
        )

    @cached_property
    def index(self) -> tuple[list[str], Tensor]:
        characters = everyday(self.source.characters)
        return characters, self.of_characters(characters)

    def recognise(self, seen: Tensor) -> tuple[str, float, float]:
        """The likeliest character, how alike it is, and the confidence in it."""
        characters, known = self.index
        likeness = torch.cat([known @ seen, torch.tensor([STRANGER])])
        best = int(likeness[:-1].argmax())
        return characters[best], float(likeness[best]), float((likeness / SHARPNESS).softmax(0)[best])


def label_samples(
    pictures: Sequence[Picture], corrections: Mapping[str, str], source: Font, engine: Engine, recognise: bool
) -> dict[str, Label]:
    """A label for each picture's file. Unless told to `recognise`, those without a name stay unknown."""
    reader = Reader(source, engine)
    seen = reader.of_pictures(pictures)
    named = [row for row, picture in enumerate(pictures) if picture.name in source.characters]
    likeness = torch.ones(len(pictures))
    if named:
        likeness[named] = (reader.of_characters([pictures[row].name for row in named]) * seen[named]).sum(1)
    usual = max(float(likeness[named].median()), 0.6) if named else 1
    unlike = max(UNLIKE, 1.6 * (1 - usual))

    def label(picture: Picture, vector: Tensor, alike: float) -> Label:
        if picture.file in corrections:
            return Label(corrections[picture.file], 1, "user")
        # Letters have several right shapes each, as a and g do, and ideographs hardly.
        outdone = max(OUTDONE, 1.25 * (1 - usual)) if picture.name >= "\u3400" else unlike
        by_name = Label(picture.name, min(max(1 - (usual - alike) / unlike, 0), 1), "name")
        if picture.name and alike > usual - 0.8 * outdone:
            return by_name
        if not (picture.name or recognise):
            return Label("", 0, "recognised")
        best, best_alike, confidence = reader.recognise(vector)
        sure = best if confidence >= SURE else ""
        if not picture.name:
            return Label(sure, confidence, "recognised", "recognised" if sure else f"perhaps {best}")
        if best != picture.name and ((sure and best_alike > alike + outdone) or alike < usual - unlike):
            return Label(sure, confidence, "recognised", f"named {picture.name}, but looks like {best}")
        return by_name

    return {
        p.file: label(p, vector, float(alike))
        for p, vector, alike in zip(pictures, seen, likeness, strict=True)
    }
