"""Folders of effects, each shown on many glyphs whose plain shapes are known."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from glyphstyle.errors import InputError
from glyphstyle.read.examples import Given, read_example
from glyphstyle.read.pictures import pictures_in

STYLED, MASKS = "styled", "masks"
TRAIN, HELD_OUT = "train", {"val", "test"}


@dataclass(frozen=True)
class Pair:
    picture: Path
    mask: Path | None
    """None where the picture has the plain glyph beside the effect."""

    def read(self) -> Given:
        given = read_example(self.picture, self.mask)
        if given.mask is None:
            raise InputError(
                f"{self.picture} has no plain glyph. Put TET-GAN's distance picture beside the effect, or "
                f"keep the effects in a folder '{STYLED}' and the glyphs, by the same names, in '{MASKS}'."
            )
        return given


@dataclass
class Effect:
    folder: Path
    taught: list[Pair] = field(default_factory=list)
    held_out: list[Pair] = field(default_factory=list)


def _counted(path: Path) -> list[int | str]:
    """For sorting 2 before 10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", str(path)))]


def read_effects(root: Path) -> list[Effect]:
    """Each folder of pictures is an effect. `train`, `val`, `test`, `styled` and `masks` are parts of one."""
    if not root.is_dir():
        raise InputError(f"{root} is not a folder. Name a folder of effects.")
    pictures = sorted(pictures_in(root.resolve(), nested=True), key=_counted)
    masks = {(p.parent.parent, p.stem): p for p in pictures if p.parent.name == MASKS}
    found: defaultdict[Path, list[tuple[bool, Pair]]] = defaultdict(list)
    for path in (path for path in pictures if path.parent.name != MASKS):
        apart = path.parent.name == STYLED
        folder = path.parents[apart]
        pair = Pair(path, masks.get((folder, path.stem)) if apart else None)
        part = folder.name.lower()
        found[folder.parent if part in {TRAIN, *HELD_OUT} else folder].append((part in HELD_OUT, pair))
    if not found:
        raise InputError(f"{root} holds only masks. Put the effects in a folder '{STYLED}' beside them.")
    return [
        Effect(folder, *([pair for held, pair in pairs if held == out] for out in (False, True)))
        for folder, pairs in found.items()
    ]
