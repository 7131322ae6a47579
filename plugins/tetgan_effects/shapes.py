"""Plain lettering to train on: single characters, words and lines, in many fonts and weights."""

import random
import string
from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.imaging.distance import signed_distance
from glyphstyle.interface.engines import Typeface

LATIN = string.ascii_uppercase * 2 + string.ascii_lowercase * 2 + string.digits + "&!?."


class Shapes:
    def __init__(self, fonts: Sequence[Typeface], side: int) -> None:
        alphabets = {font: _alphabets(font) for font in dict.fromkeys(fonts)}
        self.fonts, self.side = [(font, *alphabets[font]) for font in fonts], side

    def draw(self, chance: random.Random, em: float) -> Tensor:
        """Two depths `[2, 1, side, side]` in pixels: different texts, set alike at about `em` pixels."""
        font, ideographs, latin = chance.choice(self.fonts)
        if ideographs and (not latin or chance.random() < 0.92):
            letters, length = ideographs, chance.choices([1, 2, 4], [7, 2, 1])[0]
            em *= chance.uniform(0.85, 1.12)
        else:
            letters, length = latin, chance.choice([1, 2, 3, 5, 8])
            em *= chance.uniform(0.7, 1.3)
        weight = max(0, chance.uniform(-0.02, 0.025)) if chance.random() < 0.95 else -0.008
        x, y = (self.side / 2 + chance.gauss(0, 0.05 * self.side) for _ in range(2))
        lines = [0.0] if chance.random() < 0.94 else [-0.55, 0.55]
        coverage = torch.zeros(2, 1, self.side, self.side)
        for line in lines:
            texts = ["".join(chance.choices(letters, k=length)) for _ in range(2)]
            glyphs = font.draw(texts, (self.side,) * 2, em, (x, y + (0.37 + line) * em), (weight, weight))
            coverage = torch.maximum(coverage, glyphs.coverage)
        if chance.random() < 0.1:  # slanted or turned
            view = torch.eye(2, 3) + torch.tensor(
                [[chance.gauss(0, 0.15) for _ in range(3)] for _ in range(2)]
            )
            grid = F.affine_grid(view.expand(2, -1, -1), [*coverage.shape], align_corners=False)
            coverage = F.grid_sample(coverage, grid, align_corners=False).clamp(0, 1)
        return depth_of(coverage)


def depth_of(coverage: Tensor) -> Tensor:
    depth = signed_distance(coverage)
    # On the edge itself, coverage is more exact than a measured distance.
    return torch.where((depth.abs() < 0.75) & (coverage > 0) & (coverage < 1), coverage - 0.5, depth)


def _alphabets(font: Typeface) -> tuple[list[str], list[str]]:
    ideographs = [c for c in sorted(font.characters) if _is_common(c)]
    latin = [c for c in LATIN if c in font.characters]
    if not ideographs and not latin:
        raise InputError("A font to train on has neither Chinese characters nor Latin letters. Leave it out.")
    return ideographs, latin


def _is_common(character: str) -> bool:
    """Whether it is an ideograph of GB2312 or a Hangul syllable of KS X 1001."""
    if "\u4e00" <= character <= "\u9fff":
        return bool(character.encode("gb2312", "ignore"))
    return "\uac00" <= character <= "\ud7a3" and len(character.encode("euc_kr")) == 2
