"""The effects generator: a small network that colours each pixel from the geometry around it.

Saved styles hold a `Shader`'s weights, so neither it nor `Geometry` may change what it computes.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphstyle.imaging.filters import blur, sample, size_of, slopes
from glyphstyle.learning.device import mixed_precision
from glyphstyle.learning.layers import with_weights
from glyphstyle.quality.measures import ink_boxes

POINTS_PER_EM = 200  # the lengths below are in points
DEPTHS = (1, 2, 4, 8, 16, 40)
BLURS = (1, 2, 4, 8, 16)
# Looking at the distance field from aside is what finds the edge of a drop shadow or an extrusion.
ASIDE = [
    (r * math.cos(turn * math.pi / 4), r * math.sin(turn * math.pi / 4)) for r in (4, 10) for turn in range(8)
]
STEPS = [1.5 * step for step in range(-20, 8)]  # a sharp step at each of these depths lets outlines be crisp
FEATURES = 1 + len(DEPTHS) + len(STEPS) + 2 + 3 * len(BLURS) + len(ASIDE) + 2
WIDTH, LAYERS = 96, 3
SMALLEST_BODY = 170  # gradients span the ink, but are not squeezed onto a dash or a full stop


def jitter(depth: Tensor) -> tuple[Tensor, Tensor]:
    """`[P, FEATURES]`: how much noise hides each feature of places `depth` `[P, 1]` points inside the ink;
    and `[FEATURES]`, how much more hides the crowding of strokes, which would set whole counters alight.

    Wide blurs, position and far directions single out a place. Tuned without noise on them, a shader learns
    each flame of its one example by heart, and draws creases where two strokes are equally far.
    """
    far = (-depth / 12 - 0.5).clamp(0, 2)
    groups = [
        (1 + len(DEPTHS), 0, 0, 0),
        (len(STEPS), 0, 0.4, 0),
        (2, 0, 1.5, 0),
        *(
            (count, near, 0.15, wild)
            for near, crowding in ((0, 0), (0, 0.4), (0.1, 1.3), (0.3, 1.3), (0.6, 1.3))
            for count, wild in ((1, crowding), (2, 0))
        ),
        (len(ASIDE), 0.3, 0.1, 0.6),
        (1, 2, 2, 0),
        (1, 0.2, 0.5, 0),
    ]
    near, growth, wild = depth.new_tensor([rates for count, *rates in groups for _ in range(count)]).T
    return near + growth * far, wild


class Geometry:
    """Describes any place on a batch of shapes. `depth` is in pixels, of which a point has `point`."""

    def __init__(self, coverage: Tensor, depth: Tensor, point: float) -> None:
        height, width = size_of(coverage)
        self.sharp = torch.cat([coverage, depth / point], 1)
        self.per_point = torch.tensor([2 * point / width, 2 * point / height], device=depth.device)
        ink, deep = self.sharp.chunk(2, 1)
        fields = [slope * point for slope in slopes(blur(deep, 0.8 * point))]
        for sigma in BLURS:
            soft = blur(ink, sigma * point)
            fields += [2 * soft - 1, *(slope * (3 * sigma * point) for slope in slopes(soft))]
        self.soft, self.deep = torch.cat(fields, 1), deep
        corners = (
            ink_boxes(coverage).view(-1, 2, 2) / torch.tensor([width, height], device=depth.device) * 2 - 1
        )
        self.centre = corners.mean(1, keepdim=True)
        self.half = torch.maximum(corners.diff(dim=1), SMALLEST_BODY * self.per_point) / 2

    def at(self, places: Tensor) -> Tensor:
        """`[N, P, FEATURES]` for `places` `[N, P, 2]`, given as by `filters.coordinates`."""
        ink, depth = sample(self.sharp, places).chunk(2, 1)
        around = places[:, None] + (places.new_tensor(ASIDE) * self.per_point)[:, None]
        aside = sample(self.deep, around.flatten(1, 2)).view(around.shape[:3])
        parts = [
            2 * ink - 1,
            (depth / places.new_tensor(DEPTHS)[:, None]).tanh(),
            ((depth - places.new_tensor(STEPS)[:, None]) / 1.5).clamp(-0.5, 0.5),
            sample(self.soft, places),
            (aside / 6).tanh() / 2,
            ((places - self.centre) / self.half).clamp(-1.5, 1.5).mT,
        ]
        return torch.cat(parts, 1).mT


def _through(layer: nn.Module, x: Tensor) -> Tensor:
    """A linear layer as a convolution, for which torch has kernels twice as fast on some processors."""
    rows = x.reshape(1, -1, 1, x.shape[-1]).contiguous().permute(0, 3, 1, 2)
    kernel = layer.get_parameter("weight")[..., None, None]
    return F.conv2d(rows, kernel, layer.get_parameter("bias")).permute(0, 2, 3, 1).reshape(*x.shape[:-1], -1)


class Shader(nn.Module):
    """Features `[N, P, FEATURES]` to premultiplied RGBA `[N, P, 4]`."""

    STEERING = (2 * WIDTH,) * LAYERS + (2 * 4,)

    def __init__(self) -> None:
        super().__init__()
        sizes = (FEATURES, *[WIDTH] * LAYERS, 4)
        self.layers = nn.ModuleList(nn.Linear(a, b) for a, b in pairwise(sizes))

    def forward(self, features: Tensor, steering: Tensor | None = None) -> Tensor:
        """`steering` `[N, sum(STEERING)]` scales and shifts the output of each layer."""
        x, turns = features, None if steering is None else self._turns(steering[:, None])
        with mixed_precision(features.device):
            for number, layer in enumerate(self.layers):
                x = _through(layer, F.silu(x, inplace=not x.requires_grad)) if number else layer(x)
                if turns:
                    x = torch.addcmul(turns[number][1], x, turns[number][0])
        x = x.float()
        alpha = (x[..., 3:] + 3 * features[..., :1]).sigmoid()
        return torch.cat([(x[..., :3] + 0.5) * alpha, alpha], -1)

    def _turns(self, steering: Tensor) -> Sequence[tuple[Tensor, Tensor]]:
        halves = [part.chunk(2, -1) for part in steering.split(self.STEERING, -1)]
        return [(1 + scale, shift) for scale, shift in halves]

    def steered(self, steering: Tensor) -> Shader:
        """A shader that needs no steering, with one effect's `[sum(STEERING)]` folded into its weights."""
        weights = self.state_dict()
        for number, (scale, shift) in enumerate(self._turns(steering)):
            weights[f"layers.{number}.weight"] = weights[f"layers.{number}.weight"] * scale[:, None]
            weights[f"layers.{number}.bias"] = weights[f"layers.{number}.bias"] * scale + shift
        return with_weights(Shader(), weights, str(steering.device))
