"""Fonts to train on, each placed on the grid as a user's samples would be."""

import string
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.interface.engines import Typeface
from glyphstyle.quality.measures import has_ink, ink_boxes
from glyphstyle_plugins.unpaired_font_transfer.networks import SIDE

# Ideographs of the everyday standards: rarer ones differ too often between regions.
STANDARDS = ("gb2312", "shift_jis")
LETTERS = string.ascii_letters + string.digits
# The average glyph's size and the height of its centre, as shares of the grid's side.
IDEOGRAPH_BOX, LETTER_BOX = (0.7, 0.5), (0.41, 0.555)


@dataclass(frozen=True)
class Face:
    """A font, placed so that its average glyph fills the same box as every other font's."""

    font: Typeface
    alphabet: Sequence[str]
    em: float = 0.7 * SIDE
    origin: tuple[float, float] = (SIDE / 2, 0.75 * SIDE)
    bolder: tuple[float, float] = (0, 0)

    def draw(
        self, characters: Sequence[str], zoom: float = 1, shift: Sequence[float] = (0, 0), side: int = SIDE
    ) -> Tensor:
        x, y = (SIDE / 2 + (at - SIDE / 2) * zoom + by for at, by in zip(self.origin, shift, strict=True))
        scale = side / SIDE
        origin = (x * scale, y * scale)
        return self.font.draw(characters, (side, side), self.em * zoom * scale, origin, self.bolder).coverage

    def specimen(self) -> Tensor:
        return self.draw(self.alphabet[:: len(self.alphabet) // 64 + 1])


def ideographs_of(font: Typeface) -> list[str]:
    return [
        character
        for character in sorted(font.characters)
        if unicodedata.name(character, "").startswith("CJK UNIFIED")
        and any(character.encode(standard, "ignore") for standard in STANDARDS)
    ]


def placed(font: Typeface, chinese: bool) -> Face:
    """`font`, placed by its ideographs or else by its Latin letters."""
    face = Face(font, ideographs_of(font) if chinese else [c for c in LETTERS if c in font.characters])
    if not face.alphabet or not has_ink(specimen := face.specimen()).any():
        script = "Chinese characters" if chinese else "Latin letters"
        raise InputError(f"A font to train on, or its source, has no {script}. Leave it out.")
    left, top, right, bottom = ink_boxes(specimen[has_ink(specimen)]).mean(0).tolist()
    size, height = IDEOGRAPH_BOX if chinese else LETTER_BOX
    zoom = size * SIDE / ((right - left) * (bottom - top)) ** 0.5
    x, y = (face.origin[0] - (left + right) / 2) * zoom, (face.origin[1] - (top + bottom) / 2) * zoom
    return replace(face, em=face.em * zoom, origin=(SIDE / 2 + x, height * SIDE + y))
