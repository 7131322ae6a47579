"""TET-GAN's pictures of a glyph: red is the ink, green the distance into it, blue the distance from it."""

import torch
from torch import Tensor

from glyphstyle.imaging.distance import signed_distance
from glyphstyle.imaging.filters import resize, scaled, size_of

SEEN = 256  # pixels along the longer side


def ink_of(picture: Tensor) -> Tensor | None:
    """The coverage in `picture` `[1, 4, H, W]`, if it is a distance picture."""
    size = size_of(picture)
    red, green, blue, _ = resize(picture, scaled(size, min(1, SEEN / max(size)))).chunk(4, 1)
    if red.max() < 0.8 or ((red > 0.2) & (red < 0.8)).sum() > 0.6 * (red >= 0.8).sum():
        return None
    depth = signed_distance(red.clamp(0, 1))
    outside = (depth < -2) & (blue < 0.98)
    if outside.sum() < 100 or (red + green)[outside].mean() > 0.04 or blue[depth > 0].mean() > 0.08:
        return None
    follows = torch.corrcoef(torch.stack([blue[outside], -depth[outside]]))[0, 1]
    return ((picture[:, :1] - 0.04) / 0.92).clamp(0, 1) if follows > 0.97 else None


def split_pair(picture: Tensor) -> tuple[Tensor, Tensor | None]:
    """The effect and its coverage, for a distance picture beside an effect; else `picture` and None."""
    half = picture.shape[3] // 2
    left, right = picture[..., :half], picture[..., -half:]
    for plain, styled in ((left, right), (right, left)):
        if (ink := ink_of(plain)) is not None:
            return styled, ink
    return picture, None
