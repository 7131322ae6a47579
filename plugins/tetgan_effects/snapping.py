"""Laying found lettering exactly on the picture's edges.

The network's edge is often a fraction of a pixel too far out, or to one side, all the way round. Tuning
cannot see that, since a shader draws an effect as well from a shifted edge; but new text comes out shifted.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphstyle.imaging.distance import signed_distance
from glyphstyle.imaging.filters import blur, coordinates, sample, size_of, slopes

DIRECTIONS = 8
FURTHEST, STEP = 1.5, 0.125  # points that the edge may be grown or moved by, and how finely
DOUBT = 1.0  # points by which the network is expected to be off
FLOOR = 0.3  # of the mean sharpness; keeps a side with no visible edge from vetoing a fit


def snapped(coverage: Tensor, picture: Tensor, point: float) -> Tensor:
    """`coverage`, grown and moved to where `picture` changes most sharply. A point has `point` pixels."""
    depth, unit = signed_distance(coverage), max(1, point)
    inward = F.normalize(torch.cat(slopes(blur(depth, unit)), 1), dim=1)
    per_pixel = 2 / torch.tensor(size_of(depth)[::-1])
    ys, xs = (depth[0, 0].abs() < 0.5).nonzero().T
    normals = inward[0, :, ys, xs].T
    on_edge = coordinates(size_of(depth))[0, :, ys, xs].T - normals * depth[0, 0, ys, xs, None] * per_pixel

    # How sharply the colour changes at each distance outside the edge, for edges that face each way.
    reach, apart = round((3 * FURTHEST + 0.5) / STEP), round(1 / STEP)
    outward = -STEP * unit * torch.arange(-reach, reach + 1)[:, None, None] * normals * per_pixel
    colours = sample(picture, (on_edge + outward).flatten(0, 1)[None])[0].unflatten(1, (2 * reach + 1, -1))
    changes = (colours[:, apart:] - colours[:, :-apart]).norm(dim=0)
    changes = changes / (changes.mean(0) + 0.02)
    turns = torch.arange(DIRECTIONS) * 2 * math.pi / DIRECTIONS
    facings = torch.stack([turns.cos(), turns.sin()], 1)
    members = F.one_hot((normals @ facings.T).argmax(1), DIRECTIONS).float()
    counts = members.sum(0)
    profiles = (changes @ members / counts.clamp_min(1) + FLOOR).log()

    steps = torch.arange(-FURTHEST, FURTHEST + STEP / 2, STEP)
    trials = torch.cartesian_prod(steps, steps, steps)
    offsets = trials[:, :1] + trials[:, 1:] @ facings.T
    fits = profiles.gather(0, (offsets / STEP).round().long() + len(profiles) // 2)
    scores = (fits - offsets.square() / (2 * DOUBT**2)) @ counts.sqrt()
    grow, *move = (trials[scores.argmax()] * unit).tolist()
    shift = grow + move[0] * inward[:, :1] + move[1] * inward[:, 1:]
    exact = torch.where((coverage > 0) & (coverage < 1), coverage - 0.5, depth)
    return (exact + shift + 0.5).clamp(0, 1)
