"""Filters on `[N, C, H, W]` tensors, on any device."""

import math
from collections.abc import Sequence
from functools import lru_cache

import torch
import torch.nn.functional as F
from torch import Tensor

Size = tuple[int, int]
SHARES = 4


def size_of(pictures: Tensor) -> Size:
    """(height, width)."""
    return pictures.shape[-2], pictures.shape[-1]


def scaled(size: Size, factor: float) -> Size:
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))


def resize(pictures: Tensor, size: Size, mode: str = "bilinear") -> Tensor:
    """Resample without aliasing."""
    if size_of(pictures) == size:
        return pictures
    shrinking = size[0] < pictures.shape[-2] or size[1] < pictures.shape[-1]
    if not shrinking and max(size) <= 512:  # at these sizes two matrix products are several times faster
        rows, columns = (
            _stretch(a, b, mode, pictures.device) for a, b in zip(size_of(pictures), size, strict=True)
        )
        return rows @ (pictures @ columns.T)
    return F.interpolate(pictures, size, mode=mode, antialias=shrinking)


@lru_cache(64)
def _stretch(length: int, longer: int, mode: str, device: torch.device) -> Tensor:
    return F.interpolate(torch.eye(length, device=device)[None, None], (longer, length), mode=mode)[0, 0]


def halved(pictures: Tensor) -> Tensor:
    """The mean of each four pixels, several times faster than by pooling. The sides must be even."""
    rows = pictures[..., ::2, :] + pictures[..., 1::2, :]
    return (rows[..., ::2] + rows[..., 1::2]) / 4


def pooled(pictures: Tensor, side: int) -> Tensor:
    """The means of square `pictures` over `side` cells each way."""
    while pictures.shape[-1] % (2 * side) == 0:
        pictures = halved(pictures)
    return pictures if pictures.shape[-1] == side else F.adaptive_avg_pool2d(pictures, side)


def grown(pictures: Tensor, down: int, across: int | None = None) -> Tensor:
    """The most within that many pixels of each, which is faster on a CPU than pooling."""
    across = down if across is None else across
    result = F.pad(pictures, [across, across, down, down], value=-math.inf)
    for axis, radius in (-2, down), (-1, across):
        seen = 1
        while step := min(seen, 2 * radius + 1 - seen):
            length, seen = result.shape[axis] - step, seen + step
            result = torch.maximum(result.narrow(axis, 0, length), result.narrow(axis, step, length))
    return result


def blur(pictures: Tensor, sigma: float) -> Tensor:
    """A Gaussian blur that repeats the border. Wide ones run at a lower resolution."""
    if sigma > 4:
        small = resize(pictures, scaled(size_of(pictures), 2 / sigma))
        return resize(blur(small, 1.9), size_of(pictures))  # the two resamplings add the rest
    radius = math.ceil(2.5 * sigma)
    taps = [math.exp(-0.5 * (offset / sigma) ** 2) for offset in range(-radius, radius + 1)]
    total = sum(taps)
    result = F.pad(pictures, [radius] * 4, "replicate")
    for axis in (-1, -2):
        padded, length = result, pictures.shape[axis]
        result = padded.narrow(axis, 0, length) * (taps[0] / total)
        for start, tap in enumerate(taps[1:], 1):
            result.add_(padded.narrow(axis, start, length), alpha=tap / total)
    return result


def slopes(pictures: Tensor) -> tuple[Tensor, Tensor]:
    """The change per pixel to the right and downward."""
    padded = F.pad(pictures, [1] * 4, "replicate")
    return (
        (padded[..., 1:-1, 2:] - padded[..., 1:-1, :-2]) / 2,
        (padded[..., 2:, 1:-1] - padded[..., :-2, 1:-1]) / 2,
    )


def rim_of(pictures: Tensor) -> Tensor:
    """The outermost pixels, in a row."""
    return torch.cat([pictures[..., 0, :], pictures[..., -1, :], pictures[..., 0], pictures[..., -1]], -1)


def crisp(field: Tensor) -> Tensor:
    """The coverage of where `field` is positive, with an edge one pixel wide however soft the field is."""
    return (0.5 + field / torch.hypot(*slopes(field)).clamp_min(1e-3)).clamp(0, 1)


def coordinates(size: Size, device: torch.device | str = "cpu") -> Tensor:
    """`[1, 2, H, W]`: x and y of each pixel's centre, the picture's edges being -1 and 1."""
    ys, xs = ((torch.arange(length, device=device) * 2 + 1) / length - 1 for length in size)
    return torch.stack(torch.meshgrid(xs, ys, indexing="xy"))[None]


def warp(pictures: Tensor, flow: Tensor, padding: str = "zeros") -> Tensor:
    """Read each pixel from `flow` away. `flow` is `[N, 2, h, w]` in the units of `coordinates`."""
    grid = coordinates(size_of(pictures), pictures.device) + resize(flow, size_of(pictures))
    return F.grid_sample(pictures, grid.permute(0, 2, 3, 1), padding_mode=padding, align_corners=False)


def sample(pictures: Tensor, places: Tensor) -> Tensor:
    """The values `[N, C, P]` at `places` `[N, P, 2]`, given as by `coordinates`. The border repeats."""
    if len(pictures) == 1 and places.shape[1] % SHARES == 0:  # torch gives each picture only one core
        shares = sample(pictures.expand(SHARES, -1, -1, -1), places.reshape(SHARES, -1, 2))
        return shares.transpose(0, 1).flatten(1)[None]
    return F.grid_sample(pictures, places[:, None], padding_mode="border", align_corners=False)[:, :, 0]


def side_by_side(pictures: Sequence[Tensor]) -> Tensor:
    """One picture of `pictures` in a row, the lower ones extended downward."""
    height = max(picture.shape[2] for picture in pictures)
    return torch.cat([F.pad(p, [0, 0, 0, height - p.shape[2]], "replicate") for p in pictures], 3)


def squared(pictures: Tensor, side: int, padding: str = "constant") -> Tensor:
    """Pictures in 0..1, fitted into the middle of a square."""
    height, width = size = scaled(size_of(pictures), side / max(size_of(pictures)))
    across, down = side - width, side - height
    margins = [across // 2, across - across // 2, down // 2, down - down // 2]
    return F.pad(resize(pictures, size).clamp(0, 1), margins, padding)


def tiled(pictures: Tensor, gap: int = 2) -> Tensor:
    """One picture of `[rows, columns, C, H, W]`, with grey lines between them."""
    lined = F.pad(pictures, [0, gap, 0, gap], value=0.6).permute(2, 0, 3, 1, 4)
    return lined.flatten(3).flatten(1, 2)[None, :, :-gap, :-gap]


def over(layer: Tensor, below: Tensor) -> Tensor:
    """Composite a premultiplied RGBA `layer` on premultiplied RGBA, or on RGB."""
    return layer[:, : below.shape[1]] + (1 - layer[:, 3:]) * below
