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
COHERENCE = 0.1  # the texture's strength beside the guides when patches are compared; more flattens flames
WEAR = 0.15  # toll on much-used parts of the example; more breaks up long tongues, less repeats one patch
LOYALTY = 0.7  # discount that keeps a copied piece whole
MOST_GAIN = 1.5  # in restoring contrast that blending lost


def synthesize(texture: Tensor, example: Tensor, guide: Tensor, wanted: Tensor, seed: int) -> Tensor:
    """Rearrange `texture` `[1, 4, H, W]`, which lay on the guide `example`, to lie on `guide`.

    Guides are `[1, C, H, W]`. Only the pixels where `wanted` `[1, 1, H, W]` is above 0 are made.
    """
    energy = texture.square().sum(1, keepdim=True)
    strength = float((energy.square().sum() / energy.sum().clamp_min(1e-9)).sqrt())
    gain, chance = COHERENCE / max(strength, 0.05), np.random.default_rng(seed)
    level = None
    for scale, rounds in LEVELS:
        parts = [resize(part, scaled(size_of(part), scale)) for part in (texture, example, guide, wanted)]
        level = _Level(parts[0], parts[1], parts[2], parts[3], gain, chance, level)
        level.improve(rounds)
    assert level is not None
    made, power, _ = (
        torch.from_numpy(level.blend()[SIDE:-SIDE, SIDE:-SIDE]).permute(2, 0, 1)[None].split([4, 1, 1], 1)
    )
    # Averaging patches that disagree flattens them, so give the average the energy that they had.
    lost = blur(power, 2.0) / blur(made.square().sum(1, keepdim=True), 2.0).clamp_min(1e-8)
    return made * lost.sqrt().clamp(max=MOST_GAIN)


def _padded(*planes: Tensor) -> Floats:
    return F.pad(torch.cat(planes, 1), [SIDE] * 4, "replicate")[0].permute(1, 2, 0).contiguous().numpy()


class _Level:
    """The matches from patches of the target to patches of the example, at one scale."""

    def __init__(
        self,
        texture: Tensor,
        example: Tensor,
        guide: Tensor,
        wanted: Tensor,
        gain: float,
        chance: np.random.Generator,
        coarser: _Level | None,
    ) -> None:
        self.gain, self.chance = gain, chance
        self.pieces = _padded(texture, texture.square().sum(1, keepdim=True), torch.ones_like(texture[:, :1]))
        self.source = _padded(0 * texture, example)
        self.target = _padded(torch.zeros(1, 4, *size_of(guide)), guide)
        middles = slice(SIDE // 2, 1 - SIDE // 2, STRIDE)
        self.active: NDArray[np.bool_] = _padded(wanted)[middles, middles, 0] > 0
        self.toll = np.zeros(self.source.shape[:2], np.float32)
        last = np.subtract(self.source.shape[:2], SIDE)
        if coarser is None:  # there is no texture to agree with yet, so follow the guides alone
            self.matches: Places = chance.integers(last + 1, size=(*self.active.shape, 2))
            for turn in range(3):
                self._search(turn)
        else:
            self.matches = np.ascontiguousarray(_doubled(coarser.matches, self.active.shape).clip(0, last))
        self.source[..., :4] = self.pieces[..., :4] * gain

    def _search(self, turn: int) -> None:
        seed = int(self.chance.integers(2**31))
        search(
            self.source,
            self.target,
            self.matches,
            self.active,
            self.toll,
            LOYALTY,
            SIDE,
            STRIDE,
            turn % 2 == 1,
            seed,
        )

    def improve(self, rounds: int) -> None:
        for turn in range(rounds):
            self.target[..., :4] = self.blend()[..., :4] * self.gain
            self.toll = _wear(self.matches[self.active], self.toll.shape)
            self._search(turn)

    def blend(self) -> Floats:
        """The weighted mean of the matched pieces: texture, its energy, and 1."""
        bell = np.hanning(SIDE + 2)[1:-1] ** 2
        window = np.outer(bell, bell).repeat(self.pieces.shape[2], 1).astype(np.float32)
        total = np.zeros((*self.target.shape[:2], self.pieces.shape[2]), np.float32)
        vote(self.pieces, self.matches, self.active, window, STRIDE, total)
        return total / total[..., -1:].clip(min=np.float32(1e-3))


def _doubled(matches: Places, grid: tuple[int, ...]) -> Places:
    """The same shifts from target to source, on the `grid` of the next finer level."""
    shifts = matches - STRIDE * np.indices(matches.shape[:2]).transpose(1, 2, 0)
    lead = SIDE // (2 * STRIDE)  # the padding is as wide at both levels, though their pixels are not
    rows, columns = (
        np.minimum((np.arange(grid[axis]) + lead) // 2, matches.shape[axis] - 1) for axis in (0, 1)
    )
    return 2 * shifts[rows][:, columns] + STRIDE * np.indices(grid).transpose(1, 2, 0)


def _wear(used: Places, shape: tuple[int, ...]) -> Floats:
    counts = np.bincount(used[:, 0] * shape[1] + used[:, 1], minlength=shape[0] * shape[1])
    density = cv2.blur(counts.reshape(shape).astype(np.float32), (4, 4)) * STRIDE**2
    usual = max(1.0, float(density[used[:, 0], used[:, 1]].mean()) / 2) if len(used) else 1.0
    return (density * (WEAR * SIDE**2 * COHERENCE**2 / usual)).astype(np.float32)
