"""Which character each sample shows, from the way its folder names them."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import blur, resize
from glyphstyle.quality.measures import ink_area
from glyphstyle.read.fonts import Font

REPEAT = r"(?:[-+_ ]\(?\d+\)?)?"  # what tells a second drawing of a character from the first
DECOYS = 60  # other characters that a sample is compared with
AGREEING = 0.6  # share of samples that must look like their number's character for the numbers to be names


def _character(code: int) -> str:
    return chr(code) if code <= sys.maxunicode and unicodedata.category(chr(code))[0] not in "CZ" else ""


def _spelled(name: str) -> list[str]:
    """The characters that a name spells out, the likeliest first: `万`, `lan+万+2`, `0007_U+4E00`, `A_`."""
    name = unicodedata.normalize("NFC", name)
    if match := re.search(r"(?<![A-Za-z])(?:[Uu]\+|uni|u(?=[0-9]))([0-9A-Fa-f]{4,6})(?![0-9A-Za-z])", name):
        return [_character(int(match[1], 16))]
    words = re.split(r"[-+_. ()]+|(?<=[^\x00-\x7f])[0-9]+$", name)
    singles = [word for word in reversed(words) if len(word) == 1 and not word.isascii()]
    if not singles and (match := re.fullmatch(rf"(?:\w+\+)?([^0-9])_?{REPEAT}", name)):
        singles = [match[1]]
    return [_character(ord(single)) for single in singles]


def _spelled_names(paths: Sequence[Path], shapes: Sequence[Tensor], source: Font) -> list[str]:
    """A character in many names, as in `楷_1` and `楷_2`, is a mere prefix unless the pictures show it."""
    spelled = [_spelled(path.stem) + _spelled(path.parent.name) for path in paths]
    prefixes = set()
    for name, count in Counter(name for names in spelled for name in set(names)).items():
        if count >= max(3, len(paths) / 4):
            own = [shape for shape, names in zip(shapes, spelled, strict=True) if name in names]
            if name not in source.characters or agreeing(own, [name] * count, source) <= AGREEING * count:
                prefixes.add(name)
    return [next((name for name in names if name not in prefixes), "") for names in spelled]


def _numeral(pattern: str, base: int) -> Callable[[str], str]:
    return lambda name: _character(int(match[1], base)) if (match := re.fullmatch(pattern, name)) else ""


NUMBERINGS: Sequence[Callable[[str], str]] = (
    lambda name: match[1] if (match := re.fullmatch(rf"(?:\w+\+)?([0-9]){REPEAT}", name)) else "",
    _numeral(rf"(?:0x)?([0-9A-Fa-f]{{2,6}}){REPEAT}", 16),
    _numeral(rf"([0-9]{{2,7}}){REPEAT}", 10),
)


def name_samples(paths: Sequence[Path], shapes: Sequence[Tensor], source: Font) -> list[str]:
    """The character of each of `shapes`, in bytes, or `""`. `paths` are relative to the samples' folder.

    A number may be a digit, a code in hex or decimal, or a mere count. The pictures decide.
    """
    names = _spelled_names(paths, shapes, source)
    best, most = names, 0
    for numbering in NUMBERINGS:
        for part in (lambda path: path.stem, lambda path: path.parent.name):
            tried = [name or numbering(part(path)) for name, path in zip(names, paths, strict=True)]
            rows = [row for row, name in enumerate(tried) if name in source.characters and not names[row]]
            if rows:
                count = agreeing([shapes[row] for row in rows], [tried[row] for row in rows], source)
                if count > max(most, AGREEING * len(rows)):
                    best, most = tried, count
    return best


def agreeing(shapes: Sequence[Tensor], names: Sequence[str], source: Font) -> int:
    """How many of `shapes` look more like their named character than like nearly any other."""
    everything = sorted(source.characters)
    decoys = [*everything[:: len(everything) // DECOYS + 1], *names[:: len(names) // DECOYS + 1]]
    drawn = (255 * source.draw([*names, *decoys], (80, 80), 56, (40, 60)).coverage).byte().split(1)
    seen, (named, others) = _silhouettes(shapes), _silhouettes(drawn).split([len(names), len(decoys)])
    beaten = (seen @ others.T > (seen * named).sum(1, keepdim=True) + 1e-4).float().mean(1)
    return int((beaten < 0.1).sum())


def _silhouettes(shapes: Sequence[Tensor]) -> Tensor:
    """Unit vectors that ignore a shape's size, place and finer style."""
    squares = [F.pad(resize(ink[ink_area(ink > 127, 0)] / 255, (20, 20)), [2] * 4) for ink in shapes]
    flat = blur(torch.cat(squares), 1.2).flatten(1)
    return F.normalize(flat - flat.mean(1, keepdim=True))
