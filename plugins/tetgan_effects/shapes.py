"""Plain lettering to train on: single characters and words, in many fonts and weights."""

from __future__ import annotations

import random
import string
from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.interface.context import Context
from glyphstyle.interface.engines import Typeface

SIDE = 176  # of a stored shape, which leaves room to move a crop about
EM = 150
LATIN = string.ascii_uppercase * 2 + string.ascii_lowercase + string.digits


class Shapes:
    """A bank of distance fields on the training device. They can be scaled and turned and stay sharp."""

    def __init__(self, fonts: Sequence[Typeface], count: int, context: Context) -> None:
        chance = random.Random(context.seed)
        alphabets = [_alphabets(font) for font in fonts]
        self.depths = torch.empty(count, 1, SIDE, SIDE, dtype=torch.float16, device=context.device)
        for row in context.reporter.track(range(count), "Drawing the lettering"):
            font, (ideographs, latin) = chance.choice(list(zip(fonts, alphabets, strict=True)))
            if ideographs and (not latin or chance.random() < 0.93):
                length = chance.choices([1, 2], [8, 1])[0]
                text, em = "".join(chance.choices(ideographs, k=length)), EM / length**0.7
            else:
                length = chance.choice([1, 2, 3, 4, 5])
                text, em = "".join(chance.choices(latin, k=length)), 1.15 * EM / length**0.5
            bolder = max(0, chance.uniform(-0.02, 0.025))
            origin = (SIDE / 2, SIDE / 2 + 0.37 * em)
            self.depths[row] = font.draw([text], (SIDE, SIDE), em, origin, (bolder, bolder)).depth[0]

    def take(self, count: int, side: int, em: float) -> Tensor:
        """Depths `[count, 1, side, side]` in pixels, of shapes drawn at about `em` pixels to the em."""
        device = self.depths.device
        zoom = em / EM * (0.88 + 0.24 * torch.rand(count, 1, 1, device=device))
        skew = (
            0.15 * torch.randn(count, 2, 2, device=device) * (torch.rand(count, 1, 1, device=device) < 0.12)
        )
        shift = 0.09 * torch.randn(count, 2, 1, device=device)
        view = torch.cat([(torch.eye(2, device=device) + skew) * side / (SIDE * zoom), shift], 2)
        grid = F.affine_grid(view, [count, 1, side, side], align_corners=False)
        stored = self.depths[torch.randint(len(self.depths), (count,))].float()
        beyond = (grid.abs().amax(-1)[:, None] - 1).clamp_min(0) * SIDE / 2
        return (F.grid_sample(stored, grid, padding_mode="border", align_corners=False) - beyond) * zoom[
            ..., None
        ]


def _alphabets(font: Typeface) -> tuple[list[str], list[str]]:
    ideographs = [
        c for c in sorted(font.characters) if "\u4e00" <= c <= "\u9fff" and c.encode("gb2312", "ignore")
    ]
    latin = [c for c in LATIN if c in font.characters]
    if not ideographs and not latin:
        raise InputError("A font to train on has neither Chinese characters nor Latin letters. Leave it out.")
    return ideographs, latin
