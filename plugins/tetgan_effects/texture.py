"""What geometry cannot explain (crumbs, sparks, tongues of flame) is copied from the example in patches.

Pictures here are arrays `[H, W, C]`.
"""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from glyphstyle_plugins.tetgan_effects.patchmatch import SIDE, TEXTURE, Floats, Places, search, vote


@dataclass(frozen=True)
class Pass:
    scale: float
    stride: int
    rounds: int
    radii: tuple[int, ...]
    """Within which new matches are tried."""


ANYWHERE = 1 << 15
WIDE, NARROW = (ANYWHERE, ANYWHERE, ANYWHERE, 16, 4, 1), (ANYWHERE, 8, 1)
GRAIN = (Pass(1 / 8, 2, 2, WIDE), Pass(1 / 4, 2, 2, NARROW), Pass(1 / 2, 2, 1, NARROW), Pass(1, 4, 1, (1, 1)))
# Flames and smoke have shapes far larger than a patch, which take many rounds to agree.
BILLOWS = (Pass(1 / 8, 2, 6, WIDE), Pass(1 / 4, 2, 5, WIDE), Pass(1 / 2, 2, 3, WIDE), Pass(1, 2, 1, WIDE))
COHERENCE = 0.1  # the texture's strength beside the guides when patches are compared; more flattens flames
WEAR = 0.15  # toll on much-used parts of the example; more breaks up long tongues, less repeats one patch
LOYALTY = 0.7  # discount that keeps a copied piece whole
MOST_GAIN = 1.5  # in restoring contrast that blending lost
BELL = np.hanning(SIDE + 2)[1:-1] ** 2
WINDOW = np.outer(BELL, BELL).repeat(TEXTURE + 2, 1).astype(np.float32)


def _padded(picture: Floats, before: int, below: int, right: int) -> Floats:
    return cast(Floats, cv2.copyMakeBorder(picture, before, below, before, right, cv2.BORDER_REPLICATE))


def _pyramid(picture: Floats, passes: tuple[Pass, ...]) -> list[Floats]:
    """`picture` at the scale of each pass, padded."""
    levels = [picture]
    for _ in passes[1:]:
        height, width = levels[-1].shape[:2]
        even = _padded(levels[-1], 0, height % 2, width % 2) if height % 2 or width % 2 else levels[-1]
        levels.append(cast(Floats, cv2.resize(even, None, fx=0.5, fy=0.5)))
    return [_padded(level, SIDE, SIDE, SIDE) for level in reversed(levels)]


def _energy(texture: Floats) -> Floats:
    return np.einsum("ijk,ijk->ij", texture, texture)


def _strength(texture: Floats) -> float:
    """The typical size of `texture` where there is any."""
    energy = _energy(texture)
    return float(np.sqrt(np.square(energy).sum() / max(energy.sum(), 1e-9)))


