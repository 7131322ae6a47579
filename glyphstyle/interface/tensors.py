"""The values that pass between the host and an engine. Their tensors are float32, on the CPU."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import torch
from torch import Tensor

from glyphstyle.imaging.distance import signed_distance
from glyphstyle.imaging.filters import resize, scaled, size_of


def _check(name: str, tensor: Tensor, channels: int) -> None:
    if tensor.ndim != 4 or tensor.shape[1] != channels or tensor.dtype != torch.float32:
        raise ValueError(
            f"{name} must be float32 [N, {channels}, H, W], not {tensor.dtype} {[*tensor.shape]}"
        )
    if tensor.numel():
        low, high = tensor.aminmax()
        if not (low >= 0 and high <= 1):
            raise ValueError(f"{name} must lie in 0..1, not {float(low):g}..{float(high):g}")


@dataclass(frozen=True, eq=False)
class Glyphs:
    """A batch of plain shapes on one grid."""

    coverage: Tensor
    """`[N, 1, H, W]` in 0..1, ink being 1."""
    em: float
    """Pixels per em."""
    origin: tuple[float, float]
    """The point on the baseline half-way along the advance, in pixels from the top left."""
    labels: tuple[str, ...] = ()
    """The text that each shape shows, `""` where unknown. May be empty."""

    def __post_init__(self) -> None:
        _check("Glyphs.coverage", self.coverage, 1)
        if self.labels and len(self.labels) != len(self):
            raise ValueError(f"{len(self)} glyphs cannot have {len(self.labels)} labels")

    def __len__(self) -> int:
        return len(self.coverage)

    @cached_property
    def depth(self) -> Tensor:
        """`[N, 1, H, W]`: pixels to the nearest edge, positive inside the ink."""
        return signed_distance(self.coverage)

    def within(self, reach: float) -> Tensor:
        """`[N, 1, H, W]`: 1 near the ink, fading to 0 at `reach` ems from it."""
        pixels = reach * self.em
        return ((self.depth + pixels) / max(1, 0.15 * pixels)).clamp(0, 1)

    def at_em(self, em: float, mode: str = "bilinear") -> Glyphs:
        """The same shapes, resampled to `em` pixels per em."""
        zoom = em / self.em
        size = scaled(size_of(self.coverage), zoom)
        if size == size_of(self.coverage):
            return self
        height, width = size_of(self.coverage)
        origin = (self.origin[0] * size[1] / width, self.origin[1] * size[0] / height)
        return Glyphs(resize(self.coverage, size, mode).clamp(0, 1), em, origin, self.labels)

    def take(self, rows: Sequence[int]) -> Glyphs:
        """The batch made of `rows`."""
        labels = tuple(self.labels[row] for row in rows) if self.labels else ()
        return replace(self, coverage=self.coverage[list(rows)], labels=labels)


@dataclass(frozen=True, eq=False)
class Painted:
    """A batch of pictures."""

    rgba: Tensor
    """`[N, 4, H, W]` in 0..1: sRGB with straight alpha."""

    def __post_init__(self) -> None:
        _check("Painted.rgba", self.rgba, 4)

    @classmethod
    def from_premultiplied(cls, layer: Tensor) -> Painted:
        """From `[N, 4, H, W]` whose colours are already multiplied by alpha; clips what is out of range."""
        alpha = layer[:, 3:].clamp(0, 1)
        return cls(torch.cat([(layer[:, :3] / alpha.clamp_min(1e-6)).clamp(0, 1), alpha], 1))

    @cached_property
    def premultiplied(self) -> Tensor:
        """`[N, 4, H, W]` with the colours multiplied by alpha, which is the form to filter and blend."""
        alpha = self.rgba[:, 3:]
        return torch.cat([self.rgba[:, :3] * alpha, alpha], 1)


@dataclass(frozen=True, eq=False)
class Example:
    """One picture of an effect, and its plain lettering on the same grid."""

    picture: Painted
    glyph: Glyphs
    exact: bool = True
    """False where the lettering was found in the picture, and so may be a little off."""


@dataclass(frozen=True, eq=False)
class Style:
    """A learned effect or letterform. It carries all that drawing needs."""

    tensors: Mapping[str, Tensor]
    em: float
    """Pixels per em of what it was learned from."""
    reach: float = 0.0
    """How far the effect extends beyond the ink, in ems."""
    backdrop: Tensor | None = None
    """`[1, 4, H, W]` in 0..1, premultiplied: the example without its lettering."""
    settings: Mapping[str, float | str] = field(default_factory=dict)
    """The engine's own."""
    engine: str = ""
    """Set by the host, as is all that follows."""
    engine_version: int = 1
    example: Mapping[str, float] = field(default_factory=dict)
    """Measures of an effect's example: `width`, `height` and `em` in its own pixels, `stroke` in ems."""
    drawings: Mapping[str, Tensor] = field(default_factory=dict)
    """A letterform's own characters: the cubic segments `[S, 4, 2]` of each, in ems."""
    look: Mapping[str, float] = field(default_factory=dict)
    """The user's changes to an effect, such as `hue`."""
    fit: str = ""
    """`cover` or `stretch`, for a backdrop that is not continued at the example's scale."""
    parts: Sequence[tuple[float, Style]] = ()
    """The styles of a mix, which has no engine of its own, and their weights."""

    def check(self) -> None:
        """Raise ValueError for numbers that no real style has."""
        if not (1 <= self.em <= 2**14 and 0 <= self.reach <= 50):
            raise ValueError(f"its style has an em of {self.em:g} pixels and a reach of {self.reach:g} ems")
        if not all(isinstance(value, str) or math.isfinite(value) for value in self.settings.values()):
            raise ValueError("its style has settings that are not finite")
        if not all(tensor.isfinite().all() for tensor in self.tensors.values()):
            raise ValueError("its style holds numbers that are not finite")
        if self.backdrop is not None and ([*self.backdrop.shape[:-2]] != [1, 4] or not self.backdrop.numel()):
            raise ValueError(f"its style's backdrop has the shape {[*self.backdrop.shape]}")
