"""What geometry cannot explain (crumbs, sparks, tongues of flame) is copied from the example in patches."""

from __future__ import annotations

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from glyphstyle.imaging.filters import blur, resize, scaled, size_of
from glyphstyle_plugins.tetgan_effects.patchmatch import Floats, Places, search, vote

SIDE, STRIDE = 8, 2  # of the patches, at every level
LEVELS = ((1 / 8, 6), (1 / 4, 5), (1 / 2, 3), (1, 1))  # scale, rounds
WEAR = 0.15  # toll for using a part of the example more than its share, against the typical cost of a patch
COHERENCE = 0.1  # the texture's standard deviation, in the units of the guides, when patches are compared


def synthesize(texture: Tensor, example: Tensor, guide: Tensor, wanted: Tensor, seed: int) -> Tensor:
    """Rearrange `texture` `[1, 4, H, W]`, which lay on the guide `example`, to lie on `guide`.

    Guides are `[1, C, H, W]`. Only the pixels where `wanted` `[1, 1, H, W]` is 1 are made.
    """
    chance = np.random.default_rng(seed)
    energy = texture.square().sum(1, keepdim=True)
    gain = COHERENCE / float((energy.square().sum() / energy.sum().clamp_min(1e-9)).sqrt().clamp_min(0.05))
    matches, made = None, torch.zeros_like(texture)
    for scale, rounds in LEVELS:
        size, example_size = scaled(size_of(guide), scale), scaled(size_of(example), scale)
        own = resize(texture, example_size)
        source = _padded(torch.cat([own * gain, resize(example, example_size)], 1))
        target = _padded(torch.cat([torch.zeros(1, 4, *size), resize(guide, size)], 1))
        active = _padded(resize(wanted, size))[SIDE // 2 :: STRIDE, SIDE // 2 :: STRIDE, 0] > 0
        active = np.ascontiguousarray(
            active[: (size[0] + SIDE) // STRIDE + 1, : (size[1] + SIDE) // STRIDE + 1]
        )
        candidates = np.argwhere(np.ones((example_size[0] + SIDE, example_size[1] + SIDE), bool))
        pieces = _padded(torch.cat([own, own.square().sum(1, keepdim=True), torch.ones_like(own[:, :1])], 1))
        toll = np.zeros(source.shape[:2], np.float32)
        if matches is None:
            matches = candidates[chance.integers(len(candidates), size=active.shape)]
            blind = source * (np.arange(source.shape[2]) >= 4).astype(np.float32)
            for turn in range(3):
                search(blind, target, matches, active, toll, candidates, SIDE, STRIDE, turn == 1, seed + turn)
        else:
            matches = _doubled(matches, active.shape, source.shape)
        for turn in range(rounds):
            target[..., :4] = _blend(pieces, matches, active, target.shape)[..., :4] * gain
            toll = _wear(matches[active], source.shape)
            search(
                source,
                target,
                matches,
                active,
                toll,
                candidates,
                SIDE,
                STRIDE,
                turn % 2 == 1,
                int(chance.integers(2**31)),
            )
    made = torch.from_numpy(_blend(pieces, matches, active, target.shape)[SIDE:-SIDE, SIDE:-SIDE]).permute(
        2, 0, 1
    )[None]
    # Averaging patches that disagree flattens them, so give the average the energy that they had.
    lost = blur(made[:, 4:5], 2.0) / blur(made[:, :4].square().sum(1, keepdim=True), 2.0).clamp_min(1e-8)
    return made[:, :4] * lost.sqrt().clamp(max=RESTORE)


RESTORE = 1.5


def _padded(picture: Tensor) -> Floats:
    return F.pad(picture, [SIDE] * 4, "replicate")[0].permute(1, 2, 0).contiguous().numpy()


def _blend(pieces: Floats, matches: Places, active: NDArray[np.bool_], shape: tuple[int, ...]) -> Floats:
    """The weighted mean of the matched patches. The last channel of `pieces` is 1, and counts the weight."""
    bell = np.hanning(SIDE + 2)[1:-1] ** 2
    window = np.outer(bell, bell).repeat(pieces.shape[2], 1).astype(np.float32)
    total = np.zeros((*shape[:2], pieces.shape[2]), np.float32)
    vote(pieces, matches, active, window, STRIDE, total)
    return total / np.maximum(total[..., -1:], 1e-3)


def _doubled(matches: Places, grid: tuple[int, ...], source: tuple[int, ...]) -> Places:
    """The same shifts from target to source, at the next finer level."""
    shifts = matches - STRIDE * np.indices(matches.shape[:2]).transpose(1, 2, 0)
    lead = 3 * SIDE // (2 * STRIDE) - SIDE // STRIDE  # both grids start a patch before the picture
    rows, columns = (
        np.minimum((np.arange(n) + lead) // 2, most - 1) for n, most in zip(grid, matches.shape, strict=False)
    )
    finer = 2 * shifts[rows][:, columns] + STRIDE * np.indices(grid).transpose(1, 2, 0)
    return np.ascontiguousarray(finer.clip(0, np.subtract(source[:2], SIDE)))


def _wear(used: Places, shape: tuple[int, ...]) -> Floats:
    counts = np.bincount(used[:, 0] * shape[1] + used[:, 1], minlength=shape[0] * shape[1])
    density = cv2.blur(counts.reshape(shape[:2]).astype(np.float32), (4, 4)) * STRIDE**2
    usual = max(1.0, float(density[used[:, 0], used[:, 1]].mean()) / 2) if len(used) else 1.0
    return (density * (WEAR * SIDE**2 * COHERENCE**2 / usual)).astype(np.float32)
