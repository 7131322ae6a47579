"""A batch of shapes to decorate, with dice and filters that differ for each of them."""

import math
from dataclasses import dataclass, replace

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.filters import Size, coordinates, resize, size_of, warp


def ramp(field: Tensor, stops: Tensor) -> Tensor:
    """Look `field` up among evenly spaced colours `[N, C, 1, K]`."""
    where = torch.stack([2 * field[:, 0] - 1, torch.zeros_like(field[:, 0])], -1)
    return F.grid_sample(stops, where, padding_mode="border", align_corners=True)


def tinted(colour: Tensor, alpha: Tensor) -> Tensor:
    """A premultiplied layer."""
    return torch.cat([colour * alpha, alpha], 1)


@dataclass(frozen=True)
class Scene:
    """Lengths are in points, 200 to the em. Dice give `[N, 1, 1, 1]`, and colours `[N, 3, 1, 1]`."""

    depth: Tensor
    """`[N, 1, H, W]`: points to the edge of the ink, positive inside."""
    point: float
    """Pixels per point."""
    palette: Tensor
    """`[N, 3, 1, 1]`: the colour that a design keeps coming back to."""
    light: Tensor
    """The direction of the light, in radians clockwise from the right."""

    @classmethod
    def of(cls, depth: Tensor, point: float) -> Scene:
        """From a depth in pixels."""
        bare = cls(depth / point, point, depth, depth)
        light = torch.where(bare.chance(0.8), bare.uniform(-2.6, -1.0), bare.angle())
        return replace(bare, palette=bare.fresh_colour(), light=light)

    def __len__(self) -> int:
        return len(self.depth)

    def __getitem__(self, rows: Tensor) -> Scene:
        return Scene(self.depth[rows], self.point, self.palette[rows], self.light[rows])

    @property
    def size(self) -> Size:
        return size_of(self.depth)

    @property
    def ink(self) -> Tensor:
        return self.grown(0)

    def grown(self, by: Tensor | float) -> Tensor:
        """The coverage of the ink, spread outward."""
        return ((self.depth + by) * self.point + 0.5).clamp(0, 1)

    def some(self, share: float) -> Tensor:
        """Row numbers, each present with the probability `share`."""
        return self.rows(torch.rand(len(self)) < share)

    def rows(self, chosen: Tensor) -> Tensor:
        """Those true in `chosen`, which is on the CPU so that a GPU need not stop to count them."""
        return self._sent(chosen.nonzero()[:, 0])

    def _sent(self, values: Tensor) -> Tensor:
        """On the scene's device, without waiting for a GPU to finish what it has been given."""
        return values.to(self.depth.device, non_blocking=self.depth.is_cuda)

    def uniform(self, low: float, high: float, channels: int = 1) -> Tensor:
        return low + (high - low) * torch.rand(len(self), channels, 1, 1, device=self.depth.device)

    def length(self, low: float, high: float) -> Tensor:
        """Even over the orders of magnitude."""
        return self.uniform(math.log(low), math.log(high)).exp()

    def angle(self) -> Tensor:
        return self.uniform(0, 2 * math.pi)

    def chance(self, share: float) -> Tensor:
        return self.uniform(0, 1) < share

    def fresh_colour(self) -> Tensor:
        """Vivid, muted, golden or neutral, as designers choose them."""
        turns = self._sent(torch.tensor([0, 2 / 3, 1 / 3])).view(1, 3, 1, 1)
        hue = torch.where(self.chance(0.25), self.uniform(0.04, 0.15), self.uniform(0, 1))
        pure = (((hue + turns) % 1 * 6 - 3).abs() - 1).clamp(0, 1)
        tinted = torch.lerp(torch.ones_like(pure), pure, self.uniform(0.1, 1.3).clamp(max=1))
        grey = self.uniform(-0.35, 1.35).clamp(0, 1)
        return torch.where(self.chance(0.33), grey, tinted * self.uniform(0.15, 1.4).clamp(max=1))

    def colour(self) -> Tensor:
        """A new colour, or a tint or shade of the palette's."""
        related = torch.lerp(self.palette, self.chance(0.45).float(), self.uniform(0, 0.7))
        return torch.where(self.chance(0.3), related, self.fresh_colour())

    def places(self) -> tuple[Tensor, Tensor]:
        """x and y `[1, 1, H, W]`, from the centre."""
        x, y = coordinates(self.size, self.depth.device).chunk(2, 1)
        return x * self.size[1] / (2 * self.point), y * self.size[0] / (2 * self.point)

    def soften(
        self,
        field: Tensor,
        sigma: Tensor,
        dx: Tensor | float = 0,
        dy: Tensor | float = 0,
        upright: Tensor | None = None,
    ) -> Tensor:
        """`field`, blurred and then moved. `upright` is the vertical blur, if that differs."""

        def matrix(count: int, sigma: Tensor, shift: Tensor | float) -> Tensor:
            steps = torch.arange(count, device=field.device)
            gaps = (steps[:, None] - steps - shift * self.point) / (sigma * self.point).clamp_min(0.35)
            weights = (-0.5 * gaps.square().clamp(max=60)).exp()
            return weights / weights.sum(-1, keepdim=True).clamp_min(1e-3)

        rows = matrix(self.size[0], sigma if upright is None else upright, dy)
        return rows @ field @ matrix(self.size[1], sigma, dx).mT

    def moved(self, field: Tensor, dx: Tensor, dy: Tensor) -> Tensor:
        """`field`, moved by amounts that may differ from place to place."""
        shifts = torch.broadcast_tensors(dx / self.size[1], dy / self.size[0], field[:, :1])[:2]
        return warp(field, torch.cat(shifts, 1) * (-2 * self.point), "border")

    def contour(self, field: Tensor, turns: int, channels: int = 1) -> Tensor:
        """`field` in 0..1, through a random curve with `turns` values in 0..1."""
        return ramp(field, torch.rand(len(self), channels, 1, turns, device=field.device))

    def noise(
        self, finest: float, coarsest: float, roughness: Tensor | float = 0.6, tall: float = 1
    ) -> Tensor:
        """Fractal noise of about unit variance, with features `tall` times as high as wide."""
        field, energy, cell = torch.zeros_like(self.depth), self.uniform(0, 0), coarsest
        gain = energy + 1
        while True:
            spans = (self.size[0] / tall, self.size[1])
            rows, columns = (
                min(round(span / (cell * self.point)) + 2, most)
                for span, most in zip(spans, self.size, strict=True)
            )
            octave = torch.randn(len(self), 1, rows, columns, device=field.device)
            field.addcmul_(resize(octave, self.size, "bicubic"), gain)
            energy, gain, cell = energy + gain**2, gain * roughness, cell / 2
            if cell < finest:
                return field / (0.8 * energy).sqrt()
