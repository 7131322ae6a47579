"""Pictures of effects, and the masks and scribbles that lie over them."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from glyphstyle.errors import InputError
from glyphstyle.imaging.filters import Size, resize, size_of
from glyphstyle.interface.tensors import Painted
from glyphstyle.read.distance_pictures import split_pair
from glyphstyle.read.pictures import read_ink, read_picture

SMALLEST_SIDE = 32
PURE = 0.35  # by how much a pen's red or blue exceeds its other channels
REPAINTED = 0.2  # change of colour that tells a pen from the example beneath it, through resaving


@dataclass(frozen=True)
class Given:
    """All that the user gave of one example."""

    path: Path
    picture: Painted
    mask: Tensor | None = None
    """The coverage of its lettering."""
    hints: Tensor | None = None
    """`[1, 1, H, W]`: 1 where a scribble says ink, -1 where it says backdrop, and else 0."""


def read_example(path: Path, mask: Path | None = None, scribble: Path | None = None) -> Given:
    """The picture at `path`, or the halves of one of TET-GAN's side-by-side pairs."""
    whole = read_picture(path).rgba
    if min(size_of(whole)) < SMALLEST_SIDE:
        raise InputError(
            f"{path} is too small to show an effect. Use one at least {SMALLEST_SIDE} pixels a side."
        )
    rgba, coverage = split_pair(whole)
    picture = Painted(rgba.contiguous())
    if mask:
        coverage = _fitted(read_ink(mask).coverage, size_of(rgba), f"The mask {mask}")
    if scribble and coverage is not None:
        raise InputError(f"The lettering of {path} is given already. Leave out --scribble.")
    return Given(path, picture, coverage, _read_scribble(scribble, picture) if scribble else None)


def _fitted(planes: Tensor, size: Size, name: str) -> Tensor:
    height, width = size_of(planes)
    if abs(width / height * size[0] / size[1] - 1) > 0.02:
        raise InputError(
            f"{name} is {width} x {height}, and its picture {size[1]} x {size[0]}. "
            "Give them the same proportions."
        )
    return resize(planes, size).clamp(0, 1)


def _read_scribble(path: Path, picture: Painted) -> Tensor:
    """Red and blue strokes, drawn on a copy of `picture` or on a layer of their own."""
    drawn = _fitted(read_picture(path).premultiplied, size_of(picture.rgba), f"The scribble {path}")
    red, green, blue, _ = drawn.chunk(4, 1)
    # Paint programs' blues lean to cyan, and their reds hardly to orange.
    hints = (red - torch.maximum(2 * green, blue) > PURE).float() - (
        blue - torch.maximum(red, 0.7 * green) > PURE
    ).float()
    changed = (drawn - picture.premultiplied)[:, :3].abs().amax(1, keepdim=True) > REPAINTED
    if changed[picture.rgba[:, 3:] > 0.5].float().mean() < 0.5:
        hints *= changed
    if not hints.any():
        raise InputError(
            f"{path} has no red or blue strokes. Draw red on the lettering and blue on what is not lettering."
        )
    return hints