class Texture:
    """A `texture` `[H, W, 4]`, which lay on the guides `example`, made ready to be laid on others."""

    def __init__(self, texture: Floats, example: Floats, wild: bool) -> None:
        self.gain = COHERENCE / max(_strength(texture), 0.05)
        self.passes = BILLOWS if wild else GRAIN
        levels = _pyramid(np.dstack([texture, example]), self.passes)
        self.pieces = [
            np.dstack([part := level[..., :TEXTURE], _energy(part), np.ones_like(part[..., 0])])
            for level in levels
        ]
        self.blind = levels[0].copy()
        self.blind[..., :TEXTURE] = 0
        for level in levels:
            level[..., :TEXTURE] *= self.gain
        self.sources = levels

    def lay(self, guide: Floats, wanted: Floats, seed: int) -> Floats:
        """The texture for `guide`, whose first four channels are spare, times `wanted` `[H, W]`."""
        chance, coarser = np.random.default_rng(seed), None
        levels = zip(
            self.passes,
            self.sources,
            self.pieces,
            *(_pyramid(p, self.passes) for p in (guide, wanted)),
            strict=True,
        )
        for plan, source, pieces, target, needed in levels:
            middles = slice(SIDE // 2, 1 - SIDE // 2, plan.stride)
            level = _Level(plan, source, pieces, target, needed[middles, middles] > 0, chance)
            if coarser is None:
                level.start(self.blind)
            else:
                level.refine(coarser)
            level.improve(self.gain)
            coarser = level
        blend = level.blend()[SIDE:-SIDE, SIDE:-SIDE]
        made = np.ascontiguousarray(blend[..., :TEXTURE])
        # Averaging patches that disagree flattens them, so give the average the energy that they had.
        had, has = (cv2.GaussianBlur(power, (9, 9), 2) for power in (blend[..., TEXTURE], _energy(made)))
        made *= (np.sqrt(had / np.maximum(has, 1e-8)).clip(max=MOST_GAIN) * wanted)[..., None]
        return made


class _Level:
    """The matches from patches of the target to patches of the example, at one scale."""

    def __init__(
        self,
        plan: Pass,
        source: Floats,
        pieces: Floats,
        target: Floats,
        active: NDArray[np.bool_],
        chance: np.random.Generator,
    ) -> None:
        self.plan, self.source, self.pieces, self.target = plan, source, pieces, target
        self.active, self.chance = active, chance
        self.last = np.subtract(source.shape[:2], SIDE)
        self.corners = plan.stride * np.indices(active.shape).transpose(1, 2, 0)
        self.matches: Places = np.zeros(self.corners.shape, np.int64)
        self.total = np.empty((*target.shape[:2], pieces.shape[2]), np.float32)

    def start(self, blind: Floats) -> None:
        """There is no texture to agree with yet, so follow the guides alone."""
        self.matches[:] = self.chance.integers(self.last + 1, size=self.matches.shape)
        for turn in range(3):
            self._search(blind, np.zeros(blind.shape[:2], np.float32), turn)

    def refine(self, coarser: _Level) -> None:
        """Take over the shifts from target to source."""
        shifts = coarser.matches - coarser.corners
        for axis in (0, 1):  # the padding is as wide at both levels, though their pixels are not
            middles = np.arange(self.active.shape[axis]) * self.plan.stride - SIDE / 2
            nearest = (middles / 2 + SIDE / 2) // coarser.plan.stride
            shifts = shifts.take(nearest.astype(int), axis, mode="clip")
        self.matches[:] = (2 * shifts + self.corners).clip(0, self.last)

    def improve(self, gain: float) -> None:
        for turn in range(self.plan.rounds):
            np.multiply(self.blend()[..., :TEXTURE], gain, out=self.target[..., :TEXTURE])
            self._search(self.source, self._wear(), turn)

    def blend(self) -> Floats:
        """The weighted mean of the matched pieces: texture, its energy, and 1."""
        vote(self.pieces, self.matches, self.active, WINDOW, self.plan.stride, self.total)
        return self.total

    def _search(self, source: Floats, toll: Floats, turn: int) -> None:
        radii, seed = np.array(self.plan.radii), int(self.chance.integers(2**62))
        search(
            source,
            self.target,
            self.matches,
            self.active,
            toll,
            LOYALTY,
            self.plan.stride,
            turn % 2 == 1,
            radii,
            seed,
        )

    def _wear(self) -> Floats:
        (height, width), (ys, xs) = self.source.shape[:2], self.matches[self.active].T
        counts = np.bincount(ys * width + xs, minlength=height * width).reshape(height, width)
        density = cv2.blur(counts.astype(np.float32), (2 * self.plan.stride,) * 2) * self.plan.stride**2
        usual = max(1.0, float(density[ys, xs].mean()) / 2) if len(ys) else 1.0
        return density * np.float32(WEAR * SIDE**2 * COHERENCE**2 / usual)
