"""Lettering cut from a picture that has none, such as a photo of fire or leaves."""

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.backdrop import spread
from glyphstyle.imaging.filters import blur, coordinates, resize, scaled, size_of, slopes
from glyphstyle.interface.context import Context
from glyphstyle.interface.tensors import Glyphs, Painted, Style
from glyphstyle_plugins.tetgan_effects.painting import seed_of

EM = 0.6  # share of the picture's shorter side that one letter covers
SMALLEST_EM = 160  # pixels; a small swatch is mirrored rather than blown up
TRIES = 6  # places tried for each letter; more would send every letter to the same one
RELIEF, RIM = 0.3, 0.008  # strength and width in ems of the bevel that keeps the edge readable


def learn_material(picture: Painted) -> Style:
    colour, alpha = picture.premultiplied.split([3, 1], 1)
    pixels = (spread(colour, alpha).clamp(0, 1) * 255).round().byte()
    return Style(
        {"material": pixels}, max(EM * min(size_of(pixels)), SMALLEST_EM), settings={"method": "material"}
    )


class Cutter:
    def __init__(self, style: Style, device: str) -> None:
        self.style, self.material = style, style.tensors["material"] / 255
        small = resize(self.material, scaled(size_of(self.material), 64 / style.em))
        # Letters are cut where there is something to see, not from the sky or the dark around a fire.
        self.interest = blur((small - blur(small, 3)).abs().mean(1, keepdim=True), 3).sqrt()

    def paint(self, glyph: Glyphs, context: Context) -> Tensor:
        ink, zoom = glyph.coverage, glyph.em / self.style.em
        dice = torch.Generator().manual_seed(seed_of(glyph, context))
        inked, widths = (ink.amax((0, 1, 2)) > 0).unique_consecutive(return_counts=True)
        # Each letter has a piece of its own, so the joins fall in the gaps.
        pieces = [
            self._piece(part, zoom, dice) if any_ink else part.expand(-1, 3, -1, -1)
            for part, any_ink in zip(ink.split(widths.tolist(), 3), inked, strict=True)
        ]
        width = max(0.6, RIM * glyph.em)
        soft = blur(ink, width)
        dx, dy = slopes(soft)
        light = RELIEF * (2.5 * width * (0.5 * dx + dy) - (1 - soft))
        colour = torch.cat(pieces, 3).clamp(0, 1)
        return torch.cat([(colour + light * torch.where(light > 0, 1 - colour, colour)) * ink, ink], 1)

    def _piece(self, ink: Tensor, zoom: float, dice: torch.Generator) -> Tensor:
        """The material behind `ink`, mirrored where that is the larger."""
        half = torch.tensor(size_of(ink)[::-1]) / torch.tensor(size_of(self.material)[::-1]) / zoom
        rows = ink.amax((0, 1, 3)).nonzero()[[0, -1], 0] / ink.shape[2] * 2 - 1
        room = (1 - half * torch.tensor([1, float(rows.diff()) / 2])).clamp_min(0.1)
        centres = (2 * torch.rand(TRIES, 2, generator=dice) - 1) * room
        centres[:, 1] -= rows.mean() * half[1]

        def cut(picture: Tensor, centre: Tensor, size: tuple[int, int]) -> Tensor:
            grid = coordinates(size).permute(0, 2, 3, 1) * half + centre
            return F.grid_sample(picture, grid, "bicubic", "reflection", False)

        rough = resize(ink, (16, 16))
        best = max(centres, key=lambda centre: float((cut(self.interest, centre, (16, 16)) * rough).sum()))
        return cut(resize(self.material, scaled(size_of(self.material), min(1, zoom))), best, size_of(ink))
